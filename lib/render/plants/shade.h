// The surfaces of plants under each sample, and what plants do to the light around them, for *.simd.c.
#ifndef TRN_RENDER_PLANTS_SHADE_H
#define TRN_RENDER_PLANTS_SHADE_H

#include "render/ground/shade.h"
#include "render/plants/prepared.h"
#include "render/shading/lighting.h"

// In the lanes of `is_plant`. The surface comes with its normal and share of the sky.
void trn_read_plant(const trn_shading *s, const ray *r, vi is_plant, const prop_words *words, surface *own)
    TRN_PER_ISA(trn_read_plant);

typedef struct {
    vf tone[3];  // factors of the bark's linear colour, whose mean is about 1
    vf slope[2]; // of its relief, around the limb and along it
    vf height;   // from 0 in its cracks to 1
} bark_sample;

// `kind` is a trn_bark. `around` counts repeats of the pattern, of which trn_bark_repeats go around a limb, and `along`
// is in metres.
bark_sample trn_bark_at(vi kind, vf around, vf along, vf footprint) TRN_PER_ISA(trn_bark_at);

// As trn_bark_repeats.
V_INLINE vf v_bark_repeats(vf radius) {
    return v_floor(v_clamp(radius, 0, 1e4f) * (2 * (float)TRN_PI * TRN_BARK_RIBS) + 1) * (1.0f / TRN_BARK_RIBS);
}

// Takes away the light that the sward hides, and returns what the canopy does.
shelter trn_shelter_under_plants(const trn_shading *s, const ray *r, const prop_words *words, ground *g)
    TRN_PER_ISA(trn_shelter_under_plants);

// For a camera in a wood.
void trn_add_woodland_haze(const trn_shading *s, const ray *r, vf colour[3]) TRN_PER_ISA(trn_add_woodland_haze);

// Makes leaves and grassy ground paler in the gusts of a strong wind, which turn up their undersides.
void trn_add_gusts(const trn_shading *s, const ray *r, ground *g) TRN_PER_ISA(trn_add_gusts);

#endif
