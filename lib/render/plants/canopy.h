// A map of how the plants around the camera shelter what is under them from the sky. Lengths are metres.
#ifndef TRN_RENDER_PLANTS_CANOPY_H
#define TRN_RENDER_PLANTS_CANOPY_H

#include "render/props/props.h"

enum { TRN_CANOPY_SIDE = 256, TRN_CANOPY_METRES = 2, TRN_HIGHEST_CANOPY = 64 };

// Where the fields of a texel start. The cover has 8 bits, and is the share of the sky overhead that is hidden. The
// others have TRN_CANOPY_BITS: the square root of the crowns' height as a share of TRN_HIGHEST_CANOPY; the mean share
// of the light from the sides that arrives; and how much more comes from the east than from the west, and from the
// south than from the north, from -1 to 1.
enum { TRN_CANOPY_COVER = 0, TRN_CANOPY_HEIGHT = 8, TRN_CANOPY_SIDELIGHT = 14, TRN_CANOPY_EAST = 20 };
enum { TRN_CANOPY_SOUTH = 26, TRN_CANOPY_BITS = 6 };

typedef struct {
    uint32_t *texels; // NULL if no plant is near
    float corner[2];
    float gloom; // from 0 in the open to 1 for a camera deep in a wood
} trn_canopy;

trn_status trn_map_canopy(trn_job *job, const trn_heightfield *scene, const struct trn_foliage *foliage,
                          const trn_camera *camera, trn_canopy *canopy);

// That of the nearest texel.
float trn_canopy_cover(const trn_canopy *canopy, double east, double south);

// Whether a cluster may have a prop within `reach` of the camera along each axis.
bool trn_is_cluster_near(const trn_cluster *cluster, const trn_camera *camera, double reach);

#endif
