#ifndef TRN_ERODE_DRAIN_H
#define TRN_ERODE_DRAIN_H

#include "erode/cascade.h"

typedef struct {
    float sea, floor; // nothing is cut below either
    bool voids_drain; // whether water leaves into voids and off the map, or they are walls
    float fill;       // the share of a hollow's depth that is filled; its rim is cut through for the rest
    float grade;      // the least slope of the way out
} trn_drain_params;

// Gives every hollow that lies wholly inside the block a way out that runs downhill. Others are left as they are, so
// the block's border leaves no mark.
void trn_drain_block(const trn_drain_params *params, const trn_tile *block);

#endif
