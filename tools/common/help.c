// -h and -P, both from the parameter tables.
#include <string.h>

#include "common/settings.h"

void print_usage(const tool *self, trn_text *out) {
    trn_text_add(out, "usage: %s %s\n", self->name, self->synopsis);
}

static void print_option(trn_text *out, char letter, const char *argument, const char *meaning, const trn_param *key) {
    trn_text_add(out, "  -%c %-15s %s", letter, argument ? argument : "", meaning);
    if (key && key->type == TRN_CHOICE)
        trn_text_add(out, ": %s", key->choices);
    trn_text_add(out, "%s%s%s\n", key ? " [" : "", key ? key->key : "", key ? "]" : "");
}

static void print_own_keys(const invocation *call, trn_text *out) {
    for (int group = 0; group < call->own_count; group++) {
        const char *types = call->tool->tables[group].types;
        if (group == 0 || types || call->tool->tables[group - 1].types)
            trn_text_add(out, "\nkeys%s%s:\n", types ? " for -t " : "", types ? types : "");
        for (const trn_param *param = call->groups[group].table; param->key; param++) {
            int width = 26 - (int)strlen(param->key);
            trn_text_add(out, "  %s=%-*s %s%s%s%s\n", param->key, width, param->initial, param->meaning,
                         param->unit ? " (" : "", param->unit ? param->unit : "", param->unit ? ")" : "");
        }
    }
}

void print_help(const invocation *call, trn_text *out) {
    const tool *self = call->tool;
    tool_option options[32];
    trn_text_add(out, "%s: %s\n", self->name, self->summary);
    print_usage(self, out);
    trn_text_add(out, "\noptions, with their keys:\n");
    for (int i = 0, count = list_options(call, options), group; i < count; i++) {
        const trn_param *param = find_key(call, options[i].key, &group);
        print_option(out, options[i].letter, options[i].argument, param->meaning, param);
    }
    print_option(out, 'p', "KEY=VALUE", "set a parameter; repeatable", NULL);
    print_option(out, 'c', "RECIPE[:LABEL]", "read parameters from a recipe; options win", NULL);
    print_option(out, 'P', NULL, "print every parameter, as a recipe", NULL);
    print_option(out, 'h', NULL, "print this help", NULL);
    print_option(out, 'V', NULL, "print the version and the SIMD path", NULL);
    print_own_keys(call, out);
    trn_text_add(out, "\nexamples:\n%s\nSee %s(1), and terrane(5) for the keys that all tools share.\n", self->examples,
                 self->name);
}

// A key that is auto stays so, or a recipe that is edited to another type or style would keep this one's values.
static void print_param(trn_text *out, const trn_param *param, const void *given, const void *resolved, bool applies) {
    trn_text_add(out, "# %s (", param->meaning);
    trn_print_domain(out, param);
    trn_text_add(out, ")\n");
    for (int item = 0; item < trn_max(trn_value_count(param, given), 1); item++) {
        trn_text value = {.job = out->job}, taken = {.job = out->job};
        trn_print_value(&value, param, given, item);
        trn_print_value(&taken, param, resolved, item);
        out->failed |= value.failed | taken.failed;
        trn_text_add(out, "%s", applies ? "" : "#");
        if (strcmp(trn_text_string(&value), trn_text_string(&taken)) == 0)
            trn_print_setting(out, param->key, trn_text_string(&value));
        else
            trn_text_add(out, "%s = %s # %s\n", param->key, trn_text_string(&value), trn_text_string(&taken));
    }
}

trn_status print_params(const invocation *call, trn_text *out) {
    char *resolved;
    TRN_NEW(call->job, resolved, call->tool->settings_size);
    memcpy(resolved, call->own, call->tool->settings_size);
    if (call->tool->resolve)
        call->tool->resolve(resolved);
    trn_text_add(out, "[%s]\n", call->tool->name);
    for (int group = 0; group < call->group_count; group++) {
        bool applies = group_applies(call, group);
        const void *given = call->groups[group].values;
        trn_text_add(out, "\n");
        if (!applies)
            trn_text_add(out, "# For type = %s:\n", call->tool->tables[group].types);
        for (const trn_param *param = call->groups[group].table; param->key; param++)
            print_param(out, param, given,
                        group < call->own_count ? resolved + call->tool->tables[group].offset : given, applies);
    }
    return TRN_OK;
}
