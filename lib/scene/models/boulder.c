// Boulders, as a distance from their middle in each direction. Planes of fracture cut a block or a wedge, and smaller
// ones take off its corners. Joints cross it and leave ledges, flakes are struck from its faces, and its edges are
// chipped. The six faces of a cube give the directions in which it is sampled, at any fineness.
#include "scene/models/boulder.h"

#include "core/random.h"

enum { MOST_PLANES = 16, FLAKES = 24, JOINTS = 3, PIECE_STEPS = 16 };

typedef struct {
    vector normal, strike;       // the second lies in it
    float offset, ledge, groove; // the last two are depths, as shares of the distance from the middle
} joint;

typedef struct {
    uint64_t key;
    int plane_count;
    vector planes[MOST_PLANES]; // normals over their distances
    vector flakes[FLAKES];      // each is dot(direction, flake) - its edge deep
    float flake_edges[FLAKES];
    joint joints[JOINTS];
    float wear;          // the width of its chipped edges
    vector shift, scale; // which bring it to its size
} boulder;

int trn_boulder_shape_of(uint64_t id) {
    return (int)(trn_hash(id, 1) % TRN_BOULDER_SHAPES);
}

void trn_size_boulder(uint64_t id, float radius, trn_instance *instance) {
    uint64_t chance = trn_key(id, "sides");
    instance->radius = radius;
    instance->length = radius * trn_next_between(&chance, 0.68f, 1.35f);
    instance->height = radius * trn_next_between(&chance, 0.6f, 1.45f);
    instance->colour = 0x76726a + 0x010101 * (uint32_t)(id >> 12 & 31);
}

static vector random_direction(uint64_t *chance) {
    float z = trn_next_between(chance, -0.99f, 0.99f);
    return compass(trn_next_between(chance, 0, 360), z / sqrtf(1 - z * z));
}

static vector cube_point(int face, float across, float up) {
    float sign = face % 2 ? -1 : 1, point[3];
    point[face / 2] = sign;
    point[(face / 2 + 1) % 3] = sign * across;
    point[(face / 2 + 2) % 3] = up;
    return vector_of(point);
}

// How near to the middle the planes let a direction of length 1 end, as 1 over the distance. Gives the two nearest,
// and returns the number of the first.
static int nearest_planes(const boulder *rock, vector direction, float nearest[2]) {
    int found = 0;
    nearest[0] = nearest[1] = 0;
    for (int i = 0; i < rock->plane_count; i++) {
        float own = dot(rock->planes[i], direction);
        nearest[1] = trn_maxf(nearest[1], trn_minf(own, nearest[0]));
        found = own > nearest[0] ? i : found;
        nearest[0] = trn_maxf(nearest[0], own);
    }
    return found;
}

static void cut_planes(boulder *rock, int shape, uint64_t *chance) {
    // From squared blocks to shapes in which no block is left.
    float disorder = 0.16f + 0.13f * (float)(shape % 4), heading = trn_next_between(chance, -25, 25);
    for (int i = 0; i < 6; i++) {
        vector normal = i < 4 ? compass(heading + 90 * (float)i, 0.15f) : scaled(UP, i == 4 ? 1 : -1);
        rock->planes[rock->plane_count++] = unit(along(normal, random_direction(chance), disorder));
    }
    int deep_cuts = 2 + shape % 4 + shape % 3;
    while (rock->plane_count < MOST_PLANES) {
        // Of a few directions, the one in which it sticks out most.
        vector normal = UP;
        float least = INFINITY, nearest[2];
        for (int attempt = 0; attempt < 5; attempt++) {
            vector direction = unit(along(random_direction(chance), UP, 0.25f));
            nearest_planes(rock, direction, nearest);
            normal = nearest[0] < least ? direction : normal;
            least = trn_minf(least, nearest[0]);
        }
        bool is_deep = rock->plane_count < 6 + deep_cuts;
        float kept = is_deep ? trn_next_between(chance, 0.68f, 0.86f) : trn_next_between(chance, 0.88f, 0.96f);
        rock->planes[rock->plane_count++] = scaled(normal, least / kept);
    }
}

static float noise_at(uint64_t key, vector at, float frequency) {
    return trn_value_noise(key, frequency * (at.x + 0.45f * at.z), frequency * (at.y - 0.8f * at.z));
}

static trn_patch_point surface_point(const boulder *rock, vector direction) {
    float nearest[2], flaked = 0;
    direction = unit(direction);
    int plane = nearest_planes(rock, direction, nearest);
    vector at = scaled(direction, 1 / nearest[0]);
    float broad = noise_at(rock->key, at, 1.7f), fine = noise_at(rock->key + 1, (vector){at.z, at.x, at.y}, 6.5f);
    float from_edge = 1 - nearest[1] / nearest[0], width = rock->wear * (1.1f + fine + 0.5f * broad);
    float lost = 0.4f * trn_maxf(width - from_edge, 0) + 0.014f * broad + 0.006f * fine;
    // Each face has weathered to its own shade, and the edges are worn pale.
    float hidden = 0.08f + 0.2f * (float)trn_uniform(trn_hash(rock->key, (uint64_t)plane));
    hidden *= trn_minf(from_edge / 0.05f, 1);
    for (int i = 0; i < FLAKES; i++)
        flaked = trn_maxf(flaked, dot(rock->flakes[i], direction) - rock->flake_edges[i]);
    for (const joint *own = rock->joints; own < rock->joints + JOINTS; own++) {
        float beyond = dot(at, own->normal) - own->offset + 0.06f * broad + 0.015f * fine;
        float in_groove = trn_maxf(1 - fabsf(beyond) / 0.07f, 0) * trn_maxf(0.6f + broad, 0);
        // A ledge runs out toward one side.
        float ledge = own->ledge * trn_maxf(0.55f + dot(at, own->strike), 0);
        lost += ledge * (float)trn_smoothstep(-0.025, 0.025, beyond) + own->groove * in_groove;
        hidden += 9 * own->groove * in_groove + 3 * ledge * trn_maxf(1 - fabsf(beyond - 0.04f) / 0.06f, 0);
    }
    at = minus(scaled(at, 1 - lost - flaked), rock->shift);
    return (trn_patch_point){{at.x * rock->scale.x, at.y * rock->scale.y, at.z * rock->scale.z},
                             .hidden = trn_minf(hidden, 0.6f)};
}

static void fit_to_size(boulder *rock) {
    enum { SIDE = 7 };
    trn_patch_point points[6 * SIDE * SIDE];
    trn_solid_patch all = {.columns = SIDE, .rows = 6 * SIDE, .points = points};
    rock->scale = (vector){1, 1, 1};
    for (int i = 0; i < 6 * SIDE * SIDE; i++) {
        int face = i / (SIDE * SIDE), row = i / SIDE % SIDE;
        points[i] = surface_point(rock, cube_point(face, (float)(i % SIDE) / 3 - 1, (float)row / 3 - 1));
    }
    trn_bound_patch(&all);
    vector size = minus(all.high, all.low);
    rock->scale = (vector){2.1f / size.x, 2.1f / size.y, (1 + TRN_BOULDER_DEPTH) / size.z};
    rock->shift = along(all.low, size, 0.5f);
    rock->shift.z = all.high.z - 1 / rock->scale.z;
}

static void design_boulder(int shape, boulder *rock) {
    uint64_t chance = trn_key((uint64_t)shape, "boulder");
    *rock = (boulder){.key = chance};
    rock->wear = trn_next_between(&chance, 0.02f, 0.055f);
    cut_planes(rock, shape, &chance);
    for (int i = 0; i < FLAKES; i++) {
        float width = trn_next_between(&chance, 0.02f, 0.12f), steepness = trn_next_between(&chance, 0.2f, 0.55f);
        rock->flakes[i] = scaled(random_direction(&chance), steepness);
        rock->flake_edges[i] = steepness * (1 - width);
    }
    // Two joints are beds, which lie alike, and the third crosses them.
    vector bedding = unit(along(UP, random_direction(&chance), 0.7f));
    for (int i = 0; i < JOINTS; i++) {
        joint *own = &rock->joints[i];
        own->normal = i < 2 ? bedding : unit(cross(bedding, random_direction(&chance)));
        own->strike = square_to(own->normal);
        own->offset = trn_next_between(&chance, -0.2f, 0.2f) + (i == 1 ? 0.5f : 0.1f);
        own->ledge = trn_maxf(trn_next_between(&chance, -0.03f, 0.14f), 0);
        own->groove = trn_maxf(trn_next_between(&chance, -0.03f, 0.04f), 0);
    }
    fit_to_size(rock);
}

// Its points have a border of one more all round, so that the normals of neighbouring pieces agree.
static void make_piece(const boulder *rock, int face, int steps, const int first[2], trn_patch_sink *sink) {
    trn_patch_point points[(PIECE_STEPS + 3) * (PIECE_STEPS + 3)];
    int columns = (int)trn_min(steps - first[0], PIECE_STEPS) + 1,
        rows = (int)trn_min(steps - first[1], PIECE_STEPS) + 1;
    trn_solid_patch patch = {TRN_STONE_PART, columns + 2, rows + 2, points};
    for (int i = 0; i < patch.columns * patch.rows; i++) {
        int column = first[0] + i % patch.columns - 1, row = first[1] + i / patch.columns - 1;
        float across = (float)(2 * column - steps) / (float)steps, up = (float)(2 * row - steps) / (float)steps;
        points[i] = surface_point(rock, cube_point(face, across, up));
    }
    trn_finish_patch(&patch);
    for (int i = 0; i < columns * rows; i++)
        points[i] = points[(i / columns + 1) * patch.columns + i % columns + 1];
    patch.columns = columns;
    patch.rows = rows;
    trn_bound_patch(&patch);
    sink->add(sink, &patch);
}

void trn_make_boulder(int shape, int steps, trn_patch_sink *sink) {
    boulder rock;
    design_boulder(shape, &rock);
    for (int face = 0; face < 6; face++)
        for (int row = 0; row < steps; row += PIECE_STEPS)
            for (int column = 0; column < steps; column += PIECE_STEPS)
                make_piece(&rock, face, steps, (int[]){column, row}, sink);
}

int trn_boulder_point_count(int steps) {
    int side = steps + (int)trn_ceil_div(steps, PIECE_STEPS);
    return 6 * side * side;
}
