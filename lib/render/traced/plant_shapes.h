// The limbs and leaves of one posed plant as a scene of Embree's, which many plants may share.
#ifndef TRN_RENDER_TRACED_PLANT_SHAPES_H
#define TRN_RENDER_TRACED_PLANT_SHAPES_H

#include "render/traced/geometry.h"

// The numbers of a shape's geometries.
enum { TRN_SHAPE_LEAVES, TRN_SHAPE_LIMBS };

// Positions are metres from its foot.
typedef struct trn_plant_shape {
    RTCScene scene;                 // NULL if there is nothing to it
    struct trn_plant_shape *coarse; // for scattered light; itself if it is that already, or NULL to leave it out
    struct RTCBounds bounds;        // of both
    const trn_plant_part_kernels *kernels;
    trn_prop prop; // that it was made of
    trn_plant_parts parts;
} trn_plant_shape;

// What making shapes needs.
typedef struct {
    trn_embree *embree;
    trn_plant_parts room;
    uint32_t *counting; // 0, 1, 2 and so on, for the corners of leaves
    int64_t leaf_count; // in all shapes so far
} trn_shape_maker;

trn_status trn_start_shapes(trn_job *job, trn_embree *embree, trn_shape_maker *maker);
// `scale` is in samples to a metre.
trn_status trn_make_plant_shape(trn_job *job, trn_shape_maker *maker, const trn_prop_view *view, const trn_prop *prop,
                                float scale, trn_plant_shape **shape);

#endif
