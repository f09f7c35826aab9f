// Finding islands, and cutting one out.
#ifndef TRN_GRID_ISLANDS_H
#define TRN_GRID_ISLANDS_H

#include "core/terrain.h"

// Land cells that touch, corners included.
typedef struct {
    int64_t cells;
    trn_rect bounds;
    bool whole; // whether it stays clear of the map's edge
    float peak;
    int64_t peak_x, peak_y;
} trn_island;

typedef struct {
    int32_t x, length, island;
} trn_land_run;

// Whole islands come first, and larger ones before smaller.
typedef struct {
    int64_t count, land_cells;
    trn_island *islands;
    trn_land_run *runs;
    int64_t *row_starts; // where each row's runs begin, and one more for the end
} trn_islands;

// Finds islands in bands of rows that are handed to it from the top.
typedef struct trn_island_finder trn_island_finder;
trn_status trn_island_finder_new(trn_job *job, const trn_header *header, trn_island_finder **finder);
trn_status trn_island_finder_add(trn_job *job, void *finder, const trn_raster *band);
trn_status trn_island_finder_end(trn_job *job, trn_island_finder *finder, trn_islands *islands);

trn_status trn_find_islands(trn_job *job, trn_source *source, trn_islands *islands);
// The largest whole island, unless one that the map's edge cuts is over ten times its size.
int64_t trn_largest_island(const trn_islands *islands);
// The island at a cell, or -1.
int64_t trn_island_at(const trn_islands *islands, int64_t x, int64_t y);

// The part of the map around one island: its bounds and `margin` metres, which may reach past the map as sea.
trn_rect trn_island_frame(const trn_header *header, const trn_island *island, double margin);
// The frame as terrain. The island and the islets that lie wholly inside the frame are unchanged; other land is sunk.
trn_status trn_cut_island(trn_job *job, trn_source **source, const trn_islands *islands, int64_t chosen, trn_rect frame,
                          bool islets);

#endif
