#ifndef TRN_GRID_GRID_KERNELS_H
#define TRN_GRID_GRID_KERNELS_H

#include "core/samples.h"
#include "simd/dispatch.h"

// Result i is the sum over taps t of weights[t · stride + i] · values[first[i] - origin + t].
typedef struct {
    const int32_t *first;
    const float *weights;
    int64_t stride, count;
    int32_t origin;
} trn_taps;

// Rows are padded to whole vectors.
typedef struct {
    // sums += weight · values. With `weights`, voids are left out, and the weight of the rest is added there.
    void (*add_weighted)(const float *values, int64_t count, float weight, float *sums, float *weights);
    void (*apply_taps)(const float *values, const trn_taps *taps, int64_t count, float *results);
} trn_grid_kernels;

TRN_DECLARE_KERNELS(trn_grid_kernels);

#endif
