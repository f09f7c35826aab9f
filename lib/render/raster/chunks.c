// The terrain's level of detail: walks a quadtree over the map and its surroundings, culls nodes outside the view, and
// splits the others until their quads are small enough on screen.
#include "core/bulk.h"
#include "render/ground/ground.h"
#include "render/raster/raster.h"
#include "render/surround/rings.h"

#include <string.h>

// Finer than a cell, quads may be so many times as large as other quads: where the ground has relief of its own or a
// bank, and where it is only smoothed.
static const double ROUGH_QUADS = 2, SMOOTH_QUADS = 7;
// The same for quads outside the view.
static const double UNSEEN_QUADS = 3;
// The least width of a quad, and the farthest that a vertex is moved off the smooth ground, in metres.
static const double FINEST_QUAD = 0.012, GREATEST_RELIEF = 2;

typedef struct {
    const trn_heightfield *scene;
    const trn_camera *camera;
    double quad;
    int top, bottom; // levels
    bool keeps_unseen;
    trn_chunks *chunks;
} picker;

// The cells at the corners of a node's quads, as far as they lie on the map.
static trn_rect cells_under(const trn_heightfield *scene, int level, int64_t x, int64_t y) {
    double side = ldexp(TRN_CHUNK, level);
    trn_rect cells =
        trn_rect_between((int64_t)floor((double)x * side), (int64_t)floor((double)y * side),
                         (int64_t)ceil((double)(x + 1) * side) + 1, (int64_t)ceil((double)(y + 1) * side) + 1);
    return trn_rect_overlap(cells, (trn_rect){0, 0, scene->mips[0].width, scene->mips[0].height});
}

static void node_heights(const trn_heightfield *scene, int level, int64_t x, int64_t y, float extremes[2]) {
    trn_rect cells = level < -1 ? cells_under(scene, level, x, y) : (trn_rect){0};
    bool is_on_map = cells.w > 1 && cells.h > 1 && x >= 0 && y >= 0 && cells.x + cells.w < scene->mips[0].width &&
                     cells.y + cells.h < scene->mips[0].height;
    if (!is_on_map) {
        int finer = (int)trn_max(-level, 0);
        trn_node_heights(scene, level + finer, x >> finer, y >> finer, extremes);
        return;
    }
    extremes[0] = INFINITY;
    extremes[1] = -INFINITY;
    for (int64_t row = cells.y; row < cells.y + cells.h; row++) {
        for (int64_t column = cells.x; column < cells.x + cells.w; column++) {
            int64_t at = row * scene->mips[0].stride + column;
            float level_there = scene->inland && scene->inland[at] ? scene->levels[at] : scene->heights[at];
            extremes[0] = trn_minf(trn_minf(scene->heights[at], level_there), extremes[0]);
            extremes[1] = trn_maxf(trn_maxf(scene->heights[at], level_there), extremes[1]);
        }
    }
}

static trn_box node_box(const trn_heightfield *scene, int level, int64_t x, int64_t y) {
    double side = ldexp(TRN_CHUNK, level);
    float extremes[2];
    node_heights(scene, level, x, y, extremes);
    return (trn_box){{(double)x * side * scene->cell_x, (double)y * side * scene->cell_y, extremes[0]},
                     {(double)(x + 1) * side * scene->cell_x, (double)(y + 1) * side * scene->cell_y, extremes[1]}};
}

// Whether a node of up to TRN_CHUNK cells a side has rock, stones or a bank. It looks at every other cell of the large.
static bool is_rough(const trn_heightfield *scene, int level, int64_t x, int64_t y) {
    const uint32_t rough_bits = 0xe0U << trn_structure_shift(TRN_ROCKY) | 0xeU << trn_structure_shift(TRN_STONY);
    trn_rect cells = cells_under(scene, level, x, y);
    int step = level < -1 ? 1 : 4 >> -level;
    for (int64_t row = cells.y; row < cells.y + cells.h; row += step) {
        for (int64_t column = cells.x; column < cells.x + cells.w; column += step) {
            int64_t at = row * scene->mips[0].stride + column;
            bool is_bank = scene->inland && scene->inland[at] && !(scene->normals[at] >> 20 & 15);
            if (is_bank || scene->kinds[at] & rough_bits)
                return true;
        }
    }
    return false;
}

// How far a chunk's vertices may lie outside its box. Only steep ground moves far.
static double relief_in(const picker *pick, int level, const trn_box *box) {
    double side = box->high[0] - box->low[0];
    if (!pick->scene->detail || !pick->scene->detail->shown || side > TRN_CHUNK * GREATEST_RELIEF)
        return 0;
    return level > 0 || box->high[2] - box->low[2] > 0.4 * fmax(side, pick->scene->cell_x) ? GREATEST_RELIEF
                                                                                           : 0.4 * GREATEST_RELIEF;
}

static trn_rect bounds_in_view(const picker *pick, int level, trn_box box) {
    double relief = relief_in(pick, level, &box) * fmin(2 * pick->scene->cell_x, 1);
    for (int k = 0; k < 3; k++) {
        box.low[k] -= relief;
        box.high[k] += relief;
    }
    return trn_screen_bounds(pick->camera, &box);
}

// Above the cells' level it goes by the heights of the whole map, which makes it quick enough to ask of every
// neighbour.
static bool is_fine_enough(const picker *pick, int level, int64_t x, int64_t y) {
    const trn_heightfield *scene = pick->scene;
    const float *eye = pick->camera->eye;
    if (level == pick->bottom)
        return true;
    double size = ldexp(1, level), across = size * TRN_CHUNK * scene->cell_x, down = size * TRN_CHUNK * scene->cell_y;
    double east = eye[0] - trn_clampd(eye[0], (double)x * across, (double)(x + 1) * across);
    double south = eye[1] - trn_clampd(eye[1], (double)y * down, (double)(y + 1) * down);
    double up = trn_maxf(eye[2] - scene->highest, 0), distance = sqrt(east * east + south * south + up * up);
    // The distance from which its quads are small enough.
    double needed = size * trn_maxf(scene->cell_x, scene->cell_y) * pick->camera->focal / pick->quad;
    // The land around the map is a backdrop.
    if (x < 0 || y < 0 || (double)x * across > trn_heightfield_span(scene, 0) ||
        (double)y * down > trn_heightfield_span(scene, 1))
        needed /= 2.6;
    if (needed <= distance * (level > 0 ? 1 : ROUGH_QUADS))
        return true;
    if (level > 0 && !pick->keeps_unseen)
        return false;
    trn_box box = node_box(scene, level, x, y);
    bool is_unseen = pick->keeps_unseen && trn_rect_empty(bounds_in_view(pick, level, box));
    if (level > 0)
        return is_unseen && needed <= distance * UNSEEN_QUADS;
    up = eye[2] - trn_clampd(eye[2], box.low[2], box.high[2]);
    distance = sqrt(east * east + south * south + up * up);
    return needed <= distance * ROUGH_QUADS ||
           (needed <= distance * SMOOTH_QUADS && (is_unseen || !is_rough(scene, level, x, y)));
}

// By how many levels the chunk that covers a node is coarser than that node.
static int32_t coarseness(const picker *pick, int level, int64_t x, int64_t y) {
    int32_t above = (int32_t)trn_min(pick->top - level, 4);
    while (above > 0 && !is_fine_enough(pick, level + above, x >> above, y >> above))
        above--;
    return above;
}

static trn_status add_chunk(trn_job *job, trn_chunks *list, trn_chunk chunk) {
    TRN_TRY(trn_poll(job, list->count));
    if (list->count == list->capacity)
        TRN_GROW(job, list->chunks, list->count, list->capacity = 4 * list->count + 1024);
    list->chunks[list->count++] = chunk;
    return TRN_OK;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
static trn_status pick_chunks(trn_job *job, const picker *pick, int level, int64_t x, int64_t y) {
    const trn_heightfield *scene = pick->scene;
    trn_box box = node_box(scene, level, x, y);
    // What lies as low as the sea or the plain is drawn as that.
    if (box.high[2] < scene->sea || box.high[2] <= scene->base)
        return TRN_OK;
    trn_rect screen_bounds = bounds_in_view(pick, level, box);
    if (trn_rect_empty(screen_bounds) && !pick->keeps_unseen)
        return TRN_OK;
    if (is_fine_enough(pick, level, x, y))
        return add_chunk(job, pick->chunks,
                         (trn_chunk){screen_bounds,
                                     (int32_t)x,
                                     (int32_t)y,
                                     level,
                                     (float)(ROUGH_QUADS * pick->quad / pick->camera->focal),
                                     {coarseness(pick, level, x - 1, y), coarseness(pick, level, x + 1, y),
                                      coarseness(pick, level, x, y - 1), coarseness(pick, level, x, y + 1)}});
    for (int k = 0; k < 4; k++)
        TRN_TRY(pick_chunks(job, pick, level - 1, 2 * x + k % 2, 2 * y + k / 2));
    return TRN_OK;
}

static trn_status pick_from_top(trn_job *job, picker pick) {
    const trn_heightfield *scene = pick.scene;
    double cell = fminf(scene->cell_x, scene->cell_y), extent = trn_heightfield_extent(scene);
    double reach = trn_land_reach(scene);
    *pick.chunks = (trn_chunks){0};
    // The places of vertices must stay exact as floats, far away and near the eye.
    double farthest = fmaxf(fabsf(pick.camera->eye[0]), fabsf(pick.camera->eye[1]));
    double finest = fmax(FINEST_QUAD, fmax(farthest, extent) * 0x1p-20);
    while (ldexp(TRN_CHUNK * cell, pick.top) < reach && pick.top < 18)
        pick.top++;
    while (scene->covers && ldexp(cell, pick.bottom - 1) >= finest)
        pick.bottom--;
    for (int k = 0; k < 4; k++)
        TRN_TRY(pick_chunks(job, &pick, pick.top, k % 2 - 1, k / 2 - 1));
    return TRN_OK;
}

static trn_box box_around(const trn_chunk_vertices *vertices) {
    trn_box box;
    for (int k = 0; k < 3; k++) {
        float low = INFINITY, high = -INFINITY;
        for (int i = 0; i < (TRN_CHUNK + 1) * (TRN_CHUNK + 1); i++) {
            low = trn_minf(vertices->at[k][i], low);
            high = trn_maxf(vertices->at[k][i], high);
        }
        box.low[k] = low;
        box.high[k] = high;
    }
    return box;
}

static bool has_fine_shape(const trn_heightfield *scene, const trn_chunk *chunk) {
    bool has_relief = scene->detail && scene->detail->shown && ldexp(scene->cell_x, chunk->level) <= GREATEST_RELIEF;
    return chunk->level < 0 || has_relief;
}

// Fine chunks cost much to place, and only their vertices say closely which tiles they touch.
static trn_status place_fine_chunks(trn_job *job, const trn_heightfield *scene, const trn_camera *camera,
                                    const trn_chunks *list) {
    trn_chunk_vertices *vertices;
    int64_t count = 0;
    for (int64_t i = 0; i < list->count; i++)
        count += has_fine_shape(scene, &list->chunks[i]);
    TRN_NEW(job, vertices, count);
    for (int64_t i = 0, used = 0; i < list->count; i++)
        list->chunks[i].vertices = has_fine_shape(scene, &list->chunks[i]) ? &vertices[used++] : NULL;
#pragma omp parallel for num_threads(job->threads) schedule(dynamic, 32)
    for (int64_t i = 0; i < list->count; i++) {
        trn_chunk *chunk = &list->chunks[i];
        if (!chunk->vertices || trn_is_cancelled(job))
            continue;
        TRN_PICK(job, trn_raster_kernels)->place_vertices(scene, camera, chunk, &vertices[chunk->vertices - vertices]);
        trn_box box = box_around(chunk->vertices);
        chunk->screen_bounds = trn_screen_bounds(camera, &box);
    }
    return trn_check_cancelled(job);
}

trn_status trn_bin_terrain(trn_job *job, const trn_heightfield *scene, const trn_camera *camera, double quad,
                           trn_chunks *chunks) {
    TRN_TRY(pick_from_top(job, (picker){scene, camera, quad, .chunks = chunks}));
    TRN_TRY(place_fine_chunks(job, scene, camera, chunks));
    return trn_fill_bins(job, camera, chunks->chunks, sizeof *chunks->chunks, chunks->count, &chunks->bins);
}

trn_status trn_pick_all_chunks(trn_job *job, const trn_heightfield *scene, const trn_camera *camera, double quad,
                               trn_chunks *chunks) {
    return pick_from_top(job, (picker){scene, camera, quad, .keeps_unseen = true, .chunks = chunks});
}
