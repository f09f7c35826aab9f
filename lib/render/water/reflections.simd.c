// Screen-space reflections in water. Each pixel's ray is turned by the slope of its own wave, marched through the depth
// buffer and refined by bisection. Positions are pixels.
#include "render/water/reflections.h"

#include "render/noise.h"

enum { STEPS = 22, HALVINGS = 4 };
// Where a pixel is wider than this many metres and mirrors less than this share, only every so many rows are traced.
static const float COARSE_PIXEL = 0.3f, COARSE_MIRROR = 0.15f;
enum { COARSE_ROWS = 3 };
// How thick things are taken to be, as a share of their distance.
static const float THICKNESS = 0.12f;

// A reflected ray runs straight across the picture to its vanishing point, and its nearness falls evenly to 0 on the
// way.
typedef struct {
    vf x, y, nearness, across, down;
} reflected_ray;

V_INLINE vi pixel_at(const trn_film *film, const reflected_ray *ray, vf share) {
    return v_to_int(v_clamp(ray->y + share * ray->down, 0, (float)film->height - 1)) * film->stride +
           v_to_int(v_clamp(ray->x + share * ray->across, 0, (float)film->width - 1));
}

// The ray is behind something, and was in front of its back when it had come `before` of its way.
V_INLINE vi meets_something(const trn_film *film, const reflected_ray *ray, vf before, vf share) {
    vf hit = v_gather(film->planes[TRN_FILM_NEARNESS], pixel_at(film, ray, share));
    return (hit > ray->nearness * (1 - share)) & (hit < ray->nearness * (1 - before) * (1 + THICKNESS));
}

// Returns the share of its way at which it meets something, or 0.
V_INLINE vf march(const trn_film *film, const reflected_ray *ray, vf start, vf end, vi open, vf dither) {
    vf before = v_all(0), met = v_all(0);
    for (int step = 0; step < STEPS && v_any(open); step++) {
        vf way = ((float)step + dither) * (1.0f / STEPS);
        vf share = v_mix(start, end, step == STEPS - 1 ? v_all(1) : way * (0.4f + 0.6f * way));
        vi meets = open & meets_something(film, ray, before, share);
        met = v_select(meets, share, met);
        open &= ~meets;
        before = v_select(open, share, before);
    }
    for (int halving = 0; halving < HALVINGS && v_any(met > 0); halving++) {
        vf middle = 0.5f * (before + met);
        vi meets = meets_something(film, ray, before, middle);
        met = v_select(meets & (met > 0), middle, met);
        before = v_select(meets, before, middle);
    }
    return met;
}

// `tilt` is the water's slope along the line of sight.
V_INLINE reflected_ray reflect(const trn_camera *camera, vf x, float y, vf nearness, vf tilt) {
    float v = (y - camera->centre_y) / camera->focal, rise = camera->forward[2] + v * camera->down[2];
    // A wave that would send the ray downward sends it onto the next wave, and from there up again.
    vf lift = v_max(v_abs(2 * tilt - rise), v_all(0.002f)) - rise;
    vf per_ahead = 1 / v_max(1 + lift * camera->forward[2], v_all(0.05f));
    return (reflected_ray){x, v_all(y), nearness, (x - camera->centre_x) * (per_ahead - 1),
                           camera->focal * ((v + lift * camera->down[2]) * per_ahead - v)};
}

static void trace_row(const trn_film *film, const trn_camera *camera, const int32_t *skyline, const float *shut_in,
                      int32_t y, const trn_film *reflection) {
    // From 0 to 1 as what is at the top of the picture stands well over the eye.
    float looks_up =
        (float)trn_smoothstep(0.1, 0.3, camera->forward[2] - camera->centre_y / camera->focal * camera->down[2]);
    for (int32_t x = 0; x < film->width; x += LANES) {
        int64_t at = (int64_t)y * film->stride + x;
        vi columns = vi_ramp() + x;
        vf mirror = v_load(film->planes[TRN_FILM_REFLECTANCE] + at);
        vi open = (mirror > TRN_FAINTEST_MIRROR) & (vi_load(skyline + x) < y) & (columns < film->width);
        vi is_skipped = -(y % COARSE_ROWS != 0) & (mirror < COARSE_MIRROR) &
                        (v_load(film->planes[TRN_FILM_NEARNESS] + at) < 1 / (COARSE_PIXEL * camera->focal));
        open &= ~is_skipped;
        v_store(reflection->planes[3] + at, v_where(is_skipped, v_all(-1)));
        if (!v_any(open))
            continue;
        reflected_ray ray =
            reflect(camera, v_to_float(columns) + 0.5f, (float)y + 0.5f, v_load(film->planes[TRN_FILM_NEARNESS] + at),
                    v_load(film->planes[TRN_FILM_DISTORTION] + at));
        open &= ray.down < -1;
        // It starts past its own pixel, and ends at the top of the land.
        vf per_row = -1 / v_min(ray.down, v_all(-1));
        vf end = v_clamp(v_to_float(y + 2 - vi_min(vi_load(skyline + x), vi_all(y))) * per_row, 0, 0.999f);
        vi last = v_to_int(v_clamp(ray.x + end * ray.across, 0, (float)film->width - 1));
        end = v_max(end, v_clamp(v_to_float(y + 2 - vi_min(vi_gather(skyline, last), vi_all(y))) * per_row, 0, 0.999f));
        vf dither = v_uniform(v_hash(columns, vi_all(y), 0));
        vf met = march(film, &ray, v_min(1.5f * per_row, end), end, open, dither);
        // Where trees or a cliff reach out of the picture, a ray that leaves it there will meet more of the same.
        vf more_above = v_where(ray.y + end * ray.down < 2, looks_up * v_gather(shut_in, last));
        vi is_guessed = open & (more_above > 0) & (met == 0);
        met = v_select(is_guessed, end * (0.7f + 0.3f * dither), met);
        vi hit = pixel_at(film, &ray, met);
        open &= v_gather(film->planes[TRN_FILM_NEARNESS], hit) > 0;
        open &= (met > 0) & (v_gather(film->planes[TRN_FILM_REFLECTANCE], hit) == 0);
        if (!v_any(open))
            continue;
        // Elsewhere what lies above the picture is not known, so a reflection fades out toward that.
        vf known = v_smoothstep(0, 0.04f * (float)film->height, ray.y + met * ray.down);
        vf coverage = v_where(open, v_max(more_above, v_where(~is_guessed, known)));
        EACH(k) v_store(reflection->planes[k] + at, coverage * v_min(v_gather(film->planes[k], hit), v_all(8)));
        v_store(reflection->planes[3] + at, v_select(is_skipped, v_all(-1), coverage));
    }
}

// Each pixel takes some of its neighbours' rays too, which smooths the grain of rough water.
static void add_reflections(const trn_film *film, const trn_film *reflection, int32_t y) {
    for (int64_t x = 0, at = (int64_t)y * film->stride; x < film->width && y > 1; x += LANES, at += LANES) {
        vf mirror = v_load(film->planes[TRN_FILM_REFLECTANCE] + at), sums[4] = {0}, total = v_all(1e-9f);
        const float *coverage = reflection->planes[3] + at;
        vf most = v_max(v_load(coverage), v_max(v_load(coverage - film->stride), v_load(coverage + film->stride)));
        vi is_changed = (mirror > TRN_FAINTEST_MIRROR) & (most > 0);
        if (!v_any(is_changed))
            continue;
        for (int i = 0; i < 9; i++) {
            int right = i % 3 - 1, down = i / 3 - 1;
            int64_t from = at + right + (int64_t)down * film->stride;
            if (y + down >= film->height)
                continue;
            vi columns = vi_ramp() + ((int32_t)x + right), counts = (columns >= 0) & (columns < film->width);
            counts &= v_load(film->planes[TRN_FILM_REFLECTANCE] + from) > TRN_FAINTEST_MIRROR;
            counts &= v_load(reflection->planes[3] + from) >= 0;
            float weight = (right ? 0.6f : 1) * (down ? 0.4f : 1);
            total += v_where(counts, v_all(weight));
            counts &= v_load(reflection->planes[3] + from) > 0;
            if (v_any(counts))
                V_UNROLL for (int k = 0; k < 4; k++) sums[k] +=
                    v_where(counts, weight * v_load(reflection->planes[k] + from));
        }
        vf kept = 1 - sums[3] / total * v_load(film->planes[TRN_FILM_SKY_SHARE] + at);
        EACH(k) {
            vf light = v_load(film->planes[k] + at);
            v_store(film->planes[k] + at, v_select(is_changed, kept * light + mirror * sums[k] / total, light));
        }
    }
}

TRN_DEFINE_KERNELS(trn_reflection_kernels) = {trace_row, add_reflections};
