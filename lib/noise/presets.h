// What the generator's set-up and its kernels share.
#ifndef TRN_NOISE_PRESETS_H
#define TRN_NOISE_PRESETS_H

#include "grid/fractal.h"
#include "noise/generate.h"

// A preset makes a shape without units, which is 0 at the shore. The rest turns that into metres.
typedef struct {
    trn_preset preset;
    const trn_noise_kernels *noise;
    double width, height; // of the map at the origin, in metres
    double spacing_x, spacing_y;
    trn_fractal warp_x, warp_y, broad, coast, ground;
    float warp, shore;
    float offset, scale;  // metres = (shape - offset) · scale
    float floor, ceiling; // which heights approach and never pass
    float terrace, terrace_strength;
} trn_landform;

typedef struct {
    // `patch` is warped in place.
    void (*shape)(const trn_landform *form, trn_patch *patch, float values[TRN_PATCH]);
    void (*to_metres)(const trn_landform *form, float values[TRN_PATCH]);
} trn_preset_kernels;

TRN_DECLARE_KERNELS(trn_preset_kernels);

#endif
