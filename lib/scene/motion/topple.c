// Topples a tree as a uniform rod that turns about its cut, at a fixed step. Gravity drives it. The air, its own
// boughs on the ground and the branches of its neighbours brake it, their trunks deflect it, and it rebounds from the
// ground. Each neighbour swings as a damped spring. The butt hinges on the stump's front edge, and then slides off and
// drops. What this leaves between its end and the place of its log is spread over the fall. Metres, seconds, radians.
#include "scene/motion/topple.h"

#include "instances/instance.h"

static const float STEP = 1.0f / TRN_TOPPLE_STEPS_A_SECOND;
// A hinged rod stops pressing on its hinge at this tilt, whose cosine is 3/5.
static const float RELEASE_DEGREES = 53.13f;
static const float RESTITUTION = 0.3f;
// The share of its weight that the branches of a neighbour of its own size can bear.
static const float BRANCH_STRENGTH = 0.3f;
static const float SLIDE_SECONDS = 0.45f, SHAKE_SECONDS = 8;

// What the neighbours do to the tree in a step, as angular accelerations.
typedef struct {
    float sideways, brake;
} resistance;

static vector level_part(vector v) {
    return (vector){v.x, v.y, 0};
}

// The radius of a crown at a share of its tree's height.
static float crown_radius_at(const trn_neighbour *other, float share) {
    float off_middle = (share - 0.6f) / 0.42f;
    return other->radius * sqrtf(trn_maxf(1 - off_middle * off_middle, 0));
}

// Returns how hard it shoves the neighbour, in lean a second squared.
static vector meet_neighbour(const trn_topple *tree, const trn_topple_state *state, const trn_neighbour *other,
                             resistance *sum) {
    vector heading = unit(level_part(state->axis)), side = cross(UP, heading);
    float lean = dot(state->axis, heading), ahead = dot(other->foot, heading), beside = dot(other->foot, side);
    // Crowns that touch while both stand do not hold it back.
    float engaged = (float)trn_smoothstep(0.1, 0.3, lean);
    if (engaged == 0 || ahead <= 0)
        return (vector){0};
    float reach = trn_minf(ahead / lean, tree->length), short_by = ahead - reach * lean;
    float share = (tree->cut + reach * state->axis.z - other->foot.z) / other->height;
    float distance = sqrtf(beside * beside + short_by * short_by), crown = crown_radius_at(other, share);
    float depth = crown > 0 ? engaged * trn_maxf(1 - distance / (crown + 0.1f * tree->length), 0) : 0;
    float size = trn_minf(other->height / tree->length, 1.5f), lever = reach / tree->length;
    float bearing = BRANCH_STRENGTH * size * size * depth * depth * TRN_GRAVITY * 3 * lever / tree->length;
    float away = beside > 0 ? -1 : 1;
    sum->brake += bearing + 1.2f * depth * size * lever * length_of(state->rate);
    sum->sideways += 0.35f * away * bearing;
    float overlap = tree->radius + TRN_SLENDERNESS * other->height + 0.1f - fabsf(beside);
    if (overlap > 0 && short_by < 0.5f && share < 0.8f)
        sum->sideways += engaged * (80 * away * overlap / trn_maxf(reach, 1) - 10 * dot(state->rate, side));
    vector blow = along(scaled(heading, 0.7f), side, -0.5f * away);
    return scaled(blow, 0.9f * depth * length_of(state->rate) * reach / (other->height * trn_maxf(size, 0.7f)));
}

static resistance shake_neighbours(const trn_topple *tree, trn_topple_state *state) {
    resistance sum = {0};
    for (int i = 0; i < tree->neighbour_count; i++) {
        const trn_neighbour *other = &tree->neighbours[i];
        vector shove = state->stopped ? (vector){0} : meet_neighbour(tree, state, other, &sum);
        // A tree of 15 m swings about once in two seconds.
        float pace = trn_minf(12 / sqrtf(other->height), 10);
        vector pull = along(along(shove, state->leans[i], -pace * pace), state->lean_rates[i], -0.25f * pace);
        state->lean_rates[i] = along(state->lean_rates[i], pull, STEP);
        state->leans[i] = along(state->leans[i], state->lean_rates[i], STEP);
    }
    return sum;
}

// The heights of the axis at which things happen.
typedef struct {
    float release, ground;
} levels;

static void meet_ground(const trn_topple *tree, float ground, trn_topple_state *state) {
    vector heading = unit(level_part(state->axis));
    state->axis = along(scaled(heading, sqrtf(1 - ground * ground)), UP, ground);
    vector rising = unit(along(UP, state->axis, -ground));
    float rebound = -RESTITUTION * dot(state->rate, rising);
    state->rate = scaled(rising, rebound);
    state->landed = state->landed ? state->landed : state->steps;
    if (rebound < 3 * TRN_GRAVITY / tree->length * STEP)
        state->stopped = state->steps;
}

static void step(const trn_topple *tree, levels at, trn_topple_state *state) {
    resistance others = shake_neighbours(tree, state);
    state->steps++;
    if (state->stopped)
        return;
    vector axis = state->axis, side = cross(UP, unit(level_part(axis)));
    vector rate = along(state->rate, along(UP, axis, -axis.z), -1.5f * TRN_GRAVITY / tree->length * STEP);
    // The wood of the hinge resists a swing to the side.
    rate = along(rate, side, (others.sideways - 1.5f * dot(rate, side)) * STEP);
    // Its boughs reach the ground before its trunk, and break.
    float drag = tree->drag * (axis.z < at.ground + 0.2f && !state->landed ? 7 : 1), speed = length_of(rate);
    float left = trn_maxf(speed / (1 + drag * speed * STEP) - others.brake * STEP, 0);
    rate = scaled(rate, left / (speed + 1e-12f));
    state->axis = unit(along(axis, rate, STEP));
    state->rate = along(rate, state->axis, -dot(rate, state->axis));
    if (state->axis.z <= at.ground)
        meet_ground(tree, at.ground, state);
    else if (left == 0 && others.brake > 0)
        state->stopped = state->steps;
    if ((float)state->steps * STEP >= TRN_TOPPLE_SECONDS - SHAKE_SECONDS)
        state->stopped = state->steps;
    if (!state->left_stump && (state->axis.z <= at.release || state->stopped))
        state->left_stump = state->steps;
}

static trn_topple_state start_of(const trn_topple *tree) {
    float growth = sqrtf(1.5f * TRN_GRAVITY / tree->length);
    return (trn_topple_state){.axis = UP, .rate = scaled(trn_heading_of(tree->toward), tree->push * growth)};
}

static trn_angles angles_of(const trn_topple *tree, vector axis) {
    double lean = trn_length(axis.x, axis.y);
    return (trn_angles){lean > 0 ? (float)trn_atan2(axis.x, -axis.y) : tree->toward, (float)trn_atan2(lean, axis.z)};
}

trn_topple_end trn_finish_topple(const trn_topple *tree) {
    if (tree->neighbour_count == 0)
        return (trn_topple_end){tree->toward, tree->tilt, false};
    trn_topple_state state = start_of(tree);
    levels at = {0, (float)trn_cos(tree->tilt)};
    while (!state.stopped)
        step(tree, at, &state);
    trn_angles end = angles_of(tree, state.axis);
    return (trn_topple_end){end.yaw, end.tilt, !state.landed};
}

// From -180 to 180.
static float turn_between(float from, float to) {
    return (float)(to - from - 360 * floor((to - from) / 360 + 0.5));
}

// `loose` is the seconds since it left the stump.
static vector butt_at(const trn_topple *tree, trn_angles angles, float loose) {
    vector own_hinge = {0, tree->radius, -tree->radius * tree->slant};
    trn_pose standing = trn_pose_of(UP, (trn_angles){tree->toward}), now = trn_pose_of(UP, angles);
    vector hinged = along(minus(trn_turn_from(&standing, own_hinge), trn_turn_from(&now, own_hinge)), UP, tree->cut);
    vector butt = along(hinged, minus(tree->butt, hinged), (float)trn_smoothstep(0, SLIDE_SECONDS, loose));
    float drop = hinged.z - tree->butt.z;
    if (drop <= 0)
        return butt;
    // It drops once it is clear of the stump, and hops once.
    float falling = trn_maxf(loose - SLIDE_SECONDS / 2, 0), fall_time = sqrtf(2 * drop / TRN_GRAVITY);
    float hopping = falling - fall_time, hop_time = 2 * RESTITUTION * fall_time;
    float height = hopping < 0 ? drop - TRN_GRAVITY / 2 * falling * falling
                               : TRN_GRAVITY / 2 * hopping * trn_maxf(hop_time - hopping, 0);
    butt.z = tree->butt.z + height;
    return butt;
}

static bool is_over(const trn_topple_state *state) {
    return state->stopped && (float)(state->steps - state->stopped) * STEP >= SHAKE_SECONDS;
}

trn_topple_moment trn_topple_at(const trn_topple *tree, double seconds, trn_topple_cache *cache) {
    trn_topple_moment moment = {tree->butt, {tree->yaw, tree->tilt, turn_between(tree->toward, tree->yaw)}};
    if (seconds >= TRN_TOPPLE_SECONDS)
        return moment;
    if (!(seconds > 0))
        return (trn_topple_moment){scaled(UP, tree->cut), {tree->toward}};
    if (!cache->has_end)
        cache->end = trn_finish_topple(tree);
    cache->has_end = true;
    levels at = {(float)trn_cos(trn_minf(RELEASE_DEGREES, 0.8f * cache->end.tilt)), (float)trn_cos(tree->tilt)};
    double steps = seconds * TRN_TOPPLE_STEPS_A_SECOND;
    trn_topple_state *state = &cache->reached;
    if (state->steps == 0 || state->steps > (int)steps)
        *state = start_of(tree);
    while (state->steps < (int)steps && !is_over(state))
        step(tree, at, state);
    trn_topple_state next = *state;
    step(tree, at, &next);
    float share = (float)(steps - floor(steps));
    if (!state->stopped) {
        trn_angles own = angles_of(tree, along(state->axis, minus(next.axis, state->axis), share));
        float progress = trn_minf(own.tilt / trn_maxf(cache->end.tilt, 1e-3f), 1);
        float yaw = own.yaw + turn_between(cache->end.yaw, tree->yaw) * (float)trn_smoothstep(0, 1, progress);
        moment.angles = (trn_angles){yaw, progress * tree->tilt, turn_between(tree->toward, yaw)};
    }
    float loose = state->left_stump ? (float)seconds - (float)state->left_stump * STEP : 0;
    if (loose < SHAKE_SECONDS || !state->stopped)
        moment.butt = butt_at(tree, moment.angles, loose);
    moment.since_landing = state->landed ? (float)seconds - (float)state->landed * STEP : 0;
    float since_stop = state->stopped ? (float)seconds - (float)state->stopped * STEP : 0;
    float shaking = (float)trn_smoothstep(SHAKE_SECONDS, SHAKE_SECONDS / 2, since_stop);
    for (int i = 0; i < tree->neighbour_count; i++)
        moment.leans[i] = scaled(along(state->leans[i], minus(next.leans[i], state->leans[i]), share), shaking);
    return moment;
}
