// Elementary functions and hashes on vectors, good to about 1e-5 and the same everywhere.
#ifndef TRN_SIMD_FUNCTIONS_H
#define TRN_SIMD_FUNCTIONS_H

#include "simd/simd.h"

// For normal numbers above 0.
V_INLINE vf v_log2(vf x) {
    vi exponent = ((vi)x - 0x3f3504f3) >> 23; // leaves the mantissa between √½ and √2
    vf mantissa = (vf)((vu)x - ((vu)exponent << 23));
    vf t = (mantissa - 1) / (mantissa + 1), square = t * t;
    return v_to_float(exponent) +
           t * (2.88539008f + square * (0.96179669f + square * (0.57707802f + square * 0.41219858f)));
}

V_INLINE vf v_exp2(vf x) {
    x = v_clamp(x, -120, 120);
    vf whole = v_floor(x + 0.5f), t = (x - whole) * 0.69314718f;
    vf series = 1 + t * (1 + t * (0.5f + t * (1.0f / 6 + t * (1.0f / 24 + t * (1.0f / 120)))));
    return (vf)((vu)series + ((vu)v_to_int(whole) << 23));
}

// The angle is in whole turns.
V_INLINE vf v_sin_turns(vf turns) {
    vf half_turns = v_floor(2 * turns + 0.5f), t = (turns - 0.5f * half_turns) * 6.28318531f, square = t * t;
    vf sine = t * (1 - square * (1.0f / 6 - square * (1.0f / 120 - square * (1.0f / 5040 - square * (1.0f / 362880)))));
    return (vf)((vu)sine ^ (vu)v_to_int(half_turns) << 31);
}

// The angle of a slope of 0 or more, in degrees.
V_INLINE vf v_slope_degrees(vf slope) {
    vf t = slope / (1 + v_sqrt(1 + slope * slope)); // each of these two lines halves the angle
    t = t / (1 + v_sqrt(1 + t * t));
    vf square = t * t;
    return 229.183118f * t *
           (1 -
            square * (1.0f / 3 - square * (1.0f / 5 - square * (1.0f / 7 - square * (1.0f / 9 - square * 0.079f)))));
}

V_INLINE vf v_to_srgb(vf linear) {
    linear = v_clamp(linear, 0, 1);
    vf curved = 1.055f * v_exp2(v_log2(v_max(linear, v_all(0.003f))) * (1 / 2.4f)) - 0.055f;
    return v_select(linear < 0.0031308f, 12.92f * linear, curved);
}

// The cubic B-spline's weights of four evenly spaced values, `t` of the way from the second to the third.
V_INLINE void v_spline_weights(vf t, vf weights[4]) {
    vf rest = 1 - t;
    weights[0] = rest * rest * rest * (1.0f / 6);
    weights[1] = 2.0f / 3 - t * t * (1 - 0.5f * t);
    weights[2] = 2.0f / 3 - rest * rest * (1 - 0.5f * rest);
    weights[3] = t * t * t * (1.0f / 6);
}

V_INLINE vf v_dot(const vf a[3], const vf b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

// `product` is neither of the others.
V_INLINE void v_cross(const vf a[3], const vf b[3], vf product[3]) {
    product[0] = a[1] * b[2] - a[2] * b[1];
    product[1] = a[2] * b[0] - a[0] * b[2];
    product[2] = a[0] * b[1] - a[1] * b[0];
}

#define V_PRIME_X 0x8da6b343U
#define V_PRIME_Y 0xd8163841U

// Mixes a sum of x·V_PRIME_X, y·V_PRIME_Y and a key. The high bits of the result are the good ones.
V_INLINE vu v_scramble(vu bits) {
    return (bits ^ bits >> 15) * 0x2c1b3c6dU;
}

V_INLINE vu v_hash(vi x, vi y, uint32_t key) {
    vu bits = v_scramble((vu)x * V_PRIME_X + (vu)y * V_PRIME_Y + key);
    return (bits ^ bits >> 13) * 0x297a2d39U;
}

// Uniform in [0, 1).
V_INLINE vf v_uniform(vu hash) {
    return v_to_float((vi)(hash >> 8)) * 0x1p-24f;
}

// Value noise from 0 to 1, with a knot at each whole x and y.
V_INLINE vf v_value_noise(vf x, vf y, uint32_t key) {
    vi column = v_to_int(v_floor(x)), row = v_to_int(v_floor(y));
    vf u = v_smoothstep(0, 1, x - v_floor(x)), v = v_smoothstep(0, 1, y - v_floor(y));
    vf north = v_mix(v_uniform(v_hash(column, row, key)), v_uniform(v_hash(column + 1, row, key)), u),
       south = v_mix(v_uniform(v_hash(column, row + 1, key)), v_uniform(v_hash(column + 1, row + 1, key)), u);
    return v_mix(north, south, v);
}

#endif
