#ifndef TRN_ERODE_VALLEY_KERNELS_H
#define TRN_ERODE_VALLEY_KERNELS_H

#include "erode/cascade.h"

// How one level erodes. Rates are per step; a stream's width is the square root of its drained area, in cells.
typedef struct {
    uint32_t key;
    float sea;
    float edge_slope, floor; // the most that the ground falls beyond the map, and the height toward which it does
    float cut;               // share of the drop that is cut, per cell of width
    float most_cut;          // and at most
    float least_width;       // below which water cuts nothing
    float settle;            // share of the load per cell of drained area that is laid down
    float full_width;        // at which half as much settles
    float repose;            // slope above which the ground gives way
    float crest;             // how much steeper ground can stand where no water reaches it
    float creep;             // smoothing, which fades under wide streams so as not to dam them
    float floor_width, floor_slope; // half a river's floor, as a share of its width; and the repose there
    float roughness;                // noise added to the heights, as a share of the drop across a cell
    float detail;                   // the most of the input's detail that is kept, in drops across a cell
    float variation;                // of the ground's hardness
} trn_valley_level;

typedef struct {
    void (*add_detail)(const trn_valley_level *level, const trn_tile *tile, const float *input, const float *detail,
                       float *soil);
    void (*step)(const trn_valley_level *level, const trn_tile *tile, int steps);
} trn_valley_kernels;

TRN_DECLARE_KERNELS(trn_valley_kernels);

#endif
