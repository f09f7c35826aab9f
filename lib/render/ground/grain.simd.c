// The finest detail of bare ground: rock's map at two small sizes, and speckles. The mesh does not follow these, so
// each sample takes the map along the axis that its own stone or ledge faces most, and steep sides are not drawn out.
#include "render/ground/covers.h"

#include "render/ground/faces.h"

// The repeats of the map, in metres, for the joints of rock and for the grain of all ground.
static const float JOINTS_METRES = 1.7f, GRAIN_METRES = 0.53f;

// Crystals and grains of sand fill space.
static void add_speckles(const ray *r, vf share, surface *own) {
    const float metres = 0.005f;
    vf shown = share * detail_fade(r->footprint, metres);
    if (!v_any(shown > 0))
        return;
    noise_sample grain = noise_3d((0.8f * r->at[0] + 0.6f * r->at[1]) * (1 / metres),
                                  (0.8f * r->at[1] - 0.6f * r->at[0]) * (1 / metres), r->at[2] * (1 / metres));
    vf mineral = v_clamp(2.2f * grain.value, -0.5f, 0.5f);
    EACH(k) {
        own->colour[k] *= 1 + 0.55f * shown * mineral * v_positive(1 - own->colour[k]);
        own->normal[k] -= v_where(shown > 0, 0.14f * shown * grain.slope[k]);
    }
}

static void lay_rock_map(const trn_shading *s, const ground_face *face, float metres, float strength, vf shown,
                         surface *own) {
    fine_relief found;
    if (!v_any(shown > 0))
        return;
    trn_read_relief(&s->ground->maps[TRN_GROUND_ROCK], metres, v_all(strength), face, &found);
    vf tilt[3] = {0};
    add_tilt(face, found.slope, v_all(1), tilt);
    vf shaded = relief_in_shade(s, own->sun, found.sky, tilt);
    EACH(k) {
        own->colour[k] *= 1 + v_where(shown > 0, 0.9f * shown * (shaded * found.colour[k] - 1));
        own->normal[k] -= v_where(shown > 0, shown * tilt[k]);
    }
    own->sky *= 1 + v_where(shown > 0, shown * (found.sky - 1));
    own->sun *= 1 + v_where(shown > 0, shown * (found.sun * sun_in_crevices(found.sky) - 1));
}

void trn_add_grain(const trn_shading *s, const ray *r, const cover_site *site, vf rock, vf width, ground *g) {
    surface *own = &g->own;
    vf bare = site->shown * (1 - g->kinds[TRN_GRASSY]);
    vf joints = site->shown * rock * shown_to(TRN_ROCK_SHOWS_TO * JOINTS_METRES / ROCK_METRES[0], r);
    vf grain = bare * (1 - 0.9f * g->kinds[TRN_SMOOTH]) * shown_to(TRN_GRAIN_SHOWS_TO, r);
    if (s->ground->shown >> TRN_GROUND_ROCK & 1 && v_any(joints + grain > 0)) {
        vf normal[3] = {own->normal[0], own->normal[1], own->normal[2]};
        normalise(normal);
        ground_face face;
        face.is_top = normal[2] > 0.58f + 0.08f * r->dither;
        face.is_east = ~face.is_top & (v_abs(normal[0]) > v_abs(normal[1]) + 0.1f * (r->dither - 0.5f));
        face.u = v_select(face.is_east, site->at[1], site->at[0]);
        face.v = v_select(face.is_top, site->at[1], -site->at[2]);
        face.width = width;
        face.dither = r->dither;
        face.floor = v_all(0);
        trn_face_the_light(s, normal, (joints > 0) & (own->sun > 0), &face);
        lay_rock_map(s, &face, JOINTS_METRES, 0.5f, joints, own);
        face.light_rise = v_all(0);
        lay_rock_map(s, &face, GRAIN_METRES, 0.4f, 0.8f * grain, own);
    }
    add_speckles(r, bare, own);
}
