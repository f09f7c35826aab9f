// A limb's word of details, which says where on its bark a sample lies, for *.simd.c.
#ifndef TRN_RENDER_PLANTS_BARK_H
#define TRN_RENDER_PLANTS_BARK_H

#include "render/plants/parts.h"
#include "simd/functions.h"

// From the lowest bits: the kind of bark in 3, the place around the pattern in 10 and along it in 11, and the limb's
// direction east and south in 4 each.
enum { BARK_AROUND_SHIFT = 3, BARK_ALONG_SHIFT = 13, BARK_AXIS_SHIFT = 24 };
// The pattern repeats after so many metres along a limb.
enum { BARK_LENGTH = 4 };

// The axes of a limb, in the scene or in a camera's space.
typedef struct {
    float axis[3], side[3], third[3], length;
    int32_t details; // those that are the same all over it
} limb_axes;

// In the scene.
static inline limb_axes axes_of_limb(const trn_posed_limb *limb) {
    limb_axes own;
    float step[3];
    for (int k = 0; k < 3; k++)
        step[k] = limb->ends[1][k] - limb->ends[0][k];
    own.length = sqrtf(step[0] * step[0] + step[1] * step[1] + step[2] * step[2]) + 1e-9f;
    for (int k = 0; k < 3; k++) {
        own.axis[k] = step[k] / own.length;
        own.side[k] = limb->side[k];
    }
    for (int k = 0; k < 3; k++)
        own.third[k] = own.axis[(k + 1) % 3] * own.side[(k + 2) % 3] - own.axis[(k + 2) % 3] * own.side[(k + 1) % 3];
    uint32_t details = limb->bark;
    for (int k = 0; k < 2; k++)
        details |= (uint32_t)(7.5f + 7 * (own.axis[2] < 0 ? -own.axis[k] : own.axis[k])) << (BARK_AXIS_SHIFT + 4 * k);
    own.details = (int32_t)details;
    return own;
}

// `offset` runs from the limb's first end to places on it.
V_INLINE vi bark_details(const trn_posed_limb *limb, const limb_axes *axes, const vf offset[3]) {
    vf x = offset[0] * axes->side[0] + offset[1] * axes->side[1] + offset[2] * axes->side[2];
    vf y = offset[0] * axes->third[0] + offset[1] * axes->third[1] + offset[2] * axes->third[2];
    vf along = offset[0] * axes->axis[0] + offset[1] * axes->axis[1] + offset[2] * axes->axis[2] + limb->distance;
    // The angle around a diamond is within 4 degrees of that around a circle.
    vf quarter = 0.25f * y / (v_abs(x) + v_abs(y) + 1e-9f);
    vf turns = v_select(x < 0, 0.75f - quarter, 0.25f + quarter);
    vi around = v_to_int(v_clamp(turns, 0, 1) * (1024 * limb->repeats)) & 1023;
    vi ahead = v_to_int(v_clamp(along + BARK_LENGTH, 0, 1e4f) * (2048.0f / BARK_LENGTH)) & 2047;
    return axes->details | around << BARK_AROUND_SHIFT | ahead << BARK_ALONG_SHIFT;
}

#endif
