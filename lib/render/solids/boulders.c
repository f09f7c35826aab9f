// Keeps each shape of boulder at several levels of detail, and hands out the level whose squares are a few samples
// wide, so that a change of level does not show. A level is made when it is first asked for.
#include "render/solids/boulders.h"

#include "render/solids/debris.h"
#include "scene/models/boulder.h"

#include <stdatomic.h>
#include <string.h>

enum { LEVELS = 5, MOST_PIECES = 54 };
// The colour of rock is averaged over so many regions of the map each way.
enum { REGIONS = 8 };
static const int STEPS[LEVELS] = {2, 4, 8, 16, TRN_MOST_BOULDER_STEPS};
// The greatest width of a square, until the finest level is reached.
static const float SQUARE_SAMPLES = 7;

typedef struct {
    trn_patch_sink sink;
    atomic_bool is_made;
    int count;
    trn_solid_patch pieces[MOST_PIECES];
    trn_patch_point *room; // for the next piece
} boulder_level;

struct trn_boulders {
    boulder_level levels[TRN_BOULDER_SHAPES][LEVELS];
};

static void keep_piece(trn_patch_sink *sink, const trn_solid_patch *piece) {
    boulder_level *level = (boulder_level *)sink;
    int count = piece->rows * piece->columns;
    level->pieces[level->count] = *piece;
    level->pieces[level->count++].points = memcpy(level->room, piece->points, (size_t)count * sizeof *piece->points);
    level->room += count;
}

trn_status trn_reserve_boulders(trn_job *job, uint32_t shapes, struct trn_boulders **made) {
    struct trn_boulders *boulders;
    TRN_NEW(job, boulders, 1);
    *made = boulders;
    for (int i = 0; i < TRN_BOULDER_SHAPES * LEVELS; i++) {
        boulder_level *level = &boulders->levels[i / LEVELS][i % LEVELS];
        level->sink.add = keep_piece;
        if (shapes >> i / LEVELS & 1)
            TRN_NEW(job, level->room, trn_boulder_point_count(STEPS[i % LEVELS]));
    }
    return TRN_OK;
}

// The sums of the roots of red, green and blue over the cells of bare rock and scree, and then their count.
typedef struct {
    float regions[REGIONS * REGIONS][4], whole[4];
} rock_colours;

static int region_of(const trn_heightfield *scene, double east, double south) {
    int column = (int)trn_clampd(REGIONS * east / (trn_heightfield_span(scene, 0) + scene->cell_x), 0, REGIONS - 1);
    int row = (int)trn_clampd(REGIONS * south / (trn_heightfield_span(scene, 1) + scene->cell_y), 0, REGIONS - 1);
    return row * REGIONS + column;
}

static bool is_mostly(uint32_t kinds, int structure) {
    uint32_t all = (1U << trn_structure_bits(structure)) - 1;
    return 4 * (kinds >> trn_structure_shift(structure) & all) > 3 * all;
}

static void sample_rock(const trn_heightfield *scene, rock_colours *sums) {
    const int samples = 192;
    for (int i = 0; i < samples * samples; i++) {
        int column = i % samples, row = i / samples;
        double east = (column + 0.5) / samples * trn_heightfield_span(scene, 0);
        double south = (row + 0.5) / samples * trn_heightfield_span(scene, 1);
        int64_t cell = trn_heightfield_cell(scene, east, south);
        bool is_bare = is_mostly(scene->kinds[cell], TRN_ROCKY) || is_mostly(scene->kinds[cell], TRN_STONY);
        if (!is_bare || scene->heights[cell] < scene->sea)
            continue;
        for (int k = 0; k < 4; k++) {
            float value = k < 3 ? (float)(scene->colours[cell] >> 8 * k & 255) : 1;
            sums->regions[region_of(scene, east, south)][k] += value;
            sums->whole[k] += value;
        }
    }
}

static void tint_boulder(const float region[4], const float whole[4], trn_prop *prop) {
    // The root of the usual boulder's gray; and for how many samples the whole map counts in each region.
    const float usual = 120, weight = 20;
    float least = 255, most = 1;
    for (int k = 0; k < 3; k++) {
        least = trn_minf(least, (float)(prop->colour >> 8 * k & 255));
        most = trn_maxf(most, (float)(prop->colour >> 8 * k & 255));
    }
    // An artist's own colour stays.
    float brightness = (least + most) / 2 / usual;
    if (least < 0.8f * most || fabsf(brightness - 1) > 0.2f)
        return;
    prop->colour &= 0xff000000;
    for (int k = 0; k < 3; k++) {
        float root = (region[k] + weight * whole[k] / whole[3]) / (region[3] + weight);
        prop->colour |= (uint32_t)trn_minf(root * brightness, 255) << 8 * k;
    }
}

void trn_tint_boulders(const trn_heightfield *scene, trn_prop *props, int64_t count) {
    rock_colours sums = {0};
    sample_rock(scene, &sums);
    for (trn_prop *prop = props; sums.whole[3] > 0 && prop < props + count; prop++)
        if (prop->form == TRN_ROCK)
            tint_boulder(sums.regions[region_of(scene, prop->at[0], prop->at[1])], sums.whole, prop);
}

static void make_level(boulder_level *level, int shape, int steps) {
#pragma omp critical
    if (!level->is_made) {
        trn_make_boulder(shape, steps, &level->sink);
        level->is_made = true;
    }
}

void trn_shape_rock(const trn_prop_view *view, const trn_prop *prop, trn_face_sink *sink) {
    vector size = {prop->radius, prop->length, prop->height};
    float across = 2 * sink->scale * trn_maxf(trn_maxf(size.x, size.y), 0.7f * size.z);
    int finest = 0;
    while (finest + 1 < LEVELS && across > SQUARE_SAMPLES * (float)STEPS[finest])
        finest++;
    boulder_level *level = &view->prop_meshes->boulders->levels[prop->model][finest];
    if (!level->is_made)
        make_level(level, prop->model, STEPS[finest]);
    for (const trn_solid_patch *piece = level->pieces; piece < level->pieces + level->count; piece++)
        trn_add_patch_faces(sink, piece, size, prop->colour >> 24);
}
