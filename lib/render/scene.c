#include "render/scene.h"

#include <string.h>

typedef struct {
    trn_scene *scene;
    trn_surface surface;
    const trn_colouring *colouring;
    float exaggeration;
    int water; // the layer, or -1
    trn_raster cells;
    trn_field heights;
    trn_scratch patches;
} builder;

double trn_scene_bytes(const trn_header *header) {
    return (double)header->width * (double)header->height *
           (16 + header->layer_count * (double)trn_sample_size(header));
}

static trn_status lay_out(trn_job *job, const trn_header *header, trn_scene *scene) {
    int64_t total = 0, width = header->width, height = header->height;
    for (int level = 0; level < TRN_MIP_LEVELS; level++, width = (width + 1) / 2, height = (height + 1) / 2) {
        // A spare column and row let interpolation read past the last.
        int64_t stride = trn_round_up(width + 1, 32) + 16;
        scene->mips[level] = (trn_mip){(int32_t)width, (int32_t)height, (int32_t)stride, (int32_t)total};
        total += stride * (height + 1);
    }
    if (total > INT32_MAX)
        return trn_fail(job, "the terrain has too many cells to draw from so near; draw a window of it with -w");
    TRN_NEW(job, scene->heights, total);
    TRN_NEW(job, scene->colours, total);
    TRN_NEW(job, scene->normals, total);
    return TRN_OK;
}

static void find_extremes(const trn_job *job, const builder *work, int layer, float extremes[2]) {
    const trn_raster *cells = &work->cells;
    float low = INFINITY, high = -INFINITY;
#pragma omp parallel for num_threads(job->threads) reduction(min : low) reduction(max : high)
    for (int64_t y = 0; y < cells->rect.h; y++) {
        float *row = trn_scratch_mine(&work->patches), found[2] = {low, high};
        trn_decode(job, trn_coding_of(&work->surface.header, layer), trn_raster_at(cells, layer, 0, y), cells->rect.w,
                   row);
        trn_extremes(job, row, cells->rect.w, found);
        low = found[0];
        high = found[1];
    }
    extremes[0] = low <= high ? low + 0.0f : 0;
    extremes[1] = low <= high ? high + 0.0f : 0;
}

static void colour_falsely(const trn_job *job, const builder *work, trn_surface_patch *patch, int at, int64_t y) {
    const trn_colouring *colouring = work->colouring;
    float values[TRN_PATCH_W], colour[3];
    for (int channel = 0; channel < (colouring->count == 1 ? 1 : 3); channel++) {
        int layer = colouring->layers[channel % colouring->count];
        trn_decode(job, trn_coding_of(&work->surface.header, layer),
                   trn_raster_at(&work->cells, layer, patch->rect.x, y), patch->rect.w, values);
        for (int64_t x = 0; x < patch->rect.w; x++) {
            float share =
                channel < colouring->count
                    ? (float)trn_clampd((values[x] - colouring->low) / (colouring->high - colouring->low), 0, 1)
                    : 0;
            patch->colour[channel][at + x] = share * share;
            if (colouring->count > 1)
                continue;
            trn_false_colour(share, colour);
            for (int i = 0; i < 3; i++)
                patch->colour[i][at + x] = colour[i] * colour[i];
        }
    }
}

static trn_status paint_band(trn_job *job, builder *work, trn_rect band) {
    TRN_TRY(trn_surface_heights(job, &work->surface, &work->cells, band, &work->heights));
#pragma omp parallel for num_threads(job->threads) schedule(dynamic, 32)
    for (int64_t i = 0; i < trn_rect_cells(trn_surface_patches(&work->surface, band)); i++) {
        trn_surface_patch *patch = (void *)trn_scratch_mine(&work->patches);
        trn_surface_work(job, &work->surface, &work->cells, &work->heights, band, i, false, patch);
        for (int row = 0, at = patch->first; row < patch->rect.h; row++, at += TRN_PATCH_W) {
            if (work->scene->false_colour)
                colour_falsely(job, work, patch, at, patch->rect.y + row);
            float depths[TRN_PATCH_W];
            if (work->water >= 0)
                trn_decode(job, trn_coding_of(&work->surface.header, work->water),
                           trn_raster_at(&work->cells, work->water, patch->rect.x, patch->rect.y + row), patch->rect.w,
                           depths);
            TRN_PICK(job, trn_scene_kernels)
                ->pack(patch, at, work->water >= 0 ? depths : NULL, patch->rect.w, work->exaggeration, work->scene,
                       (patch->rect.y + row) * work->scene->mips[0].stride + patch->rect.x);
        }
    }
    return TRN_OK;
}

static void measure_node(const trn_job *job, const trn_scene *scene, int level, int64_t x, int64_t y) {
    float *extremes = scene->tree[level].extremes[y * scene->tree[level].width + x];
    extremes[0] = INFINITY;
    extremes[1] = -INFINITY;
    if (level == 0) {
        trn_rect cells = trn_rect_overlap((trn_rect){x * TRN_CHUNK, y * TRN_CHUNK, TRN_CHUNK + 1, TRN_CHUNK + 1},
                                          (trn_rect){0, 0, scene->mips[0].width, scene->mips[0].height});
        float gathered[(TRN_CHUNK + 1) * (TRN_CHUNK + 1)];
        for (int64_t row = 0; row < cells.h; row++)
            memcpy(gathered + row * cells.w, scene->heights + (cells.y + row) * scene->mips[0].stride + cells.x,
                   (size_t)cells.w * sizeof(float));
        trn_extremes(job, gathered, cells.w * cells.h, extremes);
        return;
    }
    const trn_tree_level *below = &scene->tree[level - 1];
    for (int k = 0; k < 4; k++) {
        const float *child = below->extremes[trn_min(2 * y + k / 2, below->height - 1) * below->width +
                                             trn_min(2 * x + k % 2, below->width - 1)];
        extremes[0] = trn_minf(child[0], extremes[0]);
        extremes[1] = trn_maxf(child[1], extremes[1]);
    }
}

static trn_status build_tree(trn_job *job, trn_scene *scene) {
    for (int level = 0; level == 0 || scene->tree[level - 1].width * scene->tree[level - 1].height > 1; level++) {
        trn_tree_level *nodes = &scene->tree[level];
        nodes->width = trn_max(trn_ceil_div(scene->mips[0].width - 1, (int64_t)TRN_CHUNK << level), 1);
        nodes->height = trn_max(trn_ceil_div(scene->mips[0].height - 1, (int64_t)TRN_CHUNK << level), 1);
        TRN_NEW(job, nodes->extremes, nodes->width * nodes->height);
#pragma omp parallel for num_threads(job->threads) if (level == 0)
        for (int64_t i = 0; i < nodes->width * nodes->height; i++)
            measure_node(job, scene, level, i % nodes->width, i / nodes->width);
        scene->tree_depth = level + 1;
    }
    return TRN_OK;
}

trn_status trn_build_scene(trn_job *job, trn_source *terrain, const trn_surface_params *surface, float exaggeration,
                           trn_colouring *colouring, trn_scene *scene) {
    enum { ROWS = 512 };
    const trn_header *header = &terrain->header;
    builder *work;
    float extremes[2];
    TRN_TRY(trn_reserve(job, trn_scene_bytes(header)));
    TRN_NEW(job, work, 1);
    *work = (builder){.scene = scene,
                      .colouring = colouring,
                      .exaggeration = exaggeration,
                      .water = !colouring->count ? trn_find_layer(header, "water") : -1};
    *scene =
        (trn_scene){(float)header->place.cell_x, (float)header->place.cell_y, .false_colour = colouring->count > 0};
    TRN_TRY(trn_surface_begin(job, header, surface, scene->false_colour ? TRN_SURFACE_OCCLUSION : TRN_SURFACE_MATERIALS,
                              &work->surface));
    TRN_TRY(
        trn_scratch_reserve(job, &work->patches, trn_max(sizeof(trn_surface_patch) / sizeof(float), header->width)));
    TRN_TRY(trn_load(job, terrain, trn_bounds(header),
                     trn_surface_layers(&work->surface) | trn_only(colouring->layers[0]) |
                         trn_only(colouring->layers[1]) | trn_only(colouring->layers[2]) | trn_only(work->water),
                     &work->cells));
    if (scene->false_colour && isnan(colouring->low)) {
        find_extremes(job, work, colouring->layers[0], extremes);
        colouring->low = extremes[0];
        colouring->high = extremes[1] > extremes[0] ? extremes[1] : extremes[0] + trn_maxf(1, fabsf(extremes[0]));
    }
    find_extremes(job, work, 0, extremes);
    scene->lowest = extremes[0] * exaggeration;
    scene->highest = extremes[1] * exaggeration;
    scene->sea =
        extremes[0] < trn_sea_level(header) && !scene->false_colour ? trn_sea_level(header) * exaggeration : -INFINITY;
    scene->base =
        scene->lowest - 0.015f * trn_maxf((float)header->width * scene->cell_x, (float)header->height * scene->cell_y);
    TRN_TRY(lay_out(job, header, scene));
    for (int64_t y = 0; y < header->height; y += ROWS) {
        TRN_TRY(paint_band(job, work, (trn_rect){0, y, header->width, trn_min(ROWS, header->height - y)}));
        trn_progress(job, "painting", (double)trn_min(y + ROWS, header->height) / (double)header->height);
    }
    trn_raster_free(job, &work->cells);
    trn_field_free(job, &work->heights);
    return build_tree(job, scene);
}

void trn_build_mips(const trn_job *job, const trn_scene *scene) {
    for (int level = 1; level < TRN_MIP_LEVELS; level++) {
        const trn_mip *fine = &scene->mips[level - 1];
        // An odd side's last cell is paired with itself.
        for (int64_t y = 0, at = fine->first + fine->width; y < fine->height; y++, at += fine->stride) {
            scene->heights[at] = scene->heights[at - 1];
            scene->colours[at] = scene->colours[at - 1];
            scene->normals[at] = scene->normals[at - 1];
        }
#pragma omp parallel for num_threads(job->threads)
        for (int32_t y = 0; y < scene->mips[level].height; y++)
            TRN_PICK(job, trn_scene_kernels)->halve(scene, level, y);
    }
}

float trn_scene_ground(const trn_scene *scene, double x, double y) {
    const trn_mip *mip = &scene->mips[0];
    int64_t column = (int64_t)trn_clampd(x / scene->cell_x, 0, mip->width - 1),
            row = (int64_t)trn_clampd(y / scene->cell_y, 0, mip->height - 1);
    float height = scene->sea;
    for (int k = 0; k < 4; k++)
        height = trn_maxf(
            trn_scene_height(scene, trn_min(column + k % 2, mip->width - 1), trn_min(row + k / 2, mip->height - 1)),
            height);
    return height;
}
