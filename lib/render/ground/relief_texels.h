// Reading a relief map, for *.simd.c. Places are counted in repeats of the map.
#ifndef TRN_RENDER_GROUND_RELIEF_TEXELS_H
#define TRN_RENDER_GROUND_RELIEF_TEXELS_H

#include "render/ground/relief_map.h"
#include "render/heightfield/texels.h"

typedef struct {
    texel_spot spot;
    vf shapes[4];
} relief_texels;

// The level for samples that are `width` across.
V_INLINE vi relief_level(const trn_relief_map *map, vf width) {
    return ((vi)v_clamp(width * (float)map->side, 1, 1 << (TRN_RELIEF_LEVELS - 1)) >> 23) - 127;
}

// The index of the texel before a place. `past` gets how far beyond it the place lies.
V_INLINE vi relief_index(const trn_relief_map *map, vf u, vf v, vi level, vf past[2]) {
    vi side = map->side >> level;
    vf x = v_clamp(u * v_to_float(side), -1e9f, 1e9f) - 0.5f, y = v_clamp(v * v_to_float(side), -1e9f, 1e9f) - 0.5f;
    vf column = v_floor(x), row = v_floor(y);
    past[0] = x - column;
    past[1] = y - row;
    vi first = (vi)v_lookup8((const float *)map->firsts, (vu)level);
    return first + (v_to_int(row) & (side - 1)) * (side + 1) + (v_to_int(column) & (side - 1));
}

V_INLINE void read_relief(const trn_relief_map *map, vf u, vf v, vi level, relief_texels *found) {
    vf past[2];
    vi upper = relief_index(map, u, v, level, past);
    vi_store(found->spot.upper, upper);
    vi_store(found->spot.lower, upper + (map->side >> level) + 1);
    found->spot.across = past[0];
    found->spot.down = past[1];
    gather_texels(map->shapes, &found->spot, found->shapes);
}

V_INLINE vf relief_height(const relief_texels *texels) {
    return (blend_field(&texels->spot, texels->shapes, 0, TRN_HEIGHT_BITS) - 0.5f) * (2 * TRN_TALLEST_RELIEF);
}

V_INLINE vf relief_slope(const relief_texels *texels, int axis) {
    vf share = blend_field(&texels->spot, texels->shapes, TRN_HEIGHT_BITS + axis * TRN_SLOPE_BITS, TRN_SLOPE_BITS);
    return (share - 0.5f) * (2 * TRN_STEEPEST_RELIEF);
}

#endif
