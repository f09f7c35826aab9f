// The sources of firelight and smoke, and a quadtree that merges them. Lengths are metres.
#ifndef TRN_RENDER_FLAMES_HEAT_H
#define TRN_RENDER_FLAMES_HEAT_H

#include "render/flames/sources.h"
#include "render/shading/shading.h"

enum { TRN_HEAT_LEVELS = 28, TRN_MOST_LIGHTS = 2048 };

// One source, or all in a square of the tree.
typedef struct {
    uint64_t square; // the bits of its column and row, interleaved
    float light_at[3], light;
    float spread; // the mean of the light's squared distance from its middle
    float power;  // as in trn_flame_source
    float smoke_at[3];
    float smoke;   // the square metres of light that a second's smoke blocks
    float soot;    // from 0 to 1
    float length;  // of the flames under the smoke
    float area;    // of its fuel
    float seconds; // for which that has burnt, on average
    // The stretch of the plume in which it is about as wide as the square.
    float plume[2][3];
    int32_t first_child, children; // in the level below
} trn_heat;

typedef struct {
    trn_heat *items;
    int64_t count, capacity;
} trn_heats;

typedef struct {
    float side; // of the squares of level 0, which is about 2 m; each level doubles it
    int count;
    trn_heats levels[TRN_HEAT_LEVELS];
} trn_heat_tree;

// What a steady source gives, with its flicker.
trn_heat trn_heat_of(const trn_shading *shading, const trn_flame_source *source);
trn_status trn_add_heat(trn_job *job, trn_heats *list, trn_heat heat);
trn_status trn_build_heat_tree(trn_job *job, const trn_heightfield *scene, const trn_heats *heats, trn_heat_tree *tree);

// The sources within `reach` of a sphere, merged where that changes little. A NaN as the height of `at`
// leaves heights out. Squares below `least_side` are never opened.
typedef struct {
    float at[3], radius, reach, least_side;
    int count;
    const trn_heat *found[TRN_MOST_LIGHTS];
} trn_light_search;
void trn_find_lights(const trn_heat_tree *tree, trn_light_search *search);

#endif
