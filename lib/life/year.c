// The order of a year's events (soil, sun, weathering, plants), and those that strike single cells: frost and
// lightning. Each of those happens where a hash of the year and the cell falls below its chance. Depths are in metres.
#include "core/bulk.h"
#include "core/random.h"
#include "life/plants.h"

// The sun's positions in a day: for one given day, and for each of the three days that stand for a year.
enum { DAY_POSITIONS = 96, YEAR_POSITIONS = 24 };

// Exposure to the sun is 1 on open, level ground. Its shares from the sky and from direct light; and the shares of the
// second that shadows leave and that they can take.
static const float SKY_EXPOSURE = 0.2f, DIRECT_EXPOSURE = 0.8f, SHADED_SHARE = 0.4f, SUNLIT_SHARE = 0.6f;
// The sun's typical angle from the zenith, as a share of the latitude.
static const double NOON_ZENITH = 0.85;

// Frost. Its chance in a year on a bare cliff, for each °C from night to day and each unit of gradient.
static const double FROST_CHANCE = 0.01;
// The squared gradients between which frost sets in.
static const double FROST_FREE_SLOPE = 0.3, FROST_CLIFF_SLOPE = 1.8;
// What a metre of soil and a full cover of plants add to the 1 by which that chance is divided.
static const float SOIL_INSULATION = 0.5f, PLANT_INSULATION = 5;
// The m of bare bedrock that a frost breaks, and the share of the top metre of rubble that one crumbles to sand.
static const float FROST_DEPTH = 0.04f, CRUMBLING = 1e-3f;

// Lightning. Strikes on a km² in a year, as a rule and at most, and the chance that one starts a fire.
static const double STRIKES = 4, MOST_STRIKES = 20, IGNITION_CHANCE = 0.001;
// The factor of strikes that a unit of convexity adds, and that factor's limits in hollows and on peaks.
static const float PEAK_ATTRACTION = 25, LEAST_ATTRACTION = 0.1f, MOST_ATTRACTION = 5;
// The m³ of rock that a strike breaks, the least m² that this covers, and the m² of trees that it kills.
static const float STRIKE_VOLUME = 4, LEAST_RUBBLE_AREA = 16, STRIKE_AREA = 100;

void trn_update_sun_layer(const trn_job *job, trn_ecosystem *land, double latitude, int day) {
    trn_insolation_set_ground(job, &land->insolation, land->height, land->drainage.map.sea);
    trn_sun_hours(job, &land->insolation, latitude, day ? trn_declination(day) : 0,
                  day ? DAY_POSITIONS : YEAR_POSITIONS, land->sun);
    for (int k = 0; k < 2 && !day; k++)
        trn_sun_hours(job, &land->insolation, latitude, k ? -TRN_SUMMER_DECLINATION : TRN_SUMMER_DECLINATION,
                      YEAR_POSITIONS, land->solstice_sun[k]);
    const trn_flow_map *map = &land->drainage.map;
#pragma omp parallel for num_threads(job->threads)
    for (int32_t y = 0; y < map->rows; y++) {
        if (trn_is_cancelled(job))
            continue;
        for (int32_t at = y * map->width; at < (y + 1) * map->width; at++) {
            // The mean over these three declinations stands for the mean over the year.
            float hours =
                day ? land->sun[at] : (land->sun[at] + land->solstice_sun[0][at] + land->solstice_sun[1][at]) / 3;
            land->sun[at] = isnan(land->height[at]) ? NAN : hours;
        }
    }
}

static void add_snags(const trn_deadwood *wood, int64_t at, float count, float height) {
    float added = count * (float)trn_smoothstep(TRN_THIN_DEADWOOD, TRN_STOUT_DEADWOOD, height);
    if (!(added > 0))
        return;
    wood->height[at] += (height - wood->height[at]) * added / (wood->standing[at] + wood->fallen[at] + added);
    wood->standing[at] = trn_minf(wood->standing[at] + added, TRN_DENSEST_WOODS);
}

void trn_kill_woods(const trn_ecosystem *land, int kind, int64_t at, float share) {
    const trn_woods *woods = &land->woods[kind];
    land->dead[at] += TRN_DEAD_WOOD * share * woods->cover[at] * woods->height[at];
    if (kind == TRN_TREE)
        add_snags(&land->deadwood, at, share * woods->count[at], woods->height[at]);
    woods->count[at] *= 1 - share;
    woods->cover[at] *= 1 - share;
}

trn_status trn_add_ignition(trn_job *job, trn_ecosystem *land, double east, double south) {
    if (land->ignition_count == land->ignition_capacity)
        TRN_GROW(job, land->ignitions, land->ignition_count, land->ignition_capacity = 2 * land->ignition_count + 16);
    land->ignitions[land->ignition_count].east = east;
    land->ignitions[land->ignition_count++].south = south;
    return TRN_OK;
}

void trn_clear_plants(trn_ecosystem *land, const float *shares, float even_share) {
    for (int32_t at = 0; at < land->drainage.cells && !trn_is_cancelled_at(land->drainage.job, at); at++) {
        float kept = land->ground[at] == TRN_FIXED ? 1 : 1 - (float)trn_clampd(shares ? shares[at] : even_share, 0, 1);
        for (int kind = TRN_TREE; kind <= TRN_SHRUB; kind++) {
            land->woods[kind].count[at] *= kept;
            land->woods[kind].cover[at] *= kept;
        }
        land->deadwood.standing[at] *= kept;
        land->deadwood.fallen[at] *= kept;
        land->grass[at] *= kept;
    }
}

typedef struct {
    float to_noon[2], per_daylight, strikes, frosts;
} event_rates;

static float mean_around(const trn_ecosystem *land, const float *values, int64_t x, int64_t y) {
    int64_t width = land->site.header.width, at = y * width + x;
    const float around[] = {values[at - (x > 0)], values[at + (x + 1 < width)], values[at - (y > 0) * width],
                            values[at + (y + 1 < land->site.header.height) * width]};
    return (values[at] + trn_maxf(around[0], 0) + trn_maxf(around[1], 0) + trn_maxf(around[2], 0) +
            trn_maxf(around[3], 0)) /
           5;
}

// Returns whether lightning struck.
static bool weather_cell(const trn_ecosystem *land, const event_rates *year, int32_t x, int32_t y) {
    int32_t at = y * land->drainage.map.width + x;
    trn_local_slope slope = trn_local_slope_at(land, x, y);
    float squared = slope.east * slope.east + slope.south * slope.south,
          depth = land->soil[0][at] + land->soil[1][at] + land->soil[2][at];
    float facing = (year->to_noon[1] - slope.south * year->to_noon[0]) / (year->to_noon[1] * sqrtf(1 + squared));
    land->exposure[at] = SKY_EXPOSURE + DIRECT_EXPOSURE * trn_maxf(facing, 0) *
                                            (SHADED_SHARE + SUNLIT_SHARE * land->sun[at] * year->per_daylight);
    land->seeds[at] = mean_around(land, land->woods[TRN_TREE].cover, x, y);
    land->groundwater[at] = mean_around(land, land->seepage, x, y);
    uint64_t random = trn_hash(~land->key, (uint64_t)at);
    float plants = land->grass[at] + land->woods[0].cover[at] + land->woods[1].cover[at];
    if ((float)(random >> 40) * 0x1p-24f * (1 + SOIL_INSULATION * depth + PLANT_INSULATION * plants) <
        year->frosts * sqrtf(squared) * (float)trn_smoothstep(FROST_FREE_SLOPE, FROST_CLIFF_SLOPE, squared))
        land->soil[TRN_RUBBLE][at] += FROST_DEPTH / (1 + depth * depth);
    // Rubble crumbles to sand.
    float crumbled = trn_minf(CRUMBLING * year->frosts, 1) * trn_minf(land->soil[TRN_RUBBLE][at], 1);
    land->soil[TRN_RUBBLE][at] -= crumbled;
    land->soil[TRN_SAND][at] = trn_minf(land->soil[TRN_SAND][at] + crumbled, TRN_DEEPEST_SOIL);
    return (float)(random & 0xffffffff) * 0x1p-32f <
           year->strikes * trn_minf(trn_maxf(1 + PEAK_ATTRACTION * slope.convexity, LEAST_ATTRACTION), MOST_ATTRACTION);
}

static trn_status weather(trn_job *job, trn_ecosystem *land) {
    const trn_climate *climate = &land->climate;
    const trn_drainage *drainage = &land->drainage;
    float area = drainage->cell_x * drainage->cell_y;
    double noon = NOON_ZENITH * climate->latitude;
    const event_rates year = {{(float)trn_sin(noon), (float)trn_cos(noon)},
                              1 / 12.0f,
                              (float)(fmin(STRIKES * climate->weights[TRN_LIGHTNING], MOST_STRIKES) * 1e-6 * area),
                              (float)(FROST_CHANCE * climate->swing * climate->weights[TRN_FROST])};
    uint8_t *struck = drainage->donors;
#pragma omp parallel for num_threads(job->threads) schedule(dynamic, 8)
    for (int32_t y = 0; y < drainage->map.rows; y++)
        if (!trn_is_cancelled(job))
            for (int32_t x = 0, at = y * drainage->map.width; x < drainage->map.width; x++, at++)
                struck[at] = land->ground[at] != TRN_FIXED && weather_cell(land, &year, x, y);
    for (const uint8_t *cell = struck; (cell = memchr(cell, 1, (size_t)(struck + drainage->cells - cell))); cell++) {
        TRN_TRY(trn_check_cancelled(job));
        int64_t at = cell - struck, row = at / drainage->map.width;
        land->soil[TRN_RUBBLE][at] =
            trn_minf(land->soil[TRN_RUBBLE][at] + STRIKE_VOLUME / trn_maxf(area, LEAST_RUBBLE_AREA), TRN_DEEPEST_SOIL);
        trn_kill_woods(land, TRN_TREE, at, trn_minf(STRIKE_AREA / area, 1));
        if (trn_uniform(trn_hash(land->key + 1, (uint64_t)at)) < IGNITION_CHANCE * climate->weights[TRN_FIRE])
            TRN_TRY(trn_add_ignition(job, land, ((double)(at % drainage->map.width) + 0.5) * drainage->cell_x,
                                     ((double)row + 0.5) * drainage->cell_y));
    }
    return TRN_OK;
}

// Rows are summed apart and then in order, so that the result does not depend on the threads.
void trn_report_year(const trn_job *job, trn_ecosystem *land) {
    const float *planes[] = {land->woods[0].cover, land->woods[1].cover, land->grass,
                             land->soil[0],        land->soil[1],        land->soil[2]};
    const trn_flow_map *map = &land->drainage.map;
    double totals[TRN_ROW_SUMS] = {0};
#pragma omp parallel for num_threads(job->threads)
    for (int32_t y = 0; y < map->rows; y++) {
        double sums[TRN_ROW_SUMS] = {0};
        if (trn_is_cancelled(job))
            continue;
        for (int32_t at = y * map->width; at < (y + 1) * map->width; at++) {
            if (land->ground[at] == TRN_FIXED)
                continue;
            for (int k = 0; k < 6; k++)
                sums[k] += planes[k][at];
            sums[6] += land->new_humus[at];
            sums[7]++;
        }
        memcpy(land->row_sums + (int64_t)y * TRN_ROW_SUMS, sums, sizeof sums);
    }
    for (int64_t i = 0; i < (int64_t)map->rows * TRN_ROW_SUMS; i++)
        totals[i % TRN_ROW_SUMS] += land->row_sums[i];
    for (int k = 0; k < 3; k++) {
        land->report.cover[k] = totals[k] / fmax(totals[7], 1);
        land->report.soil[k] = totals[3 + k] / fmax(totals[7], 1);
    }
    land->report.added = totals[6] * land->drainage.cell_x * land->drainage.cell_y;
}

trn_status trn_pass_year(trn_job *job, trn_ecosystem *land, const trn_climate *climate) {
    land->climate = *climate;
    land->key = trn_hash(trn_key(land->site.seed, "year"), (uint64_t)land->year++);
    land->report = (trn_year_report){0};
    TRN_TRY(trn_move_soil(job, land));
    trn_update_sun_layer(job, land, climate->latitude, 0);
    TRN_TRY(weather(job, land));
    trn_grow_plants(job, land);
    return trn_check_cancelled(job);
}
