// Drawing detail textures, for exports and for the renderer.
#ifndef TRN_SCENE_TEXTURES_DETAILS_H
#define TRN_SCENE_TEXTURES_DETAILS_H

#include "core/random.h"
#include "scene/textures/canvas.h"

// They share their noises, which lie in the same allocation.
trn_status trn_new_canvases(trn_job *job, int count, trn_canvas **canvases);

// Leaves heights, colours and roughness on the canvas. `colour` is the material's, and linear.
void trn_draw_detail(const trn_job *job, const trn_detail_recipe *recipe, const float colour[3], uint64_t key,
                     trn_canvas *canvas);

#endif
