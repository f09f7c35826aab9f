#ifndef TRN_GRID_LAKES_H
#define TRN_GRID_LAKES_H

#include "grid/islands.h"

// The lakes of a terrain that has the layers water and lake, or else none. Each is given as an island whose peak is the
// water's level.
trn_status trn_list_lakes(trn_job *job, trn_source *source, trn_islands *lakes);

#endif
