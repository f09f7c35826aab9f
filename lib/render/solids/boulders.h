// The boulders of a scene.
#ifndef TRN_RENDER_SOLIDS_BOULDERS_H
#define TRN_RENDER_SOLIDS_BOULDERS_H

#include "render/solids/faces.h"

// `shapes` has a bit for each that is wanted.
trn_status trn_reserve_boulders(trn_job *job, uint32_t shapes, struct trn_boulders **boulders);

// Gives the gray boulders among the props the colour of the bare rock around them.
void trn_tint_boulders(const trn_heightfield *scene, trn_prop *props, int64_t count);

void trn_shape_rock(const trn_prop_view *view, const trn_prop *prop, trn_face_sink *sink);

#endif
