#ifndef TRN_GRID_BLUR_H
#define TRN_GRID_BLUR_H

#include "core/samples.h"

// The farthest that a blur reaches, in cells.
enum { TRN_LONGEST_BLUR = 2048 };

// The cells on each side that a blur of `radius` metres reads.
int64_t trn_blur_reach(const trn_header *header, double radius);
// Fills `to` with a Gaussian blur whose deviation is half the radius. Voids, and cells outside `from`, do not count.
trn_status trn_blur(trn_job *job, const trn_header *header, double radius, const trn_field *from, const trn_field *to);

#endif
