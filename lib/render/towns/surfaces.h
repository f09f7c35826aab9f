// What the shaders of walls, windows and streets share, for *.simd.c. Lengths are metres.
#ifndef TRN_RENDER_TOWNS_SURFACES_H
#define TRN_RENDER_TOWNS_SURFACES_H

#include "render/towns/buildings.h"
#include "render/towns/shade.h"
#include "render/towns/towns.h"

// A wall whose glass mirrors more than this is all glass.
static const float CURTAIN_WALL = 0.3f;

// A place on a flat surface: to the right, and up.
typedef struct {
    vf at[2];
    vf blur[2]; // how much of each a sample covers
    vu key;     // which tells the surface from others
} spot;

// A surface in its own axes.
typedef struct {
    vf colour[3], emitted[3];
    vf tilt[2];  // of its normal, to the right and up
    vf sky, sun; // the shares of them that its own relief lets through
    vf gloss, shine;
} look;

V_INLINE look look_of(uint32_t srgb) {
    look own = {.sky = v_all(1), .sun = v_all(1)};
    EACH(k) own.colour[k] = linear_of(v_all((float)(srgb >> (16 - 8 * k) & 255) * (1.0f / 255)));
    return own;
}

// Lanes with a share of 0 keep their values.
V_INLINE void blend_look(look *into, const look *from, vf share) {
    vf *to = (vf *)into;
    const vf *own = (const vf *)from;
    V_UNROLL for (size_t i = 0; i < sizeof *into / sizeof *to; i++) to[i] =
        v_select(share > 0, v_mix(to[i], own[i], share), to[i]);
}

V_INLINE void select_look(look *into, const look *from, vi mask) {
    vf *to = (vf *)into;
    const vf *own = (const vf *)from;
    V_UNROLL for (size_t i = 0; i < sizeof *into / sizeof *to; i++) to[i] = v_select(mask, own[i], to[i]);
}

V_INLINE void paint_over(look *own, const float colour[3], vf share) {
    EACH(k) own->colour[k] = v_mix(own->colour[k], v_all(colour[k]), share);
}

V_INLINE void darken(look *own, vf factor) {
    EACH(k) own->colour[k] *= factor;
}

// The share of a sample at `x` that lies between two bounds.
V_INLINE vf covered(vf x, vf low, vf high, vf blur) {
    return v_positive(v_min(x + 0.5f * blur, high) - v_max(x - 0.5f * blur, low)) / blur;
}

// The same for a band around 0.
V_INLINE vf within(vf x, float half, vf blur) {
    return covered(x, v_all(-half), v_all(half), blur);
}

// The same for bounds that repeat, whose coverage fades to its mean before it could alias.
V_INLINE vf covered_each(vf x, vf low, vf high, vf blur, float period) {
    vf mean = v_min(v_positive(high - low) * (1 / period), v_all(1));
    return v_mix(mean, covered(x, low, high, blur), detail_fade(blur, 1.3f * period));
}

V_INLINE vf floor_of(vf x) {
    return v_floor(v_clamp(x, -1e9f, 1e9f) + 0.0f);
}

// Lines of that width at every whole multiple of `period`.
V_INLINE vf ruled(vf x, float period, float width, vf blur) {
    return covered_each(x - period * floor_of(x * (1 / period) + 0.5f), v_all(-width / 2), v_all(width / 2), blur,
                        period);
}

// At two samples a side a face is shaded once for each pixel, which is wider than the ray's footprint.
V_INLINE vf footprint_on_face(const trn_shading *s, const ray *r) {
    return r->footprint * (s->samples == 2 ? 1.35f : 1);
}

// The blur along a direction, where the ray has these parts along it and along the normal.
V_INLINE vf slanted_blur(vf footprint, vf along, vf inward) {
    vf slant = along / v_max(v_abs(inward), v_all(0.02f));
    return 1e-5f + footprint * v_sqrt(1 + slant * slant);
}

V_INLINE vu key_of(vf x, vf y, vu key) {
    return v_hash(v_to_int(x) + (vi)(key >> 12), v_to_int(y), 0);
}

// One of four numbers from 0 to 1 that a hash holds.
V_INLINE vf chance_of(vu hash, int which) {
    return byte_of((vi)(hash ^ hash >> 17), which);
}

V_INLINE int first_lane(vi mask) {
    return __builtin_ctz(v_bits(mask));
}

// Those of `lanes` that show the same face of the same prop as the first of them.
V_INLINE vi same_face(const prop_words *words, vi lanes) {
    int lane = first_lane(lanes);
    return lanes & (words->colours == words->colours[lane]) & (words->details == words->details[lane]);
}

V_INLINE vu key_of_seed(vi seed) {
    return v_hash(seed, vi_all(0), 0);
}

// No two buildings have weathered alike.
V_INLINE vf own_tone(vu key) {
    return 0.68f + 0.22f * chance_of(key, 3);
}

// Sunlit walls light one another and the street, which warms a town's shadows. At dusk its own lights do.
V_INLINE void add_town_bounce(const trn_shading *s, vf share, surface *own) {
    static const float BOUNCE[3] = {0.05f, 0.043f, 0.033f}, DUSK_GLOW[3] = {0.78f, 0.6f, 0.42f};
    // A low sun reaches few walls.
    float sunlit = trn_minf(0.25f + 1.6f * s->light.to_light[2], 1);
    EACH(k) {
        float light = sunlit * BOUNCE[k] * s->light.direct[k] + trn_lights_on(s) * DUSK_GLOW[k] * s->light.ambient[k];
        own->emitted[k] += v_where(share > 0, share * own->colour[k] * light);
    }
}

// Covers a surface of one colour with a finish. Returns its streaks of dirt, from -0.5 to 0.5.
vf trn_apply_finish(int finish, const spot *place, look *own) TRN_PER_ISA(trn_apply_finish);

// An opening, as the rays meet its pane. The spot is from the middle of the cell's floor.
typedef struct {
    const trn_building *building;
    const trn_cell *cell;
    spot place;     // whose key is that of the window
    vf on_wall[2];  // from the wall's left end and from the ground storey's floor
    vf slope[2];    // how far the ray goes to the right and up for each metre inward
    vu storey_key;  // which the windows of one storey share
    float back_lit; // how squarely the sun lights whatever stands opposite
    bool is_shut;   // whether it is that of a shop with its lights off
} opening_view;

void trn_fill_opening(const trn_shading *s, const opening_view *view, look *own) TRN_PER_ISA(trn_fill_opening);

// The lanes of `is_wall` all show one face of one prop.
void trn_read_facade(const trn_shading *s, const ray *r, vi is_wall, const prop_words *words, surface *own)
    TRN_PER_ISA(trn_read_facade);

// The spot is across the road from its middle, and along it.
typedef struct {
    spot place;
    vf half_width;
    vf is_open; // 0 at a junction, where there are no lines
    vi in_town;
    vf paint; // the share that other markings cover
} road_view;

void trn_surface_road(const road_view *road, look *own) TRN_PER_ISA(trn_surface_road);

// Gives the lanes of `mask` the look, where the surface's axes are `right` and `up`.
void trn_take_look(const look *from, const vf right[3], const vf up[3], vi mask, surface *own)
    TRN_PER_ISA(trn_take_look);

// The colour of a lamp's light.
V_INLINE vf lamp_colour(vf coolness, int channel) {
    return TRN_SODIUM_LIGHT[channel] + coolness * (TRN_WHITE_LIGHT[channel] - TRN_SODIUM_LIGHT[channel]);
}

#endif
