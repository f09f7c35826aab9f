// The surfaces of leaves and bark, the shade under plants, and gusts as they show from afar.
#include "render/burning/shade.h"
#include "render/plants/bark.h"
#include "render/plants/gusts.h"
#include "render/plants/shade.h"

// By a leaf's finish: how much light passes through it, and its shine.
static const float TRANSLUCENCY[16] = {0.35f, 1, 0.6f, 0.9f, 0, 0, 0, 0, 0.35f, 1, 0.6f, 0.9f};
static const float SHINE[16] = {0.05f, 0.27f, 0.48f, 0.3f, 0, 0, 0, 0, 0.05f, 0.27f, 0.48f, 0.3f};
// The bark's pattern is its mean beyond this footprint, in metres.
static const float PLAIN_BARK = 0.25f;
// Between these distances in metres the canopy's shade fades out, before its map ends.
static const float CANOPY_FULL = 130, CANOPY_GONE = 240;
// The wind in m/s from which gusts show as pale patches.
static const float LEAST_PALING_WIND = 5;

static void add_bark(const ray *r, vi is_limb, vi details, surface *own) {
    vf around = v_to_float(details >> BARK_AROUND_SHIFT & 1023) * (1.0f / 1024);
    vf along = v_to_float(details >> BARK_ALONG_SHIFT & 2047) * (BARK_LENGTH / 2048.0f), axis[3], *normal = own->normal;
    bark_sample bark = trn_bark_at(details & 7, around, along, r->footprint);
    V_UNROLL for (int k = 0; k < 2; k++) axis[k] =
        v_to_float((details >> (BARK_AXIS_SHIFT + 4 * k) & 15) - 7) * (1.0f / 7);
    axis[2] = v_sqrt(v_positive(1 - axis[0] * axis[0] - axis[1] * axis[1]));
    vf tangent[3], shown = v_where(is_limb, detail_fade(r->footprint, PLAIN_BARK / 0.6f));
    EACH(k) tangent[k] = axis[(k + 1) % 3] * normal[(k + 2) % 3] - axis[(k + 2) % 3] * normal[(k + 1) % 3];
    vf facing = normal[0] * r->direction[0] + normal[1] * r->direction[1] + normal[2] * r->direction[2];
    // The eye sees less of the sky's light on a limb toward its outline, which keeps it round in the shade.
    own->sky = v_select(is_limb, own->sky * (0.66f + 0.42f * v_abs(facing)), own->sky);
    EACH(k) {
        normal[k] = v_select(is_limb, normal[k] - bark.slope[0] * tangent[k] - bark.slope[1] * axis[k], normal[k]);
        own->colour[k] = v_select(is_limb, own->colour[k] * (1 + shown * (bark.tone[k] - 1)), own->colour[k]);
    }
}

void trn_read_plant(const trn_shading *s, const ray *r, vi is_plant, const prop_words *words, surface *own) {
    vi is_limb = is_plant & (words->colours >> TRN_SURFACE_SHIFT == TRN_LIMB), is_leaf = is_plant & ~is_limb;
    vu finish = (vu)words->normals >> TRN_FINISH_SHIFT & 3;
    EACH(k)
    own->colour[k] = v_select(is_plant, byte_of(words->colours, k) * byte_of(words->colours, k), own->colour[k]);
    // A species' colour is that of a crown through some air. Leaves themselves are yellower.
    own->colour[0] =
        v_select(is_leaf & (finish != TRN_GRASS_FINISH),
                 v_max(own->colour[0], v_mix(own->colour[0], own->colour[1], v_all(0.2f))), own->colour[0]);
    own->heat = v_select(is_leaf, v_to_float(words->colours >> TRN_HEAT_SHIFT & 15) * (1.0f / 15), own->heat);
    own->leafy = v_select(is_leaf, v_lookup8(TRANSLUCENCY, finish), own->leafy);
    // From afar the highlights of many leaves make an even sheen. Char has none.
    vf shine = v_lookup8(SHINE, finish) * (0.3f + 0.7f * detail_fade(r->footprint, 0.2f));
    own->shine = v_select(is_leaf, shine * v_smoothstep(0.015f, 0.05f, own->colour[1]), own->shine);
    if (!v_any(is_limb))
        return;
    vi has_pattern = is_limb & (r->footprint < PLAIN_BARK) & (words->details != TRN_SMOOTH_BARK);
    if (v_any(has_pattern))
        add_bark(r, has_pattern, words->details, own);
    trn_burn_bark(s, r, is_limb, words, own);
}

// The share of the sky that the canopy hides at a height above the ground.
V_INLINE vf canopy_at(const trn_canopy *canopy, const ray *r, vf height) {
    vf x = v_clamp(r->at[0] - canopy->corner[0], 0, TRN_CANOPY_SIDE - 2);
    vf y = v_clamp(r->at[1] - canopy->corner[1], 0, TRN_CANOPY_SIDE - 2), texels[4];
    texel_spot spot = {.across = x - v_floor(x), .down = y - v_floor(y)};
    vi_store(spot.upper, v_to_int(y) * TRN_CANOPY_SIDE + v_to_int(x));
    vi_store(spot.lower, (v_to_int(y) + 1) * TRN_CANOPY_SIDE + v_to_int(x));
    gather_texels(canopy->texels, &spot, texels);
    vf crowns = blend_field(&spot, texels, 8, 8) * (255.0f / 4) + 0.1f;
    return blend_field(&spot, texels, 0, 8) * v_smoothstep(1.2f, 0.1f, height / crowns);
}

vf trn_shade_under_plants(const trn_shading *s, const ray *r, ground *g) {
    const trn_foliage *foliage = s->foliage;
    vi is_near = r->hits & (r->distance < CANOPY_GONE);
    vf hidden = v_all(0);
    if (foliage->canopy.texels && v_any(is_near)) {
        hidden = canopy_at(&foliage->canopy, r, v_where(r->on_prop, r->at[2] - g->height));
        hidden = v_where(is_near, hidden * v_smoothstep(CANOPY_GONE, CANOPY_FULL, r->distance));
        g->own.sky *= 1 - v_select(g->own.leafy > 0, v_all(0.16f), v_all(0.3f)) * hidden;
    }
    if (foliage->sward_reach > 0) {
        vf blades = v_smoothstep(0.3f, 0.9f, g->kinds[TRN_GRASSY] - 0.45f * hidden * hidden) *
                    v_smoothstep(0.8f * foliage->sward_reach, 0, r->distance);
        blades = v_where(r->on_terrain, blades);
        g->own.sky *= 1 - 0.45f * blades;
        g->own.sun *= 1 - 0.75f * blades;
    }
    return hidden;
}

void trn_add_gusts(const trn_shading *s, const ray *r, ground *g) {
    const trn_breeze *breeze = &s->foliage->breeze;
    if (breeze->speed <= LEAST_PALING_WIND || s->camera.parallel || s->scene->false_colour)
        return;
    surface *own = &g->own;
    vf share = v_select(r->on_terrain, (s->foliage->has_blades ? 0.6f : 0) * g->kinds[TRN_GRASSY], own->leafy);
    if (!v_any(share > 0))
        return;
    vf ripples = (gusts_at(breeze, r->at[0], r->at[1], RIPPLES) - 1) * detail_fade(r->footprint, 6);
    vf gust = gusts_at(breeze, r->at[0], r->at[1], 1) + 0.6f * ripples;
    float excess = breeze->speed - LEAST_PALING_WIND;
    vf turned = share * v_clamp(1.5f * (gust - 0.9f), -0.25f, 1) * (excess / (excess + 9));
    // What is light already changes less.
    vf pale = own->colour[1];
    turned *= 1.4f / (1 + 5 * pale);
    EACH(k)
    own->colour[k] =
        v_select(share > 0, own->colour[k] + turned * (0.4f * own->colour[k] + 0.55f * pale), own->colour[k]);
}
