// Reading the scene's planes at any position and level of detail, for *.simd.c.
#ifndef TRN_RENDER_HEIGHTFIELD_TEXELS_H
#define TRN_RENDER_HEIGHTFIELD_TEXELS_H

#include "render/surround/rings.h"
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

// In a plane without padding that starts at `first`. A row and a cell past its end may be read, and count for nothing.
V_INLINE void find_plane_texels(vf column, vf row, int32_t width, int32_t rows, vi first, texel_spot *spot) {
    column = v_clamp(column, 0, (float)(width - 1));
    row = v_clamp(row, 0, (float)(rows - 1));
    vi x = v_to_int(column), y = v_to_int(row), upper = first + y * width + x;
    vi_store(spot->upper, upper);
    vi_store(spot->lower, upper + width);
    spot->across = column - v_to_float(x);
    spot->down = row - v_to_float(y);
}

// In the first ring of the surround that holds the place and suits `footprint`. All are metres, as is the width of that
// ring's cells, which it returns.
V_INLINE vf find_ring_texels(const trn_surround *land, vf east, vf south, vf footprint, texel_spot *spot) {
    const float middle = 0.5f * (float)(land->side - 1);
    east = (east - land->centre[0]) * (1 / land->cell);
    south = (south - land->centre[1]) * (1 / land->cell);
    vf least_scale = v_max(v_max(v_abs(east), v_abs(south)) * (2 / (middle - 0.5f)), footprint * (1 / land->cell));
    vi exponent = (vi)v_clamp(least_scale, 1, (float)(1 << (land->count - 1))) & 0x7f800000;
    vf per_scale = (vf)(0x7f000000 - exponent);
    find_plane_texels(east * per_scale + middle, south * per_scale + middle, land->side, land->side,
                      ((exponent >> 23) - 127) * (land->side * land->side), spot);
    return (vf)exponent * land->cell;
}

V_INLINE vf v_surround_height(const trn_surround *land, vf east, vf south) {
    texel_spot spot;
    vf texels[4];
    find_ring_texels(land, east, south, v_all(0), &spot);
    gather_texels(land->heights, &spot, texels);
    return blend_texels(&spot, texels);
}

// As trn_land_height.
V_INLINE vf v_land_height(const trn_heightfield *scene, vi column, vi row) {
    const trn_mip *mip = &scene->mips[0];
    vf x = v_to_float(column), y = v_to_float(row), flipped;
    if (isinf(scene->rim))
        return v_gather(scene->heights, v_to_int(fold(y, mip->height, &flipped)) * mip->stride +
                                            v_to_int(fold(x, mip->width, &flipped)));
    vf edge_x = v_clamp(x, 0, (float)(mip->width - 1)), edge_y = v_clamp(y, 0, (float)(mip->height - 1));
    vf edge = v_gather(scene->heights, v_to_int(edge_y) * mip->stride + v_to_int(edge_x));
    vi is_beyond = (x != edge_x) | (y != edge_y);
    if (!scene->surround || !v_any(is_beyond))
        return v_select(is_beyond, v_all(scene->base), edge);
    vf height = v_surround_height(scene->surround, x * scene->cell_x, y * scene->cell_y);
    vf fade = fade_at(scene, x * scene->cell_x, y * scene->cell_y);
    if (v_any(fade > 0)) {
        vf gap = edge - v_surround_height(scene->surround, edge_x * scene->cell_x, edge_y * scene->cell_y);
        height = v_select(fade > 0, height + fade * gap, height);
    }
    return v_select(is_beyond, height, edge);
}

#endif
