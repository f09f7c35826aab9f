// Lists the flames on props. Each is merged in a grid that is the coarser the smaller the prop is in the picture.
#include "render/burning/flame_grid.h"

#include "core/bulk.h"
#include "core/random.h"
#include "render/burning/burning.h"

#include <string.h>

static int cell_count(const trn_flame_grid *grid) {
    return grid->across * grid->across * grid->across;
}

void trn_clear_flame_grid(trn_flame_grid *grid, int most_across) {
    grid->across = (int)trn_min(grid->wanted, most_across);
    memset(grid->cells, 0, (size_t)cell_count(grid) * sizeof *grid->cells);
}

static int slice_of(const trn_flame_grid *grid, float share) {
    return (int)trn_clampd(share * (float)grid->across, 0, grid->across - 1);
}

void trn_gather_fire(trn_flame_grid *grid, vector place, float flaming, float smouldering, float soot) {
    const trn_prop *prop = grid->prop;
    int column = slice_of(grid, 0.5f + 0.5f * place.x / prop->radius);
    int row = slice_of(grid, 0.5f + 0.5f * place.y / prop->length);
    int level = slice_of(grid, place.z / prop->height);
    trn_flame_cell *cell = &grid->cells[(level * grid->across + row) * grid->across + column];
    float power = flaming + smouldering;
    cell->power += power;
    cell->flaming += flaming;
    cell->soot += power * soot;
    cell->place = along(cell->place, place, power);
    cell->level_squares += power * (place.x * place.x + place.y * place.y);
    cell->upright_squares += power * place.z * place.z;
}

vector trn_from_prop_axes(const trn_prop *prop, vector place) {
    float axes[3][3];
    trn_prop_axes(prop, axes);
    vector level = along(along(vector_of(prop->at), vector_of(axes[0]), place.x), vector_of(axes[1]), place.y);
    return along(level, vector_of(axes[2]), place.z);
}

// It is as wide and as deep as the standard deviations of its fuel's places.
static trn_flame_source source_of(const trn_flame_grid *grid, const trn_flame_cell *cell, float draught) {
    vector middle = scaled(cell->place, 1 / cell->power), at = trn_from_prop_axes(grid->prop, middle);
    float wide = sqrtf(trn_maxf(cell->level_squares / cell->power - middle.x * middle.x - middle.y * middle.y, 0));
    float deep = sqrtf(trn_maxf(cell->upright_squares / cell->power - middle.z * middle.z, 0));
    float length = trn_minf(draught * sqrtf(grid->strength * sqrtf(cell->flaming)), 0.7f * grid->prop->height + 0.5f);
    return (trn_flame_source){.at = {at.x, at.y, at.z - trn_minf(deep, length)},
                              .radius = trn_minf(1.3f * wide, 0.42f * length) + 0.07f * length + 0.03f,
                              .height = length + trn_minf(2 * deep, length),
                              .power = grid->strength * cell->power,
                              .soot = cell->soot / cell->power,
                              .seconds = 60 * grid->stage.minutes * grid->stage.progress};
}

trn_status trn_list_flame_grid(const trn_flame_grid *grid, float draught, uint64_t purpose) {
    uint64_t key = trn_hash(trn_hash_real(grid->prop->seed, grid->prop->caught), purpose);
    float total = 1e-9f;
    for (int i = 0; i < cell_count(grid); i++)
        total += grid->cells[i].flaming;
    // Flames that stand close together draw each other up.
    draught *= (float)trn_pow(total, 1.0 / 3);
    for (int i = 0; i < cell_count(grid); i++) {
        if (!(grid->cells[i].power > 1e-5f))
            continue;
        trn_flame_source source = source_of(grid, &grid->cells[i], draught);
        source.key = trn_hash(key, (uint64_t)i);
        TRN_TRY(trn_add_flame_source(grid->job, grid->list, source));
    }
    return trn_check_cancelled(grid->job);
}

// A cell takes up about a twenty-fifth of the picture's width.
static void size_grid(const trn_camera *camera, trn_flame_grid *grid) {
    const trn_prop *prop = grid->prop;
    float size = trn_maxf(prop->height, 2 * trn_maxf(prop->radius, prop->length));
    float distance = camera->parallel ? 1 : length_of(minus(vector_of(prop->at), vector_of(camera->eye)));
    grid->scale = camera->focal / (distance + 1e-3f);
    grid->wanted = (int)trn_clampd(1 + 25 * size * grid->scale / (float)camera->width, 1, TRN_FINEST_FLAME_GRID);
}

trn_status trn_list_prop_flames(trn_job *job, const trn_props *props, const trn_prop_view *view,
                                trn_flame_sources *list) {
    // Burning times after which nothing smokes.
    const float last_smoke = 3;
    trn_flame_grid grid = {job, list};
    for (int64_t i = 0; view->burning && view->fire_time < TRN_NEVER && i < props->count; i++) {
        const trn_prop *prop = grid.prop = &props->items[i];
        TRN_TRY(trn_poll(job, i));
        if (prop->burned == 0 || prop->height == 0 || view->fire_time <= prop->caught ||
            view->fire_time > prop->caught + last_smoke * prop->burned + 1)
            continue;
        grid.stage = trn_stage_of(view->burning, view->fire_time, prop);
        grid.strength = grid.stage.warmth * view->burning->vigour *
                        (float)trn_smoothstep(last_smoke, last_smoke / 2, grid.stage.progress);
        size_grid(&view->camera, &grid);
        TRN_TRY(trn_has_model(prop->form) ? trn_list_falling_leaves(view, &grid) : TRN_OK);
        if (grid.strength > 1e-3f)
            TRN_TRY(trn_has_model(prop->form) ? trn_list_plant_flames(view, &grid)
                                              : trn_list_solid_flames(view, &grid));
    }
    return TRN_OK;
}
