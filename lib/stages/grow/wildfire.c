// Fires in an ecosystem, by the model of tburn. A scar fades, and once it has gone the ground can burn again.
#include "core/random.h"
#include "fire/burn.h"
#include "stages/grow/grow.h"

static const double MINUTES = 180;
static const trn_fire_rules RULES = {.spotting = 0.3, .crown_base = 2, .crown_density = 0.25, .foliar_moisture = 1};
static const float TREE_HEIGHT = 18, CROWN_RATIO = 0.7f;

static void lay_fuel(const trn_ecosystem *land, const trn_fire *fire, int32_t x, int32_t y) {
    int32_t at = y * fire->width + x;
    trn_fire_cell *cell = &fire->cells[trn_fire_index(fire, x, y)];
    *cell = (trn_fire_cell){.time = INFINITY};
    if (land->ground[at] != TRN_LIVING || land->burn[at] > 0)
        return;
    double east = x * land->site.header.place.cell_x, south = y * land->site.header.place.cell_y;
    float patch =
        trn_value_noise(land->key, east / 250, south / 250) + 0.6f * trn_value_noise(~land->key, east / 60, south / 60);
    cell->model = (unsigned)trn_fuel_of_cover(land->woods[0].cover[at], land->woods[1].cover[at], land->grass[at]) & 15;
    cell->damp = (unsigned)((TRN_DAMP_LEVELS - 1) * trn_dampness_of_soil(land->moisture[at]) + 0.5) & 15;
    cell->pace = (unsigned)(TRN_USUAL_PACE + 20 * patch) & 127;
    cell->canopy = (unsigned)(TRN_FULL_CANOPY * trn_minf(land->woods[0].cover[at], 1)) & 15;
    fire->fuel.shelter[trn_fire_index(fire, x, y)] =
        trn_shelter_level((trn_canopy){land->woods[0].cover[at], TREE_HEIGHT}, CROWN_RATIO);
}

static void leave_scar(const trn_ecosystem *land, const trn_fire *fire, int32_t x, int32_t y) {
    int32_t at = y * fire->width + x, index = trn_fire_index(fire, x, y);
    float severity = trn_fire_severity(fire, index);
    if (severity == 0)
        return;
    bool crowned = fire->cells[index].crowned;
    land->burn[at] = severity;
    land->dead[at] *= 1 - severity;
    land->deadwood.fallen[at] *= 1 - severity;
    land->grass[at] *= 1 - trn_fire_mortality(TRN_GRASS, severity, crowned);
    for (int kind = TRN_TREE; kind <= TRN_SHRUB; kind++)
        trn_kill_woods(land, kind, at, trn_fire_mortality(kind, severity, crowned));
}

static trn_status take_ignitions(trn_job *job, trn_ecosystem *land, trn_fire *fire) {
    for (int64_t i = 0; i < land->ignition_count; i++) {
        int32_t cell = trn_fire_cell_at(fire, land->ignitions[i].east, land->ignitions[i].south);
        if (cell < 0)
            return trn_fail(job, "the fire lies outside the map");
        trn_queue_add(&fire->queue, TRN_SPARK_LANDS, cell, 0);
    }
    land->ignition_count = 0;
    return TRN_OK;
}

trn_status trn_burn_ecosystem(trn_job *job, trn_ecosystem *land, trn_fire **kept) {
    if (!*kept && land->ignition_count) {
        TRN_TRY(trn_fire_new(job, &land->site, &RULES, kept));
        TRN_NEW(job, (*kept)->fuel.shelter, trn_fire_cell_count(*kept));
    }
    trn_fire *fire = *kept;
    TRN_TRY(take_ignitions(job, land, fire));
    if (!fire || !fire->queue.waiting)
        return TRN_OK;
#pragma omp parallel for num_threads(job->threads)
    for (int32_t y = 0; y < fire->height; y++)
        for (int32_t x = 0; x < fire->width; x++)
            lay_fuel(land, fire, x, y);
    TRN_TRY(trn_apply_planned_fuel(job, fire));
    trn_weather_period dry_day = {.wind = land->climate.wind,
                                  .midflame = NAN,
                                  .wind_from = land->climate.wind_from + 60 * (trn_uniform(land->key) - 0.5),
                                  .moisture = {{0.04, 0.05, 0.06}, 0.7, 0.7}};
    fire->key = land->key;
    fire->burnt_cells = 0;
    TRN_TRY(trn_run_fire(job, fire, &(trn_weather){&dry_day, 1}, MINUTES, NULL));
    land->report.burnt = (double)fire->burnt_cells * land->site.header.place.cell_x * land->site.header.place.cell_y;
#pragma omp parallel for num_threads(job->threads)
    for (int32_t y = 0; y < fire->height; y++)
        for (int32_t x = 0; x < fire->width; x++)
            leave_scar(land, fire, x, y);
    return TRN_OK;
}
