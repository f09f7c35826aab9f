// The fire's time in each frame, in minutes. It runs with the clock unless key frames set it. Rain and snow add up
// from shortly before the first frame, dim the fire as they do, and stop its time when enough has fallen.
#include "core/bulk.h"
#include "render/burning/burning.h"
#include "render/burning/state.h"
#include "render/renderer.h"

// The weather of the first frame has lasted so many minutes.
static const double LEAD = 1;

static double time_of(const trn_renderer *renderer, int64_t frame, const trn_look_params *now) {
    const trn_motion_params *motion = &renderer->params.motion;
    if (now->fire_time >= TRN_NEVER || trn_shot_changes(&renderer->shot, offsetof(trn_render_params, look.fire_time)))
        return now->fire_time;
    return now->fire_time + (double)frame * motion->speed / motion->fps / 60;
}

// In mm of water a minute. A centimetre of fresh snow holds a millimetre.
static double fall_of(const trn_weather_params *weather) {
    return (weather->rain + weather->snowfall) / 60;
}

trn_status trn_plan_fire(trn_job *job, const trn_renderer *renderer, trn_burning *burning) {
    int64_t frames = renderer->params.motion.frames == TRN_AUTO ? 1 : renderer->params.motion.frames;
    double water = 0, before = NAN;
    burning->first_time = INFINITY;
    burning->last_time = -INFINITY;
    burning->out_at = INFINITY;
    TRN_NEW(job, burning->water, frames);
    for (int64_t frame = 0; frame < frames; frame++) {
        TRN_TRY(trn_poll(job, frame));
        trn_render_params now = trn_frame_of(&renderer->params, &renderer->shot, frame);
        double time = time_of(renderer, frame, &now.look), fall = fall_of(&now.weather);
        double fallen = fall * (frame ? fmax(time - before, 0) : LEAD);
        if (water < TRN_DOUSING_WATER && water + fallen >= TRN_DOUSING_WATER)
            burning->out_at = time - (water + fallen - TRN_DOUSING_WATER) / fall;
        water += fallen;
        before = time;
        burning->water[frame] = (float)water;
        burning->first_time = trn_minf(burning->first_time, (float)fmin(time, burning->out_at));
        burning->last_time = trn_maxf(burning->last_time, (float)time);
    }
    return TRN_OK;
}

void trn_time_fire(trn_renderer *renderer, int64_t frame, trn_look_params *now) {
    trn_burning *burning = renderer->shading.burning;
    if (!burning)
        return;
    double time = time_of(renderer, frame, now);
    bool is_out = burning->water[frame] >= TRN_DOUSING_WATER && time > burning->out_at;
    now->fire_time = is_out ? burning->out_at : time;
    burning->turbulence = (float)now->turbulence;
    burning->minutes_out = (float)(time - now->fire_time);
    burning->vigour = (float)trn_smoothstep(TRN_DOUSING_WATER, 0, burning->water[frame]);
    now->glow *= burning->vigour;
    now->smoke *= trn_exp2(-fmin(burning->minutes_out, 30));
}
