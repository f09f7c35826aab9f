// Makes the scene's props, and moves those that move. These come after all others and have clusters of their own, so
// a frame's work does not grow with the props that stand still.
#include "render/solids/motion.h"

#include "core/bulk.h"
#include "render/burning/state.h"
#include "render/props/instances.h"
#include "render/solids/movers.h"
#include "render/towns/towns.h"

enum { LARGEST_CLUSTER = 24 };
static const float CLUSTER_METRES = 30;

struct trn_motion {
    int64_t still_count, still_clusters;
    trn_felled_trees *trees;
    trn_tanks *tanks;
    trn_replay *replay;
};

trn_status trn_take_instance(trn_job *job, trn_instance *instance, trn_instance_list *movers) {
    TRN_TRY(trn_instance_list_grow(job, movers, 1));
    movers->items[movers->count++] = *instance;
    instance->kind = TRN_TAKEN;
    return TRN_OK;
}

void trn_set_prop_pose(trn_prop *prop, vector at, trn_angles angles) {
    prop->at[0] = at.x;
    prop->at[1] = at.y;
    prop->at[2] = at.z;
    prop->sine = (float)trn_sin(angles.yaw);
    prop->cosine = (float)trn_cos(angles.yaw);
    prop->tilt = angles.tilt;
    prop->spin = angles.spin;
}

// Around its own axis, however that lies, with room for sway and for what drifts from it as it burns.
static void enclose(trn_box *box, const trn_prop *prop) {
    float axes[3][3], reach = trn_solid_reach(prop) + 0.5f;
    float drift = prop->burned > 0 && prop->form != TRN_STUMP ? 0.5f : 0.15f;
    reach += prop->height * (prop->form == TRN_ROCK ? 0.6f : drift);
    trn_prop_axes(prop, axes);
    for (int k = 0; k < 3; k++) {
        float top = prop->at[k] + axes[2][k] * prop->height;
        box->low[k] = fmin(box->low[k], trn_minf(prop->at[k], top) - reach);
        box->high[k] = fmax(box->high[k], trn_maxf(prop->at[k], top) + reach);
    }
}

static bool joins(const trn_props *props, const trn_cluster *cluster, int64_t number) {
    const float *first = props->items[cluster->first].at, *own = props->items[number].at;
    return cluster->first + cluster->count == number && cluster->count < LARGEST_CLUSTER &&
           trn_length(own[0] - first[0], own[1] - first[1]) < CLUSTER_METRES;
}

// Movers that follow one another are mostly near one another, so runs of them make good clusters.
static void cluster_movers(const struct trn_motion *motion, trn_props *props) {
    trn_cluster *cluster = NULL;
    props->cluster_count = motion->still_clusters;
    for (int64_t i = motion->still_count; i < props->count; i++) {
        if (props->items[i].height == 0)
            continue;
        if (!cluster || !joins(props, cluster, i)) {
            cluster = &props->clusters[props->cluster_count++];
            *cluster = (trn_cluster){{{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}}, (int32_t)i};
        }
        cluster->count++;
        enclose(&cluster->box, &props->items[i]);
    }
}

// Puts the movers at the end of the list, and frees their own.
static trn_status move_to_end(trn_job *job, trn_instance_list *movers, trn_instance_list *list) {
    for (int64_t i = list->count; i-- > 0;)
        if (list->items[i].kind == TRN_TAKEN)
            list->items[i] = list->items[--list->count];
    TRN_TRY(trn_instance_list_grow(job, list, movers->count));
    TRN_TRY(trn_copy_bytes(job, list->items + list->count, movers->items, (size_t)movers->count * sizeof *list->items));
    list->count += movers->count;
    trn_free(job, movers->items);
    return TRN_OK;
}

// `items` has the props that stand still, and then the movers.
static trn_status cluster_with_movers(trn_job *job, trn_prop *items, int64_t count, struct trn_motion *motion,
                                      trn_props *props) {
    int64_t still = motion->still_count;
    trn_props sorted;
    *props = (trn_props){.count = count};
    TRN_NEW(job, props->items, count);
    TRN_TRY(trn_copy_bytes(job, props->items + still, items + still, (size_t)(count - still) * sizeof *items));
    TRN_TRY(trn_cluster_props(job, items, still, &sorted));
    motion->still_clusters = sorted.cluster_count;
    TRN_NEW(job, props->clusters, sorted.cluster_count + count - still);
    if (still == 0)
        return TRN_OK;
    TRN_TRY(trn_copy_bytes(job, props->items, sorted.items, (size_t)still * sizeof *items));
    TRN_TRY(trn_copy_bytes(job, props->clusters, sorted.clusters, (size_t)sorted.cluster_count * sizeof(trn_cluster)));
    trn_free(job, sorted.items);
    trn_free(job, sorted.clusters);
    return TRN_OK;
}

static trn_status take_movers(trn_job *job, const trn_renderer *renderer, trn_instance_list *list,
                              struct trn_motion *motion) {
    trn_instance_list movers = {0};
    TRN_TRY(trn_take_felled_trees(job, renderer, list, &movers, &motion->trees));
    TRN_TRY(trn_take_tanks(job, renderer, list, &movers, &motion->tanks));
    TRN_TRY(renderer->params.look.paths ? trn_take_boulders(job, renderer, list, &movers, &motion->replay) : TRN_OK);
    TRN_TRY(movers.count ? move_to_end(job, &movers, list) : TRN_OK);
    motion->still_count = list->count - movers.count;
    return TRN_OK;
}

trn_status trn_prepare_motion(trn_job *job, trn_renderer *renderer) {
    bool shows_things = !renderer->scene.false_colour;
    trn_instance_list list;
    struct trn_motion *motion;
    trn_prop *items;
    TRN_NEW(job, motion, 1);
    TRN_TRY(trn_list_instances(job, shows_things && renderer->params.look.instances ? renderer->drawn.instances : NULL,
                               &list));
    TRN_TRY(shows_things ? trn_add_town_props(job, renderer, &list) : TRN_OK);
    TRN_TRY(take_movers(job, renderer, &list, motion));
    TRN_TRY(trn_convert_instances(job, renderer, &list, &items));
    trn_free(job, list.items);
    if (motion->still_count == list.count)
        return trn_cluster_props(job, items, list.count, &renderer->props);
    if (motion->trees)
        trn_fit_felled_trees(renderer, motion->trees, items + motion->still_count);
    if (motion->tanks)
        trn_fit_tanks(renderer, motion->tanks, items + motion->still_count);
    if (motion->replay)
        trn_fit_boulders(motion->replay, items + motion->still_count);
    TRN_TRY(cluster_with_movers(job, items, list.count, motion, &renderer->props));
    cluster_movers(motion, &renderer->props);
    renderer->motion = motion;
    return trn_check_cancelled(job);
}

trn_status trn_move_props(trn_job *job, trn_renderer *renderer, const trn_look_params *now, trn_flame_sources *blasts) {
    struct trn_motion *motion = renderer->motion;
    if (!motion)
        return TRN_OK;
    trn_moment moment = {now, renderer->props.items + motion->still_count, blasts};
    moment.minutes_out = renderer->shading.burning ? renderer->shading.burning->minutes_out : 0;
    TRN_TRY(motion->trees ? trn_move_felled_trees(job, motion->trees, &moment) : TRN_OK);
    TRN_TRY(motion->tanks ? trn_move_tanks(job, motion->tanks, &moment) : TRN_OK);
    TRN_TRY(motion->replay ? trn_move_boulders(job, motion->replay, &moment) : TRN_OK);
    renderer->props_moved = moment.has_moved;
    if (moment.has_moved)
        cluster_movers(motion, &renderer->props);
    return TRN_OK;
}
