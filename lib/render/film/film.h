// The film is a frame buffer in linear light, a plane of floats for each channel. Reflections, flames and tone
// mapping work on it as a whole.
#ifndef TRN_RENDER_FILM_FILM_H
#define TRN_RENDER_FILM_FILM_H

#include "render/raster/camera.h"

// Red, green and blue come first. For water, the film also holds its reflectance, the share of its light that is
// reflected sky, and by how many rows its waves distort the reflection.
enum { TRN_FILM_NEARNESS = 3, TRN_FILM_REFLECTANCE, TRN_FILM_SKY_SHARE, TRN_FILM_DISTORTION, TRN_FILM_PLANES };

typedef struct {
    int32_t width, height, stride;
    int plane_count;
    float *planes[TRN_FILM_PLANES];
} trn_film;

typedef struct {
    // An exposure of 0 leaves the colours as they are.
    void (*tone_map_row)(const trn_film *film, float exposure, int32_t y, const trn_raster *pixels);
} trn_film_kernels;

TRN_DECLARE_KERNELS(trn_film_kernels);

trn_status trn_film_new(trn_job *job, int64_t width, int64_t height, int plane_count, trn_film *film);

trn_status trn_develop_film(trn_job *job, const trn_film *film, float exposure, const trn_raster *pixels);

#endif
