// The surfaces of leaves and bark, and gusts as they show from afar.
#include "render/burning/shade.h"
#include "render/plants/bark.h"
#include "render/plants/gusts.h"
#include "render/plants/shade.h"

// By a leaf's finish: how much light passes through it, and its shine.
static const float TRANSLUCENCY[16] = {0.35f, 1, 0.6f, 0.55f, 0, 0, 0, 0, 0.35f, 1, 0.6f, 0.55f};
static const float SHINE[16] = {0.05f, 0.2f, 0.42f, 0.12f, 0, 0, 0, 0, 0.05f, 0.2f, 0.42f, 0.12f};
// The bark's pattern is its mean beyond this footprint, in metres.
static const float PLAIN_BARK = 0.25f;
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
    v_cross(axis, normal, tangent);
    EACH(k) {
        normal[k] = v_select(is_limb, normal[k] - bark.slope[0] * tangent[k] - bark.slope[1] * axis[k], normal[k]);
        own->colour[k] = v_select(is_limb, own->colour[k] * (1 + shown * (bark.tone[k] - 1)), own->colour[k]);
    }
    // Ridges that face up or toward the eye get more of the sky's light, which keeps a limb's shape in the shade.
    vf open = 0.62f + 0.42f * v_abs(v_dot(normal, r->direction)) - 0.3f * bark.slope[1];
    own->sky = v_select(is_limb, own->sky * v_min(open, v_all(1.15f)), own->sky);
}

void trn_read_plant(const trn_shading *s, const ray *r, vi is_plant, const prop_words *words, surface *own) {
    vi is_limb = is_plant & (words->colours >> TRN_SURFACE_SHIFT == TRN_LIMB), is_leaf = is_plant & ~is_limb;
    vu finish = (vu)words->normals >> TRN_FINISH_SHIFT & 3;
    EACH(k)
    own->colour[k] = v_select(is_plant, byte_of(words->colours, k) * byte_of(words->colours, k), own->colour[k]);
    // A species' colour is that of a crown through some air. Leaves themselves are yellower.
    vf yellowing = 0.2f * detail_fade(r->footprint, 0.8f) * v_positive(own->colour[1] - own->colour[0]);
    own->colour[0] += v_where(is_leaf & (finish != TRN_GRASS_FINISH), yellowing);
    own->heat = v_select(is_leaf, v_to_float(words->colours >> TRN_HEAT_SHIFT & 15) * (1.0f / 15), own->heat);
    own->leafy = v_select(is_leaf, v_lookup8(TRANSLUCENCY, finish), own->leafy);
    // From afar the highlights of many leaves make an even sheen. Char has none.
    vf shine = v_lookup8(SHINE, finish) * (0.15f + 0.85f * detail_fade(r->footprint, 0.15f));
    own->shine = v_select(is_leaf, shine * v_smoothstep(0.015f, 0.05f, own->colour[1]), own->shine);
    if (!v_any(is_limb))
        return;
    vi has_pattern = is_limb & (r->footprint < PLAIN_BARK) & (words->details != TRN_SMOOTH_BARK);
    if (v_any(has_pattern))
        add_bark(r, has_pattern, words->details, own);
    trn_burn_bark(s, r, is_limb, words, own);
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
