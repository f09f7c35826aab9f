// Allocates relief maps, and box-filters their mip levels.
#include "render/ground/relief_map.h"

#include <string.h>

trn_status trn_new_relief_maps(trn_job *job, int32_t side, bool has_looks, int count, trn_relief_map *maps) {
    trn_relief_map map = {side};
    int32_t total = 0;
    for (int level = 0; level < TRN_RELIEF_LEVELS; level++) {
        map.firsts[level] = map.firsts[level + TRN_RELIEF_LEVELS] = total;
        total += ((side >> level) + 1) * ((side >> level) + 1);
    }
    int64_t words = (int64_t)total * (has_looks ? 2 : 1);
    TRN_NEW(job, map.shapes, count * words);
    for (int i = 0; i < count; i++, map.shapes += words) {
        map.looks = has_looks ? map.shapes + total : NULL;
        maps[i] = map;
    }
    return TRN_OK;
}

// The mean of each field of four words. `alternate` has the bits of every other field, which leaves room for the sums,
// and `lowest` has the lowest bit of each.
static inline uint32_t mean_of_fields(const uint32_t *upper, const uint32_t *lower, uint32_t alternate,
                                      uint32_t lowest) {
    uint32_t mean = 0;
    for (int half = 0; half < 2; half++, alternate = ~alternate) {
        uint64_t sum = 2 * (uint64_t)(lowest & alternate);
        sum +=
            (uint64_t)(upper[0] & alternate) + (upper[1] & alternate) + (lower[0] & alternate) + (lower[1] & alternate);
        mean |= (uint32_t)(sum >> 2) & alternate;
    }
    return mean;
}

static void build_levels(const trn_relief_map *map, uint32_t *plane, uint32_t alternate, uint32_t lowest) {
    for (int level = 0; level < TRN_RELIEF_LEVELS; level++) {
        int64_t side = map->side >> level, stride = side + 1, fine_stride = 2 * side + 1;
        uint32_t *texels = plane + map->firsts[level];
        for (int64_t y = 0; y < side; y++) {
            const uint32_t *upper = level ? plane + map->firsts[level - 1] + 2 * y * fine_stride : NULL;
            for (int64_t x = 0; upper && x < side; x++)
                texels[y * stride + x] = mean_of_fields(upper + 2 * x, upper + fine_stride + 2 * x, alternate, lowest);
            texels[y * stride + side] = texels[y * stride];
        }
        memcpy(texels + side * stride, texels, (size_t)stride * sizeof *texels);
    }
}

void trn_fill_relief_map(const trn_job *job, const trn_relief_source *source, const trn_relief_map *map) {
    const uint32_t first_slope = ((1U << TRN_SLOPE_BITS) - 1) << TRN_HEIGHT_BITS;
    TRN_PICK(job, trn_relief_map_kernels)->pack(source, map);
    build_levels(map, map->shapes, first_slope, 1 | 1U << TRN_HEIGHT_BITS | 1U << (TRN_HEIGHT_BITS + TRN_SLOPE_BITS));
    if (map->looks)
        build_levels(map, map->looks, 0x00ff00ff, 0x01010101);
}
