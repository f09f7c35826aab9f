// A fire on a grid of fuel. Times are minutes, and positions metres east and south of the map's corner.
//
// One queue orders the front's arrival at cells, the landing of sparks and the catching of instances. It runs on one
// thread.
#ifndef TRN_FIRE_FIRE_H
#define TRN_FIRE_FIRE_H

#include "fire/canopy.h"
#include "fire/queue.h"
#include "fire/weather.h"
#include "sites/site.h"
#include "wind/wind.h"

#include <string.h>

enum { TRN_DAMP_LEVELS = 16, TRN_USUAL_PACE = 64, TRN_FULL_CANOPY = 15, TRN_SHAPE_STEPS = 26 * 32 };
// The ground may make the wind up to so many times faster, which is tabulated in so many steps for each time.
enum { TRN_MOST_SPEEDUP = 3, TRN_SPEEDUP_STEPS = 32 };

typedef struct {
    float time; // of the fire's arrival; infinite until one is queued
    unsigned model : 8, damp : 4;
    unsigned pace : 7;   // a factor of the spread rate: 1 at TRN_USUAL_PACE, and doubled by 16 more
    unsigned canopy : 4; // cover of trees that are not instances
    unsigned from : 3;   // the step by which the fire comes
    unsigned reached : 1, crowned : 1, has_instances : 1, has_snow : 1;
} trn_fire_cell;

typedef struct {
    double spotting, crown_base, crown_density, foliar_moisture;
} trn_fire_rules;

// The crowns over a cell of a landscape: their base and height in steps of a metre, and their bulk density in steps
// of a kg/m³.
enum { TRN_BASE_STEPS = 10, TRN_HEIGHT_STEPS = 4, TRN_DENSITY_STEPS = 200 };
typedef struct {
    uint8_t base, density, height;
} trn_crowns;

// What holds for a fuel model in any weather.
typedef struct {
    trn_fuel_model model;
    float roundness[TRN_SHAPE_STEPS + 1];
    float speedups[TRN_MOST_SPEEDUP * TRN_SPEEDUP_STEPS + 2], shelters[TRN_SHELTER_LEVELS]; // factors of the push
} trn_fuel_tables;

// What a fire only reads, so that copies of a fire can share it.
typedef struct {
    const trn_fuel_tables *models[TRN_FUEL_MODELS], *crown_model; // NULL for a model that no cell has
    uint8_t *shelter;                                             // each cell's level, or NULL if there are no trees
    double crown_height;                                          // m, where `crowns` is NULL
    trn_crowns *crowns;                                           // or NULL if the rules hold for every cell
} trn_fuel;

// A fuel bed in one period of weather.
typedef struct {
    float calm_rate, heat, push, slope_factor;
} trn_bed_now;

typedef struct {
    trn_bed_now beds[TRN_DAMP_LEVELS][TRN_FUEL_MODELS], crowns[TRN_DAMP_LEVELS];
    float start, wind, downwind[2]; // m/s at 10 m; east and south
    bool is_sheltered;              // false if the midflame wind was given, which holds under trees too
    const trn_wind *steered;        // NULL if the wind is the same everywhere
} trn_conditions;

// How a fire would grow from a point.
typedef struct {
    float rate, heat;          // of its head in m/min along the ground, and the intensity at a rate of 1
    float roundness;           // 1 - eccentricity
    float heading[2], rise[2]; // east and south
} trn_ellipse;

typedef struct trn_fire_stand trn_fire_stand;

typedef struct {
    const trn_site *site; // of which only the heights are read
    trn_fire_rules rules;
    int32_t width, height, stride;
    trn_fire_cell *cells;   // with a border that has no fuel
    uint16_t *intensities;  // the high bits of floats
    uint16_t *crown_flames; // cm, in crowned cells that have a canopy; or NULL
    trn_fire_stand *stand;  // or NULL
    uint8_t *ground_damp;   // each cell's dampness before patchiness adds to it; or NULL
    int32_t *burnt;         // room to list the cells as they burn; or NULL
    unsigned absent_damps;  // a bit for each level of dampness that no cell has, and that so needs no fuel beds
    trn_queue queue;
    const trn_weather *weather; // while it runs
    trn_conditions now;
    const trn_airflow *airflow; // NULL if the ground does not steer the wind
    trn_wind winds[2];          // of this period of weather and the last, which may be one
    double steered_from;
    uint64_t key;
    int64_t burnt_cells, embers;
    float last_time;
    float paces[2 * TRN_USUAL_PACE];
    trn_fuel fuel;
} trn_fire;

static inline int32_t trn_fire_index(const trn_fire *fire, int64_t x, int64_t y) {
    return (int32_t)((y + 1) * fire->stride + x + 1);
}

static inline float trn_fire_intensity(const trn_fire *fire, int32_t index) {
    uint32_t bits = (uint32_t)fire->intensities[index] << 15;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline bool trn_cell_burns(const trn_conditions *now, trn_fire_cell cell) {
    return now->beds[cell.damp][cell.model].calm_rate > 0;
}

static inline int64_t trn_fire_cell_count(const trn_fire *fire) {
    return (int64_t)fire->stride * (fire->height + 2);
}

enum { TRN_FIRE_CELL_BYTES = sizeof(trn_fire_cell) + sizeof(uint16_t) };

// A fire with no fuel yet. The caller fills the cells, with infinite times. It knows Anderson's models.
trn_status trn_fire_new(trn_job *job, const trn_site *site, const trn_fire_rules *rules, trn_fire **fire);

// Makes the fire know those models of the catalogue that are marked as used, and no others.
trn_status trn_tabulate_fuels(trn_job *job, const trn_fuel_catalogue *catalogue, const bool used[TRN_FUEL_MODELS],
                              trn_fire *fire);

// Takes the fuel off the plan's roads and water, and sets the pace in its zones. Call it once the cells are filled.
trn_status trn_apply_planned_fuel(trn_job *job, trn_fire *fire);

// The cell under a place, or -1.
int32_t trn_fire_cell_at(const trn_fire *fire, double east, double south);
void trn_spark(trn_fire *fire, int32_t index, float time);

// Lets the sparks burn until a time. Events that are queued for later are dropped.
trn_status trn_run_fire(trn_job *job, trn_fire *fire, const trn_weather *weather, double until, const char *task);

// From 0 for a cell that the fire has not reached, to 1.
float trn_fire_severity(const trn_fire *fire, int32_t index);

// In metres, at a cell that the fire has reached.
float trn_fire_flame(const trn_fire *fire, int32_t index);

// For the files of this model.
void trn_set_conditions(const trn_fire *fire, const trn_weather_period *period, trn_conditions *now);
trn_ellipse trn_surface_ellipse(const trn_fire *fire, const trn_conditions *now, int32_t index);
trn_ellipse trn_crown_ellipse(const trn_fire *fire, const trn_conditions *now, int32_t index);

// Of a cell with a canopy, in metres and kg/m³.
double trn_crown_base(const trn_fire *fire, int32_t index);
double trn_crown_density(const trn_fire *fire, int32_t index);
// The metres of flame when its crowns burn, at a rate in m/min and over a surface fire with that ellipse's heat.
double trn_crown_flame(const trn_fire *fire, int32_t index, double heat, double rate);

// Van Wagner's least rate, in m/min, at which fire runs through crowns of that bulk density.
static inline double trn_crowning_rate(double density) {
    return 3 / density;
}

// Flames of that length over so many square metres may send a spark downwind. `chance` is a hash of their source.
void trn_throw_ember(trn_fire *fire, uint64_t chance, double east, double south, double flame, double area, float time);

#endif
