// Sorts the sources of light and smoke along a Z-order curve, and merges them into a quadtree whose squares are aligned
// with the map's cells. Light is summed over it as Barnes and Hut sum gravity.
#include "core/bulk.h"
#include "render/flames/state.h"

// Of a source with a power of 1: the light at a metre, and the square metres that a second's smoke blocks.
static const float LIGHT_PER_POWER = 2, SMOKE_PER_POWER = 0.36f;
// A square is taken whole from this many times its side away.
static const float MERGING_DISTANCE = 2.2f;
// Enough for the plume of a single source to thin out.
enum { LEAST_LEVELS = 10 };

trn_heat trn_heat_of(const trn_shading *shading, const trn_flame_source *source) {
    const float *at = source->at;
    float length = source->height, lean[2];
    double clock = shading->look->clock;
    float flicker = 1 + 0.3f * trn_value_noise(4, at[0] / 13 + 2.9 * clock, at[1] / 13 - 1.3 * clock) +
                    0.25f * trn_value_noise(5, at[0] / 4 - 3.7 * clock, at[1] / 4 + 7.1 * clock);
    // Embers without flames give little light, and pale smoke.
    float flaming = 0.1f + 0.9f * trn_ease(0, 0.25f, length);
    trn_flame_lean(shading, length, lean);
    float up = length / sqrtf(1 + lean[0] * lean[0] + lean[1] * lean[1]);
    // An eye that is used to the day sees less of it.
    float adaptation = 0.22f + 0.78f * shading->light.night;
    return (trn_heat){.light_at = {at[0] + 0.4f * up * lean[0], at[1] + 0.4f * up * lean[1], at[2] + 0.4f * up + 0.2f},
                      .light =
                          LIGHT_PER_POWER * (float)shading->look->glow * adaptation * source->power * flaming * flicker,
                      .spread = 0.5f * source->radius * source->radius + 0.1f * length * length + 0.1f,
                      .power = source->power * flaming,
                      .smoke_at = {at[0] + 0.6f * up * lean[0], at[1] + 0.6f * up * lean[1], at[2] + 0.6f * up},
                      .smoke = SMOKE_PER_POWER * source->power * (1 + 9 * source->soot * source->soot),
                      .soot = source->soot * flaming,
                      .length = length,
                      .area = source->radius * source->radius,
                      .seconds = source->seconds};
}

trn_status trn_add_heat(trn_job *job, trn_heats *list, trn_heat heat) {
    if (list->count == list->capacity)
        TRN_GROW(job, list->items, list->count, list->capacity = 2 * list->count + 256);
    list->items[list->count++] = heat;
    return TRN_OK;
}

static void merge(trn_heat *into, const trn_heat *other) {
    float of_light = other->light / (into->light + other->light + 1e-20f), apart = 0;
    float of_smoke = other->smoke / (into->smoke + other->smoke + 1e-20f);
    for (int k = 0; k < 3; k++) {
        float way = other->light_at[k] - into->light_at[k];
        apart += way * way;
        into->light_at[k] += of_light * way;
        into->smoke_at[k] += of_smoke * (other->smoke_at[k] - into->smoke_at[k]);
    }
    into->spread += of_light * (other->spread - into->spread + (1 - of_light) * apart);
    into->soot += of_smoke * (other->soot - into->soot);
    into->length += of_smoke * (other->length - into->length);
    into->area += other->area;
    into->seconds += (other->seconds - into->seconds) * other->area / (into->area + 1e-20f);
    into->light += other->light;
    into->power += other->power;
    into->smoke += other->smoke;
    into->children++;
}

// Adds an item of the level below to the last square of a level, or starts the next square with it.
static trn_status add_child(trn_job *job, trn_heats *level, const trn_heat *child, int64_t index, uint64_t square) {
    if (level->count && level->items[level->count - 1].square == square) {
        merge(&level->items[level->count - 1], child);
        return TRN_OK;
    }
    trn_heat first = *child;
    first.square = square;
    first.first_child = (int32_t)index;
    first.children = 1;
    return trn_add_heat(job, level, first);
}

typedef struct {
    uint64_t square;
    int64_t index;
} placed_source;

static int by_square(const void *first, const void *second) {
    const placed_source *a = first, *b = second;
    if (a->square != b->square)
        return a->square < b->square ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

// What lies west or north of the map belongs to the squares at its edge.
static uint64_t spread_bits(double place) {
    uint64_t whole = (uint64_t)trn_clampd(place, 0, 0x1p27 - 1), bits = 0;
    for (int i = 0; whole >> i; i++)
        bits |= (whole >> i & 1) << 2 * i;
    return bits;
}

trn_status trn_build_heat_tree(trn_job *job, const trn_heightfield *scene, const trn_heats *heats,
                               trn_heat_tree *tree) {
    double cell = trn_maxf(scene->cell_x, scene->cell_y), cells = ldexp(1, (int)floor(trn_log2(2.5 / cell)));
    placed_source *order;
    *tree = (trn_heat_tree){(float)(cell * cells), 1};
    TRN_NEW(job, order, heats->count);
    for (int64_t i = 0; i < heats->count; i++) {
        TRN_TRY(trn_poll(job, i));
        const float *at = heats->items[i].smoke_at;
        uint64_t column = spread_bits(at[0] / (scene->cell_x * cells)),
                 row = spread_bits(at[1] / (scene->cell_y * cells));
        order[i] = (placed_source){column | row << 1, i};
    }
    TRN_TRY(trn_sort(job, order, heats->count, sizeof *order, by_square));
    for (int64_t i = 0; i < heats->count; i++) {
        TRN_TRY(trn_poll(job, i));
        TRN_TRY(add_child(job, &tree->levels[0], &heats->items[order[i].index], 0, order[i].square));
    }
    trn_free(job, order);
    for (; tree->count < LEAST_LEVELS || tree->levels[tree->count - 1].count > 1; tree->count++) {
        const trn_heats *below = &tree->levels[tree->count - 1];
        for (int64_t i = 0; i < below->count; i++) {
            TRN_TRY(trn_poll(job, i));
            TRN_TRY(add_child(job, &tree->levels[tree->count], &below->items[i], i, below->items[i].square >> 2));
        }
    }
    return TRN_OK;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the quadtree
static void search_square(const trn_heat_tree *tree, int level, const trn_heat *own, trn_light_search *search) {
    float side = tree->side * (float)(1 << level), squared = 0;
    if (own->light == 0 || search->count == TRN_MOST_LIGHTS)
        return;
    for (int k = 0; k < (isnan(search->at[2]) ? 2 : 3); k++)
        squared += (own->light_at[k] - search->at[k]) * (own->light_at[k] - search->at[k]);
    float distance = sqrtf(squared) - search->radius;
    if (distance > search->reach + 1.5f * side)
        return;
    if (level == 0 || side < search->least_side || distance > MERGING_DISTANCE * side) {
        search->found[search->count++] = own;
        return;
    }
    for (int i = 0; i < own->children; i++)
        search_square(tree, level - 1, &tree->levels[level - 1].items[own->first_child + i], search);
}

void trn_find_lights(const trn_heat_tree *tree, trn_light_search *search) {
    search->count = 0;
    if (tree->levels[0].count)
        search_square(tree, tree->count - 1, tree->levels[tree->count - 1].items, search);
}
