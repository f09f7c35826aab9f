#ifndef TRN_CORE_SAMPLE_KERNELS_H
#define TRN_CORE_SAMPLE_KERNELS_H

#include "core/samples.h"
#include "simd/dispatch.h"

typedef struct {
    void (*decode)(trn_coding coding, const void *samples, int64_t count, float *values);
    int64_t (*encode)(trn_coding coding, const float *values, int64_t count, void *samples);
    // Turns values outside `low` to `high`, and those equal to one of the four `marks`, into voids.
    void (*void_out)(float *values, int64_t count, float low, float high, const float marks[4]);
    // Widens `extremes` to hold every value, and returns the number of voids.
    int64_t (*extremes)(const float *values, int64_t count, float extremes[2]);
} trn_sample_kernels;

TRN_DECLARE_KERNELS(trn_sample_kernels);

#endif
