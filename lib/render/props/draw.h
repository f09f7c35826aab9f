// What props.simd.c calls to draw a prop.
#ifndef TRN_RENDER_PROPS_DRAW_H
#define TRN_RENDER_PROPS_DRAW_H

#include "render/props/pose.h"

// For one that is large enough to show its shape. Each returns a measure of its work, in units of about a speck.
int trn_draw_plant(pose *p) TRN_PER_ISA(trn_draw_plant);
int trn_draw_solid(pose *p) TRN_PER_ISA(trn_draw_solid);

// `middle` is at half its height.
void trn_draw_plant_impostor(const pose *p, screen_point middle) TRN_PER_ISA(trn_draw_plant_impostor);

#endif
