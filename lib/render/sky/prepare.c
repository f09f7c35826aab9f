// The clouds and the weather of a moment.
#include "render/renderer.h"
#include "render/sky/sky.h"

trn_status trn_prepare_sky(trn_job *job, trn_renderer *renderer) {
    (void)job, (void)renderer;
    return TRN_OK;
}

trn_status trn_update_sky(trn_job *job, trn_renderer *renderer, const trn_render_params *now, trn_shading *shading) {
    (void)job, (void)renderer, (void)now, (void)shading;
    return TRN_OK;
}

trn_status trn_draw_weather(trn_job *job, const trn_shading *shading, const trn_film *film) {
    (void)job, (void)shading, (void)film;
    return TRN_OK;
}
