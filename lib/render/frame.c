// One frame: light and aim, draw tile by tile, then finish the film.
#include "render/overlay.h"
#include "render/studio.h"

#include <string.h>

// By quality: the greatest size of a terrain quad in pixels, and the least radius of a leaf in samples.
static const double QUADS[] = {5, 3.5, 2};
static const float LEAVES[] = {1.1f, 1.35f, 1.35f};

static void set_air(const trn_studio *studio, const trn_render_params *now, trn_shading *shading) {
    const trn_scene *scene = &studio->scene;
    bool is_view = now->picture.kind == TRN_VIEW && !scene->false_colour;
    shading->scene = scene;
    shading->look = &now->look;
    shading->light = trn_light_of(&now->picture);
    shading->downwind[0] = (float)-trn_sin(now->look.wind_from);
    shading->downwind[1] = (float)trn_cos(now->look.wind_from);
    shading->haze = (float)(now->view.haze / fmax((isinf(scene->sea) ? 3.5 : 9) * trn_scene_extent(scene), 36000));
    shading->fog_height =
        (float)trn_or(now->view.fog_height, fmax((scene->highest - trn_maxf(scene->sea, scene->lowest)) / 14, 3));
    shading->fog = is_view ? (float)(now->view.fog / 900) : 0;
    shading->clouds = is_view ? (float)now->view.clouds : 0;
}

static trn_status aim(trn_job *job, trn_studio *studio, const trn_render_params *now, trn_shading *shading) {
    trn_aim wanted;
    bool raised = false;
    TRN_TRY(trn_locate_in_scene(job, studio, &now->view.position, wanted.position));
    TRN_TRY(trn_locate_in_scene(job, studio, &now->view.target, wanted.target));
    TRN_TRY(trn_aim_camera(
        job, &studio->scene, &now->view, trn_shot_changes(&studio->shot, offsetof(trn_render_params, view.turn)),
        wanted, (trn_size){studio->picture.width * shading->samples, studio->picture.height * shading->samples},
        &shading->camera, &raised));
    if (raised && !studio->has_warned)
        trn_note(job, TRN_WARNING, "the camera lay under the ground or the sea, and was raised to 2 m above it");
    studio->has_warned |= raised;
    return TRN_OK;
}

// Shadows are kept for as long as what casts them stays the same.
static trn_status cast_shadows(trn_job *job, trn_studio *studio, const trn_prop_view *view, trn_shading *shading) {
    const float *to_light = shading->light.to_light;
    bool has_moved =
        studio->lit_from[0] != to_light[0] || studio->lit_from[1] != to_light[1] || studio->lit_from[2] != to_light[2];
    if (!shading->look->shadows || studio->scene.false_colour || shading->look->pass != TRN_PASS_PICTURE)
        return TRN_OK;
    if (has_moved) {
        TRN_TRY(trn_cast_shadows(job, &studio->scene, to_light));
        trn_build_mips(job, &studio->scene, true);
    }
    memcpy(studio->lit_from, to_light, sizeof studio->lit_from);
    has_moved |= studio->paths || !isinf(shading->look->felling) || studio->shadowed_fire != shading->look->fire_time;
    studio->shadowed_fire = shading->look->fire_time;
    return studio->props.count
               ? trn_draw_shadow_maps(job, &studio->props, *view, to_light, has_moved, &shading->shadows)
               : TRN_OK;
}

static void draw_tile(const trn_job *job, const trn_shading *shading, const trn_chunks *chunks,
                      const trn_prop_view *view, int64_t bin, trn_tile_samples *tile) {
    memset(tile->nearness, 0, sizeof tile->nearness);
    memset(tile->colours, 0, sizeof tile->colours);
    for (int64_t i = chunks->count ? chunks->bins.starts[bin] : 0; chunks->count && i < chunks->bins.starts[bin + 1];
         i++)
        TRN_PICK(job, trn_raster_kernels)
            ->draw_chunk(shading->scene, &shading->camera, &chunks->chunks[chunks->bins.lists[i]], tile->rect,
                         tile->nearness);
    if (view->bins.starts[bin] < view->bins.starts[bin + 1])
        TRN_PICK(job, trn_prop_kernels)->draw(view, bin, tile);
}

static trn_status expose(trn_job *job, const trn_studio *studio, const trn_shading *shading,
                         const trn_prop_view *view) {
    const trn_camera *camera = &shading->camera;
    trn_rect tiles = trn_tiles_of(camera);
    trn_chunks chunks = {0};
    trn_scratch scratch = {0};
    TRN_TRY(trn_scratch_reserve(job, &scratch, sizeof(trn_tile_samples) / sizeof(float)));
    TRN_TRY(camera->parallel ? TRN_OK
                             : trn_bin_terrain(job, shading->scene, camera,
                                               QUADS[shading->look->quality] * shading->samples, &chunks));
    for (int64_t first = 0, count = tiles.w * tiles.h, batch = 512 * (int64_t)job->threads; first < count;
         first += batch) {
#pragma omp parallel for num_threads(job->threads) schedule(dynamic)
        for (int64_t bin = first; bin < trn_min(first + batch, count); bin++) {
            trn_tile_samples *tile = (void *)trn_scratch_mine(&scratch);
            tile->rect = trn_rect_overlap(trn_rect_block(tiles, bin, TRN_BIN_W, TRN_BIN_H),
                                          (trn_rect){0, 0, camera->width, camera->height});
            draw_tile(job, shading, &chunks, view, bin, tile);
            TRN_PICK(job, trn_shading_kernels)->shade_tile(shading, tile, &studio->film);
        }
        if (studio->params.motion.frames == TRN_AUTO)
            trn_progress(job, "drawing", (double)trn_min(first + batch, count) / (double)count);
    }
    return TRN_OK;
}

static trn_status finish(trn_job *job, const trn_studio *studio, const trn_render_params *now,
                         const trn_shading *shading, const trn_billboards *billboards) {
    bool is_map = shading->camera.parallel;
    TRN_TRY(is_map ? TRN_OK : trn_reflect(job, &studio->film, shading->camera, &studio->mirrored));
    trn_develop(job, &studio->film, billboards,
                studio->scene.false_colour ? 0 : (float)trn_exp2(now->look.exposure - (is_map ? 0.3 : 0)),
                &studio->pixels);
    if (studio->colouring.count == 1 && now->picture.legend)
        trn_draw_legend(&studio->pixels, &studio->drawn.layers[studio->colouring.layers[0]], &studio->colouring);
    if (is_map && now->map.scale_bar)
        trn_draw_scale_bar(&studio->pixels, studio->picture.place.cell_x);
    return TRN_OK;
}

trn_status trn_draw_frame(trn_job *job, trn_studio *studio, int64_t frame, trn_source **picture) {
    uint64_t mark = trn_mark(job);
    trn_render_params now = trn_frame_of(&studio->params, &studio->shot, frame);
    trn_shading shading = studio->shading;
    trn_props sward = {0};
    trn_billboards billboards;
    TRN_TRY(studio->paths ? trn_cast_props(job, studio, now.look.clock) : TRN_OK);
    shading.props = studio->props.items;
    set_air(studio, &now, &shading);
    TRN_TRY(now.picture.kind == TRN_VIEW ? aim(job, studio, &now, &shading) : TRN_OK);
    trn_prop_view view = {&studio->scene,
                          &studio->wardrobe,
                          shading.camera,
                          (float)now.look.clock,
                          (float)now.look.wind,
                          {shading.downwind[0], shading.downwind[1]},
                          (float)now.look.fire_time,
                          (float)now.look.felling,
                          .leaf = LEAVES[now.look.quality]};
    TRN_TRY(cast_shadows(job, studio, &view, &shading));
    TRN_TRY(now.picture.kind == TRN_VIEW && now.view.blades && !studio->scene.false_colour
                ? trn_make_sward(job, &studio->scene, &shading.camera, &sward)
                : TRN_OK);
    TRN_TRY(trn_bin_props(job, (const trn_props *[]){&studio->props, &sward}, 2, &view));
    TRN_TRY(trn_find_flames(job, &studio->props, &shading, &billboards));
    TRN_TRY(expose(job, studio, &shading, &view));
    TRN_TRY(now.look.pass == TRN_PASS_PICTURE ? finish(job, studio, &now, &shading, &billboards) : TRN_OK);
    trn_release_since(job, mark);
    *picture = studio->result;
    return TRN_OK;
}
