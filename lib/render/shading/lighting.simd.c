// Lights a surface by the sun, the sky and fire, with shadows from the shadow maps.
#include "render/shading/lighting.h"
#include "render/flames/shade.h"
#include "render/sky/shade.h"

// The share of the light that gets past the props, from the finest map that holds the place. The farther the prop, the
// softer its shadow.
vf trn_prop_shadow(const trn_shading *s, const ray *r, const surface *own) {
    const trn_shadow_maps *maps = &s->shadows;
    vf x = v_all(-1), y = v_all(-1), nearness = v_all(0), texel = v_all(1), texels[4],
       last = v_all((float)maps->side - 8);
    vi first = {0};
    for (int i = 0; i < maps->count; i++) {
        const trn_camera *camera = &maps->cameras[i];
        vf from[3];
        EACH(k) from[k] = r->at[k] - camera->eye[k] + own->normal[k] * (1 / camera->focal);
        vf across = camera->centre_x + camera->focal * dot(from, camera->right),
           down = camera->centre_y + camera->focal * dot(from, camera->down),
           margin = i ? 8 + 0.06f * (float)maps->side * r->dither : v_all(7);
        vi inside = (v_min(across, down) > margin) & (v_max(across, down) < last - margin);
        x = v_select(inside, across, x);
        y = v_select(inside, down, y);
        texel = v_select(inside, v_all(1 / camera->focal), texel);
        nearness = v_select(inside, camera->near - dot(from, camera->forward), nearness);
        first = vi_select(inside, vi_all(i * maps->side * maps->side), first);
    }
    vi mapped = r->hits & (x > 0);
    if (!v_any(mapped))
        return v_all(1);
    x = v_select(mapped, x, v_all(8));
    y = v_select(mapped, y, v_all(8));
    nearness += 1.2f * texel + 0.02f;
    vf gap = v_gather(maps->nearness, first + v_to_int(y) * maps->side + v_to_int(x)) - nearness,
       spread = v_clamp(0.004f * gap / texel, 0.3f, 2.5f);
    x += spread * v_sin_turns(r->dither) - 0.5f;
    y += spread * v_sin_turns(r->dither + 0.25f) - 0.5f;
    texel_spot spot = {.across = x - v_floor(x), .down = y - v_floor(y)};
    vi upper = first + v_to_int(y) * maps->side + v_to_int(x);
    vi_store(spot.upper, upper);
    vi_store(spot.lower, upper + maps->side);
    gather_texels(maps->nearness, &spot, texels);
    // Some light gets through the first metres of a crown.
    V_UNROLL for (int k = 0; k < 4; k++) texels[k] =
        v_clamp(1 - (texels[k] - nearness) / (0.3f * texel + own->leafy * (1.2f + texel)), 0, 1);
    return v_select(mapped, blend_texels(&spot, texels), v_all(1));
}

V_INLINE void light_surface(const trn_shading *s, const ray *r, const surface *own, vf colour[3]) {
    static const float THROUGH_LEAF[3] = {1.1f, 1, 0.5f};
    const trn_light *light = &s->light;
    vf facing = dot(own->normal, light->to_light),
       direct = v_positive(v_mix(facing, 0.15f + 0.6f * facing, own->leafy)) * own->sun,
       open = v_positive(1 + (float)s->look->occlusion * (own->sky * (0.35f + 0.65f * own->sky) - 1));
    if (s->scene->false_colour) {
        vf shade = (0.6f + 0.4f * v_min(direct * (1 / light->to_light[2]), v_all(1.2f))) * (0.8f + 0.2f * open);
        EACH(k) colour[k] = own->colour[k] * shade;
        return;
    }
    open = v_mix(open, (0.08f + 1.35f * own->sky * own->sky) * (0.72f + 0.38f * own->normal[2]), own->leafy);
    // What hides the sky is sunlit ground, some of whose light comes back.
    vf bounce = (0.04f + 0.13f * light->to_light[2]) * (1.15f - own->sky * own->normal[2]),
       through = own->leafy * own->sun * (0.05f + 0.3f * v_positive(dot(r->direction, light->to_light)));
    vf fire[3] = {0},
       sunward_side = v_positive(0.3f + own->normal[0] * light->to_sun[0] + own->normal[1] * light->to_sun[1]);
    if (s->flames)
        trn_firelight_at(s, r, own, fire);
    EACH(k) {
        vf skylight = (light->ambient[k] + 0.14f * (light->afterglow[k] - light->horizon[k]) * sunward_side) * open;
        colour[k] =
            own->colour[k] * (light->direct[k] * (direct + bounce + THROUGH_LEAF[k] * through) + skylight + fire[k]) +
            own->emitted[k] + (float)s->look->glow * 0.5f * emission_of(own->heat, k);
    }
}

// The sun's highlight on ice and wet ground, from Trowbridge and Reitz's distribution of facets.
V_INLINE void add_highlight(const trn_shading *s, const ray *r, const surface *own, vf colour[3]) {
    const float reflectance = 0.04f;
    vf gloss = own->shine, half[3], along = v_all(0);
    if (!v_any(gloss > 0))
        return;
    EACH(k) half[k] = s->light.to_light[k] - r->direction[k];
    normalise(half);
    EACH(k) along += half[k] * own->normal[k];
    vf roughness = 0.75f - 0.6f * gloss, spread = (roughness * roughness) * (roughness * roughness),
       off = along * along * (spread - 1) + 1, turned = v_max(dot(half, s->light.to_light), v_all(0.3f));
    vf highlight = v_min(4 * gloss, v_all(1)) * reflectance * spread / (4 * off * off * turned * turned) *
                   v_positive(dot(own->normal, s->light.to_light)) * own->sun;
    EACH(k) colour[k] += v_where(gloss > 0, s->light.direct[k] * highlight);
}

// Glass mirrors the sky, and more so from aside (Schlick's approximation).
V_INLINE void add_gloss(const trn_shading *s, const ray *r, const surface *own, vf colour[3]) {
    vf facing = v_all(0), reflection[3], sky[3];
    EACH(k) facing -= r->direction[k] * own->normal[k];
    EACH(k) reflection[k] = r->direction[k] + 2 * facing * own->normal[k];
    trn_clear_sky(s, reflection, sky);
    vf grazing = v_clamp(1 - facing, 0, 1),
       mirror = own->gloss * (1 + 8 * (grazing * grazing) * (grazing * grazing) * grazing);
    mirror *= 0.25f + 0.75f * v_smoothstep(-0.1f, 0.15f, reflection[2]);
    EACH(k) colour[k] += v_where(own->gloss > 0, v_min(mirror, v_all(1)) * sky[k]);
}

void trn_light_surface(const trn_shading *s, const ray *r, const surface *own, vf colour[3]) {
    light_surface(s, r, own, colour);
    add_highlight(s, r, own, colour);
    if (v_any(own->gloss > 0))
        add_gloss(s, r, own, colour);
}
