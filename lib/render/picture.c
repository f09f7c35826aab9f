// The picture that a renderer draws: its size, its film, and for a map its place and its orthographic camera.
#include "render/maps/overlay.h"
#include "render/renderer.h"

enum { LARGEST_MAP = 4096 };

trn_size trn_picture_size(const trn_picture_params *params, const trn_header *header) {
    double across = (double)header->width * header->place.cell_x, down = (double)header->height * header->place.cell_y;
    trn_size size = params->size;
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

trn_header trn_picture_header(trn_size size) {
    return (trn_header){.width = size.w,
                        .height = size.h,
                        .depth = 8,
                        .picture = true,
                        .layer_count = 3,
                        .layers = {{"red", "", 0, 1}, {"green", "", 0, 1}, {"blue", "", 0, 1}}};
}

// Fits the map in the picture, in the middle, and gives the picture its place.
static void set_map_camera(trn_renderer *renderer) {
    const trn_header *terrain = &renderer->drawn;
    trn_shading *shading = &renderer->shading;
    trn_header *picture = &renderer->picture;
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
    float across = 0.5f * (float)picture->width * (float)shading->samples,
          down = 0.5f * (float)picture->height * (float)shading->samples;
    shading->camera = (trn_camera){{shading->corner[0] + across * shading->step[0],
                                    shading->corner[1] + down * shading->step[1], renderer->scene.lowest},
                                   {1, 0, 0},
                                   {0, shading->step[0] / shading->step[1], 0},
                                   {0, 0, -1},
                                   1 / shading->step[0],
                                   across,
                                   down,
                                   1000,
                                   (int32_t)(2 * across),
                                   (int32_t)(2 * down),
                                   true};
    double contours = renderer->params.map.contours,
           relief = (renderer->scene.highest - trn_maxf(renderer->scene.lowest, renderer->scene.sea)) /
                    renderer->params.picture.exaggeration;
    shading->contours =
        isinf(contours)
            ? 0
            : (float)(trn_or(contours, trn_round_number(relief / 14)) * renderer->params.picture.exaggeration);
}

// Only water and wet ground mirror what is in the picture.
static int count_planes(const trn_renderer *renderer) {
    const trn_render_params *params = &renderer->params;
    if (params->look.pass != TRN_PASS_PICTURE)
        return 3;
    bool may_rain =
        params->weather.rain > 0 || trn_shot_changes(&renderer->shot, offsetof(trn_render_params, weather.rain));
    bool may_mirror = renderer->shading.waters || may_rain || renderer->shading.is_traced;
    return params->picture.kind == TRN_VIEW && may_mirror ? TRN_FILM_PLANES : TRN_FILM_NEARNESS + 1;
}

trn_status trn_prepare_picture(trn_job *job, trn_renderer *renderer, trn_size size) {
    const trn_render_params *params = &renderer->params;
    bool is_view = params->picture.kind == TRN_VIEW, is_picture = params->look.pass == TRN_PASS_PICTURE;
    renderer->shading.samples = is_picture ? trn_samples_of(params) : 1;
    renderer->picture = trn_picture_header(size);
    if (!is_view)
        set_map_camera(renderer);
    TRN_TRY(trn_film_new(job, size.w, size.h, count_planes(renderer), &renderer->film));
    if (is_picture) {
        TRN_TRY(
            trn_raster_new(job, &renderer->picture, trn_bounds(&renderer->picture), TRN_ALL_LAYERS, &renderer->pixels));
        return trn_source_of(job, &renderer->picture, &renderer->pixels, &renderer->result);
    }
    // A pass is the film itself.
    trn_header *header = &renderer->picture;
    bool is_depth = params->look.pass == TRN_PASS_DEPTH;
    *header = (trn_header){size.w,
                           size.h,
                           32,
                           .voids = true,
                           .layer_count = is_depth ? 1 : 3,
                           .place = is_view ? trn_place_at(0, 0, 1, 1) : header->place,
                           .biome = renderer->drawn.biome};
    for (int k = 0; k < 3; k++)
        header->layers[k] = trn_layer_over(trn_choice_name("normal.x|normal.y|normal.z", k).text, "", -1, 1);
    if (is_depth)
        header->layers[0] = is_view ? trn_layer_over("depth", "m", 0, 4 * trn_heightfield_extent(&renderer->scene))
                                    : renderer->drawn.layers[0];
    renderer->pixels = (trn_raster){trn_bounds(header),
                                    renderer->film.stride,
                                    sizeof(float),
                                    0,
                                    {renderer->film.planes[0], is_depth ? NULL : renderer->film.planes[1],
                                     is_depth ? NULL : renderer->film.planes[2]}};
    return trn_source_of(job, header, &renderer->pixels, &renderer->result);
}
