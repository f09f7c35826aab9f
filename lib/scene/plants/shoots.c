// Puts leaves on a woody plant's twigs. Shoots leave a twig to the left and right in turn, and one goes on from its
// tip. A shoot is a chain of leaves, each of which starts on the last. They face the light, which comes from above and
// from outside the crown.
#include "scene/plants/draft.h"

// A leaf starts this share of the way along the last.
static const float OVERLAP = 0.72f;
// How far leaves turn from the light at random: broad ones, and the sprays of a conifer's flat fronds.
static const float BROAD_DISORDER = 0.75f, FLAT_DISORDER = 0.85f;
// Leaves at the end of a shoot are younger, and lighter by this share.
static const float YOUNG_TINT = 0.16f;

typedef struct {
    trn_draft_leaf leaf;
    vector stalk, heading, light;
    float length; // half of a leaf's
    int count;
} shoot;

static void grow_shoot(trn_draft *draft, shoot own) {
    const trn_leaf_habit *habit = &draft->habit.leaves;
    float disorder = draft->habit.form == TRN_WHORLED ? FLAT_DISORDER : BROAD_DISORDER;
    float tint = own.leaf.tint, lowest = 0.03f * draft->height;
    for (int i = 0; i < own.count; i++) {
        vector chance = jitter(draft);
        float length = own.length * (1 + 0.22f * chance.x);
        own.heading = unit(along(along(own.heading, jitter(draft), 0.36f), UP, -habit->droop * (i ? 1.3f : 0.7f)));
        if (own.stalk.z + 2 * length * own.heading.z < lowest && own.heading.z < 0) {
            if (i > 0)
                return;
            own.heading.z = -own.heading.z;
        }
        own.leaf.tint = tint * (1 + 0.1f * chance.y + YOUNG_TINT * (((float)i + 0.5f) / (float)own.count - 0.5f));
        trn_add_leaf(draft, own.leaf, own.stalk, own.heading, along(own.light, jitter(draft), disorder), length,
                     length * habit->width);
        own.stalk = along(own.stalk, own.heading, 2 * OVERLAP * length);
    }
}

static void clothe_limb(trn_draft *draft, int number, int count) {
    const trn_draft_limb *limb = &draft->limbs[number];
    bool is_flat = draft->habit.form == TRN_WHORLED && limb->order > 0;
    vector ahead = unit(span_of(limb)), outward = unit((vector){limb->to.x, limb->to.y, 0});
    vector light = unit(along(outward, UP, 0.4f + limb->to.z / draft->height));
    vector side = unit(cross(ahead, is_flat ? UP : along(light, jitter(draft), 0.3f))), above = cross(side, ahead);
    float chain = trn_maxf(draft->habit.leaves.chain * limb->shoots, 1);
    // Leaves are smaller on short shoots, which keeps a conifer's top sharp.
    float length = draft->habit.leaves.length * trn_minf(0.5f + limb->shoots, 1.05f);
    for (int i = 0, left = count; left > 0; i++) {
        vector chance = jitter(draft);
        float joint = 0.1f + 0.9f * (float)left / (float)count;
        shoot own = {.leaf = {.tint = limb->tint, .limb = number}, .heading = ahead, .light = light};
        own.stalk = point_on(limb, joint);
        own.length = length;
        own.count = (int)trn_clampd(chain * (1.15f - 0.35f * joint + 0.4f * chance.x) + 0.5f, 1, left);
        if (i > 0 || limb->next >= 0) {
            own.heading = along(own.heading, side, (i % 2 ? 1 : -1) * (1.15f + 0.5f * chance.y));
            own.heading = unit(along(own.heading, above, (is_flat ? 0.25f : 0.8f) * chance.z));
        }
        grow_shoot(draft, own);
        left -= own.count;
    }
}

void trn_grow_shoots(trn_draft *draft) {
    float shares[TRN_MOST_LIMBS], total = 0, due = 0;
    for (int i = 0; i < draft->limb_count; i++) {
        const trn_draft_limb *limb = &draft->limbs[i];
        // Even the shortest twig has a shoot at its tip.
        float length = length_of(span_of(limb)) + 2 * draft->habit.leaves.length;
        shares[i] = limb->is_dead ? 0 : limb->foliage * length;
        total += shares[i];
    }
    for (int i = 0; i < draft->limb_count; i++) {
        due += shares[i] / total * (float)draft->habit.leaves.count;
        int count = (int)due;
        if (count > 0)
            clothe_limb(draft, i, count);
        due -= (float)count;
    }
}
