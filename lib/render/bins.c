// Picks the chunks to draw from a quadtree, and lists them for each tile that they may touch.
#include <string.h>

#include "render/raster.h"

typedef struct {
    const trn_scene *scene;
    const trn_camera *camera;
    double quad;
    trn_bins *bins;
} picker;

typedef struct {
    double low[3], high[3];
} box;

static box node_box(const trn_scene *scene, int level, int64_t x, int64_t y) {
    const trn_tree_level *nodes = &scene->tree[level];
    const float *extremes = nodes->extremes[y * nodes->width + x];
    int64_t side = (int64_t)TRN_CHUNK << level;
    return (box){{(double)(x * side) * scene->cell_x, (double)(y * side) * scene->cell_y, extremes[0]},
                 {(double)trn_min((x + 1) * side, scene->mips[0].width - 1) * scene->cell_x,
                  (double)trn_min((y + 1) * side, scene->mips[0].height - 1) * scene->cell_y, extremes[1]}};
}

static bool is_fine_enough(const picker *pick, int level, int64_t x, int64_t y) {
    box bounds = node_box(pick->scene, level, x, y);
    double squared = 0,
           quad = ldexp(fmaxf(pick->scene->cell_x, pick->scene->cell_y), level) * pick->camera->focal / pick->quad;
    for (int k = 0; k < 3; k++) {
        double gap = pick->camera->eye[k] - trn_clampd(pick->camera->eye[k], bounds.low[k], bounds.high[k]);
        squared += gap * gap;
    }
    return level == 0 || quad * quad <= squared;
}

// By how many levels the chunk that covers a node is coarser than that node.
static int32_t coarseness(const picker *pick, int level, int64_t x, int64_t y) {
    if (x < 0 || y < 0 || x >= pick->scene->tree[level].width || y >= pick->scene->tree[level].height)
        return 0;
    int32_t above = pick->scene->tree_depth - 1 - level;
    while (above > 0 && !is_fine_enough(pick, level + above, x >> above, y >> above))
        above--;
    return (int32_t)trn_min(above, 4);
}

// The tiles that a box may touch. One that reaches behind the eye may touch any, unless it lies wholly to one side.
static trn_rect bins_of(const picker *pick, const box *bounds) {
    const trn_camera *camera = pick->camera;
    double low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY}, seen[3],
           centre[2] = {camera->centre_x, camera->centre_y};
    int behind = 0, outside = 15;
    for (int corner = 0; corner < 8; corner++) {
        double point[3];
        for (int k = 0; k < 3; k++)
            point[k] = corner >> k & 1 ? bounds->high[k] : bounds->low[k];
        trn_camera_see(camera, point, seen);
        behind += seen[2] < camera->near;
        int sides = 0;
        for (int k = 0; k < 2; k++) {
            sides |= ((seen[k] * camera->focal < -(centre[k] + 1) * seen[2]) |
                      (seen[k] * camera->focal > (centre[k] + 1) * seen[2]) << 1)
                     << 2 * k;
            double place =
                trn_clampd(centre[k] + camera->focal * seen[k] / fmax(seen[2], camera->near), -2, 2 * centre[k] + 2);
            low[k] = fmin(low[k], place);
            high[k] = fmax(high[k], place);
        }
        outside &= sides;
    }
    if (behind == 8 || outside)
        return (trn_rect){0};
    trn_rect samples =
        trn_rect_between((int64_t)low[0] - 1, (int64_t)low[1] - 1, (int64_t)high[0] + 2, (int64_t)high[1] + 2);
    return behind ? pick->bins->bins
                  : trn_rect_overlap(trn_rect_blocks(samples, TRN_BIN_W, TRN_BIN_H), pick->bins->bins);
}

static trn_status add_chunk(trn_job *job, trn_bins *bins, trn_chunk chunk) {
    if (bins->count == bins->capacity) {
        trn_chunk *chunks;
        bins->capacity = 4 * bins->capacity + 1024;
        TRN_NEW(job, chunks, bins->capacity);
        if (bins->chunks)
            memcpy(chunks, bins->chunks, (size_t)bins->count * sizeof *chunks);
        trn_free(job, bins->chunks);
        bins->chunks = chunks;
    }
    bins->chunks[bins->count++] = chunk;
    return TRN_OK;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
static trn_status pick_chunks(trn_job *job, const picker *pick, int level, int64_t x, int64_t y) {
    const trn_scene *scene = pick->scene;
    const trn_tree_level *nodes = &scene->tree[level];
    if (x >= nodes->width || y >= nodes->height)
        return TRN_OK;
    box bounds = node_box(scene, level, x, y);
    if (x == 0 || y == 0 || x == nodes->width - 1 || y == nodes->height - 1)
        bounds.low[2] = scene->base;
    trn_rect touched = bounds.high[2] < scene->sea ? (trn_rect){0} : bins_of(pick, &bounds);
    if (trn_rect_empty(touched))
        return TRN_OK;
    if (is_fine_enough(pick, level, x, y))
        return add_chunk(job, pick->bins,
                         (trn_chunk){(int32_t)(x * TRN_CHUNK << level),
                                     (int32_t)(y * TRN_CHUNK << level),
                                     level,
                                     {coarseness(pick, level, x - 1, y), coarseness(pick, level, x + 1, y),
                                      coarseness(pick, level, x, y - 1), coarseness(pick, level, x, y + 1)},
                                     touched});
    for (int k = 0; k < 4; k++)
        TRN_TRY(pick_chunks(job, pick, level - 1, 2 * x + k % 2, 2 * y + k / 2));
    return TRN_OK;
}

trn_status trn_bin_terrain(trn_job *job, const trn_scene *scene, const trn_camera *camera, double quad,
                           trn_bins *bins) {
    *bins = (trn_bins){.bins = trn_rect_blocks((trn_rect){0, 0, camera->width, camera->height}, TRN_BIN_W, TRN_BIN_H)};
    TRN_TRY(pick_chunks(job, &(picker){scene, camera, quad, bins}, scene->tree_depth - 1, 0, 0));
    int64_t count = trn_rect_cells(bins->bins);
    TRN_NEW(job, bins->starts, count + 1);
    // The first pass counts to each list's end, and the second fills it back to its start.
    for (int pass = 0; pass < 2; pass++) {
        for (int32_t i = 0; i < bins->count; i++) {
            for (int64_t k = 0; k < trn_rect_cells(bins->chunks[i].bins); k++) {
                trn_rect bin = trn_rect_block(bins->chunks[i].bins, k, 1, 1);
                int64_t *start = &bins->starts[bin.y * bins->bins.w + bin.x];
                if (pass)
                    bins->lists[--*start] = i;
                else
                    ++*start;
            }
        }
        for (int64_t bin = 1; !pass && bin <= count; bin++)
            bins->starts[bin] += bins->starts[bin - 1];
        if (!pass)
            TRN_NEW(job, bins->lists, bins->starts[count]);
    }
    return TRN_OK;
}
