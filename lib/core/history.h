// The stages that made a terrain. Each is a line: "tool key=value ... revision=N".
#ifndef TRN_CORE_HISTORY_H
#define TRN_CORE_HISTORY_H

#include "core/header.h"
#include "core/params.h"

// Adds a stage with the recorded parameters of every group. Paths stand as the word "file".
trn_status trn_record_stage(trn_job *job, trn_header *header, const char *tool, int revision, const trn_group *groups,
                            int group_count);

// Notes in the last stage that it resampled from the cells of `former`, if it did.
#define TRN_FORMER_CELL "former_cell"
trn_status trn_record_resampling(trn_job *job, trn_header *header, const trn_header *former);

typedef struct {
    char *tool;
    int count;
    char **keys, **values;
} trn_stage;

int trn_stage_count(const char *history);
trn_status trn_read_stage(trn_job *job, const char *history, int index, trn_stage *stage);
// The value of a key, or NULL.
const char *trn_stage_value(const trn_stage *stage, const char *key);

// A number that the last run of a tool recorded, or NaN.
trn_status trn_recorded_number(trn_job *job, const char *history, const char *tool, const char *key, double *number);

#endif
