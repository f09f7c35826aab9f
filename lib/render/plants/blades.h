// Blades of grass as they are posed, for the *.simd.c that draw or list them.
#ifndef TRN_RENDER_PLANTS_BLADES_H
#define TRN_RENDER_PLANTS_BLADES_H

#include "render/plants/posing.h"

// What all the blades of a tuft or of a patch of sward share.
typedef struct {
    const posed_plant *plant;
    float limit;       // the number at which blades end
    float least_width; // half of it, in metres
    float corners[4];  // the heights of a patch's ground above its middle
    float shade;       // from 0 to 1, under a canopy
    bool meets_paving;
    bool meets_fire; // whether a front may lie in it
    float fire_age;  // else the minutes since one passed, or less than 0
} tuft;

// Each is a quadratic Bézier curve, in metres east, south and up from the plant's foot.
typedef struct {
    vi exists, is_stalk; // a stalk is thin, and carries a head of seeds
    vf points[3][3], half_width, chance;
    vf outward[2]; // from the middle of its clump, up to 1 long
    vf sky;        // the share of it that reaches its tip
    vi own_colour; // as a layout's
    leaf_fire fire;
    bool burn;
} blade_vector;

void trn_find_tuft(const posed_plant *plant, tuft *own) TRN_PER_ISA(trn_find_tuft);
void trn_pose_blades(const tuft *own, int first, blade_vector *blades) TRN_PER_ISA(trn_pose_blades);
// The normal is that of the side which faces `toward`.
void trn_colour_blades(const tuft *own, const blade_vector *blades, const float toward[3], vi *colour, vi *normal)
    TRN_PER_ISA(trn_colour_blades);

V_INLINE bool has_more_blades(const tuft *own, int first) {
    return (float)first < own->limit && (!own->plant->layout || first < own->plant->layout->model->leaf_count);
}

// As a share of the greatest, from the root at 0 to the tip at 1.
V_INLINE float blade_width_at(float t, bool is_stalk) {
    if (is_stalk)
        return t < 0.85f || t > 0.99f ? 0.3f : 1.2f;
    return (0.75f + 0.8f * t) * (1 - t * t) + 0.05f;
}

// As a share of that at the tip.
V_INLINE float blade_sky_at(float t) {
    return 0.15f + 0.85f * t * (1.5f - 0.5f * t);
}

V_INLINE float on_curve(float first, float second, float third, float t) {
    return first + t * (2 * (second - first) + t * (first - 2 * second + third));
}

#endif
