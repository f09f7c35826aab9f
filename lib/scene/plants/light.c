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
        for (int voxel = 0; voxel < count; voxel++) {
            float depth = length * voxels->thickness[voxel];
            voxels->passed[steps - 1][voxel] = 1 / (1 + depth * (1 + 0.5f * depth));
        }
    }
}

// Voxels are taken from the light's side on. The empty ones around them keep the full light.
static void sweep(trn_voxels *voxels, int east, int south, int up) {
    const int *sides = voxels->sides;
    int steps = east * east + south * south + up * up, toward = (up * sides[1] + south) * sides[0] + east;
    int rows = sides[1] * sides[2], step = toward > 0 ? -1 : 1;
    float sky = up > 0 ? UPPER_SKY[steps - 1] : up == 0 ? LEVEL_SKY : 0;
    vector way = unit((vector){(float)east, (float)south, (float)up});
    const float *passed = voxels->passed[steps - 1];
    for (int i = 0; i < rows; i++) {
        int row = step > 0 ? i : rows - 1 - i, y = row % sides[1], z = row / sides[1];
        if (y == 0 || z == 0 || y == sides[1] - 1 || z == sides[2] - 1)
            continue;
        int voxel = row * sides[0] + (step > 0 ? 1 : sides[0] - 2);
        for (int x = 2; x < sides[0]; x++, voxel += step) {
            float entering = voxels->arriving[voxel + toward], leaving = entering * passed[voxel];
            float lost = 1 - (entering + leaving) / 2;
            trn_crown_light *light = &voxels->light[voxel];
            voxels->arriving[voxel] = leaving;
            *light = (trn_crown_light){along(light->opening, way, -lost), light->sky - sky * lost};
        }
    }
}

void trn_light_crown(trn_draft *draft) {
    trn_voxels *voxels = &draft->voxels;
    int count = lay_out(draft, voxels);
    gather_leaves(draft, voxels, count);
    for (int voxel = 0; voxel < count; voxel++) {
        voxels->arriving[voxel] = 1;
        voxels->light[voxel] = (trn_crown_light){.sky = 1};
    }
    for (int way = 0; way < 27; way++)
        if (way != 13)
            sweep(voxels, way % 3 - 1, way / 3 % 3 - 1, way / 9 - 1);
}

static trn_crown_light mix_lights(trn_crown_light from, trn_crown_light to, float share) {
    return (trn_crown_light){along(from.opening, minus(to.opening, from.opening), share),
                             from.sky + share * (to.sky - from.sky)};
}

trn_crown_light trn_light_at(const trn_voxels *voxels, vector at) {
    vector place = scaled(minus(at, voxels->corner), voxels->per_metre);
    float shares[3] = {place.x, place.y, place.z};
    int first = 0, row = voxels->sides[0], layer = row * voxels->sides[1];
    for (int k = 2; k >= 0; k--) {
        float within = trn_minf(trn_maxf(shares[k] - 0.5f, 1), (float)voxels->sides[k] - 2);
        first = first * voxels->sides[k] + (int)within;
        shares[k] = within - (float)(int)within;
    }
    trn_crown_light edges[4];
    for (int k = 0; k < 4; k++) {
        const trn_crown_light *pair = &voxels->light[first + k % 2 * row + k / 2 * layer];
        edges[k] = mix_lights(pair[0], pair[1], shares[0]);
    }
    return mix_lights(mix_lights(edges[0], edges[1], shares[1]), mix_lights(edges[2], edges[3], shares[1]), shares[2]);
}
