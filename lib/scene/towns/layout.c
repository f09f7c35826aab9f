// Lays a building out within its instance's box. The height is shared between the roof and a whole number of storeys,
// and each wall between two blank margins and a whole number of bays, so no corner, roof or slope cuts an opening.
#include "core/random.h"
#include "scene/towns/building.h"

// Metres.
static const float LOWEST_STOREY = 2, NARROWEST_BAY = 0.8f, LOWEST_SHOP = 2.9f, MANSARD_RISE = 3.7f, WING_INSET = 0.7f;
static const float DOORSTEP = 0.16f, HIGHEST_STEPS = 1.2f, SHARED_WITHIN = 0.1f;
// The rise in a metre of the steepest ground on which no gap shows under a model.
static const float STEEPEST_GROUND = 0.8f;
// The shares of a tower's width that its tiers have, and of its storeys at which they end.
static const float TIER_WIDTHS[] = {1, 0.78f, 0.55f}, TIER_ENDS[] = {0.5f, 0.82f, 1};
// Along each wall.
enum { GROUND_SAMPLES = 3 };

typedef struct {
    trn_building *building;
    const trn_setting_out *site;
    uint64_t key;
    float ground[TRN_MOST_WALLS * GROUND_SAMPLES + 1]; // all the way around
} work;

static void sample_ground(work *w) {
    const trn_building *building = w->building;
    for (int i = 0; i < building->wall_count; i++) {
        const trn_wall *wall = &building->walls[i];
        for (int k = 0; k < GROUND_SAMPLES; k++) {
            float along = wall->width * (float)k / GROUND_SAMPLES;
            float x = wall->start[0] + along * wall->right[0], y = wall->start[1] + along * wall->right[1];
            w->ground[i * GROUND_SAMPLES + k] = w->site->ground ? w->site->ground(w->site, x, y) : 0;
        }
    }
    w->ground[building->wall_count * GROUND_SAMPLES] = w->ground[0];
}

static float ground_at(const work *w, const trn_wall *wall, float along) {
    float place = GROUND_SAMPLES * along / wall->width;
    int step = (int)trn_clampd(place, 0, GROUND_SAMPLES - 1);
    const float *ends = &w->ground[(wall - w->building->walls) * GROUND_SAMPLES + step];
    return ends[0] + (ends[1] - ends[0]) * (place - (float)step);
}

static void add_outline(trn_building *building, float (*corners)[2], int count) {
    trn_wall *walls = building->walls + building->wall_count;
    for (int i = 0; i < count; i++) {
        const float *from = corners[i], *to = corners[(i + 1) % count];
        float width = (float)trn_length(to[0] - from[0], to[1] - from[1]);
        walls[i] = (trn_wall){{from[0], from[1]}, {(to[0] - from[0]) / width, (to[1] - from[1]) / width}, width};
    }
    for (int i = 0; i < count; i++) {
        const float *next = walls[(i + 1) % count].right;
        walls[i].turn = walls[i].right[0] * next[1] - walls[i].right[1] * next[0];
    }
    building->wall_count += count;
}

static void add_block(trn_building *building, float x, float y, int ridge_axis) {
    add_outline(building, (float[][2]){{x, -y}, {x, y}, {-x, y}, {-x, -y}}, 4);
    building->roofs[building->roof_count++] =
        (trn_roof){{-x, -y}, {x, y}, .axis = (uint8_t)ridge_axis, .ends = {ridge_axis ? 3 : 2, ridge_axis ? 1 : 0}};
}

// The main block lines the front, and a narrower wing runs back from it.
static void add_block_with_wing(trn_building *building) {
    float x = building->size[0], y = building->size[1], back = -0.3f * x;
    float near = trn_minf(WING_INSET, 0.15f * y) - y, far = near + trn_minf(1.1f * x, y);
    add_outline(building,
                (float[][2]){{x, -y}, {x, y}, {back, y}, {back, far}, {-x, far}, {-x, near}, {back, near}, {back, -y}},
                8);
    building->roofs[0] = (trn_roof){{back, -y}, {x, y}, .axis = 1, .ends = {7, 1}};
    building->roofs[1] = (trn_roof){{-x, near}, {back, far}, .axis = 0, .ends = {4, -1}};
    building->roof_count = 2;
}

// Its first wall is in the middle of its front.
static void add_round_block(trn_building *building) {
    float x = building->size[0], y = building->size[1], corners[TRN_MOST_WALLS][2];
    int sides = 4 * (int)trn_clampd(TRN_PI * (x + y) / building->style->bay / 4 + 0.5, 3, TRN_MOST_WALLS / 4.0);
    for (int i = 0; i < sides; i++) {
        corners[i][0] = x * (float)trn_cos(360 * (i - 0.5) / sides);
        corners[i][1] = y * (float)trn_sin(360 * (i - 0.5) / sides);
    }
    add_outline(building, corners, sides);
    building->roofs[building->roof_count++] = (trn_roof){{-x, -y}, {x, y}, .ends = {-1, -1}};
}

static bool fills_plot(const work *w) {
    return w->site->plot.side > 0 && w->building->size[1] > w->site->plot.side / 2 - SHARED_WITHIN;
}

static void outline(const work *w) {
    trn_building *building = w->building;
    float x = building->size[0], y = building->size[1];
    int form = building->form;
    bool is_house = form == TRN_HOUSE || form == TRN_L_HOUSE || form == TRN_SILO;
    building->roof_kind = is_house ? building->style->roof : TRN_FLAT_ROOF;
    if (form == TRN_SILO && building->roof_kind != TRN_FLAT_ROOF)
        building->roof_kind = TRN_CONE_ROOF;
    if (building->style->features & TRN_HAS_MANSARD && form != TRN_L_BLOCK && trn_minf(x, y) > 3 &&
        building->size[2] > 3 * MANSARD_RISE)
        building->roof_kind = TRN_MANSARD_ROOF;
    // A house that is nearly square may turn its gable to the street.
    bool turns_gable = building->roof_kind == TRN_GABLE_ROOF && x > 0.8f * y && trn_key(w->key, "gable") & 1;
    if (!trn_has_corners(building))
        add_round_block(building);
    else if (form == TRN_L_BLOCK || form == TRN_L_HOUSE)
        add_block_with_wing(building);
    else
        add_block(building, x, y, fills_plot(w) || (x <= y && !turns_gable));
}

static void survey_walls(const work *w) {
    trn_building *building = w->building;
    const trn_plot *plot = &w->site->plot;
    for (trn_wall *wall = building->walls; wall < building->walls + building->wall_count; wall++) {
        bool is_front = wall->right[1] > 0.9f, is_back = wall->right[1] < -0.9f;
        bool is_end =
            trn_has_corners(building) && fabsf(wall->right[0]) > 0.9f && fabsf(wall->start[1]) == building->size[1];
        bool has_side_street = plot->flags & (wall->start[1] > 0 ? TRN_STREET_AT_HEAD : TRN_STREET_AT_TAIL);
        wall->faces_street = is_front || (is_end && has_side_street) || (is_back && plot->flags & TRN_STREET_AT_BACK);
        wall->is_shared = is_end && fills_plot(w) && !has_side_street;
        wall->ground[0] = ground_at(w, wall, 0);
        wall->ground[1] = ground_at(w, wall, wall->width);
    }
}

// The floor clears the ground at the front, and the ground behind stays below the first floor.
static void set_floor(const work *w) {
    trn_building *building = w->building;
    const trn_wall *front = building->walls;
    float lowest = 0,
          floor = trn_maxf(trn_maxf(front->ground[0], front->ground[1]), ground_at(w, front, front->width / 2));
    for (const trn_wall *wall = building->walls; wall < building->walls + building->wall_count; wall++) {
        for (int k = 0; k < GROUND_SAMPLES; k++) {
            float ground = ground_at(w, wall, wall->width * (float)k / GROUND_SAMPLES);
            lowest = trn_minf(lowest, ground);
            floor = trn_maxf(floor, ground - LOWEST_STOREY);
        }
    }
    float height = building->size[2], steps = building->is_in_street ? 0.5f : 2;
    building->floor =
        trn_minf(trn_maxf(floor, -0.3f * height) + trn_minf(steps * DOORSTEP, 0.05f * height), 0.6f * height);
    building->footing = trn_minf(lowest, building->floor) - trn_minf(1, height);
    if (!w->site->ground)
        building->footing = -STEEPEST_GROUND * (float)trn_length(building->size[0], building->size[1]);
}

static float half_span(const trn_roof *roof) {
    return (roof->high[!roof->axis] - roof->low[!roof->axis]) / 2;
}

// Storeys stretch a little to fit, and a pitched roof takes what is left.
static void divide_height(trn_building *building) {
    const trn_style *style = building->style;
    float height = building->size[2], room = height - building->floor, rise;
    bool is_pitched = building->roof_kind != TRN_FLAT_ROOF && building->roof_kind != TRN_MANSARD_ROOF;
    building->frieze = trn_minf(building->roof_kind == TRN_FLAT_ROOF ? 0.8f : 0.25f, 0.1f * room);
    if (is_pitched)
        rise = trn_minf(style->pitch * half_span(building->roofs), 0.55f * room);
    else if (building->roof_kind == TRN_MANSARD_ROOF)
        rise = MANSARD_RISE;
    else
        rise = building->form == TRN_TOWER ? 0.1f * room : trn_minf(0.05f * room, 1.5f);
    room -= building->frieze;
    building->storeys =
        (int)trn_clampd((room - rise - style->ground_storey) / style->storey + 1.5, 1, TRN_MOST_STOREYS);
    float usual = style->ground_storey + (float)(building->storeys - 1) * style->storey;
    float stretch = (room - rise) / usual;
    if (is_pitched)
        stretch = trn_minf((float)trn_clampd(stretch, 0.92, 1.12), (room - rise / 2) / usual);
    building->ground_storey = stretch * style->ground_storey;
    building->storey = stretch * style->storey;
    for (int i = 0; i < building->wall_count; i++)
        building->walls[i].end = (uint8_t)building->storeys;
    for (trn_roof *roof = building->roofs; roof < building->roofs + building->roof_count; roof++) {
        roof->foot = trn_wall_top(building, building->walls);
        roof->rise = (height - roof->foot) * half_span(roof) / half_span(building->roofs);
    }
}

// A tower steps back twice, each time at a floor.
static void add_tiers(trn_building *building) {
    for (int tier = 0, first = 0; tier < TRN_COUNT(TIER_ENDS) && first < building->storeys; tier++) {
        int end = (int)trn_max(lroundf(TIER_ENDS[tier] * (float)building->storeys), first + 1);
        if (tier > 0)
            add_block(building, TIER_WIDTHS[tier] * building->size[0], TIER_WIDTHS[tier] * building->size[1], 1);
        for (trn_wall *wall = building->walls + building->wall_count - 4; wall < building->walls + building->wall_count;
             wall++) {
            wall->first = (uint8_t)first;
            wall->end = (uint8_t)end;
            building->roofs[tier].foot = trn_wall_top(building, wall);
        }
        first = end;
    }
}

static void divide_into_bays(const trn_building *building, trn_wall *wall) {
    const trn_style *style = building->style;
    wall->margin = trn_minf(trn_has_corners(building) ? style->margin : 0.04f + 0.3f * style->recess, wall->width / 4);
    float room = wall->width - 2 * wall->margin;
    int bays = (int)trn_clampd(room / style->bay + 0.5, 1, TRN_MOST_BAYS);
    wall->bay = room / (float)bays;
    bool is_blank = wall->is_shared || room < NARROWEST_BAY || building->ground_storey < LOWEST_STOREY;
    wall->bays = (uint8_t)(is_blank ? 0 : bays);
}

// Doors go where a few steps reach them, and a bay that the ground would cut stays blank.
static void fit_ground_storey(const work *w, trn_wall *wall) {
    const trn_building *building = w->building;
    const trn_style *style = building->style;
    wall->has_shops = wall->faces_street && style->features & TRN_HAS_SHOPS && building->ground_storey >= LOWEST_SHOP &&
                      (building->is_in_street || (w->site->plot.side == 0 && building->storeys > 2));
    trn_cell window = trn_cell_of(building, wall, wall->has_shops ? TRN_SHOP_WINDOW : TRN_LOWER_WINDOW);
    int every = wall->has_shops ? TRN_SHOP_BAYS : style->door_every, nearest = 0;
    bool has_doors = wall->has_shops || wall == building->walls;
    // More steps would block a pavement.
    float highest_steps = building->is_in_street ? HIGHEST_STEPS / 2 : HIGHEST_STEPS, least_drop = INFINITY;
    for (int bay = 0; bay < wall->bays; bay++) {
        float middle = trn_bay_middle(wall, bay);
        float ground = trn_maxf(ground_at(w, wall, middle - wall->bay / 2), ground_at(w, wall, middle + wall->bay / 2));
        float drop = building->floor - trn_maxf(ground, ground_at(w, wall, middle));
        bool is_wanted = every ? bay % every == trn_min(1, wall->bays - 1) : bay == wall->bays / 2;
        if (drop < -window.lines[TRN_SILL])
            wall->buried |= 1U << (bay & 31);
        else if (has_doors && is_wanted && drop >= 0 && drop < highest_steps)
            wall->doors |= 1U << (bay & 31);
        nearest = drop >= 0 && drop < least_drop ? bay : nearest;
        least_drop = drop >= 0 ? trn_minf(drop, least_drop) : least_drop;
    }
    if (wall == building->walls && wall->bays && !wall->doors && isfinite(least_drop))
        wall->doors = 1U << (nearest & 31);
}

static void choose_paints(trn_building *building, uint32_t colour, uint64_t key) {
    const trn_style *style = building->style;
    uint32_t *paints = building->paints;
    paints[TRN_WALL_PAINT] = colour;
    paints[TRN_BASE_PAINT] = style->base ? style->base : colour;
    paints[TRN_TRIM_PAINT] = trn_pick_colour(style->trims, TRN_OTHER_COLOURS, trn_key(key, "trim"));
    paints[TRN_ACCENT_PAINT] = trn_pick_colour(style->accents, TRN_OTHER_COLOURS, trn_key(key, "accent"));
    paints[TRN_ROOF_PAINT] = trn_pick_colour(style->roofs, TRN_OTHER_COLOURS, trn_key(key, "roof"));
    paints[TRN_FRAME_PAINT] = style->frame;
}

void trn_lay_out_building(const trn_instance *instance, int style, const trn_setting_out *site, trn_wall *walls,
                          trn_building *building) {
    work w = {building, site, trn_key(instance->id, "building")};
    *building = (trn_building){&trn_styles[style],
                               walls,
                               .form = instance->form,
                               .material = trn_material_of(instance),
                               .is_in_street = site->plot.flags & TRN_PLOT_IS_PAVED,
                               .seed = (uint32_t)w.key,
                               .size = {instance->radius, instance->length, instance->height}};
    choose_paints(building, instance->colour, w.key);
    if (!trn_has_facade(building)) {
        // Its outline only serves to find the ground.
        add_block(building, instance->radius, instance->length, 1);
        sample_ground(&w);
        set_floor(&w);
        building->wall_count = building->roof_count = 0;
        return;
    }
    outline(&w);
    sample_ground(&w);
    survey_walls(&w);
    set_floor(&w);
    divide_height(building);
    if (building->form == TRN_TOWER)
        add_tiers(building);
    for (trn_wall *wall = walls; wall < walls + building->wall_count; wall++) {
        divide_into_bays(building, wall);
        if (wall->first == 0)
            fit_ground_storey(&w, wall);
    }
}
