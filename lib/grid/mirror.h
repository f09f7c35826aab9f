#ifndef TRN_GRID_MIRROR_H
#define TRN_GRID_MIRROR_H

#include "core/terrain.h"

// Lays out copies, each the mirror image of its neighbours, which share their edge row. The source must not be
// forward-only.
trn_status trn_mirror(trn_job *job, trn_source **source, int64_t columns, int64_t rows);

#endif
