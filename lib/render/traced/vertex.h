// The places where a vector of paths meets the scene, and the rays between them, for paths.simd.c.
#ifndef TRN_RENDER_TRACED_VERTEX_H
#define TRN_RENDER_TRACED_VERTEX_H

#include "render/shading/surface.h"
#include "render/traced/paths.h"

typedef struct {
    ray ray;
    prop_words words;
    vf facing[3]; // the normal of the geometry, toward where the ray came from
    vf margin;    // metres by which rays start off the surface, so that they do not meet it again
    hit found;
} vertex;

// A vector of rays, which start at `from` metres from the eye.
typedef struct {
    vf from[3], direction[3], farthest;
    vi detail;
    float nearest;
} rays;

V_INLINE trn_ray ray_in_lane(const rays *all, int i) {
    return (trn_ray){{all->from[0][i], all->from[1][i], all->from[2][i]},
                     {all->direction[0][i], all->direction[1][i], all->direction[2][i]},
                     all->nearest,
                     all->farthest[i],
                     (trn_ray_detail)all->detail[i]};
}

// Returns the distances of what the rays of some lanes meet, or infinity.
static inline vf trace_lanes(const trn_tracer *tracer, vi lanes, const rays *sent, vertex *v) {
    vf distance = v_all(INFINITY);
    v->words = (prop_words){0};
    EACH(k) v->facing[k] = v_all(k == 2);
    for (unsigned left = v_bits(lanes); left; left &= left - 1) {
        int i = __builtin_ctz(left);
        trn_ray own = ray_in_lane(sent, i);
        trn_ray_hit met;
        if (!trn_trace_ray(&tracer->geometry, &own, &met))
            continue;
        distance[i] = met.distance;
        v->words.colours[i] = (int32_t)met.colour_word;
        v->words.normals[i] = (int32_t)met.normal_word;
        v->words.details[i] = (int32_t)met.details_word;
        EACH(k) v->facing[k][i] = met.normal[k];
    }
    return distance;
}

// The ground's shading is finer than its mesh, whose facets must not show as shadows.
V_INLINE vf margin_of(const ray *r, vf sample_width) {
    return 0.001f + sample_width * v_select(r->on_prop, v_all(0.15f), v_all(1.5f));
}

// From the eye through places in the picture, which are in samples.
static inline void look(const trn_tracer *tracer, vi lanes, vf x, vf y, vertex *v) {
    const trn_camera *camera = &tracer->shading->camera;
    vf across = (x - camera->centre_x) / camera->focal, down = (y - camera->centre_y) / camera->focal;
    rays sent = {.farthest = v_all(INFINITY), .nearest = camera->near};
    EACH(k) sent.direction[k] = camera->forward[k] + down * camera->down[k] + across * camera->right[k];
    vf depth = trace_lanes(tracer, lanes, &sent, v);
    trn_reconstruct_ray(tracer->shading, &(points){x, y, 1 / depth, v->words, 1.3f}, &v->ray);
    v->ray.hits &= lanes;
    v->ray.on_terrain &= lanes;
    v->margin = margin_of(&v->ray, v->ray.footprint);
    EACH(k) v->facing[k] = v_select(v->ray.on_prop | v->ray.on_terrain, v->facing[k], v_all(k == 2));
}

// Rays start a little off the side of the surface that they leave by.
V_INLINE void leave(const trn_tracer *tracer, const vertex *v, const vf direction[3], vi detail, rays *sent) {
    vf offset = v_select(v_dot(direction, v->facing) < 0, -v->margin, v->margin);
    EACH(k) sent->from[k] = v->ray.at[k] - tracer->shading->camera.eye[k] + offset * v->facing[k];
    EACH(k) sent->direction[k] = direction[k];
    sent->detail = detail;
    sent->nearest = 0;
}

// On from a vertex.
static inline void follow(const trn_tracer *tracer, vi lanes, const vertex *last, const vf direction[3], vi detail,
                          vertex *v) {
    const trn_heightfield *scene = tracer->shading->scene;
    const trn_camera *camera = &tracer->shading->camera;
    ray *r = &v->ray;
    // Radians by which a sample widens, which picks the detail of the next surface.
    const float scattered_widening = 0.15f;
    vf widening = v_select(detail == TRN_ALL_DETAIL, v_all(2 / camera->focal), v_all(scattered_widening));
    vf squared = v_all(0);
    rays sent;
    leave(tracer, last, direction, detail, &sent);
    const vf *from = sent.from;
    // The sea, or the plain around the map, is a plane that Embree does not hold.
    vf above = from[2] + camera->eye[2] - trn_maxf(scene->sea, scene->base);
    vf to_level = v_select((direction[2] < -1e-6f) & (above > 0), above / -direction[2], v_all(INFINITY));
    sent.farthest = to_level;
    vf distance = trace_lanes(tracer, lanes, &sent, v);
    r->on_prop = v->words.colours != 0;
    r->hits = lanes & (v_min(distance, to_level) < INFINITY);
    r->on_terrain = (isinf(scene->sea) ? r->hits : distance < INFINITY) & ~r->on_prop;
    r->distance = v_where(r->hits, v_min(distance, to_level));
    EACH(k) {
        vf from_eye = v_where(r->hits, from[k] + r->distance * direction[k]);
        r->direction[k] = direction[k];
        r->at[k] = camera->eye[k] + from_eye;
        squared += from_eye * from_eye;
    }
    r->nearness = 1 / v_max(v_sqrt(squared), v_all(camera->near));
    r->footprint = v_select(r->hits, last->ray.footprint + r->distance * widening, v_all(1e3f));
    r->dither = last->ray.dither;
    v->margin = margin_of(r, v_sqrt(squared) / camera->focal);
}

#endif
