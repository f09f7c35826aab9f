// Furnishes a town: lamps along its streets, and on each plot either paving with a bench or bollards, or a garden with
// a path, a fence and a bin. Lengths are metres.
#include "core/bulk.h"
#include "core/random.h"
#include "render/renderer.h"
#include "render/towns/buildings.h"
#include "render/towns/streets.h"
#include "scene/towns/faces.h"

static const double LAMP_SPACING = 19, FROM_JUNCTION = 2.5, FROM_KERB = 0.45, PATH_HALF_WIDTH = 0.6, LEAST_GARDEN = 1.5;
static const double GREATEST_SAG = 0.12, YARD_WALL_WIDTH = 0.3, YARD_WALL_HEIGHT = 2.2;
enum { MOST_LENGTHS = 5, YARD_WALL_COLOUR = 0x7d4c3c };
// A larger building throws no shade on the ground around it, which keeps the grid's cells small.
static const double LARGEST_FOOTPRINT = 200;
static const vector LANTERN_SIZE = {0.3f, 0.3f, 4.7f}, ROAD_LAMP_SIZE = {1.7f, 0.2f, 7.2f};
// A lamp's power is the light on a surface that faces it from a metre away.
static const trn_lamp LANTERN = {.power = 52, .reach = 17, .coolness = 0.35f, .has_halo = true},
                      ROAD_LAMP = {.power = 78, .reach = 17, .has_halo = true},
                      SHOP_LIGHT = {.power = 9, .reach = 7, .coolness = 0.7f};
enum { LANTERN_COLOUR = 0x1d2622, ROAD_LAMP_COLOUR = 0x7f8486, BENCH_COLOUR = 0x6b4a2e };

typedef struct {
    trn_job *job;
    const trn_renderer *renderer;
    trn_streets *streets;
    trn_buildings *buildings;
} furnisher;

static float ground_at(const furnisher *self, double east, double south) {
    return trn_heightfield_ground(&self->renderer->scene, east - self->streets->origin[0],
                                  south - self->streets->origin[1]);
}

// It stands in the middle of `strip`, and leans with the ground along that if it is long.
static trn_status add_fixture(const furnisher *self, trn_fixture fixture, trn_strip strip, float height,
                              uint32_t colour) {
    const trn_place *place = &self->renderer->drawn.place;
    trn_instance_list *list = &self->buildings->fixtures;
    double east = strip.half_length * strip.heading[0], south = strip.half_length * strip.heading[1];
    double ground = ground_at(self, strip.centre[0], strip.centre[1]), fall = 0;
    if (strip.half_length > 0.5)
        fall = ground_at(self, strip.centre[0] - east, strip.centre[1] - south) -
               ground_at(self, strip.centre[0] + east, strip.centre[1] + south);
    TRN_TRY(trn_instance_list_grow(self->job, list, 1));
    trn_instance *own = &list->items[list->count++];
    *own = (trn_instance){.z = ground / self->renderer->params.picture.exaggeration,
                          .species = fixture,
                          .yaw = (float)trn_atan2(strip.heading[0], -strip.heading[1]),
                          .tilt = (float)trn_atan2(fall, 2 * strip.half_length),
                          .height = height,
                          .radius = (float)strip.half_width,
                          .length = (float)trn_length(strip.half_length, fall / 2),
                          .colour = colour,
                          .kind = TRN_ROCK,
                          .form = TRN_SLAB,
                          .material = (uint8_t)trn_material_of_fixture(fixture)};
    trn_place_to_map(place, strip.centre[0] / place->cell_x, strip.centre[1] / place->cell_y, &own->x, &own->y);
    return TRN_OK;
}

// The same rectangle, with its width as its length.
static trn_strip turned(trn_strip strip) {
    return (trn_strip){
        {strip.centre[0], strip.centre[1]}, {-strip.heading[1], strip.heading[0]}, strip.half_width, strip.half_length};
}

// A fence or a wall is straight, so over uneven ground it is built in several lengths.
static trn_status add_boundary(const furnisher *self, trn_fixture fixture, trn_strip strip, float height,
                               uint32_t colour) {
    double east = strip.half_length * strip.heading[0], south = strip.half_length * strip.heading[1];
    double ends = (ground_at(self, strip.centre[0] - east, strip.centre[1] - south) +
                   ground_at(self, strip.centre[0] + east, strip.centre[1] + south)) /
                  2;
    double sag = fabs(ends - ground_at(self, strip.centre[0], strip.centre[1]));
    // Halving a length quarters its sag.
    int count = (int)trn_clampd(ceil(sqrt(sag / GREATEST_SAG)), 1, MOST_LENGTHS);
    for (int i = 0; i < count; i++) {
        double share = (2.0 * i + 1) / count - 1;
        trn_strip length = strip;
        length.centre[0] += share * east;
        length.centre[1] += share * south;
        length.half_length /= count;
        TRN_TRY(add_fixture(self, fixture, length, height, colour));
    }
    return TRN_OK;
}

// The road lies to the right of `heading`. Old lanterns stand among paved plots, and tall lamps elsewhere.
static trn_status add_street_lamp(const furnisher *self, const double at[2], const double heading[2], bool is_lantern) {
    const trn_header *header = &self->renderer->drawn;
    trn_fixture fixture = is_lantern ? TRN_LANTERN_POST : TRN_ROAD_LAMP;
    vector size = is_lantern ? LANTERN_SIZE : ROAD_LAMP_SIZE, source = trn_lamp_source(fixture, size);
    trn_lamp lamp = is_lantern ? LANTERN : ROAD_LAMP;
    if (fmin(at[0], at[1]) < 0 || at[0] > (double)header->width * header->place.cell_x ||
        at[1] > (double)header->height * header->place.cell_y ||
        trn_distance_to_shapes(&self->streets->carriageways, 0, at[0], at[1]) < FROM_KERB / 2)
        return TRN_OK;
    lamp.at[0] = (float)(at[0] - source.x * heading[1]);
    lamp.at[1] = (float)(at[1] + source.x * heading[0]);
    lamp.at[2] = ground_at(self, at[0], at[1]) + source.z;
    TRN_TRY(trn_add_lamp(self->job, self->streets, lamp));
    return add_fixture(self, fixture, (trn_strip){{at[0], at[1]}, {heading[0], heading[1]}, size.y, size.x}, size.z,
                       is_lantern ? LANTERN_COLOUR : ROAD_LAMP_COLOUR);
}

static bool is_at_junction(const furnisher *self, const double at[2], const double heading[2]) {
    for (int side = -1; side <= 1; side += 2)
        if (trn_distance_to_shapes(&self->streets->carriageways, 0, at[0] + side * FROM_JUNCTION * heading[0],
                                   at[1] + side * FROM_JUNCTION * heading[1]) < 0)
            return true;
    return false;
}

// A place is in the town's centre if a paved plot lies beside it.
static trn_status light_street(const furnisher *self, const trn_strip *street) {
    double pavement = trn_pavement_width(2 * street->half_width), aside = street->half_width - pavement + FROM_KERB;
    int64_t count = (int64_t)(2 * street->half_length / LAMP_SPACING + 0.5);
    for (int64_t i = 0; i < count && pavement > FROM_KERB; i++) {
        double along = street->half_length * ((double)(2 * i + 1) / (double)count - 1), side = i % 2 ? 1 : -1;
        const double heading[2] = {side * street->heading[0], side * street->heading[1]};
        const double at[2] = {street->centre[0] + along * street->heading[0] + aside * heading[1],
                              street->centre[1] + along * street->heading[1] - aside * heading[0]};
        TRN_TRY(trn_poll(self->job, i));
        if (is_at_junction(self, at, heading))
            continue;
        bool is_central = trn_distance_to_shapes(&self->streets->yards, 0, at[0], at[1]) < pavement + 1;
        TRN_TRY(add_street_lamp(self, at, heading, is_central));
    }
    return TRN_OK;
}

typedef struct {
    const furnisher *town;
    const trn_instance *instance;
    const trn_plot *plot;
    const trn_building *layout;
} site;

// From its left to its right, and from its tail to its head, in the building's axes.
static trn_strip strip_on(const site *own, double left, double right, double tail, double head) {
    return trn_strip_beside(&own->town->renderer->drawn.place, own->instance, (double[]){left, tail},
                            (double[]){right, head});
}

static trn_status light_shops(const site *own, const trn_wall *wall) {
    for (int bay = 0; bay < wall->bays; bay += TRN_SHOP_BAYS) {
        if (!trn_is_shop_open(trn_shop_key(own->layout, wall, bay)))
            continue;
        double along = trn_minf(trn_bay_middle(wall, bay) + wall->bay / 2, wall->width - 1), out = 0.7;
        double x = wall->start[0] + along * wall->right[0] + out * wall->right[1];
        double y = wall->start[1] + along * wall->right[1] - out * wall->right[0];
        trn_strip place = strip_on(own, x, x, y, y);
        trn_lamp lamp = SHOP_LIGHT;
        lamp.at[0] = (float)place.centre[0];
        lamp.at[1] = (float)place.centre[1];
        lamp.at[2] = ground_at(own->town, lamp.at[0], lamp.at[1]) + 2.2f;
        TRN_TRY(trn_add_lamp(own->town->job, own->town->streets, lamp));
    }
    return TRN_OK;
}

// Behind a house on a corner, a wall closes its yard off from the cross street.
static trn_status wall_in_yard(const site *own) {
    const trn_plot *plot = own->plot;
    double back = plot->setback - plot->side, half = plot->side / 2;
    double near = plot->flags & TRN_STREET_AT_HEAD ? half - YARD_WALL_WIDTH - 0.05 : 0.05 - half;
    if (!(plot->flags & (TRN_STREET_AT_HEAD | TRN_STREET_AT_TAIL)) || own->instance->length < half - YARD_WALL_WIDTH ||
        back > -own->instance->radius - 1)
        return TRN_OK;
    return add_boundary(own->town, TRN_GARDEN_WALL,
                        turned(strip_on(own, back, -own->instance->radius, near, near + YARD_WALL_WIDTH)),
                        (float)YARD_WALL_HEIGHT, YARD_WALL_COLOUR);
}

static trn_status furnish_pavement(const site *own, uint64_t key) {
    const trn_plot *plot = own->plot;
    double pavement = trn_pavement_width(plot->street), kerb = plot->setback + pavement - 0.35;
    double y = (trn_uniform(key) - 0.5) * 0.6 * plot->side;
    TRN_TRY(wall_in_yard(own));
    if (pavement < 1.5 || key % 8 > 4)
        return TRN_OK;
    if (key % 8 == 0)
        return add_fixture(own->town, TRN_STREET_BENCH, strip_on(own, kerb - 0.5, kerb - 0.05, y - 0.85, y + 0.85),
                           0.85f, BENCH_COLOUR);
    if (key % 8 == 1)
        return add_fixture(own->town, TRN_WHEELED_BIN, strip_on(own, kerb - 0.6, kerb, y - 0.28, y + 0.28), 1.05f,
                           0x2c4a36);
    for (int i = -1; i <= 1; i++) {
        trn_strip strip = strip_on(own, kerb - 0.07, kerb + 0.07, y + 1.8 * i - 0.07, y + 1.8 * i + 0.07);
        TRN_TRY(add_fixture(own->town, TRN_BOLLARD, strip, 0.9f, LANTERN_COLOUR));
    }
    return TRN_OK;
}

// Half of its width, and its height.
typedef struct {
    trn_fixture fixture;
    float half_width, height;
    uint32_t colour;
} boundary;

static boundary boundary_of(const site *own, uint64_t key) {
    const trn_building *layout = own->layout;
    int climate = own->town->renderer->drawn.biome.climate;
    bool is_barren = climate == TRN_DESERT || climate >= TRN_ARCTIC;
    if (key % 5 < 2 && !is_barren)
        return (boundary){TRN_GARDEN_HEDGE, 0.4f, 1 + 0.1f * (float)(key >> 8 & 3), key & 1024 ? 0x3f5a28 : 0x4a622c};
    if (layout->material == TRN_WOOD || layout->material == TRN_METAL)
        return (boundary){TRN_PICKET_FENCE, 0.06f, 1, key & 1024 ? 0xdad7cd : 0x77624a};
    bool is_bare = layout->style->finish != TRN_FINISH_STUCCO || is_barren;
    return (boundary){TRN_GARDEN_WALL, 0.15f, 0.75f, is_bare ? layout->paints[TRN_WALL_PAINT] : 0x948b7b};
}

static trn_status furnish_garden(const site *own, uint64_t key) {
    static const uint32_t BIN_COLOURS[] = {0x2c4a36, 0x303235, 0x24467a, 0x5a3d28};
    const trn_plot *plot = own->plot;
    const trn_wall *front = own->layout->walls;
    boundary edge = boundary_of(own, key);
    double half = plot->side / 2, door = 0, outer = plot->setback, inner = outer - 2 * edge.half_width;
    if (front->doors)
        door = front->start[1] + front->right[1] * trn_bay_middle(front, __builtin_ctz(front->doors));
    TRN_TRY(trn_add_paved_shape(
        own->town->job, &own->town->streets->yards,
        strip_on(own, own->instance->radius - 0.5, plot->setback + 0.5, door - PATH_HALF_WIDTH, door + PATH_HALF_WIDTH),
        0));
    if (inner - own->instance->radius < LEAST_GARDEN || fabs(door) > half - 2)
        return TRN_OK;
    // The boundary at the head is this plot's, and that at the tail its neighbour's.
    trn_strip side = strip_on(own, plot->setback - plot->side, inner, half - 2 * edge.half_width, half);
    const trn_strip strips[] = {strip_on(own, inner, outer, -half, door - PATH_HALF_WIDTH - 0.15),
                                strip_on(own, inner, outer, door + PATH_HALF_WIDTH + 0.15, half), turned(side)};
    for (int i = 0; i < TRN_COUNT(strips); i++)
        TRN_TRY(add_boundary(own->town, edge.fixture, strips[i], edge.height, edge.colour));
    if (key >> 12 & 1)
        return TRN_OK;
    return add_fixture(own->town, TRN_WHEELED_BIN, strip_on(own, inner - 0.9, inner - 0.25, door + 0.9, door + 1.45),
                       1.05f, BIN_COLOURS[key >> 13 & 3]);
}

// A plot beside a road of the plan has a pavement that runs in under the road, and every second one a lamp.
static trn_status line_road(const site *own, uint64_t key) {
    const trn_plot *plot = own->plot;
    double kerb = plot->setback + TRN_PLOT_VERGE * plot->side, half = 0.6 * plot->side;
    trn_strip post = strip_on(own, kerb - 2 * FROM_KERB, kerb - 2 * FROM_KERB, 0.4 * plot->side, 0.4 * plot->side);
    TRN_TRY(trn_add_paved_shape(own->town->job, &own->town->streets->yards,
                                strip_on(own, plot->setback, kerb + 1.5, -half, half), 0));
    return key >> 20 & 1 ? add_street_lamp(own->town, post.centre, post.heading, true) : TRN_OK;
}

static trn_status furnish_plot(const site *own) {
    const trn_instance *instance = own->instance;
    const trn_building *layout = own->layout;
    uint64_t key = trn_key(instance->id, "garden");
    double rounding = trn_has_corners(layout) ? 0 : trn_minf(instance->radius, instance->length);
    double x = instance->radius - rounding, y = instance->length - rounding;
    if (fmax(x, y) + rounding < LARGEST_FOOTPRINT && instance->lift == 0)
        TRN_TRY(trn_add_paved_shape(own->town->job, &own->town->streets->footprints, strip_on(own, -x, x, -y, y),
                                    rounding));
    for (int i = 0; i < layout->wall_count; i++)
        TRN_TRY(layout->walls[i].has_shops ? light_shops(own, &layout->walls[i]) : TRN_OK);
    if (own->plot->side == 0 || !trn_has_facade(layout))
        return TRN_OK;
    TRN_TRY(own->plot->street == 0 ? line_road(own, key) : TRN_OK);
    return own->plot->flags & TRN_PLOT_IS_PAVED ? furnish_pavement(own, key) : furnish_garden(own, key);
}

trn_status trn_furnish_town(trn_job *job, trn_renderer *renderer) {
    const trn_header *header = &renderer->drawn;
    const double extent[2] = {(double)header->width * header->place.cell_x,
                              (double)header->height * header->place.cell_y};
    const furnisher self = {job, renderer, renderer->shading.streets, renderer->prop_meshes.buildings};
    const trn_building_list *list = &self.streets->buildings;
    bool has_instances = renderer->params.look.instances;
    for (int64_t i = 0; i < list->list.count; i++)
        if (list->plots[i].flags & TRN_PLOT_IS_PAVED)
            TRN_TRY(trn_add_paved_shape(job, &self.streets->yards,
                                        trn_strip_of_plot(&header->place, &list->list.items[i], &list->plots[i]), 0.2));
    TRN_TRY(trn_index_streets(job, self.streets, extent));
    for (int64_t i = 0; has_instances && i < self.streets->joined.count; i++)
        TRN_TRY(light_street(&self, &self.streets->joined.items[i]));
    for (int64_t i = 0; has_instances && i < list->list.count; i++) {
        TRN_TRY(trn_poll(job, i));
        TRN_TRY(furnish_plot(&(site){&self, &list->list.items[i], &list->plots[i], &self.buildings->layouts[i]}));
    }
    return trn_index_furnishings(job, self.streets, extent);
}
