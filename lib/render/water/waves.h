// Wind waves, surf and rivers as samples see them, for the *.simd.c of this folder. Lengths are metres.
#ifndef TRN_RENDER_WATER_WAVES_H
#define TRN_RENDER_WATER_WAVES_H

#include "render/ground/relief_texels.h"
#include "render/water/shade.h"
#include "render/water/water.h"

// Adds the wind's waves. Those of the two longest bands are multiplied by `swell`, and the others by `ripples`.
// `blur` is the width of a sample.
void trn_add_wind_waves(const trn_shading *s, const ray *r, vf blur, vf swell, vf ripples, waves *own)
    TRN_PER_ISA(trn_add_wind_waves);
// The height of the two longest bands.
vf trn_swell_height(const trn_shading *s, vf east, vf south, vf blur) TRN_PER_ISA(trn_swell_height);
void trn_add_rain_rings(const trn_shading *s, const ray *r, waves *own) TRN_PER_ISA(trn_add_rain_rings);

// Adds a river's ripples and foam.
void trn_add_current(const trn_shading *s, const ray *r, const inland_water *river, vf blur, waves *own)
    TRN_PER_ISA(trn_add_current);

// The share of the swell that is left in water of a depth.
V_INLINE vf swell_left(const trn_waters *waters, vf depth) {
    return v_smoothstep(0, 4 * waters->wave_height + 0.2f, depth);
}

V_INLINE vf exposure_at(const trn_waters *waters, vf east, vf south) {
    const trn_exposure *map = &waters->exposure;
    texel_spot spot;
    vf texels[4];
    find_plane_texels(east * map->per_metre[0] + map->first[0], south * map->per_metre[1] + map->first[1], map->width,
                      map->rows, vi_all(0), &spot);
    gather_texels(map->shares, &spot, texels);
    return blend_texels(&spot, texels);
}

// No surf is felt in deeper water.
V_INLINE float surf_depth(const trn_waters *waters) {
    return 7 * waters->wave_height;
}

typedef struct {
    vf height; // above the sea's level
    vf age;    // the share of a period since the last crest went by
    vf runup;  // the height that the present wave will reach on the beach
    vf broken; // from 0 to 1
    vf foam;   // the share that is white
    // The shore over some tens of metres: its gradient, and the unit vector down it.
    vf slope, seaward[2];
} surf;

// `depth` is that of still water, and negative on the beach.
void trn_find_surf(const trn_shading *s, vf east, vf south, vf depth, vf exposure, surf *found)
    TRN_PER_ISA(trn_find_surf);

// The map of foam at a place, from 0 to 1, for cells that are `cell` wide.
V_INLINE vf lace_at(const trn_waters *waters, vf east, vf south, vf blur, float cell) {
    const float per_metre = 1 / (16 * cell);
    relief_texels texels;
    read_relief(&waters->lace, east * per_metre, south * per_metre, relief_level(&waters->lace, blur * per_metre),
                &texels);
    return 0.5f + relief_height(&texels) * (0.5f / TRN_TALLEST_RELIEF);
}

// How white a sample is, where foam covers a share of the water. Thin foam is left on the walls of its cells.
vf trn_foam_at(const trn_waters *waters, vf east, vf south, vf blur, vf share) TRN_PER_ISA(trn_foam_at);

#endif
