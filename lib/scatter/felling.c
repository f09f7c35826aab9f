// Brushes that remove trees, or fell them.
#include "core/random.h"
#include "scatter/plants.h"

bool trn_fell(const trn_site *site, const trn_cut *how, trn_thing *tree, trn_thing *log) {
    double east, south;
    trn_thing_position(&site->header.place, tree, &east, &south);
    trn_footing ground = trn_footing_at(site, east, south);
    double downhill =
               fabsf(ground.east) + fabsf(ground.south) > 0.02f ? trn_atan2(-ground.east, ground.south) : tree->yaw,
           way = fmod(trn_or(how->toward, downhill) + 360, 360);
    float cut = (float)trn_clampd(trn_or(how->height, 0.5), 0.01, 0.95 * tree->height),
          radius = TRN_SLENDERNESS * tree->height;
    tree->state = how->state;
    tree->yaw = (float)way;
    tree->radius = tree->length = radius;
    *log = *tree;
    log->kind = log->form = TRN_LOG;
    log->height -= cut;
    log->lift = log->radius = log->length = radius * (1 - TRN_TAPER * cut / tree->height);
    tree->kind = tree->form = TRN_STUMP;
    tree->height = cut;
    tree->tilt = (float)how->angle;
    // The higher the cut, the farther the butt is thrown.
    double right = trn_sin(way), down = -trn_cos(way), start = 2 * radius + 0.3 * cut, end = start + log->height;
    trn_stand(site, east + start * right, south + start * down, log);
    double rise = trn_footing_at(site, east + end * right, south + end * down).height + log->lift - log->z;
    log->tilt = (float)(90 - trn_atan2(trn_or(rise, 0), log->height));
    log->z = trn_or(log->z, tree->z);
    east = (east + start * right) / site->header.place.cell_x;
    south = (south + start * down) / site->header.place.cell_y;
    return east >= 0 && south >= 0 && east < (double)site->header.width && south < (double)site->header.height;
}

trn_status trn_cut_trees(trn_job *job, trn_site *site, const trn_strokes *strokes) {
    const trn_place *place = &site->header.place;
    trn_things list, logs = {0}, lost = {0};
    TRN_TRY(trn_things_of(job, site->header.instances, &list));
    for (trn_thing *tree = list.items; tree < list.items + list.count; tree++) {
        double east, south;
        trn_thing_position(place, tree, &east, &south);
        trn_rect cell = {(int64_t)(east / place->cell_x), (int64_t)(south / place->cell_y), 1, 1};
        for (int64_t i = 0;
             i < strokes->count && tree->id && tree->kind == TRN_TREE && trn_rect_holds(site->cells.rect, cell); i++) {
            const trn_stroke *stroke = &strokes->items[i];
            if (stroke->brush == TRN_ADD ||
                trn_uniform(trn_hash(tree->id, (uint64_t)i)) >=
                    trn_stroke_share(stroke, east, south) * trn_site_mask(site, east, south))
                continue;
            TRN_TRY(trn_things_grow(job, &lost, 1));
            TRN_TRY(trn_things_grow(job, &logs, 1));
            lost.items[lost.count++] = *tree;
            if (stroke->brush == TRN_REMOVE) {
                tree->id = 0;
                continue;
            }
            logs.count += trn_fell(site, &(trn_cut){stroke->toward, stroke->height, stroke->angle, TRN_FELLED}, tree,
                                   &logs.items[logs.count]);
        }
    }
    trn_add_cover(job, site, trn_find_layer(&site->header, trn_cover_name(TRN_TREE)), &lost, 0, -1);
    return trn_update_things(job, &list, &logs, &site->header);
}
