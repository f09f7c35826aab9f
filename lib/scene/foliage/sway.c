// Bends a rig from its foot outward. Each bone turns about its joint toward a force, which is the wind's steady drag
// and a swinging at the bone's natural frequency. A bone that already points downwind turns no further.
#include "scene/foliage/rig.h"

#include "scene/models/vector.h"

#include <string.h>

// The swings as shares of the steady drag: along the wind, across it, and up.
static const float TRUNK_SWING[3] = {0.34f, 0.2f, 0}, BRANCH_SWING[3] = {0.5f, 0.4f, 0.6f};

// Within 6% of a sine, for turns above -1.
static float wave(double turns) {
    float within = (float)(2 * (turns + 1 - (double)(int64_t)(turns + 1)) - 1);
    return 4 * within * (fabsf(within) - 1);
}

float trn_load_on_plant(const trn_breeze *breeze, float east, float south, float height) {
    float lag = 0.2f / trn_natural_frequency(height);
    float gust = (trn_gust_at(breeze, east, south, 0) + trn_gust_at(breeze, east, south, lag)) / 2;
    return trn_wind_load(breeze->speed * gust);
}

// Frequencies that are a little apart keep a swing from repeating itself.
static vector force_on(const trn_bone *bone, const trn_stance *stance, double turns) {
    const float *swing = bone->is_trunk ? TRUNK_SWING : BRANCH_SWING, *downwind = stance->downwind;
    float ahead = 1 + swing[0] * (0.7f * wave(turns) + 0.3f * wave(1.31 * turns));
    float aside = swing[1] * wave(0.87 * turns + 0.3);
    return (vector){ahead * downwind[0] - aside * downwind[1], ahead * downwind[1] + aside * downwind[0],
                    swing[2] * wave(1.13 * turns + 0.6)};
}

static vector in_frame(const trn_bone_frame *frame, vector v) {
    vector flat = along(scaled(vector_of(frame->axes[0]), v.x), vector_of(frame->axes[1]), v.y);
    return along(flat, vector_of(frame->axes[2]), v.z);
}

// Rodrigues' rotation about `axis`, whose length is the tangent of half the angle.
static void turn_about(vector axis, vector joint, trn_bone_frame *frame) {
    vector pivot = along(vector_of(frame->origin), in_frame(frame, joint), 1);
    float factor = 2 / (1 + dot(axis, axis));
    for (int k = 0; k < 3; k++) {
        vector old = vector_of(frame->axes[k]), swept = cross(axis, old);
        vector turned = along(old, along(swept, cross(axis, swept), 1), factor);
        memcpy(frame->axes[k], &turned, sizeof turned);
    }
    vector origin = minus(pivot, in_frame(frame, joint));
    memcpy(frame->origin, &origin, sizeof origin);
}

void trn_bend_rig(const trn_rig *rig, const trn_stance *stance, int count, trn_bone_frame *frames) {
    const float *sizes = stance->sizes;
    double seconds = stance->seconds / sqrtf(sizes[2]);
    trn_bone_frame standing = {0};
    memcpy(standing.axes, stance->axes, sizeof standing.axes);
    for (int b = 0; b < count; b++) {
        const trn_bone *bone = &rig->bones[b];
        float angle = bone->compliance * stance->load * (b == 0 ? 1 - stance->detail : stance->detail);
        frames[b] = b == 0 ? standing : frames[bone->parent];
        if (angle == 0)
            continue;
        vector force = force_on(bone, stance, bone->frequency * seconds + bone->phase + stance->phase);
        vector joint = {bone->joint[0] * sizes[0], bone->joint[1] * sizes[1], bone->joint[2] * sizes[2]};
        vector heading = in_frame(&frames[b], vector_of(bone->heading));
        // However strong the wind, a joint turns by less than a right angle.
        turn_about(scaled(cross(heading, force), angle / (2 + angle * length_of(force))), joint, &frames[b]);
    }
}
