#ifndef TRN_WATER_STREAM_KERNELS_H
#define TRN_WATER_STREAM_KERNELS_H

#include "simd/dispatch.h"

typedef struct {
    // An implicit step of diffusion down `count` columns, each `length` long. `number` is D·Δt/Δx². Cells at or below
    // the sea and at both ends keep their heights, and voids are walls. `spare` holds 2·`length` of the widest vectors.
    void (*diffuse)(float *height, int64_t count, int64_t length, int64_t stride, float number, float sea,
                    float *spare);
    // Each value of 0 or more becomes factor · value^exponent.
    void (*power)(float *values, int64_t count, float exponent, float factor);
    // Where streams alone would need a steep slope to keep up with the uplift, debris flows add to their power. A plain
    // limit on the slope would leave bare facets there, with no gullies. `needed` is the power that holds the least
    // steep slope at an uplift of 1, and `uplift` is NULL where it is 1 throughout.
    void (*add_debris_flows)(float *power, const float *uplift, int64_t count, float needed);
} trn_stream_kernels;
TRN_DECLARE_KERNELS(trn_stream_kernels);

#endif
