// The models of the plants in a scene.
#ifndef TRN_RENDER_PLANTS_MODELS_H
#define TRN_RENDER_PLANTS_MODELS_H

#include "instances/species.h"
#include "render/props/prop.h"
#include "scene/models/plants.h"

enum { TRN_MOST_PLANT_MODELS = 4096 };

// By a prop's `model`. Those that no prop has are NULL.
typedef struct {
    trn_model *items[TRN_MOST_PLANT_MODELS];
} trn_plant_models;

// A log and a stump have that of the tree that they were.
static inline bool trn_needs_plant_model(int form) {
    return trn_has_model(form) || form == TRN_LOG || form == TRN_STUMP;
}

uint16_t trn_choose_plant_model(const trn_species_table *table, const trn_instance *instance, const trn_prop *prop);

// Builds those that the props have, if they are not built yet.
trn_status trn_build_plant_models(trn_job *job, const trn_prop *props, int64_t count, trn_plant_models *models);

#endif
