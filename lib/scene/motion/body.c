// Moves a rigid body at a fixed step. Its points meet the ground through impulses, which are solved one after another
// with Coulomb's friction. A point is stopped in the step in which it would arrive, so that it does not sink in.
#include "scene/motion/body.h"

static const float STEP = 1.0f / TRN_BODY_STEPS_A_SECOND;
// A slower impact does not rebound, and a body whose points stay slower than the second comes to rest. In m/s.
static const float LEAST_BOUNCE = 1, CALM_SPEED = 0.06f;
// The shares of its spin that it loses in a second.
static const float SPIN_LOSS_IN_AIR = 0.1f, SPIN_LOSS_ON_GROUND = 2;
enum { SOLVER_ROUNDS = 6, CALM_STEPS = 12 };

typedef struct {
    vector arm;        // from the centre of mass
    float least_speed; // away from the ground
    float push;        // the impulses so far
    vector grip;
} contact;

static vector spin_of(const trn_body *body, const trn_pose *pose, vector momentum) {
    return trn_turn_from(pose, (vector){dot(momentum, pose->axes[0]) / body->inertia.x,
                                        dot(momentum, pose->axes[1]) / body->inertia.y,
                                        dot(momentum, pose->axes[2]) / body->inertia.z});
}

static float spin_energy(const trn_body *body, const trn_body_state *state) {
    return dot(state->momentum, spin_of(body, &state->pose, state->momentum)) / 2;
}

static float motion_energy(const trn_body *body, const trn_body_state *state) {
    return dot(state->velocity, state->velocity) / 2 + spin_energy(body, state);
}

float trn_body_energy(const trn_body *body, const trn_body_state *state) {
    return motion_energy(body, state) + TRN_GRAVITY * state->pose.at.z;
}

static vector velocity_at(const trn_body *body, const trn_body_state *state, vector arm) {
    return along(state->velocity, cross(spin_of(body, &state->pose, state->momentum), arm), 1);
}

// The speed that a point gains along a direction from an impulse of 1 that way.
static float mobility(const trn_body *body, const trn_pose *pose, vector arm, vector direction) {
    vector lever = cross(arm, direction);
    return 1 + dot(lever, spin_of(body, pose, lever));
}

static void strike(trn_body_state *state, vector arm, vector impulse) {
    state->velocity = along(state->velocity, impulse, 1);
    state->momentum = along(state->momentum, cross(arm, impulse), 1);
}

static void solve_contact(const trn_body *body, vector normal, contact *own, trn_body_state *state) {
    float lacking = own->least_speed - dot(velocity_at(body, state, own->arm), normal);
    float push = trn_maxf(own->push + lacking / mobility(body, &state->pose, own->arm, normal), 0);
    strike(state, own->arm, scaled(normal, push - own->push));
    own->push = push;
    vector velocity = velocity_at(body, state, own->arm), slip = along(velocity, normal, -dot(velocity, normal));
    vector grip = along(own->grip, slip, -1 / mobility(body, &state->pose, own->arm, unit(slip)));
    grip = scaled(grip, trn_minf(body->friction * push / (length_of(grip) + 1e-9f), 1));
    strike(state, own->arm, minus(grip, own->grip));
    own->grip = grip;
}

static float clearance(const trn_ground_probe *ground, vector at) {
    return at.z - ground->height(ground, at.x, at.y);
}

static vector ground_normal(const trn_ground_probe *ground, vector at, float reach) {
    float west = ground->height(ground, at.x - reach, at.y), east = ground->height(ground, at.x + reach, at.y);
    float north = ground->height(ground, at.x, at.y - reach), south = ground->height(ground, at.x, at.y + reach);
    return unit((vector){west - east, north - south, 2 * reach});
}

// A point turns back while it is still `gap` above the ground, at the speed that it would have there on its way up.
static float rebound(const trn_body *body, float approach, float gap) {
    float gained = 2 * TRN_GRAVITY * gap, kept = body->restitution * body->restitution;
    return sqrtf(trn_maxf(kept * (approach * approach + gained) - gained, 0));
}

// Returns whether it touched.
static bool meet_ground(const trn_body *body, const trn_ground_probe *ground, float reach, trn_body_state *state) {
    vector normal = ground_normal(ground, state->pose.at, reach);
    contact contacts[TRN_MOST_BODY_POINTS];
    int count = 0;
    bool touches = false;
    for (int i = 0; i < body->point_count; i++) {
        vector arm = trn_turn_from(&state->pose, body->points[i]);
        float gap = trn_maxf(clearance(ground, along(state->pose.at, arm, 1)) * normal.z, 0);
        float approach = -dot(velocity_at(body, state, arm), normal);
        bool bounces = approach > LEAST_BOUNCE && approach * STEP > gap;
        // Another point's impact may swing this one down.
        if (gap < 2 * STEP * (length_of(state->velocity) + fabsf(approach)))
            contacts[count++] = (contact){arm, bounces ? rebound(body, approach, gap) : -gap / STEP};
    }
    for (int round = 0; round < SOLVER_ROUNDS; round++)
        for (int i = 0; i < count; i++)
            solve_contact(body, normal, &contacts[i], state);
    for (int i = 0; i < count; i++)
        touches |= contacts[i].push > 0;
    return touches;
}

// The points move in arcs over uneven ground, and so may end a step a little under it.
static void lift_clear(const trn_body *body, const trn_ground_probe *ground, trn_pose *pose) {
    float least = 0;
    for (int i = 0; i < body->point_count; i++)
        least = trn_minf(least, clearance(ground, along(pose->at, trn_turn_from(pose, body->points[i]), 1)));
    pose->at.z -= least;
}

// Rebounds of several points at once and finite turns can make energy, which this takes away again.
static void limit_energy(const trn_body *body, float most, trn_body_state *state) {
    float moving = motion_energy(body, state), allowed = trn_maxf(most - TRN_GRAVITY * state->pose.at.z, 0);
    if (moving <= allowed)
        return;
    state->velocity = scaled(state->velocity, sqrtf(allowed / moving));
    state->momentum = scaled(state->momentum, sqrtf(allowed / moving));
}

static void turn_freely(const trn_body *body, trn_body_state *state) {
    float before = spin_energy(body, state);
    trn_turn_pose(&state->pose, scaled(spin_of(body, &state->pose, state->momentum), STEP));
    state->momentum = scaled(state->momentum, sqrtf(trn_minf(before / (spin_energy(body, state) + 1e-20f), 1)));
}

void trn_step_body(const trn_body *body, const trn_ground_probe *ground, trn_body_state *state) {
    if (state->rests)
        return;
    float energy = trn_body_energy(body, state), reach = 0.01f;
    for (int i = 0; i < body->point_count; i++)
        reach = trn_maxf(reach, length_of(body->points[i]));
    vector before = state->velocity;
    float speed = length_of(before);
    state->velocity = along(scaled(before, 1 / (1 + body->drag * speed * STEP)), UP, -TRN_GRAVITY * STEP);
    bool is_low = clearance(ground, state->pose.at) < 4 * (reach + speed * STEP);
    bool touches = is_low && meet_ground(body, ground, reach, state);
    // The mean of the two velocities gives the exact parabola.
    vector travel = touches ? state->velocity : scaled(along(before, state->velocity, 1), 0.5f);
    state->pose.at = along(state->pose.at, travel, STEP);
    turn_freely(body, state);
    state->momentum = scaled(state->momentum, 1 - STEP * (touches ? SPIN_LOSS_ON_GROUND : SPIN_LOSS_IN_AIR));
    if (is_low) {
        lift_clear(body, ground, &state->pose);
        limit_energy(body, energy, state);
    }
    float fastest = length_of(state->velocity) + reach * length_of(spin_of(body, &state->pose, state->momentum));
    state->calm_steps = is_low && fastest < CALM_SPEED ? state->calm_steps + 1 : 0;
    state->steps++;
    state->rests = state->calm_steps == CALM_STEPS || state->steps == TRN_BODY_SECONDS * TRN_BODY_STEPS_A_SECOND;
}

trn_pose trn_body_at(const trn_body *body, const trn_ground_probe *ground, double seconds, trn_body_state *reached) {
    double steps = trn_clampd(seconds, 0, TRN_BODY_SECONDS) * TRN_BODY_STEPS_A_SECOND;
    if (reached->steps > (int)steps)
        *reached = body->start;
    while (reached->steps < (int)steps && !reached->rests)
        trn_step_body(body, ground, reached);
    if (reached->rests)
        return reached->pose;
    trn_body_state next = *reached;
    trn_step_body(body, ground, &next);
    trn_pose pose = reached->pose;
    float share = (float)(steps - floor(steps));
    // Half the sum of these cross products is the turn between two sets of axes that differ little.
    vector turn = {0};
    for (int k = 0; k < 3; k++)
        turn = along(turn, cross(pose.axes[k], next.pose.axes[k]), 0.5f);
    trn_turn_pose(&pose, scaled(turn, share));
    pose.at = along(pose.at, minus(next.pose.at, pose.at), share);
    return pose;
}
