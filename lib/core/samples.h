// Between stored samples and values. Values are floats in real units, and NaN for a void.
#ifndef TRN_CORE_SAMPLES_H
#define TRN_CORE_SAMPLES_H

#include "core/terrain.h"

typedef struct {
    int depth;
    bool voids;
    double offset, scale;
} trn_coding;

static inline trn_coding trn_coding_of(const trn_header *header, int layer) {
    return (trn_coding){header->depth, header->voids, header->layers[layer].offset, header->layers[layer].scale};
}

void trn_decode(const trn_job *job, trn_coding coding, const void *samples, int64_t count, float *values);
// Rounds to the nearest code. Returns how many values lay outside the range and were clamped.
int64_t trn_encode(const trn_job *job, trn_coding coding, const float *values, int64_t count, void *samples);
// Widens `extremes`, which starts as {INFINITY, -INFINITY}, to hold the values. Returns the number of voids.
int64_t trn_extremes(const trn_job *job, const float *values, int64_t count, float extremes[2]);
void trn_fill_void(float *values, int64_t count);
// Reports clamping, if there was any.
void trn_note_clamped(trn_job *job, const trn_header *header, int layer, int64_t count);

static inline float trn_value_at(const trn_header *header, const trn_raster *cells, int layer, int64_t x, int64_t y) {
    const void *sample = trn_raster_at(cells, layer, x, y);
    if (header->depth == 32)
        return *(const float *)sample;
    uint16_t code = *(const uint16_t *)sample;
    return header->voids && code == TRN_VOID_CODE
               ? NAN
               : (float)(header->layers[layer].offset + header->layers[layer].scale * code);
}

// A float for each cell of a rectangle.
typedef struct {
    trn_rect rect;
    float *values;
} trn_field;

static inline float *trn_field_at(const trn_field *field, int64_t x, int64_t y) {
    return field->values + (y - field->rect.y) * field->rect.w + (x - field->rect.x);
}

trn_status trn_field_new(trn_job *job, trn_rect rect, trn_field *field);
void trn_field_free(trn_job *job, trn_field *field);
// Decodes the cells of one layer that the raster and the field share.
void trn_field_decode(const trn_job *job, const trn_header *header, const trn_raster *raster, int layer,
                      const trn_field *field);
trn_status trn_field_load(trn_job *job, trn_source *source, trn_rect rect, int layer, trn_field *field);

// Floats for each thread to work in. Starts zeroed, and grows when asked for more.
typedef struct {
    float *values;
    int64_t each;
} trn_scratch;
trn_status trn_scratch_reserve(trn_job *job, trn_scratch *scratch, int64_t floats);
float *trn_scratch_mine(const trn_scratch *scratch);

#endif
