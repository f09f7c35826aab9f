// The plot that a building stands on, and the streets beside it. They ride in columns of the building's instance, so a
// town keeps its exact streets at any size of cell. terrane(5) gives the columns. Lengths are metres.
#ifndef TRN_SCENE_TOWNS_PLOTS_H
#define TRN_SCENE_TOWNS_PLOTS_H

#include "instances/instance.h"

// A building's front is its right side. These are stored in files.
enum { TRN_STREET_AT_HEAD = 1, TRN_STREET_AT_TAIL = 2, TRN_STREET_AT_BACK = 4, TRN_PLOT_IS_PAVED = 8 };

// A square, with the building in the middle of its front. It is all zero for a building that has none.
typedef struct {
    float side, setback; // the second is from the building's foot to the plot's front
    float street;        // the width of its streets, or 0 beside a road of the plan
    float street_end;    // how far ahead of the foot the street at its front must reach, or 0
    float side_end;      // how far to the right of the foot the street at its side must reach, or 0
    uint8_t flags;
} trn_plot;

// The share of a plot's side that lies between it and a road of the plan.
#define TRN_PLOT_VERGE 0.12

typedef struct {
    trn_instance_list list; // in the order of their set
    trn_plot *plots;
} trn_building_list;

trn_status trn_list_buildings(trn_job *job, const trn_instances *set, trn_building_list *buildings);
trn_status trn_add_buildings(trn_job *job, const trn_building_list *buildings, trn_header *header);
// Where an instance is in a list that has the order of a set.
int64_t trn_find_in_order(const trn_instance_list *list, const trn_instance *instance);

// A rectangle on the ground, in metres east and south of the map's corner.
typedef struct {
    double centre[2], heading[2]; // the second is the direction of its length
    double half_length, half_width;
} trn_strip;

// The rectangle between two corners, which are to the right of a building's foot and ahead of it. It runs ahead.
trn_strip trn_strip_beside(const trn_place *place, const trn_instance *building, const double low[2],
                           const double high[2]);
trn_strip trn_strip_of_plot(const trn_place *place, const trn_instance *building, const trn_plot *plot);
// Negative inside.
double trn_strip_distance(const trn_strip *strip, double east, double south);

// Calls `visit` for each cell within `bounds`, of a grid from the map's corner, whose centre is no farther than
// `margin` from a strip. It may come to a cell more than once.
typedef void trn_cell_visitor(void *context, int64_t x, int64_t y, double distance);
void trn_visit_strip(const trn_strip *strip, double margin, const double cell[2], trn_rect bounds,
                     trn_cell_visitor *visit, void *context);

typedef struct {
    trn_strip *items;
    int64_t count;
} trn_street_list;

// The streets of all plots, pavements and junctions included, each straight run as one strip.
trn_status trn_join_streets(trn_job *job, const trn_place *place, const trn_building_list *buildings,
                            trn_street_list *streets);

// On each side of a street of that width.
static inline double trn_pavement_width(double street) {
    return fmin(0.2 * street, 4);
}

#endif
