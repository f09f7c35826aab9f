// The surfaces of stumps and logs. Bark is the living tree's, and on old wood it has peeled in places and moss grows on
// top. An end shows rings about an off-centre pith, heartwood, checks and the marks of the saw. Metres.
#include "render/plants/shade.h"
#include "render/solids/surfaces.h"
#include "scene/models/plants.h"

// A place about the axis of the trunk.
typedef struct {
    vf across[2], distance, turns;
    vf radius; // of the trunk there
} trunk_place;

V_INLINE trunk_place about_axis(const solid_place *place) {
    vf share = v_where(place->form == TRN_LOG, v_clamp(place->at[2] / place->height, 0, 1));
    trunk_place own = {.radius = place->radius * (1 - TRN_TAPER * share)};
    vf x = own.across[0] = place->at[0], y = own.across[1] = place->at[1] - (place->radius - own.radius);
    own.distance = v_sqrt(x * x + y * y) + 1e-6f;
    // The tangent of half the angle from the x axis on the place's side.
    vf degrees = 2 * v_slope_degrees(v_abs(y) / (own.distance + v_abs(x)));
    vf half_turn = v_select(x < 0, 180 - degrees, degrees) * (1.0f / 360);
    own.turns = v_select(y < 0, 1 - half_turn, half_turn);
    return own;
}

V_INLINE vf age_of(const solid_place *place) {
    return v_where((place->details & TRN_IS_OLD_WOOD) != 0, 0.35f + 0.65f * place->chance);
}

// Cushions on what faces the sky, and around the foot of a stump.
static void add_moss(const solid_place *place, vf age, solid_surface *found) {
    static const float MOSS[3] = {0.022f, 0.04f, 0.01f}, TIPS[3] = {0.06f, 0.082f, 0.018f};
    noise_sample cushions = trn_solid_noise(place, 0.045f, 1), shoots = trn_solid_noise(place, 0.013f, 1);
    vf patches = trn_solid_noise(place, 0.3f, 2).value;
    vf low = v_where(place->form == TRN_STUMP, v_smoothstep(1.2f, 0, place->at[2] / place->radius));
    vf growth = 0.45f * place->upward + 0.3f * low + 0.5f * age + 0.9f * patches + 0.35f * cushions.value;
    vf cover = v_where(age > 0, v_smoothstep(0.58f, 0.78f, growth + 0.4f * shoots.value));
    vf tone = 1 + 0.7f * cushions.value + 1.1f * shoots.value;
    cover_with(found, MOSS, tone, cover);
    cover_with(found, TIPS, tone, cover * v_smoothstep(-0.2f, 0.5f, cushions.value + 0.6f * patches));
    EACH(k) found->bump[k] = v_mix(found->bump[k], 0.4f * cushions.slope[k] + 0.45f * shoots.slope[k], cover);
}

// Where old bark has come off, the wood is gray or rotten brown, and split along its grain.
static void peel_bark(const solid_place *place, vf age, vf relief, solid_surface *found) {
    static const float GRAY[3] = {0.14f, 0.12f, 0.092f}, ROTTEN[3] = {0.075f, 0.047f, 0.026f};
    noise_sample sheets = trn_solid_noise(place, 0.22f, 4), grain = trn_solid_noise(place, 0.014f, 40);
    vf ragged = trn_solid_noise(place, 0.04f, 2).value;
    vf loose = sheets.value + 0.22f * ragged - 0.1f * relief + 0.4f * age - 0.26f;
    vf bare = v_where(age > 0, v_smoothstep(0, 0.015f, loose));
    vf lip = v_where(age > 0, v_smoothstep(0.07f, 0.01f, v_abs(loose - 0.01f)));
    vf strips = trn_solid_noise(place, 0.05f, 30).value;
    vf split = thin_line(0.07f * strips + 0.004f * ragged, 0.004f + 0.006f * sheets.value, place->footprint);
    vf tone = (1 + 0.9f * grain.value + 0.6f * strips + 0.25f * ragged) * (1 - 0.9f * split);
    cover_with(found, GRAY, tone, bare);
    cover_with(found, ROTTEN, tone, bare * v_smoothstep(0.5f, -0.5f, place->upward + 2 * strips + sheets.value));
    EACH(k) found->bump[k] = v_mix(found->bump[k], 0.3f * grain.slope[k], bare) - 0.7f * lip * sheets.slope[k];
    EACH(k) found->colour[k] *= 1 - 0.5f * lip * bare;
}

V_INLINE vf bark_colour(const solid_place *place, int channel) {
    vf code = (v_to_float(place->details >> (TRN_BARK_TONE_SHIFT + 6 * channel) & 63) + 0.5f) * (1.0f / 64);
    // From far away it has no details.
    code = v_select(place->details >> TRN_PART_SHIFT == 0, v_all(0.36f - 0.06f * (float)channel), code);
    return code * code * (0.75f + 0.25f * code);
}

void trn_shade_bark(const solid_place *place, solid_surface *found) {
    trunk_place own = about_axis(place);
    vf age = age_of(place), around = own.turns * v_bark_repeats(place->radius);
    vi kind = vi_min(place->details >> TRN_BARK_KIND_SHIFT & 15, vi_all(TRN_BARK_KINDS - 1));
    // It runs on outward over the roots.
    vf along = place->at[2] - v_where(place->form == TRN_STUMP, own.distance - own.radius);
    bark_sample bark = trn_bark_at(kind, around, along + 4 * place->chance, place->footprint);
    EACH(k) found->colour[k] = bark_colour(place, k) * bark.tone[k] * (1 - 0.5f * age);
    found->bump[0] = -bark.slope[0] * own.across[1] / own.distance;
    found->bump[1] = bark.slope[0] * own.across[0] / own.distance;
    found->bump[2] = bark.slope[1];
    found->open = 0.8f + 0.2f * bark.height;
    if (v_any(age > 0)) {
        peel_bark(place, age, bark.height, found);
        add_moss(place, age, found);
    }
    EACH(k) found->colour[k] *= place->exposed;
}

// Splits along the radii, which open toward the bark as the wood dries.
V_INLINE vf checks_at(const solid_place *place, const trunk_place *own, vf age, vf wander) {
    const float sectors = 9;
    vf count = sectors * own->turns + 0.12f * wander + 1, sector = v_floor(count);
    vf chance = v_uniform(v_hash(v_to_int(sector), v_to_int(1000 * place->chance), 11));
    vf aside = (count - sector - 0.2f - 0.6f * chance) * (6.283f / sectors) * own->distance;
    vf length = v_positive(1.3f * chance - 0.55f + 0.7f * age), along = own->distance / own->radius;
    vf width = own->radius * (0.012f + 0.03f * age) * v_smoothstep(0, 0.4f, length - along);
    return thin_line(aside, width, place->footprint);
}

void trn_shade_end_grain(const solid_place *place, solid_surface *found) {
    static const float SAPWOOD[3] = {0.42f, 0.3f, 0.165f}, HEARTWOOD[3] = {0.29f, 0.17f, 0.08f};
    static const float WEATHERED[3] = {0.085f, 0.06f, 0.038f}, INNER_BARK[3] = {0.06f, 0.036f, 0.022f};
    trunk_place own = about_axis(place);
    vi is_sawn = place->part == TRN_SAWN_PART;
    // A tree's rings are the same at any height.
    solid_place section = *place;
    section.pattern[2] = v_all(0);
    noise_sample fibres = trn_solid_noise(&section, 0.007f, 1), bundles = trn_solid_noise(&section, 0.03f, 1);
    vf age = age_of(place), out = own.distance / own.radius, wobble = trn_solid_noise(&section, 0.14f, 1).value;
    vf off_centre = (0.3f * place->chance - 0.1f) * own.across[0] / own.radius * (1 - v_min(out, v_all(1)));
    vf grown = v_min(out * (1 + 0.13f * wobble + 0.025f * bundles.value) + off_centre, v_all(9));
    // Early years, and some later ones, are wider.
    vf years = 17 * (0.6f * grown + 0.4f * grown * grown) + 0.45f * v_sin_turns(2.7f * grown + place->chance) + 2;
    vf late_wood = v_smoothstep(0.45f, 0.9f, years - v_floor(years)) - 0.32f;
    late_wood *= v_where(is_sawn, detail_fade(place->footprint * 14 / own.radius, 1));
    vf saw = v_sin_turns(38 * place->at[1] + 9 * place->at[0] + 0.6f * wobble) * detail_fade(place->footprint, 0.026f);
    vf tone = (1 - 0.5f * late_wood) * (1 + 0.4f * fibres.value + 0.25f * bundles.value + 0.3f * wobble);
    tone *= 1 + v_select(is_sawn, 0.09f * saw * (0.5f + wobble), 0.7f * (bundles.value + fibres.value));
    cover_with(found, SAPWOOD, tone, v_all(1));
    cover_with(found, HEARTWOOD, tone, v_smoothstep(0.66f, 0.52f, grown + 0.1f * wobble));
    cover_with(found, WEATHERED, tone, v_min(2.6f * age, v_all(0.98f)));
    cover_with(found, INNER_BARK, 1 + fibres.value,
               v_where(is_sawn, v_smoothstep(0.87f, 0.9f, out + 0.05f * bundles.value)));
    vf dark = v_max(checks_at(place, &own, age, bundles.value), v_smoothstep(0.05f, 0.015f, grown));
    EACH(k) found->colour[k] *= (1 - 0.8f * dark) * place->exposed * place->exposed;
    add_bump(found, &fibres, v_select(is_sawn, v_all(0.1f), v_all(0.5f)));
    found->bump[1] += v_where(is_sawn, 0.07f * saw);
    if (v_any(age > 0))
        add_moss(place, 0.3f * age, found);
}
