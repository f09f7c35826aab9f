// Gives each cell a fuel model, a dampness, a canopy and a factor of its spread rate. The model comes from the user,
// from a landscape, from the cover layers, or else from the surface's materials and the biome; the factor from fractal
// noise.
#include "core/random.h"
#include "fire/burn.h"

#include <inttypes.h>

enum { TREES, SHRUBS, GRASS, WATER, STREETS, BURN, FLOW, MOISTURE, ICE, SNOWPACK, LAYER_COUNT };
static const char *const LAYER_NAMES[] = {"trees", "shrubs", "grass",    "water", "streets",
                                          "burn",  "flow",   "moisture", "ice",   "snowpack"};

enum { SHORT_GRASS = 1, TIMBER_GRASS, TALL_GRASS, CHAPARRAL, BRUSH, DORMANT_BRUSH, LONG_LITTER = 9, UNDERSTORY };

typedef struct {
    const trn_fuel_sources *sources;
    trn_fire *fire;
    trn_surface surface;
    trn_fractal patches;
    int layers[LAYER_COUNT];
    trn_canopy_grid trees;
    trn_sliding_window terrain;
    trn_raster landscape;
    trn_field heights, fuel, damp;
    trn_scratch scratch;
    int64_t unknown_cells;
    double least_unknown; // of the numbers that are no model
} fuel_mapper;

// Plants that cover less of the ground than this carry no fire.
static const float LEAST_COVER = 0.15f;

int trn_fuel_of_cover(float trees, float shrubs, float grass) {
    if (shrubs > 0.4f && trees > 0.4f)
        return UNDERSTORY;
    if (shrubs > 0.4f)
        return shrubs > 0.85f ? CHAPARRAL : DORMANT_BRUSH;
    if (trees > 0.3f && (trees < 0.8f || grass > 0.12f))
        return TIMBER_GRASS;
    if (trees > 0.3f)
        return shrubs > 0.1f ? UNDERSTORY : LONG_LITTER;
    if (grass > 0.85f)
        return TALL_GRASS;
    if (grass + shrubs + trees < LEAST_COVER)
        return 0;
    return shrubs > grass ? BRUSH : SHORT_GRASS;
}

double trn_dampness_of_soil(double moisture) {
    return trn_smoothstep(0.55, 1, moisture);
}

static int fuel_of_biome(const fuel_mapper *self, const trn_surface_patch *patch, int at, float bare) {
    float height = patch->traits[TRN_HEIGHT][at] + 100 * patch->traits[TRN_NOISE][at];
    if (1 - bare < LEAST_COVER)
        return 0;
    if (height > self->surface.header.biome.treeline)
        return SHORT_GRASS;
    return patch->traits[TRN_SLOPE][at] > 14 && patch->traits[TRN_AO][at] < 0.9f ? DORMANT_BRUSH : TIMBER_GRASS;
}

static void note_unknown(fuel_mapper *self, double model) {
#pragma omp critical
    { self->least_unknown = self->unknown_cells++ ? fmin(self->least_unknown, model) : model; }
}

// A void, or the -9999 that stands for one, gives 0.
static double landscape_at(const fuel_mapper *self, int band, int64_t x, int64_t y) {
    const trn_landscape *landscape = &self->sources->landscape;
    return fmax(trn_value_at(&landscape->source->header, &self->landscape, band, x, y), 0) * landscape->factors[band];
}

static double landscape_cover(const fuel_mapper *self, int64_t x, int64_t y) {
    // What FARSITE takes its categories to be. Any other number, such as 99, means no trees.
    static const double CLASSES[] = {0, 0.1, 0.3, 0.6, 0.75};
    double cover = landscape_at(self, TRN_LANDSCAPE_COVER, x, y);
    if (!self->sources->landscape.has_cover_classes)
        return cover;
    return cover < 4.5 ? CLASSES[(int)(cover + 0.5)] : 0;
}

// Stores a cell's shelter and crowns, and returns how closed those crowns are that are not instances.
static double lay_canopy(const fuel_mapper *self, float trees, int64_t x, int64_t y) {
    const trn_fuel_sources *sources = self->sources;
    const trn_fuel *fuel = &self->fire->fuel;
    const trn_place *place = &self->surface.header.place;
    int32_t index = trn_fire_index(self->fire, x, y);
    trn_canopy canopy = {trees, (float)sources->crown_height};
    double closure = trees;
    if (sources->landscape.source) {
        closure = landscape_cover(self, x, y);
        canopy.cover = (float)closure;
    } else if (self->trees.nodes) {
        trn_canopy stand =
            trn_canopy_at(&self->trees, ((double)x + 0.5) * place->cell_x, ((double)y + 0.5) * place->cell_y);
        canopy = stand.cover > 0 ? stand : canopy;
        closure = 0;
    }
    if (sources->landscape.source && fuel->crowns) {
        canopy.height = (float)landscape_at(self, TRN_LANDSCAPE_HEIGHT, x, y);
        fuel->crowns[index] = (trn_crowns){
            (uint8_t)fmin(landscape_at(self, TRN_LANDSCAPE_BASE, x, y) * TRN_BASE_STEPS + 0.5, UINT8_MAX),
            (uint8_t)fmin(landscape_at(self, TRN_LANDSCAPE_DENSITY, x, y) * TRN_DENSITY_STEPS + 0.5, UINT8_MAX),
            (uint8_t)fmin(canopy.height * TRN_HEIGHT_STEPS + 0.5, UINT8_MAX)};
        // A landscape's density is that of the whole stand, gaps included.
        closure = closure > 0 && fuel->crowns[index].density > 0;
    }
    if (fuel->shelter)
        fuel->shelter[index] = trn_shelter_level(canopy, sources->crown_ratio);
    return closure;
}

static trn_fire_cell fuel_at(fuel_mapper *self, const trn_surface_patch *patch, int at, float bare, float noise,
                             int64_t x, int64_t y) {
    const trn_header *header = &self->surface.header;
    const trn_fuel_sources *sources = self->sources;
    trn_fire_cell cell = {INFINITY, .pace = TRN_USUAL_PACE};
    float values[LAYER_COUNT];
    if (!(trn_value_at(header, &self->terrain.cells, 0, x, y) >= self->surface.sea))
        return cell;
    for (int i = 0; i < LAYER_COUNT; i++)
        values[i] = self->layers[i] < 0 ? 0 : trn_value_at(header, &self->terrain.cells, self->layers[i], x, y);
    double model = self->fuel.values ? *trn_field_at(&self->fuel, x, y) : sources->fuel.number,
           damp = self->damp.values ? trn_or(*trn_field_at(&self->damp, x, y), 0) : sources->damp.number;
    if (isnan(model) && !self->fuel.values && sources->landscape.source) {
        model = landscape_at(self, TRN_LANDSCAPE_FUEL, x, y);
    } else if (isnan(model) && !self->fuel.values) {
        model = values[STREETS] > 0.5f ? 0 : trn_fuel_of_cover(values[TREES], values[SHRUBS], values[GRASS]);
        // Without a layer of grass, the biome says what grows between trees and shrubs.
        if (self->layers[GRASS] < 0 && values[TREES] <= 0.3f && values[SHRUBS] <= 0.4f)
            model = fuel_of_biome(self, patch, at, bare);
    }
    model = floor(trn_or(model, 0) + 0.5);
    int burnable = trn_burnable_model(sources->catalogue, model);
    if (burnable < 0)
        note_unknown(self, model);
    damp = trn_or(damp, fmax(trn_smoothstep(0.48, 0.68, values[FLOW]), trn_dampness_of_soil(values[MOISTURE])));
    if (self->fire->ground_damp)
        self->fire->ground_damp[trn_fire_index(self->fire, x, y)] =
            (uint8_t)(trn_clampd(damp, 0, 1) * (TRN_DAMP_LEVELS - 1) + 0.5);
    // The fuel of a patch is thicker or thinner, and the thinnest is green.
    damp += trn_smoothstep(0.5, 0.9, -noise * (0.5 + sources->patchiness)) * (sources->patchiness > 0);
    cell.pace =
        (unsigned)trn_clampd(TRN_USUAL_PACE + 0.5 + 60 * sources->patchiness * noise, 0, 2 * TRN_USUAL_PACE - 1) & 127;
    cell.damp = (unsigned)trn_clampd(damp * (TRN_DAMP_LEVELS - 1) + 0.5, 0, TRN_DAMP_LEVELS - 1) & 15;
    cell.canopy =
        (unsigned)trn_clampd(lay_canopy(self, values[TREES], x, y) * TRN_FULL_CANOPY, 0, TRN_FULL_CANOPY) & 15;
    bool spared = values[WATER] > 0 || values[BURN] > 0 || values[ICE] + values[SNOWPACK] > 0.1f ||
                  trn_site_mask(self->fire->site, ((double)x + 0.5) * header->place.cell_x,
                                ((double)y + 0.5) * header->place.cell_y) < 0.5f;
    cell.has_snow = values[SNOWPACK] > 0.1f;
    cell.model = spared || burnable < 0 ? 0 : (uint8_t)burnable;
    return cell;
}

static bool is_bare(const trn_material *material) {
    // A name that says nothing is taken for a plant, though its texture is that of soil.
    if (!material->has_own_kind)
        return trn_choice_index("rock|sand|snow|dirt|scree|gravel|ice|lava|road|mud", material->name) >= 0;
    return material->kind != TRN_GROUND_GRASS && material->kind != TRN_GROUND_SCRUB &&
           material->kind != TRN_GROUND_LITTER && material->kind != TRN_GROUND_MARSH;
}

static void map_patch(const trn_job *job, fuel_mapper *self, trn_rect band, int64_t index) {
    const trn_materials *materials = &self->surface.materials;
    trn_surface_patch *patch = trn_my_patch(&self->surface, &self->scratch);
    _Alignas(64) float noise[TRN_PATCH] = {0}, bare[TRN_PATCH] = {0};
    trn_surface_work(job, &self->surface, &self->terrain.cells, &self->heights, band, index, true, patch);
    trn_rect rect = patch->rect;
    if (self->sources->patchiness > 0) {
        trn_place_patch(&patch->positions, self->surface.world_x + rect.x - patch->first % TRN_PATCH_W,
                        self->surface.world_y + rect.y - patch->first / TRN_PATCH_W, self->surface.header.place.cell_x,
                        self->surface.header.place.cell_y);
        TRN_PICK(job, trn_noise_kernels)->sum(&self->patches, &patch->positions, noise);
    }
    for (int i = 0; i < materials->material_count; i++) {
        if (!is_bare(&materials->items[i]))
            continue;
        for (int at = 0; at < TRN_PATCH; at++)
            bare[at] += patch->weights[i][at];
    }
    for (int y = 0; y < rect.h; y++)
        for (int x = 0, at = patch->first + y * TRN_PATCH_W; x < rect.w; x++, at++)
            self->fire->cells[trn_fire_index(self->fire, rect.x + x, rect.y + y)] =
                fuel_at(self, patch, at, bare[at], noise[at], rect.x + x, rect.y + y);
}

static trn_status load_band(trn_job *job, trn_source *source, trn_rect band, trn_field *field) {
    trn_field_free(job, field);
    return source ? trn_field_load(job, source, band, 0, field) : TRN_OK;
}

static trn_status prepare_canopy(trn_job *job, fuel_mapper *self) {
    const trn_source *landscape = self->sources->landscape.source;
    trn_fire *fire = self->fire;
    TRN_TRY(landscape ? TRN_OK : trn_survey_trees(job, &self->sources->terrain->header, &self->trees));
    if (landscape || self->trees.nodes || self->layers[TREES] >= 0)
        TRN_NEW(job, fire->fuel.shelter, trn_fire_cell_count(fire));
    if (landscape || (!self->trees.nodes && self->layers[TREES] >= 0))
        TRN_NEW(job, fire->crown_flames, trn_fire_cell_count(fire));
    fire->fuel.crown_height = self->sources->crown_height;
    if (landscape && landscape->header.layer_count == TRN_LANDSCAPE_BANDS)
        TRN_NEW(job, fire->fuel.crowns, trn_fire_cell_count(fire));
    return TRN_OK;
}

static trn_status load_landscape(trn_job *job, fuel_mapper *self, trn_rect band) {
    trn_source *source = self->sources->landscape.source;
    if (!source)
        return TRN_OK;
    TRN_TRY(trn_raster_reuse(job, &source->header, band, TRN_ALL_LAYERS, &self->landscape));
    return trn_read(job, source, &self->landscape);
}

static void mark_models(const trn_fire *fire, trn_rect band, bool used[TRN_FUEL_MODELS]) {
    for (int32_t i = trn_fire_index(fire, 0, band.y), end = trn_fire_index(fire, 0, band.y + band.h); i < end; i++)
        used[fire->cells[i].model] = true;
}

trn_status trn_map_fuel(trn_job *job, const trn_fuel_sources *sources, trn_fire *fire) {
    const trn_header *header = &sources->terrain->header;
    fuel_mapper *self;
    TRN_NEW(job, self, 1);
    *self = (fuel_mapper){.sources = sources, .fire = fire};
    bool used[TRN_FUEL_MODELS] = {0};
    bool by_biome = !sources->fuel.source && !sources->landscape.source && isnan(sources->fuel.number) &&
                    trn_find_layer(header, "grass") < 0;
    trn_source *terrain = sources->terrain;
    TRN_TRY(trn_surface_begin(job, &terrain, sources->surface, by_biome ? TRN_SURFACE_MATERIALS : TRN_SURFACE_SHAPE,
                              &self->surface));
    TRN_TRY(trn_reserve_patches(job, &self->surface, &self->scratch));
    double cell = fmax(header->place.cell_x, header->place.cell_y);
    self->patches = trn_make_fractal(&(trn_fractal_params){TRN_SIMPLEX, fmax(sources->patch_size, 4 * cell), 2.2, 0.78,
                                                           0, fmax(cell, sources->patch_size / 100),
                                                           .key = trn_key(fire->site->seed, "fuel")});
    trn_layer_set layers = trn_surface_layers(&self->surface);
    for (int i = 0; i < LAYER_COUNT; i++)
        layers |= trn_only(self->layers[i] = trn_find_layer(header, LAYER_NAMES[i]));
    TRN_TRY(prepare_canopy(job, self));
    for (int64_t y = 0, rows = 2 * trn_band_rows(header); y < header->height; y += rows) {
        trn_rect band = {0, y, header->width, trn_min(rows, header->height - y)};
        trn_rect around = trn_rect_overlap(trn_rect_grow(band, self->surface.margin), trn_bounds(header));
        TRN_TRY(trn_slide(job, &self->terrain, terrain, around, layers));
        TRN_TRY(trn_surface_prepare(job, &self->surface, &fire->site->cells, band, &self->heights));
        TRN_TRY(load_band(job, sources->fuel.source, band, &self->fuel));
        TRN_TRY(load_band(job, sources->damp.source, band, &self->damp));
        TRN_TRY(load_landscape(job, self, band));
#pragma omp parallel for num_threads(job->threads) schedule(dynamic, 16)
        for (int64_t i = 0; i < trn_rect_cells(trn_surface_patches(&self->surface, band)); i++)
            if (!trn_is_cancelled(job))
                map_patch(job, self, band, i);
        mark_models(fire, band, used);
        TRN_TRY(trn_progress(job, "laying fuel", (double)(band.y + band.h) / (double)header->height));
    }
    trn_raster_free(job, &self->terrain.cells);
    trn_field_free(job, &self->heights);
    trn_raster_free(job, &self->landscape);
    trn_free(job, self->trees.nodes);
    if (self->unknown_cells)
        trn_note(job, TRN_WARNING,
                 "fuel: %" PRId64
                 " cells hold a number that is no fuel model, such as %g, and do not burn; give custom "
                 "models with fuel.models",
                 self->unknown_cells, self->least_unknown);
    return trn_tabulate_fuels(job, sources->catalogue, used, fire);
}
