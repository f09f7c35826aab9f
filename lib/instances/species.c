// The parser for lines that add or change a species.
#include "instances/species.h"

#include "core/climate.h"
#include "core/maths.h"
#include "core/random.h"
#include "core/text.h"
#include "instances/flora.h"

#include <stddef.h>
#include <stdio.h>
#include <string.h>

#define AT(field) offsetof(trn_species, field)
#define LIMITS "LEAST,GOOD,GOOD,MOST"
static const trn_param KEYS[] = {
    {"kind", TRN_CHOICE, AT(kind), "tree", NULL, "the kind of instance that the species is", .choices = TRN_KIND_NAMES},
    {"form", TRN_CHOICE, AT(form), "auto", NULL, "the shape that it is drawn with; auto is the usual one of its kind",
     .choices = "auto|" TRN_FORM_NAMES},
    {"material", TRN_CHOICE, AT(material), "auto", NULL,
     "what it is made of, which decides how it burns; auto goes by its kind and form", .choices = TRN_MATERIAL_NAMES},
    {"height", TRN_REAL, AT(height), "15", "m", "a grown plant's height on a good site", 0.01, 150},
    {"radius", TRN_REAL, AT(radius), "4", "m", "the radius of a grown plant's crown", 0.01, 50},
    {"share", TRN_REAL, AT(share), "1", NULL,
     "how common it is beside other species that suit a place; 2 is twice as common", 0, 1000},
    {"density", TRN_REAL, AT(density), "auto", "a hectare",
     "makes it a species of open country, of which so many grow where it suits; auto is a species of the woods", 0.001,
     1e5, .flags = TRN_MAY_BE_AUTO},
    {"climates", TRN_WORDS, AT(climate_names), "all", NULL, "the climates that it grows in", .choices = "all|NAME,..."},
    {"colour", TRN_WORDS, AT(colour), "#466630", NULL, "the colour of its leaves", .choices = "#RRGGBB"},
    {"temperature", TRN_REALS, AT(temperature), "-25,-5,26,38", "degrees C",
     "the monthly mean temperatures it grows in: the lowest, the start and end of the ideal range, and the highest",
     -100, 100, LIMITS},
    {"moisture", TRN_REALS, AT(moisture), "0.15,0.32,0.75,0.95", NULL,
     "the soil moisture it grows in: the lowest, the start and end of the ideal range, and the highest", 0, 1, LIMITS},
    {"sun", TRN_REALS, AT(sun), "1,5,24,24", "hours",
     "the daily sunshine it grows in: the least, the start and end of the ideal range, and the most", 0, 24, LIMITS},
    {"season", TRN_REAL, AT(season), "5", "months",
     "the shortest growing season that it needs, counted while it is above 5 degrees C", 0, 12},
    {"growth", TRN_REAL, AT(growth), "0.3", "m", "how much taller it grows in a good year", 0, 10},
    {"life", TRN_REAL, AT(life), "200", "years", "the greatest age that it reaches", 1, 5000},
    {0},
};

const trn_species *trn_find_species(const trn_species_table *table, uint64_t name) {
    for (int i = 0; i < table->count; i++)
        if (table->items[i].name == name)
            return &table->items[i];
    return NULL;
}

int trn_species_code(uint64_t name) {
    return (int)(trn_hash(0, name) % 65000) + 1;
}

trn_instance trn_instance_of_species(const trn_species *species) {
    trn_instance instance = {.species = species->name,
                             .height = (float)species->height,
                             .radius = (float)species->radius,
                             .length = (float)species->radius,
                             .tilt = species->kind == TRN_LOG ? 90 : 0,
                             .kind = (uint8_t)species->kind,
                             .material = (uint8_t)species->material,
                             .form = (uint8_t)(species->form ? species->form - 1 : species->kind)};
    trn_parse_colour(species->colour, &instance.colour);
    return instance;
}

uint32_t trn_shade_colour(uint32_t colour, float factor) {
    uint32_t result = 0;
    for (int shift = 0; shift < 24; shift += 8)
        result |= (uint32_t)trn_minf((float)(colour >> shift & 255) * factor, 255) << shift;
    return result;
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

void trn_drop_tests(trn_site_rule *rule, const char *names) {
    int kept = 0;
    for (int i = 0; i < rule->count; i++)
        if (trn_choice_index(names, rule->tests[i].name) < 0)
            rule->tests[kept++] = rule->tests[i];
    rule->count = kept;
}

static trn_status parse_climates(trn_job *job, trn_species *species) {
    char *rest = trn_format(job, "%s", species->climate_names ? species->climate_names : "");
    if (!rest)
        return TRN_FAILED;
    species->climates = 0;
    for (const char *name; (name = strsep(&rest, ","));) {
        int index = trn_choice_index("all|" TRN_CLIMATE_NAMES, name);
        if (index < 0)
            return trn_misuse(job, "climates: '%.30s' is not a climate; give all, or some of %s with commas between",
                              name, TRN_CLIMATE_NAMES);
        species->climates |= index == 0 ? ~0U : 1U << index;
    }
    return TRN_OK;
}

// Whether a line's settings say what a plant is, and not only where and how often it grows.
static bool describes_plant(const char *settings) {
    for (const char *word = settings; word && *word; word += strspn(word, " \t")) {
        char key[16];
        snprintf(key, sizeof key, "%.*s", (int)strcspn(word, "= \t"), word);
        if (trn_choice_index("kind|form|height|radius|colour", key) >= 0)
            return true;
        word += strcspn(word, " \t");
    }
    return false;
}

// Prepares a built-in species for a line that names it. Whoever names one wants it to grow, even far from its own
// climates. Recipes have long defined species such as fir for themselves, so outside the climates that a user chose,
// a line that describes the plant keeps only the drawing of its namesake.
static trn_status adopt(trn_job *job, const char *settings, const trn_biome *biome, trn_species *species) {
    bool is_basic = trn_is_basic_species(species->name);
    int climate = is_basic ? trn_facts_of_climate(biome->climate)->climate : biome->climate;
    bool is_at_home = species->climates >> climate & 1;
    species->climate_names = "all";
    if (!is_at_home)
        trn_drop_tests(&species->rule, "temperature|moisture");
    if (is_at_home || is_basic || !describes_plant(settings))
        return TRN_OK;
    trn_species namesake = *species;
    *species = (trn_species){namesake.name};
    TRN_TRY(trn_set_defaults(job, (trn_group){KEYS, species}));
    if (namesake.kind == TRN_TREE && !strstr(settings, "kind=")) {
        species->form = namesake.form;
        species->colour = namesake.colour;
    }
    return TRN_OK;
}

// The name is all words before the first setting or test. A key or number among them is a slip, as in "oak height 25".
static trn_status take_name(trn_job *job, char **rest, trn_species_name *name) {
    char *line = *rest, *end = line + strcspn(line, "=<>");
    while (*end && end > line && *end != ' ' && *end != '\t')
        end--;
    *rest = *end ? end + 1 : NULL;
    *end = '\0';
    TRN_TRY(trn_read_species_name(job, trn_trim(line), name));
    const char *last = strrchr(name->text, ' ');
    if (!name->code || (last && (trn_find_param(KEYS, last + 1) || trn_parse_number(last + 1, &(double){0}))))
        return trn_misuse(job, "a line has the species' name, and then settings without blanks, such as height=25");
    return TRN_OK;
}

static trn_status parse_species(trn_job *job, const char *line, const trn_biome *biome, trn_species_table *table,
                                trn_species **made) {
    char *rest = trn_format(job, "%s", line);
    if (!rest)
        return TRN_FAILED;
    trn_species_name name;
    TRN_TRY(take_name(job, &rest, &name));
    const trn_species *known = trn_find_species(table, name.code);
    if (!known && table->count == TRN_MOST_SPECIES)
        return trn_misuse(job, "there may be at most %d species", TRN_MOST_SPECIES);
    if (!known && *name.text)
        table->names[table->name_count++] = name;
    trn_species *species = *made = &table->items[known ? known - table->items : table->count++];
    trn_site_rule rule = {0};
    species->name = name.code;
    TRN_TRY(known ? TRN_OK : trn_set_defaults(job, (trn_group){KEYS, species}));
    TRN_TRY(species->built_in ? adopt(job, rest, biome, species) : TRN_OK);
    for (char *word; (word = strsep(&rest, " \t"));) {
        if (!strchr(word, '=')) {
            TRN_TRY(trn_parse_site_rule(job, word, biome, &rule));
            continue;
        }
        const char *key = strsep(&word, "=");
        if (!trn_find_param(KEYS, key))
            return trn_misuse(job, "a species has no key '%.30s'; tscatter(1) and tgrow(1) list those that it has",
                              key);
        TRN_TRY(trn_set(job, (trn_group){KEYS, species}, key, word));
    }
    const trn_reals *limits[] = {&species->temperature, &species->moisture, &species->sun};
    for (int i = 0; i < 9; i++)
        if (limits[i / 3]->values[i % 3] > limits[i / 3]->values[i % 3 + 1])
            return trn_misuse(job, "the four limits of temperature, moisture and sun are out of order; give each set "
                                   "from lowest to highest");
    TRN_TRY(parse_climates(job, species));
    species->rule = rule.count ? rule : species->rule;
    return species->colour && trn_parse_colour(species->colour, &(uint32_t){0})
               ? TRN_OK
               : trn_misuse(job, "its colour is not valid; write it as #RRGGBB");
}

static trn_status add_line(trn_job *job, const char *line, bool built_in, const trn_biome *biome,
                           trn_species_table *table) {
    trn_species *species;
    trn_status status = parse_species(job, line, biome, table, &species);
    if (status == TRN_OK)
        species->built_in = built_in;
    else
        trn_prefix_error(job, "species '%.60s'", line);
    return status;
}

trn_status trn_load_species(trn_job *job, const trn_list *lines, const trn_biome *biome, trn_species_table **table) {
    TRN_NEW(job, *table, 1);
    for (const char *const *line = trn_built_in_species; *line; line++)
        TRN_TRY(add_line(job, *line, true, biome, *table));
    for (int i = 0; i < lines->count; i++)
        TRN_TRY(add_line(job, lines->items[i], false, biome, *table));
    return TRN_OK;
}
