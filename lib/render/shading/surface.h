// From what a sample shows to its surface, for *.simd.c.
#ifndef TRN_RENDER_SHADING_SURFACE_H
#define TRN_RENDER_SHADING_SURFACE_H

#include "render/water/shade.h"

// Places in the picture, in samples, with what the tile holds there.
typedef struct {
    vf x, y, nearness;
    prop_words words;
    float width;
} points;

// What rays meet. The ground's surface is that of whatever lies on top.
typedef struct {
    ground ground;
    water water;
} hit;

void trn_reconstruct_ray(const trn_shading *s, const points *p, ray *r) TRN_PER_ISA(trn_reconstruct_ray);
void trn_find_surface(const trn_shading *s, const all_mips *mips, const prop_words *words, ray *r, hit *found)
    TRN_PER_ISA(trn_find_surface);

#endif
