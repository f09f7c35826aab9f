// Groups instances by a hash table of their traits, in passes that keep fewer traits until the groups are few enough.
#include "scene/models/groups.h"

#include "core/bulk.h"
#include "core/random.h"
#include "instances/forms.h"
#include "scene/towns/styles.h"

#include <string.h>

enum { SLOTS = 4 * TRN_MOST_GROUPS };

// Buildings give up their colours first, since a town has many, and then their styles before the last of their sizes.
static const struct {
    int variants, rock_variants;
    bool by_colour, by_age;
    double classes_per_doubling; // of a building's size, so that its storeys and bays are about as they should be
    bool by_paint, by_style;
} PASSES[] = {{3, 12, true, true, 2.5, true, true},   {3, 3, true, true, 2.5, false, true},
              {3, 3, true, true, 1.5, false, true},   {2, 2, true, true, 1, false, true},
              {1, 1, true, false, 0.7, false, true},  {1, 1, true, false, 1, false, false},
              {1, 1, true, false, 0.5, false, false}, {1, 1, false, false, 0, false, false}};

typedef struct {
    const trn_instance_list *list;
    const trn_own_models *models;
    int climate;
    trn_species_table *species;
} grouping;

// Plants and rocks vary in brightness one by one, so only their hue parts them.
static uint32_t colour_class(const trn_instance *instance) {
    uint32_t colour = instance->colour, class = 0,
             most = (uint32_t)trn_max(trn_max(colour >> 16 & 255, colour >> 8 & 255), trn_max(colour & 255, 1));
    if (trn_is_building(instance->form))
        return colour & 0xf0f0f0;
    for (int shift = 0; shift < 24; shift += 8)
        class |= (3 * (colour >> shift & 255) + most / 2) / most << shift;
    return class;
}

// Saplings and old trees have one variant each.
static trn_plant_type plant_type_of(const grouping *self, const trn_instance *instance, int pass) {
    uint32_t variant = (uint32_t)(trn_hash(instance->id, 1) % (uint64_t)PASSES[pass].variants);
    trn_plant_type type = trn_type_of_plant(self->species, instance, variant);
    type.age = PASSES[pass].by_age ? type.age : TRN_MATURE;
    type.variant = type.age == TRN_MATURE ? type.variant : 0;
    return type;
}

static trn_group_key key_of(const grouping *self, const trn_instance *instance, int pass) {
    trn_group_key key = {instance->species, trn_own_model_for(self->models, instance), .kind = instance->kind,
                         .form = instance->form, .state = instance->state};
    if (key.own_model >= 0)
        return key;
    bool is_building = trn_is_building(key.form);
    if ((is_building ? PASSES[pass].by_paint : PASSES[pass].by_colour) && instance->state < TRN_SCORCHED)
        key.colour_class = colour_class(instance);
    if (trn_has_model(key.form)) {
        trn_plant_type type = plant_type_of(self, instance, pass);
        key.size_classes[0] = (int8_t)type.age;
        key.variant = (uint8_t)type.variant;
        return key;
    }
    const float sizes[] = {instance->height, instance->radius, instance->length};
    int classed = is_building ? 3 : key.form == TRN_STUMP;
    for (int k = 0; k < classed; k++)
        key.size_classes[k] = (int8_t)floor(trn_log2(sizes[k]) * PASSES[pass].classes_per_doubling);
    int variants = key.form == TRN_ROCK ? PASSES[pass].rock_variants : PASSES[pass].variants;
    if (!classed)
        key.variant = (uint8_t)(trn_hash(instance->id, 1) % (uint64_t)variants);
    if (is_building && PASSES[pass].classes_per_doubling > 0) {
        int style = trn_style_of(instance, self->climate);
        key.variant = (uint8_t)(PASSES[pass].by_style || style >= TRN_FACADE_STYLES ? style : 0);
        key.size_classes[3] = (int8_t)(PASSES[pass].by_style ? trn_material_of(instance) : 0);
    }
    return key;
}

// A slot holds 1 + the index of a group, or 0.
static int16_t *slot_of(int16_t slots[SLOTS], const trn_instance_groups *groups, const trn_group_key *key) {
    uint64_t words[3];
    _Static_assert(sizeof words == sizeof *key, "a key has no padding");
    memcpy(words, key, sizeof words);
    uint64_t slot = trn_hash(trn_hash(trn_hash(1, words[0]), words[1]), words[2]) % SLOTS;
    while (slots[slot] && memcmp(&groups->items[slots[slot] - 1].key, key, sizeof *key) != 0)
        slot = (slot + 1) % SLOTS;
    return &slots[slot];
}

static void add_to(trn_instance_group *group, trn_instance instance) {
    const float sizes[] = {instance.radius, instance.length, instance.height};
    if (instance.kind != TRN_ROCK)
        trn_show_burns(&instance);
    group->count++;
    for (int k = 0; k < 3; k++) {
        group->size_sums[k] += sizes[k];
        group->colour_sums[k] += instance.colour >> (16 - 8 * k) & 255;
    }
}

static trn_instance_group begin_group(const grouping *self, const trn_instance *first, trn_group_key key, int pass) {
    trn_instance_group group = {key, trn_number_of_type(plant_type_of(self, first, pass))};
    if (trn_is_building(first->form)) {
        group.style = trn_style_of(first, self->climate);
        group.material = trn_material_of(first);
        group.first_colour = first->colour;
    }
    return group;
}

// Stops with a count of -1 if there would be more than `most`.
static trn_status run_pass(trn_job *job, const grouping *self, int pass, int most, trn_instance_groups *groups) {
    const trn_instance_list *list = self->list;
    int16_t slots[SLOTS] = {0};
    groups->count = 0;
    for (int64_t i = 0; i < list->count; i++) {
        TRN_TRY(trn_poll(job, i));
        trn_group_key key = key_of(self, &list->items[i], pass);
        int16_t *slot = slot_of(slots, groups, &key);
        if (!*slot && groups->count == most) {
            groups->count = -1;
            break;
        }
        if (!*slot) {
            groups->items[groups->count++] = begin_group(self, &list->items[i], key, pass);
            *slot = (int16_t)groups->count;
        }
        groups->group_of[i] = (int16_t)(*slot - 1);
        add_to(&groups->items[*slot - 1], list->items[i]);
    }
    return TRN_OK;
}

trn_status trn_group_instances(trn_job *job, const trn_instance_list *list, const trn_own_models *models, int climate,
                               trn_instance_groups *groups) {
    grouping self = {list, models, climate};
    TRN_TRY(trn_load_species(job, &(trn_list){0}, &(trn_biome){0}, &self.species));
    TRN_NEW(job, groups->items, TRN_MOST_GROUPS);
    TRN_NEW(job, groups->group_of, list->count);
    for (int pass = 0; pass < TRN_COUNT(PASSES); pass++) {
        TRN_TRY(run_pass(job, &self, pass, pass + 1 < TRN_COUNT(PASSES) ? TRN_USUAL_GROUPS : TRN_MOST_GROUPS, groups));
        if (groups->count >= 0)
            return TRN_OK;
    }
    return trn_fail(job,
                    "a scene takes at most %d models, and each species needs one for each of its forms and states; "
                    "write the instances as CSV",
                    TRN_MOST_GROUPS);
}
