// The slope of a cell from its eight neighbours, for *.simd.c.
#ifndef TRN_GRID_GRADIENT_H
#define TRN_GRID_GRADIENT_H

#include "simd/simd.h"

typedef struct {
    vf east, south;    // rises over one cell, by Horn's weights, as in GDAL
    vf bend_x, bend_y; // second differences
} v_gradient;

// A void's place is taken by the slope from the other side, or else by level ground.
V_INLINE vf v_bridge(vf rise, vf opposite) {
    return v_select(v_is_void(rise), v_where(~v_is_void(opposite), -opposite), rise);
}

V_INLINE v_gradient v_gradient_at(const float *heights, int64_t stride) {
    vf centre = v_load(heights), r[9], sum = v_all(0);
    V_UNROLL
    for (int k = 0; k < 9; k++) {
        r[k] = v_load(heights + (k / 3 - 1) * stride + k % 3 - 1) - centre;
        sum += r[k];
    }
    if (v_any(v_is_void(sum))) {
        vf north = r[1], west = r[3];
        r[1] = v_bridge(north, r[7]);
        r[7] = v_bridge(r[7], north);
        r[3] = v_bridge(west, r[5]);
        r[5] = v_bridge(r[5], west);
        V_UNROLL
        for (int k = 0; k < 9; k += 2)
            r[k] = v_select(v_is_void(r[k]), r[k / 3 * 3 + 1] + r[3 + k % 3], r[k]);
        V_UNROLL
        for (int k = 1; k < 9; k += 2)
            r[k] = v_select(v_is_void(centre), centre, r[k]);
    }
    return (v_gradient){0.125f * (r[2] - r[0] + (r[8] - r[6])) + 0.25f * (r[5] - r[3]),
                        0.125f * (r[6] - r[0] + (r[8] - r[2])) + 0.25f * (r[7] - r[1]), r[3] + r[5], r[1] + r[7]};
}

#endif
