// The light of a moment, in linear units in which white ground under a high sun is about 3.
#ifndef TRN_RENDER_SHADING_LIGHT_H
#define TRN_RENDER_SHADING_LIGHT_H

#include "render/render.h"

typedef struct {
    float to_light[3], direct[3]; // of the sun, or at night the moon
    float to_sun[3], to_moon[3];
    float ambient[3], zenith[3], horizon[3];
    float afterglow[3]; // the horizon toward the sun
    float cloud[3], to_cloud_light[3], sun_disc[3];
    float night; // from 0 to 1
} trn_light;

trn_light trn_light_of(const trn_picture_params *params);

#endif
