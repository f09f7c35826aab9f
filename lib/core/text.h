// Numbers and names as people type them, and text built piece by piece.
#ifndef TRN_CORE_TEXT_H
#define TRN_CORE_TEXT_H

#include "core/job.h"

// A growing string. A failed allocation is remembered, so callers check once, with trn_text_status.
typedef struct {
    trn_job *job;
    char *data;
    size_t length, capacity;
    bool failed;
} trn_text;

void trn_text_add(trn_text *text, const char *format, ...) TRN_PRINTF(2, 3);
void trn_text_bytes(trn_text *text, const void *bytes, size_t count);
// Writes every byte that could mean something in XML, JSON or a list as %XX.
void trn_text_escaped(trn_text *text, const char *raw);
void trn_unescape(char *text);

static inline trn_status trn_text_status(const trn_text *text) {
    return text->failed ? TRN_FAILED : TRN_OK;
}
static inline const char *trn_text_string(const trn_text *text) {
    return text->data ? text->data : "";
}

// The shortest decimal that reads back as the same double. It lives to the end of the enclosing expression.
typedef struct {
    char text[32];
} trn_digits;
trn_digits trn_number(double value);

// A whole string as one finite number, with a decimal point or comma. Otherwise `*value` stays as it is.
bool trn_parse_number(const char *text, double *value);
// True for "1,000" and its like, which could be one or a thousand.
bool trn_comma_is_ambiguous(const char *text);
// Splits a list in place and returns its length, which may exceed `most`. Commas part the items, unless semicolons or
// blanks do, which leaves commas free to be decimal marks.
int trn_split_list(char *text, char **items, int most);
char *trn_trim(char *text);
char *trn_lower_case(char *text);
// Cuts off a suffix in any letter case, unless it is the whole text. Returns whether it did.
bool trn_strip_suffix(char *text, const char *suffix);
// How often `c` occurs in a text, which may be NULL.
int trn_count_of(const char *text, char c);
// Edits needed to turn one name into the other, in any letter case, for suggestions.
int trn_edit_distance(const char *a, const char *b);
// Copies as much as fits. Returns whether all did.
bool trn_copy_text(char *to, size_t size, const char *from);

#endif
