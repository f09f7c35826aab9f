// Turns a plant's limbs into tubes. Limbs that go on from one another are one tube, which leaves out the joints at
// which it hardly bends.
#include "scene/burning/spread.h"
#include "scene/models/models.h"
#include "scene/models/plant_vectors.h"

enum { CHARRED = 0x1e1b19 };
// How far a tube may stray from its limbs at the finest level, as a share of the plant's height. Each level doubles it.
static const float TOLERANCE = 0.003f, HERB_TOLERANCE = 0.05f;

typedef struct {
    trn_shape *shape;
    const trn_design *design;
    const trn_model *model;
    int level;
    float tolerance; // metres
} wood;

static vector heading_of(const trn_limb *limb) {
    return unit(limb_span(limb));
}

// Whether one straight piece can stand for the limbs from `first` to `last`.
static bool is_straight(const wood *w, const trn_limb *first, const trn_limb *last) {
    vector from = vector_of(first->from), span = minus(vector_of(last->to), from);
    for (const trn_limb *limb = first; limb != last; limb = &w->model->limbs[limb->next]) {
        vector way = minus(vector_of(limb->to), from);
        float share = dot(way, span) / dot(span, span);
        float radius = first->radii[0] + share * (last->radii[1] - first->radii[0]);
        if (!(length_of(along(way, span, -share)) + fabsf(radius - limb->radii[1]) < w->tolerance))
            return false;
    }
    return true;
}

static int sides_of(const wood *w, float radius) {
    float thickness = radius / w->model->trunk_radius;
    if (w->model->bark == TRN_RIBBED_BARK)
        return (int)trn_max(12 >> w->level, 3);
    if (thickness < 0.25f || radius < 0.02f)
        return 3;
    return (int)trn_max((thickness > 0.6f ? 8 : 5) - 2 * w->level, 3);
}

// Each colour is a material, so a limb has the trunk's or the thinnest twig's.
static void use_bark(const wood *w, const trn_limb *limb) {
    const trn_model *model = w->model;
    bool is_thick = limb->order == 0 || limb->radii[0] > 0.25f * model->trunk_radius;
    uint32_t colour = is_thick ? model->bark_colour : model->limbs[model->limb_count - 1].colour;
    if (model->bark == TRN_RIBBED_BARK)
        trn_use_pattern(w->shape, TRN_RIB_PATTERN, w->design->colour);
    else if (w->design->state >= TRN_SNAG)
        trn_use_pattern(w->shape, TRN_BARK_PATTERN, CHARRED);
    else if (model->shape == TRN_ONE_BLADE || w->design->form == TRN_PALM)
        trn_use_pattern(w->shape, limb->bark == TRN_SMOOTH_BARK ? TRN_NO_PATTERN : TRN_BARK_PATTERN,
                        limb->colour ? limb->colour : w->design->colour);
    else
        trn_use_pattern(w->shape, TRN_BARK_PATTERN, colour);
}

// Returns its number of triangles.
static int add_tube(const wood *w, const trn_limb *first) {
    const trn_limb *limbs = w->model->limbs;
    trn_ring from = {vector_of(first->from), heading_of(first), first->radii[0], 0, sides_of(w, first->radii[0])};
    float wraps = from.radius > 0.6f * w->model->trunk_radius ? 2 : 1;
    int triangles = 0;
    use_bark(w, first);
    while (first) {
        const trn_limb *last = first;
        while (last->next >= 0 && is_straight(w, first, &limbs[last->next]))
            last = &limbs[last->next];
        first = last->next < 0 ? NULL : &limbs[last->next];
        trn_ring to = {vector_of(last->to), heading_of(last), last->radii[1], 0, sides_of(w, last->radii[1])};
        to.v = from.v - length_of(minus(to.centre, from.centre)) / TRN_BARK_METRES;
        if (first)
            to.axis = unit(along(to.axis, heading_of(first), 1));
        else if (to.radius < w->tolerance || w->model->bark == TRN_RIBBED_BARK)
            to.sides = 0;
        trn_shape_tube(w->shape, &from, &to, wraps, 1);
        triangles += from.sides + to.sides;
        from = to;
    }
    return triangles;
}

int trn_shape_limbs(trn_shape *shape, const trn_design *design, const trn_model *model, int level, int budget) {
    float tolerance = design->form == TRN_GRASS || design->form == TRN_FLOWER ? HERB_TOLERANCE : TOLERANCE;
    const wood w = {shape, design, model, level, tolerance * model->height * (float)(1 << level)};
    int used = 0;
    for (int i = 0; i < model->limb_count; i++) {
        const trn_limb *limb = &model->limbs[i];
        bool is_root = limb->parent >= 0 && limb->order == 0 && limb->to[2] < limb->from[2];
        bool is_burnt_away = design->state >= TRN_SNAG && trn_charred_girth(model, limb) == 0;
        if ((limb->parent >= 0 && model->limbs[limb->parent].next == i) || (is_root && level > 0) || is_burnt_away)
            continue;
        // The trunk is there at every level, and so are a cactus's arms and the boughs that show under an umbrella.
        bool is_needed = design->form == TRN_CACTUS || i == 0 ||
                         (design->form == TRN_UMBRELLA && limb->radii[0] > 0.25f * model->trunk_radius);
        if (used < budget || is_needed)
            used += add_tube(&w, limb);
    }
    return used;
}
