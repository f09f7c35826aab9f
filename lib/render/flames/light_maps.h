// Maps of the fire's light and of the smoke's shadow, whose texels are finest near the camera. Lengths are metres.
#ifndef TRN_RENDER_FLAMES_LIGHT_MAPS_H
#define TRN_RENDER_FLAMES_LIGHT_MAPS_H

#include "render/flames/blobs.h"
#include "render/flames/heat.h"
#include "render/shading/warped_map.h"

enum { TRN_LIGHT_BLOCK = 8, TRN_LARGEST_LIGHT_MAP = 40 * TRN_LIGHT_BLOCK };

// Each plane sums the light of all sources, as it would be at their own height: plain, times the east and the south of
// the direction to them, over their distance, and over their distance times their height.
enum { TRN_LIGHT, TRN_LIGHT_EAST, TRN_LIGHT_SOUTH, TRN_LIGHT_NEARNESS, TRN_LIGHT_HEIGHT, TRN_LIGHT_PLANES };

typedef struct {
    int side;    // 0 if nothing shines
    float reach; // of a source
    trn_map_axis axes[2];
    float *planes[TRN_LIGHT_PLANES];
} trn_firelight_map;

// The smoke as the sun sees it. The planes are the optical depth, and the mean and the deviation of its way toward the
// sun. Places are measured from `origin` along `directions`, of which the last is toward the sun.
typedef struct {
    int side; // 0 if there is no shadow
    float origin[3], directions[3][3];
    trn_map_axis axes[2];
    float *planes[3];
} trn_smoke_shadow_map;

// A puff in the shadow map's directions, and the texels that it covers.
typedef struct {
    trn_rect texels;
    float at[3], radius, depth;
} trn_shadow_disc;

typedef struct {
    void (*light_block)(const trn_firelight_map *map, const trn_light_search *lights, trn_rect block);
    void (*add_shadow)(const trn_smoke_shadow_map *map, const trn_shadow_disc *disc, trn_rect texels);
} trn_light_map_kernels;

TRN_DECLARE_KERNELS(trn_light_map_kernels);

// Also lights the puffs.
trn_status trn_map_firelight(trn_job *job, struct trn_flames *flames);
trn_status trn_map_smoke_shadow(trn_job *job, struct trn_flames *flames);

#endif
