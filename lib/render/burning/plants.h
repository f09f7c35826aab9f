// The colours and remains of leaves and limbs as they burn, for *.simd.c.
#ifndef TRN_RENDER_BURNING_PLANTS_H
#define TRN_RENDER_BURNING_PLANTS_H

#include "render/props/pose.h"

// The square roots of linear colours, from 0 to 255.
static const float SCORCHED[3] = {98, 74, 48}, CHARRED[3] = {30, 28, 27}, BARK[3] = {72, 63, 53},
                   PALM_BARK[3] = {128, 112, 90}, STALK[3] = {76, 108, 48};

V_INLINE vi pack_colour(int surface, const vf roots[3], vf heat) {
    vi colour = surface << TRN_SURFACE_SHIFT | v_to_int(v_clamp(heat, 0, 1) * 15.5f) << TRN_HEAT_SHIFT;
    V_UNROLL for (int k = 0; k < 3; k++) colour |= v_to_int(v_clamp(roots[k], 0, 255)) << 8 * k;
    return colour;
}

// `age` is 0 when a leaf takes fire. Before that it browns.
V_INLINE vi leaf_colour(const pose *p, vf tint, vf age) {
    static const float TINT_STRENGTH[3] = {0.9f, 0.6f, 0.3f};
    bool is_scorched = p->prop.state == TRN_SCORCHED && p->view->fire_time >= p->prop.caught;
    vf roots[3];
    V_UNROLL for (int k = 0; k < 3; k++) {
        roots[k] =
            (is_scorched ? SCORCHED[k] : (float)(p->prop.colour >> 8 * k & 255)) * (1 + (tint - 1) * TINT_STRENGTH[k]);
        if (p->progress >= 0)
            roots[k] = v_mix(v_mix(roots[k], v_all(SCORCHED[k]), v_smoothstep(-0.2f, -0.05f, age)), v_all(CHARRED[k]),
                             v_smoothstep(-0.05f, 0.03f, age));
    }
    return pack_colour(TRN_FOLIAGE, roots, p->progress >= 0 ? v_positive(1 - 14 * v_abs(age - 0.02f)) : v_all(0));
}

// Fire climbs from the lowest leaves. Each that has burnt drifts down the wind, and dissolves. Returns their ages.
V_INLINE vf burn_leaves(const pose *p, vf height, vf chance, vf in_view[3], vf *size) {
    vf age = p->progress - (0.08f + 0.45f * height + 0.17f * chance), drift = v_clamp(age * 3.4f, 0, 1);
    float fall[3];
    into_view(
        &p->view->camera,
        (float[]){0.04f * p->view->wind * p->view->downwind[0], 0.04f * p->view->wind * p->view->downwind[1], -0.5f},
        fall);
    // Grass stays as black stubble.
    if (p->prop.form == TRN_GRASS)
        return v_min(age, v_all(0.2f));
    V_UNROLL for (int k = 0; k < 3; k++) in_view[k] += drift * drift * height * (p->prop.height * fall[k]);
    *size = 1 - v_sqrt(drift);
    return age;
}

// The fire passes from limb to limb on its way up, and takes the thin ones away, the thinnest first. Returns whether
// this one is left.
V_INLINE bool colour_limb(const pose *p, const trn_model *model, const trn_limb *limb, int32_t *colour) {
    float thickness = limb->radii[0] / model->limbs[0].radii[0],
          age = p->progress - 0.05f - 0.4f * limb->to[2] / model->height, lasts = 0.2f + 7 * thickness;
    const float *bark = p->prop.form == TRN_FLOWER ? STALK : BARK;
    const float own[3] = {(float)(p->prop.colour & 255), (float)(p->prop.colour >> 8 & 255),
                          (float)(p->prop.colour >> 16 & 255)};
    if (p->prop.form == TRN_CACTUS)
        bark = p->prop.state == TRN_SCORCHED && p->view->fire_time >= p->prop.caught ? SCORCHED : own;
    if (p->prop.form == TRN_PALM)
        bark = thickness < 0.2f ? STALK : PALM_BARK;
    float charred = p->prop.form == TRN_BARE_TREE ? 1 : (float)trn_smoothstep(-0.05, 0.15, age),
          heat = age > 0 ? 0.55f * (float)trn_smoothstep(1.1, 0.3, age) : 0;
    *colour = TRN_LIMB << TRN_SURFACE_SHIFT | (int32_t)(15.5f * heat) << TRN_HEAT_SHIFT;
    for (int k = 0; k < 3; k++)
        *colour |= (int32_t)(bark[k] + (CHARRED[k] - bark[k]) * charred) << 8 * k;
    return trn_minf(age, 0.5f) < lasts ||
           (p->prop.form != TRN_PALM && p->prop.form != TRN_FLOWER && thickness > 0.035f);
}

#endif
