// A plant as it is posed at a moment, listed as limbs and leaves for what does not rasterise it. Positions are metres
// east, south and up from its foot, and words are those of a tile's samples.
#ifndef TRN_RENDER_PLANTS_PARTS_H
#define TRN_RENDER_PLANTS_PARTS_H

#include "render/props/props.h"

// A cone with round ends.
typedef struct {
    float ends[2][3], radii[2];
    float side[3];           // at a right angle to it, where the pattern of its bark starts
    float distance, repeats; // metres of bark before its first end, and how often the pattern goes around it
    float sky;               // the share of it that reaches the limb
    uint32_t colour;
    uint8_t bark;
    bool is_cut; // whether its first end is flat, as at a cut or inside the end of the limb before it
} trn_posed_limb;

// The rectangle at + u · along + v · across, with u and v from -1 to 1.
typedef struct {
    float at[3], along[3], across[3];
    uint32_t colour, normal;
    const uint32_t *card; // its picture, or NULL if it is opaque all over
} trn_posed_leaf;

// The caller gives room for TRN_MOST_LIMBS and TRN_MOST_LEAVES.
typedef struct {
    trn_posed_limb *limbs;
    trn_posed_leaf *leaves;
    int limb_count, leaf_count;
} trn_plant_parts;

typedef struct {
    // For any prop whose form has a model. `scale` is in samples to a metre, and INFINITY lists it in full. The view's
    // camera plays no part.
    void (*list)(const trn_prop_view *view, const trn_prop *prop, float scale, trn_plant_parts *parts);
    // How far the wind moves its top east and south, as it does for a plant that is too far away to show its bending.
    void (*find_lean)(const trn_prop_view *view, const trn_prop *prop, float lean[2]);
    // The words of colour and normal at a place on a leaf. Returns whether the leaf is there, and not cut away.
    bool (*paint_leaf)(const trn_posed_leaf *leaf, float u, float v, uint32_t words[2]);
    // The word of details at a point on a limb.
    uint32_t (*bark_details)(const trn_posed_limb *limb, const float point[3]);
} trn_plant_part_kernels;

TRN_DECLARE_KERNELS(trn_plant_part_kernels);

#endif
