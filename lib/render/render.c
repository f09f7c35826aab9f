// From a terrain to a picture: size it, build the scene, aim the camera, then draw tile by tile.
#include <inttypes.h>
#include <string.h>

#include "core/machine.h"
#include "core/views.h"
#include "grid/resample.h"
#include "render/props.h"

enum { LARGEST_MAP = 4096 };
// The greatest size of a terrain quad, in pixels.
static const double QUAD = 2.5;

static trn_size picture_size(const trn_picture_params *params, const trn_header *header) {
    double across = (double)header->width * header->place.cell_x, down = (double)header->height * header->place.cell_y;
    trn_size size = params->size;
    if (!size.w && params->kind == TRN_SHADE)
        return (trn_size){header->width, header->height};
    if (!size.w) {
        double pixel = fmax(fmin(header->place.cell_x, header->place.cell_y), fmax(across, down) / LARGEST_MAP);
        size =
            (trn_size){params->kind == TRN_VIEW ? 1920 : (int64_t)fmax(floor(across / pixel + 0.5), 1), .square = true};
    }
    if (size.square)
        size.h = (int64_t)trn_clampd(
            floor((double)size.w * (params->kind == TRN_VIEW ? 9.0 / 16 : down / across) + 0.5), 1, 32768);
    return size;
}

// Cells far smaller than any sample are averaged as they are read, which saves most of the work on a large map.
static trn_header shrunk_to_fit(trn_header header, const trn_render_params *params, trn_size size) {
    double shown = (double)(trn_max(size.w, size.h) * params->light.samples),
           side = (double)trn_max(header.width, header.height);
    if (params->picture.kind != TRN_VIEW || !params->camera.position.given) {
        int64_t factor = (int64_t)fmax(floor(side / fmax(shown, 1024)), 1);
        header.width = trn_ceil_div(header.width, factor);
        header.height = trn_ceil_div(header.height, factor);
    }
    return header;
}

double trn_render_bytes(const trn_header *terrain, trn_rect window, const trn_render_params *params) {
    trn_header header = *terrain;
    header.width = window.w;
    header.height = window.h;
    trn_size size = picture_size(&params->picture, &header);
    header = shrunk_to_fit(header, params, size);
    return 1.25 * trn_scene_bytes(&header) + 3 * (double)size.w * (double)size.h;
}

static trn_status locate(trn_job *job, const trn_point *point, const trn_header *input, const trn_header *drawn,
                         double exaggeration, double position[3]) {
    double column, row, x, y;
    position[0] = position[1] = position[2] = NAN;
    if (!point->given)
        return TRN_OK;
    TRN_TRY(trn_point_locate(job, point, &input->place, trn_bounds(input), &column, &row));
    trn_place_to_map(&input->place, column, row, &x, &y);
    trn_place_to_cells(&drawn->place, x, y, &column, &row);
    if (fabs(column) > 1e8 || fabs(row) > 1e8)
        return trn_fail(job, "the camera or its target lies too far from the map; give a point nearer to it");
    position[0] = (column - 0.5) * drawn->place.cell_x;
    position[1] = (row - 0.5) * drawn->place.cell_y;
    position[2] = point->z * exaggeration;
    return TRN_OK;
}

static trn_shading light_scene(const trn_scene *scene, const trn_render_params *params) {
    // A low sun shines through more air, and reddens.
    static const double SUN[3] = {3.25, 3.15, 3.05}, THINNING[3] = {0.05, 0.11, 0.22};
    double extent = fmax((double)scene->mips[0].width * scene->cell_x, (double)scene->mips[0].height * scene->cell_y);
    trn_shading shading = {.scene = scene,
                           .overhead = params->picture.kind == TRN_MAP,
                           .samples = (int)params->light.samples,
                           .occlusion = (float)params->light.occlusion,
                           .exposure =
                               (float)trn_exp2(params->light.exposure - (params->picture.kind == TRN_MAP ? 0.3 : 0)),
                           .haze = (float)(params->camera.haze / fmax(16 * extent, 40000)),
                           .wave = (float)trn_clampd(extent / 120, 6, 60)};
    trn_sun_direction(&params->picture, shading.to_sun);
    for (int k = 0; k < 3; k++)
        shading.sunlight[k] = (float)(SUN[k] * trn_exp2(-THINNING[k] / (shading.to_sun[2] + 0.05)));
    return shading;
}

// Fits the map in the picture, in the middle, and gives the picture its place.
static void look_down(const trn_header *terrain, trn_shading *shading, trn_header *picture) {
    const trn_place *place = &terrain->place;
    double extent[2] = {(double)terrain->width * place->cell_x, (double)terrain->height * place->cell_y},
           cell[2] = {place->cell_x, place->cell_y};
    double pixels[2] = {(double)picture->width, (double)picture->height}, step[2], border[2],
           even = fmax(extent[0] / pixels[0], extent[1] / pixels[1]);
    for (int k = 0; k < 2; k++) {
        step[k] = pixels[k] - extent[k] / even < 1.5 ? extent[k] / pixels[k] : even;
        border[k] = (step[k] * pixels[k] - extent[k]) / 2;
        shading->corner[k] = (float)(-border[k] - cell[k] / 2);
        shading->step[k] = (float)(step[k] / shading->samples);
    }
    picture->place = *place;
    trn_place_shift(&picture->place, -border[0] / cell[0], -border[1] / cell[1]);
    trn_place_rescale(&picture->place, step[0] / cell[0], step[1] / cell[1]);
}

static void draw_tile(const trn_job *job, const trn_shading *shading, const trn_bins *bins, const trn_props *props,
                      int64_t bin, trn_rect tile, float *nearness, const trn_raster *pixels) {
    const trn_shading_kernels *kernels = TRN_PICK(job, trn_shading_kernels);
    int samples = shading->samples;
    memset(nearness, 0, sizeof(float) * TRN_BIN_W * TRN_BIN_H);
    for (int64_t i = bins->starts ? bins->starts[bin] : 0; bins->starts && i < bins->starts[bin + 1]; i++)
        TRN_PICK(job, trn_raster_kernels)
            ->draw_chunk(shading->scene, &shading->camera, &bins->chunks[bins->lists[i]], tile, nearness);
    float *colours = props->starts[bin] < props->starts[bin + 1] ? nearness + (int64_t)TRN_BIN_W * TRN_BIN_H : NULL;
    if (colours) {
        memset(colours, 0, 3 * sizeof(float) * TRN_BIN_W * TRN_BIN_H);
        trn_draw_props(props, shading, bin, tile, nearness, colours);
    }
    for (int64_t y = 0; y < tile.h; y += samples) {
        float sums[3 * TRN_BIN_W] = {0};
        for (int64_t row = y; row < y + samples; row++)
            kernels->shade_row(shading, tile.x, tile.y + row, tile.w, nearness + row * TRN_BIN_W,
                               colours ? colours + 3 * row * TRN_BIN_W : NULL, sums);
        int64_t column = tile.x / samples, row = (tile.y + y) / samples;
        for (int k = 0; k < 3; k++)
            kernels->resolve(shading, sums + (int64_t)k * TRN_BIN_W, column, row, tile.w / samples,
                             trn_raster_at(pixels, k, column, row));
    }
}

static trn_status draw(trn_job *job, const trn_shading *shading, trn_props *props, const trn_raster *pixels) {
    trn_rect all = {0, 0, pixels->rect.w * shading->samples, pixels->rect.h * shading->samples},
             tiles = trn_rect_blocks(all, TRN_BIN_W, TRN_BIN_H);
    trn_bins bins = {0};
    trn_scratch depths = {0};
    TRN_TRY(trn_scratch_reserve(job, &depths, 4 * (int64_t)TRN_BIN_W * TRN_BIN_H));
    TRN_TRY(trn_bin_props(job, shading, all, props));
    if (!shading->overhead)
        TRN_TRY(trn_bin_terrain(job, shading->scene, &shading->camera, QUAD * shading->samples, &bins));
    int64_t count = trn_rect_cells(tiles), batch = 128 * (int64_t)job->threads;
    for (int64_t first = 0; first < count; first += batch) {
#pragma omp parallel for num_threads(job->threads) schedule(dynamic)
        for (int64_t bin = first; bin < trn_min(first + batch, count); bin++)
            draw_tile(job, shading, &bins, props, bin,
                      trn_rect_overlap(trn_rect_block(tiles, bin, TRN_BIN_W, TRN_BIN_H), all),
                      trn_scratch_mine(&depths), pixels);
        trn_progress(job, "drawing", (double)trn_min(first + batch, count) / (double)count);
    }
    trn_note(job, TRN_DETAIL, "%" PRId64 " triangles in %" PRId64 " tiles", bins.count * 2 * TRN_CHUNK * TRN_CHUNK,
             count);
    return TRN_OK;
}

static trn_status look_across(trn_job *job, const trn_header *input, const trn_header *drawn,
                              const trn_render_params *params, trn_size size, trn_shading *shading) {
    trn_aim aim;
    TRN_TRY(locate(job, &params->camera.position, input, drawn, params->picture.exaggeration, aim.position));
    TRN_TRY(locate(job, &params->camera.target, input, drawn, params->picture.exaggeration, aim.target));
    return trn_aim_camera(job, shading->scene, &params->camera, aim, (int32_t)size.w * shading->samples,
                          (int32_t)size.h * shading->samples, &shading->camera);
}

static trn_status draw_scene(trn_job *job, const trn_header *input, trn_source *terrain, trn_colouring colouring,
                             const trn_render_params *params, const trn_surface_params *surface, trn_source **picture) {
    const trn_reals *range = &params->picture.range;
    trn_size size = picture_size(&params->picture, &terrain->header);
    trn_header header = {.width = size.w,
                         .height = size.h,
                         .depth = 8,
                         .picture = true,
                         .layer_count = 3,
                         .layers = {{"red", "", 0, 1}, {"green", "", 0, 1}, {"blue", "", 0, 1}}};
    colouring.low = range->count ? (float)range->values[0] : colouring.count > 1 ? 0 : NAN;
    colouring.high = range->count ? (float)range->values[1] : 1;
    if (colouring.low == colouring.high)
        return trn_misuse(job, "range: the two values must differ");
    trn_raster pixels;
    trn_scene *scene;
    double began = trn_seconds();
    TRN_NEW(job, scene, 1);
    TRN_TRY(trn_raster_new(job, &header, trn_bounds(&header), TRN_ALL_LAYERS, &pixels));
    trn_header drawn = shrunk_to_fit(terrain->header, params, size);
    TRN_TRY(trn_resample(job, &terrain, drawn.width, drawn.height, TRN_RESAMPLE_SOFT));
    TRN_TRY(trn_build_scene(job, terrain, surface, (float)params->picture.exaggeration, &colouring, scene));
    if (params->light.shadows && !colouring.count)
        TRN_TRY(trn_cast_shadows(job, scene, &params->picture));
    trn_props props;
    TRN_TRY(trn_place_props(job, &terrain->header, scene, params, &props));
    trn_build_mips(job, scene);
    trn_note(job, TRN_DETAIL, "read, painted and lit %" PRId64 "x%" PRId64 " cells in %.2f s", terrain->header.width,
             terrain->header.height, trn_seconds() - began);
    trn_shading shading = light_scene(scene, params);
    if (shading.overhead)
        look_down(&terrain->header, &shading, &header);
    else
        TRN_TRY(look_across(job, input, &terrain->header, params, size, &shading));
    TRN_TRY(draw(job, &shading, &props, &pixels));
    if (colouring.count == 1 && params->picture.legend)
        trn_draw_legend(&pixels, &terrain->header.layers[colouring.layers[0]], &colouring);
    return trn_source_of(job, &header, &pixels, picture);
}

trn_status trn_render(trn_job *job, trn_source *terrain, trn_rect window, trn_colouring colouring,
                      const trn_render_params *params, const trn_surface_params *surface, trn_source **picture) {
    const trn_header *input = &terrain->header;
    bool plain = params->picture.kind == TRN_SHADE && !colouring.count;
    *picture = terrain;
    if (plain && !params->picture.size.w) {
        // Shading before cropping lets tiles of the picture meet exactly.
        TRN_TRY(trn_hillshade(job, picture, &params->picture));
        return trn_crop(job, picture, window);
    }
    TRN_TRY(trn_crop(job, picture, window));
    if (plain) {
        trn_size size = picture_size(&params->picture, &(*picture)->header);
        TRN_TRY(trn_resample(job, picture, size.w, size.h, TRN_RESAMPLE_BY_LAYER));
        return trn_hillshade(job, picture, &params->picture);
    }
    trn_render_params drawn = *params;
    drawn.picture.kind = params->picture.kind == TRN_VIEW ? TRN_VIEW : TRN_MAP;
    return draw_scene(job, input, *picture, colouring, &drawn, surface, picture);
}
