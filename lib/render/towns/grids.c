// Lists the shapes and lamps of a town in grids, by a counting sort of the cells that each comes near.
#include "core/bulk.h"
#include "render/ground/ground.h"
#include "render/towns/paving.h"
#include "render/towns/streets.h"

// Metres: the least size of a grid's cell, and of a cell of the map for far samples.
static const double GRID_CELL = 12, MAP_CELL = 16;
enum { LARGEST_GRID = 512, LARGEST_MAP = 1024 };

trn_status trn_add_paved_shape(trn_job *job, trn_paved_shapes *shapes, trn_strip strip, double radius) {
    if (shapes->count == shapes->capacity) {
        shapes->capacity = 2 * shapes->capacity + 64;
        TRN_GROW(job, shapes->items, shapes->count, shapes->capacity);
    }
    shapes->items[shapes->count] = (trn_paved_shape){{(float)strip.centre[0], (float)strip.centre[1]},
                                                     {(float)strip.heading[0], (float)strip.heading[1]},
                                                     (float)strip.half_length,
                                                     (float)strip.half_width,
                                                     (float)radius,
                                                     .line = (int32_t)shapes->count};
    shapes->count++;
    return trn_poll(job, shapes->count);
}

trn_status trn_add_lamp(trn_job *job, trn_streets *streets, trn_lamp lamp) {
    if (streets->lamp_count == streets->lamp_capacity) {
        streets->lamp_capacity = 2 * streets->lamp_capacity + 64;
        TRN_GROW(job, streets->lamps, streets->lamp_count, streets->lamp_capacity);
    }
    streets->lamps[streets->lamp_count++] = lamp;
    return TRN_OK;
}

static trn_strip strip_of(const trn_paved_shape *shape) {
    return (trn_strip){{shape->centre[0], shape->centre[1]},
                       {shape->heading[0], shape->heading[1]},
                       shape->half_length,
                       shape->half_width};
}

typedef struct {
    trn_town_grid *grid;
    int32_t *latest; // 1 + the last item that came to each cell
    int32_t item;
} sorter;

static void enter(void *context, int64_t x, int64_t y, double distance) {
    sorter *self = context;
    trn_town_grid *grid = self->grid;
    int64_t cell = (y & (grid->side - 1)) * grid->side + (x & (grid->side - 1));
    (void)distance;
    if (self->latest[cell] == self->item + 1)
        return;
    self->latest[cell] = self->item + 1;
    if (grid->lists)
        grid->lists[--grid->starts[cell]] = self->item;
    else
        grid->starts[cell]++;
}

// Widens the box around everything, and returns the greatest width of a shape with its margin.
static double enclose(trn_streets *streets, const trn_paved_shapes *shapes, double margin) {
    double widest = 0;
    for (const trn_paved_shape *shape = shapes->items; shape < shapes->items + shapes->count; shape++) {
        float around = shape->half_width + shape->radius + shape->pavement + (float)margin;
        widest = fmax(widest, 2 * around);
        for (int k = 0; k < 2; k++) {
            float reach = fabsf(shape->heading[k]) * shape->half_length + around;
            streets->low[k] = trn_minf(streets->low[k], shape->centre[k] - reach);
            streets->high[k] = trn_maxf(streets->high[k], shape->centre[k] + reach);
        }
    }
    return widest;
}

static trn_status make_grid(trn_job *job, trn_streets *streets, const trn_paved_shapes *shapes, double margin,
                            const double extent[2], trn_town_grid *grid) {
    double cell = fmax(GRID_CELL, enclose(streets, shapes, margin) / 8);
    double across = trn_maxf(streets->high[0] - streets->low[0], streets->high[1] - streets->low[1]);
    trn_rect bounds = {0, 0, (int64_t)(extent[0] / cell) + 1, (int64_t)(extent[1] / cell) + 1};
    sorter self = {grid};
    trn_free(job, grid->starts);
    trn_free(job, grid->lists);
    *grid = (trn_town_grid){(float)(1 / cell), 1};
    while (shapes->count && grid->side < LARGEST_GRID && grid->side * cell < across)
        grid->side *= 2;
    int32_t cells = grid->side * grid->side;
    TRN_NEW(job, grid->starts, cells + 1);
    TRN_NEW(job, self.latest, cells);
    for (int pass = 0; pass < 2; pass++) {
        for (self.item = 0; self.item < shapes->count; self.item++) {
            const trn_paved_shape *shape = &shapes->items[self.item];
            trn_strip strip = strip_of(shape);
            TRN_TRY(trn_poll(job, self.item));
            trn_visit_strip(&strip, shape->radius + shape->pavement + margin + 0.72 * cell, (double[]){cell, cell},
                            bounds, enter, &self);
        }
        for (int32_t i = 1; i <= cells && pass == 0; i++) {
            if (__builtin_add_overflow(grid->starts[i], grid->starts[i - 1], &grid->starts[i]))
                return trn_fail(job, "there are too many streets to draw; draw a part of the map with %s",
                                trn_option(job, "window").text);
            self.latest[i - 1] = 0;
        }
        if (pass == 0)
            TRN_NEW(job, grid->lists, grid->starts[cells] + 1);
    }
    trn_free(job, self.latest);
    return TRN_OK;
}

trn_status trn_index_streets(trn_job *job, trn_streets *streets, const double extent[2]) {
    streets->low[0] = streets->low[1] = INFINITY;
    streets->high[0] = streets->high[1] = -INFINITY;
    TRN_TRY(make_grid(job, streets, &streets->yards, TRN_YARD_MARGIN, extent, &streets->yards.grid));
    return make_grid(job, streets, &streets->carriageways, TRN_STREET_MARGIN, extent, &streets->carriageways.grid);
}

// Shares out an area over the three by three cells around each step along a shape.
static void spread(const trn_paving_map *map, const trn_paved_shape *shape) {
    float around = shape->radius + shape->pavement, length = 2 * (shape->half_length + around);
    int steps = (int)trn_clampd(2 * length * map->per_metre, 1, 4 * LARGEST_MAP);
    float share = 2 * (shape->half_width + around) * length * map->per_metre * map->per_metre / (float)(9 * steps);
    for (int i = 0; i < steps; i++) {
        float along = length * (((float)i + 0.5f) / (float)steps - 0.5f);
        int64_t cell[2];
        for (int k = 0; k < 2; k++)
            cell[k] =
                (int64_t)trn_clampd((shape->centre[k] + along * shape->heading[k] - map->corner[k]) * map->per_metre, 2,
                                    (k ? map->height : map->width) - 3);
        for (int k = 0; k < 9; k++)
            map->shares[(cell[1] + k / 3 - 1) * map->width + cell[0] + k % 3 - 1] += share;
    }
}

// Its outermost cells stay empty.
static trn_status map_paving(trn_job *job, trn_streets *streets) {
    trn_paving_map *map = &streets->from_afar;
    bool has_town = streets->joined.count + streets->yards.count > 0;
    float across = has_town ? streets->high[0] - streets->low[0] : 0,
          down = has_town ? streets->high[1] - streets->low[1] : 0;
    float cell = trn_maxf((float)MAP_CELL, trn_maxf(across, down) / LARGEST_MAP);
    *map = (trn_paving_map){{streets->low[0] - 3 * cell, streets->low[1] - 3 * cell},
                            1 / cell,
                            (int32_t)(across / cell) + 7,
                            (int32_t)(down / cell) + 7};
    TRN_NEW(job, map->shares, map->width * map->height);
    for (int64_t i = 0; i < streets->joined.count; i++)
        spread(map, &streets->carriageways.items[i]);
    for (int64_t i = 0; i < streets->yards.count; i++)
        spread(map, &streets->yards.items[i]);
    return trn_check_cancelled(job);
}

trn_status trn_index_furnishings(trn_job *job, trn_streets *streets, const double extent[2]) {
    trn_paved_shapes pools = {0};
    for (const trn_lamp *lamp = streets->lamps; lamp < streets->lamps + streets->lamp_count; lamp++)
        TRN_TRY(trn_add_paved_shape(job, &pools, (trn_strip){{lamp->at[0], lamp->at[1]}, {1, 0}}, lamp->reach));
    TRN_TRY(make_grid(job, streets, &pools, 0, extent, &streets->lamp_grid));
    trn_free(job, pools.items);
    TRN_TRY(make_grid(job, streets, &streets->yards, TRN_YARD_MARGIN, extent, &streets->yards.grid));
    TRN_TRY(make_grid(job, streets, &streets->footprints, TRN_YARD_MARGIN, extent, &streets->footprints.grid));
    for (int k = 0; k < 2; k++) {
        streets->low[k] = (float)trn_clampd(streets->low[k], 0, extent[k]);
        streets->high[k] = (float)trn_clampd(streets->high[k], streets->low[k], extent[k]);
    }
    return map_paving(job, streets);
}

// The walls of a cutting keep their relief.
static void smooth_cell(void *context, int64_t x, int64_t y, double distance) {
    const uint32_t rough = 0xffU << trn_structure_shift(TRN_ROCKY) | 0xfU << trn_structure_shift(TRN_STONY);
    const trn_heightfield *scene = context;
    int64_t cell = y * scene->mips[0].stride + x;
    (void)distance;
    if (!trn_is_steep_cell(scene, cell))
        scene->kinds[cell] &= ~rough;
}

trn_status trn_smooth_under_paving(trn_job *job, const trn_streets *streets, trn_heightfield *scene) {
    const trn_paved_shapes *lists[] = {&streets->carriageways, &streets->yards, &streets->footprints};
    const double cell[2] = {scene->cell_x, scene->cell_y}, diagonal = trn_length(cell[0], cell[1]);
    for (int k = 0; k < TRN_COUNT(lists) && scene->covers; k++) {
        for (const trn_paved_shape *shape = lists[k]->items; shape < lists[k]->items + lists[k]->count; shape++) {
            trn_strip strip = strip_of(shape);
            TRN_TRY(trn_check_cancelled(job));
            trn_visit_strip(&strip, shape->radius + shape->pavement + diagonal, cell,
                            (trn_rect){0, 0, scene->mips[0].width, scene->mips[0].height}, smooth_cell, scene);
        }
    }
    return TRN_OK;
}

float trn_distance_to_shapes(const trn_paved_shapes *shapes, float pavements, double east, double south) {
    const trn_town_grid *grid = &shapes->grid;
    int64_t column = (int64_t)(east * grid->per_metre), row = (int64_t)(south * grid->per_metre);
    const int32_t *start = &grid->starts[(row & (grid->side - 1)) * grid->side + (column & (grid->side - 1))];
    float least = INFINITY;
    for (int32_t i = start[0]; i < start[1]; i++) {
        const trn_paved_shape *shape = &shapes->items[grid->lists[i]];
        trn_strip strip = strip_of(shape);
        least = trn_minf(least,
                         (float)trn_strip_distance(&strip, east, south) - shape->radius - pavements * shape->pavement);
    }
    return least;
}

bool trn_is_paved(const trn_streets *streets, float east, float south) {
    if (!streets)
        return false;
    east += streets->origin[0];
    south += streets->origin[1];
    if (!(east > streets->low[0] && east < streets->high[0] && south > streets->low[1] && south < streets->high[1]))
        return false;
    return trn_distance_to_shapes(&streets->carriageways, 1, east, south) < 0 ||
           trn_distance_to_shapes(&streets->yards, 0, east, south) < 0 ||
           trn_distance_to_shapes(&streets->footprints, 0, east, south) < 0;
}
