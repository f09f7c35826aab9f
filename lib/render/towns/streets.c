// Finds a terrain's streets and roads. The layer `streets` is as coarse as the cells, so it is cleared wherever exact
// streets take its place, and the ground beside them is drawn as what it is.
#include "render/towns/streets.h"

#include "core/bulk.h"
#include "core/samples.h"
#include "features/layout.h"
#include "render/renderer.h"
#include "render/towns/towns.h"

#include <string.h>

// The radius of a kerb at an outer corner, as a share of half the carriageway.
static const double CORNER_ROUNDING = 0.7;

typedef struct {
    trn_source base;
    trn_source *inner;
    const trn_streets *streets;
    int layer;
    const trn_raster *into; // of the read in hand
} clearer;

static void clear_cell(void *context, int64_t x, int64_t y, double distance) {
    const clearer *self = context;
    (void)distance;
    if (trn_value_at(&self->base.header, self->into, self->layer, x, y) > 0)
        memset(trn_raster_at(self->into, self->layer, x, y), 0, self->into->sample_size);
}

static trn_status read_cleared(trn_job *job, trn_source *source, const trn_raster *into) {
    clearer *self = (clearer *)source;
    const trn_place *place = &source->header.place;
    const trn_streets *streets = self->streets;
    const double cell[2] = {place->cell_x, place->cell_y}, margin = 1.5 * fmax(cell[0], cell[1]);
    TRN_TRY(trn_read(job, self->inner, into));
    self->into = into;
    for (int64_t i = 0; into->planes[self->layer] && i < streets->joined.count; i++) {
        TRN_TRY(trn_poll(job, i));
        trn_visit_strip(&streets->joined.items[i], margin, cell, into->rect, clear_cell, self);
    }
    for (int64_t i = 0; into->planes[self->layer] && i < streets->buildings.list.count; i++) {
        TRN_TRY(trn_poll(job, i));
        if (!(streets->buildings.plots[i].flags & TRN_PLOT_IS_PAVED))
            continue;
        trn_strip plot = trn_strip_of_plot(place, &streets->buildings.list.items[i], &streets->buildings.plots[i]);
        trn_visit_strip(&plot, margin, cell, into->rect, clear_cell, self);
    }
    return TRN_OK;
}

static trn_status clear_layer(trn_job *job, const trn_streets *streets, trn_source **terrain) {
    int layer = trn_find_layer(&(*terrain)->header, "streets");
    clearer *self;
    if (layer < 0 || streets->buildings.list.count == 0)
        return TRN_OK;
    TRN_NEW(job, self, 1);
    *self = (clearer){{(*terrain)->header, read_cleared, (*terrain)->forward_only}, *terrain, streets, layer};
    *terrain = &self->base;
    return TRN_OK;
}

static trn_status add_street(trn_job *job, trn_strip strip, trn_paved_shapes *shapes) {
    double pavement = trn_pavement_width(2 * strip.half_width),
           radius = CORNER_ROUNDING * (strip.half_width - pavement);
    strip.half_width -= pavement + radius;
    strip.half_length = fmax(strip.half_length - pavement - radius, 0);
    TRN_TRY(trn_add_paved_shape(job, shapes, strip, radius));
    shapes->items[shapes->count - 1].pavement = (float)pavement;
    return TRN_OK;
}

// Bridges have decks of their own.
static trn_status add_road(trn_job *job, const trn_layout *layout, const trn_placed_feature *road,
                           trn_paved_shapes *shapes) {
    const double cell[2] = {layout->world.cell_x, layout->world.cell_y}, width = road->feature->width;
    int32_t line = (int32_t)shapes->count;
    double along = 0;
    for (const trn_plan_point *from = road->points; from + 1 < road->points + road->count; from++) {
        double east = from[1].x - from->x, south = from[1].y - from->y, length = trn_length(east, south);
        trn_strip step = {{from->x + east / 2 - (double)layout->map.x * cell[0],
                           from->y + south / 2 - (double)layout->map.y * cell[1]},
                          {east / length, south / length},
                          length / 2};
        double reach = length / 2 + width;
        along += length;
        if (from[1].starts || from->is_bridge || !(length > 0) || fmin(step.centre[0], step.centre[1]) < -reach ||
            step.centre[0] > (double)layout->map.w * cell[0] + reach ||
            step.centre[1] > (double)layout->map.h * cell[1] + reach)
            continue;
        TRN_TRY(trn_add_paved_shape(job, shapes, step, width / 2));
        shapes->items[shapes->count - 1].start = (float)(along - length / 2);
        shapes->items[shapes->count - 1].line = line;
    }
    return TRN_OK;
}

// A user's own look for the material `road` is kept.
static bool draws_roads(const trn_renderer *renderer) {
    const trn_list *textures = &renderer->params.look.textures;
    for (int i = 0; i < textures->count; i++)
        if (strncmp(textures->items[i], "road,", strlen("road,")) == 0)
            return false;
    return trn_plan_has(&renderer->drawn.plan, TRN_PLAN_ROAD);
}

trn_status trn_prepare_streets(trn_job *job, trn_renderer *renderer, trn_source **terrain) {
    const trn_header *header = &renderer->drawn;
    trn_building_list buildings;
    trn_streets *streets;
    trn_layout layout = {0};
    if (renderer->colouring.count > 0)
        return TRN_OK;
    TRN_TRY(trn_list_buildings(job, header->instances, &buildings));
    if (buildings.list.count == 0 && !trn_plan_has(&header->plan, TRN_PLAN_ROAD))
        return TRN_OK;
    TRN_NEW(job, streets, 1);
    *streets =
        (trn_streets){{(float)(header->place.cell_x / 2), (float)(header->place.cell_y / 2)}, .buildings = buildings};
    TRN_TRY(trn_join_streets(job, &header->place, &buildings, &streets->joined));
    for (int64_t i = 0; i < streets->joined.count; i++)
        TRN_TRY(add_street(job, streets->joined.items[i], &streets->carriageways));
    TRN_TRY(draws_roads(renderer) ? trn_lay_out(job, header, &header->plan, &layout) : TRN_OK);
    for (int i = 0; i < layout.count; i++)
        if (layout.features[i].feature->kind == TRN_PLAN_ROAD)
            TRN_TRY(add_road(job, &layout, &layout.features[i], &streets->carriageways));
    renderer->shading.streets = streets;
    return clear_layer(job, streets, terrain);
}
