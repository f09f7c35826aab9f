// Moves the props to where they are at a moment.
#include "render/solids/motion.h"
#include "render/renderer.h"

trn_status trn_prepare_motion(trn_job *job, trn_renderer *renderer) {
    const trn_look_params *look = &renderer->params.look;
    TRN_TRY(look->paths ? trn_read_rock_paths(job, look->paths, &renderer->paths) : TRN_OK);
    TRN_TRY(trn_build_prop_mesh(job, &renderer->prop_meshes, TRN_ROCK));
    return trn_update_props(job, renderer, look->clock);
}

trn_status trn_move_props(trn_job *job, trn_renderer *renderer, const trn_look_params *now, trn_flame_sources *blasts) {
    (void)blasts;
    return renderer->paths ? trn_update_props(job, renderer, now->clock) : TRN_OK;
}

trn_status trn_update_props(trn_job *job, trn_renderer *renderer, double seconds) {
    trn_instance_list list;
    TRN_TRY(trn_list_instances(
        job, renderer->scene.false_colour || !renderer->params.look.instances ? NULL : renderer->drawn.instances,
        &list));
    TRN_TRY(renderer->paths ? trn_play_rock_paths(job, renderer->paths, seconds, &list) : TRN_OK);
    if (!renderer->scene.false_colour)
        TRN_TRY(trn_add_bridge_props(job, &renderer->scene, &renderer->drawn, renderer->params.picture.exaggeration,
                                     &list));
    TRN_TRY(trn_make_props(job, &renderer->scene, &renderer->drawn, (float)renderer->params.picture.exaggeration, &list,
                           &renderer->prop_meshes, &renderer->props));
    trn_free(job, list.items);
    return TRN_OK;
}
