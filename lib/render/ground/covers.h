// The ground from near by, for ground.simd.c.
#ifndef TRN_RENDER_GROUND_COVERS_H
#define TRN_RENDER_GROUND_COVERS_H

#include "render/ground/shade.h"

// What the cells and the water say of the ground there, besides what `ground` holds.
typedef struct {
    vf at[3];
    vf shift[2]; // by which the planes were read, in metres east and south
    vf shown;    // from 0 to 1: how far detail is wanted
    vf gravel;   // the share of the ground that a bank's gravel takes
    vf washed;   // from 0 to 1: how far waves have smoothed the sand
} cover_site;

typedef struct {
    unsigned kinds; // a bit for each that any sample has
    vf shares[TRN_GROUND_KINDS];
    vf blend[3]; // the usual colours of the kinds, by their shares
} mixture;

void trn_find_mixture(const trn_shading *s, const cover_site *site, const ground *g, mixture *mix)
    TRN_PER_ISA(trn_find_mixture);

// In the middle distance, gives the edges of snow the sharpness that large cells lack.
void trn_sharpen_snow(const trn_shading *s, const ray *r, const cover_site *site, ground *g)
    TRN_PER_ISA(trn_sharpen_snow);

// Gives each sample to a kind of ground, and adds that kind's relief, colours and shadows.
void trn_add_covers(const trn_shading *s, const ray *r, const cover_site *site, ground *g) TRN_PER_ISA(trn_add_covers);

// The last step of that. `rock` is the share that rock has won, and `width` that of a sample on the ground.
void trn_add_grain(const trn_shading *s, const ray *r, const cover_site *site, vf rock, vf width, ground *g)
    TRN_PER_ISA(trn_add_grain);

#endif
