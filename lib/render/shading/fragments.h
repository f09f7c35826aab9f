// Parts the pixels of a tile into fragments, for shading.simd.c. A fragment is those samples of a pixel that lie on one
// surface, and is shaded once. Fragments wait in queues by what they show, so that a vector's lanes need the same work.
#ifndef TRN_RENDER_SHADING_FRAGMENTS_H
#define TRN_RENDER_SHADING_FRAGMENTS_H

#include "render/plants/prepared.h"
#include "render/shading/surface.h"

// Samples that differ by more than this share of their distance lie on two surfaces, or in two masses of leaves.
static const float EDGE = 0.02f, LEAF_EDGE = 0.05f;

enum { GROUND_QUEUE, LEAF_QUEUE, SOLID_QUEUE, QUEUES };
// A fragment's slot is its pixel's column and SLOT_STRIDE times the number of its first sample.
enum { SLOT_STRIDE = TRN_BIN_W / 2, SLOTS = 9 * SLOT_STRIDE };

// Those of one row of pixels.
typedef struct {
    float x[SLOTS], y[SLOTS], nearness[SLOTS], weights[SLOTS];
    int32_t colours[SLOTS], normals[SLOTS], details[SLOTS];
    int32_t queues[QUEUES][3 * TRN_BIN_W + LANES];
    int counts[QUEUES];
} fragment_row;

V_INLINE vi surface_of(vi colours) {
    return (vi)((vu)colours >> TRN_SURFACE_SHIFT);
}

V_INLINE void queue_fragments(const points *p, vi exists, vf weights, int32_t slot, fragment_row *row) {
    vi kind = surface_of(p->words.colours);
    const vi members[QUEUES] = {kind == TRN_NO_PROP, kind == TRN_FOLIAGE, kind > TRN_FOLIAGE};
    v_store(row->x + slot, p->x);
    v_store(row->y + slot, p->y);
    v_store(row->nearness + slot, p->nearness);
    v_store(row->weights + slot, weights);
    vi_store(row->colours + slot, p->words.colours);
    vi_store(row->normals + slot, p->words.normals);
    vi_store(row->details + slot, p->words.details);
    V_UNROLL for (int queue = 0; queue < QUEUES; queue++) {
        int count = row->counts[queue];
        for (unsigned lanes = v_bits(exists & members[queue]); lanes; lanes &= lanes - 1)
            row->queues[queue][count++] = slot + __builtin_ctz(lanes);
        row->counts[queue] = count;
    }
}

V_INLINE vi are_on_one_surface(const points *a, const points *b) {
    vi kind = surface_of(a->words.colours), differences = a->words.colours ^ b->words.colours;
    vf edge = v_select(kind == TRN_FOLIAGE, v_all(LEAF_EDGE), v_all(EDGE));
    vi is_same_face =
        (a->words.details == b->words.details) & ((kind == TRN_DEBRIS_FACE) | (a->words.normals == b->words.normals));
    vi are_alike = vi_select(kind == TRN_FOLIAGE, differences >> TRN_HEAT_SHIFT == 0,
                             (differences == 0) & ((kind <= TRN_LIMB) | is_same_face));
    return are_alike & (v_abs(a->nearness - b->nearness) <= edge * a->nearness);
}

// The sums of the even and of the odd bytes of words.
typedef struct {
    vu even, odd;
} byte_sums;

V_INLINE void add_bytes(byte_sums *sums, vi word) {
    sums->even += (vu)word & 0xff00ff;
    sums->odd += (vu)word >> 8 & 0xff00ff;
}

// `share` is in 256ths. The bits in `kept` stay those of `word`.
V_INLINE vi mean_bytes(byte_sums sums, vu share, vi word, int32_t kept) {
    vu mean = ((sums.even * share + 0x800080) >> 8 & 0xff00ff) | ((sums.odd * share + 0x800080) & 0xff00ff00);
    return ((vi)mean & ~kept) | (word & kept);
}

// The fragment of a pixel's sample `first`, in the lanes of `starts`. Takes its samples out of those that are `left`,
// and returns how many it has.
V_INLINE vf merge_samples(const points samples[4], int first, vi starts, vi left[4], points *merged) {
    const points *own = &samples[first];
    byte_sums colours = {0}, normals = {0};
    vf count = v_all(0), x = v_all(0), y = v_all(0), nearness = v_all(0);
    V_UNROLL for (int i = first; i < 4; i++) {
        vi joins = i == first ? starts : starts & left[i] & are_on_one_surface(own, &samples[i]);
        left[i] &= ~joins;
        count += v_where(joins, v_all(1));
        x += v_where(joins, samples[i].x);
        y += v_where(joins, samples[i].y);
        nearness += v_where(joins, samples[i].nearness);
        add_bytes(&colours, joins & samples[i].words.colours);
        add_bytes(&normals, joins & samples[i].words.normals);
    }
    vf share = 1 / v_max(count, v_all(1));
    vu whole_share = (vu)v_to_int(256 * share);
    // The mean place of several leaves lies on none of them.
    vi is_leaf = surface_of(own->words.colours) == TRN_FOLIAGE;
    *merged = (points){v_select(is_leaf, own->x, x * share), v_select(is_leaf, own->y, y * share),
                       v_select(is_leaf, own->nearness, nearness * share), own->words};
    merged->words.colours =
        vi_select(is_leaf, mean_bytes(colours, whole_share, own->words.colours, ~0xffffff), own->words.colours);
    merged->words.normals = mean_bytes(normals, whole_share, own->words.normals, 3 << TRN_FINISH_SHIFT);
    return count;
}

V_INLINE void load_words(const uint32_t *plane, int64_t at, vi *even, vi *odd) {
    vf words[2];
    v_load_pairs((const float *)plane + at, &words[0], &words[1]);
    *even = (vi)words[0];
    *odd = (vi)words[1];
}

// `middles` comes with its places.
V_INLINE vi part_four_samples(const trn_tile_samples *tile, int32_t x, int32_t y, vi exists, points *middles,
                              fragment_row *row) {
    points samples[4];
    vf least = v_all(INFINITY), most = v_all(0);
    vi colours = vi_all(0);
    V_UNROLL for (int i = 0; i < 4; i += 2) {
        int64_t at = (int64_t)(y + i / 2) * TRN_BIN_W + (int64_t)2 * x;
        v_load_pairs(tile->nearness + at, &samples[i].nearness, &samples[i + 1].nearness);
        load_words(tile->colours, at, &samples[i].words.colours, &samples[i + 1].words.colours);
    }
    V_UNROLL for (int i = 0; i < 4; i++) {
        least = v_min(least, samples[i].nearness);
        most = v_max(most, samples[i].nearness);
        middles->nearness += 0.25f * samples[i].nearness;
        colours |= samples[i].words.colours;
    }
    vi is_plain = exists & (colours == 0) & (most - least <= EDGE * most), is_parted = exists & ~is_plain;
    if (!v_any(is_parted))
        return is_plain;
    V_UNROLL for (int i = 0; i < 4; i += 2) {
        int64_t at = (int64_t)(y + i / 2) * TRN_BIN_W + (int64_t)2 * x;
        load_words(tile->normals, at, &samples[i].words.normals, &samples[i + 1].words.normals);
        load_words(tile->details, at, &samples[i].words.details, &samples[i + 1].words.details);
    }
    V_UNROLL for (int i = 0; i < 4; i++) {
        samples[i].x = middles->x + (i & 1 ? 0.5f : -0.5f);
        samples[i].y = middles->y + (i & 2 ? 0.5f : -0.5f);
    }
    vi left[4] = {is_parted, is_parted, is_parted, is_parted};
    V_UNROLL for (int i = 0; i < 4; i++) {
        points merged;
        vi starts = left[i];
        if (!v_any(starts))
            continue;
        vf weights = 0.25f * merge_samples(samples, i, starts, left, &merged);
        queue_fragments(&merged, starts, weights, i * SLOT_STRIDE + x, row);
    }
    return is_plain;
}

// For a vector of pixels from column `x` on, whose first row of samples is `y`. Queues the fragments of those that have
// several or show a prop. Returns the others, which are shaded at `middles`.
V_INLINE vi find_fragments(const trn_tile_samples *tile, int32_t side, int32_t x, int32_t y, points *middles,
                           fragment_row *row) {
    int32_t pixels = (int32_t)tile->rect.w / side;
    vi exists = vi_ramp() < pixels - x, columns = vi_min(vi_ramp() + x, vi_all(pixels - 1)) * side;
    vf left = v_to_float(columns + (int32_t)tile->rect.x);
    float top = (float)(tile->rect.y + y);
    *middles = (points){left + 0.5f * (float)side, v_all(top + 0.5f * (float)side), .width = (float)side};
    if (side == 2)
        return part_four_samples(tile, x, y, exists, middles, row);
    if (side == 1) {
        int64_t at = (int64_t)y * TRN_BIN_W + x;
        middles->nearness = v_load(tile->nearness + at);
        middles->words = (prop_words){exists & vi_load(tile->colours + at), vi_load(tile->normals + at),
                                      vi_load(tile->details + at)};
        return exists;
    }
    for (int i = 0; i < side * side; i++) {
        int32_t right = i % side, down = i / side;
        vi at = columns + (right + (y + down) * TRN_BIN_W);
        points p = {left + ((float)right + 0.5f), v_all(top + (float)down + 0.5f), v_gather(tile->nearness, at)};
        p.words =
            (prop_words){vi_gather(tile->colours, at), vi_gather(tile->normals, at), vi_gather(tile->details, at)};
        queue_fragments(&p, exists, v_all(1 / (float)(side * side)), i * SLOT_STRIDE + x, row);
    }
    return vi_all(0);
}

#endif
