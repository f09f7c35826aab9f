// Converts between axes and the angles of an instance, and turns axes by Rodrigues' formula.
#include "scene/motion/pose.h"

trn_pose trn_pose_of(vector at, trn_angles angles) {
    float sine = (float)trn_sin(angles.yaw), cosine = (float)trn_cos(angles.yaw);
    float lean = (float)trn_sin(angles.tilt), upright = (float)trn_cos(angles.tilt);
    float turn = (float)trn_sin(angles.spin), straight = (float)trn_cos(angles.spin);
    vector right = {cosine, sine, 0}, ahead = {sine * upright, -cosine * upright, -lean};
    return (trn_pose){at,
                      {along(scaled(right, straight), ahead, turn),
                       along(scaled(ahead, straight), right, -turn),
                       {sine * lean, -cosine * lean, upright}}};
}

trn_angles trn_angles_of(const trn_pose *pose) {
    vector up = pose->axes[2];
    trn_angles angles = {(float)trn_atan2(up.x, -up.y), (float)trn_atan2(trn_length(up.x, up.y), up.z), 0};
    trn_pose unspun = trn_pose_of(pose->at, angles);
    angles.spin = (float)trn_atan2(dot(pose->axes[0], unspun.axes[1]), dot(pose->axes[0], unspun.axes[0]));
    return angles;
}

void trn_turn_pose(trn_pose *pose, vector radians) {
    float angle = length_of(radians);
    if (!(angle > 1e-9f))
        return;
    vector pivot = scaled(radians, 1 / angle), *axes = pose->axes;
    float sine = (float)trn_sin(angle * (180 / TRN_PI)), cosine = (float)trn_cos(angle * (180 / TRN_PI));
    for (int k = 0; k < 3; k++) {
        vector in_plane = along(scaled(axes[k], cosine), cross(pivot, axes[k]), sine);
        axes[k] = along(in_plane, pivot, dot(pivot, axes[k]) * (1 - cosine));
        // Rounding would skew the axes over many turns.
        for (int i = 0; i < k; i++)
            axes[k] = along(axes[k], axes[i], -dot(axes[k], axes[i]));
        axes[k] = unit(axes[k]);
    }
}

void trn_roll_pose(trn_pose *pose, vector travel, float radius) {
    trn_turn_pose(pose, scaled(unit(cross(UP, travel)), length_of(travel) / radius));
}
