// The surface of a boulder: mottled and stained rock with grain, the steps that flakes have left, cracks, crusts of
// lichen on its upper side, and damp and soil toward its foot. All are noise in its own axes, in metres.
#include "render/solids/surfaces.h"

// By the sizes of their features.
typedef struct {
    noise_sample broad, lumps, pits, rough, grain;
} stone_noise;

// A step of relief along each contour of the noise. Returns which terrace it is on, as a chance from -0.5 to 0.5.
V_INLINE vf add_flakes(const solid_place *place, const noise_sample *noise, vf ragged, float metres,
                       solid_surface *found) {
    vf levels = 3.2f * (noise->value + ragged) + 8, level = v_floor(levels);
    vf fade = detail_fade(place->footprint, 0.35f * metres);
    vf riser = thin_line(levels - level, v_all(0.16f), place->footprint * (3 / metres));
    add_bump(found, noise, fade * (1.5f * riser - 0.22f));
    found->open *= 1 - 0.25f * fade * riser;
    return fade * (v_uniform(v_hash(v_to_int(level), vi_all(0), 3)) - 0.5f);
}

// Joints are planes that wander a little, and each is open for a part of its length. Returns how dark they make it.
V_INLINE vf add_cracks(const solid_place *place, const stone_noise *n, solid_surface *found) {
    static const float ACROSS[2][3] = {{0.3f, -0.25f, 0.92f}, {0.85f, 0.45f, -0.27f}}, SPACINGS[2] = {0.62f, 1.05f};
    vf dark = v_all(0);
    for (int i = 0; i < 2; i++) {
        vf wander = 0.2f * n->broad.value + 0.09f * n->lumps.value + 0.035f * n->pits.value + 0.01f * n->rough.value;
        vf count = v_clamp((dot(place->pattern, ACROSS[i]) + wander) / SPACINGS[i], -1e6f, 1e6f) + 0.0f;
        vf whole = v_floor(count), own = v_uniform(v_hash(v_to_int(whole), vi_all(i), 7));
        vf distance = (count - whole - 0.25f - 0.5f * own) * SPACINGS[i];
        vf gaping =
            v_smoothstep(0, 0.4f, (i ? -1.0f : 1.0f) * n->broad.value + 0.3f * n->lumps.value + 0.4f * own - 0.2f);
        vf lips = gaping * thin_line(distance, v_all(0.03f), place->footprint);
        EACH(k) found->bump[k] += ACROSS[i][k] * 0.9f * v_select(distance > 0, lips, -lips);
        vf width = gaping * 0.009f * (1 + n->pits.value);
        dark = v_max(dark, v_min(1.3f * thin_line(distance, width, place->footprint) + 0.2f * lips, v_all(1)));
    }
    return dark;
}

// Round crusts that merge where they are many: a pale one, a yellow-green one, and black dots.
V_INLINE void add_lichen(const solid_place *place, const stone_noise *n, solid_surface *found) {
    static const float PALE[3] = {0.3f, 0.32f, 0.26f}, YELLOW[3] = {0.24f, 0.21f, 0.06f};
    static const float BLACK[3] = {0.04f, 0.04f, 0.035f};
    vf favoured = 0.14f * place->normal[2] + 0.5f * n->broad.value + 0.2f * place->chance - 0.05f;
    vf spots = 0.6f * trn_solid_noise(place, 0.055f, 1).value;
    vf frayed = 0.3f * n->rough.value + 0.2f * n->grain.value;
    vf pale = spots + 0.5f * n->lumps.value + frayed + favoured, tone = 1 + 0.7f * n->grain.value;
    cover_with(found, PALE, tone + 0.6f * n->pits.value,
               0.4f * v_smoothstep(0.33f, 0.37f, pale) + 0.25f * v_smoothstep(0.1f, 0.6f, pale));
    vf yellow = -spots - 0.5f * n->lumps.value + frayed + favoured;
    cover_with(found, YELLOW, tone, 0.5f * v_smoothstep(0.43f, 0.48f, yellow));
    vf black = n->rough.value + 0.5f * n->pits.value - 0.5f * n->broad.value + 0.3f * n->grain.value;
    cover_with(found, BLACK, tone, 0.55f * v_smoothstep(0.36f, 0.48f, black));
}

// Near the ground it is damp, splashed with soil, a little green, and sees less of the sky.
V_INLINE void add_foot(const solid_place *place, const stone_noise *n, solid_surface *found) {
    static const float DAMP[3] = {0.43f, 0.43f, 0.36f};
    vf band = v_min(0.4f * place->height, v_all(0.6f));
    vf above = place->at[2] / band + 0.9f * n->lumps.value + 0.5f * n->pits.value + 0.3f * n->rough.value;
    // What is buried shows only while it rolls.
    vf damp = v_smoothstep(1.1f, 0.2f, above) * (0.25f + 0.75f * v_smoothstep(-1.1f, -0.3f, above));
    EACH(k) found->colour[k] *= 1 + damp * (DAMP[k] - 1);
    found->open *= 0.7f + 0.3f * v_smoothstep(0, 1.5f, place->at[2] / band);
}

void trn_shade_stone(const solid_place *place, solid_surface *found) {
    static const float IRON[3] = {0.1f, -0.01f, -0.16f};
    stone_noise n = {trn_solid_noise(place, 0.9f, 0.7f), trn_solid_noise(place, 0.3f, 0.8f),
                     trn_solid_noise(place, 0.07f, 1), trn_solid_noise(place, 0.021f, 1),
                     trn_solid_noise(place, 0.006f, 1)};
    vf ragged = 0.16f * n.pits.value + 0.04f * n.rough.value;
    vf terrace = add_flakes(place, &n.lumps, ragged, 0.3f, found);
    terrace += add_flakes(place, &n.broad, 0.25f * n.lumps.value + 0.4f * ragged, 0.9f, found);
    add_bump(found, &n.lumps, v_all(0.12f));
    add_bump(found, &n.pits, 0.2f + 0.25f * n.broad.value);
    add_bump(found, &n.rough, v_all(0.17f));
    add_bump(found, &n.grain, v_all(0.14f));
    // Rain leaves dark streaks down its steep sides.
    vf streaks = trn_solid_noise(place, 0.13f, 9).value * (1 - place->normal[2] * place->normal[2]);
    vf tone = 1 + 0.4f * n.broad.value + 0.25f * n.lumps.value + 0.14f * terrace + 0.35f * n.pits.value;
    tone *= (1 + 0.35f * n.rough.value + 0.7f * n.grain.value) * (1 + 0.45f * streaks);
    // Dirt gathers in hollows.
    tone *= 1.35f * place->exposed * v_sqrt(place->exposed) * found->open;
    vf stain = v_smoothstep(-0.25f, 0.45f, 0.5f * n.lumps.value - n.broad.value + 0.2f * terrace) - 0.3f;
    EACH(k) found->colour[k] = place->paint[k] * tone * (1 + stain * IRON[k]);
    add_lichen(place, &n, found);
    vf cracked = add_cracks(place, &n, found);
    EACH(k) found->colour[k] *= 1 - 0.85f * cracked;
    add_foot(place, &n, found);
}
