// Swirls are two octaves of random values on a lattice, smoothed by a cubic B-spline. Billows are Worley's cellular
// noise. Positions are texels.
#include "render/flames/noise_tables.h"
#include "core/maths.h"
#include "core/random.h"

enum { CELLS = TRN_NOISE_PERIOD / TRN_NOISE_FEATURE, KNOTS = 2 * CELLS };

// The standard deviation of uniform values from -1 to 1 after the spline, in three dimensions.
static const float SPLINE_DEVIATION = 0.192f;
static const float OCTAVE_WEIGHTS[2] = {0.91f, 0.41f};

typedef struct {
    float knots[2][KNOTS][KNOTS][KNOTS][4]; // by octave, z, y, x and channel
    float weights[2][TRN_NOISE_SIDE][4];    // of the four knots around each texel
} lattices;

static uint32_t pack(const float values[4], float steps) {
    static const int SHIFTS[4] = {0, 16, 8, 24};
    uint32_t texel = 0;
    for (int k = 0; k < 4; k++)
        texel |= (uint32_t)trn_clampd(values[k] * steps + 128.5, 1, 255) << SHIFTS[k];
    return texel;
}

// So few knots would not have a mean of 0 by chance.
static void balance(float knots[KNOTS][KNOTS][KNOTS][4], int side) {
    int count = side * side * side;
    for (int k = 0; k < 4; k++) {
        float sum = 0;
        for (int i = 0; i < count; i++)
            sum += knots[i / (side * side)][i / side % side][i % side][k];
        for (int i = 0; i < count; i++)
            knots[i / (side * side)][i / side % side][i % side][k] -= sum / (float)count;
    }
}

static void fill_lattices(lattices *all) {
    uint64_t state = trn_key(0, "flames");
    for (int octave = 0; octave < 2; octave++) {
        for (int i = 0; i < KNOTS * KNOTS * KNOTS * 4; i++)
            all->knots[octave][i / (4 * KNOTS * KNOTS)][i / (4 * KNOTS) % KNOTS][i / 4 % KNOTS][i % 4] =
                trn_next_between(&state, -1, 1);
        balance(all->knots[octave], CELLS << octave);
        int spacing = TRN_NOISE_FEATURE >> octave;
        for (int i = 0; i < TRN_NOISE_SIDE; i++) {
            float t = (float)(i % spacing) / (float)spacing, rest = 1 - t, *weights = all->weights[octave][i];
            weights[0] = rest * rest * rest / 6;
            weights[1] = 2.0f / 3 - t * t * (1 - t / 2);
            weights[2] = 2.0f / 3 - rest * rest * (1 - rest / 2);
            weights[3] = t * t * t / 6;
        }
    }
}

static void add_swirl_octave(const lattices *all, int octave, int y, int z, float row[TRN_NOISE_SIDE][4]) {
    int spacing = TRN_NOISE_FEATURE >> octave, last = (CELLS << octave) - 1;
    float line[KNOTS][4] = {0};
    for (int tap = 0; tap < 16; tap++) {
        float weight = OCTAVE_WEIGHTS[octave] * all->weights[octave][z][tap / 4] * all->weights[octave][y][tap % 4];
        const float(*knots)[4] = all->knots[octave][(z / spacing + tap / 4) & last][(y / spacing + tap % 4) & last];
        for (int x = 0; x <= last; x++)
            for (int k = 0; k < 4; k++)
                line[x][k] += weight * knots[x][k];
    }
    for (int x = 0; x < TRN_NOISE_SIDE; x++)
        for (int tap = 0; tap < 4; tap++)
            for (int k = 0; k < 4; k++)
                row[x][k] += all->weights[octave][x][tap] * line[(x / spacing + tap) & last][k];
}

// The first octave's knots also say where in its cell each billow lies.
static void find_billows(const lattices *all, int y, int z, float row[TRN_NOISE_SIDE][4]) {
    for (int x = 0; x < TRN_NOISE_SIDE; x++)
        row[x][3] = INFINITY;
    for (int near = 0; near < 9 * (CELLS + 2); near++) {
        int cell[3] = {near / 9 - 1, y / TRN_NOISE_FEATURE + near % 3 - 1, z / TRN_NOISE_FEATURE + near / 3 % 3 - 1};
        const float *knot =
            all->knots[0][(cell[2] + CELLS) % CELLS][(cell[1] + CELLS) % CELLS][(cell[0] + CELLS) % CELLS];
        float middle[3];
        for (int k = 0; k < 3; k++)
            middle[k] = (float)cell[k] + 0.5f + 0.45f * knot[k];
        float south = (float)y / TRN_NOISE_FEATURE - middle[1], up = (float)z / TRN_NOISE_FEATURE - middle[2];
        int64_t end = trn_min((int64_t)(cell[0] + 2) * TRN_NOISE_FEATURE, TRN_NOISE_SIDE);
        if (south * south + up * up > 1.2f)
            continue;
        for (int64_t x = trn_max((int64_t)(cell[0] - 1) * TRN_NOISE_FEATURE, 0); x < end; x++) {
            float east = (float)x / TRN_NOISE_FEATURE - middle[0], squared = east * east + south * south + up * up;
            if (squared < row[x][3])
                memcpy(row[x], (float[]){east, south, up, squared}, sizeof row[x]);
        }
    }
}

void trn_fill_flame_noise(const trn_job *job, trn_flame_noise *noise) {
    lattices all;
    if (noise->is_filled)
        return;
    fill_lattices(&all);
#pragma omp parallel for num_threads(job->threads)
    for (int line = 0; line < TRN_NOISE_SIDE * TRN_NOISE_SIDE; line++) {
        int y = line % TRN_NOISE_SIDE, z = line / TRN_NOISE_SIDE;
        float swirls[TRN_NOISE_SIDE][4] = {0}, billows[TRN_NOISE_SIDE][4] = {0};
        for (int octave = 0; octave < 2; octave++)
            add_swirl_octave(&all, octave, y, z, swirls);
        find_billows(&all, y, z, billows);
        for (int x = 0; x < TRN_NOISE_SIDE; x++) {
            noise->swirls[line * TRN_NOISE_SIDE + x] = pack(swirls[x], TRN_SWIRL_STEPS / SPLINE_DEVIATION);
            noise->billows[line * TRN_NOISE_SIDE + x] = pack(billows[x], TRN_BILLOW_STEPS);
        }
    }
    noise->is_filled = true;
}
