// The surfaces of solids as they burn, each face by its material.
#include "render/burning/solid_fire.h"
#include "render/towns/shade.h"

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
    // Plastic blackens slowly and in patches, and keeps some of its colour.
    vf patchy = v_min(place->age, v_all(0.42f)) + 0.6f * place->broad + 0.4f * place->fine;
    vf cover = v_select(melts > 0, v_smoothstep(0, 0.42f, patchy), v_smoothstep(-1.5f, 1, place->behind / edge));
    charring how = {v_where(chars, cover), TRAIT(cracks) * v_smoothstep(0, 0.08f, place->age)};
    how.heat = fire->warmth * cooling * cooling * (0.2f + 0.4f * how.cracks) * (1 - melts);
    how.heat *= v_positive(1 + 1.3f * place->broad + 0.8f * place->fine);
    how.ash = v_smoothstep(0.3f, 1, place->age) * (1 - melts);
    trn_char_surface(r, place->normal, &how, own);
    vf flicker = v_clamp(0.7f + 1.3f * place->fine, 0.15f, 1) * fire->warmth;
    vf front = glowing_line(place->behind - edge, edge, r->footprint) * (1 - 0.35f * melts);
    vf rim = glowing_line(trn_strength_left(fire, place), v_all(0.012f), r->footprint * 0.2f / place->size);
    rim *= cooling * cooling * cooling;
    own->heat = v_select(chars, v_max(own->heat, 0.85f * flicker * v_max(front, rim)), own->heat);
    own->shine = v_select(chars & (melts > 0), v_max(own->shine, 0.75f * browned), own->shine);
}

// Metal loses its paint, heats through red to orange, and cools to bands of rust and blue-grey scale.
V_INLINE void heat_metal(vi glows, const solid_fire *fire, const burning_place *place, surface *own) {
    static const float RUST[3] = {0.075f, 0.038f, 0.022f}, SCALE[3] = {0.03f, 0.032f, 0.038f};
    vf heat = v_smoothstep(0.02f, 0.4f, place->age) * v_exp2(-6 * v_positive(place->age - TRN_COOLING_AGE));
    vf high = v_clamp(place->from_foot[2] / fire->height, 0, 1);
    heat *= fire->warmth * (0.37f - 0.32f * high + 0.34f * place->broad - 0.3f * place->fine);
    // Its own colour would make the glow pale.
    vf brightness = (1 + place->fine) * (1 - 1.5f * v_min(heat, v_all(0.4f)));
    vf bared = v_smoothstep(-0.02f, 0.1f, place->age + 0.08f * place->fine);
    vf blistered = 4 * bared * (1 - bared), rusty = v_smoothstep(-0.35f, 0.3f, 0.6f * place->broad + place->fine);
    EACH(k) {
        vf oxide = v_mix(v_all(SCALE[k]), v_all(RUST[k]), rusty) * brightness;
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
        trn_set_solid_fire(s->burning, (float)s->look->fire_time, &s->props[number], burns & (numbers == number),
                           &fire);
        lanes &= ~v_bits(numbers == number);
    }
    burning_place *place = &(burning_place){burns & words->details & TRN_FACE_MATERIAL};
    unpack_normal(words->normals, place->normal);
    trn_find_burn_age(&fire, (float)s->look->turbulence, r->at, place);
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
