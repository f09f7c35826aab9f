// Pictures of a terrain.
#ifndef TRN_RENDER_RENDER_H
#define TRN_RENDER_RENDER_H

#include "grid/surface.h"

#define TRN_PICTURE_NAMES "view|map|shade"
typedef enum { TRN_VIEW, TRN_MAP, TRN_SHADE } trn_picture_kind;

typedef struct {
    int kind;
    trn_size size;
    double sun_from, sun_height, exaggeration;
    trn_reals range;
    bool legend;
} trn_picture_params;

typedef struct {
    bool shadows, instances;
    double occlusion, exposure;
    int64_t samples;
} trn_light_params;

typedef struct {
    trn_point position, target;
    double fov, view_from, view_height, haze;
} trn_camera_params;

typedef struct {
    trn_picture_params picture;
    trn_light_params light;
    trn_camera_params camera;
} trn_render_params;

extern const trn_param trn_picture_param_table[], trn_light_param_table[], trn_camera_param_table[];

// Fills in the sun that suits the kind of picture.
void trn_resolve_picture(trn_picture_params *params);
// What false colours show.
typedef struct {
    int count, layers[3]; // none, one on a scale of colours, or several as red, green and blue
    float low, high;
} trn_colouring;

// Draws a window of the terrain, in its materials or in false colours of the layers of `colouring`.
// Points in `params` are those of the whole input.
trn_status trn_render(trn_job *job, trn_source *terrain, trn_rect window, trn_colouring colouring,
                      const trn_render_params *params, const trn_surface_params *surface, trn_source **picture);

// The memory that trn_render takes for a view or a map.
double trn_render_bytes(const trn_header *terrain, trn_rect window, const trn_render_params *params);
// The way to the sun: east, south and up.
void trn_sun_direction(const trn_picture_params *params, float to_sun[3]);
// One gray channel, from 1 in shadow to 255 facing the sun, and 0 at voids. It streams.
trn_status trn_hillshade(trn_job *job, trn_source **source, const trn_picture_params *params);

#endif
