// The timbers that show as a house burns out: the studs of its wooden walls, plates over those that stay whole, and
// rafters that fall in and lean on the walls. Each stands on the floor or on another. Lengths are metres in the
// house's own axes, and ages shares of its burning time.
#include "render/burning/timbers.h"
#include "core/random.h"
#include "scene/models/vector.h"

#include <string.h>

static const float SPACING = 1.1f, INSET = 0.22f, HALF_THICKNESS = 0.075f, LONGEST_RAFTER = 3.2f;
enum { MOST_STUDS = 40 };
// The ages at which they start to show, and between which rafters fall and studs burn down.
static const float SHOWING = 0.2f, FALLING[2] = {0.42f, 0.44f}, BURNING_DOWN[2] = {0.45f, 0.85f};

// `thinning` is its thickness at the second end, as a share.
static void add_beam(trn_face_sink *sink, vector from, vector to, float thinning) {
    static const int CORNERS[2][3] = {{0, 1, 3}, {0, 3, 2}};
    vector axis = unit(minus(to, from)), out = scaled(square_to(axis), 1.4f * HALF_THICKNESS);
    trn_face face = {.surface = TRN_BUILT_FACE, .details = TRN_PLANT, .hidden = 0.15f};
    for (int side = 0; side < 4; side++) {
        vector next = cross(axis, out);
        const vector quad[4] = {along(from, out, 1), along(from, next, 1), along(to, out, thinning),
                                along(to, next, thinning)};
        for (int half = 0; half < 2; half++) {
            for (int i = 0; i < 3; i++)
                memcpy(face.corners[i], &quad[CORNERS[half][i]], sizeof face.corners[i]);
            sink->add(sink, &face);
        }
        out = next;
    }
}

// It turns about its outer end, which lies on a wall or a stud, until its inner end is on the floor.
static void add_rafter(const trn_building *house, vector rest, vector inward, float age, uint64_t *chance,
                       trn_face_sink *sink) {
    float run = trn_minf(LONGEST_RAFTER, 0.8f * trn_minf(house->size[0], house->size[1]));
    vector inner = along(rest, inward, run * trn_next_between(chance, 0.6f, 1));
    // It slides toward the middle, and so keeps clear of the walls at its sides.
    inner = along(inner, (vector){inner.x, inner.y, 0}, -trn_next_between(chance, 0, 0.4f));
    float fallen = (float)trn_smoothstep(FALLING[0], FALLING[1], age);
    inner.z += fallen * (house->floor - inner.z);
    float overhang = fallen * trn_next_between(chance, 0.2f, 1.3f);
    add_beam(sink, inner, along(rest, unit(minus(rest, inner)), overhang), 0.5f);
}

static void add_timbers_of_wall(const trn_building *house, const trn_wall *wall, const trn_burn_sphere *sphere,
                                float progress, trn_face_sink *sink) {
    vector right = {wall->right[0], wall->right[1], 0}, inward = cross(UP, right), last_top = {0};
    vector start = along((vector){wall->start[0], wall->start[1], house->floor}, inward, INSET);
    float height = trn_wall_top(house, wall) - house->floor - HALF_THICKNESS;
    int count = (int)trn_clampd(wall->width / SPACING, 0, MOST_STUDS);
    bool was_whole = false;
    for (int i = 0; i < count; i++) {
        uint64_t chance = trn_hash_position(house->seed, wall - house->walls, i);
        vector foot = along(start, right, wall->width * ((float)i + 0.5f) / (float)count);
        vector top = along(foot, UP, height);
        float age = trn_age_at(sphere, progress, (float[]){top.x, top.y, top.z});
        float kept = trn_minf(trn_next_between(&chance, 0.35f, 1.6f), 1);
        bool is_whole = age > SHOWING && (kept == 1 || house->material != TRN_WOOD);
        if (is_whole && trn_next_between(&chance, 0, 1) < 0.45f)
            add_rafter(house, top, inward, age, &chance, sink);
        if (age > SHOWING && house->material == TRN_WOOD) {
            float lost = (1 - kept) * (float)trn_smoothstep(BURNING_DOWN[0], BURNING_DOWN[1], age);
            add_beam(sink, foot, along(top, UP, -lost * height), is_whole ? 0.8f : 0.3f);
            if (is_whole && was_whole)
                add_beam(sink, along(last_top, right, -0.2f), along(top, right, 0.2f), 0.9f);
        }
        was_whole = is_whole;
        last_top = top;
    }
}

void trn_add_timbers(const trn_building *house, const trn_burn_sphere *sphere, float progress, trn_face_sink *sink) {
    // Samples to a metre.
    const float least_scale = 3;
    for (int i = 0; i < house->wall_count && sink->scale > least_scale; i++)
        if (house->walls[i].first == 0)
            add_timbers_of_wall(house, &house->walls[i], sphere, progress, sink);
}
