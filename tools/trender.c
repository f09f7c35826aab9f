// trender: draw a terrain.
#include <stddef.h>
#include <string.h>

#include "common/tool.h"
#include "io/format.h"
#include "render/render.h"

typedef struct {
    trn_render_params render;
    trn_write_params write;
} settings;

static const trn_param FILE_KEYS[] = {
    {"out.compress", TRN_CHOICE, offsetof(trn_write_params, compress), "auto", NULL, "compression of a TIFF picture",
     .choices = TRN_COMPRESSION_NAMES},
    {0},
};

static void resolve(void *own) {
    trn_resolve_picture(&((settings *)own)->render.picture);
}

static trn_status find_shown_layers(invocation *call, trn_source **terrain, trn_colouring *shown) {
    char *list = trn_format(call->job, "%s", call->shared.layers ? call->shared.layers : "colour"), *names[3];
    TRN_TRY(list ? TRN_OK : TRN_FAILED);
    // The colour layer is what an ordinary picture shows.
    *shown = (trn_colouring){.count = strcmp(list, "colour") == 0 ? 0 : trn_split_list(list, names, TRN_COUNT(names))};
    if (shown->count > TRN_COUNT(names))
        return trn_misuse(call->job, "a picture shows one layer, or up to three as red, green and blue; give -l fewer");
    TRN_TRY(trn_derive(call->job, terrain, (const char *const *)names, shown->count, &call->shared.surface));
    for (int i = 0; i < shown->count; i++)
        if ((shown->layers[i] = trn_find_layer(&(*terrain)->header, names[i])) < 0)
            return trn_no_such_layer(call->job, &(*terrain)->header, names[i]);
    return TRN_OK;
}

static trn_status run(invocation *call) {
    const settings *own = call->own;
    trn_source *terrain, *picture;
    trn_colouring shown;
    TRN_TRY(check_output(call, "png"));
    if (call->format->channels < 3 || !(call->format->depths & 8))
        return trn_misuse(call->job, "a picture cannot be written as %s; use png or tif", call->format->name);
    TRN_TRY(open_input(call, &terrain));
    TRN_TRY(find_shown_layers(call, &terrain, &shown));
    trn_rect window = trn_rect_empty(call->shared.window) ? trn_bounds(&terrain->header) : call->shared.window;
    TRN_TRY(trn_render(call->job, terrain, window, shown, &own->render, &call->shared.surface, &picture));
    return trn_save(call->job, picture, call->shared.output, call->format, &own->write);
}

static trn_status describe(invocation *call, stage_traits *traits) {
    const settings *own = call->own;
    traits->kind = STAGE_PRODUCT;
    traits->product_name = "picture.png";
    if (own->render.picture.kind != TRN_SHADE || call->shared.layers)
        traits->bytes = trn_render_bytes(
            &traits->header, trn_rect_empty(call->shared.window) ? trn_bounds(&traits->header) : call->shared.window,
            &own->render);
    return TRN_OK;
}

const tool trender_tool = {
    .name = "trender",
    .summary = "draw a terrain",
    .synopsis = "[-t TYPE] [-n WxH] [-l LAYER] [options] [input]",
    .examples = "  tgen | terode | trender -o view.png\n"
                "  trender -t map -l slope island.tif -o slope.png\n"
                "  trender -p camera=30%,95%,600 -p target=50%,50% -p sun_height=12 island.tif -o evening.png\n",
    .uses = USES_INPUT | USES_WINDOW | USES_BIOME | USES_MATERIALS | USES_LAYERS,
    .settings_size = sizeof(settings),
    .tables = {{trn_picture_param_table, offsetof(settings, render.picture)},
               {FILE_KEYS, offsetof(settings, write)},
               {trn_light_param_table, offsetof(settings, render.light), "view|map"},
               {trn_camera_param_table, offsetof(settings, render.camera), "view"}},
    .options = {{'n', "size", "WxH"}},
    .resolve = resolve,
    .run = run,
    .describe = describe,
};
