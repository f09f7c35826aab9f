#include <stddef.h>

#include "render/render.h"

#define PICTURE(field) offsetof(trn_picture_params, field)
#define LIGHT(field) offsetof(trn_light_params, field)
#define CAMERA(field) offsetof(trn_camera_params, field)

const trn_param trn_picture_param_table[] = {
    {"type", TRN_CHOICE, PICTURE(kind), "view", NULL, "the kind of picture", .choices = TRN_PICTURE_NAMES},
    {"size", TRN_SIZE, PICTURE(size), "auto", "pixels",
     "the picture's size; auto is 1920x1080 for a view, else a pixel to a cell", 1, 32768, .flags = TRN_MAY_BE_AUTO},
    {"sun_from", TRN_REAL, PICTURE(sun_from), "auto", "degrees", "the sun's compass direction", 0, 360,
     .flags = TRN_MAY_BE_AUTO},
    {"sun_height", TRN_REAL, PICTURE(sun_height), "auto", "degrees", "the sun's height above the horizon", 0.5, 90,
     .flags = TRN_MAY_BE_AUTO},
    {"exaggeration", TRN_REAL, PICTURE(exaggeration), "1", NULL, "how many times taller the ground is drawn", 0.01,
     1000},
    {"range", TRN_REALS, PICTURE(range), "auto", NULL, "the values at the ends of the false colours of -l", -1e9, 1e9,
     "LO,HI", TRN_MAY_BE_AUTO},
    {"legend", TRN_FLAG, PICTURE(legend), "yes", NULL, "draw a legend for false colours"},
    {0},
};

const trn_param trn_light_param_table[] = {
    {"instances", TRN_FLAG, LIGHT(instances), "yes", NULL, "draw trees, rocks and buildings"},
    {"shadows", TRN_FLAG, LIGHT(shadows), "yes", NULL, "let the ground and what stands on it cast shadows"},
    {"occlusion", TRN_REAL, LIGHT(occlusion), "1", NULL, "how much darker hollows are", 0, 2},
    {"exposure", TRN_REAL, LIGHT(exposure), "0", "stops", "how much brighter the picture is", -8, 8},
    {"samples", TRN_INTEGER, LIGHT(samples), "2", NULL, "samples along each side of a pixel", 1, 4},
    {0},
};

const trn_param trn_camera_param_table[] = {
    {"camera", TRN_POINT, CAMERA(position), "auto", NULL,
     "where the camera stands; a third number is its height in m, else it is 2 m above the ground",
     .flags = TRN_MAY_BE_AUTO},
    {"target", TRN_POINT, CAMERA(target), "auto", NULL,
     "what it looks at; a third number is its height in m, else it is on the ground", .flags = TRN_MAY_BE_AUTO},
    {"fov", TRN_REAL, CAMERA(fov), "60", "degrees", "the field of view from left to right", 1, 150},
    {"view_from", TRN_REAL, CAMERA(view_from), "165", "degrees", "the side from which an automatic camera looks", 0,
     360},
    {"view_height", TRN_REAL, CAMERA(view_height), "auto", "degrees",
     "how steeply an automatic camera looks down on the land", 1, 89, .flags = TRN_MAY_BE_AUTO},
    {"haze", TRN_REAL, CAMERA(haze), "1", NULL, "how thick the air is", 0, 100},
    {0},
};

void trn_resolve_picture(trn_picture_params *params) {
    // Maps are lit from the north-west, or the eye takes valleys for ridges.
    params->sun_from = trn_or(params->sun_from, params->kind == TRN_VIEW ? 245 : 315);
    params->sun_height = trn_or(params->sun_height, params->kind == TRN_VIEW ? 27 : params->kind == TRN_MAP ? 38 : 45);
}

void trn_sun_direction(const trn_picture_params *params, float to_sun[3]) {
    to_sun[0] = (float)(trn_sin(params->sun_from) * trn_cos(params->sun_height));
    to_sun[1] = (float)(-trn_cos(params->sun_from) * trn_cos(params->sun_height));
    to_sun[2] = (float)trn_sin(params->sun_height);
}
