// Fireballs and clouds of dust, as puffs. A fireball swells, lifts off, and rolls up into a vortex ring over a stem as
// it cools. Its unit of time is the root of its radius over gravity, so that a larger one is slower. Lengths are
// metres.
#include "render/flames/state.h"
#include "scene/motion/pose.h"

enum { HEAD_PUFFS = 40, STEM_PUFFS = 16, DUST_PUFFS = 18 };

// Red and blue.
static const float SOOT[2] = {0.06f, 0.052f}, PALE[2] = {0.4f, 0.38f}, DUST[2] = {0.45f, 0.22f};

typedef struct {
    const trn_flame_source *source;
    float age;     // in its own unit
    float radius;  // of the head
    float head[3]; // its middle
    float heat;
    trn_puff like; // what all its puffs share
} fireball;

static trn_status add_fireball_puff(trn_job *job, trn_flames *flames, trn_puff puff) {
    // Without smoke only the fire is left.
    float smoke = (float)flames->shading->look->smoke;
    puff.extinction *= smoke + (1 - smoke) * trn_ease(0.1f, 0.5f, puff.heat);
    return puff.extinction > 0 ? trn_add_puff(job, &flames->puffs, puff) : TRN_OK;
}

// The ring rises in its middle and sinks at its rim.
static trn_status add_head_puff(trn_job *job, trn_flames *flames, const fireball *ball, int index) {
    uint64_t key = trn_hash(ball->source->key, (uint64_t)index);
    double around = 137.5 * index, rolled = 360 * trn_variate(key, 0) - 260 * trn_log2(1 + 0.35 * ball->age);
    float ring = ball->radius * (0.2f + 0.42f * trn_ease(0.5f, 4, ball->age));
    float tube = ball->radius * (0.62f - 0.27f * trn_ease(0.5f, 4, ball->age)) * (0.6f + 0.5f * trn_variate(key, 1));
    float out = ring + tube * (float)trn_cos(rolled);
    trn_puff puff = ball->like;
    puff.at[0] = ball->head[0] + out * (float)trn_cos(around);
    puff.at[1] = ball->head[1] + out * (float)trn_sin(around);
    puff.at[2] = ball->head[2] + tube * (float)trn_sin(rolled);
    puff.radius = ball->radius * (0.36f + 0.22f * trn_variate(key, 2));
    puff.heat = ball->heat * (float)trn_exp2(0.5 * ball->age * (trn_variate(key, 3) - 0.65));
    return add_fireball_puff(job, flames, puff);
}

static trn_status add_stem_puff(trn_job *job, trn_flames *flames, const fireball *ball, int index) {
    uint64_t key = trn_hash(ball->source->key, HEAD_PUFFS + (uint64_t)index);
    const float *foot = ball->source->at;
    float up = ((float)index + trn_variate(key, 3)) / STEM_PUFFS;
    trn_puff puff = ball->like;
    puff.radius = ball->radius * (0.24f + 0.12f * trn_variate(key, 4) + 0.5f * (up - 0.55f) * (up - 0.55f));
    for (int k = 0; k < 3; k++)
        puff.at[k] = foot[k] + (ball->head[k] - foot[k]) * (k < 2 ? up * (0.4f + 0.6f * up) : up) +
                     0.5f * puff.radius * (trn_variate(key, k) - 0.5f);
    // It thins from the ground up.
    float left = trn_ease(10 + 25 * up, 3, ball->age);
    puff.extinction *= 0.9f * left;
    puff.heat = 0.8f * ball->heat;
    return add_fireball_puff(job, flames, puff);
}

trn_status trn_add_fireball(trn_job *job, trn_flames *flames, const trn_flame_source *source) {
    const trn_shading *s = flames->shading;
    float full = source->radius, age = source->blast / sqrtf(full / TRN_GRAVITY);
    float grown = 1 + 0.42f * (float)trn_log2(1 + 0.3 * age), flash = (float)trn_exp2(-22 * age);
    fireball ball = {source, age, full * grown * (1 - 0.7f * (float)trn_exp2(-9 * age))};
    float drift = trn_smoke_wind(s, 2 * full) * source->blast * age / (age + 3);
    for (int k = 0; k < 2; k++)
        ball.head[k] = source->at[k] + drift * s->downwind[k];
    ball.head[2] =
        source->at[2] + full * (0.25f * (1 - flash) + 0.75f * age * age / ((1.2f + age) * (1 + 0.06f * age)));
    ball.heat = 1.15f * (float)trn_exp2(-0.3 * age - 0.1 * age * age) + 1.2f * flash;
    float left = trn_ease(TRN_BLAST_SECONDS, 0.15f * TRN_BLAST_SECONDS, source->blast);
    float pale = (1 - source->soot) * (1 - source->soot) + 0.25f * source->soot * (1 - left);
    ball.like = (trn_puff){.size = 0.5f * full,
                           .extinction = 7 * left * left / (ball.radius * grown * grown),
                           .red = SOOT[0] + pale * (PALE[0] - SOOT[0]),
                           .blue = SOOT[1] + pale * (PALE[1] - SOOT[1])};
    for (int i = 0; i < HEAD_PUFFS; i++)
        TRN_TRY(add_head_puff(job, flames, &ball, i));
    for (int i = 0; i < STEM_PUFFS; i++)
        TRN_TRY(add_stem_puff(job, flames, &ball, i));
    trn_heat heat = {.light = (float)s->look->glow * full * full * (20 * ball.heat * ball.heat + 40 * flash) *
                              (0.4f + 0.6f * s->light.night),
                     .spread = 0.5f * ball.radius * ball.radius};
    memcpy(heat.light_at, ball.head, sizeof ball.head);
    memcpy(heat.smoke_at, ball.head, sizeof ball.head);
    return ball.heat > 0.01f ? trn_add_heat(job, &flames->heats, heat) : TRN_OK;
}

// It shoots out along the ground, slows, and then rises a little as it drifts and settles.
trn_status trn_add_dust(trn_job *job, trn_flames *flames, const trn_flame_source *source) {
    const trn_shading *s = flames->shading;
    float seconds = source->dust, spread = 1 - 0.8f * (float)trn_exp2(-2.2 * seconds) + 0.06f * seconds;
    float left = trn_ease(0, 0.12f, seconds) * trn_ease(TRN_DUST_SECONDS, 0, seconds);
    float drift = trn_smoke_wind(s, source->radius) * seconds * seconds / (seconds + 2);
    for (int i = 0; i < DUST_PUFFS; i++) {
        uint64_t key = trn_hash(source->key, (uint64_t)i);
        float out = 0.8f * source->radius * spread * sqrtf(trn_variate(key, 0));
        const float heading[2] = {(float)trn_cos(137.5 * i), (float)trn_sin(137.5 * i)};
        trn_puff puff = {.radius = source->radius * spread * (0.3f + 0.25f * trn_variate(key, 1)),
                         .size = 0.5f * source->radius,
                         .red = DUST[0],
                         .blue = DUST[1]};
        puff.extinction = 1.6f * source->power * left * left / (puff.radius * (1 + 0.5f * seconds));
        for (int k = 0; k < 2; k++)
            puff.at[k] = source->at[k] + out * heading[k] + drift * s->downwind[k];
        puff.at[2] = trn_heightfield_ground(s->scene, puff.at[0], puff.at[1]) +
                     puff.radius * (0.25f + (0.5f + 0.15f * seconds) * trn_variate(key, 2));
        TRN_TRY(puff.extinction > 0 ? trn_add_puff(job, &flames->puffs, puff) : TRN_OK);
    }
    return TRN_OK;
}
