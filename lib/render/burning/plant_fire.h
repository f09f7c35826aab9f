// Leaves and limbs as they burn, for the *.simd.c that draw plants. Ages are the time since a part caught, in shares
// of its plant's burning time.
#ifndef TRN_RENDER_BURNING_PLANT_FIRE_H
#define TRN_RENDER_BURNING_PLANT_FIRE_H

#include "render/burning/state.h"
#include "simd/functions.h"

// The minutes since the ground's fire passed places, or less than 0 where it has not or never will.
vf trn_ground_fire_age(const trn_prop_view *view, vf east, vf south) TRN_PER_ISA(trn_ground_fire_age);

// What a limb has in the place of its heat: 0 if it is unburnt, then two steps of soot and two of catching fire, and
// then char from cold to its hottest.
enum { TRN_BARK_SOOTY = 1, TRN_BARK_CATCHING = 3, TRN_BARK_CHARRED = 5, TRN_BARK_HOTTEST = 15 };

// The ages at which a leaf starts to brown and at which the last of it is gone, and the minutes for which grass burns.
static const float LEAF_BROWNS = -0.08f, LEAF_GONE = 0.24f, GRASS_BURNS = 0.12f;

typedef struct {
    const trn_prop_view *view;
    const float *catches; // of each limb, or NULL
    trn_burn_stage stage;
    float scorched, scorch_height; // how brown the heat from below has made its leaves, up to a share of its height
    bool is_grass, is_bare;
} plant_fire;

// The scar is drawn finer than its cells, so it takes low plants that stand beside a burnt cell too.
static inline bool follows_ground(const trn_heightfield *scene, const trn_prop *prop) {
    if (!scene->scars || prop->kind == TRN_TREE || prop->kind > TRN_FLOWER || prop->state != TRN_INTACT)
        return false;
    for (int k = 0; k < 4; k++) {
        float east = prop->at[0] + (k % 2 ? 0.5f : -0.5f) * scene->cell_x;
        float south = prop->at[1] + (k / 2 ? 0.5f : -0.5f) * scene->cell_y;
        if (scene->scars[trn_heightfield_cell(scene, east, south)] > 0)
            return true;
    }
    return false;
}

// Returns false if fire has not touched it.
V_INLINE bool find_plant_fire(const trn_prop_view *view, const trn_prop *prop, const trn_model *model,
                              plant_fire *fire) {
    bool is_timed = prop->burned > 0 || prop->state == TRN_SCORCHED;
    if (!view->burning || !(is_timed || follows_ground(view->scene, prop)))
        return false;
    *fire = (plant_fire){view, .stage = {1, -1, 0, 1}, .is_grass = model->slender};
    if (prop->burned > 0) {
        const trn_burning_model *tables = view->burning->models[prop->model];
        fire->stage = trn_stage_of(view->burning, view->fire_time, prop);
        fire->catches = tables ? tables->catches[prop->entry] : NULL;
    } else if (is_timed) {
        fire->scorched = (float)trn_smoothstep(0, 0.5, view->fire_time - prop->caught);
        fire->scorch_height = 0.7f + 0.7f * (float)(prop->seed >> 4 & 255) / 255;
    } else {
        float minutes = trn_ground_fire_age(view, v_all(prop->at[0]), v_all(prop->at[1]))[0];
        // A shrub that the simulation spared is only scorched.
        if (prop->kind == TRN_SHRUB)
            fire->scorched = (float)trn_smoothstep(0, 0.2, minutes);
        else
            fire->stage = (trn_burn_stage){GRASS_BURNS, minutes / GRASS_BURNS, .stopped = 1};
        fire->scorch_height = 1;
    }
    fire->is_bare = !fire->is_grass && fire->stage.progress > TRN_LATEST_CATCH + LEAF_GONE;
    return fire->scorched > 0 || fire->stage.progress > LEAF_BROWNS;
}

// All are from 0 to 1.
typedef struct {
    vf size, curl, holes, heat, browned, charred;
} leaf_fire;

// Grass burns down from its tips, and stays as black stubble. `progress` is 1 when it has.
V_INLINE leaf_fire burn_to_stubble(vf progress, vf chance) {
    vf age = progress - 0.1f - 0.35f * chance;
    leaf_fire blades = {1 - (0.86f - 0.16f * chance) * v_smoothstep(0, 0.65f, age)};
    blades.browned = v_smoothstep(-0.1f, 0.04f, progress - 0.08f * chance);
    blades.charred = v_smoothstep(0, 0.2f, age);
    blades.heat = 0.5f * v_smoothstep(0.05f, 0.2f, age) * v_smoothstep(0.8f, 0.2f, age);
    return blades;
}

// For blades that are no props, at so many minutes after the ground's fire passed.
V_INLINE leaf_fire burn_blades(vf minutes, vf chance) {
    return burn_to_stubble(minutes * (1 / GRASS_BURNS), chance);
}

// `limb` bears each leaf, or is -1. `height` is a share of the plant's, and `chance` is the leaf's own, from 0 to 1.
V_INLINE leaf_fire burn_leaves_at(const plant_fire *fire, vi limb, vf height, vf chance) {
    if (fire->is_grass && fire->scorched == 0)
        return burn_to_stubble(v_all(fire->stage.progress), chance);
    vf catches = trn_catch_by_height(1) * height;
    if (fire->catches)
        catches = v_select(limb >= 0, v_gather(fire->catches, limb & (limb >= 0)), catches);
    vf age = fire->stage.progress - catches - 0.035f * chance;
    // A leaf that is alight when the rest is put out still burns away.
    age += v_where(age > 0, v_all(fire->stage.stopped));
    leaf_fire leaves = {v_smoothstep(0.2f, 0.11f, age) * (1 - 0.15f * v_smoothstep(-0.04f, 0.02f, age))};
    vf scorched = fire->scorched * v_smoothstep(0.12f, -0.12f, height + 0.2f * chance - fire->scorch_height);
    // The heat of the first flames browns the leaves long before these reach them.
    vf heated = v_max(age, fire->stage.progress - 0.3f * catches - 0.06f - 0.02f * chance);
    leaves.browned = v_max(v_smoothstep(LEAF_BROWNS, -0.02f, heated), scorched);
    leaves.curl = v_max(v_smoothstep(-0.05f, 0.03f, age), 0.4f * scorched);
    leaves.charred = v_max(v_smoothstep(-0.02f, 0.025f, age), 0.6f * v_smoothstep(-0.02f, 0.08f, heated));
    leaves.holes = v_clamp(age * (1 / 0.19f), 0, 1);
    leaves.heat = fire->stage.warmth * (0.07f + 0.3f * chance * chance * chance) * v_smoothstep(0.01f, 0.05f, age) *
                  v_smoothstep(0.24f, 0.1f, age);
    return leaves;
}

// `roots` are the square roots of linear colours, from 0 to 255.
V_INLINE void burn_leaf_colour(const leaf_fire *leaves, vf roots[3]) {
    static const float BROWN[3] = {98, 70, 42}, BLACK[3] = {30, 28, 27};
    vf brightness = 0.6f + roots[1] * (0.4f / 80);
    V_UNROLL for (int k = 0; k < 3; k++) roots[k] =
        v_mix(v_mix(roots[k], BROWN[k] * brightness, leaves->browned), v_all(BLACK[k]), leaves->charred);
}

// Parabolas that are nearly a sine, and much cheaper.
V_INLINE vf wave_of(vf turns) {
    vf part = turns - v_floor(turns + 0.5f);
    return 8 * part * (1 - 2 * v_abs(part));
}

// Whether a leaf is left at places from -1 to 1 along and across it. Holes grow in it and in from its edge, and their
// rims glow while the rest does not yet: `colour` is its word in the tile.
V_INLINE vi is_leaf_left(float holes, float chance, vf u, vf v, vi *colour) {
    u = v_clamp(u, -2, 2);
    v = v_clamp(v, -2, 2);
    vf first = wave_of(1.3f * u + 0.5f * v + 7 * chance), second = wave_of(1.1f * v - 0.6f * u + 13 * chance);
    vf spots = wave_of(2.3f * u + 0.3f * second) * wave_of(1.9f * v + 0.3f * first);
    vf left = 0.62f + 0.22f * spots + 0.12f * (first + second) - 0.25f * (u * u + v * v) - holes;
    vi is_alight = (*colour >> TRN_HEAT_SHIFT & 15) > 0;
    vi heat = v_to_int(14 * v_smoothstep(0.13f, 0, left)) & is_alight;
    *colour = (*colour & ~(15 << TRN_HEAT_SHIFT)) | heat << TRN_HEAT_SHIFT;
    return left > -v_positive(v_all(0.6f - 6 * holes));
}

typedef struct {
    float girth; // a factor of its radii, or 0 if it is gone
    int32_t code;
} limb_fire;

static inline limb_fire burn_limb(const plant_fire *fire, const trn_model *model, int index) {
    const float sooting = 0.05f, catching = 0.04f;
    const trn_limb *limb = &model->limbs[index];
    float catches = fire->catches ? fire->catches[index] : trn_catch_by_height(limb->to[2] / model->height);
    float age = fire->stage.progress - catches;
    if (age < -sooting)
        return (limb_fire){1, 0};
    if (age < 0 || (age < catching && fire->stage.warmth < 0.3f))
        return (limb_fire){1, TRN_BARK_SOOTY + (age > -sooting / 2)};
    if (age < catching)
        return (limb_fire){1, TRN_BARK_CATCHING + (age > catching / 2)};
    float burnt = trn_minf((age - catching) / trn_segment_share(model, limb), 1);
    float flaming = (float)trn_smoothstep(1.1, 0.3, fire->stage.progress);
    float heat = fire->stage.warmth * sqrtf(1 - burnt) * (0.66f + 0.34f * flaming);
    float girth = 1 + (trn_charred_girth(model, limb) - 1) * burnt * burnt;
    return (limb_fire){girth, TRN_BARK_CHARRED + (int32_t)(heat * (TRN_BARK_HOTTEST - TRN_BARK_CHARRED) + 0.5f)};
}

#endif
