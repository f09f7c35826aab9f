// Brushes that remove trees, or fell them. A tree that falls among standing ones topples against them.
#include "sites/felling.h"
#include "core/random.h"
#include "scatter/plants.h"
#include "scene/motion/felled.h"

// Lets it lie where its neighbours turn it, or lean on them. Returns whether it is on the map.
static bool topple(const trn_site *site, const trn_instance_bins *trees, const trn_instance *stump, trn_instance *log) {
    trn_topple tree = trn_plan_topple(&site->header.place, stump, log, trees);
    if (tree.neighbour_count == 0)
        return true;
    trn_topple_end end = trn_finish_topple(&tree);
    log->yaw = (float)fmod(round(8.0 * end.yaw) / 8 + 360, 360);
    bool is_on_map = trn_lay_log_by_stump(site, stump, log);
    if (end.hangs && end.tilt < log->tilt) {
        float lift = TRN_LOG_LIFT * log->radius * (float)trn_sin(end.tilt);
        log->z += lift - log->lift;
        log->lift = lift;
        log->tilt = roundf(8 * end.tilt) / 8;
    }
    return is_on_map;
}

// `stumps` has one for each log.
static trn_status topple_all(trn_job *job, const trn_site *site, const trn_instance_list *list,
                             const trn_instance_list *stumps, trn_instance_list *logs) {
    trn_instance_bins trees;
    int64_t kept = 0;
    TRN_TRY(trn_bin_instances(job, &site->header.place, list, TRN_TREE, &trees));
#pragma omp parallel for num_threads(job->threads) schedule(dynamic, 64)
    for (int64_t i = 0; i < logs->count; i++)
        if (!trn_is_cancelled(job) && !topple(site, &trees, &stumps->items[i], &logs->items[i]))
            logs->items[i].id = 0;
    for (int64_t i = 0; i < logs->count; i++)
        if (logs->items[i].id)
            logs->items[kept++] = logs->items[i];
    logs->count = kept;
    trn_free_instance_bins(job, &trees);
    return trn_check_cancelled(job);
}

trn_status trn_cut_trees(trn_job *job, trn_site *site, const trn_strokes *strokes) {
    const trn_place *place = &site->header.place;
    trn_instance_list list, logs = {0}, stumps = {0}, lost = {0};
    TRN_TRY(trn_list_instances(job, site->header.instances, &list));
    for (trn_instance *tree = list.items; tree < list.items + list.count; tree++) {
        // Under long strokes each tree is costly.
        TRN_TRY(trn_check_cancelled(job));
        double east, south;
        trn_instance_position(place, tree, &east, &south);
        trn_rect cell = {(int64_t)(east / place->cell_x), (int64_t)(south / place->cell_y), 1, 1};
        for (int64_t i = 0;
             i < strokes->count && tree->id && tree->kind == TRN_TREE && trn_rect_holds(site->cells.rect, cell); i++) {
            const trn_stroke *stroke = &strokes->items[i];
            if (stroke->brush == TRN_ADD ||
                trn_uniform(trn_hash(tree->id, (uint64_t)i)) >=
                    trn_stroke_share(stroke, east, south) * trn_site_mask(site, east, south))
                continue;
            TRN_TRY(trn_instance_list_grow(job, &lost, 1));
            TRN_TRY(trn_instance_list_grow(job, &logs, 1));
            lost.items[lost.count++] = *tree;
            if (stroke->brush == TRN_REMOVE) {
                tree->id = 0;
                continue;
            }
            trn_cut cut = {stroke->toward, stroke->height, stroke->angle, TRN_FELLED};
            if (!trn_fell(site, &cut, tree, &logs.items[logs.count]))
                continue;
            TRN_TRY(trn_instance_list_grow(job, &stumps, 1));
            stumps.items[stumps.count++] = *tree;
            logs.count++;
        }
    }
    TRN_TRY(logs.count ? topple_all(job, site, &list, &stumps, &logs) : TRN_OK);
    TRN_TRY(trn_add_cover(job, site, trn_find_layer(&site->header, trn_cover_name(TRN_TREE)), &lost, 0, -1));
    return trn_update_instances(job, &list, &logs, &site->header);
}
