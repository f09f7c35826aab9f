#ifndef TRN_GRID_RESAMPLE_H
#define TRN_GRID_RESAMPLE_H

#include "core/terrain.h"

typedef enum {
    TRN_RESAMPLE_BY_LAYER, // each layer by its own rule; see terrane(5)
    TRN_RESAMPLE_SOFT,     // without overshoot, as for masks
    TRN_RESAMPLE_NEAREST   // for classes
} trn_resample_kind;

// Covers the same ground with `width` by `height` cells. Voids stay voids and do not affect their neighbours.
trn_status trn_resample(trn_job *job, trn_source **source, int64_t width, int64_t height, trn_resample_kind kind);

// The cells of a result along one axis, in cells of the source, where cell 0 spans 0 to 1.
typedef struct {
    int64_t count;
    double start, step;
} trn_axis;

// The general form. The result may reach a little past the source, whose edge then goes on.
trn_status trn_resample_onto(trn_job *job, trn_source **source, trn_axis across, trn_axis down, trn_resample_kind kind);

#endif
