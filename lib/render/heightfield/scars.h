// How tall the flames on the ground are, for how long they last, and where their front lies between the cells.
#ifndef TRN_RENDER_HEIGHTFIELD_SCARS_H
#define TRN_RENDER_HEIGHTFIELD_SCARS_H

#include <stdint.h>

enum { TRN_FLAME_STEPS_PER_METRE = 500, TRN_FLAME_STEPS_PER_MINUTE = 6000 };

// Both are 0 where nothing burnt.
typedef struct trn_ground_flame {
    uint16_t length, duration;
} trn_ground_flame;

// The front is more ragged than the cells can show. What burns at a place is what the planes hold at that place plus
// the sum of these waves, times fire.turbulence. Each is shift · sin(360° · (turns[0] · east + turns[1] · south)).
static const struct {
    float turns[2], shift[2]; // per metre, and metres east and south
} TRN_FRONT_WAVES[] = {{{0.043f, 0.031f}, {0.5f, -0.7f}},
                       {{-0.047f, 0.071f}, {0.5f, 0.33f}},
                       {{0.19f, 0.052f}, {-0.06f, 0.22f}},
                       {{-0.083f, 0.27f}, {0.17f, 0.05f}}};

#endif
