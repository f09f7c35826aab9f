// A layer of cumulus as a field that gives how many metres a place lies inside a cloud. A table of outlines, narrowing
// with height, gives domes on a flat base, and cellular noise at four sizes gives them billows.
#ifndef TRN_RENDER_SKY_CLOUDS_H
#define TRN_RENDER_SKY_CLOUDS_H

#include "render/shading/shading.h"

// Both tables repeat.
enum { TRN_OUTLINE_SIDE = 256, TRN_BILLOW_SIDE = 32, TRN_BILLOW_CELLS = 4, TRN_BILLOW_SIZES = 4, TRN_COVER_STEPS = 64 };
// In metres: a texel of the outlines, one step of their values, and the least of those.
#define TRN_OUTLINE_TEXEL 140.0f
#define TRN_OUTLINE_STEP 0.125f
#define TRN_OUTLINE_LEAST (-3000.0f)
#define TRN_CLEARING 18000.0f

// At a height h, a heap is narrower than its base by h · (TAPER + ROUNDING · h) metres. Past the first radius it grows
// slowly, and it stops at the second.
#define TRN_HEAP_TAPER 0.42f
#define TRN_HEAP_ROUNDING (1.0f / 3200)
#define TRN_FULL_HEAP 500.0f
#define TRN_WIDEST_HEAP 900.0f

// In metres, for each size: from one billow to the next, and from a table's 0 to its 255.
static const float TRN_BILLOW_WIDTHS[TRN_BILLOW_SIZES] = {560, 205, 76, 29};
static const float TRN_BILLOW_HEIGHTS[TRN_BILLOW_SIZES] = {370, 170, 72, 30};
// The mean of that table, as a share of 255.
#define TRN_MEAN_BILLOW 0.7f
#define TRN_FARTHEST_CLOUD 70000.0f
// Shadows are cast from this many metres above the base, by a light that rises at least so steeply.
#define TRN_SHADOW_HEIGHT 150.0f
#define TRN_LOWEST_SHADOW_RISE 0.1f

typedef struct {
    // How far each place lies inside an outline. The high half of a word holds the next row, and a row repeats its
    // first word at its end, so that two words hold all four texels around a place.
    uint32_t *outlines;
    // From 255 in the middle of a cell to 0 far from any. A word holds four texels of two rows and two layers.
    uint32_t *billows;
    float growths[TRN_COVER_STEPS + 1]; // metres by which the outlines grow, for even steps of the area covered
} trn_cloud_tables;

// They have a clearing of `clear_radius` metres, which lies TRN_CLEARING east and south of their corner.
trn_status trn_make_cloud_tables(trn_job *job, double clear_radius, trn_cloud_tables *tables);

// The clouds at one moment. Lengths are metres.
typedef struct {
    const trn_cloud_tables *tables; // NULL if the sky is clear
    float base, thickness;
    float growth;                              // of the outlines
    float offset[2];                           // from the scene's positions to the outlines'
    float laps[2];                             // the whole periods of the outlines that were taken off that
    float billow_offsets[TRN_BILLOW_SIZES][3]; // in texels
    float overcast, cirrus;                    // from 0 to 1
    float side_shading;                        // from 0 to 1, under a low sun
    float to_light[3], sunlight[3];            // the second is the colour of a cloud in full light
    float skylight[3], underside[3];           // those of a top and of a thin base in shade
    float flash_at[3], flash[3];               // where lightning lights them, and its colour there
} trn_cloud_layer;

// The planes of a picture of clouds. Their light is added to what they leave of the sky. The other three part them into
// the first that a ray meets and the rest, each with its distance times the share that it hides.
enum { TRN_CLOUD_HIDDEN = 3, TRN_CLOUD_FIRST, TRN_CLOUD_FIRST_DISTANCE, TRN_CLOUD_REST_DISTANCE, TRN_CLOUD_PLANES };

// Texel (x, y) looks along (u, v) = ((x, y) - centre) / scale. Those are the camera's u and v, or for a dome the east
// and south of a stereographic projection, which puts the horizon 1 away from the zenith.
typedef struct {
    int32_t width, rows; // multiples of 4; there are no rows if no cloud can be seen
    float centre[2], scale;
    bool is_dome;
    float *planes[TRN_CLOUD_PLANES];
} trn_cloud_picture;

enum { TRN_CLOUD_BAND = 4 };

typedef struct {
    // Fills TRN_CLOUD_BAND rows from `y`.
    void (*march)(const trn_shading *shading, const trn_cloud_picture *picture, int32_t y);
} trn_cloud_kernels;

TRN_DECLARE_KERNELS(trn_cloud_kernels);

// Sets all but the light. `cover` is as the key gives it. The clearing lets light from `to_light` fall on `subject`
// when the clock is at 0.
void trn_place_clouds(const trn_shading *shading, double cover, const double subject[3], const float to_light[3],
                      trn_cloud_layer *layer);
// Makes the pictures of the shading's sky. The dome is only for what `mirrors` it.
trn_status trn_draw_clouds(trn_job *job, const trn_shading *shading, bool mirrors);

// How far tall clouds also shade with their sides.
static inline float trn_side_shading(const float to_light[3]) {
    return (float)trn_smoothstep(0.45, 0.3, to_light[2]);
}

#endif
