// Converts between a set's columns and a list of trn_instance structs.
#include "instances/instance.h"

#include "core/bulk.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define COLUMN(name, type) \
    { #name, type, offsetof(trn_instance, name) }
static const struct {
    const char *name;
    trn_column_type type;
    size_t offset;
} COLUMNS[] = {COLUMN(id, TRN_U64),     COLUMN(x, TRN_F64),       COLUMN(y, TRN_F64),      COLUMN(z, TRN_F64),
               COLUMN(kind, TRN_U8),    COLUMN(species, TRN_U64), COLUMN(yaw, TRN_F32),    COLUMN(height, TRN_F32),
               COLUMN(radius, TRN_F32), COLUMN(state, TRN_U8),    COLUMN(length, TRN_F32), COLUMN(tilt, TRN_F32),
               COLUMN(lift, TRN_F32),   COLUMN(form, TRN_U8),     COLUMN(colour, TRN_U32), COLUMN(material, TRN_U8),
               COLUMN(caught, TRN_F32), COLUMN(burned, TRN_F32)};

enum { AT_ONCE = 2048 };

int trn_material_of(const trn_instance *instance) {
    if (instance->material || instance->kind <= TRN_FLOWER)
        return instance->material ? instance->material : TRN_PLANT;
    if (instance->kind != TRN_BUILDING)
        return instance->kind == TRN_ROCK ? TRN_STONE : TRN_WOOD;
    bool is_house = instance->form == TRN_HOUSE || instance->form == TRN_L_HOUSE || instance->form == TRN_SILO;
    if (is_house)
        return TRN_WOOD;
    return instance->form == TRN_TOWER || instance->form == TRN_CYLINDER ? TRN_CONCRETE : TRN_BRICK;
}

// Its fuel goes with its volume and its burning with its surface, both taken as a cylinder's.
float trn_burning_time(const trn_instance *instance) {
    int material = trn_material_of(instance);
    float minutes_a_metre = instance->kind <= TRN_FLOWER ? 2 : 20;
    if (material == TRN_PLASTIC || material == TRN_CLOTH)
        minutes_a_metre = material == TRN_PLASTIC ? 12 : 2;
    float radius = (instance->radius + instance->length) / 2;
    return minutes_a_metre * radius * instance->height / (2 * (radius + instance->height));
}

void trn_show_burns(trn_instance *instance) {
    static const uint32_t colours[TRN_STATE_COUNT] = {
        [TRN_SCORCHED] = 0x7a5526, [TRN_BURNING] = 0x4a2c14, [TRN_SNAG] = 0x1e1b19, [TRN_BURNT] = 0x24211f};
    instance->colour = colours[instance->state] ? colours[instance->state] : instance->colour;
    instance->form = instance->kind <= TRN_FLOWER && instance->state >= TRN_SNAG ? TRN_BARE_TREE : instance->form;
}

trn_status trn_instance_list_grow(trn_job *job, trn_instance_list *list, int64_t more) {
    if (list->count + more <= list->capacity && list->items)
        return TRN_OK;
    int64_t capacity = trn_max(list->count + more, 2 * list->capacity);
    trn_instance *items;
    TRN_NEW(job, items, capacity);
    if (list->items)
        TRN_TRY(trn_copy_bytes(job, items, list->items, (size_t)list->count * sizeof *items));
    trn_free(job, list->items);
    list->items = items;
    list->capacity = capacity;
    return TRN_OK;
}

static inline void copy_values(char *to, size_t to_step, const char *from, size_t from_step, size_t size,
                               int64_t count) {
    for (int64_t i = 0; i < count; i++, to += to_step, from += from_step) {
        if (size == 8)
            memcpy(to, from, 8);
        else if (size == 4)
            memcpy(to, from, 4);
        else
            *to = *from;
    }
}

// Between a list and the rows of a set from `start` on, a few instances at a time so that they stay in the cache.
static void transfer(const trn_job *job, const trn_instances *set, int64_t start, const trn_instance_list *list,
                     bool to_set) {
#pragma omp parallel for num_threads(job->threads)
    for (int64_t first = 0; first < list->count; first += AT_ONCE) {
        if (trn_is_cancelled(job))
            continue;
        for (int i = 0; i < TRN_COUNT(COLUMNS); i++) {
            char *column = trn_instances_column(set, COLUMNS[i].name, COLUMNS[i].type),
                 *field = (char *)(list->items + first) + COLUMNS[i].offset;
            size_t size = trn_column_size(COLUMNS[i].type);
            if (column && to_set)
                copy_values(column + (size_t)(start + first) * size, size, field, sizeof(trn_instance), size,
                            trn_min(AT_ONCE, list->count - first));
            else if (column)
                copy_values(field, sizeof(trn_instance), column + (size_t)(start + first) * size, size, size,
                            trn_min(AT_ONCE, list->count - first));
        }
    }
}

trn_status trn_list_instances(trn_job *job, const trn_instances *set, trn_instance_list *list) {
    *list = (trn_instance_list){0};
    if (!set)
        return TRN_OK;
    TRN_TRY(trn_instance_list_grow(job, list, set->count));
    list->count = set->count;
    transfer(job, set, 0, list, false);
    for (trn_instance *instance = list->items; instance < list->items + list->count; instance++) {
        TRN_TRY(trn_poll(job, instance - list->items));
        float *sizes[] = {&instance->height, &instance->radius, &instance->length},
              *others[] = {&instance->yaw, &instance->tilt, &instance->lift};
        for (int k = 0; k < 3; k++) {
            *sizes[k] = (float)trn_clampd(*sizes[k], 1e-3, 1e4);
            *others[k] = fabsf(*others[k]) < 1e4f ? *others[k] : 0;
        }
        instance->kind = instance->kind < TRN_KIND_COUNT ? instance->kind : TRN_ROCK;
        instance->form = instance->form < TRN_FORM_COUNT ? instance->form : instance->kind;
        instance->state = instance->state < TRN_STATE_COUNT ? instance->state : TRN_INTACT;
        instance->material = instance->material < TRN_MATERIAL_COUNT ? instance->material : 0;
        instance->caught = (float)trn_clampd(instance->caught, 0, 1e7);
        instance->burned = (float)trn_clampd(instance->burned, 0, 1e7);
    }
    return TRN_OK;
}

static trn_status store(trn_job *job, const trn_instance_list *list, int64_t start, trn_instances *set) {
    for (int i = 0; i < TRN_COUNT(COLUMNS); i++)
        TRN_TRY(trn_instances_add_column(job, set, COLUMNS[i].name, COLUMNS[i].type));
    transfer(job, set, start, list, true);
    return trn_check_cancelled(job);
}

trn_status trn_add_instances(trn_job *job, const trn_instance_list *list, trn_header *header) {
    if (list->count == 0)
        return TRN_OK;
    trn_instances *set;
    TRN_TRY(trn_instances_new(job, list->count, &set));
    TRN_TRY(store(job, list, 0, set));
    bool ordered = true;
    for (const trn_instance *instance = list->items + 1; instance < list->items + list->count; instance++) {
        TRN_TRY(trn_poll(job, instance - list->items));
        ordered &= instance->y < instance[-1].y || (instance->y == instance[-1].y && instance->x > instance[-1].x);
    }
    if (!ordered && !header->instances)
        TRN_TRY(trn_instances_pick(job, set, NULL, set->count, &set));
    return trn_instances_merge(job, header->instances, set, &header->instances);
}

trn_status trn_update_instances(trn_job *job, trn_instance_list *list, const trn_instance_list *added,
                                trn_header *header) {
    if (!header->instances)
        return TRN_OK;
    trn_instances *set, *kept;
    int64_t *rows, count = 0, more = added ? added->count : 0;
    TRN_TRY(trn_instances_new(job, list->count + more, &set));
    TRN_TRY(trn_instances_copy(job, header->instances, set, 0));
    TRN_TRY(store(job, list, 0, set));
    TRN_TRY(more ? store(job, added, list->count, set) : TRN_OK);
    TRN_NEW(job, rows, set->count);
    for (int64_t i = 0; i < set->count; i++) {
        TRN_TRY(trn_poll(job, i));
        if (i >= list->count || list->items[i].id)
            rows[count++] = i;
    }
    trn_free(job, list->items);
    *list = (trn_instance_list){0};
    TRN_TRY(trn_instances_pick(job, set, rows, count, &kept));
    trn_instances_free(job, set);
    trn_free(job, rows);
    header->instances = kept;
    return TRN_OK;
}

void trn_instance_position(const trn_place *place, const trn_instance *instance, double *east, double *south) {
    trn_place_to_cells(place, instance->x, instance->y, east, south);
    *east *= place->cell_x;
    *south *= place->cell_y;
}
