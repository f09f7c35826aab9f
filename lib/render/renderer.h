// What lasts from one frame to the next, which renderer.c and picture.c set up and frame.c draws.
#ifndef TRN_RENDER_RENDERER_H
#define TRN_RENDER_RENDERER_H

#include "render/shading/shading.h"
#include "render/shot.h"

struct trn_renderer {
    trn_render_params params;
    trn_header input, drawn, picture; // `drawn` is the window, perhaps with larger cells
    trn_colouring colouring;
    trn_heightfield scene;
    trn_shot shot;
    trn_prop_meshes prop_meshes;
    struct trn_motion *motion;
    trn_props props, surround_trees;
    trn_wind wind; // only a view with instances has its planes
    trn_shading shading;
    trn_film film;
    trn_raster pixels;
    trn_source *result;
    float lit_from[3];    // the light direction for which the scene holds shadows
    double shadowed_fire; // the fire's time in the first shadow map
    bool props_moved;     // since the frame before
    bool has_warned;
};

// Along a side of a pixel.
static inline int trn_samples_of(const trn_render_params *params) {
    static const int SAMPLES[] = {[TRN_DRAFT] = 1, [TRN_GOOD] = 2, [TRN_BEST] = 3, [TRN_TRACED] = 2};
    return SAMPLES[params->look.quality];
}

// Makes the film and the source that gives the picture, once the shot is planned.
trn_status trn_prepare_picture(trn_job *job, trn_renderer *renderer, trn_size size);

// A point as a position in the scene, which is all NaN if it is not given.
trn_status trn_locate_in_scene(trn_job *job, const trn_renderer *renderer, const trn_point *point, double position[3]);

#endif
