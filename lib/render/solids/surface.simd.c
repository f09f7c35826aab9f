// The surfaces of boulders, timber and wreckage. Finds each sample's place in its solid's own axes, has the shader of
// its part colour it there, and turns the relief back into the scene.
#include "render/shading/warped_texels.h"
#include "render/solids/contact.h"
#include "render/solids/shade.h"
#include "render/solids/surfaces.h"

#include <stddef.h>

noise_sample trn_solid_noise(const solid_place *place, float metres, float stretch) {
    // The lattice is turned, so that it lines up with no face.
    static const float TURN[3][3] = {{0, 0.8f, 0.6f}, {-0.8f, 0.36f, -0.48f}, {-0.6f, -0.48f, 0.64f}};
    vf fade = detail_fade(place->footprint, 1.6f * metres), turned[3];
    noise_sample found = {0};
    if (!v_any(fade > 0))
        return found;
    const vf at[3] = {place->pattern[0], place->pattern[1], place->pattern[2] * (1 / stretch)};
    EACH(k) turned[k] = dot(at, TURN[k]) * (1 / metres);
    noise_sample own = noise_3d(turned[0], turned[1], turned[2]);
    found.value = v_where(fade > 0, fade * own.value);
    EACH(k) {
        vf slope = own.slope[0] * TURN[0][k] + own.slope[1] * TURN[1][k] + own.slope[2] * TURN[2][k];
        found.slope[k] = v_where(fade > 0, fade * slope * (k == 2 ? 1 / stretch : 1));
    }
    return found;
}

// As trn_prop_axes.
V_INLINE void find_axes(const trn_shading *s, vi numbers, vi form, vf axes[3][3]) {
    vf sine = PROP_FIELD(numbers, sine), cosine = PROP_FIELD(numbers, cosine);
    vf tilt = v_where(form != TRN_STUMP, PROP_FIELD(numbers, tilt)) * (1.0f / 360);
    vf spin = PROP_FIELD(numbers, spin) * (1.0f / 360);
    vf lean = v_sin_turns(tilt), upright = v_sin_turns(tilt + 0.25f);
    vf turn = v_sin_turns(spin), straight = v_sin_turns(spin + 0.25f);
    const vf right[3] = {cosine, sine, v_all(0)}, ahead[3] = {sine * upright, -cosine * upright, -lean};
    const vf up[3] = {sine * lean, -cosine * lean, upright};
    EACH(k) {
        axes[0][k] = straight * right[k] + turn * ahead[k];
        axes[1][k] = straight * ahead[k] - turn * right[k];
        axes[2][k] = up[k];
    }
}

// `place` comes with its form.
V_INLINE void find_place(const trn_shading *s, const ray *r, vi numbers, vf axes[3][3], const vf normal[3],
                         solid_place *place) {
    vi seed = (vi)((vu)PROP_FIELD(numbers, model) >> 16), paint = (vi)PROP_FIELD(numbers, colour);
    _Static_assert(offsetof(trn_prop, seed) == offsetof(trn_prop, model) + 2, "one word has the model and the seed");
    const vf from_foot[3] = {r->at[0] - PROP_FIELD(numbers, at[0]), r->at[1] - PROP_FIELD(numbers, at[1]),
                             r->at[2] - PROP_FIELD(numbers, at[2])};
    EACH(k) {
        place->at[k] = axes[k][0] * from_foot[0] + axes[k][1] * from_foot[1] + axes[k][2] * from_foot[2];
        place->normal[k] = axes[k][0] * normal[0] + axes[k][1] * normal[1] + axes[k][2] * normal[2];
        place->pattern[k] = place->at[k] + 1.7f * v_to_float(seed >> 5 * k & 31);
        place->paint[k] = byte_of(paint, k) * byte_of(paint, k);
    }
    place->upward = normal[2];
    place->radius = v_max(PROP_FIELD(numbers, radius), v_all(1e-4f));
    place->height = v_max(PROP_FIELD(numbers, height), v_all(1e-4f));
    place->chance = v_uniform(v_hash(seed, vi_all(0), 5));
}

// The blast has left islands of blistered paint in soot and scorched steel.
static void shade_wreckage(const solid_place *place, solid_surface *found) {
    static const float STEEL[3] = {0.075f, 0.07f, 0.07f}, RUST[3] = {0.15f, 0.065f, 0.03f};
    static const float SOOT[3] = {0.014f, 0.013f, 0.012f};
    noise_sample broad = trn_solid_noise(place, 1.1f, 1.5f), dents = trn_solid_noise(place, 0.35f, 1);
    vf flakes = 0.45f * dents.value + 0.3f * trn_solid_noise(place, 0.06f, 1).value;
    vf scorch = broad.value + flakes + 0.5f * place->chance + v_where(place->part == TRN_SOOTED_PART, v_all(0.35f));
    EACH(k) found->colour[k] = place->paint[k];
    cover_with(found, RUST, 1 + flakes, v_smoothstep(-0.25f, 0.2f, scorch));
    cover_with(found, STEEL, 1 + 2 * flakes, v_smoothstep(0.16f, 0.2f, scorch));
    cover_with(found, SOOT, v_all(1), 0.9f * v_smoothstep(0.3f, 0.9f, scorch));
    add_bump(found, &dents, v_all(0.2f));
    // Its plates were welded in courses.
    vf courses = v_clamp(place->pattern[2] * (1 / 1.2f), -1e6f, 1e6f) + 0.0f;
    vf aside = 1.2f * (courses - v_floor(courses) - 0.5f), weld = thin_line(aside, v_all(0.03f), place->footprint);
    found->bump[2] += v_select(aside > 0, -weld, weld);
    vf streaks = trn_solid_noise(place, 0.09f, 14).value;
    EACH(k) found->colour[k] *= (1 - 0.6f * weld) * (1 + 0.5f * streaks);
    found->shine = 0.5f * v_smoothstep(1, 0.2f, scorch);
}

typedef void shader(const solid_place *place, solid_surface *found);

static void shade_lanes(shader *shade, vi lanes, const solid_place *place, solid_surface *all) {
    if (!v_any(lanes))
        return;
    solid_surface own = {.open = v_all(1)};
    shade(place, &own);
    EACH(k) all->colour[k] = v_select(lanes, own.colour[k], all->colour[k]);
    EACH(k) all->bump[k] = v_select(lanes, own.bump[k], all->bump[k]);
    all->open = v_select(lanes, own.open, all->open);
    all->shine = v_select(lanes, own.shine, all->shine);
}

void trn_read_debris(const trn_shading *s, const ray *r, vi is_debris, const prop_words *words, surface *own) {
    vi numbers = is_debris & words->colours & TRN_PROP_NUMBER;
    _Static_assert(offsetof(trn_prop, form) % 4 == 1, "the form is the second byte of its word");
    solid_place place = {.form = (vi)PROP_FIELD(numbers, form) >> 8 & 255,
                         .part = words->details >> TRN_PART_SHIFT & 7,
                         .details = words->details,
                         .footprint = v_select(is_debris, r->footprint, v_all(1e9f))};
    vf axes[3][3];
    find_axes(s, numbers, place.form, axes);
    find_place(s, r, numbers, axes, own->normal, &place);
    place.exposed = v_min(byte_of(words->normals, 3) / (0.72f + 0.28f * place.upward), v_all(1));
    vi is_stone = is_debris & (place.form == TRN_ROCK);
    vi is_wreckage = is_debris & ((place.form == TRN_SHARD) | (place.form == TRN_TORN_TANK));
    vi is_end = is_debris & ((place.part == TRN_SAWN_PART) | (place.part == TRN_SPLINTERED_PART));
    solid_surface found = {.open = v_all(1)};
    shade_lanes(trn_shade_stone, is_stone, &place, &found);
    shade_lanes(shade_wreckage, is_wreckage, &place, &found);
    shade_lanes(trn_shade_end_grain, is_end, &place, &found);
    shade_lanes(trn_shade_bark, is_debris & ~is_stone & ~is_wreckage & ~is_end, &place, &found);
    vf outward = found.bump[0] * place.normal[0] + found.bump[1] * place.normal[1] + found.bump[2] * place.normal[2];
    EACH(k) found.bump[k] -= outward * place.normal[k];
    EACH(k) {
        vf bump = axes[0][k] * found.bump[0] + axes[1][k] * found.bump[1] + axes[2][k] * found.bump[2];
        own->normal[k] = v_select(is_debris, own->normal[k] - bump, own->normal[k]);
        own->colour[k] = v_select(is_debris, v_clamp(found.colour[k], 0, 0.9f), own->colour[k]);
    }
    own->sky = v_select(is_debris, own->sky * found.open, own->sky);
    own->shine = v_select(is_debris, found.shine, own->shine);
}

void trn_add_contact_shade(const trn_shading *s, const ray *r, ground *g) {
    if (!s->contact)
        return;
    texel_spot spot = {0};
    vf texels[4], low = v_where(r->on_prop & (g->own.leafy > 0), v_smoothstep(0.7f, 0.1f, r->at[2] - g->height));
    vi is_mapped = find_warped_texels(s->contact->axes, s->contact->side, r->at, &spot);
    gather_texels(s->contact->shade, &spot, texels);
    vf shade = v_where(is_mapped, blend_texels(&spot, texels) * v_select(r->on_terrain, v_all(1), low));
    g->own.sky *= 1 - 0.6f * shade;
    // The ground there is damp as well, which shows in the sun too.
    EACH(k) g->own.colour[k] *= 1 - 0.72f * shade;
}
