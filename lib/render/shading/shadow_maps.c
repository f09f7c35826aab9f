// Cascaded shadow maps of the props: orthographic depth maps from the light, one over all props and up to three of
// shrinking size ahead of the camera. Lengths are metres.
#include "render/shading/shading.h"

#include <string.h>

// Metres across the maps near the camera.
static const double SIDES[TRN_CASCADES] = {0, 2400, 420, 75};
// A small picture has smaller maps, with so many texels along a side for each of its samples.
enum { TEXELS_A_SAMPLE = 2, LEAST_SIDE = 480 };
// In a map with fewer texels to a metre the plants stand still, so that it serves for many frames.
static const double LEAST_SWAYING_SCALE = 2, LEAST_SWAYING_SCALE_OF_ALL = 5;

static trn_camera light_camera(const trn_heightfield *scene, const float to_light[3], const double centre[3],
                               double metres, int side) {
    trn_camera camera =
        trn_camera_at((double[]){to_light[0], to_light[1], to_light[2]}, (double[]){0, 0, 0}, 90, side, side);
    double in_view[3];
    memset(camera.eye, 0, sizeof camera.eye);
    camera.parallel = true;
    camera.focal = (float)(side / metres);
    camera.near = 2 * (trn_heightfield_extent(scene) + scene->highest - scene->lowest) + 2000;
    // It moves by whole texels, or the shadows would crawl as the camera does.
    trn_to_view_space(&camera, centre, in_view);
    for (int k = 0; k < 3; k++)
        camera.eye[k] = (float)((floor(in_view[0] * camera.focal) * camera.right[k] +
                                 floor(in_view[1] * camera.focal) * camera.down[k]) /
                                    camera.focal +
                                in_view[2] * camera.forward[k]);
    return camera;
}

static trn_camera camera_over_all_props(const trn_heightfield *scene, const trn_props *props, const float to_light[3],
                                        int side) {
    double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    double centre[3], half[2] = {0};
    for (int64_t i = 0; i < 3 * props->cluster_count; i++) {
        low[i % 3] = fmin(low[i % 3], props->clusters[i / 3].box.low[i % 3]);
        high[i % 3] = fmax(high[i % 3], props->clusters[i / 3].box.high[i % 3]);
    }
    for (int k = 0; k < 3; k++)
        centre[k] = (low[k] + high[k]) / 2;
    trn_camera camera = light_camera(scene, to_light, centre, 1, side);
    for (int k = 0; k < 3; k++) {
        half[0] += (high[k] - centre[k]) * fabsf(camera.right[k]);
        half[1] += (high[k] - centre[k]) * fabsf(camera.down[k]);
    }
    return light_camera(scene, to_light, centre, 2.05 * fmax(half[0], half[1]) + 1, side);
}

// The part of a map that a camera can see into: the wedge between the images of the edges of its field of view.
typedef struct {
    double apex[2];       // in texels
    double outward[8][2]; // the normals of its sides
    int side_count;
} wedge;

static wedge find_wedge(const trn_camera *light, const trn_camera *eye) {
    double in_view[3], edges[4][2] = {0};
    trn_to_view_space(light, (double[]){eye->eye[0], eye->eye[1], eye->eye[2]}, in_view);
    wedge own = {{light->centre_x + light->focal * in_view[0], light->centre_y + light->focal * in_view[1]}};
    for (int i = 0; i < 4; i++) {
        double right = (i % 2 ? 1.0 : -1.0) * eye->centre_x, down = (i / 2 ? 1.0 : -1.0) * eye->centre_y;
        for (int k = 0; k < 3; k++) {
            double heading = eye->focal * eye->forward[k] + right * eye->right[k] + down * eye->down[k];
            edges[i][0] += heading * light->right[k];
            edges[i][1] += heading * light->down[k];
        }
    }
    for (int i = 0; i < 8; i++) {
        const double *edge = edges[i / 2], sign = i % 2 ? 1 : -1;
        const double normal[2] = {sign * edge[1], -sign * edge[0]};
        bool is_side = true;
        for (int other = 0; other < 4; other++)
            is_side &= other == i / 2 || normal[0] * edges[other][0] + normal[1] * edges[other][1] < 0;
        if (is_side)
            memcpy(own.outward[own.side_count++], normal, sizeof normal);
    }
    return own;
}

static bool touches(const wedge *seen, trn_rect tile) {
    const double margin = 8; // texels, for the filter
    for (int i = 0; i < seen->side_count; i++) {
        const double *normal = seen->outward[i];
        double x = normal[0] > 0 ? (double)tile.x - margin : (double)(tile.x + tile.w) + margin;
        double y = normal[1] > 0 ? (double)tile.y - margin : (double)(tile.y + tile.h) + margin;
        if (normal[0] * (x - seen->apex[0]) + normal[1] * (y - seen->apex[1]) > 0)
            return false;
    }
    return true;
}

static trn_status draw_map(trn_job *job, const trn_props *const sets[2], trn_prop_view *view, const wedge *seen,
                           float *nearness) {
    trn_rect tiles = trn_tiles_of(&view->camera), all = {0, 0, view->camera.width, view->camera.height};
    trn_scratch scratch = {0};
    TRN_TRY(trn_scratch_reserve(job, &scratch, sizeof(trn_tile_samples) / sizeof(float)));
    TRN_TRY(trn_bin_props(job, sets, 2, view));
#pragma omp parallel for num_threads(job->threads) schedule(dynamic)
    for (int64_t bin = 0; bin < tiles.w * tiles.h; bin++) {
        if (trn_is_cancelled(job))
            continue;
        trn_tile_samples *tile = (void *)trn_scratch_mine(&scratch);
        tile->rect = trn_rect_overlap(trn_rect_block(tiles, bin, TRN_BIN_W, TRN_BIN_H), all);
        memset(tile->nearness, 0, sizeof tile->nearness);
        if (view->bins.starts[bin] < view->bins.starts[bin + 1] && touches(seen, tile->rect))
            TRN_PICK(job, trn_prop_kernels)->draw(job, view, bin, tile);
        for (int64_t y = 0; y < tile->rect.h; y++)
            memcpy(nearness + (tile->rect.y + y) * all.w + tile->rect.x, tile->nearness + y * TRN_BIN_W,
                   (size_t)tile->rect.w * sizeof *nearness);
    }
    return trn_check_cancelled(job);
}

static void add_cascades(const trn_heightfield *scene, const trn_camera *eye, const float to_light[3],
                         trn_shadow_maps *maps) {
    double above = eye->eye[2] - trn_heightfield_ground(scene, eye->eye[0], eye->eye[1]);
    double zoom = trn_clampd(eye->focal / (float)eye->width, 1, 8);
    for (int i = 1; i < TRN_CASCADES; i++) {
        double side = SIDES[i] * zoom, centre[3];
        // One that stands still moves in long steps, and so is seldom drawn.
        double step = side / (maps->side / side < LEAST_SWAYING_SCALE ? 12 : maps->side);
        for (int k = 0; k < 2; k++)
            centre[k] = step * floor((eye->eye[k] + 0.4 * side * eye->forward[k]) / step + 0.5);
        centre[2] = trn_heightfield_ground(scene, centre[0], centre[1]);
        if (above < 0.6 * side && side * maps->cameras[0].focal < 0.6 * maps->side)
            maps->cameras[maps->count++] = light_camera(scene, to_light, centre, side, maps->side);
    }
}

static bool is_same_view(const trn_camera *a, const trn_camera *b) {
    return a->focal == b->focal && a->eye[0] == b->eye[0] && a->eye[1] == b->eye[1] && a->eye[2] == b->eye[2];
}

trn_status trn_draw_shadow_maps(trn_job *job, const trn_props *const sets[2], trn_prop_view view,
                                const float to_light[3], bool has_moved, trn_shadow_maps *maps) {
    const trn_camera eye = view.camera;
    const float wind = view.wind, clock = view.clock;
    int64_t wanted = trn_max((int64_t)TEXELS_A_SAMPLE * trn_max(eye.width, eye.height), LEAST_SIDE);
    maps->side = (int)trn_min(maps->side, wanted);
    maps->cameras[0] = camera_over_all_props(view.scene, sets[0], to_light, maps->side);
    maps->count = 1;
    if (!eye.parallel)
        add_cascades(view.scene, &eye, to_light, maps);
    if (has_moved)
        memset(maps->kept, 0, TRN_CASCADES * sizeof *maps->kept);
    view.leaf = 1.2f;
    view.is_shadow = true;
    for (int i = 0; i < maps->count; i++) {
        view.camera = maps->cameras[i];
        bool sways = wind > 0 && view.camera.focal >= (i ? LEAST_SWAYING_SCALE : LEAST_SWAYING_SCALE_OF_ALL);
        if (!sways && is_same_view(&maps->kept[i], &view.camera))
            continue;
        wedge seen = sways && !eye.parallel ? find_wedge(&view.camera, &eye) : (wedge){0};
        view.wind = sways ? wind : 0;
        view.clock = sways ? clock : 0;
        TRN_TRY(draw_map(job, sets, &view, &seen, maps->nearness + (int64_t)i * maps->side * maps->side));
        maps->kept[i] = sways ? (trn_camera){0} : view.camera;
    }
    return TRN_OK;
}
