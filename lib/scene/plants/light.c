// The light within a crown. The leaves' area is gathered in a grid of cubic voxels, and light is swept through that
// from the directions of a voxel's 26 neighbours, fading by Beer's law. Each voxel keeps the share of the sky that it
// sees, and the mean direction in which it sees out.
#include "scene/plants/draft.h"

#include <string.h>

// The light that a square metre of leaves stops. Half of it faces any one way, and it has gaps and lets light through.
static const float EXTINCTION = 0.36f;
// The share of the sky that a direction stands for, when it points up and so many of its other two steps are not 0; and
// when it is level.
static const float UPPER_SKY[] = {0.12f, 0.1f, 0.07f}, LEVEL_SKY = 0.025f;

// The grid has an empty voxel all round.
static int lay_out(const trn_draft *draft, trn_voxels *voxels) {
    vector low = {0}, high = {0};
    for (const trn_draft_leaf *leaf = draft->leaves; leaf < draft->leaves + draft->leaf_count; leaf++) {
        low = (vector){trn_minf(low.x, leaf->at.x), trn_minf(low.y, leaf->at.y), trn_minf(low.z, leaf->at.z)};
        high = (vector){trn_maxf(high.x, leaf->at.x), trn_maxf(high.y, leaf->at.y), trn_maxf(high.z, leaf->at.z)};
    }
    vector size = minus(high, low);
    int most = (int)trn_clamp(2 * draft->leaf_count, 216, TRN_MOST_VOXELS), count;
    float side = draft->height / 64;
    do {
        side *= 1.05f;
        voxels->sides[0] = (int)(size.x / side) + 3;
        voxels->sides[1] = (int)(size.y / side) + 3;
        voxels->sides[2] = (int)(size.z / side) + 3;
        count = voxels->sides[0] * voxels->sides[1] * voxels->sides[2];
    } while (count > most);
    voxels->corner = along(low, (vector){1, 1, 1}, -1.001f * side);
    voxels->per_metre = 1 / side;
    return count;
}

static void gather_leaves(const trn_draft *draft, trn_voxels *voxels, int count) {
    float per_area = (float)TRN_PI * EXTINCTION * voxels->per_metre * voxels->per_metre;
    memset(voxels->thickness, 0, (size_t)count * sizeof *voxels->thickness);
    for (const trn_draft_leaf *leaf = draft->leaves; leaf < draft->leaves + draft->leaf_count; leaf++) {
        vector at = scaled(minus(leaf->at, voxels->corner), voxels->per_metre);
        int voxel = ((int)at.z * voxels->sides[1] + (int)at.y) * voxels->sides[0] + (int)at.x;
        voxels->thickness[voxel] += per_area * sqrtf(dot(leaf->along, leaf->along) * dot(leaf->across, leaf->across));
    }
    for (int steps = 1; steps <= 3; steps++) {
        float length = sqrtf((float)steps);
#pragma omp simd
        for (int voxel = 0; voxel < count; voxel++) {
            float depth = length * voxels->thickness[voxel];
            voxels->passed[steps - 1][voxel] = 1 / (1 + depth * (1 + 0.5f * depth));
        }
    }
}

static void pass_light(trn_voxels *voxels, const float *passed, int voxel, int toward) {
    float entering = voxels->arriving[voxel + toward], leaving = entering * passed[voxel];
    voxels->arriving[voxel] = leaving;
    voxels->lost[voxel] = 1 - (entering + leaving) / 2;
}

// Voxels are taken from the light's side on. The empty ones around them keep the full light.
static void sweep(trn_voxels *voxels, int count, int east, int south, int up) {
    const int *sides = voxels->sides;
    int steps = east * east + south * south + up * up, toward = (up * sides[1] + south) * sides[0] + east;
    const float *passed = voxels->passed[steps - 1];
    for (int z = 1; z < sides[2] - 1; z++) {
        for (int y = 1; y < sides[1] - 1; y++) {
            int row = z * sides[1] + y;
            int first = (toward > 0 ? sides[1] * sides[2] - 1 - row : row) * sides[0] + 1, end = first + sides[0] - 2;
            if (south || up) {
#pragma omp simd
                for (int voxel = first; voxel < end; voxel++)
                    pass_light(voxels, passed, voxel, toward);
                continue;
            }
            for (int voxel = first; voxel < end; voxel++)
                pass_light(voxels, passed, east > 0 ? first + end - 1 - voxel : voxel, toward);
        }
    }
    vector way = unit((vector){(float)east, (float)south, (float)up});
    const float weights[4] = {way.x, way.y, way.z, up > 0 ? UPPER_SKY[steps - 1] : up == 0 ? LEVEL_SKY : 0};
    for (int voxel = 0; voxel < count; voxel++) {
        float lost = voxels->lost[voxel];
#pragma omp simd
        for (int k = 0; k < 4; k++)
            voxels->light[voxel][k] -= weights[k] * lost;
    }
}

void trn_light_crown(trn_draft *draft) {
    trn_voxels *voxels = &draft->voxels;
    int count = lay_out(draft, voxels);
    gather_leaves(draft, voxels, count);
    for (int voxel = 0; voxel < count; voxel++) {
        voxels->arriving[voxel] = 1;
        voxels->lost[voxel] = 0;
        memcpy(voxels->light[voxel], (float[]){0, 0, 0, 1}, sizeof voxels->light[voxel]);
    }
    for (int way = 0; way < 27 && draft->leaf_count; way++)
        if (way != 13)
            sweep(voxels, count, way % 3 - 1, way / 3 % 3 - 1, way / 9 - 1);
}

static float mix(float from, float to, float share) {
    return from + share * (to - from);
}

trn_crown_light trn_light_at(const trn_voxels *voxels, vector at) {
    vector place = scaled(minus(at, voxels->corner), voxels->per_metre);
    float shares[3] = {place.x, place.y, place.z}, own[4];
    int first = 0, row = voxels->sides[0], layer = row * voxels->sides[1];
#pragma GCC unroll 3
    for (int k = 2; k >= 0; k--) {
        float within = trn_minf(trn_maxf(shares[k] - 0.5f, 1), (float)voxels->sides[k] - 2);
        first = first * voxels->sides[k] + (int)within;
        shares[k] = within - (float)(int)within;
    }
    const float(*lower)[4] = &voxels->light[first], (*upper)[4] = lower + layer;
#pragma omp simd
    for (int k = 0; k < 4; k++) {
        float below =
            mix(mix(lower[0][k], lower[1][k], shares[0]), mix(lower[row][k], lower[row + 1][k], shares[0]), shares[1]);
        float above =
            mix(mix(upper[0][k], upper[1][k], shares[0]), mix(upper[row][k], upper[row + 1][k], shares[0]), shares[1]);
        own[k] = mix(below, above, shares[2]);
    }
    return (trn_crown_light){vector_of(own), own[3]};
}
