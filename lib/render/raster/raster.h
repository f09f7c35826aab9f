// From the terrain to depths: chunks at the detail that their distance calls for, binned into tiles of the picture.
#ifndef TRN_RENDER_RASTER_RASTER_H
#define TRN_RENDER_RASTER_RASTER_H

#include "render/raster/camera.h"

// In samples. A tile holds whole pixels at 1 to 4 samples a side, and whole vectors.
enum { TRN_BIN_W = 192, TRN_BIN_H = 96, TRN_BIN = TRN_BIN_W * TRN_BIN_H };

typedef struct {
    double low[3], high[3];
} trn_box;

// The samples that a box may touch. One that reaches behind the eye may touch any, unless it lies wholly to one side.
trn_rect trn_screen_bounds(const trn_camera *camera, const trn_box *box);

// For each tile, the items that may touch it, in their order.
typedef struct {
    int64_t *starts; // of each tile's list, and one more for the end
    int32_t *lists;
} trn_bins;

// Each item starts with its screen bounds, a trn_rect.
trn_status trn_fill_bins(trn_job *job, const trn_camera *camera, const void *items, size_t item_size, int64_t count,
                         trn_bins *bins);

static inline trn_rect trn_tiles_of(const trn_camera *camera) {
    return trn_rect_blocks((trn_rect){0, 0, camera->width, camera->height}, TRN_BIN_W, TRN_BIN_H);
}

// East, south and up, for TRN_CHUNK + 1 rows of as many vertices. Each quad is split from its first vertex to its last.
typedef struct {
    _Alignas(64) float at[3][(TRN_CHUNK + 1) * (TRN_CHUNK + 1) / TRN_MAX_LANES * TRN_MAX_LANES + TRN_MAX_LANES];
} trn_chunk_vertices;

// TRN_CHUNK quads a side, each 2 to the power of `level` cells wide. Near the eye that is negative.
typedef struct {
    trn_rect screen_bounds;
    int32_t x, y, level;                // the first two count chunks of its level
    float spread;                       // the width of the finest quads, as a share of their distance from the eye
    int32_t coarser[4];                 // by how many levels the neighbours to the west, east, north and south are
    const trn_chunk_vertices *vertices; // if they are worth keeping from tile to tile, or NULL
} trn_chunk;

typedef struct {
    trn_chunk *chunks;
    int64_t count, capacity;
    trn_bins bins;
} trn_chunks;

// `quad` is the greatest size of a quad in the picture, in samples.
trn_status trn_bin_terrain(trn_job *job, const trn_heightfield *scene, const trn_camera *camera, double quad,
                           trn_chunks *chunks);

// The chunks all around the eye, which are coarser outside the view. They are not binned.
trn_status trn_pick_all_chunks(trn_job *job, const trn_heightfield *scene, const trn_camera *camera, double quad,
                               trn_chunks *chunks);

typedef struct {
    void (*place_vertices)(const trn_heightfield *scene, const trn_camera *camera, const trn_chunk *chunk,
                           trn_chunk_vertices *vertices);
    // Keeps the greatest 1 / depth for each sample of `tile` in `nearness`, whose rows are TRN_BIN_W long.
    void (*draw_chunk)(const trn_heightfield *scene, const trn_camera *camera, const trn_chunk *chunk, trn_rect tile,
                       float *nearness);
} trn_raster_kernels;

TRN_DECLARE_KERNELS(trn_raster_kernels);

#endif
