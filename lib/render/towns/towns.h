// Buildings, streets and bridges.
#ifndef TRN_RENDER_TOWNS_TOWNS_H
#define TRN_RENDER_TOWNS_TOWNS_H

#include "render/film/film.h"
#include "render/shading/shading.h"
#include "render/solids/faces.h"

static const float TRN_SODIUM_LIGHT[3] = {1, 0.6f, 0.25f}, TRN_WHITE_LIGHT[3] = {0.95f, 0.85f, 0.68f};

// From 0 by day to 1 once the sun has set.
static inline float trn_lights_on(const trn_shading *shading) {
    return trn_minf(4 * shading->light.night, 1);
}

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

// For a view, once its film is exposed.
trn_status trn_add_lamp_halos(trn_job *job, const trn_shading *shading, const trn_film *film);

#endif
