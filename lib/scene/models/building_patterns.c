// The pictures on buildings: finishes from their table, windows and doors from their openings, and a cell of each
// style's wall from its layout. u runs right and v down, each from 0 to 1.
#include "core/random.h"
#include "scene/models/patterns.h"
#include "scene/towns/building.h"

#include <stdio.h>

// Metres: about the least that a finish's picture spans, the most, and the size for which a window is drawn.
static const float LEAST_REPEAT = 0.9f, GREATEST_REPEAT = 4, WINDOW_WIDTH = 1.2f, WINDOW_HEIGHT = 1.6f;

trn_pattern trn_opening_pattern(const trn_opening *opening) {
    if (opening->filling == TRN_PANELLED_DOOR)
        return TRN_DOOR_PATTERN;
    if (opening->filling > TRN_PANELLED_DOOR)
        return trn_finish_pattern(opening->filling == TRN_PLANK_DOOR ? TRN_FINISH_BOARDS : TRN_FINISH_LOUVRES);
    return TRN_WINDOW_PATTERNS + (opening->columns - 1) * TRN_MOST_PANES + opening->rows - 1;
}

trn_word trn_building_pattern_name(trn_pattern pattern) {
    trn_word name = {"door"};
    int panes = (int)pattern - TRN_WINDOW_PATTERNS;
    if (pattern >= TRN_FACADE_PATTERNS)
        snprintf(name.text, sizeof name.text, "facade_%d", (int)pattern - TRN_FACADE_PATTERNS + 1);
    else if (pattern >= TRN_WINDOW_PATTERNS)
        snprintf(name.text, sizeof name.text, "window_%dx%d", panes / TRN_MOST_PANES + 1, panes % TRN_MOST_PANES + 1);
    else if (pattern >= TRN_FINISH_PATTERNS)
        name = trn_choice_name(TRN_FINISH_NAMES, (int)pattern - TRN_FINISH_PATTERNS);
    return name;
}

// An even count, so that staggered courses repeat.
static int units_in(const trn_finish *finish, int axis) {
    float unit = finish->unit[axis];
    return unit > 0 && unit < GREATEST_REPEAT / 2 ? 2 * (int)ceilf(LEAST_REPEAT / (2 * unit)) : 1;
}

void trn_finish_repeat(int number, float metres[2]) {
    const trn_finish *finish = &trn_finishes[number];
    for (int k = 0; k < 2; k++)
        metres[k] = finish->unit[k] > 0 ? trn_minf(finish->unit[k] * (float)units_in(finish, k), GREATEST_REPEAT) : 2;
}

static trn_texel fixed_colour(uint32_t colour) {
    return (trn_texel){
        0, {(float)(colour >> 16) / 255, (float)(colour >> 8 & 255) / 255, (float)(colour & 255) / 255}, 1};
}

// Tints are in sRGB, where a change of brightness is about half as large.
static trn_texel finish_texel(const trn_finish *finish, const int units[2], float u, float v) {
    float tint = 1 + (0.1f * finish->stains + 0.15f * finish->grain) * trn_mottling(32, u, v), joint = 0;
    if (finish->unit[0] == 0)
        return (trn_texel){tint, .opacity = 1};
    float y =
        (1 - v) * (float)units[1] + 0.3f * trn_minf(finish->warp, 1) * trn_tiling_noise(36, u, v, units[0], units[1]);
    int64_t row = trn_modulo((int64_t)floorf(y), units[1]);
    float x = u * (float)units[0] + (finish->stagger > 0 ? 0.5f * (float)(row % 2) : 0);
    const float inside[2] = {x - floorf(x), y - floorf(y)};
    for (int k = 0; k < 2; k++) {
        float aside = fabsf(2 * inside[k] - 1), texel = finish->unit[k] * (float)units[k] / TRN_BUILDING_PATTERN_SIDE;
        float covered = (finish->joints[k] - finish->unit[k] * (1 - aside)) / (2 * texel) + 0.5f;
        joint = trn_maxf(joint, (float)trn_clampd(covered, 0, fmin(finish->joints[k] / texel, 1)));
        tint *= 1 - 0.15f * fabsf(finish->bulge[k]) * aside * aside;
    }
    tint *=
        1 + 0.45f * finish->variety * ((float)trn_uniform(trn_hash_position(37, (int64_t)x % units[0], row)) - 0.5f);
    tint *= 1 - 0.5f * finish->lap * (float)trn_smoothstep(0.6, 1, inside[1]);
    float mortar = joint * sqrtf(finish->mortar);
    return (trn_texel){tint * (1 - joint * (finish->mortar > 0 ? 1 : 0.45f)), {mortar, mortar, 0.94f * mortar}, 1};
}

// Its frame is tinted. `size` is in metres.
static trn_texel window_texel(int columns, int rows, const float size[2], float u, float v) {
    const float at[2] = {u, v}, panes[2] = {(float)columns, (float)rows};
    for (int k = 0; k < 2; k++) {
        float from_bar = fabsf(at[k] * panes[k] - roundf(at[k] * panes[k])) / panes[k] * size[k];
        if (trn_minf(at[k], 1 - at[k]) * size[k] < TRN_FRAME_WIDTH || from_bar < TRN_GLAZING_BAR / 2)
            return (trn_texel){1, .opacity = 1};
    }
    // Glass mirrors the sky more toward its top, and one with several panes has curtains.
    float sky = 0.1f * (1 - v), folds = 0.36f + 0.05f * (float)trn_sin(360 * 14 * u);
    if (columns > 1 && rows > 1 && fabsf(u - 0.5f) > 0.3f)
        return (trn_texel){0, {folds, folds, 0.96f * folds}, 1};
    return (trn_texel){0, {0.1f + sky, 0.13f + 1.15f * sky, 0.16f + 1.3f * sky}, 1};
}

static trn_texel door_texel(float u, float v) {
    float from_panel = trn_maxf(fabsf(fabsf(u - 0.5f) - 0.22f) - 0.14f, 2 * (fabsf(fabsf(v - 0.5f) - 0.23f) - 0.18f));
    if (fabsf(u - 0.9f) < 0.025f && fabsf(v - 0.53f) < 0.02f)
        return fixed_colour(0xc0a868);
    return (trn_texel){fabsf(from_panel) < 0.018f ? 0.68f : 1, .opacity = 1};
}

// An upper cell of a wall, at its style's usual size.
typedef struct {
    trn_wall walls[TRN_MOST_WALLS];
    trn_building building;
    trn_cell cell;
    int units[2];
} sample_wall;

static void build_sample(int style, sample_wall *sample) {
    const trn_instance instance = {.height = 20, .radius = 10, .length = 10, .form = TRN_BUILDING};
    const trn_style *own = &trn_styles[style];
    const float *unit = trn_finishes[own->finish].unit, size[2] = {own->bay, own->storey};
    trn_lay_out_building(&instance, style, &(trn_setting_out){0}, sample->walls, &sample->building);
    sample->building.storey = own->storey;
    sample->walls->bay = own->bay;
    sample->cell = trn_cell_of(&sample->building, sample->walls, TRN_UPPER_WINDOW);
    for (int k = 0; k < 2; k++)
        sample->units[k] = unit[k] > 0 ? (int)trn_max(2 * (int64_t)(size[k] / (2 * unit[k]) + 0.5f), 1) : 1;
}

static bool is_on_moulding(const trn_moulding *moulding, const trn_cell *cell, float aside, float up) {
    trn_moulded_area area = trn_area_of_moulding(moulding, cell);
    if (!(moulding->cells >> cell->type & 1) || moulding->place == TRN_AT_CORNERS || up < area.bottom || up > area.top)
        return false;
    if (moulding->place == TRN_AS_BRACE)
        return fabsf(aside - area.outer + TRN_BRACE_WIDTH / 2 + trn_brace_slope(area) * (up - area.bottom)) <
               TRN_BRACE_WIDTH / 2;
    return moulding->place == TRN_AS_BAND || (aside >= area.inner && aside <= area.outer);
}

static trn_texel facade_texel(const sample_wall *sample, float u, float v) {
    const trn_building *building = &sample->building;
    const trn_cell *cell = &sample->cell;
    const float *lines = cell->lines, size[2] = {2 * lines[TRN_JAMB], lines[TRN_HEAD] - lines[TRN_SILL]};
    float x = (2 * u - 1) * lines[TRN_EDGE], up = (1 - v) * lines[TRN_CEILING], across = x / lines[TRN_JAMB];
    trn_texel texel = finish_texel(&trn_finishes[building->style->finish], sample->units, u, v);
    if (fabsf(across) < 1 && up > lines[TRN_SILL] && up < lines[TRN_HEAD] - cell->arch * across * across) {
        texel = window_texel(cell->opening->columns, cell->opening->rows, size, (across + 1) / 2,
                             (lines[TRN_HEAD] - up) / size[1]);
        texel = texel.tint > 0 ? fixed_colour(building->paints[TRN_FRAME_PAINT]) : texel;
    }
    for (int i = 0; i < TRN_MOST_MOULDINGS && building->style->mouldings[i]; i++) {
        const trn_moulding *moulding = building->style->mouldings[i];
        if (is_on_moulding(moulding, cell, fabsf(x), up))
            texel = moulding->paint == TRN_WALL_PAINT ? (trn_texel){1.06f, .opacity = 1}
                                                      : fixed_colour(building->paints[moulding->paint]);
        else if (is_on_moulding(moulding, cell, fabsf(x), up + 0.5f * moulding->depth))
            texel.tint *= 0.8f;
    }
    return texel;
}

void trn_draw_building_pattern(trn_pattern pattern, trn_texel *texels) {
    enum { SIDE = TRN_BUILDING_PATTERN_SIDE };
    int panes = (int)pattern - TRN_WINDOW_PATTERNS;
    sample_wall sample;
    if (pattern >= TRN_FACADE_PATTERNS)
        build_sample((int)pattern - TRN_FACADE_PATTERNS, &sample);
    for (int i = 0; i < SIDE * SIDE; i++) {
        int column = i % SIDE, row = i / SIDE;
        float u = ((float)column + 0.5f) / SIDE, v = ((float)row + 0.5f) / SIDE;
        if (pattern >= TRN_FACADE_PATTERNS) {
            texels[i] = facade_texel(&sample, u, v);
        } else if (pattern >= TRN_WINDOW_PATTERNS) {
            texels[i] = window_texel(panes / TRN_MOST_PANES + 1, panes % TRN_MOST_PANES + 1,
                                     (float[]){WINDOW_WIDTH, WINDOW_HEIGHT}, u, v);
        } else if (pattern >= TRN_FINISH_PATTERNS) {
            const trn_finish *finish = &trn_finishes[pattern - TRN_FINISH_PATTERNS];
            texels[i] = finish_texel(finish, (int[]){units_in(finish, 0), units_in(finish, 1)}, u, v);
        } else {
            texels[i] = door_texel(u, v);
        }
    }
}
