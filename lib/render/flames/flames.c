// The fire of a frame. Before shading, the burning ground and the other sources become tongues of flame and a tree of
// heat, from which come the smoke, the firelight and the smoke's shadow. Afterward all is drawn over the film.
#include "core/bulk.h"
#include "render/flames/front_tree.h"
#include "render/flames/volume.h"
#include "render/renderer.h"

// Metres above the highest ground, from which a map sees the smoke.
static const float MAP_EYE_HEIGHT = 3000;

trn_status trn_prepare_flames(trn_job *job, trn_renderer *renderer) {
    trn_flames *flames;
    if (renderer->scene.false_colour || renderer->params.look.pass != TRN_PASS_PICTURE)
        return TRN_OK;
    TRN_NEW(job, flames, 1);
    TRN_NEW(job, flames->noise, 1);
    renderer->shading.flames = flames;
    return renderer->scene.scars ? trn_front_tree_new(job, &renderer->scene, &flames->fronts) : TRN_OK;
}

static trn_camera camera_in_pixels(const trn_shading *shading) {
    trn_camera camera = shading->camera;
    camera.focal /= (float)shading->samples;
    camera.centre_x /= (float)shading->samples;
    camera.centre_y /= (float)shading->samples;
    camera.width /= shading->samples;
    camera.height /= shading->samples;
    if (camera.parallel)
        camera.eye[2] = shading->scene->highest + MAP_EYE_HEIGHT;
    return camera;
}

static trn_tongue tongue_of(const trn_shading *shading, const trn_flame_source *own) {
    // Noise wears a tongue down at its sides as it does at its tip.
    trn_tongue tongue = {{own->at[0], own->at[1], own->at[2]}, 1.5f * own->radius, own->height, own->height};
    // Small flames are thin and pointed, leap and sink, and some burn cooler than others.
    float small = trn_ease(5, 1, own->height), leap = trn_leap(own->key, shading->look->clock);
    tongue.length *= 1 + small * (leap - 1);
    tongue.opacity = 1 - 0.55f * small;
    tongue.spent = 0.1f + small * (0.1f + 0.7f * trn_variate(own->key, 0));
    tongue.taper = 1 + 5 * small;
    return tongue;
}

static trn_status add_source(trn_job *job, trn_flames *flames, const trn_flame_source *own) {
    if (own->blast > 0 || own->dust > 0) {
        if (!(own->radius > 0))
            return TRN_OK;
        return own->blast > 0 ? trn_add_fireball(job, flames, own) : trn_add_dust(job, flames, own);
    }
    TRN_TRY(own->height > 0 ? trn_add_tongue(job, flames, tongue_of(flames->shading, own)) : TRN_OK);
    // Thick wood that has stopped flaming gives a thread of smoke here and there.
    float wisp = 1.4f * trn_ease(0.25f, 0.05f, own->height) * trn_ease(0.008f, 0.025f, own->power);
    wisp *= trn_ease(0.7f, 0.3f, own->soot);
    TRN_TRY(wisp > 0 && trn_variate(own->key, 1) < 0.4f ? trn_add_wisp(job, flames, own->at, wisp, own->key) : TRN_OK);
    return own->power > 0 ? trn_add_heat(job, &flames->heats, trn_heat_of(flames->shading, own)) : TRN_OK;
}

trn_status trn_update_flames(trn_job *job, const trn_flame_sources *others, trn_shading *shading) {
    const trn_flames *lasting = shading->flames;
    trn_flames *flames;
    shading->flames = NULL;
    if (!lasting || (!lasting->fronts && others->count + others->flake_count == 0))
        return TRN_OK;
    TRN_NEW(job, flames, 1);
    *flames = (trn_flames){lasting->noise, lasting->fronts, shading, others, camera_in_pixels(shading)};
    trn_set_blob_classes(flames);
    TRN_TRY(trn_add_ground_fire(job, flames));
    for (int64_t i = 0; i < others->count; i++) {
        TRN_TRY(trn_poll(job, i));
        TRN_TRY(add_source(job, flames, &others->items[i]));
    }
    if (flames->heats.count + flames->puffs.count + flames->blobs.count + others->flake_count == 0)
        return TRN_OK;
    shading->flames = flames;
    TRN_TRY(trn_build_heat_tree(job, shading->scene, &flames->heats, &flames->tree));
    TRN_TRY(trn_add_plumes(job, flames));
    TRN_TRY(trn_map_firelight(job, flames));
    TRN_TRY(trn_map_smoke_shadow(job, flames));
    return trn_add_puff_blobs(job, flames);
}

static trn_status draw_blobs(trn_job *job, trn_flames *flames, const trn_film *film, const trn_glare *glare) {
    const trn_volume_kernels *kernels = TRN_PICK(job, trn_volume_kernels);
    trn_rect all = {0, 0, film->width, film->height}, tiles = trn_rect_blocks(all, TRN_BLOB_TILE_W, TRN_BLOB_TILE_H);
    trn_scratch scratch = {0};
    trn_bins bins;
    trn_fill_flame_noise(job, flames->noise);
    TRN_TRY(trn_bin_blobs(job, flames, &bins));
    TRN_TRY(trn_scratch_reserve(job, &scratch, (int64_t)(kernels->scratch_size / sizeof(float))));
#pragma omp parallel for num_threads(job->threads) schedule(dynamic)
    for (int64_t bin = 0; bin < tiles.w * tiles.h; bin++) {
        trn_blob_tile tile = {trn_rect_overlap(trn_rect_block(tiles, bin, TRN_BLOB_TILE_W, TRN_BLOB_TILE_H), all),
                              bins.lists + bins.starts[bin], bins.starts[bin + 1] - bins.starts[bin]};
        if (tile.count && !trn_is_cancelled(job))
            kernels->draw_tile(job, flames, &tile, trn_scratch_mine(&scratch), film, glare);
    }
    return trn_check_cancelled(job);
}

trn_status trn_draw_flames(trn_job *job, const trn_shading *shading, const trn_film *film) {
    trn_flames *flames = shading->flames;
    trn_glare glare;
    if (!flames)
        return TRN_OK;
    TRN_TRY(trn_draw_flakes(job, flames, film));
    if (flames->blobs.count) {
        TRN_TRY(trn_glare_new(job, film, &glare));
        TRN_TRY(draw_blobs(job, flames, film, &glare));
        TRN_TRY(trn_add_glare(job, flames, &glare, film));
    }
    return trn_draw_embers(job, flames, film);
}

trn_status trn_add_flame_source(trn_job *job, trn_flame_sources *list, trn_flame_source source) {
    if (list->count == list->capacity)
        TRN_GROW(job, list->items, list->count, list->capacity = 2 * list->count + 1024);
    list->items[list->count++] = source;
    return TRN_OK;
}

trn_status trn_add_flake(trn_job *job, trn_flame_sources *list, trn_flake flake) {
    if (list->flake_count == list->flake_capacity)
        TRN_GROW(job, list->flakes, list->flake_count, list->flake_capacity = 2 * list->flake_count + 1024);
    list->flakes[list->flake_count++] = flake;
    return TRN_OK;
}
