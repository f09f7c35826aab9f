// Boulders that break from cliffs and come to rest. The model is global.
#ifndef TRN_SCATTER_ROCKS_H
#define TRN_SCATTER_ROCKS_H

#include "io/files.h"
#include "scatter/spheres.h"

typedef struct {
    trn_physics physics;
    trn_reals radius;
    double duration, blast_radius, blast_speed, interval;
    trn_point blast;
    const char *paths;
} trn_boulder_params;

extern const trn_param trn_boulder_param_table[];

// `count` may be TRN_AUTO. Unless `paths` is NULL it gets the boulders' ways as CSV.
trn_status trn_drop_rocks(trn_job *job, trn_site *site, const trn_boulder_params *params, int64_t count,
                          trn_output *paths);

#endif
