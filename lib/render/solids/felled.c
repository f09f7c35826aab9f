// Felled trees. A log that was sawn or burnt from a stump is drawn as its whole tree again, with a butt that shows the
// cut. It stands until its time has come, topples, shakes its neighbours, and ends where the log lies.
#include "scene/motion/felled.h"
#include "core/bulk.h"
#include "core/random.h"
#include "render/solids/movers.h"
#include "scene/motion/lying.h"
#include "sites/felling.h"

// The props of each, in this order.
enum { STUMP, BUTT, TREE, PROPS_OF_A_TREE };
// Of more trees than this the dust would hide everything.
enum { MOST_DUSTY_TREES = 2000 };
static const double SORTING_METRES = 20;
// When its leaves start and cease to go, in seconds.
static const double SHEDDING[2] = {2.5, 11.5};

typedef struct {
    int64_t row, column; // by which they are sorted
    int32_t log, stump;
} pair;

typedef struct {
    trn_topple topple; // whose neighbours have their numbers among those that are shaken
    trn_topple_cache cache;
    trn_topple_moment moment;
    vector cut_middle; // in the axes of its model
    float spin;        // of that model
    double seconds;    // at which it is shown
    bool by_fire;
} felled_tree;

typedef struct {
    vector lean;
    trn_angles standing;
} shaken_tree;

struct trn_felled_trees {
    felled_tree *items;
    shaken_tree *shaken;
    int64_t count, shaken_count; // their props come first among the movers, in this order
};

static bool fell_by_fire(const trn_instance *log) {
    return log->state == TRN_BURNT && log->burned > 0;
}

static bool may_have_stump(const trn_instance *log) {
    return log->form == TRN_LOG && (log->state == TRN_FELLED || fell_by_fire(log));
}

static int by_place(const void *first, const void *second) {
    const pair *a = first, *b = second;
    if (a->row != b->row)
        return a->row < b->row ? -1 : 1;
    if (a->column != b->column)
        return a->column < b->column ? -1 : 1;
    return a->log - b->log;
}

static trn_status find_pairs(trn_job *job, const trn_place *place, const trn_instance_list *list, pair **found,
                             int64_t *count) {
    trn_instance_bins stumps;
    int64_t logs = 0;
    for (int64_t i = 0; i < list->count; i++)
        logs += may_have_stump(&list->items[i]);
    if (logs == 0)
        return TRN_OK;
    TRN_NEW(job, *found, logs);
    TRN_TRY(trn_bin_instances(job, place, list, TRN_STUMP, &stumps));
    for (int32_t i = 0; i < trn_min(list->count, INT32_MAX); i++) {
        TRN_TRY(trn_poll(job, i));
        const trn_instance *log = &list->items[i];
        int32_t stump = may_have_stump(log) ? trn_find_stump(&stumps, log) : -1;
        // A log that burnt where it lay has times of its own.
        if (stump < 0 || (fell_by_fire(log) && list->items[stump].burned != log->burned))
            continue;
        double east, south;
        trn_instance_position(place, &list->items[stump], &east, &south);
        (*found)[(*count)++] = (pair){(int64_t)(south / SORTING_METRES), (int64_t)(east / SORTING_METRES), i, stump};
    }
    trn_free_instance_bins(job, &stumps);
    return trn_sort(job, *found, *count, sizeof **found, by_place);
}

static trn_instance tree_of(const trn_species_table *table, const trn_instance *stump, const trn_instance *log) {
    const trn_species *species = trn_find_species(table, log->species);
    trn_instance tree = *stump;
    tree.kind = tree.form = TRN_TREE;
    tree.height += log->height;
    tree.radius = 0.29f * tree.height;
    if (species && species->kind == TRN_TREE) {
        trn_instance usual = trn_instance_of_species(species);
        tree.form = usual.form;
        tree.radius = usual.radius / usual.height * tree.height;
    }
    tree.length = tree.radius;
    tree.tilt = 0;
    tree.material = 0;
    tree.caught = log->caught;
    tree.burned = log->burned;
    tree.state = fell_by_fire(log) ? TRN_SNAG : TRN_INTACT;
    return tree;
}

// Takes the trees that are in the way, each once.
static trn_status take_neighbours(trn_job *job, trn_instance_list *list, trn_instance_list *movers,
                                  trn_felled_trees *trees) {
    int32_t *numbers;
    TRN_NEW(job, numbers, list->count);
    for (felled_tree *tree = trees->items; tree < trees->items + trees->count; tree++) {
        for (int i = 0; i < tree->topple.neighbour_count; i++) {
            int32_t *instance = &tree->topple.neighbours[i].instance;
            if (list->items[*instance].kind != TRN_TAKEN) {
                numbers[*instance] = (int32_t)trees->shaken_count++;
                TRN_TRY(trn_take_instance(job, &list->items[*instance], movers));
            }
            *instance = numbers[*instance];
        }
    }
    trn_free(job, numbers);
    TRN_NEW(job, trees->shaken, trees->shaken_count);
    return TRN_OK;
}

// Whether any frame may show it on its way down.
static bool is_seen_falling(const trn_render_params *params, const trn_instance *log) {
    if (!fell_by_fire(log))
        return !isinf(params->look.felling);
    double seconds = 60 * (params->look.fire_time - log->caught - log->burned);
    bool is_shot = params->motion.frames != TRN_AUTO || params->motion.keys.count || params->motion.timeline;
    return is_shot || (seconds > -1 && seconds < TRN_TOPPLE_SECONDS + 1);
}

trn_status trn_take_felled_trees(trn_job *job, const trn_renderer *renderer, trn_instance_list *list,
                                 trn_instance_list *movers, trn_felled_trees **made) {
    const trn_place *place = &renderer->drawn.place;
    trn_instance_bins standing = {0};
    trn_species_table *table;
    trn_felled_trees *trees;
    pair *pairs = NULL;
    int64_t count = 0;
    TRN_TRY(find_pairs(job, place, list, &pairs, &count));
    if (count == 0)
        return TRN_OK;
    TRN_NEW(job, trees, 1);
    TRN_NEW(job, trees->items, count);
    TRN_TRY(trn_load_species(job, &(trn_list){0}, &renderer->drawn.biome, &table));
    for (const pair *own = pairs; own < pairs + count; own++) {
        TRN_TRY(trn_poll(job, own - pairs));
        trn_instance *stump = &list->items[own->stump], *log = &list->items[own->log];
        if (stump->kind == TRN_TAKEN)
            continue;
        bool is_seen = is_seen_falling(&renderer->params, log);
        TRN_TRY(is_seen && !standing.list ? trn_bin_instances(job, place, list, TRN_TREE, &standing) : TRN_OK);
        trees->items[trees->count++] =
            (felled_tree){trn_plan_topple(place, stump, log, is_seen ? &standing : NULL), .by_fire = fell_by_fire(log)};
        trn_instance tree = tree_of(table, stump, log);
        TRN_TRY(trn_take_instance(job, stump, movers));
        TRN_TRY(trn_take_instance(job, log, movers));
        TRN_TRY(trn_take_instance(job, &tree, movers));
    }
    TRN_TRY(standing.list ? take_neighbours(job, list, movers, trees) : TRN_OK);
    trn_free_instance_bins(job, &standing);
    trn_free(job, pairs);
    trn_free(job, table);
    *made = trees;
    return TRN_OK;
}

static void pose_tree(felled_tree *tree, double seconds, trn_prop *props) {
    tree->seconds = seconds;
    tree->moment = trn_topple_at(&tree->topple, seconds, &tree->cache);
    trn_angles angles = tree->moment.angles;
    vector butt = along(vector_of(props[STUMP].at), tree->moment.butt, 1);
    trn_set_prop_pose(&props[BUTT], butt, angles);
    angles.spin += tree->spin;
    trn_pose pose = trn_pose_of(butt, angles);
    trn_set_prop_pose(&props[TREE], minus(butt, trn_turn_from(&pose, tree->cut_middle)), angles);
    if (!tree->by_fire)
        props[TREE].shed = (uint8_t)(255 * trn_smoothstep(SHEDDING[0], SHEDDING[1], seconds));
}

// Makes the stump and the butt as thick as the trunk of the tree's model.
static void fit_tree(const trn_model *model, trn_lie lie, felled_tree *tree, trn_prop *props) {
    trn_topple *topple = &tree->topple;
    float scale = props[TREE].height / model->height;
    float radius = trn_maxf(scale * trn_cut_through_model(model, topple->cut / scale, &tree->cut_middle), 1e-4f);
    tree->cut_middle = scaled(tree->cut_middle, scale);
    props[TREE].radius = props[TREE].length = scale * model->radius;
    topple->radius = radius;
    topple->butt = minus(vector_of(props[BUTT].at), vector_of(props[STUMP].at));
    topple->tilt =
        (float)trn_clampd(props[BUTT].tilt - (props[BUTT].tilt > TRN_LEAST_LYING_TILT ? lie.raised : 0), 1, 179);
    topple->butt.z += TRN_LOG_LIFT * (radius - props[BUTT].radius);
    tree->spin = lie.spin;
    props[STUMP].radius = props[STUMP].length = radius;
    props[STUMP].model = props[TREE].model;
    // The tree starts above the highest point of the cut.
    float clear = radius * (fabsf(topple->slant) + (tree->by_fire ? 1.4f : 0)) + 0.02f;
    props[TREE].cut = (uint16_t)trn_clampd(100 * (topple->cut + clear), 1, UINT16_MAX);
    props[BUTT] = props[STUMP];
    props[BUTT].form = TRN_BUTT;
    props[BUTT].length = radius * topple->slant;
    props[BUTT].height = 1.3f * clear + 0.2f * radius;
    pose_tree(tree, 0, props);
}

void trn_fit_felled_trees(const trn_renderer *renderer, trn_felled_trees *trees, trn_prop *props) {
    trn_lie lies[TRN_MOST_PLANT_MODELS];
    bool is_known[TRN_MOST_PLANT_MODELS] = {0};
    for (int64_t i = 0; i < trees->count; i++, props += PROPS_OF_A_TREE) {
        int number = props[TREE].model;
        const trn_model *model = renderer->prop_meshes.plants.items[number];
        if (!is_known[number])
            lies[number] = trn_lie_of(model);
        is_known[number] = true;
        fit_tree(model, lies[number], &trees->items[i], props);
    }
    for (int64_t i = 0; i < trees->shaken_count; i++)
        trees->shaken[i].standing = (trn_angles){(float)trn_atan2(props[i].sine, props[i].cosine), props[i].tilt};
}

static void shake_neighbours(trn_felled_trees *trees, trn_prop *props) {
    for (int64_t i = 0; i < trees->shaken_count; i++)
        trees->shaken[i].lean = (vector){0};
    for (const felled_tree *tree = trees->items; tree < trees->items + trees->count; tree++) {
        for (int i = 0; i < tree->topple.neighbour_count; i++) {
            vector *lean = &trees->shaken[tree->topple.neighbours[i].instance].lean;
            *lean = along(*lean, tree->moment.leans[i], 1);
        }
    }
    for (int64_t i = 0; i < trees->shaken_count; i++) {
        const shaken_tree *own = &trees->shaken[i];
        trn_pose pose = trn_pose_of(vector_of(props[i].at), own->standing);
        trn_turn_pose(&pose, cross(UP, own->lean));
        trn_set_prop_pose(&props[i], pose.at, length_of(own->lean) > 1e-5f ? trn_angles_of(&pose) : own->standing);
    }
}

static trn_status raise_dust(trn_job *job, const felled_tree *tree, const trn_prop *butt, trn_flame_sources *sources) {
    enum { CLOUDS = 3 };
    // It settles in half the usual time.
    float age = 2 * tree->moment.since_landing, length = tree->topple.length;
    if (age <= 0 || age >= TRN_DUST_SECONDS || tree->topple.tilt < TRN_LEAST_LYING_TILT)
        return TRN_OK;
    trn_pose pose = trn_pose_of(vector_of(butt->at), (trn_angles){tree->topple.yaw, tree->topple.tilt});
    for (int i = 0; i < CLOUDS; i++) {
        vector at = along(pose.at, pose.axes[2], length * (0.4f + 0.2f * (float)i));
        trn_flame_source dust = {{at.x, at.y, at.z},
                                 0.13f * length,
                                 .power = tree->by_fire ? 0.14f : 0.08f,
                                 .key = trn_hash(butt->seed, (uint64_t)i),
                                 .dust = age};
        TRN_TRY(trn_add_flame_source(job, sources, dust));
    }
    return TRN_OK;
}

trn_status trn_move_felled_trees(trn_job *job, trn_felled_trees *trees, trn_moment *now) {
    double since_felling = isinf(now->look->felling) ? INFINITY : now->look->clock - now->look->felling;
    bool has_moved = false;
#pragma omp parallel for num_threads(job->threads) schedule(dynamic, 256) reduction(| : has_moved)
    for (int64_t i = 0; i < trees->count; i++) {
        felled_tree *tree = &trees->items[i];
        trn_prop *props = now->props + PROPS_OF_A_TREE * i;
        double since_fire = trn_seconds_since(now, (double)props[TREE].caught + props[TREE].burned);
        double seconds = trn_clampd(tree->by_fire ? since_fire : since_felling, 0, TRN_TOPPLE_SECONDS);
        if (seconds == tree->seconds || trn_is_cancelled(job))
            continue;
        pose_tree(tree, seconds, props);
        has_moved = true;
    }
    if (has_moved)
        shake_neighbours(trees, now->props + PROPS_OF_A_TREE * trees->count);
    now->has_moved |= has_moved;
    for (int64_t i = 0; i < trees->count; i++)
        if (trees->items[i].by_fire || trees->count <= MOST_DUSTY_TREES)
            TRN_TRY(raise_dust(job, &trees->items[i], &now->props[PROPS_OF_A_TREE * i + BUTT], now->sources));
    return trn_check_cancelled(job);
}
