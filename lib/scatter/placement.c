// Covers the map with the ranked blue-noise pattern, scaled to the wanted density in plants per square metre, and keeps
// the points that suitability.c accepts. For an exact count it searches for a density that gives slightly more, and
// drops the least suitable.
#include "core/bulk.h"
#include "core/random.h"
#include "scatter/suitability.h"

#include <inttypes.h>
#include <omp.h>

// The most of what tgrow counted that is placed, in a square metre. A thicker stand is of seedlings.
static const double DENSEST_GROWN = 0.08;

// The pattern's cells under some of the map's.
static trn_rect pattern_cells(const trn_placer *self, trn_rect rect) {
    const trn_place *place = &self->site->header.place;
    double side = self->unit / TRN_CELLS_IN_UNIT;
    return trn_rect_between((int64_t)floor(((double)rect.x * place->cell_x - self->origin_east) / side),
                            (int64_t)floor(((double)rect.y * place->cell_y - self->origin_south) / side),
                            (int64_t)floor(((double)(rect.x + rect.w) * place->cell_x - self->origin_east) / side) + 1,
                            (int64_t)floor(((double)(rect.y + rect.h) * place->cell_y - self->origin_south) / side) +
                                1);
}

static double points_in(const trn_placer *self, trn_rect cells) {
    return (double)cells.w * (double)cells.h * self->pattern.density / (TRN_CELLS_IN_UNIT * TRN_CELLS_IN_UNIT);
}

// Much of an island's map is open sea, where no point need be tried.
static trn_status find_land(trn_job *job, trn_placer *self) {
    const trn_site *site = self->site;
    trn_rect held = site->cells.rect;
    float sea = trn_sea_level(&site->header);
    TRN_NEW(job, self->land, held.h);
#pragma omp parallel for num_threads(job->threads) schedule(dynamic, 16)
    for (int64_t y = held.y; y < held.y + held.h; y++) {
        if (trn_is_cancelled(job))
            continue;
        int64_t west = held.x, east = held.x + held.w;
        while (west < east && !(trn_value_at(&site->header, &site->cells, 0, west, y) > sea))
            west++;
        while (west < east && !(trn_value_at(&site->header, &site->cells, 0, east - 1, y) > sea))
            east--;
        self->land[y - held.y] = trn_rect_between(west, y, east, y + 1);
    }
    return trn_check_cancelled(job);
}

// The part of a row of the pattern's cells that may lie on land. It has a cell to spare for rounding.
static trn_rect land_in_row(const trn_placer *self, trn_rect cells, int64_t y) {
    trn_rect held = self->site->cells.rect;
    double side = self->unit / TRN_CELLS_IN_UNIT, cell = self->site->header.place.cell_y;
    int64_t top = (int64_t)floor(((double)y * side + self->origin_south) / cell) - 1 - held.y,
            bottom = (int64_t)floor(((double)(y + 1) * side + self->origin_south) / cell) + 1 - held.y;
    int64_t west = held.x + held.w, east = held.x;
    for (int64_t row = trn_max(top, 0); row <= trn_min(bottom, held.h - 1); row++) {
        if (!trn_rect_empty(self->land[row])) {
            west = trn_min(west, self->land[row].x);
            east = trn_max(east, self->land[row].x + self->land[row].w);
        }
    }
    if (west >= east)
        return (trn_rect){0};
    return trn_rect_overlap(pattern_cells(self, trn_rect_between(west - 1, held.y, east + 1, held.y + held.h)), cells);
}

// One pass of a radix sort, by a byte of y.
static void sort_by_byte(const trn_pattern_point *from, int64_t count, int shift, trn_pattern_point *to) {
    int32_t starts[257] = {0};
    for (int64_t i = 0; i < count; i++)
        starts[(from[i].cell.y >> shift & 255) + 1]++;
    for (int byte = 0; byte < 256; byte++)
        starts[byte + 1] += starts[byte];
    for (int64_t i = 0; i < count; i++)
        to[starts[from[i].cell.y >> shift & 255]++] = from[i];
}

// Tries a row of the pattern's cells from west to east, since neighbours fare alike and share their ground. `points`,
// with room for two rows, then lists the plants from north to south, each with its index in `instances` as its column.
// Until placing ends, each instance's lift holds what trn_try_plant returned for it.
static int64_t place_row(const trn_placer *self, trn_rect cells, int64_t y, trn_instance *instances,
                         trn_pattern_point *points) {
    int64_t found = trn_pattern_row(&self->pattern, cells.x, y, cells.w, points);
    int32_t count = 0;
    trn_woodland woodland = {0};
    for (const trn_pattern_point *point = points; point < points + found; point++) {
        double east = trn_pattern_position(cells.x + point->column, point->cell.x) * self->unit,
               south = trn_pattern_position(y, point->cell.y) * self->unit;
        float need = trn_try_plant(self, east, south, point->cell.rank, &woodland, &instances[count]);
        if (need < INFINITY) {
            instances[count].lift = need;
            points[count] = (trn_pattern_point){count, point->cell};
            count++;
        }
    }
    sort_by_byte(points, count, 0, points + count);
    sort_by_byte(points + count, count, 8, points);
    return count;
}

// With `stride` above 1 only one row in `stride` is tried, to estimate the count.
static trn_status place_all(trn_job *job, const trn_placer *self, int64_t stride, trn_instance_list *placed) {
    trn_rect cells = pattern_cells(self, self->site->cells.rect);
    if (points_in(self, cells) > 4e10 || cells.w > INT32_MAX)
        return trn_fail(
            job, "that density gives this map billions of plants; lower it, work on a part with %s, or use tfarm",
            trn_option(job, "window").text);
    trn_scratch scratch = {0};
    trn_status status = trn_scratch_reserve(
        job, &scratch, cells.w * (int64_t)((sizeof(trn_instance) + 2 * sizeof(trn_pattern_point)) / sizeof(float)));
    TRN_TRY(status);
    placed->count = 0;
#pragma omp parallel for num_threads(job->threads) schedule(dynamic) ordered
    for (int64_t row = stride / 2; row < cells.h; row += stride) {
        if (trn_is_cancelled(job))
            continue;
        trn_instance *instances = (void *)trn_scratch_mine(&scratch);
        trn_pattern_point *points = (void *)(instances + cells.w);
        int64_t count = place_row(self, land_in_row(self, cells, cells.y + row), cells.y + row, instances, points);
#pragma omp ordered
        if (status == TRN_OK && (status = trn_instance_list_grow(job, placed, count)) == TRN_OK) {
            for (int64_t i = 0; i < count; i++)
                placed->items[placed->count++] = instances[points[i].column];
            // The host hears only from the thread that called.
            if (stride == 1 && omp_get_thread_num() == 0)
                status = trn_progress(job, "planting", (double)row / (double)cells.h);
        }
    }
    trn_free(job, scratch.values);
    TRN_TRY(status);
    return trn_check_cancelled(job);
}

// On a large map a sample comes first. It sizes the list, and the user need not wait to learn that the plants are too
// many.
static trn_status place_by_density(trn_job *job, const trn_placer *self, trn_instance_list *placed) {
    enum { STRIDE = 97, MANY = 20000000 };
    if (points_in(self, pattern_cells(self, self->site->cells.rect)) > 500000) {
        TRN_TRY(place_all(job, self, STRIDE, placed));
        double expected = (double)placed->count * STRIDE, bytes = 4 * expected * sizeof(trn_instance);
        if (expected > MANY / 4.0 && trn_reserve(job, bytes) != TRN_OK)
            return trn_fail(job,
                            "about %.0f million plants would grow here, which need %.0f GB of memory; ask for fewer "
                            "with %s or density, work on a part with %s, or use tfarm",
                            expected / 1e6, bytes / 1e9, trn_option(job, "count").text, trn_option(job, "window").text);
        if (expected > MANY)
            trn_note(job, TRN_WARNING, "about %.0f million plants will grow here; ask for fewer with %s or density",
                     expected / 1e6, trn_option(job, "count").text);
        placed->count = 0;
        TRN_TRY(trn_instance_list_grow(job, placed, (int64_t)(1.1 * expected)));
    }
    return place_all(job, self, 1, placed);
}

// Scales the pattern so that all of its points together are as dense as plants can stand anywhere.
static void set_density(trn_placer *self, double density) {
    self->density = density;
    trn_set_densities(self);
    double most = trn_maxf(self->densest_in_woods * trn_clumped(self, trn_most_clumping(self->kind)),
                           self->densest_in_open * trn_clumped(self, TRN_MOST_OPEN_CLUMPING));
    if (isnan(density) && self->grown.count >= 0)
        most = DENSEST_GROWN;
    if (self->site->plan && self->grown.count < 0)
        most *= self->site->plan->highest[trn_use_of_kind((int)self->kind)];
    self->unit = fmax(sqrt(self->pattern.density / most), self->planting->params->spacing);
    self->most = self->pattern.density / (self->unit * self->unit);
}

// Keeps the `count` instances that need the least density, in their order.
static trn_status keep_best(trn_job *job, int64_t count, trn_instance_list *placed) {
    enum { BINS = 1 << 16 };
    int64_t *tally, limit = 0, spare = count, kept = 0;
    TRN_NEW(job, tally, BINS + 1);
    for (int64_t i = 0; i < placed->count; i++) {
        TRN_TRY(trn_poll(job, i));
        tally[(int)(placed->items[i].lift * BINS)]++;
    }
    for (; limit < BINS && tally[limit] < spare; limit++)
        spare -= tally[limit];
    for (int64_t i = 0; i < placed->count; i++) {
        TRN_TRY(trn_poll(job, i));
        int64_t bin = (int64_t)(placed->items[i].lift * BINS);
        if (bin < limit || (bin == limit && spare-- > 0))
            placed->items[kept++] = placed->items[i];
    }
    placed->count = kept;
    return TRN_OK;
}

// Finds a density that gives a few too many, from samples of the map, and drops the least fitting.
static trn_status place_by_count(trn_job *job, trn_placer *self, int64_t count, trn_instance_list *placed) {
    const trn_header *header = &self->site->header;
    double density =
        (double)count / ((double)header->width * header->place.cell_x * (double)header->height * header->place.cell_y);
    int64_t stride = count > 100000 ? 17 : 1;
    TRN_TRY(trn_instance_list_grow(job, placed, count + count / 8));
    for (int round = 0; round < 12; round++) {
        set_density(self, density);
        TRN_TRY(place_all(job, self, stride, placed));
        double found = (double)(placed->count * stride) / (double)count;
        if (stride == 1 && found >= 1)
            return keep_best(job, count, placed);
        // The spacing allows no more, or the ground has shown nothing that suits.
        if (density > 20 * self->most || (found == 0 && round >= 3))
            break;
        stride = found > 0.9 || round > 3 ? 1 : stride;
        density *= fmin(1.04 / fmax(found, 1e-9), 8);
    }
    return trn_fail(job,
                    "only %" PRId64 " of the %" PRId64
                    " plants find room; ask for fewer, or loosen the rules, the mask or the spacing",
                    placed->count * stride, count);
}

trn_status trn_place_plants(trn_job *job, const trn_site *site, const trn_planting *planting, trn_kind kind,
                            double share, trn_instance_list *placed) {
    const trn_header *header = &site->header;
    bool is_asked = kind == planting->kind;
    trn_placer *self;
    trn_instance_list standing;
    int64_t x, y;
    TRN_NEW(job, self, 1);
    trn_place_in_world(&header->place, &x, &y);
    *self = (trn_placer){site,
                         planting,
                         kind,
                         .rule = planting->rule,
                         .cover = trn_cover_name(kind) ? trn_find_layer(header, trn_cover_name(kind)) : -1,
                         .key = trn_hash(trn_key(site->seed, "plants"), kind),
                         .origin_east = (double)-x * header->place.cell_x,
                         .origin_south = (double)-y * header->place.cell_y,
                         .steepest = (float)trn_tan(fmin(header->biome.rock_slope + 5, 89))};
    if (planting->dead_layer)
        self->key = trn_key(self->key, planting->dead_layer);
    TRN_TRY(trn_prepare_species(job, self, share));
    double density = is_asked ? planting->params->density / 1e4 : NAN;
    if (self->count == 0 || (planting->dead_layer && self->grown.count < 0) || density == 0 ||
        (is_asked && planting->count == 0))
        return TRN_OK;
    TRN_TRY(trn_list_instances(job, header->instances, &standing));
    TRN_TRY(trn_find_obstacles(job, &header->place, &standing,
                               1U << TRN_BUILDING | 1U << TRN_ROCK | (kind <= TRN_SHRUB) << TRN_TREE,
                               1.4 * trn_widest_crown(planting, kind), &self->obstacles));
    trn_free(job, standing.items);
    TRN_TRY(trn_make_pattern(job, self->key, &self->pattern));
    TRN_TRY(find_land(job, self));
    set_density(self, density);
    TRN_TRY(is_asked && planting->count != TRN_AUTO ? place_by_count(job, self, planting->count, placed)
                                                    : place_by_density(job, self, placed));
#pragma omp parallel for num_threads(job->threads)
    for (int64_t first = 0; first < placed->count; first += TRN_POLL_INTERVAL) {
        if (trn_is_cancelled(job))
            continue;
        for (int64_t i = first; i < trn_min(first + TRN_POLL_INTERVAL, placed->count); i++)
            placed->items[i].lift = 0;
    }
    return trn_check_cancelled(job);
}
