// What the lines of a timeline mean for the climate. tgrow(1) gives their form.
#include "core/maths.h"
#include "io/schedule.h"
#include "life/climate.h"

#include <string.h>

static trn_status parse_change(trn_job *job, const char *key, const char *value, const char *folder,
                               trn_change *change) {
    if (strcmp(key, "clear") == 0) {
        change->kind = TRN_CLEARS;
        change->mask = trn_format(job, "%s%s", trn_looks_like_path(value) && value[0] != '/' ? folder : "", value);
        return change->mask ? TRN_OK : TRN_FAILED;
    }
    if (strcmp(key, "fire") == 0) {
        change->kind = TRN_LIGHTS;
        return trn_parse_point(value, &change->point)
                   ? TRN_OK
                   : trn_misuse(job, "fire: '%.40s' is not a point such as 900,1200 or 40%%,60%%", value);
    }
    trn_climate set = {0};
    change->kind = TRN_SETS;
    change->param = trn_find_param(trn_climate_param_table, key);
    if (!change->param) {
        const char *nearest = "fire";
        for (const trn_param *param = trn_climate_param_table; param->key; param++)
            if (trn_edit_distance(key, param->key) < trn_edit_distance(key, nearest))
                nearest = param->key;
        return trn_misuse(job, "'%.40s' is not fire, clear or a key of the climate; did you mean %s?", key, nearest);
    }
    TRN_TRY(trn_set_param(job, change->param, &set, value, NULL));
    change->value =
        change->param->type == TRN_CHOICE ? set.preset : *(double *)(void *)((char *)&set + change->param->offset);
    return isnan(change->value) ? trn_misuse(job, "%s: give a number", key) : TRN_OK;
}

trn_status trn_read_timeline(trn_job *job, const char *path, const trn_list *lines, trn_timeline *timeline) {
    trn_schedule schedule;
    TRN_TRY(trn_read_schedule(job, path, lines, "year", &schedule));
    TRN_NEW(job, timeline->changes, schedule.count);
    timeline->count = schedule.count;
    for (int i = 0; i < schedule.count; i++) {
        const trn_entry *entry = &schedule.entries[i];
        timeline->changes[i] = (trn_change){.first = entry->first, .last = entry->last, .place = entry->place};
        trn_status status = parse_change(job, entry->key, entry->value, entry->folder, &timeline->changes[i]);
        if (status != TRN_OK) {
            trn_blame(job, "%s", entry->place);
            return status;
        }
    }
    return TRN_OK;
}

// The value that a change leads one of the climate's numbers to, or NaN.
static double target_of(const trn_change *change, const trn_param *param) {
    if (change->kind != TRN_SETS)
        return NAN;
    if (change->param->type != TRN_CHOICE)
        return change->param == param ? change->value : NAN;
    // A new preset brings its weather, and leaves the map where it is.
    trn_climate preset = {
        (int)change->value, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, {NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN}};
    trn_resolve_climate(&preset);
    preset.latitude = NAN;
    return *(double *)(void *)((char *)&preset + param->offset);
}

static double along_ramp(const trn_change *ramp, double from, double to, int64_t year) {
    return !ramp || year >= ramp->last
               ? to
               : from + (to - from) * (double)(year - ramp->first) / (double)(ramp->last - ramp->first);
}

trn_climate trn_climate_in(const trn_climate *base, const trn_timeline *timeline, int64_t year) {
    trn_climate climate = *base;
    for (const trn_param *param = trn_climate_param_table + 1; param->key; param++) {
        double *value = (double *)(void *)((char *)&climate + param->offset), from = *value, to = *value;
        const trn_change *ramp = NULL;
        for (const trn_change *change = timeline->changes;
             change < timeline->changes + timeline->count && change->first <= year; change++) {
            if (isnan(target_of(change, param)))
                continue;
            from = along_ramp(ramp, from, to, change->first);
            to = target_of(change, param);
            ramp = change;
        }
        *value = along_ramp(ramp, from, to, year);
    }
    return climate;
}
