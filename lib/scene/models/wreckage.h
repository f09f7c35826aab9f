// What an explosion leaves of a tank: the torn foot of its wall, and shards. In metres.
#ifndef TRN_SCENE_MODELS_WRECKAGE_H
#define TRN_SCENE_MODELS_WRECKAGE_H

#include "scene/models/patch.h"

// The share of its height that the highest rags of its wall keep.
#define TRN_TORN_SHARE 0.4f

typedef struct {
    vector size; // half its width, half its length, and its height when it was whole
    bool is_round;
    uint16_t seed;
} trn_tank;

// The foot of its wall at a share of the way around it.
vector trn_tank_wall(const trn_tank *tank, float turns);
void trn_make_torn_tank(const trn_tank *tank, trn_patch_sink *sink);

enum { TRN_SHARD_CORNERS = 16 };

// A plate about its own middle, whose painted side looks ahead.
typedef struct {
    float half_width, half_height;
    float bend; // how far its sides curve back
    uint16_t seed;
} trn_shard;

// At a share of the way from its middle to a corner.
vector trn_shard_point(const trn_shard *shard, int corner, float share);
void trn_make_shard(const trn_shard *shard, int rings, trn_patch_sink *sink);

#endif
