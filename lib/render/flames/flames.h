// Flames, smoke and embers, and the light that they give.
#ifndef TRN_RENDER_FLAMES_FLAMES_H
#define TRN_RENDER_FLAMES_FLAMES_H

#include "render/flames/sources.h"
#include "render/shading/shading.h"

// Flames and smoke as billboards, the farthest first, and their light. `others` are the sources above the ground.
trn_status trn_find_flames(trn_job *job, const trn_flame_sources *others, trn_shading *shading,
                           trn_billboards *billboards);

#endif
