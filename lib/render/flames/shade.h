// Firelight on each sample, for *.simd.c.
#ifndef TRN_RENDER_FLAMES_SHADE_H
#define TRN_RENDER_FLAMES_SHADE_H

#include "render/shading/samples.h"

// The light that falls on a surface.
void trn_firelight_at(const trn_shading *s, const ray *r, const surface *own, vf light[3])
    TRN_PER_ISA(trn_firelight_at);

// The share of the sun that gets through the smoke.
vf trn_smoke_shadow(const trn_shading *s, const ray *r) TRN_PER_ISA(trn_smoke_shadow);

#endif
