// A terrain made ready to draw. Positions are metres east, south and up from the centre of its first cell.
#ifndef TRN_RENDER_SCENE_H
#define TRN_RENDER_SCENE_H

#include "render/render.h"

enum { TRN_MIP_LEVELS = 8, TRN_CHUNK = 16, TRN_TREE_LEVELS = 18 };

typedef struct {
    int32_t width, height, stride, first; // `first` is where the level starts in each plane
} trn_mip;

typedef struct {
    int64_t width, height;
    float (*extremes)[2]; // of the heights in each node, its far edges included
} trn_tree_level;

typedef struct {
    float cell_x, cell_y;
    float sea;                   // -infinity if none is to be seen
    float lowest, highest, base; // `base` is where the cut sides of the map end
    bool false_colour;
    trn_mip mips[TRN_MIP_LEVELS];
    float *heights;
    uint32_t *colours; // the square roots of red, green and blue, then the sky's share, a byte each
    uint32_t *normals; // 10 bits east, 10 bits south, 4 for the share of open water, then a byte for the sun's share
    int tree_depth;
    trn_tree_level tree[TRN_TREE_LEVELS]; // nodes of TRN_CHUNK << level cells
} trn_scene;

static inline float trn_scene_height(const trn_scene *scene, int64_t x, int64_t y) {
    return scene->heights[y * scene->mips[0].stride + x];
}

double trn_scene_bytes(const trn_header *header);
// Works out everything but shadows and coarser levels. A colouring without a range gets that of its layer's values.
trn_status trn_build_scene(trn_job *job, trn_source *terrain, const trn_surface_params *surface, float exaggeration,
                           trn_colouring *colouring, trn_scene *scene);
trn_status trn_cast_shadows(trn_job *job, const trn_scene *scene, const trn_picture_params *sun);
void trn_build_mips(const trn_job *job, const trn_scene *scene);
// The height of the ground or sea under a position, which is moved onto the map if need be.
float trn_scene_ground(const trn_scene *scene, double x, double y);

// The false colour for a share from 0 to 1, in sRGB from 0 to 1.
void trn_false_colour(float share, float colour[3]);
void trn_draw_legend(const trn_raster *picture, const trn_layer *layer, const trn_colouring *colouring);

typedef struct {
    // Writes `count` cells from a row of a patch. Voids become `lowest`.
    // `water` holds the depths of lakes and rivers, or is NULL.
    void (*pack)(const trn_surface_patch *patch, int at, const float *water, int64_t count, float exaggeration,
                 const trn_scene *scene, int64_t to);
    void (*halve)(const trn_scene *scene, int level, int32_t y);
    // Moves the tops of the umbra and penumbra on by a line of cells, whose heights become the sun's share of them.
    void (*shade_line)(float *heights, int64_t count, const float *before[2], float *after[2], float slant,
                       const float drops[2], float softness);
} trn_scene_kernels;

TRN_DECLARE_KERNELS(trn_scene_kernels);

#endif
