// Joints, beds and cracks in a detail texture, for canvas.simd.c.
#ifndef TRN_SCENE_TEXTURES_FRACTURE_H
#define TRN_SCENE_TEXTURES_FRACTURE_H

#include "scene/textures/canvas.h"

// `orders` has TRN_FRACTURE_ORDERS recipes, and ends early at one without rows.
void trn_fracture_canvas(const trn_fracture_recipe *orders, uint32_t key, trn_canvas *canvas)
    TRN_PER_ISA(trn_fracture_canvas);

#endif
