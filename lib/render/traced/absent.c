// What a build without Embree has in place of the rest of this folder.
#include "render/traced/traced.h"

trn_status trn_check_tracing(trn_job *job, const trn_view_params *params) {
    (void)params;
    return trn_fail(job, "quality=traced needs Embree, and Terrane was built without it; install Embree and build "
                         "again, or use quality=best");
}

trn_status trn_trace_view(trn_job *job, const trn_shading *shading, const trn_prop_view *view,
                          const trn_props *const *sets, int set_count, const trn_view_params *params,
                          const trn_film *film) {
    (void)shading, (void)view, (void)sets, (void)set_count, (void)film;
    return trn_check_tracing(job, params);
}
