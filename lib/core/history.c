#include "core/history.h"

#include <string.h>

static void record_param(trn_text *line, const trn_param *param, const void *values) {
    for (int item = 0; item < trn_value_count(param, values); item++) {
        trn_text value = {.job = line->job};
        trn_print_value(&value, param, values, item);
        line->failed |= value.failed;
        if (value.length == 0)
            continue;
        bool is_path = param->type == TRN_PATH || ((param->flags & TRN_MAY_BE_PATH) && trn_looks_like_path(value.data));
        trn_text_add(line, " %s=", param->key);
        trn_text_escaped(line, is_path ? "file" : value.data);
        trn_free(line->job, value.data);
    }
}

trn_status trn_record_stage(trn_job *job, trn_header *header, const char *tool, int revision, const trn_group *groups,
                            int group_count) {
    trn_text history = {.job = job};
    trn_text_add(&history, "%s%s", header->history ? header->history : "", tool);
    for (int i = 0; i < group_count; i++)
        for (const trn_param *param = groups[i].table; param->key; param++)
            if (!(param->flags & TRN_UNRECORDED))
                record_param(&history, param, groups[i].values);
    trn_text_add(&history, " revision=%d\n", revision);
    header->history = history.data;
    return trn_text_status(&history);
}

trn_status trn_record_resampling(trn_job *job, trn_header *header, const trn_header *former) {
    if (header->place.cell_x == former->place.cell_x && header->place.cell_y == former->place.cell_y)
        return TRN_OK;
    header->history = trn_format(job, "%.*s " TRN_FORMER_CELL "=%.6g\n", (int)strlen(header->history) - 1,
                                 header->history, sqrt(former->place.cell_x * former->place.cell_y));
    return header->history ? TRN_OK : TRN_FAILED;
}

int trn_stage_count(const char *history) {
    return trn_count_of(history, '\n');
}

trn_status trn_read_stage(trn_job *job, const char *history, int index, trn_stage *stage) {
    for (; index > 0; index--)
        history = strchr(history, '\n') + 1;
    char *line = trn_format(job, "%.*s", (int)strcspn(history, "\n"), history);
    if (!line)
        return TRN_FAILED;
    *stage = (trn_stage){0};
    TRN_NEW(job, stage->keys, trn_count_of(line, ' '));
    TRN_NEW(job, stage->values, trn_count_of(line, ' '));
    stage->tool = strsep(&line, " ");
    while (line) {
        char *value = strsep(&line, " "), *key = strsep(&value, "=");
        if (!value)
            continue;
        trn_unescape(value);
        stage->keys[stage->count] = key;
        stage->values[stage->count++] = value;
    }
    return TRN_OK;
}

const char *trn_stage_value(const trn_stage *stage, const char *key) {
    for (int i = 0; i < stage->count; i++)
        if (strcmp(stage->keys[i], key) == 0)
            return stage->values[i];
    return NULL;
}

trn_status trn_recorded_number(trn_job *job, const char *history, const char *tool, const char *key, double *number) {
    *number = NAN;
    for (int i = trn_stage_count(history); i-- > 0;) {
        trn_stage stage;
        TRN_TRY(trn_read_stage(job, history, i, &stage));
        const char *text = trn_stage_value(&stage, key);
        if (strcmp(stage.tool, tool) != 0)
            continue;
        *number = text && trn_parse_number(text, number) ? *number : NAN;
        break;
    }
    return TRN_OK;
}
