// How far each prop has burnt at a moment.
#include "render/burning/burning.h"
#include "core/bulk.h"
#include "render/renderer.h"

trn_status trn_prepare_burning(trn_job *job, trn_renderer *renderer) {
    (void)job, (void)renderer;
    return TRN_OK;
}

trn_status trn_update_burning(trn_job *job, trn_renderer *renderer, const trn_render_params *now,
                              trn_shading *shading) {
    (void)job, (void)renderer, (void)now, (void)shading;
    return TRN_OK;
}

// A burnt instance without times burnt long ago. Where the burn layer has no arrival times, an intact instance burns
// with the ground under it.
void trn_time_burning(const trn_heightfield *scene, trn_prop *prop) {
    int64_t cell = trn_heightfield_cell(scene, prop->at[0], prop->at[1]);
    if (prop->burned == 0 && prop->state >= TRN_SNAG) {
        prop->caught = TRN_LONG_AGO;
        prop->burned = 1;
    }
    if (!scene->scars || !scene->has_untimed_scar || prop->state != TRN_INTACT || prop->kind == TRN_ROCK ||
        scene->scars[cell] < 0.2f)
        return;
    prop->caught = scene->arrivals[cell];
    prop->state = scene->scars[cell] < 0.5f && prop->kind == TRN_TREE ? TRN_SCORCHED : TRN_SNAG;
    prop->burned = prop->state == TRN_SNAG ? 4 : 0;
}

void trn_shape_burnt(const trn_prop_view *view, const trn_prop *prop, trn_shaper *unburnt, trn_face_sink *sink) {
    unburnt(view, prop, sink);
}

trn_status trn_list_prop_flames(trn_job *job, const trn_props *props, const trn_prop_view *view,
                                trn_flame_sources *list) {
    for (const trn_prop *prop = props->items; view->fire_time < TRN_NEVER && prop < props->items + props->count;
         prop++) {
        TRN_TRY(trn_poll(job, prop - props->items));
        float progress = prop->burned > 0 ? (view->fire_time - prop->caught) / prop->burned : -1,
              life = sqrtf(trn_maxf(4 * progress * (1 - progress), 0));
        if (life == 0 || prop->kind == TRN_STUMP || prop->colour >> 24 == TRN_METAL)
            continue;
        float radius = prop->kind == TRN_LOG ? 0.2f * prop->height : prop->radius;
        TRN_TRY(trn_add_flame_source(
            job, list,
            (trn_flame_source){{prop->at[0], prop->at[1], prop->at[2] + prop->height * (0.15f + 0.5f * progress)},
                               0.7f * radius,
                               trn_minf(0.75f * prop->height, 28) * life,
                               6 * radius * radius * life,
                               0.5f,
                               prop->seed}));
    }
    return TRN_OK;
}
