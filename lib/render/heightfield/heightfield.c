// Bakes a terrain into mipmapped planes of height, colour, normal and material shares, 32 bits a cell each.
// heightfield.h gives their layouts.
#include "render/heightfield/heightfield.h"

#include "materials/ground.h"
#include "render/heightfield/inland.h"
#include "render/maps/overlay.h"

#include <string.h>

typedef struct {
    trn_heightfield *scene;
    trn_surface surface;
    const trn_colouring *colouring;
    float exaggeration;
    bool has_close_ups;
    int textured[TRN_MOST_TEXTURES]; // materials
    int water;                       // the layer, or -1
    trn_raster cells;
    trn_field heights;
    trn_scratch patches;
} builder;

double trn_heightfield_bytes(const trn_header *header) {
    return (double)header->width * (double)header->height *
           (22 + 4 * (trn_find_layer(header, "burn") >= 0) + header->layer_count * (double)trn_sample_size(header));
}

static trn_status allocate_planes(trn_job *job, const trn_header *header, trn_heightfield *scene) {
    int64_t total = 0, width = header->width, height = header->height;
    for (int level = 0; level < TRN_MIP_LEVELS; level++, width = (width + 1) / 2, height = (height + 1) / 2) {
        // A spare column and row let interpolation read past the last.
        int64_t stride = trn_round_up(width + 1, 32) + 16;
        scene->mips[level] = (trn_mip){(int32_t)width, (int32_t)height, (int32_t)stride, (int32_t)total};
        total += stride * (height + 1);
    }
    if (total > INT32_MAX)
        return trn_fail(job, "the terrain has too many cells to draw at full detail; draw a part of it with %s",
                        trn_option(job, "window").text);
    TRN_NEW(job, scene->heights, total);
    TRN_NEW(job, scene->colours, total);
    TRN_NEW(job, scene->normals, total);
    TRN_NEW(job, scene->kinds, total);
    if (scene->textures.count)
        TRN_NEW(job, scene->textured, total);
    return TRN_OK;
}

// Widens `extremes` by a layer's values in some rows of the cells. Returns how many are void.
static int64_t add_extremes(const trn_job *job, const builder *work, int layer, trn_rect band, float extremes[2]) {
    float low = extremes[0], high = extremes[1];
    int64_t voids = 0;
#pragma omp parallel for num_threads(job->threads) reduction(min : low) reduction(max : high) reduction(+ : voids)
    for (int64_t y = band.y; y < band.y + band.h; y++) {
        if (trn_is_cancelled(job))
            continue;
        float *row = trn_scratch_mine(&work->patches), found[2] = {low, high};
        trn_decode(job, trn_coding_of(&work->surface.header, layer), trn_raster_at(&work->cells, layer, 0, y), band.w,
                   row);
        voids += trn_extremes(job, row, band.w, found);
        low = found[0];
        high = found[1];
    }
    extremes[0] = low + 0.0f;
    extremes[1] = high + 0.0f;
    return voids;
}

static void find_range(const trn_job *job, const builder *work, trn_colouring *colouring) {
    float extremes[2] = {INFINITY, -INFINITY};
    add_extremes(job, work, colouring->layers[0], work->cells.rect, extremes);
    float low = extremes[0] <= extremes[1] ? extremes[0] : 0;
    colouring->low = low;
    colouring->high = extremes[1] > low ? extremes[1] : low + trn_maxf(1, fabsf(low));
}

static void apply_false_colour(const trn_job *job, const builder *work, trn_surface_patch *patch, int at, int64_t y) {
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

static void prefetch_planes(const trn_heightfield *scene, trn_rect columns, int64_t y) {
    const void *planes[] = {scene->heights, scene->colours, scene->normals, scene->kinds};
    for (int i = 0; i < TRN_COUNT(planes) && y < scene->mips[0].height; i++)
        trn_prefetch((const uint32_t *)planes[i] + y * scene->mips[0].stride + columns.x, 4 * columns.w);
}

static trn_status build_band(trn_job *job, builder *work, trn_rect band) {
    TRN_TRY(trn_surface_prepare(job, &work->surface, &work->cells, band, &work->heights));
#pragma omp parallel for num_threads(job->threads) schedule(dynamic, 32)
    for (int64_t i = 0; i < trn_rect_cells(trn_surface_patches(&work->surface, band)); i++) {
        if (trn_is_cancelled(job))
            continue;
        trn_surface_patch *patch = trn_my_patch(&work->surface, &work->patches);
        trn_surface_work(job, &work->surface, &work->cells, &work->heights, band, i, true, patch);
        for (int row = 0, at = patch->first; row < patch->rect.h; row++, at += TRN_PATCH_W) {
            if (work->scene->false_colour)
                apply_false_colour(job, work, patch, at, patch->rect.y + row);
            float depths[TRN_PATCH_W];
            bool has_water = work->water >= 0 && !patch->is_deep;
            prefetch_planes(work->scene, patch->rect, patch->rect.y + row + TRN_PATCH_H);
            if (has_water)
                trn_decode(job, trn_coding_of(&work->surface.header, work->water),
                           trn_raster_at(&work->cells, work->water, patch->rect.x, patch->rect.y + row), patch->rect.w,
                           depths);
            TRN_PICK(job, trn_heightfield_kernels)
                ->pack(&(trn_surface_row){patch, at, patch->rect.w,
                                          (patch->rect.y + row) * work->scene->mips[0].stride + patch->rect.x,
                                          has_water ? depths : NULL, &work->surface.materials, work->textured,
                                          work->exaggeration},
                       work->scene);
        }
    }
    return TRN_OK;
}

static trn_status find_textured(trn_job *job, builder *work) {
    const trn_materials *materials = &work->surface.materials;
    const trn_textures *textures = &work->scene->textures;
    for (int i = 0; i < textures->count; i++)
        if ((work->textured[i] = trn_find_material(materials, textures->items[i].material)) < 0)
            return trn_misuse(job, "texture: there is no material '%s'; the terrain has %s",
                              textures->items[i].material, trn_material_names(job, materials));
    return TRN_OK;
}

static void set_bedding(const trn_surface *surface, float exaggeration, trn_heightfield *scene) {
    const trn_place *place = &surface->header.place;
    scene->bedding = surface->patterns.bedding;
    scene->bedding.per_metre /= exaggeration;
    scene->bed_origin = trn_bed_origin(&scene->bedding, ((double)surface->world_x + 0.5) * place->cell_x,
                                       ((double)surface->world_y + 0.5) * place->cell_y);
    scene->bed_contrast = trn_bed_contrast(&surface->materials);
}

// A camera that frames a large map by itself never sees a cell from near by.
static bool may_show_close_ups(const trn_header *header, const trn_render_params *params) {
    enum { SMALL_MAP_CELLS = 1200 * 1200 };
    bool is_placed = params->view.position.given || params->motion.timeline || params->motion.keys.count;
    return header->width * header->height <= SMALL_MAP_CELLS || (is_placed && params->picture.kind == TRN_VIEW);
}

double trn_close_up_bytes(const trn_header *header, const trn_render_params *params) {
    double per_cell = trn_find_layer(header, "water") >= 0 ? 16 : 4;
    return may_show_close_ups(header, params) ? per_cell * (double)header->width * (double)header->height : 0;
}

static void note_materials(const trn_materials *materials, trn_heightfield *scene) {
    for (int i = materials->material_count; i-- > 0;)
        scene->kind_materials[materials->items[i].kind] = materials->items[i];
}

// Streets belong to the material of rock, but must lie flat.
static void pave_streets(const trn_job *job, const builder *work, int streets) {
    const trn_heightfield *scene = work->scene;
    const uint32_t rough = 0xffU << trn_structure_shift(TRN_ROCKY) | 0xfU << trn_structure_shift(TRN_STONY);
    const uint32_t road = ((1U << TRN_COVER_BITS) - (1U << TRN_KIND_BITS)) | TRN_GROUND_ROAD;
#pragma omp parallel for num_threads(job->threads)
    for (int64_t y = 0; y < work->cells.rect.h; y++) {
        if (trn_is_cancelled(job))
            continue;
        float *row = trn_scratch_mine(&work->patches);
        trn_decode(job, trn_coding_of(&work->surface.header, streets), trn_raster_at(&work->cells, streets, 0, y),
                   work->cells.rect.w, row);
        for (int64_t x = 0, at = y * scene->mips[0].stride; x < work->cells.rect.w; x++, at++) {
            scene->kinds[at] &= row[x] > 0.05f ? ~rough : ~0U;
            scene->covers[at] = row[x] > 0.36f ? road : scene->covers[at];
        }
    }
}

static trn_status prepare_close_ups(trn_job *job, const trn_header *header, const builder *work) {
    int streets = trn_find_layer(header, "streets");
    if (streets >= 0)
        pave_streets(job, work, streets);
    return trn_add_inland_water(job, header, &work->cells, work->scene);
}

// The layers that are read besides those of the materials.
static trn_layer_set further_layers(const trn_header *header, const builder *work) {
    static const char *const NAMES[] = {"burn", "arrival", "flame", "lake", "streets"};
    trn_layer_set layers = trn_only(work->water);
    for (int i = 0; i < TRN_COUNT(work->colouring->layers); i++)
        layers |= trn_only(work->colouring->layers[i]);
    // The last two serve only close-ups.
    for (int i = 0; i < TRN_COUNT(NAMES) - (work->has_close_ups ? 0 : 2); i++)
        layers |= trn_only(trn_find_layer(header, NAMES[i]));
    return layers;
}

static trn_status lower_voids(trn_job *job, const trn_heightfield *scene) {
    const trn_mip *mip = &scene->mips[0];
#pragma omp parallel for num_threads(job->threads)
    for (int64_t y = 0; y < mip->height; y++) {
        float *row = scene->heights + y * mip->stride;
        for (int64_t x = trn_is_cancelled(job) ? mip->width : 0; x < mip->width; x++)
            row[x] = isnan(row[x]) ? scene->lowest : row[x];
    }
    return trn_check_cancelled(job);
}

// Its rows are padded. Were they a power of two apart, those of a patch would evict each other from the cache.
static trn_status open_window(trn_job *job, const trn_header *header, trn_layer_set layers, int64_t rows,
                              trn_sliding_window *window) {
    window->capacity = trn_min(rows, header->height);
    trn_rect padded = {0, 0, trn_round_up(header->width, 256) + 160, window->capacity};
    TRN_TRY(trn_raster_new(job, header, padded, layers, &window->cells));
    window->cells.rect = (trn_rect){0, 0, header->width, 0};
    return TRN_OK;
}

// Only a window of the cells is held, unless a later step needs them all.
static trn_status build_bands(trn_job *job, trn_source *terrain, trn_colouring *colouring, builder *work) {
    enum { ROWS = 2 * TRN_BAND_ROWS };
    const trn_header *header = &terrain->header;
    const trn_rect all = trn_bounds(header);
    const trn_layer_set layers = trn_surface_layers(&work->surface) | further_layers(header, work);
    trn_heightfield *scene = work->scene;
    bool keeps_all = work->has_close_ups || scene->false_colour || trn_find_layer(header, "burn") >= 0;
    // Bands end so far short of whole blocks of the file, which are then read just once.
    const int64_t margin = keeps_all ? 0 : trn_round_up(trn_max(work->surface.margin, TRN_WIDEST_BANK), TRN_PATCH_H);
    trn_sliding_window window = {0};
    float extremes[2] = {INFINITY, -INFINITY};
    int64_t voids = 0;
    TRN_TRY(keeps_all ? trn_load(job, terrain, all, layers, &work->cells)
                      : open_window(job, header, layers, ROWS + 2 * margin, &window));
    if (scene->false_colour && isnan(colouring->low))
        find_range(job, work, colouring);
    for (int64_t y = -margin; y < all.h; y += ROWS) {
        trn_rect band = trn_rect_overlap((trn_rect){0, y, all.w, ROWS}, all);
        if (!keeps_all) {
            TRN_TRY(trn_slide(job, &window, terrain, trn_rect_overlap(trn_rect_grow(band, margin), all), layers));
            work->cells = window.cells;
        }
        voids += add_extremes(job, work, 0, band, extremes);
        TRN_TRY(build_band(job, work, band));
        TRN_TRY(trn_progress(job, "preparing", (double)(band.y + band.h) / (double)all.h));
    }
    if (extremes[0] > extremes[1])
        extremes[0] = extremes[1] = 0;
    bool has_sea = extremes[0] < trn_sea_level(header) && !scene->false_colour;
    scene->lowest = extremes[0] * work->exaggeration;
    scene->highest = extremes[1] * work->exaggeration;
    scene->sea = has_sea ? trn_sea_level(header) * work->exaggeration : -INFINITY;
    return voids ? lower_voids(job, scene) : TRN_OK;
}

trn_status trn_build_heightfield(trn_job *job, trn_source *terrain, const trn_surface_params *surface,
                                 const trn_render_params *params, trn_colouring *colouring, trn_heightfield *scene) {
    const trn_header *header = &terrain->header;
    const float exaggeration = (float)params->picture.exaggeration;
    builder *work;
    // The scar is drawn over the ground as it was, so that any moment of the fire can be shown.
    trn_surface_params unburnt = *surface;
    unburnt.materials.without_scars = true;
    TRN_TRY(trn_reserve(job, trn_heightfield_bytes(header) + trn_close_up_bytes(header, params)));
    TRN_NEW(job, work, 1);
    *work = (builder){.scene = scene,
                      .colouring = colouring,
                      .exaggeration = exaggeration,
                      .has_close_ups = !colouring->count && may_show_close_ups(header, params),
                      .water = !colouring->count ? trn_find_layer(header, "water") : -1};
    *scene = (trn_heightfield){(float)header->place.cell_x, (float)header->place.cell_y,
                               .false_colour = colouring->count > 0};
    TRN_TRY(trn_surface_begin(job, &terrain, &unburnt,
                              scene->false_colour ? TRN_SURFACE_OCCLUSION : TRN_SURFACE_MATERIALS, &work->surface));
    work->surface.is_for_picture = true;
    TRN_TRY(scene->false_colour ? TRN_OK : trn_load_textures(job, &params->look.textures, &scene->textures));
    TRN_TRY(find_textured(job, work));
    set_bedding(&work->surface, exaggeration, scene);
    note_materials(&work->surface.materials, scene);
    TRN_TRY(trn_reserve_patches(job, &work->surface, &work->patches));
    TRN_TRY(trn_scratch_reserve(job, &work->patches, header->width));
    TRN_TRY(allocate_planes(job, header, scene));
    if (work->has_close_ups)
        TRN_NEW(job, scene->covers, scene->mips[1].first);
    TRN_TRY(build_bands(job, terrain, colouring, work));
    TRN_TRY(scene->false_colour ? TRN_OK : trn_add_scars(job, header, &work->cells, scene));
    TRN_TRY(work->has_close_ups ? prepare_close_ups(job, header, work) : TRN_OK);
    trn_raster_free(job, &work->cells);
    trn_field_free(job, &work->heights);
    TRN_TRY(trn_deepen_level_sea(job, exaggeration, scene));
    return trn_build_relief(job, params->view.surround, scene);
}

trn_status trn_build_mips(trn_job *job, const trn_heightfield *scene, bool only_shadows) {
    void *planes[] = {scene->normals,  scene->heights,  scene->colours, scene->kinds,
                      scene->textured, scene->arrivals, scene->scars};
    for (int level = 1; level < TRN_MIP_LEVELS; level++) {
        const trn_mip *fine = &scene->mips[level - 1];
        // An odd side's last cell is paired with itself.
        for (int i = 0; i < (only_shadows ? 1 : TRN_COUNT(planes)); i++)
            for (int64_t y = 0, at = fine->first + fine->width; planes[i] && y < fine->height; y++, at += fine->stride)
                memcpy((char *)planes[i] + 4 * at, (char *)planes[i] + 4 * (at - 1), 4);
#pragma omp parallel for num_threads(job->threads)
        for (int32_t y = 0; y < scene->mips[level].height; y++)
            if (!trn_is_cancelled(job))
                TRN_PICK(job, trn_heightfield_kernels)->halve(scene, level, y, only_shadows);
    }
    return trn_check_cancelled(job);
}
