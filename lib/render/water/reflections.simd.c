// Screen-space reflections in water, by ray marching the depth buffer with bisection at half resolution. Positions are
// pixels.
#include "render/water/reflections.h"
#include "render/noise.h"

enum { STEPS = 28, HALVINGS = 4 };

// A reflected ray runs straight across the picture to its vanishing point, and its nearness falls evenly to 0 on the
// way.
typedef struct {
    vf x, y, nearness, across, down;
} reflected_ray;

V_INLINE vi pixel_at(const trn_film *film, const reflected_ray *ray, vf share) {
    return v_to_int(v_clamp(ray->y + share * ray->down, 0, (float)film->height - 1)) * film->stride +
           v_to_int(v_clamp(ray->x + share * ray->across, 0, (float)film->width - 1));
}

// It has passed behind something, and that does not stand in front of the water.
V_INLINE vi is_behind_something(const trn_film *film, const reflected_ray *ray, vf share) {
    vf hit = v_gather(film->planes[TRN_FILM_NEARNESS], pixel_at(film, ray, share));
    return (hit > ray->nearness * (1 - share)) & (hit < 1.1f * ray->nearness);
}

// Returns the share of its way at which it meets something, or 0.
V_INLINE vf march(const trn_film *film, const reflected_ray *ray, vf end, vi open, vf dither) {
    vf before = v_all(0), met = v_all(0);
    for (int step = 0; step < STEPS && v_any(open); step++) {
        vf share = ((float)step + dither) * (1.0f / STEPS);
        // It starts past its own pixel.
        share = v_min(end * share * (0.25f + 0.75f * share) - 1.5f / ray->down, end);
        vi meets = open & is_behind_something(film, ray, share);
        met = v_select(meets, share, met);
        open &= ~meets;
        before = v_select(open, share, before);
    }
    for (int halving = 0; halving < HALVINGS && v_any(met > 0); halving++) {
        vf middle = 0.5f * (before + met);
        vi meets = is_behind_something(film, ray, middle);
        met = v_select(meets & (met > 0), middle, met);
        before = v_select(meets, before, middle);
    }
    return met;
}

static void trace_row(const trn_film *film, const trn_camera *camera, const int32_t *skyline, int32_t y,
                      const trn_film *reflection) {
    int32_t row = (int32_t)trn_min(2 * (int64_t)y + 1, film->height - 1);
    // Reflection in level water negates the ray's rise.
    float v = ((float)row + 0.5f - camera->centre_y) / camera->focal, rise = camera->forward[2] + v * camera->down[2];
    float ahead = 1 - 2 * rise * camera->forward[2],
          down = camera->focal * ((v - 2 * rise * camera->down[2]) / trn_maxf(ahead, 0.05f) - v);
    for (int32_t x = 0; x < reflection->width; x += LANES) {
        vi columns = vi_min(2 * (vi_ramp() + x), vi_all(film->width - 1)), at = row * film->stride + columns;
        vi is_water = v_gather(film->planes[TRN_FILM_REFLECTANCE], at) > 0,
           open = is_water & (vi_gather(skyline, columns & ~1) < row) & -(ahead > 0.05f && down < 0);
        vf met = v_all(0), centres = v_to_float(columns) + 0.5f;
        reflected_ray ray = {centres, v_all((float)row + 0.5f), v_gather(film->planes[TRN_FILM_NEARNESS], at),
                             (centres - camera->centre_x) * (1 / trn_maxf(ahead, 0.05f) - 1), v_all(down)};
        if (v_any(open))
            met = march(film, &ray, v_all(trn_minf((float)row / -down, 0.995f)), open,
                        0.5f + 0.5f * v_uniform(v_hash(columns, vi_all(row), 0)));
        vi hit = pixel_at(film, &ray, met);
        // What lies above the picture is not known, so a reflection fades out toward that.
        vf coverage = v_where((met > 0) & (v_gather(film->planes[TRN_FILM_REFLECTANCE], hit) <
                                           0.01f + 0.6f * v_gather(film->planes[TRN_FILM_REFLECTANCE], at)),
                              v_smoothstep(0, 0.04f * (float)film->height, ray.y + met * down));
        // Waves may shift a reflection onto the shore, which then stands for its own image.
        coverage = v_select(~is_water & (ray.nearness > 0), v_all(1), coverage);
        EACH(k)
        v_store(reflection->planes[k] + (int64_t)y * reflection->stride + x,
                v_any(coverage > 0) ? coverage * v_gather(film->planes[k], hit) : v_all(0));
        v_store(reflection->planes[3] + (int64_t)y * reflection->stride + x, coverage);
    }
}

static void add_reflections(const trn_film *film, const trn_film *reflection, int32_t y) {
    for (int64_t x = 0, at = (int64_t)y * film->stride; x < film->width; x += LANES, at += LANES) {
        vf mirror = v_load(film->planes[TRN_FILM_REFLECTANCE] + at),
           distortion = v_load(film->planes[TRN_FILM_DISTORTION] + at), hit[4];
        if (!v_any(mirror > 0))
            continue;
        vf row = v_clamp(0.5f * ((float)y + distortion - 1), 0, (float)reflection->height - 1),
           down = row - v_floor(row);
        vi upper =
            v_to_int(row) * reflection->stride + vi_min((vi_ramp() + (int32_t)x) >> 1, vi_all(reflection->width - 1));
        hit[3] = v_mix(v_gather(reflection->planes[3], upper),
                       v_gather(reflection->planes[3], upper + reflection->stride), down);
        if (!v_any(hit[3] > 0))
            continue;
        vf kept = 1 - hit[3] * v_load(film->planes[TRN_FILM_SKY_SHARE] + at);
        EACH(k)
        v_store(film->planes[k] + at,
                kept * v_load(film->planes[k] + at) +
                    mirror * v_mix(v_gather(reflection->planes[k], upper),
                                   v_gather(reflection->planes[k], upper + reflection->stride), down));
    }
}

TRN_DEFINE_KERNELS(trn_reflection_kernels) = {trace_row, add_reflections};
