// The ground and its inland water between the cells' centres. smooth.c describes the surface, and inland.h the water.
#include "render/heightfield/smooth.h"

V_INLINE vf tangents_of(vf before, vf after) {
    return (before * v_abs(after) + v_abs(before) * after) / (v_abs(before) + v_abs(after) + 1e-20f);
}

// `slope` gets the derivative.
V_INLINE vf monotone_cubics(const vf values[4], vf t, vf *slope) {
    vf rise = values[2] - values[1];
    vf first = tangents_of(values[1] - values[0], rise) - rise, last = rise - tangents_of(rise, values[3] - values[2]);
    *slope = rise + (1 - t) * (1 - 3 * t) * first + t * (2 - 3 * t) * last;
    return values[1] + t * (rise + (1 - t) * ((1 - t) * first + t * last));
}

vf trn_smooth_heights(const trn_heightfield *scene, vf column, vf row, vf rises[2]) {
    const trn_mip *mip = &scene->mips[0];
    column = v_clamp(column, -1e8f, 1e8f) + 0.0f;
    row = v_clamp(row, -1e8f, 1e8f) + 0.0f;
    vf across = column - v_floor(column), down = row - v_floor(row), rows[4], slopes[4];
    vi left = v_to_int(v_floor(column)) - 1, top = v_to_int(v_floor(row)) - 1;
    bool is_inner = !v_any((left < 0) | (top < 0) | (left + 3 >= mip->width) | (top + 3 >= mip->height));
    for (int j = 0; j < 4; j++) {
        vf nodes[4];
        if (is_inner) {
            int32_t starts[LANES];
            vi_store(starts, (top + j) * mip->stride + left);
            v_gather_pairs(scene->heights, starts, &nodes[0], &nodes[1]);
            v_gather_pairs(scene->heights + 2, starts, &nodes[2], &nodes[3]);
        } else {
            for (int i = 0; i < 4; i++)
                nodes[i] = v_land_height(scene, left + i, top + j);
        }
        rows[j] = monotone_cubics(nodes, across, &slopes[j]);
    }
    rises[0] = v_mix(slopes[1], slopes[2], v_smoothstep(0, 1, down));
    return monotone_cubics(rows, down, &rises[1]);
}

V_INLINE vi on_side(vi index, int32_t count) {
    return vi_min(index & (index > 0), vi_all(count - 1));
}

static vf spline_of_shares(const trn_heightfield *scene, vi column, vi row, const texel_spot *spot) {
    const trn_mip *mip = &scene->mips[0];
    const int32_t codes = (1 << TRN_FINE_BITS) - 1;
    const vf across[] = TRN_SPLINE_WEIGHTS(spot->across), down[] = TRN_SPLINE_WEIGHTS(spot->down);
    vf share = v_all(0);
    for (int j = 0; j < 4; j++) {
        vi start = on_side(row + (j - 1), mip->height) * mip->stride;
        V_UNROLL
        for (int i = 0; i < 4; i++) {
            vi words = vi_gather(scene->inland, start + on_side(column + (i - 1), mip->width));
            share += across[i] * down[j] * v_to_float(words & codes);
        }
    }
    return share / (float)codes;
}

bool trn_find_inland_water(const trn_heightfield *scene, vf column, vf row, vi wanted, inland_water *found) {
    const trn_mip *mip = &scene->mips[0];
    clear_inland_water(found);
    wanted &= (column >= 0) & (row >= 0) & (column < (float)(mip->width - 1)) & (row < (float)(mip->height - 1));
    if (!scene->inland || !v_any(wanted))
        return false;
    column = v_where(wanted, column);
    row = v_where(wanted, row);
    texel_spot spot;
    find_finest_texels(mip, column, row, &spot);
    vf words[4], levels[4];
    gather_texels(scene->inland, &spot, words);
    V_UNROLL for (int k = 0; k < 4; k++) wanted &= (vi)words[k] != 0;
    if (!v_any(wanted))
        return false;
    gather_texels(scene->levels, &spot, levels);
    vf root = blend_field(&spot, words, TRN_DEPTH_AT, TRN_FINE_BITS);
    found->share = v_where(wanted, spline_of_shares(scene, v_to_int(column), v_to_int(row), &spot));
    found->level = v_where(wanted, blend_texels(&spot, levels));
    found->depth = v_where(wanted, TRN_DEEPEST_INLAND * root * root);
    found->rapids = v_where(wanted, blend_field(&spot, words, TRN_RAPIDS_AT, TRN_FLOW_BITS));
    for (int k = 0; k < 2; k++) {
        vf code = blend_field(&spot, words, TRN_FLOW_AT + k * TRN_FLOW_BITS, TRN_FLOW_BITS) * (2 * TRN_STILL_CODE - 1);
        found->flow[k] = v_where(wanted, (code - (float)TRN_STILL_CODE) * TRN_FLOW_STEP);
    }
    return true;
}
