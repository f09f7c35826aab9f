// A min-max quadtree of the scene's heights, and the heights around the map: those of the surround, of a mirror
// image, or of an island's sea floor. Positions are the scene's, in metres.
#include "core/samples.h"
#include "render/surround/rings.h"

#include <string.h>

// In widths of the map: how far past its edge it blends into the surround.
static const float RIM = 0.015f;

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

trn_status trn_build_relief(trn_job *job, int surround, trn_heightfield *scene) {
    const trn_mip *mip = &scene->mips[0];
    float highest = -INFINITY;
    for (int64_t y = 0; y < mip->height; y++)
        for (int64_t x = 0; x < mip->width; x += y == 0 || y == mip->height - 1 || mip->width == 1 ? 1 : mip->width - 1)
            highest = trn_maxf(trn_heightfield_height(scene, x, y), highest);
    scene->base =
        isinf(scene->sea) ? scene->lowest : trn_minf(scene->lowest, scene->sea - 0.2f * (scene->highest - scene->sea));
    if (surround == TRN_SURROUND_MIRROR)
        scene->rim = INFINITY;
    else if (highest < scene->sea)
        scene->rim = 0;
    else
        scene->rim = RIM * trn_heightfield_extent(scene);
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
    const trn_mip *mip = &scene->mips[0];
    if (isinf(scene->rim))
        return trn_heightfield_height(scene, folded(column, mip->width), folded(row, mip->height));
    int64_t edge_x = trn_clamp(column, 0, mip->width - 1), edge_y = trn_clamp(row, 0, mip->height - 1);
    float edge = trn_heightfield_height(scene, edge_x, edge_y);
    if (column == edge_x && row == edge_y)
        return edge;
    if (!scene->surround)
        return scene->base;
    // The surround's cells are not the map's, so a little is left between the two at the edge.
    float east = (float)column * scene->cell_x, south = (float)row * scene->cell_y;
    float gap =
        edge - trn_surround_height(scene->surround, (float)edge_x * scene->cell_x, (float)edge_y * scene->cell_y);
    return trn_surround_height(scene->surround, east, south) + trn_heightfield_fade(scene, east, south) * gap;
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

// Widens `extremes` by the map under a node: by its mirror image, or else by the nearest part of it.
static void map_heights(const trn_heightfield *scene, int level, int64_t x, int64_t y, float extremes[2]) {
    const trn_quadtree_level *nodes = &scene->tree[trn_min(level, scene->tree_depth - 1)];
    int64_t side = (int64_t)TRN_CHUNK << level, columns[2], rows[2];
    if (isinf(scene->rim)) {
        folded_span(x * side, side, scene->mips[0].width, nodes->width, columns);
        folded_span(y * side, side, scene->mips[0].height, nodes->height, rows);
    } else {
        columns[0] = columns[1] = trn_clamp(x, 0, nodes->width - 1);
        rows[0] = rows[1] = trn_clamp(y, 0, nodes->height - 1);
    }
    for (int64_t row = rows[0]; row <= rows[1]; row++) {
        for (int64_t column = columns[0]; column <= columns[1]; column++) {
            extremes[0] = trn_minf(nodes->extremes[row * nodes->width + column][0], extremes[0]);
            extremes[1] = trn_maxf(nodes->extremes[row * nodes->width + column][1], extremes[1]);
        }
    }
}

void trn_node_heights(const trn_heightfield *scene, int level, int64_t x, int64_t y, float extremes[2]) {
    const int64_t side = (int64_t)TRN_CHUNK << level;
    const float low[2] = {(float)(x * side) * scene->cell_x, (float)(y * side) * scene->cell_y};
    const float high[2] = {(float)((x + 1) * side) * scene->cell_x, (float)((y + 1) * side) * scene->cell_y};
    bool is_on_map =
        x >= 0 && y >= 0 && (x + 1) * side < scene->mips[0].width && (y + 1) * side < scene->mips[0].height;
    bool is_near = trn_heightfield_fade(scene, trn_clampd(0, low[0], high[0]), trn_clampd(0, low[1], high[1])) > 0;
    extremes[0] = INFINITY;
    extremes[1] = -INFINITY;
    if (is_near)
        map_heights(scene, level, x, y, extremes);
    if (is_on_map || isinf(scene->rim))
        return;
    if (!scene->surround) {
        extremes[0] = scene->base;
        extremes[1] = trn_maxf(extremes[1], scene->base);
        return;
    }
    trn_add_surround_extremes(scene->surround, low, high, extremes);
    // The gap that is closed at the edge is less than the relief there.
    float slack = is_near ? 0.5f * (extremes[1] - extremes[0]) : 0;
    extremes[0] -= slack;
    extremes[1] += slack;
}
