// A fire that is set on a town's paving takes hold of the nearest thing that can burn. Lengths are metres.
#include "fire/ignition.h"
#include "fire/stand.h"

// Far enough to cross a wide street and a plot or two with buildings of stone.
static const double REACH = 100;
// A circle of this radius around an instance's foot holds no other.
static const double FOOT_RADIUS = 0.01;

typedef struct {
    double east, south, distance;
    int32_t cell;                   // or -1
    const trn_stand_member *member; // which comes before the cell; or NULL
} nearest_fuel;

static trn_status find_ground(trn_job *job, const trn_igniter *igniter, trn_rect cells, nearest_fuel *found) {
    const trn_place *place = &igniter->fire->site->header.place;
    for (int64_t y = cells.y; y < cells.y + cells.h; y++) {
        TRN_TRY(trn_check_cancelled(job));
        for (int64_t x = cells.x; x < cells.x + cells.w; x++) {
            double distance = trn_length(((double)x + 0.5) * place->cell_x - found->east,
                                         ((double)y + 0.5) * place->cell_y - found->south);
            if (distance < found->distance && trn_can_burn(igniter, x, y)) {
                found->distance = distance;
                found->cell = trn_fire_index(igniter->fire, x, y);
            }
        }
    }
    return TRN_OK;
}

static trn_status find_instance(trn_job *job, const trn_fire_stand *stand, trn_rect cells, nearest_fuel *found) {
    trn_rect bins = trn_rect_blocks(cells, stand->bin_cells, stand->bin_cells);
    for (int64_t y = bins.y; y < bins.y + bins.h; y++) {
        TRN_TRY(trn_check_cancelled(job));
        const int32_t *start = &stand->starts[y * stand->columns + bins.x];
        for (const trn_stand_member *own = stand->members + start[0]; own < stand->members + start[bins.w]; own++) {
            double distance = trn_length(own->east - found->east, own->south - found->south) - own->radius;
            if (distance < found->distance) {
                found->distance = distance;
                found->member = own;
            }
        }
    }
    return TRN_OK;
}

trn_status trn_light_beside_paving(trn_job *job, const trn_igniter *igniter, int64_t x, int64_t y, double time,
                                   bool *is_lit) {
    trn_fire *fire = igniter->fire;
    const trn_header *header = &fire->site->header;
    const trn_place *place = &header->place;
    double reach = REACH + trn_length(place->cell_x, place->cell_y);
    nearest_fuel found = {((double)x + 0.5) * place->cell_x, ((double)y + 0.5) * place->cell_y, reach, .cell = -1};
    trn_rect cells = trn_cells_around(place, found.east, found.south, reach + (fire->stand ? fire->stand->widest : 0));
    cells = trn_rect_overlap(cells, trn_bounds(header));
    TRN_TRY(find_ground(job, igniter, cells, &found));
    bool is_soaked = igniter->now->crowns[0].calm_rate == 0;
    TRN_TRY(fire->stand && !is_soaked ? find_instance(job, fire->stand, cells, &found) : TRN_OK);
    if (found.member)
        trn_blast(fire, found.member->east, found.member->south, FOOT_RADIUS, (float)time);
    else
        trn_spark(fire, found.cell, (float)time);
    *is_lit = found.member || found.cell >= 0;
    return TRN_OK;
}
