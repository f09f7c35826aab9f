// The solids that buildings are put together from, for the files of this folder. Lengths are metres.
#ifndef TRN_SCENE_TOWNS_PARTS_H
#define TRN_SCENE_TOWNS_PARTS_H

#include "scene/towns/faces.h"

enum { TRN_IRON_COLOUR = 0x25282a, TRN_ZINC_COLOUR = 0x74787b };

// Level axes: along a wall to the right, and out from it.
typedef struct {
    vector origin, right, out;
} trn_frame;

static inline trn_frame trn_frame_along(float x, float y, float right_x, float right_y) {
    return (trn_frame){{x, y, 0}, {right_x, right_y, 0}, {right_y, -right_x, 0}};
}

static inline trn_frame trn_frame_of_wall(const trn_wall *wall) {
    return trn_frame_along(wall->start[0], wall->start[1], wall->right[0], wall->right[1]);
}

// That of a model's front, through its foot.
#define TRN_FRONT_FRAME ((trn_frame){{0, 0, 0}, {0, 1, 0}, {1, 0, 0}})

static inline vector trn_in_frame(const trn_frame *frame, float right, float out, float up) {
    return (vector){frame->origin.x + right * frame->right.x + out * frame->out.x,
                    frame->origin.y + right * frame->right.y + out * frame->out.y, frame->origin.z + up};
}

typedef struct {
    float left, right, bottom, top, back, front;
} trn_block;

// Whether something of that size is large enough to be seen.
static inline bool trn_shows(const trn_polygon_sink *sink, float metres) {
    return metres * sink->scale >= 1;
}

// Whether the eye is on the side of a plane that `normal` points to.
static inline bool trn_is_seen_from(const trn_polygon_sink *sink, vector point, vector normal) {
    return dot(normal, along(vector_of(sink->eye), point, -sink->eye[3])) >= 0;
}

static inline trn_coat trn_iron_coat(void) {
    return (trn_coat){TRN_IRON_COLOUR, TRN_FINISH_PAINT, TRN_METAL};
}

bool trn_wants_block(const trn_polygon_sink *sink, const trn_frame *frame, trn_block block);

void trn_add_quad(trn_polygon_sink *sink, vector a, vector b, vector c, vector d, const trn_coat *coat);
// The front of a block alone.
void trn_add_panel(trn_polygon_sink *sink, const trn_frame *frame, trn_block block, const trn_coat *coat);
// A block whose back is at 0 stands against a wall, and has no face there.
void trn_add_block(trn_polygon_sink *sink, const trn_frame *frame, trn_block block, const trn_coat *coat);
// A quad with its underside `thickness` lower, which like its edges has the coat `under`.
void trn_add_sheet(trn_polygon_sink *sink, const vector corners[4], float thickness, const trn_coat *coat,
                   const trn_coat *under);
// Square in section, and open at its ends.
void trn_add_bar(trn_polygon_sink *sink, vector from, vector to, float thickness, const trn_coat *coat);

// A point of the outline of a surface of revolution, whose radius is a share of the surface's two.
typedef struct {
    float radius, height;
} trn_profile_point;

typedef struct {
    vector centre;
    float radii[2];
    bool is_curved; // whether its outline is smooth as well
    int sides;      // or 0 for as many as look round
} trn_lathe;

// The outline runs upward on the outside.
void trn_add_revolved(trn_polygon_sink *sink, trn_lathe lathe, const trn_profile_point *points, int count,
                      const trn_coat *coat);
#define TRN_REVOLVE(sink, lathe, coat, ...)                                 \
    trn_add_revolved(sink, lathe, (const trn_profile_point[]){__VA_ARGS__}, \
                     TRN_COUNT(((const trn_profile_point[]){__VA_ARGS__})), coat)

// A rail at `height` over the line between two points, on bars of that width and spacing.
typedef struct {
    float height, bar, spacing;
} trn_railing;

void trn_add_railing(trn_polygon_sink *sink, vector from, vector to, trn_railing railing, const trn_coat *coat);

// The parts of a building.
trn_coat trn_wall_coat(const trn_building *building, const trn_wall *wall, int storey);
trn_coat trn_pane_coat(const trn_building *building, const trn_wall *wall, int cell_type);
trn_coat trn_roof_coat(const trn_building *building);
void trn_add_wall(const trn_building *building, const trn_wall *wall, trn_polygon_sink *sink);
void trn_add_fittings(const trn_building *building, const trn_wall *wall, trn_polygon_sink *sink);
void trn_add_balconies(const trn_building *building, const trn_wall *wall, trn_polygon_sink *sink);
void trn_add_pitched_roof(const trn_building *building, const trn_roof *roof, trn_polygon_sink *sink);
void trn_add_flat_roofs(const trn_building *building, trn_polygon_sink *sink);
void trn_add_vessel(const trn_building *building, trn_polygon_sink *sink);

#endif
