// What fire does to the surface of each sample, for *.simd.c.
#ifndef TRN_RENDER_BURNING_SHADE_H
#define TRN_RENDER_BURNING_SHADE_H

#include "render/ground/shade.h"

void trn_add_scar(const trn_shading *s, const ray *r, ground *g) TRN_PER_ISA(trn_add_scar);
void trn_burn_solid(const trn_shading *s, const ray *r, vi is_solid, const prop_words *words, surface *own)
    TRN_PER_ISA(trn_burn_solid);

#endif
