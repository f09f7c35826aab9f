// Instances in other programs' formats.
#ifndef TRN_THINGS_TABLES_H
#define TRN_THINGS_TABLES_H

#include "io/format.h"
#include "things/forms.h"

// In the format of the path's extension: csv, ply, usda or glb.
trn_status trn_save_things(trn_job *job, const trn_header *header, const char *path);
// Adds those of a CSV file to the header. They have yet to be settled.
trn_status trn_import_things(trn_job *job, const char *path, trn_header *header);

typedef void trn_thing_printer(trn_text *out, const void *context, const trn_thing *thing);
// Writes `text` and then all things.
trn_status trn_print_things(trn_job *job, trn_output *output, trn_text *text, const trn_things *list,
                            trn_thing_printer *print, const void *context);

// The things that share a mesh: a species in one form.
enum { TRN_MOST_PROTOTYPES = 1024 };
typedef struct {
    int count;
    const trn_thing *firsts[TRN_MOST_PROTOTYPES];
    int64_t sizes[TRN_MOST_PROTOTYPES];
} trn_prototypes;

trn_status trn_find_prototypes(trn_job *job, const trn_things *list, trn_prototypes *prototypes);
// Their count if the thing has none.
int trn_prototype_of(const trn_prototypes *prototypes, const trn_thing *thing);

trn_status trn_write_things_usd(trn_job *job, const trn_header *header, const trn_things *list, trn_output *output);
trn_status trn_write_things_gltf(trn_job *job, const trn_header *header, const trn_things *list, trn_output *output);

#endif
