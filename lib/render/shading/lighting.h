// From a surface to the light that leaves it, for *.simd.c.
#ifndef TRN_RENDER_SHADING_LIGHTING_H
#define TRN_RENDER_SHADING_LIGHTING_H

#include "render/shading/samples.h"

// The share of the sun that gets past the props.
vf trn_prop_shadow(const trn_shading *s, const ray *r, const surface *own) TRN_PER_ISA(trn_prop_shadow);

// `canopy` is the share of the sky that leaves hide, through which some sunlight filters.
void trn_light_surface(const trn_shading *s, const ray *r, const surface *own, vf canopy, vf colour[3])
    TRN_PER_ISA(trn_light_surface);

// Two parts of that: all that does not come from the sun or the sky, and the sun's highlight.
void trn_add_own_light(const trn_shading *s, const ray *r, const surface *own, vf colour[3])
    TRN_PER_ISA(trn_add_own_light);
void trn_add_highlight(const trn_shading *s, const ray *r, const surface *own, vf colour[3])
    TRN_PER_ISA(trn_add_highlight);

#endif
