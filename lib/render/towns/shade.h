// The surfaces of towns under each sample, for *.simd.c.
#ifndef TRN_RENDER_TOWNS_SHADE_H
#define TRN_RENDER_TOWNS_SHADE_H

#include "render/ground/shade.h"

// In the lanes of `is_built`. The surface comes with its face's normal and share of the sky.
void trn_read_building(const trn_shading *s, const ray *r, vi is_built, const prop_words *words, surface *own)
    TRN_PER_ISA(trn_read_building);
void trn_add_streets(const trn_shading *s, const ray *r, ground *g) TRN_PER_ISA(trn_add_streets);
// Adds the light of street lamps to `light`.
void trn_add_lamplight(const trn_shading *s, const ray *r, const surface *own, vf light[3])
    TRN_PER_ISA(trn_add_lamplight);

// Where samples lie in relation to the window or door that is nearest below them in their bay.
typedef struct {
    vf inside; // 1 within the opening
    vf above;  // metres over its head, or very many if there is none
    vf aside;  // metres beyond its jambs
} opening_place;

opening_place trn_find_openings(const trn_shading *s, const ray *r, vi is_built, const prop_words *words)
    TRN_PER_ISA(trn_find_openings);

#endif
