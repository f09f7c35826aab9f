// The three kinds of things that move, for motion.c. Each takes its instances out of the scene's list and adds them to
// a list of movers, fits the props that these become, and then brings those to each moment.
#ifndef TRN_RENDER_SOLIDS_MOVERS_H
#define TRN_RENDER_SOLIDS_MOVERS_H

#include "render/flames/sources.h"
#include "render/renderer.h"
#include "scene/motion/pose.h"

// The kind that is left in the scene's list where an instance was taken.
enum { TRN_TAKEN = TRN_KIND_COUNT };

// Adds a copy to the movers, and marks the instance as taken.
trn_status trn_take_instance(trn_job *job, trn_instance *instance, trn_instance_list *movers);

void trn_set_prop_pose(trn_prop *prop, vector at, trn_angles angles);

// What the movers of a frame share. A prop whose height is 0 is not there.
typedef struct {
    const trn_look_params *look;
    trn_prop *props; // those of the movers
    trn_flame_sources *sources;
    float minutes_out; // since rain put the fire out and stopped its time
    bool has_moved;
} trn_moment;

// The seconds since a time of the fire. What the fire set off goes on once it is out.
static inline double trn_seconds_since(const trn_moment *now, double fire_time) {
    double minutes = now->look->fire_time - fire_time;
    return 60 * (minutes > 0 ? minutes + now->minutes_out : minutes);
}

typedef struct trn_felled_trees trn_felled_trees;
typedef struct trn_tanks trn_tanks;
typedef struct trn_replay trn_replay;

// These three leave NULL if there are none.
trn_status trn_take_felled_trees(trn_job *job, const trn_renderer *renderer, trn_instance_list *list,
                                 trn_instance_list *movers, trn_felled_trees **trees);
trn_status trn_take_tanks(trn_job *job, const trn_renderer *renderer, trn_instance_list *list,
                          trn_instance_list *movers, trn_tanks **tanks);
trn_status trn_take_boulders(trn_job *job, const trn_renderer *renderer, trn_instance_list *list,
                             trn_instance_list *movers, trn_replay **replay);

void trn_fit_felled_trees(const trn_renderer *renderer, trn_felled_trees *trees, trn_prop *props);
void trn_fit_tanks(const trn_renderer *renderer, trn_tanks *tanks, trn_prop *props);
void trn_fit_boulders(trn_replay *replay, trn_prop *props);

trn_status trn_move_felled_trees(trn_job *job, trn_felled_trees *trees, trn_moment *now);
trn_status trn_move_tanks(trn_job *job, trn_tanks *tanks, trn_moment *now);
trn_status trn_move_boulders(trn_job *job, trn_replay *replay, trn_moment *now);

#endif
