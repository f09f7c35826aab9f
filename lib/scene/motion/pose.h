// Where a rigid thing is and how it lies. Vectors are metres east, south and up.
#ifndef TRN_SCENE_MOTION_POSE_H
#define TRN_SCENE_MOTION_POSE_H

#include "scene/models/vector.h"

typedef struct {
    vector at;
    vector axes[3]; // its own right, ahead and up
} trn_pose;

// As an instance lies: degrees that it leans toward a compass direction, after it is turned about its own axis.
typedef struct {
    float yaw, tilt, spin;
} trn_angles;

static inline vector trn_heading_of(float compass_degrees) {
    return (vector){(float)trn_sin(compass_degrees), -(float)trn_cos(compass_degrees), 0};
}

// From its own axes, without the move to its place.
static inline vector trn_turn_from(const trn_pose *pose, vector own) {
    return along(along(scaled(pose->axes[0], own.x), pose->axes[1], own.y), pose->axes[2], own.z);
}

trn_pose trn_pose_of(vector at, trn_angles angles);
trn_angles trn_angles_of(const trn_pose *pose);

// Turns it about its place, so that a point p starts to move along cross(radians, p).
void trn_turn_pose(trn_pose *pose, vector radians);
// Turns it as a ball does that rolls by `travel`, or with a negative radius undoes that.
void trn_roll_pose(trn_pose *pose, vector travel, float radius);

#endif
