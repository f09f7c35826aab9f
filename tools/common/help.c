// -h and -P, both from the parameter tables.
#include <string.h>

#include "common/settings.h"

void print_usage(const tool *self, trn_text *out) {
    trn_text_add(out, "usage: %s %s\n", self->name, self->synopsis);
}

static void print_option(trn_text *out, char letter, const char *argument, const char *meaning, const char *choices) {
    trn_text_add(out, "  -%c %-15s %s%s%s\n", letter, argument ? argument : "", meaning, choices ? ": " : "",
                 choices ? choices : "");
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
    trn_text_add(out, "\noptions:\n");
    for (int i = 0, count = list_options(call, options), group; i < count; i++) {
        const trn_param *param = find_key(call, options[i].key, &group);
        print_option(out, options[i].letter, options[i].argument, param->meaning,
                     param->type == TRN_CHOICE ? param->choices : NULL);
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

static void print_param(trn_text *out, const trn_param *param, const void *values, bool applies) {
    trn_text_add(out, "# %s (", param->meaning);
    trn_print_domain(out, param);
    trn_text_add(out, ")\n");
    for (int item = 0; item < trn_max(trn_value_count(param, values), 1); item++) {
        trn_text value = {.job = out->job};
        trn_print_value(&value, param, values, item);
        trn_text_add(out, "%s", applies ? "" : "#");
        trn_print_setting(out, param->key, trn_text_string(&value));
    }
}

void print_params(const invocation *call, trn_text *out) {
    trn_text_add(out, "[%s]\n", call->tool->name);
    for (int group = 0; group < call->group_count; group++) {
        bool applies = group_applies(call, group);
        trn_text_add(out, "\n");
        if (!applies)
            trn_text_add(out, "# For type = %s:\n", call->tool->tables[group].types);
        for (const trn_param *param = call->groups[group].table; param->key; param++)
            print_param(out, param, call->groups[group].values, applies);
    }
}
