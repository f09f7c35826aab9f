// The ground where it meets water, for ground.simd.c.
#ifndef TRN_RENDER_GROUND_BANKS_H
#define TRN_RENDER_GROUND_BANKS_H

#include "render/ground/covers.h"

// Where the finest cells show, takes the painted water out of the ground's colour, lays gravel, and sets `inland` and
// `depth`.
void trn_find_banks(const trn_shading *s, const ray *r, cover_site *site, ground *g) TRN_PER_ISA(trn_find_banks);

// From 0 to 1: whether waves reach ground at a height.
vf trn_washed_share(const trn_shading *s, vf height) TRN_PER_ISA(trn_washed_share);

// Darkens what is wet, and gives `wet` the share that lakes, rivers and the film behind a wave cover.
void trn_wet_shores(const trn_shading *s, const ray *r, const cover_site *site, ground *g) TRN_PER_ISA(trn_wet_shores);

#endif
