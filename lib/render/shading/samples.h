// The ray and the surface of each sample in a vector, for shading.simd.c.
#ifndef TRN_RENDER_SHADING_SAMPLES_H
#define TRN_RENDER_SHADING_SAMPLES_H

#include "render/heightfield/texels.h"
#include "render/noise.h"
#include "render/shading/shading.h"

typedef struct {
    vf direction[3]; // from the eye, of length 1
    vf at[3];        // what it meets
    vf distance, nearness;
    vf footprint; // metres across a sample there
    vf dither;    // from 0 to 1
    vi hits, on_terrain, on_prop;
} ray;

// Colours are linear.
typedef struct {
    vf colour[3], normal[3];
    vf emitted[3]; // light of its own, other than that of heat
    vf sky, sun;   // the shares of them that reach it
    vf heat;       // of its glow
    vf leafy;      // 1 where light passes through
    vf gloss;      // the share of light that it mirrors when it is seen face on, as glass does
    vf shine;      // how bright and small the sun's highlight is, from 0 to 1
} surface;

// What the G-buffer holds for each sample; props.h has the meanings.
typedef struct {
    vi colours, normals, details;
} prop_words;

// A field of each sample's prop.
#define PROP_FIELD(numbers, field)    \
    v_gather((const float *)s->props, \
             (numbers) * (int32_t)(sizeof(trn_prop) / 4) + (int32_t)(offsetof(trn_prop, field) / 4))

V_INLINE vf dot(const vf a[3], const float b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

V_INLINE void normalise(vf v[3]) {
    vf per_length = 1 / v_sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2] + 1e-12f);
    EACH(k) v[k] *= per_length;
}

V_INLINE vf byte_of(vi packed, int which) {
    return v_to_float(packed >> 8 * which & 255) * (1.0f / 255);
}

// How much of a pattern with that wavelength shows. It fades out before it could alias.
V_INLINE vf detail_fade(vf footprint, float wavelength) {
    return v_clamp(1.35f - footprint * (2.2f / wavelength), 0, 1);
}

#endif
