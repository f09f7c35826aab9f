// What the surfaces of a town are covered with. Most are courses of units, such as bricks, boards or tiles, so one
// table describes them all for the renderer and for the pictures of exports. Lengths are metres.
#ifndef TRN_SCENE_TOWNS_FINISHES_H
#define TRN_SCENE_TOWNS_FINISHES_H

#define TRN_FINISH_NAMES                                                                                          \
    "paint|stucco|brick|rubble|ashlar|clapboard|boards|logs|panels|cast|corrugated|tiles|pantiles|slates|seamed|" \
    "thatch|felt|stripes|plates|louvres|hedge|flags|setts|timber"
enum {
    TRN_FINISH_PAINT,
    TRN_FINISH_STUCCO,
    TRN_FINISH_BRICK,
    TRN_FINISH_RUBBLE,
    TRN_FINISH_ASHLAR,
    TRN_FINISH_CLAPBOARD,
    TRN_FINISH_BOARDS,
    TRN_FINISH_LOGS,
    TRN_FINISH_PANELS,
    TRN_FINISH_CAST,
    TRN_FINISH_CORRUGATED,
    TRN_FINISH_TILES,
    TRN_FINISH_PANTILES,
    TRN_FINISH_SLATES,
    TRN_FINISH_SEAMED,
    TRN_FINISH_THATCH,
    TRN_FINISH_FELT,
    TRN_FINISH_STRIPES,
    TRN_FINISH_PLATES,
    TRN_FINISH_LOUVRES,
    TRN_FINISH_HEDGE,
    TRN_FINISH_FLAGS,
    TRN_FINISH_SETTS,
    TRN_FINISH_TIMBER,
    TRN_FINISH_COUNT
};

typedef struct {
    float unit[2];   // its width and height, or 0 where it has no units
    float stagger;   // the share of a width by which each course is shifted
    float joints[2]; // the widths of upright and of level joints
    float mortar;    // the linear gray of the joints; at 0 they are dark gaps
    float variety;   // by how much of their brightness units differ
    float lap;       // how deep a shadow each course throws on the one below
    float bulge[2];  // the slope at a unit's edges, across and up
    float warp;      // by how much of a unit the joints wander
    float stains, grain;
    float fibre; // how many times longer than wide the grain is: upright above 1, and level below
    float shine;
} trn_finish;

extern const trn_finish trn_finishes[TRN_FINISH_COUNT];

#endif
