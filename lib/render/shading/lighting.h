// From a surface to the light that leaves it, for *.simd.c.
#ifndef TRN_RENDER_SHADING_LIGHTING_H
#define TRN_RENDER_SHADING_LIGHTING_H

#include "render/shading/samples.h"

vf trn_prop_shadow(const trn_shading *s, const ray *r, const surface *own) TRN_PER_ISA(trn_prop_shadow);
void trn_light_surface(const trn_shading *s, const ray *r, const surface *own, vf colour[3])
    TRN_PER_ISA(trn_light_surface);

#endif
