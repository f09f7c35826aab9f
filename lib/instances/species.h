// Species are data: lines of a built-in table, to which a recipe can add. tscatter(1) gives their form.
#ifndef TRN_INSTANCES_SPECIES_H
#define TRN_INSTANCES_SPECIES_H

#include "instances/instance.h"
#include "materials/materials.h"

enum { TRN_MOST_SPECIES = 160 };

typedef struct {
    int count;
    trn_test tests[2 * TRN_MAX_TERMS];
} trn_site_rule;

typedef struct {
    uint64_t name;
    int kind, form; // the form counts from 1, or is 0 for the kind's own
    int material;
    double height, radius, share;
    double density; // in a hectare of open country, or NaN for a species of the woods
    const char *colour, *climate_names;
    unsigned climates;                    // a bit for each in which it grows
    trn_reals temperature, moisture, sun; // the least, the best from and to, and the most
    double season, growth, life;
    bool built_in;
    trn_site_rule rule; // where it grows
} trn_species;

typedef struct {
    int count;
    trn_species items[TRN_MOST_SPECIES];
    int name_count;
    trn_species_name names[TRN_MOST_SPECIES]; // those that their codes do not spell
} trn_species_table;

// The built-in species, then `lines`. A line with a known name changes that species.
trn_status trn_load_species(trn_job *job, const trn_list *lines, const trn_biome *biome, trn_species_table **table);
const trn_species *trn_find_species(const trn_species_table *table, uint64_t name);
// The number from 1 to 65,000 that stands for a species in a layer.
int trn_species_code(uint64_t name);

// An instance of the species at its usual size, with no place yet.
trn_instance trn_instance_of_species(const trn_species *species);
// Adds the tests of a text, which have blanks between them.
trn_status trn_parse_site_rule(trn_job *job, const char *text, const trn_biome *biome, trn_site_rule *rule);

// Removes the tests of some traits, named as "a|b".
void trn_drop_tests(trn_site_rule *rule, const char *names);

// Multiplies each channel of 0xRRGGBB, up to 255.
uint32_t trn_shade_colour(uint32_t colour, float factor);
// A species' colour is that of a whole crown, in which leaves shade each other. A program that casts those shadows
// needs leaves that reflect about twice as much, which is this factor in sRGB.
#define TRN_LEAF_LIGHTNESS 1.38f

// A seedling's crown as a share of the grown plant's. The rest comes in step with its height.
#define TRN_SEEDLING_CROWN 0.15f
// A dead tree that has lost its top keeps this share of its height.
#define TRN_TOPLESS_SHARE 0.5f

#endif
