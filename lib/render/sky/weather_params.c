// The keys of a view's weather.
#include "render/sky/weather.h"

#include <stddef.h>

#define AT(field) offsetof(trn_weather_params, field)

const trn_param trn_weather_param_table[] = {
    {"rainfall", TRN_REAL, AT(rain), "0", "mm/h", "how hard it rains; 2 is light rain and 30 a downpour", 0, 200},
    {"snowing", TRN_REAL, AT(snowfall), "0", "cm/h", "how fast snow falls; 0.5 is light snow and 5 a blizzard", 0, 30},
    {0},
};
