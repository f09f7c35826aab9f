// The surfaces of plants under each sample, for *.simd.c.
#ifndef TRN_RENDER_PLANTS_SHADE_H
#define TRN_RENDER_PLANTS_SHADE_H

#include "render/shading/samples.h"

// In the lanes of `is_plant`. The surface comes with its normal and share of the sky.
void trn_read_plant(const trn_shading *s, const ray *r, vi is_plant, const prop_words *words, surface *own)
    TRN_PER_ISA(trn_read_plant);

#endif
