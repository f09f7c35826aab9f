// Where fires start.
#ifndef TRN_FIRE_IGNITION_H
#define TRN_FIRE_IGNITION_H

#include "fire/burn.h"

typedef struct {
    trn_fire *fire;
    trn_source *terrain; // seekable; read only to say why a cell does not burn
    const trn_weather *weather;
    trn_conditions *now; // of `period`
    int period;
} trn_igniter;

trn_status trn_igniter_new(trn_job *job, trn_fire *fire, trn_source *terrain, const trn_weather *weather,
                           trn_igniter *igniter);

// Places every ignition of a single fire, or else a good one. `mask` may be NULL.
trn_status trn_ignite(trn_job *job, const trn_burn_params *params, trn_source *mask, trn_igniter *igniter);

// Places those that have a fixed place: points, lines and the blast.
trn_status trn_light_places(trn_job *job, const trn_burn_params *params, trn_igniter *igniter);

// Whether the keys start a fire, other than by a mask.
static inline bool trn_names_ignition(const trn_burn_params *params) {
    return params->ignitions.count || params->lines.count || params->blast.given || params->lightning;
}

static inline bool trn_can_burn(const trn_igniter *igniter, int64_t x, int64_t y) {
    const trn_fire *fire = igniter->fire;
    return x >= 0 && y >= 0 && x < fire->width && y < fire->height &&
           trn_cell_burns(igniter->now, fire->cells[trn_fire_index(fire, x, y)]);
}

// Both are false if they find no fuel.
bool trn_strike_lightning(const trn_igniter *igniter, int64_t strikes);
bool trn_light_good_place(trn_job *job, const trn_igniter *igniter);

// How likely a fire is to start in each cell.
typedef struct {
    float *weights; // by rows, without a border
    double *sums;   // of the weights before each block, and of all
    int64_t blocks;
} trn_ignition_odds;

// A cell that can burn weighs its value in the mask, or 1 if that is NULL.
trn_status trn_weigh_ignitions(trn_job *job, const trn_igniter *igniter, trn_source *mask, trn_ignition_odds *odds);
// Lights one cell, which the fire's key draws.
void trn_light_by_odds(trn_fire *fire, const trn_ignition_odds *odds);

// If only patchiness keeps a cell from burning, gives its whole patch the dampness of the ground.
trn_status trn_dry_patch(trn_job *job, const trn_igniter *igniter, int64_t x, int64_t y);

// Lights the ground or the instance that is nearest to a paved cell, if any near it can burn.
trn_status trn_light_beside_paving(trn_job *job, const trn_igniter *igniter, int64_t x, int64_t y, double time,
                                   bool *is_lit);

// For the ignition `name`, whose cell does not burn. On a town's paving it moves to fuel near by. Otherwise this fails,
// and says why the cell does not burn and where the nearest one is that does.
trn_status trn_move_or_refuse(trn_job *job, const trn_igniter *igniter, const char *name, int64_t x, int64_t y,
                              double time);

#endif
