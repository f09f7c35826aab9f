// The detail maps as they are laid on the ground, for *.simd.c. A map is projected along the axis that the ground faces
// most. The mesh is displaced along the same axis, so a displaced point still finds its own place in the map.
#ifndef TRN_RENDER_GROUND_FACES_H
#define TRN_RENDER_GROUND_FACES_H

#include "render/ground/ground.h"
#include "render/heightfield/smooth.h"

// The ground as one projection sees it. Lengths are metres.
typedef struct {
    int axis;
    vf weight;  // the three projections' add up to 1
    vf u, v, w; // the last is along the axis
    vf width;   // of a sample
    // For shading: the unit vector toward the light in u and v, the light's rise above the ground in a metre of that
    // way, and a number from 0 to 1 that differs from sample to sample.
    vf to_light[2], light_rise, dither;
    vf lean[2]; // for shading too: how fast w grows with u and with v
    vf floor;   // if it is not 0, the height of other ground that hides what is lower in the map
} ground_face;

// What a map adds there.
typedef struct {
    vf height, slope[2];
    vf colour[3], sky, sun; // factors
} fine_relief;

// Rock is one map at three sizes. The mesh follows the first two, and the largest stands out fully only on cliffs.
enum { ROCK_SIZES = 3, DISPLACED_ROCK_SIZES = 2 };
static const float ROCK_METRES[ROCK_SIZES] = {37, 7.3f, 1.7f};

// Scree and gravel stand taller than their maps, which must also serve engines that only shade it.
static const float RUBBLE_STRENGTH = 1.4f;

V_INLINE float rock_strength(int size, int axis) {
    static const float ON_CLIFFS[ROCK_SIZES] = {1, 0.85f, 0.45f}, ON_TOP[ROCK_SIZES] = {0.16f, 0.42f, 0.36f};
    return axis == 2 ? ON_TOP[size] : ON_CLIFFS[size];
}

// Sets all but the fields for shading. Returns whether any lane of `wanted` has weight in it.
bool trn_project_face(const trn_heightfield *scene, const vf at[3], const vf normal[3], int axis, vi wanted,
                      ground_face *face) TRN_PER_ISA(trn_project_face);

// A map that repeats after `metres`, with its heights multiplied by `strength`.
void trn_read_relief(const trn_detail_map *own, float metres, vf strength, const ground_face *face, fine_relief *found)
    TRN_PER_ISA(trn_read_relief);

// How far loose stones are sunk in the ground, in metres. They lie on scree, gravel, level rock and the beds of rivers.
V_INLINE vf stones_sunk(vf rocky, vf stony, const inland_water *water) {
    vf bed = v_smoothstep(0.05f, TRN_WATERLINE, water->share) * (0.5f + 0.45f * v_min(3 * water->rapids, v_all(1)));
    vf amount = v_clamp(v_max(stony + 0.45f * rocky, bed), 0, 1);
    return 0.012f + 0.45f * (1 - amount) * (1 - amount) * (1 - amount);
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
