// The shapes of stumps and logs, in metres. A log stands on its thick end, and its placement lays it down on the side
// that is ahead.
#ifndef TRN_SCENE_MODELS_TIMBER_H
#define TRN_SCENE_MODELS_TIMBER_H

#include "scene/models/patch.h"

// A butt is the lowest piece of a felled tree, which fits its stump.
typedef enum { TRN_STUMP_TIMBER, TRN_LOG_TIMBER, TRN_BUTT_TIMBER } trn_timber_kind;

enum { TRN_MOST_TIMBER_SIDES = 36 };

typedef struct {
    trn_timber_kind kind;
    float radius, height;
    float slant;  // how far the cut of a stump or a butt drops in a metre ahead
    bool is_sawn; // or else broken
    uint64_t key;
} trn_timber;

// `sides` sets how fine it is, from 3 up.
void trn_make_timber(const trn_timber *timber, int sides, trn_patch_sink *sink);

#endif
