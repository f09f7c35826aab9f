// Measures the skeleton of a tree for its fall. Thick limbs bear it on the ground, and thin ones break or sink in.
#include "scene/motion/lying.h"

enum { SPINS = 12 };
// The share of the trunk's radius from which a limb bears the tree.
static const float BEARING_RADIUS = 0.25f;
static const double MOST_RAISED_DEGREES = 8;

float trn_cut_through_model(const trn_model *model, float height, vector *middle) {
    // The first that crosses the height is the thickest.
    for (const trn_limb *limb = model->limbs; limb < model->limbs + model->limb_count; limb++) {
        if (limb->from[2] > height || limb->to[2] <= height)
            continue;
        float share = (height - limb->from[2]) / (limb->to[2] - limb->from[2]);
        *middle = along(vector_of(limb->from), minus(vector_of(limb->to), vector_of(limb->from)), share);
        return limb->radii[0] + share * (limb->radii[1] - limb->radii[0]);
    }
    *middle = scaled(UP, height);
    return 0.2f * model->trunk_radius;
}

// The gradient at which it must lie on the side `down` for its thick limbs to clear the ground.
static float gradient_needed(const trn_model *model, vector down) {
    float needed = -1;
    for (const trn_limb *limb = model->limbs; limb < model->limbs + model->limb_count; limb++)
        if (limb->radii[1] >= BEARING_RADIUS * model->trunk_radius && limb->to[2] > 0.15f * model->height)
            needed =
                trn_maxf(needed, (dot(vector_of(limb->to), down) + limb->radii[1] - model->trunk_radius) / limb->to[2]);
    return needed;
}

trn_lie trn_lie_of(const trn_model *model) {
    trn_lie best = {0};
    float least = INFINITY;
    for (int i = 0; i < SPINS; i++) {
        float spin = 360.0f * (float)i / SPINS, needed = gradient_needed(model, compass(spin, 0));
        if (fabsf(needed) >= least)
            continue;
        least = fabsf(needed);
        best = (trn_lie){spin, (float)trn_clampd(trn_atan2(needed, 1), 0, MOST_RAISED_DEGREES)};
    }
    return best;
}
