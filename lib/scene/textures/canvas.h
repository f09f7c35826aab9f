// A detail texture while it is drawn: a square that wraps round at its edges, with a height, a colour and a roughness
// for each pixel. All lengths, heights too, are in pixels.
#ifndef TRN_SCENE_TEXTURES_CANVAS_H
#define TRN_SCENE_TEXTURES_CANVAS_H

#include "scene/textures/recipes.h"
#include "simd/dispatch.h"

enum { TRN_DETAIL_SIDE = 512, TRN_DETAIL_PIXELS = TRN_DETAIL_SIDE * TRN_DETAIL_SIDE };
// The channels of a finished one. The first two have three each.
enum { TRN_DETAIL_ALBEDO = 0, TRN_DETAIL_NORMAL = 3, TRN_DETAIL_ROUGHNESS = 6, TRN_DETAIL_HEIGHT, TRN_DETAIL_CHANNELS };

typedef struct {
    // Noises that tile, mostly within ±1, and the same for every material.
    const float *broad, *medium, *fine;
    _Alignas(64) float height[TRN_DETAIL_PIXELS], colour[3][TRN_DETAIL_PIXELS], roughness[TRN_DETAIL_PIXELS];
    _Alignas(64) uint8_t codes[TRN_DETAIL_CHANNELS][TRN_DETAIL_PIXELS];
    int shift_x, shift_y; // of the noises for this material; the first is a whole number of vectors
} trn_canvas;

static inline int trn_canvas_index(int x, int y) {
    return (y & (TRN_DETAIL_SIDE - 1)) * TRN_DETAIL_SIDE + (x & (TRN_DETAIL_SIDE - 1));
}
static inline int trn_noise_index(const trn_canvas *canvas, int x, int y) {
    return trn_canvas_index(x + canvas->shift_x, y + canvas->shift_y);
}

enum { TRN_STONE_SIDES = 6 };

// One stone, leaf or the like.
typedef struct {
    trn_item_shape shape;
    float x, y, along[2];            // its middle, and the unit vector of its length
    float length, width;             // halves of them
    float base, thickness, tilt[2];  // the last is the top's rise from the middle to the end and to the side
    float bend;                      // how far its ends lie to the side, in widths
    float sides[TRN_STONE_SIDES][2]; // a stone is where the product of each with the place in it is below 1
    float colour[3], roughness;
} trn_item;

typedef struct {
    float height, colour[3];
    float spread; // the mean distance of the heights from their mean
} trn_detail_means;

typedef struct {
    void (*lay_bed)(const trn_bed_recipe *bed, const float colour[3], uint32_t key, trn_canvas *canvas);
    void (*fracture)(const trn_fracture_recipe *orders, uint32_t key, trn_canvas *canvas);
    void (*draw_item)(const trn_item *item, trn_canvas *canvas);
    // Roughens and mottles all that was drawn.
    void (*finish)(const trn_finish_recipe *finish, trn_canvas *canvas);
    // Each of these two overwrites the roughness. The second sets the codes, so that their means are the material's.
    trn_detail_means (*measure)(trn_canvas *canvas);
    void (*encode)(const trn_finish_recipe *finish, const trn_material *material, bool green_down, trn_canvas *canvas);
} trn_canvas_kernels;

TRN_DECLARE_KERNELS(trn_canvas_kernels);

#endif
