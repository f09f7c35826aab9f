// The flames of a plant, from the segments that burn now: a few tall ones from its leaves, and many short ones along
// its wood. Power is in square metres of burning ground.
#include "core/random.h"
#include "render/burning/flame_grid.h"

// The power of a crown all in flames for each square metre under it, of a square metre of flaming wood, and of one
// that smoulders.
static const float CROWN_POWER = 4, FLAMING_POWER = 0.35f, SMOULDERING_POWER = 0.025f;
// The share of a plant's burning time for which the leaves on a segment flame.
static const float LEAVES_FLAME = 0.17f;

typedef struct {
    const trn_model *model;
    const trn_fuel_graph *graph;
    const float *catches;
    float wider, taller; // than its model
} plant;

// From afar a sample of the thinner segments stands for all.
static int step_after(const trn_flame_grid *grid, int limb) {
    return limb < 16 || trn_burns_near_by(grid) ? 1 : 7;
}

static vector middle_of(const plant *own, int limb) {
    const float *middle = own->graph->middles[limb];
    return (vector){middle[0] * own->wider, middle[1] * own->wider, middle[2] * own->taller};
}

static void gather_leaves(const plant *own, trn_flame_grid *grid) {
    float crown = CROWN_POWER * (float)TRN_PI * grid->prop->radius * grid->prop->radius;
    for (int i = 0; i < own->model->limb_count; i += step_after(grid, i)) {
        float share = (float)step_after(grid, i) * own->graph->foliage[i];
        float power = crown * share * trn_flare((grid->stage.progress - own->catches[i]) / LEAVES_FLAME);
        if (power > 0)
            trn_gather_fire(grid, middle_of(own, i), power, 0, 0.66f);
    }
}

// Each segment stops flaming at a time of its own, so the flames thin out to a last few and do not all shrink.
static void gather_wood(const plant *own, trn_flame_grid *grid) {
    for (int i = 0; i < own->model->limb_count; i += step_after(grid, i)) {
        const trn_limb *limb = &own->model->limbs[i];
        float age = grid->stage.progress - own->catches[i], burnt = age / trn_segment_share(own->model, limb);
        // Until then its flames are lost in those of its leaves.
        float shown = age - (own->graph->foliage[i] > 0 ? 0.6f * LEAVES_FLAME : 0);
        if (shown <= 0 || burnt >= 1 || limb->to[2] < 0)
            continue;
        float length = own->taller * length_of(minus(vector_of(limb->to), vector_of(limb->from)));
        float surface = (float)TRN_PI * (limb->radii[0] + limb->radii[1]) * own->wider * length;
        float alight =
            (float)step_after(grid, i) * surface * (float)trn_smoothstep(1, 0.4, burnt) * trn_minf(20 * shown, 1);
        float luck = (float)trn_uniform(trn_hash(grid->prop->seed, (uint64_t)i));
        float flames_for = (1 - own->catches[i]) * (0.2f + 0.8f * luck * luck * luck);
        float flaming = FLAMING_POWER * alight * (float)trn_smoothstep(1, 0.6, age / flames_for);
        trn_gather_fire(grid, middle_of(own, i), flaming, SMOULDERING_POWER * alight, 0.25f);
    }
}

// A plant without segments burns from the bottom up.
static void gather_herb(trn_flame_grid *grid) {
    const trn_prop *prop = grid->prop;
    float area = (float)TRN_PI * prop->radius * prop->radius;
    for (int i = 0; i < 4; i++) {
        float height = 0.2f * (float)(i + 1), age = grid->stage.progress - trn_catch_by_height(height);
        trn_gather_fire(grid, (vector){0, 0, height * prop->height}, 0.25f * area * trn_flare(age / (3 * LEAVES_FLAME)),
                        0, 0.3f);
    }
}

trn_status trn_list_plant_flames(const trn_prop_view *view, trn_flame_grid *grid) {
    const trn_prop *prop = grid->prop;
    const trn_burning_model *tables = view->burning->models[prop->model];
    trn_clear_flame_grid(grid, 3);
    if (!tables || !tables->catches[prop->entry]) {
        gather_herb(grid);
        return trn_list_flame_grid(grid, 1, 0);
    }
    const trn_model *model = view->prop_meshes->plants.items[prop->model];
    const plant own = {model, &tables->graph, tables->catches[prop->entry], prop->radius / model->radius,
                       prop->height / model->height};
    gather_leaves(&own, grid);
    TRN_TRY(trn_list_flame_grid(grid, 1.05f, 0));
    trn_clear_flame_grid(grid, TRN_FINEST_FLAME_GRID);
    gather_wood(&own, grid);
    return trn_list_flame_grid(grid, 1.2f, 1);
}
