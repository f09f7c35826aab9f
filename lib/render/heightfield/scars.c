// The planes of burn severity (0 to 1), arrival time (minutes) and flames, from which any moment of a fire is drawn.
//
// Without a flame layer, the flames' length follows from the severity, which tburn made from Byram's fireline
// intensity. That intensity over the rate of spread is the heat in a square metre of fuel, and so tells for how long
// the flames last.
#include "render/heightfield/scars.h"
#include "core/samples.h"
#include "render/heightfield/heightfield.h"

// A burn layer without arrival times burns outward from its most severe cells, over this many minutes.
static const float UNTIMED_MINUTES = 30;
// In a file of one moment, tburn deepens the scar over this many minutes behind the front.
static const double DEEPENING_MINUTES = 10;
// Byram's flame length in metres is this factor times the intensity in kW/m to this power.
static const double BYRAM_FACTOR = 0.0775, BYRAM_POWER = 0.46;
// The kW that a square metre gives under low flames.
static const double LEAST_HEAT_RATE = 150;
static const double SHORTEST_SECONDS = 8, LONGEST_SECONDS = 300, LONGEST_GUESSED_METRES = 20;

enum { SEVERITY_STEPS = 2048 };

typedef struct {
    const trn_header *header;
    const trn_raster *cells;
    trn_heightfield *scene;
    int flame;                         // the layer, or -1
    float moment;                      // that tburn stored, or NaN
    float lengths[SEVERITY_STEPS + 1]; // of the flames, by severity
} burnt_map;

// TRN_NEVER off the map, and for a fire of long ago.
static float arrival_at(const trn_heightfield *scene, int64_t x, int64_t y) {
    if (x < 0 || y < 0 || x >= scene->mips[0].width || y >= scene->mips[0].height)
        return TRN_NEVER;
    float arrival = scene->arrivals[y * scene->mips[0].stride + x];
    return arrival < 0 ? TRN_NEVER : arrival;
}

static bool is_at_edge(const trn_heightfield *scene, int64_t x, int64_t y) {
    const trn_mip *mip = &scene->mips[0];
    int64_t left = trn_max(x - 1, 0), right = trn_min(x + 1, mip->width - 1);
    float least = 1;
    for (int64_t row = trn_max(y - 1, 0); row <= trn_min(y + 1, mip->height - 1); row++) {
        const float *scars = scene->scars + row * mip->stride;
        least = trn_minf(trn_minf(scars[left], scars[right]), trn_minf(scars[x], least));
    }
    return least == 0;
}

// tburn weakens the scar at its edge, so there the cells farther in tell more of the flames.
static float severity_of_flames(const trn_heightfield *scene, int64_t x, int64_t y) {
    float own = scene->scars[y * scene->mips[0].stride + x], sum = 0;
    int count = 0;
    if (!is_at_edge(scene, x, y))
        return own;
    for (int k = 0; k < 8; k++) {
        int64_t column = x + TRN_RIGHT[k], row = y + TRN_DOWN[k];
        if (arrival_at(scene, column, row) == TRN_NEVER || is_at_edge(scene, column, row))
            continue;
        sum += scene->scars[row * scene->mips[0].stride + column];
        count++;
    }
    return count ? trn_maxf(sum / (float)count, own) : own;
}

// Minutes a metre, from the cells that the fire came by. Where it started, from those that it went to.
static double slowness_at(const trn_heightfield *scene, int64_t x, int64_t y) {
    float own = arrival_at(scene, x, y);
    float across = own - trn_minf(arrival_at(scene, x - 1, y), arrival_at(scene, x + 1, y));
    float down = own - trn_minf(arrival_at(scene, x, y - 1), arrival_at(scene, x, y + 1));
    if (across > 0 || down > 0)
        return trn_length(trn_maxf(across, 0) / scene->cell_x, trn_maxf(down, 0) / scene->cell_y);
    return trn_minf(-across / scene->cell_x, -down / scene->cell_y);
}

// The inverse of trn_fire_severity, for a surface fire.
static float length_of_severity(double severity) {
    double share = trn_clampd((severity - 0.2) / 0.8, 0.08, 0.99), root = 24 * share / (1 - share);
    return (float)fmin(BYRAM_FACTOR * trn_pow(root * root, BYRAM_POWER), LONGEST_GUESSED_METRES);
}

static trn_ground_flame flame_at(const burnt_map *map, int64_t x, int64_t y) {
    float length = map->flame < 0 ? 0 : trn_value_at(map->header, map->cells, map->flame, x, y);
    if (!(length > 0))
        length = map->lengths[(int)(severity_of_flames(map->scene, x, y) * SEVERITY_STEPS + 0.5f)];
    // In kW/m. The power of 2.125 is near enough to the inverse of Byram's, and far quicker.
    double intensity = 260 * length * length * sqrtf(sqrtf(sqrtf(length)));
    double fuel_heat = intensity * 60 * slowness_at(map->scene, x, y); // kJ/m²
    double seconds = fuel_heat / (LEAST_HEAT_RATE * (1 + 0.1 * length * length));
    seconds = trn_clampd(seconds, SHORTEST_SECONDS, LONGEST_SECONDS);
    return (trn_ground_flame){(uint16_t)trn_clampd(length * TRN_FLAME_STEPS_PER_METRE, 1, UINT16_MAX),
                              (uint16_t)(seconds / 60 * TRN_FLAME_STEPS_PER_MINUTE)};
}

typedef struct {
    int64_t to, from;
    float arrival;
} cell_ahead;

// When the front would have reached an unburnt cell, going on as it went. Returns whether that is after the stored
// moment; if it is before, the fire had stopped there.
static bool find_cell_ahead(const burnt_map *map, int64_t x, int64_t y, cell_ahead *ahead) {
    const trn_heightfield *scene = map->scene;
    int64_t stride = scene->mips[0].stride;
    float sum = 0;
    int count = 0;
    for (int k = 0; k < 8; k++) {
        int64_t column = x + TRN_RIGHT[k], row = y + TRN_DOWN[k];
        float beside = arrival_at(scene, column, row);
        float beyond = beside < TRN_NEVER ? arrival_at(scene, column + TRN_RIGHT[k], row + TRN_DOWN[k]) : TRN_NEVER;
        if (beyond >= beside)
            continue;
        sum += 2 * beside - beyond;
        count++;
        *ahead = (cell_ahead){y * stride + x, row * stride + column, sum / (float)count};
    }
    if (count == 0 || 2 * ahead->arrival - scene->arrivals[ahead->from] < map->moment)
        return false;
    ahead->arrival = trn_maxf(ahead->arrival, map->moment);
    return true;
}

// A fire that was stored while it spread has its front between the last cells that it reached and the next.
static trn_status extend_front(trn_job *job, const burnt_map *map) {
    trn_heightfield *scene = map->scene;
    cell_ahead *cells = NULL, ahead;
    int64_t count = 0, capacity = 0;
    for (int64_t y = 0; y < map->header->height; y++) {
        TRN_TRY(trn_check_cancelled(job));
        const float *rows[3];
        for (int k = 0; k < 3; k++)
            rows[k] = scene->scars + trn_clamp(y + k - 1, 0, map->header->height - 1) * scene->mips[0].stride;
        for (int64_t x = 0; x < map->header->width; x++) {
            float beside = 0;
            for (int k = 0; k < 3; k++)
                beside += rows[k][x - (x > 0)] + rows[k][x] + rows[k][x + 1];
            if (rows[1][x] > 0 || beside == 0 || !find_cell_ahead(map, x, y, &ahead))
                continue;
            if (count == capacity)
                TRN_GROW(job, cells, count, capacity = 2 * count + 1024);
            cells[count++] = ahead;
        }
    }
    for (int64_t i = 0; i < count; i++) {
        scene->arrivals[cells[i].to] = cells[i].arrival;
        scene->scars[cells[i].to] = scene->scars[cells[i].from];
        scene->flames[cells[i].to] = scene->flames[cells[i].from];
    }
    trn_free(job, cells);
    return TRN_OK;
}

static trn_status add_flames(trn_job *job, burnt_map *map) {
    trn_heightfield *scene = map->scene;
    int64_t stride = scene->mips[0].stride;
    for (int i = 0; i <= SEVERITY_STEPS; i++)
        map->lengths[i] = length_of_severity((double)i / SEVERITY_STEPS);
    TRN_NEW(job, scene->flames, stride * map->header->height);
#pragma omp parallel for num_threads(job->threads) schedule(dynamic, 8)
    for (int64_t y = 0; y < map->header->height; y++) {
        if (trn_is_cancelled(job))
            continue;
        for (int64_t x = 0; x < map->header->width; x++)
            if (arrival_at(scene, x, y) < TRN_NEVER)
                scene->flames[y * stride + x] = flame_at(map, x, y);
    }
    TRN_TRY(trn_check_cancelled(job));
    return isnan(map->moment) ? TRN_OK : extend_front(job, map);
}

// Returns the last arrival, or -1 if nothing has burnt.
static float read_scars(const trn_job *job, const burnt_map *map, int burn, int arrival) {
    const trn_header *header = map->header;
    trn_heightfield *scene = map->scene;
    float last = -1, never = INFINITY;
    if (arrival >= 0)
        never = (float)(header->layers[arrival].offset + header->layers[arrival].scale * (TRN_VOID_CODE - 1.5));
#pragma omp parallel for num_threads(job->threads) reduction(max : last)
    for (int64_t y = 0; y < header->height; y++) {
        if (trn_is_cancelled(job))
            continue;
        for (int64_t x = 0, at = y * scene->mips[0].stride; x < header->width; x++, at++) {
            float scar = (float)trn_clampd(trn_value_at(header, map->cells, burn, x, y), 0, 1);
            scene->arrivals[at] = TRN_NEVER;
            if (scar == 0)
                continue;
            float time = arrival < 0 ? (1 - scar) * UNTIMED_MINUTES : trn_value_at(header, map->cells, arrival, x, y);
            // The renderer has its own course of time, and so wants the scar as it will be in the end.
            if (time < map->moment + 0.01f)
                scar /= 0.25f + 0.75f * (float)trn_smoothstep(0, DEEPENING_MINUTES, map->moment - time);
            scene->scars[at] = trn_minf(scar, 1);
            scene->arrivals[at] = time < never ? (float)trn_clampd(time, 0, 1e7) : TRN_LONG_AGO;
            last = trn_maxf(trn_maxf(scene->arrivals[at], 0), last);
        }
    }
    return last;
}

trn_status trn_add_scars(trn_job *job, const trn_header *header, const trn_raster *cells, trn_heightfield *scene) {
    int burn = trn_find_layer(header, "burn"), arrival = trn_find_layer(header, "arrival");
    const trn_mip *coarsest = &scene->mips[TRN_MIP_LEVELS - 1];
    int64_t total = coarsest->first + (int64_t)coarsest->stride * (coarsest->height + 1);
    if (burn < 0)
        return TRN_OK;
    burnt_map map = {header, cells, scene, trn_find_layer(header, "flame"),
                     header->facts.fire.burnt && arrival >= 0 ? (float)header->facts.fire.time : NAN};
    TRN_NEW(job, scene->scars, total);
    TRN_NEW(job, scene->arrivals, total);
    scene->has_untimed_scar = arrival < 0;
    scene->last_arrival = read_scars(job, &map, burn, arrival);
    TRN_TRY(trn_check_cancelled(job));
    if (scene->last_arrival >= 0)
        return add_flames(job, &map);
    trn_free(job, scene->scars);
    trn_free(job, scene->arrivals);
    scene->scars = scene->arrivals = NULL;
    return TRN_OK;
}
