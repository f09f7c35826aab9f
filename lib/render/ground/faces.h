// The detail maps as they are laid on the ground, for *.simd.c. A map is projected along the axis that the ground faces
// most. The mesh is displaced along the same axis, so a displaced point still finds its own place in the map.
#ifndef TRN_RENDER_GROUND_FACES_H
#define TRN_RENDER_GROUND_FACES_H

#include "render/ground/ground.h"
#include "render/heightfield/smooth.h"
#include "render/shading/samples.h"

// The ground as one projection sees it. Lengths are metres.
typedef struct {
    vi is_east, is_top; // which way it looks: along the rows, down, or else along the columns
    vf weight;          // the three projections' add up to 1
    vf u, v;
    vf boldness; // of rock's relief, which is about 1 and differs from one part of a cliff to the next
    vf width;    // of a sample
    // For shading: the unit vector toward the light in u and v, the light's rise above the ground in a metre of that
    // way, and a number from 0 to 1 that differs from sample to sample.
    vf to_light[2], light_rise, dither;
    vf floor; // if it is not 0, the height of other ground that hides what is lower in the map
} ground_face;

// What a map adds there.
typedef struct {
    vf height, slope[2];
    vf colour[3], sky, sun; // factors
} fine_relief;

// The mesh follows rock's map at two sizes, of which the larger stands out fully only on cliffs.
enum { ROCK_SIZES = 2 };
static const float ROCK_METRES[ROCK_SIZES] = {37, 7.3f};

// Scree and gravel stand taller than their maps, which must also serve engines that only shade it.
static const float RUBBLE_STRENGTH = 1.4f;

V_INLINE vf rock_strength(int size, const ground_face *face) {
    static const float ON_CLIFFS[ROCK_SIZES] = {1, 0.85f}, ON_TOP[ROCK_SIZES] = {0.16f, 0.5f};
    return v_select(face->is_top, v_all(ON_TOP[size]), ON_CLIFFS[size] * (size ? v_all(1) : face->boldness));
}

// How much shows of detail that has faded out in samples of a width.
V_INLINE vf shown_to(float width, const ray *r) {
    return v_smoothstep(width, 0.45f * width, r->footprint);
}

// A crevice that is narrower than a sample hides much of the sun as well as of the sky.
V_INLINE vf sun_in_crevices(vf sky) {
    return v_min(0.25f + 0.9f * sky, v_all(1));
}

// A factor of the albedo. Light from the sky and from other ground hardly shows a shape, so in shadow, where `sun` is
// 0, this darkens crevices and the slopes that are turned from the bright side of the sky.
V_INLINE vf relief_in_shade(const trn_shading *s, vf sun, vf sky, const vf tilt[3]) {
    vf turned = v_clamp(dot(tilt, s->light.to_light), -0.45f, 0.7f);
    return 1 + (1 - sun) * ((1 - 0.6f * turned) * (0.45f + 0.65f * sky) - 1);
}

// Adds slopes in a face to a gradient that is east, south and up.
V_INLINE void add_tilt(const ground_face *face, const vf slope[2], vf weight, vf tilt[3]) {
    tilt[0] += v_where(~face->is_east, weight * slope[0]);
    tilt[1] += v_where(face->is_east, weight * slope[0]) + v_where(face->is_top, weight * slope[1]);
    tilt[2] -= v_where(~face->is_top, weight * slope[1]);
}

// The share of scree and gravel that has slid off ground whose normal has this upward part.
V_INLINE vf rubble_slid(vf up) {
    return v_smoothstep(TRN_RUBBLE_LIES_FROM, TRN_RUBBLE_LIES_FROM - 0.09f, up);
}

// Sets all but the fields for shading. Returns whether any lane of `wanted` has weight in it.
bool trn_project_face(const trn_heightfield *scene, const vf at[3], const vf normal[3], int axis, vi wanted,
                      ground_face *face) TRN_PER_ISA(trn_project_face);

// Sets `to_light` and `light_rise`. Only the lanes of `is_lit` will get shadows.
void trn_face_the_light(const trn_shading *s, const vf normal[3], vi is_lit, ground_face *face)
    TRN_PER_ISA(trn_face_the_light);

// A map that repeats after `metres`, with its heights multiplied by `strength`.
void trn_read_relief(const trn_detail_map *own, float metres, vf strength, const ground_face *face, fine_relief *found)
    TRN_PER_ISA(trn_read_relief);

// How far loose stones are sunk in the ground, in metres. They lie on scree, gravel, level rock and the beds of rivers.
V_INLINE vf stones_sunk(vf rocky, vf stony, const inland_water *water) {
    vf bed = v_smoothstep(0.05f, TRN_WATERLINE, water->share) * (0.5f + 0.45f * v_min(3 * water->rapids, v_all(1)));
    vf amount = v_clamp(v_max(stony + 0.45f * rocky, bed), 0, 1);
    vf scarcity = (1 - amount) * (1 - amount);
    return 0.012f + 0.45f * scarcity * scarcity;
}

// The shares of rock and of stones, and the normal, by the finest cells. Off the map the shares are 0.
typedef struct {
    vf rocky, stony, normal[3];
    vf evenness; // from 0 on the edge of a crag to 1
} ground_make;

void trn_find_make(const trn_heightfield *scene, const vf at[3], ground_make *make) TRN_PER_ISA(trn_find_make);

// Moves vertices that lie `spacing` metres apart onto the relief of rock and stones.
void trn_displace_ground(const trn_heightfield *scene, const inland_water *water, vf spacing, vf at[3])
    TRN_PER_ISA(trn_displace_ground);

#endif
