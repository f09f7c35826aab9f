// Embers that the heat carries up and the wind away, and the sparks of explosions. Each is drawn as the streak that it
// makes while a shutter is open. Lengths are metres, and times seconds.
#include "core/bulk.h"
#include "render/flames/state.h"
#include "scene/motion/pose.h"

enum { EMBER_LEVEL = 1, MOST_EMBERS = 48, SPARKS = 260 }; // the second is for each square of that level

static const float SHUTTER = 1.0f / 45;
// An ember's radius, and the size of a pixel that it lights fully.
static const float RADIUS = 0.004f, FILLED_PIXEL = 0.07f;
// Where pixels are larger than this, embers are too faint to draw.
static const float LARGEST_PIXEL = 0.4f;
static const float LONGEST_STREAK = 80; // pixels

typedef struct {
    float ends[2][3];
    float heat;  // from 1 when it starts to 0
    float light; // 1 for an ordinary ember
} streak;

static void draw_streak(const trn_flames *flames, const trn_film *film, const streak *own) {
    const trn_camera *camera = &flames->camera;
    float in_view[3], places[2][2], pixel = 1;
    for (int end = 0; end < 2; end++) {
        trn_flames_view(flames, own->ends[end], in_view);
        if (in_view[2] < 0.5f)
            return;
        pixel = trn_pixel_metres(camera, in_view[2]);
        places[end][0] = camera->centre_x + in_view[0] / pixel;
        places[end][1] = camera->centre_y + in_view[1] / pixel;
    }
    float across = places[1][0] - places[0][0], down = places[1][1] - places[0][1];
    float squared = across * across + down * down + 1e-6f, radius = 0.9f + trn_minf(RADIUS / pixel, 3);
    if (!(squared < LONGEST_STREAK * LONGEST_STREAK))
        return;
    float filled = own->light * FILLED_PIXEL * FILLED_PIXEL / (pixel * pixel);
    float brightness = 7 * filled / ((1 + filled) * sqrtf(1 + 0.3f * sqrtf(squared))), colour[3];
    trn_ember_colour(own->heat, (float)flames->shading->look->glow * brightness, colour);
    float nearness = camera->parallel ? own->ends[1][2] : 1 / in_view[2];
    trn_rect pixels = trn_rect_covering(places[0][0] + across / 2, places[0][1] + down / 2, fabsf(across) / 2 + radius,
                                        fabsf(down) / 2 + radius, film->width, film->height);
    for (int64_t y = pixels.y; y < pixels.y + pixels.h; y++) {
        for (int64_t x = pixels.x, at = y * film->stride + x; x < pixels.x + pixels.w; x++, at++) {
            float right = (float)x + 0.5f - places[0][0], below = (float)y + 0.5f - places[0][1];
            float along = trn_minf(trn_maxf((right * across + below * down) / squared, 0), 1);
            float cover = 1 - (float)trn_length(right - along * across, below - along * down) / radius;
            for (int k = 0; k < 3 && cover > 0 && film->planes[TRN_FILM_NEARNESS][at] < nearness; k++)
                film->planes[k][at] += cover * cover * colour[k];
        }
    }
}

// It leaves the flames at their speed, slows as it leaves the plume, and circles in the eddies.
static void place_ember(const trn_flames *flames, const trn_heat *heat, uint64_t key, float age, float at[3]) {
    const trn_shading *s = flames->shading;
    float speed = (1.2f + 2.2f * sqrtf(heat->length)) * (0.4f + 0.9f * trn_variate(key, 3));
    float drift = trn_smoke_wind(s, 2 + heat->length) * age * (age + 0.3f) / (age + 0.8f);
    for (int k = 0; k < 3; k++) {
        double turns = trn_variate(key, 4 + k) + age * (0.3f + 0.7f * trn_variate(key, 7 + k));
        float scatter = (trn_variate(key, k) - 0.5f) * (2.5f * sqrtf(heat->spread) + 0.5f * speed * age);
        float eddy = 0.12f * speed * age / (age + 1) * (float)trn_sin(360 * turns);
        at[k] = heat->light_at[k] + eddy + (k < 2 ? scatter + drift * s->downwind[k] : speed * age / (1 + 0.2f * age));
    }
}

static void draw_embers_of(const trn_flames *flames, const trn_film *film, const trn_heat *heat) {
    trn_sighting seen = trn_sight_sphere(flames, heat->light_at, 0);
    float count = trn_minf(3 * sqrtf(heat->power) + heat->power * 0.15f * heat->length, MOST_EMBERS);
    float shown = trn_ease(LARGEST_PIXEL, 0.5f * LARGEST_PIXEL, seen.pixel);
    if (shown == 0 || seen.outside > 25 + 5 * (float)flames->shading->look->wind)
        return;
    for (int i = 0; (float)i < count; i++) {
        uint64_t key = trn_hash(heat->square, (uint64_t)i);
        float life = 1.2f + 4 * trn_variate(key, 0) * trn_variate(key, 1), size = trn_variate(key, 2);
        double phase = flames->shading->look->clock / life + trn_variate(key, 3);
        float spent = (float)(phase - floor(phase));
        key = trn_hash(key, 16 + (uint64_t)phase);
        // It flashes as it tumbles.
        float tumbling = 0.7f + 0.3f * (float)trn_sin(360 * spent * life * (2 + 5 * size));
        streak own = {.heat = (1 - spent) * tumbling,
                      .light = shown * trn_minf(count - (float)i, 1) * (0.03f + size * size * size * size)};
        for (int end = 0; end < 2; end++)
            place_ember(flames, heat, key, spent * life + SHUTTER * (float)end, own.ends[end]);
        draw_streak(flames, film, &own);
    }
}

// They are thrown out, and the air slows them as they fall.
static void draw_sparks_of(const trn_flames *flames, const trn_film *film, const trn_flame_source *blast) {
    const float slowing = 1.1f; // halvings of the speed in a second
    for (int i = 0; i < SPARKS; i++) {
        uint64_t key = trn_hash(trn_hash(blast->key, 1000), (uint64_t)i);
        float rise = trn_variate(key, 0), level = sqrtf(1 - rise * rise), life = 1 + 3.5f * trn_variate(key, 1);
        float range = blast->radius * (1.2f + 2.8f * trn_variate(key, 2));
        const float heading[3] = {level * (float)trn_cos(137.5 * i), level * (float)trn_sin(137.5 * i), rise};
        streak own = {.heat = 1 - blast->blast / life, .light = 3 * blast->radius * trn_variate(key, 3)};
        for (int end = 0; end < 2; end++) {
            float age = blast->blast + SHUTTER * (float)end, flown = 1 - (float)trn_exp2(-slowing * age);
            for (int k = 0; k < 3; k++)
                own.ends[end][k] = blast->at[k] + range * flown * heading[k];
            own.ends[end][2] -= 0.5f * TRN_GRAVITY * age * age / (1 + 0.3f * age);
        }
        if (own.heat > 0)
            draw_streak(flames, film, &own);
    }
}

trn_status trn_draw_embers(trn_job *job, const trn_flames *flames, const trn_film *film) {
    const trn_heats *squares = &flames->tree.levels[EMBER_LEVEL];
    for (int64_t i = 0; i < squares->count; i++) {
        TRN_TRY(trn_check_cancelled(job));
        draw_embers_of(flames, film, &squares->items[i]);
    }
    for (int64_t i = 0; i < flames->sources->count; i++) {
        TRN_TRY(trn_check_cancelled(job));
        if (flames->sources->items[i].blast > 0)
            draw_sparks_of(flames, film, &flames->sources->items[i]);
    }
    return TRN_OK;
}
