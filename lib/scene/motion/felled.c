// Bins instances by a counting sort, and searches the bins for a log's stump and for the trees along a line of fall.
// Metres and degrees.
#include "scene/motion/felled.h"

#include "core/bulk.h"
#include "core/random.h"
#include "sites/felling.h"

static const double LEAST_BIN_METRES = 8;
// How far a stump may be from where its log says, and the farthest neighbour that counts.
static const double STUMP_TOLERANCE_METRES = 0.3, FARTHEST_NEIGHBOUR_METRES = 40;

static int64_t bin_of(const trn_instance_bins *bins, const trn_binned_instance *item) {
    return (int64_t)((item->south - bins->north) / bins->side) * bins->columns +
           (int64_t)((item->east - bins->west) / bins->side);
}

trn_status trn_bin_instances(trn_job *job, const trn_place *place, const trn_instance_list *list, int kind,
                             trn_instance_bins *bins) {
    trn_binned_instance *found;
    int32_t count = 0;
    double east = 0, south = 0;
    *bins = (trn_instance_bins){place, list};
    TRN_NEW(job, found, list->count);
    for (int32_t i = 0; i < trn_min(list->count, INT32_MAX); i++) {
        TRN_TRY(trn_poll(job, i));
        if (list->items[i].kind != kind || !list->items[i].id)
            continue;
        trn_binned_instance item = {.instance = i};
        trn_instance_position(place, &list->items[i], &item.east, &item.south);
        if (!(fabs(item.east) + fabs(item.south) < 1e12))
            continue;
        bins->west = count ? fmin(bins->west, item.east) : item.east;
        bins->north = count ? fmin(bins->north, item.south) : item.south;
        east = count ? fmax(east, item.east) : item.east;
        south = count ? fmax(south, item.south) : item.south;
        found[count++] = item;
    }
    bins->side = fmax(fmax(east - bins->west, south - bins->north) / sqrt(count + 1.0), LEAST_BIN_METRES);
    bins->columns = (int64_t)((east - bins->west) / bins->side) + 1;
    bins->rows = (int64_t)((south - bins->north) / bins->side) + 1;
    TRN_NEW(job, bins->starts, bins->columns * bins->rows + 1);
    TRN_NEW(job, bins->items, count);
    for (int32_t i = 0; i < count; i++)
        bins->starts[bin_of(bins, &found[i])]++;
    for (int64_t bin = 1; bin <= bins->columns * bins->rows; bin++)
        bins->starts[bin] += bins->starts[bin - 1];
    for (int32_t i = count; i-- > 0;)
        bins->items[--bins->starts[bin_of(bins, &found[i])]] = found[i];
    trn_free(job, found);
    return trn_check_cancelled(job);
}

void trn_free_instance_bins(trn_job *job, trn_instance_bins *bins) {
    trn_free(job, bins->starts);
    trn_free(job, bins->items);
}

static trn_rect bins_around(const trn_instance_bins *bins, double east, double south, double reach) {
    int64_t left = (int64_t)trn_clampd((east - reach - bins->west) / bins->side, 0, (double)bins->columns - 1);
    int64_t right = (int64_t)trn_clampd((east + reach - bins->west) / bins->side, 0, (double)bins->columns - 1);
    int64_t top = (int64_t)trn_clampd((south - reach - bins->north) / bins->side, 0, (double)bins->rows - 1);
    int64_t bottom = (int64_t)trn_clampd((south + reach - bins->north) / bins->side, 0, (double)bins->rows - 1);
    return (trn_rect){left, top, right - left + 1, bottom - top + 1};
}

int32_t trn_find_stump(const trn_instance_bins *stumps, const trn_instance *log) {
    // The log's taper tells how much of the tree is missing.
    double cut = (log->radius / TRN_SLENDERNESS - log->height) / (1 - TRN_TAPER);
    double thrown = trn_butt_throw(TRN_SLENDERNESS * (log->height + cut), cut), east, south;
    trn_instance_position(stumps->place, log, &east, &south);
    east -= thrown * trn_sin(log->yaw);
    south += thrown * trn_cos(log->yaw);
    double least = STUMP_TOLERANCE_METRES;
    int32_t found = -1;
    trn_rect near = bins_around(stumps, east, south, least);
    for (int64_t row = near.y; row < near.y + near.h; row++) {
        const int32_t *starts = &stumps->starts[row * stumps->columns + near.x];
        for (const trn_binned_instance *item = stumps->items + starts[0]; item < stumps->items + starts[near.w];
             item++) {
            const trn_instance *stump = &stumps->list->items[item->instance];
            double distance = trn_length(item->east - east, item->south - south);
            if (distance < least && stump->species == log->species && stump->form == TRN_STUMP) {
                least = distance;
                found = item->instance;
            }
        }
    }
    return found;
}

// Keeps those that are nearest to the line of fall, in that order.
static void add_neighbour(trn_topple *tree, float offsets[TRN_MOST_NEIGHBOURS], trn_neighbour other, float offset) {
    int at = tree->neighbour_count;
    if (at == TRN_MOST_NEIGHBOURS && offset >= offsets[--at])
        return;
    tree->neighbour_count = at + 1;
    for (; at > 0 && offsets[at - 1] > offset; at--) {
        tree->neighbours[at] = tree->neighbours[at - 1];
        offsets[at] = offsets[at - 1];
    }
    tree->neighbours[at] = other;
    offsets[at] = offset;
}

static void find_neighbours(const trn_instance_bins *trees, double east, double south, double z, trn_topple *tree) {
    vector heading = trn_heading_of(tree->toward), side = cross(UP, heading);
    float reach = trn_minf(tree->length, (float)FARTHEST_NEIGHBOUR_METRES), offsets[TRN_MOST_NEIGHBOURS];
    trn_rect near = bins_around(trees, east + heading.x * reach / 2, south + heading.y * reach / 2, 0.9 * reach);
    for (int64_t row = near.y; row < near.y + near.h; row++) {
        const int32_t *starts = &trees->starts[row * trees->columns + near.x];
        for (const trn_binned_instance *item = trees->items + starts[0]; item < trees->items + starts[near.w]; item++) {
            const trn_instance *other = &trees->list->items[item->instance];
            // Rounded, so that a window of the map finds the very same.
            vector foot = {(float)(round(64 * (item->east - east)) / 64),
                           (float)(round(64 * (item->south - south)) / 64), (float)(other->z - z)};
            float ahead = dot(foot, heading), offset = fabsf(dot(foot, side));
            float corridor = trn_minf(other->radius + 0.15f * reach, 0.7f * reach);
            // Of a burnt crown only the thick boughs are left to bear anything.
            float crown = other->radius * (other->state >= TRN_BURNING ? 0.4f : 1);
            if (ahead > 0 && ahead < reach && offset < corridor && fabsf(foot.z) < 1e4f)
                add_neighbour(tree, offsets, (trn_neighbour){foot, other->height, crown, item->instance}, offset);
        }
    }
}

trn_topple trn_plan_topple(const trn_place *place, const trn_instance *stump, const trn_instance *log,
                           const trn_instance_bins *trees) {
    double east, south, log_east, log_south;
    trn_instance_position(place, stump, &east, &south);
    trn_instance_position(place, log, &log_east, &log_south);
    trn_topple tree = {
        .length = log->height,
        .radius = log->radius,
        .cut = stump->height,
        .slant = trn_cut_slant(stump->tilt),
        .toward = stump->yaw,
        .push = 0.04f + 0.06f * (float)trn_uniform(trn_key(stump->id, "push")),
        .drag = log->state == TRN_FELLED ? 0.3f : 0.08f,
        .butt = {(float)(log_east - east), (float)(log_south - south), (float)(log->z - stump->z)},
        .yaw = log->yaw,
        .tilt = (float)trn_clampd(log->tilt, 1, 179),
    };
    if (trees)
        find_neighbours(trees, east, south, stump->z, &tree);
    return tree;
}

// Lets it lie where its neighbours turn it, or lean on them. Returns whether it is on the map.
static bool topple(const trn_site *site, const trn_instance_bins *trees, const trn_instance *stump, trn_instance *log) {
    trn_topple tree = trn_plan_topple(&site->header.place, stump, log, trees);
    if (tree.neighbour_count == 0)
        return true;
    trn_topple_end end = trn_finish_topple(&tree);
    log->yaw = (float)fmod(round(8.0 * end.yaw) / 8 + 360, 360);
    bool is_on_map = trn_lay_log_by_stump(site, stump, log);
    if (end.hangs && end.tilt < log->tilt) {
        float lift = TRN_LOG_LIFT * log->radius * (float)trn_sin(end.tilt);
        log->z += lift - log->lift;
        log->lift = lift;
        log->tilt = roundf(8 * end.tilt) / 8;
    }
    return is_on_map;
}

trn_status trn_topple_logs(trn_job *job, const trn_site *site, const trn_instance_list *list,
                           const trn_instance_list *stumps, trn_instance_list *logs) {
    trn_instance_bins trees;
    int64_t kept = 0;
    TRN_TRY(trn_bin_instances(job, &site->header.place, list, TRN_TREE, &trees));
#pragma omp parallel for num_threads(job->threads) schedule(dynamic, 64)
    for (int64_t i = 0; i < logs->count; i++)
        if (!trn_is_cancelled(job) && !topple(site, &trees, &stumps->items[i], &logs->items[i]))
            logs->items[i].id = 0;
    for (int64_t i = 0; i < logs->count; i++)
        if (logs->items[i].id)
            logs->items[kept++] = logs->items[i];
    logs->count = kept;
    trn_free_instance_bins(job, &trees);
    return trn_check_cancelled(job);
}
