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

// Land is taken to go on where it fills the picture's top for some way to both sides. That fades in, or each peak
// that touches the top would leave a stripe in the water.
static void find_shut_in(const trn_film *film, const int32_t *skyline, float *shut_in) {
    int32_t reach = film->width / 8 + 1, filled = 0;
    for (int32_t x = -2 * reach; x < film->width; x++) {
        filled += skyline[trn_clamp(x + reach, 0, film->width - 1)] < 2;
        if (x > 0)
            filled -= skyline[trn_max(x - reach - 1, 0)] < 2;
        if (x >= 0)
            shut_in[x] = (float)trn_smoothstep(0.5, 1, filled / (2.0 * reach + 1));
    }
}

static trn_status reflect(trn_job *job, const trn_film *film, trn_camera camera, const trn_film *reflection) {
    int32_t *skyline;
    float *shut_in;
    int wet = 0;
    TRN_NEW(job, shut_in, film->width);
    TRN_NEW(job, skyline, film->stride + 2 * TRN_MAX_LANES);
#pragma omp parallel for num_threads(job->threads) reduction(| : wet)
    for (int32_t left = 0; left < film->width; left += STRIP)
        if (!trn_is_cancelled(job))
            wet |= find_skyline(film, left, skyline + left);
    TRN_TRY(trn_check_cancelled(job));
    if (!wet)
        return TRN_OK;
    find_shut_in(film, skyline, shut_in);
    float per_sample = (float)film->width / (float)camera.width;
    camera.focal *= per_sample;
    camera.centre_x *= per_sample;
    camera.centre_y *= per_sample;
#pragma omp parallel for num_threads(job->threads) schedule(dynamic, 8)
    for (int32_t y = 0; y < reflection->height; y++)
        if (!trn_is_cancelled(job))
            TRN_PICK(job, trn_reflection_kernels)->trace_row(film, &camera, skyline, shut_in, y, reflection);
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
