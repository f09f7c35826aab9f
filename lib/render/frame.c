// Draws one frame by tiled deferred shading: sets the light and camera, updates shadows, bins terrain and props into
// tiles, rasterises and shades each tile, then adds reflections, flames and weather, and tone-maps the film.
#include "render/burning/burning.h"
#include "render/flames/flames.h"
#include "render/ground/ground.h"
#include "render/maps/features.h"
#include "render/maps/overlay.h"
#include "render/plants/foliage.h"
#include "render/renderer.h"
#include "render/sky/sky.h"
#include "render/solids/contact.h"
#include "render/solids/motion.h"
#include "render/surround/surround.h"
#include "render/towns/towns.h"
#include "render/traced/traced.h"
#include "render/water/reflections.h"
#include "render/water/water.h"

#include <string.h>

// By quality: the greatest size of a terrain quad in pixels, and the least radius of a leaf in samples.
static const double QUADS[] = {5, 3.5, 2};
static const float LEAVES[] = {1.1f, 1.35f, 1.35f};

static void set_atmosphere(const trn_renderer *renderer, const trn_render_params *now, trn_shading *shading) {
    const trn_heightfield *scene = &renderer->scene;
    bool is_view = now->picture.kind == TRN_VIEW && !scene->false_colour;
    shading->scene = scene;
    shading->look = &now->look;
    shading->weather = &now->weather;
    shading->light = trn_light_of(&now->picture);
    shading->downwind[0] = (float)-trn_sin(now->look.wind_from);
    shading->downwind[1] = (float)trn_cos(now->look.wind_from);
    // The air is clearer over a wide map, and over the sea.
    double halving_metres = fmax((isinf(scene->sea) ? 3.5 : 9) * trn_heightfield_extent(scene), 36000);
    double relief = scene->highest - trn_maxf(scene->sea, scene->lowest);
    shading->haze = (float)(now->view.haze / halving_metres);
    shading->fog_height = (float)trn_or(now->view.fog_height, fmax(relief / 14, 3));
    shading->fog = is_view ? (float)(now->view.fog / 900) : 0;
}

static trn_status aim(trn_job *job, trn_renderer *renderer, const trn_render_params *now, trn_shading *shading) {
    trn_aim wanted;
    bool raised = false;
    TRN_TRY(trn_locate_in_scene(job, renderer, &now->view.position, wanted.position));
    TRN_TRY(trn_locate_in_scene(job, renderer, &now->view.target, wanted.target));
    bool turns = trn_shot_changes(&renderer->shot, offsetof(trn_render_params, view.turn));
    trn_size samples = {renderer->picture.width * shading->samples, renderer->picture.height * shading->samples};
    TRN_TRY(trn_aim_camera(job, &renderer->scene, &now->view, turns, wanted, samples, &shading->camera, &raised));
    if (raised && !renderer->has_warned)
        trn_note(job, TRN_WARNING, "the camera lay under the ground or the sea, and was raised to 2 m above it");
    renderer->has_warned |= raised;
    return TRN_OK;
}

// Shadows are kept for as long as the light and the shadow casters stay the same.
static trn_status update_shadows(trn_job *job, trn_renderer *renderer, const trn_prop_view *view,
                                 trn_shading *shading) {
    const float *to_light = shading->light.to_light;
    bool has_moved = renderer->lit_from[0] != to_light[0] || renderer->lit_from[1] != to_light[1] ||
                     renderer->lit_from[2] != to_light[2];
    if (!shading->look->shadows || renderer->scene.false_colour || shading->look->pass != TRN_PASS_PICTURE)
        return TRN_OK;
    if (has_moved) {
        TRN_TRY(trn_sweep_terrain_shadows(job, &renderer->scene, to_light));
        TRN_TRY(trn_build_mips(job, &renderer->scene, true));
        TRN_TRY(trn_shadow_surround(job, &renderer->scene, to_light));
    }
    memcpy(renderer->lit_from, to_light, sizeof renderer->lit_from);
    has_moved |= renderer->props_moved || renderer->shadowed_fire != shading->look->fire_time;
    renderer->shadowed_fire = shading->look->fire_time;
    const trn_props *sets[] = {&renderer->props, &renderer->surround_trees};
    return renderer->props.count ? trn_draw_shadow_maps(job, sets, *view, to_light, has_moved, &shading->shadows)
                                 : TRN_OK;
}

static void draw_tile(const trn_job *job, const trn_shading *shading, const trn_chunks *chunks,
                      const trn_prop_view *view, int64_t bin, trn_tile_samples *tile) {
    memset(tile->nearness, 0, sizeof tile->nearness);
    memset(tile->colours, 0, sizeof tile->colours);
    const trn_bins *bins = &chunks->bins;
    // A map's ground is not rasterised.
    for (int64_t i = bins->starts ? bins->starts[bin] : 0; bins->starts && i < bins->starts[bin + 1]; i++)
        TRN_PICK(job, trn_raster_kernels)
            ->draw_chunk(shading->scene, &shading->camera, &chunks->chunks[bins->lists[i]], tile->rect, tile->nearness);
    if (view->bins.starts[bin] < view->bins.starts[bin + 1])
        TRN_PICK(job, trn_prop_kernels)->draw(job, view, bin, tile);
}

static trn_status draw_tiles(trn_job *job, const trn_renderer *renderer, const trn_shading *shading,
                             const trn_prop_view *view) {
    const trn_camera *camera = &shading->camera;
    trn_rect tiles = trn_tiles_of(camera);
    trn_chunks chunks = {0};
    trn_scratch scratch = {0};
    TRN_TRY(trn_scratch_reserve(job, &scratch, sizeof(trn_tile_samples) / sizeof(float)));
    if (!camera->parallel)
        TRN_TRY(
            trn_bin_terrain(job, shading->scene, camera, QUADS[shading->look->quality] * shading->samples, &chunks));
    for (int64_t first = 0, count = tiles.w * tiles.h, batch = 512 * (int64_t)job->threads; first < count;
         first += batch) {
#pragma omp parallel for num_threads(job->threads) schedule(dynamic)
        for (int64_t bin = first; bin < trn_min(first + batch, count); bin++) {
            if (trn_is_cancelled(job))
                continue;
            trn_tile_samples *tile = (void *)trn_scratch_mine(&scratch);
            tile->rect = trn_rect_overlap(trn_rect_block(tiles, bin, TRN_BIN_W, TRN_BIN_H),
                                          (trn_rect){0, 0, camera->width, camera->height});
            draw_tile(job, shading, &chunks, view, bin, tile);
            TRN_PICK(job, trn_shading_kernels)->shade_tile(shading, tile, &renderer->film);
        }
        TRN_TRY(trn_check_cancelled(job));
        if (renderer->params.motion.frames == TRN_AUTO)
            TRN_TRY(trn_progress(job, "drawing", (double)trn_min(first + batch, count) / (double)count));
    }
    return TRN_OK;
}

static trn_status finish(trn_job *job, const trn_renderer *renderer, const trn_render_params *now,
                         const trn_shading *shading) {
    bool is_map = shading->camera.parallel;
    TRN_TRY(trn_draw_flames(job, shading, &renderer->film));
    TRN_TRY(is_map || renderer->shading.is_traced ? TRN_OK : trn_add_reflections(job, shading, &renderer->film));
    TRN_TRY(is_map ? TRN_OK : trn_add_lamp_halos(job, shading, &renderer->film));
    TRN_TRY(is_map ? TRN_OK : trn_draw_weather(job, shading, &renderer->film));
    float exposure = renderer->scene.false_colour ? 0 : (float)trn_exp2(now->look.exposure - (is_map ? 0.3 : 0));
    TRN_TRY(trn_develop_film(job, &renderer->film, exposure, &renderer->pixels));
    if (is_map && now->map.features)
        TRN_TRY(trn_draw_features(job, &renderer->pixels, &renderer->picture.place, &renderer->drawn));
    if (renderer->colouring.count == 1 && now->picture.legend)
        trn_draw_legend(&renderer->pixels, &renderer->drawn.layers[renderer->colouring.layers[0]],
                        &renderer->colouring);
    if (is_map && now->map.scale_bar)
        trn_draw_scale_bar(&renderer->pixels, renderer->picture.place.cell_x);
    return TRN_OK;
}

static trn_prop_view view_of_props(const trn_renderer *renderer, const trn_shading *shading) {
    const trn_look_params *look = shading->look;
    return (trn_prop_view){.scene = &renderer->scene,
                           .prop_meshes = &renderer->prop_meshes,
                           .camera = shading->camera,
                           .clock = (float)look->clock,
                           .wind = (float)look->wind,
                           .downwind = {shading->downwind[0], shading->downwind[1]},
                           .fire_time = (float)look->fire_time,
                           .leaf = LEAVES[look->quality],
                           .steered = renderer->wind.east ? &renderer->wind : NULL,
                           .burning = shading->burning,
                           .foliage = shading->foliage};
}

// What each part of the renderer works out for a moment and a camera.
static trn_status update_parts(trn_job *job, trn_renderer *renderer, const trn_render_params *now,
                               trn_shading *shading) {
    // These two come first, since they change the light.
    TRN_TRY(trn_update_foliage(job, renderer, shading));
    TRN_TRY(trn_update_sky(job, renderer, now, shading));
    TRN_TRY(trn_update_ground(job, renderer, shading));
    return trn_update_water(job, renderer, now, shading);
}

static trn_status expose_film(trn_job *job, trn_renderer *renderer, const trn_render_params *now, trn_prop_view *view,
                              trn_shading *shading) {
    trn_props sward = {0};
    const trn_props *sets[] = {&renderer->props, &sward, &renderer->surround_trees};
    if (now->picture.kind == TRN_VIEW && now->view.blades && !renderer->scene.false_colour)
        TRN_TRY(trn_make_sward(job, shading, &sward));
    if (renderer->shading.is_traced)
        return trn_trace_view(job, shading, view, sets, TRN_COUNT(sets), &now->view, &renderer->film);
    TRN_TRY(update_shadows(job, renderer, view, shading));
    TRN_TRY(trn_map_contact_shade(job, &renderer->props, shading));
    TRN_TRY(trn_bin_props(job, sets, TRN_COUNT(sets), view));
    return draw_tiles(job, renderer, shading, view);
}

trn_status trn_draw_frame(trn_job *job, trn_renderer *renderer, int64_t frame, trn_source **picture) {
    uint64_t checkpoint = trn_checkpoint(job);
    trn_render_params now = trn_frame_of(&renderer->params, &renderer->shot, frame);
    trn_shading shading = renderer->shading;
    trn_flame_sources flames = {0};
    trn_time_fire(renderer, frame, &now.look);
    TRN_TRY(trn_move_props(job, renderer, &now.look, &flames));
    shading.props = renderer->props.items;
    shading.wind_run = trn_wind_run(&renderer->params, &renderer->shot, frame);
    set_atmosphere(renderer, &now, &shading);
    TRN_TRY(now.picture.kind == TRN_VIEW ? aim(job, renderer, &now, &shading) : TRN_OK);
    TRN_TRY(update_parts(job, renderer, &now, &shading));
    trn_prop_view view = view_of_props(renderer, &shading);
    TRN_TRY(trn_list_prop_flames(job, &renderer->props, &view, &flames));
    TRN_TRY(trn_update_flames(job, &flames, &shading));
    TRN_TRY(expose_film(job, renderer, &now, &view, &shading));
    TRN_TRY(now.look.pass == TRN_PASS_PICTURE ? finish(job, renderer, &now, &shading) : TRN_OK);
    trn_release_since(job, checkpoint);
    *picture = renderer->result;
    return TRN_OK;
}
