// Chooses a model for each plant, and builds those that are used.
#include "render/plants/models.h"

#include "scene/plants/growth.h"

_Static_assert((int)TRN_PLANT_TYPES <= TRN_MOST_PLANT_MODELS, "each type of plant has a place");

uint16_t trn_choose_plant_model(const trn_species_table *table, const trn_instance *instance, const trn_prop *prop) {
    return (uint16_t)trn_number_of_type(trn_type_of_plant(table, instance, prop->seed));
}

trn_status trn_build_plant_models(trn_job *job, const trn_prop *props, int64_t count, trn_plant_models *models) {
    bool wanted[TRN_PLANT_TYPES] = {0};
    for (int64_t i = 0; i < count; i++)
        if (trn_needs_plant_model(props[i].form))
            wanted[props[i].model] = true;
    return trn_grow_models(job, wanted, models->items);
}
