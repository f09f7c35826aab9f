// The surface of the land around the map, for *.simd.c.
#ifndef TRN_RENDER_SURROUND_SHADE_H
#define TRN_RENDER_SURROUND_SHADE_H

#include "render/ground/shade.h"

// Replaces what was read from the scene's planes, in the lanes beyond the map's edge. `shift` moves the place that is
// read, in metres east and south.
void trn_read_surround(const trn_shading *s, const ray *r, const vf shift[2], ground *g) TRN_PER_ISA(trn_read_surround);

#endif
