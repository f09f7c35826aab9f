// Grows palms and tree ferns: a bowed trunk, and a spiral of fronds that arch out from its head with a row of leaflets
// on each side. The youngest fronds stand upright, and the oldest hang dead.
#include "scene/plants/draft.h"

enum { TRUNK_SEGMENTS = 14, FROND_SEGMENTS = 8, DEAD_FROND_COLOUR = 0x6f6046 };
// The share of a frond that is bare stalk, and the degrees from the vertical at which a dead one sets out.
static const float STALK = 0.16f, DEAD_ANGLE = 128;

// It leans at its foot, and turns upright toward the light. Returns its last limb.
static int grow_trunk(trn_draft *draft, float top) {
    vector lean = compass(between(draft, 0, 360), 0);
    float bow = draft->habit.trunk.crookedness * between(draft, 0.3f, 1) * trn_minf(top, 3 * draft->radius);
    int last = trn_add_stem(draft, scaled(UP, -0.05f * draft->height), (vector){0});
    draft->limbs[last].radii[0] = draft->limbs[last].radii[1] = 1.7f * draft->trunk_radius;
    for (int i = 1; i <= TRUNK_SEGMENTS; i++) {
        float share = (float)i / TRUNK_SEGMENTS, up = share * (0.4f + 0.6f * share), swell = 1 + 22 * up;
        int parent = last;
        last = trn_add_limb(draft, parent, 1, along(scaled(UP, up * top), lean, 0.5f * bow * up * (2 - up)));
        draft->limbs[parent].next = last;
        draft->limbs[last].radii[0] = draft->limbs[parent].radii[1];
        draft->limbs[last].radii[1] = draft->trunk_radius * (1 - 0.2f * up + 0.7f / (swell * swell));
    }
    return last;
}

typedef struct {
    vector side;
    float length, tint;
    uint32_t colour;
    int leaflets; // on each segment
} frond;

static void add_leaflets(trn_draft *draft, const frond *own, int number, int segment) {
    const trn_leaf_habit *habit = &draft->habit.leaves;
    const trn_draft_limb *limb = &draft->limbs[number];
    vector ahead = unit(span_of(limb)), above = cross(own->side, ahead);
    float droop = own->colour ? 1.3f : habit->droop;
    float longest = habit->length * trn_minf(draft->size + 0.35f, 1.1f);
    for (int i = 0; i < own->leaflets; i++) {
        float joint = ((float)i + 0.5f) / (float)own->leaflets;
        float out = (((float)segment + joint) / FROND_SEGMENTS - STALK) / (1 - STALK);
        if (out < 0)
            continue;
        vector heading = along(scaled(own->side, i % 2 ? 1 : -1), ahead, 0.3f + 1.1f * out * out * out);
        // Leaflets that do not hang stand up from the frond in a V.
        heading = along(heading, droop > 0 ? UP : above, -droop);
        heading = unit(along(heading, jitter(draft), 0.09f));
        float length = longest * (0.6f + out * (1.9f - 2.2f * out));
        trn_draft_leaf leaf = {.colour = own->colour, .limb = number};
        leaf.tint = own->tint * between(draft, 0.92f, 1.08f);
        vector face = along(cross(ahead, heading), jitter(draft), 0.3f);
        trn_add_leaf(draft, leaf, point_on(limb, joint), heading, face, length, longest * habit->width);
    }
}

// `age` runs from 0 for the youngest to 1.
static void grow_frond(trn_draft *draft, int head, float age, float bearing) {
    const trn_habit *habit = &draft->habit;
    float living = 1 - habit->crown.gaps;
    bool is_dead = age > living && draft->type.age != TRN_SAPLING;
    float angle = is_dead ? DEAD_ANGLE : 6 + habit->boughs.angle * age * (draft->type.age == TRN_SAPLING ? 0.6f : 1);
    vector heading = compass(bearing, (float)trn_tan(90 - angle - between(draft, -5, 5)));
    frond own = {.side = unit(cross(heading, UP)),
                 .length = draft->radius * (is_dead ? 0.8f : trn_minf(0.8f + age, 1.12f)),
                 .tint = 1.15f - 0.3f * age,
                 .colour = is_dead ? DEAD_FROND_COLOUR : 0,
                 .leaflets = habit->leaves.count / habit->boughs.count / FROND_SEGMENTS / 2 * 2 + 2};
    own.length *= between(draft, 0.9f, 1.08f);
    float radius = trn_minf(0.009f * own.length, 0.5f * draft->trunk_radius), twist = between(draft, -0.1f, 0.1f);
    int last = head;
    for (int i = 0; i < FROND_SEGMENTS; i++) {
        int parent = last;
        float joint = i ? 1 : 0.99f - 0.4f * age, out = (float)(i + 1) / FROND_SEGMENTS;
        last = trn_add_limb(draft, parent, joint,
                            along(point_on(&draft->limbs[parent], joint), heading, own.length / FROND_SEGMENTS));
        trn_draft_limb *limb = &draft->limbs[last];
        limb->radii[0] = i ? draft->limbs[parent].radii[1] : 1.8f * radius;
        limb->radii[1] = radius * (1.1f - out);
        limb->order = 1;
        limb->bark = TRN_SMOOTH_BARK;
        limb->colour = own.colour;
        draft->limbs[parent].next = i ? last : -1;
        add_leaflets(draft, &own, last, i);
        heading = unit(along(heading, UP, habit->boughs.tropism * (0.4f + 1.6f * out) / FROND_SEGMENTS));
        own.side = unit(along(own.side, cross(own.side, heading), twist));
    }
}

void trn_grow_palm(trn_draft *draft) {
    int count = draft->habit.boughs.count * (draft->type.age == TRN_SAPLING ? 1 : 2) / 2;
    // A palm's trunk has its full girth from early on.
    draft->trunk_radius /= sqrtf(draft->size);
    int head = grow_trunk(draft, trn_maxf(draft->height - 0.75f * draft->radius, 0.2f * draft->height));
    float bearing = between(draft, 0, 360);
    for (int i = 0; i < count; i++)
        grow_frond(draft, head, ((float)i + 0.5f) / (float)count, bearing + TRN_GOLDEN_ANGLE * (float)i);
}
