// A square of fine relief that repeats, with mip levels: the detail of a kind of ground, or a band of waves. Each level
// has a row and a column more, which repeat the first.
#ifndef TRN_RENDER_GROUND_RELIEF_MAP_H
#define TRN_RENDER_GROUND_RELIEF_MAP_H

#include "core/job.h"
#include "simd/dispatch.h"

enum { TRN_RELIEF_LEVELS = 8, TRN_HEIGHT_BITS = 12, TRN_SLOPE_BITS = 10 };
// The greatest height and slope that a map holds, either way, and the greatest factor of a colour.
#define TRN_TALLEST_RELIEF 64.0f
#define TRN_STEEPEST_RELIEF 4.0f
#define TRN_BRIGHTEST_RELIEF 4.0f

typedef struct {
    int32_t side;       // a power of two, of at least 128
    int32_t firsts[16]; // where each level starts; written twice, for v_lookup8
    uint32_t *shapes;   // the height, and then its slopes along the rows and down the columns
    uint32_t *looks;    // factors of red, green and blue, and the sky's share, a byte each; may be NULL
} trn_relief_map;

// They share one allocation, since the pages of a large one cost nothing until they are written.
trn_status trn_new_relief_maps(trn_job *job, int32_t side, bool has_looks, int count, trn_relief_map *maps);

// A height is stored as (height - `mean`) · `per_height`, and a slope as the rise in a texel · `per_rise`.
typedef struct {
    const float *heights;
    float mean, per_height, per_rise;
    const float *colours[3]; // for a map with looks
    float per_colour[3];
} trn_relief_source;

void trn_fill_relief_map(const trn_job *job, const trn_relief_source *source, const trn_relief_map *map);

typedef struct {
    void (*pack)(const trn_relief_source *source, const trn_relief_map *map);
} trn_relief_map_kernels;

TRN_DECLARE_KERNELS(trn_relief_map_kernels);

#endif
