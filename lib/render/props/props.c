// Converts instances to props.
#include "render/props/props.h"

#include "core/random.h"
#include "render/burning/burning.h"

trn_status trn_build_prop_mesh(trn_job *job, trn_prop_meshes *prop_meshes, int form) {
    if (prop_meshes->forms[form].count)
        return TRN_OK;
    TRN_TRY(trn_check_cancelled(job));
    if (form == TRN_SLAB)
        trn_build_slab(&prop_meshes->forms[form]);
    else
        trn_build_form(form, &prop_meshes->forms[form]);
    return TRN_OK;
}

trn_status trn_make_props(trn_job *job, const trn_heightfield *scene, const trn_header *header, float exaggeration,
                          const trn_instance_list *list, trn_prop_meshes *prop_meshes, trn_props *props) {
    trn_prop *items;
    trn_species_table *table;
    uint32_t roots[256], forms = 0;
    TRN_NEW(job, items, list->count);
    TRN_TRY(trn_load_species(job, &(trn_list){0}, &header->biome, &table));
    for (int code = 0; code < 256; code++)
        roots[code] = (uint32_t)(255 * sqrt(trn_linear_from_srgb(code / 255.0)) + 0.5);
#pragma omp parallel for num_threads(job->threads) reduction(| : forms)
    for (int64_t i = 0; i < list->count; i++) {
        if (trn_is_cancelled(job))
            continue;
        const trn_instance *instance = &list->items[i];
        const trn_species *species = instance->form == TRN_LOG ? trn_find_species(table, instance->species) : NULL;
        double east, south;
        trn_instance_position(&header->place, instance, &east, &south);
        items[i] =
            (trn_prop){{(float)trn_clampd(east - scene->cell_x / 2, -1e9, 1e9),
                        (float)trn_clampd(south - scene->cell_y / 2, -1e9, 1e9),
                        (float)trn_clampd((instance->z - instance->lift) * exaggeration + instance->lift, -1e9, 1e9)},
                       instance->height,
                       instance->radius,
                       instance->length,
                       (float)trn_sin(instance->yaw),
                       (float)trn_cos(instance->yaw),
                       instance->tilt,
                       0,
                       instance->caught,
                       instance->burned,
                       roots[instance->colour >> 16 & 255] | roots[instance->colour >> 8 & 255] << 8 |
                           roots[instance->colour & 255] << 16 | (uint32_t)trn_material_of(instance) << 24,
                       instance->kind,
                       instance->form,
                       instance->state,
                       species && species->kind == TRN_TREE ? trn_instance_of_species(species).form : TRN_TREE};
        items[i].seed = (uint16_t)trn_hash_real(trn_hash_real(1, instance->x), instance->y);
        items[i].model = trn_choose_plant_model(table, instance, &items[i]);
        trn_time_burning(scene, &items[i]);
        forms |= 1U << instance->form | (instance->form == TRN_LOG) << items[i].tree_form;
    }
    TRN_TRY(trn_check_cancelled(job));
    for (int form = 0; form < TRN_PROP_FORMS; form++)
        TRN_TRY(forms >> form & 1 ? trn_build_prop_mesh(job, prop_meshes, form) : TRN_OK);
    TRN_TRY(trn_build_plant_models(job, items, list->count, &prop_meshes->plants));
    trn_free(job, table);
    return trn_cluster_props(job, items, list->count, props);
}
