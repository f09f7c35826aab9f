#ifndef TOOLS_TINFO_REPORT_H
#define TOOLS_TINFO_REPORT_H

#include "core/text.h"
#include "grid/islands.h"
#include "grid/statistics.h"

typedef struct {
    const trn_header *header;
    trn_census *census;
    char checksum[17];
    trn_islands islands; // empty where there is no sea
    int64_t listed_islands;
    bool has_point;
    trn_rect point;
    float at_point[TRN_MAX_LAYERS];
} terrain_report;

trn_status report_as_text(const terrain_report *report, trn_text *out);
trn_status report_as_json(const terrain_report *report, trn_text *out);

#endif
