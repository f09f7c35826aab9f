// The surface of the ground under each sample, for *.simd.c.
#ifndef TRN_RENDER_GROUND_SHADE_H
#define TRN_RENDER_GROUND_SHADE_H

#include "render/heightfield/smooth.h"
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
    vf level_sky, level_sun;
    vf inset;           // metres inside the map's edge, or negative
    vf mottle, bump[3]; // the sum of the detail's noise, and its gradient
    vf stones, crowns;  // the octaves of it that have their sizes
    vf relief;          // the height of the detail above the smooth ground, in metres
    // Where the finest cells show, a lake or a river has a surface of its own, over a bed that is `depth` metres down.
    // Elsewhere both are 0, and the cells' colours have the water in them.
    inland_water inland;
    vf depth;
} ground;

// Close to the inverse of sRGB's curve, and cheaper.
V_INLINE vf linear_of(vf code) {
    return code * code * (0.73f + 0.27f * code);
}

// `g` comes with its inset, and with a surface of zeros.
void trn_read_ground(const trn_shading *s, const all_mips *mips, const ray *r, ground *g) TRN_PER_ISA(trn_read_ground);
// The same without any water on it, for the bed that shows through.
void trn_read_bed(const trn_shading *s, const all_mips *mips, const ray *r, ground *g) TRN_PER_ISA(trn_read_bed);

#endif
