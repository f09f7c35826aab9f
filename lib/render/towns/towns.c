// Lays out the scene's buildings on its ground, and hands their faces to whatever draws props.
#include "render/towns/towns.h"

#include "core/bulk.h"
#include "materials/materials.h"
#include "render/maps/overlay.h"
#include "render/props/instances.h"
#include "render/renderer.h"
#include "render/towns/buildings.h"
#include "render/towns/streets.h"
#include "scene/towns/faces.h"

#include <string.h>

// Metres by which the pieces of a wall overlap, which is far more than the rasteriser's rounding.
static const float OVERLAP = 0.001f;
// A shadow map with fewer texels to a metre than the first blurs small parts, so it gets the second share of detail.
static const float FINE_SHADOWS = 12, COARSE_SHADOW_DETAIL = 0.45f;
// Walls are kept in blocks of so many.
enum { WALL_BLOCK = 8192 };

typedef struct {
    trn_setting_out site;
    const trn_heightfield *scene;
    float foot[3], sine, cosine;
} scene_site;

static float ground_beside(const trn_setting_out *site, float right, float ahead) {
    const scene_site *own = (const scene_site *)site;
    return trn_heightfield_ground(own->scene, own->foot[0] + right * own->cosine + ahead * own->sine,
                                  own->foot[1] + right * own->sine - ahead * own->cosine) -
           own->foot[2];
}

// One that is lifted or leans has its floor at its foot, wherever the ground is.
static float ground_at_foot(const trn_setting_out *site, float right, float ahead) {
    (void)site, (void)right, (void)ahead;
    return 0;
}

static trn_status lay_out_buildings(trn_job *job, const trn_renderer *renderer, trn_buildings *buildings) {
    const trn_instance_list *list = &buildings->list.list;
    trn_wall *walls = NULL;
    int64_t room = 0;
    if (list->count > TRN_MOST_BUILDINGS)
        return trn_fail(job, "there are too many buildings to draw; draw a part of the map with %s",
                        trn_option(job, "window").text);
    TRN_NEW(job, buildings->layouts, list->count);
    for (int64_t i = 0; i < list->count; i++) {
        const trn_instance *instance = &list->items[i];
        bool is_grounded = instance->lift == 0 && instance->tilt == 0;
        scene_site own = {{buildings->list.plots[i], is_grounded ? ground_beside : ground_at_foot},
                          &renderer->scene,
                          .sine = (float)trn_sin(instance->yaw),
                          .cosine = (float)trn_cos(instance->yaw)};
        TRN_TRY(trn_poll(job, i));
        if (room < TRN_MOST_WALLS) {
            room = trn_min(WALL_BLOCK, (list->count - i) * TRN_MOST_WALLS);
            TRN_NEW(job, walls, room);
        }
        trn_place_in_scene(renderer, instance, own.foot);
        trn_lay_out_building(instance, trn_style_of(instance, renderer->drawn.biome.climate), &own.site, walls,
                             &buildings->layouts[i]);
        walls += buildings->layouts[i].wall_count;
        room -= buildings->layouts[i].wall_count;
    }
    return TRN_OK;
}

static void letter_signs(trn_sign signs[TRN_SIGNS]) {
    static const char *const WORDS[TRN_SIGNS] = {"BAKERY", "CAFE",   "BOOKS",  "GROCER",  "FLOWERS",  "SHOES",
                                                 "HOTEL",  "GIFTS",  "TAILOR", "BISTRO",  "PHARMACY", "WINES",
                                                 "CYCLES", "MARKET", "MAPS",   "HARDWARE"};
    enum { LETTER_COLUMNS = 5, ADVANCE = 7, BLANK = 2 };
    for (int i = 0; i < TRN_SIGNS; i++) {
        int letters = (int)strlen(WORDS[i]);
        signs[i].width = letters * ADVANCE + BLANK;
        for (int k = 0; k < letters * LETTER_COLUMNS; k++)
            signs[i].columns[BLANK + k / LETTER_COLUMNS * ADVANCE + k % LETTER_COLUMNS] =
                (uint32_t)trn_glyph_of(WORDS[i][k / LETTER_COLUMNS])[k % LETTER_COLUMNS] << 1;
    }
}

trn_status trn_prepare_towns(trn_job *job, trn_renderer *renderer) {
    trn_buildings *buildings;
    if (!renderer->shading.streets)
        return TRN_OK;
    TRN_NEW(job, buildings, 1);
    renderer->shading.buildings = renderer->prop_meshes.buildings = buildings;
    for (int root = 0, code = 0; root < 256; root++) {
        while (code < 255 && 255 * sqrt(trn_linear_from_srgb((code + 0.5) / 255)) < root)
            code++;
        buildings->srgb_of_root[root] = (uint8_t)code;
    }
    letter_signs(buildings->signs);
    if (renderer->params.look.instances)
        buildings->list = renderer->shading.streets->buildings;
    TRN_TRY(lay_out_buildings(job, renderer, buildings));
    TRN_TRY(trn_add_bridge_slabs(job, renderer, &buildings->fixtures));
    TRN_TRY(trn_furnish_town(job, renderer));
    return trn_smooth_under_paving(job, renderer->shading.streets, &renderer->scene);
}

trn_status trn_add_town_props(trn_job *job, const trn_renderer *renderer, trn_instance_list *list) {
    const trn_buildings *buildings = renderer->prop_meshes.buildings;
    if (!buildings || buildings->fixtures.count == 0)
        return TRN_OK;
    TRN_TRY(trn_instance_list_grow(job, list, buildings->fixtures.count));
    list->count += buildings->fixtures.count;
    return trn_copy_bytes(job, list->items + list->count - buildings->fixtures.count, buildings->fixtures.items,
                          (size_t)buildings->fixtures.count * sizeof *list->items);
}

void trn_choose_built_model(const trn_buildings *buildings, const trn_instance *instance, trn_prop *prop) {
    if (instance->form == TRN_SLAB)
        prop->model = (uint16_t)instance->species;
    if (!trn_is_building(instance->form))
        return;
    int64_t number = trn_find_in_order(&buildings->list.list, instance);
    prop->model = (uint16_t)number;
    prop->tree_form = (uint8_t)(number >> 16);
}

typedef struct {
    trn_polygon_sink polygons;
    trn_face_sink *faces;
    const trn_building *building; // or NULL
} adapter;

static bool wants(const trn_polygon_sink *sink, const float low[3], const float high[3]) {
    return trn_wants_box(((const adapter *)sink)->faces, low, high);
}

static uint32_t details_of(const adapter *self, const trn_coat *coat) {
    uint32_t details = (uint32_t)coat->material | (uint32_t)coat->role << TRN_ROLE_SHIFT, colour = coat->colour;
    if (coat->role >= TRN_WALL_FACE)
        return details | (uint32_t)(coat->wall - self->building->walls) << TRN_WALL_SHIFT;
    // Black is kept apart from an impostor by its lowest bit of red.
    uint32_t codes = (colour >> 17 & 127) | (colour >> 9 & 127) << 7 | (colour >> 2 & 63) << 14;
    return details | (uint32_t)coat->finish << TRN_COAT_SHIFT | (codes ? codes : 1) << TRN_COLOUR_SHIFT;
}

static void add_polygon(trn_polygon_sink *sink, const trn_polygon *polygon, const trn_coat *coat) {
    const adapter *self = (adapter *)sink;
    trn_face face = {.surface = TRN_BUILT_FACE,
                     .details = details_of(self, coat),
                     .hidden = coat->hidden,
                     .is_smooth = polygon->normals != NULL};
    for (int i = 2; i < 4; i++) {
        const int corners[3] = {0, i - 1, i};
        bool has_area = true;
        for (int k = 0; k < 3; k++) {
            vector edge = minus(polygon->corners[corners[k]], polygon->corners[corners[(k + 1) % 3]]);
            has_area &= dot(edge, edge) > 0;
            memcpy(face.corners[k], &polygon->corners[corners[k]], sizeof face.corners[k]);
            if (polygon->normals)
                memcpy(face.normals[k], &polygon->normals[corners[k]], sizeof face.normals[k]);
        }
        if (has_area)
            self->faces->add(self->faces, &face);
    }
}

void trn_shape_built(const trn_prop_view *view, const trn_prop *prop, trn_face_sink *sink) {
    const trn_buildings *buildings = view->prop_meshes->buildings;
    float detail = view->is_shadow && sink->scale < FINE_SHADOWS ? COARSE_SHADOW_DETAIL : 1;
    adapter self = {{add_polygon, sink->bound_count ? wants : NULL, .scale = detail * sink->scale}, sink};
    self.polygons.overlap = sink->bound_count ? OVERLAP : 0;
    memcpy(self.polygons.eye, sink->eye, sizeof sink->eye);
    if (prop->form != TRN_SLAB) {
        self.building = trn_layout_of(buildings, prop);
        trn_add_building_faces(self.building, &self.polygons);
        return;
    }
    uint32_t colour = 0;
    for (int k = 0; k < 3; k++)
        colour = colour << 8 | buildings->srgb_of_root[prop->colour >> 8 * k & 255];
    trn_add_fixture_faces(prop->model, (vector){prop->radius, prop->length, prop->height}, colour, &self.polygons);
}
