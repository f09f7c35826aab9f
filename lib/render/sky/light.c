// The directions of sun and moon, and the colours of light and sky, interpolated in a table by the sun's elevation in
// degrees. The table is not physical: it includes the eye's adaptation, so night is dim and blue and not black.
#include "render/sky/light.h"

#include "core/solar.h"

enum { DIRECT, AMBIENT, ZENITH, HORIZON, AFTERGLOW, CLOUD, COLOUR_COUNT };

static const struct {
    float height, colours[COLOUR_COUNT][3];
} KEYS[] = {
    {-14,
     {{0.2f, 0.27f, 0.45f},
      {0.04f, 0.06f, 0.13f},
      {0.003f, 0.006f, 0.02f},
      {0.016f, 0.026f, 0.055f},
      {0.016f, 0.026f, 0.055f},
      {0.04f, 0.05f, 0.08f}}},
    {-7,
     {{0.09f, 0.12f, 0.2f},
      {0.075f, 0.115f, 0.21f},
      {0.007f, 0.02f, 0.062f},
      {0.04f, 0.06f, 0.115f},
      {0.28f, 0.135f, 0.085f},
      {0, 0, 0}}},
    {-1.5f,
     {{0, 0, 0},
      {0.185f, 0.23f, 0.35f},
      {0.024f, 0.075f, 0.19f},
      {0.22f, 0.22f, 0.29f},
      {1.4f, 0.45f, 0.1f},
      {0.72f, 0.24f, 0.1f}}},
    {1,
     {{2.2f, 0.66f, 0.17f},
      {0.24f, 0.28f, 0.39f},
      {0.04f, 0.125f, 0.3f},
      {0.47f, 0.4f, 0.42f},
      {2.1f, 0.76f, 0.16f},
      {1.7f, 0.6f, 0.2f}}},
    {5,
     {{3.3f, 1.7f, 0.66f},
      {0.26f, 0.32f, 0.45f},
      {0.07f, 0.16f, 0.41f},
      {0.66f, 0.56f, 0.6f},
      {2.2f, 1.02f, 0.34f},
      {2, 1, 0.42f}}},
    {12,
     {{3.3f, 2.5f, 1.65f},
      {0.25f, 0.33f, 0.5f},
      {0.07f, 0.21f, 0.58f},
      {0.62f, 0.74f, 0.98f},
      {1.4f, 1.2f, 0.95f},
      {1.9f, 1.65f, 1.4f}}},
    {27,
     {{3.1f, 2.75f, 2.3f},
      {0.26f, 0.36f, 0.55f},
      {0.07f, 0.23f, 0.68f},
      {0.6f, 0.8f, 1.14f},
      {0.95f, 1.05f, 1.2f},
      {2, 1.95f, 1.9f}}},
    {70,
     {{2.55f, 2.42f, 2.2f},
      {0.25f, 0.35f, 0.55f},
      {0.07f, 0.24f, 0.72f},
      {0.6f, 0.82f, 1.18f},
      {0.66f, 0.86f, 1.2f},
      {2, 2, 2.05f}}},
};

static void unit_vector(double from, double height, float direction[3]) {
    direction[0] = (float)(trn_sin(from) * trn_cos(height));
    direction[1] = (float)(-trn_cos(from) * trn_cos(height));
    direction[2] = (float)trn_sin(height);
}

static void find_sun(const trn_picture_params *params, double *from, double *height) {
    double direction[3];
    // Maps are lit from the north-west, or the eye takes valleys for ridges.
    *from = params->kind == TRN_VIEW ? 245 : 315;
    static const double DEFAULT_HEIGHTS[] = {[TRN_VIEW] = 27, [TRN_MAP] = 38, [TRN_SHADE] = 45, [TRN_SHEET] = 45};
    *height = DEFAULT_HEIGHTS[params->kind];
    if (!isnan(params->hour)) {
        trn_sun_at(params->latitude, trn_declination((double)params->day), params->hour - 12, direction);
        *from = trn_atan2(direction[0], -direction[1]);
        *height = trn_atan2(direction[2], sqrt(direction[0] * direction[0] + direction[1] * direction[1]));
    }
    *from = trn_or(params->sun_from, *from);
    *height = trn_or(params->sun_height, *height);
}

void trn_sun_direction(const trn_picture_params *params, float to_sun[3]) {
    double from, height;
    find_sun(params, &from, &height);
    unit_vector(from, height, to_sun);
}

trn_light trn_light_of(const trn_picture_params *params) {
    trn_light light = {0};
    double from, height;
    int key = 0;
    find_sun(params, &from, &height);
    while (key + 2 < TRN_COUNT(KEYS) && height > KEYS[key + 1].height)
        key++;
    float share = (float)trn_clampd((height - KEYS[key].height) / (KEYS[key + 1].height - KEYS[key].height), 0, 1);
    float *colours[] = {light.direct, light.ambient, light.zenith, light.horizon, light.afterglow, light.cloud};
    for (int i = 0; i < COLOUR_COUNT; i++)
        for (int k = 0; k < 3; k++)
            colours[i][k] = KEYS[key].colours[i][k] + share * (KEYS[key + 1].colours[i][k] - KEYS[key].colours[i][k]);
    // The moon is always full, and so stands opposite to the sun.
    double moon_height = 6 - 0.45 * height;
    bool is_day = height > KEYS[2].height;
    unit_vector(from, height, light.to_sun);
    unit_vector(from + 180, moon_height, light.to_moon);
    unit_vector(is_day ? from : from + 180, is_day ? fmax(height, 0.5) : moon_height, light.to_light);
    // Clouds keep the sun until their light has faded.
    bool has_sunlit_clouds = height > KEYS[1].height;
    unit_vector(has_sunlit_clouds ? from : from + 180,
                has_sunlit_clouds ? height - 2 * trn_smoothstep(6, 0, height) : moon_height, light.to_cloud_light);
    for (int k = 0; k < 3; k++)
        light.sun_disc[k] = is_day ? 14 * light.direct[k] : 0;
    light.night = (float)trn_smoothstep(1, -9, height);
    return light;
}
