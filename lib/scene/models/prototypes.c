// Makes a prototype for each group of instances, at the group's mean size and colour, and places them.
#include "core/bulk.h"
#include "instances/forms.h"
#include "scene/build.h"
#include "scene/models/groups.h"
#include "scene/models/models.h"

#include <string.h>

enum { LONGEST_STEM = 32 };

// A species' name in small letters without accents, digits and _. It begins with a letter, as USD requires.
static void add_stem(trn_text *name, const char *species) {
    // For U+00C0 to U+00DF, and so for their small letters too.
    static const char unaccented[] = "aaaaaaaceeeeiiiidnooooo_ouuuuyts";
    for (const unsigned char *c = (const unsigned char *)species; *c && name->length < LONGEST_STEM; c++) {
        char letter = (char)(*c >= 'A' && *c <= 'Z' ? *c - 'A' + 'a' : *c);
        if (c[0] == 0xc3 && c[1])
            letter = unaccented[*++c & 31];
        bool is_digit = letter >= '0' && letter <= '9';
        if (is_digit && name->length == 0)
            trn_text_add(name, "species_");
        if (is_digit || (letter >= 'a' && letter <= 'z'))
            trn_text_bytes(name, &letter, 1);
        else if (name->length && name->data[name->length - 1] != '_')
            trn_text_add(name, "_");
    }
    if (name->length == 0)
        trn_text_add(name, "species");
    else if (name->data[name->length - 1] == '_')
        name->length--;
}

// SPECIES_FORM, then the state if fire has changed only its colour, and a number from the second of that name on.
static const char *name_of(trn_job *job, const trn_scene *scene, const trn_prototype *prototype) {
    trn_instance shown = {
        .kind = (uint8_t)prototype->kind, .form = (uint8_t)prototype->form, .state = (uint8_t)prototype->state};
    trn_text name = {.job = job};
    trn_show_burns(&shown);
    add_stem(&name, prototype->species);
    trn_text_add(&name, "_%s", trn_choice_name(TRN_FORM_NAMES, shown.form).text);
    if (shown.state >= TRN_SCORCHED && shown.form != TRN_BARE_TREE)
        trn_text_add(&name, "_%s", trn_choice_name(TRN_STATE_NAMES, shown.state).text);
    // No form or state is a number, so a name with a number cannot equal any without.
    int namesakes = 0;
    for (int i = 0; i < scene->prototype_count && !name.failed; i++) {
        const char *other = scene->prototypes[i].name;
        namesakes += strncmp(other, name.data, name.length) == 0 &&
                     other[name.length + strspn(other + name.length, "_0123456789")] == '\0';
    }
    if (namesakes)
        trn_text_add(&name, "_%d", namesakes + 1);
    return name.failed ? NULL : name.data;
}

static trn_design design_of(const trn_instance_group *group) {
    // Instances vary in brightness, and the variants stand in for that.
    static const double BRIGHTNESS[TRN_VARIANTS] = {1, 0.9, 1.1, 1};
    double count = (double)group->count;
    trn_design design = {group->key.form, group->key.state, group->key.variant, .plant_type = group->plant_type,
                         .size = {(float)(group->size_sums[0] / count), (float)(group->size_sums[1] / count),
                                  (float)(group->size_sums[2] / count)}};
    for (int k = 0; k < 3; k++)
        design.colour |=
            (uint32_t)fmin(group->colour_sums[k] / count * BRIGHTNESS[design.variant % TRN_VARIANTS] + 0.5, 255)
            << (16 - 8 * k);
    design.style = group->style;
    design.material = group->material;
    // A building that has burnt out is blackened face by face.
    if (trn_is_building(design.form) && (design.state < TRN_SCORCHED || design.state >= TRN_SNAG))
        design.colour = group->first_colour;
    return design;
}

static trn_status add_prototype(trn_job *job, const trn_header *header, const trn_scene_request *request,
                                const trn_instance_group *group, trn_model_cache *cache, trn_scene *scene) {
    const trn_group_key *key = &group->key;
    trn_design design = design_of(group);
    int lods = request->all_model_lods ? TRN_MODEL_LODS : (int)request->params->lods;
    trn_prototype prototype = {.species =
                                   trn_format(job, "%s", trn_name_of_species(header->instances, key->species).text),
                               .kind = key->kind,
                               .form = key->form,
                               .state = key->state,
                               .size = {design.size.x, design.size.z, design.size.y}};
    prototype.name = prototype.species ? name_of(job, scene, &prototype) : NULL;
    TRN_TRY(prototype.name ? TRN_OK : TRN_FAILED);
    TRN_NEW(job, prototype.placements, group->count);
    if (key->own_model >= 0)
        TRN_TRY(trn_use_own_model(job, &request->own_models->items[key->own_model], design.size.z, lods, scene,
                                  &prototype));
    else
        TRN_TRY(trn_mesh_design(job, cache, &design, lods, scene, &prototype));
    return trn_add_prototype(job, scene, prototype);
}

// A user's model keeps its proportions.
static void place(const trn_place *map, const trn_instance *instance, bool is_own, trn_prototype *prototype) {
    double east, south, turn[4];
    float taller = instance->height / prototype->size[1];
    trn_instance_position(map, instance, &east, &south);
    trn_instance_rotation(instance, turn);
    prototype->placements[prototype->count++] =
        (trn_placement){instance->id,
                        {(float)east, (float)instance->z, (float)south},
                        {(float)turn[0] + 0.0f, (float)turn[2] + 0.0f, 0 - (float)turn[1], (float)turn[3] + 0.0f},
                        {is_own ? taller : instance->radius / prototype->size[0], taller,
                         is_own ? taller : instance->length / prototype->size[2]}};
}

static trn_status grow_plants(trn_job *job, const trn_instance_groups *groups, trn_model_cache *cache) {
    bool wanted[TRN_PLANT_TYPES] = {0};
    for (const trn_instance_group *group = groups->items; group < groups->items + groups->count; group++)
        wanted[group->plant_type] |= trn_has_model(group->key.form) && group->key.own_model < 0;
    return trn_grow_models(job, wanted, cache->plants);
}

trn_status trn_add_prototypes(trn_job *job, const trn_header *header, const trn_scene_request *request,
                              trn_scene *scene) {
    trn_instance_list list;
    trn_instance_groups groups;
    trn_model_cache cache = {0};
    int *prototype_of; // 1 + its index, for each group
    TRN_TRY(trn_list_instances(job, header->instances, &list));
    TRN_TRY(trn_group_instances(job, &list, request->own_models, header->biome.climate, &groups));
    TRN_TRY(grow_plants(job, &groups, &cache));
    TRN_NEW(job, prototype_of, groups.count);
    // The prototypes of a species are neighbours.
    for (int first = 0; first < groups.count; first++) {
        for (int i = first; i < groups.count; i++) {
            if (prototype_of[i] || groups.items[i].key.species != groups.items[first].key.species)
                continue;
            TRN_TRY(add_prototype(job, header, request, &groups.items[i], &cache, scene));
            prototype_of[i] = scene->prototype_count;
        }
    }
    for (int64_t i = 0; i < list.count; i++) {
        int group = groups.group_of[i];
        TRN_TRY(trn_poll(job, i));
        place(&header->place, &list.items[i], groups.items[group].key.own_model >= 0,
              &scene->prototypes[prototype_of[group] - 1]);
    }
    trn_warn_of_unused_models(job, request->own_models, scene);
    for (int i = 0; i < TRN_PLANT_TYPES; i++)
        trn_free_model(job, cache.plants[i]);
    trn_free(job, groups.group_of);
    trn_free(job, list.items);
    return TRN_OK;
}
