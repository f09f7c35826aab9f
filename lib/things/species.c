#include "things/species.h"

#include "core/text.h"

#include <stddef.h>
#include <string.h>

// The first of each kind stands for it.
static const char *const BUILT_IN[] = {
    "oak height=18 radius=5.5 colour=#3f5f2a height<treeline-130~260 height>beach+8~16",
    "birch height=15 radius=3.4 colour=#62813a share=0.45 height<treeline-20~260 height>beach+8~16",
    "willow height=12 radius=4.6 colour=#6f8a4c share=2 flow>0.48~0.08 height<treeline-100~200",
    "pine form=conifer height=21 radius=3.4 colour=#2f4d2b height>treeline-230~260",
    "spruce form=conifer height=25 radius=3.1 colour=#24402c share=0.8 height>treeline-120~260",
    "palm form=palm height=13 radius=3.8 colour=#55802f share=3 height<beach+14~14",
    "bush kind=shrub height=2.2 radius=1.7 colour=#47662e height<treeline~200",
    "juniper kind=shrub height=1.4 radius=1.5 colour=#37523a height>treeline-100~200",
    "meadow kind=grass height=0.6 radius=0.45 colour=#6f8f3c",
    "reed kind=grass height=1.6 radius=0.5 colour=#8a9450 share=4 flow>0.5~0.08",
    "poppy kind=flower height=0.5 radius=0.1 colour=#d3301f height<treeline-100~200",
    "daisy kind=flower height=0.35 radius=0.08 colour=#f3f0dc",
    "gentian kind=flower height=0.25 radius=0.07 colour=#3b4fc4 height>treeline-100~200",
    "boulder kind=rock height=2 radius=1 colour=#86827a",
    "box kind=building height=10 radius=6 colour=#c4bfb4",
    "stump kind=stump height=0.5 radius=0.3 colour=#54432f",
    "log kind=log height=12 radius=0.3 colour=#54432f",
};

#define AT(field) offsetof(trn_species, field)
static const trn_param KEYS[] = {
    {"kind", TRN_CHOICE, AT(kind), "tree", NULL, "what it is", .choices = TRN_KIND_NAMES},
    {"form", TRN_CHOICE, AT(form), "auto", NULL, "how it is drawn", .choices = "auto|" TRN_FORM_NAMES},
    {"material", TRN_CHOICE, AT(material), "auto", NULL, "how it burns", .choices = TRN_MATERIAL_NAMES},
    {"height", TRN_REAL, AT(height), "15", "m", "on a good site", 0.01, 150},
    {"radius", TRN_REAL, AT(radius), "4", "m", "of its crown", 0.01, 50},
    {"share", TRN_REAL, AT(share), "1", NULL, "how common it is beside the others", 0, 1000},
    {"colour", TRN_WORDS, AT(colour), "#466630", NULL, "of its leaves", .choices = "#RRGGBB"},
    {0},
};

const trn_species *trn_find_species(const trn_species_table *table, uint64_t name) {
    for (int i = 0; i < table->count; i++)
        if (table->items[i].name == name)
            return &table->items[i];
    return NULL;
}

trn_thing trn_thing_of_species(const trn_species *species) {
    trn_thing thing = {.species = species->name,
                       .height = (float)species->height,
                       .radius = (float)species->radius,
                       .length = (float)species->radius,
                       .tilt = species->kind == TRN_LOG ? 90 : 0,
                       .kind = (uint8_t)species->kind,
                       .material = (uint8_t)species->material,
                       .form = (uint8_t)(species->form ? species->form - 1 : species->kind)};
    trn_parse_colour(species->colour, &thing.colour);
    return thing;
}

trn_status trn_parse_site_rule(trn_job *job, const char *text, const trn_biome *biome, trn_site_rule *rule) {
    char *rest = trn_format(job, "%s", text);
    if (!rest)
        return TRN_FAILED;
    for (char *word; (word = strsep(&rest, " \t"));) {
        if (*word && rule->count == TRN_COUNT(rule->tests))
            return trn_misuse(job, "a rule has at most %d tests", TRN_COUNT(rule->tests));
        if (*word)
            TRN_TRY(trn_parse_test(job, word, biome, &rule->tests[rule->count++]));
    }
    return TRN_OK;
}

static trn_status parse_species(trn_job *job, const char *line, const trn_biome *biome, trn_species_table *table,
                                trn_species **made) {
    char *rest = trn_format(job, "%s", line);
    if (!rest)
        return TRN_FAILED;
    uint64_t name = trn_pack_name(strsep(&rest, " \t"));
    const trn_species *known = trn_find_species(table, name);
    if (!name || (!known && table->count == TRN_MOST_SPECIES))
        return trn_misuse(
            job,
            "a line starts with the name of one of at most %d species, in up to 12 letters, digits and underscores",
            TRN_MOST_SPECIES);
    trn_species *species = *made = &table->items[known ? known - table->items : table->count++];
    trn_site_rule rule = {0};
    species->name = name;
    TRN_TRY(known ? TRN_OK : trn_set_defaults(job, (trn_group){KEYS, species}));
    for (char *word; (word = strsep(&rest, " \t"));) {
        if (!strchr(word, '=')) {
            TRN_TRY(trn_parse_site_rule(job, word, biome, &rule));
            continue;
        }
        const char *key = strsep(&word, "=");
        if (!trn_find_param(KEYS, key))
            return trn_misuse(
                job, "a species has no key '%.30s'; it has kind, form, material, height, radius, share and colour",
                key);
        TRN_TRY(trn_set(job, (trn_group){KEYS, species}, key, word));
    }
    species->rule = rule.count ? rule : species->rule;
    return species->colour && trn_parse_colour(species->colour, &(uint32_t){0})
               ? TRN_OK
               : trn_misuse(job, "a colour is #RRGGBB");
}

trn_status trn_load_species(trn_job *job, const trn_list *lines, const trn_biome *biome, trn_species_table **table) {
    TRN_NEW(job, *table, 1);
    for (int i = -TRN_COUNT(BUILT_IN); i < lines->count; i++) {
        const char *line = i < 0 ? BUILT_IN[i + TRN_COUNT(BUILT_IN)] : lines->items[i];
        trn_species *species;
        trn_status status = parse_species(job, line, biome, *table, &species);
        if (status != TRN_OK) {
            trn_blame(job, "species '%.60s'", line);
            return status;
        }
        species->built_in = i < 0;
    }
    return TRN_OK;
}
