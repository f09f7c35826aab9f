// What burns on a prop, gathered in a grid whose cells each become one source of flames. Places are metres along the
// prop's own axes, and power is in square metres of burning ground.
#ifndef TRN_RENDER_BURNING_FLAME_GRID_H
#define TRN_RENDER_BURNING_FLAME_GRID_H

#include "render/burning/state.h"
#include "render/flames/sources.h"
#include "scene/models/vector.h"

enum { TRN_FINEST_FLAME_GRID = 9 };

// Sums that are weighted by power.
typedef struct {
    float power, flaming, soot;
    vector place;
    float level_squares, upright_squares;
} trn_flame_cell;

typedef struct {
    trn_job *job;
    trn_flame_sources *list;
    const trn_prop *prop;
    trn_burn_stage stage;
    float strength; // what rain has left of its fire
    float scale;    // samples to a metre there
    int wanted;     // cells along each axis, for its size in the picture
    int across;     // those that the grid has
    trn_flame_cell cells[TRN_FINEST_FLAME_GRID * TRN_FINEST_FLAME_GRID * TRN_FINEST_FLAME_GRID];
} trn_flame_grid;

// With as many cells as are wanted, up to `most_across`.
void trn_clear_flame_grid(trn_flame_grid *grid, int most_across);
void trn_gather_fire(trn_flame_grid *grid, vector place, float flaming, float smouldering, float soot);
// `draught` is a factor of the flames' length, and `purpose` tells their keys from those of the prop's other flames.
trn_status trn_list_flame_grid(const trn_flame_grid *grid, float draught, uint64_t purpose);

trn_status trn_list_plant_flames(const trn_prop_view *view, trn_flame_grid *grid);
trn_status trn_list_falling_leaves(const trn_prop_view *view, const trn_flame_grid *grid);
trn_status trn_list_solid_flames(const trn_prop_view *view, trn_flame_grid *grid);

vector trn_from_prop_axes(const trn_prop *prop, vector place);

static inline bool trn_burns_near_by(const trn_flame_grid *grid) {
    return grid->wanted > 2;
}

// Rises quickly from 0 at an age of 0, and dies away until 1.
static inline float trn_flare(float age) {
    return (float)(trn_smoothstep(0, 0.15, age) * trn_smoothstep(1, 0.35, age));
}

#endif
