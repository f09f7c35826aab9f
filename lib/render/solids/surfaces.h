// What the shaders of stone, timber and wreckage share, for *.simd.c.
#ifndef TRN_RENDER_SOLIDS_SURFACES_H
#define TRN_RENDER_SOLIDS_SURFACES_H

#include "render/shading/samples.h"
#include "render/solids/details.h"

// A place on a solid, in the solid's own axes and metres, so that patterns move with it.
typedef struct {
    vf at[3], normal[3];
    vf pattern[3]; // the place, moved by the solid's seed
    vf footprint;
    vf upward;         // the normal's part that points to the sky
    vf exposed;        // the share of the sky that the solid itself leaves it
    vf radius, height; // of the solid
    vf paint[3];       // its own colour
    vf chance;         // from 0 to 1, for the whole solid
    vi form, part, details;
} solid_place;

typedef struct {
    vf colour[3];
    vf bump[3]; // the gradient of its relief
    vf open;    // the share of the sky that its relief and the ground leave it
    vf shine;
} solid_surface;

// Noise from -0.5 to 0.5 with features of a size, and its gradient in a feature's size. Both fade to 0 before they
// could alias. `stretch` lengthens the features along the solid's height.
noise_sample trn_solid_noise(const solid_place *place, float metres, float stretch) TRN_PER_ISA(trn_solid_noise);

V_INLINE void add_bump(solid_surface *found, const noise_sample *noise, vf strength) {
    EACH(k) found->bump[k] += strength * noise->slope[k];
}

V_INLINE void cover_with(solid_surface *found, const float colour[3], vf tone, vf share) {
    EACH(k) found->colour[k] = v_mix(found->colour[k], colour[k] * tone, share);
}

// 1 on a line and 0 beside it. One that is thinner than a sample grows wider and fainter.
V_INLINE vf thin_line(vf distance, vf width, vf footprint) {
    vf drawn = v_max(width, footprint) + 1e-9f;
    return v_positive(1 - v_abs(distance) / drawn) * width / drawn;
}

// Each fills all lanes.
void trn_shade_stone(const solid_place *place, solid_surface *found) TRN_PER_ISA(trn_shade_stone);
void trn_shade_bark(const solid_place *place, solid_surface *found) TRN_PER_ISA(trn_shade_bark);
void trn_shade_end_grain(const solid_place *place, solid_surface *found) TRN_PER_ISA(trn_shade_end_grain);

#endif
