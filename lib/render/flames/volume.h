// Draws the blobs over the film, and then what the eye adds to fire: shimmer and glare.
#ifndef TRN_RENDER_FLAMES_VOLUME_H
#define TRN_RENDER_FLAMES_VOLUME_H

#include "render/flames/state.h"

// The glare and the hot air have a texel for each square of this many pixels a side.
enum { TRN_GLARE_TEXEL = 4 };
// The red of the flames, and then that blurred; how strongly the air shimmers, and that times its nearness.
enum { TRN_GLARE, TRN_WIDE_GLARE, TRN_HOT_AIR, TRN_HOT_AIR_NEARNESS, TRN_GLARE_PLANES };

typedef struct {
    int32_t width, height;
    float *planes[TRN_GLARE_PLANES];
} trn_glare;

typedef struct {
    trn_rect rect;
    const int32_t *blobs; // sorted as trn_bin_blobs sorts them
    int64_t count;
} trn_blob_tile;

typedef struct {
    size_t scratch_size;
    void (*draw_tile)(const trn_job *job, const trn_flames *flames, const trn_blob_tile *tile, void *scratch,
                      const trn_film *film, const trn_glare *glare);
} trn_volume_kernels;

typedef struct {
    // `still` is a copy of the film's colours, or NULL if no air shimmers.
    void (*finish_row)(const trn_flames *flames, const trn_glare *glare, const trn_film *still, const trn_film *film,
                       int32_t y);
} trn_glare_kernels;

TRN_DECLARE_KERNELS(trn_volume_kernels);
TRN_DECLARE_KERNELS(trn_glare_kernels);

trn_status trn_glare_new(trn_job *job, const trn_film *film, trn_glare *glare);
trn_status trn_add_glare(trn_job *job, const trn_flames *flames, const trn_glare *glare, const trn_film *film);

#endif
