// Makes the rings of the surround, from the outermost inward. synthesis.h outlines the method.
#include "core/random.h"
#include "core/samples.h"
#include "render/surround/synthesis.h"

#include <string.h>

// In widths of the map.
static const float FIRST_RING_WIDTH = 1.5f;
// The rings reach at least this far, in metres and in widths of the map, if there may be so many.
static const float FARTHEST = 45000, LEAST_MAPS = 10;
enum { LEAST_SIDE = 128, GREATEST_SIDE = 512 };
// How many candidates are tried for a patch. More would fit better, and bring the same ones too often.
enum { NEAR_TRIES = 48, FAR_TRIES = 16 };

// Woods and open land each span several patches.
static float wanted_woods(const trn_ring_work *work, int32_t x, int32_t y) {
    const double middle = 0.5 * work->land->side, per_cell = (double)(1 << work->ring) / work->land->side;
    const double east = (x - middle) * per_cell, south = (y - middle) * per_cell;
    float mean = work->exemplar->mean_woods;
    if (mean == 0)
        return 0;
    float noise = trn_value_noise(5, 6 * east, 6 * south) + 0.6f * trn_value_noise(6, 1.1 * east, 1.1 * south);
    return (float)trn_clampd(mean + 3 * mean * (1 - mean) * noise, 0, 1);
}

static trn_placed_patch choose_patch(const trn_ring_work *work, int32_t x, int32_t y) {
    const trn_exemplar *exemplar = work->exemplar;
    const int32_t side = work->land->side;
    uint64_t hash = trn_hash_position((uint64_t)trn_max(work->ring - work->level, 0), (x - side / 2) / work->spacing,
                                      (y - side / 2) / work->spacing);
    // The patch's middle is the corner between four of the broad relief's cells.
    const int32_t wide = side / 2;
    const float *lower = work->broad + trn_clamp(y / 2, 1, wide - 1) * wide + trn_clamp(x / 2, 1, wide - 1),
                *upper = lower - wide;
    float east = (lower[0] - lower[-1]) + (upper[0] - upper[-1]),
          south = (lower[0] - upper[0]) + (lower[-1] - upper[-1]);
    float height = 0.25f * ((lower[0] + lower[-1]) + (upper[0] + upper[-1]));
    float rise = (float)trn_length(east, south), slope = rise / (4 * trn_ring_cell(work->land, work->ring));
    float per_height = 8 / (work->scene->highest - work->scene->lowest + 1e-6f);
    float per_slope = 0.6f / (exemplar->mean_slope + 1e-6f), least = INFINITY;
    float woods = wanted_woods(work, x, y);
    const trn_candidate *best = exemplar->candidates;
    for (uint64_t i = 0; i < (work->spacing > TRN_LEAST_SPACING ? NEAR_TRIES : FAR_TRIES); i++) {
        const trn_candidate *own = &exemplar->candidates[(hash + i * (hash >> 32 | 1)) % TRN_CANDIDATES];
        float cost = fabsf(own->height - height) * per_height + fabsf(own->slope - slope) * per_slope;
        cost += 1.5f * fabsf(own->woods - woods) + 8 * own->penalty;
        best = cost < least ? own : best;
        least = trn_minf(cost, least);
    }
    float gain = trn_minf((slope + 0.4f * exemplar->mean_slope) / (best->slope + 1e-9f), 1);
    if (rise == 0)
        return (trn_placed_patch){best->column, best->row, 1, 0, gain};
    return (trn_placed_patch){best->column, best->row, (east * best->uphill[0] + south * best->uphill[1]) / rise,
                              (east * best->uphill[1] - south * best->uphill[0]) / rise, gain};
}

static trn_status make_ring(trn_job *job, trn_ring_work *work, int ring) {
    const trn_surround *land = work->land;
    const trn_exemplar *exemplar = work->exemplar;
    const int32_t side = land->side;
    work->ring = ring;
    work->spacing = side / TRN_FIRST_RING_PATCHES;
    for (work->level = 0; work->level < ring && work->spacing > TRN_LEAST_SPACING; work->level++)
        work->spacing /= 2;
    trn_rect map = {exemplar->left, exemplar->top, exemplar->levels[0].width, exemplar->levels[0].rows};
    trn_rect inner = {side / 4, side / 4, side / 2, side / 2};
    work->hole = ring ? trn_rect_grow(inner, -trn_ring_margin(land)) : trn_rect_grow(map, -1);
    TRN_TRY(trn_shape_ring(job, work));
    int32_t per_row = side / work->spacing + 1;
#pragma omp parallel for num_threads(job->threads)
    for (int32_t i = 0; i < per_row * per_row; i++)
        work->patches[i] = choose_patch(work, i % per_row * work->spacing, i / per_row * work->spacing);
#pragma omp parallel for num_threads(job->threads) schedule(dynamic, 16)
    for (int32_t y = 0; y < side; y++)
        TRN_PICK(job, trn_surround_kernels)->blend_patches(work, y);
    return trn_check_cancelled(job);
}

// A block also holds the extremes of the inner ring's blocks that it covers, which averaging has lost.
static void measure_block(const trn_job *job, const trn_surround *land, int ring, int32_t x, int32_t y) {
    const int32_t blocks = land->side / TRN_RING_BLOCK;
    float *extremes = land->extremes[(ring * blocks + y) * blocks + x];
    float gathered[TRN_RING_BLOCK * TRN_RING_BLOCK];
    const float *first = land->heights + trn_ring_start(land, ring) + ((int64_t)y * land->side + x) * TRN_RING_BLOCK;
    for (int row = 0; row < TRN_RING_BLOCK; row++)
        memcpy(gathered + (int64_t)row * TRN_RING_BLOCK, first + (int64_t)row * land->side,
               sizeof(float[TRN_RING_BLOCK]));
    extremes[0] = INFINITY;
    extremes[1] = -INFINITY;
    trn_extremes(job, gathered, TRN_COUNT(gathered), extremes);
    int32_t inner_x = 2 * x - blocks / 2, inner_y = 2 * y - blocks / 2;
    if (ring == 0 || inner_x < 0 || inner_x >= blocks || inner_y < 0 || inner_y >= blocks)
        return;
    for (int k = 0; k < 4; k++) {
        const float *inner = land->extremes[((ring - 1) * blocks + inner_y + k / 2) * blocks + inner_x + k % 2];
        extremes[0] = trn_minf(inner[0], extremes[0]);
        extremes[1] = trn_maxf(inner[1], extremes[1]);
    }
}

static trn_status finish_rings(trn_job *job, const trn_surround *land) {
    const trn_surround_kernels *kernels = TRN_PICK(job, trn_surround_kernels);
    const int32_t first = land->side / 4 + trn_ring_margin(land) / 2, blocks = land->side / TRN_RING_BLOCK;
    for (int ring = 1; ring < land->count; ring++)
        for (int32_t y = first; y < land->side - first; y++)
            kernels->copy_inner_ring(land, ring, y);
#pragma omp parallel for num_threads(job->threads)
    for (int32_t i = 0; i < land->count * land->side; i++)
        kernels->find_normals(land, i / land->side, i % land->side);
    for (int ring = 0; ring < land->count; ring++)
        for (int32_t i = 0; i < blocks * blocks; i++)
            measure_block(job, land, ring, i % blocks, i / blocks);
    return trn_check_cancelled(job);
}

static void colour_plain(const trn_exemplar *exemplar, trn_surround *land) {
    const trn_exemplar_level *level = &exemplar->levels[TRN_EXEMPLAR_LEVELS - 1];
    for (int k = 0; k < 3; k++) {
        int64_t sum = 0;
        for (int32_t at = 0; at < level->width * level->rows; at++)
            sum += level->colours[at] >> 8 * k & 255;
        float root = (float)sum / (255.0f * (float)(level->width * level->rows));
        land->plain[k] = root * root;
    }
}

static trn_status allocate_rings(trn_job *job, const trn_heightfield *scene, trn_surround *land) {
    const float extent = trn_heightfield_extent(scene);
    // Its cells need be no finer than the map's.
    land->side = LEAST_SIDE;
    while (land->side < GREATEST_SIDE && land->side < trn_max(scene->mips[0].width, scene->mips[0].height) * 3 / 2)
        land->side *= 2;
    land->cell = FIRST_RING_WIDTH * extent / (float)land->side;
    for (int k = 0; k < 2; k++)
        land->centre[k] = trn_heightfield_span(scene, k) / 2;
    land->count = 1;
    while (land->count < TRN_MOST_RINGS && trn_surround_reach(land) < trn_maxf(FARTHEST, LEAST_MAPS * extent))
        land->count++;
    // Interpolation may read a row and a cell past the last.
    int64_t cells = trn_ring_start(land, land->count) + land->side + 1;
    TRN_NEW(job, land->heights, cells);
    TRN_NEW(job, land->colours, cells);
    TRN_NEW(job, land->normals, cells);
    TRN_NEW(job, land->kinds, cells);
    if (scene->textured)
        TRN_NEW(job, land->textured, cells);
    TRN_NEW(job, land->extremes, cells / TRN_RING_BLOCK / TRN_RING_BLOCK);
    return TRN_OK;
}

trn_status trn_make_surround(trn_job *job, const trn_props *props, trn_heightfield *scene, trn_props *new_trees) {
    if (scene->rim == 0 || isinf(scene->rim))
        return TRN_OK;
    trn_surround *land;
    trn_exemplar *exemplar;
    trn_tree_lists trees;
    trn_broad_relief relief;
    trn_props planted;
    TRN_NEW(job, land, 1);
    TRN_NEW(job, exemplar, 1);
    TRN_TRY(allocate_rings(job, scene, land));
    TRN_TRY(trn_make_exemplar(job, scene, land, props, exemplar, &trees));
    TRN_TRY(trn_fit_broad_relief(job, scene, land, exemplar, &relief));
    colour_plain(exemplar, land);
    trn_ring_work work = {scene, land, exemplar, &relief};
    int64_t most_per_row = land->side / TRN_LEAST_SPACING + 1;
    TRN_NEW(job, work.broad, trn_ring_start(land, 1) / 4 + land->side);
    TRN_NEW(job, work.sources, trn_ring_start(land, 1));
    TRN_NEW(job, work.patches, most_per_row * most_per_row);
    for (int ring = land->count - 1; ring >= 0; ring--)
        TRN_TRY(make_ring(job, &work, ring));
    TRN_TRY(trn_join_map(job, scene, land, exemplar));
    TRN_TRY(finish_rings(job, land));
    scene->surround = land;
    TRN_TRY(trn_plant_surround(job, &work, props, &trees, &planted));
    return trn_cluster_props(job, planted.items, planted.count, new_trees);
}
