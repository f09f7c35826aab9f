// Streets, yards and lamps as exact shapes, with grids that list those near each place. Positions are metres east and
// south of the map's corner, which lies half a cell from the scene's origin.
#ifndef TRN_RENDER_TOWNS_STREETS_H
#define TRN_RENDER_TOWNS_STREETS_H

#include "render/heightfield/heightfield.h"
#include "scene/towns/plots.h"

// All that lies within `radius` of a rectangle.
typedef struct {
    float centre[2], heading[2], half_length, half_width, radius;
    float pavement; // the width of that around a carriageway, or 0 for a road of the plan
    float start;    // how far along its road its centre lies
    int32_t line;   // which the steps of one road share
} trn_paved_shape;

typedef struct {
    float at[3], power, reach;
    float coolness; // from 0 for sodium's orange to 1 for white
    bool has_halo;
} trn_lamp;

// It repeats after `side` cells, so its size does not grow with the map. What it lists for a place may lie far away.
typedef struct {
    float per_metre;
    int32_t side;    // a power of 2
    int32_t *starts; // of each cell's list, and one more for the end
    int32_t *lists;
} trn_town_grid;

typedef struct {
    trn_paved_shape *items;
    int64_t count, capacity;
    trn_town_grid grid;
} trn_paved_shapes;

// Metres around a shape within which its grid lists it.
#define TRN_STREET_MARGIN 6.0f
#define TRN_YARD_MARGIN 3.0f

// The share of the ground that streets and yards cover, blurred over about a block, for samples too large to show them.
typedef struct {
    float corner[2], per_metre;
    int32_t width, height;
    float *shares;
} trn_paving_map;

typedef struct trn_streets {
    float origin[2];       // of the scene
    float low[2], high[2]; // around everything
    trn_building_list buildings;
    trn_street_list joined;
    trn_paved_shapes carriageways, yards, footprints;
    trn_lamp *lamps;
    int64_t lamp_count, lamp_capacity;
    trn_town_grid lamp_grid;
    trn_paving_map from_afar;
} trn_streets;

trn_status trn_add_paved_shape(trn_job *job, trn_paved_shapes *shapes, trn_strip strip, double radius);
trn_status trn_add_lamp(trn_job *job, trn_streets *streets, trn_lamp lamp);
// Each makes grids over a map of that size: first for carriageways and yards, and then anew for yards and the rest.
trn_status trn_index_streets(trn_job *job, trn_streets *streets, const double extent[2]);
trn_status trn_index_furnishings(trn_job *job, trn_streets *streets, const double extent[2]);
// Keeps rock and stones from standing out of streets, yards and floors.
trn_status trn_smooth_under_paving(trn_job *job, const trn_streets *streets, trn_heightfield *scene);
// The distance to the nearest shape, each grown by `pavements` times its pavement. Past the grid's margin it may be
// too large.
float trn_distance_to_shapes(const trn_paved_shapes *shapes, float pavements, double east, double south);

// Adds lamps, fences, paths and the like to the renderer's streets and buildings.
trn_status trn_furnish_town(trn_job *job, trn_renderer *renderer);
// Adds the slabs of the bridges in the plan.
trn_status trn_add_bridge_slabs(trn_job *job, const trn_renderer *renderer, trn_instance_list *list);

#endif
