// The surface of the land around the map, for *.simd.c.
#ifndef TRN_RENDER_SURROUND_SHADE_H
#define TRN_RENDER_SURROUND_SHADE_H

#include "render/ground/shade.h"

typedef struct {
    vi is_beyond;    // the map's edge
    texel_spot spot; // in the rings
    vf cosine, sine; // of the patch
    vf sun;
} surround_sample;

// In the lanes beyond the map's edge, changes a place and a footprint to those that are to be read on the map.
void trn_borrow_from_map(const trn_surround *land, vf place[2], vf *footprint, surround_sample *found)
    TRN_PER_ISA(trn_borrow_from_map);
// Turns what was read there into the surround's own surface.
void trn_finish_surround(const trn_heightfield *scene, const ray *r, const surround_sample *found, ground *g)
    TRN_PER_ISA(trn_finish_surround);

#endif
