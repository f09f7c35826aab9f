// Sums the fire's light on a map of the ground, and the smoke's optical depth on a map that faces the sun.
#include "core/bulk.h"
#include "render/flames/state.h"

// Light is followed until it is this faint, but within these distances in metres.
static const float FAINTEST = 0.004f, LEAST_REACH = 20, GREATEST_REACH = 900;

static int side_for(const trn_flames *flames) {
    int64_t side = trn_round_up(flames->camera.width / 5, TRN_LIGHT_BLOCK);
    return (int)trn_clamp(side, (int64_t)8 * TRN_LIGHT_BLOCK, TRN_LARGEST_LIGHT_MAP);
}

// Within this distance of the camera, texels are about equal.
static float scale_for(const trn_flames *flames) {
    const trn_camera *camera = &flames->camera;
    if (camera->parallel)
        return (float)camera->width / camera->focal;
    float above = camera->eye[2] - trn_heightfield_ground(flames->shading->scene, camera->eye[0], camera->eye[1]);
    return (12 + 2 * fabsf(above)) * trn_maxf(camera->focal / (float)camera->width, 1);
}

static void light_block(const trn_job *job, const trn_flames *flames, trn_rect block) {
    const trn_firelight_map *map = &flames->firelight;
    const float *east = map->axes[0].places + block.x, *south = map->axes[1].places + block.y;
    float across = east[block.w - 1] - east[0], down = south[block.h - 1] - south[0];
    trn_light_search search;
    search.at[0] = east[0] + across / 2;
    search.at[1] = south[0] + down / 2;
    search.at[2] = NAN;
    search.radius = (float)trn_length(across, down) / 2;
    search.reach = map->reach;
    search.least_side = trn_maxf(across, down) / 5;
    trn_find_lights(&flames->tree, &search);
    TRN_PICK(job, trn_light_map_kernels)->light_block(map, &search, block);
}

static void light_puff(const trn_flames *flames, trn_puff *puff) {
    trn_light_search search;
    if (trn_sight_sphere(flames, puff->at, puff->radius).outside > 0)
        return;
    memcpy(search.at, puff->at, sizeof search.at);
    search.radius = 0;
    search.reach = INFINITY;
    search.least_side = puff->radius;
    trn_find_lights(&flames->tree, &search);
    for (int i = 0; i < search.count; i++) {
        const trn_heat *own = search.found[i];
        float squared = own->spread + 0.3f * puff->radius * puff->radius;
        for (int k = 0; k < 3; k++)
            squared += (own->light_at[k] - puff->at[k]) * (own->light_at[k] - puff->at[k]);
        // Other smoke hides the farther flames.
        puff->firelight += own->light / (squared * (1 + squared * (1.0f / (150 * 150))));
    }
}

trn_status trn_map_firelight(trn_job *job, trn_flames *flames) {
    const trn_heats *sources = &flames->tree.levels[0];
    trn_firelight_map *map = &flames->firelight;
    float low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};
    float total = sources->count ? flames->tree.levels[flames->tree.count - 1].items->light : 0;
    if (total == 0)
        return TRN_OK;
    for (const trn_heat *own = sources->items; own < sources->items + sources->count; own++) {
        for (int k = 0; k < 2 && own->light > 0; k++) {
            low[k] = trn_minf(own->light_at[k], low[k]);
            high[k] = trn_maxf(own->light_at[k], high[k]);
        }
    }
    map->side = side_for(flames);
    map->reach = (float)trn_clampd(sqrtf(total / FAINTEST), LEAST_REACH, GREATEST_REACH);
    for (int k = 0; k < 2; k++)
        trn_set_map_axis(&map->axes[k], map->side, flames->camera.eye[k], scale_for(flames), low[k] - map->reach,
                         high[k] + map->reach);
    for (int i = 0; i < TRN_LIGHT_PLANES; i++)
        TRN_NEW(job, map->planes[i], map->side * map->side);
    trn_rect blocks = {0, 0, map->side / TRN_LIGHT_BLOCK, map->side / TRN_LIGHT_BLOCK};
#pragma omp parallel for num_threads(job->threads) schedule(dynamic, 8)
    for (int64_t i = 0; i < blocks.w * blocks.h; i++)
        if (!trn_is_cancelled(job))
            light_block(job, flames, trn_rect_block(blocks, i, TRN_LIGHT_BLOCK, TRN_LIGHT_BLOCK));
#pragma omp parallel for num_threads(job->threads) schedule(dynamic, 64)
    for (int64_t i = 0; i < flames->puffs.count; i++)
        if (!trn_is_cancelled(job))
            light_puff(flames, &flames->puffs.items[i]);
    return trn_check_cancelled(job);
}

// Turns the puffs to face the sun, and fits the map around them.
static void face_sun(const trn_flames *flames, trn_smoke_shadow_map *map, trn_shadow_disc *discs) {
    const float *to_light = flames->shading->light.to_light;
    trn_camera sun = trn_camera_at((double[]){0, 0, 0}, (double[]){to_light[0], to_light[1], to_light[2]}, 90, 1, 1);
    float low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};
    memcpy(sun.eye, flames->camera.eye, sizeof sun.eye);
    sun.eye[2] = trn_heightfield_ground(flames->shading->scene, sun.eye[0], sun.eye[1]);
    memcpy(map->origin, sun.eye, sizeof map->origin);
    memcpy(map->directions[0], sun.right, sizeof sun.right);
    memcpy(map->directions[1], sun.down, sizeof sun.down);
    memcpy(map->directions[2], sun.forward, sizeof sun.forward);
    for (int64_t i = 0; i < flames->puffs.count; i++) {
        const trn_puff *puff = &flames->puffs.items[i];
        double at[3];
        trn_to_view_space(&sun, (double[]){puff->at[0], puff->at[1], puff->at[2]}, at);
        discs[i] = (trn_shadow_disc){.at = {(float)at[0], (float)at[1], (float)at[2]},
                                     .radius = puff->radius,
                                     .depth = 0.85f * puff->extinction * puff->radius};
        for (int k = 0; k < 2; k++) {
            low[k] = trn_minf(discs[i].at[k] - 1.2f * puff->radius, low[k]);
            high[k] = trn_maxf(discs[i].at[k] + 1.2f * puff->radius, high[k]);
        }
    }
    for (int k = 0; k < 2; k++)
        trn_set_map_axis(&map->axes[k], map->side, 0, 3 * scale_for(flames), low[k], high[k]);
}

static void shade_rows(const trn_job *job, const trn_smoke_shadow_map *map, const trn_shadow_disc *discs, int64_t count,
                       trn_rect rows) {
    for (int64_t i = 0; i < count && !trn_is_cancelled_at(job, i); i++) {
        trn_rect texels = trn_rect_overlap(discs[i].texels, rows);
        if (!trn_rect_empty(texels))
            TRN_PICK(job, trn_light_map_kernels)->add_shadow(map, &discs[i], texels);
    }
    for (int64_t at = rows.y * rows.w; at < (rows.y + rows.h) * rows.w; at++) {
        float depth = map->planes[0][at] + 1e-12f, mean = map->planes[1][at] / depth;
        map->planes[1][at] = mean;
        map->planes[2][at] = sqrtf(trn_maxf(map->planes[2][at] / depth - mean * mean, 0));
        // Weighted again, so that a texel without smoke does not count between two texels.
        for (int i = 1; i < 3; i++)
            map->planes[i][at] *= map->planes[0][at];
    }
}

trn_status trn_map_smoke_shadow(trn_job *job, trn_flames *flames) {
    trn_smoke_shadow_map *map = &flames->shadow;
    trn_shadow_disc *discs;
    if (flames->puffs.count == 0)
        return TRN_OK;
    map->side = side_for(flames);
    TRN_NEW(job, discs, flames->puffs.count);
    for (int i = 0; i < 3; i++)
        TRN_NEW(job, map->planes[i], map->side * map->side);
    face_sun(flames, map, discs);
    for (trn_shadow_disc *own = discs; own < discs + flames->puffs.count; own++) {
        TRN_TRY(trn_poll(job, own - discs));
        own->texels = trn_texels_near(map->axes, map->side, own->at, own->radius);
    }
#pragma omp parallel for num_threads(job->threads) schedule(dynamic)
    for (int y = 0; y < map->side; y += TRN_LIGHT_BLOCK)
        shade_rows(job, map, discs, flames->puffs.count, (trn_rect){0, y, map->side, TRN_LIGHT_BLOCK});
    trn_free(job, discs);
    return trn_check_cancelled(job);
}
