// Brushes that remove trees, or fell them. A tree that falls among standing ones topples against them.
#include "sites/felling.h"
#include "core/random.h"
#include "scatter/plants.h"
#include "scene/motion/felled.h"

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
    TRN_TRY(logs.count ? trn_topple_logs(job, site, &list, &stumps, &logs) : TRN_OK);
    TRN_TRY(trn_add_cover(job, site, trn_find_layer(&site->header, trn_cover_name(TRN_TREE)), &lost, 0, -1));
    return trn_update_instances(job, &list, &logs, &site->header);
}
