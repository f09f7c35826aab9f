// The shade on the ground around boulders, logs and stumps.
#ifndef TRN_RENDER_SOLIDS_CONTACT_H
#define TRN_RENDER_SOLIDS_CONTACT_H

#include "render/shading/shading.h"
#include "render/shading/warped_map.h"

typedef struct trn_contact_map {
    int side;
    trn_map_axis axes[2];
    float *shade; // the share of the sky that they hide
} trn_contact_map;

// For one frame. Leaves shading->contact NULL where none is near.
trn_status trn_map_contact_shade(trn_job *job, const trn_props *props, trn_shading *shading);

#endif
