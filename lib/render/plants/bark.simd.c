// The relief and tone of bark. Furrows are the zero contours of noise that is stretched along the limb, and cracks
// those of noise that is stretched around it. Rings and ribs are waves. The pattern repeats, a metre wide and
// BARK_LENGTH long.
#include "render/plants/bark.h"
#include "render/plants/shade.h"

// A value for each trn_bark, as v_lookup8 wants them.
#define BY_KIND(...) \
    { __VA_ARGS__, __VA_ARGS__ }
_Static_assert(TRN_BARK_KINDS == 8, "a table has eight values");

// Knots of the noise around the pattern and along it, and then the grooves' widths in units of the noise and their
// depths as shares of the relief. The kinds are: furrowed, smooth, papery, plated, scaly, ringed, ribbed and none.
typedef struct {
    float around[16], along[16], width[16], depth[16];
} grooves;

static const grooves FURROWS = {BY_KIND(26, 9, 7, 13, 30, 50, 8, 34), BY_KIND(15, 14, 9, 15, 70, 30, 8, 5),
                                BY_KIND(0.24f, 0.3f, 0.1f, 0.11f, 0.13f, 0.12f, 0.2f, 0.06f),
                                BY_KIND(0.85f, 0.08f, 0, 0.85f, 0.5f, 0.25f, 0, 0.7f)};
static const grooves CRACKS = {BY_KIND(17, 7, 9, 9, 24, 3, 8, 90), BY_KIND(56, 150, 190, 46, 130, 170, 60, 12),
                               BY_KIND(0.06f, 0.1f, 0.1f, 0.06f, 0.12f, 0.1f, 0.1f, 0.3f),
                               BY_KIND(0.3f, 0.07f, 0.03f, 0.36f, 0.4f, 0.15f, 0, 0.2f)};
// Metres from the cracks to the ridges, and how much of it moss and lichen may cover.
static const float RELIEF[16] = BY_KIND(0.016f, 0.008f, 0.005f, 0.011f, 0.005f, 0.009f, 0.03f, 0.005f);
static const float LICHEN[16] = BY_KIND(0.8f, 1, 0.15f, 0.3f, 0.7f, 0.3f, 0, 0.5f);
static const float LICHEN_TONE[3] = {1.15f, 1.42f, 1.12f};
static const float RINGS_A_METRE = 9;

// `u` and `v` are shares of the pattern. The slopes are by metres.
static noise_sample wrapped_noise(vf u, vf v, vf columns, vf rows, uint32_t key) {
    vf x = (u - v_floor(u)) * columns, y = (v - v_floor(v)) * rows, corners[4];
    vf column = v_floor(x), row = v_floor(y), right = x - column, down = y - row;
    V_UNROLL for (int k = 0; k < 4; k++) {
        vf own_column = column + (float)(k & 1), own_row = row + (float)(k >> 1);
        corners[k] = lattice_value((vu)v_to_int(v_where(own_column < columns, own_column)) * V_PRIME_X +
                                   (vu)v_to_int(v_where(own_row < rows, own_row)) * V_PRIME_Y + key);
    }
    vf across = v_smoothstep(0, 1, right), along = v_smoothstep(0, 1, down);
    vf upper = v_mix(corners[0], corners[1], across), lower = v_mix(corners[2], corners[3], across);
    vf rise = v_mix(corners[1] - corners[0], corners[3] - corners[2], along);
    return (noise_sample){v_mix(upper, lower, along),
                          {6 * right * (1 - right) * rise * columns,
                           6 * down * (1 - down) * (lower - upper) * rows * (1.0f / BARK_LENGTH)}};
}

// Returns the noise.
V_INLINE vf cut_grooves(const grooves *how, vu kind, vf u, vf v, uint32_t key, noise_sample *relief) {
    noise_sample noise = wrapped_noise(u, v, v_lookup8(how->around, kind), v_lookup8(how->along, kind), key);
    vf per_width = 1 / v_lookup8(how->width, kind), depth = v_lookup8(how->depth, kind);
    vf within = v_positive(1 - v_abs(noise.value) * per_width);
    vf steepness = 2 * within * depth * v_select(noise.value < 0, -per_width, per_width);
    relief->value -= depth * within * within;
    V_UNROLL for (int k = 0; k < 2; k++) relief->slope[k] += steepness * noise.slope[k];
    return noise.value;
}

// Sharp grooves between round ridges, `count` to a metre along `axis`.
V_INLINE void cut_waves(vi where, vf metres, float count, int axis, noise_sample *relief) {
    vf within = 2 * (metres * count - v_floor(metres * count)) - 1;
    relief->value -= v_where(where, 0.7f * within * within * within * within);
    relief->slope[axis] -= v_where(where, 3 * count * within * within * within);
}

bark_sample trn_bark_at(vi kind, vf around, vf along, vf footprint) {
    vf u = v_clamp(around, -1e4f, 1e4f) + 0.0f, v = v_clamp(along, -1e4f, 1e4f) * (1.0f / BARK_LENGTH) + 0.0f;
    noise_sample broad = wrapped_noise(u, v, v_all(5), v_all(11), 1);
    noise_sample rough = wrapped_noise(u, v, v_all(31), v_all(90), 2);
    noise_sample fine = wrapped_noise(u, v, v_all(130), v_all(330), 3), relief = {v_all(1)};
    vf shown = detail_fade(footprint, 0.07f), grain = detail_fade(footprint, 0.014f);
    vf warped_u = u + 0.016f * rough.value + 0.03f * broad.value + 0.004f * grain * fine.value;
    vf warped_v = v + 0.003f * rough.value;
    vf plates = cut_grooves(&FURROWS, (vu)kind, warped_u, warped_v, 4, &relief);
    vf marks = cut_grooves(&CRACKS, (vu)kind, warped_u, warped_v, 5, &relief);
    cut_waves(kind == TRN_RINGED_BARK, BARK_LENGTH * warped_v + 0.05f * broad.value, RINGS_A_METRE, 1, &relief);
    cut_waves(kind == TRN_RIBBED_BARK, u, TRN_BARK_RIBS, 0, &relief);
    bark_sample own = {.height = v_clamp(relief.value, 0, 1)};
    vf metres = shown * v_lookup8(RELIEF, (vu)kind);
    V_UNROLL for (int k = 0; k < 2; k++) own.slope[k] =
        v_clamp(metres * (relief.slope[k] + 0.22f * rough.slope[k] + 0.14f * grain * fine.slope[k]), -1.3f, 1.3f);
    vf tone =
        1 + shown * (1.05f * own.height - 0.86f + 0.3f * rough.value + 0.3f * plates) + 0.45f * grain * fine.value;
    // A birch has dark dashes across it, and black scars.
    vf dashes = v_mix(v_all(0.12f), v_smoothstep(0.24f, 0.33f, marks), detail_fade(footprint, 0.05f));
    vf scars = v_smoothstep(0.17f, 0.26f, 0.7f * plates + 0.45f * marks + 0.3f * rough.value);
    tone *= v_select(kind == TRN_PAPERY_BARK, 1.15f * (1 - 0.7f * dashes) * (1 - 0.92f * scars), v_all(1));
    vf lichen = v_lookup8(LICHEN, (vu)kind) * own.height * v_smoothstep(0.05f, 0.3f, broad.value + 0.4f * rough.value);
    EACH(k) own.tone[k] = v_max(tone, v_all(0.08f)) * (1 + 0.35f * broad.value) * (1 + lichen * (LICHEN_TONE[k] - 1));
    return own;
}
