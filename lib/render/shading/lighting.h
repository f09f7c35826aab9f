// From a surface to the light that leaves it, for *.simd.c.
#ifndef TRN_RENDER_SHADING_LIGHTING_H
#define TRN_RENDER_SHADING_LIGHTING_H

#include "render/shading/samples.h"

// Light that has passed through a leaf, as a factor of what the leaf reflects.
static const float TRN_THROUGH_LEAF[3] = {1.25f, 1.2f, 0.5f};

// Glass mirrors more from aside (Schlick's approximation). `facing` is the cosine between its normal and the eye.
V_INLINE vf mirrored_share(const surface *own, vf facing) {
    vf grazing = v_clamp(1 - facing, 0, 1), squared = grazing * grazing;
    return v_min(own->gloss * (1 + 8 * squared * squared * grazing), v_all(1));
}

// The share of the sun that gets past the props.
vf trn_prop_shadow(const trn_shading *s, const ray *r, const surface *own) TRN_PER_ISA(trn_prop_shadow);

// What a canopy does to the light at a place.
typedef struct {
    vf cover; // the share of the sky overhead that leaves hide, through which some sunlight filters
    vf sky;   // a factor of the surface's own share of the sky
} shelter;

void trn_light_surface(const trn_shading *s, const ray *r, const surface *own, const shelter *canopy, vf colour[3])
    TRN_PER_ISA(trn_light_surface);

// Two parts of that: all that does not come from the sun or the sky, and the sun's highlight.
void trn_add_own_light(const trn_shading *s, const ray *r, const surface *own, vf colour[3])
    TRN_PER_ISA(trn_add_own_light);
void trn_add_highlight(const trn_shading *s, const ray *r, const surface *own, vf colour[3])
    TRN_PER_ISA(trn_add_highlight);

#endif
