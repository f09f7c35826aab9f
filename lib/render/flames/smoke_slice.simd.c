// A slice of smoke. The puffs add up to a smooth field, from which cellular noise carves billows. The gradient of what
// is left tells how much smoke lies toward the sun near by, and the shadow map how much lies farther off.
#include "render/flames/slice.h"

// The slopes are those of the extinction, toward the sun and upward, for each size of the class. The rest are weighted
// by the extinction; the first of them is that in the middle of a puff.
enum { EXTINCTION, SUN_SLOPE, UP_SLOPE, PEAK, RED, BLUE, HEAT, FIRELIGHT };
enum { OCTAVES = 3 };

// For each octave: its billows in the size of the class, how deeply it carves, and how fast it moves.
static const float FEATURES[OCTAVES] = {1.15f, 2.9f, 7}, CARVING[OCTAVES] = {0.85f, 0.48f, 0.24f},
                   PACES[OCTAVES] = {1, 1.06f, 0.95f};
// The mean squared distance to the middle of a billow.
static const float MEAN_CREVICE = 0.28f;

// In sizes of the class: the deviation of the swirls that bend the puffs out of shape.
static const float SWIRL = 0.14f;

V_INLINE vf squared_length(const vf v[3]) {
    return v[0] * v[0] + v[1] * v[1] + v[2] * v[2];
}

// Clears the sums. Until the slice is lit, its channels hold the swirled places, and a noise for the density.
static void swirl(slice *own) {
    octave swirls = octave_of(own, 1.5f, 1.1f, 0.85f);
    for (int32_t node = 0; node < own->nodes; node += LANES) {
        vf at[3], noise[4] = {0};
        EACH(k) at[k] = v_load(own->at[k] + node);
        if (own->is_cut[node / LANES])
            read_noise(own->flames->noise->swirls, &swirls, at, 4, noise);
        EACH(k) v_store(own->channels[k] + node, at[k] + noise[k] * (SWIRL * own->class->size / TRN_SWIRL_STEPS));
        v_store(own->channels[3] + node, noise[3] * (1.0f / TRN_SWIRL_STEPS));
        V_UNROLL for (int i = 0; i < SLICE_SUMS; i++) v_store(own->sums[i] + node, v_all(0));
    }
}

V_INLINE void add_puff(slice *own, const trn_blob blob, int32_t first, int32_t end) {
    const float *to_light = own->flames->shading->light.to_light;
    float steepness = -2 * blob.puff.extinction * blob.per_radius * own->class->size;
    for (int32_t node = first; node < end; node += LANES) {
        vf way[3], unswirled[3];
        EACH(k) way[k] = (v_load(own->channels[k] + node) - blob.at[k]) * blob.per_radius;
        // No swirl may take it out of its bounds.
        EACH(k) unswirled[k] = v_load(own->at[k] + node) - blob.at[k];
        vf room = 3 - squared_length(unswirled) * (3 / (blob.reach * blob.reach));
        vf inside = v_where(vi_ramp() < end - node, v_positive(v_min(1 - squared_length(way), room)));
        if (!v_any(inside > 0))
            continue;
        vf extinction = inside * blob.puff.extinction, slope = steepness * v_min(3 * inside, v_all(1));
        add_to(own->sums[PEAK] + node, extinction * blob.puff.extinction);
        add_to(own->sums[SUN_SLOPE] + node, slope * dot(way, to_light));
        add_to(own->sums[UP_SLOPE] + node, slope * way[2]);
        add_to(own->sums[EXTINCTION] + node, extinction);
        add_to(own->sums[RED] + node, extinction * blob.puff.red);
        add_to(own->sums[BLUE] + node, extinction * blob.puff.blue);
        add_to(own->sums[HEAT] + node, extinction * blob.puff.heat);
        add_to(own->sums[FIRELIGHT] + node, extinction * blob.puff.firelight);
    }
}

typedef struct {
    octave billows[OCTAVES];
    float shares[OCTAVES];  // which fade before they would alias
    float to_sun[3], up[3]; // along the axes of the table
} smoke_octaves;

typedef struct {
    vf at[3];
    vf body;    // how far inside the carved smoke
    vf crevice; // how much the noise has carved, of which the mean is 0
    vf sun_slope, up_slope;
    vf extinction, thickness; // the second is from 0 for a haze to 1 for what is opaque
} smoke_sample;

V_INLINE void carve(const slice *own, const smoke_octaves *octaves, int32_t node, smoke_sample *smoke) {
    const trn_flame_noise *tables = own->flames->noise;
    vf smooth = v_load(own->sums[EXTINCTION] + node), noise[4], at[3];
    // The field is measured against the densest puffs there, so that they keep their shape inside a haze.
    vf peak = v_load(own->sums[PEAK] + node) / (smooth + 1e-20f), per_field = 1 / (peak + 0.45f * smooth + 1e-20f);
    vf depth = peak * own->class->size;
    smoke->thickness = depth / (depth + 0.25f);
    smoke->sun_slope = v_load(own->sums[SUN_SLOPE] + node) * per_field;
    smoke->up_slope = v_load(own->sums[UP_SLOPE] + node) * per_field;
    smoke->crevice = v_all(0);
    // Thin smoke is drawn out into wisps, and thick smoke keeps its billows round.
    EACH(k) at[k] = v_mix(v_load(own->channels[k] + node), smoke->at[k], smoke->thickness * smoke->thickness);
    for (int i = 0; i < OCTAVES && octaves->shares[i] > 0; i++) {
        float carving = octaves->shares[i] * CARVING[i], steepness = 2 * carving * FEATURES[i] / TRN_BILLOW_STEPS;
        read_noise(tables->billows, &octaves->billows[i], at, 4, noise);
        smoke->crevice += carving * (noise[3] * (1.0f / TRN_BILLOW_STEPS) - MEAN_CREVICE);
        smoke->sun_slope -= steepness * dot(noise, octaves->to_sun);
        smoke->up_slope -= steepness * dot(noise, octaves->up);
    }
    smoke->body = 1.25f * smooth * per_field - 0.36f - smoke->crevice;
    smoke->body -= 0.22f * (1 - smoke->thickness) * v_abs(v_load(own->channels[3] + node));
    vf edge = v_clamp(smoke->body / (0.7f - 0.6f * smoke->thickness), 0, 1);
    smoke->extinction = v_mix(smooth, peak, 0.35f * smoke->thickness) * edge * edge * (3 - 2 * edge) *
                        v_max(1.9f - 3 * smoke->crevice, v_all(0.3f));
}

// The share of the sun that comes to the eye from there, with what is scattered more than once.
V_INLINE vf sunlight_on(const slice *own, const smoke_sample *smoke) {
    const float *to_light = own->flames->shading->light.to_light, *eye = own->flames->camera.eye;
    float size = own->class->size;
    vf beyond[3];
    EACH(k) beyond[k] = smoke->at[k] + (eye[k] + 0.8f * size * to_light[k]);
    vf way_out = v_clamp(0.3f + 0.3f * smoke->body + 0.22f * smoke->sun_slope, 0, 0.9f);
    vf near = 4.5f * way_out * smoke->thickness * (0.3f + smoke->thickness);
    vf through = v_exp2(-0.25f * (near + 2.5f * trn_smoke_toward_sun(own->flames, beyond)));
    vf direct = (through * through) * (through * through);
    // Thin smoke shines against the light.
    vf distance = v_sqrt(squared_length(smoke->at));
    vf forward = own->flames->camera.parallel ? v_all(0) : v_positive(dot(smoke->at, to_light) / distance);
    forward *= forward;
    return direct * (0.62f + 0.9f * forward * forward) + 0.1f * through;
}

V_INLINE void light_smoke(const slice *own, int32_t node, const smoke_sample *smoke, vf colour[3]) {
    const trn_shading *s = own->flames->shading;
    vf per_weight = 1 / (v_load(own->sums[EXTINCTION] + node) + 1e-20f), albedo[3];
    albedo[0] = v_load(own->sums[RED] + node) * per_weight;
    albedo[2] = v_load(own->sums[BLUE] + node) * per_weight;
    albedo[1] = 0.55f * albedo[0] + 0.45f * albedo[2];
    vf sun = sunlight_on(own, smoke), facing_down = smoke->up_slope / v_sqrt(smoke->up_slope * smoke->up_slope + 2);
    vf open =
        v_mix(v_all(1), v_clamp(0.62f - 0.35f * facing_down - 0.9f * smoke->crevice, 0.15f, 1.1f), smoke->thickness);
    vf fire = v_load(own->sums[FIRELIGHT] + node) * per_weight;
    fire = 0.5f * fire / (1 + 0.16f * fire) *
           v_positive(0.36f + smoke->thickness * (0.6f * facing_down - 0.5f * smoke->crevice));
    // Sunlit ground below takes the blue out of the shade.
    float ground = 0.05f * s->light.to_light[2];
    // The night's light is brighter than in nature, which would make smoke look like cloud.
    float dimming = 1 - 0.6f * s->light.night;
    EACH(k) {
        vf around = (s->light.ambient[k] + ground * s->light.direct[k]) * open;
        colour[k] = albedo[k] * (dimming * (s->light.direct[k] * sun + around) + TRN_FIRELIGHT_COLOUR[k] * fire);
    }
    // A fireball cools from its skin inward, so its crevices glow longest.
    vf heat = v_load(own->sums[HEAT] + node) * per_weight;
    if (!v_any(heat > 0))
        return;
    vf margin = heat - 0.62f + 1.5f * smoke->crevice + 0.45f * smoke->body + 0.14f * v_load(own->channels[3] + node);
    heat = v_clamp(2.6f * margin, 0, 1) * v_min(4 * heat, v_all(1)) *
           v_clamp(0.3f + 0.55f * margin + 0.15f * heat, 0, 1.8f);
    EACH(k) colour[k] += (float)s->look->glow * emission_of(heat, k);
}

bool trn_slice_smoke(slice *own) {
    smoke_octaves octaves;
    vi shows = {0};
    for (int i = 0; i < OCTAVES; i++) {
        octaves.billows[i] = octave_of(own, FEATURES[i], 1, PACES[i]);
        octaves.shares[i] = trn_ease(3 + 3 * (float)i, 6 + 5 * (float)i, own->pixels / FEATURES[i]);
    }
    for (int k = 0; k < 3; k++) {
        const float *axis = octaves.billows[0].axes[k], *to_light = own->flames->shading->light.to_light;
        float per_length = own->class->size / (TRN_NOISE_FEATURE * FEATURES[0]);
        octaves.to_sun[k] = per_length * (axis[0] * to_light[0] + axis[1] * to_light[1] + axis[2] * to_light[2]);
        octaves.up[k] = per_length * axis[2];
    }
    swirl(own);
    for (const cut *part = own->cuts; part < own->cuts + own->cut_count; part++)
        for (int32_t run = part->first; run < part->end; run += part->step)
            add_puff(own, *part->blob, run, run + part->length);
    for (int32_t node = 0; node < own->nodes; node += LANES) {
        vf opacity = v_all(0), colour[3] = {0};
        vi is_inside = v_load(own->sums[EXTINCTION] + node) > 0;
        if (v_any(is_inside)) {
            smoke_sample smoke;
            EACH(k) smoke.at[k] = v_load(own->at[k] + node);
            carve(own, &octaves, node, &smoke);
            opacity = v_where(is_inside, v_positive(1 - v_exp2(-1.4427f * own->class->spacing * smoke.extinction)));
            if (v_any(opacity > 0))
                light_smoke(own, node, &smoke, colour);
        }
        shows |= opacity > 0;
        EACH(k) v_store(own->channels[k] + node, v_where(opacity > 0, colour[k] * opacity));
        v_store(own->channels[SMOKE_OPACITY] + node, opacity);
    }
    return v_any(shows);
}
