// Key frames, and the parameters of each frame between them.
#ifndef TRN_RENDER_SHOT_H
#define TRN_RENDER_SHOT_H

#include "render/render.h"

typedef struct {
    int64_t frame;
    size_t offset; // in trn_render_params
    bool is_point;
    double values[3]; // a point's are a column, a row and a height
    bool has_height;  // of its own, and not the ground's
} trn_key_frame;

typedef struct {
    trn_key_frame *keys;
    int count;
} trn_shot;

// Gives a point as a column and a row of the input, and the height that it has if it gives none.
typedef trn_status trn_point_finder(trn_job *job, const void *context, const trn_point *point, bool is_camera,
                                    double found[3]);

// The keys of the timeline and of the motion. `fire_minutes` is how long the fire lasts, or NaN.
trn_status trn_plan_shot(trn_job *job, const trn_render_params *params, double fire_minutes, trn_point_finder *find,
                         const void *context, trn_shot *shot);

trn_render_params trn_frame_of(const trn_render_params *params, const trn_shot *shot, int64_t frame);

// The metres that the wind has blown by a frame since the clock was at 0. Before the first frame it blew as it does
// then.
double trn_wind_run(const trn_render_params *params, const trn_shot *shot, int64_t frame);

bool trn_shot_changes(const trn_shot *shot, size_t offset);

#endif
