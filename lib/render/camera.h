#ifndef TRN_RENDER_CAMERA_H
#define TRN_RENDER_CAMERA_H

#include "render/scene.h"

// A point at eye + t · (forward + u · right + v · down) lands on sample (centre_x + focal · u, centre_y + focal · v).
typedef struct {
    float eye[3], right[3], down[3], forward[3];
    float focal, centre_x, centre_y, near;
    int32_t width, height; // in samples
} trn_camera;

// Positions in the scene. Either is all NaN to be chosen, and a height alone may be.
typedef struct {
    double position[3], target[3];
} trn_aim;

trn_camera trn_camera_at(const double position[3], const double target[3], double fov, int32_t width, int32_t height);
// Chooses whatever `aim` leaves open, so that the land fills the picture.
trn_status trn_aim_camera(trn_job *job, const trn_scene *scene, const trn_camera_params *params, trn_aim aim,
                          int32_t width, int32_t height, trn_camera *camera);
// Right, down and forward of the eye.
void trn_camera_see(const trn_camera *camera, const double point[3], double seen[3]);

#endif
