// A prop's transform into view space and onto the screen, for *.simd.c.
#ifndef TRN_RENDER_PROPS_POSE_H
#define TRN_RENDER_PROPS_POSE_H

#include "render/props/occlusion.h"

typedef struct {
    const trn_prop_view *view;
    trn_tile_samples *tile;
    occluders *occlusion;
    trn_prop prop; // as it is at this moment
    int32_t number;
    float turned[3][3];          // its right, ahead and up, in the scene
    float origin[3], axes[3][3]; // its foot and those three, as the camera sees them
    float scale;                 // samples to a metre
    float stretch;               // how many times a ball's image may be wider in the tile than in the picture's middle
} pose;

V_INLINE void into_view(const trn_camera *camera, const float direction[3], float in_view[3]) {
    in_view[0] = direction[0] * camera->right[0] + direction[1] * camera->right[1] + direction[2] * camera->right[2];
    in_view[1] = direction[0] * camera->down[0] + direction[1] * camera->down[1] + direction[2] * camera->down[2];
    in_view[2] =
        direction[0] * camera->forward[0] + direction[1] * camera->forward[1] + direction[2] * camera->forward[2];
}

V_INLINE float scale_at(const trn_camera *camera, const float in_view[3]) {
    return camera->parallel ? camera->focal : camera->focal / trn_maxf(in_view[2], camera->near);
}

V_INLINE screen_point on_screen(const trn_camera *camera, const float in_view[3]) {
    float scale = scale_at(camera, in_view);
    return (screen_point){camera->centre_x + scale * in_view[0], camera->centre_y + scale * in_view[1],
                          camera->parallel ? camera->near - in_view[2] : scale / camera->focal};
}

V_INLINE bool is_behind(const trn_camera *camera, const float in_view[3]) {
    return !camera->parallel && in_view[2] < camera->near;
}

// Moves the end that lies behind the eye to the near plane.
V_INLINE void cut_at_near_plane(const trn_camera *camera, const float front[3], float behind[3]) {
    float share = (front[2] - camera->near) / (front[2] - behind[2]);
    for (int k = 0; k < 3; k++)
        behind[k] = front[k] + (behind[k] - front[k]) * share;
}

// Where a thing lies in the picture.
typedef struct {
    screen_point middle;
    sample_box box;
    float nearness; // of its front
} sighting;

// For a box along the camera's axes, with half its sides. Returns whether it may show in the tile.
V_INLINE bool sight_box(const pose *p, const float in_view[3], const float halves[3], sighting *seen) {
    const trn_camera *camera = &p->view->camera;
    const trn_rect tile = p->tile->rect;
    const float front[3] = {0, 0, in_view[2] - halves[2]}, centre[2] = {camera->centre_x, camera->centre_y};
    float low[2], high[2];
    if (!camera->parallel && in_view[2] < -halves[2])
        return false;
    float near_scale = scale_at(camera, front), far_scale = scale_at(camera, (float[]){0, 0, in_view[2] + halves[2]});
    for (int k = 0; k < 2; k++) {
        float least = in_view[k] - halves[k], most = in_view[k] + halves[k];
        low[k] = centre[k] + trn_minf(least * near_scale, least * far_scale) - 1;
        high[k] = centre[k] + trn_maxf(most * near_scale, most * far_scale) + 1;
    }
    if (high[0] < (float)tile.x || low[0] > (float)(tile.x + tile.w))
        return false;
    seen->box = samples_within(p->tile, low[0], low[1], high[0], high[1]);
    seen->nearness = camera->parallel ? camera->near - front[2] : near_scale / camera->focal;
    seen->middle = on_screen(camera, in_view);
    return may_show(p->occlusion, seen->box, seen->nearness);
}

V_INLINE bool sight_ball(const pose *p, const float in_view[3], float radius, sighting *seen) {
    return sight_box(p, in_view, (float[]){radius, radius, radius}, seen);
}

static inline void orient(pose *p, const float sizes[3]) {
    const trn_prop *prop = &p->prop;
    trn_prop_axes(prop, p->turned);
    for (int k = 0; k < 3; k++)
        into_view(&p->view->camera,
                  (float[]){p->turned[k][0] * sizes[k], p->turned[k][1] * sizes[k], p->turned[k][2] * sizes[k]},
                  p->axes[k]);
}

#endif
