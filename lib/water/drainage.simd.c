#include "water/drainage.h"
#include "simd/functions.h"

static const int RIGHT[8] = {-1, 0, 1, -1, 1, -1, 0, 1}, DOWN[8] = {-1, -1, -1, 0, 0, 1, 1, 1};

// In fifteenths of the scatter. Without it, slopes face the diagonals more often than the axes.
static const float DIAGONAL_HANDICAP = 2;

static int64_t find_receivers(const trn_drainage *drainage, const float *height, int32_t y, float scatter,
                              uint32_t key) {
    const trn_hollows *map = &drainage->map;
    float per_metre[8];
    for (int k = 0; k < 8; k++)
        per_metre[k] = 1 / trn_step_length(drainage, 0, DOWN[k] * map->width + RIGHT[k]);
    vi pits = {0};
    for (int32_t x = 1, at = y * map->width + 1; x < map->width - 1; x += LANES, at += LANES) {
        vf here = v_load(height + at), steepest = v_all(0);
        vi leaves = ~(here > map->sea), way = {0};
        vu chance = v_hash(vi_ramp() + x, vi_all(y), key);
        vf east = (v_load(height + at + 1) - v_load(height + at - 1)) * per_metre[3],
           south = (v_load(height + at + map->width) - v_load(height + at - map->width)) * per_metre[1];
        vf spread = v_select(east * east + south * south > 4 * drainage->steep * drainage->steep, v_all(0.6f / 15),
                             v_all(scatter / 15));
        V_UNROLL
        for (int k = 0; k < 8; k++) {
            int32_t offset = DOWN[k] * map->width + RIGHT[k];
            vf slope = (here - v_load(height + at + offset)) * per_metre[k];
            slope *=
                1 - spread * (v_to_float((vi)(chance >> 4 * k & 15)) + (RIGHT[k] && DOWN[k] ? DIAGONAL_HANDICAP : 0));
            leaves |= v_is_void(slope);
            way = vi_select(slope > steepest, vi_all(offset), way);
            steepest = v_max(slope, steepest);
        }
        int32_t left = map->width - 1 - x;
        vi pit = ~leaves & (way == 0);
        pits -= pit & (vi_ramp() < left);
        v_store_some((float *)map->receiver + at, (vf)(vi_ramp() + at + (way & ~leaves)), left);
        v_store_some(
            (float *)map->marks + at,
            (vf)vi_select(leaves, vi_all(TRN_DRAINS_OUT), vi_select(pit, vi_all(TRN_PIT), vi_all(TRN_DRAINS_ON))),
            left);
    }
    return vi_sum(pits);
}

// Thomas's algorithm, on the change and not the height, so that level ground stays level to the bit.
static void diffuse(float *height, int64_t count, int64_t length, int64_t stride, float number, float sea,
                    float *spare) {
    for (int64_t x = 0; x < count; x += LANES) {
        vf carried = v_all(0), change = v_all(0), above = v_load(height + x), here = v_load(height + x + stride);
        for (int64_t y = 1; y < length - 1; y++) {
            vf below = v_load(height + x + (y + 1) * stride);
            vi up = (here > sea) & ~v_is_void(above), down = (here > sea) & ~v_is_void(below);
            vf before = v_where(up, v_all(number)), after = v_where(down, v_all(number)),
               share = 1 / (1 + after + before * (1 - carried));
            change = (number * (v_where(up, above - here) + v_where(down, below - here)) + before * change) * share;
            carried = after * share;
            v_store(spare + 2 * y * LANES, change);
            v_store(spare + (2 * y + 1) * LANES, carried);
            above = here;
            here = below;
        }
        change = v_all(0);
        for (int64_t y = length - 2; y > 0; y--) {
            change = v_load(spare + 2 * y * LANES) + v_load(spare + (2 * y + 1) * LANES) * change;
            v_store_some(height + x + y * stride, v_load(height + x + y * stride) + change, count - x);
        }
    }
}

static void power(float *values, int64_t count, float exponent, float factor) {
    for (int64_t i = 0; i < count; i += LANES) {
        vf base = v_max(v_load_some(values + i, count - i, 1), v_all(1e-30f));
        v_store_some(values + i, factor * (exponent == 0.5f ? v_sqrt(base) : v_exp2(exponent * v_log2(base))),
                     count - i);
    }
}

static void logarithm(float *values, int64_t count) {
    for (int64_t i = 0; i < count; i += LANES)
        v_store_some(values + i, 0.30103f * v_log2(v_max(v_load_some(values + i, count - i, 1), v_all(1))), count - i);
}

static void add_debris_flows(float *powers, const float *uplift, int64_t count, float needed) {
    for (int64_t i = 0; i < count; i += LANES) {
        vf own = v_load_some(powers + i, count - i, 0),
           least = v_positive(needed * (uplift ? v_load_some(uplift + i, count - i, 0) : v_all(1)));
        v_store_some(powers + i, v_max(v_sqrt(least * v_sqrt(least * own)), own), count - i);
    }
}

TRN_DEFINE_KERNELS(trn_drainage_kernels) = {find_receivers, diffuse, power, logarithm, add_debris_flows};
