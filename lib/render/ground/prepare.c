// What the ground needs for its detail near the camera.
#include "render/ground/ground.h"
#include "render/renderer.h"

trn_status trn_prepare_ground(trn_job *job, trn_renderer *renderer) {
    (void)job, (void)renderer;
    return TRN_OK;
}

trn_status trn_update_ground(trn_job *job, trn_renderer *renderer, const trn_render_params *now, trn_shading *shading) {
    (void)job, (void)renderer, (void)now, (void)shading;
    return TRN_OK;
}
