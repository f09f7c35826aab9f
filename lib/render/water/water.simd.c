// The sea, lakes and rivers: wave normals from noise, reflectance after Schlick's approximation,
// exponential absorption with depth, and surf.
#include "render/sky/shade.h"
#include "render/water/shade.h"

static const float DEEP_SEA[3] = {0.002f, 0.022f, 0.042f},
                   SEA_ABSORPTION[3] = {0.55f, 0.115f, 0.085f}; // halvings per metre

// Each train of waves runs down the wind at the speed of its length. Gusts make some patches rougher than others.
V_INLINE waves wave_slopes(const trn_shading *s, const ray *r, vf exposure) {
    static const float LENGTHS[] = {70, 17, 4.3f, 1.1f, 0.3f}, SLOPES[] = {0.022f, 0.045f, 0.06f, 0.065f, 0.05f},
                       TURNS[][2] = {{1, 0}, {0.92f, 0.39f}, {0.88f, -0.47f}, {0.96f, 0.28f}, {0.8f, -0.6f}};
    const float *direction = s->downwind, clock = (float)s->look->clock, wind = (float)s->look->wind;
    vf along = r->at[0] * direction[0] + r->at[1] * direction[1],
       aside = r->at[1] * direction[0] - r->at[0] * direction[1],
       blur = r->footprint / v_sqrt(v_max(-r->direction[2], v_all(0.004f)));
    vf strength = exposure * (2.2f * wind / (wind + 6)) *
                  (1 + 1.1f * detail_fade(blur, 500) * noise_2d(along * (1.0f / 900), aside * (1.0f / 420), 7).value);
    waves own = {.roughness = v_all(2e-4f)};
    for (int i = 0; i < TRN_COUNT(LENGTHS); i++) {
        vf shown = detail_fade(blur, LENGTHS[i]), steepness = SLOPES[i] * strength;
        own.roughness += (1 - shown * shown) * steepness * steepness;
        if (!v_any(shown > 0))
            continue;
        float c = TURNS[i][0], n = TURNS[i][1], per_metre = 1 / LENGTHS[i];
        noise_sample train =
            noise_2d(1.6f * per_metre * (c * along + n * aside - 1.25f * sqrtf(LENGTHS[i]) * clock),
                     0.7f * per_metre * (c * aside - n * along) + 0.1f * clock * sqrtf(per_metre), (uint32_t)i);
        vf ahead = shown * steepness * (c * train.slope[0] - 0.5f * n * train.slope[1]),
           beside = shown * steepness * (n * train.slope[0] + 0.5f * c * train.slope[1]);
        own.slope[0] += ahead * direction[0] - beside * direction[1];
        own.slope[1] += ahead * direction[1] + beside * direction[0];
        own.height += shown * train.value;
    }
    return own;
}

// The sky and the sun's glitter as the water reflects them. Returns the reflectance.
V_INLINE vf reflect_sky(const trn_shading *s, const ray *r, const waves *w, vf sun, vf sky[3]) {
    // Of waves too small to show, the eye sees more of the sides that face it.
    vf tilt = v_sqrt(w->roughness),
       facing = v_clamp(r->direction[0] * w->slope[0] + r->direction[1] * w->slope[1] - r->direction[2], 0, 1),
       grazing = 1 - v_min(facing + 0.9f * tilt, v_all(1));
    vf reflection[3] = {r->direction[0] - 2 * facing * w->slope[0], r->direction[1] - 2 * facing * w->slope[1],
                        v_abs(r->direction[2] + 2 * facing)};
    vf east = s->light.to_light[0] - r->direction[0], south = s->light.to_light[1] - r->direction[1],
       up = s->light.to_light[2] - r->direction[2] + 1e-3f;
    east = east / up + w->slope[0];
    south = south / up + w->slope[1];
    vf glitter = s->camera.parallel ? v_all(0)
                                    : sun * v_min(0.012f / w->roughness, v_all(8)) *
                                          v_exp2(-(east * east + south * south) / w->roughness);
    reflection[2] += 1.3f * tilt;
    normalise(reflection);
    trn_clear_sky(s, reflection, sky);
    vf clouded[3] = {sky[0], sky[1], sky[2]},
       calm = v_smoothstep(0.09f, 0.02f, tilt) * v_smoothstep(6, 1, r->footprint);
    if (!s->camera.parallel && v_any(calm > 0))
        trn_add_clouds(s, r->at, reflection, 3, clouded);
    EACH(k) sky[k] = v_mix(sky[k], clouded[k], calm) + glitter * s->light.direct[k];
    return 0.02f + 0.9f * (grazing * grazing) * (grazing * grazing) * grazing;
}

// Surf comes in bands toward the shore, and breaks up between them.
V_INLINE vf foam_at(const trn_shading *s, const ray *r, const waves *w, vf depth) {
    vf near_shore = v_smoothstep(1.1f, 0, depth + 0.7f * w->height),
       bands = v_sin_turns(v_min(1.6f * depth, v_all(1e3f)) + 0.17f * (float)s->look->clock + 0.6f * w->height) *
               detail_fade(r->footprint, 6);
    return near_shore * near_shore * v_clamp(0.5f + 0.45f * bands + 5 * w->slope[0], 0, 1) *
           trn_minf(0.3f + 0.12f * (float)s->look->wind, 1);
}

// Turns the ground in the lanes of `is_sea` into the water above it. Lakes have their colour already.
V_INLINE void cover_with_sea(const trn_shading *s, const ray *r, const waves *w, vi is_sea, ground *g) {
    const trn_heightfield *scene = s->scene;
    // An island's floor falls away toward the map's edge, so that the edge does not show.
    vf known;
    if (s->camera.parallel)
        known = v_where(g->inset > -0.5f * trn_maxf(scene->cell_x, scene->cell_y), v_all(1));
    else if (scene->rim > 0)
        known = v_smoothstep(0, 0.3f, fade_at(scene, r->at[0], r->at[1]));
    else
        known = v_smoothstep(0, 0.04f * trn_heightfield_extent(scene), g->inset);
    vf depth = v_clamp(scene->sea - g->height, 0, 1e4f), foam = known * foam_at(s, r, w, depth);
    vf lapping =
        v_where(~is_sea, g->wet * (1 - g->wet)) * v_clamp(0.25f + w->height, 0, 1) * detail_fade(r->footprint, 4);
    EACH(k) {
        vf sea = v_mix(v_mix(v_all(DEEP_SEA[k]), 0.62f * g->own.colour[k], known * v_exp2(-SEA_ABSORPTION[k] * depth)),
                       v_all(0.7f), foam);
        g->own.colour[k] =
            v_select(is_sea, v_select(known > 0, sea, v_all(DEEP_SEA[k])), g->own.colour[k] + 0.5f * lapping);
        g->own.normal[k] = v_select(is_sea, k < 2 ? -w->slope[k % 2] : v_all(1), g->own.normal[k]);
    }
    g->own.sky = v_select(is_sea, v_all(1), g->own.sky);
    g->own.sun = v_select(is_sea, v_select(known > 0, v_mix(v_all(1), g->own.sun, known), v_all(1)), g->own.sun);
    g->own.heat = v_where(~is_sea, g->own.heat);
    g->wet = v_select(is_sea, 1 - v_where(known > 0, foam), g->wet);
}

vf trn_water_nearness(const trn_shading *s, const vf direction[3], vf footprint, vf nearest) {
    (void)footprint, (void)nearest;
    return v_positive(direction[2] *
                      (1 / trn_minf(trn_maxf(s->scene->sea, s->scene->base) - s->camera.eye[2], -0.01f)));
}

void trn_read_water(const trn_shading *s, const all_mips *mips, const ray *r, ground *g, water *own) {
    (void)mips;
    own->waves = wave_slopes(s, r, v_select(own->is_sea, v_all(1), v_all(0.35f)));
    cover_with_sea(s, r, &own->waves, own->is_sea, g);
}

void trn_reflect_in_water(const trn_shading *s, const ray *r, const ground *g, const water *own, vf sun,
                          vf light[TRN_FILM_PLANES]) {
    const waves *w = &own->waves;
    vf sky[3], mirror = light[TRN_FILM_REFLECTANCE] = v_where(own->is_water, g->wet * reflect_sky(s, r, w, sun, sky));
    EACH(k) light[k] = v_select(own->is_water, v_mix(light[k], sky[k], mirror), light[k]);
    light[TRN_FILM_SKY_SHARE] = v_where(own->is_water, mirror * (sky[0] + sky[1] + sky[2]));
    light[TRN_FILM_DISTORTION] = v_where(own->is_water, (w->slope[0] * r->direction[0] + w->slope[1] * r->direction[1] +
                                                         0.12f * v_sqrt(w->roughness) * (r->dither - 0.5f)) *
                                                            v_min(0.05f - 3 * r->direction[2], v_all(0.35f)) *
                                                            (s->camera.focal / (float)s->samples));
}
