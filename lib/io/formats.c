// The table of formats, and the choice among them.
#include <string.h>
#include <strings.h>

#include "io/format.h"

static const trn_format_spec *const FORMATS[] = {&trn_tiff_format, &trn_png_format};

static const trn_format_spec *format_called(const char *name, bool to_write) {
    for (int i = 0; i < TRN_COUNT(FORMATS); i++)
        if ((to_write ? FORMATS[i]->write != NULL : FORMATS[i]->open != NULL) &&
            (strcasecmp(FORMATS[i]->name, name) == 0 || trn_choice_index(FORMATS[i]->extensions, name) >= 0))
            return FORMATS[i];
    return NULL;
}

static const char *format_names(trn_job *job, bool to_write) {
    trn_text names = {.job = job};
    for (int i = 0; i < TRN_COUNT(FORMATS); i++)
        if (format_called(FORMATS[i]->name, to_write))
            trn_text_add(&names, "%s%s", names.length ? ", " : "", FORMATS[i]->name);
    return trn_text_string(&names);
}

static const char *other_kind(const trn_input *input) {
    static const char *const kinds[][2] = {
        {"\xff\xd8\xff", "a JPEG, whose 8 lossy bits cannot hold heights; export a 16-bit PNG"},
        {"PK\3\4", "a ZIP archive; unpack it first"},
        {"\x1f\x8b\x08", "compressed by gzip; pipe it through gunzip"}};
    for (int i = 0; i < TRN_COUNT(kinds); i++)
        if (memcmp(input->head, kinds[i][0], strlen(kinds[i][0])) == 0)
            return kinds[i][1];
    return NULL;
}

trn_status trn_input_format(trn_job *job, const trn_input *input, const char *name, const trn_format_spec **format) {
    *format = name ? format_called(name, false) : NULL;
    if (name && !*format)
        return trn_misuse(job, "in.format: '%s' is not a format that can be read; give one of %s", name,
                          format_names(job, false));
    if (input->head_size == 0)
        return trn_bad_input(job, input, "it is empty%s", input->path ? "" : "; check the tool before this one");
    for (int i = 0; !*format && i < TRN_COUNT(FORMATS); i++)
        if (FORMATS[i]->recognise && FORMATS[i]->recognise(input))
            *format = FORMATS[i];
    if (!*format)
        *format = format_called(trn_extension(input->path), false);
    if (*format && (!(*format)->recognise || (*format)->recognise(input)))
        return TRN_OK;
    if (other_kind(input))
        return trn_bad_input(job, input, "it is %s", other_kind(input));
    if (*format)
        return trn_bad_input(job, input, "it is not a %s file, nor any other that can be read (%s)", (*format)->name,
                             format_names(job, false));
    return trn_bad_input(job, input, "it is not in a format that can be recognised; if it is one of %s, set in.format",
                         format_names(job, false));
}

trn_status trn_output_format(trn_job *job, const char *path, const char *name, const char *usual,
                             const trn_format_spec **format) {
    const char *extension = trn_extension(path);
    *format = format_called(name ? name : *extension ? extension : usual, true);
    if (*format)
        return TRN_OK;
    if (name)
        return trn_misuse(job, "'%s' is not a format that can be written; give one of %s", name,
                          format_names(job, true));
    return trn_misuse(job, "%s: '.%s' is not a format that can be written; use one of %s, or name it with -f", path,
                      extension, format_names(job, true));
}
