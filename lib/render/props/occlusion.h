// A coarse depth buffer of a tile, which tells what is wholly hidden, for *.simd.c. It may lag behind the tile, and
// then only hides less.
#ifndef TRN_RENDER_PROPS_OCCLUSION_H
#define TRN_RENDER_PROPS_OCCLUSION_H

#include "render/props/primitives.h"

enum { BLOCK_SHIFT = 3, BLOCK = 1 << BLOCK_SHIFT, BLOCKS_H = TRN_BIN_H / BLOCK, BLOCK_STRIDE = 48 };

typedef struct {
    float farthest[BLOCKS_H + 1][BLOCK_STRIDE]; // the least nearness in each block of samples
    float of_four[BLOCKS_H][BLOCK_STRIDE];      // and in it and the three to its right and below
    sample_box changed;                         // since they were last found
    int work;                                   // likewise, in units of about a speck
} occluders;

void trn_start_occluders(const trn_tile_samples *tile, occluders *occlusion) TRN_PER_ISA(trn_start_occluders);
// Brings the buffer up to date when enough has been drawn to pay for that.
void trn_note_drawn(const trn_tile_samples *tile, sample_box box, int work, occluders *occlusion)
    TRN_PER_ISA(trn_note_drawn);

V_INLINE bool may_show(const occluders *occlusion, sample_box box, float nearness) {
    if (box.left >= box.right || box.top >= box.bottom)
        return false;
    int32_t end = (box.right + BLOCK - 1) >> BLOCK_SHIFT;
    for (int32_t y = box.top >> BLOCK_SHIFT; y * BLOCK < box.bottom; y++)
        for (int32_t x = box.left >> BLOCK_SHIFT; x < end; x += LANES)
            if (v_any((vi_ramp() < end - x) & (nearness > v_load(&occlusion->farthest[y][x]))))
                return true;
    return false;
}

// For the boxes in the lanes of `asked`, which are no more than a block wide and tall.
V_INLINE vi small_boxes_may_show(const occluders *occlusion, vi asked, vi left, vi top, vf nearness) {
    vi block = asked & ((top >> BLOCK_SHIFT) * BLOCK_STRIDE + (left >> BLOCK_SHIFT));
    return asked & (nearness > v_gather((const float *)occlusion->of_four, block));
}

#endif
