// The finished surround: its heights, their bounds, and its shadows. Positions are the scene's, in metres.
#include "render/surround/rings.h"
#include "grid/plane.h"

#include <string.h>

// In widths of the first ring: how far before the map a shadow that would fall on it starts to lighten.
static const float SHADOW_FADE = 0.08f;

// How far a mirrored terrain is drawn: at least so many metres, and so many times the map.
static const double FARTHEST_MIRROR = 100000, MOST_MIRRORS = 12;

double trn_land_reach(const trn_heightfield *scene) {
    double extent = trn_heightfield_extent(scene);
    if (isinf(scene->rim))
        return fmax(FARTHEST_MIRROR, MOST_MIRRORS * extent);
    return scene->surround ? extent + trn_surround_reach(scene->surround) : extent;
}

// The first ring that holds a place so far east, west, north or south of the centre, or else the last.
static int ring_at(const trn_surround *land, float outward) {
    int ring = 0;
    while (ring + 1 < land->count && outward >= (0.5f * (float)land->side - 1) * trn_ring_cell(land, ring))
        ring++;
    return ring;
}

float trn_surround_height(const trn_surround *land, float east, float south) {
    east -= land->centre[0];
    south -= land->centre[1];
    int ring = ring_at(land, trn_maxf(fabsf(east), fabsf(south)));
    double cell = trn_ring_cell(land, ring);
    return trn_plane_at(land->heights + trn_ring_start(land, ring), land->side, land->side,
                        east / cell + 0.5 * land->side, south / cell + 0.5 * land->side);
}

void trn_add_surround_extremes(const trn_surround *land, const float low[2], const float high[2], float extremes[2]) {
    const int64_t blocks = land->side / TRN_RING_BLOCK;
    float outward = 0;
    for (int k = 0; k < 2; k++)
        outward = trn_maxf(outward, trn_maxf(high[k] - land->centre[k], land->centre[k] - low[k]));
    int ring = ring_at(land, outward);
    double cell = trn_ring_cell(land, ring);
    int64_t first[2], last[2];
    for (int k = 0; k < 2; k++) {
        // Interpolation reads the cells beside those that it touches.
        first[k] = (int64_t)trn_clampd((low[k] - land->centre[k]) / cell + 0.5 * land->side - 1, 0, land->side - 1);
        last[k] = (int64_t)trn_clampd((high[k] - land->centre[k]) / cell + 0.5 * land->side + 1, 0, land->side - 1);
    }
    for (int64_t y = first[1] / TRN_RING_BLOCK; y <= last[1] / TRN_RING_BLOCK; y++) {
        for (int64_t x = first[0] / TRN_RING_BLOCK; x <= last[0] / TRN_RING_BLOCK; x++) {
            const float *block = land->extremes[(ring * blocks + y) * blocks + x];
            extremes[0] = trn_minf(block[0], extremes[0]);
            extremes[1] = trn_maxf(block[1], extremes[1]);
        }
    }
}

// How far the light goes on from a place, given from the centre, before it is over the map. That may be infinite.
static float distance_to_map(const trn_surround *land, const float place[2], const float per_heading[2]) {
    float enters = 0, leaves = INFINITY;
    for (int k = 0; k < 2; k++) {
        float to_low = (-land->centre[k] - place[k]) * per_heading[k];
        float to_high = (land->centre[k] - place[k]) * per_heading[k];
        enters = trn_maxf(trn_minf(to_low, to_high), enters);
        leaves = trn_minf(trn_maxf(to_low, to_high), leaves);
    }
    // A near miss counts as a longer way, so that no line trails from the map's corners.
    return leaves > 0 ? enters + trn_maxf(enters - leaves, 0) : INFINITY;
}

// The surround casts no shadow on the map, so its shadows lighten as they near it, and do not end in a straight line.
static void lighten_before_map(const trn_surround *land, int ring, const float to_light[3]) {
    const float level = (float)trn_length(to_light[0], to_light[1]) + 1e-9f, cell = trn_ring_cell(land, ring);
    const float middle = 0.5f * (float)(land->side - 1), fade = SHADOW_FADE * (float)land->side * land->cell;
    float per_heading[2];
    for (int k = 0; k < 2; k++)
        per_heading[k] = -level / (fabsf(to_light[k]) > 1e-6f ? to_light[k] : 1e-6f);
    uint32_t *look = land->looks + trn_ring_start(land, ring);
    for (int32_t y = 0; y < land->side; y++) {
        for (int32_t x = 0; x < land->side; x++, look++) {
            if (*look >> 24 == 255)
                continue;
            float place[2] = {((float)x - middle) * cell, ((float)y - middle) * cell};
            float distance = distance_to_map(land, place, per_heading);
            if (distance > 0 && distance < fade)
                *look += (uint32_t)((255 - (*look >> 24)) * trn_smoothstep(fade, 0, distance)) << 24;
        }
    }
}

trn_status trn_shadow_surround(trn_job *job, const trn_heightfield *scene, const float to_light[3]) {
    trn_surround *land = scene->surround;
    if (!land ||
        (land->lit_from[0] == to_light[0] && land->lit_from[1] == to_light[1] && land->lit_from[2] == to_light[2]))
        return TRN_OK;
    for (int ring = 0; ring < land->count; ring++) {
        trn_heightfield own = {.cell_x = trn_ring_cell(land, ring),
                               .cell_y = trn_ring_cell(land, ring),
                               .sea = scene->sea,
                               .lowest = scene->base,
                               .mips = {{land->side, land->side, land->side}},
                               .heights = land->heights + trn_ring_start(land, ring),
                               .normals = land->looks + trn_ring_start(land, ring)};
        TRN_TRY(trn_sweep_terrain_shadows(job, &own, to_light));
        if (ring < 2)
            lighten_before_map(land, ring, to_light);
    }
    memcpy(land->lit_from, to_light, sizeof land->lit_from);
    return TRN_OK;
}
