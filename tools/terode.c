// terode: weather a terrain.
#include <inttypes.h>
#include <stddef.h>

#include "common/tool.h"
#include "core/random.h"
#include "erode/droplets.h"
#include "erode/talus.h"
#include "erode/valleys.h"
#include "noise/recall.h"

enum { VALLEYS, DROPLET, TALUS };
static const int REVISIONS[] = {TRN_VALLEYS_REVISION, TRN_DROPLET_REVISION, TRN_TALUS_REVISION};

typedef struct {
    int type, edge;
    const char *coarse, *coarse_output;
    int64_t coarse_level;
    trn_valley_params valleys;
    trn_droplet_params droplets;
    trn_talus_params talus;
} settings;

#define AT(field) offsetof(settings, field)

static const trn_param TYPE_KEYS[] = {
    {"type", TRN_CHOICE, AT(type), "valleys", NULL, "the model", .choices = "valleys|droplet|talus"},
    {0},
};

static const trn_param CASCADE_KEYS[] = {
    {"edge", TRN_CHOICE, AT(edge), "drain", NULL, "what lies outside the map", .choices = TRN_EDGE_NAMES},
    {"coarse", TRN_PATH, AT(coarse), "", NULL,
     "a coarse file to start from, which makes a window cheap and changes no result", .flags = TRN_UNRECORDED},
    {"out.coarse", TRN_PATH, AT(coarse_output), "", NULL,
     "where to write that file; without -o nothing else is written", .flags = TRN_UNRECORDED},
    {"coarse.level", TRN_INTEGER, AT(coarse_level), "2", NULL, "how many times the file's cells are doubled", 1,
     TRN_MAX_LEVELS - 1, .flags = TRN_UNRECORDED},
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

static trn_status make_model(invocation *call, const trn_header *header, const trn_cascade_model **model) {
    const settings *own = call->own;
    if (own->type == TALUS)
        return trn_talus_model(call->job, &own->talus, header, (trn_edge)own->edge, model);
    return trn_valley_model(call->job, &own->valleys, header, (uint64_t)call->shared.seed, (trn_edge)own->edge, model);
}

static trn_status hash_settings(const invocation *call, const trn_header *input, uint64_t *hash) {
    const settings *own = call->own;
    trn_header header = *input;
    invocation unmasked = *call;
    unmasked.group_count = call->own_count;
    TRN_TRY(record_stage(&unmasked, &header, REVISIONS[own->type]));
    const double facts[] = {(double)header.width,      (double)header.height,  header.place.transform[0],
                            header.place.transform[3], header.place.cell_x,    header.place.cell_y,
                            header.layers[0].offset,   header.layers[0].scale, trn_sea_level(&header)};
    *hash = trn_key((uint64_t)call->shared.seed, header.history);
    for (int i = 0; i < TRN_COUNT(facts); i++)
        *hash = trn_hash_real(*hash, facts[i]);
    return TRN_OK;
}

static trn_status find_surroundings(invocation *call, trn_source **input, trn_surroundings *around) {
    const settings *own = call->own;
    if (own->edge == TRN_EDGE_WORLD) {
        if (own->coarse || own->coarse_output)
            return trn_misuse(call->job, "edge=world makes its own surroundings, and has no use for a coarse file");
        trn_world *world;
        TRN_TRY(trn_make_seekable(call->job, input));
        TRN_TRY(trn_recall_world(call->job, *input, &world));
        around->world = world;
    }
    if (own->coarse)
        TRN_TRY(trn_open(call->job, own->coarse, NULL, &around->coarse));
    return hash_settings(call, &(*input)->header, &around->settings);
}

static trn_status write_coarse(invocation *call, const trn_erosion *erosion, const trn_surroundings *around) {
    const settings *own = call->own;
    const trn_cascade_model *model;
    const trn_format_spec *format;
    trn_source *coarse;
    TRN_TRY(make_model(call, &erosion->input->header, &model));
    TRN_TRY(trn_cascade_coarse(call->job, erosion, model, around, (int)own->coarse_level, &coarse));
    TRN_TRY(trn_output_format(call->job, NULL, "tif", NULL, &format));
    return trn_save(call->job, coarse, own->coarse_output, format, &(trn_write_params){.compress = TRN_COMPRESS_NONE});
}

static trn_status run_cascade(invocation *call, const trn_erosion *erosion, const trn_surroundings *around,
                              trn_source **result) {
    const trn_cascade_model *model;
    TRN_TRY(make_model(call, &erosion->input->header, &model));
    return trn_cascade(call->job, erosion, model, around, result);
}

static trn_status run(invocation *call) {
    const settings *own = call->own;
    trn_job *job = call->job;
    bool cascades = own->type != DROPLET, only_coarse = cascades && own->coarse_output && !call->shared.output;
    trn_erosion erosion = {.seed = (uint64_t)call->shared.seed};
    trn_surroundings around = {0};
    trn_source *result;
    if (!only_coarse)
        TRN_TRY(check_output(call, "tif"));
    TRN_TRY(open_input(call, &erosion.input));
    trn_rect window = erosion.window =
        trn_rect_empty(call->shared.window) ? trn_bounds(&erosion.input->header) : call->shared.window;
    TRN_TRY(trn_check_window(job, &erosion.input->header, window));
    if (cascades)
        TRN_TRY(find_surroundings(call, &erosion.input, &around));
    if (cascades && own->coarse_output) {
        TRN_TRY(only_coarse ? TRN_OK : trn_make_seekable(job, &erosion.input));
        TRN_TRY(write_coarse(call, &erosion, &around));
        if (only_coarse)
            return TRN_OK;
    }
    int64_t margin = derived_margin(call, &erosion.input->header);
    // Derived layers of an endless world see real ground past the map too.
    if (around.world && margin > 0 && !call->shared.mask) {
        TRN_TRY(trn_extend_world(job, &erosion.input, around.world, margin));
        window = trn_rect_move(window, margin, margin);
    }
    erosion.height_only = writes_height_only(call);
    erosion.window = trn_rect_overlap(trn_rect_grow(window, margin), trn_bounds(&erosion.input->header));
    TRN_TRY(open_mask(call, &erosion.input, erosion.window, &erosion.mask));
    TRN_TRY(cascades ? run_cascade(call, &erosion, &around, &result)
                     : run_droplets(job, &erosion, &own->droplets, &result));
    TRN_TRY(record_stage(call, &result->header, REVISIONS[own->type]));
    return save_window(call, result, trn_rect_move(window, -erosion.window.x, -erosion.window.y), call->shared.output);
}

// Every second level is shared, in jobs of 2048 of its cells a side, up to the first that one job can make whole.
static trn_status describe_cascade(invocation *call, stage_traits *traits) {
    const trn_header *header = &traits->header;
    const trn_cascade_model *model;
    TRN_TRY(make_model(call, header, &model));
    int top = model->stages[0].level;
    bool shares = model->edge != TRN_EDGE_WORLD && trn_rect_cells(traits->tile) < header->width * header->height;
    for (int level = 0; shares && level < top;
         shares = (int64_t)2048 << level < trn_max(header->width, header->height)) {
        level = (int)trn_min(level + 2, top);
        traits->coarse[traits->coarse_count].level = level;
        traits->coarse[traits->coarse_count++].side = (int64_t)2048 << level;
    }
    for (int i = 0; i < traits->coarse_count; i++) {
        int64_t side = traits->coarse[i].side;
        trn_rect window =
            trn_rect_overlap((trn_rect){header->width / side / 2 * side, header->height / side / 2 * side, side, side},
                             trn_bounds(header));
        TRN_TRY(trn_cascade_bytes(call->job, header, model, window, traits->coarse[i + 1].level,
                                  traits->coarse[i].level, &traits->coarse[i].bytes));
    }
    trn_rect window = trn_rect_overlap(trn_rect_grow(traits->tile, derived_margin(call, header)), trn_bounds(header));
    return trn_cascade_bytes(call->job, header, model, window, traits->coarse[0].level, 0, &traits->bytes);
}

static trn_status describe(invocation *call, stage_traits *traits) {
    const settings *own = call->own;
    trn_header *header = &traits->header;
    traits->revision = REVISIONS[own->type];
    traits->kind = own->type == DROPLET ? STAGE_GLOBAL : STAGE_TILED;
    traits->bytes =
        (double)header->width * (double)header->height * (12 + header->layer_count * (double)trn_sample_size(header));
    if (traits->kind == STAGE_TILED)
        TRN_TRY(describe_cascade(call, traits));
    trn_marker marker;
    TRN_TRY(trn_marker_begin(call->job, &(trn_erosion){&(trn_source){.header = *header}, .window = trn_bounds(header)},
                             own->type != TALUS, &marker));
    *header = marker.to;
    return TRN_OK;
}

const tool terode_tool = {
    .name = "terode",
    .summary = "weather a terrain",
    .synopsis = "[-t TYPE] [-n DROPLETS] [options] [input]",
    .examples = "  tgen | terode -o island.tif\n"
                "  terode -p strength=1.5 -p width=2 island.tif -o deep.tif\n"
                "  terode -t droplet -n 500k island.tif | terode -t talus -o weathered.tif\n",
    .uses = USES_INPUT | USES_SEED | USES_MASK | USES_WINDOW | USES_BIOME | USES_MATERIALS | USES_OUTPUT |
            CHECKS_OUTPUT_ITSELF,
    .settings_size = sizeof(settings),
    .tables = {{TYPE_KEYS},
               {trn_valley_param_table, AT(valleys), "valleys"},
               {trn_droplet_param_table, AT(droplets), "droplet"},
               {trn_talus_param_table, AT(talus), "talus"},
               {CASCADE_KEYS, 0, "valleys|talus"}},
    .options = {{'n', "droplets", "DROPLETS"}},
    .run = run,
    .describe = describe,
};
