// Deferred shading: from a tile's depths, colours and normals to linear light on the film.
#ifndef TRN_RENDER_SHADING_SHADING_H
#define TRN_RENDER_SHADING_SHADING_H

#include "render/film/film.h"
#include "render/props/props.h"
#include "render/sky/light.h"

enum { TRN_CASCADES = 4 };

// The props as the light sees them: all of them in the first map, and ever smaller parts near the camera in the others.
// The ground's own shadows are in the scene.
typedef struct {
    int count, side;
    trn_camera cameras[TRN_CASCADES];
    trn_camera *kept; // for each map that stands still, the camera that it was last drawn for
    float *nearness;  // one map after another
} trn_shadow_maps;

// Keeps the first map unless something `has_moved` or sways. `view` has the moment, and the camera that will look at
// the shadows. `sets` are the map's props, which the first map fits, and those around it.
trn_status trn_draw_shadow_maps(trn_job *job, const trn_props *const sets[2], trn_prop_view view,
                                const float to_light[3], bool has_moved, trn_shadow_maps *maps);

typedef struct {
    const trn_heightfield *scene;
    const trn_prop *props;
    const trn_look_params *look; // with no value left open
    const trn_weather_params *weather;
    trn_camera camera; // with parallel rays for a map, whose sample (0, 0) has its corner at `corner`
    float corner[2], step[2];
    trn_light light;
    trn_shadow_maps shadows;
    // What each folder of the renderer keeps for its own shading, or NULL.
    struct trn_ground_detail *ground;
    struct trn_waters *waters;
    struct trn_sky *sky;
    struct trn_streets *streets;
    struct trn_burning *burning;
    struct trn_flames *flames;
    struct trn_foliage *foliage;
    struct trn_contact_map *contact;
    const struct trn_buildings *buildings;
    bool is_traced;    // while `look` has the quality good, for what is the same either way
    int samples;       // along a side of a pixel
    double wind_run;   // the metres that the wind has blown since the clock was at 0
    float downwind[2]; // east and south
    float haze, fog;   // halvings of light per metre
    float fog_height;  // over which the fog halves
    float contours;    // the height between them, or 0
} trn_shading;

typedef struct {
    void (*shade_tile)(const trn_shading *shading, const trn_tile_samples *tile, const trn_film *film);
} trn_shading_kernels;

TRN_DECLARE_KERNELS(trn_shading_kernels);

#endif
