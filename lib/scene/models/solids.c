// The meshes of boulders, stumps and logs: their patches, with a pattern laid on each.
#include "core/random.h"
#include "instances/forms.h"
#include "scene/models/boulder.h"
#include "scene/models/models.h"
#include "scene/models/timber.h"

// By level of detail.
static const int BOULDER_STEPS[TRN_MODEL_LODS] = {15, 8, 4, 2}, TIMBER_SIDES[TRN_MODEL_LODS] = {20, 10, 6, 3};
// The length after which the pattern of stone repeats.
static const float STONE_METRES = 2;

typedef struct {
    trn_patch_sink sink;
    trn_shape *shape;
    const trn_design *design;
} mesher;

static void choose_pattern(const mesher *m, trn_solid_part part) {
    bool is_burnt = m->design->state >= TRN_SNAG;
    if (part == TRN_STONE_PART)
        trn_use_pattern(m->shape, TRN_STONE_PATTERN, m->design->colour);
    else if (part == TRN_BARK_PART)
        trn_use_pattern(m->shape, TRN_BARK_PATTERN, is_burnt ? m->design->colour : TRN_BARK);
    else
        trn_use_pattern(m->shape, TRN_END_GRAIN, is_burnt ? m->design->colour : TRN_CUT_WOOD);
}

// Stone is projected from the side that the patch faces, bark goes twice around, and an end fills its picture.
static void pattern_place(const mesher *m, const trn_solid_patch *patch, int point, float place[2]) {
    vector at = patch->points[point].at;
    if (patch->part == TRN_STONE_PART) {
        vector facing = unit(minus(along(patch->low, patch->high, 1), scaled(UP, 1 - TRN_BOULDER_DEPTH)));
        vector right = square_to(facing);
        float repeats = trn_maxf(m->design->size.x / STONE_METRES, 0.5f);
        place[0] = dot(at, right) * repeats;
        place[1] = dot(at, cross(facing, right)) * repeats;
    } else if (patch->part == TRN_BARK_PART) {
        place[0] = 2 * (float)(point % patch->columns) / (float)(patch->columns - 1);
        place[1] = -at.z / TRN_BARK_METRES;
    } else {
        place[0] = (at.x - patch->low.x) / (patch->high.x - patch->low.x + 1e-9f);
        place[1] = (at.y - patch->low.y) / (patch->high.y - patch->low.y + 1e-9f);
    }
}

static bool has_area(const trn_solid_patch *patch, const int corners[3]) {
    vector first = patch->points[corners[0]].at;
    vector normal = cross(minus(patch->points[corners[1]].at, first), minus(patch->points[corners[2]].at, first));
    return dot(normal, normal) > 0;
}

static void add_patch(trn_patch_sink *sink, const trn_solid_patch *patch) {
    const mesher *m = (mesher *)sink;
    int count = patch->rows * patch->columns;
    uint32_t first = 0;
    choose_pattern(m, patch->part);
    for (int i = 0; i < count; i++) {
        const trn_patch_point *point = &patch->points[i];
        float place[2], damp = patch->part == TRN_STONE_PART ? (float)trn_smoothstep(0.35, 0, point->at.z) : 0;
        float shade = (1 - point->hidden) * (1 - 0.35f * damp);
        pattern_place(m, patch, i, place);
        first = trn_shape_vertex(m->shape, point->at, point->normal, place[0], place[1], shade) - (uint32_t)i;
    }
    for (int i = 0; i < count - patch->columns; i++) {
        int corners[2][3];
        if ((i + 1) % patch->columns == 0)
            continue;
        trn_patch_triangles(patch, i, corners);
        for (int k = 0; k < 2; k++)
            if (has_area(patch, corners[k]))
                trn_shape_triangle(m->shape, first + corners[k][0], first + corners[k][1], first + corners[k][2]);
    }
}

void trn_shape_boulder(trn_shape *shape, const trn_design *design, int level) {
    mesher m = {{add_patch}, shape, design};
    shape->stretch = design->size;
    shape->error = 0.04f * design->size.z * (float)(level * level);
    trn_make_boulder(design->variant, BOULDER_STEPS[level], &m.sink);
}

void trn_shape_timber(trn_shape *shape, const trn_design *design, int level) {
    mesher m = {{add_patch}, shape, design};
    trn_timber timber = {design->form == TRN_LOG ? TRN_LOG_TIMBER : TRN_STUMP_TIMBER, design->size.x, design->size.z,
                         .is_sawn = design->state == TRN_FELLED, .key = trn_key((uint64_t)design->variant, "timber")};
    shape->stretch.y = design->size.y / design->size.x;
    shape->error = 0.1f * design->size.x * (float)level;
    trn_make_timber(&timber, TIMBER_SIDES[level], &m.sink);
}
