// The surfaces of buildings and fixtures. The lanes of a vector are taken in groups that show one wall or one finish,
// so all that describes it is a plain number.
#include "render/towns/surfaces.h"
#include "scene/towns/roles.h"

// The light of a lamp's glass at night, and the share of an impostor that lit windows take.
static const float LAMP_GLOW = 2.2f, LIT_SHARE = 0.08f;

// Level to the right, and up the slope. A level face takes its prop's axes.
V_INLINE void find_axes(const trn_shading *s, vi numbers, const vf normal[3], vf right[3], vf up[3]) {
    vf level = v_sqrt(normal[0] * normal[0] + normal[1] * normal[1]), per_level = 1 / v_max(level, v_all(0.01f));
    vi is_level = level < 0.05f;
    right[0] = normal[1] * per_level;
    right[1] = -normal[0] * per_level;
    right[2] = v_all(0);
    if (v_any(is_level)) {
        right[0] = v_select(is_level, PROP_FIELD(numbers, cosine), right[0]);
        right[1] = v_select(is_level, PROP_FIELD(numbers, sine), right[1]);
    }
    up[0] = normal[2] * right[1];
    up[1] = -normal[2] * right[0];
    up[2] = v_where(~is_level, level);
}

// The length of the arc from the front, at the prop's own radius.
static vf wrap_around(const trn_shading *s, vi numbers, const vf from_foot[3]) {
    vf degrees = v_slope_degrees(v_min(v_abs(from_foot[1]) / (v_abs(from_foot[0]) + 1e-6f), v_all(1e4f)));
    degrees = v_select(from_foot[0] < 0, 180 - degrees, degrees);
    return v_select(from_foot[1] < 0, degrees, -degrees) * (float)(TRN_PI / 180) * PROP_FIELD(numbers, radius);
}

V_INLINE spot find_spot(const trn_shading *s, const ray *r, vi numbers, vi is_round, const vf normal[3],
                        const vf right[3], const vf up[3]) {
    const vf from_foot[3] = {r->at[0] - PROP_FIELD(numbers, at[0]), r->at[1] - PROP_FIELD(numbers, at[1]),
                             r->at[2] - PROP_FIELD(numbers, at[2])};
    vf toward[3] = {0};
    // The seed follows the model, in one word.
    spot place = {.key = key_of_seed((vi)((vu)PROP_FIELD(numbers, model) >> 16))};
    EACH(k) {
        place.at[0] += from_foot[k] * right[k];
        place.at[1] += from_foot[k] * up[k];
        toward[0] += r->direction[k] * right[k];
        toward[1] += r->direction[k] * up[k];
        toward[2] += r->direction[k] * normal[k];
    }
    // Courses stay level, however the normal was rounded.
    place.at[1] = v_select(up[2] > 0.15f, from_foot[2] / v_max(up[2], v_all(0.15f)), place.at[1]);
    if (v_any(is_round)) {
        place.at[0] = v_select(is_round, wrap_around(s, numbers, from_foot), place.at[0]);
        place.at[1] = v_select(is_round, from_foot[2] * 1.2f, place.at[1]);
    }
    for (int k = 0; k < 2; k++)
        place.blur[k] = slanted_blur(footprint_on_face(s, r), toward[k], toward[2]);
    return place;
}

// A deck's spot comes from its prop's axes, since it may slope.
static void surface_deck(const trn_shading *s, const ray *r, vi numbers, vi is_deck, const spot *place, look *own) {
    vf east = r->at[0] - PROP_FIELD(numbers, at[0]), south = r->at[1] - PROP_FIELD(numbers, at[1]);
    vf sine = PROP_FIELD(numbers, sine), cosine = PROP_FIELD(numbers, cosine);
    road_view road = {*place, PROP_FIELD(numbers, radius), v_all(1)};
    look asphalt;
    road.place.at[0] = east * cosine + south * sine;
    road.place.at[1] = east * sine - south * cosine;
    trn_surface_road(&road, &asphalt);
    blend_look(own, &asphalt, v_where(is_deck, v_all(1)));
}

static void read_plain_faces(const trn_shading *s, const ray *r, vi is_plain, const prop_words *words, surface *own) {
    vi numbers = is_plain & words->colours & TRN_PROP_NUMBER, role = words->details >> TRN_ROLE_SHIFT & 7;
    vi codes = (vi)((vu)words->details >> TRN_COLOUR_SHIFT), finishes = words->details >> TRN_COAT_SHIFT & 31;
    vf right[3], up[3];
    find_axes(s, numbers, own->normal, right, up);
    spot place = find_spot(s, r, numbers, is_plain & (role == TRN_ROUND_FACE), own->normal, right, up);
    look plain = look_of(0);
    EACH(k) plain.colour[k] = linear_of((v_to_float(codes >> 7 * k & 127) + 0.25f) * (k < 2 ? 2.0f / 255 : 4.0f / 255));
    // A nook is hidden from the ground's light as well as from the sky's, and gathers dirt.
    vf open = byte_of(words->normals, 3) / (0.72f + 0.28f * own->normal[2]);
    darken(&plain, own_tone(place.key) * v_clamp(open, 0.4f, 1));
    look all = plain;
    for (vi left = is_plain; v_any(left);) {
        int finish = finishes[first_lane(left)];
        look one = plain;
        trn_apply_finish(finish, &place, &one);
        select_look(&all, &one, left & (finishes == finish));
        left &= finishes != finish;
    }
    vi is_deck = is_plain & (role == TRN_DECK_FACE) & (own->normal[2] > 0.7f), is_lamp = role == TRN_LAMP_FACE;
    if (v_any(is_deck))
        surface_deck(s, r, numbers, is_deck, &place, &all);
    EACH(k) all.emitted[k] = v_where(is_lamp, LAMP_GLOW * trn_lights_on(s) * lamp_colour(v_all(0), k));
    trn_take_look(&all, right, up, is_plain, own);
}

// It stands for walls, windows and a roof together.
static void read_impostors(const trn_shading *s, vi is_impostor, const prop_words *words, surface *own) {
    static const float ROOF[3] = {0.17f, 0.095f, 0.07f};
    vi paint = (vi)PROP_FIELD(is_impostor & words->colours & TRN_PROP_NUMBER, colour);
    EACH(k) {
        vf colour = v_mix(byte_of(paint, k) * byte_of(paint, k), v_all(ROOF[k]), v_all(0.55f));
        own->colour[k] = v_select(is_impostor, colour, own->colour[k]);
        own->emitted[k] =
            v_select(is_impostor, LIT_SHARE * trn_lights_on(s) * lamp_colour(v_all(0.3f), k), own->emitted[k]);
    }
}

void trn_read_building(const trn_shading *s, const ray *r, vi is_built, const prop_words *words, surface *own) {
    vi is_wall = is_built & ((words->details >> TRN_ROLE_SHIFT & 7) >= TRN_WALL_FACE);
    vi is_impostor = is_built & (words->details >> TRN_ROLE_SHIFT == 0), is_plain = is_built & ~is_wall & ~is_impostor;
    if (v_any(is_impostor))
        read_impostors(s, is_impostor, words, own);
    if (v_any(is_plain))
        read_plain_faces(s, r, is_plain, words, own);
    while (v_any(is_wall)) {
        vi group = same_face(words, is_wall);
        trn_read_facade(s, r, group, words, own);
        is_wall &= ~group;
    }
    // The path tracer finds the real bounces.
    if (!s->is_traced)
        add_town_bounce(s, v_where(is_built, 1 - v_positive(own->normal[2])), own);
}
