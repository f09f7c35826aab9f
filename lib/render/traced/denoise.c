// Runs the filter "RT" of Open Image Denoise 2 on the CPU. Few systems package its header, so the part of its C
// interface that is used is declared here, and a build needs nothing of it.
#include "render/traced/denoise.h"

#include "core/module.h"

#include <pthread.h>

enum { CPU_DEVICE = 1, THREE_FLOATS = 3, BALANCED_QUALITY = 5, MOST_MEGABYTES = 1000 };

typedef void *new_device(int type);
typedef void *new_filter(void *device, const char *type);
typedef void act_on(void *object);
typedef void set_integer(void *object, const char *name, int value);
typedef void set_flag(void *object, const char *name, bool value);
typedef void set_image(void *filter, const char *name, void *pixels, int format, size_t width, size_t height,
                       size_t offset, size_t pixel_stride, size_t row_stride);
typedef void set_monitor(void *filter, bool (*monitor)(void *context, double done), void *context);
typedef int get_error(void *device, const char **message);

static trn_module library;

#define OIDN(type, name) \
    ((type *)trn_module_function(&library, "oidn" #name)) // NOLINT(bugprone-macro-parentheses): a type

static void load_library(void) {
    trn_load_module(&library, "libOpenImageDenoise.so.2");
}

trn_status trn_load_denoiser(trn_job *job) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_library);
    if (!library.handle)
        return trn_fail(job, "Open Image Denoise 2 cannot be loaded: %s; install it, or set traced.denoise=no",
                        library.error);
    return TRN_OK;
}

static bool may_go_on(void *job, double done) {
    (void)done;
    return !trn_is_cancelled(job);
}

static void run_filter(trn_job *job, void *device, trn_traced_pixel *pixels, size_t width, size_t height) {
    static const struct {
        const char *name;
        size_t offset;
    } IMAGES[] = {{"color", offsetof(trn_traced_pixel, light)},
                  {"albedo", offsetof(trn_traced_pixel, albedo)},
                  {"normal", offsetof(trn_traced_pixel, normal)},
                  {"output", offsetof(trn_traced_pixel, light)}};
    void *filter = OIDN(new_filter, NewFilter)(device, "RT");
    for (int i = 0; i < TRN_COUNT(IMAGES); i++)
        OIDN(set_image, SetSharedFilterImage)
    (filter, IMAGES[i].name, pixels, THREE_FLOATS, width, height, IMAGES[i].offset, sizeof *pixels,
     width * sizeof *pixels);
    OIDN(set_flag, SetFilterBool)(filter, "hdr", true);
    // Leaves that are smaller than a pixel look like noise in the albedo, and would be smoothed away.
    OIDN(set_flag, SetFilterBool)(filter, "cleanAux", true);
    OIDN(set_integer, SetFilterInt)(filter, "quality", BALANCED_QUALITY);
    OIDN(set_integer, SetFilterInt)(filter, "maxMemoryMB", MOST_MEGABYTES);
    OIDN(set_monitor, SetFilterProgressMonitorFunction)(filter, may_go_on, job);
    OIDN(act_on, CommitFilter)(filter);
    OIDN(act_on, ExecuteFilter)(filter);
    OIDN(act_on, ReleaseFilter)(filter);
}

trn_status trn_denoise(trn_job *job, trn_traced_pixel *pixels, int32_t width, int32_t height) {
    const double bytes_per_pixel = 1300;
    const char *message = NULL;
    double bytes = bytes_per_pixel * width * height;
    TRN_TRY(trn_reserve(job, bytes < 1e6 * MOST_MEGABYTES ? bytes : 1e6 * MOST_MEGABYTES));
    void *device = OIDN(new_device, NewDevice)(CPU_DEVICE);
    if (device) {
        OIDN(set_integer, SetDeviceInt)(device, "numThreads", job->threads);
        OIDN(set_flag, SetDeviceBool)(device, "setAffinity", false);
        OIDN(act_on, CommitDevice)(device);
        run_filter(job, device, pixels, (size_t)width, (size_t)height);
    }
    trn_status status = trn_check_cancelled(job);
    if (status == TRN_OK && OIDN(get_error, GetDeviceError)(device, &message))
        status =
            trn_fail(job, "the denoiser failed: %s; set traced.denoise=no", message ? message : "it gave no reason");
    OIDN(act_on, ReleaseDevice)(device);
    return status;
}
