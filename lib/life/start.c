// From a terrain to an ecosystem: adds its layers as floats, and gives those that the terrain lacks a starting value.
#include "core/views.h"
#include "life/ecosystem.h"
#include "life/plants.h"

enum { MOISTURE = TRN_SOILS };

#define AT(field) offsetof(trn_ecosystem, field)

static const struct {
    const char *name, *unit;
    double top;
    size_t offset;
} LAYERS[TRN_LIFE_LAYERS] = {{"rock", "m", TRN_DEEPEST_SOIL + 5, AT(soil[TRN_RUBBLE])},
                             {"sand", "m", TRN_DEEPEST_SOIL + 5, AT(soil[TRN_SAND])},
                             {"humus", "m", TRN_DEEPEST_SOIL + 5, AT(soil[TRN_HUMUS])},
                             {"moisture", "", 1, AT(moisture)},
                             {"trees", "", 1, AT(woods[0].cover)},
                             {"shrubs", "", 1, AT(woods[1].cover)},
                             {"grass", "", 1, AT(grass)},
                             {"dead", "m", 1, AT(dead)},
                             {"sun", "hours", 24, AT(sun)},
                             {"burn", "", 1, AT(burn)},
                             {"tree_count", "1/ha", TRN_DENSEST_WOODS, AT(woods[0].count)},
                             {"tree_height", "m", 150, AT(woods[0].height)},
                             {"tree_age", "years", 5000, AT(woods[0].age)},
                             {"tree_species", "", TRN_VOID_CODE - 1, AT(woods[0].species)},
                             {"shrub_count", "1/ha", TRN_DENSEST_WOODS, AT(woods[1].count)},
                             {"shrub_height", "m", 150, AT(woods[1].height)},
                             {"shrub_age", "years", 5000, AT(woods[1].age)},
                             {"shrub_species", "", TRN_VOID_CODE - 1, AT(woods[1].species)},
                             {"snag_count", "1/ha", TRN_DENSEST_WOODS, AT(deadwood.standing)},
                             {"log_count", "1/ha", TRN_DENSEST_WOODS, AT(deadwood.fallen)},
                             {"snag_height", "m", 150, AT(deadwood.height)},
                             {"height", "m", 1, AT(height)}};

static float *plane_of(const trn_ecosystem *land, const char *name) {
    int layer = trn_find_layer(&land->site.header, name);
    return layer < 0 ? NULL : land->site.cells.planes[layer];
}

// Starting depths on level ground and the most of a deposit that counts as sand, in m, and the starting moisture.
static const float FIRST_RUBBLE = 0.1f, FIRST_SAND = 0.25f, FIRST_HUMUS = 0.16f, MOST_DEPOSIT = 1,
                   FIRST_MOISTURE = 0.4f;
// Squared gradients: soil thins away between the first two, and deposits count only below the third.
static const double THINNING_SLOPE = 0.8, BARE_SLOPE = 2, DEPOSIT_SLOPE = 0.1;
// Humus is halved where the squared gradient is 1 over this.
static const float HUMUS_THINNING = 3;

// Soil thins as the ground steepens: humus halves at 30 degrees, and cliffs have none.
static float by_slope(int which, float squared_slope, float deposit) {
    float gentle = 1 - (float)trn_smoothstep(THINNING_SLOPE, BARE_SLOPE, squared_slope);
    switch (which) {
    case TRN_RUBBLE:
        return FIRST_RUBBLE * gentle;
    case TRN_SAND:
        return gentle *
               (FIRST_SAND + trn_minf(deposit, MOST_DEPOSIT) * (float)trn_smoothstep(DEPOSIT_SLOPE, 0, squared_slope));
    case TRN_HUMUS:
        return gentle * FIRST_HUMUS / (1 + HUMUS_THINNING * squared_slope);
    default:
        return FIRST_MOISTURE;
    }
}

static trn_status fill_layer(trn_job *job, trn_ecosystem *land, int which, const trn_varying *initial, bool is_stored) {
    const trn_header *header = &land->site.header;
    float *values = plane_of(land, LAYERS[which].name), *given = NULL;
    const float *deposit = plane_of(land, "deposit");
    TRN_TRY(initial ? trn_load_varying(job, initial, 0, &given) : TRN_OK);
    double top = which < TRN_SOILS ? TRN_DEEPEST_SOIL : LAYERS[which].top;
#pragma omp parallel for num_threads(job->threads)
    for (int64_t y = 0; y < header->height; y++) {
        if (trn_is_cancelled(job))
            continue;
        for (int64_t x = 0, at = y * header->width; x < header->width; x++, at++) {
            double value = values[at];
            if (given) {
                value = given[at];
            } else if (initial && !isnan(initial->number)) {
                value = initial->number;
            } else if (initial && !is_stored) {
                trn_local_slope slope = trn_local_slope_at(land, x, y);
                value = by_slope(which, slope.east * slope.east + slope.south * slope.south, deposit ? deposit[at] : 0);
                value = which == TRN_HUMUS && land->ground[at] != TRN_LIVING ? 0 : value;
            }
            values[at] = isnan(land->height[at]) ? NAN : (float)trn_clampd(value, 0, top);
        }
    }
    trn_free(job, given);
    return trn_check_cancelled(job);
}

// Deep sand with no humus is a dune or a beach, which moves too much for plants.
static bool is_loose_sand(const trn_ecosystem *land, int64_t at) {
    return land->soil[TRN_SAND][at] > 2 && land->soil[TRN_HUMUS][at] < 0.01f;
}

static void classify_ground(const trn_job *job, const trn_ecosystem *land) {
    const trn_header *header = &land->site.header;
    const float *water = plane_of(land, "water"), *streets = plane_of(land, "streets"), *road = plane_of(land, "road"),
                *ice = plane_of(land, "ice"), *lava = plane_of(land, "lava");
    float sea = trn_sea_level(header);
#pragma omp parallel for num_threads(job->threads)
    for (int64_t y = 0; y < header->height; y++) {
        if (trn_is_cancelled(job))
            continue;
        for (int64_t x = 0, at = y * header->width; x < header->width; x++, at++) {
            bool is_free = land->height[at] > sea &&
                           trn_site_mask(&land->site, ((double)x + 0.5) * header->place.cell_x,
                                         ((double)y + 0.5) * header->place.cell_y) >= 0.5f &&
                           !(streets && streets[at] > 0.5f);
            bool is_barren = (water && water[at] > 0) || (road && road[at] > 0.5f) || (ice && ice[at] > 0.3f) ||
                             (lava && lava[at] > 0.4f) || is_loose_sand(land, at);
            uint8_t if_free = is_barren ? TRN_BARREN : TRN_LIVING;
            land->ground[at] = is_free ? if_free : TRN_FIXED;
        }
    }
}

static trn_status follow_plan(trn_job *job, trn_ecosystem *land) {
    TRN_TRY(trn_read_land_use(job, &land->site.header, &land->site.plan));
    if (!land->site.plan)
        return TRN_OK;
    TRN_TRY(trn_map_use(job, land->site.plan, TRN_USE_TREES, &land->planned_woods));
    TRN_TRY(trn_map_use(job, land->site.plan, TRN_USE_GRASS, &land->planned_grass));
    return trn_map_use(job, land->site.plan, TRN_USE_EARTHWORKS, &land->planned_earthworks);
}

static trn_status allocate(trn_job *job, trn_ecosystem *land) {
    const trn_header *header = &land->site.header;
    TRN_TRY(trn_drainage_new(job, header, &land->drainage));
    TRN_TRY(trn_insolation_new(job, header, &land->insolation));
    float **planes[] = {&land->solstice_sun[0], &land->solstice_sun[1], &land->seepage, &land->groundwater,
                        &land->new_humus,       &land->exposure,        &land->seeds};
    for (int i = 0; i < TRN_COUNT(planes); i++)
        TRN_NEW(job, *planes[i], land->drainage.cells);
    TRN_NEW(job, land->ground, land->drainage.cells);
    TRN_NEW(job, land->row_sums, TRN_ROW_SUMS * header->height);
    return TRN_OK;
}

trn_status trn_begin_ecosystem(trn_job *job, trn_source *terrain, const trn_life_start *start, trn_ecosystem **made) {
    trn_ecosystem *land;
    TRN_NEW(job, land, 1);
    TRN_TRY(trn_as_float(job, &terrain));
    trn_header *header = &land->site.header;
    land->site = (trn_site){.header = terrain->header,
                            .mask = start->mask,
                            .seed = start->seed,
                            .water = -1,
                            .streets = -1,
                            .road = -1,
                            .burn = -1};
    land->year = start->year;
    int layers[TRN_LIFE_LAYERS];
    for (int i = 0; i < TRN_LIFE_LAYERS; i++)
        TRN_TRY(
            trn_add_layer(job, header, trn_layer_over(LAYERS[i].name, LAYERS[i].unit, 0, LAYERS[i].top), &layers[i]));
    TRN_TRY(trn_reserve(job, (double)header->width * (double)header->height *
                                 (TRN_LIFE_CELL_BYTES + 4 * header->layer_count)));
    TRN_TRY(trn_load_species(job, start->species, &header->biome, &land->table));
    TRN_TRY(trn_load(job, terrain, trn_bounds(header), TRN_ALL_LAYERS, &land->site.cells));
    TRN_TRY(trn_raster_add_layers(job, header, &land->site.cells));
    for (int i = 0; i < TRN_LIFE_LAYERS; i++)
        *(float **)(void *)((char *)land + LAYERS[i].offset) = land->site.cells.planes[layers[i]];
    land->sediment = plane_of(land, "sediment");
    TRN_TRY(allocate(job, land));
    TRN_TRY(follow_plan(job, land));
    trn_mask mask;
    land->site.mask = trn_mask_in_floats(start->mask, header, &mask);
    classify_ground(job, land);
    land->site.mask = NULL;
    for (int i = 0; i < TRN_LIFE_LAYERS - 1; i++)
        TRN_TRY(fill_layer(job, land, i, i <= MOISTURE ? &start->initial[i] : NULL,
                           layers[i] < terrain->header.layer_count));
    for (int kind = TRN_TREE; kind <= TRN_SHRUB; kind++)
        trn_match_cover(job, land, kind);
    *made = land;
    return trn_check_cancelled(job);
}
