// What the ground needs for its detail near the camera.
#ifndef TRN_RENDER_GROUND_GROUND_H
#define TRN_RENDER_GROUND_GROUND_H

#include "render/ground/relief_map.h"
#include "render/shading/shading.h"

// There is a map for each kind of ground, and then those of what lies on it: loose stones, and a wood's moss and
// sticks.
enum { TRN_STONES_MAP = TRN_GROUND_KINDS, TRN_MOSS_MAP, TRN_DETAIL_MAPS };

// The widths of a sample, in metres, at which the detail of rock, that of other ground, and its grain have faded out.
#define TRN_ROCK_SHOWS_TO 1.6f
#define TRN_DETAIL_SHOWS_TO 0.16f
#define TRN_GRAIN_SHOWS_TO 0.012f

// Scree and gravel lie where the upward part of the normal is at least this. Steeper ground shows the rock under them.
#define TRN_RUBBLE_LIES_FROM 0.76f

static inline bool trn_is_steep_cell(const trn_heightfield *scene, int64_t cell) {
    double east = (scene->normals[cell] & 1023) / 511.5 - 1, south = (scene->normals[cell] >> 10 & 1023) / 511.5 - 1;
    return 1 - east * east - south * south < TRN_RUBBLE_LIES_FROM * TRN_RUBBLE_LIES_FROM;
}

// A map that stands, enlarged, for what is too large for a kind's own.
typedef struct {
    int map;
    float metres, strength; // the first is 0 where there is none
} trn_lumps;

extern const trn_lumps trn_ground_lumps[TRN_GROUND_KINDS];
// The width of a sample at which they have faded out, as a share of their repeat.
#define TRN_LUMPS_SHOW_TO 0.015f

typedef struct {
    trn_relief_map map; // its heights are in texels
    float metres;       // of a repeat
    float spread;       // the mean distance of its heights from 0
    float colour[3];    // the usual one of its kind
} trn_detail_map;

typedef struct trn_ground_detail {
    trn_detail_map maps[TRN_DETAIL_MAPS];
    // A bit for each map. One is drawn when a frame first shows it, and others read only what they would have drawn.
    unsigned drawn, shown;
    uint16_t *leaf_kinds; // a bit for each kind in each leaf of the scene's tree, or 0 until a frame comes near it
} trn_ground_detail;

// Sets `shown`.
void trn_find_shown_maps(const trn_shading *shading, trn_ground_detail *detail);

// Once for all frames, and then for each, after its camera is aimed.
trn_status trn_prepare_ground(trn_job *job, trn_renderer *renderer);
trn_status trn_update_ground(trn_job *job, trn_renderer *renderer, const trn_shading *shading);

#endif
