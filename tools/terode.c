// terode: weather a terrain.
#include <inttypes.h>
#include <stddef.h>

#include "common/tool.h"
#include "erode/droplets.h"
#include "erode/talus.h"
#include "erode/valleys.h"

enum { VALLEYS, DROPLET, TALUS };

typedef struct {
    int type, edge;
    trn_valley_params valleys;
    trn_droplet_params droplets;
    trn_talus_params talus;
} settings;

#define AT(field) offsetof(settings, field)

static const trn_param TYPE_KEYS[] = {
    {"type", TRN_CHOICE, AT(type), "valleys", NULL, "the model", .choices = "valleys|droplet|talus"},
    {0},
};

static const trn_param EDGE_KEYS[] = {
    {"edge", TRN_CHOICE, AT(edge), "drain", NULL, "what lies outside the map", .choices = "drain|wrap|mirror"},
    {0},
};

static trn_status run_droplets(trn_job *job, const trn_erosion *erosion, const trn_droplet_params *params,
                               trn_source **result) {
    trn_droplet_report report;
    TRN_TRY(trn_erode_droplets(job, erosion, params, &report, result));
    trn_note(job, TRN_DETAIL, "droplet: %" PRId64 " droplets, %" PRId64 " steps, %.3f seconds", report.droplets,
             report.steps, report.seconds);
    trn_note(job, TRN_DETAIL, "droplet: %.6g m3 removed, %.6g laid down, %.6g carried off", report.removed, report.laid,
             report.carried_off);
    return TRN_OK;
}

static trn_status run_cascade(trn_job *job, const trn_erosion *erosion, const settings *own, trn_source **result) {
    const trn_header *header = &erosion->input->header;
    const trn_cascade_model *model;
    if (own->type == VALLEYS)
        TRN_TRY(trn_valley_model(job, &own->valleys, header, erosion->seed, (trn_edge)own->edge, &model));
    else
        TRN_TRY(trn_talus_model(job, &own->talus, header, (trn_edge)own->edge, &model));
    return trn_cascade(job, erosion, model, &(trn_surroundings){0}, result);
}

static trn_status run(invocation *call) {
    static const int revisions[] = {TRN_VALLEYS_REVISION, TRN_DROPLET_REVISION, TRN_TALUS_REVISION};
    const settings *own = call->own;
    trn_erosion erosion = {.seed = (uint64_t)call->shared.seed, .height_only = writes_height_only(call)};
    trn_source *result;
    TRN_TRY(open_input(call, &erosion.input));
    trn_rect bounds = trn_bounds(&erosion.input->header),
             window = trn_rect_empty(call->shared.window) ? bounds : call->shared.window;
    TRN_TRY(trn_check_window(call->job, &erosion.input->header, window));
    erosion.window = trn_rect_overlap(trn_rect_grow(window, derived_margin(call, &erosion.input->header)), bounds);
    TRN_TRY(open_mask(call, &erosion.input, erosion.window, &erosion.mask));
    TRN_TRY(own->type == DROPLET ? run_droplets(call->job, &erosion, &own->droplets, &result)
                                 : run_cascade(call->job, &erosion, own, &result));
    TRN_TRY(record_stage(call, &result->header, revisions[own->type]));
    return save_window(call, result, trn_rect_move(window, -erosion.window.x, -erosion.window.y), call->shared.output);
}

const tool terode_tool = {
    .name = "terode",
    .summary = "weather a terrain",
    .synopsis = "[-t TYPE] [-n DROPLETS] [options] [input]",
    .examples = "  tgen | terode -o island.tif\n"
                "  terode -p strength=1.5 -p width=2 island.tif -o deep.tif\n"
                "  terode -t droplet -n 500k island.tif | terode -t talus -o weathered.tif\n",
    .uses = USES_INPUT | USES_SEED | USES_MASK | USES_WINDOW | USES_BIOME | USES_MATERIALS | USES_OUTPUT,
    .settings_size = sizeof(settings),
    .tables = {{TYPE_KEYS},
               {trn_valley_param_table, AT(valleys), "valleys"},
               {trn_droplet_param_table, AT(droplets), "droplet"},
               {trn_talus_param_table, AT(talus), "talus"},
               {EDGE_KEYS, 0, "valleys|talus"}},
    .options = {{'n', "droplets", "DROPLETS"}},
    .run = run,
};
