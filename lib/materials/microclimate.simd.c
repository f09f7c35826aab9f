// Temperature (°C) and moisture (0 to 1) for rows of a patch. A ring of samples gives the broad slope and the
// topographic position: the mean rise to the ground around. Slopes in the sun are warm and dry, and hollows damp.
// Streams and lakes are spread to their banks by a dilation with a parabola, first along rows and then along columns.
#include "materials/microclimate.h"
#include "simd/functions.h"

// Dampness runs from -1, the climate's dry ground, to 1, its damp ground. These add to it: a slope that stands upright
// with its back to the sun, a mean rise of 1 to the ground around, the sine of the slope, and the noise.
static const float SHADE_DAMPNESS = 1.6f, HOLLOW_DAMPNESS = 4.2f, SLOPE_DAMPNESS = -0.1f, NOISE_DAMPNESS = 0.65f;
// Water stands on ground whose sine of slope is below this, and adds so much dampness on the level.
static const float LEVEL_SINE = 0.12f, LEVEL_DAMPNESS = 0.2f;
// Their sum is bent toward this bound, so that the driest and dampest ground still varies.
static const float DAMPNESS_GAIN = 1.12f;
// Where the noise is -1, banks lose this much of their strength and are narrower.
static const float BANK_NARROWING = 0.45f;
// Banks are half as wet at this sine of slope.
static const float BANK_SINE = 0.3f;
// °C for a slope that stands upright in the sun, and for a unit of noise.
static const float SUN_WARMING = 2.2f, NOISE_WARMING = -0.4f;

// The bounds of level ground's temperature.
static const float COLDEST = -70, WARMEST = 40;

static bool may_exceed(trn_coding coding, const void *samples, int64_t count, float value) {
    if (coding.depth != 16 || count < LANES)
        return true;
    const uint16_t *codes = samples;
    // The last vector overlaps the one before it.
    vf highest = v_to_float(v_load_u16(codes + count - LANES));
    for (int64_t i = 0; i + LANES < count; i += LANES)
        highest = v_max(v_to_float(v_load_u16(codes + i)), highest);
    // A code less, so that rounding hides none.
    return v_any(highest > (float)((value - coding.offset) / coding.scale - 1));
}

static void add_water(const float values[TRN_BANK_W], float dry, float wet, float banks[TRN_BANK_W]) {
    for (int at = 0; at < TRN_BANK_W; at += LANES) {
        vf value = v_load(values + at);
        v_store(banks + at, v_max(v_where(value > dry, v_smoothstep(dry, wet, value)), v_load(banks + at)));
    }
}

enum { ROW_VECTORS = TRN_PATCH_W / LANES };

// What a bank loses over each number of columns from -TRN_BANK_W on.
static void fill_fades(const trn_local_climate *climate, float fades[2 * TRN_BANK_W]) {
    for (int at = 0; at < 2 * TRN_BANK_W; at += LANES) {
        vf steps = v_abs(v_to_float(vi_ramp() + (at - TRN_BANK_W)));
        v_store(fades + at,
                v_select(steps > (float)climate->bank_x, v_all(INFINITY), climate->bank_fade_x * (steps * steps)));
    }
}

// Only a cell that is wetter than a neighbour can be the wettest for any other, and those are few.
V_INLINE void spread_along(const float strengths[TRN_BANK_W], const float fades[2 * TRN_BANK_W],
                           vf along[ROW_VECTORS]) {
    float padded[TRN_BANK_W + 2];
    padded[0] = padded[TRN_BANK_W + 1] = 0;
    memcpy(padded + 1, strengths, TRN_BANK_W * sizeof(float));
    V_UNROLL for (int x = 0; x < TRN_PATCH_W; x += LANES) along[x / LANES] = v_load(strengths + TRN_WIDEST_BANK + x);
    for (int at = 0; at < TRN_BANK_W; at += LANES) {
        vi stands_out = v_load(strengths + at) > v_min(v_load(padded + at), v_load(padded + at + 2));
        for (unsigned lanes = v_bits(stands_out); lanes; lanes &= lanes - 1) {
            const int source = at + __builtin_ctz(lanes);
            const float *fade = fades + TRN_BANK_W + TRN_WIDEST_BANK - source;
            V_UNROLL
            for (int x = 0; x < TRN_PATCH_W; x += LANES)
                along[x / LANES] = v_max(strengths[source] - v_load(fade + x), along[x / LANES]);
        }
    }
}

// Spreads each row of water along itself, and then into the patch's rows that it reaches.
static void spread_banks(const trn_local_climate *climate, const trn_bank_rows *banks, int rows,
                         vf spread[TRN_PATCH_H][ROW_VECTORS]) {
    float fades[2 * TRN_BANK_W];
    fill_fades(climate, fades);
    for (int i = 0; i < banks->count; i++) {
        vf along[ROW_VECTORS];
        spread_along(banks->strengths[i], fades, along);
        int source = banks->rows[i], last = (int)trn_min(source + climate->bank_y, rows - 1);
        for (int row = (int)trn_max(source - climate->bank_y, 0); row <= last; row++) {
            float fade = climate->bank_fade_y * (float)((row - source) * (row - source));
            V_UNROLL
            for (int k = 0; k < ROW_VECTORS; k++)
                spread[row][k] = v_max(along[k] - fade, spread[row][k]);
        }
    }
}

typedef struct {
    vf hollow; // the mean rise
    vf sine;   // of the slope
    vf shade;  // the part of that which falls away from the sun
} relief;

// With `fills_voids`, a sample that is void or off the map mirrors its opposite, as on an even slope.
V_INLINE relief relief_at(const trn_local_climate *climate, const float *heights, int64_t stride, bool fills_voids) {
    vf here = v_load(heights), hollow = v_all(0), east = v_all(0), south = v_all(0);
    V_UNROLL
    for (int pair = 0; pair < TRN_RELIEF_PAIRS; pair++) {
        const trn_relief_sample *sample = &climate->relief[pair];
        int64_t offset = sample->down * stride + sample->right;
        vf ahead = v_load(heights + offset) - here, behind = v_load(heights - offset) - here;
        if (fills_voids) {
            ahead = v_select(v_is_void(ahead), v_where(~v_is_void(behind), 0 - behind), ahead);
            behind = v_select(v_is_void(behind), 0 - ahead, behind);
        }
        hollow += (ahead + behind) * sample->hollow;
        east += (ahead - behind) * sample->east;
        south += (ahead - behind) * sample->south;
    }
    vf squared = east * east + south * south, cosine = 1 / v_sqrt(1 + squared);
    return (relief){hollow, v_sqrt(squared) * cosine,
                    (east * climate->to_sun[0] + south * climate->to_sun[1]) * cosine};
}

V_INLINE vf moisture_of(const trn_climate_facts *facts, relief ground, vf noise, vf bank) {
    vf dampness = SHADE_DAMPNESS * ground.shade + HOLLOW_DAMPNESS * ground.hollow + SLOPE_DAMPNESS * ground.sine +
                  LEVEL_DAMPNESS * v_smoothstep(LEVEL_SINE, 0, ground.sine) + NOISE_DAMPNESS * noise;
    dampness = v_clamp(DAMPNESS_GAIN * dampness / v_sqrt(1 + dampness * dampness), -1, 1);
    float usual = facts->moisture.usual;
    vf moisture = usual + dampness * v_select(dampness > 0, v_all(facts->moisture.damp - usual),
                                              v_all(usual - facts->moisture.dry));
    bank = v_positive(bank - BANK_NARROWING * v_clamp(0.5f - noise, 0, 1) * v_sqrt(1 - bank));
    vf steepness = ground.sine * (1 / BANK_SINE);
    return v_mix(moisture, v_all(facts->moisture.bank), bank * bank / (1 + steepness * steepness));
}

static void work(const trn_local_climate *climate, const float *heights, int64_t stride, int rows,
                 const trn_bank_rows *banks, const float *noise, float *temperature, float *moisture) {
    vf spread[TRN_PATCH_H][ROW_VECTORS] = {0};
    spread_banks(climate, banks, rows, spread);
    for (int at = 0; at < rows * TRN_PATCH_W; at += LANES) {
        int row = at / TRN_PATCH_W, column = at % TRN_PATCH_W;
        const float *here = heights + row * stride + column;
        relief ground = relief_at(climate, here, stride, false);
        if (v_any(v_is_void(ground.hollow)))
            ground = relief_at(climate, here, stride, true);
        vf height = v_load(here), broad = v_load(noise + at), bank = spread[row][column / LANES];
        vf level =
            v_clamp(climate->temperature - climate->lapse * v_positive(height - climate->foot), COLDEST, WARMEST);
        v_store(temperature + at,
                v_select(v_is_void(height), height, level - SUN_WARMING * ground.shade + NOISE_WARMING * broad));
        v_store(moisture + at, v_select(v_is_void(height), height, moisture_of(climate->facts, ground, broad, bank)));
    }
}

TRN_DEFINE_KERNELS(trn_climate_kernels) = {may_exceed, add_water, work};
