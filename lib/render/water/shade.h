// The surface of the sea, lakes and rivers under each sample, for *.simd.c.
#ifndef TRN_RENDER_WATER_SHADE_H
#define TRN_RENDER_WATER_SHADE_H

#include "render/ground/shade.h"

// The share of its albedo that ground keeps when it is wet.
#define TRN_WET_ALBEDO 0.6f

typedef struct {
    vf slope[2], height; // the height is from about -1 to 1
    vf foam;             // the share that is white
    vf roughness;        // the mean square slope of waves too small to show
} waves;

typedef struct {
    vi is_sea, is_water;
    waves waves;
} water;

// The nearness at which rays from the eye meet the sea, or the plain where there is none; else 0. `direction` is 1 long
// along the camera's axis, and `footprint` is a sample's width at a depth of 1. Waves are not traced where they lie
// behind `nearest`.
vf trn_water_nearness(const trn_shading *s, const vf direction[3], vf footprint, vf nearest)
    TRN_PER_ISA(trn_water_nearness);
// Finds the waves. The ground's surface becomes what shows through them, and its `wet` the share that mirrors.
void trn_read_water(const trn_shading *s, const all_mips *mips, const ray *r, ground *g, water *own)
    TRN_PER_ISA(trn_read_water);
// Mixes the sky's reflection into the light, and fills the film's planes for water. `sun` is the share that reaches it.
void trn_reflect_in_water(const trn_shading *s, const ray *r, const ground *g, const water *own, vf sun,
                          vf light[TRN_FILM_PLANES]) TRN_PER_ISA(trn_reflect_in_water);

#endif
