#ifndef TRN_NOISE_RECALL_H
#define TRN_NOISE_RECALL_H

#include "noise/generate.h"

// The endless world that a terrain is a window of, from its history, after checking that its heights are still that
// world's. The source must not be forward-only.
trn_status trn_recall_world(trn_job *job, trn_source *source, trn_world **world);

// Adds a margin of the world's heights on every side. Other layers go on from their edge.
trn_status trn_extend_world(trn_job *job, trn_source **source, const trn_world *world, int64_t margin);

#endif
