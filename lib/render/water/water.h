// What water needs for its waves and its flow.
#ifndef TRN_RENDER_WATER_WATER_H
#define TRN_RENDER_WATER_WATER_H

#include "render/ground/relief_map.h"
#include "render/shading/shading.h"
#include "scene/water/waves.h"

// The maps of waves hold slopes in units of their root mean square, and heights in this many parts of theirs.
#define TRN_WAVE_PARTS 16.0f
// The width of a sample in which a band has faded out, in its shortest wavelengths.
#define TRN_WAVES_SHOW_TO 3.0f

// How much of the open sea's waves reaches each cell of a mip level, from 0 to 1.
typedef struct {
    int32_t width, rows;
    float per_metre[2], first[2]; // a place in metres times the first, plus the second, is its column and its row
    float *shares;
} trn_exposure;

trn_status trn_find_exposure(trn_job *job, const trn_heightfield *scene, trn_exposure *exposure);

typedef struct trn_waters {
    trn_wave_band bands[TRN_WAVE_BANDS];
    trn_relief_map waves[TRN_WAVE_BANDS];
    bool is_raised[TRN_WAVE_BANDS]; // whether the frame is near enough to show a band, and has its map
    trn_relief_map chop;            // of rivers
    trn_relief_map lace;            // the cells of foam: its heights are spread evenly, and highest on their walls
    float wave_height;              // the significant one, in metres
    float ruffled;                  // the share of their slopes that the waves are shaded with
    float whitecaps;                // the share of the sea that is white
    float breaks_above;             // the height of a crest that breaks, in root mean squares
    int floor_level;                // the mip level that gives the slope of a shore
    trn_exposure exposure;          // with a sea
    trn_film reflection;            // scratch space, in a view
} trn_waters;

// Once for all frames, and then for each, after its camera is aimed.
trn_status trn_prepare_water(trn_job *job, trn_renderer *renderer);
trn_status trn_update_water(trn_job *job, trn_renderer *renderer, const trn_render_params *now, trn_shading *shading);

#endif
