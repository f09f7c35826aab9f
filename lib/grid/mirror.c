// Tiles a terrain with mirror images of itself, as a source. Neighbouring copies share a row or column of cells, the
// fold. Normals, instances and the plan are mirrored with the ground.
#include "grid/mirror.h"

#include <inttypes.h>
#include <string.h>

#include "core/bulk.h"
#include "core/plan_parts.h"
#include "core/samples.h"

typedef struct {
    trn_source base;
    trn_source *inner;
    trn_raster cells;
    trn_scratch row;
} mirrorer;

// The source's cell under cell `at` of the result, and which way the source runs there: 1, -1, or 0 on a fold.
static int64_t fold(int64_t at, int64_t length, int64_t total, int *direction) {
    int64_t span = trn_max(length - 1, 1), phase = at % (2 * span);
    bool on_fold = phase % span == 0 && at > 0 && at < total - 1;
    // The last cell keeps the direction of the copy that it ends.
    bool forward = at > 0 && at == total - 1 ? phase > 0 && phase <= span : phase < span;
    *direction = forward ? 1 : -1;
    if (on_fold)
        *direction = 0;
    return trn_min(phase <= span ? phase : 2 * span - phase, length - 1);
}

static void mirror_row(const trn_job *job, const mirrorer *self, const trn_raster *into, int layer, int64_t y) {
    const trn_header *from = &self->inner->header, *to = &self->base.header;
    // A normal's parts change sign with the ground, or the light would jump at each fold.
    bool across = strcmp(from->layers[layer].name, "normal.x") == 0,
         down = strcmp(from->layers[layer].name, "normal.y") == 0;
    int row_direction, direction;
    float *known = trn_scratch_mine(&self->row), *values = known + from->width;
    trn_decode(job, trn_coding_of(from, layer),
               trn_raster_at(&self->cells, layer, 0, fold(y, from->height, to->height, &row_direction)), from->width,
               known);
    for (int64_t i = 0; i < into->rect.w; i++) {
        values[i] = known[fold(into->rect.x + i, from->width, to->width, &direction)];
        if (across || down)
            values[i] = values[i] * (float)(across ? direction : row_direction) + 0.0f;
    }
    trn_encode(job, trn_coding_of(to, layer), values, into->rect.w, trn_raster_at(into, layer, into->rect.x, y));
}

static trn_status read_mirrored(trn_job *job, trn_source *source, const trn_raster *into) {
    mirrorer *self = (mirrorer *)source;
    const trn_header *from = &self->inner->header;
    trn_rect rect = into->rect, needed = {0};
    int direction;
    for (int64_t y = rect.y; y < rect.y + rect.h; y++)
        needed = trn_rect_union(
            needed, (trn_rect){0, fold(y, from->height, source->header.height, &direction), from->width, 1});
    TRN_TRY(trn_raster_reuse(job, from, needed, trn_raster_layers(into), &self->cells));
    TRN_TRY(trn_read(job, self->inner, &self->cells));
    TRN_TRY(trn_scratch_reserve(job, &self->row, from->width + rect.w));
#pragma omp parallel for num_threads(job->threads)
    for (int64_t y = rect.y; y < rect.y + rect.h; y++)
        for (int layer = 0; layer < from->layer_count; layer++)
            if (into->planes[layer] && !trn_is_cancelled(job))
                mirror_row(job, self, into, layer, y);
    return TRN_OK;
}

static double in_copy(double at, int64_t length, int64_t copy) {
    return (copy % 2 ? (double)length - at : at) + (double)copy * (double)trn_max(length - 1, 1);
}

// Where a position lands in a copy, or NaN if it lies in the half of an edge cell that a neighbouring copy covers.
static double reflect(double at, int64_t length, int64_t copy, int64_t copies) {
    double span = (double)trn_max(length - 1, 1), own = copy % 2 ? (double)length - at : at;
    return (copy > 0 && own < 0.5) || (copy < copies - 1 && own >= span + 0.5) ? NAN : in_copy(at, length, copy);
}

// scene/towns/plots.h has their meanings.
typedef struct {
    float *sides, *street_ends;
    uint8_t *flags;
} plot_columns;

// A building's front is its right side, which a mirror makes its left. So it is turned about, and its head and tail,
// the two lowest of its flags, change places.
static void keep_facing_street(const plot_columns *plots, int64_t row, float *yaw) {
    if (!plots->sides || !plots->street_ends || !plots->flags || !(plots->sides[row] > 0))
        return;
    uint8_t flags = plots->flags[row];
    *yaw = fmodf(*yaw + 180, 360);
    plots->street_ends[row] = 0 - plots->street_ends[row];
    plots->flags[row] = (uint8_t)((flags & ~3) | (flags & 1) << 1 | (flags & 2) >> 1);
}

static trn_status mirror_instances(trn_job *job, const trn_header *from, int64_t columns, int64_t rows,
                                   trn_header *to) {
    const trn_instances *set = from->instances;
    trn_instances *all, *sorted;
    int64_t *kept, count = 0;
    TRN_TRY(trn_instances_new(job, set->count * columns * rows, &all));
    TRN_NEW(job, kept, all->count);
    for (int64_t copy = 0; copy < columns * rows; copy++) {
        TRN_TRY(trn_check_cancelled(job));
        TRN_TRY(trn_instances_copy(job, set, all, copy * set->count));
    }
    double *x = trn_instances_column(all, "x", TRN_F64), *y = trn_instances_column(all, "y", TRN_F64);
    uint64_t *id = trn_instances_column(all, "id", TRN_U64);
    float *yaw = trn_instances_column(all, "yaw", TRN_F32);
    const plot_columns plots = {trn_instances_column(all, "plot", TRN_F32),
                                trn_instances_column(all, "street_end", TRN_F32),
                                trn_instances_column(all, "plot_flags", TRN_U8)};
    for (int64_t i = 0; i < all->count; i++) {
        if (trn_is_cancelled_at(job, i))
            return trn_check_cancelled(job);
        int64_t across = i / set->count % columns, down = i / set->count / columns;
        double column, row;
        trn_place_to_cells(&from->place, x[i], y[i], &column, &row);
        column = reflect(column, from->width, across, columns);
        row = reflect(row, from->height, down, rows);
        if (isnan(column + row))
            continue;
        kept[count++] = i;
        if (across == 0 && down == 0)
            continue;
        trn_place_to_map(&from->place, column, row, &x[i], &y[i]);
        id[i] = trn_instance_id(x[i], y[i]);
        if (yaw)
            yaw[i] = fmodf(720 + (across % 2 ? -1.0f : 1.0f) * (down % 2 ? 180 - yaw[i] : yaw[i]), 360);
        if (yaw && across % 2 != down % 2)
            keep_facing_street(&plots, i, &yaw[i]);
    }
    TRN_TRY(trn_instances_pick(job, all, kept, count, &sorted));
    to->instances = sorted;
    return TRN_OK;
}

static trn_status mirror_line(trn_job *job, const trn_header *from, int64_t across, int64_t down, trn_plan_line *line) {
    trn_plan_point *points;
    TRN_NEW(job, points, line->count);
    for (int64_t i = 0; i < line->count; i++) {
        double column, row;
        points[i] = line->points[i];
        trn_place_to_cells(&from->place, points[i].x, points[i].y, &column, &row);
        trn_place_to_map(&from->place, in_copy(column, from->width, across), in_copy(row, from->height, down),
                         &points[i].x, &points[i].y);
    }
    line->points = points;
    return TRN_OK;
}

// A copy's features are named like tiles, as Aar_x1_y0 is.
static trn_status mirror_plan(trn_job *job, int64_t columns, int64_t rows, trn_header from, trn_plan *all) {
    trn_plan_builder builder = {0};
    TRN_TRY(trn_trim_plan(job, &from));
    for (int64_t i = 0; i < from.plan.count * columns * rows; i++) {
        trn_plan_feature feature = from.plan.features[i % from.plan.count];
        int64_t across = i / from.plan.count % columns, down = i / from.plan.count / columns;
        if (across || down) {
            feature.name = trn_format(job, "%s_x%" PRId64 "_y%" PRId64, feature.name, across, down);
            TRN_TRY(feature.name ? mirror_line(job, &from, across, down, &feature.line) : TRN_FAILED);
            TRN_TRY(mirror_line(job, &from, across, down, &feature.waypoints));
        }
        if ((across + down) % 2 && feature.sea != TRN_SEA_AUTO)
            feature.sea = feature.sea == TRN_SEA_LEFT ? TRN_SEA_RIGHT : TRN_SEA_LEFT;
        TRN_TRY(trn_append_feature(job, &builder, feature));
    }
    *all = (trn_plan){builder.count, builder.features};
    return TRN_OK;
}

trn_status trn_mirror(trn_job *job, trn_source **source, int64_t columns, int64_t rows) {
    const trn_header *from = &(*source)->header;
    mirrorer *self;
    TRN_NEW(job, self, 1);
    *self = (mirrorer){.base = {*from, read_mirrored, false}, .inner = *source};
    self->base.header.width += (columns - 1) * trn_max(from->width - 1, 1);
    self->base.header.height += (rows - 1) * trn_max(from->height - 1, 1);
    TRN_TRY(trn_check_size(job, self->base.header.width, self->base.header.height));
    if (columns * rows > 1)
        TRN_TRY(mirror_plan(job, columns, rows, *from, &self->base.header.plan));
    *source = &self->base;
    return from->instances ? mirror_instances(job, from, columns, rows, &self->base.header) : TRN_OK;
}
