// Groups props into clusters by a counting sort on a grid, and for each camera culls the clusters, sorts them front to
// back and bins them into tiles. Positions are the scene's, in metres.
#include "core/bulk.h"
#include "render/props/props.h"
#include "scene/foliage/rig.h"

#include <stdlib.h>
#include <string.h>

enum { MEAN_CLUSTER_SIZE = 24, LARGEST_CLUSTER = 96 };
// Metres, for the room that plants need to sway in.
static const double TALLEST_PLANT = 60;

// Makes room for a prop in still air.
static void widen(trn_box *box, const trn_prop *prop) {
    bool leans = prop->tilt != 0 && prop->form != TRN_STUMP, is_plant = trn_has_model(prop->form);
    float wide = is_plant ? 1.25f * trn_maxf(prop->radius, prop->length) : trn_solid_reach(prop);
    // What burns may sag or collapse outward.
    float standing = prop->burned > 0 && !is_plant ? 0.6f : 0.05f;
    float reach = wide + prop->height * (leans ? 1.3f : standing);
    float below = (is_plant ? 0.2f : 0.6f) * prop->height + 1, above = 1.1f * prop->height + wide;
    for (int k = 0; k < 3; k++) {
        box->low[k] = trn_minf((float)box->low[k], prop->at[k] - (k < 2 || leans ? reach : below));
        box->high[k] = trn_maxf((float)box->high[k], prop->at[k] + (k < 2 || leans ? reach : above));
    }
}

trn_status trn_cluster_props(trn_job *job, trn_prop *items, int64_t count, trn_props *props) {
    float low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};
    *props = (trn_props){.count = count};
    if (count == 0)
        return TRN_OK;
    if (count >= 1 << 27)
        return trn_fail(job, "there are too many instances to draw; draw a part of the map with %s",
                        trn_option(job, "window").text);
    for (int64_t i = 0; i < 2 * count; i++) {
        TRN_TRY(trn_poll(job, i));
        low[i % 2] = trn_minf(items[i / 2].at[i % 2], low[i % 2]);
        high[i % 2] = trn_maxf(items[i / 2].at[i % 2], high[i % 2]);
    }
    double across = high[0] - low[0] + 1.0, down = high[1] - low[1] + 1.0,
           side = fmax(sqrt(across * down * MEAN_CLUSTER_SIZE / (double)count), fmax(across, down) / 2000);
    int64_t columns = (int64_t)(across / side) + 1, cells = columns * ((int64_t)(down / side) + 1);
    int32_t *starts, *grid_cells;
    TRN_NEW(job, starts, cells + 1);
    TRN_NEW(job, grid_cells, count);
    TRN_NEW(job, props->items, count);
    for (int64_t i = 0; i < count; i++) {
        TRN_TRY(trn_poll(job, i));
        starts[grid_cells[i] = (int32_t)((int64_t)((items[i].at[1] - low[1]) / side) * columns +
                                         (int64_t)((items[i].at[0] - low[0]) / side))]++;
    }
    for (int64_t cell = 0; cell < cells; cell++)
        props->cluster_count += trn_ceil_div(starts[cell], LARGEST_CLUSTER);
    for (int64_t cell = 1; cell <= cells; cell++)
        starts[cell] += starts[cell - 1];
    for (int64_t i = count; i-- > 0;) {
        TRN_TRY(trn_poll(job, i));
        props->items[--starts[grid_cells[i]]] = items[i];
    }
    TRN_NEW(job, props->clusters, props->cluster_count);
    trn_cluster *cluster = props->clusters;
    for (int64_t cell = 0; cell < cells; cell++)
        for (int32_t first = starts[cell]; first < starts[cell + 1]; first += LARGEST_CLUSTER)
            *cluster++ = (trn_cluster){{{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}},
                                       first,
                                       (int32_t)trn_min(starts[cell + 1] - first, LARGEST_CLUSTER)};
#pragma omp parallel for num_threads(job->threads)
    for (int64_t i = 0; i < props->cluster_count; i++)
        if (!trn_is_cancelled(job))
            for (int32_t k = 0; k < props->clusters[i].count; k++)
                widen(&props->clusters[i].box, &props->items[props->clusters[i].first + k]);
    TRN_TRY(trn_check_cancelled(job));
    trn_free(job, starts);
    trn_free(job, grid_cells);
    trn_free(job, items);
    return TRN_OK;
}

static int nearest_first(const void *first, const void *second) {
    const trn_visible_cluster *a = first, *b = second;
    if (a->nearness != b->nearness)
        return a->nearness > b->nearness ? -1 : 1;
    if (a->props->count != b->props->count)
        return a->props->count > b->props->count ? 1 : -1;
    return a->cluster != b->cluster ? a->cluster - b->cluster : memcmp(a->mirror, b->mirror, sizeof a->mirror);
}

static trn_visible_cluster project_cluster(const trn_prop_view *view, const trn_props *props, int32_t cluster,
                                           int copy) {
    const trn_heightfield *scene = view->scene;
    const trn_camera *camera = &view->camera;
    trn_visible_cluster own = {
        .props = props, .cluster = cluster, .mirror = {(int8_t)((copy + 1) % 3 - 1), (int8_t)((copy / 3 + 1) % 3 - 1)}};
    trn_box box = props->clusters[cluster].box;
    double nearest[3], in_view[3];
    for (int k = 0; k < 2; k++) {
        double low = box.low[k], twice = own.mirror[k] > 0 ? 2.0 * trn_heightfield_span(scene, k) : 0;
        box.low[k] = own.mirror[k] ? twice - box.high[k] : low;
        box.high[k] = own.mirror[k] ? twice - low : box.high[k];
    }
    // No plant in it is taller than the box.
    double sway = trn_most_sway(view->wind) * fmin(box.high[2] - box.low[2], TALLEST_PLANT);
    for (int k = 0; k < 2; k++) {
        box.low[k] -= sway;
        box.high[k] += sway;
    }
    for (int k = 0; k < 3; k++)
        nearest[k] = camera->forward[k] > 0 ? box.low[k] : box.high[k];
    trn_to_view_space(camera, nearest, in_view);
    own.nearness = (float)(camera->parallel ? camera->near - in_view[2] : 1 / fmax(in_view[2], camera->near));
    own.screen_bounds = trn_screen_bounds(camera, &box);
    return own;
}

trn_status trn_bin_props(trn_job *job, const trn_props *const *sets, int set_count, trn_prop_view *view) {
    // Mirror images of the first set stand on the land around the map.
    int copies = isinf(view->scene->rim) && !view->camera.parallel ? 9 : 1;
    int64_t most = 0, count = 0;
    for (int set = 0; set < set_count; set++)
        most += sets[set]->cluster_count * (set ? 1 : copies);
    TRN_NEW(job, view->visible, most);
    for (int set = 0; set < set_count; set++) {
        for (int copy = 0; copy < (set ? 1 : copies); copy++) {
            trn_visible_cluster *found = view->visible + count;
#pragma omp parallel for num_threads(job->threads) if (sets[set]->cluster_count > 1000)
            for (int64_t cluster = 0; cluster < sets[set]->cluster_count; cluster++)
                if (!trn_is_cancelled(job))
                    found[cluster] = project_cluster(view, sets[set], (int32_t)cluster, copy);
            TRN_TRY(trn_check_cancelled(job));
            for (int32_t cluster = 0; cluster < sets[set]->cluster_count; cluster++)
                if (!trn_rect_empty(found[cluster].screen_bounds))
                    view->visible[count++] = found[cluster];
        }
    }
    TRN_TRY(trn_sort(job, view->visible, count, sizeof *view->visible, nearest_first));
    return trn_fill_bins(job, &view->camera, view->visible, sizeof *view->visible, count, &view->bins);
}
