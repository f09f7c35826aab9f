// Gathers a frame's geometry into one scene of Embree's, and sends single rays through it.
#include "render/traced/geometry.h"

// Props this far outside the view still cast their shadows and their light into it.
static const double MARGIN_METRES = 120;

bool trn_is_cluster_traced(const trn_prop_view *view, const trn_cluster *cluster) {
    trn_box box = cluster->box;
    for (int k = 0; k < 3; k++) {
        box.low[k] -= MARGIN_METRES;
        box.high[k] += MARGIN_METRES;
    }
    return !trn_rect_empty(trn_screen_bounds(&view->camera, &box));
}

float trn_traced_scale(const trn_prop_view *view, const trn_prop *prop) {
    const trn_camera *camera = &view->camera;
    float squared = 0;
    for (int k = 0; k < 3; k++)
        squared += (prop->at[k] - camera->eye[k]) * (prop->at[k] - camera->eye[k]);
    return camera->focal / trn_maxf(sqrtf(squared) - trn_maxf(prop->radius, prop->length), 1);
}

void trn_set_hit_normal(const struct RTCRay *query, const float normal[3], trn_ray_hit *hit) {
    float length = sqrtf(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]) + 1e-30f;
    bool faces_away = normal[0] * query->dir_x + normal[1] * query->dir_y + normal[2] * query->dir_z > 0;
    for (int k = 0; k < 3; k++)
        hit->normal[k] = normal[k] / (faces_away ? -length : length);
}

uint32_t trn_normal_word(const float normal[3], float sky) {
    uint32_t word = (uint32_t)(255 * trn_clampd(sky, 0, 1)) << 24;
    for (int k = 0; k < 3; k++)
        word |= (uint32_t)(127 * trn_clampd(normal[k], -1, 1) + 128.5) << 8 * k;
    return word;
}

trn_status trn_build_geometry(trn_job *job, const trn_prop_view *view, const trn_props *const *sets, int set_count,
                              trn_geometry *geometry) {
    *geometry = (trn_geometry){.view = view};
    TRN_TRY(trn_open_embree(job, &geometry->embree));
    TRN_TRY(trn_new_embree_scene(geometry->embree, &geometry->scene));
    TRN_TRY(trn_add_traced_ground(job, geometry));
    TRN_TRY(trn_add_traced_solids(job, sets[0], geometry));
    TRN_TRY(trn_add_traced_plants(job, sets, set_count, geometry));
    return trn_commit_embree_scene(geometry->embree, geometry->scene);
}

static struct RTCRay ray_of(const trn_ray *sent) {
    return (struct RTCRay){.org_x = sent->from[0],
                           .org_y = sent->from[1],
                           .org_z = sent->from[2],
                           .tnear = sent->nearest,
                           .dir_x = sent->direction[0],
                           .dir_y = sent->direction[1],
                           .dir_z = sent->direction[2],
                           .tfar = sent->farthest,
                           .mask = ~0U,
                           .id = sent->detail};
}

bool trn_trace_ray(const trn_geometry *geometry, const trn_ray *sent, trn_ray_hit *hit) {
    struct RTCRayHit query = {ray_of(sent), {.geomID = RTC_INVALID_GEOMETRY_ID}};
    trn_embree_intersect(geometry->embree, geometry->scene, &query);
    if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID)
        return false;
    *hit = (trn_ray_hit){query.ray.tfar};
    trn_set_hit_normal(&query.ray, (float[]){query.hit.Ng_x, query.hit.Ng_y, query.hit.Ng_z}, hit);
    if (query.hit.geomID == TRN_TRACED_SOLIDS)
        trn_describe_solid_hit(geometry, &query, hit);
    else if (query.hit.geomID == TRN_TRACED_PLANTS)
        trn_describe_plant_hit(geometry, &query, hit);
    return true;
}

bool trn_is_ray_blocked(const trn_geometry *geometry, const trn_ray *sent) {
    struct RTCRay ray = ray_of(sent);
    trn_embree_occlude(geometry->embree, geometry->scene, &ray);
    return ray.tfar < 0;
}
