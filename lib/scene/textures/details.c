// Detail textures: stones, leaves and blades are strewn at random over a bed of noise, on a canvas that wraps round.
// Each thread draws one at a time, which is then spooled, so memory does not grow with the number of materials.
#include "scene/textures/details.h"

#include "core/spool.h"
#include "grid/fractal.h"
#include "scene/textures/pictures.h"
#include "scene/textures/textures.h"

#include <string.h>

// The most textures that are drawn at a time.
enum { MOST_CANVASES = 4 };

// One random number after another, for one item.
typedef struct {
    uint64_t key, count;
} random_stream;

static float uniform(random_stream *random) {
    return (float)trn_uniform(trn_hash(random->key, random->count++));
}

static float either_way(random_stream *random) {
    return 2 * uniform(random) - 1;
}

static void make_noise(const trn_job *job, const char *purpose, double wavelength, double gain, int octaves,
                       float *pixels) {
    trn_fractal fractal = trn_make_fractal(&(trn_fractal_params){
        TRN_SIMPLEX, wavelength, 2.1, gain, octaves, 1, TRN_DETAIL_SIDE, TRN_DETAIL_SIDE, trn_key(1, purpose)});
    trn_rect patches = {0, 0, TRN_DETAIL_SIDE / TRN_PATCH_W, TRN_DETAIL_SIDE / TRN_PATCH_H};
#pragma omp parallel for num_threads(job->threads)
    for (int64_t i = 0; i < trn_rect_cells(patches); i++) {
        trn_rect rect = trn_rect_block(patches, i, TRN_PATCH_W, TRN_PATCH_H);
        trn_patch positions;
        _Alignas(64) float values[TRN_PATCH];
        trn_place_patch(&positions, rect.x, rect.y, 1, 1);
        TRN_PICK(job, trn_noise_kernels)->sum(&fractal, &positions, values);
        for (int64_t y = 0; y < TRN_PATCH_H; y++)
            memcpy(pixels + (rect.y + y) * TRN_DETAIL_SIDE + rect.x, values + y * TRN_PATCH_W,
                   sizeof(float[TRN_PATCH_W]));
    }
}

static void apply_tint(trn_tint tint, const float own[3], float colour[3]) {
    float hue[3];
    for (int i = 0; i < 3; i++)
        hue[i] = trn_linear_channel(tint.hue, i);
    float factor = tint.share > 0 ? trn_luminance(own) / trn_luminance(hue) : 0;
    for (int i = 0; i < 3; i++)
        colour[i] = tint.lightness * (own[i] + tint.share * (factor * hue[i] - own[i]));
}

// A unit vector at random, squeezed towards the x axis by `alignment`.
static void choose_direction(random_stream *random, float alignment, float direction[2]) {
    float length = 0;
    while (length < 0.1f || length > 1) {
        direction[0] = either_way(random);
        direction[1] = either_way(random);
        length = sqrtf(direction[0] * direction[0] + direction[1] * direction[1]);
    }
    direction[1] *= 1 - alignment;
    length = sqrtf(direction[0] * direction[0] + direction[1] * direction[1]);
    direction[0] /= length;
    direction[1] /= length;
}

// Tries places around a row until the bed there suits the recipe. Gives the bed's height.
static float choose_place(const trn_detail_recipe *all, const trn_item_recipe *recipe, const trn_canvas *canvas,
                          float row, random_stream *random, trn_item *item) {
    const float band = 48;
    for (;;) {
        item->x = TRN_DETAIL_SIDE * (1 + uniform(random));
        item->y = TRN_DETAIL_SIDE + row + band * uniform(random);
        int at = trn_noise_index(canvas, (int)item->x, (int)item->y);
        float suits = 0.5f + recipe->patchiness * (0.7f * canvas->broad[at] + 0.5f * canvas->medium[at]);
        if (uniform(random) < suits)
            return all->bed.swell * canvas->broad[at] + all->bed.lumps * canvas->medium[at];
    }
}

static void choose_sides(random_stream *random, trn_item *item) {
    static const float hexagon[TRN_STONE_SIDES][2] = {{1, 0},  {0.5f, 0.87f},   {-0.5f, 0.87f},
                                                      {-1, 0}, {-0.5f, -0.87f}, {0.5f, -0.87f}};
    for (int i = 0; i < TRN_STONE_SIDES; i++) {
        float turn = 0.5f * either_way(random), nearness = 1.1f + 0.5f * uniform(random);
        item->sides[i][0] = nearness * (hexagon[i][0] - turn * hexagon[i][1]);
        item->sides[i][1] = nearness * (hexagon[i][1] + turn * hexagon[i][0]);
    }
}

// Gives an item at its root its size, its turn and its look.
static void shape_item(const trn_item_recipe *recipe, const float colour[3], random_stream *random, trn_item *item) {
    float size = uniform(random), lightness = either_way(random), warmth = 0.22f * recipe->variety * either_way(random);
    item->length = recipe->shortest + (recipe->longest - recipe->shortest) * size * size;
    item->width = item->length * recipe->width * (1 + 0.25f * either_way(random));
    item->thickness = item->length * recipe->thickness;
    item->base += recipe->lift * uniform(random);
    choose_direction(random, recipe->alignment, item->along);
    item->tilt[0] = recipe->in_a_tuft ? 0.8f : 0.45f * either_way(random);
    item->tilt[1] = 0.35f * either_way(random);
    if (recipe->shape == TRN_POINTED)
        item->bend = 0.25f * either_way(random) / recipe->width;
    if (recipe->shape == TRN_ANGULAR)
        choose_sides(random, item);
    if (recipe->in_a_tuft) {
        float out = item->length * (recipe->shape == TRN_POINTED ? 0.8f + 0.6f * uniform(random) : 5 * uniform(random));
        item->x += out * item->along[0];
        item->y += out * item->along[1];
    }
    // Close to 2 to the power of that, and cheaper.
    float exponent = 0.35f * recipe->variety * lightness, factor = (1 + exponent) / (1 - exponent);
    for (int i = 0; i < 3; i++)
        item->colour[i] = colour[i] * factor * (1 + warmth * (float)(1 - i));
    item->roughness = 0.93f + 0.05f * either_way(random);
}

static void strew(const trn_job *job, const trn_detail_recipe *all, const trn_item_recipe *recipe, const float own[3],
                  uint64_t key, trn_canvas *canvas) {
    float colour[3];
    apply_tint(recipe->tint, own, colour);
    trn_item root = {recipe->shape};
    for (int i = 0; i < recipe->count; i++) {
        random_stream random = {trn_hash(key, (uint64_t)i), 0};
        // Working down the canvas keeps the rows in hand in the cache.
        float row = TRN_DETAIL_SIDE * (float)i / (float)recipe->count;
        if (!recipe->in_a_tuft || i % recipe->in_a_tuft == 0)
            root.base = choose_place(all, recipe, canvas, row, &random, &root);
        trn_item item = root;
        shape_item(recipe, colour, &random, &item);
        TRN_PICK(job, trn_canvas_kernels)->draw_item(&item, canvas);
    }
}

void trn_draw_detail(const trn_job *job, const trn_detail_recipe *recipe, const float colour[3], uint64_t key,
                     trn_canvas *canvas) {
    const trn_canvas_kernels *kernels = TRN_PICK(job, trn_canvas_kernels);
    canvas->shift_x = (int)(trn_hash(key, 'x') % (TRN_DETAIL_SIDE / TRN_MAX_LANES)) * TRN_MAX_LANES;
    canvas->shift_y = (int)(trn_hash(key, 'y') % TRN_DETAIL_SIDE);
    float bed_colour[3];
    apply_tint(recipe->bed.tint, colour, bed_colour);
    kernels->lay_bed(&recipe->bed, bed_colour, (uint32_t)key, canvas);
    if (recipe->fractures[0].rows)
        kernels->fracture(recipe->fractures, (uint32_t)key, canvas);
    for (int i = 0; i < TRN_MOST_ITEM_RECIPES; i++)
        strew(job, recipe, &recipe->items[i], colour, trn_hash(key, (uint64_t)i), canvas);
    kernels->finish(&recipe->finish, canvas);
}

static void draw(const trn_job *job, const trn_material *material, bool green_down, trn_canvas *canvas) {
    const trn_detail_recipe *recipe = &trn_detail_recipes[material->kind];
    trn_draw_detail(job, recipe, material->colour, trn_key(1, material->name), canvas);
    TRN_PICK(job, trn_canvas_kernels)->encode(&recipe->finish, material, green_down, canvas);
}

trn_status trn_new_canvases(trn_job *job, int count, trn_canvas **canvases) {
    TRN_NEW(job, *canvases, count + 1);
    // The last holds the noises.
    float(*noises)[TRN_DETAIL_PIXELS] = (*canvases)[count].colour;
    make_noise(job, "broad", 150, 0.45, 2, noises[0]);
    make_noise(job, "medium", 46, 0.6, 3, noises[1]);
    make_noise(job, "fine", 7, 0.85, 2, noises[2]);
    for (int i = 0; i < count; i++) {
        (*canvases)[i].broad = noises[0];
        (*canvases)[i].medium = noises[1];
        (*canvases)[i].fine = noises[2];
    }
    return TRN_OK;
}

// Each material gets TRN_DETAIL_CHANNELS of the planes.
static trn_status draw_all(trn_job *job, const trn_material *materials, int count, bool green_down,
                           trn_planes *planes) {
    int canvas_count = (int)trn_min(trn_min(job->threads, MOST_CANVASES), count);
    trn_canvas *canvases;
    TRN_TRY(trn_new_canvases(job, canvas_count, &canvases));
    for (int first = 0; first < count; first += canvas_count) {
        int drawn = (int)trn_min(canvas_count, count - first);
        void *codes[MOST_CANVASES * TRN_DETAIL_CHANNELS];
        TRN_TRY(trn_check_cancelled(job));
#pragma omp parallel for num_threads(job->threads)
        for (int i = 0; i < drawn; i++)
            draw(job, &materials[first + i], green_down, &canvases[i]);
        for (int i = 0; i < drawn * TRN_DETAIL_CHANNELS; i++)
            codes[i] = canvases[i / TRN_DETAIL_CHANNELS].codes[i % TRN_DETAIL_CHANNELS];
        TRN_TRY(trn_write_planes(job, planes, first * TRN_DETAIL_CHANNELS, drawn * TRN_DETAIL_CHANNELS,
                                 (trn_rect){0, 0, TRN_DETAIL_SIDE, TRN_DETAIL_SIDE}, codes));
    }
    trn_free(job, canvases);
    return TRN_OK;
}

static trn_status add_pictures(trn_job *job, trn_source *source, trn_scene *scene, trn_detail *detail) {
    const struct {
        const char *name;
        int first, count, *index;
    } pictures[] = {{"albedo", TRN_DETAIL_ALBEDO, 3, &detail->albedo_image},
                    {"normal", TRN_DETAIL_NORMAL, 3, &detail->normal_image},
                    {"roughness", TRN_DETAIL_ROUGHNESS, 1, &detail->roughness_image},
                    {"height", TRN_DETAIL_HEIGHT, 1, &detail->height_image}};
    for (int i = 0; i < TRN_COUNT(pictures); i++) {
        trn_image image = {trn_format(job, "detail_%s_%s", detail->name, pictures[i].name), .extension = "png",
                           .is_srgb = i == 0, .repeats = true};
        TRN_TRY(image.name ? TRN_OK : TRN_FAILED);
        TRN_TRY(trn_take_channels(job, source, pictures[i].first, pictures[i].count, &image.pixels));
        TRN_TRY(trn_add_image(job, scene, image, pictures[i].index));
    }
    return TRN_OK;
}

trn_status trn_add_details(trn_job *job, const trn_material *materials, int count, trn_scene *scene) {
    trn_header header = trn_texture_header(TRN_DETAIL_SIDE, TRN_DETAIL_SIDE, TRN_DETAIL_CHANNELS);
    trn_planes *planes;
    TRN_TRY(trn_new_planes(job, &header, count * TRN_DETAIL_CHANNELS, &planes));
    TRN_TRY(draw_all(job, materials, count, scene->green_down, planes));
    TRN_NEW(job, scene->details, count);
    scene->detail_count = count;
    for (int i = 0; i < count; i++) {
        const trn_material *own = &materials[i];
        trn_source *source;
        scene->details[i] = (trn_detail){own->name,
                                         trn_detail_recipes[own->kind].metres,
                                         {own->colour[0], own->colour[1], own->colour[2]},
                                         own->roughness};
        TRN_TRY(trn_source_of_planes(job, planes, i * TRN_DETAIL_CHANNELS, &header, &source));
        TRN_TRY(add_pictures(job, source, scene, &scene->details[i]));
    }
    return TRN_OK;
}
