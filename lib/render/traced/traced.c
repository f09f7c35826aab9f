// Builds a frame's geometry, traces the picture in blocks, and denoises it onto the film.
#include "render/traced/traced.h"

#include "core/machine.h"
#include "render/traced/paths.h"

enum { BLOCK = 16 };

trn_status trn_check_tracing(trn_job *job, const trn_view_params *params) {
    TRN_TRY(trn_load_embree(job));
    return params->denoise ? trn_load_denoiser(job) : TRN_OK;
}

// A path among leaves takes about four times as long as one over open ground, so such a view gets fewer.
static int choose_paths(const trn_geometry *geometry) {
    enum { PROBES_A_SIDE = 32, MOST_PATHS = 24 };
    const trn_camera *camera = &geometry->view->camera;
    int on_plants = 0;
    for (int i = 0; i < PROBES_A_SIDE * PROBES_A_SIDE; i++) {
        int column = i % PROBES_A_SIDE, row = i / PROBES_A_SIDE;
        float across = ((float)(2 * column + 1) / PROBES_A_SIDE - 1) * camera->centre_x / camera->focal;
        float down = ((float)(2 * row + 1) / PROBES_A_SIDE - 1) * camera->centre_y / camera->focal;
        trn_ray probe = {.nearest = camera->near, .farthest = INFINITY};
        trn_ray_hit hit;
        for (int k = 0; k < 3; k++)
            probe.direction[k] = camera->forward[k] + down * camera->down[k] + across * camera->right[k];
        if (trn_trace_ray(geometry, &probe, &hit))
            on_plants += hit.colour_word && hit.colour_word >> TRN_SURFACE_SHIFT <= TRN_LIMB;
    }
    return (int)(MOST_PATHS / (1 + 3.0 * on_plants / (PROBES_A_SIDE * PROBES_A_SIDE)));
}

static trn_status trace_blocks(trn_job *job, const trn_tracer *tracer) {
    trn_rect all = {0, 0, tracer->film->width, tracer->film->height}, blocks = trn_rect_blocks(all, BLOCK, BLOCK);
    int64_t count = blocks.w * blocks.h, batch = 128 * (int64_t)job->threads;
    for (int64_t first = 0; first < count; first += batch) {
        int64_t end = trn_min(first + batch, count);
#pragma omp parallel for num_threads(job->threads) schedule(dynamic)
        for (int64_t i = first; i < end; i++)
            TRN_PICK(job, trn_path_kernels)
                ->trace_block(job, tracer, trn_rect_overlap(trn_rect_block(blocks, i, BLOCK, BLOCK), all));
        TRN_TRY(trn_progress(job, "tracing", (double)end / (double)count));
    }
    return TRN_OK;
}

trn_status trn_trace_view(trn_job *job, const trn_shading *shading, const trn_prop_view *view,
                          const trn_props *const *sets, int set_count, const trn_view_params *params,
                          const trn_film *film) {
    trn_tracer *tracer;
    TRN_NEW(job, tracer, 1);
    TRN_NEW(job, tracer->pixels, (int64_t)film->width * film->height);
    tracer->shading = shading;
    tracer->film = film;
    tracer->bounces = (int)params->bounces;
    // The eye adapts to deep shade, which would be black at the exposure for the open.
    double open = 1 - shading->look->occlusion / 2;
    tracer->fill = (float)(open * open);
    double began = trn_seconds();
    uint64_t checkpoint = trn_checkpoint(job);
    TRN_TRY(trn_build_geometry(job, view, sets, set_count, &tracer->geometry));
    TRN_PICK(job, trn_path_kernels)->fill_dome(tracer);
    tracer->paths = params->paths == TRN_AUTO ? choose_paths(&tracer->geometry) : (int)params->paths;
    double built = trn_seconds();
    TRN_TRY(trace_blocks(job, tracer));
    trn_release_since(job, checkpoint);
    double traced = trn_seconds();
    TRN_TRY(params->denoise ? trn_denoise(job, tracer->pixels, film->width, film->height) : TRN_OK);
    for (int64_t y = 0; y < film->height; y++)
        for (int64_t x = 0; x < film->width; x++)
            for (int k = 0; k < 3; k++)
                film->planes[k][y * film->stride + x] = tracer->pixels[y * film->width + x].light[k];
    trn_note(job, TRN_DETAIL,
             "built the geometry in %.2f s, traced %d paths a pixel in %.2f s and denoised it in %.2f s", built - began,
             tracer->paths, traced - built, trn_seconds() - traced);
    return TRN_OK;
}
