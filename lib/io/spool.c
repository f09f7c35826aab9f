// A terrain in an unlinked file: for each row, each layer's samples in turn.
#include "io/io.h"

typedef struct {
    trn_source base;
    trn_output *file;
    trn_input reader;
} spool_source;

static trn_status write_band(trn_job *job, void *context, const trn_raster *band) {
    spool_source *spool = context;
    size_t size = (size_t)band->rect.w * band->sample_size;
    for (int64_t y = band->rect.y; y < band->rect.y + band->rect.h; y++) {
        for (int layer = 0; layer < spool->base.header.layer_count; layer++) {
            TRN_TRY(trn_output_write(job, spool->file, trn_raster_at(band, layer, 0, y), size));
            spool->reader.size += (int64_t)size;
        }
    }
    return TRN_OK;
}

static trn_status read_spool(trn_job *job, trn_source *source, const trn_raster *into) {
    spool_source *spool = (spool_source *)source;
    const trn_header *header = &source->header;
    trn_rect rect = into->rect;
    for (int64_t y = rect.y; y < rect.y + rect.h; y++) {
        for (int layer = 0; layer < header->layer_count; layer++) {
            int64_t at = ((y * header->layer_count + layer) * header->width + rect.x) * (int64_t)into->sample_size;
            if (into->planes[layer])
                TRN_TRY(trn_input_read(job, &spool->reader, at, trn_raster_at(into, layer, rect.x, y),
                                       (size_t)rect.w * into->sample_size));
        }
    }
    return TRN_OK;
}

trn_status trn_spool(trn_job *job, trn_source **source) {
    if ((*source)->read == read_spool)
        return TRN_OK;
    spool_source *spool;
    TRN_NEW(job, spool, 1);
    TRN_TRY(trn_temporary_file(job, &spool->file));
    spool->base = (trn_source){(*source)->header, read_spool, false};
    spool->reader = trn_read_back(spool->file, 0);
    TRN_TRY(trn_each_band(job, *source, trn_bounds(&spool->base.header), TRN_ALL_LAYERS, "reading", write_band, spool));
    *source = &spool->base;
    return TRN_OK;
}

trn_status trn_make_seekable(trn_job *job, trn_source **source) {
    return (*source)->forward_only ? trn_spool(job, source) : TRN_OK;
}
