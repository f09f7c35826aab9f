// The shapes of boulders.
#ifndef TRN_SCENE_MODELS_BOULDER_H
#define TRN_SCENE_MODELS_BOULDER_H

#include "instances/instance.h"
#include "scene/models/patch.h"

enum { TRN_BOULDER_SHAPES = 12, TRN_MOST_BOULDER_STEPS = 48 };

// How far a boulder reaches below its foot, as a share of its height.
#define TRN_BOULDER_DEPTH 0.45f

int trn_boulder_shape_of(uint64_t id);

// Gives an instance the unequal sides and the colour of a boulder that fell as a ball of this radius.
void trn_size_boulder(uint64_t id, float radius, trn_instance *boulder);

// A boulder 1 high that reaches 1 to each side, as six grids of `steps` squares each way. Large ones come in pieces.
void trn_make_boulder(int shape, int steps, trn_patch_sink *sink);
// In all those pieces.
int trn_boulder_point_count(int steps);

#endif
