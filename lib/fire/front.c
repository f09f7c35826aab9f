// The fire front as least times of travel, in minutes, by an anisotropic variant of fast marching whose metric is each
// cell's ellipse of spread. Each cell that the fire reaches offers its neighbours a time, by the step to them and by
// the two triangles beside that step. In a narrow ellipse the best path may lead through a cell that is reached later,
// so a cell is queued again when its time improves.
#include "core/bulk.h"
#include "core/random.h"
#include "fire/stand.h"

// Clockwise from the east. The odd ones are diagonal.
static const int RIGHT[8] = {1, 1, 0, -1, -1, -1, 0, 1}, DOWN[8] = {0, 1, 1, 1, 0, -1, -1, -1};
// Surface flames throw embers from this intensity on, where they are 2.4 m long.
static const float EMBER_INTENSITY = 1750;

// Crossing (x, y) cells takes √(xx·x² + 2·xy·x·y + yy·y²) - gain · (x, y).
typedef struct {
    float xx, xy, yy, gain[2];
} metric;

// Rates hold along the sloping ground, so steps up or down are longer than they are on the map.
static metric metric_of(const trn_fire *fire, const trn_ellipse *ellipse) {
    const float *rise = ellipse->rise, *heading = ellipse->heading;
    float slowness = 1 / (ellipse->rate * ellipse->roundness),
          across = slowness * (float)fire->site->header.place.cell_x,
          down = slowness * (float)fire->site->header.place.cell_y;
    float stretch =
              (heading[0] * rise[0] + heading[1] * rise[1]) / (1 + sqrtf(1 + rise[0] * rise[0] + rise[1] * rise[1])),
          eccentricity = 1 - ellipse->roundness;
    return (metric){across * across * (1 + rise[0] * rise[0]),
                    across * down * rise[0] * rise[1],
                    down * down * (1 + rise[1] * rise[1]),
                    {across * eccentricity * (heading[0] + stretch * rise[0]),
                     down * eccentricity * (heading[1] + stretch * rise[1])}};
}

typedef float four __attribute__((vector_size(16)));
typedef int32_t four_flags __attribute__((vector_size(16)));

// Four steps at once: those along the axes, or the diagonal ones.
typedef struct {
    four right, down;
} steps;

static inline four product(const metric *m, steps a, steps b) {
    return m->xx * (a.right * b.right) + m->xy * (a.right * b.down + a.down * b.right) + m->yy * (a.down * b.down);
}

static inline four gain(const metric *m, steps step) {
    return m->gain[0] * step.right + m->gain[1] * step.down;
}

static inline four root_of(four v) {
    return (four){sqrtf(v[0]), sqrtf(v[1]), sqrtf(v[2]), sqrtf(v[3])};
}

static inline four crossing(const metric *m, steps step) {
    return root_of(product(m, step, step)) - gain(m, step);
}

// Improves on `best` by the least time to the end of `step` from anywhere between here and the cell at `side`, which
// was reached `lag` later.
static inline four through_edge(const metric *m, steps step, steps side, four lag, four best) {
    four edge = product(m, side, side), slope = lag + gain(m, side), room = edge - slope * slope;
    four foot = product(m, step, side),
         root = root_of((four)((four_flags)((m->xx * m->yy - m->xy * m->xy) * room) & (room > 0))),
         along = foot * room - slope * root;
    four time = (slope * foot + root) / edge - gain(m, step);
    four_flags better = (room > 0) & (along > 0) & (along < edge * room) & (time < best);
    return (four)(((four_flags)time & better) | ((four_flags)best & ~better));
}

static void advance(trn_fire *fire, int32_t index, const trn_ellipse *ellipse) {
    static const steps axes = {{1, 0, -1, 0}, {0, 1, 0, -1}}, before = {{0, 1, 0, -1}, {-1, 0, 1, 0}},
                       after = {{0, -1, 0, 1}, {1, 0, -1, 0}}, diagonals = {{1, -1, -1, 1}, {1, 1, -1, -1}};
    metric m = metric_of(fire, ellipse);
    trn_fire_cell *cell = &fire->cells[index];
    const trn_fire_cell *sides[] = {cell + 1, cell + fire->stride, cell - 1, cell - fire->stride};
    four lags;
    unsigned better = 0;
#pragma GCC unroll 4
    for (int k = 0; k < 4; k++)
        lags[k] = sides[k]->time - cell->time;
    four lags_before = __builtin_shufflevector(lags, lags, 3, 0, 1, 2),
         lags_after = __builtin_shufflevector(lags, lags, 1, 2, 3, 0);
    const four best[] = {
        through_edge(&m, axes, before, lags_before, through_edge(&m, axes, after, lags_after, crossing(&m, axes))),
        through_edge(&m, diagonals, axes, lags,
                     through_edge(&m, diagonals, after, lags_after, crossing(&m, diagonals)))};
#pragma GCC unroll 8
    for (int k = 0; k < 8; k++) {
        float step = best[k % 2][k / 2], offer = cell->time + step;
        // A cell is not queued again for a negligible gain.
        better |=
            (unsigned)(offer + 0.002f * fabsf(step) + 1e-6f * offer < cell[DOWN[k] * fire->stride + RIGHT[k]].time)
            << k;
    }
    for (; better; better &= better - 1) {
        int k = __builtin_ctz(better);
        trn_fire_cell *other = &cell[DOWN[k] * fire->stride + RIGHT[k]];
        float offer = trn_maxf(cell->time + best[k % 2][k / 2], fire->now.start);
        if (!trn_cell_burns(&fire->now, *other) || !(offer < other->time) ||
            (k % 2 && !trn_cell_burns(&fire->now, *sides[k / 2]) &&
             !trn_cell_burns(&fire->now, *sides[(k / 2 + 1) % 4])))
            continue;
        other->time = offer;
        other->from = (unsigned)k & 7;
        trn_queue_add(&fire->queue, TRN_FRONT_ARRIVES, (int32_t)(other - fire->cells), offer);
    }
}

// The rate at which the front moves at right angles to itself, which is less on the flanks than at the head.
static float rate_of_front(const trn_fire *fire, int32_t index, const trn_ellipse *ellipse) {
    const trn_fire_cell *cell = &fire->cells[index];
    float east =
        trn_maxf(cell->time - trn_minf(cell[-1].time, cell[1].time), 0) / (float)fire->site->header.place.cell_x;
    float south = trn_maxf(cell->time - trn_minf(cell[-fire->stride].time, cell[fire->stride].time), 0) /
                  (float)fire->site->header.place.cell_y;
    return trn_maxf(trn_minf(1 / sqrtf(east * east + south * south + 1e-20f), ellipse->rate),
                    ellipse->rate * ellipse->roundness / (2 - ellipse->roundness));
}

// The fire in the crowns if that runs, and else the one on the ground.
static trn_ellipse leading_ellipse(const trn_fire *fire, const trn_conditions *now, int32_t index,
                                   trn_ellipse surface) {
    trn_fire_cell cell = fire->cells[index];
    if (!cell.crowned || !cell.canopy)
        return surface;
    trn_ellipse crown = trn_crown_ellipse(fire, now, index);
    return crown.rate > surface.rate && crown.rate >= trn_crowning_rate(trn_crown_density(fire, index)) ? crown
                                                                                                        : surface;
}

static void ignite_cell(trn_fire *fire, int32_t index, const trn_ellipse *ellipse) {
    const trn_place *place = &fire->site->header.place;
    trn_fire_cell *cell = &fire->cells[index];
    float intensity = ellipse->heat * rate_of_front(fire, index, ellipse);
    uint32_t bits;
    memcpy(&bits, &intensity, sizeof bits);
    fire->intensities[index] = (uint16_t)((bits + (1 << 14)) >> 15);
    cell->reached = 1;
    cell->crowned |=
        cell->canopy > 0 && intensity >= trn_crown_threshold(trn_crown_base(fire, index), fire->rules.foliar_moisture);
    if (fire->burnt)
        fire->burnt[fire->burnt_cells] = index;
    fire->burnt_cells++;
    fire->last_time = trn_maxf(cell->time, fire->last_time);
    if (cell->has_instances)
        trn_heat_instances(fire, index, intensity);
    bool torches = cell->crowned && cell->canopy;
    if (torches && fire->crown_flames) {
        trn_ellipse leading = leading_ellipse(fire, &fire->now, index, *ellipse);
        double flame = trn_crown_flame(fire, index, ellipse->heat, rate_of_front(fire, index, &leading));
        fire->crown_flames[index] = (uint16_t)(100 * fmin(flame, 100) + 0.5);
    }
    if (fire->rules.spotting > 0 && (torches || intensity > EMBER_INTENSITY)) {
        int32_t column = index % fire->stride, row = index / fire->stride;
        trn_throw_ember(fire, trn_hash(fire->key, (uint64_t)index), (column - 0.5) * place->cell_x,
                        (row - 0.5) * place->cell_y, torches ? 25 : 0.06 * sqrtf(intensity),
                        place->cell_x * place->cell_y * (torches ? 1 : 0.1), cell->time);
    }
}

static void take_event(trn_fire *fire, trn_event event) {
    if (event.kind == TRN_INSTANCE_IGNITES) {
        trn_burn_instance(fire, event.index, event.time);
        return;
    }
    trn_fire_cell *cell = &fire->cells[event.index];
    if (!trn_cell_burns(&fire->now, *cell) ||
        (event.kind == TRN_SPARK_LANDS ? cell->reached : cell->time != event.time))
        return;
    cell->time = event.time;
    trn_ellipse ellipse = trn_surface_ellipse(fire, &fire->now, event.index);
    if (!cell->reached)
        ignite_cell(fire, event.index, &ellipse);
    ellipse = leading_ellipse(fire, &fire->now, event.index, ellipse);
    advance(fire, event.index, &ellipse);
}

static float step_time(const trn_fire *fire, const trn_conditions *now, int32_t index) {
    int step = fire->cells[index].from;
    int32_t origin = index - DOWN[step] * fire->stride - RIGHT[step];
    if (!trn_cell_burns(now, fire->cells[origin]) || !trn_cell_burns(now, fire->cells[index]))
        return INFINITY;
    trn_ellipse ellipse = leading_ellipse(fire, now, origin, trn_surface_ellipse(fire, now, origin));
    metric m = metric_of(fire, &ellipse);
    return crossing(&m, (steps){{(float)RIGHT[step]}, {(float)DOWN[step]}})[0];
}

typedef struct {
    trn_fire *fire;
    trn_conditions before;
} change;

// A step that is under way when the weather changes goes on at the new rate, or goes out.
static void retime(void *context, trn_event event) {
    change *update = context;
    trn_fire *fire = update->fire;
    if (event.kind == TRN_FRONT_ARRIVES) {
        trn_fire_cell *cell = &fire->cells[event.index];
        if (cell->time != event.time || cell->reached)
            return;
        event.time = fire->now.start +
                     trn_maxf(event.time - fire->now.start, 1e-6f) *
                         (step_time(fire, &fire->now, event.index) / step_time(fire, &update->before, event.index));
        cell->time = event.time < INFINITY ? event.time : INFINITY;
    }
    if (event.time < INFINITY)
        trn_queue_add(&fire->queue, event.kind, event.index, event.time);
}

static void drop_event(void *context, trn_event event) {
    trn_fire *fire = context;
    if (event.kind == TRN_FRONT_ARRIVES && !fire->cells[event.index].reached)
        fire->cells[event.index].time = INFINITY;
}

// The last period's wind stays as it is, since steps that are under way are timed by both.
static trn_status steer_wind(trn_job *job, trn_fire *fire, double from, const trn_wind *last) {
    trn_wind *spare = &fire->winds[last == fire->winds];
    bool has_turned = !last || from != fire->steered_from;
    fire->now.steered = has_turned ? spare : last;
    fire->steered_from = from;
    return has_turned ? trn_blow(job, fire->airflow, from, spare) : TRN_OK;
}

trn_status trn_run_fire(trn_job *job, trn_fire *fire, const trn_weather *weather, double until, const char *task) {
    int64_t taken = 0;
    fire->weather = weather;
    for (int i = 0; i < weather->count && fire->queue.waiting; i++) {
        TRN_TRY(trn_check_cancelled(job));
        change update = {fire, fire->now};
        trn_set_conditions(fire, &weather->periods[i], &fire->now);
        TRN_TRY(fire->airflow ? steer_wind(job, fire, weather->periods[i].wind_from, update.before.steered) : TRN_OK);
        if (i > 0)
            trn_queue_revise(&fire->queue, retime, &update);
        TRN_TRY(trn_check_cancelled(job));
        float end = (float)(i + 1 < weather->count ? fmin(weather->periods[i + 1].start, until) : until);
        for (trn_event event; trn_queue_next(&fire->queue, end, &event);) {
            if (event.time <= until)
                take_event(fire, event);
            else
                drop_event(fire, event);
            if (trn_is_cancelled_at(job, taken++))
                return trn_check_cancelled(job);
            if (task && taken % (1 << 18) == 0)
                TRN_TRY(trn_progress(job, task,
                                     fmax(event.time / until, (double)fire->burnt_cells / fire->width / fire->height)));
        }
    }
    if (task && taken >= 1 << 18)
        TRN_TRY(trn_progress(job, task, 1));
    trn_queue_revise(&fire->queue, drop_event, fire);
    fire->queue.current = 0;
    return fire->queue.failed ? TRN_FAILED : trn_check_cancelled(job);
}

int32_t trn_fire_cell_at(const trn_fire *fire, double east, double south) {
    double column = east / fire->site->header.place.cell_x, row = south / fire->site->header.place.cell_y;
    return column >= 0 && row >= 0 && column < fire->width && row < fire->height
               ? trn_fire_index(fire, (int64_t)column, (int64_t)row)
               : -1;
}

void trn_spark(trn_fire *fire, int32_t index, float time) {
    if (index >= 0 && fire->cells[index].model && time < fire->cells[index].time)
        trn_queue_add(&fire->queue, TRN_SPARK_LANDS, index, time);
}

trn_status trn_fire_new(trn_job *job, const trn_site *site, const trn_fire_rules *rules, trn_fire **made) {
    int64_t width = site->header.width, height = site->header.height, count = (width + 2) * (height + 2);
    if (count > INT32_MAX)
        return trn_fail(job,
                        "the map has over two billion cells, too many to burn at once; crop it or use larger cells");
    trn_fire *fire;
    TRN_NEW(job, fire, 1);
    *fire = (trn_fire){
        site, *rules, (int32_t)width, (int32_t)height, (int32_t)width + 2, .key = trn_key(site->seed, "fire")};
    TRN_NEW(job, fire->cells, count);
    TRN_NEW(job, fire->intensities, count);
    for (int64_t x = -1; x <= width; x++)
        fire->cells[trn_fire_index(fire, x, -1)].time = fire->cells[trn_fire_index(fire, x, height)].time = INFINITY;
    for (int64_t y = 0; y < height; y++)
        fire->cells[trn_fire_index(fire, -1, y)].time = fire->cells[trn_fire_index(fire, width, y)].time = INFINITY;
    bool used[TRN_FUEL_MODELS] = {0};
    memset(used + 1, true, TRN_ANDERSON_MODELS);
    TRN_TRY(trn_tabulate_fuels(job, &trn_standard_fuels, used, fire));
    *made = fire;
    return trn_queue_new(job, &fire->queue);
}
