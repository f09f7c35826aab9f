// Follows paths of light from the eye.
#ifndef TRN_RENDER_TRACED_PATHS_H
#define TRN_RENDER_TRACED_PATHS_H

#include "render/shading/shading.h"
#include "render/traced/denoise.h"
#include "render/traced/geometry.h"

enum { TRN_DOME_SIDE = 64 };

typedef struct {
    const trn_shading *shading;
    trn_geometry geometry;
    int paths, bounces;
    float fill; // the share of the sky that lights what the eye sees, even where something hides it
    // The sky's light on matte surfaces, by a direction's parts east and south, each from -1 to 1.
    float dome[3][TRN_DOME_SIDE * TRN_DOME_SIDE];
    const trn_film *film; // which gets the nearness
    trn_traced_pixel *pixels;
} trn_tracer;

typedef struct {
    void (*fill_dome)(trn_tracer *tracer);
    void (*trace_block)(const trn_job *job, const trn_tracer *tracer, trn_rect pixels);
    // Whether fire has eaten a face away at a place in the scene.
    bool (*is_hole)(const trn_prop_view *view, const trn_prop *prop, uint32_t details, const float normal[3],
                    const float at[3]);
} trn_path_kernels;

TRN_DECLARE_KERNELS(trn_path_kernels);

#endif
