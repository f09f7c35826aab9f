// Draws the detail maps of the kinds of ground that a frame shows from near by. They are the textures that exports get.
#include "render/ground/ground.h"

#include "render/renderer.h"
#include "scene/textures/details.h"

#include <string.h>

// A kind with a smaller share of a cell hardly ever shows there.
enum { LEAST_SHARE_CODE = 6 };
// The linear colour of a kind that the terrain has no material of, such as the gravel of its rivers.
static const float STONE_GRAY[3] = {0.25f, 0.23f, 0.19f};

const trn_lumps trn_ground_lumps[TRN_GROUND_KINDS] = {[TRN_GROUND_SCREE] = {TRN_GROUND_SCREE, 19, 0.55f},
                                                      [TRN_GROUND_LAVA] = {TRN_GROUND_SCREE, 27, 0.8f},
                                                      [TRN_GROUND_SCRUB] = {TRN_GROUND_GRAVEL, 55, 0.55f}};

trn_status trn_prepare_ground(trn_job *job, trn_renderer *renderer) {
    trn_heightfield *scene = &renderer->scene;
    if (!scene->covers)
        return TRN_OK;
    TRN_NEW(job, scene->detail, 1);
    renderer->shading.ground = scene->detail;
    for (int i = 0; i < TRN_DETAIL_MAPS; i++) {
        trn_detail_map *own = &scene->detail->maps[i];
        const trn_material *material = &scene->kind_materials[i == TRN_STONES_MAP ? TRN_GROUND_SCREE : i];
        own->metres = (i == TRN_STONES_MAP ? &trn_loose_stones_recipe : &trn_detail_recipes[i])->metres;
        for (int k = 0; k < 3; k++)
            own->colour[k] = (float)trn_clampd(material->name[0] ? material->colour[k] : STONE_GRAY[k], 0.02, 0.85);
        TRN_TRY(trn_new_relief_map(job, TRN_DETAIL_SIDE, true, &own->map));
    }
    return TRN_OK;
}

static unsigned kinds_in_cell(const trn_heightfield *scene, int64_t cell) {
    unsigned kinds = scene->inland && scene->inland[cell] ? 1U << TRN_GROUND_GRAVEL : 0;
    for (uint32_t cover = scene->covers[cell]; cover; cover >>= TRN_COVER_BITS)
        if ((cover & ((1U << TRN_COVER_BITS) - 1)) >> TRN_KIND_BITS >= LEAST_SHARE_CODE)
            kinds |= 1U << (cover & ((1U << TRN_KIND_BITS) - 1));
    return kinds;
}

// For a place from the eye. It allows for what lies between the places that are tried.
static bool may_be_seen(const trn_camera *camera, double east, double south, double up) {
    const double margin = 15;
    double ahead = east * camera->forward[0] + south * camera->forward[1] + up * camera->forward[2];
    double aside = east * camera->right[0] + south * camera->right[1];
    return (fabs(aside) - margin) * camera->focal < 1.2 * camera->centre_x * (ahead + margin);
}

// The kinds of ground that samples narrower than `width` metres may show, by a grid of places around the eye.
static unsigned kinds_in_reach(const trn_shading *s, double width) {
    enum { STEPS = 128 };
    const unsigned surround = 1U << TRN_GROUND_ROCK | 1U << TRN_GROUND_SCREE | 1U << TRN_GROUND_SOIL |
                              1U << TRN_GROUND_GRASS | 1U << TRN_GROUND_SAND;
    const trn_heightfield *scene = s->scene;
    const float *eye = s->camera.eye;
    double reach = width * s->camera.focal / fmin(s->samples, 1.7);
    unsigned kinds = 0;
    if (s->camera.parallel && s->step[0] > width)
        return 0;
    reach = s->camera.parallel ? 0.75 * trn_heightfield_extent(scene) : reach;
    for (int i = 0; i < STEPS * STEPS; i++) {
        // The places crowd toward the eye.
        int row = i / STEPS;
        double across = 2.0 * (i % STEPS) / STEPS - 1, down = 2.0 * row / STEPS - 1;
        double east = reach * across * fabs(across), south = reach * down * fabs(down);
        int64_t cell = trn_heightfield_cell(scene, eye[0] + east, eye[1] + south);
        double up = s->camera.parallel ? 0 : scene->heights[cell] - eye[2];
        bool is_around = fabs(2 * (eye[0] + east) / trn_heightfield_span(scene, 0) - 1) > 1 ||
                         fabs(2 * (eye[1] + south) / trn_heightfield_span(scene, 1) - 1) > 1;
        if (east * east + south * south + up * up < reach * reach &&
            (s->camera.parallel || may_be_seen(&s->camera, east, south, up)))
            kinds |= kinds_in_cell(scene, cell) | (is_around && !s->camera.parallel ? surround : 0);
    }
    return kinds;
}

static void draw_map(const trn_job *job, int index, trn_canvas *canvas, trn_detail_map *own) {
    const trn_detail_recipe *recipe = index == TRN_STONES_MAP ? &trn_loose_stones_recipe : &trn_detail_recipes[index];
    trn_draw_detail(job, recipe, own->colour, trn_hash(1, (uint64_t)index), canvas);
    trn_detail_means means = TRN_PICK(job, trn_canvas_kernels)->measure(canvas);
    trn_relief_source source = {canvas->height, index == TRN_STONES_MAP ? 0 : means.height, 1,
                                recipe->finish.steepness};
    for (int k = 0; k < 3; k++) {
        source.colours[k] = canvas->colour[k];
        source.per_colour[k] = 1 / means.colour[k];
    }
    own->spread = means.spread;
    trn_fill_relief_map(job, &source, &own->map);
}

static trn_status draw_maps(trn_job *job, unsigned wanted, trn_ground_detail *detail) {
    int indices[TRN_DETAIL_MAPS], count = 0;
    for (; wanted; wanted &= wanted - 1)
        indices[count++] = __builtin_ctz(wanted);
    int canvas_count = (int)trn_min(job->threads, count);
    trn_canvas *canvases;
    TRN_TRY(trn_new_canvases(job, canvas_count, &canvases));
#pragma omp parallel for num_threads(job->threads)
    for (int first = 0; first < canvas_count; first++)
        for (int i = first; i < count && !trn_is_cancelled(job); i += canvas_count)
            draw_map(job, indices[i], &canvases[first], &detail->maps[indices[i]]);
    trn_free(job, canvases);
    return trn_check_cancelled(job);
}

trn_status trn_update_ground(trn_job *job, trn_renderer *renderer, const trn_render_params *now, trn_shading *shading) {
    const unsigned rock = 1U << TRN_GROUND_ROCK;
    const unsigned stony = rock | 1U << TRN_GROUND_SCREE | 1U << TRN_GROUND_GRAVEL | 1U << TRN_GROUND_LAVA;
    trn_ground_detail *detail = renderer->scene.detail;
    (void)now;
    if (!detail)
        return TRN_OK;
    detail->shown = kinds_in_reach(shading, TRN_DETAIL_SHOWS_TO);
    detail->shown |= detail->shown & stony ? 1U << TRN_STONES_MAP : 0;
    // Rock gives all near ground its grain.
    detail->shown |= detail->shown ? rock : kinds_in_reach(shading, TRN_ROCK_SHOWS_TO) & rock;
    unsigned farther = kinds_in_reach(shading, TRN_LUMPS_SHOW_TO * trn_ground_lumps[TRN_GROUND_SCRUB].metres);
    for (int kind = 0; kind < TRN_GROUND_KINDS; kind++)
        if (farther >> kind & 1 && trn_ground_lumps[kind].metres > 0)
            detail->shown |= 1U << trn_ground_lumps[kind].map;
    if (detail->shown & ~detail->drawn)
        TRN_TRY(draw_maps(job, detail->shown & ~detail->drawn, detail));
    detail->drawn |= detail->shown;
    return TRN_OK;
}
