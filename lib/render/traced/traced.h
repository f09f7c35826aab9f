// Path tracing of a view, in place of rasterising and lighting it.
#ifndef TRN_RENDER_TRACED_TRACED_H
#define TRN_RENDER_TRACED_TRACED_H

#include "render/shading/shading.h"

// Fails if a library that tracing needs is missing.
trn_status trn_check_tracing(trn_job *job, const trn_view_params *params);

// Fills the film's light and nearness. `sets` are the scene's props, and then any others that are plants.
trn_status trn_trace_view(trn_job *job, const trn_shading *shading, const trn_prop_view *view,
                          const trn_props *const *sets, int set_count, const trn_view_params *params,
                          const trn_film *film);

#endif
