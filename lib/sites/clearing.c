// Only what is barred outright is cleared, so doing it again changes nothing.
#include "sites/clearing.h"

#include "core/bulk.h"

#include <inttypes.h>

static const char *const COVER_LAYERS[] = {
    [TRN_USE_TREES] = "trees|shrubs|tree_count|shrub_count|snag_count|log_count", [TRN_USE_GRASS] = "grass"};

typedef struct {
    trn_source base;
    trn_source *inner;
    const trn_land_use *plan;
    trn_layer_set covers[TRN_COUNT(COVER_LAYERS)];
    trn_scratch rows;
} clearer;

static void clear_row(const trn_job *job, const clearer *self, trn_use use, const trn_raster *into, int64_t y) {
    const trn_header *header = &self->base.header;
    trn_layer_set layers = self->covers[use] & trn_raster_layers(into);
    float *factors = trn_scratch_mine(&self->rows);
    if (!layers)
        return;
    trn_use_of_cells(self->plan, use, into->rect.x, y, into->rect.w, factors);
    for (int layer = 0; layer < header->layer_count; layer++)
        for (int64_t i = 0, x = into->rect.x; layers & trn_only(layer) && i < into->rect.w; i++, x++)
            if (factors[i] == 0 && trn_value_at(header, into, layer, x, y) > 0)
                trn_encode(job, trn_coding_of(header, layer), &factors[i], 1, trn_raster_at(into, layer, x, y));
}

static trn_status read_cleared(trn_job *job, trn_source *source, const trn_raster *into) {
    clearer *self = (clearer *)source;
    TRN_TRY(trn_read(job, self->inner, into));
    TRN_TRY(trn_scratch_reserve(job, &self->rows, into->rect.w));
#pragma omp parallel for num_threads(job->threads) schedule(dynamic, 4)
    for (int64_t y = into->rect.y; y < into->rect.y + into->rect.h; y++) {
        clear_row(job, self, TRN_USE_TREES, into, y);
        clear_row(job, self, TRN_USE_GRASS, into, y);
    }
    return TRN_OK;
}

static trn_status drop_instances(trn_job *job, const trn_land_use *plan, trn_header *header) {
    trn_instance_list list;
    int64_t dropped = 0;
    TRN_TRY(trn_list_instances(job, header->instances, &list));
#pragma omp parallel for num_threads(job->threads) reduction(+ : dropped)
    for (int64_t i = 0; i < list.count; i++) {
        if (trn_is_cancelled(job))
            continue;
        trn_instance *instance = &list.items[i];
        trn_plan_point at = trn_from_map(&plan->layout, (trn_plan_point){instance->x, instance->y});
        if (trn_use_at(plan, trn_use_of_kind(instance->kind), trn_clearance_of(instance), at.x, at.y) == 0) {
            instance->id = 0;
            dropped++;
        }
    }
    TRN_TRY(trn_check_cancelled(job));
    trn_note(job, TRN_DETAIL, "%" PRId64 " instances stood in the plan's way, and are gone", dropped);
    return trn_update_instances(job, &list, NULL, header);
}

trn_status trn_clear_planned_ground(trn_job *job, trn_source **terrain) {
    clearer *self;
    TRN_NEW(job, self, 1);
    *self = (clearer){{(*terrain)->header, read_cleared, (*terrain)->forward_only}, *terrain, .plan = NULL};
    trn_header *header = &self->base.header;
    TRN_TRY(trn_read_land_use(job, header, &self->plan));
    if (!self->plan)
        return TRN_OK;
    for (int use = 0; use < TRN_COUNT(COVER_LAYERS); use++)
        for (int layer = 0; layer < header->layer_count; layer++)
            if (trn_choice_index(COVER_LAYERS[use], header->layers[layer].name) >= 0)
                self->covers[use] |= trn_only(layer);
    *terrain = &self->base;
    return header->instances ? drop_instances(job, self->plan, header) : TRN_OK;
}
