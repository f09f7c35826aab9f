// The random numbers of a pixel's paths, for paths.simd.c. Each pair is from the first two dimensions of Sobol's
// sequence, so that any 4, 8 or 16 paths cover their square evenly. Each purpose takes the points in an order of its
// own, or the pairs would depend on each other.
#ifndef TRN_RENDER_TRACED_SAMPLER_H
#define TRN_RENDER_TRACED_SAMPLER_H

#include "simd/functions.h"

typedef struct {
    vu pixel;       // a hash of it
    uint32_t point; // the number of the path, with its bits in reverse order
} sampler;

V_INLINE uint32_t reversed_bits(uint32_t number) {
    uint32_t reversed = 0;
    for (uint32_t bit = 1U << 31; number; number >>= 1, bit >>= 1)
        reversed |= number & 1 ? bit : 0;
    return reversed;
}

// Both are from 0 to 1.
V_INLINE void sample_pair(const sampler *random, uint32_t purpose, vf pair[2]) {
    static const uint32_t MASKS[] = {0xaaaaaaaaU, 0xccccccccU, 0xf0f0f0f0U, 0xff00ff00U, 0xffff0000U};
    vu seeds[3];
    V_UNROLL for (uint32_t k = 0; k < 3; k++) seeds[k] = v_hash((vi)random->pixel, vi_all((int32_t)purpose), k);
    // Here a bit changes only those above it, which keeps each block of paths together.
    vu first = random->point + seeds[0];
    first ^= first * 0x9e3779b8U;
    first ^= first * 0x85ebca6aU;
    // The second dimension is the first times Pascal's triangle modulo 2.
    vu second = first;
    V_UNROLL for (int k = 0; k < 5; k++) second ^= second << (1 << k) & MASKS[k];
    pair[0] = v_uniform(first ^ seeds[1]);
    pair[1] = v_uniform(second ^ seeds[2]);
}

V_INLINE vf sample_alone(const sampler *random, uint32_t purpose) {
    vf pair[2];
    sample_pair(random, purpose, pair);
    return pair[0];
}

// Evenly over a sphere of radius 1.
V_INLINE void sample_sphere(const sampler *random, uint32_t purpose, vf point[3]) {
    vf pair[2];
    sample_pair(random, purpose, pair);
    point[2] = 2 * pair[0] - 1;
    vf radius = v_sqrt(v_positive(1 - point[2] * point[2]));
    point[0] = radius * v_sin_turns(pair[1] + 0.25f);
    point[1] = radius * v_sin_turns(pair[1]);
}

#endif
