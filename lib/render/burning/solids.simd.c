// Solids as they burn, each face by its material. Noise roughens the distance from the point of ignition, and so the
// sphere of fire. The same ages say where a face has holes and how it looks around them. Lengths are metres, and ages
// shares of the solid's burning time.
#include "render/burning/shade.h"
#include "render/burning/state.h"
#include "render/towns/shade.h"

#define TRAIT(name) \
    v_gather(&trn_traits_in_fire[0].name, place->material *(int32_t)(sizeof(trn_burning_traits) / sizeof(float)))

// The fire on the solid of each sample.
typedef struct {
    vf origin[3], foot[3]; // in the scene
    vf span, height, progress, warmth;
    vi is_hollow;
} solid_fire;

typedef struct {
    vi material;
    vf from_foot[3], normal[3];
    vf age, behind; // the second in metres behind the edge of the fire
    vf size;        // of the noise, which is smaller on small things
    vf broad, fine; // noise from -0.5 to 0.5
} burning_place;

static void set_lanes(const trn_burning *burning, float time, const trn_prop *prop, vi lanes, solid_fire *fire) {
    trn_burn_sphere sphere = trn_sphere_of(prop);
    trn_burn_stage stage = trn_stage_of(burning, time, prop);
    float axes[3][3];
    trn_prop_axes(prop, axes);
    EACH(k) {
        float origin = axes[0][k] * sphere.origin[0] + axes[1][k] * sphere.origin[1] + axes[2][k] * sphere.origin[2];
        fire->origin[k] = v_select(lanes, v_all(origin), fire->origin[k]);
        fire->foot[k] = v_select(lanes, v_all(prop->at[k]), fire->foot[k]);
    }
    fire->span = v_select(lanes, v_all(sphere.span), fire->span);
    fire->height = v_select(lanes, v_all(prop->height), fire->height);
    fire->progress = v_select(lanes, v_all(stage.progress), fire->progress);
    fire->warmth = v_select(lanes, v_all(stage.warmth), fire->warmth);
    fire->is_hollow |= lanes & -(prop->kind == TRN_BUILDING);
}

// `place` comes with its material and normal.
static void find_age(const solid_fire *fire, float turbulence, const vf at[3], burning_place *place) {
    vf square = v_all(0), shifted[3];
    EACH(k) {
        place->from_foot[k] = at[k] - fire->foot[k];
        shifted[k] = place->from_foot[k] + 17 * fire->span;
        square += (place->from_foot[k] - fire->origin[k]) * (place->from_foot[k] - fire->origin[k]);
    }
    place->size = v_min(0.16f * fire->span, v_all(2.2f));
    place->broad = turned_noise(shifted, 1 / place->size).value;
    place->fine =
        0.7f * turned_noise(shifted, 3.7f / place->size).value + 0.3f * turned_noise(shifted, 13 / place->size).value;
    vf rough = turbulence * place->size * (0.9f * place->broad + 0.45f * place->fine);
    vf distance = v_min(v_sqrt(square), 1.5f * fire->span);
    // The sphere starts smooth, so that it grows from one point.
    distance += rough * v_min(distance / (turbulence * place->size + 1e-6f), v_all(1));
    place->age = fire->progress - TRN_SPREADING * distance / fire->span;
    place->behind = place->age * fire->span * (1 / TRN_SPREADING);
}

// Metres along a level line in the face.
V_INLINE vf along_face(const burning_place *place) {
    const vf *normal = place->normal, *at = place->from_foot;
    vf level = v_sqrt(normal[0] * normal[0] + normal[1] * normal[1]);
    vf along = v_select(level > 0.1f, (at[1] * normal[0] - at[0] * normal[1]) / (level + 1e-6f), at[0]);
    return v_clamp(along, -1e4f, 1e4f) + 0.0f;
}

// By how much more age a place would burn through, which is below 0 in a hole. What is left in the end stands on the
// ground, and has a ragged top that steps from board to board.
static vf strength_left(const solid_fire *fire, const burning_place *place) {
    const float board = 0.17f;
    const vf *at = place->from_foot;
    vf first = TRAIT(first_hole), range = TRAIT(last_hole) - first;
    vf own_board = v_uniform(v_hash(v_to_int(v_floor(along_face(place) * (1 / board))), vi_all(0), 9)) - 0.5f;
    own_board *= TRAIT(cracks);
    vf high = v_min(at[2] / fire->height, v_all(1));
    vf strength = 0.5f + 0.55f * place->broad + 0.6f * place->fine + 0.12f * own_board;
    strength += v_where(place->material == TRN_CLOTH, 1.2f * place->fine);
    strength += v_where(place->material == TRN_WOOD, 0.4f - 0.7f * high);
    vf skyline = noise_2d(at[0] / place->size + 9 * fire->span, at[1] / place->size, 31).value;
    vf top = TRAIT(kept) * (1 + 1.3f * skyline + 0.4f * own_board + 0.25f * place->fine);
    vf left = first + range * v_positive(strength) - place->age;
    left = v_select(top > 0, v_max(left, top - high), left);
    return v_select(fire->is_hollow & (range > 0), left, v_all(1));
}

// Studs outlast a wall and rafters a roof, each up to a height of its own.
V_INLINE vi is_on_timber(const solid_fire *fire, const burning_place *place) {
    const float spacing = 0.9f, thickness = 0.15f;
    vf bays = along_face(place) * (1 / spacing), bay = v_floor(bays);
    vf sturdiness = v_uniform(v_hash(v_to_int(bay), v_to_int(100 * fire->span), 4));
    vf top = 0.3f + 0.95f * sturdiness + v_positive(0.65f - place->age) * 3;
    vf below_top = top * fire->height - place->from_foot[2];
    vf width = (thickness / spacing) * (1 + 0.8f * place->fine) * v_smoothstep(-0.1f, 0.6f, below_top);
    vi is_wall = (place->material == TRN_WOOD) & (v_abs(place->normal[2]) < 0.1f);
    vi is_framed = is_wall | ((place->material == TRN_ROOF_COVERING) & (place->normal[2] * place->normal[2] > 0.1f));
    return is_framed & (bays - bay < width);
}

vi trn_is_burnt_away(const trn_prop_view *view, const trn_prop *prop, uint32_t details, const float normal[3],
                     const vf at[3]) {
    solid_fire fire = {0};
    burning_place place = {vi_all((int32_t)(details & TRN_FACE_MATERIAL))};
    set_lanes(view->burning, view->fire_time, prop, vi_all(-1), &fire);
    EACH(k) place.normal[k] = v_all(normal[k]);
    find_age(&fire, view->burning->turbulence, at, &place);
    return (strength_left(&fire, &place) < 0) & ~is_on_timber(&fire, &place);
}

// A line of heat at a distance, which grows wider and dimmer where it would be thinner than a sample.
V_INLINE vf glowing_line(vf distance, vf width, vf footprint) {
    vf drawn = v_max(width, footprint), off = distance / drawn;
    return v_exp2(-2 * off * off) * v_sqrt(width / drawn);
}

// It browns ahead of a glowing edge, and is char behind it. Plastic stays smooth and shines.
V_INLINE void char_material(const trn_shading *s, const ray *r, vi chars, const solid_fire *fire,
                            const burning_place *place, surface *own) {
    static const float BROWNING[3] = {0.42f, 0.22f, 0.09f};
    vf edge = 0.045f * place->size / (float)s->look->hardness, melts = TRAIT(melts);
    vf browned = v_where(chars, v_smoothstep(-7, 0, place->behind / edge));
    EACH(k) own->colour[k] *= 1 + browned * (1 - 0.25f * melts) * (BROWNING[k] - 1);
    vf cooling = v_smoothstep(1.7f, 0.35f, place->age / (TRAIT(flames_for) * (1 / TRN_COOLING_AGE) + 1e-6f));
    vf cover = v_select(
        melts > 0, v_smoothstep(0, 0.42f, v_min(place->age, v_all(0.42f)) + 0.6f * place->broad + 0.4f * place->fine),
        v_smoothstep(-1.5f, 1, place->behind / edge));
    charring how = {v_where(chars, cover), TRAIT(cracks) * v_smoothstep(0, 0.08f, place->age)};
    how.heat = fire->warmth * cooling * cooling * (0.2f + 0.4f * how.cracks) * (1 - melts);
    how.heat *= v_positive(1 + 1.3f * place->broad + 0.8f * place->fine);
    how.ash = v_smoothstep(0.3f, 1, place->age) * (1 - melts);
    trn_char_surface(r, place->normal, &how, own);
    vf flicker = v_clamp(0.7f + 1.3f * place->fine, 0.15f, 1) * fire->warmth;
    vf front = glowing_line(place->behind - edge, edge, r->footprint) * (1 - 0.35f * melts);
    vf rim = glowing_line(strength_left(fire, place), v_all(0.012f), r->footprint * 0.2f / place->size) * cooling *
             cooling * cooling;
    own->heat = v_select(chars, v_max(own->heat, 0.85f * flicker * v_max(front, rim)), own->heat);
    own->shine = v_select(chars & (melts > 0), v_max(own->shine, 0.75f * browned), own->shine);
}

// Metal loses its paint, heats through red to orange, and cools to bands of rust and blue-grey scale.
V_INLINE void heat_metal(vi glows, const solid_fire *fire, const burning_place *place, surface *own) {
    static const float RUST[3] = {0.075f, 0.038f, 0.022f}, SCALE[3] = {0.03f, 0.032f, 0.038f};
    vf heat = v_smoothstep(0.02f, 0.4f, place->age) * v_exp2(-6 * v_positive(place->age - TRN_COOLING_AGE));
    heat *= fire->warmth * (0.46f + 0.15f * place->broad + 0.1f * place->fine -
                            0.3f * v_clamp(place->from_foot[2] / fire->height, 0, 1));
    vf bared = v_smoothstep(-0.02f, 0.1f, place->age + 0.08f * place->fine);
    vf blistered = 4 * bared * (1 - bared), rusty = v_smoothstep(-0.35f, 0.3f, 0.6f * place->broad + place->fine);
    EACH(k) {
        vf oxide =
            v_mix(v_all(SCALE[k]), v_all(RUST[k]), rusty) * (1 + place->fine) * (1 - 1.5f * v_min(heat, v_all(0.4f)));
        own->colour[k] = v_select(glows, v_mix(own->colour[k], oxide, bared) * (1 - 0.8f * blistered), own->colour[k]);
    }
    own->heat = v_select(glows, v_positive(heat - 0.02f), own->heat);
    own->shine *= 1 - v_where(glows, bared);
}

// Masonry only gathers soot: a film all over, and streaks that rise and widen from its openings.
V_INLINE void blacken(vi is_mineral, const solid_fire *fire, const burning_place *place, vf plume, surface *own) {
    vf streaks = noise_2d(2.1f * along_face(place), 0.3f * place->from_foot[2], 21).value;
    vf high = v_min(place->from_foot[2] / fire->height, v_all(1));
    vf film = v_smoothstep(-0.45f, 0.6f, place->broad + 0.35f * streaks + 0.5f * place->fine + 0.4f * high - 0.15f);
    vf halvings = 0.9f + 3.6f * film * film + plume * (4.5f + 5 * streaks + 4 * place->broad);
    vf clean = v_exp2(-halvings * v_smoothstep(-0.02f, 0.3f, place->age));
    EACH(k) own->colour[k] = v_select(is_mineral, v_mix(v_all(0.014f), own->colour[k], clean), own->colour[k]);
}

// Through a window shows the fire in the room, and after it the dark. Returns the soot that windows leave above them.
V_INLINE vf burn_openings(const trn_shading *s, const ray *r, vi is_built, const prop_words *words,
                          const burning_place *place, vf *inside) {
    opening_place opening = trn_find_openings(s, r, is_built, words);
    *inside = v_where(is_built, opening.inside * v_smoothstep(0, 0.04f, place->age));
    vf outside = opening.aside - 0.2f * v_min(opening.above, v_all(2)) + 0.9f * place->fine;
    vf faded = v_smoothstep(3.2f, 0.2f, opening.above + 2.5f * place->broad) * v_smoothstep(-0.7f, 0, opening.above);
    // Lintels, cornices and chimneys have no opening of their own, and get a share of all the smoke.
    vf drifting = v_where(opening.above > 50, 0.35f * v_smoothstep(0.5f, 3, place->from_foot[2]));
    return v_where(is_built, v_smoothstep(0.4f, -0.4f, outside) * faded + drifting);
}

V_INLINE void light_rooms(const trn_shading *s, const ray *r, vf inside, const solid_fire *fire,
                          const burning_place *place, surface *own) {
    vf rising = r->at[2] - 1.8f * (float)s->look->clock;
    vf flames = noise_3d(1.9f * r->at[0], 1.9f * r->at[1], 0.9f * rising).value + 0.6f * place->fine;
    vf blaze = v_smoothstep(0, 0.1f, place->age) * v_smoothstep(0.75f, 0.4f, place->age + 0.3f * place->broad);
    blaze *= v_clamp(0.6f + 2 * noise_3d(0.37f * r->at[0], 0.37f * r->at[1], 0.4f * r->at[2]).value, 0.08f, 1.1f);
    vf heat = fire->warmth * blaze * v_clamp(0.5f + 0.75f * flames, 0.05f, 1);
    EACH(k) own->colour[k] = v_select(inside > 0, v_mix(own->colour[k], v_all(0.004f), inside), own->colour[k]);
    own->heat = v_select(inside > 0, v_mix(own->heat, heat, inside), own->heat);
    own->shine *= 1 - inside;
}

static void burn_faces(const trn_shading *s, const ray *r, vi burns, const prop_words *words, surface *own) {
    solid_fire fire = {.span = v_all(1), .height = v_all(1)};
    vi numbers = words->colours & TRN_PROP_NUMBER;
    for (unsigned lanes = v_bits(burns); lanes;) {
        int32_t number = numbers[__builtin_ctz(lanes)];
        set_lanes(s->burning, (float)s->look->fire_time, &s->props[number], burns & (numbers == number), &fire);
        lanes &= ~v_bits(numbers == number);
    }
    burning_place own_place = {burns & words->details & TRN_FACE_MATERIAL}, *place = &own_place;
    unpack_normal(words->normals, place->normal);
    find_age(&fire, (float)s->look->turbulence, r->at, place);
    vi chars = burns & (TRAIT(chars) > 0), glows = burns & (TRAIT(glows) > 0);
    vi is_built = burns & (words->colours >> TRN_SURFACE_SHIFT == TRN_BUILT_FACE);
    vf inside = v_all(0), plume = v_all(0);
    if (v_any(is_built))
        plume = burn_openings(s, r, is_built, words, place, &inside);
    if (v_any(chars))
        char_material(s, r, chars, &fire, place, own);
    if (v_any(glows))
        heat_metal(glows, &fire, place, own);
    if (v_any(burns & ~chars & ~glows))
        blacken(burns & ~chars & ~glows, &fire, place, plume, own);
    if (v_any(inside > 0))
        light_rooms(s, r, inside, &fire, place, own);
    // The lamps go out at once, and glass lasts until the fire comes.
    EACH(k) own->emitted[k] = v_where(~burns, own->emitted[k]);
    own->gloss = v_where(~burns | (place->age < 0), own->gloss);
}

void trn_burn_solid(const trn_shading *s, const ray *r, vi is_solid, const prop_words *words, surface *own) {
    if (!s->burning)
        return;
    vi numbers = is_solid & words->colours & TRN_PROP_NUMBER;
    vi burns = is_solid & (PROP_FIELD(numbers, burned) > 0) & (PROP_FIELD(numbers, caught) < (float)s->look->fire_time);
    vf soot = 0.8f * v_smoothstep(0.3f, 1, trn_scorch_near_ground(s, r, is_solid));
    EACH(k) own->colour[k] *= 1 - soot;
    if (v_any(burns))
        burn_faces(s, r, burns, words, own);
}
