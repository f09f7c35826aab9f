// From depths to colours, in linear light.
#ifndef TRN_RENDER_SHADING_H
#define TRN_RENDER_SHADING_H

#include "render/raster.h"

static const float TRN_SKYLIGHT[3] = {0.27f, 0.37f, 0.56f};

typedef struct {
    const trn_scene *scene;
    trn_camera camera;
    bool overhead; // a map: sample (0, 0) has its corner at `corner`, and each is `step` metres
    float corner[2], step[2];
    int samples; // along a side of a pixel
    float to_sun[3], sunlight[3];
    float occlusion, exposure, haze; // `haze` is per metre
    float wave;                      // the length of the longest waves, m
} trn_shading;

typedef struct {
    // Adds a row of samples, from (x, y), to the sums of red, green and blue, each TRN_BIN_W long. `props` has the
    // light of instances likewise, or 0 where none is seen; it may be NULL.
    void (*shade_row)(const trn_shading *shading, int64_t x, int64_t y, int64_t count, const float *nearness,
                      const float *props, float *sums);
    // Turns one channel's sums into `count` pixels.
    void (*resolve)(const trn_shading *shading, const float *sums, int64_t x, int64_t y, int64_t count,
                    uint8_t *pixels);
    void (*hillshade)(const float *heights, int64_t stride, int64_t count, const float per_cell[2],
                      const float to_sun[3], uint8_t *pixels);
} trn_shading_kernels;

TRN_DECLARE_KERNELS(trn_shading_kernels);

#endif
