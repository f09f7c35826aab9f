// A tree that is cut and topples. Places are metres east, south and up from the foot of its stump.
#ifndef TRN_SCENE_MOTION_TOPPLE_H
#define TRN_SCENE_MOTION_TOPPLE_H

#include "scene/motion/pose.h"

#include <stdbool.h>

enum { TRN_MOST_NEIGHBOURS = 6, TRN_TOPPLE_STEPS_A_SECOND = 50 };
// After so long the tree and its neighbours are still.
enum { TRN_TOPPLE_SECONDS = 36 };

// A standing tree that it may strike.
typedef struct {
    vector foot;
    float height, radius;
    int32_t instance;
} trn_neighbour;

typedef struct {
    float length, radius; // of the trunk above the cut
    float cut, slant;     // the height of the cut's middle, and how far it drops in a metre toward the fall
    float toward;         // the compass direction in which it starts to fall
    float push;           // its first speed, as a share of the rate at which a small lean grows
    float drag;           // of its crown: the share of its speed that it loses in turning by a radian
    // How its log lies. It falls no further than that, and its motion is steered to end so.
    vector butt;
    float yaw, tilt;
    int neighbour_count;
    trn_neighbour neighbours[TRN_MOST_NEIGHBOURS];
} trn_topple;

typedef struct {
    int steps;
    int left_stump, landed, stopped; // the steps at which it did, or 0
    vector axis, rate;               // of the trunk, and its change in a second
    vector leans[TRN_MOST_NEIGHBOURS], lean_rates[TRN_MOST_NEIGHBOURS];
} trn_topple_state;

// Where it stops by itself.
typedef struct {
    float yaw, tilt;
    bool hangs; // in its neighbours, short of the tilt of its log
} trn_topple_end;

trn_topple_end trn_finish_topple(const trn_topple *tree);

// Saves going over the same steps again, and has no effect on results. It starts zeroed.
typedef struct {
    trn_topple_state reached;
    trn_topple_end end;
    bool has_end;
} trn_topple_cache;

typedef struct {
    vector butt; // the middle of its cut face
    trn_angles angles;
    float since_landing;               // seconds, or 0
    vector leans[TRN_MOST_NEIGHBOURS]; // how far each neighbour's top is moved, as a share of its height
} trn_topple_moment;

trn_topple_moment trn_topple_at(const trn_topple *tree, double seconds, trn_topple_cache *cache);

#endif
