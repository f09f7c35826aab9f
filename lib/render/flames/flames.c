// Finds the cells and props that burn at a moment, gives them billboards of flames and smoke, and blurs their light
// into a grid. Lengths are metres; the fire's time is in minutes and the animation's in seconds.
#include "render/flames/flames.h"
#include "core/bulk.h"
#include "core/random.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_BILLBOARDS = 1 << 18, PUFFS = 16, MOST_PLUMES = 60 };

// Minutes for which the ground flames, and for which it smokes.
static const float FLAMING = 3, SMOKING = 14;

typedef trn_flame_source emitter;

typedef struct {
    trn_shading *shading;
    trn_camera camera; // in pixels
    trn_billboards *billboards;
    emitter *emitters;
    int64_t count;
} fire_effects;

static float random_of(uint64_t key, int which) {
    return (float)trn_uniform(trn_hash(key, (uint64_t)which));
}

// Returns the cells that flame or smoke, and lists them if there is a list.
static int64_t find_ground_fires(const trn_job *job, const trn_shading *s, emitter *list) {
    const trn_heightfield *scene = s->scene;
    float now = (float)s->look->fire_time;
    int64_t count = 0;
    for (int32_t y = 0; scene->arrivals && now < scene->last_arrival + SMOKING && y < scene->mips[0].height; y++) {
        if (trn_is_cancelled(job))
            break;
        for (int32_t x = 0, at = y * scene->mips[0].stride; x < scene->mips[0].width; x++, at++) {
            float age = now - scene->arrivals[at];
            if (!(age >= 0 && age < SMOKING))
                continue;
            // The scar of a stored moment is still deepening at its front.
            float severity = trn_maxf(scene->scars[at], 0.45f), life = trn_maxf(1 - age / FLAMING, 0);
            if (list)
                list[count] = (emitter){{(float)x * scene->cell_x, (float)y * scene->cell_y, scene->heights[at]},
                                        0.5f * trn_maxf(scene->cell_x, scene->cell_y),
                                        (0.6f + 7 * severity * severity) * sqrtf(life),
                                        scene->cell_x * scene->cell_y * (life + 0.12f * (1 - age / SMOKING)),
                                        0.3f,
                                        trn_hash_position(1, x, y)};
            count++;
        }
    }
    return count;
}

// `own` comes with its size in metres.
static void add_billboard(const fire_effects *fire, const double at[3], trn_billboard own) {
    const trn_camera *camera = &fire->camera;
    double in_view[3];
    trn_to_view_space(camera, at, in_view);
    if (in_view[2] < 0.5 * own.width || fire->billboards->count == MOST_BILLBOARDS)
        return;
    float scale = camera->focal / (float)in_view[2], clear = (float)trn_exp2(-fire->shading->haze * in_view[2]),
          least = trn_maxf(1.2f / (own.width * scale), 1);
    own.nearness = 1 / (float)in_view[2];
    own.softness = own.width * own.nearness;
    own.x = camera->centre_x + scale * (float)in_view[0];
    own.y = camera->centre_y + scale * (float)in_view[1];
    // One that would fall between the pixels is drawn larger and fainter.
    own.width *= scale * least;
    own.height *= scale * least;
    own.lean *= scale;
    own.thickness *= (float)trn_smoothstep(0.5, 2, 1 / own.softness) / sqrtf(least);
    for (int k = 0; k < 3; k++)
        own.colour[k] = own.colour[k] * clear + (own.is_smoke ? (1 - clear) * fire->shading->light.horizon[k] : 0);
    double aside = own.width + 3.3 * fabsf(own.lean), above = own.is_smoke ? own.width : 1.8 * own.height,
           below = own.is_smoke ? own.width : 0.25 * own.height;
    own.screen_bounds =
        trn_rect_between((int64_t)trn_clampd(own.x - aside, 0, 1e6), (int64_t)trn_clampd(own.y - above, 0, 1e6),
                         (int64_t)trn_clampd(own.x + aside + 1, 0, camera->width),
                         (int64_t)trn_clampd(own.y + below + 1, 0, camera->height));
    if (!trn_rect_empty(own.screen_bounds))
        fire->billboards->items[fire->billboards->count++] = own;
}

// The nearer an emitter, the more of its flames are drawn.
static void add_flames(const fire_effects *fire, const emitter *own) {
    const trn_shading *s = fire->shading;
    double in_view[3];
    trn_to_view_space(&fire->camera, (double[]){own->at[0], own->at[1], own->at[2]}, in_view);
    double pixels = own->radius * fire->camera.focal / fmax(in_view[2], 1),
           wanted =
               trn_clampd(fmin(pixels / 2.5, 2 + 5 * own->radius * own->radius / (own->height * own->height)), 0.5, 40);
    float lean = (s->downwind[0] * fire->camera.right[0] + s->downwind[1] * fire->camera.right[1]) *
                 (float)(s->look->wind / (s->look->wind + 12)),
          glow = sqrtf((float)s->look->glow);
    for (int i = 0; (float)i + random_of(own->key, 0) < wanted; i++) {
        double east = own->at[0] + own->radius * (2 * random_of(own->key, 4 * i + 1) - 1),
               south = own->at[1] + own->radius * (2 * random_of(own->key, 4 * i + 2) - 1);
        float size = random_of(own->key, 4 * i + 3), height = own->height * (0.5f + 0.9f * size * size);
        double rise =
            trn_heightfield_ground(s->scene, east, south) - trn_heightfield_ground(s->scene, own->at[0], own->at[1]);
        add_billboard(fire, (double[]){east, south, own->at[2] + rise},
                      (trn_billboard){.width = 0.42f * height,
                                      .height = height,
                                      .lean = 0.6f * lean * height,
                                      .seed = 100 * random_of(own->key, 4 * i + 4),
                                      .thickness = 1.1f,
                                      .colour = {glow, glow, glow}});
    }
}

// Puffs rise from an emitter in turn, lean with the wind, and thin as they grow. The fire lights the lowest.
static void add_plume(const fire_effects *fire, const emitter *own, float size, float thickness) {
    static const float FIRE[3] = {0.55f, 0.14f, 0.022f};
    const trn_shading *s = fire->shading;
    double rise = 9 * size, drift = rise * s->look->wind / 5,
           turns = s->look->clock * 3 / rise + random_of(own->key, -1);
    for (int i = 0; i < PUFFS; i++) {
        double phase = turns + (double)i / PUFFS, age = phase - floor(phase), far = age * (0.35 + 0.65 * age);
        uint64_t key = trn_hash(trn_hash(own->key, (uint64_t)i), (uint64_t)(int64_t)floor(phase));
        float width = size * (float)(0.3 + 2.3 * far), soot = 0.07f + 0.16f * (float)age + 0.05f * random_of(key, 3);
        trn_billboard puff = {.width = width,
                              .seed = 100 * random_of(key, 0),
                              .thickness =
                                  thickness * (float)(trn_smoothstep(0, 0.06, age) * (1 - age) / (1 + 2 * far)),
                              .is_smoke = true};
        for (int k = 0; k < 3; k++)
            puff.colour[k] = soot * (0.55f * s->light.direct[k] + 1.6f * s->light.ambient[k]) +
                             FIRE[k] * (float)(s->look->glow * trn_exp2(-7 * age)) * (0.25f + 0.75f * s->light.night);
        add_billboard(fire,
                      (double[]){own->at[0] + drift * far * s->downwind[0] + width * (random_of(key, 1) - 0.5),
                                 own->at[1] + drift * far * s->downwind[1] + width * (random_of(key, 2) - 0.5),
                                 own->at[2] + 0.2 * size + rise * far * (1 - 0.35 * age)},
                      puff);
    }
}

static void blur_line(float *values, int64_t step, float kept) {
    float carried = 0;
    for (int64_t i = 0; i < TRN_GLOW_SIDE; i++)
        values[i * step] = carried += (values[i * step] - carried) * (1 - kept);
    for (int64_t i = TRN_GLOW_SIDE; i-- > 0;)
        values[i * step] = carried += (values[i * step] - carried) * (1 - kept);
    values[0] = values[(TRN_GLOW_SIDE - 1) * step] = values[(TRN_GLOW_SIDE - 2) * step] = 0;
}

static trn_status spread_light(trn_job *job, const fire_effects *fire) {
    trn_firelight *light = &fire->shading->firelight;
    const double reach = 22;
    float low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};
    for (int64_t i = 0; i < 2 * fire->count; i++) {
        TRN_TRY(trn_poll(job, i));
        low[i % 2] = trn_minf(fire->emitters[i / 2].at[i % 2], low[i % 2]);
        high[i % 2] = trn_maxf(fire->emitters[i / 2].at[i % 2], high[i % 2]);
    }
    float side = 1.1f * trn_maxf(high[0] - low[0], high[1] - low[1]) + 16 * (float)reach;
    *light =
        (trn_firelight){{(low[0] + high[0] - side) / 2, (low[1] + high[1] - side) / 2}, TRN_GLOW_SIDE / side, NULL};
    TRN_NEW(job, light->values, TRN_GLOW_SIDE * TRN_GLOW_SIDE);
    for (const emitter *own = fire->emitters; own < fire->emitters + fire->count; own++) {
        TRN_TRY(trn_poll(job, own - fire->emitters));
        float flicker = 1 + 0.3f * (float)trn_sin(360 * (random_of(own->key, -2) + 1.7 * fire->shading->look->clock));
        light->values[(int)((own->at[1] - light->corner[1]) * light->per_metre + 0.5f) * TRN_GLOW_SIDE +
                      (int)((own->at[0] - light->corner[0]) * light->per_metre + 0.5f)] +=
            9 * flicker * (float)fire->shading->look->glow * own->power * light->per_metre * light->per_metre;
    }
    for (int64_t line = 0; line < 2 * (int64_t)TRN_GLOW_SIDE; line++)
        blur_line(light->values + (line < TRN_GLOW_SIDE ? line * TRN_GLOW_SIDE : line - TRN_GLOW_SIDE),
                  line < TRN_GLOW_SIDE ? 1 : TRN_GLOW_SIDE, (float)trn_exp2(-1 / (reach * light->per_metre)));
    return TRN_OK;
}

static int farthest_first(const void *first, const void *second) {
    const trn_billboard *a = first, *b = second;
    return a->nearness != b->nearness ? (a->nearness > b->nearness) - (a->nearness < b->nearness)
                                      : (a->seed > b->seed) - (a->seed < b->seed);
}

trn_status trn_find_flames(trn_job *job, const trn_flame_sources *others, trn_shading *shading,
                           trn_billboards *billboards) {
    int64_t on_ground = find_ground_fires(job, shading, NULL);
    fire_effects fire = {shading, shading->camera, billboards, .count = on_ground + others->count};
    double power = 0;
    *billboards = (trn_billboards){.clock = (float)shading->look->clock};
    TRN_TRY(trn_check_cancelled(job));
    if (fire.count == 0)
        return TRN_OK;
    TRN_NEW(job, fire.emitters, fire.count);
    TRN_NEW(job, billboards->items, MOST_BILLBOARDS);
    find_ground_fires(job, shading, fire.emitters);
    for (int64_t i = 0; i < others->count; i++)
        fire.emitters[on_ground + i] = others->items[i];
    TRN_TRY(trn_check_cancelled(job));
    TRN_TRY(spread_light(job, &fire));
    if (fire.camera.parallel)
        return TRN_OK;
    float per_sample = 1 / (float)shading->samples;
    fire.camera.focal *= per_sample;
    fire.camera.centre_x *= per_sample;
    fire.camera.centre_y *= per_sample;
    fire.camera.width /= shading->samples;
    fire.camera.height /= shading->samples;
    for (int64_t i = 0; i < fire.count; i++) {
        TRN_TRY(trn_poll(job, i));
        power += fire.emitters[i].power;
    }
    // A larger fire has larger plumes and not more. One fades in as its emitter gains power.
    double each = fmax(power / MOST_PLUMES, 60);
    for (const emitter *own = fire.emitters; own < fire.emitters + fire.count && shading->look->smoke > 0; own++) {
        TRN_TRY(trn_poll(job, own - fire.emitters));
        double share = own->power / (each * random_of(own->key, -3) + 1e-9) - 1;
        if (share > 0)
            add_plume(&fire, own, (float)(4 + 0.75 * sqrt(each)),
                      (float)(0.55 * shading->look->smoke * fmin(3 * share, 1)));
    }
    for (const emitter *own = fire.emitters; own < fire.emitters + fire.count; own++) {
        TRN_TRY(trn_poll(job, own - fire.emitters));
        if (own->height > 0.1f)
            add_flames(&fire, own);
    }
    return trn_sort(job, billboards->items, billboards->count, sizeof *billboards->items, farthest_first);
}

trn_status trn_add_flame_source(trn_job *job, trn_flame_sources *list, trn_flame_source source) {
    if (list->count == list->capacity)
        TRN_GROW(job, list->items, list->count, list->capacity = 2 * list->count + 1024);
    list->items[list->count++] = source;
    return TRN_OK;
}

trn_status trn_tone_map_film(trn_job *job, const trn_film *film, const trn_billboards *billboards, float exposure,
                             const trn_raster *pixels) {
    trn_shading shading = {.firelight.billboards = (void *)billboards};
    TRN_TRY(trn_draw_flames(job, &shading, film));
    return trn_develop_film(job, film, exposure, pixels);
}

trn_status trn_prepare_flames(trn_job *job, trn_renderer *renderer) {
    (void)job, (void)renderer;
    return TRN_OK;
}

trn_status trn_update_flames(trn_job *job, const trn_flame_sources *others, trn_shading *shading) {
    trn_billboards *billboards;
    TRN_NEW(job, billboards, 1);
    TRN_TRY(trn_find_flames(job, others, shading, billboards));
    shading->firelight.billboards = billboards;
    return TRN_OK;
}

trn_status trn_draw_flames(trn_job *job, const trn_shading *shading, const trn_film *film) {
    enum { BAND = 24 };
    const trn_billboards *billboards = shading->firelight.billboards;
#pragma omp parallel for num_threads(job->threads) schedule(dynamic)
    for (int32_t y = 0; y < (billboards->count ? film->height : 0); y += BAND)
        if (!trn_is_cancelled(job))
            TRN_PICK(job, trn_billboard_kernels)
                ->draw(job, film, billboards, (trn_rect){0, y, film->width, trn_min(BAND, film->height - y)});
    return trn_check_cancelled(job);
}
