// The surfaces of towns under each sample, for *.simd.c.
#ifndef TRN_RENDER_TOWNS_SHADE_H
#define TRN_RENDER_TOWNS_SHADE_H

#include "render/ground/shade.h"

// In the lanes of `is_built`. The surface comes with its face's normal and share of the sky.
void trn_read_building(const trn_shading *s, const ray *r, vi is_built, const prop_words *words, surface *own)
    TRN_PER_ISA(trn_read_building);
void trn_add_streets(const trn_shading *s, const ray *r, ground *g) TRN_PER_ISA(trn_add_streets);

#endif
