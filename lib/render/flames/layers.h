// The light that the slices of one tile have gathered so far, from the front to the back, for *.simd.c.
#ifndef TRN_RENDER_FLAMES_LAYERS_H
#define TRN_RENDER_FLAMES_LAYERS_H

#include "render/flames/slice.h"

// Rows have room for a vector that starts at their last pixel, and for the doubling of one.
enum { LAYER_PITCH = TRN_BLOB_TILE_W + 3 * TRN_MAX_LANES, LAYER_PIXELS = LAYER_PITCH * (TRN_BLOB_TILE_H + 1) };

// A tile has this many blocks a side.
enum { BLOCKS = 8, BLOCK_W = TRN_BLOB_TILE_W / BLOCKS, BLOCK_H = TRN_BLOB_TILE_H / BLOCKS };

typedef struct {
    trn_rect rect;                                 // in the picture
    float distant_light, land_light[LAYER_PIXELS]; // the luminances that flames make up for
    float light[3][LAYER_PIXELS];
    float clear[LAYER_PIXELS];          // the share of what lies behind that still shows
    float weighted_depth[LAYER_PIXELS]; // of all that has been gathered, times what it hides
    float surface[LAYER_PIXELS];        // the depth of what the film shows
    float farthest[BLOCKS * BLOCKS];    // in each block, the greatest depth at which anything more could show
    bool has_streaks;
    float streaks[2][LAYER_PIXELS];               // two fine noises, from -1 to 1
    float rows[SLICE_CHANNELS + 1][LAYER_PIXELS]; // a slice's rows of nodes, widened to pixels; and a spare
} layers;

void trn_begin_layers(const trn_flames *flames, const trn_film *film, trn_rect rect, layers *tile)
    TRN_PER_ISA(trn_begin_layers);
// `pixels` are those between the slice's nodes, in the tile.
void trn_add_slice(layers *tile, const slice *own, bool is_smoke, trn_rect pixels, int stride)
    TRN_PER_ISA(trn_add_slice);
void trn_find_farthest(layers *tile) TRN_PER_ISA(trn_find_farthest);
void trn_end_layers(const trn_flames *flames, layers *tile, const trn_film *film, const trn_glare *glare)
    TRN_PER_ISA(trn_end_layers);

#endif
