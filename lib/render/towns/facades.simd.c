// The walls and roofs of buildings, and the ground of streets.
#include "render/solids/faces.h"
#include "render/towns/shade.h"

// Metres.
static const float STOREY = 3.1f, BAY = 2.7f, RECESS = 0.25f, LAMP[3] = {1.5f, 0.95f, 0.42f};

V_INLINE vi is_in_window(vf across, vf up) {
    return (v_abs(across) < 0.55f) & (v_abs(up) < 0.72f);
}

// The glass lies behind the wall, so that from aside one sees a window's reveal in its place.
V_INLINE void add_windows(const trn_shading *s, const ray *r, vi is_wall, vi numbers, const vf from_foot[3],
                          surface *own) {
    const vf *normal = own->normal;
    vf along = (from_foot[1] * normal[0] - from_foot[0] * normal[1]) * (1 / BAY) + 100.5f,
       up = v_clamp(from_foot[2], -1e4f, 1e4f) * (1 / STOREY) + 100;
    vf bay = v_floor(v_clamp(along, -1e6f, 1e6f)), storey = v_floor(up), across = (along - bay - 0.5f) * BAY,
       high = (up - storey - 0.55f) * STOREY;
    vf depth = RECESS / v_max(-(r->direction[0] * normal[0] + r->direction[1] * normal[1]), v_all(0.05f));
    is_wall &= (v_abs(normal[2]) < 0.3f) & (from_foot[2] > 0) &
               ((storey - 99.1f) * STOREY < 0.9f * PROP_FIELD(numbers, height));
    vi opening = is_wall & is_in_window(across, high),
       pane = opening & is_in_window(across + depth * (r->direction[1] * normal[0] - r->direction[0] * normal[1]),
                                     high + depth * r->direction[2]);
    vf sharp = detail_fade(r->footprint, 2.5f),
       glass = v_where(is_wall, v_mix(v_all(0.19f), v_where(pane, v_all(1)), sharp)),
       reveal = v_where(opening & ~pane, sharp);
    vf variate = v_uniform(v_hash(v_to_int(bay) + 1000 * v_to_int(storey), numbers, 0));
    EACH(k) own->colour[k] = v_mix(own->colour[k] * (1 - 0.45f * reveal), v_all(0.012f), glass);
    own->sun *= 1 - 0.6f * reveal;
    own->gloss += glass * (0.04f + 0.1f * variate);
    vf lamp = glass * s->light.night * v_mix(v_all(0.4f), v_positive(5 * variate - 2.7f), detail_fade(r->footprint, 7));
    EACH(k) own->emitted[k] += lamp * LAMP[k];
}

void trn_read_building(const trn_shading *s, const ray *r, vi is_built, const prop_words *words, surface *own) {
    vi numbers = is_built & words->colours & TRN_PROP_NUMBER, paint = (vi)PROP_FIELD(numbers, colour);
    vf from_foot[3] = {r->at[0] - PROP_FIELD(numbers, at[0]), r->at[1] - PROP_FIELD(numbers, at[1]),
                       r->at[2] - PROP_FIELD(numbers, at[2])};
    paint = vi_select(words->details >> 8 != 0, words->details >> 8, paint);
    EACH(k) own->colour[k] = v_select(is_built, byte_of(paint, k) * byte_of(paint, k), own->colour[k]);
    add_windows(s, r, is_built & (words->details >> 8 == 0), numbers, from_foot, own);
}

void trn_add_streets(const trn_shading *s, const ray *r, ground *g) {
    (void)s, (void)r, (void)g;
}

void trn_add_lamplight(const trn_shading *s, const ray *r, const surface *own, vf light[3]) {
    (void)s, (void)r, (void)own, (void)light;
}

opening_place trn_find_openings(const trn_shading *s, const ray *r, vi is_built, const prop_words *words) {
    (void)s, (void)r, (void)is_built, (void)words;
    return (opening_place){v_all(0), v_all(1e4f), v_all(0)};
}
