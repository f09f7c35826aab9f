// What the sky keeps for shading.
#ifndef TRN_RENDER_SKY_STATE_H
#define TRN_RENDER_SKY_STATE_H

#include "render/sky/clouds.h"

// A flash of lightning at one moment.
typedef struct {
    float brightness; // 0 between flashes, and 1 at the first stroke
    double began;     // on the clock
    float foot[3], top[3];
    uint64_t key;
} trn_strike;

typedef struct trn_sky {
    // For all frames.
    trn_cloud_tables tables;
    bool has_lying_snow;
    double subject[4];     // what the first frame looks at, and its radius
    float first_light[3];  // and from where it is lit
    double highest_camera; // of the key frames
    float zoom;            // of the widest frame; 1 for a usual lens
    // For one.
    trn_cloud_layer clouds;
    trn_cloud_picture view, dome;
    float wetness, dusting; // from 0 to 1
    float veil;             // halvings of light per metre, by rain and snow
    float veil_colour[3];
    trn_strike strike;
} trn_sky;

static const float TRN_LIGHTNING_COLOUR[3] = {0.8f, 0.88f, 1.15f};

#endif
