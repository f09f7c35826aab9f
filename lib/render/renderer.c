// Sets up what all frames of a terrain share: the scene at a resolution that suits the picture, the props, the film, a
// map's orthographic camera and the key frames.
#include "render/renderer.h"

#include "core/machine.h"
#include "core/views.h"
#include "grid/resample.h"
#include "render/burning/burning.h"
#include "render/flames/flames.h"
#include "render/ground/ground.h"
#include "render/maps/overlay.h"
#include "render/plants/foliage.h"
#include "render/sky/sky.h"
#include "render/solids/motion.h"
#include "render/surround/surround.h"
#include "render/towns/towns.h"
#include "render/traced/traced.h"
#include "render/water/water.h"

#include <inttypes.h>

enum { LARGEST_MAP = 4096 };

// By quality.
static const int SAMPLES[] = {1, 2, 3, 2}, SHADOW_SIDES[] = {960, 1920, 2880};

trn_size trn_picture_size(const trn_picture_params *params, const trn_header *header) {
    double across = (double)header->width * header->place.cell_x, down = (double)header->height * header->place.cell_y;
    trn_size size = params->size;
    if (!size.w) {
        double pixel = fmax(fmin(header->place.cell_x, header->place.cell_y), fmax(across, down) / LARGEST_MAP);
        size =
            (trn_size){params->kind == TRN_VIEW ? 1920 : (int64_t)fmax(floor(across / pixel + 0.5), 1), .square = true};
    }
    if (size.square)
        size.h = (int64_t)trn_clampd(
            floor((double)size.w * (params->kind == TRN_VIEW ? 9.0 / 16 : down / across) + 0.5), 1, 32768);
    return size;
}

trn_header trn_picture_header(trn_size size) {
    return (trn_header){.width = size.w,
                        .height = size.h,
                        .depth = 8,
                        .picture = true,
                        .layer_count = 3,
                        .layers = {{"red", "", 0, 1}, {"green", "", 0, 1}, {"blue", "", 0, 1}}};
}

// Cells far smaller than any sample are averaged as they are read, which saves most of the work on a large map.
static trn_header shrunk_to_fit(trn_header header, const trn_render_params *params, trn_size size) {
    double shown = (double)(trn_max(size.w, size.h) * SAMPLES[params->look.quality]),
           side = (double)trn_max(header.width, header.height);
    if (params->picture.kind != TRN_VIEW ||
        !(params->view.position.given || params->motion.timeline || params->motion.keys.count)) {
        int64_t factor = (int64_t)fmax(floor(side / fmax(shown, 1024)), 1);
        header.width = trn_ceil_div(header.width, factor);
        header.height = trn_ceil_div(header.height, factor);
    }
    return header;
}

double trn_render_bytes(const trn_header *terrain, trn_rect window, const trn_render_params *params) {
    trn_header header = *terrain;
    header.width = window.w;
    header.height = window.h;
    trn_size size = trn_picture_size(&params->picture, &header);
    header = shrunk_to_fit(header, params, size);
    return 1.25 * trn_heightfield_bytes(&header) + trn_close_up_bytes(&header, params) +
           (params->picture.kind == TRN_VIEW ? 35 : 15) * (double)size.w * (double)size.h + 1e8;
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

// Fits the map in the picture, in the middle, and gives the picture its place.
static void set_map_camera(trn_renderer *renderer) {
    const trn_header *terrain = &renderer->drawn;
    trn_shading *shading = &renderer->shading;
    trn_header *picture = &renderer->picture;
    const trn_place *place = &terrain->place;
    double extent[2] = {(double)terrain->width * place->cell_x, (double)terrain->height * place->cell_y},
           cell[2] = {place->cell_x, place->cell_y};
    double pixels[2] = {(double)picture->width, (double)picture->height}, step[2], border[2],
           even = fmax(extent[0] / pixels[0], extent[1] / pixels[1]);
    for (int k = 0; k < 2; k++) {
        step[k] = pixels[k] - extent[k] / even < 1.5 ? extent[k] / pixels[k] : even;
        border[k] = (step[k] * pixels[k] - extent[k]) / 2;
        shading->corner[k] = (float)(-border[k] - cell[k] / 2);
        shading->step[k] = (float)(step[k] / shading->samples);
    }
    picture->place = *place;
    trn_place_shift(&picture->place, -border[0] / cell[0], -border[1] / cell[1]);
    trn_place_rescale(&picture->place, step[0] / cell[0], step[1] / cell[1]);
    float across = 0.5f * (float)picture->width * (float)shading->samples,
          down = 0.5f * (float)picture->height * (float)shading->samples;
    shading->camera = (trn_camera){{shading->corner[0] + across * shading->step[0],
                                    shading->corner[1] + down * shading->step[1], renderer->scene.lowest},
                                   {1, 0, 0},
                                   {0, shading->step[0] / shading->step[1], 0},
                                   {0, 0, -1},
                                   1 / shading->step[0],
                                   across,
                                   down,
                                   1000,
                                   (int32_t)(2 * across),
                                   (int32_t)(2 * down),
                                   true};
    double contours = renderer->params.map.contours,
           relief = (renderer->scene.highest - trn_maxf(renderer->scene.lowest, renderer->scene.sea)) /
                    renderer->params.picture.exaggeration;
    shading->contours =
        isinf(contours)
            ? 0
            : (float)(trn_or(contours, trn_round_number(relief / 14)) * renderer->params.picture.exaggeration);
}

static trn_status make_film(trn_job *job, trn_renderer *renderer, trn_size size) {
    const trn_render_params *params = &renderer->params;
    bool is_view = params->picture.kind == TRN_VIEW, is_picture = params->look.pass == TRN_PASS_PICTURE;
    renderer->shading.samples = is_picture ? SAMPLES[params->look.quality] : 1;
    renderer->picture = trn_picture_header(size);
    if (!is_view)
        set_map_camera(renderer);
    int picture_planes = is_view ? TRN_FILM_PLANES : TRN_FILM_NEARNESS + 1;
    TRN_TRY(trn_film_new(job, size.w, size.h, is_picture ? picture_planes : 3, &renderer->film));
    if (is_picture) {
        TRN_TRY(
            trn_raster_new(job, &renderer->picture, trn_bounds(&renderer->picture), TRN_ALL_LAYERS, &renderer->pixels));
        return trn_source_of(job, &renderer->picture, &renderer->pixels, &renderer->result);
    }
    // A pass is the film itself.
    trn_header *header = &renderer->picture;
    bool is_depth = params->look.pass == TRN_PASS_DEPTH;
    *header = (trn_header){size.w,
                           size.h,
                           32,
                           .voids = true,
                           .layer_count = is_depth ? 1 : 3,
                           .place = is_view ? trn_place_at(0, 0, 1, 1) : header->place,
                           .biome = renderer->drawn.biome};
    for (int k = 0; k < 3; k++)
        header->layers[k] = trn_layer_over(trn_choice_name("normal.x|normal.y|normal.z", k).text, "", -1, 1);
    if (is_depth)
        header->layers[0] = is_view ? trn_layer_over("depth", "m", 0, 4 * trn_heightfield_extent(&renderer->scene))
                                    : renderer->drawn.layers[0];
    renderer->pixels = (trn_raster){trn_bounds(header),
                                    renderer->film.stride,
                                    sizeof(float),
                                    0,
                                    {renderer->film.planes[0], is_depth ? NULL : renderer->film.planes[1],
                                     is_depth ? NULL : renderer->film.planes[2]}};
    return trn_source_of(job, header, &renderer->pixels, &renderer->result);
}

// Where the keys leave it open, the picture shows the moment and the wind of the terrain's fire.
static void take_weather_from_fire(const trn_facts *facts, trn_look_params *look) {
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
    if (look->shadows && !renderer->is_traced && renderer->props.count)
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
    renderer->is_traced = params->look.pass == TRN_PASS_PICTURE && !has_false_colours;
    return renderer->is_traced ? trn_check_tracing(job, &params->view) : TRN_OK;
}

trn_status trn_renderer_new(trn_job *job, trn_source *terrain, trn_rect window, trn_colouring colouring,
                            const trn_render_params *params, const trn_surface_params *surface, trn_renderer **made) {
    const trn_reals *range = &params->picture.range;
    double began = trn_seconds();
    trn_renderer *renderer;
    TRN_NEW(job, renderer, 1);
    *made = renderer;
    renderer->params = *params;
    renderer->input = terrain->header;
    TRN_TRY(choose_tracing(job, colouring.count > 0, renderer));
    params = &renderer->params;
    float default_low = colouring.count > 1 ? 0 : NAN;
    colouring.low = range->count ? (float)range->values[0] : default_low;
    colouring.high = range->count ? (float)range->values[1] : 1;
    if (colouring.low == colouring.high)
        return trn_misuse(job, "range: the two values must differ");
    TRN_TRY(trn_crop(job, &terrain, window));
    TRN_TRY(trn_reserve(job, trn_render_bytes(&renderer->input, window, params) - 1e8));
    trn_size size = trn_picture_size(&params->picture, &terrain->header);
    trn_header drawn = shrunk_to_fit(terrain->header, params, size);
    TRN_TRY(trn_resample(job, &terrain, drawn.width, drawn.height, TRN_RESAMPLE_SOFT));
    renderer->drawn = terrain->header;
    renderer->colouring = colouring;
    TRN_TRY(trn_prepare_streets(job, renderer, &terrain));
    TRN_TRY(trn_build_heightfield(job, terrain, surface, params, &renderer->colouring, &renderer->scene));
    TRN_TRY(trn_build_mips(job, &renderer->scene, false));
    take_weather_from_fire(&renderer->input.facts, &renderer->params.look);
    TRN_TRY(trn_prepare_towns(job, renderer));
    TRN_TRY(prepare_props(job, renderer));
    TRN_TRY(trn_prepare_foliage(job, renderer));
    TRN_TRY(trn_prepare_ground(job, renderer));
    TRN_TRY(trn_prepare_water(job, renderer));
    if (params->picture.kind == TRN_VIEW)
        TRN_TRY(trn_make_surround(job, &renderer->props, &renderer->scene, &renderer->surround_trees));
    TRN_TRY(trn_prepare_flames(job, renderer));
    TRN_TRY(make_film(job, renderer, size));
    trn_note(job, TRN_DETAIL, "read and prepared %" PRId64 "x%" PRId64 " cells and %" PRId64 " instances in %.2f s",
             drawn.width, drawn.height, renderer->props.count, trn_seconds() - began);
    TRN_TRY(trn_plan_shot(job, &renderer->params, renderer->scene.scars ? 1.1 * renderer->scene.last_arrival + 10 : NAN,
                          find_point, renderer, &renderer->shot));
    TRN_TRY(trn_prepare_sky(job, renderer));
    return trn_prepare_burning(job, renderer);
}
