// The bridges of a plan's roads, as slabs: a deck with kerbs and railings, on piers. Lengths are metres.
#include "core/bulk.h"
#include "render/renderer.h"
#include "render/towns/streets.h"
#include "scene/roads/course.h"
#include "scene/towns/faces.h"

typedef struct {
    const trn_heightfield *scene;
    const trn_header *header;
    double exaggeration;
    trn_instance_list *list;
} builder;

// `at` is in metres from the map's corner. The slab's foot lies `lift` above that, whatever the exaggeration.
static trn_status add_slab(trn_job *job, const builder *work, trn_station at, trn_instance slab) {
    const trn_place *place = &work->header->place;
    TRN_TRY(trn_instance_list_grow(job, work->list, 1));
    trn_place_to_map(place, at.x / place->cell_x, at.y / place->cell_y, &slab.x, &slab.y);
    slab.z = at.z + slab.lift;
    slab.kind = TRN_ROCK;
    slab.form = TRN_SLAB;
    slab.material = TRN_STONE;
    work->list->items[work->list->count++] = slab;
    return TRN_OK;
}

// A kerb beside the deck, with a railing on it. `ends` are those of its own line.
static trn_status add_edge(trn_job *job, const builder *work, const trn_station ends[2], trn_instance deck) {
    const trn_bridge_design *design = &trn_bridge;
    trn_instance kerb = deck, rail = deck;
    kerb.height += (float)design->kerb;
    kerb.radius = (float)design->kerb_width / 2;
    kerb.colour = design->masonry;
    TRN_TRY(add_slab(job, work, trn_station_between(ends, 0.5), kerb));
    rail.height = rail.radius = (float)design->bar;
    rail.lift = (float)design->railing;
    rail.colour = design->iron;
    TRN_TRY(add_slab(job, work, trn_station_between(ends, 0.5), rail));
    trn_instance post = {.yaw = deck.yaw, .height = (float)design->railing, .colour = design->iron};
    post.radius = post.length = (float)design->bar / 2;
    int posts = trn_post_count(ends);
    for (int k = 0; k < posts; k++)
        TRN_TRY(add_slab(job, work, trn_station_between(ends, (k + 0.5) / posts), post));
    return TRN_OK;
}

static trn_status add_span(trn_job *job, const builder *work, const trn_station *from, double width) {
    const trn_bridge_design *design = &trn_bridge;
    const trn_place *place = &work->header->place;
    trn_station middle = trn_station_between(from, 0.5);
    if (!(middle.x >= 0 && middle.y >= 0 && middle.x < (double)work->header->width * place->cell_x &&
          middle.y < (double)work->header->height * place->cell_y))
        return TRN_OK;
    double east = from[1].x - from->x, south = from[1].y - from->y, rise = (from[1].z - from->z) * work->exaggeration,
           run = trn_length(east, south);
    // Slabs overlap a little, which closes the outside of a bend.
    trn_instance deck = {.yaw = (float)trn_atan2(east, -south),
                         .tilt = (float)-trn_atan2(rise, run),
                         .height = (float)design->deck,
                         .radius = (float)(width / 2),
                         .length = (float)(trn_length(run, rise) / 2 + 0.06 * width),
                         .lift = (float)(design->lift - design->deck),
                         .colour = design->surfacing};
    trn_instance surfaced = deck;
    surfaced.species = TRN_BRIDGE_DECK;
    TRN_TRY(add_slab(job, work, middle, surfaced));
    for (int sign = -1; sign <= 1; sign += 2) {
        double aside = sign * (width + design->kerb_width) / 2 / run;
        trn_station ends[2] = {from[0], from[1]};
        for (int k = 0; k < 2; k++) {
            ends[k].x -= aside * south;
            ends[k].y += aside * east;
        }
        TRN_TRY(add_edge(job, work, ends, deck));
    }
    double clear = middle.z * work->exaggeration - design->deck / 2 -
                   trn_heightfield_ground(work->scene, middle.x - place->cell_x / 2, middle.y - place->cell_y / 2);
    if (!from->has_pier || clear <= 0)
        return TRN_OK;
    return add_slab(job, work, middle,
                    (trn_instance){.yaw = deck.yaw,
                                   .height = (float)(clear + design->footing),
                                   .radius = (float)(design->pier_width * width / 2),
                                   .length = (float)((design->pier_length + design->pier_thickening * clear) / 2),
                                   .lift = (float)(-design->deck / 2 - clear - design->footing),
                                   .colour = design->masonry});
}

static trn_status add_bridges_of(trn_job *job, const builder *work, const trn_layout *layout,
                                 const trn_placed_feature *road) {
    trn_course course;
    TRN_TRY(trn_road_course(job, layout, road, &course));
    for (int64_t i = 0; i < course.count; i++) {
        TRN_TRY(trn_poll(job, i));
        if (course.stations[i].is_bridge)
            TRN_TRY(add_span(job, work, &course.stations[i], road->feature->width));
    }
    trn_free(job, course.stations);
    return TRN_OK;
}

trn_status trn_add_bridge_slabs(trn_job *job, const trn_renderer *renderer, trn_instance_list *list) {
    const trn_header *header = &renderer->drawn;
    const builder work = {&renderer->scene, header, renderer->params.picture.exaggeration, list};
    trn_layout layout;
    if (!trn_plan_has(&header->plan, TRN_PLAN_ROAD))
        return TRN_OK;
    TRN_TRY(trn_lay_out(job, header, &header->plan, &layout));
    for (const trn_placed_feature *road = layout.features; road < layout.features + layout.count; road++)
        if (road->feature->kind == TRN_PLAN_ROAD)
            TRN_TRY(add_bridges_of(job, &work, &layout, road));
    return TRN_OK;
}
