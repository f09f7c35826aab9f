// Turns a draft into a model: measures it, sorts its limbs and leaves, and gives them their light.
#include "scene/plants/draft.h"

#include <stdlib.h>
#include <string.h>

// A crown's radius holds this share of its leaves, unless some then reach more than so many radii out.
static const float LEAVES_WITHIN = 0.9f, FARTHEST_LEAF = 1.25f;
// Light that leaves pass on reaches even the middle of a crown, and few leaves see more than this share of the sky.
static const float LEAST_SKY = 0.1f, MOST_SKY = 0.82f;
// The greatest factor between the sky that two limbs of a trunk see, where they join.
static const float SKY_STEP = 1.15f;
// What a leaf's own face and the vertical count in its normal, beside 1 for the way out of the foliage.
static const float OWN_FACE = 0.6f, UPWARD = 0.35f;

static float radius_of_crown(const trn_draft *draft) {
    enum { RINGS = 128 };
    int counts[RINGS] = {0}, ring = 0;
    float ring_width = 2 * draft->radius / RINGS, farthest = 0;
    for (const trn_draft_leaf *leaf = draft->leaves; leaf < draft->leaves + draft->leaf_count; leaf++) {
        float out = sqrtf(leaf->at.x * leaf->at.x + leaf->at.y * leaf->at.y);
        counts[trn_min((int64_t)(out / ring_width), RINGS - 1)]++;
        farthest = trn_maxf(out, farthest);
    }
    for (int within = 0; (float)within < LEAVES_WITHIN * (float)draft->leaf_count; ring++)
        within += counts[ring];
    return trn_maxf((float)ring * ring_width, farthest / FARTHEST_LEAF);
}

void trn_measure_draft(trn_draft *draft) {
    float top = 0, bottom = draft->leaf_count ? INFINITY : 0;
    for (const trn_draft_leaf *leaf = draft->leaves; leaf < draft->leaves + draft->leaf_count; leaf++) {
        top = trn_maxf(leaf->at.z + fabsf(leaf->along.z), top);
        bottom = trn_minf(leaf->at.z, bottom);
    }
    for (int i = 0; i < draft->limb_count; i++)
        top = trn_maxf(draft->limbs[i].to.z, top);
    draft->height = top;
    draft->crown_middle = (top + bottom) / 2;
    draft->crown_half = (top - bottom) / 2;
    if (draft->habit.form <= TRN_FRONDED)
        draft->radius = radius_of_crown(draft);
}

static float seen_sky(float sky) {
    return trn_minf(LEAST_SKY + (1 - LEAST_SKY) / MOST_SKY * sky, 1);
}

static trn_limb finish_limb(const trn_draft *draft, const trn_draft_limb *own, const int16_t *numbers) {
    float sky = trn_light_at(&draft->voxels, point_on(own, 0.5f)).sky;
    return (trn_limb){.from = {own->from.x, own->from.y, own->from.z},
                      .to = {own->to.x, own->to.y, own->to.z},
                      .radii = {own->radii[0], own->radii[1]},
                      .parent = (int16_t)(own->parent < 0 ? -1 : numbers[own->parent]),
                      .order = (int16_t)own->order,
                      .next = (int16_t)(own->next < 0 ? -1 : numbers[own->next]),
                      .bark = (uint8_t)own->bark,
                      .is_dead = own->is_dead,
                      .colour = own->colour,
                      .joint = own->joint,
                      .distance = own->distance,
                      .sky_visibility = trn_maxf(sky, LEAST_SKY)};
}

static int compare_keys(const void *first, const void *second) {
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

// No limb is thicker than its parent, and equals keep their order, so parents stay first.
static void finish_limbs(const trn_draft *draft, trn_model *model, int16_t numbers[TRN_MOST_LIMBS]) {
    uint64_t keys[TRN_MOST_LIMBS];
    for (int i = 0; i < draft->limb_count; i++) {
        uint32_t bits; // which rise with a positive float
        memcpy(&bits, &draft->limbs[i].radii[0], sizeof bits);
        keys[i] = (uint64_t)~bits << 32 | (uint64_t)i;
    }
    qsort(keys, (size_t)draft->limb_count, sizeof *keys, compare_keys);
    for (int i = 0; i < draft->limb_count; i++)
        numbers[keys[i] & 0xffff] = (int16_t)i;
    for (int i = 0; i < draft->limb_count; i++) {
        trn_limb *limb = &model->limbs[numbers[i]];
        *limb = finish_limb(draft, &draft->limbs[i], numbers);
        // A sudden change of light would show as a band around the trunk.
        if (limb->order == 0 && limb->parent >= 0) {
            float below = model->limbs[limb->parent].sky_visibility;
            limb->sky_visibility = (float)trn_clampd(limb->sky_visibility, below / SKY_STEP, below * SKY_STEP);
        }
    }
}

// Its place on a Z-order curve through 16 by 16 by 16 parts of the plant.
static int place_on_curve(const trn_draft *draft, vector at) {
    static const int SPREAD[16] = {0, 1, 8, 9, 64, 65, 72, 73, 512, 513, 520, 521, 576, 577, 584, 585};
    float per_metre = 7 / draft->radius;
    return SPREAD[trn_clamp((int64_t)(8 + at.x * per_metre), 0, 15)] |
           SPREAD[trn_clamp((int64_t)(8 + at.y * per_metre), 0, 15)] << 1 |
           SPREAD[trn_clamp((int64_t)(8 + 8 * (at.z - draft->crown_middle) / draft->crown_half), 0, 15)] << 2;
}

static void sort_leaves(const trn_draft *draft, int16_t sorted[TRN_MOST_LEAVES]) {
    int16_t starts[4097] = {0}, places[TRN_MOST_LEAVES];
    for (int i = 0; i < draft->leaf_count; i++) {
        places[i] = (int16_t)place_on_curve(draft, draft->leaves[i].at);
        starts[places[i] + 1]++;
    }
    for (int place = 1; place < TRN_COUNT(starts); place++)
        starts[place] = (int16_t)(starts[place] + starts[place - 1]);
    for (int i = 0; i < draft->leaf_count; i++)
        sorted[starts[places[i]]++] = (int16_t)i;
}

static void finish_leaf(const trn_draft *draft, const trn_draft_leaf *leaf, int limb, trn_model *model) {
    vector outward = draft->habit.form == TRN_HERB ? UP : along(unit(leaf->light.opening), UP, UPWARD);
    vector face = unit(cross(leaf->across, leaf->along));
    vector normal = unit(along(outward, face, copysignf(OWN_FACE, dot(face, outward))));
    const vector vectors[] = {leaf->at, leaf->along, leaf->across, normal};
    float *const *fields = model->leaves;
    int number = model->leaf_count++;
#pragma GCC unroll 4
    for (int k = 0; k < TRN_COUNT(vectors); k++) {
        fields[TRN_LEAF_AT + 3 * k][number] = vectors[k].x;
        fields[TRN_LEAF_AT + 3 * k + 1][number] = vectors[k].y;
        fields[TRN_LEAF_AT + 3 * k + 2][number] = vectors[k].z;
    }
    fields[TRN_LEAF_SKY_VISIBILITY][number] = seen_sky(leaf->light.sky);
    fields[TRN_LEAF_TINT][number] = leaf->tint;
    fields[TRN_LEAF_COLOUR][number] = (float)leaf->colour;
    fields[TRN_LEAF_LIMB][number] = (float)limb;
}

// Steps of the golden section along the curve spread any first few leaves evenly through the crown.
static void order_leaves(const trn_draft *draft, int16_t order[TRN_MOST_LEAVES + 1]) {
    int16_t sorted[TRN_MOST_LEAVES];
    int count = draft->leaf_count;
    sort_leaves(draft, sorted);
    // The steps go round a ring as long as a Fibonacci number, of which they meet every place once.
    int step = 1, ring = 2;
    while (ring < count) {
        ring += step;
        step = ring - step;
    }
    for (int place = ring / 2, found = 0; found < count; place += place + step < ring ? step : step - ring) {
        int16_t *unused = &sorted[place * count / ring];
        order[found] = *unused;
        found += *unused >= 0;
        *unused = -1;
    }
}

// The leaves are lit in the draft's order, in which neighbours follow each other.
static void finish_leaves(trn_draft *draft, const int16_t *numbers, trn_model *model) {
    int16_t order[TRN_MOST_LEAVES + 1];
    float squared_radii = 0;
    for (trn_draft_leaf *leaf = draft->leaves; leaf < draft->leaves + draft->leaf_count; leaf++) {
        leaf->light = trn_light_at(&draft->voxels, leaf->at);
        squared_radii += sqrtf(dot(leaf->along, leaf->along) * dot(leaf->across, leaf->across));
    }
    order_leaves(draft, order);
    for (int i = 0; i < draft->leaf_count; i++) {
        const trn_draft_leaf *leaf = &draft->leaves[order[i]];
        finish_leaf(draft, leaf, leaf->limb < 0 ? -1 : numbers[leaf->limb], model);
    }
    model->leaf_radius = draft->leaf_count ? sqrtf(squared_radii / (float)draft->leaf_count) : 0;
}

void trn_finish_model(trn_draft *draft, trn_model *model) {
    const trn_habit *habit = &draft->habit;
    int16_t numbers[TRN_MOST_LIMBS];
    model->height = draft->height;
    model->radius = draft->radius;
    model->crown_middle = draft->crown_middle;
    model->crown_half = draft->crown_half;
    model->trunk_radius = draft->trunk_radius;
    model->flexibility = habit->trunk.flexibility;
    model->flutter = habit->leaves.flutter;
    model->shape = habit->leaves.shape;
    model->bark = habit->bark.kind;
    model->bark_colour = habit->bark.colour;
    model->is_evergreen = habit->is_evergreen;
    model->slender = draft->is_slender;
    model->limb_count = draft->limb_count;
    trn_light_crown(draft);
    finish_limbs(draft, model, numbers);
    finish_leaves(draft, numbers, model);
}
