// Turns weather into fuel moisture. Dead fuel follows the air's equilibrium moisture with time lags of 1, 10 and 100
// hours. Rain adds to that, in steps of two minutes: it lies on the fuel as a film, in mm, that dries exponentially.
// Snow does the same once it has melted, and wets the fuel meanwhile.
#include "fire/weather.h"

#include "core/maths.h"

// The time step in minutes, the mm of water that fuel can hold, and the mm of snow's water that melt in an hour.
static const double STEP = 2, THICKEST_FILM = 6, MELTING = 0.5;

static double decay(double time, double lag) {
    return trn_exp2(-1.4426950408889634 * fmin(time / lag, 100));
}

// Simard's regression for wood, which is in °F and percent.
static double equilibrium_moisture(double celsius, double humidity) {
    double fahrenheit = 32 + 1.8 * celsius;
    if (humidity < 10)
        return (0.03229 + humidity * (0.281073 - 0.000578 * fahrenheit)) / 100;
    if (humidity < 50)
        return (2.22749 + 0.160107 * humidity - 0.014784 * fahrenheit) / 100;
    return (21.0606 + humidity * (0.005565 * humidity - 0.00035 * fahrenheit - 0.483199)) / 100;
}

void trn_expose_fuel(trn_moisture *moisture, double temperature, double humidity, double minutes) {
    static const double LAGS[] = {60, 600, 6000};
    double balance = equilibrium_moisture(temperature, humidity);
    for (int k = 0; k < 3; k++)
        moisture->dead[k] = balance + (moisture->dead[k] - balance) * decay(minutes, LAGS[k]);
}

int trn_period_at(const trn_weather *weather, double time) {
    int low = 0;
    for (int high = weather->count; high - low > 1;) {
        int middle = (low + high) / 2;
        if (weather->periods[middle].start <= time)
            low = middle;
        else
            high = middle;
    }
    return low;
}

double trn_time_to_fall(const trn_weather *weather, double start, double water, double most) {
    double time = start;
    for (int i = trn_period_at(weather, start); i < weather->count && time < start + most; i++) {
        double end = i + 1 < weather->count ? weather->periods[i + 1].start : start + most;
        double rate = (weather->periods[i].rain + weather->periods[i].snow) / 60;
        if (rate * (end - time) >= water)
            return fmin(time + water / rate - start, most);
        water -= rate * (end - time);
        time = end;
    }
    return most;
}

void trn_weather_from(const trn_weather *weather, double start, double duration, trn_weather *part) {
    int first = trn_period_at(weather, start), count = trn_period_at(weather, start + duration) + 1 - first;
    for (int i = 0; i < count; i++) {
        part->periods[i] = weather->periods[first + i];
        part->periods[i].start = fmax(part->periods[i].start - start, 0);
    }
    part->count = count;
}

// Of fine fuel, in steps, so that a steady drizzle makes no new periods.
static double added_moisture(double water) {
    return floor(150 * (1 - trn_exp2(-water / 2)) + 0.5) * 0.004;
}

// Returns how many periods there are, and stores them unless `cut` is NULL.
static int cut_periods(const trn_job *job, const trn_weather *weather, double drying, double until,
                       trn_weather_period *cut) {
    double film = 0, snow = 0, kept = decay(STEP, drying);
    int count = 0;
    for (int i = 0; i < weather->count && !trn_is_cancelled(job); i++) {
        trn_weather_period row = weather->periods[i];
        double end = fmin(i + 1 < weather->count ? weather->periods[i + 1].start : INFINITY, until + STEP), last = NAN;
        for (int64_t step = 0; row.start + (double)step * STEP < end && !trn_is_cancelled(job); step++) {
            double time = row.start + (double)step * STEP, share = fmin(end - time, STEP) / STEP,
                   added = added_moisture(film + snow);
            if (added != last && cut) {
                cut[count] = row;
                cut[count].start = time;
                for (int k = 0; k < 3; k++)
                    cut[count].moisture.dead[k] += added / (1 + k);
            }
            count += added != last;
            last = added;
            double hours = share * STEP / 60, melted = row.snow > 0 ? 0 : fmin(snow, MELTING * hours);
            snow += row.snow * hours - melted;
            film = fmin(film * (1 + share * (kept - 1)) + row.rain * hours + melted, THICKEST_FILM);
            if (film + snow + row.rain + row.snow < 1e-3)
                break;
        }
    }
    return count;
}

trn_status trn_wet_fuel(trn_job *job, double drying, double until, trn_weather *weather) {
    trn_weather_period *cut;
    TRN_NEW(job, cut, cut_periods(job, weather, drying, until, NULL));
    *weather = (trn_weather){cut, cut_periods(job, weather, drying, until, cut)};
    return trn_check_cancelled(job);
}
