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

static trn_patch_grid patch_grid(const trn_surround *land, int ring) {
    trn_patch_grid grid = {.first = 1};
    for (int i = 0; i <= ring; i++) {
        const int32_t first_spacing = land->side / TRN_FIRST_RING_PATCHES;
        grid.first += grid.per_row * grid.per_row;
        grid.spacing = (int32_t)trn_max(first_spacing >> i, TRN_LEAST_SPACING);
        grid.per_row = land->side / grid.spacing + 1;
        grid.enlargement = (grid.spacing << i) / first_spacing;
    }
    return grid;
}

static const trn_candidate *best_candidate(const trn_ring_work *work, int32_t x, int32_t y, float height, float slope) {
    const trn_exemplar *exemplar = work->exemplar;
    const int32_t middle = work->land->side / 2, spacing = work->grid.spacing;
    const float per_height = 8 / (work->scene->highest - work->scene->lowest + 1e-6f);
    const float per_slope = 0.6f / (exemplar->mean_slope + 1e-6f), woods = wanted_woods(work, x, y);
    uint64_t hash = trn_hash_position((uint64_t)work->grid.enlargement, (x - middle) / spacing, (y - middle) / spacing);
    const trn_candidate *best = exemplar->candidates;
    float least = INFINITY;
    for (uint64_t i = 0; i < (spacing > TRN_LEAST_SPACING ? NEAR_TRIES : FAR_TRIES); i++) {
        const trn_candidate *own = &exemplar->candidates[(hash + i * (hash >> 32 | 1)) % TRN_CANDIDATES];
        float cost = fabsf(own->height - height) * per_height + fabsf(own->slope - slope) * per_slope;
        cost += 1.5f * fabsf(own->woods - woods) + 8 * own->penalty;
        best = cost < least ? own : best;
        least = trn_minf(cost, least);
    }
    return best;
}

// Its middle is the corner (x, y) of the ring's cells, which lies between four of the broad relief's.
static trn_borrowed_patch choose_patch(const trn_ring_work *work, int32_t x, int32_t y) {
    const int32_t half = work->land->side / 2;
    const float cell = trn_ring_cell(work->land, work->ring);
    const float *lower = work->broad + trn_clamp(y / 2, 1, half - 1) * half + trn_clamp(x / 2, 1, half - 1);
    const float *upper = lower - half;
    float rise_east = (lower[0] - lower[-1]) + (upper[0] - upper[-1]);
    float rise_south = (lower[0] - upper[0]) + (lower[-1] - upper[-1]);
    float height = 0.25f * ((lower[0] + lower[-1]) + (upper[0] + upper[-1]));
    float rise = (float)trn_length(rise_east, rise_south), slope = rise / (4 * cell);
    const trn_candidate *best = best_candidate(work, x, y, height, slope);

    trn_borrowed_patch patch = {.cosine = 1 / (float)work->grid.enlargement};
    if (rise > 0) {
        patch.sine = patch.cosine * (rise_east * best->uphill[1] - rise_south * best->uphill[0]) / rise;
        patch.cosine *= (rise_east * best->uphill[0] + rise_south * best->uphill[1]) / rise;
    }
    float east = (float)(x - half) * cell, south = (float)(y - half) * cell;
    patch.east = best->east - (patch.cosine * east - patch.sine * south);
    patch.south = best->south - (patch.sine * east + patch.cosine * south);
    patch.gain = trn_minf((slope + 0.6f * work->exemplar->mean_slope) / (best->slope + 1e-9f), 1);
    return patch;
}

// Along its sides a ring has the patches of the next, so that no straight seam runs between them.
static trn_borrowed_patch patch_at(const trn_ring_work *work, int32_t x, int32_t y) {
    const trn_surround *land = work->land;
    if (work->ring == land->count - 1 || (x % land->side && y % land->side))
        return choose_patch(work, x, y);
    const trn_patch_grid outer = patch_grid(land, work->ring + 1);
    int32_t column = (land->side / 4 + x / 2) / outer.spacing, row = (land->side / 4 + y / 2) / outer.spacing;
    return land->patches[outer.first + row * outer.per_row + column];
}

static trn_status make_ring(trn_job *job, trn_ring_work *work, int ring) {
    const trn_surround *land = work->land;
    const trn_patch_grid grid = patch_grid(land, ring);
    const trn_rect inner = {land->side / 4, land->side / 4, land->side / 2, land->side / 2};
    work->ring = ring;
    work->grid = grid;
    work->hole = ring ? trn_rect_grow(inner, -trn_ring_margin(land)) : (trn_rect){0};
    TRN_TRY(trn_shape_ring(job, work));
#pragma omp parallel for num_threads(job->threads)
    for (int32_t i = 0; i < grid.per_row * grid.per_row; i++)
        land->patches[grid.first + i] =
            patch_at(work, i % grid.per_row * grid.spacing, i / grid.per_row * grid.spacing);
#pragma omp parallel for num_threads(job->threads) schedule(dynamic, 16)
    for (int32_t y = 0; y < land->side; y++)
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
    for (int ring = 0; ring < land->count; ring++)
        for (int32_t i = 0; i < blocks * blocks; i++)
            measure_block(job, land, ring, i % blocks, i / blocks);
    return trn_check_cancelled(job);
}

static void colour_plain(const trn_heightfield *scene, trn_surround *land) {
    // A level with enough cells that some are wholly dry.
    const trn_mip *mip = &scene->mips[TRN_MIP_LEVELS - 1];
    while (mip > scene->mips && (int64_t)mip->width * mip->height < 1000)
        mip--;
    double sums[3] = {0}, total = 0;
    for (int32_t y = 0; y < mip->height; y++) {
        for (int32_t at = mip->first + y * mip->stride, end = at + mip->width; at < end; at++) {
            double weight = scene->heights[at] < scene->sea || scene->normals[at] >> 20 & 15 ? 1e-6 : 1;
            for (int k = 0; k < 3; k++)
                sums[k] += weight * (scene->colours[at] >> 8 * k & 255) / 255;
            total += weight;
        }
    }
    for (int k = 0; k < 3; k++)
        land->plain[k] = (float)(sums[k] * sums[k] / (total * total));
}

// The rings' cells need be no finer than the map's, nor than a few pixels.
static int32_t ring_side(int64_t map_cells, int64_t pixels) {
    int32_t side = LEAST_SIDE;
    while (side < GREATEST_SIDE && side < trn_min(map_cells * 3 / 2, pixels / 3))
        side *= 2;
    return side;
}

double trn_surround_bytes(int64_t pixels, bool has_trees) {
    // The bytes for a cell of one ring, and for all that the rings are made from.
    const double per_ring = has_trees ? 13 : 9, for_work = 20, side = ring_side(GREATEST_SIDE, pixels);
    return side * side * (TRN_MOST_RINGS * per_ring + for_work) + has_trees * 3.0 * TRN_MOST_PLANTED * sizeof(trn_prop);
}

static void lay_out_rings(const trn_heightfield *scene, int64_t pixels, trn_surround *land) {
    const float extent = trn_heightfield_extent(scene);
    land->side = ring_side(trn_max(scene->mips[0].width, scene->mips[0].height), pixels);
    land->cell = FIRST_RING_WIDTH * extent / (float)land->side;
    for (int k = 0; k < 2; k++)
        land->centre[k] = trn_heightfield_span(scene, k) / 2;
    land->count = 1;
    while (land->count < TRN_MOST_RINGS && trn_surround_reach(land) < trn_maxf(FARTHEST, LEAST_MAPS * extent))
        land->count++;
}

static trn_status allocate_rings(trn_job *job, trn_surround *land, trn_ring_work *work) {
    // Interpolation may read a row and a cell past the last.
    const int64_t ring = trn_ring_start(land, 1), cells = ring * land->count + land->side + 1;
    TRN_NEW(job, land->heights, cells);
    TRN_NEW(job, land->looks, cells);
    TRN_NEW(job, land->extremes, cells / TRN_RING_BLOCK / TRN_RING_BLOCK);
    TRN_NEW(job, land->patches, patch_grid(land, land->count).first);
    land->patches[0] = (trn_borrowed_patch){.cosine = 1, .gain = 1};
    TRN_NEW(job, work->broad, ring / 4 + land->side);
    if (work->exemplar->woods) {
        TRN_NEW(job, land->woods, cells);
        TRN_NEW(job, work->sources, ring);
    }
    return TRN_OK;
}

trn_status trn_make_surround(trn_job *job, const trn_props *props, int64_t pixels, trn_heightfield *scene,
                             trn_props *trees) {
    if (scene->rim == 0 || isinf(scene->rim))
        return TRN_OK;
    trn_surround *land;
    trn_exemplar *exemplar;
    trn_tree_lists lists;
    trn_broad_relief relief;
    trn_props planted;
    TRN_NEW(job, land, 1);
    TRN_NEW(job, exemplar, 1);
    lay_out_rings(scene, pixels, land);
    colour_plain(scene, land);
    TRN_TRY(trn_make_exemplar(job, scene, land, props, exemplar, &lists));
    TRN_TRY(trn_fit_broad_relief(job, scene, land, exemplar, &relief));
    trn_ring_work work = {scene, land, exemplar, &relief};
    TRN_TRY(allocate_rings(job, land, &work));
    for (int ring = land->count - 1; ring >= 0; ring--)
        TRN_TRY(make_ring(job, &work, ring));
    TRN_TRY(finish_rings(job, land));
    scene->surround = land;
    TRN_TRY(trn_plant_surround(job, &work, props, &lists, &planted));
    return trn_cluster_props(job, planted.items, planted.count, trees);
}
