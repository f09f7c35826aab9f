// What is fixed to a wall apart from its mouldings: cornices, drainpipes, steps, porches, canopies and awnings.
#include "scene/towns/parts.h"

// Metres.
static const float RISER = 0.17f, TREAD = 0.27f, BRACKET_SPACING = 0.8f, AWNING_REACH = 1.25f, PORCH_DEPTH = 1.6f;
enum { MOST_STEPS = 6, MOST_BRACKETS = 200, STEP_COLOUR = 0x98948a };

typedef struct {
    const trn_building *building;
    const trn_wall *wall;
    trn_polygon_sink *sink;
    trn_frame frame;
} work;

static void add_cornice(const work *w) {
    const trn_building *building = w->building;
    const trn_wall *wall = w->wall;
    trn_coat coat = {building->paints[TRN_TRIM_PAINT], TRN_FINISH_CAST, building->material};
    float depth = building->style->cornice, bottom = trn_storey_level(building, wall->end) - 0.1f;
    float height = trn_minf(0.2f + 0.6f * depth, building->frieze + 0.08f);
    int steps = trn_shows(w->sink, depth / 5) ? 3 : 1;
    for (int i = 0; i < steps; i++) {
        float front = depth * (float)(i + 1) / (float)steps, low = bottom + height * (float)i / (float)steps;
        trn_block block = {0, wall->width + wall->turn * front, low, low + height / (float)steps, 0, front};
        trn_add_block(w->sink, &w->frame, block, &coat);
    }
    if (!(building->style->features & TRN_HAS_BRACKETS) || !trn_shows(w->sink, 0.06f) ||
        !trn_wants_block(w->sink, &w->frame, (trn_block){0, wall->width, bottom - 0.2f, bottom + height, 0, depth}))
        return;
    int count = (int)trn_clampd(wall->width / BRACKET_SPACING, 1, MOST_BRACKETS);
    for (int i = 0; i < count; i++) {
        float middle = wall->width * ((float)i + 0.5f) / (float)count;
        trn_block bracket = {middle - 0.08f, middle + 0.08f, bottom - 0.14f, bottom + 0.6f * height, 0, 0.75f * depth};
        trn_add_block(w->sink, &w->frame, bracket, &coat);
    }
}

static void add_drainpipe(const work *w) {
    trn_coat coat = {w->building->seed & 1 ? TRN_IRON_COLOUR : TRN_ZINC_COLOUR, TRN_FINISH_PAINT, TRN_METAL};
    float along_wall = w->wall->width - 0.55f * w->wall->margin;
    trn_add_bar(w->sink, trn_in_frame(&w->frame, along_wall, 0.16f, w->wall->ground[1] - 0.3f),
                trn_in_frame(&w->frame, along_wall, 0.16f, trn_wall_top(w->building, w->wall) - 0.1f), 0.08f, &coat);
}

// From a landing that reaches `depth` from the wall.
static void add_steps(const work *w, float middle, float half, float depth) {
    const trn_wall *wall = w->wall;
    trn_coat coat = {STEP_COLOUR, TRN_FINISH_CAST, TRN_STONE};
    float ground = wall->ground[0] + (wall->ground[1] - wall->ground[0]) * middle / wall->width;
    float drop = trn_maxf(w->building->floor - ground, 0.05f);
    int count = (int)trn_clampd(drop / RISER + 0.6, 1, w->building->is_in_street ? MOST_STEPS / 2 : MOST_STEPS);
    for (int i = 0; i < count; i++) {
        float top = w->building->floor - 0.01f - drop * (float)i / (float)count;
        float front = depth + TREAD * (float)i;
        trn_block step = {middle - half, middle + half, ground - 1, top, i ? front - TREAD : 0, front};
        trn_add_block(w->sink, &w->frame, step, &coat);
    }
}

// It slopes from the top of `block` at the wall to its bottom at the front.
static void add_lean_to(const work *w, trn_block block, float thickness, const trn_coat *coat, const trn_coat *under) {
    const vector corners[4] = {trn_in_frame(&w->frame, block.left, block.front, block.bottom),
                               trn_in_frame(&w->frame, block.right, block.front, block.bottom),
                               trn_in_frame(&w->frame, block.right, 0, block.top),
                               trn_in_frame(&w->frame, block.left, 0, block.top)};
    if (trn_wants_block(w->sink, &w->frame,
                        (trn_block){block.left, block.right, block.bottom - thickness, block.top, 0, block.front}))
        trn_add_sheet(w->sink, corners, thickness, coat, under);
}

static void add_porch(const work *w, float middle, const trn_cell *door) {
    const trn_building *building = w->building;
    trn_coat roof = trn_roof_coat(building), wood = {building->paints[TRN_TRIM_PAINT], TRN_FINISH_PAINT, TRN_WOOD};
    float half = trn_minf(1.4f * w->wall->bay, trn_minf(middle, w->wall->width - middle));
    float floor = building->floor, eaves = floor + door->lines[TRN_HEAD] + 0.15f, edge = PORCH_DEPTH - 0.15f;
    add_lean_to(w,
                (trn_block){middle - half - 0.15f, middle + half + 0.15f, eaves, eaves + 0.5f, 0, PORCH_DEPTH + 0.1f},
                0.14f, &roof, &wood);
    if (!trn_shows(w->sink, 0.25f))
        return;
    trn_coat deck = {STEP_COLOUR, TRN_FINISH_BOARDS, TRN_WOOD};
    trn_add_block(w->sink, &w->frame,
                  (trn_block){middle - half, middle + half, building->footing, floor - 0.02f, 0, PORCH_DEPTH - 0.05f},
                  &deck);
    add_steps(w, middle, door->lines[TRN_JAMB] + 0.15f, PORCH_DEPTH);
    for (int side = -1; side <= 1; side += 2) {
        vector outer = trn_in_frame(&w->frame, middle + (float)side * (half - 0.1f), edge, floor);
        vector inner = trn_in_frame(&w->frame, middle + (float)side * trn_minf(0.8f, half / 2), edge, floor);
        trn_add_bar(w->sink, outer, along(outer, UP, eaves - floor), 0.13f, &wood);
        trn_add_bar(w->sink, inner, along(inner, UP, eaves - floor), 0.13f, &wood);
        trn_add_railing(w->sink, inner, outer, (trn_railing){0.85f, 0.04f, 0.14f}, &wood);
    }
}

static void add_entrance(const work *w, int bay, const trn_cell *door) {
    const trn_building *building = w->building;
    float middle = trn_bay_middle(w->wall, bay), half = door->lines[TRN_JAMB];
    bool is_shop = door->type == TRN_SHOP_DOOR;
    if (!is_shop && building->style->features & TRN_HAS_PORCH) {
        add_porch(w, middle, door);
        return;
    }
    if (trn_shows(w->sink, 0.15f))
        add_steps(w, middle, half + 0.1f, building->is_in_street ? 0.3f : 0.7f);
    if (!is_shop && building->style->features & TRN_HAS_CANOPY && trn_shows(w->sink, 0.3f)) {
        trn_coat coat = {building->paints[TRN_TRIM_PAINT], TRN_FINISH_CAST, TRN_CONCRETE};
        float bottom = building->floor + door->lines[TRN_HEAD] + 0.15f;
        trn_block slab = {middle - half - 0.4f, middle + half + 0.4f, bottom, bottom + 0.14f, 0, 0.4f + half};
        trn_add_block(w->sink, &w->frame, slab, &coat);
    }
}

// About half of the shops have one, plain or striped, with a valance.
static void add_awning(const work *w, int bay, const trn_cell *cell) {
    uint32_t key = trn_shop_key(w->building, w->wall, bay) >> 8;
    if (key % 5 >= 2)
        return;
    trn_coat cloth = {trn_paint_of(w->building, w->wall, bay, TRN_SHOP_PAINT),
                      key % 5 ? TRN_FINISH_STRIPES : TRN_FINISH_STUCCO, TRN_CLOTH};
    float middle = trn_bay_middle(w->wall, bay), half = cell->lines[TRN_EDGE] - 0.08f;
    float top = w->building->floor + cell->lines[TRN_HEAD] + 0.03f, hem = top - 0.5f;
    add_lean_to(w, (trn_block){middle - half, middle + half, hem, top, 0, AWNING_REACH}, 0.004f, &cloth, &cloth);
    if (!trn_shows(w->sink, 0.15f))
        return;
    trn_block valance = {middle - half, middle + half, hem - 0.18f, hem, AWNING_REACH - 0.005f, AWNING_REACH};
    trn_add_block(w->sink, &w->frame, valance, &cloth);
    trn_coat iron = trn_iron_coat();
    for (int side = -1; side <= 1 && trn_shows(w->sink, 0.03f); side += 2)
        trn_add_bar(w->sink, trn_in_frame(&w->frame, middle + (float)side * half, 0, hem - 0.2f),
                    trn_in_frame(&w->frame, middle + (float)side * half, AWNING_REACH, hem - 0.02f), 0.025f, &iron);
}

static void add_ground_fittings(const work *w) {
    const trn_wall *wall = w->wall;
    bool has_awnings = wall->has_shops && w->building->style->features & TRN_HAS_AWNINGS;
    float top = trn_storey_level(w->building, 1) + 0.5f;
    if (!(wall->doors || has_awnings) ||
        !trn_wants_block(w->sink, &w->frame, (trn_block){-1, wall->width + 1, w->building->footing, top, 0, 3}))
        return;
    for (int bay = 0; bay < wall->bays; bay++) {
        int type = trn_cell_type(wall, bay, 0);
        bool is_door = type == TRN_HOUSE_DOOR || type == TRN_SHOP_DOOR;
        if (type == TRN_NO_OPENING || !(is_door || has_awnings))
            continue;
        trn_cell cell = trn_cell_of(w->building, wall, type);
        if (is_door)
            add_entrance(w, bay, &cell);
        if (has_awnings)
            add_awning(w, bay, &cell);
    }
}

void trn_add_fittings(const trn_building *building, const trn_wall *wall, trn_polygon_sink *sink) {
    work w = {building, wall, sink, trn_frame_of_wall(wall)};
    if (!wall->bays)
        return;
    if (trn_shows(sink, building->style->cornice))
        add_cornice(&w);
    if (building->style->features & TRN_HAS_GUTTERS && fabsf(wall->right[1]) == 1 && trn_has_corners(building) &&
        trn_shows(sink, 0.1f))
        add_drainpipe(&w);
    if (wall->first == 0)
        add_ground_fittings(&w);
}
