// The parts of a plant's model as vectors.
#ifndef TRN_SCENE_MODELS_PLANT_VECTORS_H
#define TRN_SCENE_MODELS_PLANT_VECTORS_H

#include "scene/models/plants.h"
#include "scene/models/vector.h"

static inline vector leaf_vector(const trn_model *model, int field, int leaf) {
    return (vector){model->leaves[field][leaf], model->leaves[field + 1][leaf], model->leaves[field + 2][leaf]};
}

static inline vector limb_span(const trn_limb *limb) {
    return minus(vector_of(limb->to), vector_of(limb->from));
}

#endif
