// The steps that make the surround. Its broad relief is noise with the map's own heights and slopes. Patches of the map
// give it detail and colour: each is chosen for a like height and slope, and turned to face the same way. A ragged
// strip along the map's edge is mirrored, so that the two meet without a seam.
#ifndef TRN_RENDER_SURROUND_SYNTHESIS_H
#define TRN_RENDER_SURROUND_SYNTHESIS_H

#include "grid/fractal.h"
#include "render/surround/surround.h"

enum { TRN_CANDIDATES = 1024, TRN_RELIEF_STEPS = 64, TRN_MOST_PLANTED = 120000 };
// The first ring is this many patches wide. In the rings where they would come closer than TRN_LEAST_SPACING cells,
// they are enlarged.
enum { TRN_FIRST_RING_PATCHES = 8, TRN_LEAST_SPACING = 4 };

// A place from which a patch may be taken.
typedef struct {
    float east, south, height; // from the map's centre
    float slope, uphill[2];    // the second has a length of 1
    float woods;               // the share of the ground around it that trees hide
    float penalty;             // for water, voids and buildings, which must not be seen again
} trn_candidate;

// The map on the cells of the first ring.
typedef struct {
    int32_t left, top; // its first cell in that ring
    int32_t width, rows;
    float *smooth;   // the heights without what patches add to them
    float *level;    // the mean height in a wide neighbourhood
    float *land;     // the share of dry land there
    float *unwanted; // the share of water, voids and buildings near by
    float *canopy;   // the share of the ground near by that trees hide
    uint32_t *woods; // as in the rings, or NULL
    float mean_slope, mean_woods;
    trn_candidate candidates[TRN_CANDIDATES];
} trn_exemplar;

// The trees in each cell of the exemplar, as lists.
typedef struct {
    int32_t *first, *next; // 1 more than a tree's number; 0 ends a list
    int64_t count;
} trn_tree_lists;

typedef struct {
    trn_fractal ridges, basins, warp;
    float warp_distance;                 // metres
    float heights[TRN_RELIEF_STEPS + 2]; // for even steps of the noise
    float least_noise, steps_per_noise;
} trn_broad_relief;

// The patches of a ring lie at the corners of squares.
typedef struct {
    int32_t spacing, per_row; // the first is in cells
    int32_t first;            // the number of the first patch
    int32_t enlargement;
} trn_patch_grid;

// A ring that is being made.
typedef struct {
    const trn_heightfield *scene;
    const trn_surround *land;
    const trn_exemplar *exemplar;
    const trn_broad_relief *relief;
    int ring;
    trn_patch_grid grid;
    trn_rect hole;    // the cells that an inner ring will fill
    float *broad;     // on cells twice as wide
    int32_t *sources; // the cell of the exemplar that each cell takes after; NULL without woods
} trn_ring_work;

typedef struct {
    // A row of the exemplar's `smooth` and `unwanted`, before they are blurred.
    void (*sample_map)(const trn_heightfield *scene, const trn_surround *land, const trn_exemplar *exemplar, int32_t y);
    // The broad relief of the TRN_PATCH_W by TRN_PATCH_H wide cells from (x, y), given their noise and warped
    // positions.
    void (*shape)(const trn_ring_work *work, int32_t x, int32_t y, const float *noise, const trn_patch *warped);
    // These two take a row of a ring.
    void (*blend_patches)(const trn_ring_work *work, int32_t y);
    void (*copy_inner_ring)(const trn_surround *land, int ring, int32_t y);
} trn_surround_kernels;

TRN_DECLARE_KERNELS(trn_surround_kernels);

// The cells at a ring's sides over which it turns into the next.
static inline int32_t trn_ring_margin(const trn_surround *land) {
    return land->side / 32;
}

trn_status trn_make_exemplar(trn_job *job, const trn_heightfield *scene, const trn_surround *land,
                             const trn_props *props, trn_exemplar *exemplar, trn_tree_lists *trees);
trn_status trn_fit_broad_relief(trn_job *job, const trn_heightfield *scene, const trn_surround *land,
                                const trn_exemplar *exemplar, trn_broad_relief *relief);
trn_status trn_shape_ring(trn_job *job, const trn_ring_work *work);

trn_status trn_list_trees(trn_job *job, const trn_surround *land, const trn_props *props, trn_exemplar *map,
                          trn_tree_lists *trees);
// `work` is the first ring's. The trees are not yet in clusters.
trn_status trn_plant_surround(trn_job *job, const trn_ring_work *work, const trn_props *props,
                              const trn_tree_lists *trees, trn_props *planted);

#endif
