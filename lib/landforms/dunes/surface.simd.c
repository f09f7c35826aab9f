// Samples the working grid with cubic B-splines, and adds superimposed dunes as phasor noise (Tricard and others 2019):
// a dune's profile as a function of the phase of a sum of local waves, so that crests wind, fork and end.
#include "landforms/dunes/surface.h"
#include "simd/functions.h"

// The waves lie this many of their lengths apart, and turn from the wind by up to this gradient.
static const float WAVES_APART = 1.5f, MOST_TURN = 0.45f;
// The size of their patches, in working cells.
static const float PATCH = 28;
// The share of a small dune's length that its lee takes.
static const float LEE_SHARE = 0.19f;

// Sand of this depth in working cells hides the roughness of the bed.
static const float BURIAL_DEPTH = 0.3f;
// The stoss goes on rising at this gradient where it leans out, so that the brink is the crest.
static const float STOSS_GRADIENT = 0.16f;

typedef struct {
    vi corner;
    vf across[4], down[4];
} spline;

V_INLINE void place_spline(const trn_dune_surface *surface, vf x, vf y, spline *at) {
    x = v_clamp(x, 1, (float)surface->width - 3);
    y = v_clamp(y, 1, (float)surface->rows - 3);
    at->corner = (v_to_int(y) - 1) * surface->width + v_to_int(x) - 1;
    v_spline_weights(x - v_floor(x), at->across);
    v_spline_weights(y - v_floor(y), at->down);
}

static vf sample(const trn_dune_surface *surface, const spline *at, const float *values) {
    int32_t corners[LANES];
    vf sum = v_all(0);
    vi_store(corners, at->corner);
    for (int row = 0; row < 4; row++, values += surface->width) {
        vf a, b, c, d;
        v_gather_pairs(values, corners, &a, &b);
        v_gather_pairs(values + 2, corners, &c, &d);
        sum += at->down[row] * (at->across[0] * a + at->across[1] * b + at->across[2] * c + at->across[3] * d);
    }
    return sum;
}

// The angle of a point, from 0 to 1.
V_INLINE vf turns_of(vf real, vf imaginary) {
    vf turns = v_slope_degrees(v_min(v_abs(imaginary) / (v_abs(real) + 1e-9f), v_all(1e6f))) * (1.0f / 360);
    turns = v_select(real < 0, 0.5f - turns, turns);
    return v_select(imaginary < 0, 1 - turns, turns);
}

// Dunes of length and height 1 about a mean of 0, which face along the wind.
static vf small_dunes(vf x, vf y, vf east, vf south, uint32_t key) {
    x *= 1 / WAVES_APART;
    y *= 1 / WAVES_APART;
    vi column = v_to_int(v_floor(x)), row = v_to_int(v_floor(y));
    vf real = v_all(0), imaginary = v_all(0);
    for (int j = -1; j <= 2; j++) {
        for (int i = -1; i <= 2; i++) {
            vu hash = v_hash(column + i, row + j, key), more = v_scramble(hash + V_PRIME_X);
            vf right = x - v_to_float(column + i) - 0.8f * (v_uniform(hash << 10) - 0.5f),
               down = y - v_to_float(row + j) - 0.8f * (v_uniform(more << 10) - 0.5f);
            vf weight = v_positive(1 - (right * right + down * down) * (1 / (1.6f * 1.6f)));
            vf ahead = right * east + down * south, aside = down * east - right * south;
            vf phase = WAVES_APART * (ahead + MOST_TURN * (2 * v_uniform(more) - 1) * aside) + v_uniform(hash);
            real += weight * weight * v_sin_turns(phase + 0.25f);
            imaginary += weight * weight * v_sin_turns(phase);
        }
    }
    vf phase = turns_of(real, imaginary), up = phase * (1 / (1 - LEE_SHARE));
    vf profile = v_min(up * up * (2 - up), (1 - phase) * (1 / LEE_SHARE));
    vf square = real * real + imaginary * imaginary;
    return (profile - 0.43f) * square / (square + 0.15f);
}

static vf superimposed(const trn_dune_surface *surface, const spline *at, vf x, vf y) {
    vf stoss = sample(surface, at, surface->stoss), sum = v_all(0);
    if (!v_any(stoss > 0))
        return sum;
    vf east = sample(surface, at, surface->wind_east), south = sample(surface, at, surface->wind_south);
    for (int i = 0; i < surface->generations; i++) {
        float per_cell = 1 / surface->small[i].spacing;
        sum += surface->small[i].height * small_dunes(x * per_cell, y * per_cell, east, south, surface->small[i].key);
    }
    // They come in patches.
    vf patch = v_value_noise((0.8f * x + 0.6f * y) / PATCH, (0.8f * y - 0.6f * x) / PATCH, surface->small[0].key);
    return v_where(stoss > 0, stoss * sum * (0.1f + v_smoothstep(0.2f, 0.8f, patch)));
}

// What a ridge that is a parabola in section lacks of being a wedge. The slope across it tells how far off its crest
// is.
static vf crest(const trn_dune_surface *surface, const spline *at) {
    vf xx = sample(surface, at, surface->convexity[0]), yy = sample(surface, at, surface->convexity[1]),
       xy = sample(surface, at, surface->convexity[2]);
    vf east = sample(surface, at, surface->falls[0]), south = sample(surface, at, surface->falls[1]);
    vf spread = v_sqrt(0.25f * (xx - yy) * (xx - yy) + xy * xy) + 1e-6f, least = 0.5f * (xx + yy) - spread,
       most = v_max(least + 2 * spread, v_all(1e-6f));
    vf across = ((xx - least) * east * east + 2 * xy * east * south + (yy - least) * south * south) / (2 * spread);
    // A summit is as round along as across, and becomes a cone.
    vf roundness = v_positive(least) / most;
    vf slope = v_sqrt(v_positive(v_mix(across, east * east + south * south, roundness * roundness)));
    vf lack = v_positive(most * surface->crest_width - slope);
    return lack * lack / (2 * most) * v_smoothstep(0, 0.5f, most / (most + v_positive(-least)) - 0.4f);
}

static void depths(const trn_dune_surface *surface, int32_t row, int32_t count, const float *bed, float *made) {
    for (int32_t i = 0; i < count; i += LANES) {
        vf x = surface->left + surface->step_x * v_to_float(vi_ramp() + i),
           y = v_all(surface->top + surface->step_y * (float)row);
        spline at;
        place_spline(surface, x, y, &at);
        vf east = sample(surface, &at, surface->lean_east), south = sample(surface, &at, surface->lean_south);
        vf small = surface->generations ? superimposed(surface, &at, x, y) : v_all(0);
        vf sheet = sample(surface, &at, surface->sheet);
        place_spline(surface, x - east, y - south, &at);
        vf sand = sample(surface, &at, surface->sand);
        // Deep sand has a surface of its own, and thin sand lies in the hollows of the bed.
        vf hollow = sample(surface, &at, surface->bed) - v_load_some(bed + i, count - i, 0) / surface->cell;
        vf depth = sand +
                   v_smoothstep(0, BURIAL_DEPTH, sand) *
                       (hollow + STOSS_GRADIENT * v_sqrt(east * east + south * south + 1) - STOSS_GRADIENT) +
                   small;
        if (surface->crest_width > 0) {
            // An edge is lower than the sand under it, since a ridge of rock needs none.
            vf edge = crest(surface, &at);
            depth += edge * sand / v_sqrt(edge * edge + sand * sand + 1e-6f);
        }
        v_store_some(made + i, surface->cell * (sheet + v_positive(depth - surface->film)), count - i);
    }
}

TRN_DEFINE_KERNELS(trn_dune_surface_kernels) = {depths};
