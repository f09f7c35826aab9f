// Replays rockfall from the CSV file that tscatter writes: each boulder moves in straight lines between its waypoints.
// Times are seconds, x and y map coordinates, and z and the radius metres.
#include "core/bulk.h"
#include "io/text/csv.h"
#include "render/props/props.h"

#include <stdlib.h>

enum { ID, TIME, X, Y, Z, RADIUS, COLUMN_COUNT };

typedef struct {
    double values[COLUMN_COUNT], rolled;
} waypoint;

struct trn_rock_paths {
    waypoint *points; // by id and time
    int64_t count;
    double end;
};

static int by_id_and_time(const void *first, const void *second) {
    const double *a = ((const waypoint *)first)->values, *b = ((const waypoint *)second)->values;
    int k = 0;
    while (k < RADIUS && a[k] == b[k])
        k++;
    return (a[k] > b[k]) - (a[k] < b[k]);
}

static int by_id(const void *id, const void *point) {
    double a = *(const double *)id, b = ((const waypoint *)point)->values[ID];
    return (a > b) - (a < b);
}

trn_status trn_read_rock_paths(trn_job *job, const char *path, trn_rock_paths **made) {
    static const char *const names[] = {"id", "time", "x", "y", "z", "radius"};
    trn_csv csv;
    trn_rock_paths *paths;
    int columns[COLUMN_COUNT];
    TRN_TRY(trn_csv_open(job, path, &csv));
    for (int k = 0; k < COLUMN_COUNT; k++)
        if ((columns[k] = trn_csv_find(&csv, names[k])) < 0)
            return trn_bad_row(job, &csv, "it has no column %s; tscatter writes such a file for rocks with out.paths",
                               names[k]);
    TRN_NEW(job, paths, 1);
    TRN_NEW(job, paths->points, trn_csv_most_rows(&csv));
    for (*made = paths;; paths->count++) {
        TRN_TRY(trn_csv_next(job, &csv));
        if (csv.count == 0)
            break;
        double *values = paths->points[paths->count].values;
        for (int k = 0; k < COLUMN_COUNT; k++)
            TRN_TRY(trn_csv_number(job, &csv, columns[k], names[k], k >= X && k <= Z ? -1e15 : 0,
                                   k == RADIUS ? 1e4 : 1e16, &values[k]));
        paths->end = fmax(paths->end, values[TIME]);
    }
    TRN_TRY(trn_sort(job, paths->points, paths->count, sizeof *paths->points, by_id_and_time));
    // The distance rolled is estimated from the drop, since x and y may not be metres.
    for (waypoint *point = paths->points + 1; point < paths->points + paths->count; point++)
        point->rolled = point->values[ID] == point[-1].values[ID]
                            ? point[-1].rolled + 1.5 * fabs(point->values[Z] - point[-1].values[Z])
                            : 0;
    return TRN_OK;
}

trn_status trn_play_rock_paths(trn_job *job, const trn_rock_paths *paths, double seconds, trn_instance_list *list) {
    int64_t kept = 0;
    for (int64_t i = 0; i < list->count; i++) {
        if (i % 65536 == 0)
            TRN_TRY(trn_check_cancelled(job));
        if (list->items[i].kind != TRN_ROCK || !bsearch(&(double){(double)list->items[i].id}, paths->points,
                                                        (size_t)paths->count, sizeof *paths->points, by_id))
            list->items[kept++] = list->items[i];
    }
    list->count = kept;
    for (const waypoint *from = paths->points; from < paths->points + paths->count; from++) {
        // A path that ends early is that of a boulder that shattered.
        const waypoint *to = from + (from + 1 < paths->points + paths->count && from[1].values[ID] == from->values[ID]);
        const double *a = from->values, *b = to->values;
        if (seconds < a[TIME] || (seconds >= b[TIME] && (to != from || a[TIME] < paths->end)))
            continue;
        double share = to == from ? 0 : (seconds - a[TIME]) / (b[TIME] - a[TIME]), radius = fmax(a[RADIUS], 1e-3),
               turn = (from->rolled + share * (to->rolled - from->rolled)) / radius * 180 / TRN_PI;
        TRN_TRY(trn_instance_list_grow(job, list, 1));
        list->items[list->count++] = (trn_instance){.x = a[X] + share * (b[X] - a[X]),
                                                    .y = a[Y] + share * (b[Y] - a[Y]),
                                                    .z = a[Z] + share * (b[Z] - a[Z]) - radius,
                                                    .yaw = (float)fmod(a[ID], 360),
                                                    .tilt = (float)fmod(turn, 360),
                                                    .height = (float)(2 * radius),
                                                    .radius = (float)radius,
                                                    .length = (float)radius,
                                                    .colour = 0x86827a,
                                                    .kind = TRN_ROCK,
                                                    .form = TRN_ROCK};
    }
    return TRN_OK;
}
