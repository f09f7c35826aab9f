// What the renderer knows of a fire, and how far each prop has burnt at a moment.
#ifndef TRN_RENDER_BURNING_STATE_H
#define TRN_RENDER_BURNING_STATE_H

#include "render/props/props.h"
#include "scene/burning/materials.h"
#include "scene/burning/spread.h"

// A prop's `entry` is 1 more than the side from which fire reached it, counted from its right toward ahead, and
// TRN_SIDES more again if that came from a neighbour and not from the ground.
enum { TRN_SIDES = 8, TRN_ENTRIES = 2 * TRN_SIDES + 1 };

typedef struct {
    trn_fuel_graph graph;
    float *catches[TRN_ENTRIES]; // for each limb, in shares of the burning time; NULL where no prop needs them
} trn_burning_model;

typedef struct trn_burning {
    trn_burning_model *models[TRN_MOST_PLANT_MODELS]; // by a prop's `model`, or NULL
    float first_time, last_time;                      // of the fire, in all frames
    float *water;                                     // mm of rain and snow until each frame
    double out_at;                                    // the fire's time at which they put it out, or infinity
    // These are set for each frame.
    float turbulence;
    float vigour;      // from 1 in dry weather to 0 once the fire is out
    float minutes_out; // since then, while the fire's own time stands still
} trn_burning;

static inline trn_fire_entry trn_entry_of(int entry) {
    static const float COSINES[TRN_SIDES] = {1, 0.70710678f, 0, -0.70710678f, -1, -0.70710678f, 0, 0.70710678f};
    int side = (entry + TRN_SIDES - 1) % TRN_SIDES;
    return (trn_fire_entry){entry > TRN_SIDES, {COSINES[side], COSINES[(side + 6) % TRN_SIDES]}};
}

typedef struct {
    float minutes;  // for which it would burn if nothing put it out
    float progress; // as a share of those: below 0 before it catches, and on past 1 while it cools
    float stopped;  // the share of them that has passed since it was put out, and its progress ended
    float warmth;   // 1 until then, and soon after 0
} trn_burn_stage;

// For a prop whose `burned` is above 0.
trn_burn_stage trn_stage_of(const trn_burning *burning, float fire_time, const trn_prop *prop);

trn_burn_sphere trn_sphere_of(const trn_prop *prop);

// Whether fire makes holes in it. Logs and stumps only char.
static inline bool trn_burns_through(const trn_prop *prop) {
    return prop->kind == TRN_BUILDING || prop->form == TRN_SLAB;
}

// The share of a plant's burning time at which a place at a share of its height catches, where no limb says so.
static inline float trn_catch_by_height(float height) {
    return TRN_CROWN_CATCHES * height;
}

// Whether any frame may show it part of the way through its burning.
bool trn_shows_burning(const trn_burning *burning, const trn_prop *prop);

// entries.c: sets the entry of each prop that does. `downwind` is east and south.
trn_status trn_find_entries(trn_job *job, const trn_heightfield *scene, const trn_burning *burning,
                            const float downwind[2], trn_props *props);

// timing.c: sets the fire's first and last time and what rain does to it.
trn_status trn_plan_fire(trn_job *job, const trn_renderer *renderer, trn_burning *burning);

#endif
