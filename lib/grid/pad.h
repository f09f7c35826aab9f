#ifndef TRN_GRID_PAD_H
#define TRN_GRID_PAD_H

#include "core/terrain.h"

// A window that may reach past the terrain. Land goes on level from the edge; sea deepens to the sea floor.
trn_status trn_pad(trn_job *job, trn_source **source, trn_rect frame);
// The depth to which padding and drowned land sink. It follows from the header, so that all tiles agree.
float trn_sea_floor(const trn_header *header);

#endif
