#ifndef TRN_CORE_RECT_H
#define TRN_CORE_RECT_H

#include <stdbool.h>

#include "core/maths.h"

// Cells, with y growing southward.
typedef struct {
    int64_t x, y, w, h;
} trn_rect;

static inline bool trn_rect_empty(trn_rect r) {
    return r.w <= 0 || r.h <= 0;
}
static inline int64_t trn_rect_cells(trn_rect r) {
    return trn_rect_empty(r) ? 0 : r.w * r.h;
}

static inline trn_rect trn_rect_between(int64_t left, int64_t top, int64_t right, int64_t bottom) {
    return (trn_rect){left, top, trn_max(right - left, 0), trn_max(bottom - top, 0)};
}

static inline trn_rect trn_rect_move(trn_rect r, int64_t x, int64_t y) {
    return (trn_rect){r.x + x, r.y + y, r.w, r.h};
}

static inline trn_rect trn_rect_grow(trn_rect r, int64_t margin) {
    return (trn_rect){r.x - margin, r.y - margin, r.w + 2 * margin, r.h + 2 * margin};
}

static inline trn_rect trn_rect_overlap(trn_rect a, trn_rect b) {
    return trn_rect_between(trn_max(a.x, b.x), trn_max(a.y, b.y), trn_min(a.x + a.w, b.x + b.w),
                            trn_min(a.y + a.h, b.y + b.h));
}

static inline trn_rect trn_rect_union(trn_rect a, trn_rect b) {
    if (trn_rect_empty(a) || trn_rect_empty(b))
        return trn_rect_empty(a) ? b : a;
    return trn_rect_between(trn_min(a.x, b.x), trn_min(a.y, b.y), trn_max(a.x + a.w, b.x + b.w),
                            trn_max(a.y + a.h, b.y + b.h));
}

static inline bool trn_rect_holds(trn_rect outer, trn_rect inner) {
    return inner.x >= outer.x && inner.y >= outer.y && inner.x + inner.w <= outer.x + outer.w &&
           inner.y + inner.h <= outer.y + outer.h;
}

// The blocks of `w` by `h` cells, counted from the origin, that `r` touches.
static inline trn_rect trn_rect_blocks(trn_rect r, int64_t w, int64_t h) {
    return trn_rect_between(trn_floor_div(r.x, w), trn_floor_div(r.y, h), trn_ceil_div(r.x + r.w, w),
                            trn_ceil_div(r.y + r.h, h));
}

// The cells of those blocks.
static inline trn_rect trn_rect_align(trn_rect r, int64_t w, int64_t h) {
    trn_rect blocks = trn_rect_blocks(r, w, h);
    return (trn_rect){blocks.x * w, blocks.y * h, blocks.w * w, blocks.h * h};
}

// The cells of the `index`th of `blocks`, in reading order.
static inline trn_rect trn_rect_block(trn_rect blocks, int64_t index, int64_t w, int64_t h) {
    return (trn_rect){(blocks.x + index % blocks.w) * w, (blocks.y + index / blocks.w) * h, w, h};
}

// The eight neighbours of a cell, row by row.
static const int TRN_RIGHT[8] = {-1, 0, 1, -1, 1, -1, 0, 1}, TRN_DOWN[8] = {-1, -1, -1, 0, 0, 1, 1, 1};

#endif
