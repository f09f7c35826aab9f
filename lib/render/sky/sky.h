// The clouds and the weather of a moment.
#ifndef TRN_RENDER_SKY_SKY_H
#define TRN_RENDER_SKY_SKY_H

#include "render/shading/shading.h"

// Once for all frames, and then for each, after its camera is aimed.
trn_status trn_prepare_sky(trn_job *job, trn_renderer *renderer);
trn_status trn_update_sky(trn_job *job, trn_renderer *renderer, const trn_render_params *now, trn_shading *shading);
// Draws rain, snow and lightning over the film.
trn_status trn_draw_weather(trn_job *job, const trn_shading *shading, const trn_film *film);

#endif
