// Makes a building's mesh from its faces, at the finest level of detail that fits a budget of triangles. Walls whose
// openings are not cut get a picture of one cell, which repeats once for each bay and storey. Lengths are metres.
#include "core/random.h"
#include "scene/burning/materials.h"
#include "scene/models/models.h"
#include "scene/towns/faces.h"

#include <stdlib.h>

// Past so many colours of one pattern a face takes the nearest of them, which bounds a mesh's materials.
enum { MOST_TRIANGLES = 2500, MOST_PLAIN_COLOURS = 7, MOST_COLOURS = 2 };

// The ground storey's openings are always cut, since no picture shows them. The others are cut only where all their
// mouldings fit as well.
static const struct {
    float scale;
    int cut_storeys;
} LEVELS[] = {{27, TRN_MOST_STOREYS}, {13, 1}, {8, 1}, {3, 1}, {1.5f, 1}, {0.9f, 1}};

typedef struct {
    trn_polygon_sink sink;
    const trn_building *building;
    trn_shape *shape; // or NULL to count
    bool is_burnt, drops_burnt;
    int triangles;
} mesher;

static trn_pattern pattern_of(const trn_building *building, const trn_coat *coat) {
    if (coat->role == TRN_FLAT_WALL_FACE)
        return trn_facade_pattern((int)(building->style - trn_styles));
    if (coat->role == TRN_PANE_FACE)
        return trn_opening_pattern(trn_cell_of(building, coat->wall, coat->cell_type).opening);
    bool is_plain = coat->finish == TRN_FINISH_PAINT || coat->finish == TRN_FINISH_TIMBER ||
                    (coat->finish == TRN_FINISH_CAST && coat->role != TRN_WALL_FACE);
    return is_plain ? TRN_NO_PATTERN : trn_finish_pattern(coat->finish);
}

static void use_nearest_part(trn_shape *shape, trn_pattern pattern, uint32_t colour) {
    trn_shape_part *nearest = shape->parts;
    int count = 0, least = INT32_MAX;
    for (trn_shape_part *part = shape->parts; part < shape->parts + shape->part_count; part++) {
        int gap = trn_colour_gap(part->colour, colour);
        count += part->pattern == pattern;
        if (part->pattern == pattern && gap < least) {
            nearest = part;
            least = gap;
        }
    }
    if (shape->part_count < TRN_MOST_SHAPE_PARTS &&
        count < (pattern == TRN_NO_PATTERN ? MOST_PLAIN_COLOURS : MOST_COLOURS))
        trn_use_pattern(shape, pattern, colour);
    else
        shape->part = nearest;
}

// A picture's place is (dot(right, p) - left) / width across, and (top - dot(up, p)) / height down.
typedef struct {
    vector right, up;
    float left, top, size[2];
} mapping;

static mapping map_face(const trn_building *building, const trn_polygon *polygon, const trn_coat *coat, vector normal) {
    mapping map = {fabsf(normal.z) > 0.999f ? (vector){1, 0, 0} : unit(cross(UP, normal))};
    map.up = cross(normal, map.right);
    trn_finish_repeat(coat->finish, map.size);
    if (coat->role == TRN_PANE_FACE) {
        vector diagonal = minus(polygon->corners[2], polygon->corners[0]);
        return (mapping){map.right,
                         UP,
                         dot(polygon->corners[0], map.right),
                         polygon->corners[2].z,
                         {dot(diagonal, map.right), diagonal.z}};
    }
    if (coat->role == TRN_FLAT_WALL_FACE) {
        const trn_wall *wall = coat->wall;
        float start = dot((vector){wall->start[0], wall->start[1], 0}, map.right);
        return (mapping){
            map.right, UP, start + wall->margin, trn_storey_level(building, wall->end), {wall->bay, building->storey}};
    }
    return map;
}

// Twice its area, along its normal.
static vector area_of(vector a, vector b, vector c) {
    return cross(minus(b, a), minus(c, a));
}

static void add_face(mesher *self, const trn_polygon *polygon, const trn_coat *coat) {
    const float least_area = 1e-7f;
    const vector *corners = polygon->corners;
    const vector areas[2] = {area_of(corners[0], corners[1], corners[2]), area_of(corners[0], corners[2], corners[3])};
    const bool has_area[2] = {length_of(areas[0]) > least_area, length_of(areas[1]) > least_area};
    self->triangles += has_area[0] + has_area[1];
    if (!self->shape || !(has_area[0] || has_area[1]))
        return;
    vector normal = unit(unit(areas[has_area[1]]));
    mapping map = map_face(self->building, polygon, coat, normal);
    uint32_t last = 0, colour = self->is_burnt ? trn_burnt_colour(coat->material, coat->colour) : coat->colour;
    use_nearest_part(self->shape, pattern_of(self->building, coat), colour);
    for (int k = 0; k < 4; k++)
        last = trn_shape_vertex(self->shape, corners[k], polygon->normals ? polygon->normals[k] : normal,
                                (dot(corners[k], map.right) - map.left) / map.size[0],
                                (map.top - dot(corners[k], map.up)) / map.size[1], 1 - coat->hidden);
    for (uint32_t k = 0; k < 2; k++)
        if (has_area[k])
            trn_shape_triangle(self->shape, last - 3, last - 2 + k, last - 1 + k);
}

// The picture covers whole cells alone, so a flat wall's margins and frieze are faces of their own.
static void add_flat_wall(mesher *self, const trn_polygon *polygon, const trn_coat *coat) {
    const trn_wall *wall = coat->wall;
    const float bottom = polygon->corners[0].z, top = polygon->corners[2].z, end = wall->width - wall->margin;
    const float ceiling = trn_storey_level(self->building, wall->end);
    // Left, right, bottom and top.
    const float pieces[4][4] = {{wall->margin, end, bottom, ceiling},
                                {wall->margin, end, ceiling, top},
                                {0, wall->margin, bottom, top},
                                {end, wall->width, bottom, top}};
    trn_coat own = *coat;
    for (int i = 0; i < 4; i++) {
        trn_polygon piece = {0};
        for (int k = 0; k < 4; k++) {
            float along_wall = pieces[i][k == 1 || k == 2];
            piece.corners[k] = (vector){wall->start[0] + along_wall * wall->right[0],
                                        wall->start[1] + along_wall * wall->right[1], pieces[i][2 + k / 2]};
        }
        add_face(self, &piece, &own);
        own.role = TRN_WALL_FACE;
    }
}

static void add_polygon(trn_polygon_sink *sink, const trn_polygon *polygon, const trn_coat *coat) {
    mesher *self = (mesher *)sink;
    if (self->drops_burnt && !trn_survives_fire(coat->material))
        return;
    (coat->role == TRN_FLAT_WALL_FACE ? add_flat_wall : add_face)(self, polygon, coat);
}

static int count_triangles(mesher *self, int level) {
    self->sink =
        (trn_polygon_sink){add_polygon, .scale = LEVELS[level].scale, .cut_storeys = LEVELS[level].cut_storeys};
    self->triangles = 0;
    trn_add_building_faces(self->building, &self->sink);
    return self->triangles;
}

void trn_shape_building(trn_shape *shape, const trn_design *design, int level) {
    const int coarsest = TRN_COUNT(LEVELS) - 1;
    const trn_instance instance = {.height = design->size.z,
                                   .radius = design->size.x,
                                   .length = design->size.y,
                                   .colour = design->colour,
                                   .kind = TRN_BUILDING,
                                   .form = (uint8_t)design->form,
                                   .material = (uint8_t)design->material};
    trn_wall walls[TRN_MOST_WALLS];
    trn_building building;
    trn_lay_out_building(&instance, design->style, &(trn_setting_out){0}, walls, &building);
    building.paints[TRN_ROOF_PAINT] =
        trn_pick_colour(building.style->roofs, TRN_OTHER_COLOURS, trn_hash(1, design->colour));
    mesher self = {
        .building = &building, .is_burnt = design->state >= TRN_SNAG, .drops_burnt = design->state >= TRN_SNAG};
    // What would burn away altogether stays as a charred shell.
    self.drops_burnt &= count_triangles(&self, coarsest) > 0;
    int chosen = level ? coarsest : 0;
    while (chosen < coarsest && count_triangles(&self, chosen) > MOST_TRIANGLES)
        chosen++;
    shape->error = level ? 1 / LEVELS[coarsest].scale : 0;
    self.shape = shape;
    count_triangles(&self, chosen);
}
