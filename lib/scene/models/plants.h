// Generated plants: limbs, and leaves in an order in which any first few are a fair sample of all.
//
// From afar only the first leaves are drawn, enlarged so that they cover as much (Cook, Halstead, Planck and Ryu 2007).
// A tree thus thins by single leaves down to a flat impostor, from any side and with nothing that pops.
#ifndef TRN_SCENE_MODELS_PLANTS_H
#define TRN_SCENE_MODELS_PLANTS_H

#include "instances/instance.h"

enum { TRN_VARIANTS = 4, TRN_MOST_LEAVES = 14000, TRN_MOST_LIMBS = 900 };

// What a leaf is from near by.
typedef enum { TRN_SPRAY_OF_LEAVES, TRN_SPRAY_OF_NEEDLES, TRN_ONE_BLADE } trn_leaf_shape;

typedef struct {
    float from[3], to[3], radii[2];
    int16_t parent; // the limb that it grows from, which comes before it; or -1
    int16_t order;  // 0 in the trunk, 1 in a bough, and so on out to the twigs
} trn_limb;

// The fields of a leaf. It is an ellipse with two half axes. It is lit by a normal that leans to its crown's.
enum {
    TRN_LEAF_AT = 0,
    TRN_LEAF_ALONG = 3,
    TRN_LEAF_ACROSS = 6,
    TRN_LEAF_NORMAL = 9,
    TRN_LEAF_SKY_VISIBILITY = 12,
    TRN_LEAF_TINT,
    TRN_LEAF_LIMB, // the number of the limb that bears it, or -1
    TRN_LEAF_FIELDS
};

// In metres east, south and up, for a plant of this height and radius.
typedef struct {
    float height, radius;
    float crown_middle, crown_half; // heights
    float leaf_radius;              // of a disc with a leaf's area
    trn_leaf_shape shape;
    bool slender; // whether leaves grow only wider as they get fewer
    int leaf_count, limb_count;
    trn_limb limbs[TRN_MOST_LIMBS]; // the thickest first
    float leaves[TRN_LEAF_FIELDS][TRN_MOST_LEAVES + 16];
} trn_model;

static inline bool trn_has_model(int form) {
    return form <= TRN_FLOWER || form == TRN_CONIFER || form == TRN_PALM || form == TRN_BARE_TREE ||
           form == TRN_UMBRELLA || form == TRN_COLUMNAR || form == TRN_CACTUS;
}

void trn_build_model(int form, int variant, trn_model *model);

#endif
