// Takes the noise out of a traced picture with Open Image Denoise, which is loaded only then.
#ifndef TRN_RENDER_TRACED_DENOISE_H
#define TRN_RENDER_TRACED_DENOISE_H

#include "core/job.h"

// The means of a pixel's paths. The albedo and the normal show the denoiser what is detail and not noise.
typedef struct {
    float light[3], albedo[3], normal[3];
} trn_traced_pixel;

// Fails if the library is missing, so that this is known before the tracing.
trn_status trn_load_denoiser(trn_job *job);
trn_status trn_denoise(trn_job *job, trn_traced_pixel *pixels, int32_t width, int32_t height);

#endif
