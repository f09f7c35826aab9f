// Chooses a model for each plant, and builds those that are used.
#include "render/plants/models.h"

uint16_t trn_choose_plant_model(const trn_species_table *table, const trn_instance *instance, const trn_prop *prop) {
    (void)table;
    return (uint16_t)((trn_has_model(instance->form) ? instance->form : prop->tree_form) * TRN_VARIANTS +
                      prop->seed % TRN_VARIANTS);
}

uint16_t trn_grass_model(uint32_t chance) {
    return (uint16_t)(TRN_GRASS * TRN_VARIANTS + chance % TRN_VARIANTS);
}

static trn_status build(trn_job *job, int number, trn_plant_models *models) {
    if (models->items[number])
        return TRN_OK;
    TRN_TRY(trn_build_model(job, number / TRN_VARIANTS, number % TRN_VARIANTS, &models->items[number]));
    return trn_check_cancelled(job);
}

trn_status trn_build_plant_models(trn_job *job, const trn_prop *props, int64_t count, trn_plant_models *models) {
    for (int64_t i = 0; i < count; i++)
        if (trn_has_model(props[i].form) || props[i].form == TRN_LOG || props[i].form == TRN_STUMP)
            TRN_TRY(build(job, props[i].model, models));
    return TRN_OK;
}

trn_status trn_build_grass_models(trn_job *job, trn_plant_models *models) {
    for (uint32_t variant = 0; variant < TRN_VARIANTS; variant++)
        TRN_TRY(build(job, trn_grass_model(variant), models));
    return TRN_OK;
}
