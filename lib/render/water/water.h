// What water needs for its waves and its flow.
#ifndef TRN_RENDER_WATER_WATER_H
#define TRN_RENDER_WATER_WATER_H

#include "render/shading/shading.h"

// Once for all frames, and then for each, after its camera is aimed.
trn_status trn_prepare_water(trn_job *job, trn_renderer *renderer);
trn_status trn_update_water(trn_job *job, trn_renderer *renderer, const trn_render_params *now, trn_shading *shading);

#endif
