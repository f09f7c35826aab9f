// The sky and the air as samples see them, for *.simd.c.
#ifndef TRN_RENDER_SKY_SHADE_H
#define TRN_RENDER_SKY_SHADE_H

#include "render/ground/shade.h"

// These take any direction. The first has no clouds, and neither of the first two has sun, moon or stars.
void trn_clear_sky(const trn_shading *s, const vf direction[3], vf colour[3]) TRN_PER_ISA(trn_clear_sky);
void trn_clouded_sky(const trn_shading *s, const vf direction[3], vf colour[3]) TRN_PER_ISA(trn_clouded_sky);
void trn_whole_sky(const trn_shading *s, const vf direction[3], vf colour[3]) TRN_PER_ISA(trn_whole_sky);
// Lays the clouds between the eye and what the rays meet over its colour. Returns the share of that which is left.
vf trn_add_near_clouds(const trn_shading *s, const ray *r, vf colour[3]) TRN_PER_ISA(trn_add_near_clouds);

// The share of the sun that the clouds let through to what the rays meet.
vf trn_cloud_shadow(const trn_shading *s, const ray *r) TRN_PER_ISA(trn_cloud_shadow);
// Wets the surface of whatever lies on top, lays snow on it, and lights it by lightning. On dry land `g->wet` becomes
// the share that mirrors.
void trn_apply_weather(const trn_shading *s, const ray *r, ground *g) TRN_PER_ISA(trn_apply_weather);
// Mixes the sky's reflection into the light of level ground in the rain, and fills the film's planes as water does.
void trn_reflect_in_wet_ground(const trn_shading *s, const ray *r, const ground *g, vi is_water,
                               vf light[TRN_FILM_PLANES]) TRN_PER_ISA(trn_reflect_in_wet_ground);
// For rays from the eye. Returns the share of the colour that is left.
vf trn_add_aerial_perspective(const trn_shading *s, const ray *r, vf colour[3]) TRN_PER_ISA(trn_add_aerial_perspective);

#endif
