// A plant as the wind, fire and its distance leave it at one moment, for the *.simd.c that draw or list it. Positions
// come out in the plant's `space`, which is a camera's or else the scene's own from the plant's foot.
#ifndef TRN_RENDER_PLANTS_POSING_H
#define TRN_RENDER_PLANTS_POSING_H

#include "render/burning/plant_fire.h"
#include "render/noise.h"
#include "render/plants/parts.h"
#include "render/plants/prepared.h"
#include "render/props/pose.h"

// Twigs are lit mostly from the side, and hold little snow. This is a factor of their normals' upward part.
static const float TWIG_UPNESS = 0.15f;

// From afar the grass around a flower hides all but this share of it.
static const float FAR_FLOWER_SHARE = 0.3f;

typedef struct {
    float axes[3][3]; // of the space, in the scene
    float foot[3];    // in the space
} plant_space;

// How the leaves are thinned at the plant's distance. Those that are left are enlarged, and cover as much.
typedef struct {
    float limit, per_fading; // the number at which leaves end, and 1 / how many before that are dwindling
    float cards;             // the number below which they are cards, and not specks
    float speck;             // its side, in metres
    float along, across;     // the factors of a card's size
    float inward[3];         // the shares by which leaves move to the crown's middle, or it would swell
    float flatness;          // how far a card is lit by its own normal, and not the crown's
    bool are_twigs;          // whether they stand for the twigs of a bare crown
    const trn_leaf_card *card;
} thinning;

typedef struct {
    const trn_prop_view *view;
    const trn_prop *prop;
    const trn_plant_layout *layout; // NULL for the sward
    plant_space space;
    trn_stance stance;
    float scale, girth; // samples to a metre, and the factor of the model's thicknesses
    float least_radius; // of the model's limbs that show
    float roots[3];     // of its colour
    thinning thin;
    bool is_near; // whether it is drawn by clumps, each with its own frame
    bool burns;
    plant_fire fire;
    trn_bone_frame frames[TRN_MOST_BONES];
} posed_plant;

// `plant` comes with its view, prop, space and scale. `from_above` is the squared sine of the angle of sight.
void trn_pose_plant(posed_plant *plant, float from_above) TRN_PER_ISA(trn_pose_plant);
// In the scene's axes. Returns false if nothing of it is left.
bool trn_pose_limb(const posed_plant *plant, int index, trn_posed_limb *posed) TRN_PER_ISA(trn_pose_limb);
// The colour word of a whole crown, for an impostor.
int32_t trn_crown_colour(const trn_prop_view *view, const trn_prop *prop, const plant_fire *fire)
    TRN_PER_ISA(trn_crown_colour);

// Each returns a measure of its work.
int trn_draw_leaves(const pose *p, const posed_plant *plant, const trn_clump *clump, int bone)
    TRN_PER_ISA(trn_draw_leaves);
int trn_draw_limb(const pose *p, const posed_plant *plant, const trn_posed_limb *limb) TRN_PER_ISA(trn_draw_limb);
int trn_draw_blades(const pose *p, const posed_plant *plant) TRN_PER_ISA(trn_draw_blades);

// The share of its leaves' area that a bare crown's finest twigs have. A felled tree has lost those.
V_INLINE float fine_twig_share(const trn_prop_view *view, const trn_plant_layout *layout, const trn_prop *prop) {
    return prop->cut ? 0 : view->foliage->bare_card.cover / layout->card->cover;
}

// How far a card may reach from where its centre lies at rest.
V_INLINE float most_leaf_reach(const posed_plant *plant) {
    const float *sizes = plant->stance.sizes, turning = trn_minf(plant->stance.load, 1);
    float size = plant->layout->leaf_reach * trn_maxf(sizes[0], sizes[2]);
    return plant->thin.cards > 0 ? size * (1.2f * plant->thin.along + 1.3f * turning) : 0;
}

V_INLINE void turn_into_space(const plant_space *space, const float direction[3], float turned[3]) {
    EACH(k)
    turned[k] = direction[0] * space->axes[k][0] + direction[1] * space->axes[k][1] + direction[2] * space->axes[k][2];
}

V_INLINE void move_into_space(const plant_space *space, const float from_foot[3], float moved[3]) {
    turn_into_space(space, from_foot, moved);
    EACH(k) moved[k] += space->foot[k];
}

V_INLINE vf dot_with(const vf a[3], const float b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

V_INLINE vi pack_leaf_colour(const vf roots[3], vf heat) {
    vi colour = TRN_FOLIAGE << TRN_SURFACE_SHIFT | v_to_int(v_clamp(heat, 0, 1) * 15.5f) << TRN_HEAT_SHIFT;
    EACH(k) colour |= v_to_int(v_clamp(roots[k], 0, 255)) << 8 * k;
    return colour;
}

// The normal is short, which leaves room in its bytes for the tilts of a card's picture. `sky` is a byte.
V_INLINE vi pack_leaf_normal(const vf normal[3], vi sky, int finish) {
    vi word = (vi)((vu)((sky & ~3) | finish) << TRN_FINISH_SHIFT);
    EACH(k) word |= v_to_int(v_clamp(normal[k], -1, 1) * (127 - TRN_LEVEL_TILT) + 128.5f) << 8 * k;
    return word;
}

#endif
