// New land around a map, held in square rings about the map's centre. Each ring has as many cells as the last, twice as
// wide, and its middle holds the last one at half the size, so the rings also serve as each other's levels of detail.
#ifndef TRN_RENDER_SURROUND_RINGS_H
#define TRN_RENDER_SURROUND_RINGS_H

#include "render/heightfield/heightfield.h"

enum { TRN_MOST_RINGS = 7, TRN_RING_BLOCK = 8 };

// A part of the map that the surround shows again. A place is turned, and then moved, to find where on the map it takes
// its look from. Both are metres from the map's centre, and past its edge the map is mirrored.
typedef struct {
    float east, south;
    float cosine, sine; // both less where the patch is enlarged
    float gain;         // of its relief, which is less on ground that is gentler than its own
} trn_borrowed_patch;

typedef struct trn_surround {
    int32_t side, count; // cells along a ring, and rings
    float cell;          // metres, in the first ring
    float centre[2];
    float plain[3];              // the mean colour of dry land, which the level ground beyond the last ring has
    trn_borrowed_patch *patches; // the first moves nothing, and so is the map's mirror image
    // These hold one ring after another.
    float *heights;
    uint32_t *looks;      // the number of a patch in three bytes, and then the sun's share as in the scene's normals
    uint32_t *woods;      // the colour of crowns as in the scene, and the share of the ground that they hide; or NULL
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
