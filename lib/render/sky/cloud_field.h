// How many metres a place lies inside a cloud, for *.simd.c. A place is east and south in the table of outlines, and up
// from the clouds' base.
#ifndef TRN_RENDER_SKY_CLOUD_FIELD_H
#define TRN_RENDER_SKY_CLOUD_FIELD_H

#include "render/shading/samples.h"
#include "render/sky/state.h"

// Parts a place in a table that repeats every `side` texels into a texel and the share of the way to the next.
V_INLINE vi wrap_texel(vf place, int32_t side, vf *share) {
    vf whole = v_floor(place + 0.0f);
    *share = place - whole;
    return v_to_int(whole) & (side - 1);
}

// How far inside the outline of a cloud's base.
V_INLINE vf outline_at(const trn_cloud_layer *layer, const vf place[3]) {
    vf across, down, words[2];
    int32_t indices[LANES];
    vi x = wrap_texel(place[0] * (1 / TRN_OUTLINE_TEXEL), TRN_OUTLINE_SIDE, &across);
    vi y = wrap_texel(place[1] * (1 / TRN_OUTLINE_TEXEL), TRN_OUTLINE_SIDE, &down);
    vi_store(indices, y * (TRN_OUTLINE_SIDE + 1) + x);
    v_gather_pairs((const float *)layer->tables->outlines, indices, &words[0], &words[1]);
    vf upper = v_mix(v_to_float((vi)words[0] & 0xffff), v_to_float((vi)words[1] & 0xffff), across);
    vf lower = v_mix(v_to_float((vi)((vu)words[0] >> 16)), v_to_float((vi)((vu)words[1] >> 16)), across);
    vf inside = v_mix(upper, lower, down) * TRN_OUTLINE_STEP + (TRN_OUTLINE_LEAST + layer->growth);
    // Where heaps have merged they grow ever more slowly.
    return v_min(v_min(inside, 0.35f * inside + 0.65f * TRN_FULL_HEAP), v_all(TRN_WIDEST_HEAP));
}

// How far inside the smooth dome over an outline.
V_INLINE vf dome_at(vf outline, vf height) {
    return outline - height * (TRN_HEAP_TAPER + TRN_HEAP_ROUNDING * height);
}

// How far the billows of one size move the cloud's surface outward.
V_INLINE vf billow_at(const trn_cloud_layer *layer, const vf place[3], int size) {
    const float per_metre = (float)TRN_BILLOW_SIDE / TRN_BILLOW_CELLS / TRN_BILLOW_WIDTHS[size];
    vf shares[3], words[2], values[4];
    vi texel[3];
    int32_t indices[LANES];
    EACH(k) texel[k] = wrap_texel(place[k] * per_metre + layer->billow_offsets[size][k], TRN_BILLOW_SIDE, &shares[k]);
    vi row = texel[2] * TRN_BILLOW_SIDE + texel[1];
    vi_store(indices, row * TRN_BILLOW_SIDE + row + texel[0]);
    v_gather_pairs((const float *)layer->tables->billows, indices, &words[0], &words[1]);
    V_UNROLL
    for (int k = 0; k < 4; k++)
        values[k] = v_mix(v_to_float((vi)words[0] >> 8 * k & 255), v_to_float((vi)words[1] >> 8 * k & 255), shares[0]);
    vf value = v_mix(v_mix(values[0], values[1], shares[1]), v_mix(values[2], values[3], shares[1]), shares[2]);
    return (value - 255 * TRN_MEAN_BILLOW) * (TRN_BILLOW_HEIGHTS[size] / 255);
}

// Cuts the cloud off at its base, which billows only ruffle.
V_INLINE vf above_base(const trn_cloud_layer *layer, vf inside, vf height, vf billows) {
    return v_min(inside, 0.5f * height + (0.07f + 0.13f * layer->overcast) * billows);
}

#endif
