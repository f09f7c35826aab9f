// The model of a plant: limbs, and leaves in an order in which any first few are a fair sample of all.
//
// From afar only the first leaves are drawn, enlarged so that they cover as much (Cook, Halstead, Planck and Ryu 2007).
// A tree thus thins by single leaves down to a flat impostor, from any side and with nothing that pops.
#ifndef TRN_SCENE_MODELS_PLANTS_H
#define TRN_SCENE_MODELS_PLANTS_H

#include "instances/instance.h"

enum { TRN_VARIANTS = 4, TRN_MOST_LEAVES = 14000, TRN_MOST_LIMBS = 1024 };

// What a leaf of the model is from near by. All but a blade are a shoot that bears many real leaves.
typedef enum {
    TRN_SPRAY_OF_LEAVES,        // pointed ovals, as of beech
    TRN_SPRAY_OF_NEEDLES,       // a flat shoot with side shoots, as of spruce and fir
    TRN_ONE_BLADE,              // a blade of grass, a palm's leaflet, or a petal
    TRN_SPRAY_OF_LOBED_LEAVES,  // oak
    TRN_SPRAY_OF_ROUND_LEAVES,  // small ones, as of birch, aspen and poplar
    TRN_SPRAY_OF_NARROW_LEAVES, // willow and olive
    TRN_TUFT_OF_NEEDLES,        // long ones that fan out from a shoot, as of pine
    TRN_SPRAY_OF_SCALES,        // fine forking shoots, as of cypress, juniper and heather
    TRN_FEATHER,                // two close rows of leaflets, as of ferns and acacia
    TRN_LEAF_SHAPES
} trn_leaf_shape;

typedef enum {
    TRN_FURROWED_BARK, // oak and willow
    TRN_SMOOTH_BARK,   // beech, stalks, and all thin branches
    TRN_PAPERY_BARK,   // white with dark marks across it, as of birch
    TRN_PLATED_BARK,   // pine
    TRN_SCALY_BARK,    // spruce
    TRN_RINGED_BARK,   // palms
    TRN_RIBBED_BARK,   // cacti
    TRN_NO_BARK,       // weathered wood, cracked along its grain
    TRN_BARK_KINDS
} trn_bark;

// A tapered segment. Each pair of values is for its two ends.
typedef struct {
    float from[3], to[3], radii[2];
    int16_t parent;  // the limb that it grows from, which comes before it; or -1 if it stands in the ground
    int16_t order;   // 0 in the trunk, 1 in a bough, and so on out to the twigs
    int16_t next;    // the limb that goes on from its end with the same radius, or -1 at a tip
    uint8_t bark;    // a trn_bark
    bool is_dead;    // a dry branch or stub, which bears no leaves
    uint32_t colour; // 0xRRGGBB in sRGB, or 0 for the instance's own colour
    float joint;     // where on its parent it starts, from 0 to 1
    float distance;  // metres along the wood from the ground to `from`
    float sky_visibility;
} trn_limb;

// The fields of a leaf. It is an ellipse with two half axes, and its stalk is at AT less ALONG. It is lit by a normal
// that leans to its crown's.
enum {
    TRN_LEAF_AT = 0,
    TRN_LEAF_ALONG = 3,
    TRN_LEAF_ACROSS = 6,
    TRN_LEAF_NORMAL = 9,
    TRN_LEAF_SKY_VISIBILITY = 12,
    TRN_LEAF_TINT,   // a factor of its colour
    TRN_LEAF_COLOUR, // as a limb's; not 0 in a flower's leaves, for instance, or a dead frond
    TRN_LEAF_LIMB,   // the number of the limb that bears it, or -1
    TRN_LEAF_FIELDS
};

// In metres east, south and up, for a plant of this height and radius.
typedef struct {
    float height, radius;
    float crown_middle, crown_half; // heights
    float trunk_radius;             // above the flare of its roots
    float leaf_radius;              // of a disc with a leaf's area
    float flexibility;              // of its trunk; 1 for an oak's
    float flutter;                  // how freely its leaves turn on their stalks, from 0 to 1 for an aspen's
    trn_leaf_shape shape;
    trn_bark bark;        // of its trunk
    uint32_t bark_colour; // likewise
    bool is_evergreen;
    bool slender; // whether leaves grow only wider as they get fewer
    int leaf_count, limb_count;
    trn_limb *limbs;                // the thickest first
    float *leaves[TRN_LEAF_FIELDS]; // each may be read 16 values past its last leaf
} trn_model;

static inline bool trn_has_model(int form) {
    return form <= TRN_FLOWER || form == TRN_CONIFER || form == TRN_PALM || form == TRN_BARE_TREE ||
           form == TRN_UMBRELLA || form == TRN_COLUMNAR || form == TRN_CACTUS;
}

static inline bool trn_has_needles(const trn_model *model) {
    return model->shape == TRN_SPRAY_OF_NEEDLES || model->shape == TRN_TUFT_OF_NEEDLES ||
           model->shape == TRN_SPRAY_OF_SCALES;
}

// Builds a mature plant of the species that is usual for a form.
trn_status trn_build_model(trn_job *job, int form, int variant, trn_model **model);

#endif
