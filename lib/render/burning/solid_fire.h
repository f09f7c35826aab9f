// Where samples on solids lie in the fire that crosses them, for *.simd.c. Lengths are metres, and ages shares of the
// solid's burning time.
#ifndef TRN_RENDER_BURNING_SOLID_FIRE_H
#define TRN_RENDER_BURNING_SOLID_FIRE_H

#include "render/burning/shade.h"
#include "render/burning/state.h"

// Of the material of each sample in `place`.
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

// Gives some lanes the fire of a prop.
void trn_set_solid_fire(const trn_burning *burning, float time, const trn_prop *prop, vi lanes, solid_fire *fire)
    TRN_PER_ISA(trn_set_solid_fire);
// `place` comes with its material and normal.
void trn_find_burn_age(const solid_fire *fire, float turbulence, const vf at[3], burning_place *place)
    TRN_PER_ISA(trn_find_burn_age);
// By how much more age a place would burn through, which is below 0 in a hole.
vf trn_strength_left(const solid_fire *fire, const burning_place *place) TRN_PER_ISA(trn_strength_left);

// Metres along a level line in the face.
V_INLINE vf along_face(const burning_place *place) {
    const vf *normal = place->normal, *at = place->from_foot;
    vf level = v_sqrt(normal[0] * normal[0] + normal[1] * normal[1]);
    vf along = v_select(level > 0.1f, (at[1] * normal[0] - at[0] * normal[1]) / (level + 1e-6f), at[0]);
    return v_clamp(along, -1e4f, 1e4f) + 0.0f;
}

#endif
