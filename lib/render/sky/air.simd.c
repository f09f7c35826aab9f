// The air between the eye and the land: haze, fog, and veils of rain and snow. Also the clouds' shadows.
#include "render/sky/cloud_field.h"
#include "render/sky/shade.h"

// The share of the sun that gets through a cloud.
static const float THROUGH_CLOUD = 0.22f;

// How far inside a cloud the light passes at a height above the base.
V_INLINE vf inside_at_height(const trn_shading *s, const ray *r, float height, vf place[3]) {
    const trn_cloud_layer *layer = &s->sky->clouds;
    const float *to_light = s->light.to_light;
    place[2] = v_max(r->at[2] - layer->base, v_all(height));
    vf distance = (layer->base + place[2] - r->at[2]) * (1 / trn_maxf(to_light[2], TRN_LOWEST_SHADOW_RISE));
    for (int k = 0; k < 2; k++)
        place[k] = v_clamp(r->at[k] + to_light[k] * distance + layer->offset[k], -1e9f, 1e9f);
    return dome_at(outline_at(layer, place), place[2]);
}

vf trn_cloud_shadow(const trn_shading *s, const ray *r) {
    // In metres: half the width of a shadow's edge, and the most that billows add to a cloud.
    const float softness = 75, reach = (1 - TRN_MEAN_BILLOW) * (TRN_BILLOW_HEIGHTS[0] + TRN_BILLOW_HEIGHTS[1]);
    if (!s->sky || !s->sky->clouds.tables || !s->look->shadows)
        return v_all(1);
    const trn_cloud_layer *layer = &s->sky->clouds;
    // Under a sky that is closing, the last gaps dim, or the sun would go out in an instant.
    vf shade = layer->overcast * layer->overcast * v_smoothstep(TRN_SHADOW_HEIGHT, 0, r->at[2] - layer->base);
    // Shadows end where the clouds do, but for a camera that looks down from afar.
    vf shown = v_smoothstep(TRN_FARTHEST_CLOUD, 0.6f * TRN_FARTHEST_CLOUD, r->distance * (1 - v_abs(r->direction[2])));
    if (!v_any(shown > 0))
        return 1 - (1 - THROUGH_CLOUD) * shade;
    vf low[3], high[3];
    vf inside = inside_at_height(s, r, TRN_SHADOW_HEIGHT, low);
    // Under a low sun a tall cloud also shades with its side.
    if (layer->side_shading > 0)
        inside = v_max(inside, inside_at_height(s, r, 4 * TRN_SHADOW_HEIGHT, high) -
                                   TRN_WIDEST_HEAP * (1 - layer->side_shading));
    vi is_near = inside > -reach - softness;
    if (v_any(is_near)) {
        inside += billow_at(layer, low, 0) + billow_at(layer, low, 1);
        shade = v_max(v_where(is_near, shown * v_smoothstep(-softness, softness, inside)), shade);
    }
    return 1 - (1 - THROUGH_CLOUD) * shade;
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

// The optical depth of rain and snow along the ray, in halvings. They fall below the clouds, in drifting curtains.
V_INLINE vf veil_along(const trn_shading *s, const ray *r) {
    const trn_cloud_layer *layer = &s->sky->clouds;
    const float headroom = layer->base - s->camera.eye[2];
    vf rise = r->direction[2], distance = v_select(r->hits, r->distance, v_all(1e5f));
    if (headroom > 0)
        distance = v_min(distance, headroom / v_max(rise, v_all(1e-6f)));
    else
        distance = v_positive(distance - headroom / v_min(rise, v_all(-1e-6f)));
    // The curtains are as they would be this many metres away, and lean as the drops do.
    const float far = 2500, lean = (float)s->look->wind / ((float)s->look->wind + 12);
    vf place[2];
    for (int k = 0; k < 2; k++)
        place[k] = (r->direction[k] + rise * lean * s->downwind[k]) * far +
                   (s->camera.eye[k] + layer->offset[k] + layer->laps[k]);
    vf curtains = noise_2d(place[0] * (1.0f / 700), place[1] * (1.0f / 700), 31).value +
                  0.4f * noise_2d(place[0] * (1.0f / 150), place[1] * (1.0f / 150), 32).value;
    // The eye still makes out the clouds overhead, so the veil is thinned there.
    vf thinned = 1 - 0.8f * v_smoothstep(0.01f, 0.2f, rise);
    return s->sky->veil * thinned * distance * (1 + 0.9f * curtains * v_smoothstep(0, far, distance));
}

// Blue scatters first, so far hills turn blue before they fade into the horizon. Returns what is left of the green.
vf trn_add_aerial_perspective(const trn_shading *s, const ray *r, vf colour[3]) {
    static const float SCATTER[3] = {0.72f, 1, 1.4f};
    const trn_light *light = &s->light;
    vf left = v_exp2(-s->haze * v_where(r->hits, r->distance)), horizon[3], lost = 1 - left;
    // Near air shows the sky's blue, and only far air the horizon's glow.
    trn_clear_sky(s, (vf[]){r->direction[0], r->direction[1], 0.16f * left * left}, horizon);
    vf clear = s->fog > 0 ? v_exp2(-fog_along(s, r)) : v_all(1);
    for (int k = 0; k < 3 && s->fog > 0; k++)
        colour[k] = v_mix(0.5f * horizon[k] + 0.5f * light->ambient[k] + 0.12f * light->direct[k], colour[k], clear);
    EACH(k) colour[k] = v_mix(colour[k], horizon[k], lost * (1 + (SCATTER[k] - 1) * left));
    if (s->sky && s->sky->veil > 0) {
        vf unveiled = v_exp2(-veil_along(s, r));
        EACH(k) colour[k] = v_mix(v_all(s->sky->veil_colour[k]), colour[k], unveiled);
        clear *= unveiled;
    }
    return s->sky ? left * clear * trn_add_near_clouds(s, r, colour) : left * clear;
}
