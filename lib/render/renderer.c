// Sets up what all frames of a terrain share: the scene at a resolution that suits the picture, the props, the key
// frames and what each part of the renderer keeps.
#include "render/renderer.h"

#include "core/climate.h"
#include "core/machine.h"
#include "core/views.h"
#include "grid/resample.h"
#include "render/burning/burning.h"
#include "render/flames/flames.h"
#include "render/ground/ground.h"
#include "render/plants/foliage.h"
#include "render/sky/sky.h"
#include "render/solids/motion.h"
#include "render/surround/surround.h"
#include "render/towns/towns.h"
#include "render/traced/traced.h"
#include "render/water/water.h"

#include <inttypes.h>

// By quality.
static const int SHADOW_SIDES[] = {960, 1920, 2880, 0};
// What a picture takes besides the parts that grow with it or with the terrain.
static const double FIXED_BYTES = 1e8;

// Cells far smaller than any sample are averaged as they are read, which saves most of the work on a large map.
static trn_header shrunk_to_fit(trn_header header, const trn_render_params *params, trn_size size) {
    double shown = (double)(trn_max(size.w, size.h) * trn_samples_of(params)),
           side = (double)trn_max(header.width, header.height);
    if (params->picture.kind != TRN_VIEW ||
        !(params->view.position.given || params->motion.timeline || params->motion.keys.count)) {
        int64_t factor = (int64_t)fmax(floor(side / fmax(shown, 1024)), 1);
        header.width = trn_ceil_div(header.width, factor);
        header.height = trn_ceil_div(header.height, factor);
    }
    return header;
}

// Of a film with all its planes, the reflections, the pixels, and the clouds at that quality.
static double bytes_per_pixel(const trn_render_params *params) {
    if (params->picture.kind != TRN_VIEW)
        return 19;
    return params->look.quality >= TRN_BEST ? 65 : 52;
}

static double instance_bytes(const trn_header *terrain, const trn_render_params *params) {
    if (!terrain->instances || !terrain->instances->count || !params->look.instances)
        return 0;
    double side = params->look.shadows * SHADOW_SIDES[params->look.quality];
    // Props are held twice while they are sorted.
    return 2.0 * sizeof(trn_prop) * (double)terrain->instances->count +
           (params->picture.kind == TRN_VIEW ? TRN_CASCADES : 1) * side * side * sizeof(float);
}

double trn_render_bytes(const trn_header *terrain, trn_rect window, const trn_render_params *params) {
    trn_header header = *terrain;
    header.width = window.w;
    header.height = window.h;
    trn_size size = trn_picture_size(&params->picture, &header);
    header = shrunk_to_fit(header, params, size);
    double ground = 1.25 * trn_heightfield_bytes(&header) + trn_close_up_bytes(&header, params);
    double instances = instance_bytes(terrain, params);
    double surround = params->picture.kind == TRN_VIEW ? trn_surround_bytes(trn_max(size.w, size.h), instances > 0) : 0;
    return ground + surround + instances + bytes_per_pixel(params) * (double)size.w * (double)size.h + FIXED_BYTES;
}

trn_status trn_locate_in_scene(trn_job *job, const trn_renderer *renderer, const trn_point *point, double position[3]) {
    const trn_header *input = &renderer->input, *drawn = &renderer->drawn;
    double column, row, x, y;
    position[0] = position[1] = position[2] = NAN;
    if (!point->given)
        return TRN_OK;
    TRN_TRY(trn_point_locate(job, point, &input->place, trn_bounds(input), &column, &row));
    trn_place_to_map(&input->place, column, row, &x, &y);
    trn_place_to_cells(&drawn->place, x, y, &column, &row);
    if (fabs(column) > 4e6 || fabs(row) > 4e6 || fabs(point->z) > 1e8)
        return trn_fail(job, "the camera or its target lies too far from the map; give a point nearer to it");
    position[0] = (column - 0.5) * drawn->place.cell_x;
    position[1] = (row - 0.5) * drawn->place.cell_y;
    position[2] = point->z * renderer->params.picture.exaggeration;
    return TRN_OK;
}

static trn_status find_point(trn_job *job, const void *context, const trn_point *point, bool is_camera,
                             double found[3]) {
    const trn_renderer *renderer = context;
    double position[3];
    TRN_TRY(trn_locate_in_scene(job, renderer, point, position));
    TRN_TRY(trn_point_locate(job, point, &renderer->input.place, trn_bounds(&renderer->input), &found[0], &found[1]));
    // A whole number is the middle of its cell when it is given, and so must not be moved there twice.
    double middle[2];
    TRN_TRY(trn_point_locate(job, &(trn_point){true, TRN_IN_CELLS, 0, 0, NAN}, &renderer->input.place,
                             trn_bounds(&renderer->input), &middle[0], &middle[1]));
    found[0] -= middle[0];
    found[1] -= middle[1];
    found[2] = trn_or(point->z, (trn_heightfield_ground(&renderer->scene, position[0], position[1]) + 2.0 * is_camera) /
                                    renderer->params.picture.exaggeration);
    return TRN_OK;
}

// Where the keys leave it open, the picture shows the moment and the wind of the terrain's fire.
static void settle_weather(const trn_header *terrain, trn_render_params *params) {
    const trn_facts *facts = &terrain->facts;
    trn_look_params *look = &params->look;
    params->view.clouds = trn_or(params->view.clouds, trn_climate_of(terrain) == TRN_LIFELESS ? 0 : 0.35);
    if (facts->fire.burnt) {
        look->fire_time = trn_or(look->fire_time, facts->fire.time);
        look->wind = trn_or(look->wind, facts->fire.wind);
        look->wind_from = trn_or(look->wind_from, facts->fire.wind_from);
    }
    look->fire_time = trn_or(look->fire_time, TRN_NEVER);
    look->wind = trn_or(look->wind, 5);
    look->wind_from = trn_or(look->wind_from, 270);
}

// On a coarse grid, which is enough for plants to lean by.
static trn_status steer_wind(trn_job *job, trn_renderer *renderer) {
    enum { MOST_CELLS = 128 * 128 };
    const trn_heightfield *scene = &renderer->scene;
    trn_grid grid = trn_working_grid(scene->mips[0].width * (double)scene->cell_x,
                                     scene->mips[0].height * (double)scene->cell_y, 0, MOST_CELLS);
    float *heights;
    TRN_NEW(job, heights, grid.cells);
    for (int32_t y = 0, at = 0; y < grid.rows; y++)
        for (int32_t x = 0; x < grid.width; x++, at++)
            heights[at] = scene->heights[trn_heightfield_cell(scene, (x + 0.5) * grid.cell_x, (y + 0.5) * grid.cell_y)];
    trn_airflow airflow;
    TRN_TRY(trn_solve_airflow(job, grid, heights, scene->sea, &airflow));
    return trn_blow(job, &airflow, renderer->params.look.wind_from, &renderer->wind);
}

static trn_status prepare_props(trn_job *job, trn_renderer *renderer) {
    const trn_look_params *look = &renderer->params.look;
    trn_shadow_maps *maps = &renderer->shading.shadows;
    TRN_TRY(trn_prepare_motion(job, renderer));
    if (renderer->params.picture.kind == TRN_VIEW && renderer->props.count)
        TRN_TRY(steer_wind(job, renderer));
    TRN_NEW(job, maps->kept, TRN_CASCADES);
    maps->side = SHADOW_SIDES[look->quality];
    if (look->shadows && !renderer->shading.is_traced && renderer->props.count)
        TRN_NEW(job, maps->nearness,
                (int64_t)(renderer->params.picture.kind == TRN_VIEW ? TRN_CASCADES : 1) * maps->side * maps->side);
    return TRN_OK;
}

// Passes and false colours have no light to trace.
static trn_status choose_tracing(trn_job *job, bool has_false_colours, trn_renderer *renderer) {
    trn_render_params *params = &renderer->params;
    if (params->look.quality != TRN_TRACED)
        return TRN_OK;
    if (params->picture.kind != TRN_VIEW)
        return trn_misuse(job, "quality=traced draws only the type view; use quality=best for a map");
    params->look.quality = TRN_GOOD;
    renderer->shading.is_traced = params->look.pass == TRN_PASS_PICTURE && !has_false_colours;
    return renderer->shading.is_traced ? trn_check_tracing(job, &params->view) : TRN_OK;
}

static trn_status set_range(trn_job *job, const trn_reals *range, trn_colouring *colouring) {
    float default_low = colouring->count > 1 ? 0 : NAN;
    colouring->low = range->count ? (float)range->values[0] : default_low;
    colouring->high = range->count ? (float)range->values[1] : 1;
    return colouring->low == colouring->high ? trn_misuse(job, "range: the two values must differ") : TRN_OK;
}

static trn_status read_terrain(trn_job *job, trn_source *terrain, trn_size size, const trn_surface_params *surface,
                               trn_renderer *renderer) {
    trn_header drawn = shrunk_to_fit(terrain->header, &renderer->params, size);
    TRN_TRY(trn_resample(job, &terrain, drawn.width, drawn.height, TRN_RESAMPLE_SOFT));
    renderer->drawn = terrain->header;
    TRN_TRY(trn_prepare_streets(job, renderer, &terrain));
    TRN_TRY(trn_build_heightfield(job, terrain, surface, &renderer->params, &renderer->colouring, &renderer->scene));
    return trn_build_mips(job, &renderer->scene, false);
}

// Each part may use what those before it have made.
static trn_status prepare_parts(trn_job *job, trn_renderer *renderer, trn_size size) {
    const trn_render_params *params = &renderer->params;
    TRN_TRY(trn_prepare_towns(job, renderer));
    TRN_TRY(prepare_props(job, renderer));
    TRN_TRY(trn_prepare_foliage(job, renderer));
    TRN_TRY(trn_prepare_ground(job, renderer));
    TRN_TRY(trn_prepare_water(job, renderer));
    if (params->picture.kind == TRN_VIEW)
        TRN_TRY(trn_make_surround(job, &renderer->props, trn_max(size.w, size.h), &renderer->scene,
                                  &renderer->surround_trees));
    TRN_TRY(trn_prepare_flames(job, renderer));
    double fire_minutes = renderer->scene.scars ? 1.1 * renderer->scene.last_arrival + 10 : NAN;
    TRN_TRY(trn_plan_shot(job, params, fire_minutes, find_point, renderer, &renderer->shot));
    TRN_TRY(trn_prepare_picture(job, renderer, size));
    TRN_TRY(trn_prepare_sky(job, renderer));
    return trn_prepare_burning(job, renderer);
}

trn_status trn_renderer_new(trn_job *job, trn_source *terrain, trn_rect window, trn_colouring colouring,
                            const trn_render_params *params, const trn_surface_params *surface, trn_renderer **made) {
    double began = trn_seconds();
    trn_renderer *renderer;
    TRN_NEW(job, renderer, 1);
    *made = renderer;
    renderer->params = *params;
    renderer->input = terrain->header;
    renderer->colouring = colouring;
    TRN_TRY(choose_tracing(job, colouring.count > 0, renderer));
    TRN_TRY(set_range(job, &params->picture.range, &renderer->colouring));
    settle_weather(&renderer->input, &renderer->params);
    TRN_TRY(trn_crop(job, &terrain, window));
    TRN_TRY(trn_reserve(job, trn_render_bytes(&renderer->input, window, params) - FIXED_BYTES));
    trn_size size = trn_picture_size(&params->picture, &terrain->header);
    TRN_TRY(read_terrain(job, terrain, size, surface, renderer));
    TRN_TRY(prepare_parts(job, renderer, size));
    trn_note(job, TRN_DETAIL, "read and prepared %" PRId64 "x%" PRId64 " cells and %" PRId64 " instances in %.2f s",
             renderer->drawn.width, renderer->drawn.height, renderer->props.count, trn_seconds() - began);
    return TRN_OK;
}
