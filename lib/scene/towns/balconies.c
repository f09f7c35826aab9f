// Balconies and fire escapes. Lengths are metres.
#include "scene/towns/parts.h"

static const trn_railing IRONWORK = {0.95f, 0.022f, 0.12f}, WOODWORK = {0.95f, 0.1f, 0.16f};
// A wall with more cells than this has none, which bounds its faces.
enum { MOST_CELLS = 1000 };

typedef struct {
    const trn_building *building;
    const trn_wall *wall;
    trn_polygon_sink *sink;
    trn_frame frame; // from the floor of the storey in hand
} work;

static void add_railed_floor(const work *w, trn_block floor, trn_railing railing, const trn_coat *coat,
                             const trn_coat *rails) {
    const vector corners[4] = {trn_in_frame(&w->frame, floor.left + 0.03f, 0, floor.top),
                               trn_in_frame(&w->frame, floor.left + 0.03f, floor.front - 0.04f, floor.top),
                               trn_in_frame(&w->frame, floor.right - 0.03f, floor.front - 0.04f, floor.top),
                               trn_in_frame(&w->frame, floor.right - 0.03f, 0, floor.top)};
    trn_add_block(w->sink, &w->frame, floor, coat);
    for (int i = 0; i < 3; i++)
        trn_add_railing(w->sink, corners[i], corners[i + 1], railing, rails);
}

// The second floor and the top one have a balcony along the whole front, and the others a guard at each window.
static void add_iron_balcony(const work *w, int storey) {
    const trn_wall *wall = w->wall;
    trn_coat stone = {w->building->paints[TRN_TRIM_PAINT], TRN_FINISH_CAST, TRN_STONE}, iron = trn_iron_coat();
    trn_cell window = trn_cell_of(w->building, wall, TRN_UPPER_WINDOW);
    if (storey == 2 || storey == wall->end - 1) {
        add_railed_floor(w, (trn_block){0.2f, wall->width - 0.2f, -0.04f, 0.14f, 0, 0.7f}, IRONWORK, &stone, &iron);
        return;
    }
    for (int bay = 0; bay < wall->bays && trn_shows(w->sink, 0.12f); bay++) {
        float middle = trn_bay_middle(wall, bay), half = window.lines[TRN_JAMB], sill = window.lines[TRN_SILL];
        trn_add_railing(w->sink, trn_in_frame(&w->frame, middle - half, 0.06f, sill),
                        trn_in_frame(&w->frame, middle + half, 0.06f, sill), (trn_railing){0.75f, 0.022f, 0.1f}, &iron);
    }
}

// Two bays in three have one.
static void add_panel_balconies(const work *w) {
    const float depth = 1.3f, parapet = 1.05f, thickness = 0.07f;
    trn_coat slab = {w->building->paints[TRN_TRIM_PAINT], TRN_FINISH_CAST, TRN_CONCRETE};
    trn_coat panel = {w->building->paints[TRN_ACCENT_PAINT], TRN_FINISH_PAINT, TRN_CONCRETE};
    int phase = trn_has_corners(w->building) ? 0 : (int)(w->wall - w->building->walls);
    for (int bay = 0; bay < w->wall->bays; bay++) {
        float left = trn_bay_middle(w->wall, bay) - 0.44f * w->wall->bay, right = left + 0.88f * w->wall->bay;
        if ((bay + phase) % 3 == 1)
            continue;
        if (!trn_shows(w->sink, 0.2f)) {
            trn_add_block(w->sink, &w->frame, (trn_block){left, right, -0.16f, parapet, 0, depth}, &panel);
            continue;
        }
        trn_add_block(w->sink, &w->frame, (trn_block){left, right, -0.16f, 0.04f, 0, depth}, &slab);
        trn_add_block(w->sink, &w->frame, (trn_block){left, right, 0.1f, parapet, depth - thickness, depth}, &panel);
        for (int side = 0; side < 2; side++) {
            float from = side ? right - thickness : left;
            trn_add_block(w->sink, &w->frame, (trn_block){from, from + thickness, 0.1f, parapet, 0, depth - thickness},
                          &panel);
        }
    }
}

// A landing across two bays, and a stair up to the next.
static void add_fire_escape(const work *w, int storey) {
    enum { TREADS = 11 };
    const trn_wall *wall = w->wall;
    trn_coat iron = trn_iron_coat();
    float left = trn_bay_middle(wall, (wall->bays - 1) / 2) - 0.8f, right = left + wall->bay + 1.6f;
    add_railed_floor(w, (trn_block){left, right, 0.2f, 0.26f, 0, 1}, IRONWORK, &iron, &iron);
    if (storey == wall->end - 1 || !trn_shows(w->sink, 0.2f))
        return;
    vector foot = trn_in_frame(&w->frame, left + 0.7f, 0.4f, 0.26f);
    vector head = trn_in_frame(&w->frame, right - 0.7f, 0.4f, w->building->storey + 0.2f);
    for (int side = 0; side < 2; side++)
        trn_add_bar(w->sink, along(foot, w->frame.out, 0.5f * (float)side),
                    along(head, w->frame.out, 0.5f * (float)side), 0.07f, &iron);
    for (int i = 1; i <= TREADS && trn_shows(w->sink, 0.05f); i++) {
        vector tread = along(foot, minus(head, foot), (float)i / (TREADS + 1));
        trn_add_bar(w->sink, tread, along(tread, w->frame.out, 0.5f), 0.06f, &iron);
    }
}

void trn_add_balconies(const trn_building *building, const trn_wall *wall, trn_polygon_sink *sink) {
    work w = {building, wall, sink, trn_frame_of_wall(wall)};
    trn_coat wood = {building->paints[TRN_WALL_PAINT], TRN_FINISH_TIMBER, TRN_WOOD};
    int kind = building->style->balcony;
    bool is_wanted = kind == TRN_PANEL_BALCONY ? fabsf(wall->right[1]) > 0.5f : wall->faces_street && wall->bays > 1;
    if (kind == TRN_NO_BALCONY || !is_wanted || wall->bays * wall->end > MOST_CELLS)
        return;
    for (int storey = wall->first + 1; storey < wall->end; storey++) {
        w.frame.origin.z = trn_storey_level(building, storey);
        if (!trn_wants_block(sink, &w.frame, (trn_block){0, wall->width, -0.2f, building->storey + 0.3f, 0, 1.4f}))
            continue;
        if (kind == TRN_IRON_BALCONY)
            add_iron_balcony(&w, storey);
        else if (kind == TRN_PANEL_BALCONY)
            add_panel_balconies(&w);
        else if (kind == TRN_FIRE_ESCAPE)
            add_fire_escape(&w, storey);
        else
            add_railed_floor(&w, (trn_block){0.1f, wall->width - 0.1f, -0.1f, 0.04f, 0, 1}, WOODWORK, &wood, &wood);
    }
}
