// Gable, hip, mansard and cone roofs, with their eaves, gutters, chimneys and dormers. Lengths are metres.
#include "scene/towns/parts.h"

static const float THICKNESS = 0.16f, THATCH_THICKNESS = 0.4f, MANSARD_INSET = 0.9f, MANSARD_HEIGHT = 2.8f;
enum { CHIMNEY_COLOUR = 0x84503e, POT_COLOUR = 0xa2623f };

typedef struct {
    const trn_building *building;
    const trn_roof *roof;
    trn_polygon_sink *sink;
    trn_frame frame; // from the middle of its foot, along its ridge
    float half_length, half_span, pitch, thickness;
    trn_coat coat, under;
} work;

// A level rectangle around the ridge.
typedef struct {
    float ends[2], half_span, height;
} course;

trn_coat trn_roof_coat(const trn_building *building) {
    int finish = building->style->roof_finish, material = TRN_ROOF_COVERING;
    if (finish == TRN_FINISH_THATCH)
        material = TRN_WOOD;
    else if (building->material == TRN_METAL)
        material = TRN_METAL;
    return (trn_coat){building->paints[TRN_ROOF_PAINT], finish, material};
}

static bool is_shared(const work *w, int end) {
    return w->roof->ends[end] >= 0 && w->building->walls[w->roof->ends[end]].is_shared;
}

static bool is_hipped(const work *w, int end) {
    return w->building->roof_kind != TRN_GABLE_ROOF && w->roof->ends[end] >= 0 && !is_shared(w, end);
}

static vector corner_of(const work *w, course level, int end, float side) {
    return trn_in_frame(&w->frame, level.ends[end], side * level.half_span, level.height);
}

static void add_slopes(const work *w, course low, course high) {
    for (int end = 0; end < 2; end++) {
        float side = end ? -1 : 1;
        const vector flank[4] = {corner_of(w, low, end, side), corner_of(w, low, !end, side),
                                 corner_of(w, high, !end, side), corner_of(w, high, end, side)};
        const vector hip[4] = {corner_of(w, low, end, -side), corner_of(w, low, end, side),
                               corner_of(w, high, end, side), corner_of(w, high, end, -side)};
        trn_add_sheet(w->sink, flank, w->thickness, &w->coat, &w->under);
        if (is_hipped(w, end))
            trn_add_sheet(w->sink, hip, w->thickness, &w->coat, &w->under);
    }
}

// The wall between two courses, at each end that is not hipped.
static void add_gables(const work *w, course low, course high) {
    low.ends[0] = high.ends[0] = -w->half_length;
    low.ends[1] = high.ends[1] = w->half_length;
    for (int end = 0; end < 2; end++) {
        if (is_hipped(w, end) || w->roof->ends[end] < 0)
            continue;
        float side = end ? -1 : 1;
        trn_coat coat = trn_wall_coat(w->building, &w->building->walls[w->roof->ends[end]], 1);
        trn_add_quad(w->sink, corner_of(w, low, end, -side), corner_of(w, low, end, side),
                     corner_of(w, high, end, side), corner_of(w, high, end, -side), &coat);
    }
}

// The pane of an attic window, on a face that stands `front` from its wall.
static void add_attic_pane(const work *w, const trn_wall *wall, const trn_cell *window, float middle, float front) {
    trn_frame frame = trn_frame_of_wall(wall);
    trn_coat pane = trn_pane_coat(w->building, wall, TRN_ATTIC_WINDOW);
    const float *lines = window->lines;
    frame.origin.z = trn_storey_level(w->building, wall->end);
    trn_add_panel(w->sink, &frame,
                  (trn_block){middle - lines[TRN_JAMB], middle + lines[TRN_JAMB], lines[TRN_SILL], lines[TRN_HEAD], 0,
                              front + 0.015f},
                  &pane);
}

// A gable has a window in each bay that has room for a whole one.
static void add_gable_windows(const work *w, const trn_wall *wall) {
    trn_frame frame = trn_frame_of_wall(wall);
    trn_cell window = trn_cell_of(w->building, wall, TRN_ATTIC_WINDOW);
    trn_coat trim = {w->building->paints[TRN_TRIM_PAINT], TRN_FINISH_PAINT, TRN_WOOD};
    const float *lines = window.lines, casing = 0.1f;
    frame.origin.z = trn_storey_level(w->building, wall->end);
    for (int bay = 0; bay < wall->bays && trn_is_seen_from(w->sink, frame.origin, frame.out); bay++) {
        float middle = trn_bay_middle(wall, bay), half = lines[TRN_JAMB] + casing;
        float headroom = w->building->frieze + w->pitch * (trn_minf(middle, wall->width - middle) - half);
        if (headroom < lines[TRN_HEAD] + casing)
            continue;
        trn_block block = {middle - half, middle + half, lines[TRN_SILL] - casing, lines[TRN_HEAD] + casing, 0, 0.04f};
        trn_add_block(w->sink, &frame, block, &trim);
        add_attic_pane(w, wall, &window, middle, block.front);
    }
}

// `block` is in the wall's frame, up to the dormer's eaves.
static void add_dormer(const work *w, const trn_frame *frame, trn_block block, float pitch) {
    trn_coat cheeks = {w->building->paints[TRN_TRIM_PAINT], TRN_FINISH_PAINT, TRN_ROOF_COVERING};
    float middle = (block.left + block.right) / 2, half = (block.right - block.left) / 2, eaves = 0.13f;
    vector peak = trn_in_frame(frame, middle, block.front, block.top + pitch * half);
    trn_add_block(w->sink, frame, block, &cheeks);
    trn_add_quad(w->sink, trn_in_frame(frame, block.left, block.front, block.top),
                 trn_in_frame(frame, block.right, block.front, block.top), peak, peak, &cheeks);
    for (int side = -1; side <= 1; side += 2) {
        float first = side > 0 ? block.front + eaves : block.back, second = side > 0 ? block.back : block.front + eaves;
        float edge = middle + (float)side * (half + eaves), low = block.top - pitch * eaves + 0.07f;
        float high = block.top + pitch * half + 0.07f;
        const vector corners[4] = {trn_in_frame(frame, edge, first, low), trn_in_frame(frame, edge, second, low),
                                   trn_in_frame(frame, middle, second, high), trn_in_frame(frame, middle, first, high)};
        trn_add_sheet(w->sink, corners, 0.07f, &w->coat, &w->under);
    }
}

// A mansard has one in every bay. Other roofs have one in every second bay, if they are high enough.
static void add_dormers(const work *w, const trn_wall *wall) {
    const trn_building *building = w->building;
    trn_frame frame = trn_frame_of_wall(wall);
    trn_cell window = trn_cell_of(building, wall, TRN_ATTIC_WINDOW);
    bool is_mansard = building->roof_kind == TRN_MANSARD_ROOF;
    float half = window.lines[TRN_JAMB] + 0.14f, top = window.lines[TRN_HEAD] + 0.12f;
    float clear = window.lines[TRN_SILL] - 0.15f - building->frieze - w->thickness;
    float front = is_mansard ? -0.05f : -clear / w->pitch;
    float back = is_mansard ? -MANSARD_INSET : -(top + 0.7f * half - building->frieze) / w->pitch;
    frame.origin.z = trn_storey_level(building, wall->end);
    for (int bay = 0; bay < wall->bays && -back < w->half_span; bay++) {
        float middle = trn_bay_middle(wall, bay);
        int from_end = (int)trn_min(bay, wall->bays - 1 - bay);
        if (!is_mansard && from_end % 2 != (wall->bays > 2))
            continue;
        trn_block block = {middle - half, middle + half, building->frieze, top, back, front};
        add_dormer(w, &frame, block, is_mansard ? 0.35f : 0.7f);
        add_attic_pane(w, wall, &window, middle, front);
    }
}

static void add_chimney(const work *w, float along_ridge, float top, int pots) {
    const trn_style *style = w->building->style;
    trn_coat stack = {CHIMNEY_COLOUR, TRN_FINISH_BRICK, TRN_BRICK}, pot = {POT_COLOUR, TRN_FINISH_CAST, TRN_BRICK};
    if (w->building->material == TRN_BRICK || w->building->material == TRN_STONE)
        stack = (trn_coat){w->building->paints[TRN_WALL_PAINT], style->finish, w->building->material};
    float half = 0.12f + 0.17f * (float)pots;
    trn_block block = {along_ridge - 0.28f, along_ridge + 0.28f, 0, top, -half, half};
    trn_add_block(w->sink, &w->frame, block, &stack);
    if (!trn_shows(w->sink, 0.14f))
        return;
    trn_add_block(
        w->sink, &w->frame,
        (trn_block){block.left - 0.05f, block.right + 0.05f, top - 0.18f, top - 0.06f, -half - 0.05f, half + 0.05f},
        &stack);
    for (int i = 0; i < pots; i++) {
        trn_lathe lathe = {trn_in_frame(&w->frame, along_ridge, 0.34f * ((float)i - (float)(pots - 1) / 2), top),
                           {0.11f, 0.11f},
                           .sides = 6};
        TRN_REVOLVE(w->sink, lathe, &pot, {1, 0}, {0.8f, 0.38f}, {0, 0.3f});
    }
}

static void add_chimneys(const work *w, course ridge) {
    bool is_town_house = w->building->storeys > 2;
    int only = is_town_house || w->building->seed >> 3 & 1 ? -1 : (int)(w->building->seed >> 4 & 1);
    for (int end = 0; end < 2 && w->half_span > 1.5f && w->half_length > 1.5f; end++) {
        float at = trn_minf(fabsf(ridge.ends[end]), w->half_length - 0.45f);
        if (only < 0 || end == only)
            add_chimney(w, end ? at : -at, ridge.height + 0.65f, is_town_house ? 4 : 2);
    }
}

static void add_ridge_and_gutters(const work *w, course eaves, course ridge) {
    trn_coat zinc = {w->building->seed & 1 ? TRN_IRON_COLOUR : TRN_ZINC_COLOUR, TRN_FINISH_PAINT, TRN_METAL};
    trn_coat cap = {w->coat.colour, TRN_FINISH_CAST, w->coat.material};
    bool has_gutters = w->building->style->features & TRN_HAS_GUTTERS;
    course gutter = {{eaves.ends[0], eaves.ends[1]}, eaves.half_span + 0.05f, eaves.height - 0.09f};
    trn_add_bar(w->sink, corner_of(w, ridge, 0, 0), corner_of(w, ridge, 1, 0), 0.15f, &cap);
    for (int end = 0; end < 2; end++) {
        float side = end ? -1 : 1;
        if (has_gutters)
            trn_add_bar(w->sink, corner_of(w, gutter, 0, side), corner_of(w, gutter, 1, side), 0.11f, &zinc);
        if (!is_hipped(w, end) || w->building->roof_kind == TRN_MANSARD_ROOF)
            continue;
        trn_add_bar(w->sink, corner_of(w, eaves, end, 1), corner_of(w, ridge, end, 0), 0.13f, &cap);
        trn_add_bar(w->sink, corner_of(w, eaves, end, -1), corner_of(w, ridge, end, 0), 0.13f, &cap);
        if (has_gutters)
            trn_add_bar(w->sink, corner_of(w, gutter, end, 1), corner_of(w, gutter, end, -1), 0.11f, &zinc);
    }
}

// The course that lies `inset` within the walls. A wing's roof runs on into the main roof, as far as its own span.
static course course_at(const work *w, float inset, float height) {
    course level = {.half_span = w->half_span - inset, .height = height};
    for (int end = 0; end < 2; end++) {
        float reach = w->half_length;
        if (w->roof->ends[end] < 0)
            reach += trn_maxf(inset, 0);
        else if (is_hipped(w, end))
            reach = trn_maxf(reach - inset, 0);
        else if (!is_shared(w, end))
            reach += 0.7f * trn_minf(w->building->style->eaves, 0.3f * w->half_span);
        level.ends[end] = end ? reach : -reach;
    }
    return level;
}

static void add_windows_in_roof(const work *w) {
    const trn_building *building = w->building;
    bool is_mansard = building->roof_kind == TRN_MANSARD_ROOF;
    for (int end = 0; end < 2; end++)
        if (w->roof->ends[end] >= 0 && !is_hipped(w, end))
            add_gable_windows(w, &building->walls[w->roof->ends[end]]);
    if (!(building->style->features & TRN_HAS_DORMERS) || w->roof != building->roofs ||
        !(is_mansard || building->seed >> 5 & 3))
        return;
    for (int i = 0; i < (building->roof_count > 1 ? 1 : 4); i++)
        if (is_mansard || i % 2 != w->roof->axis)
            add_dormers(w, &building->walls[i]);
}

static void add_cone(const work *w) {
    const trn_building *building = w->building;
    float over = trn_minf(building->style->eaves / w->half_span, 0.3f), low = w->thickness - over * w->roof->rise;
    trn_lathe lathe = {w->frame.origin, {building->size[0], building->size[1]}};
    trn_coat coat = w->coat;
    coat.role = TRN_ROUND_FACE;
    TRN_REVOLVE(w->sink, lathe, &w->under, {0.9f, 0}, {1 + over, low - w->thickness}, {1 + over, low});
    TRN_REVOLVE(w->sink, lathe, &coat, {1 + over, low}, {0, w->roof->rise + w->thickness});
}

static work begin_roof(const trn_building *building, const trn_roof *roof, trn_polygon_sink *sink) {
    work w = {building, roof, sink};
    int axis = roof->axis;
    w.frame = trn_frame_along((roof->low[0] + roof->high[0]) / 2, (roof->low[1] + roof->high[1]) / 2, (float)!axis,
                              (float)axis);
    w.frame.origin.z = roof->foot;
    w.half_length = (roof->high[axis] - roof->low[axis]) / 2;
    w.half_span = (roof->high[!axis] - roof->low[!axis]) / 2;
    w.pitch = roof->rise / w.half_span;
    w.coat = trn_roof_coat(building);
    w.under = (trn_coat){building->paints[TRN_TRIM_PAINT], TRN_FINISH_PAINT, w.coat.material, 0.15f};
    w.thickness = THICKNESS;
    if (w.coat.finish == TRN_FINISH_THATCH) {
        w.under = w.coat;
        w.thickness = THATCH_THICKNESS;
    }
    w.thickness = trn_minf(w.thickness, 0.06f * building->size[2]);
    return w;
}

void trn_add_pitched_roof(const trn_building *building, const trn_roof *roof, trn_polygon_sink *sink) {
    work w = begin_roof(building, roof, sink);
    float longest = w.half_length + w.half_span + 1.5f;
    if (!trn_wants_block(sink, &w.frame,
                         (trn_block){-longest, longest, -2, roof->rise + 2, -w.half_span - 1.5f, w.half_span + 1.5f}))
        return;
    if (building->roof_kind == TRN_CONE_ROOF) {
        add_cone(&w);
        return;
    }
    // The eaves hang no lower than the frieze, and so hide no window.
    float over = trn_minf(trn_minf(building->style->eaves, 0.3f * w.half_span), (building->frieze + 0.25f) / w.pitch);
    course eaves = course_at(&w, -over, w.thickness - over * w.pitch), foot = course_at(&w, 0, 0);
    course ridge = course_at(&w, w.half_span, roof->rise + w.thickness), peak = course_at(&w, w.half_span, roof->rise);
    if (building->roof_kind == TRN_MANSARD_ROOF) {
        course knee = course_at(&w, MANSARD_INSET, MANSARD_HEIGHT);
        add_slopes(&w, foot, knee);
        add_slopes(&w, knee, peak);
        add_gables(&w, foot, knee);
        add_gables(&w, knee, peak);
        eaves = foot;
        ridge = peak;
    } else {
        add_slopes(&w, eaves, ridge);
        add_gables(&w, foot, peak);
    }
    if (!trn_shows(sink, 0.9f))
        return;
    if (building->style->features & TRN_HAS_CHIMNEYS && roof == building->roofs)
        add_chimneys(&w, ridge);
    add_windows_in_roof(&w);
    if (trn_shows(sink, 0.14f))
        add_ridge_and_gutters(&w, eaves, ridge);
}
