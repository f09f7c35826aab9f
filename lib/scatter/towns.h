// Towns on dry, gentle ground. Each has a grid of streets, and each building a lot of its own, so none overlap. The
// model is global.
#ifndef TRN_SCATTER_TOWNS_H
#define TRN_SCATTER_TOWNS_H

#include "scene/towns/plots.h"
#include "sites/site.h"

typedef struct {
    int64_t towns;
    trn_point centre;
    double slope, lot, street, direction, tallest;
} trn_town_params;

extern const trn_param trn_town_param_table[];

// `count` may be TRN_AUTO.
trn_status trn_build_towns(trn_job *job, trn_site *site, const trn_town_params *params, int64_t count);

// For the files of this model. Distances are metres.
enum { TRN_MOST_TOWNS = 256, TRN_BLOCK_COLUMNS = 4, TRN_BLOCK_ROWS = 2 };
enum { TRN_STREET_AHEAD = 1, TRN_STREET_RIGHT = 2, TRN_STREET_BEHIND = 4, TRN_STREET_LEFT = 8 };

typedef struct {
    double east, south, direction, sine, cosine;
    double size; // about its radius
    int64_t lots;
    double grid_right, grid_ahead; // the middle of a block, from the centre and in the axes of the streets
    const trn_placed_feature *pad; // that it stands on, or NULL
    double pad_area;
    bool is_village, is_on_road, is_placed_by_hand;
    bool is_linked; // whether a cross street has been led to its road
} trn_town;

typedef struct {
    double east, south, side;
    float remoteness; // about its distance from the centre, as a share of the town's size
    float cost;       // the same, with some chance in it
    int32_t town;
    uint8_t streets; // a bit for each side that has one
    uint64_t key;
    double direction, sine, cosine; // its town's, unless it lines a road
    bool lines_road;
    int8_t facing; // 1 if its front is ahead, and -1 if that is behind
} trn_lot;

// From one street to the next.
static inline double trn_block_width(const trn_town_params *params) {
    return TRN_BLOCK_COLUMNS * params->lot + params->street;
}
static inline double trn_block_depth(const trn_town_params *params) {
    return TRN_BLOCK_ROWS * params->lot + params->street;
}
// How far a place lies to the right of the middle of the nearest cross street.
static inline double trn_from_cross_street(const trn_town_params *params, const trn_town *town, double right) {
    return remainder(right - town->grid_right - trn_block_width(params) / 2, trn_block_width(params));
}
// How far from its centre a road may pass and still be joined.
static inline double trn_town_reach(const trn_town *town) {
    return 1.5 * town->size + 150;
}

typedef struct {
    const trn_placed_feature *road; // or NULL for none
    double east, south;
    double direction; // of a lot that has the road's course to its right
    bool is_bridge;
} trn_road_place;

// Puts towns on the plan's pads, and returns how many towns there are in all. Pads that are named for a settlement
// add to those that were asked for.
int trn_settle_pads(const trn_site *site, const trn_town_params *params, trn_town *towns);
const trn_placed_feature *trn_pad_at_lot(const trn_site *site, double east, double south);
// Both take the road's direction over `span` metres each way. `step` counts the points of its line.
trn_road_place trn_place_on_road(const trn_site *site, const trn_placed_feature *road, double step, double span);
trn_road_place trn_nearest_road(const trn_site *site, double east, double south, double reach, double span);
// Lines a town's streets up with the nearest road, if there is one in reach.
void trn_turn_to_road(const trn_site *site, const trn_town_params *params, trn_town *town);
// The plot comes with its side and its setback.
void trn_give_streets(const trn_site *site, const trn_town_params *params, trn_town *town, const trn_lot *lot,
                      trn_plot *plot);

// Levels the pads, paints the streets, adds the buildings and clears the plants and rocks in their way.
trn_status trn_place_buildings(trn_job *job, trn_site *site, const trn_town_params *params, trn_town *towns,
                               const trn_lot *lots, int64_t count);

#endif
