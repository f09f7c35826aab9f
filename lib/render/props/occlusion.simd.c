// Keeps a tile's coarse depth buffer.
#include "render/props/occlusion.h"

static const sample_box NOTHING = {TRN_BIN_W, TRN_BIN_H, 0, 0};

static void update(const trn_tile_samples *tile, occluders *occlusion) {
    // Whole pairs of blocks, which fill the widest vector.
    int32_t left = occlusion->changed.left & -TRN_MAX_LANES, right = occlusion->changed.right;
    int32_t top = occlusion->changed.top >> BLOCK_SHIFT,
            bottom = (occlusion->changed.bottom + BLOCK - 1) >> BLOCK_SHIFT;
    for (int32_t y = top; y < bottom; y++) {
        for (int32_t x = left; x < right; x += TRN_MAX_LANES) {
            float columns[TRN_MAX_LANES];
            V_UNROLL for (int i = 0; i < TRN_MAX_LANES; i += LANES) {
                const float *first = tile->nearness + y * BLOCK * TRN_BIN_W + x + i;
                vf least = v_load(first);
                V_UNROLL for (int row = 1; row < BLOCK; row++) least =
                    v_min(least, v_load(first + (int64_t)row * TRN_BIN_W));
                v_store(columns + i, least);
            }
            V_UNROLL for (int i = 0; i < TRN_MAX_LANES; i += BLOCK) {
                float least = columns[i];
                V_UNROLL for (int k = 1; k < BLOCK; k++) least = trn_minf(least, columns[i + k]);
                occlusion->farthest[y][(x + i) >> BLOCK_SHIFT] = least;
            }
        }
    }
    for (int32_t y = top > 0 ? top - 1 : 0; y < bottom; y++) {
        for (int32_t x = 0; x < TRN_BIN_W / BLOCK; x += LANES) {
            const float *upper = &occlusion->farthest[y][x], *lower = &occlusion->farthest[y + 1][x];
            v_store(&occlusion->of_four[y][x],
                    v_min(v_min(v_load(upper), v_load(upper + 1)), v_min(v_load(lower), v_load(lower + 1))));
        }
    }
    occlusion->changed = NOTHING;
    occlusion->work = 0;
}

void trn_start_occluders(const trn_tile_samples *tile, occluders *occlusion) {
    for (int y = 0; y <= BLOCKS_H; y++)
        for (int x = 0; x < BLOCK_STRIDE; x += LANES)
            v_store(&occlusion->farthest[y][x], v_all(INFINITY));
    occlusion->changed = (sample_box){0, 0, TRN_BIN_W, TRN_BIN_H};
    update(tile, occlusion);
}

void trn_note_drawn(const trn_tile_samples *tile, sample_box box, int work, occluders *occlusion) {
    sample_box *changed = &occlusion->changed;
    if (work == 0)
        return;
    *changed = (sample_box){(int32_t)trn_min(changed->left, box.left), (int32_t)trn_min(changed->top, box.top),
                            (int32_t)trn_max(changed->right, box.right), (int32_t)trn_max(changed->bottom, box.bottom)};
    occlusion->work += work;
    if (occlusion->work > 60 + (changed->right - changed->left) * (changed->bottom - changed->top) / 32)
        update(tile, occlusion);
}
