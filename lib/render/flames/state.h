// All that burns in one frame, as the files of this folder share it. Lengths are metres.
#ifndef TRN_RENDER_FLAMES_STATE_H
#define TRN_RENDER_FLAMES_STATE_H

#include "core/random.h"
#include "render/flames/blobs.h"
#include "render/flames/flames.h"
#include "render/flames/heat.h"
#include "render/flames/light_maps.h"
#include "render/flames/noise_tables.h"

typedef struct trn_flames {
    // These two serve all frames, and are filled when one first needs them.
    trn_flame_noise *noise;
    struct trn_front_tree *fronts; // NULL without a scar
    const trn_shading *shading;
    const trn_flame_sources *sources;
    trn_camera camera; // in pixels; a map's eye is above all smoke
    trn_heats heats;
    trn_heat_tree tree;
    trn_puffs puffs;
    trn_blobs blobs;
    trn_firelight_map firelight;
    trn_smoke_shadow_map shadow;
} trn_flames;

// viewing.c

// Right, down and forward of the eye.
void trn_flames_view(const trn_flames *flames, const float at[3], float in_view[3]);
// The size of a pixel at a depth.
static inline float trn_pixel_metres(const trn_camera *camera, float depth) {
    return (camera->parallel ? 1 : trn_maxf(depth, camera->near)) / camera->focal;
}
typedef struct {
    float pixel;   // its size at the sphere's nearest point
    float outside; // how far the sphere lies outside the picture, or 0
    float detail;  // the size below which sources of light and smoke are merged there
} trn_sighting;
trn_sighting trn_sight_sphere(const trn_flames *flames, const float at[3], float radius);

// The pixels of a picture of this width and height that lie within two distances of a place.
trn_rect trn_rect_covering(float x, float y, float across, float down, int64_t width, int64_t height);

// How far a flame of that length leans for each metre of its height, east and south.
void trn_flame_lean(const trn_shading *shading, float length, float lean[2]);
// The wind in m/s that carries smoke of that size, which is the higher above the ground the larger it is.
float trn_smoke_wind(const trn_shading *shading, float size);

// ground_fire.c

// Adds the flames, and the heat and smoke, of the burning ground.
trn_status trn_add_ground_fire(trn_job *job, trn_flames *flames);

// plumes.c, spots.c and blasts.c

trn_status trn_add_plumes(trn_job *job, trn_flames *flames);
trn_status trn_add_wisp(trn_job *job, trn_flames *flames, const float at[3], float strength, uint64_t key);
// The flames of a root or a stick that burns on by itself. `tallest` is the one in their middle.
trn_status trn_add_spot_fire(trn_job *job, trn_flames *flames, trn_tongue tallest, uint64_t key);
trn_status trn_add_fireball(trn_job *job, trn_flames *flames, const trn_flame_source *source);
trn_status trn_add_dust(trn_job *job, trn_flames *flames, const trn_flame_source *source);

// embers.c and flakes.c

trn_status trn_draw_flakes(trn_job *job, const trn_flames *flames, const trn_film *film);
trn_status trn_draw_embers(trn_job *job, const trn_flames *flames, const trn_film *film);

// `heat` falls from 1 to 0 as it dies.
static inline void trn_ember_colour(float heat, float brightness, float colour[3]) {
    colour[0] = brightness * heat;
    colour[1] = colour[0] * (0.1f + 0.25f * heat);
    colour[2] = colour[0] * 0.04f * heat * heat;
}

// One of many random numbers from 0 to 1 that belong to a key.
static inline float trn_variate(uint64_t key, int which) {
    return (float)trn_uniform(trn_hash(key, (uint64_t)which));
}

static inline float trn_ease(float from, float to, float x) {
    return (float)trn_smoothstep(from, to, x);
}

// The factor by which a small flame is longer at a moment. It is mostly below 1, and at times twice that.
static inline float trn_leap(uint64_t key, double clock) {
    float level = 0.5f + 0.5f * trn_value_noise(key, 3.1 * clock + 9 * trn_variate(key, 20), 0);
    return 0.45f + 1.6f * level * level;
}

// From 0 to 1 as the size of a class of flames takes up enough pixels for its eddies to show.
static inline float trn_flame_resolution(float pixels) {
    return trn_ease(6, 14, pixels);
}

#endif
