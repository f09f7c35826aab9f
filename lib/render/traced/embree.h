// Embree 3 or 4, which is loaded only when a picture is traced.
#ifndef TRN_RENDER_TRACED_EMBREE_H
#define TRN_RENDER_TRACED_EMBREE_H

#include "core/job.h"

#if TRN_EMBREE_VERSION == 3
#include <embree3/rtcore.h>
#else
#include <embree4/rtcore.h>
#endif

// clang-format off
#define TRN_EMBREE_FUNCTIONS(X) \
    X(rtcNewDevice) X(rtcReleaseDevice) X(rtcGetDeviceError) X(rtcSetDeviceMemoryMonitorFunction) X(rtcNewScene) \
    X(rtcReleaseScene) X(rtcCommitScene) X(rtcGetSceneBounds) X(rtcSetSceneProgressMonitorFunction) \
    X(rtcNewGeometry) X(rtcReleaseGeometry) X(rtcCommitGeometry) X(rtcAttachGeometryByID) \
    X(rtcSetSharedGeometryBuffer) X(rtcSetGeometryUserData) X(rtcSetGeometryUserPrimitiveCount) \
    X(rtcSetGeometryBoundsFunction) X(rtcSetGeometryIntersectFunction) X(rtcSetGeometryOccludedFunction) \
    X(rtcSetGeometryIntersectFilterFunction) X(rtcSetGeometryOccludedFilterFunction) X(rtcIntersect1) \
    X(rtcOccluded1)
// clang-format on

typedef struct {
#define TRN_EMBREE_FIELD(name) __typeof__(&(name)) name; // NOLINT(bugprone-macro-parentheses): it is a field's name
    TRN_EMBREE_FUNCTIONS(TRN_EMBREE_FIELD)
    RTCDevice device;
    trn_job *job;
    atomic_llong bytes; // that Embree holds
} trn_embree;

trn_status trn_load_embree(trn_job *job);
// It lasts until the job releases what it has allocated, and so do its scenes.
trn_status trn_open_embree(trn_job *job, trn_embree **embree);
trn_status trn_new_embree_scene(trn_embree *embree, RTCScene *scene);
// Takes over the geometry.
void trn_attach_geometry(const trn_embree *embree, RTCScene scene, RTCGeometry geometry, unsigned id);
// Builds its tree of boxes, and reports whatever has failed since the last time.
trn_status trn_commit_embree_scene(trn_embree *embree, RTCScene scene);

static inline void trn_embree_intersect(const trn_embree *embree, RTCScene scene, struct RTCRayHit *query) {
#if TRN_EMBREE_VERSION == 3
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    embree->rtcIntersect1(scene, &context, query);
#else
    embree->rtcIntersect1(scene, query, NULL);
#endif
}

// A ray that meets anything gets a `tfar` below 0.
static inline void trn_embree_occlude(const trn_embree *embree, RTCScene scene, struct RTCRay *query) {
#if TRN_EMBREE_VERSION == 3
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    embree->rtcOccluded1(scene, &context, query);
#else
    embree->rtcOccluded1(scene, query, NULL);
#endif
}

#endif
