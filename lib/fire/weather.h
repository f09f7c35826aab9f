// The weather during a fire, as periods within which nothing changes.
#ifndef TRN_FIRE_WEATHER_H
#define TRN_FIRE_WEATHER_H

#include "core/job.h"
#include "fire/rothermel.h"
#include "wind/wind.h"

typedef struct {
    double start;          // minutes
    double wind, midflame; // m/s; the second is NaN where it follows from the first
    double wind_from;
    trn_moisture moisture;
    double rain, snow;       // mm of water in an hour
    const trn_wind *steered; // the wind over the ground, if that has been worked out beforehand
} trn_weather_period;

typedef struct {
    trn_weather_period *periods;
    int count;
} trn_weather;

// Moves the moisture of dead fuel toward its balance with air of that temperature (°C) and relative humidity (%), as
// far as it gets in so many minutes, which may be infinite.
void trn_expose_fuel(trn_moisture *moisture, double temperature, double humidity, double minutes);

// The index of the period in which a moment lies.
int trn_period_at(const trn_weather *weather, double time);

// The minutes from `start` in which so many mm of water fall as rain and snow, or `most` if that takes longer.
double trn_time_to_fall(const trn_weather *weather, double start, double water, double most);

// Copies the weather of a fire that starts at `start`, with times counted from then. `part` has room for all periods,
// and may share them.
void trn_weather_from(const trn_weather *weather, double start, double duration, trn_weather *part);

// Cuts the periods wherever rain, snow or drying changes the fuel's moisture. `drying` is its time lag in minutes.
trn_status trn_wet_fuel(trn_job *job, double drying, double until, trn_weather *weather);

#endif
