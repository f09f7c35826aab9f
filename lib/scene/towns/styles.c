// The table of styles, and the mouldings that they share.
#include "scene/towns/styles.h"

// clang-format off
enum {
    UPPER = 1 << TRN_UPPER_WINDOW,
    GABLES = 1 << TRN_ATTIC_WINDOW, // where mouldings are only painted
    WINDOWS = UPPER | 1 << TRN_LOWER_WINDOW,
    DOORS = 1 << TRN_HOUSE_DOOR,
    OPENINGS = WINDOWS | DOORS,
    SHOPS = 1 << TRN_SHOP_WINDOW | 1 << TRN_SHOP_DOOR,
    GROUND = 1 << TRN_LOWER_WINDOW | DOORS | SHOPS,
    ALL = UPPER | GROUND
};

#define MIDDLE {TRN_MIDDLE, 0}
#define JAMB(offset) {TRN_JAMB, offset}
#define EDGE(offset) {TRN_EDGE, offset}
#define FLOOR(offset) {TRN_FLOOR, offset}
#define SILL(offset) {TRN_SILL, offset}
#define HEAD(offset) {TRN_HEAD, offset}
#define CEILING(offset) {TRN_CEILING, offset}
#define STONE_TRIM TRN_TRIM_PAINT, TRN_FINISH_CAST
#define WOODEN_TRIM TRN_TRIM_PAINT, TRN_FINISH_PAINT, TRN_WOOD
#define TIMBER TRN_TRIM_PAINT, TRN_FINISH_TIMBER, TRN_WOOD
#define SHOP_JOINERY TRN_SHOP_PAINT, TRN_FINISH_PAINT, TRN_WOOD

static const trn_moulding
    SILLS = {TRN_IN_BAYS, WINDOWS, MIDDLE, JAMB(0.1f), SILL(-0.1f), SILL(0), 0.1f, STONE_TRIM},
    LINTELS = {TRN_IN_BAYS, OPENINGS, MIDDLE, JAMB(0.14f), HEAD(0), HEAD(0.24f), 0.03f, STONE_TRIM},
    SURROUNDS = {TRN_IN_BAYS, OPENINGS, JAMB(0), JAMB(0.14f), SILL(0), HEAD(0), 0.04f, STONE_TRIM},
    ARCHITRAVES = {TRN_IN_BAYS, OPENINGS, MIDDLE, JAMB(0.14f), HEAD(0), HEAD(0.14f), 0.04f, STONE_TRIM},
    HOODS = {TRN_IN_BAYS, OPENINGS, MIDDLE, JAMB(0.26f), HEAD(0.24f), HEAD(0.35f), 0.2f, STONE_TRIM},
    KEYSTONES = {TRN_IN_BAYS, OPENINGS, MIDDLE, {TRN_MIDDLE, 0.11f}, HEAD(0), HEAD(0.3f), 0.09f, STONE_TRIM},
    APRONS = {TRN_IN_BAYS, UPPER, MIDDLE, JAMB(0), FLOOR(0.2f), SILL(-0.16f), 0.03f, STONE_TRIM},
    STRING_COURSE = {TRN_AS_BAND, GROUND, MIDDLE, MIDDLE, CEILING(-0.2f), CEILING(0), 0.11f, STONE_TRIM},
    FLOOR_BANDS = {TRN_AS_BAND, ALL, MIDDLE, MIDDLE, CEILING(-0.16f), CEILING(0), 0.09f, STONE_TRIM},
    SLAB_EDGES = {TRN_AS_BAND, ALL, MIDDLE, MIDDLE, CEILING(-0.34f), CEILING(0), 0.34f, STONE_TRIM},
    QUOINS = {TRN_AT_CORNERS, ALL, MIDDLE, {TRN_MIDDLE, 0.42f}, FLOOR(0), CEILING(0), 0.035f,
              TRN_TRIM_PAINT, TRN_FINISH_ASHLAR},
    PILASTERS = {TRN_IN_BAYS, UPPER, EDGE(-0.22f), EDGE(0), FLOOR(0), CEILING(0), 0.08f, STONE_TRIM},
    BRICK_PIERS = {TRN_IN_BAYS, ALL, EDGE(-0.33f), EDGE(0), FLOOR(0), CEILING(0), 0.16f,
                   TRN_WALL_PAINT, TRN_FINISH_BRICK},
    STONE_PIERS = {TRN_IN_BAYS, UPPER, EDGE(-0.3f), EDGE(0), FLOOR(0), CEILING(0), 0.3f,
                   TRN_WALL_PAINT, TRN_FINISH_ASHLAR},
    FINS = {TRN_IN_BAYS, UPPER, EDGE(-0.13f), EDGE(0), FLOOR(0), CEILING(-0.34f), 0.33f, STONE_TRIM},
    MULLIONS = {TRN_IN_BAYS, WINDOWS, EDGE(-0.045f), EDGE(0), FLOOR(0), CEILING(0), 0.12f,
                TRN_FRAME_PAINT, TRN_FINISH_PAINT, TRN_METAL},
    SPANDRELS = {TRN_IN_BAYS, UPPER, MIDDLE, JAMB(0), FLOOR(0), SILL(0), 0.03f,
                 TRN_ACCENT_PAINT, TRN_FINISH_CORRUGATED, TRN_METAL},
    TRANSOM_PANELS = {TRN_IN_BAYS, UPPER, MIDDLE, JAMB(0), HEAD(0), CEILING(0), 0.03f,
                      TRN_ACCENT_PAINT, TRN_FINISH_PAINT, TRN_METAL},
    METAL_SILLS = {TRN_AS_BAND, WINDOWS, MIDDLE, MIDDLE, SILL(-0.06f), SILL(0), 0.08f,
                   TRN_FRAME_PAINT, TRN_FINISH_PAINT, TRN_METAL},
    UPRIGHT_JOINTS = {TRN_IN_BAYS, ALL, EDGE(-0.025f), EDGE(0), FLOOR(0), CEILING(0), 0.008f, STONE_TRIM},
    LEVEL_JOINTS = {TRN_AS_BAND, ALL, MIDDLE, MIDDLE, CEILING(-0.05f), CEILING(0), 0.01f, STONE_TRIM},
    COLOURED_PANELS = {TRN_IN_BAYS, UPPER, MIDDLE, JAMB(0), FLOOR(0.08f), SILL(-0.04f), 0.02f,
                       TRN_ACCENT_PAINT, TRN_FINISH_CAST},
    SHUTTERS = {TRN_IN_BAYS, WINDOWS, JAMB(0.03f), JAMB(0.52f), SILL(0.02f), HEAD(0), 0.07f,
                TRN_ACCENT_PAINT, TRN_FINISH_LOUVRES, TRN_WOOD},
    PLANK_SHUTTERS = {TRN_IN_BAYS, WINDOWS, JAMB(0.03f), JAMB(0.48f), SILL(0), HEAD(0), 0.07f,
                      TRN_ACCENT_PAINT, TRN_FINISH_BOARDS, TRN_WOOD},
    CASINGS = {TRN_IN_BAYS, OPENINGS, JAMB(0), JAMB(0.11f), SILL(0), HEAD(0), 0.04f, WOODEN_TRIM},
    HEAD_CASINGS = {TRN_IN_BAYS, OPENINGS, MIDDLE, JAMB(0.16f), HEAD(0), HEAD(0.17f), 0.07f, WOODEN_TRIM},
    WOODEN_SILLS = {TRN_IN_BAYS, WINDOWS, MIDDLE, JAMB(0.15f), SILL(-0.07f), SILL(0), 0.09f, WOODEN_TRIM},
    CORNER_BOARDS = {TRN_AT_CORNERS, ALL, MIDDLE, {TRN_MIDDLE, 0.15f}, FLOOR(0), CEILING(0), 0.035f, WOODEN_TRIM},
    LOG_ENDS = {TRN_AT_CORNERS, ALL, {TRN_MIDDLE, 0.04f}, {TRN_MIDDLE, 0.3f}, FLOOR(0), CEILING(0), 0.34f,
                TRN_WALL_PAINT, TRN_FINISH_LOGS, TRN_WOOD},
    BEAMS = {TRN_IN_BAYS, OPENINGS, MIDDLE, JAMB(0.26f), HEAD(0), HEAD(0.19f), 0.035f, TIMBER},
    JOIST_ENDS = {TRN_IN_BAYS, ALL, {TRN_MIDDLE, 0.66f}, {TRN_MIDDLE, 0.84f}, CEILING(-0.22f), CEILING(-0.04f), 0.5f,
                  TIMBER},
    POSTS = {TRN_IN_BAYS, UPPER | GABLES, EDGE(-0.09f), EDGE(0), FLOOR(0), CEILING(0), 0.036f, TIMBER},
    STUDS = {TRN_IN_BAYS, UPPER | GABLES, JAMB(0), JAMB(0.13f), FLOOR(0), CEILING(0), 0.033f, TIMBER},
    CORNER_POSTS = {TRN_AT_CORNERS, UPPER, MIDDLE, {TRN_MIDDLE, 0.28f}, FLOOR(0), CEILING(0), 0.04f, TIMBER},
    PLATES = {TRN_AS_BAND, ALL, MIDDLE, MIDDLE, CEILING(-0.26f), CEILING(0), 0.13f, TIMBER},
    RAILS = {TRN_AS_BAND, UPPER | GABLES, MIDDLE, MIDDLE, SILL(-0.14f), SILL(0), 0.045f, TIMBER},
    BRACES = {TRN_AS_BRACE, UPPER | GABLES, JAMB(0.13f), EDGE(-0.09f), FLOOR(0), CEILING(-0.26f), 0.03f, TIMBER},
    FLOWER_BOXES = {TRN_IN_BAYS, WINDOWS, MIDDLE, JAMB(0), SILL(-0.2f), SILL(0), 0.24f,
                    TRN_ACCENT_PAINT, TRN_FINISH_TIMBER, TRN_WOOD},
    SHOP_POSTS = {TRN_IN_BAYS, SHOPS, JAMB(0), JAMB(0.16f), FLOOR(0), HEAD(0), 0.07f, SHOP_JOINERY},
    STALL_RISERS = {TRN_IN_BAYS, 1 << TRN_SHOP_WINDOW, MIDDLE, JAMB(0), FLOOR(0), SILL(0), 0.04f, SHOP_JOINERY},
    SHOP_CORNICES = {TRN_IN_BAYS, SHOPS, MIDDLE, EDGE(0), HEAD(0.62f), HEAD(0.72f), 0.2f, SHOP_JOINERY};

const trn_moulding trn_shop_sign = {TRN_IN_BAYS, SHOPS, MIDDLE, EDGE(0), HEAD(0), HEAD(0.62f), 0.08f, SHOP_JOINERY};
const trn_moulding *const trn_shop_front[] = {&SHOP_POSTS, &STALL_RISERS, &trn_shop_sign, &SHOP_CORNICES, NULL};

enum {
    HOUSES = 1 << TRN_HOUSE | 1 << TRN_L_HOUSE,
    HUTS = HOUSES | 1 << TRN_SILO,
    BLOCKS = 1 << TRN_BUILDING | 1 << TRN_L_BLOCK,
    TOWERS = BLOCKS | 1 << TRN_TOWER | 1 << TRN_CYLINDER,
    COLD = 1 << TRN_ALPINE | 1 << TRN_BOREAL | 1 << TRN_ARCTIC,
    MILD = 1 << TRN_TEMPERATE,
    DRY = 1 << TRN_DESERT | 1 << TRN_LIFELESS,
    WARM = 1 << TRN_MEDITERRANEAN | 1 << TRN_TROPICAL,
    ANYWHERE = COLD | MILD | DRY | WARM,
    EITHER = TRN_DETACHED | TRN_ATTACHED,
    HOMELY = TRN_HAS_CHIMNEYS | TRN_HAS_GUTTERS,
    SHOPPING = TRN_HAS_SHOPS | TRN_HAS_AWNINGS,
    WHITE = 0xe2dfd6
};

#define DOOR_COLOURS {0x23402f, 0x6e1f1c, 0x1f2f4d, 0x2a2827}
#define SHUTTER_COLOURS {0x3f6048, 0x5f7f8c, 0x6b4630, 0x8a9684}
#define TILE_COLOURS {0xa0543a, 0x884a38, 0xa46244, 0x704c42}
#define PANTILE_COLOURS {0xb0623e, 0xb07852, 0xa4583a, 0x94624a}
#define SLATE_COLOURS {0x5c6068, 0x68686c, 0x52555c}
#define FELT_COLOURS {0x66686b, 0x55565a, 0x85837d, 0x726c64}
#define FRONT_DOOR {1.05f, 0.6f, 0, 2.3f, TRN_PANELLED_DOOR}
#define COTTAGE_DOOR {0.98f, 0.6f, 0, 2.05f, TRN_PLANK_DOOR}
#define LOBBY_DOOR {2, 0.8f, 0, 2.35f, TRN_SHOP_GLASS, 2, 1}

const trn_style trn_styles[TRN_STYLE_COUNT] = {
    // A brick terrace.
    {HOUSES, MILD | COLD, EITHER, TRN_BRICK, 7.5f, 16, 1.3f,
     {0x8a4a38, 0x7a4234, 0x995a40, 0xa08a62, 0x6d4538}, {0xc9c0ab, 0xd6d2c6}, DOOR_COLOURS, SLATE_COLOURS, WHITE,
     .finish = TRN_FINISH_BRICK, .roof_finish = TRN_FINISH_SLATES,
     .bay = 2.1f, .storey = 3, .ground_storey = 3.15f, .margin = 0.3f, .recess = 0.13f,
     .window = {1, 0.55f, 0.8f, 2.45f, TRN_HOME_GLASS, 2, 2}, .door = FRONT_DOOR, .door_every = 3,
     .mouldings = {&SILLS, &LINTELS, &STRING_COURSE},
     .roof = TRN_GABLE_ROOF, .pitch = 0.65f, .eaves = 0.25f, .features = HOMELY},
    // Stucco with shutters.
    {HUTS, MILD | WARM, EITHER, TRN_BRICK, 5, 18, 1.3f,
     {0xd8b67c, 0xd3a183, 0xdccba6, 0xc98f63, 0xd9c08f}, {0xdcd5c3}, SHUTTER_COLOURS, PANTILE_COLOURS, WHITE,
     .finish = TRN_FINISH_STUCCO, .roof_finish = TRN_FINISH_PANTILES,
     .bay = 2.7f, .storey = 3, .ground_storey = 3.1f, .margin = 0.35f, .recess = 0.2f,
     .window = {1, 0.45f, 0.85f, 2.4f, TRN_HOME_GLASS, 2, 3}, .door = {1.25f, 0.6f, 0, 2.5f, TRN_PANELLED_DOOR, .arch = 0.2f},
     .mouldings = {&SILLS, &ARCHITRAVES, &SHUTTERS, &QUOINS},
     .roof = TRN_HIP_ROOF, .pitch = 0.42f, .eaves = 0.55f, .cornice = 0.18f, .features = HOMELY | SHOPPING},
    // Half-timber over a stone storey.
    {HOUSES, MILD | 1 << TRN_ALPINE, EITHER, TRN_WOOD, 8.5f, 17, 0.8f,
     {0xddd5c0, 0xd9c9a0, 0xe0dacb, 0xd4b79b}, {0x3d2c20, 0x5a3023, 0x2e2620}, DOOR_COLOURS, TILE_COLOURS, 0xd5cfc0, 0x9a8c78,
     .finish = TRN_FINISH_STUCCO, .base_finish = TRN_FINISH_RUBBLE, .roof_finish = TRN_FINISH_TILES,
     .bay = 2.5f, .storey = 2.7f, .ground_storey = 3, .margin = 0.28f, .recess = 0.09f,
     .window = {1, 0.45f, 0.95f, 2.15f, TRN_HOME_GLASS, 3, 3}, .door = COTTAGE_DOOR,
     .mouldings = {&BRACES, &STUDS, &POSTS, &CORNER_POSTS, &BEAMS, &RAILS, &PLATES},
     .roof = TRN_GABLE_ROOF, .pitch = 1.05f, .eaves = 0.35f, .features = HOMELY | TRN_HAS_DORMERS | SHOPPING},
    // A stone cottage.
    {HUTS, MILD | COLD | 1 << TRN_MEDITERRANEAN, TRN_DETACHED, TRN_STONE, 0, 10, 0.9f,
     {0x968c7a, 0x85817a, 0xa89876, 0x7b7264}, {0xaaa290}, DOOR_COLOURS, SLATE_COLOURS, WHITE,
     .finish = TRN_FINISH_RUBBLE, .roof_finish = TRN_FINISH_SLATES,
     .bay = 3, .storey = 2.6f, .ground_storey = 2.7f, .margin = 0.5f, .recess = 0.24f,
     .window = {0.95f, 0.45f, 0.9f, 2.05f, TRN_HOME_GLASS, 2, 3}, .door = COTTAGE_DOOR,
     .mouldings = {&SILLS, &LINTELS, &QUOINS},
     .roof = TRN_GABLE_ROOF, .pitch = 0.85f, .eaves = 0.2f, .features = HOMELY | TRN_HAS_DORMERS},
    // Clapboard, with a porch.
    {HOUSES, MILD | COLD | 1 << TRN_TROPICAL, TRN_DETACHED, TRN_WOOD, 0, 13, 1.4f,
     {0xdad8cf, 0x8fa3ad, 0xcdbd85, 0x8c9a83, 0x8c3b30}, {WHITE}, DOOR_COLOURS, {0x6a655f, 0x8e4a38, 0x7c6652}, WHITE,
     .finish = TRN_FINISH_CLAPBOARD, .roof_finish = TRN_FINISH_SLATES,
     .bay = 2.5f, .storey = 2.8f, .ground_storey = 2.9f, .margin = 0.3f, .recess = 0.07f,
     .window = {0.92f, 0.5f, 0.8f, 2.3f, TRN_HOME_GLASS, 2, 2}, .door = FRONT_DOOR,
     .mouldings = {&CASINGS, &HEAD_CASINGS, &WOODEN_SILLS, &CORNER_BOARDS},
     .roof = TRN_GABLE_ROOF, .pitch = 0.75f, .eaves = 0.4f, .features = HOMELY | TRN_HAS_PORCH | TRN_HAS_DORMERS},
    // A log house.
    {HOUSES, COLD, TRN_DETACHED, TRN_WOOD, 0, 10, 1.3f,
     {0x7a5535, 0x5e422c, 0x8e6a42, 0x6b5a48}, {0xcfc6b2, 0x4a3626}, SHUTTER_COLOURS, {0x5c5044, 0x4d4a42}, 0xd5cfc0,
     .finish = TRN_FINISH_LOGS, .roof_finish = TRN_FINISH_SLATES,
     .bay = 3.2f, .storey = 2.6f, .ground_storey = 2.7f, .margin = 0.5f, .recess = 0.12f,
     .window = {1, 0.45f, 0.95f, 2.05f, TRN_HOME_GLASS, 2, 2}, .door = COTTAGE_DOOR,
     .mouldings = {&CASINGS, &HEAD_CASINGS, &WOODEN_SILLS, &LOG_ENDS},
     .roof = TRN_GABLE_ROOF, .pitch = 0.6f, .eaves = 0.7f, .features = TRN_HAS_CHIMNEYS | TRN_HAS_PORCH},
    // Adobe.
    {HUTS | BLOCKS, DRY, EITHER, TRN_BRICK, 0, 15, 3,
     {0xb98c62, 0xc49c72, 0xab7b55, 0xcaa983}, {0x5b4128}, {0x3b7c86, 0x5b4128, 0x35588a}, {0xad8d68}, 0x3b7c86,
     .finish = TRN_FINISH_STUCCO, .roof_finish = TRN_FINISH_CAST,
     .bay = 3, .storey = 2.9f, .ground_storey = 3, .margin = 0.6f, .recess = 0.3f,
     .window = {0.8f, 0.4f, 1.1f, 2.1f, TRN_HOME_GLASS, 2, 2}, .door = COTTAGE_DOOR,
     .mouldings = {&BEAMS, &JOIST_ENDS}, .roof = TRN_FLAT_ROOF},
    // Haussmann's Paris.
    {BLOCKS, MILD | 1 << TRN_MEDITERRANEAN, TRN_ATTACHED, TRN_STONE, 15, 32, 1.6f,
     {0xd2c5a8, 0xc9bda4, 0xd8ceb6}, {0xd6ccb4}, DOOR_COLOURS, {0x5d656e, 0x4e545d}, WHITE,
     .finish = TRN_FINISH_ASHLAR, .roof_finish = TRN_FINISH_SEAMED,
     .bay = 2.7f, .storey = 3.2f, .ground_storey = 4.1f, .margin = 0.4f, .recess = 0.26f,
     .window = {1.2f, 0.5f, 0.3f, 2.6f, TRN_HOME_GLASS, 2, 3}, .door = {1.7f, 0.7f, 0, 2.7f, TRN_PANELLED_DOOR, 2, .arch = 0.3f},
     .mouldings = {&SURROUNDS, &ARCHITRAVES, &KEYSTONES, &HOODS, &FLOOR_BANDS},
     .cornice = 0.5f, .balcony = TRN_IRON_BALCONY,
     .features = HOMELY | SHOPPING | TRN_HAS_MANSARD | TRN_HAS_DORMERS | TRN_HAS_BRACKETS},
    // Art deco.
    {TOWERS, ANYWHERE, EITHER, TRN_STONE, 22, 1e4f, 1,
     {0xc2b396, 0xb5a48c, 0xa9856a, 0xbdb9ad}, {0xcfc4ab}, {0x39403c, 0x4a3d2e, 0x3c5a52}, FELT_COLOURS, 0x2f2c28, 0x4a4642,
     .finish = TRN_FINISH_ASHLAR, .base_finish = TRN_FINISH_ASHLAR, .roof_finish = TRN_FINISH_FELT,
     .bay = 2.4f, .storey = 3.4f, .ground_storey = 4.6f, .margin = 1, .recess = 0.14f,
     .window = {1.45f, 0.62f, 0.95f, 2.9f, TRN_OFFICE_GLASS, 2, 3}, .door = LOBBY_DOOR,
     .mouldings = {&SPANDRELS, &TRANSOM_PANELS, &STONE_PIERS, &STRING_COURSE},
     .cornice = 0.12f, .features = TRN_HAS_SHOPS | TRN_HAS_CANOPY | TRN_HAS_CISTERN},
    // Concrete panels.
    {BLOCKS, ANYWHERE, EITHER, TRN_CONCRETE, 12, 55, 0.5f,
     {0xb1aea5, 0xc0bbab, 0xa3a5a3}, {0x5c5a56}, {0xa9694a, 0x6f8f9c, 0xc2a45c, 0x7d9470}, FELT_COLOURS, WHITE,
     .finish = TRN_FINISH_CAST, .roof_finish = TRN_FINISH_FELT,
     .bay = 3.1f, .storey = 2.8f, .ground_storey = 3, .margin = 0.2f, .recess = 0.1f,
     .window = {1.9f, 0.65f, 0.9f, 2.35f, TRN_HOME_GLASS, 3, 1}, .door = LOBBY_DOOR, .door_every = 5,
     .mouldings = {&UPRIGHT_JOINTS, &LEVEL_JOINTS, &COLOURED_PANELS}, .features = TRN_HAS_CANOPY},
    // Ribbon windows.
    {TOWERS, ANYWHERE, EITHER, TRN_CONCRETE, 10, 130, 0.7f,
     {0xdcdad3, 0xc8c4b8, 0x9c9488, 0xb7a089}, {0xcfcdc6}, {0x34383c}, FELT_COLOURS, 0x34383c,
     .finish = TRN_FINISH_PANELS, .roof_finish = TRN_FINISH_FELT,
     .bay = 3, .storey = 3.4f, .ground_storey = 4, .margin = 0.35f, .recess = 0.14f,
     .window = {99, 1, 1.05f, 2.8f, TRN_OFFICE_GLASS, 2, 1}, .door = LOBBY_DOOR, .mirror = 0.18f,
     .mouldings = {&METAL_SILLS}, .features = TRN_HAS_SHOPS | TRN_HAS_CANOPY},
    // A curtain wall.
    {TOWERS, ANYWHERE, EITHER, TRN_CONCRETE, 26, 1e4f, 1.5f,
     {0x35505f, 0x2f4a48, 0x2c3442, 0x55707e, 0x4a4034}, {0x8d9296}, {0x34383c}, FELT_COLOURS, 0x7b8186,
     .finish = TRN_FINISH_PAINT, .roof_finish = TRN_FINISH_FELT,
     .bay = 1.8f, .storey = 3.7f, .ground_storey = 4.8f, .margin = 0.16f, .recess = 0.03f,
     .window = {99, 1, 0.45f, 3.3f, TRN_OFFICE_GLASS, 1, 1}, .door = LOBBY_DOOR, .mirror = 0.36f,
     .mouldings = {&METAL_SILLS, &MULLIONS}, .features = TRN_HAS_CANOPY},
    // Flats with balconies.
    {TOWERS, ANYWHERE, EITHER, TRN_CONCRETE, 11, 80, 0.9f,
     {0xd7d0c2, 0xcbb08e, 0xbd8b70, 0xb9bfbb}, {0xdedbd3}, {0xd9d6cd, 0x587582, 0xa85c3c, 0x55585a}, FELT_COLOURS, 0x4a4c4e,
     .finish = TRN_FINISH_STUCCO, .roof_finish = TRN_FINISH_FELT,
     .bay = 3.3f, .storey = 2.9f, .ground_storey = 3.7f, .margin = 0.4f, .recess = 0.16f,
     .window = {2, 0.64f, 0.25f, 2.4f, TRN_HOME_GLASS, 2, 1}, .door = LOBBY_DOOR,
     .mouldings = {&FLOOR_BANDS}, .balcony = TRN_PANEL_BALCONY, .features = SHOPPING | TRN_HAS_CANOPY},
    // A brick warehouse.
    {BLOCKS, MILD | COLD | WARM, EITHER, TRN_BRICK, 6, 26, 0.5f,
     {0x83493a, 0x70443a, 0x94694c}, {0xa59c8b}, {0x2e4438, 0x4a2a22, 0x2c3540}, FELT_COLOURS, 0x2b302e,
     .finish = TRN_FINISH_BRICK, .roof_finish = TRN_FINISH_FELT,
     .bay = 3.8f, .storey = 3.8f, .ground_storey = 4.1f, .margin = 0.3f, .recess = 0.24f,
     .window = {2.1f, 0.6f, 0.95f, 3.25f, TRN_OFFICE_GLASS, 5, 5, 0.16f},
     .door = {2.6f, 0.75f, 0, 3.3f, TRN_PLANK_DOOR, 2, .arch = 0.16f}, .door_every = 4,
     .mouldings = {&BRICK_PIERS, &SILLS, &KEYSTONES}, .cornice = 0.25f, .features = TRN_HAS_GUTTERS | TRN_HAS_CISTERN},
    // A barn.
    {HOUSES, MILD | COLD, TRN_DETACHED, TRN_WOOD, 0, 12, 0.12f,
     {0x7e3128, 0x6a6258, 0x4a3d33}, {0xd4cfc2}, {0x6f2b24, 0x4f463c}, {0x80868a, 0x7a4a35}, 0xd4cfc2,
     .finish = TRN_FINISH_BOARDS, .roof_finish = TRN_FINISH_CORRUGATED,
     .bay = 4, .storey = 4, .ground_storey = 4, .margin = 0.3f, .recess = 0.07f,
     .window = {0.8f, 0.3f, 1.7f, 2.5f, TRN_HOME_GLASS, 2, 2}, .door = {3, 0.85f, 0, 3.1f, TRN_PLANK_DOOR, 2},
     .mouldings = {&CASINGS, &HEAD_CASINGS, &WOODEN_SILLS, &CORNER_BOARDS},
     .roof = TRN_GABLE_ROOF, .pitch = 0.8f, .eaves = 0.4f, .features = TRN_IS_UNLIT},
    // A painted high street.
    {HOUSES | BLOCKS, MILD | COLD | WARM, TRN_ATTACHED, TRN_BRICK, 8, 22, 1.7f,
     {0xa9bcc0, 0xd9c27e, 0xc7907f, 0xa9b897, 0xe0d9c6}, {0xe0dccf}, DOOR_COLOURS, TILE_COLOURS, WHITE,
     .finish = TRN_FINISH_STUCCO, .roof_finish = TRN_FINISH_TILES,
     .bay = 2.6f, .storey = 3.1f, .ground_storey = 3.9f, .margin = 0.45f, .recess = 0.15f,
     .window = {1.1f, 0.5f, 0.8f, 2.5f, TRN_HOME_GLASS, 2, 2}, .door = FRONT_DOOR,
     .mouldings = {&SURROUNDS, &ARCHITRAVES, &SILLS, &HOODS, &APRONS, &STRING_COURSE, &QUOINS},
     .roof = TRN_GABLE_ROOF, .pitch = 0.8f, .eaves = 0.4f, .cornice = 0.3f,
     .features = HOMELY | SHOPPING | TRN_HAS_DORMERS},
    // A chalet.
    {HOUSES, 1 << TRN_ALPINE | 1 << TRN_BOREAL, EITHER, TRN_WOOD, 6.5f, 17, 2,
     {0x5f3f28, 0x7d5632, 0x4a3322}, {0x4a3322}, {0x3c5f3f, 0x8a2f27}, {0x55504a, 0x5c4638}, WHITE, 0xdedace,
     .finish = TRN_FINISH_BOARDS, .base_finish = TRN_FINISH_STUCCO, .roof_finish = TRN_FINISH_SLATES,
     .bay = 2.7f, .storey = 2.6f, .ground_storey = 2.8f, .margin = 0.4f, .recess = 0.12f,
     .window = {1, 0.42f, 0.9f, 2.1f, TRN_HOME_GLASS, 2, 3}, .door = COTTAGE_DOOR,
     .mouldings = {&PLANK_SHUTTERS, &FLOWER_BOXES, &PLATES}, .balcony = TRN_WOODEN_BALCONY,
     .roof = TRN_GABLE_ROOF, .pitch = 0.42f, .eaves = 1.1f, .features = HOMELY},
    // Whitewashed cubes.
    {HUTS | BLOCKS, DRY | 1 << TRN_MEDITERRANEAN, EITHER, TRN_BRICK, 0, 15, 1.2f,
     {0xe4e2db, 0xe1dccd, 0xdfdfdc}, {0xe4e2db}, {0x2a5c9c, 0x3f8294, 0x2f6b55}, {0xd2cec2}, 0x2a5c9c,
     .finish = TRN_FINISH_STUCCO, .roof_finish = TRN_FINISH_CAST,
     .bay = 3.1f, .storey = 2.9f, .ground_storey = 3, .margin = 0.5f, .recess = 0.26f,
     .window = {0.85f, 0.4f, 1, 2.2f, TRN_HOME_GLASS, 2, 2}, .door = {1.1f, 0.6f, 0, 2.35f, TRN_PLANK_DOOR, .arch = 0.35f},
     .mouldings = {&PLANK_SHUTTERS, &SILLS}, .roof = TRN_FLAT_ROOF, .features = SHOPPING},
    // A tenement with a fire escape.
    {BLOCKS, MILD | COLD, TRN_ATTACHED, TRN_BRICK, 12, 40, 1.3f,
     {0x7c4a3c, 0x8f5138, 0x6a4a3e, 0xa88a63}, {0xb3a58c, 0x6c5548}, DOOR_COLOURS, FELT_COLOURS, 0x33302c,
     .finish = TRN_FINISH_BRICK, .roof_finish = TRN_FINISH_FELT,
     .bay = 2.3f, .storey = 3.1f, .ground_storey = 3.9f, .margin = 0.4f, .recess = 0.17f,
     .window = {1.05f, 0.5f, 0.7f, 2.5f, TRN_HOME_GLASS, 1, 2}, .door = FRONT_DOOR, .door_every = 4,
     .mouldings = {&SILLS, &LINTELS, &HOODS, &STRING_COURSE}, .cornice = 0.65f, .balcony = TRN_FIRE_ESCAPE,
     .features = SHOPPING | TRN_HAS_CISTERN | TRN_HAS_BRACKETS},
    // A metal shed.
    {HOUSES | BLOCKS, ANYWHERE, TRN_DETACHED, TRN_METAL, 0, 14, 0.08f,
     {0x9aa0a2, 0x5f7a70, 0x587089, 0xb8b4a4}, {0x55595c}, {0xb4b7b6, 0x9c4a2c}, {0x8d9295, 0x6d7578}, 0x55595c,
     .finish = TRN_FINISH_CORRUGATED, .roof_finish = TRN_FINISH_CORRUGATED,
     .bay = 4.5f, .storey = 5, .ground_storey = 5, .margin = 0.3f, .recess = 0.08f,
     .window = {3, 0.7f, 3.1f, 4, TRN_OFFICE_GLASS, 4, 1}, .door = {3.4f, 0.8f, 0, 3.8f, TRN_ROLLER_DOOR}, .door_every = 3,
     .mouldings = {&METAL_SILLS}, .roof = TRN_GABLE_ROOF, .pitch = 0.25f, .eaves = 0.2f, .features = TRN_HAS_GUTTERS},
    // A thatched cottage.
    {HUTS, MILD | 1 << TRN_TROPICAL, TRN_DETACHED, TRN_WOOD, 0, 8.5f, 0.35f,
     {0xe2ddd0, 0xdcc3b0, 0xdfd0a8}, {0x3a2d22}, DOOR_COLOURS, {0x7d705a, 0x6a6152}, 0x3a2d22,
     .finish = TRN_FINISH_STUCCO, .roof_finish = TRN_FINISH_THATCH,
     .bay = 2.9f, .storey = 2.5f, .ground_storey = 2.7f, .margin = 0.5f, .recess = 0.22f,
     .window = {1.15f, 0.45f, 0.9f, 1.9f, TRN_HOME_GLASS, 4, 3}, .door = COTTAGE_DOOR,
     .mouldings = {&BEAMS, &FLOWER_BOXES}, .roof = TRN_HIP_ROOF, .pitch = 1.1f, .eaves = 0.5f, .features = TRN_HAS_CHIMNEYS},
    // A grid of concrete fins.
    {TOWERS, ANYWHERE, EITHER, TRN_CONCRETE, 20, 1e4f, 0.7f,
     {0x8f8c85, 0x6e6a63, 0x9d968a}, {0xb8b3a7, 0xd2cfc6}, {0x34383c}, FELT_COLOURS, 0x2c2a27,
     .finish = TRN_FINISH_CAST, .roof_finish = TRN_FINISH_FELT,
     .bay = 1.9f, .storey = 3.5f, .ground_storey = 4.6f, .margin = 0.5f, .recess = 0.08f,
     .window = {99, 0.84f, 0.7f, 3.05f, TRN_OFFICE_GLASS, 1, 1}, .door = LOBBY_DOOR, .mirror = 0.16f,
     .mouldings = {&FINS, &SLAB_EDGES}, .features = TRN_HAS_CANOPY},
    // A classical palazzo.
    {HOUSES | BLOCKS, MILD | WARM | DRY, TRN_ATTACHED, TRN_STONE, 13, 30, 0.7f,
     {0xc59a62, 0xb9785a, 0xcdbb98, 0xb7ab97}, {0xd9d1bd}, DOOR_COLOURS, PANTILE_COLOURS, WHITE, 0xb0a68f,
     .finish = TRN_FINISH_STUCCO, .base_finish = TRN_FINISH_ASHLAR, .roof_finish = TRN_FINISH_PANTILES,
     .bay = 3.2f, .storey = 3.8f, .ground_storey = 4.3f, .margin = 0.3f, .recess = 0.28f,
     .window = {1.3f, 0.45f, 0.85f, 3.1f, TRN_HOME_GLASS, 2, 4, 0.42f}, .door = {2, 0.7f, 0, 3.2f, TRN_PANELLED_DOOR, 2, .arch = 0.42f},
     .mouldings = {&PILASTERS, &SILLS, &KEYSTONES, &APRONS, &FLOOR_BANDS},
     .roof = TRN_HIP_ROOF, .pitch = 0.38f, .eaves = 0.8f, .cornice = 0.6f, .features = HOMELY | TRN_HAS_BRACKETS},
    // A suburban house of brick.
    {HOUSES, MILD | COLD | WARM, TRN_DETACHED, TRN_BRICK, 0, 11, 1.1f,
     {0x9c5c44, 0xb29a70, 0x875040, 0xa5765a}, {0xd8d4c8}, DOOR_COLOURS, {0x4f4a47, 0x6a4335, 0x7d4a36}, WHITE,
     .finish = TRN_FINISH_BRICK, .roof_finish = TRN_FINISH_PANTILES,
     .bay = 3.3f, .storey = 2.7f, .ground_storey = 2.8f, .margin = 0.35f, .recess = 0.1f,
     .window = {1.75f, 0.58f, 0.9f, 2.15f, TRN_HOME_GLASS, 3, 1}, .door = {1, 0.5f, 0, 2.15f, TRN_PANELLED_DOOR},
     .mouldings = {&SILLS}, .roof = TRN_HIP_ROOF, .pitch = 0.62f, .eaves = 0.5f, .features = HOMELY | TRN_HAS_CANOPY},

    [TRN_TANK_STYLE] = {.trims = {0x5c5f61, 0xb08a2a}, .finish = TRN_FINISH_PLATES},
    [TRN_SILO_STYLE] = {.trims = {0x5c5f61}, .roofs = {0xa9adb0, 0x8c9194}, .finish = TRN_FINISH_PLATES},
    [TRN_TENT_STYLE] = {.trims = {0x6b563c}, .finish = TRN_FINISH_STUCCO},
    [TRN_BIN_STYLE] = {.trims = {0x232425}, .finish = TRN_FINISH_PAINT},
};
// clang-format on
