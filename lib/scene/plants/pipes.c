// Gives a skeleton its radii by the pipe model: a limb's cross-section is the sum of those that it carries, and of
// pipes that once fed branches which it has shed. Here every metre of wood adds one pipe. The radii then decide which
// limb goes on at a fork, each limb's order, and its bark.
#include "scene/plants/draft.h"

// The pipes that end at a tip, as metres of wood in a plant 1 m tall; a dead branch ends bluntly, with more.
static const float TIP_PIPES = 0.004f, STUB_PIPES = 0.06f, CONIFER_STUB_PIPES = 0.025f;
// The share of all pipes that end in the trunk below the crown, which make it taper there.
static const float SHED_PIPES = 0.4f;
// At the ground a trunk is thicker by this share, most of which it loses within so many of its radii.
static const float FLARE = 0.32f, FLARE_RADII = 2.2f;
// Bark is that of a twig below the first radius in metres, and that of the trunk above the second.
static const float TWIG_RADIUS = 0.012f, BOUGH_RADIUS = 0.05f;
enum { DEAD_BRANCH_COLOUR = 0x4f4941 };

static float pipes_at_tip(const trn_draft *draft, const trn_draft_limb *limb) {
    float stub = draft->habit.form == TRN_WHORLED ? CONIFER_STUB_PIPES : STUB_PIPES;
    return (limb->is_dead ? stub : TIP_PIPES) * draft->height;
}

// Also lets the limb that carries most go on from each joint.
static void count_pipes(trn_draft *draft, float pipes[TRN_MOST_LIMBS]) {
    for (int i = draft->limb_count - 1; i >= 0; i--) {
        trn_draft_limb *limb = &draft->limbs[i];
        if (limb->next < 0)
            pipes[i] += pipes_at_tip(draft, limb);
        pipes[i] += length_of(span_of(limb));
        if (limb->parent < 0)
            continue;
        trn_draft_limb *parent = &draft->limbs[limb->parent];
        pipes[limb->parent] += pipes[i];
        if (limb->joint == 1 && (parent->next < 0 || pipes[i] > pipes[parent->next]))
            parent->next = i;
    }
}

static float girth_at(const trn_draft *draft, float height) {
    float bole = trn_maxf(draft->habit.crown.base, 0.3f) * draft->height;
    float shed = SHED_PIPES * (float)trn_clampd(height / bole, 0, 1);
    float above_flare = 1 + trn_maxf(height, 0) / (FLARE_RADII * draft->trunk_radius);
    return sqrtf(1 - shed) * (1 + FLARE / (above_flare * above_flare));
}

static void choose_bark(const trn_draft *draft, trn_draft_limb *limb) {
    const trn_bark_habit *habit = &draft->habit.bark;
    float radius = (limb->radii[0] + limb->radii[1]) / 2;
    if (habit->upper_colour)
        limb->colour = trn_mix_colours(habit->colour, habit->upper_colour,
                                       (float)trn_smoothstep(0.2, 0.65, limb->from.z / draft->height));
    // Even a sapling's trunk shows its species.
    float scale = trn_minf(0.5f * draft->trunk_radius / BOUGH_RADIUS, 1);
    float grown = (float)trn_smoothstep(scale * TWIG_RADIUS, scale * BOUGH_RADIUS, radius);
    limb->colour = limb->is_dead ? DEAD_BRANCH_COLOUR : trn_mix_colours(habit->twig_colour, limb->colour, grown);
    limb->bark = limb->is_dead ? TRN_NO_BARK : grown < 0.5f ? TRN_SMOOTH_BARK : habit->kind;
}

void trn_thicken_limbs(trn_draft *draft) {
    float pipes[TRN_MOST_LIMBS] = {0}, total = 0;
    count_pipes(draft, pipes);
    for (int i = 0; i < draft->limb_count; i++)
        total += draft->limbs[i].parent < 0 ? pipes[i] : 0;
    float per_pipe = draft->trunk_radius / sqrtf(total), in_crown = sqrtf(1 - SHED_PIPES);
    for (int i = 0; i < draft->limb_count; i++) {
        trn_draft_limb *limb = &draft->limbs[i];
        const trn_draft_limb *parent = limb->parent < 0 ? NULL : &draft->limbs[limb->parent];
        limb->order = parent ? parent->order + (parent->next != i) : 0;
        limb->radii[0] = per_pipe * sqrtf(pipes[i]) * (limb->order ? in_crown : girth_at(draft, limb->from.z));
        limb->radii[0] = parent ? trn_minf(limb->radii[0], parent->radii[0]) : limb->radii[0];
    }
    for (trn_draft_limb *limb = draft->limbs; limb < draft->limbs + draft->limb_count; limb++) {
        float tip = per_pipe * in_crown * sqrtf(pipes_at_tip(draft, limb));
        limb->radii[1] = limb->next < 0 ? trn_minf(tip, limb->radii[0]) : draft->limbs[limb->next].radii[0];
        choose_bark(draft, limb);
    }
}
