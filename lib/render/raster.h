// From the terrain to depths: chunks at the detail that their distance calls for, binned into tiles of the picture.
#ifndef TRN_RENDER_RASTER_H
#define TRN_RENDER_RASTER_H

#include "render/camera.h"

// In samples. A tile holds whole pixels at 1 to 4 samples a side, and whole vectors.
enum { TRN_BIN_W = 192, TRN_BIN_H = 96 };

// TRN_CHUNK quads a side, each 1 << level cells wide.
typedef struct {
    int32_t x, y, level;
    int32_t coarser[4]; // by how many levels the neighbours to the west, east, north and south are
    trn_rect bins;
} trn_chunk;

typedef struct {
    trn_rect bins;
    trn_chunk *chunks;
    int64_t count, capacity;
    int64_t *starts; // of each bin's list, and one more for the end
    int32_t *lists;
} trn_bins;

// `quad` is the greatest size of a quad in the picture, in samples.
trn_status trn_bin_terrain(trn_job *job, const trn_scene *scene, const trn_camera *camera, double quad, trn_bins *bins);

typedef struct {
    // Keeps the greatest 1 / depth for each sample of `tile` in `nearness`, whose rows are TRN_BIN_W long.
    void (*draw_chunk)(const trn_scene *scene, const trn_camera *camera, const trn_chunk *chunk, trn_rect tile,
                       float *nearness);
} trn_raster_kernels;

TRN_DECLARE_KERNELS(trn_raster_kernels);

#endif
