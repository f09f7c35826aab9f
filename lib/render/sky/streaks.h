// Drops, flakes and lightning as soft lines over the film, which nearer things hide.
#ifndef TRN_RENDER_SKY_STREAKS_H
#define TRN_RENDER_SKY_STREAKS_H

#include "render/sky/state.h"

typedef struct {
    float ends[2][2], radius; // in pixels
    float nearness;
    float colour[3], opacity;
    float at[3];       // in the scene
    float reflectance; // of the light of fire and lamps
} trn_streak;

typedef struct {
    trn_streak *items;
    int64_t count, capacity;
} trn_streak_list;

// Fills in where a line in the scene appears. Its ends are given from the eye, and its radius in metres. Returns
// whether it is in the picture.
bool trn_project_streak(const trn_shading *shading, const float from[3], const float to[3], float radius,
                        trn_streak *streak);
trn_status trn_add_streak(trn_job *job, const trn_streak *streak, trn_streak_list *streaks);
// In their order.
trn_status trn_draw_streaks(trn_job *job, const trn_shading *shading, const trn_streak_list *streaks,
                            const trn_film *film);

typedef struct {
    // Adds the light of fire and lamps to the colours of up to TRN_MAX_LANES streaks.
    void (*light)(const trn_shading *shading, trn_streak *streaks, int64_t count);
    // The part of a streak that lies in the rows from `top` to before `bottom`.
    void (*draw)(const trn_streak *streak, int32_t top, int32_t bottom, const trn_film *film);
} trn_streak_kernels;

TRN_DECLARE_KERNELS(trn_streak_kernels);

// Each adds its streaks, the farthest first.
trn_status trn_add_bolt(trn_job *job, const trn_shading *shading, trn_streak_list *streaks);
trn_status trn_add_precipitation(trn_job *job, const trn_shading *shading, trn_streak_list *streaks);

// The flash at a moment of the clock, if there is one. It has yet to be placed.
trn_strike trn_strike_at(double clock, double per_minute);
// Puts it where a camera sees it.
void trn_place_strike(const trn_heightfield *scene, const trn_camera *camera, float cloud_base, trn_strike *strike);

#endif
