// The faces of boulders, timber and wreckage.
#ifndef TRN_RENDER_SOLIDS_DEBRIS_H
#define TRN_RENDER_SOLIDS_DEBRIS_H

#include "render/solids/faces.h"
#include "scene/models/wreckage.h"

// Stretched by `size`. The patch's part is added to the details.
void trn_add_patch_faces(trn_face_sink *sink, const trn_solid_patch *patch, vector size, uint32_t details);

// A butt has the drop of its cut at the front as its length.
void trn_shape_wood(const trn_prop_view *view, const trn_prop *prop, trn_face_sink *sink);
// A shard stands on its lowest edge, and has its bend as its length. A torn tank's model says whether it is round.
void trn_shape_wreckage(const trn_prop *prop, trn_face_sink *sink);

#endif
