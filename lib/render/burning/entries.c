// From which side fire reached each prop. One that caught as the ground's fire came was lit from below, on its
// windward side. Any other was lit by the nearest neighbour that burned at the time, found through a hashed grid.
#include "core/bulk.h"
#include "core/random.h"
#include "render/burning/state.h"

// Metres: the side of the grid's squares, and the widest gap that flames cross.
static const float SQUARE = 24, WIDEST_GAP = 12;

typedef struct {
    const trn_props *props;
    int32_t *firsts, *nexts; // 1 more than the number of a prop, or 0
    uint64_t slot_count;
} burning_grid;

static int32_t *slot_at(const burning_grid *grid, const trn_prop *prop, int right, int down) {
    int64_t column = (int64_t)floorf(prop->at[0] / SQUARE) + right, row = (int64_t)floorf(prop->at[1] / SQUARE) + down;
    return &grid->firsts[trn_hash_position(1, column, row) % grid->slot_count];
}

static const trn_prop *nearest_alight(const burning_grid *grid, const trn_prop *prop) {
    const trn_prop *nearest = NULL;
    float least = WIDEST_GAP;
    for (int k = 0; k < 9; k++) {
        for (int32_t at = *slot_at(grid, prop, k % 3 - 1, k / 3 - 1); at; at = grid->nexts[at - 1]) {
            const trn_prop *other = &grid->props->items[at - 1];
            if (other->caught >= prop->caught || other->caught + other->burned < prop->caught ||
                other->height < 0.3f * prop->height)
                continue;
            float apart = (float)trn_length(other->at[0] - prop->at[0], other->at[1] - prop->at[1]);
            if (apart - other->radius - prop->radius < least) {
                least = apart - other->radius - prop->radius;
                nearest = other;
            }
        }
    }
    return nearest;
}

static bool is_lit_by_ground(const trn_heightfield *scene, const trn_prop *prop) {
    // Minutes: what a fire's simulation lets an instance resist for each metre of radius, and some for rounding.
    const float resistance = 0.03f, rounding = 0.02f;
    if (!scene->arrivals)
        return false;
    float delay = prop->caught - scene->arrivals[trn_heightfield_cell(scene, prop->at[0], prop->at[1])];
    return delay > -rounding && delay < rounding + resistance * trn_maxf(prop->radius, prop->length);
}

static uint8_t entry_from(const trn_prop *prop, float east, float south, bool from_neighbour) {
    double right = east * prop->cosine + south * prop->sine, ahead = east * prop->sine - south * prop->cosine;
    int64_t side = trn_modulo((int64_t)floor(trn_atan2(ahead, right) * TRN_SIDES / 360 + 0.5), TRN_SIDES);
    return (uint8_t)(1 + side + (from_neighbour ? TRN_SIDES : 0));
}

// Low plants burn from the ground, and light nothing above them.
static bool passes_fire(const trn_burning *burning, const trn_prop *prop) {
    return prop->kind != TRN_GRASS && prop->kind != TRN_FLOWER && trn_shows_burning(burning, prop);
}

trn_status trn_find_entries(trn_job *job, const trn_heightfield *scene, const trn_burning *burning,
                            const float downwind[2], trn_props *props) {
    burning_grid grid = {props};
    for (int64_t i = 0; i < props->count; i++)
        grid.slot_count += trn_shows_burning(burning, &props->items[i]);
    if (grid.slot_count == 0)
        return TRN_OK;
    TRN_NEW(job, grid.firsts, grid.slot_count);
    TRN_NEW(job, grid.nexts, props->count);
    for (int32_t i = 0; i < props->count; i++) {
        TRN_TRY(trn_poll(job, i));
        if (!passes_fire(burning, &props->items[i]))
            continue;
        int32_t *first = slot_at(&grid, &props->items[i], 0, 0);
        grid.nexts[i] = *first;
        *first = i + 1;
    }
#pragma omp parallel for num_threads(job->threads) schedule(dynamic, 1024)
    for (int64_t i = 0; i < props->count; i++) {
        trn_prop *prop = &props->items[i];
        if (!trn_shows_burning(burning, prop) || trn_is_cancelled(job))
            continue;
        bool looks_around = passes_fire(burning, prop) && !is_lit_by_ground(scene, prop);
        const trn_prop *source = looks_around ? nearest_alight(&grid, prop) : NULL;
        prop->entry = source ? entry_from(prop, source->at[0] - prop->at[0], source->at[1] - prop->at[1], true)
                             : entry_from(prop, -downwind[0], -downwind[1], false);
    }
    trn_free(job, grid.firsts);
    trn_free(job, grid.nexts);
    return trn_check_cancelled(job);
}
