// Sorts instances into types of plant, and grows a model for each type from a seed that the type alone decides.
#include "scene/plants/growth.h"

#include "scene/plants/draft.h"

#include <omp.h>

// As shares of the species' usual height: the height of each age's model, and where the later two ages begin.
static const float SIZES[TRN_AGES] = {0.28f, 0.8f, 1.1f};
static const float MATURE_FROM = 0.42f, OLD_FROM = 1;
// Saplings and old plants are fewer, so fewer variants do.
static const uint32_t VARIANTS[TRN_AGES] = {2, TRN_VARIANTS, 2};
// A tree of a species whose usual height is not known is a sapling below so many metres.
static const float SAPLING_METRES = 3.5f;

// The height that it had when it stood whole.
static float full_height(const trn_instance *instance) {
    if (instance->form == TRN_STUMP)
        return instance->radius / TRN_SLENDERNESS;
    bool is_topless = instance->form == TRN_BARE_TREE && instance->state == TRN_BROKEN && instance->kind != TRN_LOG;
    return is_topless ? instance->height / TRN_TOPLESS_SHARE : instance->height;
}

static trn_plant_condition condition_of(const trn_instance *instance) {
    if (instance->form != TRN_BARE_TREE)
        return TRN_ALIVE;
    if (instance->kind == TRN_LOG)
        return TRN_UPROOTED;
    return instance->state == TRN_BROKEN ? TRN_TOPLESS : TRN_DEAD;
}

// A built-in species that was given another form grows as that form usually does.
static bool keeps_its_habit(const trn_species *species, int form) {
    if (form == TRN_BARE_TREE || form == TRN_LOG || form == TRN_STUMP)
        return species->kind <= TRN_SHRUB;
    return form == (species->form ? species->form - 1 : species->kind);
}

trn_plant_type trn_type_of_plant(const trn_species_table *table, const trn_instance *instance, uint32_t chance) {
    const trn_species *species = trn_find_species(table, instance->species);
    trn_plant_type type = {.age = TRN_MATURE, .condition = condition_of(instance)};
    float height = full_height(instance);
    if (species && species - table->items < TRN_HABITS && keeps_its_habit(species, instance->form)) {
        type.habit = (int)(species - table->items);
        if (species->kind == TRN_TREE && height < MATURE_FROM * species->height)
            type.age = TRN_SAPLING;
        if (species->kind == TRN_TREE && height > OLD_FROM * species->height)
            type.age = TRN_OLD;
    } else {
        type.habit = trn_usual_habit(instance->form);
        if (instance->kind == TRN_TREE && height < SAPLING_METRES)
            type.age = TRN_SAPLING;
    }
    type.variant = (int)(chance % (type.condition == TRN_ALIVE ? VARIANTS[type.age] : 2));
    return type;
}

static void begin_draft(trn_draft *draft, const trn_species *species, trn_plant_type type) {
    float size = species->kind == TRN_TREE ? SIZES[type.age] : 1;
    draft->habit = trn_habits[type.habit];
    draft->type = type;
    draft->state = trn_hash_position(trn_key(1, draft->habit.species), type.age, type.variant);
    draft->size = size;
    draft->height = size * (float)species->height;
    draft->radius = (TRN_SEEDLING_CROWN + (1 - TRN_SEEDLING_CROWN) * size) * (float)species->radius;
    draft->is_slender = species->kind == TRN_GRASS;
    draft->limb_count = draft->leaf_count = 0;
    if (species->kind == TRN_TREE)
        trn_age_habit(draft);
    draft->trunk_radius = draft->habit.trunk.girth * draft->height;
}

static void grow(trn_draft *draft) {
    static void (*const RULES[])(trn_draft *) = {[TRN_CROWNED] = trn_grow_crown,
                                                 [TRN_WHORLED] = trn_grow_whorls,
                                                 [TRN_FRONDED] = trn_grow_palm,
                                                 [TRN_SUCCULENT] = trn_grow_cactus,
                                                 [TRN_HERB] = trn_grow_herb};
    RULES[draft->habit.form](draft);
    trn_measure_draft(draft);
    if (draft->type.condition != TRN_ALIVE)
        trn_weather_draft(draft);
}

static trn_status allocate_model(trn_job *job, const trn_draft *draft, trn_model **made) {
    int64_t stride = trn_round_up(draft->leaf_count, 16) + 16;
    trn_model *model;
    TRN_NEW(job, model, 1);
    TRN_NEW(job, model->limbs, draft->limb_count);
    TRN_NEW(job, model->leaves[0], stride * TRN_LEAF_FIELDS);
    for (int field = 1; field < TRN_LEAF_FIELDS; field++)
        model->leaves[field] = model->leaves[0] + field * stride;
    *made = model;
    return TRN_OK;
}

void trn_free_model(trn_job *job, trn_model *model) {
    if (!model)
        return;
    trn_free(job, model->leaves[0]);
    trn_free(job, model->limbs);
    trn_free(job, model);
}

// `models` has a place for each of the numbers.
static trn_status grow_all(trn_job *job, const int *numbers, int count, trn_model **models) {
    int threads = (int)trn_min(job->threads, count);
    trn_species_table *table;
    trn_draft *drafts;
    trn_status status = TRN_OK;
    TRN_TRY(trn_load_species(job, &(trn_list){0}, &(trn_biome){0}, &table));
    TRN_NEW(job, drafts, threads);
#pragma omp parallel for num_threads(threads) schedule(dynamic)
    for (int i = 0; i < count; i++) {
        if (trn_is_cancelled(job))
            continue;
        trn_draft *draft = &drafts[omp_get_thread_num()];
        trn_plant_type type = trn_type_of_number(numbers[i]);
        begin_draft(draft, &table->items[type.habit], type);
        grow(draft);
        models[i] = NULL;
#pragma omp critical
        status = status == TRN_OK ? allocate_model(job, draft, &models[i]) : status;
        if (models[i])
            trn_finish_model(draft, models[i]);
    }
    trn_free(job, drafts);
    trn_free(job, table);
    TRN_TRY(status);
    return trn_check_cancelled(job);
}

trn_status trn_grow_models(trn_job *job, const bool *wanted, trn_model **models) {
    int numbers[TRN_PLANT_TYPES], count = 0;
    trn_model *grown[TRN_PLANT_TYPES];
    for (int number = 0; number < TRN_PLANT_TYPES; number++)
        if (wanted[number] && !models[number])
            numbers[count++] = number;
    TRN_TRY(count ? grow_all(job, numbers, count, grown) : TRN_OK);
    for (int i = 0; i < count; i++)
        models[numbers[i]] = grown[i];
    return TRN_OK;
}

trn_status trn_grow_model(trn_job *job, trn_plant_type type, trn_model **model) {
    return grow_all(job, &(int){trn_number_of_type(type)}, 1, model);
}

trn_status trn_build_model(trn_job *job, int form, int variant, trn_model **model) {
    trn_plant_condition condition = form == TRN_BARE_TREE ? TRN_DEAD : TRN_ALIVE;
    return trn_grow_model(job, (trn_plant_type){trn_usual_habit(form), TRN_MATURE, condition, variant}, model);
}
