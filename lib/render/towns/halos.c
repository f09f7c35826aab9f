// The glow that the air and the eye spread around street lamps, added to the film. It shows as far as the lamp itself
// is in sight. Lengths are metres.
#include "render/towns/streets.h"
#include "render/towns/towns.h"

// A halo's radius, that of its bright core as a share of it, and its light at the centre.
static const float RADIUS = 2.2f, CORE = 0.13f, PEAK = 1.1f;
// What lies no farther than this before a lamp is its own housing.
static const float HOUSING = 0.7f;
// A core is spread over at least so many pixels, or it would flicker.
static const float LEAST_CORE = 0.6f;
// Halos fade out between these distances, beyond which the lit streets stand for them.
static const float FADES_FROM = 1500, FADES_TO = 3000;

typedef struct {
    float x, y, radius; // in pixels
    float light[3];     // at the centre
} halo;

// By the four pixels around a place, so that a lamp goes out gradually behind an edge.
static float share_in_sight(const trn_film *film, float x, float y, float depth) {
    float left = floorf(x - 0.5f), top = floorf(y - 0.5f), share = 0;
    for (int i = 0; i < 4; i++) {
        float column = left + (float)(i & 1), row = top + (float)(i >> 1);
        if (column < 0 || row < 0 || column >= (float)film->width || row >= (float)film->height)
            continue;
        float nearness = film->planes[TRN_FILM_NEARNESS][(int64_t)row * film->stride + (int64_t)column];
        if (nearness * (depth - HOUSING) <= 1)
            share += (1 - fabsf(column + 0.5f - x)) * (1 - fabsf(row + 0.5f - y));
    }
    return share;
}

// Returns whether the lamp has one in the picture.
static bool find_halo(const trn_shading *shading, const trn_film *film, const trn_lamp *lamp, halo *own) {
    const trn_camera *camera = &shading->camera;
    const float *origin = shading->streets->origin;
    double in_view[3];
    trn_to_view_space(camera, (double[]){lamp->at[0] - origin[0], lamp->at[1] - origin[1], lamp->at[2]}, in_view);
    float depth = (float)in_view[2], per_sample = (float)film->width / (float)camera->width;
    if (!lamp->has_halo || depth < HOUSING || depth > FADES_TO)
        return false;
    float per_metre = per_sample * camera->focal / depth;
    own->x = per_sample * camera->centre_x + per_metre * (float)in_view[0];
    own->y = per_sample * camera->centre_y + per_metre * (float)in_view[1];
    own->radius = trn_maxf(RADIUS * per_metre, LEAST_CORE / CORE);
    // The eye makes more of a point of light than its area does, so a distant lamp dims only as its width.
    float strength = PEAK * trn_lights_on(shading) * RADIUS * per_metre / own->radius;
    strength *= share_in_sight(film, own->x, own->y, depth) * (float)trn_smoothstep(FADES_TO, FADES_FROM, depth);
    for (int k = 0; k < 3; k++)
        own->light[k] = strength * (TRN_SODIUM_LIGHT[k] + lamp->coolness * (TRN_WHITE_LIGHT[k] - TRN_SODIUM_LIGHT[k]));
    return strength > 0;
}

static void draw_halo(const halo *own, const trn_film *film) {
    int64_t left = (int64_t)trn_maxf(own->x - own->radius, 0), top = (int64_t)trn_maxf(own->y - own->radius, 0);
    int64_t right = (int64_t)trn_minf(own->x + own->radius + 1, (float)film->width);
    int64_t bottom = (int64_t)trn_minf(own->y + own->radius + 1, (float)film->height);
    float per_area = 1 / (own->radius * own->radius);
    for (int64_t y = top; y < bottom; y++) {
        for (int64_t x = left; x < right; x++) {
            float across = (float)x + 0.5f - own->x, down = (float)y + 0.5f - own->y;
            float squared = (across * across + down * down) * per_area, within = trn_maxf(1 - squared, 0);
            float share = within * within * CORE * CORE / (CORE * CORE + squared);
            for (int k = 0; k < 3; k++)
                film->planes[k][y * film->stride + x] += share * own->light[k];
        }
    }
}

trn_status trn_add_lamp_halos(trn_job *job, const trn_shading *shading, const trn_film *film) {
    if (!shading->streets || shading->scene->false_colour || trn_lights_on(shading) == 0)
        return TRN_OK;
    for (int64_t i = 0; i < shading->streets->lamp_count; i++) {
        halo own;
        TRN_TRY(trn_check_cancelled(job));
        if (find_halo(shading, film, &shading->streets->lamps[i], &own))
            draw_halo(&own, film);
    }
    return TRN_OK;
}
