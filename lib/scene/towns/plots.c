// Stores plots in the columns of a set of instances, and reads them back.
#include "scene/towns/plots.h"

#include "core/bulk.h"
#include "instances/forms.h"

#include <stddef.h>
#include <string.h>

// The greatest length that a file may give. tscatter's own are far less.
static const double LONGEST = 2e4;

static const struct {
    const char *name;
    size_t offset;
    double least;
} LENGTHS[] = {{"plot", offsetof(trn_plot, side), 0},
               {"setback", offsetof(trn_plot, setback), 0},
               {"street", offsetof(trn_plot, street), 0},
               {"street_end", offsetof(trn_plot, street_end), -LONGEST},
               {"side_end", offsetof(trn_plot, side_end), -LONGEST}};
static const char FLAGS[] = "plot_flags";

static trn_status pick_buildings(trn_job *job, const trn_instances *set, trn_instances **picked) {
    const uint8_t *forms = trn_instances_column(set, "form", TRN_U8),
                  *kinds = trn_instances_column(set, "kind", TRN_U8);
    int64_t *rows, count = 0;
    TRN_NEW(job, rows, set->count);
    for (int64_t i = 0; forms && i < set->count; i++) {
        TRN_TRY(trn_poll(job, i));
        // An unknown form is taken as its kind's usual one.
        if (forms[i] < TRN_FORM_COUNT ? trn_is_building(forms[i]) : kinds && kinds[i] == TRN_BUILDING)
            rows[count++] = i;
    }
    *picked = NULL;
    TRN_TRY(count ? trn_instances_pick(job, set, rows, count, picked) : TRN_OK);
    trn_free(job, rows);
    return TRN_OK;
}

trn_status trn_list_buildings(trn_job *job, const trn_instances *set, trn_building_list *buildings) {
    trn_instances *picked = NULL;
    *buildings = (trn_building_list){0};
    TRN_TRY(set ? pick_buildings(job, set, &picked) : TRN_OK);
    if (!picked)
        return TRN_OK;
    TRN_TRY(trn_list_instances(job, picked, &buildings->list));
    TRN_NEW(job, buildings->plots, picked->count);
    for (int k = 0; k < TRN_COUNT(LENGTHS); k++) {
        const float *values = trn_instances_column(picked, LENGTHS[k].name, TRN_F32);
        for (int64_t i = 0; values && i < picked->count; i++) {
            float length = values[i] >= LENGTHS[k].least && values[i] <= LONGEST ? values[i] : 0;
            memcpy((char *)&buildings->plots[i] + LENGTHS[k].offset, &length, sizeof length);
        }
    }
    const uint8_t *flags = trn_instances_column(picked, FLAGS, TRN_U8);
    for (int64_t i = 0; flags && i < picked->count; i++)
        buildings->plots[i].flags = flags[i];
    trn_instances_free(job, picked);
    return trn_check_cancelled(job);
}

int64_t trn_find_in_order(const trn_instance_list *list, const trn_instance *instance) {
    int64_t low = 0, high = list->count - 1;
    while (low < high) {
        int64_t middle = (low + high) / 2;
        const trn_instance *own = &list->items[middle];
        bool is_before = own->x == instance->x ? own->id < instance->id : own->x < instance->x;
        if (own->y == instance->y ? is_before : own->y > instance->y)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

trn_status trn_add_buildings(trn_job *job, const trn_building_list *buildings, trn_header *header) {
    trn_header *alone;
    trn_instances *set;
    trn_instance_list ordered;
    if (buildings->list.count == 0)
        return TRN_OK;
    TRN_NEW(job, alone, 1);
    TRN_TRY(trn_add_instances(job, &buildings->list, alone));
    TRN_TRY(trn_instances_pick(job, alone->instances, NULL, alone->instances->count, &set));
    for (int k = 0; k < TRN_COUNT(LENGTHS); k++)
        TRN_TRY(trn_instances_add_column(job, set, LENGTHS[k].name, TRN_F32));
    TRN_TRY(trn_instances_add_column(job, set, FLAGS, TRN_U8));
    TRN_TRY(trn_list_instances(job, set, &ordered));
    uint8_t *flags = trn_instances_column(set, FLAGS, TRN_U8);
    for (int64_t i = 0; i < buildings->list.count; i++) {
        TRN_TRY(trn_poll(job, i));
        int64_t row = trn_find_in_order(&ordered, &buildings->list.items[i]);
        flags[row] = buildings->plots[i].flags;
        for (int k = 0; k < TRN_COUNT(LENGTHS); k++)
            memcpy((float *)trn_instances_column(set, LENGTHS[k].name, TRN_F32) + row,
                   (const char *)&buildings->plots[i] + LENGTHS[k].offset, sizeof(float));
    }
    return trn_instances_merge(job, header->instances, set, &header->instances);
}
