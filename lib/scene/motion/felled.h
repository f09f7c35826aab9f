// Finds what the fall of a tree depends on among the instances: its stump, and the trees that stand in its way.
#ifndef TRN_SCENE_MOTION_FELLED_H
#define TRN_SCENE_MOTION_FELLED_H

#include "instances/instance.h"
#include "scene/motion/topple.h"
#include "sites/site.h"

typedef struct {
    double east, south;
    int32_t instance;
} trn_binned_instance;

// The instances of one kind, in square bins.
typedef struct {
    const trn_place *place;
    const trn_instance_list *list;
    double west, north, side;
    int64_t columns, rows;
    int32_t *starts;
    trn_binned_instance *items;
} trn_instance_bins;

// Leaves out those whose id is 0.
trn_status trn_bin_instances(trn_job *job, const trn_place *place, const trn_instance_list *list, int kind,
                             trn_instance_bins *bins);
void trn_free_instance_bins(trn_job *job, trn_instance_bins *bins);

// The number of the stump that a log was cut from, or -1.
int32_t trn_find_stump(const trn_instance_bins *stumps, const trn_instance *log);

// `trees` may be NULL, to leave the neighbours out.
trn_topple trn_plan_topple(const trn_place *place, const trn_instance *stump, const trn_instance *log,
                           const trn_instance_bins *trees);

// Lets logs that were just felled lie where the trees of `list` turn them, or lean on those, and drops the ones that
// end off the map. `stumps` has one for each log.
trn_status trn_topple_logs(trn_job *job, const trn_site *site, const trn_instance_list *list,
                           const trn_instance_list *stumps, trn_instance_list *logs);

#endif
