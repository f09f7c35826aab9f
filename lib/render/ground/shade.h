// The surface of the ground under each sample, for *.simd.c.
#ifndef TRN_RENDER_GROUND_SHADE_H
#define TRN_RENDER_GROUND_SHADE_H

#include "render/shading/samples.h"

typedef struct {
    mip_tables scene, textures;
} all_mips;

typedef struct {
    surface own;
    texel_spot spot;
    vf height, wet, kinds[TRN_STRUCTURES];
    vf textured[TRN_MOST_TEXTURES]; // the shares of the user's textures
    vf level_normal[3];             // without any detail
    vf inset;                       // metres inside the map's edge, or negative
    vf mottle, bump[3];             // the sum of the detail's noise, and its gradient
    vf stones, crowns;              // the octaves of it that have their sizes
} ground;

// `g` comes with its inset, and with a surface of zeros.
void trn_read_ground(const trn_shading *s, const all_mips *mips, const ray *r, ground *g) TRN_PER_ISA(trn_read_ground);

#endif
