// The styles of buildings: how a wall is divided, and what stands out from it. Lengths are metres, and colours sRGB.
#ifndef TRN_SCENE_TOWNS_STYLES_H
#define TRN_SCENE_TOWNS_STYLES_H

#include "instances/instance.h"
#include "scene/towns/finishes.h"

// A cell is one bay of one storey of a wall. Its type says which opening it has.
enum {
    TRN_UPPER_WINDOW,
    TRN_LOWER_WINDOW,
    TRN_SHOP_WINDOW,
    TRN_HOUSE_DOOR,
    TRN_SHOP_DOOR,
    TRN_ATTIC_WINDOW,
    TRN_NO_OPENING,
    TRN_CELL_TYPES
};

// What fills an opening.
enum { TRN_HOME_GLASS, TRN_OFFICE_GLASS, TRN_SHOP_GLASS, TRN_PANELLED_DOOR, TRN_PLANK_DOOR, TRN_ROLLER_DOOR };

// Heights are over the floor of a storey of the style's usual height.
typedef struct {
    float width, share; // it is no wider than that share of its bay
    float sill, head;
    uint8_t filling, columns, rows; // the last two count panes
    float arch;                     // the rise of its top, as a share of its width
} trn_opening;

// The colours that a building has.
enum {
    TRN_WALL_PAINT,
    TRN_BASE_PAINT,
    TRN_TRIM_PAINT,
    TRN_ACCENT_PAINT,
    TRN_ROOF_PAINT,
    TRN_FRAME_PAINT,
    TRN_PAINTS,
    TRN_SHOP_PAINT = TRN_PAINTS // which each shop has for itself
};

// The lines of a cell, from which mouldings are measured: outward from its middle, and upward.
enum { TRN_MIDDLE, TRN_JAMB, TRN_EDGE, TRN_FLOOR, TRN_SILL, TRN_HEAD, TRN_CEILING, TRN_CELL_LINES };
typedef struct {
    int line;
    float offset;
} trn_mark;

// A band runs along a whole wall, and a corner is measured from each of its ends. A brace is the diagonal of its block.
enum { TRN_IN_BAYS, TRN_AS_BRACE, TRN_AS_BAND, TRN_AT_CORNERS };
#define TRN_BRACE_WIDTH 0.16f

// A block that stands out from a wall on both sides of a cell's middle, such as a sill, a pilaster or a shutter. It is
// a solid from near by and is painted on the wall from afar.
typedef struct {
    int place;
    unsigned cells; // a bit for each type that has it
    trn_mark inner, outer, bottom, top;
    float depth;
    int paint, finish;
    int material; // or 0 for the wall's
} trn_moulding;

enum { TRN_FLAT_ROOF, TRN_GABLE_ROOF, TRN_HIP_ROOF, TRN_MANSARD_ROOF, TRN_CONE_ROOF };
enum { TRN_NO_BALCONY, TRN_IRON_BALCONY, TRN_PANEL_BALCONY, TRN_WOODEN_BALCONY, TRN_FIRE_ESCAPE };
enum {
    TRN_HAS_CHIMNEYS = 1,
    TRN_HAS_DORMERS = 2,
    TRN_HAS_GUTTERS = 4,
    TRN_HAS_SHOPS = 8,
    TRN_HAS_AWNINGS = 16,
    TRN_HAS_PORCH = 32,
    TRN_HAS_CANOPY = 64,
    TRN_HAS_CISTERN = 128,
    TRN_HAS_BRACKETS = 256,
    TRN_HAS_MANSARD = 512,
    TRN_IS_UNLIT = 1024
};
enum { TRN_DETACHED = 1, TRN_ATTACHED = 2 };
enum { TRN_WALL_COLOURS = 5, TRN_OTHER_COLOURS = 4, TRN_MOST_MOULDINGS = 8 };

typedef struct {
    // Where it is found. The first three have a bit for each that suits it.
    unsigned forms, climates, settings;
    int material;
    float lowest, highest, commonness;

    // No two styles share a colour of walls, so that a colour can name its style. Lists may end early, with 0.
    uint32_t walls[TRN_WALL_COLOURS], trims[TRN_OTHER_COLOURS], accents[TRN_OTHER_COLOURS], roofs[TRN_OTHER_COLOURS];
    uint32_t frame, base; // without a base, the ground storey is like the rest
    int finish, base_finish, roof_finish;

    float bay, storey, ground_storey, margin, recess; // the margin is the blank wall at a corner
    trn_opening window, door;
    int door_every; // bays, or 0 for one door
    float mirror;   // the share of light that its glass gives back
    const trn_moulding *mouldings[TRN_MOST_MOULDINGS];

    int roof; // that it has on the form of a house
    float pitch, eaves, cornice;
    int balcony;
    unsigned features;
} trn_style;

// Those with facades come first.
enum { TRN_FACADE_STYLES = 24, TRN_TANK_STYLE = TRN_FACADE_STYLES, TRN_SILO_STYLE, TRN_TENT_STYLE, TRN_BIN_STYLE };
enum { TRN_STYLE_COUNT = TRN_BIN_STYLE + 1 };

extern const trn_style trn_styles[TRN_STYLE_COUNT];
// What every wall with shops has as well. It ends with NULL.
extern const trn_moulding *const trn_shop_front[];
extern const trn_moulding trn_shop_sign;

// The style of a building, from its form, material, height and colour, the climate and its id.
int trn_style_of(const trn_instance *building, int climate);
// Gives a new building a material and a colour, and with them a style. Buildings with one `fashion` favour the same
// few styles, and `key` chooses among them.
void trn_choose_style(trn_instance *building, int climate, unsigned setting, uint64_t fashion, uint64_t key);
// The square of the distance between two colours, in codes.
int trn_colour_gap(uint32_t a, uint32_t b);
// One of a list that may end early.
uint32_t trn_pick_colour(const uint32_t *colours, int most, uint64_t key);

#endif
