// The keys and options that tools share, and finding a key among a tool's tables.
#include <stddef.h>
#include <string.h>

#include "common/settings.h"
#include "core/machine.h"

const tool *const TOOLS[] = {&tgen_tool,  &terode_tool, &tclip_tool,   &tgrow_tool, &tscatter_tool, &tburn_tool,
                             &tcalc_tool, &tconv_tool,  &trender_tool, &tinfo_tool, &tfarm_tool,    NULL};

#define AT(field) offsetof(shared_settings, field)

static const trn_param SEED_KEYS[] = {
    {"seed", TRN_INTEGER, AT(seed), "1", NULL, "picks one of the many possible results", -9007199254740991,
     9007199254740991},
    {0},
};

static const trn_param WINDOW_KEYS[] = {
    {"window", TRN_WINDOW, AT(window), "", NULL, "produce only this window", .flags = TRN_UNRECORDED},
    {0},
};

static const trn_param MASK_KEYS[] = {
    {"mask", TRN_WORDS, AT(mask), "", NULL, "confines the effect: none at 0, all at 1", .choices = "a layer or a file",
     .flags = TRN_MAY_BE_PATH},
    {0},
};

static const trn_param BIOME_KEYS[] = {
    {"sea", TRN_REAL, AT(biome.sea), "auto", "m", "sea level", -1e6, 1e6, .flags = TRN_MAY_BE_AUTO | TRN_MAY_BE_NONE},
    {"beach", TRN_REAL, AT(biome.beach), "auto", "m", "the height at which sand ends", -1e6, 1e6,
     .flags = TRN_MAY_BE_AUTO},
    {"treeline", TRN_REAL, AT(biome.treeline), "auto", "m", "the height at which lush growth ends", -1e6, 1e6,
     .flags = TRN_MAY_BE_AUTO},
    {"snowline", TRN_REAL, AT(biome.snowline), "auto", "m", "the height at which snow begins", -1e6, 1e6,
     .flags = TRN_MAY_BE_AUTO},
    {"rock_slope", TRN_REAL, AT(biome.rock_slope), "auto", "degrees", "the slope at which ground is bare rock", 0, 90,
     .flags = TRN_MAY_BE_AUTO},
    {0},
};

static const trn_param INPUT_KEYS[] = {
    {"input", TRN_LIST, AT(inputs), "", NULL, "the input, if none is named on the command line",
     .flags = TRN_MAY_BE_PATH},
    {0},
};

static const trn_param LAYER_KEYS[] = {
    {"layers", TRN_WORDS, AT(layers), "", NULL, "output only these layers", .choices = "A,B,..."},
    {0},
};

static const trn_param RUN_KEYS[] = {
    {"output", TRN_PATH, AT(output), "", NULL, "the output; its extension picks the format"},
    {"format", TRN_WORDS, AT(format), "", NULL, "the output's format, whatever its name", .choices = "a format's name"},
    {"out.deps", TRN_PATH, AT(deps), "", NULL, "where to list the files that were read, as Make rules"},
    {"threads", TRN_INTEGER, AT(threads), "auto", NULL, "threads to use; the result is the same for any number", 1,
     TRN_MAX_THREADS, .flags = TRN_MAY_BE_AUTO},
    {"quiet", TRN_FLAG, AT(quiet), "no", NULL, "print no warnings and no progress"},
    {"verbose", TRN_FLAG, AT(verbose), "no", NULL, "print counts and timings"},
    {0},
};

static const struct {
    int use;
    const trn_param *table;
    size_t offset;
} SHARED_TABLES[] = {
    {USES_SEED, SEED_KEYS, 0},
    {USES_MASK, MASK_KEYS, 0},
    {USES_WINDOW, WINDOW_KEYS, 0},
    {USES_BIOME, BIOME_KEYS, 0},
    {USES_MATERIALS, trn_surface_param_table, AT(surface)},
    {USES_INPUT, INPUT_KEYS, 0},
    {USES_INPUT, trn_read_param_table, AT(read)},
    {USES_OUTPUT | USES_LAYERS, LAYER_KEYS, 0},
    {USES_OUTPUT, trn_write_param_table, AT(write)},
    {0, RUN_KEYS, 0},
};

static const tool_option SHARED_OPTIONS[] = {
    {'t', "type", "TYPE"},  {'s', "seed", "SEED"},   {'w', "window", "X,Y,W,H"}, {'m', "mask", "MASK"},
    {'l', "layers", "A,B"}, {'o', "output", "FILE"}, {'f', "format", "FORMAT"},  {'j', "threads", "N"},
    {'q', "quiet", NULL},   {'v', "verbose", NULL},
};

const tool *find_tool(const char *name) {
    const tool *const *found = TOOLS;
    while (*found && strcmp((*found)->name, name) != 0)
        found++;
    return *found;
}

trn_status begin_invocation(trn_job *job, const tool *self, invocation *call) {
    *call = (invocation){.tool = self, .job = job, .own = trn_alloc(job, 1, self->settings_size)};
    if (!call->own)
        return TRN_FAILED;
    for (const tool_table *own = self->tables; own->table; own++)
        call->groups[call->group_count++] = (trn_group){own->table, (char *)call->own + own->offset};
    call->own_count = call->group_count;
    for (int i = 0; i < call->own_count; i++)
        TRN_TRY(trn_set_defaults(job, call->groups[i]));
    for (int i = 0; i < TRN_COUNT(SHARED_TABLES); i++) {
        trn_group group = {SHARED_TABLES[i].table, (char *)&call->shared + SHARED_TABLES[i].offset};
        TRN_TRY(trn_set_defaults(job, group));
        if (!SHARED_TABLES[i].use || (self->uses & SHARED_TABLES[i].use))
            call->groups[call->group_count++] = group;
    }
    return TRN_OK;
}

bool group_applies(const invocation *call, int group) {
    const char *types = group < call->own_count ? call->tool->tables[group].types : NULL;
    if (!types)
        return true;
    const trn_param *type = trn_find_param(call->groups[0].table, "type");
    int chosen = *(const int *)(const void *)((const char *)call->groups[0].values + type->offset);
    return trn_choice_index(types, trn_choice_name(type->choices, chosen).text) >= 0;
}

const trn_param *find_key(const invocation *call, const char *key, int *group) {
    // Types may each have a key of one name, so the chosen type's comes first.
    for (int pass = 0; pass < 2; pass++) {
        for (*group = 0; *group < call->group_count; ++*group) {
            const trn_param *param = trn_find_param(call->groups[*group].table, key);
            if (param && (pass || group_applies(call, *group)))
                return param;
        }
    }
    return NULL;
}

trn_status unknown_key(const invocation *call, const char *key) {
    const char *nearest = "";
    int least = 1000;
    for (int group = 0; group < call->group_count; group++) {
        for (const trn_param *param = call->groups[group].table; param->key; param++) {
            const char *dot = strchr(param->key, '.');
            int distance = dot && strcmp(dot + 1, key) == 0 ? 1 : trn_edit_distance(key, param->key);
            if (distance < least) {
                least = distance;
                nearest = param->key;
            }
        }
    }
    return trn_misuse(call->job, "unknown key '%.60s'; did you mean '%s'? %s -P lists them all", key, nearest,
                      call->tool->name);
}

int list_options(const invocation *call, tool_option options[32]) {
    int count = 0, group;
    for (const tool_option *own = call->tool->options; own->letter; own++)
        options[count++] = *own;
    for (int i = 0; i < TRN_COUNT(SHARED_OPTIONS); i++)
        if (find_key(call, SHARED_OPTIONS[i].key, &group))
            options[count++] = SHARED_OPTIONS[i];
    return count;
}
