// Groups a model's limbs into bones. A bone starts at every few metres of the trunk, where a branch leaves its parent,
// and part way along a long branch. Branches that are too short for a bone of their own ride on their parent's.
// Lengths are the model's metres.
#include "scene/foliage/rig.h"

#include "core/random.h"
#include "scene/models/plant_vectors.h"

// Radians under a load of 1: at the top of an oak's trunk, and at the joint of a branch that is 50 times as long as its
// radius.
static const float TRUNK_TURN = 0.22f, BRANCH_TURN = 0.085f, USUAL_SLENDERNESS = 50;
// The rib of a frond turns so many times as far as wood does.
static const float FROND_SUPPLENESS = 2.2f;
// How long a bone may be: in the trunk as a share of the height, and in a branch as a share of its reach.
static const float TRUNK_STEP = 0.11f, BRANCH_STEP = 0.36f;

// What each limb carries, itself included.
typedef struct {
    float reach[TRN_MOST_LIMBS];  // the longest path along the wood from its start
    vector ends[TRN_MOST_LIMBS];  // the sum of the limbs' ends
    float counts[TRN_MOST_LIMBS]; // and their number
} subtrees;

static void measure_subtrees(const trn_model *model, subtrees *carried) {
    *carried = (subtrees){0};
    for (int i = model->limb_count; i-- > 0;) {
        const trn_limb *limb = &model->limbs[i];
        carried->reach[i] += length_of(limb_span(limb));
        carried->ends[i] = along(carried->ends[i], vector_of(limb->to), 1);
        carried->counts[i]++;
        if (limb->parent < 0)
            continue;
        carried->reach[limb->parent] = trn_maxf(carried->reach[limb->parent], carried->reach[i]);
        carried->ends[limb->parent] = along(carried->ends[limb->parent], carried->ends[i], 1);
        carried->counts[limb->parent] += carried->counts[i];
    }
}

static float compliance_of(const trn_model *model, const trn_limb *limb, float reach, float from_last_joint) {
    if (limb->order > 0) {
        float slenderness = trn_minf(reach / (limb->radii[0] * USUAL_SLENDERNESS + 1e-6f), 2.2f);
        float suppleness = model->shape == TRN_ONE_BLADE ? FROND_SUPPLENESS : 1;
        return BRANCH_TURN * slenderness * trn_minf(slenderness, 1) * (limb->is_dead ? 0.3f : suppleness);
    }
    // A trunk tapers, and so curves more toward its top.
    float curvature = TRUNK_TURN * model->flexibility * (0.3f + 1.4f * limb->from[2] / model->height) / model->height;
    return limb->parent < 0 ? 0 : trn_maxf(curvature, 0) * from_last_joint;
}

// Returns false if there are too many bones.
static bool assign_bones(const trn_model *model, const subtrees *carried, float least_reach, trn_rig *rig) {
    float reaches[TRN_MOST_BONES] = {0};
    rig->bone_count = 1;
    for (int i = 0; i < model->limb_count; i++) {
        const trn_limb *limb = &model->limbs[i];
        int last = limb->parent < 0 ? 0 : rig->limb_bones[limb->parent];
        const trn_bone *parent = &rig->bones[last];
        bool goes_on = limb->parent >= 0 && model->limbs[limb->parent].order == limb->order;
        float reach = carried->reach[i], gone = length_of(minus(vector_of(limb->from), vector_of(parent->joint)));
        float step = limb->order == 0 ? TRUNK_STEP * model->height : BRANCH_STEP * reaches[last];
        rig->limb_bones[i] = (uint8_t)last;
        if (limb->parent < 0 || reach < least_reach || (goes_on && gone < step))
            continue;
        if (rig->bone_count == TRN_MOST_BONES)
            return false;
        vector heading = unit(minus(scaled(carried->ends[i], 1 / carried->counts[i]), vector_of(limb->from)));
        // The bones of one stem swing together, the outer ones a little later.
        float frequency = goes_on ? parent->frequency : trn_natural_frequency(reach);
        float phase = goes_on ? parent->phase - 0.04f : (float)trn_uniform(trn_hash(1, (uint64_t)i));
        reaches[rig->bone_count] = reach;
        rig->bones[rig->bone_count] = (trn_bone){{limb->from[0], limb->from[1], limb->from[2]},
                                                 {heading.x, heading.y, heading.z},
                                                 compliance_of(model, limb, reach, gone),
                                                 frequency,
                                                 phase,
                                                 (int16_t)last,
                                                 limb->order == 0};
        rig->limb_bones[i] = (uint8_t)rig->bone_count++;
    }
    return true;
}

// The turn about the foot that moves the limbs as far, on average, as all the joints do under a small steady load.
static float equal_lean(const trn_model *model, const trn_rig *rig) {
    float moved = 0, heights = 0;
    for (int i = 0; i < model->limb_count; i++) {
        vector end = vector_of(model->limbs[i].to);
        heights += end.z;
        for (int b = rig->limb_bones[i]; b > 0; b = rig->bones[b].parent) {
            const trn_bone *bone = &rig->bones[b];
            vector arm = minus(end, vector_of(bone->joint)), heading = vector_of(bone->heading);
            // The mean over the wind's directions of the part that lies along the wind.
            moved += bone->compliance * (dot(arm, heading) + arm.z * heading.z) / 2;
        }
    }
    return heights > 0 ? trn_maxf(moved, 0) / heights : 0;
}

void trn_rig_model(const trn_model *model, trn_rig *rig) {
    subtrees carried;
    measure_subtrees(model, &carried);
    rig->bones[0] = (trn_bone){
        .heading = {0, 0, 1}, .frequency = trn_natural_frequency(model->height), .parent = -1, .is_trunk = true};
    float least_reach = 0.03f * model->height;
    while (!assign_bones(model, &carried, least_reach, rig))
        least_reach *= 1.1f;
    rig->bones[0].compliance = equal_lean(model, rig);
}
