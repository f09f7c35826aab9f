// The cells of any TIFF. Each thread decodes blocks through a libtiff handle of its own.
#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "io/tiff/tiff.h"

typedef struct {
    trn_block_source blocks;
    trn_input *input;
    trn_tiff_handle *handles;
    uint8_t *buffers;
    int handle_count;
    int64_t block_bytes, row_bytes;
    bool tiled, planar, plain; // plain: uncompressed strips that need no conversion, and so no libtiff
    bool has_differences;      // which libtiff leaves in each row, for sum_differences
    uint16_t bits, sample_format, samples;
    const uint16_t *grays;      // the palette, if it is all gray
    const uint16_t *colours[3]; // the palette, if the one band is read as red, green and blue
    double absent;              // the stored number for blocks that a sparse file leaves out
} tiff_reader;

static uint64_t raw_sample(const uint8_t *row, int64_t index, int bits) {
    uint64_t value = 0;
    if (bits % 8 == 0) {
        memcpy(&value, row + index * (bits / 8), (size_t)bits / 8);
        return value;
    }
    for (int64_t bit = index * bits; bit < (index + 1) * bits; bit++)
        value = value << 1 | (uint64_t)(row[bit / 8] >> (7 - bit % 8) & 1);
    return value;
}

static double stored_number(const tiff_reader *reader, const uint8_t *row, int64_t index) {
    uint64_t raw = raw_sample(row, index, reader->bits);
    if (reader->sample_format == SAMPLEFORMAT_INT)
        return (double)((int64_t)(raw << (64 - reader->bits)) >> (64 - reader->bits));
    if (reader->sample_format != SAMPLEFORMAT_IEEEFP)
        return reader->grays ? reader->grays[raw] : (double)raw;
    float single;
    double wide;
    memcpy(&single, &raw, sizeof single);
    memcpy(&wide, &raw, sizeof wide);
    if (reader->bits == 16)
        return trn_half_to_float((uint16_t)raw);
    return reader->bits == 32 ? single : wide;
}

static bool copies_as_is(const tiff_reader *reader) {
    bool codes =
        reader->bits == 16 && reader->sample_format != SAMPLEFORMAT_IEEEFP && !reader->grays && !reader->colours[0];
    return (reader->planar || reader->samples == 1) &&
           (codes || (reader->bits == 32 && reader->sample_format == SAMPLEFORMAT_IEEEFP));
}

static void add_bias(const tiff_reader *reader, uint16_t *codes, int64_t count) {
    if (reader->sample_format != SAMPLEFORMAT_INT)
        return;
#pragma omp simd
    for (int64_t x = 0; x < count; x++)
        codes[x] ^= 0x8000;
}

// Undoes TIFF's horizontal predictor as it copies, several times as fast as libtiff does that in place.
static void sum_differences(const uint8_t *row, int64_t count, uint16_t *codes) {
    uint32_t sum = 0;
#pragma GCC unroll 8
    for (int64_t x = 0; x < count; x++) {
        uint16_t difference;
        memcpy(&difference, row + 2 * x, sizeof difference);
        sum += difference;
        codes[x] = (uint16_t)sum;
    }
}

static double number_at(const tiff_reader *reader, const uint8_t *row, int layer, int64_t x) {
    if (reader->colours[0])
        return reader->colours[layer][raw_sample(row, x, reader->bits)];
    return stored_number(reader, row, reader->planar ? x : x * reader->samples + layer);
}

// `row` is NULL in a block that the file leaves out.
static void unpack_row(const tiff_reader *reader, const uint8_t *row, int layer, int64_t count, void *samples) {
    if (row && copies_as_is(reader)) {
        if (reader->has_differences)
            sum_differences(row, count, samples);
        else
            memcpy(samples, row, (size_t)count * reader->bits / 8);
        add_bias(reader, samples, count);
        return;
    }
    double bias = reader->sample_format == SAMPLEFORMAT_INT ? 32768 : 0;
    for (int64_t x = 0; x < count; x++) {
        double number = row ? number_at(reader, row, layer, x) : reader->absent;
        if (reader->blocks.base.header.depth == 16)
            ((uint16_t *)samples)[x] = (uint16_t)trn_clampd(number + bias, 0, UINT16_MAX);
        else
            ((float *)samples)[x] = (float)number;
    }
}

static uint32_t block_index(const tiff_reader *reader, trn_rect block, int plane) {
    trn_rect all = trn_rect_blocks(trn_bounds(&reader->blocks.base.header), block.w, block.h);
    return (uint32_t)((plane * all.h + block.y / block.h) * all.w + block.x / block.w);
}

static bool decode_block(const tiff_reader *reader, trn_rect block, int plane, const trn_raster *into) {
    TIFF *tiff = reader->handles[omp_get_thread_num()].tiff;
    uint8_t *buffer = reader->buffers + omp_get_thread_num() * reader->block_bytes;
    uint32_t index = block_index(reader, block, plane);
    trn_rect part = trn_rect_overlap(block, into->rect);
    int unreadable = 0;
    bool absent = TIFFGetStrileByteCountWithErr(tiff, index, &unreadable) == 0;
    if (unreadable)
        return false;
    if (!absent && (reader->tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(
                       tiff, index, buffer, reader->block_bytes) < part.h * reader->row_bytes)
        return false;
    for (int layer = plane; layer < (reader->planar ? plane + 1 : reader->blocks.base.header.layer_count); layer++)
        for (int64_t y = 0; into->planes[layer] && y < part.h; y++)
            unpack_row(reader, absent ? NULL : buffer + y * reader->row_bytes, layer, part.w,
                       trn_raster_at(into, layer, part.x, part.y + y));
    return true;
}

static trn_status load_blocks(trn_job *job, trn_source *source, const trn_raster *into) {
    const tiff_reader *reader = (tiff_reader *)source;
    int64_t w = reader->blocks.block_w, h = reader->blocks.block_h;
    trn_rect blocks = trn_rect_blocks(into->rect, w, h);
    int planes = reader->planar ? reader->samples : 1, failures = 0;
#pragma omp parallel for num_threads(reader->handle_count) schedule(dynamic) reduction(+ : failures)
    for (int64_t task = 0; task < trn_rect_cells(blocks) * planes; task++) {
        int plane = (int)(task % planes);
        if (!failures && !trn_is_cancelled(job) && (!reader->planar || into->planes[plane]))
            failures += !decode_block(reader, trn_rect_block(blocks, task / planes, w, h), plane, into);
    }
    TRN_TRY(trn_check_cancelled(job));
    const char *cause = "";
    for (int i = 0; i < reader->handle_count; i++) {
        cause = reader->handles[i].error[0] ? reader->handles[i].error : cause;
        if (failures && reader->handles[i].lacks_memory)
            return trn_bad_input(job, reader->input, "out of memory");
    }
    return failures ? trn_bad_input(job, reader->input, "its cells are damaged (%s); copy or make it again", cause)
                    : TRN_OK;
}

static trn_status read_plain_strip(trn_job *job, const tiff_reader *reader, trn_rect strip, int plane,
                                   const trn_raster *into) {
    int64_t offset = (int64_t)TIFFGetStrileOffset(reader->handles[0].tiff, block_index(reader, strip, plane));
    int64_t rows = trn_rect_overlap(strip, into->rect).h, at_once = into->stride == strip.w ? rows : 1;
    for (int64_t y = 0; y < rows; y += at_once) {
        TRN_TRY(trn_check_cancelled(job));
        void *samples = trn_raster_at(into, plane, 0, strip.y + y);
        TRN_TRY(trn_input_read(job, reader->input, offset + y * reader->row_bytes, samples,
                               (size_t)(at_once * reader->row_bytes)));
    }
    return TRN_OK;
}

static trn_status load_plain(trn_job *job, trn_source *source, const trn_raster *into) {
    const tiff_reader *reader = (tiff_reader *)source;
    trn_rect strip = {0, into->rect.y, source->header.width, reader->blocks.block_h};
    for (; strip.y < into->rect.y + into->rect.h; strip.y += strip.h)
        for (int plane = 0; plane < reader->samples; plane++)
            if (into->planes[plane])
                TRN_TRY(read_plain_strip(job, reader, strip, plane, into));
    return TRN_OK;
}

static uint16_t short_field(TIFF *tiff, uint32_t tag) {
    uint16_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

static uint32_t long_field(TIFF *tiff, uint32_t tag) {
    uint32_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

static trn_status open_handle(trn_job *job, trn_tiff_handle *handle) {
    // m: no mapping. O: load the offsets of blocks as they are needed.
    if (trn_tiff_open(job, handle, "rmO") != TRN_OK) {
        trn_prefix_error(job, "%s", handle->input->name);
        return TRN_FAILED;
    }
    TIFF *tiff = handle->tiff;
    for (int skipped = 0;
         skipped < 64 && (long_field(tiff, TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) &&
         !TIFFLastDirectory(tiff);
         skipped++)
        if (!TIFFReadDirectory(tiff))
            return trn_bad_input(job, handle->input, "it is a cut-off or damaged TIFF (%s); copy or make it again",
                                 handle->error);
    if (handle->lost_tag)
        return trn_input_cut_off(job, handle->input);
    uint16_t compression = short_field(tiff, TIFFTAG_COMPRESSION);
    if (compression == COMPRESSION_JPEG && short_field(tiff, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR)
        TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    if (compression == COMPRESSION_SGILOG || compression == COMPRESSION_SGILOG24)
        TIFFSetField(tiff, TIFFTAG_SGILOGDATAFMT, SGILOGDATAFMT_FLOAT);
    return TRN_OK;
}

// Our own stream says where its rows start, so the directory before them is all that must be held of a pipe.
static trn_status open_first_handle(trn_job *job, tiff_reader *reader) {
    trn_input *input = reader->input;
    const char *mark = (const char *)input->head + TRN_STREAM_MARK_AT;
    int64_t rows_at = strncmp(mark, TRN_STREAM_MARK, strlen(TRN_STREAM_MARK)) == 0
                          ? strtoll(mark + strlen(TRN_STREAM_MARK), NULL, 10)
                          : 0;
    int64_t directory_at =
        (int64_t)(input->head[2] == 42 ? raw_sample(input->head, 1, 32) : raw_sample(input->head, 1, 64));
    TRN_NEW(job, reader->handles, job->threads);
    reader->handles[0].input = input;
    reader->handle_count = 1;
    if (!input->seekable && rows_at > directory_at && directory_at > 0) {
        uint8_t *prefix;
        TRN_NEW(job, prefix, rows_at);
        TRN_TRY(trn_input_read(job, input, 0, prefix, (size_t)rows_at));
        reader->handles[0].prefix = prefix;
        reader->handles[0].size = rows_at;
    } else {
        TRN_TRY(trn_input_spool(job, input));
        reader->handles[0].size = input->size;
    }
    return open_handle(job, &reader->handles[0]);
}

static void read_palette(trn_job *job, tiff_reader *reader, bool is_paint, trn_decoded *decoded) {
    uint16_t *red, *green, *blue;
    if (reader->bits > 16 || !decoded->integer ||
        !TIFFGetField(reader->handles[0].tiff, TIFFTAG_COLORMAP, &red, &green, &blue))
        return;
    size_t size = sizeof *red << reader->bits;
    if (memcmp(red, green, size) == 0 && memcmp(red, blue, size) == 0) {
        reader->grays = red;
        decoded->bits = 16;
    } else if (is_paint && reader->samples == 1) {
        trn_header *header = &decoded->source->header;
        memcpy(reader->colours, (const uint16_t *[]){red, green, blue}, sizeof reader->colours);
        reader->planar = false;
        header->layer_count = 3;
        header->layers[1] = header->layers[2] = header->layers[0];
        decoded->bits = 16;
        decoded->colour = true;
    } else if (!decoded->placed) {
        trn_note(job, TRN_WARNING, "%s: it has a colour palette, whose indices are taken as heights",
                 reader->input->name);
    }
}

static trn_status read_layout(trn_job *job, tiff_reader *reader, trn_decoded *decoded) {
    TIFF *tiff = reader->handles[0].tiff;
    reader->bits = short_field(tiff, TIFFTAG_BITSPERSAMPLE);
    reader->sample_format = short_field(tiff, TIFFTAG_SAMPLEFORMAT);
    reader->samples = short_field(tiff, TIFFTAG_SAMPLESPERPIXEL);
    reader->planar = short_field(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    reader->tiled = TIFFIsTiled(tiff);
    decoded->bits = reader->bits;
    decoded->integer = reader->sample_format != SAMPLEFORMAT_IEEEFP;
    decoded->bias = reader->sample_format == SAMPLEFORMAT_INT && reader->bits <= 16 ? 32768 : 0;
    decoded->colour = reader->samples >= 3 && short_field(tiff, TIFFTAG_PHOTOMETRIC) > PHOTOMETRIC_MINISBLACK;
    uint16_t extras = 0, *kinds;
    TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &extras, &kinds);
    decoded->alpha = extras > 0 && kinds[extras - 1] != EXTRASAMPLE_UNSPECIFIED;
    bool known_bits = decoded->integer ? reader->bits >= 1 && reader->bits <= 64
                                       : reader->bits == 16 || reader->bits == 32 || reader->bits == 64;
    if (!known_bits || reader->sample_format > SAMPLEFORMAT_VOID)
        return trn_bad_input(job, reader->input,
                             "its %d-bit samples of format %d are not heights; save it as integers or floats",
                             reader->bits, reader->sample_format);
    int64_t width = long_field(tiff, TIFFTAG_IMAGEWIDTH), height = long_field(tiff, TIFFTAG_IMAGELENGTH);
    TRN_TRY(trn_decoder_begin(job, reader->input, &reader->blocks, width, height, reader->samples, decoded));
    reader->blocks.block_w = reader->tiled ? long_field(tiff, TIFFTAG_TILEWIDTH) : width;
    reader->blocks.block_h =
        reader->tiled ? long_field(tiff, TIFFTAG_TILELENGTH) : trn_min(long_field(tiff, TIFFTAG_ROWSPERSTRIP), height);
    reader->block_bytes = reader->tiled ? TIFFTileSize(tiff) : TIFFStripSize(tiff);
    reader->row_bytes = trn_ceil_div(reader->blocks.block_w * reader->bits * (reader->planar ? 1 : reader->samples), 8);
    if (reader->blocks.block_w < 1 || reader->blocks.block_h < 1 ||
        reader->block_bytes / reader->blocks.block_h < reader->row_bytes)
        return trn_bad_input(job, reader->input,
                             "its blocks are damaged or hold subsampled colour; save it as gray or RGB");
    return TRN_OK;
}

// Finds where the last block ends, which tells a cut-off file, or a header that claims too much, before any work.
static trn_status check_blocks(trn_job *job, tiff_reader *reader) {
    TIFF *tiff = reader->handles[0].tiff;
    const trn_header *header = &reader->blocks.base.header;
    bool raw = short_field(tiff, TIFFTAG_COMPRESSION) == COMPRESSION_NONE;
    uint32_t count = reader->tiled ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
    int64_t rows = reader->blocks.block_h, strips = trn_ceil_div(header->height, rows);
    uint64_t end = 0;
    reader->plain = raw && !reader->tiled && copies_as_is(reader) && reader->sample_format != SAMPLEFORMAT_INT &&
                    !TIFFIsByteSwapped(tiff);
    for (uint32_t i = 0; i < count; i++) {
        int missing = 0;
        uint64_t offset = TIFFGetStrileOffsetWithErr(tiff, i, &missing), size = TIFFGetStrileByteCount(tiff, i);
        int64_t full =
            reader->tiled ? reader->block_bytes : trn_min(rows, header->height - i % strips * rows) * reader->row_bytes;
        // No codec packs better than this.
        if (missing || (offset | size) >> 62 || (size > 0 && (int64_t)size < (raw ? full : full >> 20)) ||
            (size == 0 && offset > 0))
            return trn_input_cut_off(job, reader->input);
        reader->plain &= size > 0;
        end = offset + size > end ? offset + size : end;
    }
    if (reader->input->seekable)
        return end <= (uint64_t)reader->input->size ? TRN_OK : trn_input_cut_off(job, reader->input);
    TRN_TRY(trn_input_expect(job, reader->input, (int64_t)end));
    reader->blocks.base.forward_only = true;
    return reader->plain ? TRN_OK
                         : trn_bad_input(job, reader->input, "it cannot be read from a pipe; save it as a file first");
}

// A mask is a later directory of the file.
static trn_status find_mask(trn_job *job, const tiff_reader *reader, trn_decoded *decoded) {
    enum { MOST_DIRECTORIES = 64 };
    if (!reader->input->seekable || TIFFLastDirectory(reader->handles[0].tiff))
        return TRN_OK;
    uint64_t before = trn_checkpoint(job);
    trn_tiff_handle *handle;
    TRN_NEW(job, handle, 1);
    *handle = (trn_tiff_handle){.input = reader->input, .size = reader->input->size};
    TRN_TRY(open_handle(job, handle));
    for (int i = 0; i < MOST_DIRECTORIES && !decoded->masked && TIFFReadDirectory(handle->tiff); i++)
        decoded->masked = long_field(handle->tiff, TIFFTAG_SUBFILETYPE) == FILETYPE_MASK;
    trn_release_since(job, before);
    return TRN_OK;
}

// Programs disagree on the order of 24 bits, and GDAL's is the one that files follow.
static bool is_for_gdal(const tiff_reader *reader) {
    TIFF *tiff = reader->handles[0].tiff;
    return short_field(tiff, TIFFTAG_BITSPERSAMPLE) == 24 ||
           !TIFFIsCODECConfigured(short_field(tiff, TIFFTAG_COMPRESSION));
}

static void take_over_predictor(tiff_reader *reader) {
    TIFF *tiff = reader->handles[0].tiff;
    reader->has_differences = copies_as_is(reader) && reader->bits == 16 &&
                              short_field(tiff, TIFFTAG_COMPRESSION) == COMPRESSION_ADOBE_DEFLATE &&
                              short_field(tiff, TIFFTAG_PREDICTOR) == PREDICTOR_HORIZONTAL;
    for (int i = 0; i < reader->handle_count && reader->has_differences; i++)
        TIFFSetField(reader->handles[i].tiff, TIFFTAG_PREDICTOR, PREDICTOR_NONE);
}

trn_status trn_tiff_open_input(trn_job *job, trn_input *input, const trn_read_params *params, trn_decoded *decoded) {
    tiff_reader *reader;
    TRN_NEW(job, reader, 1);
    reader->input = input;
    TRN_TRY(open_first_handle(job, reader));
    if (is_for_gdal(reader))
        return trn_gdal_format.open(job, input, params, decoded);
    TRN_TRY(read_layout(job, reader, decoded));
    TRN_TRY(find_mask(job, reader, decoded));
    TRN_TRY(trn_geotiff_read(job, reader->handles[0].tiff, input, decoded));
    if (short_field(reader->handles[0].tiff, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_PALETTE)
        read_palette(job, reader, params && params->paint, decoded);
    TRN_TRY(check_blocks(job, reader));
    reader->absent = decoded->source->header.voids ? decoded->nodata : trn_or(decoded->nodata, 0);
    reader->blocks.load = reader->plain ? load_plain : load_blocks;
    if (reader->plain)
        return TRN_OK;
    // Each handle would hold the instances again, so a file with many gets fewer.
    const trn_instances *instances = decoded->source->header.instances;
    int64_t each = reader->block_bytes + (instances ? instances->count * 64 : 0);
    for (; reader->handle_count < trn_clamp((256 << 20) / each, 1, job->threads); reader->handle_count++) {
        reader->handles[reader->handle_count] = (trn_tiff_handle){.input = input, .size = input->size};
        TRN_TRY(open_handle(job, &reader->handles[reader->handle_count]));
    }
    take_over_predictor(reader);
    TRN_NEW(job, reader->buffers, reader->handle_count * reader->block_bytes);
    return TRN_OK;
}
