// A prop's transform into view space and onto the screen, for *.simd.c.
#ifndef TRN_RENDER_PROPS_POSE_H
#define TRN_RENDER_PROPS_POSE_H

#include "render/props/primitives.h"

typedef struct {
    const trn_prop_view *view;
    trn_tile_samples *tile;
    trn_prop prop; // as it is at this moment
    int32_t number;
    float turned[3][3];          // its right, ahead and up, in the scene
    float origin[3], axes[3][3]; // its foot and those three, as the camera sees them
    float sway[3];               // of its top, likewise
    float scale;                 // samples to a metre
    float progress;              // of its burning, from 0 to 1; below 0 before it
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

// `bend` is the share of the sway that a point has.
V_INLINE void place(const pose *p, const float point[3], float bend, float in_view[3]) {
    for (int k = 0; k < 3; k++)
        in_view[k] = p->origin[k] + p->axes[0][k] * point[0] + p->axes[1][k] * point[1] + p->axes[2][k] * point[2] +
                     p->sway[k] * bend;
}

static inline void orient(pose *p, const float sizes[3]) {
    const trn_prop *prop = &p->prop;
    trn_prop_axes(prop, p->turned);
    for (int k = 0; k < 3; k++)
        into_view(&p->view->camera,
                  (float[]){p->turned[k][0] * sizes[k], p->turned[k][1] * sizes[k], p->turned[k][2] * sizes[k]},
                  p->axes[k]);
}

V_INLINE float sine_of_turns(float turns) {
    return v_sin_turns(v_all(turns))[0];
}

#endif
