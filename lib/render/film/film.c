// Makes a film, and tone-maps it in parallel.
#include "render/film/film.h"

trn_status trn_film_new(trn_job *job, int64_t width, int64_t height, int plane_count, trn_film *film) {
    *film = (trn_film){(int32_t)width, (int32_t)height, (int32_t)trn_round_up(width + 1, TRN_MAX_LANES), plane_count};
    for (int i = 0; i < plane_count; i++)
        TRN_NEW(job, film->planes[i], film->stride * (height + 1));
    return TRN_OK;
}

trn_status trn_develop_film(trn_job *job, const trn_film *film, float exposure, const trn_raster *pixels) {
#pragma omp parallel for num_threads(job->threads) schedule(dynamic, 16)
    for (int32_t y = 0; y < film->height; y++)
        if (!trn_is_cancelled(job))
            TRN_PICK(job, trn_film_kernels)->tone_map_row(film, exposure, y, pixels);
    return trn_check_cancelled(job);
}
