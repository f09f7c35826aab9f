// Leaves that come loose as they burn. The heat lifts each a little, and then it tumbles down the wind to the ground
// while its glow dies. They are a sample of the crown's leaves. Lengths are metres, and times seconds.
#include "core/random.h"
#include "render/burning/flame_grid.h"

// How many fall for each square metre under a crown, and from one plant at most.
static const float LEAVES_PER_AREA = 22, MOST_LEAVES = 1500;
// The ages between which they come loose, in shares of the plant's burning time.
static const float FIRST_LOOSE = 0.05f, LAST_LOOSE = 0.3f;
static const float LONGEST_FALL = 30, MEAN_RADIUS = 0.075f;
// In samples. They dwindle between these radii, and are left out below.
static const float FULL_RADIUS = 1, LEAST_RADIUS = 0.4f;

static trn_flake flake_at(const trn_prop_view *view, vector start, float seconds, uint64_t *chance) {
    float sinking = trn_next_between(chance, 1.2f, 2.4f), pace = trn_next_between(chance, 0.5f, 1.3f);
    float turns = trn_next_between(chance, 0, 9) + pace * seconds;
    vector wind = scaled((vector){view->downwind[0], view->downwind[1], 0}, 0.15f * trn_minf(view->wind, 20));
    vector aside = compass(trn_next_between(chance, 0, 360), 0);
    vector at = along(start, along(wind, aside, trn_next_between(chance, 0, 0.5f)), seconds);
    at = along(at, aside, 0.3f * seconds / (seconds + 1) * (float)trn_sin(200 * turns));
    at.z += sinking * seconds * (0.8f - seconds) / (seconds + 1);
    trn_flake flake = {{at.x, at.y, at.z}, MEAN_RADIUS * trn_next_between(chance, 0.5f, 1.5f), turns};
    flake.heat = (float)trn_smoothstep(trn_next_between(chance, 1, 11), 0, seconds);
    return flake;
}

trn_status trn_list_falling_leaves(const trn_prop_view *view, const trn_flame_grid *grid) {
    const trn_prop *prop = grid->prop;
    const trn_burn_stage *stage = &grid->stage;
    const trn_burning_model *tables = view->burning->models[prop->model];
    float shown = (float)trn_smoothstep(LEAST_RADIUS, FULL_RADIUS, MEAN_RADIUS * grid->scale);
    float since_last = 60 * stage->minutes * (stage->progress - TRN_LATEST_CATCH - LAST_LOOSE);
    if (shown == 0 || since_last > LONGEST_FALL || prop->shed == 255 || !tables || !tables->catches[prop->entry])
        return TRN_OK;
    const trn_model *model = view->prop_meshes->plants.items[prop->model];
    float wider = prop->radius / model->radius, taller = prop->height / model->height;
    int count = (int)trn_minf(LEAVES_PER_AREA * (float)TRN_PI * prop->radius * prop->radius, MOST_LEAVES);
    for (int i = 0; i < count && model->leaf_count; i++) {
        uint64_t chance = trn_hash(trn_key(prop->seed, "falling"), (uint64_t)i);
        int leaf = (int)(chance % (uint64_t)model->leaf_count), limb = (int)model->leaves[TRN_LEAF_LIMB][leaf];
        float age = stage->progress - tables->catches[prop->entry][trn_max(limb, 0)];
        float loose = age - trn_next_between(&chance, FIRST_LOOSE, LAST_LOOSE);
        // One that is on its way when the fire is put out goes on falling.
        float seconds = 60 * stage->minutes * (loose + stage->stopped);
        if (loose <= 0 || seconds > LONGEST_FALL)
            continue;
        vector start = {wider * model->leaves[TRN_LEAF_AT][leaf], wider * model->leaves[TRN_LEAF_AT + 1][leaf],
                        taller * model->leaves[TRN_LEAF_AT + 2][leaf]};
        trn_flake flake = flake_at(view, trn_from_prop_axes(prop, start), seconds, &chance);
        flake.radius *= shown * trn_minf(3 * seconds, 1);
        flake.heat *= stage->warmth;
        if (flake.at[2] > trn_heightfield_ground(view->scene, flake.at[0], flake.at[1]))
            TRN_TRY(trn_add_flake(grid->job, grid->list, flake));
    }
    return TRN_OK;
}
