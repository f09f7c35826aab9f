// Replays rockfall from the CSV file that tscatter writes. A boulder moves in straight lines between its waypoints and
// turns as a rolling ball would. Its turns are undone backward from the way that its instance lies, so that it ends
// just so. In the file, times are seconds, x and y map coordinates, and z and the radius metres.
#include "core/bulk.h"
#include "io/text/csv.h"
#include "render/props/instances.h"
#include "render/solids/movers.h"
#include "scene/models/boulder.h"

#include <stdlib.h>

enum { ID, TIME, X, Y, Z, RADIUS, COLUMN_COUNT };
// The radii of its path over which a boulder leaves its bed, or settles into it.
static const float BEDDING_RADII = 3;

typedef struct {
    double values[COLUMN_COUNT];
    trn_pose pose; // of its middle
} waypoint;

typedef struct {
    waypoint *first, *last;
    trn_prop resting;
    bool has_instance;
} boulder;

struct trn_replay {
    boulder *items; // by id
    int64_t count, first_prop;
    double end, seconds; // of the recording, and at which it is shown
};

static int by_id_and_time(const void *first, const void *second) {
    const double *a = ((const waypoint *)first)->values, *b = ((const waypoint *)second)->values;
    int k = 0;
    while (k < RADIUS && a[k] == b[k])
        k++;
    return (a[k] > b[k]) - (a[k] < b[k]);
}

static int by_id(const void *id, const void *item) {
    double a = *(const double *)id, b = ((const boulder *)item)->first->values[ID];
    return (a > b) - (a < b);
}

static trn_status read_waypoints(trn_job *job, const char *path, waypoint **points, int64_t *count) {
    static const char *const names[] = {"id", "time", "x", "y", "z", "radius"};
    trn_csv csv;
    int columns[COLUMN_COUNT];
    TRN_TRY(trn_csv_open(job, path, &csv));
    for (int k = 0; k < COLUMN_COUNT; k++)
        if ((columns[k] = trn_csv_find(&csv, names[k])) < 0)
            return trn_bad_row(job, &csv, "it has no column %s; tscatter writes such a file for rocks with out.paths",
                               names[k]);
    TRN_NEW(job, *points, trn_csv_most_rows(&csv));
    for (;; ++*count) {
        TRN_TRY(trn_csv_next(job, &csv));
        if (csv.count == 0)
            return trn_sort(job, *points, *count, sizeof **points, by_id_and_time);
        for (int k = 0; k < COLUMN_COUNT; k++)
            TRN_TRY(trn_csv_number(job, &csv, columns[k], names[k], k >= X && k <= Z ? -1e15 : 0,
                                   k == RADIUS ? 1e4 : 1e16, &(*points)[*count].values[k]));
    }
}

static float radius_of(const waypoint *point) {
    return (float)fmax(point->values[RADIUS], 1e-3);
}

// A boulder whose middle is at a waypoint.
static trn_instance instance_at(const waypoint *point) {
    const double *values = point->values;
    trn_instance instance = {
        (uint64_t)values[ID],     values[X],        values[Y],       values[Z], .yaw = (float)fmod(values[ID], 360),
        .lift = radius_of(point), .kind = TRN_ROCK, .form = TRN_ROCK};
    trn_size_boulder(instance.id, radius_of(point), &instance);
    return instance;
}

trn_status trn_take_boulders(trn_job *job, const trn_renderer *renderer, trn_instance_list *list,
                             trn_instance_list *movers, trn_replay **made) {
    waypoint *points = NULL;
    int64_t count = 0, ids = 0;
    trn_replay *replay;
    TRN_TRY(read_waypoints(job, renderer->params.look.paths, &points, &count));
    for (int64_t i = 0; i < count; i++)
        ids += i == 0 || points[i].values[ID] != points[i - 1].values[ID];
    TRN_NEW(job, replay, 1);
    TRN_NEW(job, replay->items, ids);
    replay->first_prop = movers->count;
    replay->seconds = NAN;
    for (waypoint *point = points; point < points + count; point++) {
        TRN_TRY(trn_poll(job, point - points));
        trn_instance instance = instance_at(point);
        float at[3];
        trn_place_in_scene(renderer, &instance, at);
        point->pose.at = vector_of(at);
        if (point == points || point->values[ID] != point[-1].values[ID]) {
            replay->items[replay->count++].first = point;
            TRN_TRY(trn_take_instance(job, &instance, movers));
        }
        replay->items[replay->count - 1].last = point;
        replay->end = fmax(replay->end, point->values[TIME]);
    }
    for (trn_instance *rock = list->items; rock < list->items + list->count; rock++) {
        TRN_TRY(trn_poll(job, rock - list->items));
        if (rock->kind != TRN_ROCK || rock->form != TRN_ROCK)
            continue;
        boulder *own = bsearch(&(double){(double)rock->id}, replay->items, (size_t)ids, sizeof *own, by_id);
        if (!own)
            continue;
        own->has_instance = true;
        movers->items[replay->first_prop + (own - replay->items)] = *rock;
        rock->kind = TRN_TAKEN;
    }
    *made = replay;
    return TRN_OK;
}

static float middle_height(const trn_prop *prop) {
    return prop->height * (1 - TRN_BOULDER_DEPTH) / 2;
}

// The recorded ball lies on the ground, and the boulder in it. Moves the end of the path that `step` leads away from.
static void bed_path(const boulder *own, int step, vector shift) {
    waypoint *point = step > 0 ? own->first : own->last;
    float reach = BEDDING_RADII * radius_of(point), gone = 0;
    for (vector before = point->pose.at; gone < reach; point += step) {
        gone += length_of(minus(point->pose.at, before));
        before = point->pose.at;
        point->pose.at = along(before, shift, (float)trn_smoothstep(reach, 0, gone));
        if (point == (step > 0 ? own->last : own->first))
            break;
    }
}

void trn_fit_boulders(trn_replay *replay, trn_prop *props) {
    for (boulder *own = replay->items; own < replay->items + replay->count; own++) {
        const trn_prop *prop = &props[replay->first_prop + (own - replay->items)];
        trn_angles lying = {(float)trn_atan2(prop->sine, prop->cosine), prop->tilt};
        trn_pose rest = trn_pose_of(vector_of(prop->at), lying);
        vector sunk = scaled(UP, middle_height(prop) - radius_of(own->first));
        own->resting = *prop;
        bed_path(own, 1, sunk);
        if (own->has_instance)
            bed_path(own, -1, minus(along(rest.at, rest.axes[2], middle_height(prop)), own->last->pose.at));
        for (waypoint *point = own->last;; point--) {
            rest.at = point->pose.at;
            point->pose = rest;
            if (point == own->first)
                break;
            trn_roll_pose(&rest, minus(rest.at, point[-1].pose.at), -radius_of(point));
        }
    }
}

static void pose_boulder(const boulder *own, double seconds, double end, trn_prop *prop) {
    *prop = own->resting;
    // A path that ends early is that of a boulder that shattered.
    bool is_over = seconds >= own->last->values[TIME];
    if (seconds < own->first->values[TIME] || (is_over && own->last->values[TIME] < end))
        prop->height = 0;
    if (prop->height == 0 || (is_over && own->has_instance))
        return;
    const waypoint *from = is_over ? own->last : own->first, *to = own->last;
    while (to - from > 1) {
        const waypoint *middle = from + (to - from) / 2;
        *(middle->values[TIME] <= seconds ? &from : &to) = middle;
    }
    double share = is_over ? 0 : (seconds - from->values[TIME]) / (to->values[TIME] - from->values[TIME]);
    trn_pose pose = from->pose;
    vector travel = scaled(minus(to->pose.at, pose.at), (float)share);
    trn_roll_pose(&pose, travel, radius_of(to));
    vector foot = along(along(pose.at, travel, 1), pose.axes[2], -middle_height(prop));
    trn_set_prop_pose(prop, foot, trn_angles_of(&pose));
}

trn_status trn_move_boulders(trn_job *job, trn_replay *replay, trn_moment *now) {
    double seconds = fmin(now->look->clock, replay->end);
    if (seconds == replay->seconds)
        return TRN_OK;
    replay->seconds = seconds;
    now->has_moved = true;
    for (int64_t i = 0; i < replay->count; i++) {
        TRN_TRY(trn_poll(job, i));
        pose_boulder(&replay->items[i], seconds, replay->end, &now->props[replay->first_prop + i]);
    }
    return TRN_OK;
}
