// New land around a map, held in square rings about the map's centre. Each ring has as many cells as the last, twice as
// wide, and its middle holds the last one at half the size, so the rings also serve as each other's levels of detail.
#ifndef TRN_RENDER_SURROUND_RINGS_H
#define TRN_RENDER_SURROUND_RINGS_H

#include "render/heightfield/heightfield.h"

enum { TRN_MOST_RINGS = 7, TRN_RING_BLOCK = 8 };

typedef struct trn_surround {
    int32_t side, count; // cells along a ring, and rings
    float cell;          // metres, in the first ring
    float centre[2];
    float plain[3]; // the colour of the level ground beyond the last ring
    // One ring after another, laid out as the scene's planes are. `normals` has the trees' cover in place of water.
    float *heights;
    uint32_t *colours, *normals, *kinds, *textured;
    float (*extremes)[2]; // of the heights in each block of TRN_RING_BLOCK cells a side
    float lit_from[3];    // the light direction for which it holds shadows
} trn_surround;

// Does nothing if there is no surround, or it has the shadows of that light.
trn_status trn_shadow_surround(trn_job *job, const trn_heightfield *scene, const float to_light[3]);

// Positions are the scene's.
float trn_surround_height(const trn_surround *land, float east, float south);
// Widens `extremes` to hold the heights between two corners.
void trn_add_surround_extremes(const trn_surround *land, const float low[2], const float high[2], float extremes[2]);

static inline float trn_ring_cell(const trn_surround *land, int ring) {
    return land->cell * (float)(1 << ring);
}

static inline int64_t trn_ring_start(const trn_surround *land, int ring) {
    return (int64_t)ring * land->side * land->side;
}

// From the centre to the last ring's sides, in metres.
static inline float trn_surround_reach(const trn_surround *land) {
    return 0.5f * (float)land->side * trn_ring_cell(land, land->count - 1);
}

// How far from the map's corner there is land to draw, in metres.
double trn_land_reach(const trn_heightfield *scene);

#endif
