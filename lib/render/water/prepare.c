// What water needs for its waves and its flow.
#include "render/renderer.h"
#include "render/water/water.h"

trn_status trn_prepare_water(trn_job *job, trn_renderer *renderer) {
    (void)job, (void)renderer;
    return TRN_OK;
}

trn_status trn_update_water(trn_job *job, trn_renderer *renderer, const trn_render_params *now, trn_shading *shading) {
    (void)job, (void)renderer, (void)now, (void)shading;
    return TRN_OK;
}
