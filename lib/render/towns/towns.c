// Buildings, streets and bridges.
#include "render/towns/towns.h"
#include "render/renderer.h"

trn_status trn_prepare_towns(trn_job *job, trn_renderer *renderer) {
    (void)job, (void)renderer;
    return TRN_OK;
}

trn_status trn_update_towns(trn_job *job, trn_renderer *renderer, const trn_render_params *now, trn_shading *shading) {
    (void)job, (void)renderer, (void)now, (void)shading;
    return TRN_OK;
}

void trn_shape_built(const trn_prop_view *view, const trn_prop *prop, trn_face_sink *sink) {
    trn_shape_form(view, prop, TRN_BUILT_FACE, sink);
}
