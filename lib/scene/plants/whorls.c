// Grows spruce, fir and larch: one straight trunk with a whorl of branches for each year. The young branches at the top
// rise, and the old ones sag and turn up at their ends. Each is a flat frond with side branches.
#include "scene/plants/draft.h"

enum { BRANCHES_IN_WHORL = 5, TRUNK_SEGMENTS = 16 };
// Degrees between the trunk and the topmost branches, and the share of the crown over which that angle opens.
static const float TOP_ANGLE = 48, OPENING = 0.55f;
// Metres of branch for each pair of side branches.
static const float SIDE_SPACING = 0.95f;

// A branch's length as a share of the longest, at a share of the crown's height.
static float outline(const trn_crown_habit *crown, float up) {
    if (up < crown->widest)
        return 0.72f + 0.28f * up / crown->widest;
    double left = trn_clampd((1 - up) / (1 - crown->widest), 1e-3, 1);
    return 0.03f + 0.97f * (float)trn_pow(left, 1 / crown->roundness);
}

static void grow_side_branches(trn_draft *draft, int first, int segments, float length) {
    int count = (int)(2 * length / SIDE_SPACING) - 1;
    for (int i = 0; i < count; i++) {
        float out = 0.3f + 0.5f * ((float)i + between(draft, 0, 1)) / (float)count, place = out * (float)segments;
        int parent = first + (int)place;
        float joint = place - floorf(place);
        vector ahead = unit(span_of(&draft->limbs[parent])), side = unit(cross(ahead, UP));
        vector heading = along(along(ahead, side, i % 2 ? 1.1f : -1.1f), UP, -0.6f * draft->habit.leaves.droop);
        heading = unit(along(heading, jitter(draft), 0.15f));
        vector to = along(point_on(&draft->limbs[parent], joint), heading, 0.55f * length * (1.05f - out));
        int last = trn_add_limb(draft, parent, joint, to);
        draft->limbs[last].foliage = 1;
        draft->limbs[last].shoots = 0.65f;
    }
}

static void grow_branch(trn_draft *draft, float up, float bearing, float vigour) {
    const trn_habit *habit = &draft->habit;
    float base = habit->crown.base * draft->height;
    float length = vigour * draft->radius * outline(&habit->crown, up);
    float opened = sqrtf(trn_minf((1 - up) / OPENING, 1)) * (1.06f - 0.12f * up);
    float angle = TOP_ANGLE + (habit->boughs.angle - TOP_ANGLE) * opened + between(draft, -6, 6);
    trn_branch branch = {.segments = 1 + (length > 0.22f * draft->radius) + (length > 0.55f * draft->radius),
                         .arch = habit->boughs.arch - 0.3f,
                         .tropism = habit->boughs.tropism,
                         .gnarl = habit->boughs.gnarl};
    branch.parent = trn_trunk_at(draft, base + up * (0.975f * draft->height - base), &branch.joint);
    branch.to = along(point_on(&draft->limbs[branch.parent], branch.joint),
                      compass(bearing, (float)trn_tan(90 - angle)), length);
    branch.to.z = trn_maxf(branch.to.z, 0.025f * draft->height);
    int first = draft->limb_count;
    if (first + branch.segments > TRN_MOST_LIMBS)
        return;
    trn_add_branch(draft, &branch);
    float tint = between(draft, 0.88f, 1.12f);
    for (int i = 0; i < branch.segments; i++) {
        trn_draft_limb *limb = &draft->limbs[first + i];
        // Needles are shed from the shaded inner part of a long branch.
        limb->foliage = i == 0 && branch.segments == 3 ? 0.35f : 1.2f;
        limb->shoots = trn_minf(0.12f + 1.3f * length / draft->radius, 1) * (i + 1 == branch.segments ? 0.75f : 1);
        limb->tint = tint;
    }
    grow_side_branches(draft, first, branch.segments, length);
}

void trn_grow_whorls(trn_draft *draft) {
    const trn_habit *habit = &draft->habit;
    int whorls = habit->boughs.count / BRANCHES_IN_WHORL;
    float fuller = between(draft, 0, 360);
    trn_grow_trunks(draft, TRUNK_SEGMENTS);
    draft->limbs[draft->limb_count - 1].foliage = 1;
    trn_grow_stubs(draft);
    // From the top down, so that only the lowest would be missing from a full draft.
    for (int whorl = whorls - 1; whorl >= 0; whorl--) {
        float year = between(draft, 0.86f, 1.08f), share = ((float)whorl + between(draft, 0.3f, 0.7f)) / (float)whorls;
        // An older tree adds less to its height each year, so whorls are closer near the top.
        float up = share * (1.25f - 0.25f * share);
        for (int i = 0; i < BRANCHES_IN_WHORL; i++) {
            float bearing = TRN_GOLDEN_ANGLE * (float)whorl + 360.0f / BRANCHES_IN_WHORL * (float)i;
            bearing += between(draft, -18, 18);
            float side = (float)trn_cos(bearing - fuller), vigour = year * between(draft, 0.72f, 1.12f);
            float own_up = (float)trn_clampd(up + between(draft, -0.22f, 0.22f) / (float)whorls, 0, 1);
            if (between(draft, 0, 1) >= habit->crown.gaps * (1 - side) * 2 * (1 - up))
                grow_branch(draft, own_up, bearing, vigour * (1 + 0.08f * side));
        }
    }
    trn_thicken_limbs(draft);
    trn_grow_roots(draft);
    trn_grow_shoots(draft);
}
