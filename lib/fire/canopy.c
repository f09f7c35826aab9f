// Albini and Baughman's wind under a canopy, as Behave has it. Shelter comes from a stand and not from one crown, so
// each tree instance is shared among the four nodes around it, and a place takes the blend of its four nodes.
#include "fire/canopy.h"

#include "core/bulk.h"
#include "fire/rothermel.h"
#include "sites/site.h"

#include <string.h>

// Level 0 would leave half of the wind, and so many levels halve it again.
static const double LEVELS_A_HALVING = 64;
// The distance between nodes in metres, which is about a tree's height.
static const double NODE_SPACING = 20;

uint8_t trn_shelter_level(trn_canopy canopy, double crown_ratio) {
    // Crowns are taken as cones, which fill a third of the space around them.
    double filled = fmin(canopy.cover, 1) * crown_ratio / 3, feet = canopy.height / 0.3048;
    if (!(filled >= 0.05 && feet >= 6))
        return 0;
    double share = 0.555 / (sqrt(filled * feet) * trn_wind_profile(feet)) / TRN_WIND_10_M_OVER_20_FT;
    return (uint8_t)trn_clampd(0.5 - LEVELS_A_HALVING * trn_log2(2 * share), 1, TRN_SHELTER_LEVELS - 1);
}

double trn_sheltered_wind(int level) {
    return 0.5 * trn_exp2(-level / LEVELS_A_HALVING);
}

typedef struct {
    int64_t nodes[4];
    float weights[4];
} corners;

static corners corners_of(const trn_canopy_grid *grid, double east, double south) {
    int64_t column = trn_min((int64_t)(east / grid->step_x), grid->columns - 2),
            row = trn_min((int64_t)(south / grid->step_y), grid->rows - 2), first = row * grid->columns + column;
    float right = (float)(east / grid->step_x - (double)column), down = (float)(south / grid->step_y - (double)row);
    return (corners){{first, first + 1, first + grid->columns, first + grid->columns + 1},
                     {(1 - right) * (1 - down), right * (1 - down), (1 - right) * down, right * down}};
}

// The square metres that a node stands for, which are fewer at the map's edge.
static double area_of_node(const trn_canopy_grid *grid, int64_t node) {
    int64_t column = node % grid->columns, row = node / grid->columns;
    int edges = (column == 0 || column == grid->columns - 1) + (row == 0 || row == grid->rows - 1);
    return grid->step_x * grid->step_y / (1 << edges);
}

static void add_tree(const trn_canopy_grid *grid, const trn_instance *tree, double east, double south) {
    corners around = corners_of(grid, east, south);
    for (int k = 0; k < 4; k++) {
        struct trn_canopy_node *node = &grid->nodes[around.nodes[k]];
        float cover =
            (float)(TRN_PI * tree->radius * tree->radius * around.weights[k] / area_of_node(grid, around.nodes[k]));
        node->cover += cover;
        node->cover_by_height += cover * tree->height;
    }
}

trn_status trn_survey_trees(trn_job *job, const trn_header *header, trn_canopy_grid *grid) {
    const trn_place *place = &header->place;
    const uint8_t *kinds = header->instances ? trn_instances_column(header->instances, "kind", TRN_U8) : NULL;
    *grid = (trn_canopy_grid){0};
    if (!kinds || !memchr(kinds, TRN_TREE, (size_t)header->instances->count))
        return TRN_OK;
    double width = (double)header->width * place->cell_x, height = (double)header->height * place->cell_y;
    grid->columns = 1 + (int64_t)ceil(width / fmax(NODE_SPACING, 2 * place->cell_x));
    grid->rows = 1 + (int64_t)ceil(height / fmax(NODE_SPACING, 2 * place->cell_y));
    grid->step_x = width / (double)(grid->columns - 1);
    grid->step_y = height / (double)(grid->rows - 1);
    TRN_NEW(job, grid->nodes, grid->columns * grid->rows);
    trn_instance_list list;
    TRN_TRY(trn_list_instances(job, header->instances, &list));
    for (int64_t i = 0; i < list.count; i++) {
        TRN_TRY(trn_poll(job, i));
        const trn_instance *tree = &list.items[i];
        double east, south;
        trn_instance_position(place, tree, &east, &south);
        bool has_crown = tree->kind == TRN_TREE && tree->form != TRN_BARE_TREE &&
                         (tree->state == TRN_INTACT || tree->state == TRN_SCORCHED);
        if (has_crown && east >= 0 && south >= 0 && east <= width && south <= height)
            add_tree(grid, tree, east, south);
    }
    trn_free(job, list.items);
    return TRN_OK;
}

trn_canopy trn_canopy_at(const trn_canopy_grid *grid, double east, double south) {
    corners around = corners_of(grid, east, south);
    float cover = 0, cover_by_height = 0;
    for (int k = 0; k < 4; k++) {
        cover += around.weights[k] * grid->nodes[around.nodes[k]].cover;
        cover_by_height += around.weights[k] * grid->nodes[around.nodes[k]].cover_by_height;
    }
    return (trn_canopy){cover, cover > 0 ? cover_by_height / cover : 0};
}
