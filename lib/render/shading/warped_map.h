// The axes of a square map whose texels are finest at one place, such as under the camera. Lengths are metres.
#ifndef TRN_RENDER_SHADING_WARPED_MAP_H
#define TRN_RENDER_SHADING_WARPED_MAP_H

#include "core/rect.h"
#include "simd/dispatch.h"

enum { TRN_LARGEST_WARPED_MAP = 512 };

// Texels are evenly spaced in log2(1 + distance from the centre / scale), which is negative before the centre.
typedef struct {
    float centre, per_scale, first, texels_per_unit;
    float places[TRN_LARGEST_WARPED_MAP + TRN_MAX_LANES]; // of the texels
} trn_map_axis;

void trn_set_map_axis(trn_map_axis *axis, int side, float centre, float scale, float low, float high);

// The texels that lie within a distance of a place, along each axis.
trn_rect trn_texels_near(const trn_map_axis axes[2], int side, const float at[2], float distance);

#endif
