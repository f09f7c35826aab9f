// A terrain made ready to draw. Positions are metres east, south and up from the centre of its first cell.
#ifndef TRN_RENDER_HEIGHTFIELD_HEIGHTFIELD_H
#define TRN_RENDER_HEIGHTFIELD_HEIGHTFIELD_H

#include "render/render.h"
#include "simd/dispatch.h"

enum { TRN_MIP_LEVELS = 8, TRN_CHUNK = 16, TRN_QUADTREE_LEVELS = 18, TRN_MOST_TEXTURES = 4, TRN_TEXTURE_SIDE = 1024 };

typedef struct {
    int32_t width, height, stride, first; // `first` is where the level starts in each plane
} trn_mip;

typedef struct {
    int64_t width, height;
    float (*extremes)[2]; // of the heights in each node, its far edges included
} trn_quadtree_level;

// Pictures that tile a material. Their levels have a row and a column more, which repeat the first.
typedef struct {
    char material[TRN_NAME_SIZE];
    float metres;
    uint32_t *colours, *normals; // as in the scene, and east and north in a byte each; the second may be NULL
} trn_texture;

typedef struct {
    int count;
    trn_texture items[TRN_MOST_TEXTURES];
    trn_mip mips[TRN_MIP_LEVELS];
} trn_textures;

trn_status trn_load_textures(trn_job *job, const trn_list *lines, trn_textures *textures);

// The fields of the plane `kinds`, which say what fine structure the ground has. The first two are bytes, and the rest
// half bytes. Where all are 0 it is soil.
enum { TRN_ROCKY, TRN_GRASSY, TRN_STONY, TRN_BUSHY, TRN_SMOOTH, TRN_GLOSSY, TRN_STRUCTURES };

static inline int trn_structure_bits(int field) {
    return field <= TRN_GRASSY ? 8 : 4;
}
static inline int trn_structure_shift(int field) {
    return field <= TRN_GRASSY ? 8 * field : 8 + 4 * field;
}

// Each entry of a cover has its kind in its low bits, under its share.
enum { TRN_COVER_ENTRIES = 3, TRN_COVER_BITS = 10, TRN_KIND_BITS = 4 };

// The arrival of a fire that never came, and of one long ago.
#define TRN_NEVER 1e8f
#define TRN_LONG_AGO (-1e4f)

typedef struct {
    float cell_x, cell_y;
    float sea; // -infinity if none is to be seen
    float lowest, highest;
    // Past its edge the map blends into its surround over `rim` metres. That is 0 for an island, whose sea floor drops
    // to `base`, and infinite for a mirrored terrain.
    float base, rim;
    struct trn_surround *surround; // the new land around the map, or NULL
    bool false_colour;
    trn_bedding bedding;
    float bed_origin, bed_contrast; // at the first cell; from 0 to 1
    trn_mip mips[TRN_MIP_LEVELS];
    float *heights;
    uint32_t *colours; // the square roots of red, green and blue, then the sky's share, a byte each
    uint32_t *normals; // 10 bits east, 10 bits south, 4 for the share of open water, then a byte for the sun's share
    uint32_t *kinds, *textured; // shares of structures and of the textures; the second may be NULL
    // For close-ups, and else NULL. These have only the finest level. A cover holds the three commonest kinds of ground
    // in a cell, and inland.h describes the other two, which are NULL without lakes and rivers.
    uint32_t *covers, *inland;
    float *levels;
    trn_material kind_materials[TRN_GROUND_KINDS]; // the first material of each kind; it has no name if there is none
    struct trn_ground_detail *detail;
    float *arrivals, *scars;         // minutes and severity, or NULL
    struct trn_ground_flame *flames; // of each cell that burnt, or NULL
    float last_arrival;
    bool has_untimed_scar;
    trn_textures textures;
    int tree_depth;
    trn_quadtree_level tree[TRN_QUADTREE_LEVELS]; // nodes of TRN_CHUNK << level cells
} trn_heightfield;

static inline int64_t trn_heightfield_cell(const trn_heightfield *scene, double east, double south) {
    return (int64_t)trn_clampd(south / scene->cell_y + 0.5, 0, scene->mips[0].height - 1) * scene->mips[0].stride +
           (int64_t)trn_clampd(east / scene->cell_x + 0.5, 0, scene->mips[0].width - 1);
}

static inline float trn_heightfield_height(const trn_heightfield *scene, int64_t x, int64_t y) {
    return scene->heights[y * scene->mips[0].stride + x];
}

// From the first cell's centre to the last's: east for axis 0, south for 1.
static inline float trn_heightfield_span(const trn_heightfield *scene, int axis) {
    return axis ? (float)(scene->mips[0].height - 1) * scene->cell_y
                : (float)(scene->mips[0].width - 1) * scene->cell_x;
}

static inline float trn_heightfield_extent(const trn_heightfield *scene) {
    return trn_maxf(trn_heightfield_span(scene, 0) + scene->cell_x, trn_heightfield_span(scene, 1) + scene->cell_y);
}

double trn_heightfield_bytes(const trn_header *header);
// What the planes for close-ups add to that.
double trn_close_up_bytes(const trn_header *header, const trn_render_params *params);

// Works out everything but shadows and coarser levels. A colouring without a range gets that of its layer's values.
trn_status trn_build_heightfield(trn_job *job, trn_source *terrain, const trn_surface_params *surface,
                                 const trn_render_params *params, trn_colouring *colouring, trn_heightfield *scene);

// For heightfield.c: the planes of the fire, the tree of heights, and what lies around the map.
trn_status trn_add_scars(trn_job *job, const trn_header *header, const trn_raster *cells, trn_heightfield *scene);
trn_status trn_build_relief(trn_job *job, int surround, trn_heightfield *scene);

trn_status trn_sweep_terrain_shadows(trn_job *job, const trn_heightfield *scene, const float to_light[3]);

// Of every plane, or only of the one that holds the shadows.
trn_status trn_build_mips(trn_job *job, const trn_heightfield *scene, bool only_shadows);

// The height of the ground or sea at a position on the map or around it, as it is drawn from near by.
float trn_heightfield_ground(const trn_heightfield *scene, double x, double y);
// How far that ground lies above the bilinear one on which instances were placed.
float trn_smoothing_at(const trn_heightfield *scene, double x, double y);
// Whether a lake or a river is drawn at a position, from near by.
bool trn_is_in_water(const trn_heightfield *scene, double x, double y);
// The height at the centre of any cell, on the map or around it.
float trn_land_height(const trn_heightfield *scene, int64_t column, int64_t row);

// The map's share in the ground at a position.
float trn_heightfield_fade(const trn_heightfield *scene, double x, double y);

// The least and the greatest height in a node of the tree, which may lie around the map.
void trn_node_heights(const trn_heightfield *scene, int level, int64_t x, int64_t y, float extremes[2]);

// One row of a surface patch, to be packed into the planes.
typedef struct {
    const trn_surface_patch *patch;
    int at;
    int64_t count, to;
    const float *water; // the depths of lakes and rivers, or NULL
    const trn_materials *materials;
    const int *textured; // the material of each texture
    float exaggeration;
} trn_surface_row;

typedef struct {
    // Voids keep their height of NaN.
    void (*pack)(const trn_surface_row *row, const trn_heightfield *scene);
    void (*halve)(const trn_heightfield *scene, int level, int32_t y, bool only_shadows);
    // Moves the tops of the umbra and penumbra on by a line of cells, whose heights become the sun's share of them.
    void (*shade_line)(float *heights, int64_t count, const float *before[2], float *after[2], float slant,
                       const float drops[2], float softness);
} trn_heightfield_kernels;

TRN_DECLARE_KERNELS(trn_heightfield_kernels);

// Gives a floor to a sea that is stored as a level sheet.
trn_status trn_deepen_level_sea(trn_job *job, float exaggeration, trn_heightfield *scene);

#endif
