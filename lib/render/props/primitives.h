// The shapes that props are made of, drawn into a tile, for *.simd.c. Positions are in samples of the picture.
#ifndef TRN_RENDER_PROPS_PRIMITIVES_H
#define TRN_RENDER_PROPS_PRIMITIVES_H

#include "render/props/props.h"
#include "simd/functions.h"

typedef int32_t v4i __attribute__((vector_size(16)));

typedef struct {
    float x, y, nearness;
} screen_point;

// In the tile's own samples.
typedef struct {
    int32_t left, top, right, bottom;
} sample_box;

V_INLINE int32_t first_sample(float position, int64_t start, int64_t count) {
    return (int32_t)(trn_minf(trn_maxf(position - (float)start, 0), (float)count) + 0.5f);
}

// The samples whose centres lie between two corners.
V_INLINE sample_box samples_within(const trn_tile_samples *tile, float left, float top, float right, float bottom) {
    trn_rect rect = tile->rect;
    return (sample_box){first_sample(left, rect.x, rect.w), first_sample(top, rect.y, rect.h),
                        first_sample(right, rect.x, rect.w), first_sample(bottom, rect.y, rect.h)};
}

V_INLINE vf centres_across(const trn_tile_samples *tile, int32_t x) {
    return v_to_float(vi_ramp() + (x + (int32_t)tile->rect.x)) + 0.5f;
}

V_INLINE float centre_down(const trn_tile_samples *tile, int32_t y) {
    return (float)(y + tile->rect.y) + 0.5f;
}

V_INLINE vi pack_normal(vf east, vf south, vf up, vf open) {
    return (vi)((vu)v_to_int(v_clamp(east, -1, 1) * 127 + 128) | (vu)v_to_int(v_clamp(south, -1, 1) * 127 + 128) << 8 |
                (vu)v_to_int(v_clamp(up, -1, 1) * 127 + 128) << 16 | (vu)v_to_int(v_clamp(open, 0, 1) * 255) << 24);
}

V_INLINE vi in_front(const trn_tile_samples *tile, int32_t x, int32_t y, int32_t right, vf nearness) {
    return (vi_ramp() < right - x) & (nearness > v_load(tile->nearness + y * TRN_BIN_W + x));
}

V_INLINE bool is_any_behind(const trn_tile_samples *tile, sample_box box, float nearness) {
    for (int32_t x = box.left; x < box.right; x += LANES)
        for (int32_t y = box.top; y < box.bottom; y++)
            if (v_any(in_front(tile, x, y, box.right, v_all(nearness))))
                return true;
    return false;
}

V_INLINE void plot(trn_tile_samples *tile, int32_t x, int32_t y, vi shows, vf nearness, vi colour, vi normal) {
    int32_t at = y * TRN_BIN_W + x;
    v_store(tile->nearness + at, v_select(shows, nearness, v_load(tile->nearness + at)));
    vi_store(tile->colours + at, vi_select(shows, colour, vi_load(tile->colours + at)));
    vi_store(tile->normals + at, vi_select(shows, normal, vi_load(tile->normals + at)));
}

V_INLINE void plot_details(trn_tile_samples *tile, int32_t x, int32_t y, vi shows, vi details) {
    uint32_t *at = tile->details + (int64_t)y * TRN_BIN_W + x;
    vi_store(at, vi_select(shows, details, vi_load(at)));
}

V_INLINE void plot_depth(trn_tile_samples *tile, int32_t x, int32_t y, vi shows, vf nearness) {
    float *at = tile->nearness + (int64_t)y * TRN_BIN_W + x;
    v_store(at, v_select(shows, nearness, v_load(at)));
}

V_INLINE void put_four(float *to, v4i shows, v4i values) {
    v4_store(to, (v4)((shows & values) | (~shows & (v4i)v4_load(to))));
}

// Returns the samples of a speck's row that it covers.
V_INLINE v4i put_speck_depths(float *row, v4i inside, float nearness) {
    v4 own = {nearness, nearness, nearness, nearness};
    v4i shows = inside & (own > v4_load(row));
    put_four(row, shows, (v4i)own);
    return shows;
}

// A box of up to four samples across, which is most of a forest. It takes `rows` steps, and repeats its last row.
V_INLINE void fill_speck(trn_tile_samples *tile, sample_box box, int rows, float nearness, int32_t colour,
                         int32_t normal) {
    v4i inside = (v4i){0, 1, 2, 3} < box.right - box.left;
    for (int32_t y = box.top; y < box.top + rows; y++) {
        int64_t at = trn_min(y, box.bottom - 1) * TRN_BIN_W + box.left;
        v4i shows = put_speck_depths(tile->nearness + at, inside, nearness);
        put_four((float *)tile->colours + at, shows, colour + (v4i){0});
        put_four((float *)tile->normals + at, shows, normal + (v4i){0});
    }
}

V_INLINE void fill_speck_depth(trn_tile_samples *tile, sample_box box, int rows, float nearness) {
    v4i inside = (v4i){0, 1, 2, 3} < box.right - box.left;
    for (int32_t y = box.top; y < box.top + rows; y++)
        put_speck_depths(tile->nearness + trn_min(y, box.bottom - 1) * TRN_BIN_W + box.left, inside, nearness);
}

#endif
