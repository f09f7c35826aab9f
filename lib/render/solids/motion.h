// Props that move: trees that topple, boulders that roll, and fragments that fly.
#ifndef TRN_RENDER_SOLIDS_MOTION_H
#define TRN_RENDER_SOLIDS_MOTION_H

#include "render/flames/sources.h"
#include "render/render.h"

trn_status trn_prepare_motion(trn_job *job, trn_renderer *renderer);
// Brings the renderer's props to a moment, and lists the fireballs and dust of it.
trn_status trn_move_props(trn_job *job, trn_renderer *renderer, const trn_look_params *now, trn_flame_sources *blasts);

#endif
