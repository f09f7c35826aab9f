// The pattern of gusts, for *.simd.c.
#ifndef TRN_RENDER_PLANTS_GUSTS_H
#define TRN_RENDER_PLANTS_GUSTS_H

#include "render/heightfield/texels.h"
#include "scene/foliage/gusts.h"

// The same pattern at an eighth of the size gives the ripples that run over grass.
enum { RIPPLES = 8 };

// As trn_gust_at, for a pattern that is `finer` times as fine.
V_INLINE vf gusts_at(const trn_breeze *breeze, vf east, vf south, float finer) {
    const float *downwind = breeze->downwind, per_metre = finer / TRN_GUST_METRES;
    vf column = v_clamp((east * downwind[0] + south * downwind[1] - breeze->travelled) * per_metre, -1e9f, 1e9f) + 0.0f;
    vf row = v_clamp((south * downwind[0] - east * downwind[1]) * per_metre, -1e9f, 1e9f) + 0.0f;
    vi x = v_to_int(v_floor(column)) & (TRN_GUST_SIDE - 1), y = v_to_int(v_floor(row)) & (TRN_GUST_SIDE - 1);
    texel_spot spot = {.across = column - v_floor(column), .down = row - v_floor(row)};
    vf texels[4];
    vi_store(spot.upper, y * (TRN_GUST_SIDE + 1) + x);
    vi_store(spot.lower, (y + 1) * (TRN_GUST_SIDE + 1) + x);
    gather_texels(breeze->gusts->factors, &spot, texels);
    return blend_texels(&spot, texels);
}

#endif
