// What the ground needs for its detail near the camera.
#ifndef TRN_RENDER_GROUND_GROUND_H
#define TRN_RENDER_GROUND_GROUND_H

#include "render/shading/shading.h"

// Once for all frames, and then for each, after its camera is aimed.
trn_status trn_prepare_ground(trn_job *job, trn_renderer *renderer);
trn_status trn_update_ground(trn_job *job, trn_renderer *renderer, const trn_render_params *now, trn_shading *shading);

#endif
