// Reading a warped map, for *.simd.c.
#ifndef TRN_RENDER_SHADING_WARPED_TEXELS_H
#define TRN_RENDER_SHADING_WARPED_TEXELS_H

#include "render/heightfield/texels.h"
#include "render/shading/warped_map.h"

// Returns the lanes that lie on the map.
static inline vi find_warped_texels(const trn_map_axis axes[2], int side, const vf place[2], texel_spot *spot) {
    vf texel[2];
    vi inside = vi_all(-1);
    for (int k = 0; k < 2; k++) {
        vf way = place[k] - axes[k].centre, unit = v_log2(1 + v_min(v_abs(way), v_all(1e12f)) * axes[k].per_scale);
        texel[k] = (v_select(way < 0, -unit, unit) - axes[k].first) * axes[k].texels_per_unit;
        inside &= (texel[k] > 0) & (texel[k] < (float)side - 1);
    }
    find_plane_texels(v_where(inside, texel[0]), v_where(inside, texel[1]), side, side, vi_all(0), spot);
    return inside;
}

#endif
