// Draws burnt leaves that fall, as black ellipses with glowing rims. They are drawn before the flames and into the
// film's depth, so that they stand out against those behind them. Sizes are pixels.
#include "core/bulk.h"
#include "render/flames/state.h"

// A smaller flake is drawn this large, and fainter. One that is larger is too near the eye.
static const float LEAST_RADIUS = 0.8f, GREATEST_RADIUS = 40;
static const float CHAR_ALBEDO = 0.03f;

static void draw_flake(const trn_flames *flames, const trn_film *film, const trn_flake *own) {
    const trn_camera *camera = &flames->camera;
    float in_view[3], glow[3];
    trn_flames_view(flames, own->at, in_view);
    float pixel = trn_pixel_metres(camera, in_view[2]), size = own->radius / pixel;
    if (in_view[2] < 0.5f || !(size < GREATEST_RADIUS))
        return;
    float x = camera->centre_x + in_view[0] / pixel, y = camera->centre_y + in_view[1] / pixel;
    float sine = (float)trn_sin(133 * own->turns), cosine = (float)trn_cos(133 * own->turns);
    float breadth = size * (0.15f + 0.45f * fabsf((float)trn_sin(360 * own->turns)));
    const float radii[2] = {trn_maxf(size, LEAST_RADIUS), trn_maxf(breadth, LEAST_RADIUS)};
    float opacity = sqrtf(size * breadth / (radii[0] * radii[1]));
    float nearness = camera->parallel ? own->at[2] : 1 / in_view[2];
    trn_ember_colour(own->heat, 1.6f * (float)flames->shading->look->glow, glow);
    trn_rect pixels = trn_rect_covering(x, y, radii[0] + 1, radii[0] + 1, film->width, film->height);
    for (int64_t row = pixels.y; row < pixels.y + pixels.h; row++) {
        for (int64_t column = pixels.x; column < pixels.x + pixels.w; column++) {
            int64_t at = row * film->stride + column;
            float right = (float)column + 0.5f - x, down = (float)row + 0.5f - y;
            float along = (right * cosine + down * sine) / radii[0], across = (down * cosine - right * sine) / radii[1];
            float out = sqrtf(along * along + across * across);
            float cover = opacity * trn_minf(0.5f + (1 - out) * radii[1], 1);
            if (cover <= 0 || film->planes[TRN_FILM_NEARNESS][at] >= nearness)
                continue;
            // It glows most at one end.
            float rim = trn_ease(0.2f, 1.3f, 0.7f * out + 0.5f * along + 0.4f / radii[0]);
            for (int k = 0; k < 3; k++) {
                float light = CHAR_ALBEDO * flames->shading->light.ambient[k] + rim * glow[k];
                film->planes[k][at] += cover * (light - film->planes[k][at]);
            }
            if (cover > 0.7f)
                film->planes[TRN_FILM_NEARNESS][at] = nearness;
        }
    }
}

trn_status trn_draw_flakes(trn_job *job, const trn_flames *flames, const trn_film *film) {
    for (int64_t i = 0; i < flames->sources->flake_count; i++) {
        TRN_TRY(trn_poll(job, i));
        draw_flake(flames, film, &flames->sources->flakes[i]);
    }
    return TRN_OK;
}
