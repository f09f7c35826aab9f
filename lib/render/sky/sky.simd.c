// The sky, its clouds and stars, and the air between the eye and the land.
#include "render/sky/shade.h"

// In metres: the clouds' height above the highest ground, and the width of the largest.
static const float CLOUD_HEIGHT = 2200, CLOUD_SIZE = 3200;

// From 0 opposite to the sun to 1 under it.
V_INLINE vf sunward(const trn_shading *s, const vf direction[3]) {
    vf side = 0.5f + 0.5f * (direction[0] * s->light.to_sun[0] + direction[1] * s->light.to_sun[1]);
    side *= side;
    return side * (0.35f + 0.65f * side * side);
}

void trn_clear_sky(const trn_shading *s, const vf direction[3], vf colour[3]) {
    const trn_light *light = &s->light;
    vf low = v_exp2(-5.2f * v_positive(direction[2])), side = sunward(s, direction),
       halo = v_positive(dot(direction, light->to_light));
    halo *= halo;
    halo *= halo;
    halo *= halo;
    halo *= halo;
    halo = 0.05f * halo + 0.2f * (halo * halo) * (halo * halo) * (halo * halo);
    // The afterglow reaches highest in red, and the haze of the horizon reaches above it.
    vf lows[] = {low * low, low * low * (0.3f + 0.7f * low), low * low * low}, haze = low * (0.35f + 0.65f * low * low);
    EACH(k)
    colour[k] = light->zenith[k] + (light->horizon[k] - light->zenith[k]) * haze +
                (light->afterglow[k] - light->horizon[k]) * side * lows[k] + light->direct[k] * halo;
}

// How far a place is inside a cloud, with `octaves` of detail. `toward` gets how fast that grows toward the light.
V_INLINE vf cloud_depth(const trn_shading *s, vf east, vf south, vf blur, int octaves, vf *toward) {
    float drift = 2 * (float)(s->look->wind * s->look->clock), size = 1, weight = 1;
    vf x = (east - drift * s->downwind[0]) * (1 / CLOUD_SIZE), y = (south - drift * s->downwind[1]) * (1 / CLOUD_SIZE),
       depth = v_all(1.1f * s->clouds - 0.55f);
    *toward = v_all(0);
    for (int octave = 0; octave < octaves; octave++, size *= 2.3f, weight *= 0.52f) {
        vf shown = weight * detail_fade(blur, CLOUD_SIZE / size);
        if (!v_any(shown > 0))
            break;
        noise_sample own =
            noise_2d(size * (0.8f * x + 0.6f * y) + 7, size * (0.8f * y - 0.6f * x) + 3, (uint32_t)octave);
        depth += shown * own.value;
        *toward += shown * (own.slope[0] * (0.8f * s->light.to_sun[0] + 0.6f * s->light.to_sun[1]) +
                            own.slope[1] * (0.8f * s->light.to_sun[1] - 0.6f * s->light.to_sun[0]));
    }
    return depth;
}

void trn_add_clouds(const trn_shading *s, const vf from[3], const vf direction[3], int octaves, vf colour[3]) {
    const trn_light *light = &s->light;
    vi is_up = direction[2] > 0.004f;
    if (s->clouds == 0 || !v_any(is_up))
        return;
    // The layer curves down toward the horizon, as the earth does.
    vf steepness = v_positive(direction[2]) + 0.05f,
       distance = v_max(s->scene->highest + CLOUD_HEIGHT - from[2], v_all(0.8f * CLOUD_HEIGHT)) / steepness, toward;
    vf depth = cloud_depth(s, from[0] + direction[0] * distance, from[1] + direction[1] * distance,
                           distance * ((float)s->samples / s->camera.focal) / steepness, octaves, &toward);
    vf cover = v_where(is_up, v_smoothstep(0, 0.26f, depth) * v_smoothstep(0.004f, 0.13f, direction[2]));
    vf lit = v_clamp(0.82f - 0.3f * toward - 1.15f * depth, 0.06f, 1) * (0.62f + 0.5f * sunward(s, direction));
    EACH(k)
    colour[k] = v_mix(colour[k], 0.55f * light->ambient[k] + 0.2f * light->horizon[k] + lit * light->cloud[k], cover);
}

vf trn_cloud_shadow(const trn_shading *s, const ray *r) {
    if (s->clouds <= 0.4f)
        return v_all(1);
    const float *to_light = s->light.to_light;
    vf distance = (s->scene->highest + CLOUD_HEIGHT - r->at[2]) / (to_light[2] + 0.05f), toward;
    return 1 - trn_minf(5 * (s->clouds - 0.4f), 0.85f) *
                   v_smoothstep(0, 0.25f,
                                cloud_depth(s, r->at[0] + to_light[0] * distance, r->at[1] + to_light[1] * distance,
                                            r->footprint, 3, &toward));
}

// Each cell of a grid in space holds one star or none.
V_INLINE vf stars(const trn_shading *s, const vf direction[3]) {
    const float cells = 130, pixel = trn_maxf(cells * (float)s->samples / s->camera.focal, 0.05f);
    vf squared = v_all(0);
    vu code = {0};
    EACH(k) {
        vf place = direction[k] * cells + 0.0f, cell = v_floor(place);
        squared += (place - cell - 0.5f) * (place - cell - 0.5f);
        code = code * 521 + (vu)v_to_int(cell);
    }
    vf variate = v_uniform(v_hash((vi)code, vi_all(0), 0)), bright = v_positive(8 * variate - 7);
    return (0.15f + bright * bright * bright) * v_where(bright > 0, v_exp2(squared * (-1.6f / (pixel * pixel)))) *
           v_smoothstep(0.02f, 0.3f, direction[2]);
}

// 1 inside a disc of that radius in radians, with an edge that is a pixel wide.
V_INLINE vf disc(const trn_shading *s, const vf direction[3], const float centre[3], float radius) {
    vf squared = v_all(0);
    EACH(k) squared += (direction[k] - centre[k]) * (direction[k] - centre[k]);
    return v_clamp((radius - v_sqrt(squared)) * (s->camera.focal / (float)s->samples) + 0.5f, 0, 1);
}

void trn_whole_sky(const trn_shading *s, const vf direction[3], vf colour[3]) {
    const trn_light *light = &s->light;
    vf sun = disc(s, direction, light->to_sun, 0.008f) +
             0.03f * v_exp2(2500 * v_min(dot(direction, light->to_sun) - 1, v_all(0))),
       lights = v_all(0);
    trn_clear_sky(s, direction, colour);
    if (light->night > 0) {
        vf moon = disc(s, direction, light->to_moon, 0.011f);
        lights = light->night *
                 v_mix(1.3f * light->night * stars(s, direction),
                       1.3f + 1.1f * noise_3d(210 * direction[0], 210 * direction[1], 210 * direction[2]).value, moon);
    }
    EACH(k) colour[k] += sun * light->sun_disc[k] + lights;
    trn_add_clouds(s, (vf[]){v_all(s->camera.eye[0]), v_all(s->camera.eye[1]), v_all(s->camera.eye[2])}, direction, 6,
                   colour);
}

// The optical depth of fog along the ray, in halvings of the light. Fog thins exponentially above the lowest ground.
V_INLINE vf fog_along(const trn_shading *s, const ray *r) {
    float floor = trn_maxf(s->scene->sea, s->scene->lowest), per_metre = 1 / s->fog_height;
    vf from = v_all(trn_maxf(s->camera.eye[2] - floor, 0) * per_metre),
       distance = v_select(r->hits, r->distance, v_all(1e6f)),
       to = v_positive(from + r->direction[2] * distance * per_metre);
    vf apart = v_max(v_abs(to - from), v_all(0.01f)),
       mean = v_exp2(-v_min(from, to)) * (1 - v_exp2(-apart)) / (0.6931f * apart);
    return s->fog * distance * mean *
           (1 + v_where(r->hits, 1.3f * detail_fade(r->footprint, 400) *
                                     noise_2d(r->at[0] * (1.0f / 500), r->at[1] * (1.0f / 500), 9).value));
}

// Blue scatters first, so far hills turn blue before they fade into the horizon. Returns what is left of the green.
vf trn_add_aerial_perspective(const trn_shading *s, const ray *r, vf colour[3]) {
    static const float SCATTER[3] = {0.72f, 1, 1.4f};
    vf left = v_exp2(-s->haze * v_where(r->hits, r->distance)), horizon[3], lost = 1 - left;
    // Near air shows the sky's blue, and only far air the horizon's glow.
    trn_clear_sky(s, (vf[]){r->direction[0], r->direction[1], 0.16f * left * left}, horizon);
    vf clear = s->fog > 0 ? v_exp2(-fog_along(s, r)) : v_all(1);
    if (s->fog > 0)
        EACH(k)
    colour[k] = v_mix(0.5f * horizon[k] + 0.5f * s->light.ambient[k] + 0.12f * s->light.direct[k], colour[k], clear);
    EACH(k) colour[k] = v_mix(colour[k], horizon[k], lost * (1 + (SCATTER[k] - 1) * left));
    return left * clear;
}

void trn_add_weather(const trn_shading *s, const ray *r, surface *own) {
    (void)s, (void)r, (void)own;
}
