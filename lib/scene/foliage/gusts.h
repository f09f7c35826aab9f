// Gusts are a fixed pattern that the wind carries along at its own speed, which is Taylor's frozen turbulence.
#ifndef TRN_SCENE_FOLIAGE_GUSTS_H
#define TRN_SCENE_FOLIAGE_GUSTS_H

#include "core/maths.h"

enum { TRN_GUST_SIDE = 256, TRN_GUST_METRES = 4 };

// The wind's speed as a factor of its mean. Columns run downwind, and a cell is TRN_GUST_METRES wide. The pattern
// repeats, and its last row and column are copies of the first.
typedef struct {
    float factors[TRN_GUST_SIDE + 1][TRN_GUST_SIDE + 1];
} trn_gusts;

void trn_make_gusts(trn_gusts *gusts);

// The wind at one moment.
typedef struct {
    const trn_gusts *gusts;
    float speed, downwind[2]; // m/s, and east and south
    float travelled;          // metres by which the pattern has moved, less whole repeats
} trn_breeze;

// `run` is how many metres the wind has blown so far.
trn_breeze trn_breeze_at(const trn_gusts *gusts, double speed, const float downwind[2], double run);

// The factor of the mean speed at a place, as it was some seconds ago.
float trn_gust_at(const trn_breeze *breeze, float east, float south, float seconds_ago);

// The drag on a plant, which is 1 at 15 m/s. It grows by the power 1.25 of the speed and not by its square, since
// leaves and twigs turn out of the wind.
static inline float trn_wind_load(float speed) {
    float share = speed * (1.0f / 15);
    return share * sqrtf(sqrtf(share));
}

#endif
