// The layout of a building: its walls, each divided into whole bays and storeys, and its roofs. Its faces and the
// shading of its walls both follow from this. Lengths are metres in its own axes: x to its right, which is its front,
// y ahead and z up from its foot.
#ifndef TRN_SCENE_TOWNS_BUILDING_H
#define TRN_SCENE_TOWNS_BUILDING_H

#include "core/maths.h"
#include "scene/towns/plots.h"
#include "scene/towns/styles.h"

enum { TRN_MOST_WALLS = 40, TRN_MOST_ROOFS = 3, TRN_MOST_BAYS = 250, TRN_MOST_STOREYS = 250 };

// Walls run counterclockwise, seen from above, and so from left to right, seen from outside.
typedef struct {
    float start[2], right[2], width;
    float margin, bay;      // the blank wall at each end, and the width of the bays between
    float turn;             // the sine of the corner at its right end, which is negative for an inner one
    float ground[2];        // the height of the ground at its ends
    uint32_t doors, buried; // of the ground storey: bit n stands for the bays n, n + 32 and so on
    uint8_t bays;           // 0 for a blank wall
    uint8_t first, end;     // its storeys
    bool is_shared;         // with the next house
    bool faces_street, has_shops;
} trn_wall;

typedef struct {
    float low[2], high[2]; // its corners, without the eaves
    float foot, rise;
    uint8_t axis;   // along which its ridge runs
    int8_t ends[2]; // the walls under the low and the high end of its ridge, or -1 where it runs into another roof
} trn_roof;

typedef struct {
    const trn_style *style;
    trn_wall *walls;
    int wall_count, roof_count, storeys;
    int form, material, roof_kind;
    bool is_in_street; // and so faces other buildings
    uint32_t seed, paints[TRN_PAINTS];
    float size[3];               // half its depth, half its frontage, and its height
    float footing, floor;        // the heights at which its walls and its ground storey start
    float ground_storey, storey; // their heights
    float frieze;                // how far walls rise over their last storey
    trn_roof roofs[TRN_MOST_ROOFS];
} trn_building;

// What is known of the place where a building stands.
typedef struct trn_setting_out {
    trn_plot plot;
    // The height of the ground over the foot, or NULL for a model that must stand on any slope.
    float (*ground)(const struct trn_setting_out *site, float right, float ahead);
} trn_setting_out;

// `walls` has room for TRN_MOST_WALLS.
void trn_lay_out_building(const trn_instance *instance, int style, const trn_setting_out *site, trn_wall *walls,
                          trn_building *building);

static inline bool trn_has_facade(const trn_building *building) {
    return building->style < trn_styles + TRN_FACADE_STYLES;
}

static inline bool trn_has_corners(const trn_building *building) {
    return building->form != TRN_CYLINDER && building->form != TRN_SILO;
}

// The height of a storey's floor.
static inline float trn_storey_level(const trn_building *building, int storey) {
    return building->floor + (storey ? building->ground_storey + (float)(storey - 1) * building->storey : 0);
}

static inline float trn_wall_top(const trn_building *building, const trn_wall *wall) {
    return trn_storey_level(building, wall->end) + building->frieze;
}

// From the wall's left end.
static inline float trn_bay_middle(const trn_wall *wall, int bay) {
    return wall->margin + ((float)bay + 0.5f) * wall->bay;
}

// That of the windows of a storey, which the mouldings along the whole wall follow.
static inline int trn_usual_cell_type(const trn_wall *wall, int storey) {
    if (storey > 0)
        return TRN_UPPER_WINDOW;
    return wall->has_shops ? TRN_SHOP_WINDOW : TRN_LOWER_WINDOW;
}

static inline int trn_cell_type(const trn_wall *wall, int bay, int storey) {
    if (!wall->bays || (storey == 0 && wall->buried >> (bay & 31) & 1))
        return TRN_NO_OPENING;
    if (storey == 0 && wall->doors >> (bay & 31) & 1)
        return wall->has_shops ? TRN_SHOP_DOOR : TRN_HOUSE_DOOR;
    return trn_usual_cell_type(wall, storey);
}

typedef struct {
    int type;
    const trn_opening *opening;
    float lines[TRN_CELL_LINES]; // from the middle of its floor
    float arch;                  // how far the opening's top falls from its middle to its jambs, as a parabola
} trn_cell;

trn_cell trn_cell_of(const trn_building *building, const trn_wall *wall, int type);

// Outward from a cell's middle, and upward from its floor.
typedef struct {
    float inner, outer, bottom, top;
} trn_moulded_area;

// What a moulding covers, which never leaves its cell.
static inline trn_moulded_area trn_area_of_moulding(const trn_moulding *moulding, const trn_cell *cell) {
    const float *lines = cell->lines;
    return (trn_moulded_area){lines[moulding->inner.line] + moulding->inner.offset,
                              trn_minf(lines[moulding->outer.line] + moulding->outer.offset, lines[TRN_EDGE]),
                              trn_maxf(lines[moulding->bottom.line] + moulding->bottom.offset, 0),
                              trn_minf(lines[moulding->top.line] + moulding->top.offset, lines[TRN_CEILING])};
}

// How far a brace leans inward for each metre of its height.
static inline float trn_brace_slope(trn_moulded_area area) {
    return (area.outer - area.inner - TRN_BRACE_WIDTH) / (area.top - area.bottom);
}

// The style's own and those of shop fronts, from the back to the front. Returns how many there are.
enum { TRN_MOST_WALL_MOULDINGS = TRN_MOST_MOULDINGS + 4 };
int trn_list_mouldings(const trn_building *building, const trn_wall *wall, const trn_moulding **mouldings);

// A shop is this many bays wide.
enum { TRN_SHOP_BAYS = 2 };
// A number that tells a shop from others.
uint32_t trn_shop_key(const trn_building *building, const trn_wall *wall, int bay);
uint32_t trn_paint_of(const trn_building *building, const trn_wall *wall, int bay, int paint);
uint32_t trn_frame_colour(const trn_building *building, int cell_type);

// The bars of a window's frame, and the colour of the stone under the ground storey.
#define TRN_FRAME_WIDTH 0.06f
#define TRN_GLAZING_BAR 0.03f
enum { TRN_PLINTH_COLOUR = 0x7d7970 };

#endif
