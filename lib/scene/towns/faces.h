// The faces of buildings and of what stands in streets, at a level of detail, for pictures and exports alike.
#ifndef TRN_SCENE_TOWNS_FACES_H
#define TRN_SCENE_TOWNS_FACES_H

#include "scene/models/vector.h"
#include "scene/towns/building.h"
#include "scene/towns/roles.h"

typedef struct {
    uint32_t colour; // sRGB
    int finish, material;
    float hidden; // the share of the sky that the model itself hides from it
    trn_face_role role;
    const trn_wall *wall; // for the last three roles
    int cell_type;        // of a pane
} trn_coat;

// Convex, and counterclockwise from outside. Two corners may coincide.
typedef struct {
    vector corners[4];
    const vector *normals; // at the corners, or NULL if it is flat
} trn_polygon;

typedef struct trn_polygon_sink {
    void (*add)(struct trn_polygon_sink *sink, const trn_polygon *polygon, const trn_coat *coat);
    // Whether anything in a box can be seen. NULL wants all.
    bool (*wants)(const struct trn_polygon_sink *sink, const float low[3], const float high[3]);
    float eye[4];    // a place and 1, or a direction toward it and 0; all zero wants the faces of every side
    float scale;     // samples to a metre; what would be smaller than a sample is left out
    int cut_storeys; // so many from the ground up have their openings cut, whatever the scale
    float overlap;   // metres by which the pieces of a wall overlap, which keeps a rasteriser from finding cracks
} trn_polygon_sink;

void trn_add_building_faces(const trn_building *building, trn_polygon_sink *sink);

// What stands in a street or a garden. A lamp's arm reaches to its right, and a fence runs ahead.
typedef enum {
    TRN_BRIDGE_BLOCK,
    TRN_BRIDGE_DECK,
    TRN_LANTERN_POST,
    TRN_ROAD_LAMP,
    TRN_PICKET_FENCE,
    TRN_GARDEN_WALL,
    TRN_GARDEN_HEDGE,
    TRN_WHEELED_BIN,
    TRN_STREET_BENCH,
    TRN_BOLLARD
} trn_fixture;

// `size` is half its width, half its length, and its height.
void trn_add_fixture_faces(trn_fixture fixture, vector size, uint32_t colour, trn_polygon_sink *sink);
// What most of it is made of.
int trn_material_of_fixture(trn_fixture fixture);
// Where a lamp's light comes from.
vector trn_lamp_source(trn_fixture lamp, vector size);

#endif
