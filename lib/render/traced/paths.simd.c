// A path tracer, for a vector of pixels at once. At each surface a path takes the sun's light by a shadow ray, and goes
// on in one direction: mirrored by water and glass, through a leaf, or else scattered by Lambert's law. Surfaces are
// those that the rasteriser shades. Fire and lamps light them as they do there, without shadows.
#include "core/random.h"
#include "render/burning/shade.h"
#include "render/flames/shade.h"
#include "render/plants/shade.h"
#include "render/shading/lighting.h"
#include "render/sky/shade.h"
#include "render/traced/sampler.h"
#include "render/traced/vertex.h"

// The share of the light that the wax on a leaf throws back, whatever its colour.
static const float LEAF_WAX = 0.01f;
// Radians. The sun is drawn wider than it is, which stands for the bright air around it.
static const float SUN_RADIUS = 0.008f;
// What a scattered path may bring, and what one path may add to a pixel. More would show as specks.
static const float MOST_SCATTERED = 4, MOST_LIGHT = 12;

// The eye adapts to the sky's light, which the light of the moment allows for. So the dome is scaled to give as much.
static void fill_dome(trn_tracer *tracer) {
    double sums[3] = {0}, count = 0;
    for (int at = 0; at < TRN_DOME_SIDE * TRN_DOME_SIDE; at += LANES) {
        vf direction[3], colour[3];
        direction[0] = (v_to_float(vi_ramp() + at % TRN_DOME_SIDE) + 0.5f) * (2.0f / TRN_DOME_SIDE) - 1;
        direction[1] = (v_to_float(vi_all(at / TRN_DOME_SIDE)) + 0.5f) * (2.0f / TRN_DOME_SIDE) - 1;
        vf rise = 1 - direction[0] * direction[0] - direction[1] * direction[1];
        direction[2] = v_sqrt(v_max(rise, v_all(0.002f)));
        normalise(direction);
        trn_clouded_sky(tracer->shading, direction, colour);
        EACH(k) v_store(tracer->dome[k] + at, colour[k]);
        for (int i = 0; i < LANES; i++) {
            count += rise[i] > 0;
            EACH(k) sums[k] += rise[i] > 0 ? colour[k][i] : 0;
        }
    }
    for (int k = 0; k < 3; k++)
        for (int at = 0; at < TRN_DOME_SIDE * TRN_DOME_SIDE; at++)
            tracer->dome[k][at] *= (float)(tracer->shading->light.ambient[k] * count / (sums[k] + 1e-9));
}

V_INLINE void read_dome(const trn_tracer *tracer, const vf direction[3], vf colour[3]) {
    vi column = v_to_int(v_clamp((direction[0] + 1) * (0.5f * TRN_DOME_SIDE), 0, TRN_DOME_SIDE - 1));
    vi row = v_to_int(v_clamp((direction[1] + 1) * (0.5f * TRN_DOME_SIDE), 0, TRN_DOME_SIDE - 1));
    EACH(k) colour[k] = v_gather(tracer->dome[k], row * TRN_DOME_SIDE + column);
}

// The land around the map is made up, and so must not shade the map. From anywhere else the way has no end.
V_INLINE vf way_off_map(const trn_heightfield *scene, const vertex *v, const vf direction[3]) {
    vf way = v_all(INFINITY);
    for (int k = 0; k < 2; k++) {
        vf ahead = v_select(direction[k] > 0, trn_heightfield_span(scene, k) - v->ray.at[k], v->ray.at[k]);
        way = v_min(way, ahead / (v_abs(direction[k]) + 1e-9f));
    }
    return v_select(v->found.ground.inset >= 0, way, v_all(INFINITY));
}

// The light that leaves a vertex without a further bounce: the sun's, and that of fire and lamps. Returns the share of
// the sun that reaches it.
static vf light_directly(const trn_tracer *tracer, const sampler *random, uint32_t purpose, vi detail, vertex *v,
                         vf light[3]) {
    const trn_shading *s = tracer->shading;
    surface *own = &v->found.ground.own;
    vf to_sun[3];
    rays sent;
    sample_sphere(random, purpose, to_sun);
    EACH(k) to_sun[k] = s->light.to_light[k] + SUN_RADIUS * to_sun[k];
    vf facing = dot(own->normal, s->light.to_light);
    vf sun = own->sun * trn_cloud_shadow(s, &v->ray) * trn_smoke_shadow(s, &v->ray);
    sun = v_where(v->ray.hits & ((facing > 0) | (own->leafy > 0)), sun);
    leave(tracer, v, to_sun, detail, &sent);
    sent.farthest = way_off_map(s->scene, v, to_sun);
    for (unsigned left = s->look->shadows ? v_bits(sun > 0) : 0; left; left &= left - 1) {
        int i = __builtin_ctz(left);
        trn_ray shadow = ray_in_lane(&sent, i);
        if (trn_is_ray_blocked(&tracer->geometry, &shadow))
            sun[i] = 0;
    }
    // Light scatters into the shadows on water.
    own->sun = v_select(v->found.water.is_sea, 0.25f + 0.75f * sun, sun);
    EACH(k)
    light[k] = own->colour[k] * s->light.direct[k] * own->sun *
               (v_positive(facing) + own->leafy * TRN_THROUGH_LEAF[k] * v_positive(-facing));
    trn_add_highlight(s, &v->ray, own, light);
    trn_add_own_light(s, &v->ray, own, light);
    return sun;
}

// Where a path goes from a vertex, and the share of the light from there that it passes on.
typedef struct {
    vf direction[3], weight[3];
    vi is_mirrored;
} bounce;

// Keeps a direction on one side of the geometry, whatever the shading normal says.
V_INLINE void keep_above(const vf side[3], vf direction[3]) {
    vf below = v_min(v_dot(direction, side), v_all(0));
    EACH(k) direction[k] -= 2 * below * side[k];
    normalise(direction);
}

static void scatter(const sampler *random, uint32_t purpose, const vertex *v, bounce *next) {
    const surface *own = &v->found.ground.own;
    const vf *arriving = v->ray.direction;
    vi is_water = v->found.water.is_water & (v->found.ground.wet > 0.5f);
    vf sphere[3], side[3], normal[3], choice = sample_alone(random, purpose + 1);
    sample_sphere(random, purpose, sphere);
    // Glass is followed more often than it mirrors, or its reflections would be all noise.
    vf mirror = mirrored_share(own, -v_dot(arriving, own->normal));
    vf chance = v_min(6 * mirror, v_all(0.75f));
    next->is_mirrored = is_water | (choice < chance);
    vi passes = ~next->is_mirrored & (choice > 1 - 0.5f * own->leafy);
    EACH(k) normal[k] = own->normal[k];
    if (v_any(is_water)) {
        const waves *w = &v->found.water.waves;
        vf spread = 0.9f * v_sqrt(w->roughness);
        EACH(k) normal[k] = v_select(is_water, k < 2 ? spread * sphere[k] - w->slope[k % 2] : v_all(1), normal[k]);
    }
    normalise(normal);
    vf along = v_dot(arriving, normal);
    EACH(k) {
        // A normal plus a point of the sphere is spread by the cosine.
        vf scattered = v_select(passes, -normal[k], normal[k]) + 0.999f * sphere[k];
        vf matte = own->colour[k] *
                   v_select(passes, v_all(2 * TRN_THROUGH_LEAF[k]), 1 / (1 - chance - 0.5f * own->leafy + 1e-3f));
        next->direction[k] = v_select(next->is_mirrored, arriving[k] - 2 * along * normal[k], scattered);
        next->weight[k] = v_select(next->is_mirrored, mirror / v_max(chance, v_all(1e-6f)), matte);
        side[k] = v_select(passes, -v->facing[k], v->facing[k]);
    }
    keep_above(side, next->direction);
}

// Water has its own light from the sky and the sun's glitter. Where the mirrored ray meets something, that takes the
// sky's place.
static void light_water(const trn_shading *s, const vertex *v, vf sun, vi mirrors_something, vf light[3],
                        bounce *next) {
    const ground *g = &v->found.ground;
    vi is_open = v->found.water.is_water & (g->wet > 0.5f);
    vf film[TRN_FILM_PLANES] = {0};
    EACH(k) film[k] = light[k] += v_where(is_open, g->own.colour[k] * s->light.ambient[k] * g->own.sky);
    trn_reflect_in_water(s, &v->ray, g, &v->found.water, sun, film);
    vf mirror = film[TRN_FILM_REFLECTANCE];
    EACH(k) {
        light[k] = v_select(is_open & mirrors_something, light[k] * (1 - mirror), film[k]);
        next->weight[k] = v_select(is_open, v_where(mirrors_something, mirror), next->weight[k]);
    }
}

typedef struct {
    vf light[3], throughput[3];
    vf odds;         // the throughput since the first surface that scattered it, by which it may be ended
    vi is_scattered; // whether any surface has done that
} path;

V_INLINE void gather_light(path *p, vi lanes, const vf light[3]) {
    EACH(k)
    p->light[k] +=
        v_where(lanes, p->throughput[k] * v_select(p->is_scattered, v_min(light[k], v_all(MOST_SCATTERED)), light[k]));
}

// The air along a ray adds its light and dims what lies behind.
static void cross_air(const trn_shading *s, const ray *r, vi lanes, path *p) {
    vf black[3] = {0}, white[3] = {v_all(1), v_all(1), v_all(1)};
    trn_add_aerial_perspective(s, r, black);
    trn_add_aerial_perspective(s, r, white);
    gather_light(p, lanes, black);
    EACH(k) p->throughput[k] *= v_select(lanes, white[k] - black[k], v_all(1));
}

// Russian roulette: a dim path is ended by chance, and counts the more if it is not. Returns the lanes that go on.
V_INLINE vi survives(const sampler *random, uint32_t purpose, const path *p, bounce *next) {
    vf strength = p->odds * v_max(next->weight[0], v_max(next->weight[1], next->weight[2]));
    vf chance = v_select(p->is_scattered, v_clamp(1.5f * strength, 0.05f, 1), v_all(1));
    EACH(k) next->weight[k] /= chance;
    return sample_alone(random, purpose) < chance;
}

// Lights a vertex, and follows its paths to the next.
static void advance(const trn_tracer *tracer, const sampler *random, int depth, vertex *v, path *p, vertex *following) {
    const trn_shading *s = tracer->shading;
    const surface *own = &v->found.ground.own;
    const uint32_t purpose = 1 + 4 * (uint32_t)depth;
    bool is_last = depth == tracer->bounces;
    bounce next;
    vi detail = p->is_scattered & TRN_NO_DETAIL;
    vf light[3], sky[3], sun = light_directly(tracer, random, purpose, detail, v, light);
    scatter(random, purpose + 1, v, &next);
    vi goes_on = v->ray.hits & survives(random, purpose + 3, p, &next) & -!is_last;
    detail = vi_select(p->is_scattered | next.is_mirrored, detail, vi_all(TRN_DETAIL_AT_START));
    follow(tracer, goes_on, v, next.direction, detail, following);
    // The last surface takes the sky's light as the rasteriser estimates it.
    if (is_last)
        EACH(k) light[k] += v_where(~next.is_mirrored, own->colour[k] * s->light.ambient[k] * own->sky);
    if (v_any(v->found.water.is_water))
        light_water(s, v, sun, following->ray.hits, light, &next);
    gather_light(p, v->ray.hits, light);
    EACH(k) p->throughput[k] *= next.weight[k];
    p->odds *= v_select(p->is_scattered, v_max(next.weight[0], v_max(next.weight[1], next.weight[2])), v_all(1));
    vi is_filled = following->ray.hits & ~p->is_scattered & ~next.is_mirrored;
    p->is_scattered |= ~next.is_mirrored;
    if (v_any(following->ray.hits & ~p->is_scattered))
        cross_air(s, &following->ray, following->ray.hits & ~p->is_scattered, p);
    vi escapes = goes_on & ~following->ray.hits;
    read_dome(tracer, next.direction, light);
    vf fill = tracer->fill * (0.4f + 0.6f * own->sky);
    gather_light(p, is_filled, (vf[]){fill * light[0], fill * light[1], fill * light[2]});
    if (v_any(escapes & ~p->is_scattered)) {
        trn_clouded_sky(s, next.direction, sky);
        EACH(k) light[k] = v_select(p->is_scattered, light[k], sky[k]);
    }
    gather_light(p, escapes, light);
}

typedef struct {
    vf light[3], albedo[3], normal[3], nearness;
} pixel_sums;

static void trace_paths(const trn_tracer *tracer, const all_mips *mips, const sampler *random, vi lanes, vi x, vi y,
                        pixel_sums *sums) {
    const trn_shading *s = tracer->shading;
    vertex vertices[2];
    path p = {.throughput = {v_all(1), v_all(1), v_all(1)}, .odds = v_all(1)};
    vf within[2], albedo[3] = {0};
    sample_pair(random, 0, within);
    look(tracer, lanes, (v_to_float(x) + within[0]) * (float)s->samples,
         (v_to_float(y) + within[1]) * (float)s->samples, &vertices[0]);
    vi sees_sky = lanes & ~vertices[0].ray.hits;
    cross_air(s, &vertices[0].ray, lanes, &p);
    if (v_any(sees_sky)) {
        trn_whole_sky(s, vertices[0].ray.direction, albedo);
        gather_light(&p, sees_sky, albedo);
    }
    for (int depth = 0; v_any(vertices[depth % 2].ray.hits); depth++) {
        vertex *v = &vertices[depth % 2];
        trn_find_surface(s, mips, &v->words, &v->ray, &v->found);
        EACH(k) v->found.ground.own.colour[k] += v_where(v->found.ground.own.leafy > 0, v_all(LEAF_WAX));
        if (depth == 0) {
            trn_add_gusts(s, &v->ray, &v->found.ground);
            EACH(k) albedo[k] = v_select(v->ray.hits, v->found.ground.own.colour[k], albedo[k]);
            EACH(k) sums->normal[k] += v_where(v->ray.hits, v->found.ground.own.normal[k]);
            sums->nearness += v_where(v->ray.hits, v->ray.nearness);
        }
        advance(tracer, random, depth, v, &p, &vertices[(depth + 1) % 2]);
    }
    EACH(k) sums->light[k] += v_where(p.light[k] > 0, v_min(p.light[k], v_all(MOST_LIGHT)));
    EACH(k) sums->albedo[k] += v_where(albedo[k] > 0, v_min(albedo[k], v_all(1)));
}

static void trace_block(const trn_job *job, const trn_tracer *tracer, trn_rect block) {
    const float share = 1 / (float)tracer->paths;
    // Noise that stayed in its pixels would show in an animation.
    const uint32_t moment = (uint32_t)trn_hash_real(0, tracer->shading->look->clock);
    all_mips mips;
    fill_mip_tables(tracer->shading->scene->mips, &mips.scene);
    fill_mip_tables(tracer->shading->scene->textures.mips, &mips.textures);
    for (int64_t y = block.y; y < block.y + block.h; y++) {
        for (int64_t x = block.x; x < block.x + block.w; x += LANES) {
            int count = (int)trn_min(block.x + block.w - x, LANES);
            vi columns = vi_ramp() + (int32_t)x, rows = vi_all((int32_t)y);
            sampler random = {v_hash(columns, rows, moment)};
            pixel_sums sums = {0};
            for (uint32_t number = 0; number < (uint32_t)tracer->paths && !trn_is_cancelled(job); number++) {
                random.point = reversed_bits(number);
                trace_paths(tracer, &mips, &random, vi_ramp() < count, columns, rows, &sums);
            }
            v_store_some(tracer->film->planes[TRN_FILM_NEARNESS] + y * tracer->film->stride + x, sums.nearness * share,
                         count);
            for (int i = 0; i < count; i++) {
                trn_traced_pixel *pixel = &tracer->pixels[y * tracer->film->width + x + i];
                EACH(k) {
                    pixel->light[k] = sums.light[k][i] * share;
                    pixel->albedo[k] = sums.albedo[k][i] * share;
                    pixel->normal[k] = sums.normal[k][i] * share;
                }
            }
        }
    }
}

static bool is_hole(const trn_prop_view *view, const trn_prop *prop, uint32_t details, const float normal[3],
                    const float at[3]) {
    return trn_is_burnt_away(view, prop, details, normal, (vf[]){v_all(at[0]), v_all(at[1]), v_all(at[2])})[0];
}

TRN_DEFINE_KERNELS(trn_path_kernels) = {fill_dome, trace_block, is_hole};
