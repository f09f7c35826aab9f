// Lightning. The clock is cut into slots, each of which has a flash or none, by a hash of its number. A bolt is a line
// from cloud to ground that is roughened by midpoint displacement, with fainter branches that end in the air. Lengths
// are metres.
#include "core/random.h"
#include "render/sky/streaks.h"

static const double SLOT_SECONDS = 0.5;
// A flash is a few strokes down one channel. They come at about these seconds, and each halves in so many.
static const double STROKES[] = {0, 0.09, 0.21}, HALF_LIFE = 0.035, FLASH_SECONDS = 0.4;
// The channel is drawn this thick, with its glare, and its light is so many times that of a white cloud.
static const float CHANNEL_RADIUS = 2.8f, CHANNEL_LIGHT = 14;
// The air glows around it, in ever wider and fainter balls that lie ever farther apart.
static const float GLOW_RADII[] = {26, 85, 260, 700}, GLOW_OPACITIES[] = {0.02f, 0.0055f, 0.0032f, 0.002f};

enum { TRUNK_SEGMENTS = 128, DEEPEST_BRANCH = 2 };

trn_strike trn_strike_at(double clock, double per_minute) {
    double slot = floor(clock / SLOT_SECONDS), age = clock - slot * SLOT_SECONDS, brightness = 0;
    // The first has the key 0.
    uint64_t key = slot == 0 ? 0 : trn_hash(trn_key(1, "lightning"), (uint64_t)slot);
    if (trn_uniform(key) >= per_minute * SLOT_SECONDS / 60)
        return (trn_strike){0};
    for (int i = 0; i < TRN_COUNT(STROKES); i++) {
        double chance = trn_uniform(trn_hash(key, (uint64_t)i)), since = age - STROKES[i] * (0.7 + 0.6 * chance);
        if (since >= 0)
            brightness += (i ? 0.4 + 0.5 * chance : 1) * trn_exp2(-since / HALF_LIFE);
    }
    return (trn_strike){(float)(brightness * trn_smoothstep(FLASH_SECONDS, 0.8 * FLASH_SECONDS, age)), clock - age,
                        .key = key};
}

void trn_place_strike(const trn_heightfield *scene, const trn_camera *camera, float cloud_base, trn_strike *strike) {
    uint64_t state = strike->key;
    const float *eye = camera->eye, ahead[2] = {camera->right[1], -camera->right[0]};
    // The first stands a little to the right, and as far away as lets all of it be seen. Later ones scatter.
    float aside = strike->key ? trn_next_between(&state, -1.1f, 1.1f) : 0.12f;
    float farther = strike->key ? trn_next_between(&state, 0.7f, 2) : 1;
    float height = trn_maxf(cloud_base - trn_heightfield_ground(scene, eye[0], eye[1]), 300);
    float distance = farther * height * (float)trn_clampd(camera->focal / camera->centre_y, 1.5, 8);
    for (int k = 0; k < 2; k++) {
        strike->foot[k] = eye[k] + distance * (ahead[k] + camera->right[k] * aside * camera->centre_x / camera->focal);
        strike->top[k] = strike->foot[k] + height * trn_next_between(&state, -0.25f, 0.25f);
    }
    strike->foot[2] = trn_heightfield_ground(scene, strike->foot[0], strike->foot[1]);
    strike->top[2] = trn_maxf(cloud_base, strike->foot[2]);
}

// The points between the first and the last of `segments` + 1, which is a power of two and one.
static void roughen(float (*points)[3], int segments, uint64_t *state) {
    float length = 0;
    for (int k = 0; k < 3; k++)
        length += (points[segments][k] - points[0][k]) * (points[segments][k] - points[0][k]);
    float jolt = 0.13f * sqrtf(length);
    for (int step = segments / 2; step > 0; step /= 2, jolt *= 0.6f)
        for (int i = step; i < segments; i += 2 * step)
            for (int k = 0; k < 3; k++)
                points[i][k] = (points[i - step][k] + points[i + step][k]) / 2 +
                               trn_next_between(state, -jolt, jolt) * (k < 2 ? 1 : 0.4f);
}

// The share of a streak's light that is seen. It shines through rain better than land shows through it, and comes out
// of the cloud gradually.
static float share_seen(const trn_shading *shading, const trn_streak *streak) {
    const trn_sky *sky = shading->sky;
    return (float)(trn_exp2(-(shading->haze + 0.15 * sky->veil) / streak->nearness) *
                   trn_smoothstep(sky->strike.top[2] + 10, sky->strike.top[2] - 90, streak->at[2]));
}

static trn_status add_glow(trn_job *job, const trn_shading *shading, const float at[3], int size,
                           trn_streak_list *streaks) {
    trn_streak streak = {0};
    if (!trn_project_streak(shading, at, at, GLOW_RADII[size], &streak))
        return TRN_OK;
    streak.opacity = GLOW_OPACITIES[size] * share_seen(shading, &streak) * shading->sky->strike.brightness;
    for (int k = 0; k < 3; k++)
        streak.colour[k] = CHANNEL_LIGHT * TRN_LIGHTNING_COLOUR[k];
    return trn_add_streak(job, &streak, streaks);
}

// `strength` is 1 for the trunk.
static trn_status add_segment(trn_job *job, const trn_shading *shading, const float from[3], const float to[3],
                              float strength, trn_streak_list *streaks) {
    const trn_sky *sky = shading->sky;
    trn_streak streak = {0};
    if (!trn_project_streak(shading, from, to, CHANNEL_RADIUS, &streak))
        return TRN_OK;
    float radius = trn_maxf(streak.radius * sqrtf(strength), 1.1f);
    float light = CHANNEL_LIGHT * sky->strike.brightness * strength * trn_minf(streak.radius / radius, 1);
    streak.opacity = 0.8f * share_seen(shading, &streak) * trn_minf(light, 1);
    streak.radius = radius;
    for (int k = 0; k < 3; k++)
        streak.colour[k] = TRN_LIGHTNING_COLOUR[k] * (1.5f + light);
    return trn_add_streak(job, &streak, streaks);
}

// A channel between two points that are given from the eye.
typedef struct {
    float from[3], to[3], strength;
    int depth; // 0 for the trunk
    uint64_t state;
} channel;

static channel branch_from(channel *parent, const float point[3], float share_left) {
    float length = (parent->from[2] - parent->to[2]) * share_left * trn_next_between(&parent->state, 0.2f, 0.8f);
    channel branch = {.strength = parent->strength * (parent->depth ? 0.45f : 0.12f), .depth = parent->depth + 1};
    for (int k = 0; k < 3; k++) {
        branch.from[k] = point[k];
        branch.to[k] = point[k] + length * (k < 2 ? trn_next_between(&parent->state, -0.9f, 0.9f) : -1);
    }
    branch.state = trn_hash(parent->state, 2);
    return branch;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as DEEPEST_BRANCH
static trn_status add_channel(trn_job *job, const trn_shading *shading, channel own, trn_streak_list *streaks) {
    float points[TRUNK_SEGMENTS + 1][3];
    const int segments = TRUNK_SEGMENTS >> (own.depth ? own.depth + 1 : 0);
    for (int k = 0; k < 3; k++) {
        points[0][k] = own.from[k];
        points[segments][k] = own.to[k];
    }
    roughen(points, segments, &own.state);
    for (int i = 0; i < segments; i++) {
        float share_left = 1 - (float)i / (float)segments, strength = own.strength * (own.depth ? share_left : 1);
        for (int size = 0; own.depth == 0 && size < TRN_COUNT(GLOW_RADII) && (i + 1) % (1 << size * 3 / 2) == 0; size++)
            TRN_TRY(add_glow(job, shading, points[i], size, streaks));
        TRN_TRY(add_segment(job, shading, points[i], points[i + 1], strength, streaks));
        if (own.depth < DEEPEST_BRANCH && trn_next_between(&own.state, 0, 1) < 0.05f + 0.05f * share_left)
            TRN_TRY(add_channel(job, shading, branch_from(&own, points[i], share_left), streaks));
    }
    return TRN_OK;
}

trn_status trn_add_bolt(trn_job *job, const trn_shading *shading, trn_streak_list *streaks) {
    const trn_strike *strike = &shading->sky->strike;
    channel trunk = {.strength = 1, .state = trn_hash(strike->key, 5)};
    for (int k = 0; k < 3; k++) {
        trunk.from[k] = strike->top[k] - shading->camera.eye[k];
        trunk.to[k] = strike->foot[k] - shading->camera.eye[k];
    }
    return strike->brightness > 0 ? add_channel(job, shading, trunk, streaks) : TRN_OK;
}
