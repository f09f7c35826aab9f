// The map as an example for the land around it: resampled, parted into smooth relief and detail by a Gaussian blur,
// and with a list of places from which patches may be taken.
#include "core/random.h"
#include "grid/planes.h"
#include "render/surround/synthesis.h"

#include <string.h>

// The deviations of the blurs, in spacings of the patches.
static const double RELIEF_BLUR = 0.3, UNWANTED_BLUR = 0.35, LAND_BLUR = 1.2;

// Interpolation may read a row and a cell past the last.
static int64_t padded_cells(const trn_exemplar_level *level) {
    return (int64_t)level->width * (level->rows + 1) + 1;
}

static trn_status allocate_level(trn_job *job, int32_t width, int32_t rows, trn_exemplar_level *level) {
    *level = (trn_exemplar_level){width, rows};
    TRN_NEW(job, level->smooth, padded_cells(level));
    TRN_NEW(job, level->detail, padded_cells(level));
    TRN_NEW(job, level->colours, padded_cells(level));
    return TRN_OK;
}

static trn_status sample_map(trn_job *job, const trn_heightfield *scene, const trn_surround *land,
                             trn_exemplar *exemplar) {
    int32_t half_width = (int32_t)trn_max((int64_t)(land->centre[0] / land->cell + 0.5f), 1);
    int32_t half_rows = (int32_t)trn_max((int64_t)(land->centre[1] / land->cell + 0.5f), 1);
    exemplar->left = land->side / 2 - half_width;
    exemplar->top = land->side / 2 - half_rows;
    TRN_TRY(allocate_level(job, 2 * half_width, 2 * half_rows, &exemplar->levels[0]));
    int64_t cells = padded_cells(&exemplar->levels[0]);
    TRN_NEW(job, exemplar->kinds, cells);
    TRN_NEW(job, exemplar->bare_colours, cells);
    TRN_NEW(job, exemplar->canopy, cells);
    TRN_NEW(job, exemplar->unwanted, cells);
    TRN_NEW(job, exemplar->land, cells);
    TRN_NEW(job, exemplar->woods, cells);
    TRN_NEW(job, exemplar->level, cells);
    if (scene->textured)
        TRN_NEW(job, exemplar->textured, cells);
    for (int32_t y = 0; y < exemplar->levels[0].rows; y++)
        TRN_PICK(job, trn_surround_kernels)->sample_map(scene, land, exemplar, y);
    return TRN_OK;
}

// Lakes, rivers and voids take the colour of the dry ground before them.
static void paint_over_water(const trn_exemplar *exemplar) {
    const trn_exemplar_level *level = &exemplar->levels[0];
    uint32_t dry = exemplar->bare_colours[0];
    for (int32_t at = 0; at < level->width * level->rows; at++) {
        if (exemplar->unwanted[at] == 0)
            dry = exemplar->bare_colours[at];
        level->colours[at] = exemplar->bare_colours[at] = dry;
    }
}

static trn_status part_relief(trn_job *job, const trn_heightfield *scene, double spacing, trn_exemplar *exemplar) {
    const trn_exemplar_level *level = &exemplar->levels[0];
    int32_t cells = level->width * level->rows;
    memcpy(level->smooth, level->detail, (size_t)cells * sizeof(float));
    TRN_TRY(trn_blur_plane(job, level->width, level->rows, RELIEF_BLUR * spacing, level->smooth));
    for (int32_t at = 0; at < cells; at++) {
        exemplar->land[at] = level->detail[at] >= scene->sea;
        level->detail[at] -= level->smooth[at];
    }
    memcpy(exemplar->level, level->smooth, (size_t)cells * sizeof(float));
    TRN_TRY(trn_blur_plane(job, level->width, level->rows, LAND_BLUR * spacing, exemplar->level));
    memcpy(exemplar->woods, exemplar->canopy, (size_t)cells * sizeof(float));
    TRN_TRY(trn_blur_plane(job, level->width, level->rows, RELIEF_BLUR * spacing, exemplar->woods));
    if (!isinf(scene->sea))
        TRN_TRY(trn_blur_plane(job, level->width, level->rows, LAND_BLUR * spacing, exemplar->land));
    return trn_blur_plane(job, level->width, level->rows, UNWANTED_BLUR * spacing, exemplar->unwanted);
}

static trn_status halve(trn_job *job, const trn_exemplar_level *fine, trn_exemplar_level *coarse) {
    trn_grid grid = {fine->width, fine->rows};
    TRN_TRY(allocate_level(job, (fine->width + 1) / 2, (fine->rows + 1) / 2, coarse));
    for (int32_t y = 0, at = 0; y < coarse->rows; y++) {
        for (int32_t x = 0; x < coarse->width; x++, at++) {
            for (int k = 0; k < 4; k++) {
                int32_t from = trn_clamped_cell(grid, 2 * x + k % 2, 2 * y + k / 2);
                coarse->smooth[at] += 0.25f * fine->smooth[from];
                coarse->detail[at] += 0.25f * fine->detail[from];
                coarse->colours[at] += fine->colours[from] >> 2 & 0x3f3f3f3f;
            }
            // What the quarters lost on average.
            coarse->colours[at] += 0x01010101;
        }
    }
    return TRN_OK;
}

static void list_candidates(const trn_surround *land, double spacing, trn_exemplar *exemplar) {
    const trn_exemplar_level *level = &exemplar->levels[0];
    trn_grid grid = {level->width, level->rows};
    float inset_x = (float)fmin(0.5 * spacing, 0.25 * grid.width);
    float inset_y = (float)fmin(0.5 * spacing, 0.25 * grid.rows);
    uint64_t state = trn_key(1, "patches");
    for (int i = 0; i < TRN_CANDIDATES; i++) {
        int32_t x = (int32_t)trn_next_between(&state, inset_x, (float)grid.width - inset_x);
        int32_t y = (int32_t)trn_next_between(&state, inset_y, (float)grid.rows - inset_y);
        trn_differences rise = trn_differences_at(grid, level->smooth, x, y);
        float length = (float)trn_length(rise.east, rise.south);
        exemplar->candidates[i] = (trn_candidate){
            .column = (float)x,
            .row = (float)y,
            .height = level->smooth[y * grid.width + x],
            .slope = length / (2 * land->cell),
            .uphill = {length > 0 ? rise.east / length : 1, length > 0 ? rise.south / length : 0},
            .woods = exemplar->woods[y * grid.width + x],
            .penalty = exemplar->unwanted[y * grid.width + x],
        };
        exemplar->mean_slope += exemplar->candidates[i].slope / TRN_CANDIDATES;
        exemplar->mean_woods += exemplar->candidates[i].woods / TRN_CANDIDATES;
    }
}

trn_status trn_make_exemplar(trn_job *job, const trn_heightfield *scene, const trn_surround *land,
                             const trn_props *props, trn_exemplar *exemplar, trn_tree_lists *trees) {
    double spacing = (double)land->side / TRN_FIRST_RING_PATCHES;
    TRN_TRY(sample_map(job, scene, land, exemplar));
    paint_over_water(exemplar);
    TRN_TRY(trn_list_trees(job, land, props, exemplar, trees));
    TRN_TRY(part_relief(job, scene, spacing, exemplar));
    for (int level = 1; level < TRN_EXEMPLAR_LEVELS; level++)
        TRN_TRY(halve(job, &exemplar->levels[level - 1], &exemplar->levels[level]));
    list_candidates(land, spacing, exemplar);
    return TRN_OK;
}
