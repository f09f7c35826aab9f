// Flat roofs: a deck behind parapets, with stair heads, air handlers, cisterns and masts. Lengths are metres.
#include "core/random.h"
#include "scene/towns/parts.h"

static const float PARAPET_WIDTH = 0.28f, ROOM_FOR_PLANT = 3;
enum { PLANT_COLOUR = 0xa3a6a8, CISTERN_COLOUR = 0x6a5540, FELT_COLOUR = 0x626366, MOST_UNITS = 7 };

static void add_parapet(const trn_building *building, const trn_wall *wall, trn_polygon_sink *sink) {
    trn_frame frame = trn_frame_of_wall(wall);
    trn_coat inside = trn_wall_coat(building, wall, 1);
    trn_coat coping = {
        building->paints[building->style->roof_finish == TRN_FINISH_CAST ? TRN_WALL_PAINT : TRN_TRIM_PAINT],
        TRN_FINISH_CAST, building->material};
    float top = trn_wall_top(building, wall), width = trn_minf(PARAPET_WIDTH, 0.2f * wall->width);
    vector left = trn_in_frame(&frame, 0, -width, top), right = trn_in_frame(&frame, wall->width, -width, top);
    inside.role = TRN_PLAIN_FACE;
    inside.hidden = 0.2f;
    trn_add_quad(sink, along(right, UP, -building->frieze), along(left, UP, -building->frieze), left, right, &inside);
    // Neighbouring copings overlap at their corner, so they lie at different heights.
    float lip = wall->is_shared ? 0.005f : 0.04f, thickness = (wall - building->walls) % 2 ? 0.06f : 0.065f;
    trn_add_block(sink, &frame, (trn_block){0, wall->width + wall->turn * lip, top, top + thickness, -width, lip},
                  &coping);
}

static void add_cistern(trn_polygon_sink *sink, vector foot) {
    trn_coat staves = {CISTERN_COLOUR, TRN_FINISH_BOARDS, TRN_WOOD, .role = TRN_ROUND_FACE}, iron = trn_iron_coat();
    const float radius = 1.1f, legs = 0.9f;
    trn_lathe lathe = {foot, {radius, radius}};
    TRN_REVOLVE(sink, lathe, &staves, {0, legs}, {1, legs}, {0.95f, 2.7f}, {1.05f, 2.7f}, {0, 3.2f});
    for (int i = 0; i < 4 && trn_shows(sink, 0.2f); i++) {
        vector leg = along(foot, compass(45 + 90 * (float)i, 0), 0.8f * radius);
        trn_add_bar(sink, leg, along(leg, UP, legs), 0.12f, &iron);
    }
}

// The stair head takes the middle of the roof, and the rest stands in a ring around it.
static void add_plant(const trn_building *building, const trn_roof *roof, float deck, trn_polygon_sink *sink) {
    float share = trn_has_corners(building) ? 0.5f : 0.36f;
    vector half = {share * (roof->high[0] - roof->low[0]), share * (roof->high[1] - roof->low[1]), 0};
    trn_frame frame = trn_frame_along((roof->low[0] + roof->high[0]) / 2, (roof->low[1] + roof->high[1]) / 2, 0, 1);
    trn_coat stairs = {building->paints[TRN_WALL_PAINT], building->style->finish, building->material};
    trn_coat metal = {PLANT_COLOUR, TRN_FINISH_LOUVRES, TRN_METAL}, lid = {FELT_COLOUR, TRN_FINISH_FELT, TRN_METAL};
    uint64_t state = building->seed;
    frame.origin.z = deck;
    if (building->form == TRN_TOWER) {
        trn_lathe mast = {frame.origin, {0.07f * half.x, 0.07f * half.x}, .sides = 6};
        TRN_REVOLVE(sink, mast, &metal, {1, 0}, {0.15f, building->size[2] - deck});
    }
    if (trn_minf(half.x, half.y) < ROOM_FOR_PLANT || building->storeys < 3)
        return;
    float wide = half.y * trn_next_between(&state, 0.18f, 0.34f), deep = half.x * trn_next_between(&state, 0.2f, 0.34f);
    trn_block head = {-wide, wide, 0, trn_minf(2.6f, building->frieze + 0.16f * building->size[2]), -deep, deep};
    trn_add_block(sink, &frame, head, &stairs);
    trn_add_block(sink, &frame,
                  (trn_block){-wide - 0.1f, wide + 0.1f, head.top, head.top + 0.1f, -deep - 0.1f, deep + 0.1f}, &lid);
    int units = building->style->roof_finish == TRN_FINISH_CAST ? 0 : (int)trn_next_between(&state, 2, MOST_UNITS);
    for (int i = 0; i < units && trn_shows(sink, 1.5f); i++) {
        vector way = compass(360 * ((float)i + trn_next_between(&state, 0, 0.5f)) / (float)units, 0);
        float right = 0.62f * half.y * way.y, out = 0.62f * half.x * way.x;
        float length = half.y * trn_next_between(&state, 0.04f, 0.13f),
              width = half.x * trn_next_between(&state, 0.05f, 0.1f);
        float height = trn_next_between(&state, 0.6f, 1.5f);
        if (i == 0 && building->style->features & TRN_HAS_CISTERN && building->size[2] > 16)
            add_cistern(sink, trn_in_frame(&frame, right, out, 0));
        else
            trn_add_block(sink, &frame,
                          (trn_block){right - length, right + length, 0, height, out - width, out + width}, &metal);
    }
}

static void add_deck(const trn_building *building, const trn_roof *roof, float deck, trn_polygon_sink *sink) {
    trn_coat coat = {building->paints[TRN_ROOF_PAINT], building->style->roof_finish,
                     building->material == TRN_CONCRETE ? TRN_CONCRETE : TRN_ROOF_COVERING};
    // Tiles cannot lie flat.
    if (coat.finish == TRN_FINISH_TILES || coat.finish == TRN_FINISH_PANTILES)
        coat = (trn_coat){FELT_COLOUR, TRN_FINISH_FELT, coat.material};
    if (trn_has_corners(building)) {
        trn_add_quad(sink, (vector){roof->low[0], roof->low[1], deck}, (vector){roof->high[0], roof->low[1], deck},
                     (vector){roof->high[0], roof->high[1], deck}, (vector){roof->low[0], roof->high[1], deck}, &coat);
        return;
    }
    for (int i = 0; i < building->wall_count; i += 2) {
        trn_polygon sector = {{{0, 0, deck}}};
        for (int k = 0; k < 3; k++) {
            const float *corner = building->walls[(i + k) % building->wall_count].start;
            sector.corners[k + 1] = (vector){corner[0], corner[1], deck};
        }
        sink->add(sink, &sector, &coat);
    }
}

void trn_add_flat_roofs(const trn_building *building, trn_polygon_sink *sink) {
    const float *size = building->size;
    bool has_parapets = trn_shows(sink, 0.6f * building->frieze);
    // At every level of detail, or a coarse roof would cast its shadow on a fine one.
    float sunk = 0.85f * building->frieze;
    trn_block reach = {-size[1] - 1, size[1] + 1, building->roofs[0].foot - 1, size[2] + 4, -size[0] - 1, size[0] + 1};
    if (!trn_wants_block(sink, &TRN_FRONT_FRAME, reach))
        return;
    for (int i = 0; i < building->roof_count; i++)
        add_deck(building, &building->roofs[i], building->roofs[i].foot - sunk, sink);
    for (int i = 0; i < building->wall_count && has_parapets; i++)
        add_parapet(building, &building->walls[i], sink);
    const trn_roof *top = &building->roofs[building->form == TRN_TOWER ? building->roof_count - 1 : 0];
    if (trn_shows(sink, 3))
        add_plant(building, top, top->foot - sunk, sink);
}
