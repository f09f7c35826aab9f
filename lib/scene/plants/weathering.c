// Turns a grown tree into a dead one. Its leaves and twigs are gone, its branches have snapped off at random, and its
// wood is grey. Later its top breaks off, or it falls and tears its roots from the ground.
#include "scene/plants/draft.h"

enum { SPLINTERS = 5, TORN_ROOTS = 17, GREY_WOOD = 0x716c63, ROTTING_WOOD = 0x5a5246, EARTH = 0x4e4031 };

// For each condition: the thinnest limb that is left, in radii of the trunk; and the mean length of wood that is left
// beyond the trunk, in radii of the crown.
static const struct {
    float thinnest, reach;
    uint32_t colour;
} DECAY[TRN_CONDITIONS] = {[TRN_DEAD] = {0.03f, 1.5f, GREY_WOOD},
                           [TRN_TOPLESS] = {0.04f, 0.3f, GREY_WOOD},
                           [TRN_UPROOTED] = {0.04f, 0.45f, ROTTING_WOOD}};

static void shorten(trn_draft_limb *limb, float share) {
    limb->to = point_on(limb, share);
    limb->radii[1] = limb->radii[0] + share * (limb->radii[1] - limb->radii[0]);
}

// Limbs keep their order. One stays if the place where it starts does.
static void break_limbs(trn_draft *draft, float top) {
    float thinnest = DECAY[draft->type.condition].thinnest * draft->trunk_radius;
    float kept_shares[TRN_MOST_LIMBS], ends[TRN_MOST_LIMBS];
    int numbers[TRN_MOST_LIMBS], count = 0;
    for (int i = 0; i < draft->limb_count; i++) {
        trn_draft_limb limb = draft->limbs[i];
        int parent = limb.parent;
        kept_shares[i] = -1;
        numbers[i] = -1;
        if (parent >= 0 && (limb.joint > kept_shares[parent] || limb.radii[0] < thinnest))
            continue;
        // Each bough draws the distance from the ground at which it ends. A thick one holds longer.
        ends[i] = limb.order == 0 ? INFINITY : ends[parent];
        if (limb.order == 1 && isinf(ends[i])) {
            float chance = between(draft, 0.15f, 1.5f), strength = 0.7f + 1.5f * limb.radii[0] / draft->trunk_radius;
            ends[i] = limb.distance + draft->trunk_radius +
                      DECAY[draft->type.condition].reach * draft->radius * chance * chance * strength;
        }
        float share = trn_minf((ends[i] - limb.distance) / length_of(span_of(&limb)), 1);
        if (limb.to.z > top)
            share = trn_minf((top - limb.from.z) / (limb.to.z - limb.from.z), share);
        if (!(share > 0.02f))
            continue;
        if (share < 1)
            shorten(&limb, share);
        kept_shares[i] = share;
        if (parent >= 0) {
            limb.parent = numbers[parent];
            limb.joint /= kept_shares[parent];
        }
        draft->limbs[numbers[i] = count++] = limb;
    }
    draft->limb_count = count;
    for (trn_draft_limb *limb = draft->limbs; limb < draft->limbs + count; limb++)
        limb->next = limb->next < 0 ? -1 : numbers[limb->next];
}

static void set_radii(trn_draft *draft, int limb, float first, float last) {
    draft->limbs[limb].radii[0] = first;
    draft->limbs[limb].radii[1] = last;
}

static void add_splinters(trn_draft *draft) {
    int end = 0;
    while (draft->limbs[end].next >= 0)
        end = draft->limbs[end].next;
    float radius = draft->limbs[end].radii[1];
    vector axis = unit(span_of(&draft->limbs[end]));
    for (int i = 0; i < SPLINTERS && draft->limb_count < TRN_MOST_LIMBS; i++) {
        vector rim = along(draft->limbs[end].to, compass(TRN_GOLDEN_ANGLE * (float)i, 0), 0.85f * radius);
        float length = trn_minf(radius * between(draft, 1.5f, 6), 0.1f * draft->height);
        set_radii(draft, trn_add_limb(draft, end, 0.95f, along(rim, axis, length)), 0.8f * radius, 0.06f * radius);
    }
}

// They spread in a plate, which stands on edge when the tree lies.
static void add_torn_roots(trn_draft *draft) {
    float radius = draft->limbs[0].radii[1];
    draft->limbs[0].from = along(draft->limbs[0].to, UP, -0.25f * radius);
    for (int i = 0; i < TORN_ROOTS && draft->limb_count + 3 <= TRN_MOST_LIMBS; i++) {
        vector way = compass(TRN_GOLDEN_ANGLE * (float)i, between(draft, -0.7f, -0.1f));
        int first = draft->limb_count;
        trn_add_branch(draft,
                       &(trn_branch){0, 0.5f, scaled(way, radius * between(draft, 2.5f, 5.5f)), 3, .gnarl = 0.3f});
        for (int k = 0; k < 3; k++) {
            set_radii(draft, first + k, radius * 0.42f / (float)(1 << k), radius * 0.21f / (float)(1 << k));
            draft->limbs[first + k].next = k < 2 ? first + k + 1 : -1;
            draft->limbs[first + k].is_root = true;
        }
    }
}

void trn_weather_draft(trn_draft *draft) {
    trn_plant_condition condition = draft->type.condition;
    draft->leaf_count = 0;
    if (condition == TRN_TOPLESS)
        draft->height *= TRN_TOPLESS_SHARE;
    break_limbs(draft, condition == TRN_TOPLESS ? 0.95f * draft->height : INFINITY);
    if (condition == TRN_TOPLESS)
        add_splinters(draft);
    if (condition == TRN_UPROOTED)
        add_torn_roots(draft);
    for (trn_draft_limb *limb = draft->limbs; limb < draft->limbs + draft->limb_count; limb++) {
        bool is_soiled = (limb->is_root || limb->parent < 0) && condition == TRN_UPROOTED;
        limb->colour = is_soiled ? EARTH : DECAY[condition].colour;
        limb->bark = TRN_NO_BARK;
        limb->is_dead = true;
    }
    draft->habit.bark = (trn_bark_habit){TRN_NO_BARK, DECAY[condition].colour};
    draft->habit.trunk.flexibility *= condition == TRN_DEAD ? 0.25f : 0;
    draft->crown_middle = trn_minf(draft->crown_middle, 0.6f * draft->height);
    draft->crown_half = trn_minf(draft->crown_half, 0.4f * draft->height);
}
