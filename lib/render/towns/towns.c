// Buildings, streets and bridges.
#include "render/towns/towns.h"
#include "render/renderer.h"
#include "render/towns/paving.h"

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

trn_status trn_prepare_streets(trn_job *job, trn_renderer *renderer, trn_source **terrain) {
    (void)job, (void)renderer, (void)terrain;
    return TRN_OK;
}

trn_status trn_add_town_props(trn_job *job, const trn_renderer *renderer, trn_instance_list *list) {
    return trn_add_bridge_props(job, &renderer->scene, &renderer->drawn, renderer->params.picture.exaggeration, list);
}

void trn_choose_built_model(const struct trn_buildings *buildings, const trn_instance *instance, trn_prop *prop) {
    (void)buildings, (void)instance, (void)prop;
}

bool trn_is_paved(const struct trn_streets *streets, float east, float south) {
    (void)streets, (void)east, (void)south;
    return false;
}
