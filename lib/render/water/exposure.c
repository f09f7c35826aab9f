// How exposed the sea is to waves, so that bays and lagoons lie calm. Waves come in from each of the map's four edges,
// and spread sideways as they go. Land stops them, shallows wear them down, and they grow again over a long fetch.
// Lengths are metres.
#include "render/water/water.h"

enum { MOST_CELLS_A_SIDE = 160 };
// The fetch over which waves grow to their full size, and the way over shoals that halves them.
static const float FULL_FETCH = 20000, SHOAL_HALVING = 120, SHOAL_DEPTH = 0.8f;
// The share that the wind raises even on a pond.
static const float LEAST_EXPOSURE = 0.1f;

// Sends waves along `axis` from its start, or from its end. `lines` is scratch space for two lines with a cell more
// at each end.
static void sweep(const trn_heightfield *scene, const trn_mip *mip, int axis, bool from_end, float *lines,
                  trn_exposure *exposure) {
    int64_t count = axis ? mip->height : mip->width, across = axis ? mip->width : mip->height;
    float step = 1 / exposure->per_metre[axis], growth = trn_minf(step / FULL_FETCH, 1);
    float over_shoals = (float)trn_exp2(-fmin(step / SHOAL_HALVING, 1));
    for (int64_t i = 0; i < 2 * (across + 2); i++)
        lines[i] = 1;
    for (int64_t i = 0; i < count; i++) {
        const float *before = lines + i % 2 * (across + 2);
        float *after = lines + (i + 1) % 2 * (across + 2);
        int64_t along = from_end ? count - 1 - i : i;
        for (int64_t j = 0; j < across; j++) {
            int64_t x = axis ? j : along, y = axis ? along : j;
            float depth = scene->sea - scene->heights[mip->first + y * mip->stride + x];
            float arriving = (before[j] + before[j + 1] + before[j + 2]) / 3;
            float kept = depth < SHOAL_DEPTH ? over_shoals : 1;
            exposure->shares[y * mip->width + x] += arriving;
            after[j + 1] = depth > 0 ? kept * (arriving + growth * (1 - arriving)) : 0;
        }
    }
}

trn_status trn_find_exposure(trn_job *job, const trn_heightfield *scene, trn_exposure *exposure) {
    int level = 0;
    while (level < TRN_MIP_LEVELS - 1 &&
           trn_max(scene->mips[level].width, scene->mips[level].height) > MOST_CELLS_A_SIDE)
        level++;
    const trn_mip *mip = &scene->mips[level];
    float scale = 1 / (float)(1 << level), first = 0.5f * scale - 0.5f, *lines;
    *exposure = (trn_exposure){mip->width, mip->height, {scale / scene->cell_x, scale / scene->cell_y}, {first, first}};
    int64_t cells = (int64_t)mip->width * mip->height;
    TRN_NEW(job, exposure->shares, cells + mip->width + 1);
    TRN_NEW(job, lines, 2 * (trn_max(mip->width, mip->height) + 2));
    for (int way = 0; way < 4; way++)
        sweep(scene, mip, way / 2, way % 2, lines, exposure);
    // A straight, open coast gets all the waves of about one edge.
    for (int64_t at = 0; at < cells; at++)
        exposure->shares[at] = trn_minf(LEAST_EXPOSURE + 1.3f * exposure->shares[at], 1);
    trn_free(job, lines);
    return TRN_OK;
}
