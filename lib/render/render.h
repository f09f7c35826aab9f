// Pictures of a terrain, still and moving.
#ifndef TRN_RENDER_RENDER_H
#define TRN_RENDER_RENDER_H

#include "core/terrain.h"
#include "materials/surface.h"
#include "render/sky/weather.h"

#define TRN_PICTURE_NAMES "view|map|shade|sheet"
typedef enum { TRN_VIEW, TRN_MAP, TRN_SHADE, TRN_SHEET } trn_picture_kind;
enum { TRN_DRAFT, TRN_GOOD, TRN_BEST, TRN_TRACED };
enum { TRN_PASS_PICTURE, TRN_PASS_DEPTH, TRN_PASS_NORMAL };
enum { TRN_SURROUND_FADE, TRN_SURROUND_MIRROR };
enum { TRN_MOTION_AUTO, TRN_STILL, TRN_TURNTABLE, TRN_DAY, TRN_MOTION_FIRE };

typedef struct {
    int kind;
    trn_size size;
    double sun_from, sun_height, hour, latitude, exaggeration;
    int64_t day;
    trn_reals range;
    bool legend;
} trn_picture_params;

typedef struct {
    int quality, pass;
    bool shadows, instances;
    double occlusion, exposure;
    trn_list textures;
    double clock, wind, wind_from, felling;
    const char *paths;
    double fire_time, turbulence, hardness, glow, smoke;
} trn_look_params;

typedef struct {
    double contours;
    bool scale_bar, features;
} trn_map_params;

typedef struct {
    trn_point position, target;
    double fov, view_from, view_height, turn, haze, fog, fog_height, clouds;
    int surround;
    bool blades;
    int64_t paths, bounces; // of a traced picture
    bool denoise;
} trn_view_params;

typedef struct {
    int64_t frames;
    trn_reals span;
    double fps, speed;
    int motion;
    trn_list keys;
    const char *timeline;
} trn_motion_params;

typedef struct {
    trn_picture_params picture;
    trn_look_params look;
    trn_map_params map;
    trn_view_params view;
    trn_weather_params weather;
    trn_motion_params motion;
} trn_render_params;

extern const trn_param trn_picture_param_table[], trn_look_param_table[], trn_map_param_table[], trn_view_param_table[],
    trn_motion_param_table[];

// The direction of the sun: east, south and up.
void trn_sun_direction(const trn_picture_params *params, float to_sun[3]);

// What false colours show.
typedef struct {
    int count, layers[3]; // none, one on a scale of colours, or several as red, green and blue
    float low, high;
} trn_colouring;

// A terrain that is ready to be drawn any number of times.
typedef struct trn_renderer trn_renderer;

// For a window of the terrain, in its materials or in false colours. Points in `params` are those of the whole input.
trn_status trn_renderer_new(trn_job *job, trn_source *terrain, trn_rect window, trn_colouring colouring,
                            const trn_render_params *params, const trn_surface_params *surface,
                            trn_renderer **renderer);

// A frame depends on its number alone. The picture lasts until the next is drawn.
trn_status trn_draw_frame(trn_job *job, trn_renderer *renderer, int64_t frame, trn_source **picture);

// The memory that a view or a map takes.
double trn_render_bytes(const trn_header *terrain, trn_rect window, const trn_render_params *params);

// The size in pixels, where `params` leaves it open.
trn_size trn_picture_size(const trn_picture_params *params, const trn_header *terrain);

// One gray channel, from 1 in shadow to 255 facing the sun, and 0 at voids. It streams.
trn_status trn_hillshade(trn_job *job, trn_source **source, trn_rect window, const trn_picture_params *params);

// Every layer in false colours, side by side.
trn_status trn_contact_sheet(trn_job *job, trn_source **source, trn_rect window, const trn_picture_params *params);

// Red, green and blue bytes.
trn_header trn_picture_header(trn_size size);

#endif
