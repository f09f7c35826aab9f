// What fire does to the surface of each sample, for *.simd.c.
#ifndef TRN_RENDER_BURNING_SHADE_H
#define TRN_RENDER_BURNING_SHADE_H

#include "render/ground/shade.h"

void trn_add_scar(const trn_shading *s, const ray *r, ground *g) TRN_PER_ISA(trn_add_scar);
// After the limbs have their own colours and normals. It sets their heat.
void trn_burn_bark(const trn_shading *s, const ray *r, vi is_limb, const prop_words *words, surface *own)
    TRN_PER_ISA(trn_burn_bark);
void trn_burn_solid(const trn_shading *s, const ray *r, vi is_solid, const prop_words *words, surface *own)
    TRN_PER_ISA(trn_burn_solid);

// Whether places on a face that has holes lie in one. They and its normal are in the scene.
vi trn_is_burnt_away(const trn_prop_view *view, const trn_prop *prop, uint32_t details, const float normal[3],
                     const vf at[3]) TRN_PER_ISA(trn_is_burnt_away);

// The rest is for the files of this folder.

// Wood that has turned to char. All are from 0 to 1.
typedef struct {
    vf cover;  // how much of the surface it has taken
    vf cracks; // how plainly it is broken into blocks
    vf heat;   // of its embers
    vf ash;    // how much has gathered on it
} charring;

// Leaves the lanes that have no cover as they are. `normal` is that of the plain shape.
void trn_char_surface(const ray *r, const vf normal[3], const charring *how, surface *own)
    TRN_PER_ISA(trn_char_surface);

// How high above the ground its fire has blackened what stands at each sample, as a share: 0 above that height.
vf trn_scorch_near_ground(const trn_shading *s, const ray *r, vi is_prop) TRN_PER_ISA(trn_scorch_near_ground);

V_INLINE void unpack_normal(vi word, vf normal[3]) {
    EACH(k) normal[k] = (255.0f / 127) * byte_of(word, k) - 128.0f / 127;
}

// Noise from -0.5 to 0.5 in a lattice that is turned, so that it does not line up with walls.
V_INLINE noise_sample turned_noise(const vf at[3], vf per_metre) {
    vf across = 0.8f * at[0] + 0.6f * at[1], along = 0.8f * at[1] - 0.6f * at[0];
    return noise_3d((0.9f * across + 0.43f * at[2]) * per_metre, along * per_metre,
                    (0.9f * at[2] - 0.43f * across) * per_metre);
}

#endif
