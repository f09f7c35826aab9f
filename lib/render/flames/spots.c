// A spot that burns on behind the front: its row of small flames, and its thread of smoke, which is far thinner than
// the smallest plume. Lengths are metres.
#include "render/flames/state.h"

enum { PUFFS = 14, TONGUES = 7 };

static const float SECONDS = 4, RISE = 0.8f; // a puff's life, and its speed upward in m/s
static const float FIRST_RADIUS = 0.09f, LAST_RADIUS = 0.55f, SIZE = 0.5f;
// The optical depth over the radius of a new puff.
static const float DEPTH = 0.085f;
// Where pixels are larger than this, it is left out.
static const float LARGEST_PIXEL = 0.04f;

trn_status trn_add_wisp(trn_job *job, trn_flames *flames, const float at[3], float strength, uint64_t key) {
    const trn_shading *s = flames->shading;
    trn_sighting seen = trn_sight_sphere(flames, at, 0);
    float wind = 0.5f * trn_smoke_wind(s, 0);
    strength *= (float)s->look->smoke * trn_ease(LARGEST_PIXEL, 0.4f * LARGEST_PIXEL, seen.pixel);
    if (strength < 0.02f || seen.outside > SECONDS * (wind + RISE))
        return TRN_OK;
    // In a strong wind it is gone sooner, and so stays in one piece.
    float life = SECONDS / (1 + 0.4f * wind);
    for (int i = 0; i < PUFFS; i++) {
        double phase = s->look->clock / life + (double)i / PUFFS + trn_variate(key, 0);
        float spent = (float)(phase - floor(phase)), age = life * spent * (0.4f + 0.6f * spent);
        double born = s->look->clock - life * spent;
        trn_puff puff = {.at[2] = at[2] + RISE * age, .size = SIZE, .red = 0.55f, .blue = 0.62f};
        puff.radius = FIRST_RADIUS + (LAST_RADIUS - FIRST_RADIUS) * spent;
        puff.extinction = strength * DEPTH * trn_ease(0, 0.08f, spent) * (1 - spent) / puff.radius;
        // Each puff keeps the gust that it was born in, so the thread meanders.
        for (int k = 0; k < 2; k++)
            puff.at[k] = at[k] + age * (wind * s->downwind[k] + 0.25f * trn_value_noise(key, 0.9 * born, 7.0 * k));
        TRN_TRY(trn_add_puff(job, &flames->puffs, puff));
    }
    return TRN_OK;
}

trn_status trn_add_spot_fire(trn_job *job, trn_flames *flames, trn_tongue tallest, uint64_t key) {
    const trn_shading *s = flames->shading;
    double bearing = 360 * trn_variate(key, 11);
    const float heading[2] = {(float)trn_sin(bearing), (float)trn_cos(bearing)};
    // From afar the tallest stands for all.
    float resolved = trn_ease(1, 2.5f, tallest.length / trn_sight_sphere(flames, tallest.at, 0).pixel);
    for (int i = 0; i < (resolved > 0 ? TONGUES : 1); i++) {
        uint64_t own = trn_hash(key, 100 + (uint64_t)i);
        float aside = (float)(i % 2 ? i : -i) / TONGUES;
        trn_tongue tongue = tallest;
        for (int k = 0; k < 2; k++)
            tongue.at[k] += tallest.length * (2.2f * aside * heading[k] + 0.7f * (trn_variate(own, k) - 0.5f));
        tongue.at[2] = trn_heightfield_ground(s->scene, tongue.at[0], tongue.at[1]);
        tongue.length *= (1 - 0.6f * fabsf(aside)) * trn_leap(own, s->look->clock);
        tongue.opacity *= i ? resolved : 1;
        TRN_TRY(trn_add_tongue(job, flames, tongue));
    }
    return TRN_OK;
}
