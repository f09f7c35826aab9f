// Reading the scene's planes at any position and level of detail, for *.simd.c.
#ifndef TRN_RENDER_HEIGHTFIELD_TEXELS_H
#define TRN_RENDER_HEIGHTFIELD_TEXELS_H

#include "render/heightfield/heightfield.h"
#include "simd/functions.h"

// The mip table as vectors can look it up.
typedef struct {
    float scale[16], last_x[16], last_y[16], stride[16], first[16]; // the last two hold the bits of integers
} mip_tables;

typedef struct {
    int32_t upper[LANES], lower[LANES];
    vf across, down;
} texel_spot;

V_INLINE void fill_mip_tables(const trn_mip *mips, mip_tables *tables) {
    for (int i = 0; i < 16; i++) {
        const trn_mip *mip = &mips[i % TRN_MIP_LEVELS];
        tables->scale[i] = 1.0f / (float)(1 << i % TRN_MIP_LEVELS);
        tables->last_x[i] = (float)(mip->width - 1);
        tables->last_y[i] = (float)(mip->height - 1);
        memcpy(&tables->stride[i], &mip->stride, sizeof(float));
        memcpy(&tables->first[i], &mip->first, sizeof(float));
    }
}

// `column` and `row` are in the finest cells, and `footprint` is how many of those a sample covers.
V_INLINE void find_texels(const mip_tables *tables, vf column, vf row, vf footprint, texel_spot *spot) {
    vu level = ((vu)v_clamp(footprint, 1, 1 << (TRN_MIP_LEVELS - 1)) >> 23) - 127;
    vf scale = v_lookup8(tables->scale, level);
    vf x = v_min(v_positive((column + 0.5f) * scale - 0.5f), v_lookup8(tables->last_x, level));
    vf y = v_min(v_positive((row + 0.5f) * scale - 0.5f), v_lookup8(tables->last_y, level));
    vi whole_x = v_to_int(x), whole_y = v_to_int(y), stride = (vi)v_lookup8(tables->stride, level);
    vi upper = (vi)v_lookup8(tables->first, level) + whole_y * stride + whole_x;
    vi_store(spot->upper, upper);
    vi_store(spot->lower, upper + stride);
    spot->across = x - v_to_float(whole_x);
    spot->down = y - v_to_float(whole_y);
}

V_INLINE void gather_texels(const void *plane, const texel_spot *spot, vf texels[4]) {
    v_gather_pairs(plane, spot->upper, &texels[0], &texels[1]);
    v_gather_pairs(plane, spot->lower, &texels[2], &texels[3]);
}

V_INLINE vf blend_texels(const texel_spot *spot, const vf texels[4]) {
    return v_mix(v_mix(texels[0], texels[1], spot->across), v_mix(texels[2], texels[3], spot->across), spot->down);
}

// One field of packed texels, from 0 to 1.
V_INLINE vf blend_field(const texel_spot *spot, const vf texels[4], int shift, int bits) {
    vf fields[4];
    V_UNROLL
    for (int k = 0; k < 4; k++)
        fields[k] = v_to_float((vi)((vu)texels[k] >> shift & ((1U << bits) - 1)));
    return blend_texels(spot, fields) * (1.0f / (float)((1 << bits) - 1));
}

// Mirrors columns or rows onto a map that has `count` of them. `sign` is -1 where the copy runs backward.
V_INLINE vf fold(vf index, int32_t count, vf *sign) {
    float last = (float)trn_max(count - 1, 1);
    index = v_clamp(index, -1e9f, 1e9f);
    vf place = index - 2 * last * v_floor(index / (2 * last) + 0.5f);
    *sign = v_select(place < 0, v_all(-1), v_all(1));
    return v_min(v_abs(place), v_all((float)(count - 1)));
}

// As trn_heightfield_fade.
V_INLINE vf fade_at(const trn_heightfield *scene, vf east, vf south) {
    east -= v_clamp(east, 0, trn_heightfield_span(scene, 0));
    south -= v_clamp(south, 0, trn_heightfield_span(scene, 1));
    return 1 - v_smoothstep(0, scene->rim + 1e-3f, v_sqrt(east * east + south * south));
}

// As trn_land_height.
V_INLINE vf v_land_height(const trn_heightfield *scene, vi column, vi row) {
    const trn_mip *mip = &scene->mips[0];
    vf flipped, fade = fade_at(scene, v_to_float(column) * scene->cell_x, v_to_float(row) * scene->cell_y);
    column = v_to_int(fold(v_to_float(column), mip->width, &flipped));
    row = v_to_int(fold(v_to_float(row), mip->height, &flipped));
    vf height = v_gather(scene->heights, row * mip->stride + column);
    return height - (1 - fade) * (height - scene->base);
}

#endif
