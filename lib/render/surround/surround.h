// New land around the map, in the map's own character.
#ifndef TRN_RENDER_SURROUND_SURROUND_H
#define TRN_RENDER_SURROUND_SURROUND_H

#include "render/props/props.h"
#include "render/surround/rings.h"

// Gives the scene its surround, unless it is an island or is mirrored. The scene has its levels of detail. `trees` gets
// those that stand near the map's edge, which are modelled on `props`. `pixels` is the picture's longer side.
trn_status trn_make_surround(trn_job *job, const trn_props *props, int64_t pixels, trn_heightfield *scene,
                             trn_props *trees);
// The most memory that it takes.
double trn_surround_bytes(int64_t pixels, bool has_trees);

#endif
