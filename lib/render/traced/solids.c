// Buildings, boulders and timber for tracing: the faces that the rasteriser would draw, as one mesh of triangles.
#include "render/solids/faces.h"
#include "render/traced/paths.h"

#include <string.h>

// A solid that is fewer samples across is left out.
static const float SMALLEST = 0.7f;

typedef struct {
    float corners[3][3];
} triangle;

// What a hit on a triangle needs.
typedef struct {
    uint32_t colour_word, details_word;
    uint32_t normal_words[3]; // at its corners
    bool has_holes;
} face_words;

struct trn_traced_solids {
    trn_face_sink sink;
    trn_job *job;
    trn_status status;
    const trn_props *props;
    int32_t number; // of the prop that is being shaped
    float origin[3], axes[3][3];
    triangle *triangles;
    face_words *faces;
    int64_t count, capacity;
    bool has_holes;
};

static void turn_to_scene(const struct trn_traced_solids *solids, const float own[3], float turned[3]) {
    for (int k = 0; k < 3; k++)
        turned[k] = solids->axes[0][k] * own[0] + solids->axes[1][k] * own[1] + solids->axes[2][k] * own[2];
}

static trn_status make_room(struct trn_traced_solids *solids) {
    if (solids->count >= UINT32_MAX / 8)
        return trn_fail(solids->job, "there are too many buildings and boulders in view to trace; use quality=best");
    solids->capacity = 2 * solids->count + 4096;
    TRN_GROW(solids->job, solids->triangles, solids->count, solids->capacity);
    TRN_GROW(solids->job, solids->faces, solids->count, solids->capacity);
    return TRN_OK;
}

static void add_face(trn_face_sink *sink, const trn_face *face) {
    struct trn_traced_solids *solids = (struct trn_traced_solids *)sink;
    float flat[3];
    if (solids->status == TRN_OK && solids->count == solids->capacity)
        solids->status = make_room(solids);
    if (solids->status != TRN_OK)
        return;
    triangle *own = &solids->triangles[solids->count];
    face_words *words = &solids->faces[solids->count++];
    *words = (face_words){(uint32_t)face->surface << TRN_SURFACE_SHIFT | (uint32_t)solids->number, face->details,
                          .has_holes = face->has_holes};
    solids->has_holes |= face->has_holes;
    trn_face_normal(face, flat);
    for (int corner = 0; corner < 3; corner++) {
        float normal[3];
        turn_to_scene(solids, face->corners[corner], own->corners[corner]);
        for (int k = 0; k < 3; k++)
            own->corners[corner][k] += solids->origin[k];
        turn_to_scene(solids, face->is_smooth ? face->normals[corner] : flat, normal);
        words->normal_words[corner] =
            trn_normal_word(normal, 1 - (face->is_smooth ? face->corners_hidden[corner] : face->hidden));
    }
}

static trn_status shape_cluster(const trn_prop_view *view, const trn_cluster *cluster,
                                struct trn_traced_solids *solids) {
    for (solids->number = cluster->first; solids->number < cluster->first + cluster->count; solids->number++) {
        const trn_prop *prop = &solids->props->items[solids->number];
        if (trn_has_model(prop->form))
            continue;
        solids->sink.scale = trn_traced_scale(view, prop);
        if (solids->sink.scale * trn_maxf(prop->height, 2 * trn_maxf(prop->radius, prop->length)) < SMALLEST)
            continue;
        trn_prop_axes(prop, solids->axes);
        for (int k = 0; k < 3; k++)
            solids->origin[k] = prop->at[k] - view->camera.eye[k];
        trn_shape_solid(view, prop, &solids->sink);
        TRN_TRY(solids->status);
    }
    return trn_check_cancelled(solids->job);
}

// Rays are traced singly, so there is one hit.
static void cut_out_holes(const struct RTCFilterFunctionNArguments *arguments) {
    const trn_geometry *geometry = arguments->geometryUserPtr;
    const struct trn_traced_solids *solids = geometry->solids;
    const struct RTCHit *hit = (const struct RTCHit *)arguments->hit;
    const struct RTCRay *ray = (const struct RTCRay *)arguments->ray;
    const face_words *face = &solids->faces[hit->primID];
    const float *eye = geometry->view->camera.eye;
    if (!face->has_holes)
        return;
    const float at[3] = {eye[0] + ray->org_x + ray->tfar * ray->dir_x, eye[1] + ray->org_y + ray->tfar * ray->dir_y,
                         eye[2] + ray->org_z + ray->tfar * ray->dir_z};
    trn_face plane;
    float normal[3];
    memcpy(plane.corners, solids->triangles[hit->primID].corners, sizeof plane.corners);
    trn_face_normal(&plane, normal);
    if (TRN_PICK(solids->job, trn_path_kernels)
            ->is_hole(geometry->view, &solids->props->items[face->colour_word & TRN_PROP_NUMBER], face->details_word,
                      normal, at))
        arguments->valid[0] = 0;
}

trn_status trn_add_traced_solids(trn_job *job, const trn_props *props, trn_geometry *geometry) {
    const trn_embree *embree = geometry->embree;
    struct trn_traced_solids *solids;
    uint32_t *corners;
    TRN_NEW(job, solids, 1);
    *solids = (struct trn_traced_solids){{add_face}, job, TRN_OK, props};
    geometry->solids = solids;
    for (int64_t i = 0; i < props->cluster_count; i++)
        if (trn_is_cluster_traced(geometry->view, &props->clusters[i]))
            TRN_TRY(shape_cluster(geometry->view, &props->clusters[i], solids));
    if (solids->count == 0)
        return TRN_OK;
    TRN_NEW(job, corners, 3 * solids->count);
    for (uint32_t i = 0; i < 3 * solids->count; i++)
        corners[i] = i;
    RTCGeometry mesh = embree->rtcNewGeometry(embree->device, RTC_GEOMETRY_TYPE_TRIANGLE);
    embree->rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, solids->triangles, 0,
                                       sizeof(float[3]), 3 * (size_t)solids->count);
    embree->rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, corners, 0,
                                       sizeof(uint32_t[3]), (size_t)solids->count);
    if (solids->has_holes) {
        embree->rtcSetGeometryUserData(mesh, geometry);
        embree->rtcSetGeometryIntersectFilterFunction(mesh, cut_out_holes);
        embree->rtcSetGeometryOccludedFilterFunction(mesh, cut_out_holes);
    }
    trn_attach_geometry(embree, geometry->scene, mesh, TRN_TRACED_SOLIDS);
    return TRN_OK;
}

void trn_describe_solid_hit(const trn_geometry *geometry, const struct RTCRayHit *query, trn_ray_hit *hit) {
    const face_words *face = &geometry->solids->faces[query->hit.primID];
    float blended[4];
    for (int k = 0; k < 4; k++) {
        float first = (float)(face->normal_words[0] >> 8 * k & 255);
        blended[k] = first + query->hit.u * ((float)(face->normal_words[1] >> 8 * k & 255) - first) +
                     query->hit.v * ((float)(face->normal_words[2] >> 8 * k & 255) - first);
    }
    // A ray may meet a face from behind, where the rasteriser would show the face that backs it.
    float facing = 0;
    for (int k = 0; k < 3; k++) {
        blended[k] = (blended[k] - 128) / 127;
        facing += blended[k] * hit->normal[k];
    }
    hit->colour_word = face->colour_word;
    hit->details_word = face->details_word;
    hit->normal_word = trn_normal_word(facing < 0 ? hit->normal : blended, blended[3] / 255);
}
