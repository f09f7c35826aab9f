// The faces of a building's walls. From near by a wall is pieced together around its openings, which have reveals, a
// pane and a frame. From afar it is one flat face. Each moulding is added once its depth can be seen.
#include "scene/towns/parts.h"

// Metres: the relief that must show for openings to be cut, and how far a frame and the plinth stand out.
static const float RELIEF = 0.05f, FRAME_DEPTH = 0.035f, PLINTH_DEPTH = 0.05f;
// How far anything stands out from a wall, but balconies and what stands at doors.
static const float DEEPEST_MOULDING = 0.5f;
// A wall with more cells than this stays flat, which bounds its faces.
enum { MOST_CUT_CELLS = 4000, ARCH_PIECES = 8 };

typedef struct {
    const trn_building *building;
    const trn_wall *wall;
    trn_polygon_sink *sink;
    trn_frame frame; // from the floor of the storey in hand
    trn_cell cells[TRN_CELL_TYPES];
    const trn_moulding *mouldings[TRN_MOST_WALL_MOULDINGS]; // those that show
    int moulding_count, storey;
} work;

trn_coat trn_wall_coat(const trn_building *building, const trn_wall *wall, int storey) {
    const trn_style *style = building->style;
    bool is_base = storey == 0 && style->base;
    return (trn_coat){building->paints[is_base ? TRN_BASE_PAINT : TRN_WALL_PAINT],
                      is_base ? style->base_finish : style->finish, building->material, .role = TRN_WALL_FACE,
                      .wall = wall};
}

trn_coat trn_pane_coat(const trn_building *building, const trn_wall *wall, int cell_type) {
    int filling = cell_type == TRN_HOUSE_DOOR ? building->style->door.filling : TRN_HOME_GLASS;
    trn_coat coat = {
        trn_frame_colour(building, cell_type), TRN_FINISH_PAINT, TRN_GLASS, 0, TRN_PANE_FACE, wall, cell_type};
    if (filling >= TRN_PANELLED_DOOR) {
        coat.colour = building->paints[TRN_ACCENT_PAINT];
        coat.material = filling == TRN_ROLLER_DOOR ? TRN_METAL : TRN_WOOD;
    }
    return coat;
}

static void add_piece(const work *w, float left, float right, float bottom, float top) {
    float more = w->sink->overlap;
    trn_coat coat = trn_wall_coat(w->building, w->wall, w->storey);
    if (right > left && top > bottom)
        trn_add_panel(w->sink, &w->frame, (trn_block){left - more, right + more, bottom - more, top + more}, &coat);
}

// The side of an opening, between two points of its edge that run clockwise, seen from outside.
static void add_reveal(const work *w, const float from[2], const float to[2], float recess) {
    trn_coat coat = trn_wall_coat(w->building, w->wall, w->storey);
    vector first = trn_in_frame(&w->frame, from[0], 0, from[1]), second = trn_in_frame(&w->frame, to[0], 0, to[1]);
    coat.role = TRN_PLAIN_FACE;
    coat.hidden = from[0] < to[0] ? 0.42f : 0.24f;
    if (w->storey == 0 && w->wall->has_shops)
        coat = (trn_coat){trn_frame_colour(w->building, TRN_SHOP_WINDOW), TRN_FINISH_PAINT, TRN_WOOD};
    trn_add_quad(w->sink, second, first, along(first, w->frame.out, -recess), along(second, w->frame.out, -recess),
                 &coat);
}

static void add_arch(const work *w, const trn_cell *cell, trn_block hole) {
    trn_coat coat = trn_wall_coat(w->building, w->wall, w->storey);
    int pieces = trn_shows(w->sink, RELIEF / 2) ? ARCH_PIECES : ARCH_PIECES / 2;
    for (int i = 0; i < pieces; i++) {
        float ends[2][2];
        vector low[2], high[2];
        for (int k = 0; k < 2; k++) {
            float aside = 2 * (float)(i + k) / (float)pieces - 1;
            ends[k][0] = hole.left + (aside + 1) * cell->lines[TRN_JAMB];
            ends[k][1] = hole.top - cell->arch * aside * aside;
            low[k] = trn_in_frame(&w->frame, ends[k][0], 0, ends[k][1]);
            high[k] = trn_in_frame(&w->frame, ends[k][0], 0, hole.top);
        }
        trn_add_quad(w->sink, low[0], low[1], high[1], high[0], &coat);
        add_reveal(w, ends[0], ends[1], -hole.front);
    }
}

// Its outer bars lie half within the wall.
static void add_window_frame(const work *w, const trn_cell *cell, trn_block hole) {
    const trn_opening *opening = cell->opening;
    trn_coat coat = {trn_frame_colour(w->building, cell->type), TRN_FINISH_PAINT,
                     opening->filling == TRN_OFFICE_GLASS ? TRN_METAL : TRN_WOOD, 0.25f};
    trn_frame frame = w->frame;
    frame.origin = along(frame.origin, frame.out, hole.front);
    for (int i = 0; i <= opening->columns; i++) {
        float at = hole.left + (hole.right - hole.left) * (float)i / opening->columns;
        float half = i % opening->columns ? TRN_GLAZING_BAR / 2 : TRN_FRAME_WIDTH;
        trn_block bar = {trn_maxf(at - half, hole.left), trn_minf(at + half, hole.right), hole.bottom, hole.top};
        bar.front = FRAME_DEPTH;
        trn_add_block(w->sink, &frame, bar, &coat);
    }
    for (int i = 0; i <= opening->rows; i++) {
        float at = hole.bottom + (hole.top - hole.bottom) * (float)i / opening->rows;
        float half = i % opening->rows ? TRN_GLAZING_BAR / 2 : TRN_FRAME_WIDTH;
        trn_block bar = {hole.left, hole.right, trn_maxf(at - half, hole.bottom), trn_minf(at + half, hole.top)};
        bar.front = 0.9f * FRAME_DEPTH;
        trn_add_block(w->sink, &frame, bar, &coat);
    }
}

static void add_opening(const work *w, const trn_cell *cell, float middle) {
    const float *lines = cell->lines;
    float recess = trn_shows(w->sink, 0.4f) ? w->building->style->recess : 0;
    trn_block hole = {middle - lines[TRN_JAMB], middle + lines[TRN_JAMB], lines[TRN_SILL], lines[TRN_HEAD], 0, -recess};
    trn_coat pane = trn_pane_coat(w->building, w->wall, cell->type);
    float more = w->sink->overlap, spring = hole.top - cell->arch;
    add_piece(w, hole.left, hole.right, 0, hole.bottom);
    add_piece(w, hole.left, hole.right, hole.top, lines[TRN_CEILING]);
    trn_add_panel(w->sink, &w->frame,
                  (trn_block){hole.left - more, hole.right + more, hole.bottom - more, hole.top + more, 0, -recess},
                  &pane);
    if (recess == 0)
        return;
    // Windows that fill their bays join in a ribbon, which has jambs only at its ends.
    bool is_ribbon = cell->type == TRN_UPPER_WINDOW && lines[TRN_JAMB] >= lines[TRN_EDGE];
    if (!is_ribbon || middle < w->wall->margin + w->wall->bay)
        add_reveal(w, (float[]){hole.left, hole.bottom}, (float[]){hole.left, spring}, recess);
    if (!is_ribbon || middle > w->wall->width - w->wall->margin - w->wall->bay)
        add_reveal(w, (float[]){hole.right, spring}, (float[]){hole.right, hole.bottom}, recess);
    add_reveal(w, (float[]){hole.right, hole.bottom}, (float[]){hole.left, hole.bottom}, recess);
    if (cell->arch > 0)
        add_arch(w, cell, hole);
    else
        add_reveal(w, (float[]){hole.left, hole.top}, (float[]){hole.right, hole.top}, recess);
    if (cell->opening->filling < TRN_PANELLED_DOOR && trn_shows(w->sink, FRAME_DEPTH / 3))
        add_window_frame(w, cell, hole);
}

static trn_coat moulding_coat(const work *w, const trn_moulding *moulding, int bay) {
    return (trn_coat){trn_paint_of(w->building, w->wall, bay, moulding->paint), moulding->finish,
                      moulding->material ? moulding->material : w->building->material,
                      // A sign's lettering is painted with the wall.
                      .role = moulding == &trn_shop_sign ? TRN_WALL_FACE : TRN_PLAIN_FACE, .wall = w->wall};
}

// It rises from the edge of its bay toward the window.
static void add_brace(const work *w, trn_moulded_area patch, float middle, float depth, const trn_coat *coat) {
    for (int side = -1; side <= 1; side += 2) {
        float foot = middle + (float)side * (patch.outer - TRN_BRACE_WIDTH / 2);
        float head = middle + (float)side * (patch.inner + TRN_BRACE_WIDTH / 2), sunk = depth - TRN_BRACE_WIDTH / 2;
        trn_add_bar(w->sink, trn_in_frame(&w->frame, foot, sunk, patch.bottom),
                    trn_in_frame(&w->frame, head, sunk, patch.top), TRN_BRACE_WIDTH, coat);
    }
}

static void add_bay_mouldings(const work *w, const trn_cell *cell, int bay) {
    float middle = trn_bay_middle(w->wall, bay);
    for (int i = 0; i < w->moulding_count; i++) {
        const trn_moulding *moulding = w->mouldings[i];
        trn_moulded_area patch = trn_area_of_moulding(moulding, cell);
        if (moulding->place >= TRN_AS_BAND || !(moulding->cells >> cell->type & 1) || patch.outer <= patch.inner)
            continue;
        trn_coat coat = moulding_coat(w, moulding, bay);
        trn_block block = {middle - patch.outer, middle + patch.outer, patch.bottom, patch.top, 0, moulding->depth};
        if (moulding->place == TRN_AS_BRACE) {
            add_brace(w, patch, middle, moulding->depth, &coat);
            continue;
        }
        if (patch.inner > 0) {
            trn_block left = block;
            left.right = middle - patch.inner;
            block.left = middle + patch.inner;
            trn_add_block(w->sink, &w->frame, left, &coat);
        }
        trn_add_block(w->sink, &w->frame, block, &coat);
    }
}

// What runs to the wall's right end goes on around the corner, to meet that of the next wall.
static void add_long_mouldings(const work *w, const trn_cell *cell) {
    const trn_wall *wall = w->wall;
    for (int i = 0; i < w->moulding_count; i++) {
        const trn_moulding *moulding = w->mouldings[i];
        if (moulding->place < TRN_AS_BAND || !(moulding->cells >> cell->type & 1))
            continue;
        trn_moulded_area patch = trn_area_of_moulding(moulding, cell);
        trn_coat coat = moulding_coat(w, moulding, 0);
        trn_block block = {0, wall->width + wall->turn * moulding->depth, patch.bottom, patch.top, 0, moulding->depth};
        if (moulding->place == TRN_AT_CORNERS) {
            if (!trn_has_corners(w->building))
                continue;
            trn_add_block(w->sink, &w->frame,
                          (trn_block){patch.inner, patch.outer, patch.bottom, patch.top, 0, moulding->depth}, &coat);
            block.left = wall->width - patch.outer;
            block.right = patch.inner > 0 ? wall->width - patch.inner : block.right;
        }
        trn_add_block(w->sink, &w->frame, block, &coat);
    }
}

static void add_storey(const work *w, bool is_cut) {
    const trn_wall *wall = w->wall;
    const trn_cell *usual = &w->cells[trn_usual_cell_type(wall, w->storey)];
    float height = usual->lines[TRN_CEILING], pier = 0;
    trn_block reach = {-DEEPEST_MOULDING, wall->width + DEEPEST_MOULDING, 0, height, -w->building->style->recess,
                       DEEPEST_MOULDING};
    if (!trn_wants_block(w->sink, &w->frame, reach))
        return;
    add_long_mouldings(w, usual);
    for (int bay = 0; bay < wall->bays; bay++) {
        const trn_cell *cell = &w->cells[trn_cell_type(wall, bay, w->storey)];
        float middle = trn_bay_middle(wall, bay), jamb = cell->lines[TRN_JAMB];
        reach.left = pier;
        reach.right = middle + wall->bay / 2;
        pier = middle + jamb;
        if (!trn_wants_block(w->sink, &w->frame, reach))
            continue;
        add_bay_mouldings(w, cell, bay);
        if (is_cut && middle - jamb > reach.left + 1e-3f)
            add_piece(w, reach.left, middle - jamb, 0, height);
        if (is_cut && cell->type != TRN_NO_OPENING)
            add_opening(w, cell, middle);
    }
    if (is_cut)
        add_piece(w, pier, wall->width, 0, height);
}

static void add_storeys(work *w, int cut_end) {
    const trn_moulding *all[TRN_MOST_WALL_MOULDINGS];
    const trn_wall *wall = w->wall;
    int count =
        wall->bays * (wall->end - wall->first) > MOST_CUT_CELLS ? 0 : trn_list_mouldings(w->building, wall, all);
    for (int i = 0; i < count; i++)
        if (trn_shows(w->sink, 0.6f * all[i]->depth + 0.02f))
            w->mouldings[w->moulding_count++] = all[i];
    int end = w->moulding_count ? wall->end : cut_end;
    for (int type = 0; type < TRN_CELL_TYPES && end > wall->first; type++)
        w->cells[type] = trn_cell_of(w->building, wall, type);
    for (w->storey = wall->first; w->storey < end; w->storey++) {
        w->frame.origin.z = trn_storey_level(w->building, w->storey);
        add_storey(w, w->storey < cut_end);
    }
}

void trn_add_wall(const trn_building *building, const trn_wall *wall, trn_polygon_sink *sink) {
    const trn_frame frame = trn_frame_of_wall(wall);
    float floor = trn_storey_level(building, wall->first), top = trn_wall_top(building, wall);
    trn_block face = {0, wall->width, wall->first ? floor : building->footing, top};
    int cut_end = (int)trn_clamp(sink->cut_storeys, wall->first, wall->end);
    if (trn_shows(sink, RELIEF))
        cut_end = wall->end;
    if (!wall->bays || wall->bays * (cut_end - wall->first) > MOST_CUT_CELLS)
        cut_end = wall->first;
    if (trn_shows(sink, DEEPEST_MOULDING) || cut_end > wall->first) {
        work w = {building, wall, sink, frame};
        add_storeys(&w, cut_end);
    }
    if (wall->first == 0 && (cut_end > 0 || sink->cut_storeys)) {
        trn_coat stone = {TRN_PLINTH_COLOUR, TRN_FINISH_ASHLAR, TRN_STONE};
        float depth = wall->is_shared ? 0.005f : PLINTH_DEPTH;
        trn_add_block(sink, &frame, (trn_block){0, wall->width + wall->turn * depth, face.bottom, floor, 0, depth},
                      &stone);
        face.bottom = floor;
    }
    trn_coat coat = trn_wall_coat(building, wall, 1);
    face.bottom = cut_end > wall->first ? trn_storey_level(building, cut_end) : face.bottom;
    coat.role = wall->bays && cut_end < wall->end ? TRN_FLAT_WALL_FACE : TRN_WALL_FACE;
    trn_add_panel(sink, &frame, face, &coat);
}
