// Places the dead trees that tgrow has counted. They are placed as living ones are, by their own layers. Then those
// that stand lose their leaves and perhaps their tops, and the others are laid along the ground.
#include "core/bulk.h"
#include "core/random.h"
#include "scatter/plants.h"

enum { WEATHERED_WOOD = 0x716c63, ROTTING_WOOD = 0x54432f };
// The shares of standing trees that have lost their tops, and of fallen ones that keep their roots and branches.
static const double TOPLESS = 0.5, UPROOTED = 0.4;
// A bare log is a piece of the trunk, between these shares of the tree's height long.
static const double SHORTEST_LOG = 0.25, LONGEST_LOG = 0.7;
// On a slope of this gradient, the pull downhill equals that of chance on the way that a tree falls.
static const double STEERING_SLOPE = 0.35;
// A log's axis lies this share of its radius above the ground, and a tree rests on its roots at so many of them.
static const float LOG_LIFT = 0.6f, ROOTS_LIFT = 1.5f;

static double chance_of(const trn_instance *tree, uint64_t purpose) {
    return trn_uniform(trn_hash(tree->id, purpose));
}

static void leave_standing(trn_instance *tree) {
    tree->form = TRN_BARE_TREE;
    tree->colour = WEATHERED_WOOD;
    if (chance_of(tree, 1) < TOPLESS) {
        tree->state = TRN_BROKEN;
        tree->height *= TRN_TOPLESS_SHARE;
    }
}

static bool may_lie_at(const trn_site *site, double east, double south) {
    return trn_is_dry(site, east, south) && trn_site_use(site, TRN_USE_TREES, 0, east, south) > 0 &&
           !(site->streets >= 0 && trn_site_value(site, site->streets, east, south) > 0.3f) &&
           !(site->road >= 0 && trn_site_value(site, site->road, east, south) > 0.5f);
}

// Tilts it to the line from its foot that best fits the ground. Returns false if some of that ground is not free.
static bool lay_on_ground(const trn_site *site, double east, double south, trn_instance *log) {
    enum { POINTS = 6 };
    const trn_place *place = &site->header.place;
    double right = trn_sin(log->yaw), down = -trn_cos(log->yaw), rises = 0, runs = 0;
    for (int i = 1; i <= POINTS; i++) {
        double run = (double)log->height * i / POINTS, x = east + run * right, y = south + run * down;
        trn_rect cell = {(int64_t)floor(x / place->cell_x), (int64_t)floor(y / place->cell_y), 1, 1};
        if (!trn_rect_holds(site->cells.rect, cell) || !may_lie_at(site, x, y))
            return false;
        rises += run * (trn_sample_ground(site, x, y).height - log->z - 0.5 * log->lift);
        runs += run * run;
    }
    log->tilt = (float)(90 - trn_atan2(rises, runs));
    log->z += log->lift;
    return !isnan(rises);
}

static bool lay_down(const trn_site *site, trn_instance *tree) {
    double east, south;
    trn_instance_position(&site->header.place, tree, &east, &south);
    trn_ground_sample ground = trn_sample_ground(site, east, south);
    double bearing = trn_atan2(STEERING_SLOPE * trn_sin(tree->yaw) - ground.east,
                               STEERING_SLOPE * trn_cos(tree->yaw) + ground.south);
    float trunk = 0.75f * TRN_SLENDERNESS * tree->height;
    tree->yaw = (float)fmod(bearing + 360, 360);
    tree->kind = TRN_LOG;
    tree->colour = ROTTING_WOOD;
    if (chance_of(tree, 1) < UPROOTED) {
        tree->form = TRN_BARE_TREE;
        tree->lift = ROOTS_LIFT * trunk;
    } else {
        tree->form = TRN_LOG;
        tree->height *= (float)(SHORTEST_LOG + (LONGEST_LOG - SHORTEST_LOG) * chance_of(tree, 2));
        tree->radius = tree->length = trunk;
        tree->lift = LOG_LIFT * trunk;
    }
    return lay_on_ground(site, east, south, tree);
}

static trn_status place_dead(trn_job *job, trn_site *site, const trn_planting *living, bool has_fallen) {
    trn_planting planting = *living;
    trn_instance_list placed = {0};
    int64_t kept = 0;
    planting.dead_layer = has_fallen ? "log_count" : "snag_count";
    planting.strokes.count = 0;
    if (trn_find_layer(&site->header, planting.dead_layer) < 0)
        return TRN_OK;
    TRN_TRY(trn_place_plants(job, site, &planting, TRN_TREE, 1, &placed));
    for (int64_t i = 0; i < placed.count; i++) {
        trn_instance tree = placed.items[i];
        TRN_TRY(trn_poll(job, i));
        // A palm or a cactus leaves no wood that lasts.
        if (tree.form == TRN_PALM || tree.form == TRN_CACTUS)
            continue;
        if (!has_fallen)
            leave_standing(&tree);
        if (!has_fallen || lay_down(site, &tree))
            placed.items[kept++] = tree;
    }
    placed.count = kept;
    TRN_TRY(trn_add_instances(job, &placed, &site->header));
    trn_free(job, placed.items);
    return trn_name_species(job, planting.table->names, planting.table->name_count, &site->header);
}

trn_status trn_place_deadwood(trn_job *job, trn_site *site, const trn_planting *planting) {
    TRN_TRY(place_dead(job, site, planting, false));
    return place_dead(job, site, planting, true);
}
