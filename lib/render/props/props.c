// Converts instances to props.
#include "render/props/instances.h"

#include "core/random.h"
#include "render/burning/burning.h"
#include "render/renderer.h"
#include "render/solids/boulders.h"
#include "render/towns/towns.h"
#include "scene/models/boulder.h"
#include "sites/felling.h"

void trn_place_in_scene(const trn_renderer *renderer, const trn_instance *instance, float at[3]) {
    const trn_heightfield *scene = &renderer->scene;
    double east, south, ground = (instance->z - instance->lift) * renderer->params.picture.exaggeration;
    trn_instance_position(&renderer->drawn.place, instance, &east, &south);
    at[0] = (float)trn_clampd(east - scene->cell_x / 2, -1e9, 1e9);
    at[1] = (float)trn_clampd(south - scene->cell_y / 2, -1e9, 1e9);
    // A bridge keeps its level.
    float smoothing = instance->form == TRN_SLAB ? 0 : trn_smoothing_at(scene, at[0], at[1]);
    at[2] = (float)trn_clampd(ground + instance->lift + smoothing, -1e9, 1e9);
}

// What lies along the ground follows it as it is drawn: exaggerated, and smooth.
static void follow_ground(const trn_renderer *renderer, trn_prop *prop) {
    const trn_heightfield *scene = &renderer->scene;
    double exaggeration = renderer->params.picture.exaggeration, tilt = prop->tilt;
    if (prop->form == TRN_ROCK && exaggeration != 1)
        prop->tilt = (float)trn_atan2(exaggeration * trn_sin(tilt), trn_cos(tilt));
    if (prop->form != TRN_LOG || tilt < TRN_LEAST_LYING_TILT || tilt > 180)
        return;
    double run = 0.8 * prop->height * trn_sin(tilt), rise = 0.8 * prop->height * trn_cos(tilt) * exaggeration;
    rise += trn_smoothing_at(scene, prop->at[0] + run * prop->sine, prop->at[1] - run * prop->cosine) -
            trn_smoothing_at(scene, prop->at[0], prop->at[1]);
    prop->tilt = (float)trn_atan2(run, rise);
}

static trn_prop prop_of(const trn_renderer *renderer, const trn_species_table *table, const uint32_t roots[256],
                        const trn_instance *instance) {
    uint32_t colour = instance->colour;
    trn_prop prop = {.height = instance->height,
                     .radius = instance->radius,
                     .length = instance->length,
                     .sine = (float)trn_sin(instance->yaw),
                     .cosine = (float)trn_cos(instance->yaw),
                     .tilt = instance->tilt,
                     .caught = instance->caught,
                     .burned = instance->burned,
                     .colour = roots[colour >> 16 & 255] | roots[colour >> 8 & 255] << 8 | roots[colour & 255] << 16 |
                               (uint32_t)trn_material_of(instance) << 24,
                     .kind = instance->kind,
                     .form = instance->form,
                     .state = instance->state,
                     .seed = (uint16_t)trn_hash_real(trn_hash_real(1, instance->x), instance->y)};
    trn_place_in_scene(renderer, instance, prop.at);
    follow_ground(renderer, &prop);
    if (prop.form == TRN_ROCK) {
        // Its id stays the same wherever it rolls.
        prop.seed = (uint16_t)trn_key(instance->id, "stone");
        prop.model = (uint16_t)trn_boulder_shape_of(instance->id);
    } else if (trn_needs_plant_model(prop.form)) {
        prop.model = trn_choose_plant_model(table, instance, &prop);
    }
    trn_choose_built_model(renderer->prop_meshes.buildings, instance, &prop);
    trn_time_burning(&renderer->scene, &prop);
    return prop;
}

trn_status trn_convert_instances(trn_job *job, trn_renderer *renderer, const trn_instance_list *list,
                                 trn_prop **props) {
    trn_prop *items;
    trn_species_table *table;
    uint32_t roots[256], boulder_shapes = 0;
    TRN_NEW(job, items, list->count);
    TRN_TRY(trn_load_species(job, &(trn_list){0}, &renderer->drawn.biome, &table));
    for (int code = 0; code < 256; code++)
        roots[code] = (uint32_t)(255 * sqrt(trn_linear_from_srgb(code / 255.0)) + 0.5);
#pragma omp parallel for num_threads(job->threads) reduction(| : boulder_shapes)
    for (int64_t i = 0; i < list->count; i++) {
        if (trn_is_cancelled(job))
            continue;
        items[i] = prop_of(renderer, table, roots, &list->items[i]);
        boulder_shapes |= items[i].form == TRN_ROCK ? 1U << items[i].model : 0;
    }
    TRN_TRY(trn_check_cancelled(job));
    TRN_TRY(boulder_shapes ? trn_reserve_boulders(job, boulder_shapes, &renderer->prop_meshes.boulders) : TRN_OK);
    if (boulder_shapes)
        trn_tint_boulders(&renderer->scene, items, list->count);
    trn_free(job, table);
    *props = items;
    return trn_build_plant_models(job, items, list->count, &renderer->prop_meshes.plants);
}
