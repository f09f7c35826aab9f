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

// For a whole map whose ways down are known already. `marks` says of each cell what it is, and is then used up.
enum { TRN_DRAINS_OUT = 0, TRN_DRAINS_ON = -1, TRN_PIT = -2 };
typedef enum { TRN_ROUTE_HOLLOWS, TRN_FILL_HOLLOWS, TRN_BREACH_HOLLOWS } trn_hollow_cure;

typedef struct {
    int32_t width, rows;
    float sea;
    int32_t *receiver, *marks, *spare; // an outlet or pit is its own receiver
    void *memory;                      // of trn_hollow_bytes
    int64_t pits;
} trn_hollows;

size_t trn_hollow_bytes(int64_t pits);
// Leads every pit out over its lowest pass, and then changes the heights as `cure` says.
void trn_cure_hollows(const trn_job *job, const trn_hollows *map, trn_hollow_cure cure, float *height);

#endif
