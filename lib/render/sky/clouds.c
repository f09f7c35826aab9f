// Places the clouds of a moment, and draws them into a picture for the camera and a coarse one of the whole sky.
#include "render/sky/state.h"

// Clouds drift so many times as fast as the wind near the ground.
static const double DRIFT = 2;
// How fast the billows of each size rise through the cloud, in m/s. That they differ makes it change its shape.
static const double RISES[TRN_BILLOW_SIZES] = {0.9, 1.5, 1.9, 1.2};
// By quality: the pixels to a texel in a picture 1920 wide, and the texels across the dome.
static const float TEXEL_PIXELS[] = {4, 2.6f, 1.25f};
static const int32_t DOME_SIDES[] = {48, 64, 192};
// Below this rise a ray meets the ground before the clouds above it.
static const float LOWEST_RISE = -0.004f;

static float growth_for(const trn_cloud_tables *tables, double cover) {
    // From the ground the clouds' sides hide more of the sky than their bases do.
    double steps = TRN_COVER_STEPS * cover * (0.25 + 0.75 * cover);
    int step = (int)fmin(steps, TRN_COVER_STEPS - 1);
    double growth = tables->growths[step] + (steps - step) * (tables->growths[step + 1] - tables->growths[step]);
    // The last clouds dissolve, and the last gaps close.
    return (float)(growth - 250 * trn_smoothstep(0.05, 0, cover) + 250 * trn_smoothstep(0.9, 1, cover));
}

void trn_place_clouds(const trn_shading *shading, double cover, const double subject[3], const float to_light[3],
                      trn_cloud_layer *layer) {
    const double period = TRN_OUTLINE_TEXEL * TRN_OUTLINE_SIDE, clock = shading->look->clock;
    const trn_cloud_tables *tables = layer->tables;
    layer->growth = growth_for(tables, cover);
    layer->side_shading = trn_side_shading(shading->light.to_light);
    layer->cirrus = (float)(trn_smoothstep(0, 0.35, cover) * (1 - layer->overcast));
    // The top of the widest heap, with billows on it.
    double widest = trn_minf(TRN_WIDEST_HEAP, -tables->growths[0] + layer->growth) + 200;
    layer->thickness =
        (float)((sqrt(TRN_HEAP_TAPER * TRN_HEAP_TAPER + 4 * TRN_HEAP_ROUNDING * fmax(widest, 0)) - TRN_HEAP_TAPER) /
                (2 * TRN_HEAP_ROUNDING));
    double to_layer = (layer->base + TRN_SHADOW_HEIGHT - subject[2]) / trn_maxf(to_light[2], TRN_LOWEST_SHADOW_RISE);
    double laps[3] = {0};
    for (int k = 0; k < 2; k++) {
        double drift = DRIFT * shading->wind_run * shading->downwind[k];
        double offset = TRN_CLEARING - (subject[k] + to_light[k] * to_layer) - drift;
        // Whole periods are taken off, so that floats hold the places near the eye well.
        laps[k] = period * floor((offset + shading->camera.eye[k]) / period);
        layer->offset[k] = (float)(offset - laps[k]);
        layer->laps[k] = (float)laps[k];
    }
    for (int size = 0; size < TRN_BILLOW_SIZES; size++) {
        double per_metre = (double)TRN_BILLOW_SIDE / TRN_BILLOW_CELLS / TRN_BILLOW_WIDTHS[size];
        laps[2] = -RISES[size] * clock;
        for (int k = 0; k < 3; k++)
            layer->billow_offsets[size][k] = (float)fmod(laps[k] * per_metre + 17 * size, TRN_BILLOW_SIDE);
    }
}

static trn_status draw_picture(trn_job *job, const trn_shading *shading, trn_cloud_picture *picture) {
    // Interpolation may read a row and a texel past the last.
    for (int i = 0; i < TRN_CLOUD_PLANES; i++)
        TRN_NEW(job, picture->planes[i], (int64_t)picture->width * (picture->rows + 1) + 1);
#pragma omp parallel for num_threads(job->threads) schedule(dynamic)
    for (int32_t y = 0; y < picture->rows; y += TRN_CLOUD_BAND)
        if (!trn_is_cancelled(job))
            TRN_PICK(job, trn_cloud_kernels)->march(shading, picture, y);
    return trn_check_cancelled(job);
}

trn_status trn_draw_clouds(trn_job *job, const trn_shading *shading, bool mirrors) {
    const trn_camera *camera = &shading->camera;
    trn_sky *sky = shading->sky;
    const int quality = (int)trn_min(shading->look->quality, TRN_BEST);
    // A small picture can afford a texel for each pixel.
    float width_in_pixels = (float)camera->width / (float)shading->samples;
    float texel = (float)shading->samples * (float)trn_clampd(TEXEL_PIXELS[quality] * width_in_pixels / 1920, 1.25, 4);
    float height = (float)camera->height;
    if (camera->eye[2] < sky->clouds.base - 100) {
        float horizon = (camera->forward[2] - 3 * LOWEST_RISE) / trn_maxf(-camera->down[2], 1e-6f);
        height = (float)trn_clampd(camera->centre_y + camera->focal * horizon, 0, height);
    }
    sky->view = (trn_cloud_picture){
        .width = (int32_t)trn_round_up((int64_t)((float)camera->width / texel) + 2, TRN_CLOUD_BAND),
        .rows = height > 0 ? (int32_t)trn_round_up((int64_t)(height / texel) + 2, TRN_CLOUD_BAND) : 0,
        .centre = {camera->centre_x / texel, camera->centre_y / texel},
        .scale = camera->focal / texel,
    };
    int32_t side =
        (int32_t)trn_min(DOME_SIDES[quality], trn_round_up((int64_t)width_in_pixels / 8 + 16, TRN_CLOUD_BAND));
    float middle = 0.5f * (float)(side - 1);
    sky->dome = (trn_cloud_picture){side, mirrors ? side : 0, {middle, middle}, middle, true};
    TRN_TRY(draw_picture(job, shading, &sky->view));
    return draw_picture(job, shading, &sky->dome);
}
