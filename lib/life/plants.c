// Sets up a year's growth for plants.simd.c, from the species and the climate, and keeps the counts of plants
// consistent with their cover.
#include "life/plants.h"

#include "core/random.h"

// The share of dead matter that rots in a year.
static const double DECAY = 0.3;
// Woods that are known only by their cover have these shares of their species' full height and life.
static const double PAINTED_HEIGHT = 0.8, PAINTED_AGE = 0.2;
// On its best sites, a species of open country stands so many times as close as it usually does.
static const double OPEN_CROWDING = 2;
static const double HECTARE = 1e4, DAYS_A_MONTH = 30.4;

static trn_tolerance tolerance_of(const trn_reals *limits) {
    const double *v = limits->values;
    return (trn_tolerance){
        (float)v[1], (float)v[2], {(float)(1 / fmax(v[1] - v[0], 1e-3)), (float)(1 / fmax(v[3] - v[2], 1e-3))}};
}

// Species come from the terrain's climate, the year's preset, and the climate that the year's weather is most like.
static unsigned climates_of(const trn_ecosystem *land) {
    const trn_climate *climate = &land->climate;
    return 1U << trn_facts_of_climate(land->site.header.biome.climate)->climate |
           1U << trn_facts_of_preset(climate->preset)->climate |
           1U << trn_nearest_climate(climate->temperature, climate->rain);
}

static trn_niche niche_of(const trn_species *own, unsigned climates) {
    return (trn_niche){tolerance_of(&own->temperature),
                       tolerance_of(&own->moisture),
                       tolerance_of(&own->sun),
                       (float)own->season,
                       (float)own->growth,
                       (float)own->life,
                       (float)own->height,
                       (float)own->radius,
                       (float)sqrt(sqrt(sqrt(own->share))),
                       (float)trn_species_code(own->name),
                       (float)fmin(OPEN_CROWDING * own->density, TRN_DENSEST_WOODS),
                       (own->climates & climates) != 0};
}

void trn_grow_plants(const trn_job *job, trn_ecosystem *land) {
    const trn_climate *climate = &land->climate;
    const trn_biome *biome = &land->site.header.biome;
    trn_growing_year year = {.base = (float)trn_or(biome->sea, 0),
                             .beach = isnan(biome->sea) ? -INFINITY : (float)biome->beach,
                             .growth = (float)climate->weights[TRN_GROWTH],
                             .death = (float)climate->weights[TRN_DEATH],
                             .decay = (float)fmin(DECAY * climate->weights[TRN_DECAY], 1),
                             .wood_decay = (float)climate->weights[TRN_DECAY],
                             .key = (uint32_t)(land->key >> 32),
                             .permanent_key = (uint32_t)trn_key(land->site.seed, "soil")};
    unsigned climates = climates_of(land);
    for (const trn_species *own = land->table->items; own < land->table->items + land->table->count; own++)
        if (own->kind <= TRN_GRASS && own->share > 0)
            year.niches[own->kind][year.counts[own->kind]++] = niche_of(own, climates);
    for (int month = 0; month < 12; month++) {
        // A parabola through the three days on which the sun was followed.
        float t = (float)(trn_declination(15 + DAYS_A_MONTH * month) / TRN_SUMMER_DECLINATION), equinox = 1 - t * t;
        memcpy(year.sun_weights[month], (float[]){3 * equinox, t * (t + 1) / 2 - equinox, t * (t - 1) / 2 - equinox},
               sizeof year.sun_weights[month]);
        year.temperature[month] = (float)trn_month_temperature(climate, month);
        year.rain[month] = (float)trn_month_rain(climate, month);
    }
#pragma omp parallel for num_threads(job->threads) schedule(dynamic)
    for (int64_t first = 0; first < land->drainage.cells; first += 4096)
        if (!trn_is_cancelled(job))
            TRN_PICK(job, trn_plant_kernels)->grow(land, &year, first, trn_min(4096, land->drainage.cells - first));
}

static const trn_species *species_of(const trn_species_table *table, int kind, float code) {
    const trn_species *first = NULL;
    for (const trn_species *own = table->items + table->count; own-- > table->items;) {
        if (own->kind == kind && (float)trn_species_code(own->name) == code)
            return own;
        first = own->kind == kind ? own : first;
    }
    return first;
}

static void match_cell(const trn_ecosystem *land, int kind, int32_t at) {
    const trn_woods *woods = &land->woods[kind];
    const trn_species *own = land->ground[at] == TRN_FIXED ? NULL : species_of(land->table, kind, woods->species[at]);
    if (!own)
        return;
    if (woods->count[at] == 0 && woods->cover[at] > 0.01f) {
        woods->height[at] = (float)(PAINTED_HEIGHT * own->height);
        woods->age[at] = (float)(PAINTED_AGE * own->life);
    }
    double radius =
               own->radius * (TRN_SEEDLING_CROWN + (1 - TRN_SEEDLING_CROWN) * fmin(woods->height[at] / own->height, 1)),
           crown = TRN_PI * radius * radius / HECTARE;
    if (fabs(woods->count[at] * crown - woods->cover[at]) > 0.01)
        woods->count[at] = (float)fmin(woods->cover[at] / crown, TRN_DENSEST_WOODS);
}

void trn_match_cover(const trn_job *job, const trn_ecosystem *land, int kind) {
    const trn_flow_map *map = &land->drainage.map;
#pragma omp parallel for num_threads(job->threads) schedule(dynamic, 8)
    for (int32_t y = 0; y < map->rows; y++)
        if (!trn_is_cancelled(job))
            for (int32_t x = 0; x < map->width; x++)
                match_cell(land, kind, y * map->width + x);
}
