// The weather of a moment: how much cloud it brings, what that does to the light, and how far one can see.
#include "render/sky/sky.h"
#include "render/renderer.h"
#include "render/sky/streaks.h"

#include <string.h>

// Unless their height is given, clouds are so many metres above the highest ground, and so many above the camera.
static const double ABOVE_GROUND = 1000, ABOVE_CAMERA = 700;
// The greatest radius in metres of the land that is kept in the sun.
static const double WIDEST_CLEARING = 3000;
// A longer lens than this sees fewer drops, and not finer lattices of them.
static const double GREATEST_ZOOM = 6;
// The eye's limit of contrast, 2%, in halvings. Visibility is the distance at which the air has left that much.
static const double HALVINGS_TO_VANISH = 5.64;
// A camera that frames the land by itself stands far off, and there rain and snow are thinned to this.
static const double MOST_HALVINGS_TO_SUBJECT = 1.1;

static bool has_lying_snow(const trn_heightfield *scene) {
    const trn_mip *mip = &scene->mips[2];
    const uint32_t all = (1U << trn_structure_bits(TRN_SMOOTH)) - 1;
    for (int32_t y = 0; y < mip->height; y++)
        for (int32_t x = 0, at = mip->first + y * mip->stride; x < mip->width; x++, at++)
            if ((scene->kinds[at] >> trn_structure_shift(TRN_SMOOTH) & all) == all)
                return true;
    return false;
}

// The target, or for a camera that looks far along the ground the land just ahead of it. The fourth number is its
// radius.
static trn_status find_subject(trn_job *job, const trn_renderer *renderer, const trn_view_params *view,
                               double subject[4]) {
    const trn_heightfield *scene = &renderer->scene;
    const double near = 400;
    double eye[3];
    TRN_TRY(trn_locate_in_scene(job, renderer, &view->position, eye));
    TRN_TRY(trn_locate_in_scene(job, renderer, &view->target, subject));
    for (int k = 0; k < 2; k++)
        subject[k] = trn_or(subject[k], trn_heightfield_span(scene, k) / 2);
    subject[3] = 0.45 * trn_heightfield_extent(scene);
    if (view->position.given) {
        double above = trn_or(eye[2] - trn_heightfield_ground(scene, eye[0], eye[1]), 0);
        subject[3] = near + 4 * fmax(above, 0);
        double share = subject[3] / (trn_length(subject[0] - eye[0], subject[1] - eye[1]) + 1e-9);
        for (int k = 0; k < 2 && share < 1; k++)
            subject[k] = eye[k] + share * (subject[k] - eye[k]);
    }
    subject[2] = trn_heightfield_ground(scene, subject[0], subject[1]);
    return TRN_OK;
}

// The greatest of one of the values of a key's key frames, and `least`.
static double greatest_in_shot(const trn_shot *shot, size_t offset, int value, double least) {
    for (int i = 0; i < shot->count; i++)
        if (shot->keys[i].offset == offset)
            least = fmax(least, shot->keys[i].values[value]);
    return least;
}

// Rain, snow and lightning bring their own.
static double cloud_cover(const trn_render_params *params) {
    const trn_weather_params *weather = &params->weather;
    double storm = weather->rain + 10 * weather->snowfall + 3 * weather->lightning;
    return 1 - (1 - params->view.clouds) * (storm > 0 ? trn_exp2(-2 * fmin(storm, 40)) : 1);
}

trn_status trn_prepare_sky(trn_job *job, trn_renderer *renderer) {
    const trn_render_params first = trn_frame_of(&renderer->params, &renderer->shot, 0);
    if (first.picture.kind != TRN_VIEW || renderer->scene.false_colour || first.look.pass != TRN_PASS_PICTURE)
        return TRN_OK;
    trn_sky *sky;
    TRN_NEW(job, sky, 1);
    renderer->shading.sky = sky;
    sky->has_lying_snow = renderer->props.count && has_lying_snow(&renderer->scene);
    sky->highest_camera = first.picture.exaggeration *
                          greatest_in_shot(&renderer->shot, offsetof(trn_render_params, view.position), 2, -INFINITY);
    double fov = greatest_in_shot(&renderer->shot, offsetof(trn_render_params, view.fov), 0, first.view.fov);
    sky->zoom = (float)fmin(trn_tan(30) / trn_tan(fov / 2), GREATEST_ZOOM);
    memcpy(sky->first_light, trn_light_of(&first.picture).to_light, sizeof sky->first_light);
    TRN_TRY(find_subject(job, renderer, &first.view, sky->subject));
    bool has_clouds = cloud_cover(&first) > 0 || renderer->shot.count;
    // Under a low sun, tall clouds shade with their sides from farther away.
    double sides = 3 * TRN_SHADOW_HEIGHT / trn_maxf(sky->first_light[2], 0.2f) * trn_side_shading(sky->first_light);
    double clear_radius = fmin(sky->subject[3], WIDEST_CLEARING) + 0.5 * sides;
    return has_clouds ? trn_make_cloud_tables(job, clear_radius, &sky->tables) : TRN_OK;
}

static float mixed(float from, float to, float share) {
    return from + (to - from) * share;
}

// Lights the clouds, and then turns the light under them grey and even. `gloom` is 1 under the darkest storm.
static void spread_light(float gloom, trn_cloud_layer *layer, float under_clouds, trn_light *light) {
    static const float GREY[3] = {0.91f, 1.01f, 1.1f};
    float daylight[3], overcast = layer->overcast * under_clouds;
    for (int k = 0; k < 3; k++)
        daylight[k] = light->ambient[k] + 0.2f * light->direct[k] * light->to_light[2];
    float brightness = trn_luminance(daylight) * (1 - 0.65f * gloom);
    for (int k = 0; k < 3; k++) {
        // A little of the hour's colour gets through.
        float grey = mixed(brightness * GREY[k], daylight[k] * (1 - 0.65f * gloom), 0.25f);
        layer->to_light[k] = light->to_cloud_light[k];
        layer->sunlight[k] = light->cloud[k] * (1 - overcast * trn_minf(0.3f + gloom, 0.97f));
        layer->skylight[k] = mixed(0.75f * light->ambient[k] + 0.12f * light->horizon[k], 1.3f * grey, overcast);
        layer->underside[k] =
            mixed(0.3f * daylight[k] + 0.3f * light->ambient[k] + 0.2f * light->horizon[k], 2.4f * grey, overcast);
        light->ambient[k] = mixed(light->ambient[k], (1.6f + 0.7f * gloom) * grey, overcast);
        light->horizon[k] = mixed(light->horizon[k], 1.35f * grey, overcast);
        light->afterglow[k] = mixed(light->afterglow[k], 1.45f * grey, overcast * (0.85f + 0.15f * gloom));
        light->zenith[k] = mixed(light->zenith[k], 1.15f * grey, overcast * overcast * overcast);
        light->direct[k] *= 1 - overcast * overcast * (0.45f + 0.45f * gloom);
    }
}

// Changes `camera` to that of the first frame from a moment of the clock on, if the clock runs evenly.
static trn_status find_camera_at(trn_job *job, const trn_renderer *renderer, double clock, trn_camera *camera) {
    const trn_render_params *params = &renderer->params;
    if (!renderer->shot.count || params->motion.speed == 0 ||
        trn_shot_changes(&renderer->shot, offsetof(trn_render_params, look.clock)))
        return TRN_OK;
    double frame = ceil((clock - params->look.clock) * params->motion.fps / params->motion.speed);
    trn_render_params then = trn_frame_of(params, &renderer->shot, (int64_t)trn_clampd(frame, 0, 1e9));
    trn_aim aim;
    TRN_TRY(trn_locate_in_scene(job, renderer, &then.view.position, aim.position));
    TRN_TRY(trn_locate_in_scene(job, renderer, &then.view.target, aim.target));
    return trn_aim_camera(job, &renderer->scene, &then.view, false, aim, (trn_size){camera->width, camera->height},
                          camera, &(bool){false});
}

// A strike is placed for the camera that first sees it, and so stays where it is when the camera moves.
static trn_status add_lightning(trn_job *job, const trn_renderer *renderer, const trn_render_params *now,
                                trn_shading *shading) {
    trn_sky *sky = shading->sky;
    trn_cloud_layer *layer = &sky->clouds;
    sky->strike = trn_strike_at(now->look.clock, now->weather.lightning);
    if (sky->strike.brightness == 0)
        return TRN_OK;
    trn_camera camera = shading->camera;
    TRN_TRY(find_camera_at(job, renderer, sky->strike.began, &camera));
    trn_place_strike(shading->scene, &camera, layer->base, &sky->strike);
    for (int k = 0; k < 3; k++) {
        float flash = sky->strike.brightness * TRN_LIGHTNING_COLOUR[k];
        layer->flash_at[k] = k < 2 ? sky->strike.top[k] + layer->offset[k] : 100;
        layer->flash[k] = 4.5f * flash;
        shading->light.ambient[k] += 0.13f * flash;
        shading->light.horizon[k] += 0.05f * flash;
        shading->light.afterglow[k] += 0.05f * flash;
        shading->light.zenith[k] += 0.08f * flash;
    }
    return TRN_OK;
}

// Visibility is 4 km in rain of 10 mm/h and 1 km in snow of 1 cm/h, and falls more slowly than they grow.
static void set_precipitation(const trn_weather_params *weather, const trn_light *light, trn_sky *sky) {
    double by_rain = weather->rain > 0 ? trn_pow(weather->rain / 10, 0.65) / 4000 : 0;
    double by_snow = weather->snowfall > 0 ? trn_pow(weather->snowfall, 0.75) / 1000 : 0;
    sky->veil = (float)(HALVINGS_TO_VANISH * (by_rain + by_snow));
    sky->wetness = (float)(weather->rain / (weather->rain + 1));
    sky->dusting = (float)(weather->snowfall / (weather->snowfall + 0.6)) * (1 - sky->wetness);
    for (int k = 0; k < 3; k++)
        sky->veil_colour[k] = light->horizon[k] * (0.75f + 0.45f * sky->dusting);
}

trn_status trn_update_sky(trn_job *job, trn_renderer *renderer, const trn_render_params *now, trn_shading *shading) {
    trn_sky *sky = shading->sky;
    if (!sky)
        return TRN_OK;
    const trn_weather_params *weather = &now->weather;
    trn_cloud_layer *layer = &sky->clouds;
    double cover = cloud_cover(now), eye = shading->camera.eye[2];
    double above_all = fmax(renderer->scene.highest + ABOVE_GROUND, fmax(eye, sky->highest_camera) + ABOVE_CAMERA);
    *layer = (trn_cloud_layer){.tables = cover > 0 ? &sky->tables : NULL,
                               .base = (float)trn_or(weather->cloud_base * now->picture.exaggeration, above_all),
                               .overcast = (float)trn_smoothstep(0.55, 1, cover)};
    if (layer->tables)
        trn_place_clouds(shading, cover, sky->subject, sky->first_light, layer);
    double storm = weather->rain + weather->snowfall + 20 * fmin(weather->lightning, 1);
    spread_light((float)(storm / (storm + 12)), layer, (float)trn_smoothstep(layer->base + 1000, layer->base, eye),
                 &shading->light);
    TRN_TRY(add_lightning(job, renderer, now, shading));
    set_precipitation(weather, &shading->light, sky);
    if (!now->view.position.given) {
        const float *at = shading->camera.eye;
        double distance =
            trn_length(trn_length(sky->subject[0] - at[0], sky->subject[1] - at[1]), sky->subject[2] - eye);
        sky->veil = (float)fmin(sky->veil, MOST_HALVINGS_TO_SUBJECT / (distance + 1));
    }
    bool mirrors = shading->waters || renderer->props.count || weather->rain > 0 || shading->is_traced;
    return layer->tables ? trn_draw_clouds(job, shading, mirrors) : TRN_OK;
}

trn_status trn_draw_weather(trn_job *job, const trn_shading *shading, const trn_film *film) {
    trn_streak_list streaks = {0};
    if (!shading->sky)
        return TRN_OK;
    TRN_TRY(trn_add_bolt(job, shading, &streaks));
    TRN_TRY(trn_add_precipitation(job, shading, &streaks));
    return streaks.count ? trn_draw_streaks(job, shading, &streaks, film) : TRN_OK;
}
