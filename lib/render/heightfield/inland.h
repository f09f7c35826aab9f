// Lakes and rivers as they are drawn from near by. Each wet cell, and each dry one within two cells of it, has the
// water's level and a word of fields. All other words are 0.
//
// The waterline is a contour of the cubic B-spline through the cells' shares of water. It is smooth at any size of
// cell, and a stream that runs across the grid diagonally stays in one piece.
#ifndef TRN_RENDER_HEIGHTFIELD_INLAND_H
#define TRN_RENDER_HEIGHTFIELD_INLAND_H

#include "render/heightfield/heightfield.h"

// Where each field starts in the word, and its bits. The depth is stored as its square root.
enum { TRN_SHARE_AT = 0, TRN_DEPTH_AT = 7, TRN_FLOW_AT = 14, TRN_RAPIDS_AT = 26, TRN_FINE_BITS = 7, TRN_FLOW_BITS = 6 };

// The greatest depth in metres and speed in m/s that the fields hold. The middle code of the flow is still water.
#define TRN_DEEPEST_INLAND 16.0f
#define TRN_FLOW_STEP 0.125f
enum { TRN_STILL_CODE = 1 << (TRN_FLOW_BITS - 1) };

// A river starts to break at the first slope, and is all white where it is steeper by the second. The field of rapids
// is the root of the share of that.
#define TRN_RIFFLE_SLOPE 0.015f
#define TRN_FALL_SLOPE 1.2f

// The colour of deep fresh water, and how many times a metre of it halves the light from the bed.
static const float TRN_DEEP_FRESH_WATER[3] = {0.008f, 0.04f, 0.055f}, TRN_FRESH_ABSORPTION[3] = {3.2f, 1.7f, 1.3f};

// The share at the waterline, and those between which the ground comes down to the water's level.
#define TRN_WATERLINE 0.33f
#define TRN_BANK_TOP 0.04f
#define TRN_BANK_FOOT 0.3f

// The weights of four evenly spaced values in a cubic B-spline, `t` of the way from the second to the third. It serves
// floats and vectors.
#define TRN_SPLINE_WEIGHTS(t)                                                                    \
    {                                                                                            \
        (1 - (t)) * (1 - (t)) * (1 - (t)) * (1.0f / 6), 2.0f / 3 - (t) * (t) * (1 - 0.5f * (t)), \
            2.0f / 3 - (1 - (t)) * (1 - (t)) * (0.5f + 0.5f * (t)), (t) * (t) * (t) * (1.0f / 6) \
    }

// Fills the scene's planes `levels` and `inland`, if the terrain has a layer of depths with any water in it.
trn_status trn_add_inland_water(trn_job *job, const trn_header *header, const trn_raster *cells,
                                trn_heightfield *scene);

#endif
