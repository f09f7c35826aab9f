// Props are instances as the renderer holds them. They are culled in clusters of neighbours, and rasterised into a
// tile's G-buffer, which is shaded afterward.
#ifndef TRN_RENDER_PROPS_PROPS_H
#define TRN_RENDER_PROPS_PROPS_H

#include "instances/forms.h"
#include "render/plants/models.h"
#include "render/props/prop.h"
#include "render/raster/raster.h"
#include "wind/wind.h"

// What a sample shows, in the top four bits of its colour. Foliage and limbs hold 4 bits of heat and their colour, as
// the scene's planes do. The others are faces of solids, and hold the number of their prop.
enum { TRN_NO_PROP, TRN_FOLIAGE, TRN_LIMB, TRN_BUILT_FACE, TRN_DEBRIS_FACE };
enum { TRN_SURFACE_SHIFT = 28, TRN_HEAT_SHIFT = 24, TRN_PROP_NUMBER = (1 << TRN_SURFACE_SHIFT) - 1 };
// Limbs and faces also have a word of details, which is for whatever shades them. A face's starts with its material.
enum { TRN_FACE_MATERIAL = 15 };

typedef struct {
    trn_box box;
    int32_t first, count;
} trn_cluster;

typedef struct {
    trn_prop *items;
    trn_cluster *clusters;
    int64_t count, cluster_count;
} trn_props;

// Forms that no instance has: a plain block of a bridge, a fragment of a tank, the cut end of a falling tree, and what
// is left of a tank.
enum { TRN_SLAB = TRN_FORM_COUNT, TRN_SHARD, TRN_BUTT, TRN_TORN_TANK, TRN_PROP_FORMS };

// Meshes and models, which are built as they are needed.
typedef struct {
    trn_plant_models plants;
    struct trn_boulders *boulders;
    struct trn_buildings *buildings;
} trn_prop_meshes;

// Sorts `items`, which it frees, into clusters.
trn_status trn_cluster_props(trn_job *job, trn_prop *items, int64_t count, trn_props *props);

// A cluster in view, or its mirror image beside the map.
typedef struct {
    trn_rect screen_bounds;
    const trn_props *props;
    int32_t cluster;
    int8_t mirror[2];
    float nearness;
} trn_visible_cluster;

// All that is needed to draw props from one camera at one moment.
typedef struct {
    const trn_heightfield *scene;
    const trn_prop_meshes *prop_meshes;
    trn_camera camera;
    float clock, wind, downwind[2], fire_time;
    float leaf;                   // the least radius of a leaf, in samples
    trn_visible_cluster *visible; // the nearest first
    trn_bins bins;
    const trn_wind *steered;           // NULL if the wind is the same everywhere
    const struct trn_burning *burning; // NULL if nothing burns
    const struct trn_foliage *foliage;
    bool is_shadow; // whether only depths are wanted
} trn_prop_view;

trn_status trn_bin_props(trn_job *job, const trn_props *const *sets, int set_count, trn_prop_view *view);

// Rows are TRN_BIN_W long.
typedef struct {
    _Alignas(64) float nearness[TRN_BIN + TRN_MAX_LANES];
    uint32_t colours[TRN_BIN + TRN_MAX_LANES];
    uint32_t normals[TRN_BIN + TRN_MAX_LANES]; // east, south and up, then the sky's share, a byte each
    uint32_t details[TRN_BIN + TRN_MAX_LANES];
    trn_rect rect;
} trn_tile_samples;

typedef struct {
    void (*draw)(const trn_job *job, const trn_prop_view *view, int64_t bin, trn_tile_samples *tile);
} trn_prop_kernels;

TRN_DECLARE_KERNELS(trn_prop_kernels);

#endif
