#include "render/plants/foliage.h"

trn_status trn_prepare_foliage(trn_job *job, trn_renderer *renderer) {
    (void)job, (void)renderer;
    return TRN_OK;
}

trn_status trn_update_foliage(trn_job *job, const trn_renderer *renderer, const trn_shading *shading) {
    (void)job, (void)renderer, (void)shading;
    return TRN_OK;
}

trn_status trn_make_sward(trn_job *job, const trn_shading *shading, trn_props *patches) {
    return trn_make_grass_tufts(job, shading->scene, &shading->camera, patches);
}
