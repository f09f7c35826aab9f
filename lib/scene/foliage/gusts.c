// Makes the pattern of gusts as a sum of plane waves from 30 to 340 m long, with random directions and phases. Their
// amplitudes grow with the cube root of their length, as those of eddies do.
#include "scene/foliage/gusts.h"

#include "core/random.h"

#include <string.h>

enum { SIDE = TRN_GUST_SIDE, WAVES = 28 };
// The standard deviation of the speed as a share of its mean, which is about that over woods and hedges.
static const float TURBULENCE = 0.27f;
static const float SLACKEST = 0.25f, STRONGEST = 1.75f;

// `counts` are how many of the wave's crests lie along and across the pattern.
static void add_wave(trn_gusts *gusts, const float sines[SIDE], const int counts[2], int phase, float amplitude) {
    float along[2][SIDE];
    for (int x = 0; x < SIDE; x++) {
        along[0][x] = sines[counts[0] * x & (SIDE - 1)];
        along[1][x] = sines[(counts[0] * x + SIDE / 4) & (SIDE - 1)];
    }
    for (int y = 0; y < SIDE; y++) {
        float sine = amplitude * sines[(counts[1] * y + phase) & (SIDE - 1)];
        float cosine = amplitude * sines[(counts[1] * y + phase + SIDE / 4) & (SIDE - 1)];
#pragma omp simd
        for (int x = 0; x < SIDE; x++)
            gusts->factors[y][x] += along[0][x] * cosine + along[1][x] * sine;
    }
}

void trn_make_gusts(trn_gusts *gusts) {
    uint64_t state = trn_key(1, "gusts");
    float sines[SIDE], variance = 0;
    memset(gusts, 0, sizeof *gusts);
    for (int i = 0; i < SIDE; i++)
        sines[i] = (float)trn_sin(360.0 * i / SIDE);
    for (int wave = 0; wave < WAVES; wave++) {
        double crests = 3 * trn_exp2(3.5 * wave / (WAVES - 1));
        // Fronts lie more across the wind than along it.
        double heading = trn_next_between(&state, -65, 65);
        const int counts[2] = {(int)ceil(crests * trn_cos(heading)), (int)floor(crests * trn_sin(heading) + 0.5)};
        float amplitude = (float)trn_pow(crests, -1.0 / 3);
        add_wave(gusts, sines, counts, (int)trn_next_between(&state, 0, SIDE), amplitude);
        variance += amplitude * amplitude / 2;
    }
    float gain = TURBULENCE / sqrtf(variance);
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++)
            gusts->factors[y][x] = trn_minf(trn_maxf(1 + gain * gusts->factors[y][x], SLACKEST), STRONGEST);
        gusts->factors[y][SIDE] = gusts->factors[y][0];
    }
    memcpy(gusts->factors[SIDE], gusts->factors[0], sizeof gusts->factors[0]);
}

trn_breeze trn_breeze_at(const trn_gusts *gusts, double speed, const float downwind[2], double run) {
    float travelled = (float)fmod(run, SIDE * TRN_GUST_METRES);
    return (trn_breeze){gusts, (float)speed, {downwind[0], downwind[1]}, travelled};
}

float trn_gust_at(const trn_breeze *breeze, float east, float south, float seconds_ago) {
    // So many repeats make every position positive.
    const double offset = 0x1p32;
    const float *downwind = breeze->downwind;
    double along = east * downwind[0] + south * downwind[1] - breeze->travelled + breeze->speed * seconds_ago;
    double aside = south * downwind[0] - east * downwind[1];
    double column = along / TRN_GUST_METRES + offset, row = aside / TRN_GUST_METRES + offset;
    int64_t x = (int64_t)column, y = (int64_t)row;
    float right = (float)(column - (double)x), down = (float)(row - (double)y);
    const float *upper = &breeze->gusts->factors[y & (SIDE - 1)][x & (SIDE - 1)];
    const float *lower = &breeze->gusts->factors[(y & (SIDE - 1)) + 1][x & (SIDE - 1)];
    float above = upper[0] + right * (upper[1] - upper[0]), below = lower[0] + right * (lower[1] - lower[0]);
    return above + down * (below - above);
}
