// The light of flames, as shading reads it.
#ifndef TRN_RENDER_FLAMES_FIRELIGHT_H
#define TRN_RENDER_FLAMES_FIRELIGHT_H

#include "core/job.h"

enum { TRN_GLOW_SIDE = 384 };

// The light of flames on all that is near them, on a square grid.
typedef struct {
    float corner[2], per_metre;
    float *values; /* or NULL */
    void *billboards;
} trn_firelight;

#endif
