#include "core/random.h"
#include "scene/models/boulder.h"
#include "scene/models/timber.h"
#include "scene/motion/burst.h"
#include "scene/motion/topple.h"
#include "support.h"

static float level(const trn_ground_probe *probe, float east, float south) {
    return 0;
}

static float ramp(const trn_ground_probe *probe, float east, float south) {
    return -0.5f * east;
}

static float hummocks(const trn_ground_probe *probe, float east, float south) {
    return 0.1f * east + 1.5f * sinf(east / 7) * sinf(south / 5);
}

// A slab of 1 by 1 by 0.2 m.
static trn_body slab(vector at, trn_angles angles, vector velocity) {
    trn_body body = {.inertia = {0.087f, 0.087f, 0.167f}, .start = {trn_pose_of(at, angles), velocity}};
    for (; body.point_count < 8; body.point_count++) {
        int i = body.point_count;
        body.points[i] = (vector){i & 1 ? 0.5f : -0.5f, i & 2 ? 0.5f : -0.5f, i & 4 ? 0.1f : -0.1f};
    }
    return body;
}

static void a_throw_has_the_ballistic_range_and_rebounds_by_its_restitution(void **state) {
    const trn_ground_probe ground = {level};
    trn_body body = slab((vector){0, 0, 0.1f}, (trn_angles){0}, (vector){12, 0, 16});
    body.restitution = 0.5f;
    trn_body_state reached = body.start;
    double flight = 2 * 16 / 9.81;
    NEAR(trn_body_at(&body, &ground, flight / 2, &reached).at.z, 0.1 + 16 * 16 / (2 * 9.81), 0.01);
    NEAR(trn_body_at(&body, &ground, flight, &reached).at.x, 12 * flight, 0.01);
    NEAR(trn_body_at(&body, &ground, 1.25 * flight, &reached).at.z, 0.1 + 8 * 8 / (2 * 9.81), 0.3);
}

static void a_slab_slides_or_stays_by_coulombs_law(void **state) {
    const trn_ground_probe ground = {ramp};
    double angle = atan(0.5);
    for (int i = 0; i < 2; i++) {
        trn_body body = slab((vector){0, 0, 0.112f}, (trn_angles){90, 26.565f}, (vector){0});
        body.friction = i ? 0.6f : 0.2f;
        trn_body_state reached = body.start;
        double pull = fmax(9.81 * (sin(angle) - body.friction * cos(angle)), 0);
        NEAR(trn_body_at(&body, &ground, 2, &reached).at.x, pull * 2 * 2 / 2 * cos(angle), 0.01 + 0.04 * pull);
    }
}

static void shards_lose_energy_stay_above_the_ground_and_rest(void **state) {
    const trn_ground_probe ground = {hummocks};
    const trn_tank tank = {{5, 5, 8}, true, 7};
    for (int which = 0; which < TRN_TANK_SHARDS; which++) {
        trn_shard shard;
        trn_body body;
        trn_burst_tank(&tank, 30, which, &shard, &body);
        trn_body_state now = body.start;
        float first = trn_body_energy(&body, &now), clearance = 0;
        while (!now.rests) {
            float before = trn_body_energy(&body, &now);
            trn_step_body(&body, &ground, &now);
            BETWEEN(trn_body_energy(&body, &now) - before, -first, 1e-4 * first);
            clearance = INFINITY;
            for (int i = 0; i < body.point_count; i++) {
                vector at = along(now.pose.at, trn_turn_from(&now.pose, body.points[i]), 1);
                clearance = trn_minf(clearance, at.z - hummocks(NULL, at.x, at.y));
            }
            BETWEEN(clearance, -1e-4, 100);
        }
        BETWEEN(clearance, -1e-4, 0.01);
        BETWEEN(now.steps, TRN_BODY_STEPS_A_SECOND, 15 * TRN_BODY_STEPS_A_SECOND);
        // Going back in time gives what going forward does.
        trn_body_state fresh = body.start;
        trn_pose back = trn_body_at(&body, &ground, 1.234, &now), forward = trn_body_at(&body, &ground, 1.234, &fresh);
        assert_memory_equal(&back, &forward, sizeof back);
    }
}

static void a_ball_rolls_its_top_forward_and_angles_give_its_axes_again(void **state) {
    trn_pose pose = trn_pose_of(UP, (trn_angles){0});
    trn_roll_pose(&pose, (vector){0, (float)TRN_PI, 0}, 2);
    NEAR(pose.axes[2].y, 1, 1e-5);
    NEAR(pose.axes[0].x, 1, 1e-5);
    for (int i = 0; i < 200; i++) {
        trn_turn_pose(&pose, compass((float)pick(360), (float)(i % 5 - 2)));
        trn_pose again = trn_pose_of(UP, trn_angles_of(&pose));
        for (int k = 0; k < 3; k++)
            NEAR(length_of(minus(again.axes[k], pose.axes[k])), 0, 1e-4);
    }
}

// It is cut at 0.5 m and falls east onto level ground.
static trn_topple lone_tree(float length) {
    return (trn_topple){length, 0.018f * length, 0.5f, 0, 90, 0.1f, 0, {1, 0, 0.2f}, 90, 90};
}

static void a_tree_falls_in_the_time_of_a_hinged_rod(void **state) {
    for (int length = 5; length <= 45; length *= 3) {
        // Its energy gives the rod's speed at each tilt.
        double seconds = 0, growth = sqrt(1.5 * 9.81 / length), step = TRN_PI / 2 / 1000;
        for (int i = 0; i < 1000; i++)
            seconds += step / (growth * sqrt(0.1 * 0.1 + 2 * (1 - cos((i + 0.5) * step))));
        trn_topple tree = lone_tree((float)length);
        trn_topple_cache cache = {0};
        tree.toward = tree.yaw = (float)(3 * length);
        NEAR(trn_topple_at(&tree, seconds / 2, &cache).angles.yaw, 3 * length, 0.01);
        NEAR(trn_topple_at(&tree, seconds + 1, &cache).since_landing, 1, 0.04);
        // It rebounds with 0.3 of its speed, and so with 0.09 of its energy.
        double least = 90;
        for (int i = 5; i < 200; i++)
            least = fmin(least, trn_topple_at(&tree, seconds + 0.01 * i, &cache).angles.tilt);
        NEAR(trn_cos(least), 0.09, 0.015);
    }
}

static void neighbours_deflect_slow_and_catch_a_tree_and_are_shaken(void **state) {
    trn_topple lone = lone_tree(20), tree = lone;
    trn_topple_cache lone_cache = {0}, cache = {0};
    tree.neighbour_count = 1;
    tree.neighbours[0] = (trn_neighbour){{13, 0.2f, 0}, 18, 3};
    trn_topple_end end = trn_finish_topple(&tree);
    assert_false(end.hangs);
    // It passes north of both trunks' width, 0.68 m.
    BETWEEN(end.yaw, 75, 90 - trn_atan2(0.68 - 0.2, 13));
    BETWEEN(trn_topple_at(&tree, 8, &cache).since_landing, 0.1,
            trn_topple_at(&lone, 8, &lone_cache).since_landing - 0.1);
    float most = 0;
    for (int i = 0; i < 100; i++)
        most = trn_maxf(most, trn_topple_at(&tree, 0.1 * i, &cache).leans[0].x);
    BETWEEN(most, 0.005, 0.1);
    tree.neighbour_count = 2;
    tree.neighbours[0] = (trn_neighbour){{5, 1, 0}, 26, 5};
    tree.neighbours[1] = (trn_neighbour){{5, -1, 0}, 26, 5};
    end = trn_finish_topple(&tree);
    assert_true(end.hangs);
    BETWEEN(end.tilt, 5, 45);
}

static vector top_of(const trn_topple *tree, const trn_topple_moment *moment) {
    return along(moment->butt, trn_pose_of(UP, moment->angles).axes[2], tree->length);
}

static void any_fall_ends_on_its_log_without_a_jump(void **state) {
    uint64_t chance = 1;
    for (int trial = 0; trial < 60; trial++) {
        trn_topple tree = lone_tree(trn_next_between(&chance, 6, 35));
        tree.cut = trn_next_between(&chance, 0.2f, 2.5f);
        tree.yaw += trn_next_between(&chance, -20, 20);
        tree.tilt = trn_next_between(&chance, 40, 120);
        tree.neighbour_count = trial % (TRN_MOST_NEIGHBOURS + 1);
        for (trn_neighbour *other = tree.neighbours; other < tree.neighbours + tree.neighbour_count; other++) {
            *other = (trn_neighbour){.height = trn_next_between(&chance, 5, 30), .radius = 4};
            other->foot.x = trn_next_between(&chance, 2, tree.length);
            other->foot.y = trn_next_between(&chance, -4, 4);
        }
        trn_topple_cache cache = {0};
        trn_topple_moment before = trn_topple_at(&tree, 0, &cache);
        for (int i = 1; i <= 100 * TRN_TOPPLE_SECONDS; i++) {
            trn_topple_moment now = trn_topple_at(&tree, 0.01 * i, &cache);
            bool hangs = cache.end.hangs;
            // A rod's top is fastest if it falls straight down.
            double fastest = sqrt(6 * 9.81 * tree.length) + 15;
            BETWEEN(length_of(minus(top_of(&tree, &now), top_of(&tree, &before))), 0, (hangs ? 0.03 : 0.01) * fastest);
            BETWEEN(now.angles.tilt, 0, tree.tilt + 0.01);
            BETWEEN(now.butt.z, tree.butt.z - 1e-4, tree.cut + 2 * tree.radius);
            before = now;
        }
        trn_topple_moment end = trn_topple_at(&tree, INFINITY, &cache);
        assert_memory_equal(&before.angles, &end.angles, sizeof end.angles);
        assert_memory_equal(&end.butt, &tree.butt, sizeof end.butt);
        NEAR(length_of(minus(before.butt, end.butt)) + length_of(before.leans[0]), 0, 1e-5);
        assert_true(end.angles.yaw == tree.yaw && end.angles.tilt == tree.tilt);
    }
}

// The vector areas of a closed surface add up to nothing, and Gauss's theorem gives its volume.
typedef struct {
    trn_patch_sink sink;
    vector area, low, high;
    float volume;
    int points;
} measures;

static void measure(trn_patch_sink *sink, const trn_solid_patch *patch) {
    measures *sums = (measures *)sink;
    sums->points += patch->rows * patch->columns;
    sums->low.z = trn_minf(sums->low.z, patch->low.z);
    sums->high.z = trn_maxf(sums->high.z, patch->high.z);
    for (int i = 0; i < (patch->rows - 1) * patch->columns; i++) {
        int corners[2][3];
        for (int k = 0; k < 2 && (i + 1) % patch->columns; k++) {
            trn_patch_triangles(patch, i, corners);
            vector first = patch->points[corners[k][0]].at;
            vector area =
                cross(minus(patch->points[corners[k][1]].at, first), minus(patch->points[corners[k][2]].at, first));
            sums->area = along(sums->area, area, 0.5f);
            sums->volume += dot(first, area) / 6;
        }
    }
}

static void boulders_are_closed_fill_their_size_and_keep_it_at_coarser_levels(void **state) {
    for (int shape = 0; shape < TRN_BOULDER_SHAPES; shape++) {
        measures fine = {{measure}}, coarse = fine;
        trn_make_boulder(shape, 20, &fine.sink);
        trn_make_boulder(shape, 8, &coarse.sink);
        assert_int_equal(fine.points, trn_boulder_point_count(20));
        NEAR(length_of(fine.area), 0, 1e-3);
        NEAR(fine.high.z, 1, 0.1);
        NEAR(fine.low.z, -TRN_BOULDER_DEPTH, 0.1);
        BETWEEN(fine.volume / (2 * 2 * (1 + TRN_BOULDER_DEPTH)), 0.35, 0.85);
        NEAR(coarse.volume / fine.volume, 1, 0.06);
    }
}

static void a_log_is_closed_and_has_the_volume_of_its_cone(void **state) {
    for (int is_sawn = 0; is_sawn < 2; is_sawn++) {
        measures sums = {{measure}};
        trn_make_timber(&(trn_timber){TRN_LOG_TIMBER, 0.3f, 10, 0, is_sawn, 5}, 6, &sums.sink);
        double hexagon = 1.5 * sqrt(3) * 0.3 * 0.3, top = 1 - TRN_TAPER;
        NEAR(length_of(sums.area), 0, 1e-4);
        NEAR(sums.volume, hexagon * 10 * (1 + top + top * top) / 3, is_sawn ? 0.001 : 0.06);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_throw_has_the_ballistic_range_and_rebounds_by_its_restitution),
                                       TEST(a_slab_slides_or_stays_by_coulombs_law),
                                       TEST(shards_lose_energy_stay_above_the_ground_and_rest),
                                       TEST(a_ball_rolls_its_top_forward_and_angles_give_its_axes_again),
                                       TEST(a_tree_falls_in_the_time_of_a_hinged_rod),
                                       TEST(neighbours_deflect_slow_and_catch_a_tree_and_are_shaken),
                                       TEST(any_fall_ends_on_its_log_without_a_jump),
                                       TEST(boulders_are_closed_fill_their_size_and_keep_it_at_coarser_levels),
                                       TEST(a_log_is_closed_and_has_the_volume_of_its_cone)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
