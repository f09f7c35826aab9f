// How large a place of the fire appears, and how the wind bears on flames and smoke. Lengths are metres.
#include "render/flames/state.h"
#include "scene/motion/pose.h"

// Sources of light and smoke are merged below this share of the picture's width, or this many pixels.
static const float DETAIL_SHARE = 0.01f, LEAST_DETAIL_PIXELS = 5;

void trn_flames_view(const trn_flames *flames, const float at[3], float in_view[3]) {
    double exact[3];
    trn_to_view_space(&flames->camera, (double[]){at[0], at[1], at[2]}, exact);
    for (int k = 0; k < 3; k++)
        in_view[k] = (float)exact[k];
}

trn_sighting trn_sight_sphere(const trn_flames *flames, const float at[3], float radius) {
    const trn_camera *camera = &flames->camera;
    const float halves[2] = {camera->centre_x / camera->focal, camera->centre_y / camera->focal};
    float in_view[3], outside = 0;
    trn_flames_view(flames, at, in_view);
    for (int k = 0; k < 2; k++) {
        float beyond = fabsf(in_view[k]) - halves[k];
        if (!camera->parallel)
            beyond = (fabsf(in_view[k]) - halves[k] * in_view[2]) / sqrtf(1 + halves[k] * halves[k]);
        outside = trn_maxf(beyond - radius, outside);
    }
    float pixel = trn_pixel_metres(camera, in_view[2] - radius);
    float pixels = trn_maxf(DETAIL_SHARE * (float)camera->width, LEAST_DETAIL_PIXELS);
    return (trn_sighting){pixel, outside, pixels * pixel + 0.2f * outside};
}

trn_rect trn_rect_covering(float x, float y, float across, float down, int64_t width, int64_t height) {
    double last_x = (double)width, last_y = (double)height;
    return trn_rect_between((int64_t)trn_clampd(x - across, 0, last_x), (int64_t)trn_clampd(y - down, 0, last_y),
                            (int64_t)trn_clampd(x + across + 1, 0, last_x),
                            (int64_t)trn_clampd(y + down + 1, 0, last_y));
}

// The lean goes as the root of the Froude number, until the flame lies nearly flat.
void trn_flame_lean(const trn_shading *shading, float length, float lean[2]) {
    float at_flame = (float)shading->look->wind * (0.27f * length / (length + 0.3f) + 0.28f * length / (length + 6));
    float slope = at_flame / sqrtf(TRN_GRAVITY * length + 0.01f);
    slope /= sqrtf(1 + 0.6f * slope * slope);
    for (int k = 0; k < 2; k++)
        lean[k] = slope * shading->downwind[k];
}

float trn_smoke_wind(const trn_shading *shading, float size) {
    return (float)shading->look->wind * (0.3f + 0.8f * size / (size + 14));
}
