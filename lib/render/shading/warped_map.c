// Places the texels of a warped map.
#include "render/shading/warped_map.h"

#include "core/maths.h"

static double warp(const trn_map_axis *axis, double place) {
    return copysign(trn_log2(1 + fabs(place - axis->centre) * axis->per_scale), place - axis->centre);
}

void trn_set_map_axis(trn_map_axis *axis, int side, float centre, float scale, float low, float high) {
    *axis = (trn_map_axis){centre, 1 / scale};
    axis->first = (float)warp(axis, low);
    axis->texels_per_unit = (float)((side - 1) / fmax(warp(axis, high) - axis->first, 1e-4));
    for (int i = 0; i < side; i++) {
        double unit = axis->first + (double)i / axis->texels_per_unit;
        axis->places[i] = centre + scale * (float)copysign(trn_exp2(fabs(unit)) - 1, unit);
    }
}

static int64_t texel_after(const trn_map_axis *axis, int side, double place) {
    return (int64_t)trn_clampd((warp(axis, place) - axis->first) * axis->texels_per_unit + 1, 0, side);
}

trn_rect trn_texels_near(const trn_map_axis axes[2], int side, const float at[2], float distance) {
    return trn_rect_between(
        texel_after(&axes[0], side, at[0] - distance), texel_after(&axes[1], side, at[1] - distance),
        texel_after(&axes[0], side, at[0] + distance), texel_after(&axes[1], side, at[1] + distance));
}
