#include "life/climate.h"

#include "core/maths.h"

#define AT(field) offsetof(trn_climate, field)
#define WEIGHT(name, kind, meaning) \
    { "weight." name, TRN_REAL, AT(weights[kind]), "1", NULL, meaning, 0, 1000 }

const trn_param trn_climate_param_table[] = {
    {"climate", TRN_CHOICE, AT(preset), "temperate", NULL, "a preset for the next six keys",
     .choices = "temperate|alpine|arid|tropical|marsh"},
    {"latitude", TRN_REAL, AT(latitude), "auto", "degrees", "north of the equator, or below 0 south of it", -90, 90,
     .flags = TRN_MAY_BE_AUTO},
    {"temperature", TRN_REAL, AT(temperature), "auto", "degrees C", "the yearly mean at sea level", -40, 50,
     .flags = TRN_MAY_BE_AUTO},
    {"rain", TRN_REAL, AT(rain), "auto", "mm a year", "rain and snow", 0, 15000, .flags = TRN_MAY_BE_AUTO},
    {"seasons", TRN_REAL, AT(seasons), "auto", "degrees C", "how far summer and winter are from the mean", 0, 40,
     .flags = TRN_MAY_BE_AUTO},
    {"rain.seasons", TRN_REAL, AT(rain_seasons), "auto", NULL, "at 1 the winter is dry, and at -1 the summer", -1, 1,
     .flags = TRN_MAY_BE_AUTO},
    {"swing", TRN_REAL, AT(swing), "auto", "degrees C", "from night to day, which breaks rock", 0, 50,
     .flags = TRN_MAY_BE_AUTO},
    {"wind", TRN_REAL, AT(wind), "6", "m/s", "the wind 10 m up during fires", 0, 100},
    {"wind_from", TRN_REAL, AT(wind_from), "270", "degrees", "where it mostly comes from", 0, 360},
    WEIGHT("runoff", TRN_RUNOFF, "how much running water carries"),
    WEIGHT("slides", TRN_SLIDES, "how often steep loose ground slides"),
    WEIGHT("frost", TRN_FROST, "how often frost breaks rock"),
    WEIGHT("lightning", TRN_LIGHTNING, "how often it strikes; 1 is four times a year on a km2, and it goes up to 20"),
    WEIGHT("fire", TRN_FIRE, "how often a strike starts a fire; 1 is once in a thousand"),
    WEIGHT("growth", TRN_GROWTH, "how fast plants seed and grow"),
    WEIGHT("death", TRN_DEATH, "how fast they die of age and stress"),
    WEIGHT("decay", TRN_DECAY, "how fast dead matter becomes humus"),
    {0},
};

void trn_resolve_climate(trn_climate *climate) {
    static const double PRESETS[][6] = {{46, 10, 950, 9, 0, 9},
                                        {46, 4.5, 1300, 9, 0.3, 13},
                                        {31, 20, 180, 8, -0.3, 17},
                                        {10, 26, 2600, 1.5, 0.4, 7},
                                        {52, 9, 2400, 7, 0, 7}};
    double *values[] = {&climate->latitude, &climate->temperature,  &climate->rain,
                        &climate->seasons,  &climate->rain_seasons, &climate->swing};
    for (int i = 0; i < TRN_COUNT(values); i++)
        *values[i] = trn_or(*values[i], PRESETS[climate->preset][i]);
}

// From -1 in the middle of winter to 1 in the middle of summer, a month after the solstice.
static double summer(const trn_climate *climate, int month) {
    return (climate->latitude < 0 ? 1 : -1) * trn_cos(30.0 * month);
}

double trn_month_temperature(const trn_climate *climate, int month) {
    return climate->temperature + climate->seasons * summer(climate, month);
}

double trn_month_rain(const trn_climate *climate, int month) {
    return climate->rain / 12000 * (1 + climate->rain_seasons * summer(climate, month));
}

double trn_height_of_season(const trn_climate *climate, double months) {
    double height = 0;
    for (int halvings = 0; halvings < 16; halvings++) {
        double season = 0;
        for (int month = 0; month < 12; month++)
            season += trn_smoothstep(TRN_GROWTH_BEGINS, TRN_GROWTH_FULL,
                                     trn_month_temperature(climate, month) - TRN_LAPSE_RATE * height);
        height += ldexp(season > months ? 8192 : -8192, -halvings);
    }
    return floor(height + 0.5);
}
