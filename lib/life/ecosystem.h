// Soil, plants and erosion over years, after Cordonnier et al. (2017).
//
// The paper draws events one at a time. Here a year is a few passes over the map, in which a hash decides where an
// event happens, and all that runs or falls goes down the year's drainage together. That is what makes it fast, and the
// same on any number of threads. All state between years is in the layers.
#ifndef TRN_LIFE_ECOSYSTEM_H
#define TRN_LIFE_ECOSYSTEM_H

#include "grid/sun.h"
#include "hydrology/drainage.h"
#include "instances/species.h"
#include "life/climate.h"
#include "sites/site.h"

enum { TRN_LIFE_LAYERS = 22, TRN_LIFE_CELL_BYTES = 120, TRN_DEEPEST_SOIL = 60, TRN_ROW_SUMS = 8 };

enum { TRN_RUBBLE, TRN_SAND, TRN_HUMUS, TRN_SOILS };

// The share of its depth that each soil holds as water.
static const float TRN_SOIL_HOLDS[TRN_SOILS] = {0.02f, 0.05f, 0.2f};

// Trees or shrubs: a count for each hectare, with their mean height and age, and the code of the leading species.
typedef struct {
    float *cover, *count, *height, *age, *species;
} trn_woods;

// Dead trees: how many stand and lie in a hectare, and the mean height that they had.
typedef struct {
    float *standing, *fallen, *height;
} trn_deadwood;

// Trees leave no dead wood that lasts below the first of these heights in m, and all do above the second.
#define TRN_THIN_DEADWOOD 3.0f
#define TRN_STOUT_DEADWOOD 7.0f

// What passes through a cell in a year, as metres over one cell.
typedef struct {
    float water, carried[2], falling[TRN_SOILS]; // the water carries sand and humus
} trn_flux;

// What a year did.
typedef struct {
    double cover[3], soil[TRN_SOILS]; // means: of trees, shrubs and grass, and depths in m
    double added, yield;              // m³ of humus that formed, and of sediment that left the land
    double burnt;
} trn_year_report;

typedef struct {
    trn_site site; // in floats, with every layer
    float *height, *soil[TRN_SOILS], *dead, *moisture, *sun, *grass, *burn;
    float *sediment;    // the layer that erosion left, which follows the height; or NULL
    trn_woods woods[2]; // by kind
    trn_deadwood deadwood;
    trn_species_table *table;
    int64_t year;    // the next to pass
    uint8_t *ground; // TRN_FIXED, TRN_BARREN or TRN_LIVING, for each cell
    // The plan's factors for each cell, or NULL without one. Ground whose last factor is 0 keeps its height.
    float *planned_woods, *planned_grass, *planned_earthworks;

    // The rest is made anew in each year.
    trn_climate climate;
    uint64_t key;
    float *solstice_sun[2], *seepage, *groundwater, *exposure, *seeds, *new_humus;
    trn_flux *flux;
    struct trn_soil_cell *soil_cells;
    double *row_sums;
    trn_drainage drainage;
    trn_insolation insolation;
    struct {
        double east, south; // metres from the map's corner
    } * ignitions;          // of this year, for a model of fire to take
    int64_t ignition_count, ignition_capacity;
    trn_year_report report;
} trn_ecosystem;

// Nothing changes on ground that is fixed: the sea, voids and what the mask leaves out. Nothing grows on barren ground.
enum { TRN_FIXED, TRN_BARREN, TRN_LIVING };

typedef struct {
    // The soils and then the moisture. A number that is NaN means the stored layer, or without one a value by slope.
    trn_varying initial[TRN_SOILS + 1];
    const trn_list *species;
    const trn_mask *mask;
    uint64_t seed;
    int64_t year;
} trn_life_start;

trn_status trn_begin_ecosystem(trn_job *job, trn_source *terrain, const trn_life_start *start, trn_ecosystem **made);

// The functions that return nothing stop early once the job is cancelled.

// Works out the layer `sun`: the yearly mean, or that of one day of the year if `day` is not 0.
void trn_update_sun_layer(const trn_job *job, trn_ecosystem *land, double latitude, int day);

// Both take effect in the coming year. `shares` has a value for each cell, or is NULL.
trn_status trn_add_ignition(trn_job *job, trn_ecosystem *land, double east, double south);
void trn_clear_plants(trn_ecosystem *land, const float *shares, float even_share);

// A year is these two, with the burning of its ignitions between them.
trn_status trn_pass_year(trn_job *job, trn_ecosystem *land, const trn_climate *climate);
void trn_report_year(const trn_job *job, trn_ecosystem *land);

// For the files of this model.
trn_status trn_move_soil(trn_job *job, trn_ecosystem *land);
void trn_grow_plants(const trn_job *job, trn_ecosystem *land);

// Kills a share of a cell's trees or shrubs, which become dead matter. The trees stay standing.
void trn_kill_woods(const trn_ecosystem *land, int kind, int64_t at, float share);

// Metres of dead matter that a cover of 1 leaves, for each metre of its height.
#define TRN_DEAD_WOOD 0.002f

// The gradient to the east and to the south, and the mean gradient down to the four neighbours.
typedef struct {
    float east, south, convexity;
} trn_local_slope;

static inline trn_local_slope trn_local_slope_at(const trn_ecosystem *land, int64_t x, int64_t y) {
    const trn_header *header = &land->site.header;
    const float *here = land->height + y * header->width + x;
    float rises[] = {x > 0 ? here[-1] - *here : 0, x + 1 < header->width ? here[1] - *here : 0,
                     y > 0 ? here[-header->width] - *here : 0,
                     y + 1 < header->height ? here[header->width] - *here : 0};
    for (int k = 0; k < 4; k++)
        rises[k] = (isnan(rises[k]) ? 0 : rises[k]) * (k < 2 ? 1 / land->drainage.cell_x : 1 / land->drainage.cell_y);
    return (trn_local_slope){(rises[1] - rises[0]) / 2, (rises[3] - rises[2]) / 2,
                             -(rises[0] + rises[1] + rises[2] + rises[3]) / 4};
}

#endif
