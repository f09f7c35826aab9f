// Torn sheet metal. The wall of a tank ends in rags that the blast has peeled outward, and a shard is a curved and
// twisted plate with a jagged outline. Both are thin, so each has two sides on the same points.
#include "scene/models/wreckage.h"

#include "core/random.h"

enum { WALL_SIDES = 72, WALL_RINGS = 7, RAGS = 9, MOST_SHARD_RINGS = 5 };

static void add_both_sides(trn_solid_patch *patch, trn_patch_sink *sink) {
    trn_finish_patch(patch);
    sink->add(sink, patch);
    trn_reverse_patch(patch);
    patch->part = TRN_SOOTED_PART;
    sink->add(sink, patch);
}

vector trn_tank_wall(const trn_tank *tank, float turns) {
    vector out = compass(-360 * turns, 0);
    if (!tank->is_round)
        out = scaled(out, 1 / trn_maxf(fabsf(out.x), fabsf(out.y)));
    return (vector){out.x * tank->size.x, out.y * tank->size.y, 0};
}

// One upright line of the wall, from under the ground to its torn edge.
static void tear_wall(const trn_tank *tank, int side, trn_patch_point *column) {
    uint64_t key = trn_key(tank->seed, "rags"), chance = trn_hash(key, (uint64_t)(side * RAGS / WALL_SIDES));
    float turns = (float)side / WALL_SIDES, across = turns * RAGS - floorf(turns * RAGS);
    float peak = trn_next_between(&chance, 0.25f, 0.75f), size = trn_next_between(&chance, 0.15f, 0.75f);
    float rag = trn_minf(across / peak, (1 - across) / (1 - peak));
    float notch = (float)trn_uniform(trn_hash(~key, (uint64_t)side));
    float length = TRN_TORN_SHARE * tank->size.z * (0.2f + size * sqrtf(trn_maxf(rag, 0)) + 0.12f * notch);
    float longest_peel = 0.35f * trn_minf(tank->size.x, tank->size.y) / length;
    float peel = trn_next_between(&chance, 30, 130) * (0.3f + 0.7f * rag) * trn_minf(2 * longest_peel, 1);
    vector at = trn_tank_wall(tank, turns), out = unit(at);
    column[0] = (trn_patch_point){along(at, UP, -0.15f * tank->size.z)};
    for (int64_t ring = 1; ring < WALL_RINGS; ring++) {
        float share = (float)ring / (WALL_RINGS - 1), degrees = peel * share * share;
        vector heading = along(scaled(UP, (float)trn_cos(degrees)), out, (float)trn_sin(degrees));
        at = along(at, heading, length / (WALL_RINGS - 1));
        column[ring * (WALL_SIDES + 1)] = (trn_patch_point){at};
    }
}

void trn_make_torn_tank(const trn_tank *tank, trn_patch_sink *sink) {
    trn_patch_point points[WALL_RINGS * (WALL_SIDES + 1)];
    for (int side = 0; side <= WALL_SIDES; side++)
        tear_wall(tank, side % WALL_SIDES, points + side);
    add_both_sides(&(trn_solid_patch){TRN_PAINTED_PART, WALL_SIDES + 1, WALL_RINGS, points, true}, sink);
    trn_solid_patch bottom = {TRN_SOOTED_PART, WALL_SIDES + 1, 2, points, true, true};
    vector middle = scaled(UP, 0.02f * tank->size.z);
    for (int side = 0; side <= WALL_SIDES; side++) {
        vector wall = trn_tank_wall(tank, (float)(side % WALL_SIDES) / WALL_SIDES);
        points[side] = (trn_patch_point){along(wall, middle, 1), .hidden = 0.4f};
        points[WALL_SIDES + 1 + side] = (trn_patch_point){middle, .hidden = 0.4f};
    }
    trn_finish_patch(&bottom);
    sink->add(sink, &bottom);
}

vector trn_shard_point(const trn_shard *shard, int corner, float share) {
    uint64_t key = trn_key(shard->seed, "shard"), chance = trn_hash(key, (uint64_t)corner);
    float degrees = 360 * ((float)corner + trn_next_between(&chance, -0.42f, 0.42f)) / TRN_SHARD_CORNERS;
    vector out = compass(-degrees, 0);
    // It tears along a few straight seams, and has some deep notches.
    float nearest = 1, notch = trn_next_between(&chance, 0, 1);
    int seams = 3 + shard->seed % 3;
    for (int i = 0; i < seams; i++) {
        vector seam = compass(360 * ((float)i + trn_next_between(&key, -0.2f, 0.2f)) / (float)seams, 0);
        nearest = trn_maxf(nearest, dot(out, seam) / trn_next_between(&key, 0.5f, 0.8f));
    }
    float reach = share / nearest * (1.15f - 0.12f * notch - (notch > 0.85f ? 0.4f : 0));
    float x = reach * out.x, z = reach * out.y;
    float twist = trn_next_between(&key, -0.8f, 0.8f), curl = trn_next_between(&key, -0.9f, 0.9f);
    float dents = 0.3f * trn_value_noise(key, 2.2 * x, 2.2 * z);
    float y = 0.3f - 1.6f * x * x + 1.3f * twist * x * z + 1.3f * curl * z * z * z + dents;
    return (vector){x * shard->half_width, y * shard->bend, z * shard->half_height};
}

void trn_make_shard(const trn_shard *shard, int rings, trn_patch_sink *sink) {
    trn_patch_point points[MOST_SHARD_RINGS * (TRN_SHARD_CORNERS + 1)];
    trn_solid_patch plate = {TRN_PAINTED_PART, TRN_SHARD_CORNERS + 1, (int)trn_clamp(rings, 2, MOST_SHARD_RINGS),
                             points, true};
    for (int i = 0; i < plate.rows * plate.columns; i++) {
        int ring = i / plate.columns, corner = i % plate.columns % TRN_SHARD_CORNERS;
        points[i] = (trn_patch_point){trn_shard_point(shard, corner, (float)ring / (float)(plate.rows - 1))};
    }
    add_both_sides(&plate, sink);
}
