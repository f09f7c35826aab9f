// How the model of a tree is cut, and how it lies on the ground.
#ifndef TRN_SCENE_MOTION_LYING_H
#define TRN_SCENE_MOTION_LYING_H

#include "scene/models/plants.h"
#include "scene/models/vector.h"

// Returns the radius of its trunk at a height, and gives the trunk's middle there.
float trn_cut_through_model(const trn_model *model, float height, vector *middle);

// In degrees.
typedef struct {
    float spin;   // about its own axis
    float raised; // how much its boughs hold it up from where a straight log would lie
} trn_lie;

// The way in which its crooked trunk and its boughs lie nearest to a straight log.
trn_lie trn_lie_of(const trn_model *model);

#endif
