// A plant while it is being grown, for the files of this folder. Lengths are metres, with z up.
#ifndef TRN_SCENE_PLANTS_DRAFT_H
#define TRN_SCENE_PLANTS_DRAFT_H

#include "core/random.h"
#include "scene/models/vector.h"
#include "scene/plants/growth.h"

enum { TRN_MOST_VOXELS = 16384 };

// A limb comes after its parent.
typedef struct {
    vector from, to;
    float radii[2];
    int parent, next, order;
    float joint, distance;
    float foliage; // its share of the leaves for each metre, in any unit
    float shoots;  // the length of the shoots that carry them, as a share of the habit's chain
    float tint;    // of those leaves
    trn_bark bark;
    uint32_t colour;
    bool is_dead, is_root;
} trn_draft_limb;

// The light at a place in a crown.
typedef struct {
    vector opening; // points to where the foliage is most open
    float sky;
} trn_crown_light;

typedef struct {
    vector at, along, across;
    float tint;
    uint32_t colour;
    int limb;
    trn_crown_light light; // once the plant is finished
} trn_draft_leaf;

typedef struct {
    vector corner;
    float per_metre;
    int sides[3];
    float thickness[TRN_MOST_VOXELS]; // optical, across a voxel
    float passed[3][TRN_MOST_VOXELS]; // the share of light that crosses it along an edge, a face's or its own diagonal
    float arriving[TRN_MOST_VOXELS];  // from the direction at hand
    float lost[TRN_MOST_VOXELS];      // of that, on the way to its middle
    float light[TRN_MOST_VOXELS][4];  // as in a trn_crown_light
} trn_voxels;

typedef struct {
    trn_habit habit; // as it is at this age
    trn_plant_type type;
    uint64_t state;
    float size; // as a share of the species' usual height
    float height, radius, trunk_radius;
    float crown_middle, crown_half;
    bool is_slender;
    int limb_count, leaf_count;
    trn_draft_limb limbs[TRN_MOST_LIMBS];
    trn_draft_leaf leaves[TRN_MOST_LEAVES];
    trn_voxels voxels;
} trn_draft;

static inline float between(trn_draft *draft, float low, float high) {
    return trn_next_between(&draft->state, low, high);
}

// Each of its parts lies evenly between -1 and 1.
static inline vector jitter(trn_draft *draft) {
    uint64_t bits = draft->state = trn_hash(draft->state, 1);
    return (vector){(float)(bits & 0xffff) / 32768 - 1, (float)(bits >> 16 & 0xffff) / 32768 - 1,
                    (float)(bits >> 32 & 0xffff) / 32768 - 1};
}

static inline vector span_of(const trn_draft_limb *limb) {
    return minus(limb->to, limb->from);
}

static inline vector point_on(const trn_draft_limb *limb, float joint) {
    return along(limb->from, span_of(limb), joint);
}

// The turn from one leaf or branch to the next, in degrees, which spreads any number of them evenly.
#define TRN_GOLDEN_ANGLE 137.508f

// A branch that is yet to grow.
typedef struct {
    int parent;
    float joint;
    vector to;
    int segments;
    float arch, tropism, gnarl; // as in trn_bough_habit
} trn_branch;

// Each returns the number of the last limb that it added. When the draft is full, they add none and return the parent.
int trn_add_stem(trn_draft *draft, vector from, vector to);
int trn_add_limb(trn_draft *draft, int parent, float joint, vector to);
int trn_add_branch(trn_draft *draft, const trn_branch *branch);
uint32_t trn_mix_colours(uint32_t from, uint32_t to, float share);
void trn_age_habit(trn_draft *draft);

// `heading` is a unit vector, and `face` is about square to the leaf. Sizes are halves.
static inline void trn_add_leaf(trn_draft *draft, trn_draft_leaf leaf, vector stalk, vector heading, vector face,
                                float length, float width) {
    if (draft->leaf_count == TRN_MOST_LEAVES)
        return;
    leaf.along = scaled(heading, length);
    leaf.at = along(stalk, heading, length);
    leaf.across = scaled(unit(cross(heading, face)), width);
    draft->leaves[draft->leaf_count++] = leaf;
}

// The rules of each growth form.
void trn_grow_crown(trn_draft *draft);
void trn_grow_whorls(trn_draft *draft);
void trn_grow_palm(trn_draft *draft);
void trn_grow_cactus(trn_draft *draft);
void trn_grow_herb(trn_draft *draft);

// The steps that woody plants share, in their order.
void trn_grow_trunks(trn_draft *draft, int segments);
// The limb of the first trunk that passes a height, and where on it.
int trn_trunk_at(const trn_draft *draft, float height, float *joint);
void trn_grow_stubs(trn_draft *draft);
void trn_thicken_limbs(trn_draft *draft);
void trn_grow_roots(trn_draft *draft);
void trn_grow_shoots(trn_draft *draft);

void trn_measure_draft(trn_draft *draft);
void trn_weather_draft(trn_draft *draft);
void trn_light_crown(trn_draft *draft);
trn_crown_light trn_light_at(const trn_voxels *voxels, vector at);
// `model` has room for the draft's limbs and leaves.
void trn_finish_model(trn_draft *draft, trn_model *model);

#endif
