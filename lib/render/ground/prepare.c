// Draws the detail maps of the kinds of ground that a frame shows from near by. They are the textures that exports get.
#include "render/ground/ground.h"

#include "render/renderer.h"
#include "scene/textures/details.h"

// The linear colour of a kind that the terrain has no material of, such as the gravel of its rivers.
static const float STONE_GRAY[3] = {0.25f, 0.23f, 0.19f};

const trn_lumps trn_ground_lumps[TRN_GROUND_KINDS] = {[TRN_GROUND_SCREE] = {TRN_GROUND_SCREE, 19, 0.55f},
                                                      [TRN_GROUND_LAVA] = {TRN_GROUND_SCREE, 27, 0.8f},
                                                      [TRN_GROUND_SCRUB] = {TRN_GROUND_GRAVEL, 55, 0.9f}};

static const trn_detail_recipe *recipe_of(int map) {
    if (map < TRN_GROUND_KINDS)
        return &trn_detail_recipes[map];
    return map == TRN_STONES_MAP ? &trn_loose_stones_recipe : &trn_moss_recipe;
}

trn_status trn_prepare_ground(trn_job *job, trn_renderer *renderer) {
    trn_heightfield *scene = &renderer->scene;
    if (!scene->covers)
        return TRN_OK;
    TRN_NEW(job, scene->detail, 1);
    renderer->shading.ground = scene->detail;
    TRN_NEW(job, scene->detail->leaf_kinds, scene->tree[0].width * scene->tree[0].height);
    trn_relief_map maps[TRN_DETAIL_MAPS];
    TRN_TRY(trn_new_relief_maps(job, TRN_DETAIL_SIDE, true, TRN_DETAIL_MAPS, maps));
    for (int i = 0; i < TRN_DETAIL_MAPS; i++) {
        trn_detail_map *own = &scene->detail->maps[i];
        int lies_on = i == TRN_STONES_MAP ? TRN_GROUND_SCREE : TRN_GROUND_LITTER;
        const trn_material *material = &scene->kind_materials[i < TRN_GROUND_KINDS ? i : lies_on];
        own->map = maps[i];
        own->metres = recipe_of(i)->metres;
        for (int k = 0; k < 3; k++)
            own->colour[k] = (float)trn_clampd(material->name[0] ? material->colour[k] : STONE_GRAY[k], 0.02, 0.85);
    }
    return TRN_OK;
}

static void draw_map(const trn_job *job, int index, trn_canvas *canvas, trn_detail_map *own) {
    const trn_detail_recipe *recipe = recipe_of(index);
    trn_draw_detail(job, recipe, own->colour, trn_hash(1, (uint64_t)index), canvas);
    trn_detail_means means = TRN_PICK(job, trn_canvas_kernels)->measure(canvas);
    trn_relief_source source = {canvas->height, index < TRN_GROUND_KINDS ? means.height : 0, 1,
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

trn_status trn_update_ground(trn_job *job, trn_renderer *renderer, const trn_shading *shading) {
    trn_ground_detail *detail = renderer->scene.detail;
    if (!detail)
        return TRN_OK;
    trn_find_shown_maps(shading, detail);
    if (detail->shown & ~detail->drawn)
        TRN_TRY(draw_maps(job, detail->shown & ~detail->drawn, detail));
    detail->drawn |= detail->shown;
    return TRN_OK;
}
