// Packs heights and colours into the finest level of a relief map. Slopes are central differences, and the sky's share
// comes from the horizon in four directions.
#include "render/ground/relief_map.h"

#include "simd/simd.h"

V_INLINE vu to_code(vf share, int bits) {
    return (vu)v_to_int(v_clamp(share, 0, 1) * (float)((1 << bits) - 1) + 0.5f);
}

V_INLINE vf heights_at(const trn_relief_source *source, int32_t side, int32_t x, int32_t y) {
    const float *row = source->heights + (int64_t)(y & (side - 1)) * side;
    return x >= 0 && x + LANES <= side ? v_load(row + x) : v_gather(row, (vi_ramp() + x) & (side - 1));
}

static vf sky_share(const trn_relief_source *source, int32_t side, int32_t x, int32_t y) {
    static const int32_t REACHES[] = {2, 5, 11}, WAYS[][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    vf own = heights_at(source, side, x, y), open = v_all(0);
    for (int way = 0; way < TRN_COUNT(WAYS); way++) {
        vf rise = v_all(0);
        for (int i = 0; i < TRN_COUNT(REACHES); i++) {
            vf there = heights_at(source, side, x + REACHES[i] * WAYS[way][0], y + REACHES[i] * WAYS[way][1]);
            rise = v_max((there - own) * (source->per_rise / (float)REACHES[i]), rise);
        }
        open += 0.25f / (1 + 1.5f * rise * rise);
    }
    return open;
}

static void pack(const trn_relief_source *source, const trn_relief_map *map) {
    const int32_t side = map->side;
    const float per_slope = 0.25f * source->per_rise / TRN_STEEPEST_RELIEF;
    for (int32_t y = 0; y < side; y++) {
        for (int32_t x = 0, at = y * (side + 1); x < side; x += LANES, at += LANES) {
            vf height = (heights_at(source, side, x, y) - source->mean) * source->per_height;
            vf right = heights_at(source, side, x + 1, y) - heights_at(source, side, x - 1, y);
            vf down = heights_at(source, side, x, y + 1) - heights_at(source, side, x, y - 1);
            vu shape = to_code(0.5f + height * (0.5f / TRN_TALLEST_RELIEF), TRN_HEIGHT_BITS);
            shape |= to_code(0.5f + right * per_slope, TRN_SLOPE_BITS) << TRN_HEIGHT_BITS;
            shape |= to_code(0.5f + down * per_slope, TRN_SLOPE_BITS) << (TRN_HEIGHT_BITS + TRN_SLOPE_BITS);
            vi_store(map->shapes + at, (vi)shape);
            if (!map->looks)
                continue;
            vu look = to_code(sky_share(source, side, x, y), 8) << 24;
            for (int k = 0; k < 3; k++) {
                vf colour = v_load(source->colours[k] + (int64_t)y * side + x);
                look |= to_code(colour * (source->per_colour[k] / TRN_BRIGHTEST_RELIEF), 8) << 8 * k;
            }
            vi_store(map->looks + at, (vi)look);
        }
    }
}

TRN_DEFINE_KERNELS(trn_relief_map_kernels) = {pack};
