// Chooses the species that may grow in a terrain's climate, and gives them their rules and their densities, in plants
// for a square metre.
#include "core/climate.h"
#include "materials/surface.h"
#include "scatter/suitability.h"

// A closed stand has so many trees on the square of a crown's radius.
static const float CLOSED_STAND = 0.24f;
static const float USUAL_DENSITIES[] = {[TRN_SHRUB] = 0.01f, [TRN_GRASS] = 0.02f, [TRN_FLOWER] = 0.005f};
// Rainforest clings to steeper ground than other woods.
static const char RAINFOREST_RULE[] = "height>beach-1~1.5 slope<rock_slope+2~6";
// Trees are stunted in this share of the belt of forest, and in no fewer and no more metres than these.
static const double STUNTED_SHARE = 0.24, LEAST_STUNTED = 10, MOST_STUNTED = 300;

// Looks up what the tests read. A test of a layer that the terrain lacks fails the rule if it is `optional`.
static trn_status resolve_rule(trn_job *job, const trn_header *header, bool optional, trn_site_rule *rule) {
    for (trn_test *test = rule->tests; test < rule->tests + rule->count; test++) {
        int own = trn_choice_index("height|slope|noise|temperature|moisture", test->name),
            layer = trn_find_layer(header, test->name);
        test->term.trait = own >= 0 ? own : TRN_SPOT_TRAITS + layer;
        if (own < 0 && layer < 0 && !optional)
            return trn_no_such_layer(job, header, test->name);
        if (own < 0 && layer < 0)
            test->term = (trn_term){TRN_SPOT_HEIGHT, 1e30f, 1};
    }
    return TRN_OK;
}

static bool has_form_of_mode(const trn_species *species, int mode) {
    if (mode != TRN_DECIDUOUS && mode != TRN_PINE)
        return true;
    return trn_instance_of_species(species).form == (mode == TRN_PINE ? TRN_CONIFER : TRN_TREE);
}

static bool is_wanted(const trn_placer *self, const trn_species *species, int mode) {
    return species->kind == (int)self->kind && species->share > 0 &&
           (!species->built_in || has_form_of_mode(species, mode));
}

// The terrain's climate, or the temperate one if it has no tree of the form that `mode` asks for.
static int climate_of_species(const trn_placer *self, int mode) {
    const trn_species_table *table = self->planting->table;
    int climate = trn_climate_of(&self->site->header);
    for (const trn_species *species = table->items; species < table->items + table->count; species++)
        if (species->kind == (int)self->kind && species->climates >> climate & 1 && has_form_of_mode(species, mode))
            return climate;
    return TRN_TEMPERATE;
}

// Lifeless land has built-in plants only where a cover layer or a tree line above its foot asks for them.
static bool is_lifeless(const trn_placer *self) {
    const trn_header *header = &self->site->header;
    return header->biome.climate == TRN_LIFELESS && self->cover < 0 &&
           header->biome.treeline < fmax(header->layers[0].offset, trn_or(header->biome.sea, 0));
}

static trn_status add_candidate(trn_job *job, trn_placer *self, const trn_species *species, int mode, float share) {
    trn_instance usual = trn_instance_of_species(species);
    float closed = self->kind == TRN_TREE ? CLOSED_STAND / (usual.radius * usual.radius) : USUAL_DENSITIES[self->kind];
    bool is_open = !isnan(species->density);
    trn_candidate *own = &self->species[self->count++];
    *own = (trn_candidate){.usual = usual,
                           .rule = species->rule,
                           .share = (float)species->share,
                           .natural = share * (is_open ? (float)(species->density / 1e4) : closed),
                           .closed = share * closed,
                           .code = (float)trn_species_code(species->name),
                           .life = (float)species->life,
                           .only_added = species->built_in && (mode == TRN_NO_TREES || is_lifeless(self)),
                           .is_open = is_open,
                           .is_built_in = species->built_in};
    // With no others to give way to, they grow at any height.
    if (species->built_in && (mode == TRN_DECIDUOUS || mode == TRN_PINE))
        trn_drop_tests(&own->rule, "temperature");
    return resolve_rule(job, &self->site->header, species->built_in, &own->rule);
}

static trn_status choose_species(trn_job *job, trn_placer *self, float share) {
    const trn_species_table *table = self->planting->table;
    int mode = self->kind == TRN_TREE ? self->planting->params->mode : TRN_MIXED,
        climate = climate_of_species(self, mode);
    for (const trn_species *species = table->items; species < table->items + table->count; species++)
        if (is_wanted(self, species, mode) && species->climates >> climate & 1)
            TRN_TRY(add_candidate(job, self, species, mode, share));
    self->native_count = self->count;
    for (const trn_species *species = table->items; species < table->items + table->count; species++)
        if (is_wanted(self, species, mode) && !(species->climates >> climate & 1) && self->grown.count >= 0)
            TRN_TRY(add_candidate(job, self, species, mode, share));
    return TRN_OK;
}

// A density that is given holds for every species. One that is tried for a count keeps open country as open as it is.
void trn_set_densities(trn_placer *self) {
    bool keeps_open = self->planting->count != TRN_AUTO && self->cover < 0;
    self->densest_in_woods = self->densest_in_open = 0;
    for (trn_candidate *own = self->species; own < self->species + self->count; own++) {
        own->density = (float)trn_or(self->density, own->natural);
        if (keeps_open && !isnan(self->density))
            own->density *= trn_minf(own->natural / own->closed, 1);
        float *densest = own->is_open ? &self->densest_in_open : &self->densest_in_woods;
        *densest = trn_maxf(own->density, *densest);
    }
}

static void find_grown_layers(trn_placer *self, double share) {
    static const char *const names[][4] = {{"tree_count", "tree_height", "tree_age", "tree_species"},
                                           {"shrub_count", "shrub_height", "shrub_age", "shrub_species"}};
    int *layers[] = {&self->grown.count, &self->grown.height, &self->grown.age, &self->grown.species};
    bool has_all = self->kind <= TRN_SHRUB && self->cover >= 0;
    for (int i = 0; i < 4 && has_all; i++)
        has_all = (*layers[i] = trn_find_layer(&self->site->header, names[self->kind][i])) >= 0;
    self->grown.count = has_all ? self->grown.count : -1;
    self->grown_share = (float)share;
    if (has_all && self->planting->dead_layer) {
        // Dead trees may stand where no living one does, so their count serves as their cover too.
        self->grown.count = self->cover = trn_find_layer(&self->site->header, self->planting->dead_layer);
        self->grown.height = trn_find_layer(&self->site->header, "snag_height");
    }
}

// Each kind thins out below a height that it never passes. For trees that is the tree line, and for the others it lies
// on the way from there to the snow line.
static trn_test upper_limit(const trn_biome *biome, trn_kind kind) {
    static const double SHARES[] = {[TRN_TREE] = 0, [TRN_SHRUB] = 0.6, [TRN_GRASS] = 1, [TRN_FLOWER] = 0.85};
    double alpine = trn_clampd(biome->snowline - biome->treeline, 0, 600), fade = trn_clampd(0.25 * alpine, 10, 100);
    // Half of the fade lies above the threshold, and noise lifts that by nearly as much again.
    return (trn_test){
        "height",
        {TRN_SPOT_HEIGHT, (float)(biome->treeline + SHARES[kind] * alpine - 0.95 * fade), (float)(-1 / fade)}};
}

trn_status trn_prepare_species(trn_job *job, trn_placer *self, double share) {
    static const char *const USUAL_RULES[] = {[TRN_TREE] = "height>beach-1~1.5 slope<rock_slope-2~14",
                                              [TRN_SHRUB] = "height>beach~2 slope<rock_slope~14",
                                              [TRN_GRASS] = "height>beach~2 slope<rock_slope~14",
                                              [TRN_FLOWER] = "height>beach+1~2 slope<rock_slope-10~14"};
    const trn_header *header = &self->site->header;
    bool is_rainforest = self->kind == TRN_TREE && header->biome.climate == TRN_TROPICAL;
    TRN_TRY(trn_parse_site_rule(job, is_rainforest ? RAINFOREST_RULE : USUAL_RULES[self->kind], &header->biome,
                                &self->usual_rule));
    trn_test limit = upper_limit(&header->biome, self->kind);
    self->usual_rule.tests[self->usual_rule.count++] = limit;
    TRN_TRY(resolve_rule(job, header, true, &self->usual_rule));
    TRN_TRY(resolve_rule(job, header, false, &self->rule));
    self->temperature = trn_find_layer(header, "temperature");
    self->moisture = trn_find_layer(header, "moisture");
    self->is_arid = trn_facts_of_climate(header->biome.climate)->is_arid;
    self->canopy = self->kind > TRN_SHRUB ? trn_find_layer(header, trn_cover_name(TRN_TREE)) : -1;
    double belt = header->biome.treeline - trn_temperature_profile_of(header).foot;
    self->stunted_to = limit.term.threshold - 0.3f / limit.term.sharpness; // where few trees are left
    self->stunted_from = self->stunted_to - (float)trn_clampd(STUNTED_SHARE * belt, LEAST_STUNTED, MOST_STUNTED);
    find_grown_layers(self, share);
    return choose_species(job, self, (float)share);
}
