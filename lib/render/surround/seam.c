// Joins the surround to the map. What the two differ by along the map's edge is added to the surround, blurred along
// the edge by as much as a cell lies away from it, and fading outward. So the detail of both is kept, with no streaks.
#include "render/surround/synthesis.h"

#include <string.h>

// The height, and the four bytes of a colour.
enum { CHANNELS = 5 };
// In spacings of the patches.
static const double REACH = 1.5;

// The cells along the exemplar's edge, clockwise from its first.
typedef struct {
    int32_t width, rows, count;
    int32_t padding;          // cells that are repeated at either end
    double (*sums)[CHANNELS]; // of sums of the differences, so that three of them give a tent filter of any width
} perimeter;

static int32_t place_on(const perimeter *edge, int32_t x, int32_t y) {
    if (y == 0)
        return x;
    if (x == edge->width - 1)
        return x + y;
    return edge->count - (x == 0 ? y : x + edge->rows - 1);
}

static int32_t cell_at(const perimeter *edge, int32_t place) {
    int32_t across = edge->width - 1, down = edge->rows - 1;
    if (place <= across + down)
        return place <= across ? place : (place - across) * edge->width + across;
    int32_t back = edge->count - place;
    return back <= down ? back * edge->width : down * edge->width + back - down;
}

static void sum_differences(const trn_surround *land, const trn_exemplar *exemplar, const perimeter *edge) {
    const trn_exemplar_level *map = &exemplar->levels[0];
    double running[CHANNELS] = {0};
    for (int32_t i = 0; i < edge->count + 2 * edge->padding; i++) {
        int32_t own = cell_at(edge, (int32_t)trn_modulo(i - edge->padding, edge->count));
        int32_t at = (exemplar->top + own / map->width) * land->side + exemplar->left + own % map->width;
        for (int k = 0; k < 4; k++)
            running[k] += (int)(exemplar->bare_colours[own] >> 8 * k & 255) - (int)(land->colours[at] >> 8 * k & 255);
        running[4] += map->smooth[own] + map->detail[own] - land->heights[at];
        for (int k = 0; k < CHANNELS; k++)
            edge->sums[i + 1][k] = edge->sums[i][k] + running[k];
    }
}

// `x` and `y` count from the exemplar's first cell.
static void correct_cell(const trn_heightfield *scene, const perimeter *edge, int32_t x, int32_t y, float *height,
                         uint32_t *colour) {
    int32_t column = (int32_t)trn_clamp(x, 0, edge->width - 1), row = (int32_t)trn_clamp(y, 0, edge->rows - 1);
    double distance = trn_length(x - column, y - row);
    if (distance == 0 || distance >= edge->padding)
        return;
    int32_t middle = place_on(edge, column, row) + edge->padding, width = (int32_t)distance;
    double weight = trn_smoothstep(edge->padding, 0, distance) / (width * width), changes[CHANNELS];
    for (int k = 0; k < CHANNELS; k++)
        changes[k] =
            weight * (edge->sums[middle + width][k] - 2 * edge->sums[middle][k] + edge->sums[middle - width][k]);
    uint32_t corrected = 0;
    for (int k = 0; k < 4; k++)
        corrected |= (uint32_t)trn_clampd((*colour >> 8 * k & 255) + changes[k] + 0.5, 0, 255) << 8 * k;
    *colour = corrected;
    *height = (float)trn_clampd(*height + changes[4], scene->base, scene->highest);
}

static void copy_map(const trn_surround *land, const trn_exemplar *exemplar) {
    const trn_exemplar_level *map = &exemplar->levels[0];
    for (int32_t y = 0; y < map->rows; y++) {
        int32_t from = y * map->width, to = (exemplar->top + y) * land->side + exemplar->left;
        size_t bytes = (size_t)map->width * sizeof(uint32_t);
        for (int32_t x = 0; x < map->width; x++)
            land->heights[to + x] = map->smooth[from + x] + map->detail[from + x];
        memcpy(land->colours + to, exemplar->bare_colours + from, bytes);
        memcpy(land->kinds + to, exemplar->kinds + from, bytes);
        if (land->textured)
            memcpy(land->textured + to, exemplar->textured + from, bytes);
    }
}

trn_status trn_join_map(trn_job *job, const trn_heightfield *scene, const trn_surround *land,
                        const trn_exemplar *exemplar) {
    const trn_exemplar_level *map = &exemplar->levels[0];
    perimeter edge = {map->width, map->rows, 2 * (map->width + map->rows - 2),
                      (int32_t)(REACH * land->side / TRN_FIRST_RING_PATCHES)};
    TRN_NEW(job, edge.sums, edge.count + 2 * edge.padding + 1);
    sum_differences(land, exemplar, &edge);
#pragma omp parallel for num_threads(job->threads)
    for (int32_t y = 0; y < land->side; y++)
        for (int32_t x = 0, at = y * land->side; x < land->side; x++, at++)
            correct_cell(scene, &edge, x - exemplar->left, y - exemplar->top, &land->heights[at], &land->colours[at]);
    copy_map(land, exemplar);
    return trn_check_cancelled(job);
}
