// Valleys and gullies by running water, at every scale from `scale` down to the cell.
#ifndef TRN_ERODE_VALLEYS_H
#define TRN_ERODE_VALLEYS_H

#include "erode/cascade.h"

enum { TRN_VALLEYS_REVISION = 1 };

typedef struct {
    double strength, scale, detail, sediment, width, repose;
} trn_valley_params;

extern const trn_param trn_valley_param_table[];

trn_status trn_valley_model(trn_job *job, const trn_valley_params *params, const trn_header *header, uint64_t seed,
                            trn_edge edge, const trn_cascade_model **model);

#endif
