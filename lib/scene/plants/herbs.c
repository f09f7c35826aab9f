// Grows grasses and flowers: blades that rise from the ground in a few tillers, and stems with leaves and with a
// blossom or a spike of petals. A grass has its instance's colour in its blades, and a flower in its petals.
#include "scene/plants/draft.h"

enum { TILLERS = 7, STEM_SEGMENTS = 3, STRAW_COLOUR = 0xa89a62 };
// Blades and stems start so many metres under the ground.
static const float BURIED = 0.04f;

static uint32_t leaf_colour(const trn_draft *draft) {
    return draft->is_slender ? 0 : draft->habit.bark.colour;
}

// The more a habit's blades splay, the closer its tillers stand, as in a tussock. Dry blades lean the most.
static void grow_blades(trn_draft *draft) {
    const trn_leaf_habit *habit = &draft->habit.leaves;
    float spread = draft->radius * trn_maxf(1.15f - habit->droop, 0.3f), bearing = between(draft, 0, 360);
    for (int i = 0; i < habit->count; i++) {
        float tiller = (float)(i % TILLERS);
        vector middle = scaled(compass(bearing + TRN_GOLDEN_ANGLE * tiller, 0), sqrtf((tiller + 0.3f) / TILLERS));
        vector out = jitter(draft), root = along(scaled(middle, 0.8f * spread), out, 0.3f * spread);
        bool is_dry = between(draft, 0, 1) < draft->habit.crown.gaps;
        out = along(out, middle, 0.5f);
        out.z = 0;
        root.z = draft->is_slender ? -BURIED : 0;
        vector heading = unit(along(UP, out, habit->droop * (is_dry ? 1.4f : 1)));
        float vigour = between(draft, 0, 1), length = habit->length * (0.55f + 0.75f * vigour * vigour);
        trn_draft_leaf blade = {.colour = is_dry ? STRAW_COLOUR : leaf_colour(draft), .limb = -1};
        blade.tint = between(draft, 0.78f, 1.22f);
        trn_add_leaf(draft, blade, root, heading, along(out, jitter(draft), 0.6f), length,
                     habit->length * habit->width * (1.1f - 0.3f * vigour));
    }
}

// Leaves or petals wind up a stem between two shares of its length.
typedef struct {
    int count;
    float from, to, length, width, rise;
    uint32_t colour;
} spiral;

static void grow_spiral(trn_draft *draft, int first, const spiral *own) {
    float bearing = between(draft, 0, 360);
    for (int i = 0; i < own->count; i++) {
        float share = ((float)i + 0.5f) / (float)own->count;
        float place = (own->from + share * (own->to - own->from)) * STEM_SEGMENTS;
        trn_draft_leaf leaf = {.colour = own->colour, .limb = first + (int)place};
        leaf.tint = between(draft, 0.85f, 1.15f);
        vector heading = compass(bearing + TRN_GOLDEN_ANGLE * (float)i, own->rise * between(draft, 0.6f, 1.4f));
        float length = own->length * (1.2f - 0.55f * share);
        trn_add_leaf(draft, leaf, point_on(&draft->limbs[leaf.limb], place - floorf(place)), heading,
                     along(UP, jitter(draft), 0.9f), length, length * own->width);
    }
}

static void grow_blossom(trn_draft *draft, int tip) {
    const trn_flower_habit *habit = &draft->habit.flowers;
    vector middle = draft->limbs[tip].to, axis = unit(along(unit(span_of(&draft->limbs[tip])), jitter(draft), 0.5f));
    vector right = square_to(axis), ahead = cross(axis, right);
    float length = habit->length * between(draft, 0.85f, 1.15f);
    trn_draft_leaf petal = {.colour = habit->colour, .limb = tip};
    for (int i = 0; i < habit->petals; i++) {
        double turn = 360.0 * i / habit->petals;
        vector out = along(scaled(right, (float)trn_cos(turn)), ahead, (float)trn_sin(turn));
        petal.tint = between(draft, 0.9f, 1.05f);
        trn_add_leaf(draft, petal, middle, unit(along(out, axis, habit->rise + between(draft, -0.1f, 0.1f))), axis,
                     length, length * habit->width);
    }
    if (habit->heart_colour) {
        float radius = 0.5f * length;
        petal.colour = habit->heart_colour;
        vector edge = along(along(middle, axis, radius * (0.4f + habit->rise)), right, -radius);
        trn_add_leaf(draft, petal, edge, right, axis, radius, radius);
    }
}

static void grow_stem(trn_draft *draft, int number) {
    const trn_habit *habit = &draft->habit;
    const trn_flower_habit *flowers = &habit->flowers;
    float out = sqrtf(((float)number + 0.5f) / (float)flowers->stems);
    vector side = scaled(compass(TRN_GOLDEN_ANGLE * (float)number + between(draft, -25, 25), 0), out);
    float height = (draft->height - flowers->length) * (number ? between(draft, 0.68f, 1) : 1);
    vector foot = scaled(side, (draft->is_slender ? 0.6f : 0.25f) * draft->radius);
    int first = draft->limb_count, last = -1;
    for (int i = 1; i <= STEM_SEGMENTS; i++) {
        float up = (float)i / STEM_SEGMENTS;
        vector to =
            along(along(foot, UP, up * height), side, habit->trunk.crookedness * height * up * (0.5f + 0.5f * up));
        to = along(to, jitter(draft), 0.02f * height);
        last = i == 1 ? trn_add_stem(draft, along(foot, UP, -BURIED), to) : trn_add_limb(draft, last, 1, to);
        draft->limbs[last].radii[0] = draft->trunk_radius * (1 - 0.4f * (float)(i - 1) / STEM_SEGMENTS);
        draft->limbs[last].radii[1] = draft->trunk_radius * (1 - 0.4f * (float)i / STEM_SEGMENTS);
        draft->limbs[last].next = i < STEM_SEGMENTS ? last + 1 : -1;
    }
    grow_spiral(draft, first,
                &(spiral){flowers->leaves, 0.15f, 0.65f, 0.8f * habit->leaves.length, habit->leaves.width, 0.6f,
                          leaf_colour(draft)});
    if (flowers->spike > 0)
        grow_spiral(draft, first,
                    &(spiral){flowers->petals, 1 - flowers->spike, 1, flowers->length, flowers->width, flowers->rise,
                              flowers->colour});
    else
        grow_blossom(draft, last);
}

void trn_grow_herb(trn_draft *draft) {
    grow_blades(draft);
    for (int i = 0; i < draft->habit.flowers.stems; i++)
        grow_stem(draft, i);
}
