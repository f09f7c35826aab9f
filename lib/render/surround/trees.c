// Woods on the surround. Everywhere they show as the colour of their canopy, and near the map's edge new trees stand on
// that: each cell gets trees like those in the cell of the map that it takes after.
#include "core/bulk.h"
#include "core/random.h"
#include "grid/planes.h"
#include "render/surround/synthesis.h"

// In metres. Lower plants hardly show beyond the map.
static const float LOWEST_TREE = 2.5f;
// In widths of the first ring.
static const double WIDEST_BELT = 0.165;
// A wood is darker than its leaves by the shadows in it, and yellower by the light that comes through them.
static const float CANOPY_TONE[3] = {0.97f, 0.9f, 0.8f};
// The deviation by which crowns are spread, in cells.
static const double CANOPY_BLUR = 1.1;

static bool is_standing_tree(const trn_prop *prop) {
    return (prop->kind == TRN_TREE || prop->kind == TRN_SHRUB) && prop->height >= LOWEST_TREE;
}

// The area that a crown hides when it is seen from aside and above, in cells.
static float hidden_cells(const trn_surround *land, const trn_prop *tree) {
    return tree->radius * (3 * tree->radius + 3 * tree->height) / (land->cell * land->cell);
}

// Turns the areas that crowns hide into the canopy's share and colour.
static trn_status paint_canopy(trn_job *job, const trn_props *props, const trn_tree_lists *trees, trn_exemplar *map) {
    TRN_NEW(job, map->woods, map->width * map->rows);
    TRN_TRY(trn_blur_plane(job, map->width, map->rows, CANOPY_BLUR, map->canopy));
    int32_t link = 0;
    for (int32_t at = 0; !link; at++)
        link = trees->first[at];
    for (int32_t at = 0; at < map->width * map->rows; at++) {
        // A cell without a tree of its own takes the colour of the last.
        link = trees->first[at] ? trees->first[at] : link;
        // Crowns overlap at random, so about e to the power of -area is left open.
        float area = trn_maxf(map->canopy[at], 0);
        map->canopy[at] = 1 - 1 / (1 + area + 0.5f * area * area);
        map->woods[at] = (uint32_t)(255 * map->canopy[at]) << 24;
        for (int k = 0; k < 3; k++)
            map->woods[at] |= (uint32_t)(CANOPY_TONE[k] * (float)(props->items[link - 1].colour >> 8 * k & 255))
                              << 8 * k;
    }
    return TRN_OK;
}

trn_status trn_list_trees(trn_job *job, const trn_surround *land, const trn_props *props, trn_exemplar *map,
                          trn_tree_lists *trees) {
    *trees = (trn_tree_lists){0};
    TRN_NEW(job, trees->first, map->width * map->rows);
    TRN_NEW(job, trees->next, props->count + 1);
    for (int32_t link = 1; link <= props->count; link++) {
        TRN_TRY(trn_poll(job, link));
        const trn_prop *prop = &props->items[link - 1];
        double x = (prop->at[0] - land->centre[0]) / land->cell + 0.5 * map->width;
        double y = (prop->at[1] - land->centre[1]) / land->cell + 0.5 * map->rows;
        if (!(x >= 0 && x < map->width && y >= 0 && y < map->rows))
            continue;
        int32_t at = (int32_t)y * map->width + (int32_t)x;
        if (prop->kind == TRN_BUILDING)
            map->unwanted[at] = 4;
        if (!is_standing_tree(prop))
            continue;
        trees->next[link] = trees->first[at];
        trees->first[at] = link;
        trees->count++;
        map->canopy[at] += hidden_cells(land, prop);
    }
    return trees->count ? paint_canopy(job, props, trees, map) : TRN_OK;
}

// Puts a copy of a tree somewhere in a cell of the first ring. Returns whether it stands on the dry surround.
static bool plant(const trn_ring_work *work, int32_t x, int32_t y, uint64_t *state, trn_prop *tree) {
    const trn_surround *land = work->land;
    float east = ((float)x - 0.5f * (float)land->side + trn_next_between(state, 0, 1)) * land->cell;
    float south = ((float)y - 0.5f * (float)land->side + trn_next_between(state, 0, 1)) * land->cell;
    tree->at[0] = land->centre[0] + east;
    tree->at[1] = land->centre[1] + south;
    tree->at[2] = trn_heightfield_ground(work->scene, tree->at[0], tree->at[1]);
    tree->seed = (uint16_t)*state;
    tree->caught = tree->burned = 0;
    tree->state = TRN_INTACT;
    return tree->at[2] > work->scene->sea && (fabsf(east) > land->centre[0] || fabsf(south) > land->centre[1]);
}

trn_status trn_plant_surround(trn_job *job, const trn_ring_work *work, const trn_props *props,
                              const trn_tree_lists *trees, trn_props *planted) {
    const trn_exemplar *map = work->exemplar;
    const int32_t side = work->land->side;
    // The trees thin out across a belt, whose width in cells keeps their number down.
    double per_cell = (double)trees->count / (map->width * map->rows);
    double belt = fmin(TRN_MOST_PLANTED / (1.4 * (map->width + map->rows) * per_cell + 1), WIDEST_BELT * side);
    int64_t capacity = 0;
    *planted = (trn_props){0};
    for (int32_t at = 0; at < side * side && trees->count; at++) {
        TRN_TRY(trn_poll(job, at));
        int32_t x = at % side - map->left, y = at / side - map->top;
        double distance =
            trn_length((double)(x - trn_clamp(x, 0, map->width - 1)), (double)(y - trn_clamp(y, 0, map->rows - 1)));
        if (distance == 0 || distance >= belt)
            continue;
        float share = (float)trn_smoothstep(belt, 0.35 * belt, distance);
        uint64_t state = trn_hash(1, (uint64_t)at);
        for (int32_t link = trees->first[work->sources[at]]; link; link = trees->next[link]) {
            if (trn_next_between(&state, 0, 1) > share)
                continue;
            if (planted->count == capacity)
                TRN_GROW(job, planted->items, planted->count, capacity = capacity ? 2 * capacity : TRN_MOST_PLANTED);
            planted->items[planted->count] = props->items[link - 1];
            planted->count += plant(work, at % side, at / side, &state, &planted->items[planted->count]);
        }
    }
    return TRN_OK;
}
