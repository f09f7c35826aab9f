// Gives each lot its streets. So that no house is cut off, they go on toward the town's centre as far as the next
// junction, and cross streets go on until they meet a road of the plan. Lengths are metres.
#include "scatter/towns.h"

// A street goes on to a road for so many lots at most, apart from the one through the town's centre.
static const double LONGEST_LINK = 4;

// The middle line of a street, from beside the middle of a lot.
typedef struct {
    const trn_site *site;
    double start[2], heading[2], step;
} street;

static bool may_pave(const street *way, double along, double *east, double *south) {
    *east = way->start[0] + along * way->heading[0];
    *south = way->start[1] + along * way->heading[1];
    return trn_is_dry(way->site, *east, *south) && trn_site_mask(way->site, *east, *south) > 0;
}

// How far the street runs to a road, or infinity if water or its limit comes first.
static double distance_to_road(const street *way, double sign, double limit) {
    for (int64_t i = 0; (double)i * way->step <= limit; i++) {
        double east, south;
        bool is_open = may_pave(way, sign * (double)i * way->step, &east, &south);
        trn_road_place road = trn_nearest_road(way->site, east, south, way->step, 0);
        if (road.road && !road.is_bridge)
            return (double)(i + 1) * way->step;
        if (!is_open)
            break;
    }
    return INFINITY;
}

// Returns `end` if the street may run that far, and else 0. It keeps clear of the houses that line a road.
static double extend(const street *way, const trn_town_params *params, double end) {
    for (int64_t i = 0; (double)i * way->step <= fabs(end); i++) {
        double east, south;
        if (!may_pave(way, copysign((double)i * way->step, end), &east, &south) ||
            trn_site_use(way->site, TRN_USE_BUILDINGS, 0, east, south) == 0 ||
            trn_nearest_road(way->site, east, south, 1.5 * params->lot + params->street, 0).road)
            return 0;
    }
    return end;
}

// From a place in the town's axes to the far side of the junction that ends its block, on the side of the centre.
static double to_junction(double place, double grid, double block, double width) {
    double in_block = remainder(place - grid, block);
    return copysign((block + width) / 2, in_block - place) - in_block;
}

// Returns how far ahead of the lot's middle the street at its side ends.
static double end_of_cross_street(const trn_site *site, const trn_town_params *params, const trn_town *town,
                                  const trn_lot *lot, bool is_nearest) {
    double aside = (lot->streets & TRN_STREET_RIGHT ? 1 : -1) * (lot->side + params->street) / 2;
    double ahead = (lot->east - town->east) * lot->sine - (lot->south - town->south) * lot->cosine;
    street way = {site,
                  {lot->east + aside * lot->cosine, lot->south + aside * lot->sine},
                  {lot->sine, -lot->cosine},
                  params->lot / 12};
    double limit = is_nearest ? trn_town_reach(town) : LONGEST_LINK * params->lot;
    if (town->is_on_road && trn_nearest_road(site, lot->east, lot->south, limit + fabs(aside), 0).road) {
        double forward = distance_to_road(&way, 1, limit), back = distance_to_road(&way, -1, limit);
        if (isfinite(fmin(forward, back)))
            return forward < back ? forward : -back;
    }
    way.step = params->lot / 2;
    return extend(&way, params, to_junction(ahead, town->grid_ahead, trn_block_depth(params), params->street));
}

void trn_give_streets(const trn_site *site, const trn_town_params *params, trn_town *town, const trn_lot *lot,
                      trn_plot *plot) {
    if (lot->lines_road || params->street == 0)
        return;
    // A building that faces ahead has its head to the lot's left.
    unsigned head = lot->facing > 0 ? TRN_STREET_LEFT : TRN_STREET_RIGHT, sides = TRN_STREET_LEFT | TRN_STREET_RIGHT;
    double front = lot->facing * (lot->side + params->street) / 2;
    double right = (lot->east - town->east) * lot->cosine + (lot->south - town->south) * lot->sine;
    street way = {site,
                  {lot->east + front * lot->sine, lot->south - front * lot->cosine},
                  {lot->cosine, lot->sine},
                  params->lot / 2};
    double end = extend(&way, params, to_junction(right, town->grid_right, trn_block_width(params), params->street));
    plot->street = (float)params->street;
    plot->street_end = (float)(-lot->facing * end) + 0.0f;
    plot->flags |= lot->streets & TRN_STREET_AHEAD && lot->streets & TRN_STREET_BEHIND ? TRN_STREET_AT_BACK : 0;
    if (!(lot->streets & sides))
        return;
    plot->flags |= lot->streets & head ? TRN_STREET_AT_HEAD : TRN_STREET_AT_TAIL;
    // Lots come in order of their distance from the centre.
    end = end_of_cross_street(site, params, town, lot, !town->is_linked);
    plot->side_end = (float)(lot->facing * end + plot->setback - plot->side / 2);
    town->is_linked = true;
}
