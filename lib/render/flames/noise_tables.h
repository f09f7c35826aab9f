// Two tables of noise in three dimensions that repeat. A texel has four channels, in its bytes 0, 2, 1 and 3, of which
// 128 stands for 0.
#ifndef TRN_RENDER_FLAMES_NOISE_TABLES_H
#define TRN_RENDER_FLAMES_NOISE_TABLES_H

#include "core/job.h"

enum {
    TRN_NOISE_PERIOD = 32,
    TRN_NOISE_SIDE = TRN_NOISE_PERIOD + 1, // the last texel repeats the first
    TRN_NOISE_TEXELS = TRN_NOISE_SIDE * TRN_NOISE_SIDE * TRN_NOISE_SIDE,
    TRN_NOISE_FEATURE = 8, // texels across a swirl or a billow
    TRN_SWIRL_STEPS = 42,  // in a standard deviation
    TRN_BILLOW_STEPS = 120 // in the width of a billow, and in its square
};

typedef struct {
    bool is_filled;
    // Four smooth noises with a mean of 0.
    uint32_t swirls[TRN_NOISE_TEXELS];
    // The way from the middle of the nearest billow along each axis, and then its squared length.
    uint32_t billows[TRN_NOISE_TEXELS];
} trn_flame_noise;

void trn_fill_flame_noise(const trn_job *job, trn_flame_noise *noise);

#endif
