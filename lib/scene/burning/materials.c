// What fire does to each material, and the shapes of its spread over a solid. The figures are chosen for their looks.
#include "scene/burning/materials.h"

#include "core/maths.h"

const trn_burning_traits trn_traits_in_fire[16] = {
    [TRN_PLANT] = {.chars = 1, .cracks = 1, .flames_for = TRN_COOLING_AGE, .sooty_smoke = 0.35f},
    [TRN_WOOD] = {.chars = 1,
                  .cracks = 1,
                  .first_hole = 0.22f,
                  .last_hole = 0.62f,
                  .kept = 0.4f,
                  .flames_for = TRN_COOLING_AGE,
                  .sooty_smoke = 0.55f},
    [TRN_METAL] = {.glows = 1},
    [TRN_EXPLOSIVE] = {.glows = 1, .flames_for = TRN_COOLING_AGE, .sooty_smoke = 1},
    [TRN_PLASTIC] = {.chars = 1, .melts = 1, .flames_for = TRN_COOLING_AGE, .sooty_smoke = 1},
    [TRN_CLOTH] =
        {.chars = 1, .first_hole = 0.005f, .last_hole = 0.22f, .kept = 0.1f, .flames_for = 0.25f, .sooty_smoke = 0.5f},
    [TRN_GLASS] = {.first_hole = 0.03f, .last_hole = 0.1f},
    [TRN_ROOF_COVERING] =
        {.chars = 1, .cracks = 1, .first_hole = 0.05f, .last_hole = 0.36f, .flames_for = 0.45f, .sooty_smoke = 0.7f},
};

trn_burn_sphere trn_sphere_from_side(const float sizes[3], const float from[2], bool is_lit_at_foot) {
    trn_burn_sphere sphere = {.origin[2] = is_lit_at_foot ? 0 : 0.5f * sizes[2]};
    float to_side = 1 / trn_maxf(trn_maxf(fabsf(from[0]), fabsf(from[1])), 1e-6f);
    float square = (sizes[2] - sphere.origin[2]) * (sizes[2] - sphere.origin[2]);
    for (int k = 0; k < 2; k++) {
        sphere.origin[k] = from[k] * to_side * sizes[k];
        square += (fabsf(sphere.origin[k]) + sizes[k]) * (fabsf(sphere.origin[k]) + sizes[k]);
    }
    sphere.span = sqrtf(square) + 1e-6f;
    return sphere;
}

void trn_sag(float age, float unevenness, const float sizes[3], float place[3]) {
    float melted = (float)trn_smoothstep(-0.06, 0.5, age * (1 + 0.35f * unevenness));
    if (melted == 0 || place[2] < 0)
        return;
    float share = trn_minf(place[2] / sizes[2], 1);
    float heap = trn_minf(place[2] * (0.13f + 0.09f * unevenness), 0.4f);
    float height = trn_maxf(place[2] - melted * 1.15f * trn_maxf(sizes[2], place[2]), heap);
    float pooled = melted * melted * (1 - share) * (1 - share) * (float)trn_smoothstep(0.25 * sizes[2], 0, height);
    float spread = trn_minf(0.4f * sizes[2] / trn_maxf(sizes[0], sizes[1]), 0.45f) * (1 + 0.8f * unevenness);
    place[0] *= 1 + spread * pooled;
    place[1] *= 1 + spread * pooled;
    place[2] = height;
}

bool trn_survives_fire(int material) {
    return trn_traits_in_fire[material].last_hole == 0 || trn_traits_in_fire[material].kept > 0.25f;
}

uint32_t trn_burnt_colour(int material, uint32_t colour) {
    const uint32_t charred = 0x24211f, oxidised = 0x4d3d36;
    const trn_burning_traits *traits = &trn_traits_in_fire[material];
    if (traits->chars > 0)
        return charred;
    // Soot halves the codes of what does not burn.
    return traits->glows > 0 ? oxidised : colour >> 1 & 0x7f7f7f;
}
