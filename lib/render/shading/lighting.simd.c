// Lights a surface by the sun, the sky and fire.
#include "render/shading/lighting.h"
#include "render/flames/shade.h"
#include "render/sky/shade.h"
#include "render/towns/shade.h"

// Light that has gone from leaf to leaf within a crown, as a factor of what one leaf reflects.
static const float WITHIN_CROWN[3] = {0.95f, 1.2f, 0.6f};
// The share of the sunlight that comes down through a closed canopy.
static const float THROUGH_CANOPY[3] = {0.062f, 0.074f, 0.03f};
// The share of the sky's light that the wax on leaves mirrors.
static const float LEAF_SHEEN = 0.011f;

// How much of each source reaches a surface, as factors of its light.
typedef struct {
    vf direct, open;       // the sun, with what the ground throws back of it, and the sky
    vf through, scattered; // the sun through the leaf itself, and by way of others
} exposure;

V_INLINE vf occluded(const trn_shading *s, vf open) {
    return v_positive(1 + (float)s->look->occlusion * (open - 1));
}

V_INLINE exposure expose_solid(const trn_shading *s, const surface *own) {
    vf open = occluded(s, own->sky * (0.35f + 0.65f * own->sky));
    return (exposure){v_positive(dot(own->normal, s->light.to_light)) * own->sun, open};
}

// A leaf that shows by itself is lit from the front or glows from behind. From afar the normal is the crown's, and the
// light wraps around that. Leaves in shade get what their neighbours scatter.
V_INLINE exposure expose_leaves(const trn_shading *s, const ray *r, const surface *own) {
    const float *to_light = s->light.to_light;
    vf facing = dot(own->normal, to_light), toward = v_positive(dot(r->direction, to_light));
    vf single = detail_fade(r->footprint, 0.35f), sun = own->sun * v_smoothstep(0, 0.6f, own->sky + 0.05f);
    vf front = v_positive(v_mix(0.15f + 0.62f * facing, 0.12f + 0.9f * facing, single));
    vf behind = single * 0.55f * v_positive(-facing) + 0.05f + (0.2f + 0.3f * single * toward) * toward;
    vf scattered = (0.05f + 0.09f * to_light[2]) * (0.4f + 0.6f * own->leafy) * (0.15f + 1.25f * own->sky);
    // Needles that show by themselves are lighter than their crown, which hides so many in its shade.
    scattered *= 1 + single * ((1 - own->leafy) + (3.6f - 2.2f * own->leafy) * facing * facing - 0.5f);
    vf open = (0.12f + 1.35f * own->sky * own->sky) * (0.8f + 0.38f * own->normal[2]);
    return (exposure){front * sun, open, own->leafy * behind * sun, scattered};
}

V_INLINE void add_daylight(const trn_shading *s, const ray *r, const surface *own, const shelter *canopy,
                           vf colour[3]) {
    const trn_light *light = &s->light;
    vf sheltered = occluded(s, canopy->sky);
    exposure lit = expose_solid(s, own);
    // What hides the sky is sunlit ground, some of whose light comes back.
    lit.direct += (0.04f + 0.13f * light->to_light[2]) * (1.15f - own->sky * own->normal[2]) * sheltered * sheltered;
    vi is_leaf = own->leafy > 0;
    if (v_any(is_leaf)) {
        exposure leaves = expose_leaves(s, r, own);
        lit = (exposure){v_select(is_leaf, leaves.direct, lit.direct), v_select(is_leaf, leaves.open, lit.open),
                         v_where(is_leaf, leaves.through), v_where(is_leaf, leaves.scattered * sheltered)};
    }
    lit.open *= sheltered;
    vf sunward_side = v_positive(0.3f + own->normal[0] * light->to_sun[0] + own->normal[1] * light->to_sun[1]);
    // What filters through the canopy comes mostly from the sun's side. The outer leaves catch it.
    vf facing = dot(own->normal, light->to_light), wrapped = 0.55f + 0.45f * v_select(is_leaf, v_abs(facing), facing);
    vf filtered = canopy->cover * (0.3f + 1.3f * light->to_light[2]) * (0.15f + 1.7f * wrapped * wrapped);
    filtered *= v_select(is_leaf, own->sky * v_min(own->sky * (5 - 3 * own->leafy), v_all(1.2f)), own->sky);
    vf sheen = v_where(is_leaf, LEAF_SHEEN * v_min(8 * own->colour[1], v_all(1)));
    EACH(k) {
        vf skylight = (light->ambient[k] + 0.14f * (light->afterglow[k] - light->horizon[k]) * sunward_side) * lit.open;
        vf within = 1 + (WITHIN_CROWN[k] - 1) * own->leafy;
        vf by_leaves = TRN_THROUGH_LEAF[k] * lit.through + within * lit.scattered + THROUGH_CANOPY[k] * filtered;
        vf mirrored = sheen * (skylight + light->direct[k] * (0.3f * lit.direct + 0.05f * filtered));
        colour[k] = own->colour[k] * (light->direct[k] * (lit.direct + by_leaves) + skylight) + mirrored;
    }
}

void trn_add_own_light(const trn_shading *s, const ray *r, const surface *own, vf colour[3]) {
    vf fire[3] = {0};
    if (s->flames)
        trn_firelight_at(s, r, own, fire);
    if (s->streets && s->light.night > 0)
        trn_add_lamplight(s, r, own, fire);
    EACH(k)
    colour[k] += own->colour[k] * fire[k] + own->emitted[k] + (float)s->look->glow * 0.5f * emission_of(own->heat, k);
}

// The sun's highlight on ice, wet ground and leaves, from Trowbridge and Reitz's distribution of facets.
void trn_add_highlight(const trn_shading *s, const ray *r, const surface *own, vf colour[3]) {
    const float reflectance = 0.04f;
    vf half[3];
    if (!v_any(own->shine > 0))
        return;
    EACH(k) half[k] = s->light.to_light[k] - r->direction[k];
    normalise(half);
    vf roughness = 0.75f - 0.6f * own->shine, spread = (roughness * roughness) * (roughness * roughness);
    vf along = v_dot(half, own->normal), off = along * along * (spread - 1) + 1;
    vf turned = v_max(dot(half, s->light.to_light), v_all(0.3f));
    vf facets = v_min(4 * own->shine, v_all(1)) * reflectance * spread / (4 * off * off * turned * turned);
    vf highlight = facets * v_positive(dot(own->normal, s->light.to_light)) * own->sun;
    EACH(k) colour[k] += v_where(own->shine > 0, s->light.direct[k] * highlight);
}

// Glass mirrors the sky, and below the horizon less of it.
V_INLINE void add_gloss(const trn_shading *s, const ray *r, const surface *own, vf colour[3]) {
    vf facing = -v_dot(r->direction, own->normal), reflection[3], sky[3];
    EACH(k) reflection[k] = r->direction[k] + 2 * facing * own->normal[k];
    trn_clouded_sky(s, reflection, sky);
    vf mirror = mirrored_share(own, facing) * (0.25f + 0.75f * v_smoothstep(-0.1f, 0.15f, reflection[2]));
    EACH(k) colour[k] += v_where(own->gloss > 0, mirror * sky[k]);
}

void trn_light_surface(const trn_shading *s, const ray *r, const surface *own, const shelter *canopy, vf colour[3]) {
    if (s->scene->false_colour) {
        exposure lit = expose_solid(s, own);
        vf relief = 0.6f + 0.4f * v_min(lit.direct * (1 / s->light.to_light[2]), v_all(1.2f));
        EACH(k) colour[k] = own->colour[k] * relief * (0.8f + 0.2f * lit.open);
        return;
    }
    add_daylight(s, r, own, canopy, colour);
    trn_add_own_light(s, r, own, colour);
    trn_add_highlight(s, r, own, colour);
    if (v_any(own->gloss > 0))
        add_gloss(s, r, own, colour);
}
