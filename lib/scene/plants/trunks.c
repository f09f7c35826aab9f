// The parts that trees and shrubs share below their crowns: trunks, the stubs of shed branches, and roots.
#include "scene/plants/draft.h"

// A trunk goes this share of the plant's height into the ground, so that no gap shows on a slope.
static const float BURIED = 0.05f;
// The heights of the lowest joints in radii of the trunk. They are close, for the flare.
static const float FOOT_JOINTS[] = {0, 1.3f, 3.6f};

// It wanders about the line along which it leans.
static void grow_trunk(trn_draft *draft, vector foot, vector lean, float top, int segments) {
    float crookedness = draft->habit.trunk.crookedness;
    int last = trn_add_stem(draft, along(foot, UP, -BURIED * draft->height), foot);
    vector at = foot, drift = scaled(jitter(draft), crookedness);
    for (int i = 1; i < TRN_COUNT(FOOT_JOINTS) && draft->habit.trunk.roots != TRN_NO_ROOTS; i++) {
        at.z = trn_minf(FOOT_JOINTS[i] * draft->trunk_radius, 0.15f * (float)i * top);
        last = trn_add_limb(draft, last, 1, at);
    }
    float step = (top - at.z) / (float)segments;
    for (int i = 0; i < segments; i++) {
        drift = along(scaled(drift, 0.55f), jitter(draft), 1.3f * crookedness);
        at = along(at, (vector){lean.x + drift.x, lean.y + drift.y, 1}, step);
        last = trn_add_limb(draft, last, 1, at);
    }
}

void trn_grow_trunks(trn_draft *draft, int segments) {
    const trn_trunk_habit *habit = &draft->habit.trunk;
    float top = habit->top * draft->height, bearing = between(draft, 0, 360);
    if (habit->stems == 1) {
        grow_trunk(draft, (vector){0}, scaled(compass(bearing, 0), 0.4f * habit->crookedness), top, segments);
        return;
    }
    for (int stem = 0; stem < habit->stems; stem++) {
        vector side = compass(bearing + TRN_GOLDEN_ANGLE * (float)stem, 0);
        float out = sqrtf(((float)stem + 0.5f) / (float)habit->stems);
        float spread = habit->stems > 2 ? 0.5f : 0.22f;
        vector foot = scaled(side, out * (habit->stems > 2 ? 0.12f * draft->radius : 0.6f * draft->trunk_radius));
        grow_trunk(draft, foot, scaled(side, spread * out * draft->radius / top), top * (1.1f - 0.35f * out), 3);
    }
}

int trn_trunk_at(const trn_draft *draft, float height, float *joint) {
    int number = 0;
    while (draft->limbs[number].to.z < height && number + 1 < draft->limb_count &&
           draft->limbs[number + 1].parent == number && draft->limbs[number + 1].to.z > draft->limbs[number].to.z)
        number++;
    const trn_draft_limb *limb = &draft->limbs[number];
    *joint = (float)trn_clampd((height - limb->from.z) / (limb->to.z - limb->from.z), 0, 0.99);
    return number;
}

// Those just under the crown died last, and are the longest.
void trn_grow_stubs(trn_draft *draft) {
    const trn_habit *habit = &draft->habit;
    float highest = trn_minf(habit->crown.base + 0.08f, 0.95f * habit->trunk.top) * draft->height;
    for (int i = 0; i < habit->trunk.stubs; i++) {
        float share = between(draft, 0.3f, 1), left = between(draft, 0.25f, 1);
        float length = 2 * draft->trunk_radius + 0.55f * draft->radius * share * share * left * left;
        float rise = habit->form == TRN_WHORLED ? between(draft, -0.45f, 0) : between(draft, -0.1f, 0.6f);
        trn_branch stub = {.segments = length > 0.9f ? 3 : 1, .arch = -0.2f, .tropism = -0.3f, .gnarl = 0.2f};
        stub.parent = trn_trunk_at(draft, share * highest, &stub.joint);
        stub.to =
            along(point_on(&draft->limbs[stub.parent], stub.joint), compass(between(draft, 0, 360), rise), length);
        int first = draft->limb_count;
        trn_add_branch(draft, &stub);
        for (int limb = first; limb < draft->limb_count; limb++)
            draft->limbs[limb].is_dead = true;
    }
}

// A root's course, in radii of the trunk: at each of its joints, how far out and up it is and how thick.
typedef struct {
    int count;
    struct {
        float out, up, radius;
    } joints[4];
} root_shape;

static void grow_root(trn_draft *draft, const root_shape *shape, vector side) {
    float reach = between(draft, 0.75f, 1.2f), height = between(draft, 0.7f, 1.2f), girth = between(draft, 0.8f, 1.1f);
    float radius = draft->trunk_radius, joint;
    int last = trn_trunk_at(draft, shape->joints[0].up * height * radius, &joint);
    for (int i = 1; i < TRN_COUNT(shape->joints); i++) {
        vector to = scaled(side, shape->joints[i].out * reach * radius);
        to.z = shape->joints[i].up * height * radius;
        int parent = last;
        last = trn_add_limb(draft, parent, i == 1 ? joint : 1, to);
        if (last == parent)
            return;
        trn_draft_limb *root = &draft->limbs[last];
        root->is_root = true;
        root->radii[0] = trn_minf(shape->joints[i - 1].radius * girth * radius, draft->limbs[parent].radii[1]);
        root->radii[1] = trn_minf(shape->joints[i].radius * girth * radius, root->radii[0]);
        draft->limbs[parent].next = i > 1 ? last : draft->limbs[parent].next;
        side = unit(along(side, cross(side, UP), between(draft, -0.2f, 0.2f)));
    }
}

void trn_grow_roots(trn_draft *draft) {
    static const root_shape SHAPES[] = {
        [TRN_SPUR_ROOTS] = {5, {{0, 2.8f, 0.66f}, {1.05f, 0.45f, 0.48f}, {2, -0.15f, 0.3f}, {3, -1.9f, 0.15f}}},
        [TRN_BUTTRESS_ROOTS] = {6, {{0, 7, 0.6f}, {1.2f, 1.7f, 0.46f}, {2.8f, 0.1f, 0.3f}, {4.6f, -2.4f, 0.15f}}},
        [TRN_STILT_ROOTS] = {13, {{0, 12, 0.33f}, {6, 10, 0.29f}, {11, 4.5f, 0.25f}, {14, -6, 0.2f}}}};
    const root_shape *shape = &SHAPES[draft->habit.trunk.roots];
    for (int i = 0; i < shape->count; i++)
        grow_root(draft, shape, compass(360 * ((float)i + between(draft, -0.3f, 0.3f)) / (float)shape->count, 0));
}
