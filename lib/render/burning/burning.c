// How far each prop has burnt at a moment, and the tables of when each segment of a plant catches.
#include "render/burning/burning.h"

#include "core/bulk.h"
#include "render/burning/state.h"
#include "render/renderer.h"

// The minutes in which the glow of something that was put out halves.
static const float QUENCHING = 0.06f;

static bool was_put_out(const trn_prop *prop) {
    return prop->state == TRN_SCORCHED && prop->burned > 0;
}

static float whole_minutes(const trn_prop *prop) {
    trn_instance sized = {.height = prop->height,
                          .radius = prop->radius,
                          .length = prop->length,
                          .kind = prop->kind,
                          .material = (uint8_t)(prop->colour >> 24)};
    return trn_burning_time(&sized);
}

trn_burn_stage trn_stage_of(const trn_burning *burning, float fire_time, const trn_prop *prop) {
    float minutes = prop->burned, alight = fire_time - prop->caught, out = burning->minutes_out;
    if (was_put_out(prop)) {
        minutes = trn_maxf(whole_minutes(prop), prop->burned);
        out += trn_maxf(alight - prop->burned, 0);
        alight = trn_minf(alight, prop->burned);
    }
    return (trn_burn_stage){minutes, (float)trn_clampd(alight / minutes, -1e4, 1e4), trn_minf(out / minutes, 1e4f),
                            out > 0 ? (float)trn_exp2(-trn_minf(out / QUENCHING, 30)) : 1};
}

trn_burn_sphere trn_sphere_of(const trn_prop *prop) {
    trn_fire_entry entry = trn_entry_of(prop->entry);
    return trn_sphere_from_side((float[]){prop->radius, prop->length, prop->height}, entry.from, !entry.from_neighbour);
}

bool trn_shows_burning(const trn_burning *burning, const trn_prop *prop) {
    // By then all is cold, however it started.
    const float burning_times = 12;
    return prop->burned > 0 && prop->caught - prop->burned < burning->last_time &&
           (was_put_out(prop) || prop->caught + burning_times * prop->burned > burning->first_time);
}

static trn_status tabulate(trn_job *job, const trn_model *model, int entry, trn_burning_model **tables) {
    if (!*tables) {
        TRN_NEW(job, *tables, 1);
        trn_link_segments(model, &(*tables)->graph);
    }
    trn_burning_model *own = *tables;
    if (own->catches[entry])
        return TRN_OK;
    TRN_NEW(job, own->catches[entry], model->limb_count);
    trn_spread_fire(model, &own->graph, trn_entry_of(entry), own->catches[entry]);
    trn_fit_to_burning_time(model, &own->graph, own->catches[entry]);
    return trn_check_cancelled(job);
}

trn_status trn_prepare_burning(trn_job *job, trn_renderer *renderer) {
    const trn_props *props = &renderer->props;
    bool has_fire = renderer->scene.scars;
    for (int64_t i = 0; i < props->count && !has_fire; i++)
        has_fire = props->items[i].burned > 0 || props->items[i].state == TRN_SCORCHED;
    if (!has_fire)
        return TRN_OK;
    trn_burning *burning;
    TRN_NEW(job, burning, 1);
    renderer->shading.burning = burning;
    TRN_TRY(trn_plan_fire(job, renderer, burning));
    double wind_from = renderer->params.look.wind_from;
    TRN_TRY(trn_find_entries(job, &renderer->scene, burning,
                             (float[]){(float)-trn_sin(wind_from), (float)trn_cos(wind_from)}, &renderer->props));
    for (const trn_prop *prop = props->items; prop < props->items + props->count; prop++) {
        TRN_TRY(trn_poll(job, prop - props->items));
        if (!prop->entry || !trn_has_model(prop->form))
            continue;
        const trn_model *model = renderer->prop_meshes.plants.items[prop->model];
        if (model && model->limb_count)
            TRN_TRY(tabulate(job, model, prop->entry, &burning->models[prop->model]));
    }
    return TRN_OK;
}

// A fire's simulation knows nothing of fences and bins, and never lights a metal tank, which only gets hot.
static bool burns_with_ground(const trn_prop *prop, float severity) {
    int material = (int)(prop->colour >> 24);
    if (prop->form == TRN_SLAB)
        return severity > 0.3f && trn_traits_in_fire[material].chars > 0;
    bool is_tank = material == TRN_METAL && (prop->form == TRN_CYLINDER || prop->form == TRN_SILO);
    return is_tank && severity > 0.5f && prop->burned == 0;
}

// A burnt instance without times burnt long ago. Where the burn layer has no arrival times, an intact instance burns
// with the ground under it.
void trn_time_burning(const trn_heightfield *scene, trn_prop *prop) {
    const float minutes = 4;
    int64_t cell = trn_heightfield_cell(scene, prop->at[0], prop->at[1]);
    if (prop->burned == 0 && prop->state >= TRN_SNAG) {
        prop->caught = TRN_LONG_AGO;
        prop->burned = 1;
    }
    if (scene->scars && burns_with_ground(prop, scene->scars[cell])) {
        prop->caught = scene->arrivals[cell];
        prop->burned = trn_minf(whole_minutes(prop), minutes);
        return;
    }
    if (!scene->scars || !scene->has_untimed_scar || prop->state != TRN_INTACT || prop->kind == TRN_ROCK ||
        scene->scars[cell] < 0.2f)
        return;
    prop->caught = scene->arrivals[cell];
    prop->state = scene->scars[cell] < 0.5f && prop->kind == TRN_TREE ? TRN_SCORCHED : TRN_SNAG;
    prop->burned = prop->state == TRN_SNAG ? minutes : 0;
}
