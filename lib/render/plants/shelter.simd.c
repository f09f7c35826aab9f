// What plants do to the light around them: the shade under the canopy and in the sward, the look of a wood from afar,
// and the haze between its trunks. Lengths are metres.
#include "render/plants/shade.h"

// Between these distances the canopy's shade fades out, before its map ends.
static const float CANOPY_FULL = 150, CANOPY_GONE = 245;
// The share of the sky that is left under any canopy, since leaves pass some on.
static const float LEAST_SKY = 0.16f;
// Beyond the map a limb is taken to stand in a wood, which leaves it this share of the sky.
static const float FAR_LIMB_SKY = 0.55f;
// Between these footprints crowns merge into a surface that is lit as the ground under it is.
static const float SEPARATE_CROWNS = 1, MERGED_CROWNS = 6;
// The haze of a wood hides this share at most, and half as much so far beyond where it starts.
static const float THICKEST_HAZE = 0.42f, HALF_HAZE = 110, CLEAR_WITHIN = 12;
// The share of the sunlight that it scatters, after the leaves have coloured that.
static const float HAZE_SUNLIGHT[3] = {0.015f, 0.019f, 0.009f};

V_INLINE vf canopy_field(const texel_spot *spot, const vf texels[4], int shift) {
    return blend_field(spot, texels, shift, TRN_CANOPY_BITS);
}

// `height` is above the ground.
V_INLINE shelter shelter_at(const trn_canopy *canopy, const ray *r, const vf normal[3], vf height) {
    vf x = v_clamp((r->at[0] - canopy->corner[0]) * (1.0f / TRN_CANOPY_METRES), 0, TRN_CANOPY_SIDE - 2);
    vf y = v_clamp((r->at[1] - canopy->corner[1]) * (1.0f / TRN_CANOPY_METRES), 0, TRN_CANOPY_SIDE - 2);
    vf texels[4];
    texel_spot spot = {.across = x - v_floor(x), .down = y - v_floor(y)};
    vi_store(spot.upper, v_to_int(y) * TRN_CANOPY_SIDE + v_to_int(x));
    vi_store(spot.lower, (v_to_int(y) + 1) * TRN_CANOPY_SIDE + v_to_int(x));
    gather_texels(canopy->texels, &spot, texels);
    vf cover = blend_field(&spot, texels, TRN_CANOPY_COVER, 8), root = canopy_field(&spot, texels, TRN_CANOPY_HEIGHT);
    vf below = v_smoothstep(1.25f, 0.2f, height / (TRN_HIGHEST_CANOPY * root * root + 0.5f));
    vf sidelight = canopy_field(&spot, texels, TRN_CANOPY_SIDELIGHT);
    sidelight += normal[0] * (canopy_field(&spot, texels, TRN_CANOPY_EAST) - 0.5f);
    sidelight += normal[1] * (canopy_field(&spot, texels, TRN_CANOPY_SOUTH) - 0.5f);
    vf open = v_mix(v_clamp(sidelight, 0, 1), 1 - cover, 0.4f + 0.3f * normal[2]);
    return (shelter){cover * below, 1 - (1 - LEAST_SKY) * below * (1 - open)};
}

V_INLINE void merge_far_crowns(const ray *r, ground *g) {
    vf merged = v_where(g->own.leafy > 0, 0.6f * v_smoothstep(SEPARATE_CROWNS, MERGED_CROWNS, r->footprint));
    EACH(k)
    g->own.normal[k] = v_select(merged > 0, v_mix(g->own.normal[k], g->level_normal[k], merged), g->own.normal[k]);
}

shelter trn_shelter_under_plants(const trn_shading *s, const ray *r, const prop_words *words, ground *g) {
    const trn_foliage *foliage = s->foliage;
    vi is_limb = r->on_prop & (words->colours >> TRN_SURFACE_SHIFT == TRN_LIMB);
    shelter found = {v_all(0), v_select(is_limb, v_all(FAR_LIMB_SKY), v_all(1))};
    vf mapped = v_where(r->hits, v_smoothstep(CANOPY_GONE, CANOPY_FULL, r->distance));
    if (foliage->canopy.texels && v_any(mapped > 0)) {
        shelter own = shelter_at(&foliage->canopy, r, g->own.normal, v_where(r->on_prop, r->at[2] - g->height));
        // A leaf's share of the sky already counts its own crown.
        own.sky = v_select(g->own.leafy > 0, 0.25f + 0.75f * own.sky, own.sky);
        found.cover = v_where(mapped > 0, own.cover * mapped);
        found.sky = v_select(mapped > 0, v_mix(found.sky, own.sky, mapped), found.sky);
    }
    if (foliage->sward_reach > 0) {
        vf blades = v_smoothstep(0.3f, 0.9f, g->kinds[TRN_GRASSY] - TRN_SWARD_SHADING * found.cover * found.cover) *
                    v_smoothstep(0.8f * foliage->sward_reach, 0, r->distance);
        blades = v_where(r->on_terrain, foliage->sward_share * blades);
        g->own.sky *= 1 - 0.45f * blades;
        g->own.sun *= 1 - 0.75f * blades;
    }
    if (v_any(r->on_prop))
        merge_far_crowns(r, g);
    return found;
}

void trn_add_woodland_haze(const trn_shading *s, const ray *r, vf colour[3]) {
    const trn_light *light = &s->light;
    vf hazy = v_where(r->hits, v_positive(r->distance - CLEAR_WITHIN));
    vf share = THICKEST_HAZE * s->foliage->haze * hazy / (hazy + HALF_HAZE);
    // Dust scatters mostly forward.
    vf toward = 0.5f + 0.5f * dot(r->direction, light->to_light), forward = toward * toward * toward;
    vf sunlit = (0.7f + 3 * forward * forward) * (1 + 0.6f * r->direction[2]);
    // A low sun hardly gets into a wood.
    sunlit *= trn_minf(0.1f + 1.8f * light->to_light[2], 1);
    EACH(k)
    colour[k] = v_mix(colour[k], HAZE_SUNLIGHT[k] * light->direct[k] * sunlit + 0.06f * light->ambient[k], share);
}
