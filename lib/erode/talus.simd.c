// Each pair of cells trades a share of the drop between them that exceeds the repose. What one loses the other gains,
// and with knights' moves among the pairs a pile comes out round.
#include "erode/talus.h"
#include "simd/simd.h"

static const int RIGHT[8] = {1, 2, 1, 1, 0, -1, -1, -2}, DOWN[8] = {0, 1, 1, 2, 1, 2, 1, 1};
static const float SHARE = 1.0f / 14;

// A void gives and takes nothing.
V_INLINE vf excess(vf drop, float most) {
    return v_positive(drop - most) - v_positive(-drop - most);
}

static void slide(const trn_tile *tile, float repose, int slides) {
    float most[8], *from = tile->height, *to = tile->spare;
    int64_t offsets[8], stride = tile->stride;
    for (int k = 0; k < 8; k++) {
        float east = (float)RIGHT[k] * tile->cell_x, south = (float)DOWN[k] * tile->cell_y;
        most[k] = repose * sqrtf(east * east + south * south);
        offsets[k] = DOWN[k] * stride + RIGHT[k];
    }
    memcpy(to, from, (size_t)(tile->rect.h * stride) * sizeof *to);
    for (int64_t margin = 2; margin <= 2 * (int64_t)slides; margin += 2) {
        vi moved = {0};
        for (int64_t y = margin; y < tile->rect.h - margin; y++) {
            for (int64_t x = margin, at = y * stride + x; x < tile->rect.w - margin; x += LANES, at += LANES) {
                vf height = v_load(from + at), lost = v_all(0);
                V_UNROLL
                for (int k = 0; k < 8; k++)
                    lost += excess(height - v_load(from + at + offsets[k]), most[k]) +
                            excess(height - v_load(from + at - offsets[k]), most[k]);
                v_store(to + at, height - SHARE * lost);
                moved |= (lost != 0) & (vi_ramp() < (int32_t)(tile->rect.w - margin - x));
            }
        }
        float *done = to;
        to = from;
        from = done;
        if (!v_any(moved))
            break;
    }
    if (from != tile->height)
        memcpy(tile->height, from, (size_t)(tile->rect.h * stride) * sizeof *to);
}

TRN_DEFINE_KERNELS(trn_talus_kernels) = {slide};
