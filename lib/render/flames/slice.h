// One slice through the blobs of one class, in one tile, for *.simd.c. It is worked out on a lattice of nodes that are
// some pixels apart, and that follow each other row by row without gaps.
#ifndef TRN_RENDER_FLAMES_SLICE_H
#define TRN_RENDER_FLAMES_SLICE_H

#include "render/flames/shade.h"
#include "render/flames/volume.h"

enum {
    MOST_NODES = (TRN_BLOB_TILE_W + 1) * (TRN_BLOB_TILE_H + 1) / TRN_MAX_LANES * TRN_MAX_LANES + 4 * TRN_MAX_LANES,
    MOST_CUTS = 2048,
    SLICE_CHANNELS = 4,
    SLICE_SUMS = 8
};

// What a slice of flames gives. It burns where the first is above 0.
enum { FLAME_EXCESS, FLAME_HEAT, FLAME_OPACITY, FLAME_CHANNELS };
// A slice of smoke gives red, green and blue, each times its opacity, and then that.
enum { SMOKE_OPACITY = 3 };

// A blob that the slice cuts. It may cover runs of `length` nodes, one in each row from `first` to before `end`.
typedef struct {
    const trn_blob *blob;
    trn_rect pixels;
    int32_t first, end, length, step;
} cut;

typedef struct {
    const trn_flames *flames;
    const trn_blob_class *class;
    float depth;
    float pixels; // in the size of the class
    int32_t columns, nodes;
    int cut_count;
    cut cuts[MOST_CUTS];
    bool is_cut[MOST_NODES / LANES]; // whether any covers a part of each vector of nodes
    float at[3][MOST_NODES];         // from the eye
    float sums[SLICE_SUMS][MOST_NODES];
    float channels[SLICE_CHANNELS][MOST_NODES];
} slice;

// Each returns whether anything is to be seen.
bool trn_slice_flames(slice *own) TRN_PER_ISA(trn_slice_flames);
bool trn_slice_smoke(slice *own) TRN_PER_ISA(trn_slice_smoke);

// An octave of noise: a place from the eye, along each of `axes`, plus `offset`, is a texel.
typedef struct {
    float axes[3][3], offset[3];
} octave;

// `features` is how many fit across the size of the class, and they are `stretch` times as tall as they are wide. They
// move at `pace` times the class's drift, and are sheared by its lean.
static inline octave octave_of(const slice *own, float features, float stretch, float pace) {
    // The table is turned, or its rows would show in level and upright lines.
    static const float TURN[3][3] = {{0.8f, 0.36f, 0.48f}, {-0.6f, 0.48f, 0.64f}, {0, -0.8f, 0.6f}};
    const trn_blob_class *class = own->class;
    float scale = TRN_NOISE_FEATURE * features / class->size;
    double moved = pace * own->flames->shading->look->clock;
    octave made;
    for (int i = 0; i < 3; i++) {
        float *axis = made.axes[i];
        axis[0] = scale * TURN[i][0];
        axis[1] = scale * TURN[i][1];
        axis[2] = scale * TURN[i][2] / stretch - axis[0] * class->lean[0] - axis[1] * class->lean[1];
        double periods = 0.37 * features;
        for (int k = 0; k < 3; k++)
            periods += (own->flames->camera.eye[k] - moved * class->drift[k]) * axis[k] / TRN_NOISE_PERIOD;
        made.offset[i] = (float)((periods - floor(periods)) * TRN_NOISE_PERIOD);
    }
    return made;
}

// Two channels of each lane, which are interpolated together.
typedef uint16_t channel_pairs __attribute__((vector_size(sizeof(vu))));

// The first `count` channels of a table, interpolated, in their own steps. Shares and weights are in 256ths.
V_INLINE void read_noise(const uint32_t *table, const octave *own, const vf at[3], int count, vf values[]) {
    channel_pairs shares[3], weights[4];
    vf corners[8];
    vi index = {0};
    int32_t indices[LANES];
    V_UNROLL for (int k = 2; k >= 0; k--) {
        vi place = v_to_int(v_clamp(256 * (dot(at, own->axes[k]) + own->offset[k]), -1e9f, 1e9f));
        shares[k] = (channel_pairs)((place & 255) | (place & 255) << 16);
        index = index * TRN_NOISE_SIDE + (place >> 8 & (TRN_NOISE_PERIOD - 1));
    }
    vi_store(indices, index);
    V_UNROLL for (ptrdiff_t i = 0; i < 4; i++)
        v_gather_pairs((const float *)table + (i % 2 + i / 2 * TRN_NOISE_SIDE) * TRN_NOISE_SIDE, indices,
                       &corners[2 * i], &corners[2 * i + 1]);
    weights[3] = shares[0] * shares[1] >> 8;
    weights[2] = shares[1] - weights[3];
    weights[1] = shares[0] - weights[3];
    weights[0] = 256 - shares[0] - weights[2];
    V_UNROLL for (int first = 0; first < count; first += 2) {
        channel_pairs levels[2] = {0};
        V_UNROLL for (int i = 0; i < 8; i++) {
            channel_pairs texel = (channel_pairs)corners[i];
            levels[i / 4] += (first ? texel >> 8 : texel & 255) * weights[i % 4];
        }
        vu both = (vu)(((levels[0] + 128) >> 8) * (256 - shares[2]) + ((levels[1] + 128) >> 8) * shares[2]);
        values[first] = v_to_float((vi)(both & 0xffff)) * (1.0f / 256) - 128;
        if (first + 1 < count)
            values[first + 1] = v_to_float((vi)(both >> 16)) * (1.0f / 256) - 128;
    }
}

V_INLINE void add_to(float *sum, vf value) {
    v_store(sum, v_load(sum) + value);
}

#endif
