// Adds limbs and curved branches to a draft, and fits a habit to a plant's age.
#include "scene/plants/draft.h"

// For each variant, how much farther up than usual it has shed its branches.
static const float SHEDDING[TRN_VARIANTS] = {0.1f, 0.6f, -0.2f, 0.9f};
// The most that a branch sets out along its parent, as a share of its own heading.
static const float FOLLOWING = 0.3f;

int trn_add_stem(trn_draft *draft, vector from, vector to) {
    draft->limbs[draft->limb_count] = (trn_draft_limb){.from = from,
                                                       .to = to,
                                                       .parent = -1,
                                                       .next = -1,
                                                       .tint = 1,
                                                       .bark = draft->habit.bark.kind,
                                                       .colour = draft->habit.bark.colour};
    return draft->limb_count++;
}

int trn_add_limb(trn_draft *draft, int parent, float joint, vector to) {
    if (draft->limb_count == TRN_MOST_LIMBS)
        return parent;
    const trn_draft_limb *older = &draft->limbs[parent];
    trn_draft_limb *limb = &draft->limbs[trn_add_stem(draft, joint == 1 ? older->to : point_on(older, joint), to)];
    limb->parent = parent;
    limb->joint = joint;
    limb->distance = older->distance + joint * length_of(span_of(older));
    limb->tint = older->tint;
    limb->is_dead = older->is_dead;
    limb->is_root = older->is_root;
    return draft->limb_count - 1;
}

// It follows a cubic Bezier curve, from which its joints stray.
int trn_add_branch(trn_draft *draft, const trn_branch *branch) {
    const trn_draft_limb *parent = &draft->limbs[branch->parent];
    vector from = point_on(parent, branch->joint), chord = minus(branch->to, from), heading = unit(chord);
    float length = length_of(chord);
    vector setting_out = unit(along(along(heading, unit(span_of(parent)), FOLLOWING), UP, branch->arch));
    vector arriving = unit(along(heading, UP, branch->tropism));
    vector second = along(from, setting_out, 0.36f * length), third = along(branch->to, arriving, -0.36f * length);
    int last = branch->parent;
    for (int i = 1; i <= branch->segments; i++) {
        float t = (float)i / (float)branch->segments, rest = 1 - t;
        vector at = along(scaled(from, rest * rest * rest), second, 3 * rest * rest * t);
        at = along(along(at, third, 3 * rest * t * t), branch->to, t * t * t);
        if (i < branch->segments)
            at = along(at, jitter(draft), branch->gnarl * length / (float)branch->segments);
        last = trn_add_limb(draft, last, i == 1 ? branch->joint : 1, at);
    }
    return last;
}

uint32_t trn_mix_colours(uint32_t from, uint32_t to, float share) {
    uint32_t mixed = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        float first = (float)(from >> shift & 255), second = (float)(to >> shift & 255);
        mixed |= (uint32_t)(first + share * (second - first) + 0.5f) << shift;
    }
    return mixed;
}

// A sapling has one straight leader, a pointed crown that reaches low, and no dead wood.
static void make_young(trn_habit *habit) {
    habit->trunk.girth *= 0.6f;
    habit->trunk.flexibility *= 1.5f;
    habit->trunk.stubs = 0;
    habit->trunk.roots = habit->trunk.roots == TRN_STILT_ROOTS ? TRN_STILT_ROOTS : TRN_NO_ROOTS;
    habit->crown.base *= 0.55f;
    habit->boughs.count = habit->boughs.count * (habit->form == TRN_WHORLED ? 4 : 6) / 10;
    habit->boughs.gnarl *= 0.6f;
    habit->leaves.length *= 0.68f;
    habit->leaves.count /= 5;
    habit->leaves.chain = 1 + 0.6f * (habit->leaves.chain - 1);
    if (habit->form == TRN_WHORLED) {
        habit->boughs.angle -= 16;
        return;
    }
    habit->trunk.top += 0.7f * (0.92f - habit->trunk.top);
    habit->crown.widest *= 0.8f;
    habit->crown.roundness = 1 + 0.5f * (habit->crown.roundness - 1);
}

// An old tree is stout and gnarled, with a flatter top and more gaps.
static void make_old(trn_habit *habit) {
    habit->trunk.girth *= 1.18f;
    habit->trunk.flexibility *= 0.8f;
    habit->trunk.stubs += 3;
    habit->crown.base += 0.06f * (1 - habit->crown.base);
    habit->crown.roundness *= 1.12f;
    habit->crown.gaps *= 1.4f;
    habit->boughs.angle += 5;
    habit->boughs.gnarl *= 1.25f;
    habit->leaves.length *= 1.15f;
    habit->leaves.count = habit->leaves.count * 5 / 4;
}

void trn_age_habit(trn_draft *draft) {
    trn_habit *habit = &draft->habit;
    if (habit->form != TRN_CROWNED && habit->form != TRN_WHORLED)
        return;
    if (draft->type.age == TRN_SAPLING)
        make_young(habit);
    if (draft->type.age == TRN_OLD)
        make_old(habit);
    float clear = 1 - habit->crown.base;
    habit->crown.base += SHEDDING[draft->type.variant] * habit->crown.base * clear * clear;
    habit->crown.widest *= between(draft, 0.85f, 1.15f);
    habit->trunk.girth *= between(draft, 0.9f, 1.1f);
}
