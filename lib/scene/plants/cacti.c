// Grows columnar cacti: a stem with a domed tip, and arms that go out and turn upward. Older ones have more arms.
#include "scene/plants/draft.h"

enum { ELBOW_SEGMENTS = 5 };

static int extend(trn_draft *draft, int parent, vector to, float radius) {
    int last = trn_add_limb(draft, parent, 1, to);
    draft->limbs[parent].next = last;
    draft->limbs[last].order = draft->limbs[parent].order;
    draft->limbs[last].radii[0] = draft->limbs[parent].radii[1];
    draft->limbs[last].radii[1] = radius;
    return last;
}

// Goes on upward to a height, and closes.
static void grow_column(trn_draft *draft, int last, float top, int segments) {
    float radius = draft->limbs[last].radii[1];
    float step = (top - radius - draft->limbs[last].to.z) / (float)segments;
    for (int i = 0; i < segments; i++) {
        vector stray = scaled(jitter(draft), 0.025f);
        radius *= 1 - 0.1f / (float)segments;
        last = extend(draft, last, along(draft->limbs[last].to, (vector){stray.x, stray.y, 1}, step), radius);
    }
    last = extend(draft, last, along(draft->limbs[last].to, UP, 0.6f * radius), 0.78f * radius);
    extend(draft, last, along(draft->limbs[last].to, UP, 0.4f * radius), 0.35f * radius);
}

static void grow_arm(trn_draft *draft, vector side) {
    float joint, radius = draft->trunk_radius * between(draft, 0.62f, 0.76f);
    float reach = (draft->radius - radius) * between(draft, 0.7f, 1), bend = 0.62f * reach;
    int parent = trn_trunk_at(draft, draft->height * between(draft, 0.28f, 0.56f), &joint);
    vector elbow = along(point_on(&draft->limbs[parent], joint), side, reach - bend);
    int last = trn_add_limb(draft, parent, joint, elbow);
    draft->limbs[last].order = 1;
    draft->limbs[last].radii[0] = draft->limbs[last].radii[1] = radius;
    for (int i = 1; i <= ELBOW_SEGMENTS; i++) {
        double turn = 90.0 * i / ELBOW_SEGMENTS;
        vector to = along(along(elbow, side, bend * (float)trn_sin(turn)), UP, bend * (1 - (float)trn_cos(turn)));
        last = extend(draft, last, to, radius);
    }
    grow_column(draft, last, draft->limbs[last].to.z + draft->height * between(draft, 0.08f, 0.3f), 2);
}

void trn_grow_cactus(trn_draft *draft) {
    static const int LEAST_ARMS[TRN_AGES] = {0, 2, 4};
    int arms = draft->type.age == TRN_SAPLING ? 0 : LEAST_ARMS[draft->type.age] + draft->type.variant % 3;
    draft->trunk_radius /= sqrtf(draft->size);
    int foot = trn_add_stem(draft, scaled(UP, -0.08f * draft->height), (vector){0});
    draft->limbs[foot].radii[0] = draft->limbs[foot].radii[1] = draft->trunk_radius;
    grow_column(draft, foot, draft->height, 7);
    for (int i = 0; i < arms; i++)
        grow_arm(draft, compass(TRN_GOLDEN_ANGLE * (float)i + between(draft, -20, 20), 0));
}
