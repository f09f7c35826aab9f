#include "grid/mask.h"

#include "grid/resample.h"

trn_mask trn_mask_of_layer(const trn_header *terrain, int layer) {
    return (trn_mask){.coding = trn_coding_of(terrain, layer), .layer = layer};
}

trn_status trn_mask_of_source(trn_job *job, const trn_header *terrain, trn_rect rect, trn_source *source,
                              trn_mask *mask) {
    const trn_place *own = &source->header.place, *place = &terrain->place;
    double column, row;
    trn_place_to_cells(own, place->transform[0], place->transform[3], &column, &row);
    trn_rect under = {(int64_t)trn_clampd(floor(column + 0.5), -1, 1e9), (int64_t)trn_clampd(floor(row + 0.5), -1, 1e9),
                      terrain->width, terrain->height};
    bool same_world = source->header.history && own->origin_x == place->origin_x && own->origin_y == place->origin_y &&
                      own->transform[1] == place->transform[1] && own->transform[5] == place->transform[5] &&
                      trn_rect_holds(trn_bounds(&source->header), under);
    if (!same_world) {
        under.x = under.y = 0;
        TRN_TRY(trn_resample(job, &source, terrain->width, terrain->height, TRN_RESAMPLE_SOFT));
    }
    *mask = trn_mask_of_layer(&source->header, 0);
    TRN_TRY(trn_load(job, source, trn_rect_move(rect, under.x, under.y), trn_only(0), &mask->cells));
    mask->cells.rect = rect;
    return TRN_OK;
}

void trn_mask_run(const trn_job *job, const trn_mask *mask, const trn_raster *terrain, int64_t x, int64_t y,
                  int64_t count, float *weights) {
    if (!mask) {
#pragma omp simd
        for (int64_t i = 0; i < count; i++)
            weights[i] = 1;
        return;
    }
    trn_decode(job, mask->coding, trn_raster_at(mask->cells.planes[0] ? &mask->cells : terrain, mask->layer, x, y),
               count, weights);
    for (int64_t i = 0; i < count; i++)
        weights[i] = trn_minf(trn_maxf(weights[i], 0), 1);
}
