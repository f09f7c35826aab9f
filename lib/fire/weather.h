// The weather during a fire, as spells within which nothing changes.
#ifndef TRN_FIRE_WEATHER_H
#define TRN_FIRE_WEATHER_H

#include "core/job.h"
#include "fire/rothermel.h"

typedef struct {
    double start;          // minutes
    double wind, midflame; // m/s; the second is NaN where it follows from the first
    double wind_from;
    trn_moisture moisture;
    double rain, snow; // mm of water in an hour
} trn_spell;

typedef struct {
    trn_spell *spells;
    int count;
} trn_weather;

// The rows of a CSV file, after `first`, whose values hold until a row changes them.
trn_status trn_read_weather(trn_job *job, const char *path, const trn_spell *first, trn_weather *weather);

// Cuts the spells wherever rain, snow or drying changes the fuel's moisture. `drying` is its time lag in minutes.
trn_status trn_wet_fuel(trn_job *job, double drying, double until, trn_weather *weather);

#endif
