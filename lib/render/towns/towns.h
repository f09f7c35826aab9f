// Buildings, streets and bridges.
#ifndef TRN_RENDER_TOWNS_TOWNS_H
#define TRN_RENDER_TOWNS_TOWNS_H

#include "render/shading/shading.h"
#include "render/solids/faces.h"

// Before the heightfield is built. Finds the streets of the terrain's buildings, which are drawn with sharp edges, and
// takes them out of its layer `streets`.
trn_status trn_prepare_streets(trn_job *job, trn_renderer *renderer, trn_source **terrain);
// After the heightfield, and before the props.
trn_status trn_prepare_towns(trn_job *job, trn_renderer *renderer);

// Adds bridges, lamps, fences and the like, which all have the form TRN_SLAB.
trn_status trn_add_town_props(trn_job *job, const trn_renderer *renderer, trn_instance_list *list);
// Gives the prop of a building or of one of those its model, and leaves any other as it is.
void trn_choose_built_model(const struct trn_buildings *buildings, const trn_instance *instance, trn_prop *prop);
void trn_shape_built(const trn_prop_view *view, const trn_prop *prop, trn_face_sink *sink);

#endif
