// A min-max quadtree of the scene's heights, and the ground around the map, which mirrors it and fades to a base level.
// Positions are the scene's, in metres.
#include "core/samples.h"
#include "render/heightfield/heightfield.h"

#include <string.h>

static void measure_node(const trn_job *job, const trn_heightfield *scene, int level, int64_t x, int64_t y) {
    float *extremes = scene->tree[level].extremes[y * scene->tree[level].width + x];
    extremes[0] = INFINITY;
    extremes[1] = -INFINITY;
    if (level == 0) {
        trn_rect cells = trn_rect_overlap((trn_rect){x * TRN_CHUNK, y * TRN_CHUNK, TRN_CHUNK + 1, TRN_CHUNK + 1},
                                          (trn_rect){0, 0, scene->mips[0].width, scene->mips[0].height});
        float gathered[(TRN_CHUNK + 1) * (TRN_CHUNK + 1)];
        for (int64_t row = 0; row < cells.h; row++)
            memcpy(gathered + row * cells.w, scene->heights + (cells.y + row) * scene->mips[0].stride + cells.x,
                   (size_t)cells.w * sizeof(float));
        trn_extremes(job, gathered, cells.w * cells.h, extremes);
        return;
    }
    const trn_quadtree_level *below = &scene->tree[level - 1];
    for (int k = 0; k < 4; k++) {
        const float *child = below->extremes[trn_min(2 * y + k / 2, below->height - 1) * below->width +
                                             trn_min(2 * x + k % 2, below->width - 1)];
        extremes[0] = trn_minf(child[0], extremes[0]);
        extremes[1] = trn_maxf(child[1], extremes[1]);
    }
}

static trn_status build_quadtree(trn_job *job, trn_heightfield *scene) {
    for (int level = 0; level == 0 || scene->tree[level - 1].width * scene->tree[level - 1].height > 1; level++) {
        trn_quadtree_level *nodes = &scene->tree[level];
        nodes->width = trn_max(trn_ceil_div(scene->mips[0].width - 1, (int64_t)TRN_CHUNK << level), 1);
        nodes->height = trn_max(trn_ceil_div(scene->mips[0].height - 1, (int64_t)TRN_CHUNK << level), 1);
        TRN_NEW(job, nodes->extremes, nodes->width * nodes->height);
#pragma omp parallel for num_threads(job->threads) if (level == 0)
        for (int64_t i = 0; i < nodes->width * nodes->height; i++)
            if (!trn_is_cancelled(job))
                measure_node(job, scene, level, i % nodes->width, i / nodes->width);
        TRN_TRY(trn_check_cancelled(job));
        scene->tree_depth = level + 1;
    }
    return TRN_OK;
}

// The plain has the colour of the low ground.
static void colour_plain(trn_heightfield *scene) {
    double sums[4] = {0};
    for (int i = 0; i < 64 * 64; i++) {
        int row = i / 64;
        int64_t at = trn_heightfield_cell(scene, trn_heightfield_span(scene, 0) * (i % 64 / 63.0),
                                          trn_heightfield_span(scene, 1) * (row / 63.0));
        double weight =
            scene->heights[at] < scene->sea
                ? 0
                : trn_exp2(8 * (scene->lowest - scene->heights[at]) / (scene->highest - scene->lowest + 1e-3));
        for (int k = 0; k < 4; k++)
            sums[k] += weight * (k < 3 ? (scene->colours[at] >> 8 * k & 255) / 255.0 : 1);
    }
    for (int k = 0; k < 3; k++)
        scene->plain[k] = (float)(sums[k] * sums[k] / (sums[3] * sums[3] + 1e-30));
}

trn_status trn_build_relief(trn_job *job, int surround, trn_heightfield *scene) {
    const trn_mip *mip = &scene->mips[0];
    float highest = -INFINITY;
    for (int64_t y = 0; y < mip->height; y++)
        for (int64_t x = 0; x < mip->width; x += y == 0 || y == mip->height - 1 || mip->width == 1 ? 1 : mip->width - 1)
            highest = trn_maxf(trn_heightfield_height(scene, x, y), highest);
    scene->base =
        isinf(scene->sea) ? scene->lowest : trn_minf(scene->lowest, scene->sea - 0.2f * (scene->highest - scene->sea));
    // A lone mountain would be seen again in the mirrored land around it.
    bool is_alone = !isinf(scene->sea) || highest < scene->lowest + 0.15f * (scene->highest - scene->lowest);
    if (surround == TRN_SURROUND_MIRROR)
        scene->rim = INFINITY;
    else if (highest < scene->sea)
        scene->rim = 0;
    else
        scene->rim = (is_alone ? 0.3f : 2.2f) * trn_heightfield_extent(scene);
    colour_plain(scene);
    return build_quadtree(job, scene);
}

// Mirrors a column or row onto the map.
static int64_t folded(int64_t index, int64_t count) {
    int64_t last = trn_max(count - 1, 1), place = trn_modulo(index, 2 * last);
    return trn_min(place > last ? 2 * last - place : place, count - 1);
}

float trn_heightfield_fade(const trn_heightfield *scene, double x, double y) {
    double east = x - trn_clampd(x, 0, trn_heightfield_span(scene, 0)),
           south = y - trn_clampd(y, 0, trn_heightfield_span(scene, 1));
    return (float)(1 - trn_smoothstep(0, scene->rim + 1e-3, sqrt(east * east + south * south)));
}

float trn_land_height(const trn_heightfield *scene, int64_t column, int64_t row) {
    float height =
        trn_heightfield_height(scene, folded(column, scene->mips[0].width), folded(row, scene->mips[0].height));
    float fade = trn_heightfield_fade(scene, (double)column * scene->cell_x, (double)row * scene->cell_y);
    return height - (1 - fade) * (height - scene->base);
}

// The nodes of a level under a span of cells that is mirrored onto the map.
static void folded_span(int64_t first, int64_t side, int64_t count, int64_t nodes, int64_t span[2]) {
    int64_t last = trn_max(count - 1, 1), from = folded(first, count), to = folded(first + side, count);
    span[0] = trn_floor_div(first, 2 * last) != trn_floor_div(first + side - 1, 2 * last) ? 0 : trn_min(from, to);
    span[1] = trn_floor_div(first - last, 2 * last) != trn_floor_div(first + side - 1 - last, 2 * last)
                  ? last
                  : trn_max(from, to);
    span[0] = trn_min(span[0] / side, nodes - 1);
    span[1] = trn_clamp((span[1] - 1) / side, span[0], nodes - 1);
}

void trn_node_heights(const trn_heightfield *scene, int level, int64_t x, int64_t y, float extremes[2]) {
    const trn_quadtree_level *nodes = &scene->tree[trn_min(level, scene->tree_depth - 1)];
    int64_t side = (int64_t)TRN_CHUNK << level, columns[2], rows[2];
    folded_span(x * side, side, scene->mips[0].width, nodes->width, columns);
    folded_span(y * side, side, scene->mips[0].height, nodes->height, rows);
    extremes[0] = INFINITY;
    extremes[1] = -INFINITY;
    for (int64_t row = rows[0]; row <= rows[1]; row++) {
        for (int64_t column = columns[0]; column <= columns[1]; column++) {
            extremes[0] = trn_minf(nodes->extremes[row * nodes->width + column][0], extremes[0]);
            extremes[1] = trn_maxf(nodes->extremes[row * nodes->width + column][1], extremes[1]);
        }
    }
    if (x >= 0 && y >= 0 && (x + 1) * side < scene->mips[0].width && (y + 1) * side < scene->mips[0].height)
        return;
    float least = 1,
          most =
              trn_heightfield_fade(scene, trn_clampd(0, (double)(x * side), (double)((x + 1) * side)) * scene->cell_x,
                                   trn_clampd(0, (double)(y * side), (double)((y + 1) * side)) * scene->cell_y);
    for (int k = 0; k < 4; k++) {
        int below = k / 2;
        least = trn_minf(trn_heightfield_fade(scene, (double)((x + k % 2) * side) * scene->cell_x,
                                              (double)((y + below) * side) * scene->cell_y),
                         least);
    }
    extremes[0] = scene->base + (extremes[0] - scene->base) * least;
    extremes[1] = scene->base + (extremes[1] - scene->base) * most;
}
