// Props in a fire: their timing, the shapes of burnt solids, and their flames.
#ifndef TRN_RENDER_BURNING_BURNING_H
#define TRN_RENDER_BURNING_BURNING_H

#include "render/flames/sources.h"
#include "render/shading/shading.h"
#include "render/solids/faces.h"

// Once for all frames, after the props are made and the shot is planned.
trn_status trn_prepare_burning(trn_job *job, trn_renderer *renderer);
// First in each frame. Lets the fire's time run with the clock, and has rain and snow dim the fire and stop it.
void trn_time_fire(trn_renderer *renderer, int64_t frame, trn_look_params *now);

void trn_time_burning(const trn_heightfield *scene, trn_prop *prop);

typedef struct {
    // 1 where the fire takes the ground, and 0 on its islands. `blur` is the width of a sample in metres.
    float (*share_that_burns)(const trn_shading *shading, const float at[2], float blur);
} trn_scar_kernels;

TRN_DECLARE_KERNELS(trn_scar_kernels);

typedef void trn_shaper(const trn_prop_view *view, const trn_prop *prop, trn_face_sink *sink);
// The faces of a solid that has caught fire, from those that `unburnt` gives it.
void trn_shape_burnt(const trn_prop_view *view, const trn_prop *prop, trn_shaper *unburnt, trn_face_sink *sink);

trn_status trn_list_prop_flames(trn_job *job, const trn_props *props, const trn_prop_view *view,
                                trn_flame_sources *list);

#endif
