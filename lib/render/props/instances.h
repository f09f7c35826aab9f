// From instances to props.
#ifndef TRN_RENDER_PROPS_INSTANCES_H
#define TRN_RENDER_PROPS_INSTANCES_H

#include "render/props/props.h"
#include "render/render.h"

// Row for row, and builds the models that they need. Positions in `list` are those of the map that is drawn.
trn_status trn_convert_instances(trn_job *job, trn_renderer *renderer, const trn_instance_list *list, trn_prop **props);

// Where an instance's foot is in the scene.
void trn_place_in_scene(const trn_renderer *renderer, const trn_instance *instance, float at[3]);

#endif
