// A rigid body that flies, tumbles, bounces and comes to rest on the ground. Metres, seconds and radians, for a mass
// of 1.
#ifndef TRN_SCENE_MOTION_BODY_H
#define TRN_SCENE_MOTION_BODY_H

#include "scene/motion/pose.h"

#include <stdbool.h>

enum { TRN_MOST_BODY_POINTS = 17, TRN_BODY_STEPS_A_SECOND = 60 };
// Whatever still moves after so long stops.
enum { TRN_BODY_SECONDS = 30 };

typedef struct trn_ground_probe {
    float (*height)(const struct trn_ground_probe *probe, float east, float south);
} trn_ground_probe;

typedef struct {
    trn_pose pose;             // of its centre of mass
    vector velocity, momentum; // the second is angular
    int steps, calm_steps;
    bool rests;
} trn_body_state;

typedef struct {
    int point_count;
    vector points[TRN_MOST_BODY_POINTS]; // which can touch the ground, in its own axes
    vector inertia;                      // about those
    float drag;                          // its deceleration in the air at 1 m/s
    float restitution, friction;
    trn_body_state start;
} trn_body;

void trn_step_body(const trn_body *body, const trn_ground_probe *ground, trn_body_state *state);

// `reached` starts as the body's start, and saves going over the same steps again. It has no effect on the result.
trn_pose trn_body_at(const trn_body *body, const trn_ground_probe *ground, double seconds, trn_body_state *reached);

// Of its motion and its height.
float trn_body_energy(const trn_body *body, const trn_body_state *state);

#endif
