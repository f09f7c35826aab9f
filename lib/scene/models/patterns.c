// The patterns that are a function of the place: u runs right and v down, each from 0 to 1.
#include "scene/models/patterns.h"

#include "core/maths.h"
#include "core/random.h"

static float random_at(int seed, int64_t x, int64_t y) {
    return 2 * (float)trn_uniform(trn_hash_position((uint64_t)seed, x, y)) - 1;
}

float trn_tiling_noise(int seed, float u, float v, int across, int down) {
    float x = u * (float)across, y = v * (float)down, sum = 0;
    int64_t column = (int64_t)floorf(x), row = (int64_t)floorf(y);
    float right = (float)trn_smoothstep(0, 1, x - (float)column), below = (float)trn_smoothstep(0, 1, y - (float)row);
    for (int k = 0; k < 4; k++)
        sum += (k % 2 ? right : 1 - right) * (k / 2 ? below : 1 - below) *
               random_at(seed, trn_modulo(column + k % 2, across), trn_modulo(row + k / 2, down));
    return sum;
}

float trn_mottling(int seed, float u, float v) {
    return 0.45f * trn_tiling_noise(seed, u, v, 5, 5) + 0.35f * trn_tiling_noise(seed + 1, u, v, 13, 13) +
           0.3f * trn_tiling_noise(seed + 2, u, v, 37, 37) + 0.3f * trn_tiling_noise(seed + 3, u, v, 110, 110);
}

static float fraction(float x) {
    return x - floorf(x);
}

static trn_texel tinted(float tint) {
    return (trn_texel){tint, .opacity = 1};
}

static trn_texel fixed(float red, float green, float blue) {
    return (trn_texel){0, {red, green, blue}, 1};
}

// Furrows follow the lines where stretched noise is zero.
static trn_texel bark(float u, float v) {
    float furrow = fabsf(trn_tiling_noise(1, u + 0.012f * trn_tiling_noise(2, u, v, 12, 22), v, 18, 4) +
                         0.3f * trn_tiling_noise(3, u, v, 40, 14));
    return tinted(0.6f + 0.52f * (float)trn_smoothstep(0, 0.35, furrow) + 0.16f * trn_mottling(4, u, v));
}

static trn_texel ribs(float u, float v) {
    float from_crest = fabsf(fraction(8 * u) - 0.5f);
    if (from_crest < 0.07f && fraction(24 * v) < 0.3f)
        return fixed(0.72f, 0.68f, 0.55f);
    return tinted(1.18f - 1.9f * from_crest * from_crest + 0.08f * trn_mottling(8, u, v));
}

static trn_texel end_grain(float u, float v) {
    float out = 2 * (float)trn_length(u - 0.5f, v - 0.5f),
          grain = fraction(13 * out + 0.5f * trn_tiling_noise(12, u, v, 6, 6));
    float tint = 0.98f + 0.1f * out - 0.2f * grain * grain + 0.07f * trn_mottling(13, u, v);
    return tinted(out > 0.9f ? 0.4f * tint : tint);
}

static trn_texel stone(float u, float v) {
    float seam = fabsf(trn_tiling_noise(17, u + 0.03f * trn_mottling(18, u, v), v, 3, 5)),
          crack = (float)(trn_smoothstep(0.03, 0, seam) * trn_smoothstep(-0.1, 0.5, trn_tiling_noise(22, u, v, 4, 4))),
          lichen = 0.5f * (float)trn_smoothstep(0.42, 0.58, trn_mottling(23, u, v));
    float tint = 1 + 0.22f * trn_mottling(27, u, v) + 0.06f * trn_tiling_noise(31, u, v, 2, 19) - 0.35f * crack;
    return (trn_texel){tint * (1 - lichen), {0.6f * lichen, 0.61f * lichen, 0.5f * lichen}, 1};
}

void trn_draw_pattern(trn_pattern pattern, trn_texel *texels) {
    static trn_texel (*const functions[TRN_DOOR_PATTERN])(float, float) = {
        [TRN_BARK_PATTERN] = bark, [TRN_RIB_PATTERN] = ribs, [TRN_END_GRAIN] = end_grain, [TRN_STONE_PATTERN] = stone};
    for (int y = 0; y < TRN_PATTERN_SIDE; y++)
        for (int x = 0; x < TRN_PATTERN_SIDE; x++)
            *texels++ = functions[pattern](((float)x + 0.5f) / TRN_PATTERN_SIDE, ((float)y + 0.5f) / TRN_PATTERN_SIDE);
}
