// What the detail texture of each kind of ground is made of: a bed, things that are strewn over it, and a finish.
// Lengths are in the texture's pixels.
#ifndef TRN_SCENE_TEXTURES_RECIPES_H
#define TRN_SCENE_TEXTURES_RECIPES_H

#include "materials/materials.h"

// A colour by way of the material's own, so that it suits any: mixed by `share` with a hue of the same brightness, and
// then multiplied by `lightness`.
typedef struct {
    float lightness, share;
    uint32_t hue; // sRGB
} trn_tint;

typedef struct {
    trn_tint tint;
    float swell, lumps; // the heights of the broad and the medium noise
    int ripples;        // how many cross the texture
    float ripple_height;
    bool has_pools; // whether water stands in its hollows
    float drifts;   // the height of its sastrugi
} trn_bed_recipe;

// One order of the blocks into which a bed is broken.
typedef struct {
    bool is_bedded;    // whether they lie in courses
    int columns, rows; // how many cross the texture
    float step, tilt;  // the most that one stands out, and its greatest slope
    float bevel;       // the width of its worn edges
    float gap;         // half the width of a crack between two
    float openness;    // from 0 to 1: about the share of the joints that are such cracks
    float variety;     // of lightness
} trn_fracture_recipe;

typedef enum {
    TRN_ANGULAR, // a stone with flat faces
    TRN_ROUNDED, // a pebble or a clod
    TRN_POINTED, // a leaf, a blade or a twig
    TRN_STAIN,   // a ragged patch of colour
    TRN_CRACK,   // a wandering groove
    TRN_STICK    // as crooked as that, but round and lying on the bed
} trn_item_shape;

typedef struct {
    trn_item_shape shape;
    int count;
    float shortest, longest; // half lengths; the small are the commoner
    float width, thickness;  // as shares of the length
    float lift;              // the most that one lies above the bed
    trn_tint tint;
    float variety;    // of lightness, in powers of 2; the hue varies with it
    int in_a_tuft;    // how many spread from one root, or 0
    float patchiness; // from -1 to 1: how much they keep to the bed's hollows or to its rises
    float alignment;  // from 0 to 1: how nearly they all lie along the rows; if negative, down the columns
} trn_item_recipe;

typedef struct {
    float lumps, grit;         // the heights of the medium and the fine noise
    float mottling, speckling; // how much the medium and the fine noise vary the albedo
    float dirt;                // how much darker it is in crevices
    float steepness;           // a factor for the normal map's slopes
} trn_finish_recipe;

enum { TRN_MOST_ITEM_RECIPES = 6, TRN_FRACTURE_ORDERS = 4 };

typedef struct {
    float metres; // of the texture's side
    trn_bed_recipe bed;
    trn_item_recipe items[TRN_MOST_ITEM_RECIPES];
    trn_finish_recipe finish;
    trn_fracture_recipe fractures[TRN_FRACTURE_ORDERS];
} trn_detail_recipe;

extern const trn_detail_recipe trn_detail_recipes[TRN_GROUND_KINDS];
// Single stones on a level bed at a height of 0, to lay over other ground.
extern const trn_detail_recipe trn_loose_stones_recipe;
// The same with cushions of moss, sticks and a few stones, for the floor of a wood.
extern const trn_detail_recipe trn_moss_recipe;

#endif
