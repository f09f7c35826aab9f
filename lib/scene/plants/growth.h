// Chooses a model for an instance, and grows the models that a scene needs.
#ifndef TRN_SCENE_PLANTS_GROWTH_H
#define TRN_SCENE_PLANTS_GROWTH_H

#include "instances/species.h"
#include "scene/plants/habits.h"

typedef enum { TRN_SAPLING, TRN_MATURE, TRN_OLD, TRN_AGES } trn_plant_age;

// A dead tree has lost its leaves, twigs and bark. Later it loses its top, or it falls and shows its roots.
typedef enum { TRN_ALIVE, TRN_DEAD, TRN_TOPLESS, TRN_UPROOTED, TRN_CONDITIONS } trn_plant_condition;

// All that decides a model.
typedef struct {
    int habit;
    trn_plant_age age;
    trn_plant_condition condition;
    int variant;
} trn_plant_type;

enum { TRN_PLANT_TYPES = TRN_HABITS * TRN_AGES * TRN_CONDITIONS * TRN_VARIANTS };

static inline int trn_number_of_type(trn_plant_type type) {
    return ((type.habit * TRN_AGES + (int)type.age) * TRN_CONDITIONS + (int)type.condition) * TRN_VARIANTS +
           type.variant;
}

static inline trn_plant_type trn_type_of_number(int number) {
    int rest = number / TRN_VARIANTS;
    return (trn_plant_type){rest / TRN_CONDITIONS / TRN_AGES, rest / TRN_CONDITIONS % TRN_AGES, rest % TRN_CONDITIONS,
                            number % TRN_VARIANTS};
}

// For a plant, or for the tree that a log or a stump was. `table` has the built-in species, and `chance` picks the
// variant.
trn_plant_type trn_type_of_plant(const trn_species_table *table, const trn_instance *instance, uint32_t chance);

// Grows each type that is wanted and has no model yet. Both arrays have TRN_PLANT_TYPES items.
trn_status trn_grow_models(trn_job *job, const bool *wanted, trn_model **models);
trn_status trn_grow_model(trn_job *job, trn_plant_type type, trn_model **model);
// `model` may be NULL.
void trn_free_model(trn_job *job, trn_model *model);

#endif
