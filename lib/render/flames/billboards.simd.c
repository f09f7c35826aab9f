// Procedural billboards of flames and smoke. Positions are pixels.
#include "render/flames/flames.h"
#include "render/noise.h"

// A flame is a tapered shape eroded by rising noise, most strongly at its top. Above it is heat haze.
V_INLINE void draw_flame(const trn_film *film, const trn_billboard *flame, float clock, vf x, float y, vf shown,
                         int64_t at) {
    float up = (flame->y - y) / flame->height;
    vf across = (x - flame->x - flame->lean * up * fabsf(up)) / flame->width,
       inside = shown * v_positive(1 - across * across);
    v_store(film->planes[TRN_FILM_DISTORTION] + at,
            v_max(v_load(film->planes[TRN_FILM_DISTORTION] + at),
                  inside * (trn_minf(0.025f * flame->width, 2.5f) * trn_maxf(up * (1.8f - up), 0))));
    if (up > 1.15f)
        return;
    vf noise =
        noise_3d(1.9f * across + flame->seed, v_all(2.4f * up - 2.6f * clock), v_all(flame->seed + 0.9f * clock)).value;
    if (flame->width > 5)
        noise += 0.55f *
                 noise_3d(5 * across + noise, v_all(5.5f * up - 6.5f * clock + flame->seed), v_all(1.7f * clock)).value;
    vf heat = v_clamp(inside * v_positive(1.02f - 0.92f * up + noise * (0.45f + 0.9f * up) - 0.6f * v_abs(across)) *
                          v_min(1 + 8 * up - 3 * across * across + 2 * noise, v_all(1)) * flame->thickness,
                      0, 1);
    vf cover = 0.8f * v_smoothstep(0.08f, 0.4f, heat);
    EACH(k)
    v_store(film->planes[k] + at,
            v_mix(v_load(film->planes[k] + at), flame->colour[k] * emission_of(0.2f + 0.8f * heat, k), cover));
}

V_INLINE void draw_smoke(const trn_film *film, const trn_billboard *puff, float clock, vf x, float y, vf shown,
                         int64_t at) {
    float down = (y - puff->y) / puff->width;
    vf across = (x - puff->x) / puff->width, inside = shown * v_positive(1 - across * across - down * down);
    if (!v_any(inside > 0))
        return;
    noise_sample billow = noise_3d(1.9f * across + puff->seed, v_all(1.9f * down + puff->seed), v_all(0.15f * clock));
    vf noise =
        billow.value + 0.5f * noise_2d(4.7f * across + billow.value, 4.7f * down + puff->seed + billow.value, 0).value;
    vf cover = v_min(puff->thickness * inside * v_positive(inside + 1.3f * noise), v_all(0.95f)),
       lit = 1 - 0.3f * down + 0.25f * billow.slope[1];
    EACH(k) v_store(film->planes[k] + at, v_mix(v_load(film->planes[k] + at), puff->colour[k] * lit, cover));
}

static void draw_billboards(const trn_job *job, const trn_film *film, const trn_billboards *billboards, trn_rect rows) {
    memset(film->planes[TRN_FILM_DISTORTION] + rows.y * film->stride, 0,
           (size_t)(rows.h * film->stride) * sizeof(float));
    for (const trn_billboard *own = billboards->items; own < billboards->items + billboards->count; own++) {
        trn_rect rect = trn_rect_overlap(own->screen_bounds, rows);
        if (rect.h > 0 && trn_is_cancelled(job))
            return;
        // It fades where it meets the ground, over a distance like its own width.
        float softness = 1 / (own->nearness * own->softness);
        for (int64_t y = rect.y; y < rect.y + rect.h; y++) {
            for (int64_t x = rect.x / LANES * LANES; x < rect.x + rect.w; x += LANES) {
                int64_t at = y * film->stride + x;
                vi columns = vi_ramp() + (int32_t)x;
                vf shown = v_where(
                    (columns >= (int32_t)rect.x) & (columns < (int32_t)(rect.x + rect.w)),
                    v_clamp((own->nearness - v_load(film->planes[TRN_FILM_NEARNESS] + at)) * softness + 0.7f, 0, 1));
                if (v_any(shown > 0) && own->is_smoke)
                    draw_smoke(film, own, billboards->clock, v_to_float(columns) + 0.5f, (float)y + 0.5f, shown, at);
                else if (v_any(shown > 0))
                    draw_flame(film, own, billboards->clock, v_to_float(columns) + 0.5f, (float)y + 0.5f, shown, at);
            }
        }
    }
}

TRN_DEFINE_KERNELS(trn_billboard_kernels) = {draw_billboards};
