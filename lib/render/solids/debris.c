// Makes the patches of timber and wreckage as fine as a picture needs them, and turns patches into faces.
#include "render/solids/debris.h"

#include "core/random.h"
#include "render/solids/details.h"
#include "scene/models/timber.h"
#include "sites/felling.h"

#include <string.h>

typedef struct {
    trn_patch_sink sink;
    trn_face_sink *faces;
    uint32_t details;
    float raised; // metres
} face_maker;

static vector stretched(vector v, vector by) {
    return (vector){v.x * by.x, v.y * by.y, v.z * by.z};
}

static void add_triangle(trn_face_sink *sink, const trn_patch_point *points, const int corners[3], trn_face *face) {
    vector first = points[corners[0]].at;
    vector normal = cross(minus(points[corners[1]].at, first), minus(points[corners[2]].at, first));
    if (!trn_wants_side(sink, (float[]){first.x, first.y, first.z}, (float[]){normal.x, normal.y, normal.z}) ||
        dot(normal, normal) == 0)
        return;
    for (int i = 0; i < 3; i++) {
        const trn_patch_point *point = &points[corners[i]];
        memcpy(face->corners[i], &point->at, sizeof face->corners[i]);
        memcpy(face->normals[i], &point->normal, sizeof face->normals[i]);
        face->hidden = face->corners_hidden[i] = point->hidden;
    }
    sink->add(sink, face);
}

// A bit for each of the sink's bounds that a place lies beyond.
static unsigned bounds_passed(const trn_face_sink *sink, vector at) {
    unsigned passed = 0;
    for (int i = 0; i < sink->bound_count; i++)
        passed |= (unsigned)(dot(vector_of(sink->bounds[i]), at) + sink->bounds[i][3] < 0) << i;
    return passed;
}

void trn_add_patch_faces(trn_face_sink *sink, const trn_solid_patch *patch, vector size, uint32_t details) {
    vector low = stretched(patch->low, size), high = stretched(patch->high, size);
    if (!trn_wants_box(sink, (float[]){low.x, low.y, low.z}, (float[]){high.x, high.y, high.z}))
        return;
    trn_patch_point points[TRN_MOST_PATCH_POINTS];
    uint8_t passed[TRN_MOST_PATCH_POINTS] = {0};
    vector shrunk = {1 / size.x, 1 / size.y, 1 / size.z};
    int columns = patch->columns;
    for (int i = 0; i < patch->rows * columns; i++) {
        const trn_patch_point *own = &patch->points[i];
        points[i] = (trn_patch_point){stretched(own->at, size), unit(stretched(own->normal, shrunk)), own->hidden};
        passed[i] = (uint8_t)bounds_passed(sink, points[i].at);
    }
    trn_face face = {.surface = TRN_DEBRIS_FACE,
                     .details = details | (uint32_t)patch->part << TRN_PART_SHIFT,
                     .is_smooth = !patch->is_faceted};
    for (int row = 0; row + 1 < patch->rows; row++) {
        for (int i = row * columns; i + 1 < (row + 1) * columns; i++) {
            int corners[2][3];
            if (passed[i] & passed[i + 1] & passed[i + columns] & passed[i + columns + 1])
                continue;
            trn_patch_triangles(patch, i, corners);
            add_triangle(sink, points, corners[0], &face);
            add_triangle(sink, points, corners[1], &face);
        }
    }
}

static void add_patch(trn_patch_sink *sink, const trn_solid_patch *patch) {
    const face_maker *maker = (face_maker *)sink;
    trn_patch_point points[TRN_MOST_PATCH_POINTS];
    trn_solid_patch raised = *patch;
    if (maker->raised != 0) {
        raised.points = memcpy(points, patch->points, (size_t)patch->rows * (size_t)patch->columns * sizeof *points);
        for (int i = 0; i < patch->rows * patch->columns; i++)
            points[i].at.z += maker->raised;
        trn_bound_patch(&raised);
    }
    trn_add_patch_faces(maker->faces, &raised, (vector){1, 1, 1}, maker->details);
}

static uint32_t wood_details(const trn_prop_view *view, const trn_prop *prop) {
    const trn_model *tree = view->prop_meshes->plants.items[prop->model];
    uint32_t details = prop->colour >> 24 | (uint32_t)tree->bark << TRN_BARK_KIND_SHIFT;
    for (int k = 0; k < 3; k++)
        details |= (tree->bark_colour >> (18 - 8 * k) & 63) << (TRN_BARK_TONE_SHIFT + 6 * k);
    return details | (prop->state == TRN_INTACT || prop->state == TRN_BROKEN ? TRN_IS_OLD_WOOD : 0);
}

void trn_shape_wood(const trn_prop_view *view, const trn_prop *prop, trn_face_sink *sink) {
    trn_timber timber = {TRN_LOG_TIMBER, prop->radius, prop->height, .is_sawn = prop->state == TRN_FELLED,
                         .key = trn_key(prop->seed, "timber")};
    float reach = trn_solid_reach(prop), samples = prop->radius * sink->scale;
    if (prop->form != TRN_LOG) {
        timber.kind = prop->form == TRN_STUMP ? TRN_STUMP_TIMBER : TRN_BUTT_TIMBER;
        timber.slant = prop->form == TRN_STUMP ? trn_cut_slant(prop->tilt) : prop->length / prop->radius;
    } else if (!trn_wants_box(sink, (float[]){-reach, -reach, -reach}, (float[]){reach, reach, prop->height + reach})) {
        return;
    }
    int sides = samples < 1.5f ? 4 : 6;
    if (samples > 3.5f)
        sides = samples < 14 ? 15 : TRN_MOST_TIMBER_SIDES;
    face_maker maker = {{add_patch}, sink, wood_details(view, prop)};
    trn_make_timber(&timber, sides, &maker.sink);
}

void trn_shape_wreckage(const trn_prop *prop, trn_face_sink *sink) {
    face_maker maker = {{add_patch}, sink, TRN_METAL};
    if (prop->form == TRN_TORN_TANK) {
        trn_tank tank = {{prop->radius, prop->length, prop->height / TRN_TORN_SHARE}, prop->model != 0, prop->seed};
        trn_make_torn_tank(&tank, &maker.sink);
        return;
    }
    maker.raised = prop->height / 2;
    trn_shard shard = {prop->radius, prop->height / 2, prop->length, prop->seed};
    trn_make_shard(&shard, prop->radius * sink->scale > 8 ? 5 : 2, &maker.sink);
}
