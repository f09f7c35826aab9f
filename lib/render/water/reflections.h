// What water reflects of the rest of the picture.
#ifndef TRN_RENDER_WATER_REFLECTIONS_H
#define TRN_RENDER_WATER_REFLECTIONS_H

#include "render/shading/shading.h"

// Water that mirrors less than this share of the light gets no reflections.
#define TRN_FAINTEST_MIRROR 0.01f

typedef struct {
    // A row of what the water reflects: red, green, blue and coverage, which is -1 where it was not traced. `camera` is
    // in pixels, and `skyline` has each column's first row that is neither sky nor water. `shut_in` is how sure it is,
    // from 0 to 1, that the land goes on above the picture there.
    void (*trace_row)(const trn_film *film, const trn_camera *camera, const int32_t *skyline, const float *shut_in,
                      int32_t y, const trn_film *reflection);
    void (*add_reflections)(const trn_film *film, const trn_film *reflection, int32_t y);
} trn_reflection_kernels;

TRN_DECLARE_KERNELS(trn_reflection_kernels);

trn_status trn_add_reflections(trn_job *job, const trn_shading *shading, const trn_film *film);

#endif
