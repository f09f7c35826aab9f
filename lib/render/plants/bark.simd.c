// The relief and tone of bark. Its plates are Voronoi cells that are stretched along the limb, each with a tilt and a
// shade of its own. The furrows between them swell and close, and those across the grain are slighter. Smaller cells
// make the flakes, and rings and ribs are waves. The pattern repeats, a metre wide and BARK_LENGTH long.
#include "render/plants/bark.h"
#include "render/plants/shade.h"

// A value for each trn_bark, as v_lookup8 wants them.
#define BY_KIND(...) \
    { __VA_ARGS__, __VA_ARGS__ }
_Static_assert(TRN_BARK_KINDS == 8, "a table has eight values");

// Cells around the pattern and along it, and then half the grooves' widths in metres and their depths as shares of the
// relief. The kinds are: furrowed, smooth, papery, plated, scaly, ringed, ribbed and none.
typedef struct {
    float around[16], along[16], width[16], depth[16];
} grooves;

static const grooves FURROWS = {BY_KIND(21, 5, 7, 15, 30, 50, 8, 24), BY_KIND(12, 16, 9, 19, 75, 30, 8, 4),
                                BY_KIND(0.021f, 0.06f, 0.01f, 0.02f, 0.008f, 0.003f, 0.01f, 0.005f),
                                BY_KIND(0.9f, 0.13f, 0, 0.85f, 0.5f, 0.25f, 0, 0.65f)};
static const grooves CRACKS = {BY_KIND(52, 14, 9, 44, 70, 6, 8, 110), BY_KIND(100, 230, 190, 105, 210, 170, 60, 12),
                               BY_KIND(0.005f, 0.005f, 0.004f, 0.005f, 0.003f, 0.004f, 0.004f, 0.003f),
                               BY_KIND(0.25f, 0.1f, 0.03f, 0.24f, 0.2f, 0.15f, 0, 0.2f)};
// Metres from the cracks to the ridges, and how much of it moss and lichen may cover.
static const float RELIEF[16] = BY_KIND(0.016f, 0.011f, 0.005f, 0.014f, 0.007f, 0.009f, 0.03f, 0.006f);
static const float LICHEN[16] = BY_KIND(0.8f, 1, 0.15f, 0.45f, 0.7f, 0.3f, 0, 0.5f);
// How much its tone varies in broad stains.
static const float STAINS[16] = BY_KIND(0.4f, 0.8f, 0.3f, 0.45f, 0.5f, 0.35f, 0.2f, 0.6f);
// Plates that have lately flaked are redder, and those that have weathered are greyer.
static const float FRESH_TONE[3] = {1.25f, 0.9f, 0.65f};
static const float LICHEN_TONE[3] = {1.05f, 1.38f, 1.1f};
static const float RINGS_A_METRE = 9;
// How much plates tilt, in their depths for each metre.
static const float PLATE_TILT = 40;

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

// The two nearest of some scattered points, as offsets to them in cells.
typedef struct {
    vf offsets[2][2], squared[2];
    vf shade; // of the nearest, from -0.5 to 0.5
} nearest_points;

V_INLINE void consider(vf right, vf down, vf shade, nearest_points *found) {
    const vf offset[2] = {right, down}, squared = right * right + down * down;
    vi is_first = squared < found->squared[0], is_second = squared < found->squared[1];
    V_UNROLL for (int k = 0; k < 2; k++) {
        found->offsets[1][k] =
            v_select(is_first, found->offsets[0][k], v_select(is_second, offset[k], found->offsets[1][k]));
        found->offsets[0][k] = v_select(is_first, offset[k], found->offsets[0][k]);
    }
    found->squared[1] = v_min(found->squared[1], v_max(found->squared[0], squared));
    found->squared[0] = v_min(found->squared[0], squared);
    found->shade = v_select(is_first, shade, found->shade);
}

V_INLINE vu wrapped(vf index, vf count) {
    return (vu)v_to_int(index + v_where(index < 0, count) - v_where(index >= count, count));
}

// Returns the shade of the cell. `shown` fades the grooves, and `swell` is a factor of their width.
static vf cut_grooves(const grooves *how, vu kind, const vf place[2], vf shown, vf swell, noise_sample *relief) {
    vf columns = v_lookup8(how->around, kind), rows = v_lookup8(how->along, kind);
    vf x = (place[0] - v_floor(place[0])) * columns, y = (place[1] - v_floor(place[1])) * rows;
    nearest_points found = {.squared = {v_all(9), v_all(9)}};
    for (int down = -1; down <= 1; down++) {
        for (int right = -1; right <= 1; right++) {
            vf column = v_floor(x) + (float)right, row = v_floor(y) + (float)down;
            vi bits = (vi)v_hash((vi)wrapped(column, columns), (vi)wrapped(row, rows), 4);
            consider(column + byte_of(bits, 3) - x, row + byte_of(bits, 2) - y, byte_of(bits, 1) - 0.5f, &found);
        }
    }
    // The gradient by metres of half the difference between the squared distances, which is 0 on the border.
    const vf gradient[2] = {(found.offsets[0][0] - found.offsets[1][0]) * columns,
                            (found.offsets[0][1] - found.offsets[1][1]) * rows * (1.0f / BARK_LENGTH)};
    vf steepness = v_sqrt(gradient[0] * gradient[0] + gradient[1] * gradient[1] + 1e-9f);
    vf lengthwise = gradient[0] * gradient[0] / (steepness * steepness);
    vf per_width = 1 / (v_lookup8(how->width, kind) * swell * (0.55f + 0.45f * lengthwise) * steepness);
    vf deepest = shown * v_lookup8(how->depth, kind), depth = deepest * v_min(0.3f + 0.6f * swell, v_all(1));
    vf within = v_positive(1 - 0.5f * (found.squared[1] - found.squared[0]) * per_width);
    relief->value -= depth * within * (0.4f + 0.6f * within);
    vf wall = v_where(within > 0, (0.4f + 1.2f * within) * depth * per_width);
    V_UNROLL for (int k = 0; k < 2; k++) {
        vf luck = (7 + 12 * (float)k) * (found.shade + 1);
        relief->slope[k] += wall * gradient[k] + PLATE_TILT * deepest * (luck - v_floor(luck) - 0.5f);
    }
    return found.shade * deepest * (1 - within);
}

// A birch has dark dashes across it, and black scars.
V_INLINE vf papery_tone(const vf place[2], vf rough, vf footprint) {
    vf marks = wrapped_noise(place[0], place[1], v_all(9), v_all(190), 5).value;
    vf patches = wrapped_noise(place[0], place[1], v_all(7), v_all(9), 6).value;
    vf dashes = v_mix(v_all(0.12f), v_smoothstep(0.24f, 0.33f, marks), detail_fade(footprint, 0.05f));
    return (1 - 0.7f * dashes) *
           (1 - 0.92f * v_smoothstep(0.17f, 0.26f, 0.7f * patches + 0.45f * marks + 0.3f * rough));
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
    noise_sample fibres = wrapped_noise(u, v, v_all(17), v_all(23), 7);
    noise_sample fine = wrapped_noise(u, v, v_all(130), v_all(330), 3), relief = {v_all(1)};
    vf shown = detail_fade(footprint, 0.07f), grain = detail_fade(footprint, 0.02f);
    const vf place[2] = {u + 0.022f * rough.value + 0.035f * broad.value + 0.007f * grain * fine.value,
                         v + 0.007f * rough.value + 0.002f * grain * fine.value};
    vf swell = v_max(1 + 1.7f * fibres.value + 0.9f * rough.value, v_all(0.2f));
    vf plates = cut_grooves(&FURROWS, (vu)kind, place, v_all(1), swell, &relief);
    if (v_any(grain > 0))
        plates += v_where(grain > 0, 2.6f * cut_grooves(&CRACKS, (vu)kind, place, grain, 1 - rough.value, &relief));
    cut_waves(kind == TRN_RINGED_BARK, BARK_LENGTH * place[1] + 0.05f * broad.value, RINGS_A_METRE, 1, &relief);
    cut_waves(kind == TRN_RIBBED_BARK, u, TRN_BARK_RIBS, 0, &relief);
    bark_sample own = {.height = v_clamp(relief.value, 0, 1)};
    vf metres = shown * v_lookup8(RELIEF, (vu)kind);
    V_UNROLL for (int k = 0; k < 2; k++) {
        vf roughness = 0.5f * fibres.slope[k] + 0.3f * rough.slope[k] + 0.16f * grain * fine.slope[k];
        own.slope[k] = v_clamp(metres * (relief.slope[k] + roughness), -1.3f, 1.3f);
    }
    vf tone = 1 + shown * (own.height - 0.8f + 0.35f * rough.value) + 0.45f * grain * fine.value;
    if (v_any(kind == TRN_PAPERY_BARK))
        tone *= v_select(kind == TRN_PAPERY_BARK, 0.87f * papery_tone(place, rough.value, footprint), v_all(1));
    tone = v_max(tone, v_all(0.1f)) * (1 + v_lookup8(STAINS, (vu)kind) * (broad.value - 0.6f * fibres.value));
    vf patches = v_smoothstep(0.14f, 0.28f, broad.value + 0.5f * rough.value + 0.4f * grain * fine.value);
    vf lichen = v_lookup8(LICHEN, (vu)kind) * own.height * patches;
    EACH(k) own.tone[k] = tone * (1 + 0.6f * shown * plates * FRESH_TONE[k]) * (1 + lichen * (LICHEN_TONE[k] - 1));
    return own;
}
