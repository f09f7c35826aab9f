// Picks each lot's building, taller toward the town's centre, levels its pad, marks the streets, and removes the plants
// and rocks in the way. In the centre buildings join in rows along the pavement, and farther out they stand in gardens.
// All face their street. Lengths are metres.
#include "core/bulk.h"
#include "core/random.h"
#include "scatter/plants.h"
#include "scatter/towns.h"
#include "scene/towns/styles.h"

// The centre reaches to the first share of a town's size, give or take the second.
static const double CENTRE = 0.48, FRAYING = 0.14;
// What a building in a row leaves to its neighbour's lot and to the pavement, and the tallest with a pitched roof.
static const double ROW_GAP = 0.01, ROAD_ROW_GAP = 0.3, ROW_SETBACK = 0.12, TALLEST_HOUSE = 17.5;
// The share of a lot's side over which its level eases back to that of the ground.
static const double BANK = 0.17;
// What the layer holds in a cell that a street only touches, which keeps plants out and does not colour the ground.
static const float TOUCHED = 0.32f;

typedef struct {
    const char *name;
    uint8_t form;
    double share;
    double aspect; // depth over frontage, or NaN for a random one
} shape;

static const shape IN_GARDENS[] = {{"house", TRN_HOUSE, 0.66, NAN},
                                   {"l_house", TRN_L_HOUSE, 0.29, NAN},
                                   {"box", TRN_BUILDING, 0.035, NAN},
                                   {"round_house", TRN_SILO, 1, 1}};
static const shape LOW_ROWS[] = {
    {"house", TRN_HOUSE, 0.62, NAN}, {"l_house", TRN_L_HOUSE, 0.1, NAN}, {"box", TRN_BUILDING, 1, NAN}};
static const shape HIGH_ROWS[] = {{"box", TRN_BUILDING, 0.7, NAN}, {"l_block", TRN_L_BLOCK, 1, NAN}};
static const shape TOWERS[] = {{"tower", TRN_TOWER, 0.36, NAN},
                               {"box", TRN_BUILDING, 0.49, NAN},
                               {"round", TRN_CYLINDER, 0.08, 1},
                               {"ellipse", TRN_CYLINDER, 1, 0.6}};

static double chance_for(const trn_lot *lot, const char *purpose) {
    return trn_uniform(trn_key(lot->key, purpose));
}

// Gives it a height and a form, and returns its shape.
static const shape *choose_shape(const trn_town_params *params, const trn_town *town, const trn_lot *lot,
                                 bool *is_central, trn_instance *building) {
    double tallest = trn_or(params->tallest, town->is_village ? 12 : fmin(12 + 1.1 * sqrt((double)town->lots), 260));
    double chance = chance_for(lot, "height"), central = trn_exp2(-13.0 * lot->cost * lot->cost);
    bool is_large = lot->side > params->lot;
    // Noise about as wide as a block frays the centre's edge.
    double across = trn_block_width(params),
           fraying = trn_value_noise((uint64_t)lot->town, lot->east / across, lot->south / across);
    *is_central = !town->is_village && (lot->remoteness < CENTRE + FRAYING * fraying || is_large);
    double least = *is_central ? 10.5 + 4 * chance : 6.4 + 3.4 * chance;
    double height = fmin(least + fmax(tallest - 12, 0) * central * (0.15 + 0.85 * chance * chance), tallest);
    const shape *own = IN_GARDENS;
    *is_central |= height > 12;
    if (height > 0.3 * tallest && height > 27)
        own = TOWERS;
    else if (*is_central)
        own = height > TALLEST_HOUSE || is_large ? HIGH_ROWS : LOW_ROWS;
    for (double left = chance_for(lot, "shape"); left >= own->share; own++)
        left -= own->share;
    // A village has no blocks.
    own = town->is_village && own->form == TRN_BUILDING && !*is_central ? IN_GARDENS : own;
    building->species = trn_pack_name(own->name);
    building->height = (float)height;
    building->form = own->form;
    return own;
}

// Its front is its right side.
static trn_instance design(const trn_site *site, const trn_town_params *params, const trn_town *town,
                           const trn_lot *lot, trn_plot *plot) {
    trn_instance building = {.yaw = (float)fmod(lot->direction - 90 * lot->facing + 360, 360), .kind = TRN_BUILDING};
    bool is_central;
    const shape *own = choose_shape(params, town, lot, &is_central, &building);
    bool is_in_row = is_central && own->form != TRN_TOWER && own->form != TRN_CYLINDER;
    double half = lot->side / 2, size = chance_for(lot, "size"), aspect = chance_for(lot, "aspect");
    double frontage = half * (is_central ? 0.8 + 0.14 * size : 0.53 + 0.21 * size);
    double depth = frontage * trn_or(own->aspect, (is_central ? 0.8 : 0.64) + (is_central ? 0.2 : 0.26) * aspect);
    double setback =
        is_central ? half : fmin(depth + half * (0.36 + 0.14 * chance_for(lot, "garden")), 1.95 * half - depth);
    if (is_in_row) {
        // On a large lot it fronts two streets, and on a corner it is deep enough to line the second.
        bool is_deep = lot->side > params->lot ||
                       (own->form == TRN_BUILDING && lot->streets & (TRN_STREET_LEFT | TRN_STREET_RIGHT));
        // Lots along a road do not always adjoin, so there it keeps its side windows.
        frontage = half - (lot->lines_road ? ROAD_ROW_GAP : ROW_GAP);
        depth =
            is_deep ? half - ROW_SETBACK : half * (own->form == TRN_HOUSE ? 0.56 + 0.1 * aspect : 0.72 + 0.2 * aspect);
        setback = depth + ROW_SETBACK;
    }
    building.radius = (float)depth;
    building.length = (float)frontage;
    *plot = (trn_plot){(float)lot->side, (float)setback, .flags = is_central ? TRN_PLOT_IS_PAVED : 0};
    uint64_t fashion = trn_hash(trn_key(site->seed, "fashion"), (uint64_t)lot->town);
    trn_choose_style(&building, site->header.biome.climate, is_central ? TRN_ATTACHED : TRN_DETACHED, fashion,
                     lot->key);
    return building;
}

static void stand_on_lot(const trn_site *site, const trn_lot *lot, const trn_plot *plot, trn_instance *building) {
    double ahead = lot->facing * (lot->side / 2 - plot->setback);
    trn_set_on_ground(site, lot->east + ahead * lot->sine, lot->south - ahead * lot->cosine, building);
}

typedef struct {
    const trn_site *site;
    const trn_lot *lot;
    float level;
} groundwork;

static bool may_change(const trn_site *site, int64_t x, int64_t y) {
    const trn_place *place = &site->header.place;
    return trn_is_dry_cell(site, x, y) &&
           trn_site_mask(site, ((double)x + 0.5) * place->cell_x, ((double)y + 0.5) * place->cell_y) > 0;
}

// A lot is level, and eases back to the ground's own height by its edge, which the streets lie beyond.
static void level_cell(void *context, int64_t x, int64_t y, double distance) {
    const groundwork *work = context;
    const trn_site *site = work->site;
    const trn_place *place = &site->header.place;
    double east = ((double)x + 0.5) * place->cell_x, south = ((double)y + 0.5) * place->cell_y;
    if (!may_change(site, x, y) || !(trn_site_use(site, TRN_USE_EARTHWORKS, 0, east, south) > 0))
        return;
    float height = trn_value_at(&site->header, &site->cells, 0, x, y);
    float share = (float)trn_smoothstep(0, BANK * work->lot->side, -distance);
    trn_set_site_value(site, 0, x, y, height + (work->level - height) * share);
}

static void pave_cell(void *context, int64_t x, int64_t y, double distance) {
    const trn_site *site = ((const groundwork *)context)->site;
    float paved = distance <= 0 ? 1 : TOUCHED;
    if (may_change(site, x, y) && trn_value_at(&site->header, &site->cells, site->streets, x, y) < paved)
        trn_set_site_value(site, site->streets, x, y, paved);
}

static trn_status prepare_ground(trn_job *job, const trn_site *site, const trn_lot *lots,
                                 const trn_building_list *buildings) {
    const trn_place *place = &site->header.place;
    const double cell[2] = {place->cell_x, place->cell_y}, touching = 0.6 * fmax(cell[0], cell[1]);
    groundwork work = {site};
    trn_street_list streets;
    for (int64_t i = 0; i < buildings->list.count; i++) {
        TRN_TRY(trn_check_cancelled(job));
        trn_strip plot = trn_strip_of_plot(place, &buildings->list.items[i], &buildings->plots[i]);
        work.lot = &lots[i];
        work.level = (float)buildings->list.items[i].z;
        trn_visit_strip(&plot, 0, cell, site->cells.rect, level_cell, &work);
        if (buildings->plots[i].flags & TRN_PLOT_IS_PAVED)
            trn_visit_strip(&plot, touching, cell, site->cells.rect, pave_cell, &work);
    }
    TRN_TRY(trn_join_streets(job, place, buildings, &streets));
    for (int64_t i = 0; i < streets.count; i++) {
        TRN_TRY(trn_check_cancelled(job));
        trn_visit_strip(&streets.items[i], touching, cell, site->cells.rect, pave_cell, &work);
    }
    return TRN_OK;
}

static trn_status clear_site(trn_job *job, trn_site *site, const trn_instance_list *buildings) {
    const trn_place *place = &site->header.place;
    trn_instance_list standing, lost = {0};
    trn_obstacles built;
    double widest = 0;
    TRN_TRY(trn_list_instances(job, site->header.instances, &standing));
    for (int64_t i = 0; i < standing.count; i++) {
        TRN_TRY(trn_poll(job, i));
        widest = standing.items[i].kind == TRN_BUILDING ? widest : fmax(widest, standing.items[i].radius);
    }
    TRN_TRY(trn_find_obstacles(job, place, buildings, 1U << TRN_BUILDING, widest, &built));
    for (trn_instance *instance = standing.items; instance < standing.items + standing.count; instance++) {
        TRN_TRY(trn_poll(job, instance - standing.items));
        double east, south;
        trn_instance_position(place, instance, &east, &south);
        instance->z =
            trn_or((double)trn_ground_at(&site->header, &site->cells, east / place->cell_x, south / place->cell_y) +
                       instance->lift,
                   instance->z);
        if (instance->kind == TRN_BUILDING || !(trn_site_value(site, site->streets, east, south) > 0.3f ||
                                                trn_is_blocked(&built, east, south, instance->radius)))
            continue;
        TRN_TRY(trn_instance_list_grow(job, &lost, 1));
        lost.items[lost.count] = *instance;
        lost.count += instance->kind == TRN_TREE;
        instance->id = 0;
    }
    int cover = trn_find_layer(&site->header, trn_cover_name(TRN_TREE));
    if (cover >= 0)
        TRN_TRY(trn_add_cover(job, site, cover, &lost, 0, -1));
    return trn_update_instances(job, &standing, NULL, &site->header);
}

trn_status trn_place_buildings(trn_job *job, trn_site *site, const trn_town_params *params, trn_town *towns,
                               const trn_lot *lots, int64_t count) {
    trn_building_list buildings = {0};
    TRN_TRY(trn_instance_list_grow(job, &buildings.list, count));
    TRN_NEW(job, buildings.plots, count);
    TRN_TRY(trn_site_layer(job, site, "streets", &site->streets));
    trn_instance *items = buildings.list.items;
    buildings.list.count = count;
    for (int64_t i = 0; i < count; i++) {
        TRN_TRY(trn_check_cancelled(job));
        items[i] = design(site, params, &towns[lots[i].town], &lots[i], &buildings.plots[i]);
        trn_give_streets(site, params, &towns[lots[i].town], &lots[i], &buildings.plots[i]);
        stand_on_lot(site, &lots[i], &buildings.plots[i], &items[i]);
    }
    TRN_TRY(prepare_ground(job, site, lots, &buildings));
    for (int64_t i = 0; i < count; i++) {
        TRN_TRY(trn_poll(job, i));
        stand_on_lot(site, &lots[i], &buildings.plots[i], &items[i]);
    }
    TRN_TRY(clear_site(job, site, &buildings.list));
    return trn_add_buildings(job, &buildings, &site->header);
}
