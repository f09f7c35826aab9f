// The sky and the air as samples see them, for *.simd.c.
#ifndef TRN_RENDER_SKY_SHADE_H
#define TRN_RENDER_SKY_SHADE_H

#include "render/shading/samples.h"

// Without clouds, sun or stars.
void trn_clear_sky(const trn_shading *s, const vf direction[3], vf colour[3]) TRN_PER_ISA(trn_clear_sky);
void trn_add_clouds(const trn_shading *s, const vf from[3], const vf direction[3], int octaves, vf colour[3])
    TRN_PER_ISA(trn_add_clouds);
// As the camera sees it.
void trn_whole_sky(const trn_shading *s, const vf direction[3], vf colour[3]) TRN_PER_ISA(trn_whole_sky);

// The share of the sun that the clouds let through to what the rays meet.
vf trn_cloud_shadow(const trn_shading *s, const ray *r) TRN_PER_ISA(trn_cloud_shadow);
// Wets a surface, or lays snow on it.
void trn_add_weather(const trn_shading *s, const ray *r, surface *own) TRN_PER_ISA(trn_add_weather);
// Returns the share of the colour that is left.
vf trn_add_aerial_perspective(const trn_shading *s, const ray *r, vf colour[3]) TRN_PER_ISA(trn_add_aerial_perspective);

#endif
