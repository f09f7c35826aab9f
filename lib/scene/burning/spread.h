// Fire in a plant, from segment to segment. All is in the model's own axes and metres.
#ifndef TRN_SCENE_BURNING_SPREAD_H
#define TRN_SCENE_BURNING_SPREAD_H

#include "scene/models/plants.h"

enum { TRN_MOST_TOUCHES = 12 };

// The segments that each one's flames touch besides its parent and children, the nearest first and then -1.
typedef struct {
    float middles[TRN_MOST_LIMBS][3];
    int16_t touches[TRN_MOST_LIMBS][TRN_MOST_TOUCHES];
    float foliage[TRN_MOST_LIMBS]; // the share of the plant's leaves that each bears
} trn_fuel_graph;

void trn_link_segments(const trn_model *model, trn_fuel_graph *graph);

// How fire comes to a plant.
typedef struct {
    bool from_neighbour; // into the side of its crown; else from the ground
    float from[2];       // the direction that it and the wind come from, of length 1, or 0 in calm air
} trn_fire_entry;

// Flames cross level ground in calm air at this many metres a second. They take this much less time for each metre
// that they rise or go downwind, and as much more the other way.
#define TRN_FLAME_SPEED 0.5f
#define TRN_UPWARD_GAIN 0.6f
#define TRN_DOWNWIND_GAIN 0.3f
// The seconds in flames that a segment resists for each metre of its radius.
#define TRN_RESISTANCE 100.0f

// The seconds after the first at which each segment catches.
void trn_spread_fire(const trn_model *model, const trn_fuel_graph *graph, trn_fire_entry entry, float *seconds);

// The share of a plant's burning time by which nearly all of its crown has caught. A fire's simulation has it pass
// the fire on after that.
#define TRN_CROWN_CATCHES 0.22f
// And by which all of it has.
#define TRN_LATEST_CATCH 0.34f

// Turns those seconds into shares of the plant's burning time.
void trn_fit_to_burning_time(const trn_model *model, const trn_fuel_graph *graph, float *times);

// The minutes for which a segment burns: its volume over its surface, at a steady rate for each part of that surface.
static inline float trn_segment_minutes(float radius) {
    const float metres_a_minute = 0.006f;
    return radius / (2 * metres_a_minute);
}

// The same as a share of its plant's burning time. The thinnest still flash for long enough to be seen.
static inline float trn_segment_share(const trn_model *model, const trn_limb *limb) {
    float plant_minutes = model->radius * model->height / (model->radius + model->height);
    return trn_maxf(trn_segment_minutes(limb->radii[0]) / plant_minutes, 0.05f);
}

// The share of its radius that a segment has left when it has burnt out. Char shields all but twigs and the fronds of
// palms, which leave 0.
static inline float trn_charred_girth(const trn_model *model, const trn_limb *limb) {
    if (model->bark == TRN_RINGED_BARK && limb->order > 0)
        return 0;
    float thickest = model->limbs[0].radii[0];
    float burnt_through = trn_minf(0.005f, 0.22f * thickest);
    return limb->radii[0] <= burnt_through ? 0 : 1 - 0.35f * burnt_through / limb->radii[0];
}

#endif
