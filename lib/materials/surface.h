// What can be told from the ground alone: slope, curvature, occlusion, snow, normals, materials and colour. The derived
// layers and the renderer both take them from here, so an export matches its preview.
#ifndef TRN_MATERIALS_SURFACE_H
#define TRN_MATERIALS_SURFACE_H

#include "core/samples.h"
#include "grid/fractal.h"
#include "materials/expressions.h"
#include "materials/materials.h"
#include "materials/microclimate.h"
#include "materials/patterns.h"

enum { TRN_GREEN_AUTO, TRN_GREEN_UP, TRN_GREEN_DOWN };
// Broad weights are those of the families of materials.
enum { TRN_SPLAT_AUTO, TRN_SPLAT_BROAD, TRN_SPLAT_FINE };

typedef struct trn_surface_params trn_surface_params;
struct trn_surface_params {
    double ao_reach, sun_from, drift_from, normal_strength, wind, wind_from;
    int green, splat;
    bool invert;
    trn_material_params materials;
    const char *palette_path;
    // The stage reads the palette, and sets this.
    trn_status (*open_expressions)(trn_job *job, trn_source *terrain, const trn_surface_params *params,
                                   trn_expressions **expressions);
};

// In m/s and compass degrees.
enum { TRN_USUAL_WIND = 6, TRN_USUAL_WIND_FROM = 270 };

// The last two have one key each, since a stage may have its own key of that name.
extern const trn_param trn_surface_param_table[], trn_wind_param_table[], trn_wind_from_param_table[];

// Adds the derived layers among `names` that the source does not have. Other names are ignored.
trn_status trn_derive(trn_job *job, trn_source **source, const char *const *names, int count,
                      const trn_surface_params *params);
bool trn_is_derived(const char *name);
// How many cells around a window those layers depend on.
int64_t trn_derive_margin(const trn_header *header, const char *const *names, int count,
                          const trn_surface_params *params);
bool trn_derives_materials(const trn_header *header, const char *const *names, int count);
bool trn_derives_globally(const trn_header *header, const char *const *names, int count);
// Sets a message that lists the layers, stored and derived, that there are.
trn_status trn_no_such_layer(trn_job *job, const trn_header *header, const char *name);

// Asks for memory that will soon be needed.
static inline void trn_prefetch(const void *first, int64_t bytes) {
    enum { CACHE_LINE = 64 };
    for (int64_t at = 0; at < bytes + CACHE_LINE - 1; at += CACHE_LINE)
        __builtin_prefetch((const char *)first + trn_min(at, bytes - 1));
    // Without this, gcc takes a function that only prefetches to do nothing, and drops its calls.
    __asm__ volatile("");
}

// Each stage includes those before it.
typedef enum { TRN_SURFACE_SHAPE, TRN_SURFACE_OCCLUSION, TRN_SURFACE_SNOW, TRN_SURFACE_MATERIALS } trn_surface_stage;

enum { TRN_AO_DIRECTIONS = 8, TRN_AO_STEPS = 7, TRN_RING_PAIRS = 4 };

typedef struct {
    int32_t right, down;
    float per_metre;
} trn_cell_offset;

typedef struct {
    trn_surface_stage stage;
    bool has_aspect; // whether that is worked out too
    int snowpack;    // the layer, which then says where snow lies; or -1
    trn_header header;
    int64_t world_x, world_y, margin;
    float sea, snowline, snow_band;
    float to_sun[2], to_wind[2]; // east and south
    trn_cell_offset horizon[TRN_AO_DIRECTIONS][TRN_AO_STEPS];
    trn_cell_offset rings[2][TRN_RING_PAIRS]; // for TRN_RIB and TRN_RIDGE, each with its opposite
    trn_fractal noise;
    bool has_climate; // whether temperature and moisture are worked out
    trn_local_climate climate;
    trn_patterns patterns;
    int water;                    // the layer whose shores are found, or -1
    trn_expressions *expressions; // or NULL
    int trait_count;              // TRN_TRAIT_COUNT, and then the layers and expressions that the materials depend on
    trn_materials materials;
    bool is_for_picture; // whether more octaves of noise are interpolated, with an error that the eye cannot tell
    bool skips_deep_sea; // whether trn_surface_work may leave out the traits that the deep sea floor does not need
} trn_surface;

// A patch of cells or of finer samples, row by row. What lies over a void is NaN.
typedef struct {
    trn_rect rect;           // the cells that were asked for; the arrays may hold more
    int first;               // where the first of those lies in the arrays
    bool is_deep;            // whether only its shape was worked out, since it is all deep sea floor
    trn_patch_plane *traits; // the surface's trait_count
    float *east, *south;     // the traits TRN_RISE_EAST and TRN_RISE_SOUTH
    trn_patch positions;
    trn_patch_plane *weights;                // for each material
    _Alignas(64) float colour[3][TRN_PATCH]; // linear
    _Alignas(64) float roughness[TRN_PATCH];
} trn_surface_patch;

// This may replace `*terrain` by a source of the same cells that can be read more than once.
trn_status trn_surface_begin(trn_job *job, trn_source **terrain, const trn_surface_params *params,
                             trn_surface_stage stage, trn_surface *surface);
// Works out temperature and moisture too, as the last stage does anyway.
void trn_surface_add_climate(trn_surface *surface, const trn_surface_params *params);
// Lets colours and borders vary down to samples that lie this many metres apart, and not only down to the cells.
void trn_surface_set_spacing(trn_surface *surface, double metres);
int64_t trn_surface_margin(const trn_header *header, const trn_surface_params *params, trn_surface_stage stage);
// The layers that the work on a patch reads.
trn_layer_set trn_surface_layers(const trn_surface *surface);
// A patch for each thread.
trn_status trn_reserve_patches(trn_job *job, const trn_surface *surface, trn_scratch *patches);
trn_surface_patch *trn_my_patch(const trn_surface *surface, const trn_scratch *patches);
// Gets ready for the patches of `rect`. `heights` gets all that they look at, with NaN outside `cells`, and is reused
// if it can be.
trn_status trn_surface_prepare(trn_job *job, const trn_surface *surface, const trn_raster *cells, trn_rect rect,
                               trn_field *heights);
// The patches that cover `rect`, as a rect of their indices.
trn_rect trn_surface_patches(const trn_surface *surface, trn_rect rect);
// The traits and positions of one of them.
void trn_find_traits(const trn_job *job, const trn_surface *surface, const trn_raster *cells, const trn_field *heights,
                     trn_rect rect, int64_t index, trn_surface_patch *patch);
// From the traits and positions in the rows from `top` up to `bottom`: colour, roughness, and the weights if wanted.
// All of the positions must be set, on a grid that is anchored to the world, as by trn_place_patch.
void trn_blend_materials(const trn_job *job, const trn_surface *surface, int top, int bottom, bool weights,
                         trn_surface_patch *patch);
// Both of those, as far as the surface's stage goes. See skips_deep_sea.
void trn_surface_work(const trn_job *job, const trn_surface *surface, const trn_raster *cells, const trn_field *heights,
                      trn_rect rect, int64_t index, bool weights, trn_surface_patch *patch);
// Rounds the weights to multiples of 1 / `top` that add up to exactly 1.
void trn_round_patch_weights(const trn_surface *surface, int top, trn_surface_patch *patch);

typedef struct {
    // `heights` points at the patch's first cell. Only the rows from `top` up to `bottom` are worked on.
    void (*work)(const trn_surface *surface, trn_surface_stage stage, const float *heights, int64_t stride, int top,
                 int bottom, trn_surface_patch *patch);
    // Whether any of so many rows of a patch's width is higher than `level`.
    bool (*rises_above)(const float *heights, int64_t stride, int rows, float level);
    void (*to_srgb)(float values[TRN_PATCH]);
    // The normal's x, y or z, with slopes scaled by the factors.
    void (*normal)(const trn_surface_patch *patch, int axis, float east_factor, float south_factor,
                   float values[TRN_PATCH]);
} trn_surface_kernels;

TRN_DECLARE_KERNELS(trn_surface_kernels);

typedef struct {
    // `placed` may be NULL if all is deep sea floor.
    void (*blend)(const trn_surface *surface, const trn_patch_patterns *placed, int top, int bottom, bool weights,
                  trn_surface_patch *patch);
} trn_blend_kernels;

TRN_DECLARE_KERNELS(trn_blend_kernels);

#endif
