// Prepares the analysis of the ground in surface.simd.c: its keys, the offsets at which horizons are sampled, and the
// heights around each patch. Patches are aligned to the world, so that every window gives the same values.
#include "materials/surface.h"

#include <stddef.h>

#include "core/random.h"
#include "core/spool.h"
#include "materials/ground.h"
#include "materials/shore.h"

// Rows that count as so much closer let the noise interpolate octaves down to a wavelength of 18 rows.
static const double PICTURE_ROW_STEP = 0.27;

#define AT(field) offsetof(trn_surface_params, field)

const trn_param trn_surface_param_table[] = {
    {"material", TRN_LIST, AT(materials.rules), "", NULL,
     "a rule that says where a material lies, such as rock #777777 slope>35~10, or moss #4a6030 where moisture > 0.7; "
     "later rules cover earlier ones, and giving any replaces the built-in ground",
     .choices = "NAME #RRGGBB TEST..."},
    {"material.add", TRN_LIST, AT(materials.added), "", NULL,
     "a rule of the same form, which paints over the built-in ground and does not replace it",
     .choices = "NAME #RRGGBB TEST..."},
    {"material.change", TRN_LIST, AT(materials.changes), "", NULL,
     "another colour, kind or roughness for a material, which stays where it lies, such as rock #b56d45",
     .choices = "NAME #RRGGBB"},
    {"palette", TRN_PATH, AT(palette_path), "", NULL,
     "a photograph of a landscape, whose colours of plants, rock and soil the materials take"},
    {"splat", TRN_CHOICE, AT(splat), "auto", NULL,
     "which materials get weights; broad counts scree as rock, gravel and litter as dirt, and scrub and marsh as "
     "grass, "
     "and fine keeps them apart; auto is broad, except for godot, usd and textures, or if you name one of those "
     "weights",
     .choices = "auto|broad|fine"},
    {"ao.reach", TRN_REAL, AT(ao_reach), "200", "m",
     "how far ambient occlusion looks for ground that hides the sky; larger darkens wider valleys, and it is kept "
     "within 4 to 256 cells",
     0.01, 1e6},
    {"snow.sun_from", TRN_REAL, AT(sun_from), "180", "degrees",
     "the compass direction of the sun that melts snow; slopes that face it have a higher snow line", 0, 360},
    {"snow.wind_from", TRN_REAL, AT(drift_from), "270", "degrees",
     "the compass direction of the wind that drifts snow; slopes that face away from it hold more", 0, 360},
    {"normal.green", TRN_CHOICE, AT(green), "auto", NULL,
     "which way green points in a normal map: up is north, for OpenGL, Unity, Godot and Blender, and down is south, "
     "for Unreal; auto is up except in an export for Unreal",
     .choices = "auto|up|down"},
    {"normal.strength", TRN_REAL, AT(normal_strength), "1", NULL,
     "how strong the normal map is; 2 makes slopes look twice as steep", 0, 1000},
    {"normal.invert", TRN_FLAG, AT(invert), "no", NULL, "turn bumps into dents in the normal map"},
    {0},
};

const trn_param trn_wind_param_table[] = {
    {"wind", TRN_REAL, AT(wind), "auto", "m/s",
     "the speed for the layer wind, 10 m above open, level ground; auto is 6", 0, 100, .flags = TRN_MAY_BE_AUTO},
    {0},
};

const trn_param trn_wind_from_param_table[] = {
    {"wind_from", TRN_REAL, AT(wind_from), "auto", "degrees",
     "the compass direction that the wind comes from, for the layers wind and rainfall; auto is 270, from the west", 0,
     360, .flags = TRN_MAY_BE_AUTO},
    {0},
};

static trn_cell_offset offset_toward(const trn_place *place, double angle, double metres) {
    double right = floor(metres * trn_cos(angle) / place->cell_x + 0.5),
           down = floor(metres * trn_sin(angle) / place->cell_y + 0.5);
    double east = right * place->cell_x, south = down * place->cell_y;
    return (trn_cell_offset){(int32_t)right, (int32_t)down,
                             (float)(1 / fmax(sqrt(east * east + south * south), fmin(place->cell_x, place->cell_y)))};
}

// The pairs of a ring lie at other distances too, so that a sharp edge leaves no outline.
static void choose_rings(trn_surface *surface) {
    static const double METRES[2] = {24, 130}, LEAST_CELLS[2] = {1.9, 5}, SHARES[TRN_RING_PAIRS] = {1, 0.6, 0.85, 0.7};
    const trn_place *place = &surface->header.place;
    double cell = fmin(place->cell_x, place->cell_y);
    for (int ring = 0; ring < 2; ring++) {
        double reach = cell * trn_clampd(METRES[ring] / cell, LEAST_CELLS[ring], (double)surface->margin - 0.5);
        for (int pair = 0; pair < TRN_RING_PAIRS; pair++)
            surface->rings[ring][pair] =
                offset_toward(place, 180.0 * (pair + 0.35 * ring) / TRN_RING_PAIRS, SHARES[pair] * reach);
    }
}

// Each direction takes its steps at other distances, so that no ring shows around a peak.
static void choose_horizon_samples(trn_surface *surface, double reach) {
    const trn_place *place = &surface->header.place;
    double cell = fmin(place->cell_x, place->cell_y), cells = trn_clampd(reach / cell, 4, 256);
    for (int direction = 0; direction < TRN_AO_DIRECTIONS; direction++) {
        for (int step = 0; step < TRN_AO_STEPS; step++) {
            double metres =
                1.3 * cell *
                trn_pow(cells / 1.3,
                        (step + (direction * 3 % TRN_AO_DIRECTIONS + 1.0) / TRN_AO_DIRECTIONS) / TRN_AO_STEPS);
            double angle = 360.0 * (direction + 0.5 + 0.3 * (step % 3 - 1)) / TRN_AO_DIRECTIONS;
            surface->horizon[direction][step] = offset_toward(place, angle, metres);
        }
    }
}

int64_t trn_surface_margin(const trn_header *header, const trn_surface_params *params, trn_surface_stage stage) {
    if (stage == TRN_SURFACE_SHAPE)
        return 1;
    double cells = trn_clampd(params->ao_reach / fmin(header->place.cell_x, header->place.cell_y), 4, 256);
    return trn_max((int64_t)ceil(cells) + 1, stage == TRN_SURFACE_MATERIALS ? trn_local_climate_margin(header) : 0);
}

void trn_surface_add_climate(trn_surface *surface, const trn_surface_params *params) {
    surface->has_climate = true;
    surface->margin = trn_max(surface->margin, trn_local_climate_margin(&surface->header));
    trn_begin_local_climate(&surface->header, params->sun_from, &surface->climate);
}

void trn_surface_set_spacing(trn_surface *surface, double metres) {
    trn_make_patterns(&surface->header, metres, &surface->patterns);
}

static trn_status compile_expressions(trn_job *job, trn_source **terrain, const trn_surface_params *params,
                                      trn_surface *surface) {
    const trn_materials *materials = &surface->materials;
    TRN_TRY(trn_make_seekable(job, terrain));
    TRN_TRY(params->open_expressions(job, *terrain, params, &surface->expressions));
    for (const trn_rule *rule = materials->rules; rule < materials->rules + materials->rule_count; rule++) {
        trn_status status =
            rule->expression ? surface->expressions->add(job, surface->expressions, rule->expression) : TRN_OK;
        if (status != TRN_OK) {
            trn_prefix_error(job, "material '%.100s'", rule->text);
            return status;
        }
    }
    return TRN_OK;
}

trn_status trn_surface_begin(trn_job *job, trn_source **terrain, const trn_surface_params *params,
                             trn_surface_stage stage, trn_surface *surface) {
    const trn_header *header = &(*terrain)->header;
    *surface =
        (trn_surface){.stage = stage,
                      .snowpack = stage >= TRN_SURFACE_SNOW ? trn_find_layer(header, "snowpack") : -1,
                      .header = *header,
                      .water = -1,
                      .trait_count = TRN_TRAIT_COUNT,
                      .margin = trn_surface_margin(header, params, stage),
                      .sea = trn_sea_level(header),
                      .snowline = (float)header->biome.snowline,
                      .snow_band = (float)trn_clampd(0.6 * (header->biome.snowline - header->biome.treeline), 10, 400),
                      .to_sun = {(float)trn_sin(params->sun_from), (float)-trn_cos(params->sun_from)},
                      .to_wind = {(float)trn_sin(params->drift_from), (float)-trn_cos(params->drift_from)}};
    trn_place_in_world(&header->place, &surface->world_x, &surface->world_y);
    choose_horizon_samples(surface, params->ao_reach);
    double cell = fmax(header->place.cell_x, header->place.cell_y);
    surface->noise = trn_make_fractal(&(trn_fractal_params){TRN_SIMPLEX, fmax(700, 8 * cell), 3.1, 0.72, 0,
                                                            fmax(cell, 0.25), .key = trn_key(1, "materials")});
    if (stage != TRN_SURFACE_MATERIALS)
        return TRN_OK;
    trn_surface_add_climate(surface, params);
    const trn_materials *materials = &surface->materials;
    TRN_TRY(trn_make_materials(job, &params->materials, header, &surface->materials));
    for (const trn_rule *rule = materials->rules; rule < materials->rules + materials->rule_count; rule++)
        for (int i = 0; i < rule->term_count; i++)
            surface->has_aspect |= rule->terms[i].trait == TRN_ASPECT;
    surface->trait_count += materials->layer_count + materials->expression_count;
    surface->water = materials->ground ? trn_find_layer(header, "water") : -1;
    surface->skips_deep_sea = true;
    choose_rings(surface);
    trn_surface_set_spacing(surface, cell);
    return materials->expression_count ? compile_expressions(job, terrain, params, surface) : TRN_OK;
}

trn_layer_set trn_surface_layers(const trn_surface *surface) {
    trn_layer_set layers = trn_only(0) | trn_only(surface->snowpack) | surface->climate.layers;
    for (int i = 0; i < surface->materials.layer_count; i++)
        layers |= trn_only(surface->materials.layers[i]);
    return layers;
}

trn_status trn_reserve_patches(trn_job *job, const trn_surface *surface, trn_scratch *patches) {
    int64_t rows = surface->trait_count + surface->materials.material_count;
    return trn_scratch_reserve(job, patches,
                               (int64_t)(sizeof(trn_surface_patch) / sizeof(float)) +
                                   rows * (int64_t)(sizeof(trn_patch_plane) / sizeof(float)));
}

trn_surface_patch *trn_my_patch(const trn_surface *surface, const trn_scratch *patches) {
    trn_surface_patch *patch = (void *)trn_scratch_mine(patches);
    patch->traits = (void *)(patch + 1);
    patch->east = patch->traits[TRN_RISE_EAST];
    patch->south = patch->traits[TRN_RISE_SOUTH];
    patch->weights = patch->traits + surface->trait_count;
    return patch;
}

trn_status trn_surface_prepare(trn_job *job, const trn_surface *surface, const trn_raster *cells, trn_rect rect,
                               trn_field *heights) {
    trn_rect wanted = trn_rect_grow((trn_rect){rect.x - TRN_PATCH_W, rect.y, rect.w + 2 * (int64_t)TRN_PATCH_W, rect.h},
                                    surface->margin);
    wanted.w = trn_round_up(wanted.w, 32) + 16;
    if (trn_rect_cells(wanted) > trn_rect_cells(heights->rect)) {
        trn_field_free(job, heights);
        TRN_TRY(trn_field_new(job, wanted, heights));
    }
    heights->rect = wanted;
    trn_rect have = trn_rect_overlap(wanted, cells->rect);
    for (int64_t y = wanted.y; y < wanted.y + wanted.h; y++) {
        float *row = trn_field_at(heights, wanted.x, y);
        bool inside = y >= have.y && y < have.y + have.h;
        trn_fill_void(row, inside ? have.x - wanted.x : wanted.w);
        if (inside)
            trn_fill_void(row + have.x + have.w - wanted.x, wanted.x + wanted.w - have.x - have.w);
    }
    trn_field_decode(job, &surface->header, cells, 0, heights);
    return surface->expressions ? surface->expressions->prepare(job, surface->expressions, rect) : TRN_OK;
}

trn_rect trn_surface_patches(const trn_surface *surface, trn_rect rect) {
    return trn_rect_blocks(trn_rect_move(rect, surface->world_x, surface->world_y), TRN_PATCH_W, TRN_PATCH_H);
}

static void read_trait(const trn_job *job, const trn_surface *surface, const trn_raster *cells, int layer, int trait,
                       trn_surface_patch *patch) {
    trn_rect part = patch->rect;
    for (int64_t y = 0; y < part.h; y++)
        trn_decode(job, trn_coding_of(&surface->header, layer), trn_raster_at(cells, layer, part.x, part.y + y), part.w,
                   patch->traits[trait] + patch->first + y * TRN_PATCH_W);
}

// Going down a column of patches, each finds most of its horizon in the cache. Gives all the cells of the patch.
static trn_rect choose_patch(const trn_surface *surface, trn_rect rect, int64_t index, trn_surface_patch *patch) {
    trn_rect patches = trn_surface_patches(surface, rect);
    trn_rect world =
        trn_rect_block(patches, index % patches.h * patches.w + index / patches.h, TRN_PATCH_W, TRN_PATCH_H);
    trn_rect whole = trn_rect_move(world, -surface->world_x, -surface->world_y);
    patch->rect = trn_rect_overlap(whole, rect);
    patch->first = (int)((patch->rect.y - whole.y) * TRN_PATCH_W + patch->rect.x - whole.x);
    patch->is_deep = false;
    return whole;
}

// The processor does not foresee a walk down a column, so it is told of the cells that come next, whose banks
// reach a patch farther.
static void prefetch_below(const trn_surface *surface, const trn_raster *cells, trn_rect whole) {
    trn_rect next = {whole.x - TRN_WIDEST_BANK, whole.y + TRN_PATCH_H + TRN_WIDEST_BANK, TRN_BANK_W, TRN_PATCH_H};
    trn_layer_set layers = trn_surface_layers(surface);
    next = trn_rect_overlap(next, cells->rect);
    for (int layer = 1; layer < surface->header.layer_count; layer++)
        for (int64_t y = next.y; y < next.y + next.h && (layers & trn_only(layer)); y++)
            trn_prefetch(trn_raster_at(cells, layer, next.x, y), next.w * (int64_t)cells->sample_size);
}

// The same for the heights that come within `reach` cells of the next patch.
static void prefetch_heights(const trn_field *heights, trn_rect whole, int64_t reach) {
    trn_rect next = {whole.x - reach, whole.y + TRN_PATCH_H + reach, TRN_PATCH_W + 2 * reach, TRN_PATCH_H};
    next = trn_rect_overlap(next, heights->rect);
    for (int64_t y = next.y; y < next.y + next.h; y++)
        trn_prefetch(trn_field_at(heights, next.x, y), next.w * (int64_t)sizeof(float));
}

static void find_shape(const trn_job *job, const trn_surface *surface, trn_surface_stage stage,
                       const trn_field *heights, trn_rect whole, trn_surface_patch *patch) {
    int top = patch->first / TRN_PATCH_W;
    prefetch_heights(heights, whole, patch->is_deep ? 1 : surface->margin);
    TRN_PICK(job, trn_surface_kernels)
        ->work(surface, stage, trn_field_at(heights, whole.x, patch->rect.y), heights->rect.w, top,
               top + (int)patch->rect.h, patch);
}

void trn_find_traits(const trn_job *job, const trn_surface *surface, const trn_raster *cells, const trn_field *heights,
                     trn_rect rect, int64_t index, trn_surface_patch *patch) {
    trn_rect whole = choose_patch(surface, rect, index, patch), part = patch->rect,
             world = trn_rect_move(whole, surface->world_x, surface->world_y);
    prefetch_below(surface, cells, whole);
    if (surface->stage >= TRN_SURFACE_SNOW || surface->has_climate)
        trn_place_patch(&patch->positions, world.x, world.y, surface->header.place.cell_x,
                        surface->header.place.cell_y);
    if (surface->is_for_picture)
        patch->positions.row_step *= PICTURE_ROW_STEP;
    if (surface->stage >= TRN_SURFACE_SNOW)
        TRN_PICK(job, trn_noise_kernels)->sum(&surface->noise, &patch->positions, patch->traits[TRN_NOISE]);
    for (int i = 0; i < surface->materials.layer_count; i++)
        read_trait(job, surface, cells, surface->materials.layers[i], TRN_TRAIT_COUNT + i, patch);
    if (surface->expressions)
        surface->expressions->evaluate(job, surface->expressions, world, part,
                                       patch->traits + TRN_TRAIT_COUNT + surface->materials.layer_count);
    if (surface->snowpack >= 0)
        read_trait(job, surface, cells, surface->snowpack, TRN_SNOW, patch);
    find_shape(job, surface, surface->stage, heights, whole, patch);
    if (surface->has_climate)
        trn_find_local_climate(job, &surface->climate, cells, heights, &patch->positions, whole, part,
                               patch->traits[TRN_TEMPERATURE], patch->traits[TRN_MOISTURE]);
    if (surface->water >= 0)
        trn_find_shore(job, &surface->header, cells, surface->water, part, patch->traits[TRN_SHORE] + patch->first);
}

// Whether so many rows of a patch hold nothing but voids and the built-in floor of the deep sea.
static bool is_deep_sea(const trn_job *job, const trn_surface *surface, const float *heights, int64_t stride,
                        int rows) {
    return surface->materials.ground && !surface->materials.rule_count &&
           !TRN_PICK(job, trn_surface_kernels)->rises_above(heights, stride, rows, surface->sea - TRN_DEEP_SEA);
}

void trn_blend_materials(const trn_job *job, const trn_surface *surface, int top, int bottom, bool weights,
                         trn_surface_patch *patch) {
    trn_patch_patterns placed;
    bool is_deep =
        is_deep_sea(job, surface, patch->traits[TRN_HEIGHT] + (ptrdiff_t)top * TRN_PATCH_W, TRN_PATCH_W, bottom - top);
    if (!is_deep)
        trn_place_patterns(job, &surface->patterns, &patch->positions, &placed);
    TRN_PICK(job, trn_blend_kernels)->blend(surface, is_deep ? NULL : &placed, top, bottom, weights, patch);
}

void trn_surface_work(const trn_job *job, const trn_surface *surface, const trn_raster *cells, const trn_field *heights,
                      trn_rect rect, int64_t index, bool weights, trn_surface_patch *patch) {
    trn_rect whole = choose_patch(surface, rect, index, patch);
    int top = patch->first / TRN_PATCH_W, rows = (int)patch->rect.h;
    patch->is_deep = surface->skips_deep_sea &&
                     is_deep_sea(job, surface, trn_field_at(heights, whole.x, patch->rect.y), heights->rect.w, rows);
    if (patch->is_deep)
        find_shape(job, surface, TRN_SURFACE_OCCLUSION, heights, whole, patch);
    else
        trn_find_traits(job, surface, cells, heights, rect, index, patch);
    if (surface->stage == TRN_SURFACE_MATERIALS)
        trn_blend_materials(job, surface, top, top + rows, weights, patch);
}

// Rounding the running total leaves no remainder to hand out, since it ends far nearer to 1 than a step.
void trn_round_patch_weights(const trn_surface *surface, int top, trn_surface_patch *patch) {
    float totals[TRN_PATCH] = {0}, given[TRN_PATCH] = {0}, whole = (float)top;
    for (int material = 0; material < surface->materials.material_count; material++) {
        float *weights = patch->weights[material];
        for (int at = 0; at < TRN_PATCH; at++) {
            if (isnan(weights[at]))
                continue;
            totals[at] += weights[at];
            float due = (float)(int)(trn_minf(trn_maxf(totals[at], 0), 1) * whole + 0.5f);
            weights[at] = (due - given[at]) / whole;
            given[at] = due;
        }
    }
}
