// What the parts of boulders, timber and wreckage are made of.
#ifndef TRN_SCENE_MODELS_SOLID_PARTS_H
#define TRN_SCENE_MODELS_SOLID_PARTS_H

typedef enum {
    TRN_STONE_PART,
    TRN_BARK_PART,
    TRN_SAWN_PART,
    TRN_SPLINTERED_PART,
    TRN_PAINTED_PART, // the outside of a tank
    TRN_SOOTED_PART   // and its inside
} trn_solid_part;

#endif
