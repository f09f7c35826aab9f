#include "fire/weather.h"
#include "scene/burning/materials.h"
#include "scene/burning/spread.h"
#include "support.h"

enum { LINKS = 10 };

// A row of segments 2 m long, in a model so small that each touches only its parent and its child.
static trn_model *chain(const float start[3], const float heading[3], float radius) {
    trn_model *model = trn_alloc(job, 1, sizeof *model);
    *model = (trn_model){.height = 1, .radius = 0.1f, .crown_middle = start[2], .limb_count = LINKS};
    model->limbs = trn_alloc(job, LINKS, sizeof *model->limbs);
    for (int i = 0; i < LINKS; i++) {
        trn_limb *limb = &model->limbs[i];
        *limb = (trn_limb){.radii = {radius, radius}, .parent = (int16_t)(i - 1)};
        for (int k = 0; k < 3; k++) {
            limb->from[k] = start[k] + 2 * (float)i * heading[k];
            limb->to[k] = limb->from[k] + 2 * heading[k];
        }
    }
    return model;
}

static float *spread(const trn_model *model, trn_fire_entry entry, bool is_fitted) {
    trn_fuel_graph *graph = trn_alloc(job, 1, sizeof *graph);
    float *times = trn_alloc(job, (size_t)model->limb_count, sizeof *times);
    trn_link_segments(model, graph);
    trn_spread_fire(model, graph, entry, times);
    if (is_fitted)
        trn_fit_to_burning_time(model, graph, times);
    return times;
}

static void fire_runs_along_a_chain_at_the_rate_of_its_direction_and_radius(void **state) {
    const struct {
        float heading[3], from[2], radius, seconds;
    } cases[] = {{{1, 0, 0}, {0, 0}, 0.01f, 4 + 1},     {{1, 0, 0}, {0, 0}, 0.05f, 4 + 5},
                 {{0, 0, 1}, {0, 0}, 0.01f, 1.6f + 1},  {{0, 0, -1}, {0, 0}, 0.01f, 6.4f + 1},
                 {{0, 1, 0}, {0, -1}, 0.01f, 2.8f + 1}, {{0, 1, 0}, {0, 1}, 0.01f, 5.2f + 1}};
    (void)state;
    for (int i = 0; i < TRN_COUNT(cases); i++) {
        trn_fire_entry entry = {false, {cases[i].from[0], cases[i].from[1]}};
        float *times = spread(chain((float[]){0, 0, 0}, cases[i].heading, cases[i].radius), entry, false);
        for (int link = 0; link < LINKS; link++)
            NEAR(times[link], (float)link * cases[i].seconds, 1e-3);
    }
}

static void flames_pass_a_thick_segment_if_they_reach_beyond_it(void **state) {
    trn_model *model = chain((float[]){0, 0, 0}, (float[]){1, 0, 0}, 0.01f);
    (void)state;
    model->limbs[4].radii[0] = model->limbs[4].radii[1] = 0.5f;
    float *times = spread(model, (trn_fire_entry){0}, false);
    NEAR(times[5] - times[3], 8 + 50 + 1, 1e-3);
    // Now they reach 4.2 m.
    model->height = 21;
    times = spread(model, (trn_fire_entry){0}, false);
    NEAR(times[5] - times[3], 8 + 1, 1e-3);
    NEAR(times[4] - times[2], 8 + 50, 1e-3);
}

// The mean time at which the leaves catch that lie beyond the crown's middle in a direction.
static double mean_catch(const trn_model *model, const float *times, const float toward[3]) {
    double sum = 0, count = 0;
    for (int i = 0; i < model->leaf_count; i++) {
        float beyond = -toward[2] * model->crown_middle;
        for (int k = 0; k < 3; k++)
            beyond += toward[k] * model->leaves[TRN_LEAF_AT + k][i];
        int limb = (int)model->leaves[TRN_LEAF_LIMB][i];
        sum += beyond > 0 && limb >= 0 ? times[limb] : 0;
        count += beyond > 0 && limb >= 0;
    }
    return sum / count;
}

static void a_tree_catches_from_the_side_that_fire_comes_from(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        trn_model *model;
        OK(trn_build_model(job, i % 2 ? TRN_CONIFER : TRN_TREE, i / 2, &model));
        double angle = (double)pick(360);
        float east = (float)trn_cos(angle), south = (float)trn_sin(angle);
        float *times = spread(model, (trn_fire_entry){true, {east, south}}, true);
        BETWEEN(mean_catch(model, times, (float[]){east, south, 0}) /
                    mean_catch(model, times, (float[]){-east, -south, 0}),
                0.1, 0.97);
        for (int limb = 0; limb < model->limb_count; limb++)
            if (times[limb] == 0)
                BETWEEN(east * model->limbs[limb].to[0] + south * model->limbs[limb].to[1], 0.3 * model->radius, 100);
        times = spread(model, (trn_fire_entry){false, {east, south}}, true);
        BETWEEN(mean_catch(model, times, (float[]){0, 0, -1}) / mean_catch(model, times, (float[]){0, 0, 1}), 0.1,
                0.95);
        double first = 1, caught = 0;
        for (int limb = 0; limb < model->limb_count; limb++) {
            first = fmin(first, times[limb]);
            BETWEEN(times[limb], 0, 0.34);
        }
        for (int leaf = 0; leaf < model->leaf_count; leaf++)
            caught += times[(int)fmax(model->leaves[TRN_LEAF_LIMB][leaf], 0)] <= TRN_CROWN_CATCHES * 1.0001;
        NEAR(first, 0, 0);
        BETWEEN(caught / model->leaf_count, 0.899, 0.93);
    }
}

static void twigs_flash_and_go_and_a_connected_skeleton_stays(void **state) {
    trn_model *model;
    (void)state;
    // A cylinder's volume over its surface is half its radius.
    NEAR(trn_segment_minutes(0.003f) * 60, 15, 1e-3);
    NEAR(trn_segment_minutes(0.3f), 25, 1e-3);
    OK(trn_build_model(job, TRN_TREE, 0, &model));
    BETWEEN(trn_charred_girth(model, &model->limbs[0]), 0.95, 0.999);
    NEAR(trn_charred_girth(model, &(trn_limb){.radii = {0.003f, 0.002f}}), 0, 0);
    for (const trn_limb *limb = model->limbs; limb < model->limbs + model->limb_count; limb++)
        if (limb->parent >= 0 && trn_charred_girth(model, limb) > 0)
            BETWEEN(trn_charred_girth(model, &model->limbs[limb->parent]), 0.6, 1);
}

static void the_sphere_starts_on_the_side_and_reaches_the_far_corner_in_its_time(void **state) {
    trn_burn_sphere sphere = trn_sphere_from_side((float[]){1.5f, 4, 12}, (float[]){-1, 0}, true);
    (void)state;
    NEAR(sphere.span, 13, 1e-4);
    NEAR(trn_age_at(&sphere, 0, (float[]){-1.5f, 0, 0}), 0, 1e-6);
    NEAR(trn_age_at(&sphere, TRN_SPREADING, (float[]){1.5f, -4, 12}), 0, 1e-6);
    NEAR(trn_age_at(&sphere, 0.3f, (float[]){-1.5f, 3, 4}), trn_age_at(&sphere, 0.3f, (float[]){1.5f, 4, 0}), 1e-6);
}

static void plastic_sinks_straight_down_and_spreads_only_on_the_ground(void **state) {
    const float sizes[3] = {1, 1, 2};
    (void)state;
    for (int trial = 0; trial < 200; trial++) {
        float height = (float)pick(201) / 100, unevenness = (float)pick(201) / 100 - 1, before = height;
        for (int step = -2; step <= 20; step++) {
            float place[3] = {1, -0.5f, height};
            trn_sag((float)step / 20, unevenness, sizes, place);
            BETWEEN(place[2], step < -1 ? height : 0, before);
            BETWEEN(place[0], 1, place[2] > 0.5f ? 1 : 1.85);
            before = place[2];
        }
        BETWEEN(before, 0, 0.25 * height);
    }
    for (int material = 0; material < TRN_FACE_MATERIAL_COUNT; material++)
        assert_int_equal(trn_traits_in_fire[material].melts > 0, material == TRN_PLASTIC);
}

static void rain_and_snow_add_up_over_periods(void **state) {
    trn_weather_period periods[] = {{0}, {10, .rain = 3}, {11}, {20, .rain = 1, .snow = 2}};
    trn_weather weather = {periods, TRN_COUNT(periods)};
    (void)state;
    NEAR(trn_time_to_fall(&weather, 4, 0.025, 100), 6.5, 1e-9);
    NEAR(trn_time_to_fall(&weather, 10.5, 0.1, 100), 11, 1e-9);
    NEAR(trn_time_to_fall(&weather, 4, 0.1, 12), 12, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(fire_runs_along_a_chain_at_the_rate_of_its_direction_and_radius),
        TEST(flames_pass_a_thick_segment_if_they_reach_beyond_it),
        TEST(a_tree_catches_from_the_side_that_fire_comes_from),
        TEST(twigs_flash_and_go_and_a_connected_skeleton_stays),
        TEST(the_sphere_starts_on_the_side_and_reaches_the_far_corner_in_its_time),
        TEST(plastic_sinks_straight_down_and_spreads_only_on_the_ground),
        TEST(rain_and_snow_add_up_over_periods),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
