// tclip: cut, resize and lay out terrain.
#include <inttypes.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/tool.h"
#include "core/views.h"
#include "grid/islands.h"
#include "grid/mirror.h"
#include "grid/resample.h"

enum { REVISION = 1 };

typedef struct {
    const char *island;
    double margin, least_area;
    bool islets;
    trn_size size, mirror;
} settings;

#define AT(field) offsetof(settings, field)

static const trn_param KEYS[] = {
    {"island", TRN_WORDS, AT(island), "", NULL, "keep one island, or each in a file of its own",
     .choices = "largest|all|N|POINT"},
    {"margin", TRN_REAL, AT(margin), "auto", "m", "the sea around an island; auto is 8% of its length", 0, 1e7,
     .flags = TRN_MAY_BE_AUTO},
    {"islets", TRN_FLAG, AT(islets), "no", NULL, "keep the smaller islands that lie wholly within the margin"},
    {"least_area", TRN_REAL, AT(least_area), "auto", "m2",
     "the smallest island that 'all' writes; auto is 1% of the largest", 0, 1e15, .flags = TRN_MAY_BE_AUTO},
    {"size", TRN_SIZE, AT(size), "", "cells", "resample to this size; one number is the longer side", 1, TRN_MAX_SIDE},
    {"mirror", TRN_SIZE, AT(mirror), "", NULL, "lay out this many columns and rows of mirrored copies", 1, 4096},
    {0},
};

static trn_status resize(trn_job *job, const settings *own, trn_source **source) {
    const trn_header *header = &(*source)->header;
    trn_size size = own->size;
    if (!size.w)
        return TRN_OK;
    if (size.square) {
        double factor = (double)size.w / (double)trn_max(header->width, header->height);
        size = (trn_size){trn_max(llround(factor * (double)header->width), 1),
                          trn_max(llround(factor * (double)header->height), 1)};
    }
    return trn_resample(job, source, size.w, size.h, TRN_RESAMPLE_BY_LAYER);
}

static trn_status finish(invocation *call, trn_source *source, const char *path) {
    const settings *own = call->own;
    TRN_TRY(resize(call->job, own, &source));
    if (own->mirror.w) {
        TRN_TRY(trn_make_seekable(call->job, &source));
        TRN_TRY(trn_mirror(call->job, &source, own->mirror.w, own->mirror.h));
    }
    if (own->island || own->size.w || own->mirror.w)
        TRN_TRY(record_stage(call, &source->header, REVISION));
    return save_window(call, source, (trn_rect){0}, path);
}

static trn_status save_island(invocation *call, trn_source *source, const trn_islands *islands, int64_t chosen,
                              const char *path) {
    const settings *own = call->own;
    const trn_island *island = &islands->islands[chosen];
    if (!island->whole)
        trn_note(call->job, TRN_WARNING, "island %" PRId64 " is cut by the map's edge", chosen + 1);
    trn_note(call->job, TRN_DETAIL, "island %" PRId64 " of %" PRId64 ": %" PRId64 " cells", chosen + 1, islands->count,
             island->cells);
    TRN_TRY(trn_cut_island(call->job, &source, islands, chosen, trn_island_frame(&source->header, island, own->margin),
                           own->islets));
    return finish(call, source, path);
}

static trn_status save_each_island(invocation *call, trn_source *source, const trn_islands *islands) {
    const settings *own = call->own;
    const char *pattern = call->shared.output, *extension = trn_extension(pattern);
    double cell_area = source->header.place.cell_x * source->header.place.cell_y;
    double least = trn_or(own->least_area / cell_area, 0.01 * (double)islands->islands[0].cells);
    if (!has_placeholder(pattern, 'i'))
        pattern = trn_format(call->job, "%.*s_%%i%s%s", (int)(strlen(pattern) - strlen(extension) - (*extension != 0)),
                             pattern, *extension ? "." : "", extension);
    int64_t written = 0;
    for (; written < islands->count && (islands->islands[written].whole || !islands->islands[0].whole) &&
           (double)islands->islands[written].cells >= least;
         written++) {
        const char *path = fill_in(call->job, pattern, 'i', trn_number((double)written + 1).text);
        TRN_TRY(path ? save_island(call, source, islands, written, path) : TRN_FAILED);
    }
    if (written == 0)
        return trn_fail(call->job, "no island is as large as least_area; lower it");
    if (written < islands->count)
        trn_note(call->job, TRN_WARNING,
                 "wrote %" PRId64 " islands, and left out %" PRId64
                 " that are under least_area or cut by the map's edge",
                 written, islands->count - written);
    return TRN_OK;
}

static trn_status choose_island(invocation *call, const trn_header *input, const trn_islands *islands,
                                int64_t *chosen) {
    const char *wanted = ((const settings *)call->own)->island;
    trn_point point;
    trn_rect cell;
    if (trn_parse_point(wanted, &point)) {
        TRN_TRY(locate_cell(call->job, &point, input, call->shared.window, &cell));
        *chosen = trn_island_at(islands, cell.x, cell.y);
        return *chosen >= 0 ? TRN_OK
                            : trn_fail(call->job, "%s is in the sea; tinfo lists the islands and their peaks", wanted);
    }
    *chosen = strcasecmp(wanted, "largest") == 0 ? trn_largest_island(islands) : strtoll(wanted, NULL, 10) - 1;
    return *chosen < islands->count
               ? TRN_OK
               : trn_fail(call->job, "there is no island %s; the map has %" PRId64, wanted, islands->count);
}

static trn_status check_island_key(const invocation *call, const char *wanted) {
    bool is_number = wanted[strspn(wanted, "0123456789")] == '\0' && strtoll(wanted, NULL, 10) > 0;
    if (trn_choice_index("largest|all", wanted) < 0 && !is_number && !trn_parse_point(wanted, &(trn_point){0}))
        return trn_misuse(
            call->job, "island: '%s' is not allowed; give largest, all, a number from 1, or a point such as 40%%,60%%",
            wanted);
    if (strcasecmp(wanted, "all") == 0 && trn_is_standard(call->shared.output))
        return trn_misuse(call->job, "-i all writes a file for each island; name them, as in -o island_%%i.tif");
    return TRN_OK;
}

static trn_status clip_islands(invocation *call, const trn_header *input, trn_source *source) {
    trn_islands islands;
    int64_t chosen;
    if (isnan(source->header.biome.sea))
        return trn_fail(call->job, "the terrain has no sea, and so no islands; give it one with -p sea=M");
    TRN_TRY(trn_make_seekable(call->job, &source));
    TRN_TRY(trn_find_islands(call->job, source, &islands));
    if (islands.count == 0)
        return trn_fail(call->job, "the terrain is all sea; lower the sea with -p sea=M, or make more land");
    if (strcasecmp(((const settings *)call->own)->island, "all") == 0)
        return save_each_island(call, source, &islands);
    TRN_TRY(choose_island(call, input, &islands, &chosen));
    return save_island(call, source, &islands, chosen, call->shared.output);
}

static trn_status run(invocation *call) {
    const settings *own = call->own;
    trn_source *source;
    if (own->island)
        TRN_TRY(check_island_key(call, own->island));
    TRN_TRY(open_input(call, &source));
    const trn_header *input = &source->header;
    if (!own->island && !own->size.w && !own->mirror.w)
        return save_window(call, source, call->shared.window, call->shared.output);
    if (writes_height_only(call))
        TRN_TRY(trn_select_layers(call->job, &source, (int[]){0}, 1));
    if (!trn_rect_empty(call->shared.window))
        TRN_TRY(trn_crop(call->job, &source, call->shared.window));
    return own->island ? clip_islands(call, input, source) : finish(call, source, call->shared.output);
}

const tool tclip_tool = {
    .name = "tclip",
    .summary = "cut, resize and lay out terrain",
    .synopsis = "[-w X,Y,W,H] [-i ISLAND] [-n W[xH]] [-M CxR] [options] [input]",
    .examples = "  tgen -t archipelago | tclip -i largest -o island.tif\n"
                "  tclip -w 100,100,400,300 -n 800 island.tif -o part.tif\n"
                "  tclip -M 2x2 part.tif -o repeating.png\n",
    .uses = USES_INPUT | USES_WINDOW | USES_BIOME | USES_MATERIALS | USES_OUTPUT,
    .settings_size = sizeof(settings),
    .tables = {{KEYS}},
    .options = {{'i', "island", "ISLAND"}, {'n', "size", "W[xH]"}, {'M', "mirror", "CxR"}},
    .run = run,
};
