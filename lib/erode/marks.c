#include "erode/marks.h"

#include <string.h>

trn_status trn_marker_begin(trn_job *job, const trn_erosion *erosion, bool has_flow, trn_marker *marker) {
    const trn_header *from = &erosion->input->header;
    *marker = (trn_marker){.from = *from,
                           .to = *from,
                           .wear = -1,
                           .deposit = -1,
                           .flow = -1,
                           .mask = erosion->mask,
                           .keeps_shore = has_flow,
                           .share = 1};
    TRN_TRY(trn_check_window(job, from, erosion->window));
    if (erosion->height_only)
        return TRN_OK;
    double span = trn_layer_top(from, 0) - from->layers[0].offset;
    TRN_TRY(trn_add_layer(job, &marker->to, trn_layer_over("wear", "m", 0, span), &marker->wear));
    TRN_TRY(trn_add_layer(job, &marker->to, trn_layer_over("deposit", "m", 0, span), &marker->deposit));
    return has_flow ? trn_add_layer(job, &marker->to, trn_layer_over("flow", "", 0, 1), &marker->flow) : TRN_OK;
}

void trn_marker_report(trn_job *job, trn_marker *marker) {
    trn_note_clamped(job, &marker->to, 0, marker->clamped);
    marker->clamped = 0;
}

static void read_mark(const trn_job *job, const trn_marker *marker, const trn_raster *input, int layer,
                      const trn_eroded_run *run, float *values) {
    if (layer >= 0 && layer < marker->from.layer_count)
        trn_decode(job, trn_coding_of(&marker->from, layer), trn_raster_at(input, layer, run->x, run->y), run->count,
                   values);
    else
        memset(values, 0, (size_t)run->count * sizeof *values);
}

static int64_t write_mark(const trn_job *job, const trn_marker *marker, const trn_raster *output, int layer,
                          const trn_eroded_run *run, const float *values) {
    if (layer < 0 || !output->planes[layer])
        return 0;
    return trn_encode(job, trn_coding_of(&marker->to, layer), values, run->count,
                      trn_raster_at(output, layer, run->x, run->y));
}

void trn_mark_run(const trn_job *job, trn_marker *marker, const trn_raster *input, const trn_eroded_run *whole,
                  const trn_raster *output) {
    float sea = marker->keeps_shore ? trn_sea_level(&marker->from) : -INFINITY;
    // Half a step above the sea is the least height that rounds to land.
    float shore = sea + (marker->from.depth == 16 ? 0.51f * (float)marker->from.layers[0].scale : 0);
    trn_marks marks;
    for (int64_t done = 0; done < whole->count; done += TRN_MARK_RUN) {
        trn_eroded_run run = {whole->x + done,
                              whole->y,
                              trn_min(whole->count - done, TRN_MARK_RUN),
                              whole->height + done,
                              whole->soil ? whole->soil + done : NULL,
                              whole->flow ? whole->flow + done : NULL,
                              whole->uplift ? whole->uplift + done : NULL};
        read_mark(job, marker, input, 0, &run, marks.height);
        read_mark(job, marker, input, marker->wear, &run, marks.wear);
        read_mark(job, marker, input, marker->deposit, &run, marks.deposit);
        read_mark(job, marker, input, marker->flow, &run, marks.flow);
        trn_mask_run(job, marker->mask, input, run.x, run.y, run.count, marks.mask);
        TRN_PICK(job, trn_mark_kernels)->update(&marks, &run, marker->share, sea, shore);
        int64_t clamped = write_mark(job, marker, output, 0, &run, marks.height);
        write_mark(job, marker, output, marker->wear, &run, marks.wear);
        write_mark(job, marker, output, marker->deposit, &run, marks.deposit);
        write_mark(job, marker, output, marker->flow, &run, marks.flow);
        if (clamped) {
#pragma omp atomic
            marker->clamped += clamped;
        }
    }
}
