// The map as an example for the land around it: resampled, smoothed by a Gaussian blur, and with a list of places from
// which patches may be taken.
#include "core/random.h"
#include "grid/planes.h"
#include "render/surround/synthesis.h"

// The deviations of the blurs, in widths of the first ring.
static const double RELIEF_BLUR = 0.03, UNWANTED_BLUR = 0.012, LAND_BLUR = 0.075;

static trn_status sample_map(trn_job *job, const trn_heightfield *scene, const trn_surround *land,
                             trn_exemplar *exemplar) {
    exemplar->width = 2 * (int32_t)trn_max((int64_t)(land->centre[0] / land->cell + 0.5f), 1);
    exemplar->rows = 2 * (int32_t)trn_max((int64_t)(land->centre[1] / land->cell + 0.5f), 1);
    exemplar->left = (land->side - exemplar->width) / 2;
    exemplar->top = (land->side - exemplar->rows) / 2;
    float **planes[] = {&exemplar->smooth, &exemplar->level, &exemplar->land, &exemplar->unwanted, &exemplar->canopy};
    // Interpolation may read a row and a cell past the last.
    for (int i = 0; i < TRN_COUNT(planes); i++)
        TRN_NEW(job, *planes[i], (int64_t)exemplar->width * (exemplar->rows + 1) + 1);
    for (int32_t y = 0; y < exemplar->rows; y++)
        TRN_PICK(job, trn_surround_kernels)->sample_map(scene, land, exemplar, y);
    return TRN_OK;
}

static trn_status blur_planes(trn_job *job, const trn_heightfield *scene, int32_t side, const trn_exemplar *exemplar) {
    const int32_t width = exemplar->width, rows = exemplar->rows;
    for (int32_t at = 0; at < width * rows; at++) {
        exemplar->land[at] = exemplar->smooth[at] >= scene->sea;
        exemplar->level[at] = exemplar->smooth[at];
    }
    TRN_TRY(trn_blur_plane(job, width, rows, RELIEF_BLUR * side, exemplar->smooth));
    TRN_TRY(trn_blur_plane(job, width, rows, LAND_BLUR * side, exemplar->level));
    if (exemplar->woods)
        TRN_TRY(trn_blur_plane(job, width, rows, RELIEF_BLUR * side, exemplar->canopy));
    if (!isinf(scene->sea))
        TRN_TRY(trn_blur_plane(job, width, rows, LAND_BLUR * side, exemplar->land));
    return trn_blur_plane(job, width, rows, UNWANTED_BLUR * side, exemplar->unwanted);
}

static void list_candidates(const trn_surround *land, trn_exemplar *exemplar) {
    const trn_grid grid = {exemplar->width, exemplar->rows};
    const float inset = 0.4f * (float)land->side / TRN_FIRST_RING_PATCHES;
    const float inset_x = trn_minf(inset, 0.25f * (float)grid.width),
                inset_y = trn_minf(inset, 0.25f * (float)grid.rows);
    uint64_t state = trn_key(1, "patches");
    for (int i = 0; i < TRN_CANDIDATES; i++) {
        int32_t x = (int32_t)trn_next_between(&state, inset_x, (float)grid.width - inset_x);
        int32_t y = (int32_t)trn_next_between(&state, inset_y, (float)grid.rows - inset_y);
        trn_differences rise = trn_differences_at(grid, exemplar->smooth, x, y);
        float length = (float)trn_length(rise.east, rise.south);
        exemplar->candidates[i] = (trn_candidate){
            .east = ((float)x - 0.5f * (float)(grid.width - 1)) * land->cell,
            .south = ((float)y - 0.5f * (float)(grid.rows - 1)) * land->cell,
            .height = exemplar->smooth[y * grid.width + x],
            .slope = length / (2 * land->cell),
            .uphill = {length > 0 ? rise.east / length : 1, length > 0 ? rise.south / length : 0},
            .woods = exemplar->canopy[y * grid.width + x],
            .penalty = exemplar->unwanted[y * grid.width + x],
        };
        exemplar->mean_slope += exemplar->candidates[i].slope / TRN_CANDIDATES;
        exemplar->mean_woods += exemplar->candidates[i].woods / TRN_CANDIDATES;
    }
}

trn_status trn_make_exemplar(trn_job *job, const trn_heightfield *scene, const trn_surround *land,
                             const trn_props *props, trn_exemplar *exemplar, trn_tree_lists *trees) {
    TRN_TRY(sample_map(job, scene, land, exemplar));
    TRN_TRY(trn_list_trees(job, land, props, exemplar, trees));
    TRN_TRY(blur_planes(job, scene, land->side, exemplar));
    list_candidates(land, exemplar);
    return TRN_OK;
}
