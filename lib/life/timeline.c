// A timeline has a line for each year, or span of years, in which something changes. tgrow(1) gives its form.
#include "core/maths.h"
#include "io/files.h"
#include "life/climate.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static trn_status parse_years(trn_job *job, char **line, trn_change *change) {
    char *next = *line + (strncasecmp(*line, "year ", 5) == 0 ? 5 : 0);
    const char *start = next += strspn(next, " \t");
    change->first = change->last = isdigit((unsigned char)*next) ? strtoll(start, &next, 10) : -1;
    size_t gap = strspn(next, " \t"), dash = strspn(next + gap, "-.");
    if (dash)
        change->last = strtoll(next + gap + dash, &next, 10);
    if (change->first < 0 || change->last < change->first || change->last > 1000000000 || !strchr(" \t:,", *next))
        return trn_misuse(job, "a line starts with a year or a span of years, such as 80 or 20-60");
    *line = next + strspn(next, " \t:,");
    return **line ? TRN_OK : trn_misuse(job, "it changes nothing; write KEY=VALUE after the year");
}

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
    change->value = change->param->type == TRN_CHOICE ? set.preset : *(double *)((char *)&set + change->param->offset);
    return isnan(change->value) ? trn_misuse(job, "%s: give a number", key) : TRN_OK;
}

// Takes a word, which quotes may hold together.
static char *next_word(char **line, const char *ends) {
    *line += strspn(*line, " \t");
    bool quoted = **line == '"';
    *line += quoted;
    char *word = *line, *end = word + strcspn(word, quoted ? "\"" : ends);
    *line = end + (*end != '\0');
    *end = '\0';
    return word;
}

static trn_status parse_line(trn_job *job, char *line, const char *folder, const char *place, trn_timeline *timeline) {
    trn_change change = {.place = place};
    TRN_TRY(parse_years(job, &line, &change));
    for (; *line && *line != '#' && *line != ';'; line += strspn(line, " \t")) {
        if (!strchr(line, '='))
            return trn_misuse(job, "'%.40s' is not KEY=VALUE", line);
        char *key = trn_trim(next_word(&line, "="));
        for (char *c = key; *c; c++)
            *c = (char)tolower((unsigned char)*c);
        TRN_TRY(parse_change(job, key, next_word(&line, " \t"), folder, &change));
        // By first year, and else as they were written.
        int at = timeline->count++;
        for (; at > 0 && timeline->changes[at - 1].first > change.first; at--)
            timeline->changes[at] = timeline->changes[at - 1];
        timeline->changes[at] = change;
    }
    return TRN_OK;
}

static trn_status add_line(trn_job *job, char *line, const char *folder, const char *place, trn_timeline *timeline) {
    trn_status status = line && place ? parse_line(job, line, folder, place, timeline) : TRN_FAILED;
    if (status == TRN_USAGE)
        trn_blame(job, "%s", place);
    return status;
}

static int count_changes(const char *text) {
    int count = 0;
    for (; *text; text++)
        count += *text == '=';
    return count;
}

trn_status trn_read_timeline(trn_job *job, const char *path, const trn_list *lines, trn_timeline *timeline) {
    char *text = NULL;
    const char *slash = path ? strrchr(path, '/') : NULL,
               *folder = slash ? trn_format(job, "%.*s", (int)(slash + 1 - path), path) : "";
    TRN_TRY(path ? trn_read_text(job, path, 1 << 20, &text) : TRN_OK);
    int most = text ? count_changes(text) : 0;
    bool is_recipe = false;
    for (int i = 0; i < lines->count; i++)
        most += count_changes(lines->items[i]);
    *timeline = (trn_timeline){0};
    TRN_TRY(folder ? TRN_OK : TRN_FAILED);
    TRN_NEW(job, timeline->changes, most);
    for (int number = 1; text; number++) {
        char *line = trn_trim(strsep(&text, "\n")),
             *after = strncasecmp(line, "at", 2) == 0 ? line + 2 + strspn(line + 2, " \t") : line;
        // Of a recipe, as -P prints it, only the lines "at = ..." count.
        bool is_at = *after == '=' && after != line;
        is_recipe |= *line == '[';
        line = is_at ? trn_trim(after + 1) : line;
        if (*line && *line != '#' && *line != ';' && (is_at || !is_recipe || isdigit((unsigned char)*line)))
            TRN_TRY(add_line(job, line, folder, trn_format(job, "%s:%d", path, number), timeline));
    }
    for (int i = 0; i < lines->count; i++)
        TRN_TRY(add_line(job, trn_format(job, "%s", lines->items[i]), "",
                         trn_format(job, "at '%.60s'", lines->items[i]), timeline));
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
    return *(double *)((char *)&preset + param->offset);
}

static double along_ramp(const trn_change *ramp, double from, double to, int64_t year) {
    return !ramp || year >= ramp->last
               ? to
               : from + (to - from) * (double)(year - ramp->first) / (double)(ramp->last - ramp->first);
}

trn_climate trn_climate_in(const trn_climate *base, const trn_timeline *timeline, int64_t year) {
    trn_climate climate = *base;
    for (const trn_param *param = trn_climate_param_table + 1; param->key; param++) {
        double *value = (double *)((char *)&climate + param->offset), from = *value, to = *value;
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
