// The stages of trender: pictures and shots, as files, as video, in a terminal or in memory.
#include <stddef.h>
#include <string.h>

#include "core/machine.h"
#include "grid/cover.h"
#include "io/format.h"
#include "io/raster/video.h"
#include "render/render.h"
#include "stages/call.h"
#include "stages/plan_files.h"
#include "stages/render/sheet.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

typedef struct {
    trn_render_params render;
    trn_write_params write;
    int panel;
} settings;

static const trn_param FILE_KEYS[] = {
    {"out.compress", TRN_CHOICE, offsetof(trn_write_params, compress), "auto", NULL, "how a TIFF picture is compressed",
     .choices = TRN_COMPRESSION_NAMES},
    {0},
};

static const trn_param SHEET_KEYS[] = {
    {"panel", TRN_CHOICE, offsetof(settings, panel), "map", NULL,
     "the kind of picture that a sheet of several inputs shows of each", .choices = "view|map|shade"},
    {0},
};

trn_status trn_find_shown_layers(trn_call *call, trn_source **terrain, trn_colouring *shown) {
    char *list = trn_format(call->job, "%s", call->shared.layers ? call->shared.layers : "colour"), *names[3];
    TRN_TRY(list ? TRN_OK : TRN_FAILED);
    // The colour layer is what an ordinary picture shows.
    *shown = (trn_colouring){.count = strcmp(list, "colour") == 0 ? 0 : trn_split_list(list, names, TRN_COUNT(names))};
    if (shown->count > TRN_COUNT(names))
        return trn_misuse(call->job,
                          "a picture shows one layer, or up to three as red, green and blue; name fewer with %s",
                          trn_option(call->job, "layers").text);
    TRN_TRY(trn_derive(call->job, terrain, (const char *const *)names, shown->count, &call->shared.surface));
    for (int i = 0; i < shown->count; i++)
        if ((shown->layers[i] = trn_find_layer(&(*terrain)->header, names[i])) < 0)
            return trn_no_such_layer(call->job, &(*terrain)->header, names[i]);
    return TRN_OK;
}

typedef enum { TO_FILES, TO_VIDEO, TO_TERMINAL, TO_MEMORY } destination;

// Where the first %d or %04d stands in a name, and how long that is.
static const char *find_number(const char *name, size_t *length) {
    for (; name && (name = strchr(name, '%')); name++) {
        *length = strspn(name + 1, "0123456789") + 2;
        if (*length <= 4 && name[*length - 1] == 'd')
            return name;
    }
    return NULL;
}

static destination choose_destination(const trn_call *call, bool is_shot, bool is_picture) {
    const char *path = call->shared.output, *format = call->shared.format;
    if (call->keeps_result)
        return TO_MEMORY;
    if (!format && !trn_is_standard(path))
        format = trn_extension(path);
    if (format ? trn_choice_index("y4m", format) == 0 : is_shot)
        return TO_VIDEO;
    return !path && !format && is_picture && isatty(STDOUT_FILENO) ? TO_TERMINAL : TO_FILES;
}

static trn_status check_destination(trn_call *call, destination *to) {
    trn_render_params *params = &((settings *)call->own)->render;
    const char *path = call->shared.output;
    bool is_shot = params->motion.frames != TRN_AUTO, is_picture = params->look.pass == TRN_PASS_PICTURE;
    if (!path && !call->keeps_result && !call->is_tool)
        return trn_check_output(call, "png");
    *to = choose_destination(call, is_shot, is_picture);
    if ((is_shot || *to == TO_VIDEO || !is_picture) && params->picture.kind >= TRN_SHADE)
        return trn_misuse(call->job,
                          "only a view or a map can be animated or have render passes; choose one of those types");
    if (*to == TO_VIDEO && (!is_picture || (trn_is_standard(path) && isatty(STDOUT_FILENO))))
        return trn_misuse(
            call->job,
            "video holds pictures, and goes to a pipe or a file; or give %s a numbered name, like frame_%%04d.png",
            trn_option(call->job, "output").text);
    if (*to == TO_TERMINAL && !params->picture.size.w) {
        struct winsize window = {0};
        ioctl(STDOUT_FILENO, TIOCGWINSZ, &window);
        params->picture.size = (trn_size){trn_clamp(window.ws_col ? window.ws_col : 80, 16, 200), .square = true};
        params->picture.legend = false;
    }
    if (*to == TO_MEMORY && is_shot &&
        !(params->motion.span.count &&
          params->motion.span.values[0] == params->motion.span.values[params->motion.span.count - 1]))
        return trn_need_files(call, "without one frame in frames.range a shot makes many pictures");
    if (*to != TO_FILES)
        return TRN_OK;
    if (is_shot && !find_number(path, &(size_t){0}))
        return trn_misuse(call->job, "a shot needs a number in the name, like frame_%%04d.png, or the format y4m");
    return is_picture ? trn_check_picture_format(call) : trn_check_output(call, "tif");
}

static trn_status deliver(trn_call *call, destination to, trn_source *picture, int64_t frame, trn_output *stream) {
    const settings *own = call->own;
    const char *path = call->shared.output;
    if (to == TO_MEMORY)
        return call->take_result(call, picture);
    size_t length;
    const char *number = own->render.motion.frames == TRN_AUTO ? NULL : find_number(path, &length);
    if (to == TO_FILES && number)
        path = trn_format(call->job, "%.*s%0*" PRId64 "%s", (int)(number - path), path,
                          (int)strtol(number + 1, NULL, 10), frame, number + length);
    if (to == TO_FILES)
        return number && !path ? TRN_FAILED : trn_save(call->job, picture, path, call->format, &own->write);
    return to == TO_VIDEO ? trn_write_video_frame(call->job, picture, stream)
                          : trn_write_for_terminal(call->job, picture, stream);
}

static trn_status draw_frames(trn_call *call, destination to, trn_renderer *renderer, trn_output *stream) {
    const trn_motion_params *motion = &((const settings *)call->own)->render.motion;
    int64_t frames = motion->frames == TRN_AUTO ? 1 : motion->frames, first = (int64_t)motion->span.values[0],
            last = motion->span.count ? (int64_t)motion->span.values[motion->span.count - 1] : frames - 1;
    if (first > last || last >= frames)
        return trn_misuse(
            call->job, "frames.range: give a first and a last frame from 0 to %" PRId64 "; %s sets how many there are",
            frames - 1, trn_option(call->job, "frames").text);
    double began = 0;
    for (int64_t frame = first; frame <= last; frame++) {
        trn_source *picture;
        uint64_t checkpoint = trn_checkpoint(call->job);
        began = frame == first + 1 ? trn_seconds() : began;
        TRN_TRY(trn_draw_frame(call->job, renderer, frame, &picture));
        if (to == TO_VIDEO && frame == first)
            TRN_TRY(trn_begin_video(call->job, &picture->header, motion->fps, stream));
        TRN_TRY(deliver(call, to, picture, frame, stream));
        // The frames that are done outlast a shot that is cut short.
        TRN_TRY(to == TO_FILES && frame < last ? trn_files_commit(call->job) : TRN_OK);
        trn_release_since(call->job, checkpoint);
        if (first < last)
            TRN_TRY(
                trn_progress(call->job, "drawing frames", (double)(frame - first + 1) / (double)(last - first + 1)));
    }
    if (first < last)
        trn_note(call->job, TRN_DETAIL, "each further frame took %.4f seconds",
                 (trn_seconds() - began) / (double)(last - first));
    return TRN_OK;
}

// A key that the type lacks keeps its default, since the renderer reads them all. Defaults cannot fail to parse.
static void resolve(const trn_call *call, void *own) {
    trn_render_params *params = &((settings *)own)->render;
    const trn_group optional[] = {{trn_look_param_table, &params->look},
                                  {trn_map_param_table, &params->map},
                                  {trn_view_param_table, &params->view},
                                  {trn_weather_param_table, &params->weather},
                                  {trn_motion_param_table, &params->motion}};
    for (int i = 0; i < TRN_COUNT(optional); i++)
        if (!trn_has_table(call->stage, optional[i].table))
            trn_set_defaults(call->job, optional[i]);
    params->picture.kind = trn_choice_index(TRN_PICTURE_NAMES, call->stage->type);
}

static trn_status run_sheet_of_inputs(trn_call *call, destination to) {
    const settings *own = call->own;
    trn_source *sheet;
    trn_output *stream = NULL;
    if (call->shared.plan_output)
        return trn_misuse(call->job, "out.plan holds the plan of one terrain; give one input");
    TRN_TRY(trn_sheet_of_inputs(call, &own->render, (trn_picture_kind)own->panel, &sheet));
    if (to == TO_TERMINAL)
        TRN_TRY(trn_output_open(call->job, call->shared.output, &stream));
    TRN_TRY(deliver(call, to, sheet, 0, stream));
    return stream ? trn_output_close(call->job, stream) : TRN_OK;
}

static trn_status run(trn_call *call) {
    trn_render_params *params = &((settings *)call->own)->render;
    trn_job *job = call->job;
    trn_source *terrain;
    trn_output *stream = NULL;
    trn_renderer *renderer;
    trn_colouring shown = {0};
    destination to = TO_FILES;
    TRN_TRY(check_destination(call, &to));
    if (!call->input && call->shared.inputs.count > 1)
        return run_sheet_of_inputs(call, to);
    TRN_TRY(trn_open_input(call, &terrain));
    TRN_TRY(trn_save_plan(call, &terrain->header));
    TRN_TRY(params->picture.kind == TRN_SHEET ? trn_derive_wanted(call, &terrain)
                                              : trn_find_shown_layers(call, &terrain, &shown));
    if (params->picture.kind != TRN_SHEET && !shown.count)
        TRN_TRY(trn_add_ice_and_snow(job, &terrain));
    if (to == TO_VIDEO || to == TO_TERMINAL)
        TRN_TRY(trn_output_open(job, call->shared.output, &stream));
    trn_rect window = trn_window_or_all(&terrain->header, call->shared.window);
    if (params->picture.kind == TRN_SHADE && shown.count)
        params->picture.kind = TRN_MAP;
    if (params->picture.kind >= TRN_SHADE) {
        TRN_TRY((params->picture.kind == TRN_SHADE ? trn_hillshade : trn_contact_sheet)(job, &terrain, window,
                                                                                        &params->picture));
        TRN_TRY(deliver(call, to, terrain, 0, stream));
    } else {
        TRN_TRY(trn_renderer_new(job, terrain, window, shown, params, &call->shared.surface, &renderer));
        TRN_TRY(draw_frames(call, to, renderer, stream));
    }
    return stream ? trn_output_close(job, stream) : TRN_OK;
}

static trn_status describe(trn_call *call, trn_stage_traits *traits) {
    const settings *own = call->own;
    traits->product_name = "picture.png";
    if (own->render.picture.kind != TRN_SHADE || call->shared.layers)
        traits->bytes =
            trn_render_bytes(&traits->header, trn_window_or_all(&traits->header, call->shared.window), &own->render);
    return TRN_OK;
}

#define AT(field) offsetof(settings, field)

const trn_stage_code trn_view_stage = {
    .uses = TRN_READS | TRN_USES_LAYERS,
    .settings_size = sizeof(settings),
    .tables = {{trn_picture_param_table, AT(render.picture)},
               {FILE_KEYS, AT(write)},
               {trn_look_param_table, AT(render.look)},
               {trn_view_param_table, AT(render.view)},
               {trn_weather_param_table, AT(render.weather)},
               {trn_motion_param_table, AT(render.motion)}},
    .type_meaning = "the kind of picture",
    .resolve = resolve,
    .run = run,
    .describe = describe,
};

const trn_stage_code trn_map_stage = {
    .uses = TRN_READS | TRN_USES_LAYERS,
    .settings_size = sizeof(settings),
    .tables = {{trn_picture_param_table, AT(render.picture)},
               {FILE_KEYS, AT(write)},
               {trn_look_param_table, AT(render.look)},
               {trn_map_param_table, AT(render.map)},
               {trn_motion_param_table, AT(render.motion)}},
    .resolve = resolve,
    .run = run,
    .describe = describe,
};

const trn_stage_code trn_flat_picture_stage = {
    .uses = TRN_READS | TRN_USES_LAYERS,
    .settings_size = sizeof(settings),
    .tables = {{trn_picture_param_table, AT(render.picture)}, {FILE_KEYS, AT(write)}},
    .resolve = resolve,
    .run = run,
    .describe = describe,
};

const trn_stage_code trn_sheet_stage = {
    .uses = TRN_READS | TRN_USES_LAYERS | TRN_MANY_INPUTS,
    .settings_size = sizeof(settings),
    .tables = {{trn_picture_param_table, AT(render.picture)},
               {FILE_KEYS, AT(write)},
               {SHEET_KEYS},
               {trn_look_param_table, AT(render.look)},
               {trn_map_param_table, AT(render.map)},
               {trn_view_param_table, AT(render.view)},
               {trn_weather_param_table, AT(render.weather)}},
    .resolve = resolve,
    .run = run,
    .describe = describe,
};
