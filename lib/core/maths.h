// Arithmetic that gives the same bits everywhere. The C library's sin, exp and log do not, so results never use them;
// its sqrt, floor, fmod, frexp and ldexp are exact and stay in use.
#ifndef TRN_CORE_MATHS_H
#define TRN_CORE_MATHS_H

#include <math.h>
#include <stdint.h>

#define TRN_PI 3.14159265358979323846
#define TRN_GRAVITY 9.81f // m/s²

// Angles are in degrees, which reduce exactly.
double trn_sin(double degrees);
double trn_cos(double degrees);
double trn_tan(double degrees);
double trn_atan2(double y, double x);
double trn_exp2(double x);
double trn_log2(double x);
// For base > 0.
double trn_pow(double base, double exponent);

static inline int64_t trn_min(int64_t a, int64_t b) {
    return a < b ? a : b;
}
static inline int64_t trn_max(int64_t a, int64_t b) {
    return a > b ? a : b;
}
static inline int64_t trn_clamp(int64_t x, int64_t low, int64_t high) {
    return trn_min(trn_max(x, low), high);
}

// Division and remainder that keep their pattern across zero, as world coordinates need.
static inline int64_t trn_floor_div(int64_t a, int64_t b) {
    return a / b - (a % b < 0);
}
static inline int64_t trn_ceil_div(int64_t a, int64_t b) {
    return -trn_floor_div(-a, b);
}
static inline int64_t trn_modulo(int64_t a, int64_t b) {
    return a - b * trn_floor_div(a, b);
}
static inline int64_t trn_round_up(int64_t a, int64_t b) {
    return b * trn_ceil_div(a, b);
}

// Unlike fmin and fmax these inline. With a NaN they give their second argument.
static inline float trn_minf(float a, float b) {
    return a < b ? a : b;
}
static inline float trn_maxf(float a, float b) {
    return a > b ? a : b;
}

static inline double trn_clampd(double x, double low, double high) {
    return x > low ? (x < high ? x : high) : low;
}

static inline double trn_smoothstep(double from, double to, double x) {
    double t = trn_clampd((x - from) / (to - from), 0, 1);
    return t * t * (3 - 2 * t);
}

static inline double trn_length(double east, double south) {
    return sqrt(east * east + south * south);
}

// Parameters use NaN for "auto".
static inline double trn_or(double value, double otherwise) {
    return isnan(value) ? otherwise : value;
}

// Catmull-Rom's weights of four evenly spaced values, for a point that is `t` of the way from the second to the third.
static inline void trn_cubic_weights(float t, float weights[4]) {
    float rest = 1 - t;
    weights[0] = -0.5f * t * rest * rest;
    weights[1] = rest * (1 + t - 1.5f * t * t);
    weights[2] = t * (1 + rest - 1.5f * rest * rest);
    weights[3] = -0.5f * rest * t * t;
}

#endif
