// Plants made ready to draw. Lengths are metres.
#ifndef TRN_RENDER_PLANTS_PREPARED_H
#define TRN_RENDER_PLANTS_PREPARED_H

#include "render/plants/canopy.h"
#include "scene/foliage/leaf_cards.h"
#include "scene/foliage/rig.h"

// The model of a square patch of the grass that grows by itself near the camera. Its radius is half its side, its
// length how far its blades may reach, and `shed` the share of them that it lacks.
enum { TRN_SWARD = TRN_MOST_PLANT_MODELS };
// Ground is less grassy by so much of the square of the canopy's cover.
#define TRN_SWARD_SHADING 0.45f

// How a leaf takes the light, in the lowest two bits of the sky's share of a sample.
enum { TRN_NEEDLE_FINISH, TRN_THIN_FINISH, TRN_GLOSSY_FINISH, TRN_GRASS_FINISH, TRN_FINISH_SHIFT = 24 };

// The planes of a layout's leaves. The last three hold words: a normal and the sky's share as a sample's; the square
// roots of a colour, or 0, and then a tint in 128ths; and the leaf's number in the model above its limb's number + 1.
enum { TRN_AT = 0, TRN_ALONG = 3, TRN_ACROSS = 6, TRN_NORMAL_WORD = 9, TRN_COLOUR_WORD, TRN_NUMBERS, TRN_LEAF_PLANES };

// So many of the first leaves are also listed in the model's order, for plants that are far away.
enum { TRN_FAR_LEAVES = 1280 };

// A shoot is not flat, so its card is drawn turned toward the eye, and smaller to make up for that. One whose true
// cosine to the line of sight is c has that of c · (1 + TRN_SHOOT_DEPTH) / (c + TRN_SHOOT_DEPTH).
#define TRN_SHOOT_DEPTH 0.35f
#define TRN_SHOOT_SIZE 0.87f

// What one bone carries, each in the model's order.
typedef struct {
    float centre[3], radius;
    int32_t first_leaf, leaf_end, first_limb, limb_end;
} trn_clump;

// How the pattern of bark lies on a limb.
typedef struct {
    float side[3], repeats;
    uint32_t colour; // square roots, or 0
} trn_limb_cover;

// A model's parts in the order of its bones, and its measures from afar.
typedef struct {
    const trn_model *model;
    const trn_leaf_card *card;
    trn_rig rig;
    trn_clump clumps[TRN_MOST_BONES], far;
    float *leaves[TRN_LEAF_PLANES];
    uint16_t *limb_order;
    trn_limb_cover *covers;
    float leaf_reach;                      // the longest half axis
    bool has_shoots;                       // and not single blades
    bool has_fronds;                       // long leaves on ribs and a bare trunk, which show even from afar
    float leaf_aspect;                     // the mean of length over width
    float own_share;                       // of its leaves' area that has the instance's colour
    float leaf_areas[2];                   // that a leaf hides on average, from the side and from above
    float covered[2];                      // that the whole crown hides, likewise
    float twig_area, stem_area;            // that all thin limbs hide, and the thick ones
    float middle, half_width, half_height; // of the box that has the crown's spread
    float widest;                          // how far it reaches from its axis, in its radii
    float taper; // the share by which the crown's upper half is narrower than that, and its lower half wider
    float sky;   // the mean share of it that the outer leaves get
    uint32_t twig_colour;
    int finish;
} trn_plant_layout;

// Allocates it. trn_lay_out_plant then fills it, on any thread.
trn_status trn_new_plant_layout(trn_job *job, const trn_model *model, const trn_leaf_card *card,
                                trn_plant_layout **layout);
void trn_lay_out_plant(trn_plant_layout *layout);
// For layout.c, once the leaves are sorted.
void trn_measure_plant(trn_plant_layout *layout);

// About 1 - exp(-depth): the share that things hide which are strewn at random, and whose areas add up to `depth`.
static inline float trn_share_hidden(float depth) {
    return 1 - 1 / (1 + depth + 0.5f * depth * depth);
}

typedef struct trn_foliage {
    trn_plant_layout *layouts[TRN_MOST_PLANT_MODELS];
    trn_leaf_card *cards[TRN_LEAF_SHAPES];
    trn_leaf_card bare_card;
    trn_gusts gusts;
    bool has_blades;        // without them the grassy ground shows no gusts either
    const trn_props *props; // all of the scene's

    // The rest is of one frame.
    trn_breeze breeze;
    trn_canopy canopy;
    float haze;        // between the trunks around the camera, from 0 to 1
    float sward_reach; // from the camera; 0 without blades
    float sward_share; // of its blades, which falling snow leaves
    const struct trn_streets *streets;
} trn_foliage;

// The pattern of bark is a metre wide. It goes around a limb in whole twelfths, so that a cactus has whole ribs.
enum { TRN_BARK_RIBS = 12 };
static inline float trn_bark_repeats(float radius) {
    return floorf(2 * (float)TRN_PI * radius * TRN_BARK_RIBS + 1) / TRN_BARK_RIBS;
}

#endif
