// The keys of a view's weather.
#ifndef TRN_RENDER_SKY_WEATHER_H
#define TRN_RENDER_SKY_WEATHER_H

#include "core/params.h"

typedef struct {
    double rain, snowfall, lightning; // mm/h, cm/h, and strikes a minute
    double cloud_base;
} trn_weather_params;

extern const trn_param trn_weather_param_table[];

#endif
