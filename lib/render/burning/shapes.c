// The faces of a solid that has caught fire. Those of plastic are split and sag, those that burn through are marked,
// and a building that can be seen into gets insides.
#include "core/random.h"
#include "render/burning/burning.h"
#include "render/burning/state.h"
#include "render/burning/timbers.h"
#include "render/towns/buildings.h"
#include "scene/towns/roles.h"

#include <string.h>

typedef struct {
    trn_face_sink sink, *target;
    const trn_prop *prop;
    const trn_building *house; // or NULL unless it has a facade
    trn_burn_sphere sphere;
    float progress;
    float longest; // of the edges of faces that sag
    bool is_hollow, walls_burn, loses_roof;
} burner;

static uint32_t made_of(uint32_t details, uint32_t material) {
    return (details & ~(uint32_t)TRN_FACE_MATERIAL) | material;
}

static void add_inside(const burner *fire, const trn_face *face) {
    trn_face inside = *face;
    memcpy(inside.corners[1], face->corners[2], sizeof inside.corners[1]);
    memcpy(inside.corners[2], face->corners[1], sizeof inside.corners[2]);
    inside.is_smooth = false;
    inside.hidden = 0.45f;
    // Masonry is lined with what chars.
    if (trn_traits_in_fire[face->details & TRN_FACE_MATERIAL].last_hole == 0 && fire->loses_roof)
        inside.details = made_of(face->details, TRN_PLANT);
    fire->target->add(fire->target, &inside);
}

// A roof lies on the floor as a low heap of char, within the walls.
static void add_fallen_roof(const burner *fire, const trn_face *face) {
    trn_face fallen = {.surface = face->surface, .details = made_of(face->details, TRN_PLANT), .hidden = 0.4f};
    for (int i = 0; i < 3; i++) {
        for (int k = 0; k < 2; k++)
            fallen.corners[i][k] = 0.86f * face->corners[i][k];
        fallen.corners[i][2] = 0.2f + 0.5f * face->corners[i][2] / fire->prop->height;
    }
    fire->target->add(fire->target, &fallen);
}

static void sag(const burner *fire, float place[3]) {
    const trn_prop *prop = fire->prop;
    float size = trn_minf(0.2f * fire->sphere.span, 1);
    float unevenness = trn_value_noise(prop->seed, place[0] / size, place[1] / size);
    trn_sag(trn_age_at(&fire->sphere, fire->progress, place), unevenness,
            (float[]){prop->radius, prop->length, prop->height}, place);
}

// The normal at a corner is that of a small copy of the face there, once it has sagged.
static void find_sagged_normal(const burner *fire, const trn_face *face, int corner, float normal[3]) {
    trn_face small;
    const float *at = face->corners[corner];
    for (int i = 0; i < 3; i++) {
        for (int k = 0; k < 3; k++)
            small.corners[i][k] = at[k] + 0.1f * (face->corners[i][k] - at[k]);
        sag(fire, small.corners[i]);
    }
    trn_face_normal(&small, normal);
}

static void add_sagged(const burner *fire, const trn_face *face) {
    trn_face sagged = *face;
    for (int i = 0; i < 3; i++) {
        sag(fire, sagged.corners[i]);
        find_sagged_normal(fire, face, i, sagged.normals[i]);
        sagged.corners_hidden[i] = face->hidden;
    }
    sagged.is_smooth = true;
    fire->target->add(fire->target, &sagged);
    add_inside(fire, &sagged);
}

// Whether what is left of a face can be in sight, wherever it has sunk or flowed.
static bool may_show(const burner *fire, const trn_face *face) {
    float low[3] = {INFINITY, INFINITY, 0}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (int i = 0; i < 9; i++) {
        int axis = i % 3;
        float place = face->corners[i / 3][axis], farthest = axis < 2 ? 1.85f * place : place;
        low[axis] = trn_minf(low[axis], trn_minf(place, farthest));
        high[axis] = trn_maxf(high[axis], trn_maxf(place, farthest));
    }
    return trn_wants_box(fire->target, low, high);
}

// Halves the longest edge until all are short. Faces that share an edge split it alike, and so leave no gaps.
static void melt(const burner *fire, const trn_face *whole) {
    enum { MOST_WAITING = 32 };
    trn_face waiting[MOST_WAITING];
    waiting[0] = *whole;
    for (int count = 1; count > 0;) {
        trn_face *face = &waiting[count - 1];
        float squares[3] = {0};
        for (int i = 0; i < 9; i++) {
            float step = face->corners[(i / 3 + 1) % 3][i % 3] - face->corners[i / 3][i % 3];
            squares[i / 3] += step * step;
        }
        int edge = squares[1] > squares[0];
        edge = squares[2] > squares[edge] ? 2 : edge;
        bool shows = may_show(fire, face);
        if (!shows || !(squares[edge] > fire->longest * fire->longest) || count == MOST_WAITING) {
            if (shows)
                add_sagged(fire, face);
            count--;
            continue;
        }
        trn_face *half = &waiting[count++];
        *half = *face;
        for (int k = 0; k < 3; k++) {
            float middle = (face->corners[edge][k] + face->corners[(edge + 1) % 3][k]) / 2;
            face->corners[edge][k] = half->corners[(edge + 1) % 3][k] = middle;
        }
    }
}

// What does not burn must not hang in the air once its support has. Gutters and the like fall, and a chimney turns out
// to stand on the ground. Returns false if the face has fallen.
static bool settle(const burner *fire, const trn_burning_traits *traits, trn_face *face) {
    const float falling_age = 0.25f, least_stack = 0.9f, top_storey = 0.62f;
    float low = INFINITY, high = -INFINITY, normal[3];
    for (int i = 0; i < 3; i++) {
        low = trn_minf(low, face->corners[i][2]);
        high = trn_maxf(high, face->corners[i][2]);
    }
    if (traits->glows > 0) {
        bool is_held = fire->walls_burn ? high < 0.25f * fire->prop->height : low < top_storey * fire->prop->height;
        return is_held || trn_age_at(&fire->sphere, fire->progress, face->corners[0]) < falling_age;
    }
    if (!fire->walls_burn || low < 0.25f * fire->prop->height || high - low < least_stack)
        return true;
    trn_face_normal(face, normal);
    for (int i = 0; i < 3 && fabsf(normal[2]) < 0.01f; i++)
        face->corners[i][2] = face->corners[i][2] == low ? 0 : face->corners[i][2];
    return true;
}

// A hedge is left as stubs, as a fence is. Of a house's wood, only walls and what stands on the ground can be left:
// gables and trim go with the roof, or scraps of them would hang in the air.
static uint32_t material_in_fire(const burner *fire, const trn_face *face) {
    const float margin = 0.4f;
    uint32_t material = face->details & TRN_FACE_MATERIAL, role = face->details >> TRN_ROLE_SHIFT & 7;
    if (material == TRN_PLANT && fire->prop->form == TRN_SLAB)
        return TRN_WOOD;
    if (material != TRN_WOOD || !fire->house)
        return material;
    float low = trn_minf(face->corners[0][2], trn_minf(face->corners[1][2], face->corners[2][2]));
    bool is_wall = role >= TRN_WALL_FACE && low < trn_wall_top(fire->house, fire->house->walls) - margin;
    return is_wall || low < fire->house->floor + margin ? TRN_WOOD : TRN_ROOF_COVERING;
}

static void burn_face(trn_face_sink *sink, const trn_face *face) {
    const burner *fire = (burner *)sink;
    trn_face burnt = *face;
    burnt.details = made_of(face->details, material_in_fire(fire, face));
    const trn_burning_traits *traits = &trn_traits_in_fire[burnt.details & TRN_FACE_MATERIAL];
    if (traits->melts > 0) {
        melt(fire, face);
        return;
    }
    if (fire->loses_roof && traits->last_hole == 0 && !settle(fire, traits, &burnt))
        return;
    // A pane in masonry stays, and shows the room behind it.
    bool may_go = fire->walls_burn || traits->chars > 0;
    burnt.has_holes = fire->is_hollow && may_go && traits->last_hole > 0 && fire->progress > traits->first_hole;
    fire->target->add(fire->target, &burnt);
    if (fire->loses_roof || burnt.has_holes)
        add_inside(fire, &burnt);
    if (burnt.has_holes && (face->details & TRN_FACE_MATERIAL) == TRN_ROOF_COVERING)
        add_fallen_roof(fire, face);
}

void trn_shape_burnt(const trn_prop_view *view, const trn_prop *prop, trn_shaper *unburnt, trn_face_sink *sink) {
    burner fire = {*sink, sink, prop, .sphere = trn_sphere_of(prop)};
    fire.progress = trn_stage_of(view->burning, view->fire_time, prop).progress;
    if (trn_is_building(prop->form) && trn_has_facade(trn_layout_of(view->prop_meshes->buildings, prop)))
        fire.house = trn_layout_of(view->prop_meshes->buildings, prop);
    fire.sink.add = burn_face;
    fire.longest = (float)trn_clampd(12 / (sink->scale + 1e-9), fire.sphere.span / 24, fire.sphere.span / 4);
    fire.is_hollow = trn_burns_through(prop);
    int material = (int)(prop->colour >> 24);
    fire.walls_burn = fire.is_hollow && trn_traits_in_fire[material].last_hole > 0;
    fire.loses_roof =
        prop->kind == TRN_BUILDING && (material == TRN_WOOD || material == TRN_BRICK || material == TRN_STONE);
    // Insides show from behind, and what has sunk shows lower down.
    memset(fire.sink.eye, 0, sizeof fire.sink.eye);
    if (trn_traits_in_fire[material].melts > 0)
        fire.sink.bound_count = 0;
    for (int i = 0; i < fire.sink.bound_count; i++)
        fire.sink.bounds[i][3] += trn_maxf(-fire.sink.bounds[i][2], 0) * prop->height;
    unburnt(view, prop, &fire.sink);
    if (fire.house && fire.loses_roof)
        trn_add_timbers(fire.house, &fire.sphere, fire.progress, sink);
}
