// Many files as one terrain. Only the tiles under the rows being read are open.
#ifndef TRN_IO_MOSAIC_H
#define TRN_IO_MOSAIC_H

#include "io/io.h"

enum { TRN_GAPS_FAIL, TRN_GAPS_VOID, TRN_GAPS_SEA };
enum { TRN_CONFLICTS_FAIL, TRN_CONFLICTS_FIRST };

typedef struct {
    int gaps, conflicts;
    int64_t overlap; // of tiles that only their names can place
} trn_join_params;

// Joins files by their stored positions.
trn_status trn_join(trn_job *job, const trn_list *paths, const trn_read_params *read, const trn_join_params *params,
                    trn_source **source);

typedef struct {
    const char *path;
    trn_header header;
    trn_rect rect;      // in the joined terrain
    bool stays_open;    // as a pipe must
    trn_source *source; // NULL while it is closed
    trn_job job;        // owns what is open
} trn_mosaic_tile;

// Places the tiles, checks that they belong together, and gives the header of the whole.
trn_status trn_lay_out_tiles(trn_job *job, trn_mosaic_tile *tiles, int count, const trn_join_params *params,
                             trn_header *whole);

#endif
