// Vectors of the native width, for *.simd.c alone. Every operation here gives the same bits in a lane on every
// instruction set, so a kernel's result must never depend on which cells share a vector.
#ifndef TRN_SIMD_SIMD_H
#define TRN_SIMD_SIMD_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined(TRN_ISA_avx512)
#define LANES 16
#define X86(name) _mm512_##name
#elif defined(TRN_ISA_avx2)
#define LANES 8
#define X86(name) _mm256_##name
#else
#define LANES 4
#ifdef __SSE2__
#define X86(name) _mm_##name
#endif
#endif

#if LANES > 4 && defined(__clang__)
#include <immintrin.h>
#elif LANES > 4
// gcc takes half a second to read all of immintrin.h, which would be a quarter of the whole build.
#define _IMMINTRIN_H_INCLUDED
#include <smmintrin.h>
// clang-format off
#include <avxintrin.h>
#include <avx2intrin.h>
#if LANES == 16
#include <avx512fintrin.h>
#include <avx512dqintrin.h>
#endif
// clang-format on
#elif defined(X86)
#include <emmintrin.h>
#endif

#define V_INLINE static inline __attribute__((always_inline))
#define V_UNROLL _Pragma("GCC unroll 16")

typedef float vf __attribute__((vector_size(4 * LANES)));
typedef double vd __attribute__((vector_size(8 * LANES)));
typedef int32_t vi __attribute__((vector_size(4 * LANES))); // also masks: all ones or all zeros
typedef uint32_t vu __attribute__((vector_size(4 * LANES)));
typedef uint16_t vu16 __attribute__((vector_size(2 * LANES)));
typedef uint8_t vu8 __attribute__((vector_size(LANES)));
typedef float v4 __attribute__((vector_size(16))); // four floats on every instruction set

V_INLINE vf v_all(float x) {
    return x - (vf){0};
}
V_INLINE vi vi_all(int32_t x) {
    return x + (vi){0};
}
V_INLINE vf v_load(const float *from) {
    vf v;
    memcpy(&v, from, sizeof v);
    return v;
}
V_INLINE vi vi_load(const void *from) {
    vi v;
    memcpy(&v, from, sizeof v);
    return v;
}
V_INLINE v4 v4_load(const float *from) {
    v4 v;
    memcpy(&v, from, sizeof v);
    return v;
}
V_INLINE void v_store(float *to, vf v) {
    memcpy(to, &v, sizeof v);
}
V_INLINE void vi_store(void *to, vi v) {
    memcpy(to, &v, sizeof v);
}
V_INLINE void v4_store(float *to, v4 v) {
    memcpy(to, &v, sizeof v);
}
V_INLINE vf v_to_float(vi v) {
    return __builtin_convertvector(v, vf);
}
// Truncates. Processors disagree outside the range of int32, so clamp first.
V_INLINE vi v_to_int(vf v) {
    return __builtin_convertvector(v, vi);
}

// 0, 1, 2 ...
V_INLINE vi vi_ramp(void) {
    static const int32_t ramp[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return vi_load(ramp);
}

// The end of a row: `count` may be less than a vector.
V_INLINE vf v_load_some(const float *from, int64_t count, float rest) {
    if (count >= LANES)
        return v_load(from);
    vf v = v_all(rest);
    memcpy(&v, from, (size_t)count * sizeof *from);
    return v;
}

V_INLINE void v_store_some(float *to, vf v, int64_t count) {
    if (count >= LANES)
        v_store(to, v);
    else
        memcpy(to, &v, (size_t)count * sizeof *to);
}

V_INLINE vi v_load_u16(const uint16_t *from) {
#if LANES == 16
    return (vi)_mm512_cvtepu16_epi32(_mm256_loadu_si256((const void *)from));
#elif LANES == 8
    return (vi)_mm256_cvtepu16_epi32(_mm_loadu_si128((const void *)from));
#else
    vu16 v;
    memcpy(&v, from, sizeof v);
    return __builtin_convertvector(v, vi);
#endif
}

V_INLINE void v_store_u16(uint16_t *to, vi v) {
    vu16 narrow = __builtin_convertvector(v, vu16);
    memcpy(to, &narrow, sizeof narrow);
}

V_INLINE void v_store_u8(uint8_t *to, vi v) {
    vu8 narrow = __builtin_convertvector(__builtin_convertvector(v, vu16), vu8);
    memcpy(to, &narrow, sizeof narrow);
}

V_INLINE vi vi_select(vi mask, vi yes, vi no) {
    return (mask & yes) | (~mask & no);
}
V_INLINE vf v_select(vi mask, vf yes, vf no) {
    return (vf)vi_select(mask, (vi)yes, (vi)no);
}
// `v` where the mask is set, else 0.
V_INLINE vf v_where(vi mask, vf v) {
    return (vf)(mask & (vi)v);
}
V_INLINE vi v_is_void(vf v) {
    return v != v; // NOLINT(misc-redundant-expression)
}
V_INLINE vf v_abs(vf v) {
    return (vf)((vi)v & 0x7fffffff);
}

// With a NaN on either side these give `b`, as x86 does.
#ifdef X86
V_INLINE vf v_min(vf a, vf b) {
    return X86(min_ps)(a, b);
}
V_INLINE vf v_max(vf a, vf b) {
    return X86(max_ps)(a, b);
}
V_INLINE vf v_sqrt(vf v) {
    return X86(sqrt_ps)(v);
}
#else
V_INLINE vf v_min(vf a, vf b) {
    return v_select(a < b, a, b);
}
V_INLINE vf v_max(vf a, vf b) {
    return v_select(a > b, a, b);
}
V_INLINE vf v_sqrt(vf v) {
    return (vf){sqrtf(v[0]), sqrtf(v[1]), sqrtf(v[2]), sqrtf(v[3])};
}
#endif

// A NaN becomes the bound that is applied first: 0, or `low`.
V_INLINE vf v_positive(vf v) {
    return v_max(v, v_all(0));
}
V_INLINE vf v_clamp(vf v, float low, float high) {
    return v_min(v_max(v, v_all(low)), v_all(high));
}
V_INLINE vi vi_min(vi a, vi b) {
    return vi_select(a < b, a, b);
}
V_INLINE vf v_mix(vf from, vf to, vf share) {
    return from + (to - from) * share;
}

V_INLINE vf v_smoothstep(float from, float to, vf v) {
    vf t = v_clamp((v - from) * (1 / (to - from)), 0, 1);
    return t * t * (3 - 2 * t);
}

// For |v| < 2³¹, and not for -0, which the instruction sets floor differently.
V_INLINE vf v_floor(vf v) {
#if LANES == 16
    return _mm512_roundscale_ps(v, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC);
#elif LANES == 8
    return _mm256_floor_ps(v);
#else
    vf whole = v_to_float(v_to_int(v));
    return whole - v_where(whole > v, v_all(1));
#endif
}

// A bit per lane of a mask.
V_INLINE unsigned v_bits(vi mask) {
#if LANES == 16
    return _mm512_movepi32_mask((__m512i)mask);
#elif defined(X86)
    return (unsigned)X86(movemask_ps)((vf)mask);
#else
    return (unsigned)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
#endif
}

V_INLINE bool v_any(vi mask) {
    return v_bits(mask) != 0;
}

V_INLINE int64_t vi_sum(vi v) {
    int64_t sum = 0;
    for (int lane = 0; lane < LANES; lane++)
        sum += v[lane];
    return sum;
}

// For reports alone, since how the values were shared among the lanes shows in the last bits.
V_INLINE double v_sum(vf v) {
    double sum = 0;
    for (int lane = 0; lane < LANES; lane++)
        sum += v[lane];
    return sum;
}

// 32-bit items by index.
V_INLINE vi vi_gather(const void *items, vi index) {
#if LANES == 16
    return (vi)_mm512_i32gather_epi32((__m512i)index, items, 4);
#elif LANES == 8
    return (vi)_mm256_i32gather_epi32(items, (__m256i)index, 4);
#else
    int32_t found[LANES];
    for (int lane = 0; lane < LANES; lane++)
        memcpy(&found[lane], (const char *)items + 4 * (int64_t)index[lane], 4);
    return vi_load(found);
#endif
}

V_INLINE vf v_gather(const float *items, vi index) {
    return (vf)vi_gather(items, index);
}

// table[index % 8]. The table is written out twice, to fill the widest vector.
V_INLINE vf v_lookup8(const float table[16], vu index) {
#if LANES == 16
    return _mm512_permutexvar_ps((__m512i)index, v_load(table));
#elif LANES == 8
    return _mm256_permutevar8x32_ps(v_load(table), (__m256i)index);
#else
    return v_gather(table, (vi)(index & 7));
#endif
}

// Moves between two vectors of alternate items and the items in a row.
#if LANES == 16
#define V_EVEN 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30
#define V_ODD 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31
#define V_LOW 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23
#define V_HIGH 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31
#elif LANES == 8
#define V_EVEN 0, 2, 4, 6, 8, 10, 12, 14
#define V_ODD 1, 3, 5, 7, 9, 11, 13, 15
#define V_LOW 0, 8, 1, 9, 2, 10, 3, 11
#define V_HIGH 4, 12, 5, 13, 6, 14, 7, 15
#else
#define V_EVEN 0, 2, 4, 6
#define V_ODD 1, 3, 5, 7
#define V_LOW 0, 4, 1, 5
#define V_HIGH 2, 6, 3, 7
#endif

V_INLINE void v_load_pairs(const float *from, vf *even, vf *odd) {
    vf low = v_load(from), high = v_load(from + LANES);
    *even = __builtin_shufflevector(low, high, V_EVEN);
    *odd = __builtin_shufflevector(low, high, V_ODD);
}

V_INLINE void v_store_pairs(float *to, vf even, vf odd) {
    v_store(to, __builtin_shufflevector(even, odd, V_LOW));
    v_store(to + LANES, __builtin_shufflevector(even, odd, V_HIGH));
}

// items[index] and items[index + 1], with one 64-bit load for both. Plain loads beat the gather instructions at this.
V_INLINE void v_gather_pairs(const float *items, const int32_t indices[LANES], vf *first, vf *second) {
    typedef double pairs __attribute__((vector_size(4 * LANES)));
    pairs low = {0}, high = {0};
    V_UNROLL
    for (int i = 0; i < LANES / 2; i++) {
        double pair;
        memcpy(&pair, items + indices[i], sizeof pair);
        low[i] = pair;
        memcpy(&pair, items + indices[LANES / 2 + i], sizeof pair);
        high[i] = pair;
    }
    *first = __builtin_shufflevector((vf)low, (vf)high, V_EVEN);
    *second = __builtin_shufflevector((vf)low, (vf)high, V_ODD);
}

// Stores a[0], b[0], c[0], d[0], a[1] and so on.
V_INLINE void v_store_fours(float *to, vf a, vf b, vf c, vf d) {
    v_store_pairs(to, __builtin_shufflevector(a, c, V_LOW), __builtin_shufflevector(b, d, V_LOW));
    v_store_pairs(to + (int64_t)2 * LANES, __builtin_shufflevector(a, c, V_HIGH),
                  __builtin_shufflevector(b, d, V_HIGH));
}

#endif
