// The surround's broad relief: warped ridged noise on wide basins. A table turns the noise into heights with the
// distribution of the map's own (histogram matching), and its wavelength is chosen to give the map's mean slope.
#include "core/bulk.h"
#include "core/random.h"
#include "render/surround/synthesis.h"

// In widths of the map.
static const double SHORTEST_WAVE = 0.8, LONGEST_WAVE = 2;
// The basins are so many times as wide as the ridges, and so many times as high.
static const double BASIN_WIDTH = 7;
static const float BASIN_HEIGHT = 0.55f;
// A map whose border stays below this share of its relief shows a lone mountain, which gets no others beside it.
static const float LOW_BORDER = 0.2f;

static void set_wavelength(double metres, trn_broad_relief *relief) {
    relief->ridges = trn_make_fractal(&(trn_fractal_params){TRN_RIDGED, metres, 2.1, 0.45, 3, .key = 11});
    relief->basins = trn_make_fractal(&(trn_fractal_params){TRN_SIMPLEX, BASIN_WIDTH * metres, 2.6, 0.6, 2, .key = 12});
    relief->warp = trn_make_fractal(&(trn_fractal_params){TRN_SIMPLEX, 0.6 * metres, 2, 0.5, 1, .key = 13});
    relief->warp_distance = (float)(0.09 * metres);
}

// Leaves the patch warped.
static void find_noise(const trn_job *job, const trn_broad_relief *relief, trn_patch *patch, float noise[TRN_PATCH]) {
    const trn_noise_kernels *kernels = TRN_PICK(job, trn_noise_kernels);
    _Alignas(64) float basins[TRN_PATCH];
    kernels->sum(&relief->basins, patch, basins);
    kernels->displace(&relief->warp, relief->warp_distance, patch);
    kernels->sum(&relief->ridges, patch, noise);
    for (int i = 0; i < TRN_PATCH; i++)
        noise[i] += BASIN_HEIGHT * basins[i];
}

static int lowest_first(const void *first, const void *second) {
    float a = *(const float *)first, b = *(const float *)second;
    return (a > b) - (a < b);
}

// Returns how many heights of dry land it found, at least one.
static int sample_heights(const trn_heightfield *scene, const trn_exemplar *exemplar, float heights[TRN_CANDIDATES]) {
    float floor = trn_maxf(scene->lowest, scene->sea), highest_border = floor;
    for (int32_t y = 0; y < exemplar->rows; y++)
        for (int32_t x = 0; x < exemplar->width; x += y == 0 || y == exemplar->rows - 1 ? 1 : exemplar->width - 1)
            highest_border = trn_maxf(exemplar->smooth[y * exemplar->width + x], highest_border);
    bool is_alone = highest_border < floor + LOW_BORDER * (scene->highest - floor);
    float ceiling = is_alone ? floor + 1.5f * (highest_border - floor) : scene->highest;
    int count = 0;
    heights[0] = floor;
    for (int i = 0; i < TRN_CANDIDATES; i++) {
        const trn_candidate *own = &exemplar->candidates[i];
        if (own->height >= floor && own->height <= ceiling && own->penalty < 0.5f)
            heights[count++] = own->height + 0.0f;
    }
    return count ? count : 1;
}

// Both lists are sorted. The table is smoothed, since steps in it would be terraces.
static void match_histograms(const float noise[TRN_PATCH], const float *heights, int count, trn_broad_relief *relief) {
    float *table = relief->heights;
    relief->least_noise = noise[0];
    relief->steps_per_noise = TRN_RELIEF_STEPS / (noise[TRN_PATCH - 1] - noise[0]);
    for (int step = 0, below = 0; step <= TRN_RELIEF_STEPS; step++) {
        while (below < TRN_PATCH - 1 && noise[below] < noise[0] + (float)step / relief->steps_per_noise)
            below++;
        table[step] = heights[below * count / TRN_PATCH];
    }
    table[TRN_RELIEF_STEPS + 1] = table[TRN_RELIEF_STEPS];
    for (int pass = 0; pass < 6; pass++) {
        float before = table[0];
        for (int step = 1; step < TRN_RELIEF_STEPS; step++) {
            float own = table[step];
            table[step] += 0.25f * ((before - own) + (table[step + 1] - own));
            before = own;
        }
    }
}

static float height_of_noise(const trn_broad_relief *relief, float noise) {
    double steps = trn_clampd((noise - relief->least_noise) * relief->steps_per_noise, 0, TRN_RELIEF_STEPS);
    const float *pair = &relief->heights[(int)steps];
    return pair[0] + (float)(steps - floor(steps)) * (pair[1] - pair[0]);
}

trn_status trn_fit_broad_relief(trn_job *job, const trn_heightfield *scene, const trn_surround *land,
                                const trn_exemplar *exemplar, trn_broad_relief *relief) {
    const double extent = trn_heightfield_extent(scene), step = 4 * land->cell;
    _Alignas(64) float noise[2][TRN_PATCH], sorted[TRN_PATCH];
    float heights[TRN_CANDIDATES];
    trn_patch patch;
    set_wavelength(extent, relief);
    // Far-flung places, and then each of them a step to the east.
    for (int k = 0; k < 2; k++) {
        trn_place_patch(&patch, 0, 0, 0.7 * extent, 1.9 * extent);
        patch.anchor_x += k * step;
        find_noise(job, relief, &patch, noise[k]);
    }
    for (int i = 0; i < TRN_PATCH; i++)
        sorted[i] = noise[0][i] + 0.0f;
    int count = sample_heights(scene, exemplar, heights);
    TRN_TRY(trn_sort(job, sorted, TRN_PATCH, sizeof *sorted, lowest_first));
    TRN_TRY(trn_sort(job, heights, count, sizeof *heights, lowest_first));
    match_histograms(sorted, heights, count, relief);
    double rise = 0;
    for (int i = 0; i < TRN_PATCH; i++)
        rise += fabsf(height_of_noise(relief, noise[1][i]) - height_of_noise(relief, noise[0][i]));
    // The mean slope in one direction is 2 / π of the mean steepest slope.
    double slope = TRN_PI / 2 * rise / (TRN_PATCH * step);
    set_wavelength(extent * trn_clampd(slope / (exemplar->mean_slope + 1e-9), SHORTEST_WAVE, LONGEST_WAVE), relief);
    return TRN_OK;
}

trn_status trn_shape_ring(trn_job *job, const trn_ring_work *work) {
    const int32_t side = work->land->side / 2;
    const double cell = 2 * trn_ring_cell(work->land, work->ring);
    // Patches whose middles lie in the hole reach out of it.
    const trn_rect unused = trn_rect_grow(work->hole, -work->grid.spacing - 2 * TRN_LEAST_SPACING);
#pragma omp parallel for num_threads(job->threads) schedule(dynamic)
    for (int32_t y = 0; y < side; y += TRN_PATCH_H) {
        for (int32_t x = 0; x < side; x += TRN_PATCH_W) {
            _Alignas(64) float noise[TRN_PATCH];
            trn_patch patch;
            trn_rect cells = {2 * (int64_t)x, 2 * (int64_t)y, 2 * (int64_t)TRN_PATCH_W, 2 * (int64_t)TRN_PATCH_H};
            if (trn_rect_cells(trn_rect_overlap(cells, unused)) == trn_rect_cells(cells))
                continue;
            trn_place_patch(&patch, x - side / 2, y - side / 2, cell, cell);
            find_noise(job, work->relief, &patch, noise);
            TRN_PICK(job, trn_surround_kernels)->shape(work, x, y, noise, &patch);
        }
    }
    return trn_check_cancelled(job);
}
