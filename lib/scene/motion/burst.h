// The fragments of a tank that explodes. Places are metres east, south and up from the middle of its foot.
#ifndef TRN_SCENE_MOTION_BURST_H
#define TRN_SCENE_MOTION_BURST_H

#include "scene/models/wreckage.h"
#include "scene/motion/body.h"

enum { TRN_TANK_SHARDS = 44 };

// One of them, and its body as it is thrown.
void trn_burst_tank(const trn_tank *tank, float yaw, int which, trn_shard *shard, trn_body *body);

// Metres.
float trn_fireball_radius(const trn_tank *tank);

#endif
