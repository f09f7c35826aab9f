// Stumps and logs, as rings of points about an axis. A stump spreads into buttress roots. A log tapers, bends a little
// and keeps the stubs of its branches. An end is a plane if it was sawn, and has splinters if it broke. Metres.
#include "scene/models/timber.h"

#include "core/random.h"
#include "instances/instance.h"

enum { MOST_RINGS = 16, ROOTS = 5, STUBS = 11 };
_Static_assert(MOST_RINGS *(TRN_MOST_TIMBER_SIDES + 1) <= TRN_MOST_PATCH_POINTS, "a trunk is one patch");
static const float ROOT_DEPTH_METRES = 0.4f;

typedef struct {
    const trn_timber *timber;
    int sides, rings;
    vector out[TRN_MOST_TIMBER_SIDES]; // the direction of each side
    trn_patch_sink *sink;
} maker;

// From -1 to 1, and the same after a whole turn.
static float noise_around(uint64_t key, vector out, float frequency, float shift) {
    return trn_value_noise(key, frequency * out.x + shift, frequency * out.y + 0.37f * shift);
}

// How far an end stands above its middle plane, at a place that is given in radii from the axis.
static float end_height(const trn_timber *timber, vector place, bool is_top) {
    bool is_tip = is_top && timber->kind == TRN_LOG_TIMBER;
    float height = -timber->slant * place.y * timber->radius;
    if (timber->is_sawn)
        return height;
    uint64_t key = timber->key + 1 + is_tip;
    float splinter = noise_around(key, place, 7, 0), shelf = noise_around(key, place, 1.1f, 9);
    float room = trn_minf(timber->radius, 0.3f * timber->height);
    if (timber->kind == TRN_BUTT_TIMBER)
        room = timber->radius;
    return height + room * (0.9f * shelf + splinter * (0.5f + 0.4f * shelf));
}

static float log_radius(const trn_timber *log, float share) {
    return log->radius * (1 - TRN_TAPER * share);
}

// Its underside is straight, so that it lies on the ground from end to end.
static vector log_centre(const trn_timber *log, float share) {
    float bend = 4 * share * (1 - share) * trn_value_noise(log->key, 2.2 * share, 0.5);
    return (vector){1.1f * log->radius * bend, log->radius - log_radius(log, share), share * log->height};
}

// How far buttress roots stand out on a side, from 0 to 1.
static float buttress(const trn_timber *stump, float turns) {
    float place = turns * ROOTS + (float)trn_uniform(stump->key);
    int root = (int)place % ROOTS;
    uint64_t chance = trn_hash(stump->key, (uint64_t)root);
    float middle = trn_next_between(&chance, 0.42f, 0.58f), size = trn_next_between(&chance, 0.3f, 1);
    return size * (float)trn_smoothstep(0.42, 0.04, fabsf(place - floorf(place) - middle));
}

static trn_patch_point stump_point(const maker *m, int side, int ring) {
    const trn_timber *stump = m->timber;
    vector out = m->out[side];
    float top = trn_maxf(stump->height + end_height(stump, out, true), 0.1f * stump->height);
    // The rings crowd toward the ground, where its outline curves most. The first two lie under it.
    float share = trn_maxf((float)(ring - 2) / (float)(m->rings - 3), 0), z = top * share * share;
    if (ring < 2)
        z = ring == 0 ? -ROOT_DEPTH_METRES - stump->radius : -0.65f * stump->radius;
    float flare = ring < 2 ? 2.1f : (1 - share * share) / (1 + 2.2f * z / stump->radius);
    float root = m->sides >= 2 * ROOTS ? buttress(stump, (float)side / (float)m->sides) : 0.3f;
    float radius = 1 + flare * (0.2f + 0.8f * root) + 0.03f * noise_around(stump->key, out, 2, 0);
    return (trn_patch_point){along(scaled(out, radius * stump->radius), UP, z),
                             .hidden = 0.4f * trn_minf(flare, 1) * (1 - root)};
}

static trn_patch_point log_point(const maker *m, int side, int ring) {
    const trn_timber *log = m->timber;
    vector out = m->out[side];
    float share = (float)ring / (float)(m->rings - 1);
    float lumps = m->sides > 6 ? 0.07f * noise_around(log->key, out, 1.6f, 9 * share) : 0;
    vector at = along(log_centre(log, share), out, log_radius(log, share) * (1 + lumps));
    if (ring == 0 || ring == m->rings - 1)
        at.z += end_height(log, out, ring > 0);
    // Its underside is in the shade of the ground.
    return (trn_patch_point){at, .hidden = 0.6f * (float)trn_smoothstep(-0.2, 0.8, out.y)};
}

static trn_patch_point butt_point(const maker *m, int side, int ring) {
    const trn_timber *butt = m->timber;
    vector out = m->out[side];
    // It ends inside the trunk that goes on from it.
    float radius = ring == m->rings - 1 ? 0.9f : 1 + 0.03f * noise_around(butt->key, out, 2, 0);
    float z = ring == 0 ? end_height(butt, out, false) : butt->height * (ring == 1 ? 0.85f : 1);
    return (trn_patch_point){along(scaled(out, radius * butt->radius), UP, z)};
}

// Fills a ring of the bark, whose plane has its middle at `centre`.
static void add_end(const maker *m, const trn_patch_point *rim, vector centre, bool is_top) {
    const trn_timber *timber = m->timber;
    trn_patch_point points[6 * (TRN_MOST_TIMBER_SIDES + 1)];
    int rings = timber->is_sawn ? 2 : 2 + m->sides / 9;
    trn_solid_patch end = {
        timber->is_sawn ? TRN_SAWN_PART : TRN_SPLINTERED_PART, m->sides + 1, rings, points, true, true};
    for (int i = 0; i < rings * end.columns; i++) {
        int ring = i / end.columns, side = i % end.columns;
        float share = 1 - (float)ring / (float)(rings - 1);
        vector at = along(centre, minus(rim[side].at, centre), share);
        if (!timber->is_sawn)
            at.z = centre.z + end_height(timber, scaled(m->out[side % m->sides], share), is_top);
        // The pits between splinters are dark.
        float sunk = timber->is_sawn ? 0 : (centre.z - at.z) / timber->radius * (is_top ? 1 : -1);
        points[i] = (trn_patch_point){ring ? at : rim[side].at, .hidden = (float)trn_clampd(0.5 * sunk, 0, 0.5)};
    }
    trn_finish_patch(&end);
    if (!is_top)
        trn_reverse_patch(&end);
    m->sink->add(m->sink, &end);
}

// What is left of a branch: a swollen collar, a short shaft, and its end.
static void add_stub(const maker *m, int which) {
    enum { MOST_SIDES = 8, RINGS = 4 };
    static const float SHARES[RINGS] = {0, 0.3f, 1, 1}, GIRTHS[RINGS] = {2.1f, 1.1f, 0.8f, 0};
    const trn_timber *log = m->timber;
    uint64_t chance = trn_hash(log->key, 100 + (uint64_t)which);
    float share = 0.2f + 0.75f * ((float)which + trn_next_between(&chance, 0, 1)) / STUBS;
    float trunk = log_radius(log, share), radius = trunk * trn_next_between(&chance, 0.12f, 0.28f);
    float length = log->radius * trn_next_between(&chance, 0.5f, log->is_sawn ? 0.8f : 2.4f);
    vector out = compass(180 + trn_next_between(&chance, -115, 115), 0), axis = unit(along(out, UP, 0.6f));
    vector start = along(log_centre(log, share), out, 0.72f * trunk), right = square_to(axis);
    vector ahead = cross(axis, right);
    int sides = m->sides > 16 ? MOST_SIDES : 4;
    trn_patch_point points[RINGS * (MOST_SIDES + 1)];
    for (int side = 0; side <= sides; side++) {
        vector around = compass(-360.0f * (float)(side % sides) / (float)sides, 0);
        vector spoke = along(scaled(right, around.x), ahead, around.y);
        float ragged = log->is_sawn ? 0 : 3 * radius * (float)trn_uniform(trn_hash(chance, (uint64_t)(side % sides)));
        for (int ring = 0; ring < RINGS; ring++) {
            vector centre = along(start, axis, SHARES[ring] * length + (ring == 2 ? ragged : 0));
            points[ring * (sides + 1) + side] = (trn_patch_point){along(centre, spoke, radius * GIRTHS[ring])};
        }
    }
    trn_solid_patch shaft = {TRN_BARK_PART, sides + 1, RINGS - 1, points, true};
    trn_solid_patch end = {TRN_SPLINTERED_PART, sides + 1, 2, points + (int64_t)(RINGS - 2) * (sides + 1), true, true};
    trn_finish_patch(&shaft);
    m->sink->add(m->sink, &shaft);
    trn_finish_patch(&end);
    m->sink->add(m->sink, &end);
}

void trn_make_timber(const trn_timber *timber, int sides, trn_patch_sink *sink) {
    static trn_patch_point (*const POINT_OF[])(const maker *, int, int) = {stump_point, log_point, butt_point};
    const int rings[] = {4 + sides / 5, 2 + sides / 3, 3};
    maker m = {timber, sides, rings[timber->kind], .sink = sink};
    trn_patch_point points[TRN_MOST_PATCH_POINTS];
    trn_solid_patch bark = {TRN_BARK_PART, sides + 1, m.rings, points, true};
    for (int side = 0; side < sides; side++)
        m.out[side] = compass(-360.0f * (float)side / (float)sides, 0);
    for (int i = 0; i < bark.rows * bark.columns; i++)
        points[i] = POINT_OF[timber->kind](&m, i % bark.columns % sides, i / bark.columns);
    trn_finish_patch(&bark);
    sink->add(sink, &bark);
    const trn_patch_point *top = points + (int64_t)(bark.rows - 1) * bark.columns;
    if (timber->kind != TRN_STUMP_TIMBER)
        add_end(&m, points, (vector){0}, false);
    if (timber->kind != TRN_BUTT_TIMBER)
        add_end(&m, top, timber->kind == TRN_LOG_TIMBER ? log_centre(timber, 1) : scaled(UP, timber->height), true);
    for (int i = 0; timber->kind == TRN_LOG_TIMBER && sides > 6 && i < STUBS; i++)
        add_stub(&m, i);
}
