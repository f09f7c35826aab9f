// The models of plants. Every species is tried at every age, alive and dead.
#include "support.h"

#include "scene/models/plant_vectors.h"
#include "scene/plants/growth.h"

#include <string.h>

static trn_species_table *built_in_species(void) {
    trn_species_table *table;
    OK(trn_load_species(job, &(trn_list){0}, &(trn_biome){0}, &table));
    return table;
}

static int habit_named(const char *name) {
    int habit = 0;
    while (strcmp(trn_habits[habit].species, name) != 0)
        habit++;
    return habit;
}

static trn_model *grown(const char *name, trn_plant_age age, trn_plant_condition condition, int variant) {
    trn_model *model;
    OK(trn_grow_model(job, (trn_plant_type){habit_named(name), age, condition, variant}, &model));
    return model;
}

static void each_built_in_plant_has_its_habit(void **state) {
    const trn_species_table *table = built_in_species();
    for (int i = 0; i < table->count; i++) {
        assert_int_equal(table->items[i].kind <= TRN_FLOWER, i < TRN_HABITS);
        assert_true(i >= TRN_HABITS || table->items[i].name == trn_pack_name(trn_habits[i].species));
    }
}

static void check_skeleton(const trn_model *model) {
    for (int i = 0; i < model->limb_count; i++) {
        const trn_limb *limb = &model->limbs[i];
        BETWEEN(limb->radii[1], 1e-5, limb->radii[0]);
        BETWEEN(limb->radii[0], 0, model->limbs[trn_max(i - 1, 0)].radii[0]);
        BETWEEN(length_of(limb_span(limb)), 1e-4, model->height);
        BETWEEN(limb->sky_visibility, 0.05, 1.001);
        BETWEEN(limb->parent, -1, i - 1);
        if (limb->next >= 0) {
            const trn_limb *next = &model->limbs[limb->next];
            assert_true(next->parent == i && next->joint == 1 && next->order == limb->order);
            assert_true(next->radii[0] == limb->radii[1]);
        }
        if (limb->parent < 0) {
            assert_true(limb->from[2] < 0 && limb->order == 0);
            continue;
        }
        const trn_limb *parent = &model->limbs[limb->parent];
        vector joint = along(vector_of(parent->from), limb_span(parent), limb->joint);
        BETWEEN(limb->joint, 0, 1);
        BETWEEN(length_of(minus(joint, vector_of(limb->from))), 0, 1e-4);
        BETWEEN(limb->order - parent->order, 0, 1);
    }
}

static void check_leaves(const trn_model *model, const trn_habit *habit) {
    for (int leaf = 0; leaf < model->leaf_count; leaf++) {
        vector at = leaf_vector(model, TRN_LEAF_AT, leaf), half = leaf_vector(model, TRN_LEAF_ALONG, leaf);
        int bearer = (int)model->leaves[TRN_LEAF_LIMB][leaf];
        BETWEEN(at.z, -0.04, model->height * 1.001);
        BETWEEN(trn_length(at.x, at.y), 0, (habit->form == TRN_HERB ? 3 : 1.251) * model->radius);
        NEAR(length_of(leaf_vector(model, TRN_LEAF_NORMAL, leaf)), 1, 1e-3);
        NEAR(dot(unit(half), unit(leaf_vector(model, TRN_LEAF_ACROSS, leaf))), 0, 1e-2);
        BETWEEN(model->leaves[TRN_LEAF_SKY_VISIBILITY][leaf], 0.05, 1);
        BETWEEN(bearer, habit->form == TRN_HERB ? -1 : 0, model->limb_count - 1);
        if (bearer < 0)
            continue;
        // A leaf is no farther from its limb than a shoot is long.
        const trn_limb *limb = &model->limbs[bearer];
        float reach = length_of(limb_span(limb)) + 4 * (habit->leaves.chain + 1) * habit->leaves.length;
        BETWEEN(length_of(minus(at, vector_of(limb->from))), 0, reach);
        assert_false(limb->is_dead);
    }
}

static void skeletons_are_joined_and_taper_and_leaves_keep_to_their_limbs(void **state) {
    const trn_species_table *table = built_in_species();
    static bool wanted[TRN_PLANT_TYPES];
    static trn_model *models[TRN_PLANT_TYPES];
    for (int habit = 0; habit < TRN_HABITS; habit++) {
        for (int age = 0; age < TRN_AGES; age++) {
            bool is_met = age == TRN_MATURE || table->items[habit].kind == TRN_TREE;
            wanted[trn_number_of_type((trn_plant_type){habit, age, TRN_ALIVE, (int)pick(2)})] = is_met;
            wanted[trn_number_of_type((trn_plant_type){habit, age, 1 + (habit + age) % 3, (int)pick(2)})] =
                is_met && table->items[habit].kind <= TRN_SHRUB;
        }
    }
    OK(trn_grow_models(job, wanted, models));
    for (int number = 0; number < TRN_PLANT_TYPES; number++) {
        trn_plant_type type = trn_type_of_number(number);
        assert_int_equal(models[number] != NULL, wanted[number]);
        if (!wanted[number])
            continue;
        check_skeleton(models[number]);
        check_leaves(models[number], &trn_habits[type.habit]);
        bool has_leaves = type.condition == TRN_ALIVE && trn_habits[type.habit].form != TRN_SUCCULENT;
        assert_int_equal(models[number]->leaf_count > 0, has_leaves);
        if (type.age == TRN_MATURE && type.condition == TRN_ALIVE) {
            // So an instance of the usual shape hardly stretches its model.
            const trn_species *species = &table->items[type.habit];
            BETWEEN(models[number]->radius / models[number]->height / (species->radius / species->height), 0.7, 1.45);
        }
    }
}

// Leonardo's rule: the branches at a fork are together as thick as the limb below it, and so at every fork out to the
// twigs. A little is lost to the pipes that end on the way.
static void cross_sections_add_up_at_forks(void **state) {
    static const char *const NAMES[] = {"oak", "beech", "pine", "spruce"};
    for (int k = 0; k < TRN_COUNT(NAMES); k++) {
        const trn_model *model = grown(NAMES[k], TRN_MATURE, TRN_ALIVE, k);
        double carried[TRN_MOST_LIMBS] = {0};
        int forks = 0;
        BETWEEN(model->limb_count, 650, 1000);
        for (const trn_limb *limb = model->limbs; limb < model->limbs + model->limb_count; limb++)
            if (limb->order > 0)
                carried[limb->parent] += limb->radii[0] * limb->radii[0];
        for (int i = 0; i < model->limb_count; i++) {
            const trn_limb *limb = &model->limbs[i];
            bool is_thick = limb->order > 0 && limb->radii[0] > 0.1f * model->trunk_radius && limb->next >= 0;
            BETWEEN(carried[i] / (limb->radii[0] * limb->radii[0]), is_thick ? 0.8 : 0, 1.0001);
            forks += is_thick;
        }
        assert_true(forks > 5 || trn_habits[habit_named(NAMES[k])].form == TRN_WHORLED);
    }
}

// tscatter and tgrow take a crown to cover the disc of its radius.
static void a_crown_covers_about_its_disc(void **state) {
    enum { SIDE = 32 };
    static const char *const NAMES[] = {"oak", "beech", "pine", "spruce", "birch", "fig", "acacia", "bush"};
    for (int k = 0; k < TRN_COUNT(NAMES); k++) {
        const trn_model *model = grown(NAMES[k], TRN_MATURE, TRN_ALIVE, k % TRN_VARIANTS);
        bool is_covered[SIDE][SIDE] = {0};
        double cell = 3 * model->radius / SIDE, area = 0;
        for (int leaf = 0; leaf < model->leaf_count; leaf++) {
            vector at = leaf_vector(model, TRN_LEAF_AT, leaf);
            bool *own = &is_covered[(int)(at.y / cell + 0.5 * SIDE)][(int)(at.x / cell + 0.5 * SIDE)];
            area += *own ? 0 : cell * cell;
            *own = true;
        }
        BETWEEN(area / (TRN_PI * model->radius * model->radius), 0.7, 1.3);
    }
}

static void the_first_leaves_are_a_fair_sample(void **state) {
    enum { FEW = 60 };
    const trn_model *model = grown("oak", TRN_MATURE, TRN_ALIVE, 0);
    double few[8] = {0}, all[8] = {0};
    for (int leaf = 0; leaf < model->leaf_count; leaf++) {
        vector at = leaf_vector(model, TRN_LEAF_AT, leaf);
        int octant = (at.x > 0) + 2 * (at.y > 0) + 4 * (at.z > model->crown_middle);
        few[octant] += leaf < FEW;
        all[octant] += (double)FEW / model->leaf_count;
    }
    double squares = 0;
    for (int octant = 0; octant < 8; octant++)
        squares += (few[octant] - all[octant]) * (few[octant] - all[octant]);
    // Leaves drawn by chance would be off by about 2.6.
    BETWEEN(sqrt(squares / 8), 0, 1.2);
}

static void leaves_see_less_sky_under_other_leaves_and_face_outward(void **state) {
    const trn_model *model = grown("holm_oak", TRN_MATURE, TRN_ALIVE, 1);
    double sums[2] = {0}, counts[2] = {0}, outward = 0;
    for (int leaf = 0; leaf < model->leaf_count; leaf++) {
        vector at = along(leaf_vector(model, TRN_LEAF_AT, leaf), UP, -model->crown_middle);
        bool is_under = at.z < 0 && trn_length(at.x, at.y) < 0.5 * model->radius;
        if (is_under || at.z > 0.8f * model->crown_half) {
            sums[is_under] += model->leaves[TRN_LEAF_SKY_VISIBILITY][leaf];
            counts[is_under]++;
        }
        outward += dot(unit(at), leaf_vector(model, TRN_LEAF_NORMAL, leaf));
    }
    BETWEEN(sums[0] / counts[0], 0.65, 1);
    BETWEEN(sums[1] / counts[1], 0.1, 0.45);
    BETWEEN(outward / model->leaf_count, 0.4, 1);
}

static void a_type_always_grows_alike_and_variants_differ(void **state) {
    const trn_model *first = grown("birch", TRN_MATURE, TRN_ALIVE, 0),
                    *other = grown("birch", TRN_MATURE, TRN_ALIVE, 1);
    static bool wanted[TRN_PLANT_TYPES];
    static trn_model *models[TRN_PLANT_TYPES];
    int number = trn_number_of_type((trn_plant_type){habit_named("birch"), TRN_MATURE, TRN_ALIVE, 0});
    // It follows another plant in the same draft.
    wanted[0] = wanted[number] = true;
    job->threads = 1;
    OK(trn_grow_models(job, wanted, models));
    assert_int_equal(models[number]->leaf_count, first->leaf_count);
    for (int field = 0; field < TRN_LEAF_FIELDS; field++)
        assert_memory_equal(models[number]->leaves[field], first->leaves[field], first->leaf_count * sizeof(float));
    double apart = 0;
    for (int leaf = 0; leaf < 100; leaf++)
        apart += length_of(minus(leaf_vector(first, TRN_LEAF_AT, leaf), leaf_vector(other, TRN_LEAF_AT, leaf))) / 100;
    BETWEEN(apart, 0.5, first->height);
}

static void instances_get_their_species_age_and_condition(void **state) {
    const trn_species_table *table = built_in_species();
    static const struct {
        const char *species;
        int kind, form, state;
        float height;
        const char *habit;
        trn_plant_age age;
        trn_plant_condition condition;
    } CASES[] = {{"beech", TRN_TREE, TRN_TREE, TRN_INTACT, 5, "beech", TRN_SAPLING, TRN_ALIVE},
                 {"beech", TRN_TREE, TRN_TREE, TRN_SNAG, 20, "beech", TRN_MATURE, TRN_ALIVE},
                 {"olive", TRN_TREE, TRN_TREE, TRN_INTACT, 8, "olive", TRN_OLD, TRN_ALIVE},
                 {"beech", TRN_TREE, TRN_PALM, TRN_INTACT, 20, "palm", TRN_MATURE, TRN_ALIVE},
                 {"apple", TRN_TREE, TRN_TREE, TRN_INTACT, 5, "oak", TRN_MATURE, TRN_ALIVE},
                 {"boulder", TRN_TREE, TRN_CONIFER, TRN_INTACT, 2, "fir", TRN_SAPLING, TRN_ALIVE},
                 {"pine", TRN_TREE, TRN_BARE_TREE, TRN_INTACT, 20, "pine", TRN_MATURE, TRN_DEAD},
                 {"pine", TRN_TREE, TRN_BARE_TREE, TRN_BROKEN, 8, "pine", TRN_MATURE, TRN_TOPLESS},
                 {"pine", TRN_LOG, TRN_BARE_TREE, TRN_INTACT, 20, "pine", TRN_MATURE, TRN_UPROOTED},
                 {"pine", TRN_LOG, TRN_LOG, TRN_FELLED, 20, "pine", TRN_MATURE, TRN_ALIVE}};
    for (int i = 0; i < TRN_COUNT(CASES); i++) {
        trn_instance instance = {.species = trn_pack_name(CASES[i].species),
                                 .height = CASES[i].height,
                                 .kind = (uint8_t)CASES[i].kind,
                                 .form = (uint8_t)CASES[i].form,
                                 .state = (uint8_t)CASES[i].state};
        trn_plant_type type = trn_type_of_number(trn_number_of_type(trn_type_of_plant(table, &instance, 7)));
        assert_string_equal(trn_habits[type.habit].species, CASES[i].habit);
        assert_int_equal(type.age, CASES[i].age);
        assert_int_equal(type.condition, CASES[i].condition);
    }
}

static void a_dead_tree_loses_its_twigs_and_then_its_top(void **state) {
    const trn_model *living = grown("oak", TRN_MATURE, TRN_ALIVE, 0), *dead = grown("oak", TRN_MATURE, TRN_DEAD, 0),
                    *topless = grown("oak", TRN_MATURE, TRN_TOPLESS, 0);
    BETWEEN(dead->limb_count, 50, 0.7 * living->limb_count);
    BETWEEN(topless->limb_count, 10, 0.5 * dead->limb_count);
    assert_memory_equal(dead->limbs[0].from, living->limbs[0].from, sizeof living->limbs[0].from);
    float top = 0;
    for (int i = 0; i < topless->limb_count; i++)
        top = trn_maxf(topless->limbs[i].to[2], top);
    NEAR(top / living->height, TRN_TOPLESS_SHARE, 0.06);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(each_built_in_plant_has_its_habit),
                                       TEST(skeletons_are_joined_and_taper_and_leaves_keep_to_their_limbs),
                                       TEST(cross_sections_add_up_at_forks),
                                       TEST(a_crown_covers_about_its_disc),
                                       TEST(the_first_leaves_are_a_fair_sample),
                                       TEST(leaves_see_less_sky_under_other_leaves_and_face_outward),
                                       TEST(a_type_always_grows_alike_and_variants_differ),
                                       TEST(instances_get_their_species_age_and_condition),
                                       TEST(a_dead_tree_loses_its_twigs_and_then_its_top)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
