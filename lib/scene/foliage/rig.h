// How a plant bends in the wind. Its limbs are grouped into rigid bones that turn about their joints, so that no limb
// changes its length and none parts from its neighbour.
#ifndef TRN_SCENE_FOLIAGE_RIG_H
#define TRN_SCENE_FOLIAGE_RIG_H

#include "scene/foliage/gusts.h"
#include "scene/models/plants.h"

enum { TRN_MOST_BONES = 128 };

typedef struct {
    float joint[3], heading[3]; // in the model; the second is of length 1, toward what the bone carries
    float compliance;           // radians that it turns under a load of 1 from the side
    float frequency, phase;     // of its swinging, in hertz and turns
    int16_t parent;             // which comes before it
    bool is_trunk;
} trn_bone;

// The first bone is the foot. It turns only in a plant that is too far away to show its bending, and then by as much as
// moves the crown equally far.
typedef struct {
    int bone_count;
    trn_bone bones[TRN_MOST_BONES];
    uint8_t limb_bones[TRN_MOST_LIMBS];
} trn_rig;

void trn_rig_model(const trn_model *model, trn_rig *rig);

// One plant in the wind of a moment. Directions are east, south and up.
typedef struct {
    float axes[3][3], sizes[3]; // its right, ahead and up, and the factors of the model's size along them
    float downwind[2], load;
    float seconds, phase;
    float detail; // from 0, where only the foot turns, to 1, where all but the foot do
} trn_stance;

// A point of the model lies at origin + Σ axes[k] · sizes[k] · point[k] from the plant's foot.
typedef struct {
    float axes[3][3], origin[3];
} trn_bone_frame;

// The load on a plant of some height, which is slow to follow a gust in proportion to its own period.
float trn_load_on_plant(const trn_breeze *breeze, float east, float south, float height);

// Fills the frames of the first `count` bones.
void trn_bend_rig(const trn_rig *rig, const trn_stance *stance, int count, trn_bone_frame *frames);

static inline void trn_place_on_bone(const trn_bone_frame *frame, const float sizes[3], const float point[3],
                                     float placed[3]) {
    float x = point[0] * sizes[0], y = point[1] * sizes[1], z = point[2] * sizes[2];
    for (int k = 0; k < 3; k++)
        placed[k] = frame->origin[k] + frame->axes[0][k] * x + frame->axes[1][k] * y + frame->axes[2][k] * z;
}

// At most how far the wind moves any part of a plant, as a share of its height.
static inline float trn_most_sway(float speed) {
    return trn_minf(0.3f * trn_wind_load(speed), 1);
}

// Hertz, of a stem or branch that reaches so many metres. Wood keeps its proportions against its own weight, so the
// frequency falls with the square root of the length.
static inline float trn_natural_frequency(float reach) {
    return 1.5f / sqrtf(trn_maxf(reach, 0.1f));
}

#endif
