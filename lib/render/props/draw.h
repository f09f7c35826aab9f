// What props.simd.c calls to draw a prop that is large enough to show its shape.
#ifndef TRN_RENDER_PROPS_DRAW_H
#define TRN_RENDER_PROPS_DRAW_H

#include "render/props/pose.h"

// Each returns a measure of its work.
int trn_draw_plant(pose *p) TRN_PER_ISA(trn_draw_plant);
int trn_draw_solid(pose *p) TRN_PER_ISA(trn_draw_solid);

#endif
