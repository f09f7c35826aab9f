// Loads Embree once for the process, and keeps its devices within a job's threads, memory and cancellation.
#include "render/traced/embree.h"

#include "core/module.h"

#include <pthread.h>
#include <stdio.h>

static trn_module library;

static void load_library(void) {
    trn_load_module(&library, TRN_EMBREE_LIBRARY);
}

static bool may_allocate(void *handle, ssize_t bytes, bool is_done) {
    trn_embree *embree = handle;
    long long held = atomic_fetch_add(&embree->bytes, bytes) + bytes;
    (void)is_done;
    return bytes <= 0 || (size_t)held + embree->job->memory_used <= embree->job->memory_limit;
}

static bool may_go_on(void *job, double done) {
    (void)done;
    return !trn_is_cancelled(job);
}

static void release_device(void *handle) {
    const trn_embree *embree = handle;
    embree->rtcReleaseDevice(embree->device);
}

trn_status trn_load_embree(trn_job *job) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_library);
    if (!library.handle)
        return trn_fail(job, "quality=traced needs Embree: %s; install it, or use quality=best", library.error);
    return TRN_OK;
}

trn_status trn_open_embree(trn_job *job, trn_embree **opened) {
    trn_embree *embree;
    char settings[32];
    TRN_TRY(trn_load_embree(job));
    TRN_NEW(job, embree, 1);
#define FIND(name) embree->name = (__typeof__(&(name)))trn_module_function(&library, #name);
    TRN_EMBREE_FUNCTIONS(FIND)
    snprintf(settings, sizeof settings, "threads=%d", job->threads);
    embree->job = job;
    embree->device = embree->rtcNewDevice(settings);
    if (!embree->device)
        return trn_fail(job, "Embree does not start on this machine; use quality=best");
    embree->rtcSetDeviceMemoryMonitorFunction(embree->device, may_allocate, embree);
    *opened = embree;
    return trn_defer(job, release_device, embree);
}

static trn_status check_device(const trn_embree *embree) {
    enum RTCError error = embree->rtcGetDeviceError(embree->device);
    TRN_TRY(trn_check_cancelled(embree->job));
    if (error == RTC_ERROR_OUT_OF_MEMORY)
        return trn_fail(embree->job,
                        "there is too little memory to trace this view; draw a smaller picture or a part of the map");
    if (error != RTC_ERROR_NONE)
        return trn_fail(embree->job, "Embree failed with its error %d; use quality=best", (int)error);
    return TRN_OK;
}

typedef struct {
    const trn_embree *embree;
    RTCScene scene;
} owned_scene;

static void release_scene(void *handle) {
    const owned_scene *own = handle;
    own->embree->rtcReleaseScene(own->scene);
}

trn_status trn_new_embree_scene(trn_embree *embree, RTCScene *scene) {
    owned_scene *own;
    TRN_NEW(embree->job, own, 1);
    *scene = embree->rtcNewScene(embree->device);
    if (!*scene)
        return check_device(embree);
    *own = (owned_scene){embree, *scene};
    embree->rtcSetSceneProgressMonitorFunction(*scene, may_go_on, embree->job);
    return trn_defer(embree->job, release_scene, own);
}

void trn_attach_geometry(const trn_embree *embree, RTCScene scene, RTCGeometry geometry, unsigned id) {
    embree->rtcCommitGeometry(geometry);
    embree->rtcAttachGeometryByID(scene, geometry, id);
    embree->rtcReleaseGeometry(geometry);
}

trn_status trn_commit_embree_scene(trn_embree *embree, RTCScene scene) {
    embree->rtcCommitScene(scene);
    return check_device(embree);
}
