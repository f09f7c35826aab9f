// The keys of a view's weather.
#include "render/sky/weather.h"

#include <stddef.h>

#define AT(field) offsetof(trn_weather_params, field)

const trn_param trn_weather_param_table[] = {
    {"clouds.height", TRN_REAL, AT(cloud_base), "auto", "m",
     "the height of the clouds' base, measured as the terrain's heights are; auto is above the land and the camera",
     -1e5, 1e6, .flags = TRN_MAY_BE_AUTO},
    {"weather.rain", TRN_REAL, AT(rain), "0", "mm/h", "how hard it rains; 2 is light rain and 30 a downpour", 0, 200},
    {"weather.snow", TRN_REAL, AT(snowfall), "0", "cm/h", "how fast snow falls; 0.5 is light snow and 5 a blizzard", 0,
     30},
    {"weather.lightning", TRN_REAL, AT(lightning), "0", "strikes/min",
     "how often lightning strikes; with any, one strikes in view when the clock is at 0", 0, 120},
    {0},
};
