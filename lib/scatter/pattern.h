// Blue noise for an endless world: one square of points that meets itself on all sides.
//
// The points are packed tightly, 1 or more apart, and ranked so that those below any rank are evenly spread too. So a
// threshold that varies from place to place gives any density, and whether a point is kept depends on its place alone.
#ifndef TRN_SCATTER_PATTERN_H
#define TRN_SCATTER_PATTERN_H

#include "core/job.h"

enum { TRN_PATTERN_SIDE = 192, TRN_PATTERN_STEPS = 256 };

typedef struct {
    float x, y, rank; // the rank is from 0 to 1
} trn_pattern_point;

typedef struct {
    int32_t count;
    trn_pattern_point *points;         // by y
    float gaps[TRN_PATTERN_STEPS + 1]; // the least distance among the points whose rank is below each step
} trn_pattern;

trn_status trn_make_pattern(trn_job *job, uint64_t key, trn_pattern *pattern);

#endif
