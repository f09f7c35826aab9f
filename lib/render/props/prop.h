// An instance as the renderer holds it.
#ifndef TRN_RENDER_PROPS_PROP_H
#define TRN_RENDER_PROPS_PROP_H

#include "core/maths.h"
#include "instances/instance.h"

typedef struct {
    float at[3], height, radius, length;
    float sine, cosine;   // of its yaw
    float tilt, spin;     // degrees; the second about its own axis, so that it can lie any way
    float caught, burned; // minutes
    uint32_t colour;      // the square roots of red, green and blue in the low three bytes, and then its material
    uint8_t kind, form, state;
    uint8_t tree_form; // of a log
    uint16_t model;    // of a plant, or of the tree that a log or a stump was
    uint16_t seed;     // which tells it from others of its kind
    uint16_t cut;      // centimetres at the foot of a felled tree that stay with its stump, and are not drawn
    uint8_t shed;      // how many of its leaves it has lost, from 0 for none to 255 for all
    uint8_t entry;     // from where fire reached it, or 0 if that is not known
} trn_prop;

// Its right, ahead and up in the scene. A stump's tilt is that of its cut, and does not turn it.
static inline void trn_prop_axes(const trn_prop *prop, float axes[3][3]) {
    bool leans = prop->tilt != 0 && prop->form != TRN_STUMP;
    float lean = leans ? (float)trn_sin(prop->tilt) : 0, upright = leans ? (float)trn_cos(prop->tilt) : 1;
    float turn = prop->spin != 0 ? (float)trn_sin(prop->spin) : 0,
          straight = prop->spin != 0 ? (float)trn_cos(prop->spin) : 1;
    const float right[3] = {prop->cosine, prop->sine, 0},
                ahead[3] = {prop->sine * upright, -prop->cosine * upright, -lean},
                up[3] = {prop->sine * lean, -prop->cosine * lean, upright};
    for (int k = 0; k < 3; k++) {
        axes[0][k] = straight * right[k] + turn * ahead[k];
        axes[1][k] = straight * ahead[k] - turn * right[k];
        axes[2][k] = up[k];
    }
}

// How far a solid may reach from its own axis.
static inline float trn_solid_reach(const trn_prop *prop) {
    float half_side = trn_maxf(prop->radius, prop->length);
    if (prop->form == TRN_STUMP || prop->form == TRN_LOG)
        return 4 * half_side;                                        // with roots and the stubs of branches
    return 1.42f * half_side + (prop->kind == TRN_BUILDING ? 2 : 0); // with eaves, steps and balconies
}

#endif
