// Runs the passes of screen-space reflection over a whole frame, in parallel.
#include "render/water/reflections.h"

#include "render/water/water.h"

enum { STRIP = 256 };

// Returns whether there is any water in the strip.
static bool find_skyline(const trn_film *film, int32_t left, int32_t *skyline) {
    int32_t count = (int32_t)trn_min(STRIP, film->width - left), wet = 0;
    for (int32_t x = 0; x < count; x++)
        skyline[x] = INT32_MAX;
    for (int32_t y = film->height - 1; y >= 0; y -= 2) {
        const float *nearness = film->planes[TRN_FILM_NEARNESS] + (int64_t)y * film->stride + left,
                    *mirror = film->planes[TRN_FILM_REFLECTANCE] + (int64_t)y * film->stride + left;
        for (int32_t x = 0; x < count; x++) {
            wet |= mirror[x] > 0;
            skyline[x] = ((nearness[x] > 0) & (mirror[x] == 0)) ? y : skyline[x];
        }
    }
    return wet;
}

static trn_status reflect(trn_job *job, const trn_film *film, trn_camera camera, const trn_film *reflection) {
    int32_t *skyline;
    int wet = 0;
    TRN_NEW(job, skyline, film->stride + 2 * TRN_MAX_LANES);
#pragma omp parallel for num_threads(job->threads) reduction(| : wet)
    for (int32_t left = 0; left < film->width; left += STRIP)
        if (!trn_is_cancelled(job))
            wet |= find_skyline(film, left, skyline + left);
    TRN_TRY(trn_check_cancelled(job));
    if (!wet)
        return TRN_OK;
    float per_sample = (float)film->width / (float)camera.width;
    camera.focal *= per_sample;
    camera.centre_x *= per_sample;
    camera.centre_y *= per_sample;
#pragma omp parallel for num_threads(job->threads) schedule(dynamic, 8)
    for (int32_t y = 0; y < reflection->height; y++)
        if (!trn_is_cancelled(job))
            TRN_PICK(job, trn_reflection_kernels)->trace_row(film, &camera, skyline, y, reflection);
#pragma omp parallel for num_threads(job->threads) schedule(dynamic, 8)
    for (int32_t y = 0; y < film->height; y++)
        if (!trn_is_cancelled(job))
            TRN_PICK(job, trn_reflection_kernels)->add_reflections(film, reflection, y);
    return trn_check_cancelled(job);
}

trn_status trn_add_reflections(trn_job *job, const trn_shading *shading, const trn_film *film) {
    trn_film scratch;
    if (shading->waters)
        return reflect(job, film, shading->camera, &shading->waters->reflection);
    // Rain leaves puddles on any terrain.
    if (shading->weather->rain <= 0)
        return TRN_OK;
    TRN_TRY(trn_film_new(job, film->width, film->height, 4, &scratch));
    return reflect(job, film, shading->camera, &scratch);
}
