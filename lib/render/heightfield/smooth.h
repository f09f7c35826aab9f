// The ground and its inland water between the cells' centres, for *.simd.c. Places are counted in cells.
#ifndef TRN_RENDER_HEIGHTFIELD_SMOOTH_H
#define TRN_RENDER_HEIGHTFIELD_SMOOTH_H

#include "render/heightfield/inland.h"
#include "render/heightfield/texels.h"

// For a place on the map.
V_INLINE void find_finest_texels(const trn_mip *finest, vf column, vf row, texel_spot *spot) {
    vi left = v_to_int(column), top = v_to_int(row);
    vi_store(spot->upper, top * finest->stride + left);
    vi_store(spot->lower, (top + 1) * finest->stride + left);
    spot->across = column - v_to_float(left);
    spot->down = row - v_to_float(top);
}

// All is 0 where there is no lake or river near.
typedef struct {
    vf share; // which is TRN_WATERLINE at the waterline
    vf level;
    vf depth;   // in metres, away from the banks
    vf flow[2]; // m/s east and south
    vf rapids;  // from 0 to 1, where it falls
} inland_water;

// Field by field, which is several times quicker than the string instruction that gcc clears a struct with.
V_INLINE void clear_inland_water(inland_water *own) {
    own->share = own->level = own->depth = own->flow[0] = own->flow[1] = own->rapids = v_all(0);
}

// It only looks at the lanes of `wanted`, and returns whether there is water near any of them.
bool trn_find_inland_water(const trn_heightfield *scene, vf column, vf row, vi wanted, inland_water *found)
    TRN_PER_ISA(trn_find_inland_water);

// Without the water's effect on it. `rises` gets about how much it climbs in a cell, east and south.
vf trn_smooth_heights(const trn_heightfield *scene, vf column, vf row, vf rises[2]) TRN_PER_ISA(trn_smooth_heights);

// The depth of the water over its bed, which is negative on the banks.
V_INLINE vf inland_depth(const inland_water *own, vf share) {
    return v_max(own->depth, v_all(0.12f)) * v_min((share - TRN_WATERLINE) * (1 / 0.3f), v_all(1));
}

#endif
