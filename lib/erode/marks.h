// What every erosion model hands back: the new height, and the layers wear, deposit and flow.
#ifndef TRN_ERODE_MARKS_H
#define TRN_ERODE_MARKS_H

#include "grid/mask.h"
#include "simd/dispatch.h"

// What a model is asked to do, apart from its own parameters.
typedef struct {
    trn_source *input;
    trn_rect window; // the part of the input to produce
    uint64_t seed;
    const trn_mask *mask;       // or NULL
    trn_varying hardness, rain; // from 0 to 1, and as a factor, for the models that take them
    bool height_only;           // lets a model spare the memory of the other layers
} trn_erosion;

typedef struct {
    trn_header from, to;
    int wear, deposit, flow; // layers of `to`; flow is -1 for a model without water
    const trn_mask *mask;
    bool keeps_shore; // water stops at the sea, and so moves no coast
    float share;      // of the change that is kept
    int64_t clamped;
} trn_marker;

// A run of cells after erosion.
typedef struct {
    int64_t x, y, count; // in cells of the input
    const float *height;
    const float *soil;   // loose material that lies there now, m; NULL if only the height tells
    const float *flow;   // drained area, m²; NULL without water
    const float *uplift; // by which the ground rose meanwhile, m; or NULL
} trn_eroded_run;

// Sets up the marker. `to` describes the whole input after erosion.
trn_status trn_marker_begin(trn_job *job, const trn_erosion *erosion, bool has_flow, trn_marker *marker);
// Writes a run into `output`, which like `input` has the input's coordinates and already holds its layers. Safe on
// any thread.
void trn_mark_run(const trn_job *job, trn_marker *marker, const trn_raster *input, const trn_eroded_run *run,
                  const trn_raster *output);

// Warns of heights that were clamped since the last report.
void trn_marker_report(trn_job *job, trn_marker *marker);

enum { TRN_MARK_RUN = 512 };

typedef struct {
    _Alignas(64) float height[TRN_MARK_RUN], wear[TRN_MARK_RUN], deposit[TRN_MARK_RUN], flow[TRN_MARK_RUN],
        mask[TRN_MARK_RUN];
} trn_marks;

typedef struct {
    // Turns the marks from before erosion into those after it. Ground below `sea` stays, and land stays above `shore`.
    void (*update)(trn_marks *marks, const trn_eroded_run *run, float share, float sea, float shore);
} trn_mark_kernels;

TRN_DECLARE_KERNELS(trn_mark_kernels);

#endif
