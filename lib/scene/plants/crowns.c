// Grows broad-leaved trees, pines and shrubs from the outside in. Lobes of foliage are spread over the crown's outline.
// A bough grows to each lobe, then branches and twigs to points in it, and each starts from that place on the wood so
// far which makes its own length plus a share of its way from the ground least. That share is the cosine of the angle
// at which branches then leave a straight limb.
#include "scene/plants/draft.h"

enum { MOST_LOBES = 48, TRUNK_SEGMENTS = 15, BRANCHES_IN_LOBE = 3, LEAST_TWIGS = 5 };
// The limbs that a tree of the usual height has, and a shrub, before their roots and stubs.
enum { TREE_LIMBS = 900, SHRUB_LIMBS = 300 };
// Twigs leave their limbs at about 50 degrees.
static const float TWIG_COSINE = 0.62f;
// This share of the twigs grows from the bough on its way, within the crown.
static const float INNER_TWIGS = 0.09f;

// Twigs end at least this share of the height above the ground.
static const float CLEARANCE = 0.06f;

typedef struct {
    vector middle, outward;
    float radius;
    bool is_dead;
    int first, last; // the limbs of its bough
} lobe;

// The crown's radius as a share of its greatest, at a share of its height.
static float outline(const trn_crown_habit *crown, float up) {
    if (up < crown->widest) {
        float below = 1 - up / crown->widest;
        return sqrtf(1 - 0.55f * below * below);
    }
    double above = trn_clampd((up - crown->widest) / (1 - crown->widest), 1e-4, 0.9999);
    return (float)trn_pow(1 - trn_pow(above, crown->roundness), 1 / crown->roundness);
}

// Fills in the surface that lies above each of some even steps down from the top, as a share of all.
enum { STEPS = 32 };
static void measure_outline(const trn_crown_habit *crown, float radius, float height, float areas[STEPS + 1]) {
    float upper = 0;
    areas[0] = 0;
    for (int i = 1; i <= STEPS; i++) {
        float lower = radius * outline(crown, 1 - (float)i / STEPS);
        areas[i] = areas[i - 1] + (upper + lower + 0.3f * radius) * (float)trn_length(lower - upper, height / STEPS);
        upper = lower;
    }
    for (int i = 1; i <= STEPS; i++)
        areas[i] /= areas[STEPS];
}

// The lobes wind down from the top in a spiral. One side of the crown is fuller than the other.
static int place_lobes(trn_draft *draft, lobe lobes[MOST_LOBES]) {
    const trn_habit *habit = &draft->habit;
    float usual = habit->boughs.lobe_radius * draft->radius, half_height = usual * habit->boughs.lobe_height;
    float bottom = habit->crown.base * draft->height + 0.6f * half_height;
    float height = trn_maxf(draft->height - half_height - bottom, 0.05f * draft->height), areas[STEPS + 1];
    float bearing = between(draft, 0, 360), unevenness = 0.06f + habit->crown.gaps;
    vector fuller = compass(between(draft, 0, 360), 0);
    int count = 0, step = 1;
    measure_outline(&habit->crown, draft->radius - usual, height, areas);
    for (int i = 0; i < habit->boughs.count; i++) {
        float area = ((float)i + (i ? between(draft, 0.1f, 0.9f) : 0.02f)) / (float)habit->boughs.count;
        while (areas[step] < area)
            step++;
        float up = 1 - ((float)step - (areas[step] - area) / (areas[step] - areas[step - 1])) / STEPS;
        vector side = compass(bearing + TRN_GOLDEN_ANGLE * (float)i + between(draft, -22, 22), 0);
        // Where a bough is missing, an old tree may still have the dead one.
        bool is_missing = between(draft, 0, 1) < habit->crown.gaps * (1 - dot(side, fuller)) && i > 1;
        if (is_missing && (draft->type.age != TRN_OLD || i % 2))
            continue;
        float width = outline(&habit->crown, up), joint;
        float radius = usual * between(draft, 0.75f, 1.25f) * (0.65f + 0.35f * width);
        float out = (draft->radius - usual) * width * (1 + unevenness * (dot(side, fuller) + between(draft, -1.5f, 1)));
        vector middle = scaled(side, out);
        middle.z = bottom + up * height + unevenness * between(draft, -2, 1) * half_height;
        middle.z = trn_maxf(middle.z, 2 * CLEARANCE * draft->height);
        if (habit->trunk.stems == 1) {
            vector trunk = draft->limbs[trn_trunk_at(draft, middle.z, &joint)].to;
            middle = along(middle, (vector){trunk.x, trunk.y, 0}, 0.8f);
        }
        vector outward = unit(along(scaled(side, width), UP, 1.6f * (up - habit->crown.widest) + 0.25f));
        lobes[count++] = (lobe){middle, outward, radius, is_missing};
    }
    return count;
}

// A bough starts at a joint, and rather at one that has no bough yet.
static int best_fork(const trn_draft *draft, vector to, const uint8_t forks[TRN_MOST_LIMBS]) {
    const trn_habit *habit = &draft->habit;
    float lowest = trn_minf(0.85f * habit->crown.base, 0.62f * habit->trunk.top) * draft->height;
    float cosine = (float)trn_cos(habit->boughs.angle), least = INFINITY;
    int best = 0;
    for (int i = 0; i < draft->limb_count; i++) {
        const trn_draft_limb *limb = &draft->limbs[i];
        vector way = minus(to, limb->to), span = span_of(limb);
        float length = length_of(way), turn = 1 - dot(unit(way), unit(span));
        float cost =
            length * (1 + 0.12f * turn * turn + 0.07f * forks[i]) + cosine * (limb->distance + length_of(span));
        if (limb->to.z >= lowest && limb->parent >= 0 && !limb->is_dead && cost < least) {
            least = cost;
            best = i;
        }
    }
    return best;
}

static void grow_boughs(trn_draft *draft, lobe *lobes, int count) {
    const trn_bough_habit *habit = &draft->habit.boughs;
    uint8_t forks[TRN_MOST_LIMBS] = {0};
    float segment = (draft->habit.trunk.stems > 2 ? 0.13f : 0.065f) * (draft->height + draft->radius) / 1.3f;
    // Every third lobe comes first, so that a few great boughs share the crown and the others fork from them.
    for (int round = 0; round < 3; round++) {
        for (lobe *own = lobes + round; own < lobes + count; own += 3) {
            vector to = along(own->middle, own->outward, 0.25f * own->radius * trn_minf(habit->lobe_height, 1));
            int parent = best_fork(draft, to, forks);
            int segments = (int)trn_clampd(length_of(minus(to, draft->limbs[parent].to)) / segment + 1, 2, 8);
            forks[parent]++;
            own->first = draft->limb_count;
            own->last = trn_add_branch(
                draft, &(trn_branch){parent, 1, to, segments, habit->arch, habit->tropism, habit->gnarl});
            for (int limb = own->first; limb <= own->last; limb++)
                draft->limbs[limb].is_dead = own->is_dead;
        }
    }
}

// Looks among some limbs for a cheaper start than the twig has.
static void find_start(const trn_draft *draft, int first, int last, trn_branch *twig, float *least) {
    const float cotangent = TWIG_COSINE / sqrtf(1 - TWIG_COSINE * TWIG_COSINE);
    for (int i = first; i <= last; i++) {
        const trn_draft_limb *limb = &draft->limbs[i];
        vector span = span_of(limb), way = minus(twig->to, limb->from);
        float length = length_of(span) + 1e-6f, ahead = dot(way, span) / length;
        float aside = sqrtf(trn_maxf(dot(way, way) - ahead * ahead, 0));
        float joint = (float)trn_clampd((ahead - cotangent * aside) / length, 0.15, 1);
        float cost = length_of(along(way, span, -joint)) + TWIG_COSINE * (limb->distance + joint * length);
        if (cost < *least) {
            *least = cost;
            twig->parent = i;
            twig->joint = joint;
        }
    }
}

// Twigs end near the lobe's surface, and mostly on its open side.
static vector twig_end(trn_draft *draft, const lobe *own, bool is_inner) {
    vector way = unit(along(unit(jitter(draft)), own->outward, 0.45f));
    way.z *= draft->habit.boughs.lobe_height;
    if (!is_inner)
        return along(own->middle, way, own->radius * between(draft, 0.6f, 1.1f));
    int limb = own->first + (int)(between(draft, 0.35f, 0.8f) * (float)(own->last - own->first));
    return along(draft->limbs[limb].to, way, 0.7f * own->radius);
}

static void fill_lobe(trn_draft *draft, const lobe *own, int limbs) {
    const trn_bough_habit *habit = &draft->habit.boughs;
    int first = draft->limb_count;
    float tint = between(draft, 0.9f, 1.1f);
    draft->limbs[own->last].foliage = draft->limbs[own->last].shoots = 0.7f;
    for (int i = 0; draft->limb_count < trn_min(first + limbs, TRN_MOST_LIMBS); i++) {
        bool is_branch = i < BRANCHES_IN_LOBE, is_inner = between(draft, 0, 1) < INNER_TWIGS && !is_branch;
        trn_branch twig = {.to = twig_end(draft, own, is_inner), .tropism = habit->tropism, .gnarl = habit->gnarl};
        float least = INFINITY;
        twig.to.z = trn_maxf(twig.to.z, CLEARANCE * draft->height);
        find_start(draft, own->first, own->last, &twig, &least);
        find_start(draft, first, draft->limb_count - 1, &twig, &least);
        float length = length_of(minus(twig.to, point_on(&draft->limbs[twig.parent], twig.joint)));
        twig.segments = 1 + (length > 0.75f * own->radius) + (is_branch && length > 1.1f * own->radius);
        twig.arch = 0.5f * habit->arch;
        int last = trn_add_branch(draft, &twig);
        draft->limbs[last].foliage = draft->limbs[last].shoots = 1;
        draft->limbs[last].tint = tint * between(draft, 0.92f, 1.08f);
    }
}

void trn_grow_crown(trn_draft *draft) {
    lobe lobes[MOST_LOBES];
    trn_grow_trunks(draft, 3 + (int)(TRUNK_SEGMENTS * draft->habit.trunk.top));
    int count = place_lobes(draft, lobes);
    grow_boughs(draft, lobes, count);
    float limbs = draft->habit.trunk.stems > 2 ? SHRUB_LIMBS : TREE_LIMBS * trn_minf(0.15f + 0.85f * draft->size, 1);
    float twigs = limbs - (float)draft->limb_count, area = 0;
    for (int i = 0; i < count; i++)
        area += lobes[i].radius * lobes[i].radius;
    for (int i = 0; i < count; i++)
        fill_lobe(draft, &lobes[i],
                  lobes[i].is_dead ? LEAST_TWIGS
                                   : (int)trn_maxf(twigs * lobes[i].radius * lobes[i].radius / area, LEAST_TWIGS));
    trn_grow_stubs(draft);
    trn_thicken_limbs(draft);
    trn_grow_roots(draft);
    trn_grow_shoots(draft);
}
