// Gusts, the bending of plants, and the pictures on leaf cards.
#include "scene/foliage/leaf_cards.h"
#include "scene/foliage/rig.h"
#include "scene/models/vector.h"
#include "support.h"

static const float EAST[2] = {1, 0};
static trn_gusts gusts;
static trn_rig rig;
static trn_bone_frame frames[TRN_MOST_BONES];

static const trn_model *rigged(int form) {
    trn_model *model;
    OK(trn_build_model(job, form, 0, &model));
    trn_rig_model(model, &rig);
    return model;
}

static trn_stance bend(double speed, double seconds, float size, float detail) {
    trn_stance stance = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {size, size, size}, {1, 0}, trn_wind_load((float)speed)};
    stance.seconds = (float)seconds;
    stance.detail = detail;
    trn_bend_rig(&rig, &stance, rig.bone_count, frames);
    return stance;
}

static vector on_limb(const trn_stance *stance, int limb, const float point[3]) {
    float placed[3];
    trn_place_on_bone(&frames[rig.limb_bones[limb]], stance->sizes, point, placed);
    return vector_of(placed);
}

// How far the ends of the limbs have moved east, on average.
static double mean_shift(const trn_model *model, const trn_stance *stance) {
    double sum = 0;
    for (int i = 0; i < model->limb_count; i++)
        sum += on_limb(stance, i, model->limbs[i].to).x - stance->sizes[0] * model->limbs[i].to[0];
    return sum / model->limb_count;
}

static double steady_shift(const trn_model *model, double speed, float detail) {
    enum { MOMENTS = 60 };
    double sum = 0;
    for (int i = 0; i < MOMENTS; i++) {
        trn_stance stance = bend(speed, 0.73 * i, 1, detail);
        sum += mean_shift(model, &stance);
    }
    return sum / MOMENTS;
}

static void limbs_keep_their_lengths_and_joints_and_the_foot_stays(void **state) {
    static const int FORMS[] = {TRN_TREE, TRN_CONIFER, TRN_PALM, TRN_SHRUB, TRN_CACTUS};
    (void)state;
    const trn_model *model = NULL;
    for (int trial = 0; trial < 4 * TRN_COUNT(FORMS); trial++) {
        model = trial % 4 ? model : rigged(FORMS[trial / 4]);
        trn_stance stance = bend((double)pick(101), (double)pick(100000), 1, 1);
        for (int i = 0; i < model->limb_count; i++) {
            const trn_limb *limb = &model->limbs[i];
            vector from = on_limb(&stance, i, limb->from), to = on_limb(&stance, i, limb->to);
            NEAR(length_of(minus(to, from)), length_of(minus(vector_of(limb->to), vector_of(limb->from))), 1e-4);
            vector held = limb->parent < 0 ? vector_of(limb->from) : on_limb(&stance, limb->parent, limb->from);
            BETWEEN(length_of(minus(from, held)), 0, 1e-4);
        }
    }
}

static void a_stronger_wind_always_bends_a_tree_further(void **state) {
    (void)state;
    const trn_model *model = rigged(TRN_TREE);
    double last = steady_shift(model, 0, 1);
    NEAR(last, 0, 1e-6);
    for (int speed = 5; speed <= 60; speed += 5) {
        double shift = steady_shift(model, speed, 1);
        BETWEEN(shift, 1.03 * last + 0.01, model->height);
        last = shift;
    }
    BETWEEN(steady_shift(model, 15, 1) / steady_shift(model, 5, 1), 3, 9);
    BETWEEN(steady_shift(model, 30, 1) / steady_shift(model, 15, 1), 1.8, 4);
}

static void a_far_tree_leans_as_far_as_a_near_one_bends(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++) {
        const trn_model *model = rigged(i ? TRN_CONIFER : TRN_TREE);
        BETWEEN(steady_shift(model, 12, 0) / steady_shift(model, 12, 1), 0.85, 1.2);
    }
}

// Counts the swings in 200 seconds.
static double swings_a_second(const trn_model *model, float size) {
    double mean = size * steady_shift(model, 10, 0), last = 0;
    int swings = 0;
    for (int step = 0; step < 1000; step++) {
        trn_stance stance = bend(10, 0.2 * step, size, 0);
        double off = mean_shift(model, &stance) - mean;
        swings += last < 0 && off >= 0;
        last = off;
    }
    return swings / 200.0;
}

static void a_tree_of_a_quarter_the_height_swings_twice_as_fast(void **state) {
    (void)state;
    const trn_model *model = rigged(TRN_CONIFER);
    double tall = swings_a_second(model, 1);
    BETWEEN(tall, 0.2, 0.5);
    NEAR(swings_a_second(model, 0.25f) / tall, 2, 0.1);
}

static void a_gust_arrives_after_the_distance_over_the_speed(void **state) {
    (void)state;
    trn_make_gusts(&gusts);
    for (int trial = 0; trial < 200; trial++) {
        double speed = 1 + (double)pick(40), heading = (double)pick(360), seconds = (double)pick(100000);
        const float downwind[2] = {(float)trn_sin(heading), (float)trn_cos(heading)};
        float east = (float)pick(4000) - 2000, south = (float)pick(4000) - 2000, distance = (float)pick(300);
        trn_breeze before = trn_breeze_at(&gusts, speed, downwind, speed * seconds);
        trn_breeze after = trn_breeze_at(&gusts, speed, downwind, speed * seconds + distance);
        float passed = trn_gust_at(&before, east, south, 0);
        NEAR(trn_gust_at(&after, east + distance * downwind[0], south + distance * downwind[1], 0), passed, 1e-3);
        NEAR(trn_gust_at(&after, east, south, (float)(distance / speed)), passed, 1e-3);
    }
}

static void gusts_vary_about_the_mean_wind_without_jumps(void **state) {
    enum { STEPS = 40000 };
    (void)state;
    trn_make_gusts(&gusts);
    trn_breeze breeze = trn_breeze_at(&gusts, 10, EAST, 0);
    double sum = 0, squares = 0, last = trn_gust_at(&breeze, -9000, -2700, 0);
    for (int i = 1; i <= STEPS; i++) {
        double gust = trn_gust_at(&breeze, 0.5f * (float)i - 9000, 0.15f * (float)i - 2700, 0);
        NEAR(gust, last, 0.05);
        sum += last = gust;
        squares += (gust - 1) * (gust - 1);
    }
    NEAR(sum / STEPS, 1, 0.03);
    BETWEEN(sqrt(squares / STEPS), 0.2, 0.33);
}

static void every_level_of_a_card_covers_as_much(void **state) {
    static trn_leaf_card card;
    (void)state;
    for (int shape = 0; shape < TRN_LEAF_SHAPES; shape++) {
        trn_draw_leaf_card((trn_leaf_shape)shape, &card);
        BETWEEN(card.cover, 0.25, 0.7);
        for (int level = 0; level < TRN_CARD_LEVELS; level++) {
            int count = TRN_CARD_SIDE * TRN_CARD_SIDE >> 2 * level, covered = 0;
            for (int i = 0; i < count; i++)
                covered += trn_card_byte(card.texels[trn_card_level_start(level) + i], TRN_CARD_OPACITY) >= 128;
            NEAR(covered / (double)count, card.cover, 0.03);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(limbs_keep_their_lengths_and_joints_and_the_foot_stays),
        TEST(a_stronger_wind_always_bends_a_tree_further),
        TEST(a_far_tree_leans_as_far_as_a_near_one_bends),
        TEST(a_tree_of_a_quarter_the_height_swings_twice_as_fast),
        TEST(a_gust_arrives_after_the_distance_over_the_speed),
        TEST(gusts_vary_about_the_mean_wind_without_jumps),
        TEST(every_level_of_a_card_covers_as_much),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
