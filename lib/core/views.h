// Sources that show another source differently without changing what it means. Each replaces `*source`.
#ifndef TRN_CORE_VIEWS_H
#define TRN_CORE_VIEWS_H

#include "core/terrain.h"

trn_status trn_crop(trn_job *job, trn_source **source, trn_rect window);
// Keeps the listed layers, in that order. One may be listed twice.
trn_status trn_select_layers(trn_job *job, trn_source **source, const int *layers, int count);
// Stores the same values at the depth and ranges of `header`, and reports any clamping.
trn_status trn_recode(trn_job *job, trn_source **source, const trn_header *header);
trn_status trn_as_float(trn_job *job, trn_source **source);
// A copy of the header at another depth, with each layer's range kept.
trn_header trn_at_depth(const trn_header *header, int depth);
// Puts the last row first. The source must not be forward-only.
trn_status trn_flip_rows(trn_job *job, trn_source **source);

#endif
