// The layouts of a scene's buildings, and what the details word of their faces holds.
#ifndef TRN_RENDER_TOWNS_BUILDINGS_H
#define TRN_RENDER_TOWNS_BUILDINGS_H

#include "render/props/prop.h"
#include "scene/towns/building.h"

// After the material come a face's role, and then either the number of its wall, or its finish and 7 bits each of red
// and green and 6 of blue, in sRGB. A face with none of these is an impostor, and has its prop's colour.
enum { TRN_ROLE_SHIFT = 4, TRN_WALL_SHIFT = 7, TRN_COAT_SHIFT = 7, TRN_COLOUR_SHIFT = 12 };

enum { TRN_SIGNS = 16, TRN_SIGN_COLUMNS = 64, TRN_SIGN_ROWS = 7 };

// A word in dots, with blank columns around it. Each column has its top row in bit 1.
typedef struct {
    int width;
    uint32_t columns[TRN_SIGN_COLUMNS];
} trn_sign;

typedef struct trn_buildings {
    trn_building_list list;
    trn_building *layouts;      // one for each of the list
    trn_instance_list fixtures; // whose species is their trn_fixture
    trn_sign signs[TRN_SIGNS];
    uint8_t srgb_of_root[256]; // for the colours of props
} trn_buildings;

enum { TRN_MOST_BUILDINGS = 1 << 24 };

// A building's prop holds its number in its model and its tree form.
static inline const trn_building *trn_layout_of(const trn_buildings *buildings, const trn_prop *prop) {
    return &buildings->layouts[prop->model | prop->tree_form << 16];
}

// Whether its lights are on at night.
static inline bool trn_is_shop_open(uint32_t shop_key) {
    return (shop_key >> 16) % 6 != 0;
}

#endif
