// The thread of smoke from one smouldering spot, which is far thinner than the smallest plume. Lengths are metres.
#include "render/flames/state.h"

enum { PUFFS = 14 };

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
