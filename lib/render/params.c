// The keys of pictures, views, maps and animations.
#include "render/render.h"

#define PICTURE(field) offsetof(trn_picture_params, field)
#define LOOK(field) offsetof(trn_look_params, field)
#define VIEW(field) offsetof(trn_view_params, field)
#define MOTION(field) offsetof(trn_motion_params, field)

const trn_param trn_picture_param_table[] = {
    {"size", TRN_SIZE, PICTURE(size), "auto", "pixels",
     "the picture's size; auto is 1920x1080 for a view, one pixel per cell for a hillshade, and the same up to 4096 "
     "for a map",
     1, 32768, .flags = TRN_MAY_BE_AUTO},
    {"hour", TRN_REAL, PICTURE(hour), "auto", "hours",
     "the time of day, which places the sun; 12 is solar noon, and auto is a fixed sun, south-west for a view and "
     "north-west for a map",
     0, 48, .flags = TRN_MAY_BE_AUTO},
    {"latitude", TRN_REAL, PICTURE(latitude), "46", "degrees",
     "the latitude that sets the sun's path for hour; negative is south of the equator", -90, 90},
    {"sun.day", TRN_INTEGER, PICTURE(day), "80", NULL,
     "the day of the year that sets the sun's path for hour; 80 is the March equinox and 172 the June solstice", 1,
     366},
    {"sun_from", TRN_REAL, PICTURE(sun_from), "auto", "degrees",
     "the compass direction that sunlight comes from; auto follows hour", 0, 360, .flags = TRN_MAY_BE_AUTO},
    {"sun_height", TRN_REAL, PICTURE(sun_height), "auto", "degrees",
     "the sun's angle above the horizon; lower gives longer shadows, and auto follows hour", -90, 90,
     .flags = TRN_MAY_BE_AUTO},
    {"exaggeration", TRN_REAL, PICTURE(exaggeration), "1", NULL,
     "the vertical exaggeration; 2 draws the ground twice as tall", 0.01, 1000},
    {"range", TRN_REALS, PICTURE(range), "auto", NULL,
     "the values at the two ends of the colour scale when layers are shown in false colours; auto is one layer's "
     "lowest and highest, or 0,1 for several",
     -1e9, 1e9, "LO,HI", TRN_MAY_BE_AUTO},
    {"legend", TRN_FLAG, PICTURE(legend), "yes", NULL,
     "draw a legend when a layer is shown in false colours, and the labels on a sheet of several inputs"},
    {0},
};

const trn_param trn_look_param_table[] = {
    {"quality", TRN_CHOICE, LOOK(quality), "good", NULL,
     "antialiasing and detail: draft takes one sample per pixel, good four along edges, and best nine everywhere; "
     "traced follows the paths of light, for a view",
     .choices = "draft|good|best|traced"},
    {"pass", TRN_CHOICE, LOOK(pass), "picture", NULL,
     "the render pass: the shaded picture, depth in metres, or surface normals", .choices = "picture|depth|normal"},
    {"instances", TRN_FLAG, LOOK(instances), "yes", NULL, "draw trees, rocks and buildings"},
    {"shadows", TRN_FLAG, LOOK(shadows), "yes", NULL, "draw the shadows of the ground and of instances"},
    {"occlusion", TRN_REAL, LOOK(occlusion), "1", NULL,
     "the strength of ambient occlusion; larger makes hollows darker, and 0 turns it off", 0, 2},
    {"exposure", TRN_REAL, LOOK(exposure), "0", "stops", "the picture's exposure; 1 doubles the light and -1 halves it",
     -8, 8},
    {"texture", TRN_LIST, LOOK(textures), "", NULL,
     "a tiling PNG for a material, with an optional normal map and the width of one tile in metres, such as "
     "rock,colour.png,normal.png,4; up to four",
     .choices = "MATERIAL,COLOUR.png[,NORMAL.png][,METRES]"},
    {"clock", TRN_REAL, LOOK(clock), "0", "seconds",
     "the animation time of swaying plants, waves, clouds, flames, and falling trees and boulders", 0, 1e5},
    {"wind", TRN_REAL, LOOK(wind), "auto", "m/s",
     "the wind speed 10 m above the ground, which moves plants, waves and smoke; auto is the wind of the terrain's "
     "fire, or 5",
     0, 100, .flags = TRN_MAY_BE_AUTO},
    {"wind_from", TRN_REAL, LOOK(wind_from), "auto", "degrees",
     "the compass direction that the wind comes from; auto is that of the terrain's fire, or 270", 0, 360,
     .flags = TRN_MAY_BE_AUTO},
    {"felling", TRN_REAL, LOOK(felling), "none", "seconds",
     "the time on the clock at which felled trees start to fall; with none they already lie on the ground", 0, 1e5,
     .flags = TRN_MAY_BE_NONE},
    {"in.paths", TRN_PATH, LOOK(paths), "", NULL,
     "a CSV file of boulder paths, from out.paths of tscatter, to play back"},
    {"time", TRN_REAL, LOOK(fire_time), "auto", "minutes",
     "the moment of the fire that is shown, counted from ignition; auto is the one that tburn stored, or after all has "
     "cooled",
     0, 1e7, .flags = TRN_MAY_BE_AUTO},
    {"fire.turbulence", TRN_REAL, LOOK(turbulence), "1", NULL, "how ragged the burning edge is; 0 is smooth", 0, 10},
    {"fire.hardness", TRN_REAL, LOOK(hardness), "1", NULL, "how sharp the burning edge is; larger makes it narrower",
     0.05, 20},
    {"fire.glow", TRN_REAL, LOOK(glow), "1", NULL, "how brightly flames and embers glow; 0 turns their light off", 0,
     20},
    {"fire.smoke", TRN_REAL, LOOK(smoke), "1", NULL, "how thick the smoke is; 0 removes it", 0, 10},
    {0},
};

const trn_param trn_map_param_table[] = {
    {"contours", TRN_REAL, offsetof(trn_map_params, contours), "none", "m",
     "the height between contour lines, of which every fifth is bold; auto picks a round interval that suits the "
     "relief",
     0.001, 1e5, .flags = TRN_MAY_BE_NONE | TRN_MAY_BE_AUTO},
    {"scale_bar", TRN_FLAG, offsetof(trn_map_params, scale_bar), "no", NULL, "draw a scale bar"},
    {"features", TRN_FLAG, offsetof(trn_map_params, features), "yes", NULL,
     "draw the features of the terrain's plan, with their names"},
    {0},
};

const trn_param trn_view_param_table[] = {
    {"camera", TRN_POINT, VIEW(position), "auto", NULL,
     "the camera's position; a third number is its height in metres, else it is 2 m above the ground; auto frames the "
     "land",
     .flags = TRN_MAY_BE_AUTO},
    {"target", TRN_POINT, VIEW(target), "auto", NULL,
     "the point that the camera looks at; a third number is its height in metres, else it is on the ground; auto is "
     "the middle of the land",
     .flags = TRN_MAY_BE_AUTO},
    {"fov", TRN_REAL, VIEW(fov), "60", "degrees", "the horizontal field of view; smaller zooms in", 1, 150},
    {"view_from", TRN_REAL, VIEW(view_from), "165", "degrees",
     "the compass direction from which the automatic camera looks; 180 is from the south", 0, 360},
    {"view_height", TRN_REAL, VIEW(view_height), "auto", "degrees",
     "the angle at which the automatic camera looks down; auto keeps the horizon in view, or is 33 with a target", 1,
     89, .flags = TRN_MAY_BE_AUTO},
    {"turn", TRN_REAL, VIEW(turn), "0", "degrees", "how far the camera orbits clockwise around its target", -1e6, 1e6},
    {"haze", TRN_REAL, VIEW(haze), "1", NULL, "how much distant land fades into the sky; 0 is perfectly clear air", 0,
     100},
    {"fog", TRN_REAL, VIEW(fog), "0", NULL,
     "how dense the fog over low ground is; at 1 it hides half of what is 900 m away", 0, 100},
    {"fog.height", TRN_REAL, VIEW(fog_height), "auto", "m",
     "the height over which fog thins by half; larger makes it deeper, and auto is a fourteenth of the land's relief",
     0.1, 1e5, .flags = TRN_MAY_BE_AUTO},
    {"clouds", TRN_REAL, VIEW(clouds), "auto", NULL,
     "how much of the sky clouds cover, from clear through fair weather to overcast; auto is 0.35, or 0 in the climate "
     "lifeless",
     0, 1, .flags = TRN_MAY_BE_AUTO},
    {"surround", TRN_CHOICE, VIEW(surround), "fade", NULL,
     "what lies beyond the map's edge: fade is new land like the map, or open sea around an island, and mirror repeats "
     "the map to the horizon",
     .choices = "fade|mirror"},
    {"blades", TRN_FLAG, VIEW(blades), "yes", NULL, "draw blades of grass near the camera, and gusts on grass"},
    {"traced.samples", TRN_INTEGER, VIEW(paths), "auto", NULL,
     "how many paths of light each pixel follows with quality=traced; more give finer detail and take longer, and auto "
     "is from 6 in a wood to 24 in the open",
     1, 65536, .flags = TRN_MAY_BE_AUTO},
    {"traced.bounces", TRN_INTEGER, VIEW(bounces), "4", NULL,
     "how often a path may bounce; 1 leaves light that has been reflected once", 1, 32},
    {"traced.denoise", TRN_FLAG, VIEW(denoise), "yes", NULL,
     "remove the noise of a traced picture, with Open Image Denoise"},
    {0},
};

const trn_param trn_motion_param_table[] = {
    {"frames", TRN_INTEGER, MOTION(frames), "auto", NULL,
     "how many frames an animation has, numbered from 0; auto is a single still picture", 1, 1e6,
     .flags = TRN_MAY_BE_AUTO},
    {"frames.range", TRN_REALS, MOTION(span), "auto", NULL,
     "draw only this frame or range of frames, such as 100,199; auto is all", 0, 1e6, "FRAME|FIRST,LAST",
     TRN_MAY_BE_AUTO},
    {"motion", TRN_CHOICE, MOTION(motion), "auto", NULL,
     "a preset animation: an orbit of the camera, a whole day, or the fire's spread; auto is a turntable for a view "
     "without key frames, in.paths or felling",
     .choices = "auto|still|turntable|day|fire"},
    {"fps", TRN_REAL, MOTION(fps), "25", NULL, "frames per second", 0.01, 1000},
    {"speed", TRN_REAL, MOTION(speed), "1", NULL,
     "how fast the clock runs in an animation; 0.5 is slow motion at half speed", 0, 1000},
    {"timeline", TRN_PATH, MOTION(timeline), "", NULL,
     "a text file of key frames, one per line, written as for the key at"},
    {"at", TRN_LIST, MOTION(keys), "", NULL, "one key frame, such as 50 camera=40%,90%,300 hour=17",
     .choices = "FRAME[-FRAME] KEY=VALUE..."},
    {0},
};
