// Sites each town where most buildable land lies around it, with sizes by the rank-size rule, lays a street grid over
// it, and takes the lots nearest its centre, with noise for a ragged edge. Under a plan, towns take its pads first, and
// the lots that line its roads come before those of the grid. Lengths are metres.
#include "scatter/towns.h"

#include "core/bulk.h"
#include "core/random.h"

#include <inttypes.h>
#include <stddef.h>
#include <stdlib.h>

#define AT(field) offsetof(trn_town_params, field)
const trn_param trn_town_param_table[] = {
    {"towns", TRN_INTEGER, AT(towns), "1", NULL, "how many towns share the buildings; the first is the largest", 1,
     TRN_MOST_TOWNS},
    {"centre", TRN_POINT, AT(centre), "", NULL,
     "the centre of the first town; without it the town goes on the widest area of gentle ground"},
    {"slope", TRN_REAL, AT(slope), "12", "degrees", "the steepest slope that is built on", 0, 60},
    {"lot", TRN_REAL, AT(lot), "18", "m",
     "the side of a house's square lot; lots near a town's centre are twice as wide", 4, 500},
    {"street", TRN_REAL, AT(street), "10", "m", "the width of the streets", 0, 200},
    {"direction", TRN_REAL, AT(direction), "auto", "degrees",
     "the compass direction of the street grid; auto is random for each town", 0, 360, .flags = TRN_MAY_BE_AUTO},
    {"tallest", TRN_REAL, AT(tallest), "auto", "m",
     "the height of the tallest towers, at a town's centre; auto is taller for a larger town", 3, 1000,
     .flags = TRN_MAY_BE_AUTO},
    {0},
};

// The side of the grid on which the ground is surveyed, and the most buildings when no count is given.
enum { SURVEY = 160, USUAL_COUNT = 1500 };
// As shares of a lot's side: the verge between a road and its lots, and the part of a lot that no other may overlap.
static const double VERGE = TRN_PLOT_VERGE, SNUG = 0.95;
// Factors of a lot's cost, which draw a town out along its roads and keep it to its pad.
static const double ROADSIDE_COST = 0.5, OFF_PAD_COST = 1.7;

typedef struct {
    const trn_site *site;
    const trn_town_params *params;
    double width, depth, steepest;
    trn_town *towns;
    trn_obstacles standing;
    trn_lot *lots;
    int64_t count, capacity;
    int64_t roadside_first, roadside_end; // the lots along roads, of the town that is being laid out
    int town_count;
} planner;

static bool can_build_at(const planner *plan, double east, double south) {
    if (!trn_is_dry(plan->site, east, south) || trn_site_mask(plan->site, east, south) == 0 ||
        trn_site_use(plan->site, TRN_USE_BUILDINGS, VERGE * plan->params->lot, east, south) == 0)
        return false;
    trn_ground_sample ground = trn_sample_ground(plan->site, east, south);
    return ground.east * ground.east + ground.south * ground.south <= plan->steepest * plan->steepest &&
           ground.height > trn_sea_level(&plan->site->header) + 0.5f;
}

// Roads and zones draw towns to them.
static double attraction(const planner *plan, double east, double south, double radius) {
    trn_road_place road = trn_nearest_road(plan->site, east, south, radius, 0);
    double gap = trn_length(road.east - east, road.south - south);
    return trn_site_use(plan->site, TRN_USE_BUILDINGS, 0, east, south) * (road.road ? 8 - 7 * gap / radius : 1);
}

// The place with most building land within `radius`, away from the towns before it.
static trn_status find_centre(trn_job *job, const planner *plan, const bool *usable, int index, double radius,
                              trn_town *town) {
    int across = (int)trn_clampd(radius / plan->width * SURVEY, 1, 24),
        down = (int)trn_clampd(radius / plan->depth * SURVEY, 1, 24);
    double best = -1;
    for (int y = 0; y < SURVEY; y++) {
        TRN_TRY(trn_check_cancelled(job));
        for (int x = 0; x < SURVEY; x++) {
            double east = (x + 0.5) / SURVEY * plan->width, south = (y + 0.5) / SURVEY * plan->depth, score = 0;
            for (int64_t row = trn_max(y - down, 0); usable[y * SURVEY + x] && row <= trn_min(y + down, SURVEY - 1);
                 row++)
                for (int64_t column = trn_max(x - across, 0); column <= trn_min(x + across, SURVEY - 1); column++)
                    score += usable[row * SURVEY + column];
            // Among equal places, the one nearest the map's middle wins.
            score *= 1 - 1e-6 * ((x - SURVEY / 2.0) * (x - SURVEY / 2.0) + (y - SURVEY / 2.0) * (y - SURVEY / 2.0));
            score *= score > 0 ? attraction(plan, east, south, radius) : 0;
            for (const trn_town *other = plan->towns; other < plan->towns + index; other++)
                score *=
                    trn_smoothstep(0, 3 * (other->size + radius), trn_length(east - other->east, south - other->south));
            if (score > best) {
                best = score;
                town->east = east;
                town->south = south;
            }
        }
    }
    return TRN_OK;
}

// A town on a pad is as large as that has room for. Other sizes fall by rank, as those of real towns do. Returns the
// number of buildings.
static int64_t size_towns(const planner *plan, int64_t count) {
    const trn_town_params *params = plan->params;
    double shares = 0, usual[TRN_MOST_TOWNS], total = 0, spacing = params->lot + params->street / 2;
    bool has_pads = false;
    for (int i = 0; i < plan->town_count; i++)
        shares += 1.0 / (i + 1);
    for (int i = 0; i < plan->town_count; i++) {
        const trn_town *town = &plan->towns[i];
        has_pads |= town->pad != NULL;
        usual[i] = town->pad ? trn_clampd(0.8 * town->pad_area / (spacing * spacing), 3, USUAL_COUNT)
                             : (double)USUAL_COUNT / (i + 1) / shares;
        total += usual[i];
    }
    count = count == TRN_AUTO ? llround(total) : count;
    for (int i = 0; i < plan->town_count; i++) {
        double lots = has_pads ? (double)count * usual[i] / total : (double)count / (i + 1) / shares;
        plan->towns[i].size = spacing * sqrt(lots / TRN_PI) + params->lot;
    }
    return count;
}

static trn_status locate_towns(trn_job *job, const planner *plan) {
    const trn_town_params *params = plan->params;
    const trn_header *header = &plan->site->header;
    bool *usable;
    TRN_NEW(job, usable, SURVEY * SURVEY);
    for (int y = 0; y < SURVEY; y++)
        for (int x = 0; x < SURVEY; x++)
            usable[y * SURVEY + x] =
                can_build_at(plan, (x + 0.5) / SURVEY * plan->width, (y + 0.5) / SURVEY * plan->depth);
    for (int i = 0; i < plan->town_count; i++) {
        trn_town *town = &plan->towns[i];
        town->direction =
            trn_or(params->direction, 180 * trn_uniform(trn_hash(trn_key(plan->site->seed, "streets"), (uint64_t)i)));
        town->sine = trn_sin(town->direction);
        town->cosine = trn_cos(town->direction);
        if (i > 0 || !params->centre.given) {
            TRN_TRY(town->pad ? TRN_OK : find_centre(job, plan, usable, i, town->size, town));
            continue;
        }
        TRN_TRY(trn_point_locate(job, &params->centre, &header->place, trn_bounds(header), &town->east, &town->south));
        town->is_placed_by_hand = true;
        town->east *= header->place.cell_x;
        town->south *= header->place.cell_y;
        if (!trn_is_dry(plan->site, town->east, town->south))
            return trn_fail(job, "centre: it lies in water or off the map; give a point on dry land");
    }
    for (int i = 0; i < plan->town_count; i++)
        trn_turn_to_road(plan->site, params, &plan->towns[i]);
    return TRN_OK;
}

static bool has_ground(const planner *plan, const trn_lot *lot) {
    for (int k = 4; k < 13; k++) {
        int row = k % 9 / 3 - 1, column = k % 3 - 1;
        if (!can_build_at(plan, lot->east + 0.45 * lot->side * (column * lot->cosine + row * lot->sine),
                          lot->south + 0.45 * lot->side * (column * lot->sine - row * lot->cosine)))
            return false;
    }
    return true;
}

// Two squares are apart if one of their four axes parts them.
static bool overlap(const trn_lot *a, const trn_lot *b) {
    double east = b->east - a->east, south = b->south - a->south,
           turned = fabs(a->cosine * b->cosine + a->sine * b->sine) + fabs(a->sine * b->cosine - a->cosine * b->sine);
    for (int k = 0; k < 2; k++) {
        const trn_lot *own = k ? b : a, *other = k ? a : b;
        if (fmax(fabs(east * own->cosine + south * own->sine), fabs(east * own->sine - south * own->cosine)) >
            SNUG * (own->side + turned * other->side) / 2)
            return false;
    }
    return true;
}

// The factor by which the plan changes a lot's cost, or infinity if it rules the lot out.
static double planned_cost(const planner *plan, const trn_lot *lot) {
    const trn_town *town = &plan->towns[lot->town];
    if (!plan->site->plan)
        return 1;
    double factor = trn_site_use(plan->site, TRN_USE_BUILDINGS, lot->side / 2, lot->east, lot->south);
    const trn_placed_feature *pad = trn_pad_at_lot(plan->site, lot->east, lot->south);
    // A pad without a town is meant for something else.
    if (trn_uniform(trn_key(lot->key, "zone")) >= factor || (pad && pad != town->pad && !town->is_placed_by_hand))
        return INFINITY;
    // Nor may the street at its front run through a lot beside a road.
    trn_lot front = *lot;
    front.east += lot->lines_road ? 0 : lot->facing * plan->params->street * lot->sine;
    front.south -= lot->lines_road ? 0 : lot->facing * plan->params->street * lot->cosine;
    for (int64_t i = plan->roadside_first; i < plan->roadside_end; i++)
        if (overlap(lot, &plan->lots[i]) || overlap(&front, &plan->lots[i]))
            return INFINITY;
    return (lot->lines_road ? ROADSIDE_COST : 1) * (town->pad && !pad ? OFF_PAD_COST : 1) / sqrt(fmax(factor, 1));
}

// `distance` is from the town's centre. Returns whether the lot was added.
static bool try_lot(planner *plan, trn_lot lot, double distance) {
    const trn_town *town = &plan->towns[lot.town];
    double east = lot.east, south = lot.south;
    if (plan->count == plan->capacity || !has_ground(plan, &lot))
        return false;
    // A lot lies wholly nearer to its own town than to any other, so two grids never meet.
    for (const trn_town *other = plan->towns; other < plan->towns + plan->town_count; other++)
        if (other != town && trn_length(east - other->east, south - other->south) < distance + 1.5 * lot.side)
            return false;
    if (trn_is_blocked(&plan->standing, east, south, 0.71 * lot.side))
        return false;
    lot.key = trn_hash_real(trn_hash_real(plan->site->seed, east), south);
    double planned = planned_cost(plan, &lot);
    if (isinf(planned))
        return false;
    // Noise gives a town a ragged outline, and chance thins out its edge.
    double noise = trn_value_noise(plan->site->seed, 2 * east / town->size, 2 * south / town->size);
    lot.remoteness = (float)(distance / town->size * (1 + 0.3 * noise));
    lot.cost = (float)(lot.remoteness * (1 + 0.22 * trn_uniform(lot.key)) * planned);
    plan->lots[plan->count++] = lot;
    return true;
}

// `right` and `ahead` are from the town's centre, in the axes of its streets.
static void try_grid_lot(planner *plan, int index, double right, double ahead, double side, unsigned streets) {
    const trn_town *town = &plan->towns[index];
    trn_lot lot = {town->east + right * town->cosine + ahead * town->sine,
                   town->south + right * town->sine - ahead * town->cosine,
                   side,
                   .town = index,
                   .streets = (uint8_t)streets,
                   .direction = town->direction,
                   .sine = town->sine,
                   .cosine = town->cosine};
    // A lot between two streets fronts the one that is nearer to the centre.
    bool faces_ahead = streets & TRN_STREET_AHEAD && !(streets & TRN_STREET_BEHIND && ahead > 0);
    lot.facing = faces_ahead ? 1 : -1;
    try_lot(plan, lot, trn_length(right, ahead));
}

// Leaves a gap wherever a cross street comes to the road.
static void try_roadside_lots(planner *plan, int index, trn_road_place road, double reach) {
    const trn_town *town = &plan->towns[index];
    double side = plan->params->lot, setback = road.road->feature->width / 2 + (VERGE + 0.5) * side,
           sine = trn_sin(road.direction), cosine = trn_cos(road.direction);
    for (int sign = -1; sign <= 1 && !road.is_bridge; sign += 2) {
        trn_lot lot = {road.east + sign * setback * sine,
                       road.south - sign * setback * cosine,
                       side,
                       .town = index,
                       .direction = road.direction,
                       .sine = sine,
                       .cosine = cosine,
                       .lines_road = true,
                       .facing = (int8_t)-sign};
        double east = lot.east - town->east, south = lot.south - town->south;
        double distance = trn_length(east, south);
        double aside = trn_from_cross_street(plan->params, town, east * town->cosine + south * town->sine);
        if (distance <= reach && fabs(aside) >= (plan->params->street + 0.8 * side) / 2 && try_lot(plan, lot, distance))
            plan->roadside_end = plan->count;
    }
}

// Tries lots a short way apart, so each comes to lie close beside the last that fitted.
static trn_status line_roads(trn_job *job, planner *plan, int index, double reach) {
    const trn_land_use *use = plan->site->plan;
    plan->roadside_first = plan->roadside_end = plan->count;
    for (int k = 0; use && k < use->layout.count; k++) {
        const trn_placed_feature *road = &use->layout.features[k];
        for (int64_t i = 0; road->feature->kind == TRN_PLAN_ROAD && i + 1 < road->count; i++) {
            TRN_TRY(trn_check_cancelled(job));
            double east = road->points[i + 1].x - road->points[i].x, south = road->points[i + 1].y - road->points[i].y;
            int64_t tries = (int64_t)ceil(16 * trn_length(east, south) / plan->params->lot);
            for (int64_t n = 0; n < tries && !road->points[i + 1].starts; n++)
                try_roadside_lots(
                    plan, index,
                    trn_place_on_road(plan->site, road, (double)i + (double)n / (double)tries, plan->params->lot / 2),
                    reach);
        }
    }
    return TRN_OK;
}

// Of a lot in a block.
static unsigned streets_beside(int column, int row, int columns, int rows) {
    return (row == rows - 1 ? TRN_STREET_AHEAD : 0) | (row == 0 ? TRN_STREET_BEHIND : 0) |
           (column == columns - 1 ? TRN_STREET_RIGHT : 0) | (column == 0 ? TRN_STREET_LEFT : 0);
}

static trn_status lay_out(trn_job *job, planner *plan, int index, double reach) {
    const trn_town *town = &plan->towns[index];
    double lot = plan->params->lot, across = trn_block_width(plan->params), along = trn_block_depth(plan->params);
    // A grid that has been moved to a road needs a block more to cover the same ground.
    int64_t spare = town->is_on_road;
    reach += (double)spare * across / 2;
    TRN_TRY(line_roads(job, plan, index, reach));
    for (int64_t row = -(int64_t)(reach / along) - spare; (double)(row - spare) * along <= reach; row++) {
        TRN_TRY(trn_check_cancelled(job));
        for (int64_t column = -(int64_t)(reach / across) - spare; (double)(column - spare) * across <= reach;
             column++) {
            double right = (double)column * across + town->grid_right, ahead = (double)row * along + town->grid_ahead;
            double distance = trn_length(right, ahead);
            int large = 1 + (distance < 0.3 * town->size - 3 * lot && !town->is_village),
                columns = TRN_BLOCK_COLUMNS / large, rows = TRN_BLOCK_ROWS / large;
            for (int y = 0; y < rows && distance <= reach; y++)
                for (int x = 0; x < columns; x++)
                    try_grid_lot(plan, index, right + (x - (columns - 1) / 2.0) * large * lot,
                                 ahead + (y - (rows - 1) / 2.0) * large * lot, large * lot,
                                 streets_beside(x, y, columns, rows));
        }
    }
    return TRN_OK;
}

static int cheaper_first(const void *first, const void *second) {
    const trn_lot *a = first, *b = second;
    return a->cost != b->cost ? (a->cost > b->cost) - (a->cost < b->cost) : (a->key > b->key) - (a->key < b->key);
}

// Looks ever farther out, until there are lots to choose from or the map is used up.
static trn_status find_lots(trn_job *job, planner *plan, int64_t count) {
    double lot = plan->params->lot, farthest = trn_length(plan->width, plan->depth);
    for (int round = 0;; round++) {
        double factor = 1.7 * trn_pow(1.5, round), room = 0;
        for (int i = 0; i < plan->town_count; i++) {
            double side = 2 * fmin(factor * plan->towns[i].size, farthest) / lot + 3 * TRN_BLOCK_COLUMNS;
            room += side * side;
        }
        trn_free(job, plan->lots);
        plan->capacity = (int64_t)fmin(room, plan->width * plan->depth / (lot * lot) * 1.3 + 64);
        TRN_NEW(job, plan->lots, plan->capacity);
        plan->count = 0;
        for (int i = 0; i < plan->town_count; i++)
            TRN_TRY(lay_out(job, plan, i, fmin(factor * plan->towns[i].size, farthest)));
        if (plan->count >= count + count / 2 || factor * plan->towns[plan->town_count - 1].size >= farthest)
            break;
    }
    return trn_sort(job, plan->lots, plan->count, sizeof *plan->lots, cheaper_first);
}

trn_status trn_build_towns(trn_job *job, trn_site *site, const trn_town_params *params, int64_t count) {
    const trn_header *header = &site->header;
    planner plan = {site,
                    params,
                    (double)header->width * header->place.cell_x,
                    (double)header->height * header->place.cell_y,
                    trn_tan(params->slope),
                    .count = 0};
    trn_instance_list standing;
    TRN_NEW(job, plan.towns, TRN_MOST_TOWNS);
    plan.town_count = trn_settle_pads(site, params, plan.towns);
    int64_t wanted = size_towns(&plan, count);
    TRN_TRY(trn_list_instances(job, header->instances, &standing));
    TRN_TRY(trn_find_obstacles(job, &header->place, &standing, 1U << TRN_BUILDING, 1.5 * params->lot, &plan.standing));
    TRN_TRY(locate_towns(job, &plan));
    TRN_TRY(find_lots(job, &plan, wanted));
    // Left to itself, a town stays small where there is little room, and does not straggle over the map.
    while (count == TRN_AUTO && wanted > 1 && (wanted > plan.count || plan.lots[wanted - 1].cost > 1.6f))
        wanted--;
    if (plan.count < wanted)
        return trn_fail(job,
                        "only %" PRId64 " of the %" PRId64
                        " buildings find dry, gentle ground; ask for fewer, or raise slope or lower lot",
                        plan.count, wanted);
    for (const trn_lot *lot = plan.lots; lot < plan.lots + wanted; lot++)
        plan.towns[lot->town].lots++;
    return trn_place_buildings(job, site, params, plan.towns, plan.lots, wanted);
}
