// A pinhole camera, and automatic framing: the camera is moved step by step until a grid of samples of the land fits
// the picture. Positions are the scene's, in metres, and angles are degrees.
#include "render/raster/camera.h"

#include <string.h>

enum { SAMPLES_PER_SIDE = 96 };
// How much of the picture's width the land may fill.
static const double FILL_ACROSS = 0.95;
// In widths of the map: how far the automatic camera's line of sight stays above the surround.
static const double CLEARANCE = 0.01;

typedef struct {
    int count;
    float at[3][SAMPLES_PER_SIDE * SAMPLES_PER_SIDE];
    double centre[3], radius;
} land_samples;

trn_camera trn_camera_at(const double position[3], const double target[3], double fov, int32_t width, int32_t height) {
    double direction[3], length = 0;
    for (int i = 0; i < 3; i++) {
        direction[i] = target[i] - position[i];
        length += direction[i] * direction[i];
    }
    // Straight down, north is up.
    double level = sqrt(direction[0] * direction[0] + direction[1] * direction[1]),
           east = level > 0 ? direction[0] / level : 0, south = level > 0 ? direction[1] / level : -1;
    double rise = length > 0 ? direction[2] / sqrt(length) : 0, run = length > 0 ? level / sqrt(length) : 1;
    return (trn_camera){.eye = {(float)position[0], (float)position[1], (float)position[2]},
                        .right = {(float)-south, (float)east, 0},
                        .down = {(float)(east * rise), (float)(south * rise), (float)-run},
                        .forward = {(float)(east * run), (float)(south * run), (float)rise},
                        .focal = (float)(0.5 * width / trn_tan(fov / 2)),
                        .centre_x = 0.5f * (float)width,
                        .centre_y = 0.5f * (float)height,
                        .near = 0.1f,
                        .width = width,
                        .height = height};
}

void trn_to_view_space(const trn_camera *camera, const double point[3], double in_view[3]) {
    const float *axes[] = {camera->right, camera->down, camera->forward};
    for (int axis = 0; axis < 3; axis++) {
        in_view[axis] = 0;
        for (int i = 0; i < 3; i++)
            in_view[axis] += (point[i] - camera->eye[i]) * axes[axis][i];
    }
}

static void sample_land(const trn_heightfield *scene, bool land_only, land_samples *land) {
    const trn_mip *mip = &scene->mips[0];
    double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (int i = 0; i < SAMPLES_PER_SIDE * SAMPLES_PER_SIDE; i++) {
        int64_t x = (int64_t)(mip->width - 1) * (i % SAMPLES_PER_SIDE) / (SAMPLES_PER_SIDE - 1),
                y = (int64_t)(mip->height - 1) * (i / SAMPLES_PER_SIDE) / (SAMPLES_PER_SIDE - 1);
        double point[3] = {(double)x * scene->cell_x, (double)y * scene->cell_y,
                           trn_maxf(trn_heightfield_height(scene, x, y), scene->sea)};
        if (land_only && trn_heightfield_height(scene, x, y) < scene->sea)
            continue;
        for (int k = 0; k < 3; k++) {
            land->at[k][land->count] = (float)point[k];
            low[k] = point[k] < low[k] ? point[k] : low[k];
            high[k] = point[k] > high[k] ? point[k] : high[k];
        }
        land->count++;
    }
    land->radius = 4.0 * fmaxf(scene->cell_x, scene->cell_y);
    for (int k = 0; k < 3 && land->count; k++) {
        land->centre[k] = k < 2 ? (low[k] + high[k]) / 2 : low[k] + (high[k] - low[k]) / 4;
        land->radius = fmax(land->radius, (high[k] - low[k]) / 2);
    }
}

// The land's bounds in the picture, whose sides are at -1 and 1. No point counts as nearer than `least_depth`.
static void measure_in_view(const land_samples *land, const trn_camera *camera, double least_depth, double low[2],
                            double high[2]) {
    const float *eye = camera->eye, *right = camera->right, *down = camera->down, *forward = camera->forward;
    float left = INFINITY, top = INFINITY, far_right = -INFINITY, bottom = -INFINITY;
#pragma omp simd reduction(min : left, top) reduction(max : far_right, bottom)
    for (int i = 0; i < land->count; i++) {
        float east = land->at[0][i] - eye[0], south = land->at[1][i] - eye[1], up = land->at[2][i] - eye[2];
        float nearness = 1 / trn_maxf(east * forward[0] + south * forward[1] + up * forward[2], (float)least_depth);
        float x = (east * right[0] + south * right[1]) * nearness;
        float y = (east * down[0] + south * down[1] + up * down[2]) * nearness;
        left = trn_minf(x, left);
        far_right = trn_maxf(x, far_right);
        top = trn_minf(y, top);
        bottom = trn_maxf(y, bottom);
    }
    low[0] = left * camera->focal / camera->centre_x;
    high[0] = far_right * camera->focal / camera->centre_x;
    low[1] = top * camera->focal / camera->centre_y;
    high[1] = bottom * camera->focal / camera->centre_y;
}

// Backs away, and slides sideways and up, until the sampled land fits the picture with sky above it.
static void frame_land(const land_samples *land, const trn_view_params *params, bool has_sea, bool keeps_target,
                       trn_aim *aim, int32_t width, int32_t height) {
    // The camera looks just low enough to keep the horizon, with the land well below it.
    bool horizon = !keeps_target && isnan(params->view_height);
    double half_down = trn_atan2(trn_tan(params->fov / 2) * height, width),
           look = trn_or(params->view_height, horizon ? fmax((has_sea ? 0.8 : 0.72) * half_down, 12) : 33);
    double away[2] = {trn_sin(params->view_from), -trn_cos(params->view_from)},
           distance = 3 * land->radius / trn_tan(params->fov / 2);
    double centre[3], wanted_y = 0, fill_down = 0.9;
    if (horizon) {
        wanted_y = has_sea ? 0.24 : 0.4;
        fill_down = has_sea ? 0.66 : 0.95;
    }
    memcpy(centre, aim->target, sizeof centre);
    for (int round = 0; round < 40; round++) {
        for (int k = 0; k < 3; k++) {
            aim->position[k] = centre[k] + distance * (k < 2 ? away[k] * trn_cos(look) : trn_sin(look));
            aim->target[k] = centre[k];
        }
        trn_camera camera = trn_camera_at(aim->position, aim->target, params->fov, width, height);
        double low[2], high[2];
        measure_in_view(land, &camera, 0.05 * distance, low, high);
        for (int k = 0; k < 2 && keeps_target; k++) {
            high[k] = fmax(high[k], -low[k]);
            low[k] = -high[k];
        }
        for (int k = 0; k < 3 && !keeps_target; k++)
            centre[k] += 0.4 * distance / camera.focal *
                         (camera.right[k] * camera.centre_x * (low[0] + high[0]) / 2 +
                          camera.down[k] * camera.centre_y * ((low[1] + high[1]) / 2 - wanted_y));
        double excess =
            fmax((high[0] - low[0]) / (2 * FILL_ACROSS * (has_sea ? 1 : 1.55)), (high[1] - low[1]) / (2 * fill_down));
        distance = fmax(distance * (0.6 + 0.4 * fmin(excess, 3)), 0.8 * land->radius);
    }
}

static void turn_about(const double pivot[2], double degrees, double point[2]) {
    double east = point[0] - pivot[0], south = point[1] - pivot[1];
    point[0] = pivot[0] + east * trn_cos(degrees) - south * trn_sin(degrees);
    point[1] = pivot[1] + east * trn_sin(degrees) + south * trn_cos(degrees);
}

// Land that turns must fit from every side.
static void turn_every_way(const double pivot[2], land_samples *land) {
    enum { WAYS = 8 };
    for (int way = 0; way < WAYS; way++) {
        const double cosine = trn_cos(360.0 * way / WAYS), sine = trn_sin(360.0 * way / WAYS);
        for (int i = way; i < land->count; i += WAYS) {
            double east = land->at[0][i] - pivot[0], south = land->at[1][i] - pivot[1];
            land->at[0][i] = (float)(pivot[0] + east * cosine - south * sine);
            land->at[1][i] = (float)(pivot[1] + east * sine + south * cosine);
        }
    }
}

// The least height from which the land beyond the map's edge does not hide the target.
static double height_to_see(const trn_heightfield *scene, const trn_aim *aim) {
    enum { STEPS = 64 };
    double height = aim->position[2];
    for (int step = 0; step < STEPS * 3 / 4; step++) {
        double share = (double)step / STEPS, place[2];
        for (int k = 0; k < 2; k++)
            place[k] = aim->position[k] + share * (aim->target[k] - aim->position[k]);
        double ground = trn_heightfield_ground(scene, place[0], place[1]) + CLEARANCE * trn_heightfield_extent(scene);
        double needed = (ground - share * aim->target[2]) / (1 - share);
        height = fmax(height, needed + trn_heightfield_fade(scene, place[0], place[1]) * (aim->position[2] - needed));
    }
    return height;
}

trn_status trn_aim_camera(trn_job *job, const trn_heightfield *scene, const trn_view_params *params, bool turns,
                          trn_aim aim, trn_size samples, trn_camera *camera, bool *raised) {
    land_samples *land;
    TRN_NEW(job, land, 1);
    sample_land(scene, true, land);
    if (land->count == 0)
        sample_land(scene, false, land);
    bool has_target = !isnan(aim.target[0]);
    if (!has_target)
        memcpy(aim.target, land->centre, sizeof aim.target);
    aim.target[2] = trn_or(aim.target[2], trn_heightfield_ground(scene, aim.target[0], aim.target[1]));
    const double pivot[] = {aim.target[0], aim.target[1]};
    if (turns)
        turn_every_way(pivot, land);
    bool is_automatic = isnan(aim.position[0]);
    if (is_automatic)
        frame_land(land, params, !isinf(scene->sea), has_target, &aim, (int32_t)samples.w, (int32_t)samples.h);
    turn_about(pivot, params->turn, aim.position);
    turn_about(pivot, params->turn, aim.target);
    if (is_automatic && scene->surround)
        aim.position[2] = height_to_see(scene, &aim);
    double ground = trn_heightfield_ground(scene, aim.position[0], aim.position[1]);
    *raised |= aim.position[2] < ground + 0.05 && params->position.given;
    aim.position[2] = aim.position[2] >= ground + 0.05 ? aim.position[2] : ground + 2;
    *camera = trn_camera_at(aim.position, aim.target, params->fov, (int32_t)samples.w, (int32_t)samples.h);
    trn_free(job, land);
    return TRN_OK;
}
