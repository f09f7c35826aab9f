// What the renderer keeps for drawing plants.
#ifndef TRN_RENDER_PLANTS_FOLIAGE_H
#define TRN_RENDER_PLANTS_FOLIAGE_H

#include "render/shading/shading.h"

// Once for all frames, after the props are made, and then for each, after its camera is aimed. In a wood the second
// brightens the frame's light, as the eye adapts.
trn_status trn_prepare_foliage(trn_job *job, trn_renderer *renderer);
trn_status trn_update_foliage(trn_job *job, const trn_renderer *renderer, trn_shading *shading);

// Patches of blades on the grassy ground near the camera.
trn_status trn_make_sward(trn_job *job, const trn_shading *shading, trn_props *patches);

#endif
