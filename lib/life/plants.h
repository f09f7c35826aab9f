// A year of the soil's water and of the plants.
#ifndef TRN_LIFE_PLANTS_H
#define TRN_LIFE_PLANTS_H

#include "life/ecosystem.h"

// Plants in a hectare.
enum { TRN_DENSEST_WOODS = 6000 };

// A value is good between two limits. Past each, its suitability falls by `steepness` for each unit.
typedef struct {
    float low, high, steepness[2];
} trn_tolerance;

typedef struct {
    trn_tolerance temperature, moisture, sun;
    float season, growth, life, height, radius, share, code;
    float most;     // plants in a hectare
    bool is_native; // or else it only lives on where it stands
} trn_niche;

typedef struct {
    int counts[3]; // of trees, shrubs and grasses
    trn_niche niches[3][TRN_MOST_SPECIES];
    float temperature[12], rain[12], sun_weights[12][3]; // the weights are of the yearly mean and the two solstices
    float base, beach; // the height of that temperature, and that below which nothing grows
    float growth, death, decay;
    float wood_decay; // a factor on how fast dead trees fall and rot
    uint32_t key, permanent_key;
} trn_growing_year;

typedef struct {
    void (*grow)(const trn_ecosystem *land, const trn_growing_year *year, int64_t first, int64_t count);
} trn_plant_kernels;

TRN_DECLARE_KERNELS(trn_plant_kernels);

// Makes the counts agree with the cover layer, which another tool or a person may have changed.
void trn_match_cover(const trn_job *job, const trn_ecosystem *land, int kind);

#endif
