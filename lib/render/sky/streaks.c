// Projects streaks, lists them, and draws them in bands of rows.
#include "render/sky/streaks.h"

enum { BAND = 32 };
// In metres. Nothing nearer to the eye is drawn.
static const float NEAREST = 0.2f;

bool trn_project_streak(const trn_shading *shading, const float from[3], const float to[3], float radius,
                        trn_streak *streak) {
    const trn_camera *camera = &shading->camera;
    const float per_sample = 1 / (float)shading->samples, *points[] = {from, to};
    const float centre[2] = {camera->centre_x * per_sample, camera->centre_y * per_sample};
    for (int end = 0; end < 2; end++) {
        float ahead = 0, right = 0, down = 0;
        for (int k = 0; k < 3; k++) {
            ahead += points[end][k] * camera->forward[k];
            right += points[end][k] * camera->right[k];
            down += points[end][k] * camera->down[k];
        }
        if (ahead < NEAREST)
            return false;
        streak->nearness = 1 / ahead;
        float scale = camera->focal * per_sample * streak->nearness;
        streak->ends[end][0] = centre[0] + scale * right;
        streak->ends[end][1] = centre[1] + scale * down;
        streak->radius = scale * radius;
    }
    for (int k = 0; k < 3; k++)
        streak->at[k] = camera->eye[k] + to[k];
    for (int k = 0; k < 2; k++) {
        float low = trn_minf(streak->ends[0][k], streak->ends[1][k]),
              high = trn_maxf(streak->ends[0][k], streak->ends[1][k]);
        if (high < -streak->radius - 2 || low > 2 * centre[k] + streak->radius + 2)
            return false;
    }
    return true;
}

trn_status trn_add_streak(trn_job *job, const trn_streak *streak, trn_streak_list *streaks) {
    if (streaks->count == streaks->capacity)
        TRN_GROW(job, streaks->items, streaks->count, streaks->capacity = 4 * streaks->count + 1024);
    streaks->items[streaks->count++] = *streak;
    return TRN_OK;
}

trn_status trn_draw_streaks(trn_job *job, const trn_shading *shading, const trn_streak_list *streaks,
                            const trn_film *film) {
    const trn_streak_kernels *kernels = TRN_PICK(job, trn_streak_kernels);
    for (int64_t first = 0; first < streaks->count; first += TRN_MAX_LANES)
        kernels->light(shading, streaks->items + first, trn_min(streaks->count - first, TRN_MAX_LANES));
#pragma omp parallel for num_threads(job->threads) schedule(dynamic)
    for (int32_t top = 0; top < film->height; top += BAND) {
        int32_t bottom = (int32_t)trn_min(top + BAND, film->height);
        for (int64_t i = trn_is_cancelled(job) ? streaks->count : 0; i < streaks->count; i++) {
            const trn_streak *own = &streaks->items[i];
            if (trn_maxf(own->ends[0][1], own->ends[1][1]) + own->radius > (float)top &&
                trn_minf(own->ends[0][1], own->ends[1][1]) - own->radius < (float)bottom)
                kernels->draw(own, top, bottom, film);
        }
    }
    return trn_check_cancelled(job);
}
