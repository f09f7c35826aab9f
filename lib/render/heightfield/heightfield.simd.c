// Row kernels of the scene: packing cells into its planes, box-filtering mip levels, and a step of the shadow sweep.
#include "render/heightfield/inland.h"
#include "simd/functions.h"
#include "simd/simd.h"

enum { ROW_VECTORS = TRN_PATCH_W / LANES };

V_INLINE vi to_bits(vf share, int bits) {
    return v_to_int(v_clamp(share, 0, 1) * (float)((1 << bits) - 1) + 0.5f);
}

// How far each kind of ground has each structure. Gloss comes from the roughness.
static const float STRUCTURES[TRN_GROUND_KINDS][TRN_GLOSSY] = {
    [TRN_GROUND_ROCK] = {[TRN_ROCKY] = 1},
    [TRN_GROUND_SCREE] = {[TRN_STONY] = 1},
    [TRN_GROUND_GRAVEL] = {[TRN_STONY] = 0.55f, [TRN_SMOOTH] = 0.3f},
    [TRN_GROUND_GRASS] = {[TRN_GRASSY] = 1},
    [TRN_GROUND_SCRUB] = {[TRN_GRASSY] = 0.6f, [TRN_BUSHY] = 1},
    [TRN_GROUND_LITTER] = {[TRN_GRASSY] = 0.4f},
    [TRN_GROUND_MARSH] = {[TRN_GRASSY] = 0.9f, [TRN_BUSHY] = 0.2f},
    [TRN_GROUND_SAND] = {[TRN_SMOOTH] = 0.85f},
    [TRN_GROUND_SNOW] = {[TRN_SMOOTH] = 1},
    [TRN_GROUND_ICE] = {[TRN_SMOOTH] = 0.85f},
    [TRN_GROUND_LAVA] = {[TRN_ROCKY] = 0.4f, [TRN_STONY] = 0.6f},
    [TRN_GROUND_ASH] = {[TRN_SMOOTH] = 0.4f},
    [TRN_GROUND_ROAD] = {[TRN_SMOOTH] = 0.8f},
};

// For a whole row, so that no branch depends on the ground.
V_INLINE void sum_structures(const trn_surface_row *row, vf shares[TRN_GLOSSY][ROW_VECTORS]) {
    V_UNROLL for (int i = 0; i < TRN_GLOSSY * ROW_VECTORS; i++) shares[i / ROW_VECTORS][i % ROW_VECTORS] = v_all(0);
    for (int i = 0; i < row->materials->material_count; i++) {
        const float *structures = STRUCTURES[row->materials->items[i].kind],
                    *weights = row->patch->weights[i] + row->at;
        for (int k = 0; k < TRN_GLOSSY; k++) {
            const float structure = structures[k];
            if (structure == 0)
                continue;
            // Past the row's end lie other weights or the patch's slack, which count for nothing.
            V_UNROLL for (int x = 0; x < TRN_PATCH_W; x += LANES) shares[k][x / LANES] +=
                structure * v_load(weights + x);
        }
    }
}

V_INLINE vf pack_structures(const trn_surface_row *row, vf shares[TRN_GLOSSY][ROW_VECTORS], int64_t x) {
    // Ground that is rougher than this has no highlight to speak of.
    const float matte = 0.75f;
    vu fields = {0};
    V_UNROLL
    for (int k = 0; k < TRN_GLOSSY; k++)
        fields |= (vu)to_bits(shares[k][x / LANES], trn_structure_bits(k)) << trn_structure_shift(k);
    if (row->materials->material_count) {
        vf gloss = 1 - v_load_some(row->patch->roughness + row->at + x, row->count - x, 1) * (1 / matte);
        fields |= (vu)to_bits(gloss, trn_structure_bits(TRN_GLOSSY)) << trn_structure_shift(TRN_GLOSSY);
    }
    return (vf)fields;
}

V_INLINE vf pack_cover(const trn_surface_row *row, int64_t from, int64_t left) {
    vf shares[TRN_GROUND_KINDS];
    vi entries[TRN_COVER_ENTRIES] = {0}, cover = {0};
    unsigned kinds = 0;
    for (int i = 0; i < row->materials->material_count; i++) {
        vf weight = v_load_some(row->patch->weights[i] + from, left, 0);
        trn_ground_kind kind = row->materials->items[i].kind;
        if (!v_any(weight > 0))
            continue;
        shares[kind] = kinds >> kind & 1 ? shares[kind] + v_positive(weight) : v_positive(weight);
        kinds |= 1U << kind;
    }
    // Each entry sinks through the list to its place.
    for (; kinds; kinds &= kinds - 1) {
        int kind = __builtin_ctz(kinds);
        vi share = to_bits(shares[kind], TRN_COVER_BITS - TRN_KIND_BITS);
        vi entry = (share > 0) & (share << TRN_KIND_BITS | kind);
        V_UNROLL
        for (int k = 0; k < TRN_COVER_ENTRIES; k++) {
            vi lesser = vi_min(entry, entries[k]);
            entries[k] += entry - lesser;
            entry = lesser;
        }
    }
    V_UNROLL for (int k = 0; k < TRN_COVER_ENTRIES; k++) cover |= entries[k] << k * TRN_COVER_BITS;
    return (vf)cover;
}

V_INLINE vf pack_textured(const trn_surface_row *row, int count, int64_t from, int64_t left) {
    vu bytes = {0};
    for (int i = 0; i < count; i++)
        bytes |= (vu)to_bits(v_load_some(row->patch->weights[row->textured[i]] + from, left, 0), 8) << 8 * i;
    return (vf)bytes;
}

static void pack(const trn_surface_row *row, const trn_heightfield *scene) {
    const trn_surface_patch *patch = row->patch;
    const float *water = row->water, exaggeration = row->exaggeration;
    const int64_t at = row->at, count = row->count, to = row->to;
    vf structures[TRN_GLOSSY][ROW_VECTORS];
    sum_structures(row, structures);
    for (int64_t i = 0; i < count; i += LANES) {
        int64_t from = at + i, left = count - i;
        vf depth = water ? v_positive(v_load_some(water + i, left, 0)) : v_all(0), wet = v_smoothstep(0, 0.5f, depth);
        vf height = (v_load_some(patch->traits[TRN_HEIGHT] + from, left, 0) + depth) * exaggeration;
        vf east = v_load_some(patch->east + from, left, 0) * exaggeration,
           south = v_load_some(patch->south + from, left, 0) * exaggeration;
        vf half = 0.5f * (1 - wet) / v_sqrt(1 + east * east + south * south);
        vi is_void = v_is_void(height),
           colour = (vi)((vu)to_bits(v_load_some(patch->traits[TRN_AO] + from, left, 0), 8) << 24);
        V_UNROLL
        for (int k = 0; k < 3; k++) {
            vf own = v_load_some(patch->colour[k] + from, left, 0);
            if (v_any(depth > 0))
                own = v_mix(own, v_all(TRN_DEEP_FRESH_WATER[k]), 1 - v_exp2(-TRN_FRESH_ABSORPTION[k] * depth));
            colour |= to_bits(v_sqrt(own), 8) << 8 * k;
        }
        vi normal = to_bits(0.5f - east * half, 10) | to_bits(0.5f - south * half, 10) << 10 | to_bits(wet, 4) << 20;
        v_store_some((float *)scene->kinds + to + i, pack_structures(row, structures, i), left);
        if (scene->covers)
            v_store_some((float *)scene->covers + to + i, v_where(~is_void, pack_cover(row, from, left)), left);
        if (scene->textured)
            v_store_some((float *)scene->textured + to + i, pack_textured(row, scene->textures.count, from, left),
                         left);
        v_store_some(scene->heights + to + i, height, left);
        v_store_some((float *)scene->colours + to + i, (vf)vi_select(is_void, vi_all((int32_t)0xff383838), colour),
                     left);
        v_store_some((float *)scene->normals + to + i,
                     (vf)(vi_select(is_void, vi_all(0x80200), normal) | (int32_t)0xff000000), left);
    }
}

// The mean of one field of four packed texels, in its place.
V_INLINE vu mean_field(const vf texels[4], int shift, int bits) {
    vu sum = {0};
    V_UNROLL
    for (int k = 0; k < 4; k++)
        sum += (vu)texels[k] >> shift & ((1U << bits) - 1);
    return (sum + 2) >> 2 << shift;
}

V_INLINE void load_four(const void *plane, int64_t upper, int64_t lower, vf texels[4]) {
    v_load_pairs((const float *)plane + upper, &texels[0], &texels[1]);
    v_load_pairs((const float *)plane + lower, &texels[2], &texels[3]);
}

static void halve(const trn_heightfield *scene, int level, int32_t y, bool only_shadows) {
    const trn_mip *fine = &scene->mips[level - 1], *coarse = &scene->mips[level];
    int64_t upper = fine->first + 2 * (int64_t)y * fine->stride,
            lower = upper + (2 * y + 1 < fine->height ? fine->stride : 0),
            to = coarse->first + (int64_t)y * coarse->stride;
    for (int64_t x = 0; x < coarse->width; x += LANES) {
        vf t[4];
        int64_t left = coarse->width - x;
        load_four(scene->normals, upper + 2 * x, lower + 2 * x, t);
        v_store_some((float *)scene->normals + to + x,
                     (vf)(mean_field(t, 0, 10) | mean_field(t, 10, 10) | mean_field(t, 20, 4) | mean_field(t, 24, 8)),
                     left);
        if (!only_shadows) {
            vu fields = {0};
            load_four(scene->kinds, upper + 2 * x, lower + 2 * x, t);
            V_UNROLL
            for (int k = 0; k < TRN_STRUCTURES; k++)
                fields |= mean_field(t, trn_structure_shift(k), trn_structure_bits(k));
            v_store_some((float *)scene->kinds + to + x, (vf)fields, left);
        }
        uint32_t *bytes[] = {scene->colours, scene->textured, NULL};
        float *reals[] = {scene->heights, scene->scars, scene->arrivals};
        for (int i = 0; i < 3 && !only_shadows; i++) {
            if (bytes[i]) {
                load_four(bytes[i], upper + 2 * x, lower + 2 * x, t);
                v_store_some(
                    (float *)bytes[i] + to + x,
                    (vf)(mean_field(t, 0, 8) | mean_field(t, 8, 8) | mean_field(t, 16, 8) | mean_field(t, 24, 8)),
                    left);
            }
            if (reals[i]) {
                load_four(reals[i], upper + 2 * x, lower + 2 * x, t);
                v_store_some(reals[i] + to + x,
                             reals[i] == scene->arrivals ? v_min(v_min(t[0], t[1]), v_min(t[2], t[3]))
                                                         : 0.25f * ((t[0] + t[1]) + (t[2] + t[3])),
                             left);
            }
        }
    }
}

static void shade_line(float *heights, int64_t count, const float *before[2], float *after[2], float slant,
                       const float drops[2], float softness) {
    int64_t toward = slant < 0 ? -1 : 1;
    for (int64_t i = 0; i < count; i += LANES) {
        vf height = v_load(heights + i), tops[2];
        V_UNROLL
        for (int k = 0; k < 2; k++) {
            tops[k] = v_mix(v_load(before[k] + i), v_load(before[k] + i + toward), v_all(fabsf(slant))) - drops[k];
            v_store(after[k] + i, v_max(tops[k], height));
        }
        v_store_some(heights + i,
                     255 * v_smoothstep(0, 1, (height - tops[0] + softness) / (tops[1] - tops[0] + softness)),
                     count - i);
    }
}

TRN_DEFINE_KERNELS(trn_heightfield_kernels) = {pack, halve, shade_line};
