// Lights streaks, and blends them into the film. Positions are pixels.
#include "render/sky/streaks.h"
#include "render/flames/shade.h"
#include "render/towns/shade.h"

static void light(const trn_shading *s, trn_streak *streaks, int64_t count) {
    for (int64_t first = 0; first < count && (s->flames || s->streets); first += LANES) {
        ray r = {.hits = vi_all(-1), .on_prop = vi_all(-1), .footprint = v_all(1), .dither = v_all(0.5f)};
        surface drop = {.sky = v_all(1), .leafy = v_all(1)};
        vf fire[3] = {0};
        // A drop bends the light of a fire behind it toward the eye.
        EACH(k) drop.normal[k] = r.direction[k] = v_all(s->camera.forward[k]);
        for (int lane = 0; lane < LANES; lane++)
            EACH(k) r.at[k][lane] = streaks[trn_min(first + lane, count - 1)].at[k];
        if (s->flames)
            trn_firelight_at(s, &r, &drop, fire);
        // Lamps shine from above.
        EACH(k) drop.normal[k] = v_all(k == 2);
        if (s->streets)
            trn_add_lamplight(s, &r, &drop, fire);
        for (int lane = 0; lane < LANES && first + lane < count; lane++)
            EACH(k) streaks[first + lane].colour[k] += streaks[first + lane].reflectance * fire[k][lane];
    }
}

static void draw(const trn_streak *streak, int32_t top, int32_t bottom, const trn_film *film) {
    const float *from = streak->ends[0], *to = streak->ends[1], radius = streak->radius;
    const float across = to[0] - from[0], down = to[1] - from[1];
    const float per_square = 1 / (across * across + down * down + 1e-6f),
                per_row = 1 / (fabsf(down) > 1e-3f ? down : 1e-3f);
    int32_t first = (int32_t)trn_clampd(trn_minf(from[1], to[1]) - radius, top, bottom);
    int32_t end = (int32_t)trn_clampd(trn_maxf(from[1], to[1]) + radius + 1, top, bottom);
    for (int32_t y = first; y < end; y++) {
        // The part of the line that comes within its radius of this row.
        float below = (float)y + 0.5f - from[1];
        float one = across * trn_minf(trn_maxf((below - radius) * per_row, 0), 1);
        float other = across * trn_minf(trn_maxf((below + radius) * per_row, 0), 1);
        int32_t left = (int32_t)trn_clampd(from[0] + trn_minf(one, other) - radius, 0, film->width);
        int32_t right = (int32_t)trn_clampd(from[0] + trn_maxf(one, other) + radius + 1, 0, film->width);
        for (int32_t x = left - left % LANES; x < right; x += LANES) {
            int64_t at = (int64_t)y * film->stride + x;
            vi columns = vi_ramp() + x;
            vf beside = v_to_float(columns) + 0.5f - from[0];
            vf share = v_clamp((beside * across + below * down) * per_square, 0, 1);
            vf off_x = beside - share * across, off_y = below - share * down;
            vf inside = v_positive(1 - (off_x * off_x + off_y * off_y) * (1 / (radius * radius)));
            vi shows = (columns >= left) & (columns < right) &
                       (v_load(film->planes[TRN_FILM_NEARNESS] + at) < streak->nearness);
            vf cover = streak->opacity * inside * inside;
            EACH(k) {
                vf behind = v_load(film->planes[k] + at);
                v_store(film->planes[k] + at, v_select(shows, v_mix(behind, v_all(streak->colour[k]), cover), behind));
            }
        }
    }
}

TRN_DEFINE_KERNELS(trn_streak_kernels) = {light, draw};
