// The pictures on models. Each pattern is drawn once, and can then be shown in any colour.
#ifndef TRN_SCENE_MODELS_PATTERNS_H
#define TRN_SCENE_MODELS_PATTERNS_H

#include "core/terrain.h"
#include "scene/towns/styles.h"

// A spray is cut out, and its stalk is at the bottom. A facade is one bay wide and one storey high. All but the
// sprays, the end grain, doors and windows tile.
#define TRN_PATTERN_NAMES "leaves|needles|blades|bark|ribs|wood|stone"
enum { TRN_MOST_PANES = 5 };
typedef enum {
    TRN_LEAF_SPRAY,
    TRN_NEEDLE_SPRAY,
    TRN_NO_PATTERN,
    TRN_BARK_PATTERN,
    TRN_RIB_PATTERN,
    TRN_END_GRAIN,
    TRN_STONE_PATTERN,
    // The rest are those of buildings: a door, each finish, each count of panes across and up, and each style.
    TRN_DOOR_PATTERN,
    TRN_FINISH_PATTERNS,
    TRN_WINDOW_PATTERNS = TRN_FINISH_PATTERNS + TRN_FINISH_COUNT,
    TRN_FACADE_PATTERNS = TRN_WINDOW_PATTERNS + TRN_MOST_PANES * TRN_MOST_PANES,
    TRN_PATTERN_COUNT = TRN_FACADE_PATTERNS + TRN_FACADE_STYLES
} trn_pattern;

enum { TRN_PATTERN_SIDE = 256, TRN_BUILDING_PATTERN_SIDE = 128 };
// The length of a limb after which its bark repeats.
#define TRN_BARK_METRES 1.2f

// In sRGB from 0 to 1, its colour is `tint` times the material's, plus `fixed`.
typedef struct {
    float tint, fixed[3], opacity;
} trn_texel;

static inline bool trn_is_spray(trn_pattern pattern) {
    return pattern <= TRN_NEEDLE_SPRAY;
}

static inline bool trn_is_building_pattern(trn_pattern pattern) {
    return pattern >= TRN_DOOR_PATTERN;
}

static inline trn_pattern trn_finish_pattern(int finish) {
    return (trn_pattern)(TRN_FINISH_PATTERNS + finish);
}

static inline trn_pattern trn_facade_pattern(int style) {
    return (trn_pattern)(TRN_FACADE_PATTERNS + style);
}

trn_pattern trn_opening_pattern(const trn_opening *opening);
trn_word trn_building_pattern_name(trn_pattern pattern);
// The width and height after which a finish's pattern repeats.
void trn_finish_repeat(int finish, float metres[2]);

// Both are from -1 to 1, and tile. The first has so many features across and down.
float trn_tiling_noise(int seed, float u, float v, int across, int down);
float trn_mottling(int seed, float u, float v);

// Each fills a square of zeroed texels.
void trn_draw_spray(trn_pattern pattern, trn_texel *texels);
void trn_draw_pattern(trn_pattern pattern, trn_texel *texels);
void trn_draw_building_pattern(trn_pattern pattern, trn_texel *texels);

#endif
