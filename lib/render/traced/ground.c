// The ground for tracing: the rasteriser's own chunks all around the eye, each as a grid of Embree's.
#include "render/traced/geometry.h"

enum { SIDE = TRN_CHUNK + 1, VERTICES = SIDE * SIDE };
// The greatest size of a quad in the picture, in samples.
static const double QUAD = 6;

trn_status trn_add_traced_ground(trn_job *job, const trn_geometry *geometry) {
    const trn_embree *embree = geometry->embree;
    const trn_prop_view *view = geometry->view;
    trn_chunks chunks;
    float(*vertices)[3];
    struct RTCGrid *grids;
    TRN_TRY(trn_pick_all_chunks(job, view->scene, &view->camera, QUAD, &chunks));
    if (chunks.count == 0)
        return TRN_OK;
    if (chunks.count > UINT32_MAX / VERTICES)
        return trn_fail(job, "the ground is too detailed to trace; draw a smaller picture");
    TRN_NEW(job, vertices, chunks.count * VERTICES);
    TRN_NEW(job, grids, chunks.count);
#pragma omp parallel for num_threads(job->threads) schedule(dynamic, 64)
    for (int64_t i = 0; i < chunks.count; i++) {
        trn_chunk_vertices placed;
        if (trn_is_cancelled(job))
            continue;
        TRN_PICK(job, trn_raster_kernels)->place_vertices(view->scene, &view->camera, &chunks.chunks[i], &placed);
        for (int at = 0; at < VERTICES; at++)
            for (int k = 0; k < 3; k++)
                vertices[i * VERTICES + at][k] = placed.at[k][at] - view->camera.eye[k];
        grids[i] = (struct RTCGrid){(unsigned)(i * VERTICES), SIDE, SIDE, SIDE};
    }
    TRN_TRY(trn_check_cancelled(job));
    RTCGeometry mesh = embree->rtcNewGeometry(embree->device, RTC_GEOMETRY_TYPE_GRID);
    embree->rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, vertices, 0,
                                       sizeof *vertices, (size_t)chunks.count * VERTICES);
    embree->rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_GRID, 0, RTC_FORMAT_GRID, grids, 0, sizeof *grids,
                                       (size_t)chunks.count);
    trn_attach_geometry(embree, geometry->scene, mesh, TRN_TRACED_GROUND);
    return TRN_OK;
}
