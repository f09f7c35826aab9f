// Flames, smoke and embers, and the light that they give.
#ifndef TRN_RENDER_FLAMES_FLAMES_H
#define TRN_RENDER_FLAMES_FLAMES_H

#include "render/flames/sources.h"
#include "render/shading/shading.h"

// Once for all frames.
trn_status trn_prepare_flames(trn_job *job, trn_renderer *renderer);
// Before a frame is shaded. `others` are the sources above the ground. Where nothing burns, it sets shading->flames to
// NULL.
trn_status trn_update_flames(trn_job *job, const trn_flame_sources *others, trn_shading *shading);
// Over the shaded film.
trn_status trn_draw_flames(trn_job *job, const trn_shading *shading, const trn_film *film);

#endif
