// Finds the level, depth and flow of lakes and rivers at each cell, and carries them on under the banks. A river runs
// down the slope of its own surface, at the speed that Manning's formula gives. Lengths are metres.
#include "render/heightfield/inland.h"

#include "core/samples.h"

// In cells: how far the water is carried under its banks, and how far its slope is measured.
enum { BANK_REACH = 2, SLOPE_REACH = 3 };
// Manning's roughness of a stony bed, and the least and the greatest speed of a river in m/s.
static const double MANNING = 0.06, SLOWEST = 0.45, FASTEST = 2.5;
// Thinner water is left out.
static const float LEAST_DEPTH = 0.01f;
// The depth of a stream that is a cell wide, for the root of the cell's metres.
static const double CELL_WIDE_DEPTH = 0.32;

typedef struct {
    trn_heightfield *scene;
    const trn_header *header;
    const trn_raster *cells;
    int lake;      // the layer, or -1
    float *depths; // laid out as the scene's planes, and 0 where it is dry
    float step;    // the least difference of level that is not rounding
} survey;

typedef struct {
    double share, depth, flow[2], rapids;
    double tilt; // how far the surface lies above that of the river abreast of it
} water_cell;

static int64_t index_of(const survey *work, int64_t x, int64_t y) {
    return y * work->scene->mips[0].stride + x;
}

static trn_rect cells_around(const survey *work, int64_t x, int64_t y, int reach) {
    return trn_rect_overlap(trn_rect_grow((trn_rect){x, y, 1, 1}, reach), trn_bounds(work->header));
}

static uint32_t code_of(double share, int bits) {
    return (uint32_t)(trn_clampd(share, 0, 1) * ((1 << bits) - 1) + 0.5);
}

static uint32_t pack_cell(const water_cell *cell) {
    uint32_t word = code_of(cell->share, TRN_FINE_BITS) << TRN_SHARE_AT;
    word |= code_of(sqrt(cell->depth / TRN_DEEPEST_INLAND), TRN_FINE_BITS) << TRN_DEPTH_AT;
    for (int k = 0; k < 2; k++) {
        double code = trn_clampd(cell->flow[k] / TRN_FLOW_STEP + TRN_STILL_CODE, 1, 2 * TRN_STILL_CODE - 1);
        word |= (uint32_t)(code + 0.5) << (TRN_FLOW_AT + k * TRN_FLOW_BITS);
    }
    return word | code_of(cell->rapids, TRN_FLOW_BITS) << TRN_RAPIDS_AT;
}

// The fall of the surface in a metre, east and south, fitted to the wet cells around. Returns the greatest difference
// of level among them.
static double measure_fall(const survey *work, int64_t x, int64_t y, double fall[2]) {
    const trn_heightfield *scene = work->scene;
    trn_rect around = cells_around(work, x, y, SLOPE_REACH);
    double sums[2] = {0}, moments[3] = {0}, greatest = 0;
    for (int64_t row = around.y; row < around.y + around.h; row++) {
        for (int64_t column = around.x; column < around.x + around.w; column++) {
            if (work->depths[index_of(work, column, row)] == 0)
                continue;
            double east = (double)(column - x) * scene->cell_x, south = (double)(row - y) * scene->cell_y;
            double drop = trn_heightfield_height(scene, x, y) - trn_heightfield_height(scene, column, row);
            sums[0] += drop * east;
            sums[1] += drop * south;
            moments[0] += east * east;
            moments[1] += 2 * east * south;
            moments[2] += south * south;
            greatest = fmax(greatest, fabs(drop));
        }
    }
    double spread = moments[0] * sums[0] * sums[0] + moments[1] * sums[0] * sums[1] + moments[2] * sums[1] * sums[1];
    for (int k = 0; k < 2; k++)
        fall[k] = spread > 0 ? sums[k] * (sums[0] * sums[0] + sums[1] * sums[1]) / spread : 0;
    return greatest;
}

// Cells side by side in a steep river differ in height. Returns how far this one lies above the mean of those abreast.
static double measure_tilt(const survey *work, int64_t x, int64_t y, const double fall[2]) {
    const trn_heightfield *scene = work->scene;
    trn_rect around = cells_around(work, x, y, 1);
    double sum = 0, total = 1, slope = trn_length(fall[0], fall[1]);
    for (int64_t row = around.y; row < around.y + around.h; row++) {
        for (int64_t column = around.x; column < around.x + around.w; column++) {
            if (work->depths[index_of(work, column, row)] == 0 || (column == x && row == y))
                continue;
            double east = (double)(column - x) * scene->cell_x, south = (double)(row - y) * scene->cell_y;
            double drop = trn_heightfield_height(scene, x, y) - trn_heightfield_height(scene, column, row);
            double usual = fall[0] * east + fall[1] * south, cosine = usual / (slope * trn_length(east, south));
            sum += (1 - cosine * cosine) * (drop - usual);
            total += 1 - cosine * cosine;
        }
    }
    return fmax(sum / total, 0);
}

static void find_flow(const survey *work, int64_t x, int64_t y, water_cell *cell) {
    double fall[2];
    if (work->lake >= 0 && trn_value_at(work->header, work->cells, work->lake, x, y) > 0.5f)
        return;
    double greatest = measure_fall(work, x, y, fall), slope = trn_length(fall[0], fall[1]);
    if (slope == 0 || (work->lake < 0 && greatest <= work->step))
        return;
    double speed = trn_pow(cell->depth, 2.0 / 3) * sqrt(slope) / MANNING;
    speed = trn_clampd(speed, SLOWEST, FASTEST);
    for (int k = 0; k < 2; k++)
        cell->flow[k] = speed * fall[k] / slope;
    cell->tilt = measure_tilt(work, x, y, fall);
    cell->rapids = sqrt(trn_clampd((slope - TRN_RIFFLE_SLOPE) / TRN_FALL_SLOPE, 0, 1));
}

// A cell at the rim of wide water has the share that puts the waterline where the bed meets the level. That of a narrow
// stream goes by its depth.
static double share_of_water(const survey *work, int64_t x, int64_t y) {
    const trn_heightfield *scene = work->scene;
    trn_rect around = cells_around(work, x, y, 1);
    double depth = work->depths[index_of(work, x, y)], above = 0;
    int dry = 0;
    for (int64_t row = around.y; row < around.y + around.h; row++) {
        for (int64_t column = around.x; column < around.x + around.w; column++) {
            if (work->depths[index_of(work, column, row)] > 0)
                continue;
            above += fmax(trn_heightfield_height(scene, column, row) - trn_heightfield_height(scene, x, y), 0);
            dry++;
        }
    }
    if (dry == 0)
        return 1;
    double least = dry > 4 ? 0.78 : 0.3 + 0.08 * dry;
    double reach = dry > 4 ? depth / (CELL_WIDE_DEPTH * sqrtf(scene->cell_x)) : 1.4 * depth / (depth + above / dry);
    return least + (1 - least) * fmin(reach, 1);
}

static void fill_wet_cell(const survey *work, int64_t x, int64_t y) {
    int64_t at = index_of(work, x, y);
    water_cell cell = {share_of_water(work, x, y), work->depths[at]};
    find_flow(work, x, y, &cell);
    work->scene->levels[at] = work->scene->heights[at] - (float)cell.tilt;
    work->scene->inland[at] = pack_cell(&cell);
}

// It takes the mean of the wet cells around, by far the most from the nearest.
static void fill_bank_cell(const survey *work, int64_t x, int64_t y) {
    const trn_heightfield *scene = work->scene;
    const uint32_t codes = (1 << TRN_FLOW_BITS) - 1;
    trn_rect around = cells_around(work, x, y, BANK_REACH);
    water_cell sum = {0};
    double total = 0, level = 0;
    for (int64_t row = around.y; row < around.y + around.h; row++) {
        for (int64_t column = around.x; column < around.x + around.w; column++) {
            int64_t at = index_of(work, column, row), squared = (column - x) * (column - x) + (row - y) * (row - y);
            if (work->depths[at] == 0)
                continue;
            double weight = 1 / (double)(squared * squared);
            total += weight;
            level += weight * scene->levels[at];
            sum.depth += weight * work->depths[at];
            sum.rapids += weight * (scene->inland[at] >> TRN_RAPIDS_AT) / codes;
            for (int k = 0; k < 2; k++) {
                int code = (int)(scene->inland[at] >> (TRN_FLOW_AT + k * TRN_FLOW_BITS) & codes);
                sum.flow[k] += weight * TRN_FLOW_STEP * (code - TRN_STILL_CODE);
            }
        }
    }
    water_cell mean = {0, sum.depth / total, {sum.flow[0] / total, sum.flow[1] / total}, sum.rapids / total};
    scene->levels[index_of(work, x, y)] = (float)(level / total);
    scene->inland[index_of(work, x, y)] = pack_cell(&mean);
}

static void fill_banks_in_row(const survey *work, int64_t y) {
    trn_rect rows = cells_around(work, 0, y, BANK_REACH);
    int64_t width = work->header->width, last_wet = INT32_MIN;
    for (int64_t ahead = 0; ahead < width + BANK_REACH; ahead++) {
        float depths = 0;
        for (int64_t row = rows.y; row < rows.y + rows.h && ahead < width; row++)
            depths += work->depths[index_of(work, ahead, row)];
        last_wet = depths > 0 ? ahead : last_wet;
        int64_t x = ahead - BANK_REACH;
        if (x >= 0 && last_wet >= x - BANK_REACH && work->depths[index_of(work, x, y)] == 0)
            fill_bank_cell(work, x, y);
    }
}

// Returns how many cells are wet.
static int64_t read_depths(const trn_job *job, const survey *work, int layer) {
    int64_t count = 0;
#pragma omp parallel for num_threads(job->threads) reduction(+ : count)
    for (int64_t y = 0; y < work->header->height; y++) {
        if (trn_is_cancelled(job))
            continue;
        float *row = work->depths + index_of(work, 0, y);
        trn_decode(job, trn_coding_of(work->header, layer), trn_raster_at(work->cells, layer, 0, y),
                   work->header->width, row);
        for (int64_t x = 0; x < work->header->width; x++) {
            bool is_wet = row[x] > LEAST_DEPTH && trn_heightfield_height(work->scene, x, y) > work->scene->sea;
            row[x] = is_wet ? trn_minf(row[x], TRN_DEEPEST_INLAND) : 0;
            count += is_wet;
        }
    }
    return count;
}

trn_status trn_add_inland_water(trn_job *job, const trn_header *header, const trn_raster *cells,
                                trn_heightfield *scene) {
    int water = trn_find_layer(header, "water");
    if (water < 0)
        return TRN_OK;
    survey work = {scene, header, cells, trn_find_layer(header, "lake")};
    work.step = header->depth == 32 ? 1e-3f : (float)(1.5 * (header->layers[0].scale + header->layers[water].scale));
    TRN_NEW(job, work.depths, scene->mips[1].first);
    if (read_depths(job, &work, water) > 0) {
        TRN_NEW(job, scene->levels, scene->mips[1].first);
        TRN_NEW(job, scene->inland, scene->mips[1].first);
#pragma omp parallel for num_threads(job->threads) schedule(dynamic, 16)
        for (int64_t y = 0; y < header->height; y++)
            for (int64_t x = 0, width = trn_is_cancelled(job) ? 0 : header->width; x < width; x++)
                if (work.depths[index_of(&work, x, y)] > 0)
                    fill_wet_cell(&work, x, y);
#pragma omp parallel for num_threads(job->threads) schedule(dynamic, 16)
        for (int64_t y = 0; y < header->height; y++)
            if (!trn_is_cancelled(job))
                fill_banks_in_row(&work, y);
    }
    trn_free(job, work.depths);
    return trn_check_cancelled(job);
}
