// Makes the scene's plants ready to draw, and finds the wind and the canopy of each frame.
#include "render/plants/foliage.h"

#include "render/plants/prepared.h"
#include "render/renderer.h"

// Deep in a wood, daylight looks so many times as bright.
static const float MOST_ADAPTATION = 2.5f;

static trn_status lay_out_models(trn_job *job, const trn_plant_models *models, trn_foliage *foliage) {
    int count = 0;
    for (int i = 0; i < TRN_MOST_PLANT_MODELS; i++) {
        const trn_model *model = models->items[i];
        if (!model)
            continue;
        if (!foliage->cards[model->shape])
            TRN_NEW(job, foliage->cards[model->shape], 1);
        TRN_TRY(trn_new_plant_layout(job, model, foliage->cards[model->shape], &foliage->layouts[i]));
        count = i + 1;
    }
    if (count)
        trn_draw_bare_card(&foliage->bare_card);
#pragma omp parallel num_threads(job->threads) if (count)
    {
#pragma omp for schedule(dynamic)
        for (int shape = 0; shape < TRN_LEAF_SHAPES; shape++)
            if (foliage->cards[shape])
                trn_draw_leaf_card((trn_leaf_shape)shape, foliage->cards[shape]);
#pragma omp for schedule(dynamic)
        for (int i = 0; i < count; i++)
            if (foliage->layouts[i] && !trn_is_cancelled(job))
                trn_lay_out_plant(foliage->layouts[i]);
    }
    return trn_check_cancelled(job);
}

// Snow is the only ground that is smooth, bright and not yellow.
static bool is_snowy(const trn_heightfield *scene, const trn_prop *prop) {
    int64_t cell = trn_heightfield_cell(scene, prop->at[0], prop->at[1]);
    uint32_t red = scene->colours[cell] & 255, blue = scene->colours[cell] >> 16 & 255;
    return blue > 180 && blue >= red && (scene->kinds[cell] >> trn_structure_shift(TRN_SMOOTH) & 15) >= 8;
}

static trn_status shed_leaves_in_snow(trn_job *job, trn_renderer *renderer) {
    bool snows = renderer->params.weather.snowfall > 0;
#pragma omp parallel for num_threads(job->threads) if (renderer->props.count > 10000)
    for (int64_t i = 0; i < renderer->props.count; i++) {
        trn_prop *prop = &renderer->props.items[i];
        if (prop->kind > TRN_SHRUB || !trn_has_model(prop->form) || trn_is_cancelled(job))
            continue;
        const trn_model *model = renderer->prop_meshes.plants.items[prop->model];
        if (model && !model->is_evergreen && (snows || is_snowy(&renderer->scene, prop)))
            prop->shed = 255;
    }
    return trn_check_cancelled(job);
}

trn_status trn_prepare_foliage(trn_job *job, trn_renderer *renderer) {
    trn_foliage *foliage;
    TRN_NEW(job, foliage, 1);
    renderer->shading.foliage = foliage;
    foliage->props = &renderer->props;
    foliage->has_blades = renderer->params.view.blades;
    trn_make_gusts(&foliage->gusts);
    TRN_TRY(lay_out_models(job, &renderer->prop_meshes.plants, foliage));
    return renderer->scene.false_colour ? TRN_OK : shed_leaves_in_snow(job, renderer);
}

static void brighten(trn_light *light, float factor) {
    float *colours[] = {light->direct,    light->ambient, light->zenith,  light->horizon,
                        light->afterglow, light->cloud,   light->sun_disc};
    for (int i = 0; i < TRN_COUNT(colours); i++)
        for (int k = 0; k < 3; k++)
            colours[i][k] *= factor;
}

trn_status trn_update_foliage(trn_job *job, const trn_renderer *renderer, trn_shading *shading) {
    const trn_look_params *look = shading->look;
    trn_foliage *foliage = shading->foliage;
    foliage->breeze = trn_breeze_at(&foliage->gusts, look->wind, shading->downwind, shading->wind_run);
    foliage->canopy = (trn_canopy){0};
    foliage->haze = foliage->sward_reach = 0;
    foliage->streets = shading->streets;
    if (shading->camera.parallel || shading->scene->false_colour)
        return TRN_OK;
    TRN_TRY(trn_map_canopy(job, shading->scene, foliage, &shading->camera, &foliage->canopy));
    foliage->haze = foliage->canopy.gloom * trn_minf((float)renderer->params.view.haze, 1);
    // Without shadows a wood is not dark.
    if (look->shadows)
        brighten(&shading->light, 1 + (MOST_ADAPTATION - 1) * foliage->canopy.gloom);
    return TRN_OK;
}
