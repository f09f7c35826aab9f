// The surfaces of boulders, timber and fragments under each sample, for *.simd.c.
#ifndef TRN_RENDER_SOLIDS_SHADE_H
#define TRN_RENDER_SOLIDS_SHADE_H

#include "render/ground/shade.h"

// In the lanes of `is_debris`. The surface comes with its face's normal and share of the sky.
void trn_read_debris(const trn_shading *s, const ray *r, vi is_debris, const prop_words *words, surface *own)
    TRN_PER_ISA(trn_read_debris);

// Darkens the ground and the low plants beside boulders, logs and stumps.
void trn_add_contact_shade(const trn_shading *s, const ray *r, ground *g) TRN_PER_ISA(trn_add_contact_shade);

#endif
