// Where the vertices of the terrain's mesh lie, for *.simd.c.
#ifndef TRN_RENDER_RASTER_VERTICES_H
#define TRN_RENDER_RASTER_VERTICES_H

#include "render/raster/raster.h"
#include "simd/simd.h"

void trn_place_vertices(const trn_heightfield *scene, const trn_camera *camera, const trn_chunk *chunk,
                        trn_chunk_vertices *vertices) TRN_PER_ISA(trn_place_vertices);

#endif
