// Firelight and the shadow of smoke on each sample, for *.simd.c.
#ifndef TRN_RENDER_FLAMES_SHADE_H
#define TRN_RENDER_FLAMES_SHADE_H

#include "render/shading/samples.h"

static const float TRN_FIRELIGHT_COLOUR[3] = {1, 0.27f, 0.05f};

// The light that falls on a surface. s->flames must not be NULL.
void trn_firelight_at(const trn_shading *s, const ray *r, const surface *own, vf light[3])
    TRN_PER_ISA(trn_firelight_at);

// The share of the sun that gets through the smoke.
vf trn_smoke_shadow(const trn_shading *s, const ray *r) TRN_PER_ISA(trn_smoke_shadow);
// The optical depth of the smoke between places and the sun. There must be smoke.
vf trn_smoke_toward_sun(const struct trn_flames *flames, const vf at[3]) TRN_PER_ISA(trn_smoke_toward_sun);

V_INLINE vf read_plane(const float *plane, const texel_spot *spot) {
    vf texels[4];
    gather_texels(plane, spot, texels);
    return blend_texels(spot, texels);
}

#endif
