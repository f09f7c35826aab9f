// Buildings, streets and bridges.
#ifndef TRN_RENDER_TOWNS_TOWNS_H
#define TRN_RENDER_TOWNS_TOWNS_H

#include "render/shading/shading.h"
#include "render/solids/faces.h"

// Once for all frames, and then for each, after its camera is aimed.
trn_status trn_prepare_towns(trn_job *job, trn_renderer *renderer);
trn_status trn_update_towns(trn_job *job, trn_renderer *renderer, const trn_render_params *now, trn_shading *shading);
void trn_shape_built(const trn_prop_view *view, const trn_prop *prop, trn_face_sink *sink);

#endif
