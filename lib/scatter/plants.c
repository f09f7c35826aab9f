// The keys for plants and the order of the work: place them, add undergrowth, then remove or fell trees. Crowns are
// rasterised into cover layers, from 0 to 1.
#include "scatter/plants.h"

#include "core/bulk.h"

#include <stddef.h>
#include <string.h>

#define AT(field) offsetof(trn_plant_params, field)
const trn_param trn_plant_param_table[] = {
    {"density", TRN_REAL, AT(density), "auto", "a hectare",
     "how many plants grow on ground that suits them; auto is as many trees as their crowns leave room for, each "
     "other kind's usual density, or the species' own",
     0, 1e7, .flags = TRN_MAY_BE_AUTO},
    {"spacing", TRN_REAL, AT(spacing), "0", "m", "the least distance between two plants", 0, 1e5},
    {"clumping", TRN_REAL, AT(clumping), "1", NULL,
     "how strongly plants gather in clumps with clearings between; 0 spreads them evenly", 0, 1},
    {"clump_size", TRN_REAL, AT(clump_size), "300", "m", "the typical width of a clump or a clearing", 1, 1e6},
    {"rule", TRN_LIST, AT(rules), "", NULL,
     "tests that a place must pass for plants to grow there, such as flow>0.4, or slope<20~5, which fades out over 5 "
     "degrees",
     .choices = "TEST..."},
    {"species", TRN_LIST, AT(species), "", NULL,
     "adds a species or changes a built-in one, such as oak height=25 share=2", .choices = "NAME KEY=VALUE... TEST..."},
    {0},
};

const trn_param trn_tree_param_table[] = {
    {"mode", TRN_CHOICE, AT(mode), "mixed", NULL,
     "which built-in trees grow; with none, only your own species grow, and trees under an add brush",
     .choices = "mixed|deciduous|pine|none"},
    {"undergrowth", TRN_REAL, AT(undergrowth), "auto", NULL,
     "how many shrubs grow with the trees; 1 is about 100 a hectare, and auto is 0.4, or 0 with a count, a density or "
     "mode=none",
     0, 100, .flags = TRN_MAY_BE_AUTO},
    {"brushes", TRN_LIST, AT(brushes), "", NULL,
     "a file of brush strokes, as text or from a GIS, that add, remove or fell trees", .flags = TRN_MAY_BE_PATH},
    {"brush", TRN_LIST, AT(brush), "", NULL,
     "one brush stroke, such as fell 40%,60% radius=80; it is applied after the strokes in files",
     .choices = "BRUSH POINT... KEY=VALUE..."},
    {0},
};

const char *trn_cover_name(trn_kind kind) {
    static const char *const names[TRN_KIND_COUNT] = {
        [TRN_TREE] = "trees", [TRN_SHRUB] = "shrubs", [TRN_GRASS] = "grass"};
    return names[kind];
}

static void list_name(const char *name, const char **names, int *count) {
    for (int i = 0; i < *count; i++)
        if (strcmp(names[i], name) == 0)
            return;
    if (*count < TRN_MAX_LAYERS && trn_choice_index("height|slope|noise", name) < 0)
        names[(*count)++] = name;
}

static void list_names(const trn_site_rule *rule, const char **names, int *count) {
    for (int i = 0; i < rule->count; i++)
        list_name(rule->tests[i].name, names, count);
}

// Whether it is left to the ground how many plants there are.
static bool is_natural(const trn_planting *planting) {
    const trn_plant_params *params = planting->params;
    return planting->count == TRN_AUTO && isnan(params->density) && params->mode != TRN_NO_TREES;
}

trn_status trn_plan_planting(trn_job *job, const trn_header *header, trn_planting *planting, const char **names,
                             int *name_count) {
    const trn_plant_params *params = planting->params;
    if (planting->count != TRN_AUTO && !isnan(params->density))
        return trn_misuse(job, "give a density or a count, not both");
    TRN_TRY(trn_load_species(job, &params->species, &header->biome, &planting->table));
    for (int i = 0; i < params->rules.count; i++)
        TRN_TRY(trn_parse_site_rule(job, params->rules.items[i], &header->biome, &planting->rule));
    planting->has_deadwood =
        planting->kind == TRN_TREE && is_natural(planting) && trn_find_layer(header, "snag_height") >= 0;
    list_name("temperature", names, name_count);
    list_name("moisture", names, name_count);
    list_names(&planting->rule, names, name_count);
    for (int i = 0; i < planting->table->count; i++)
        list_names(&planting->table->items[i].rule, names, name_count);
    for (int64_t i = 0; i < planting->strokes.count; i++)
        TRN_TRY(trn_trace_path(job, header, &planting->strokes.items[i]));
    return TRN_OK;
}

double trn_widest_crown(const trn_planting *planting, trn_kind kind) {
    double widest = 0;
    for (int i = 0; i < planting->table->count; i++)
        if (planting->table->items[i].kind == (int)kind)
            widest = fmax(widest, planting->table->items[i].radius);
    return widest;
}

double trn_planting_reach(const trn_planting *planting) {
    // A felled tree lies its whole length from its stump, and undergrowth keeps clear of trunks that stand outside.
    return 2.5 * trn_widest_crown(planting, planting->kind) + 2.5 * trn_widest_crown(planting, TRN_SHRUB) +
           (planting->strokes.count || planting->has_deadwood ? 200 : 10);
}

// Adds the share of each cell that a crown hides. One smaller than a cell counts whole for the cell that it stands in.
static void add_crown(const trn_site *site, int layer, const trn_instance *instance, float radius, float sign,
                      trn_rect rows) {
    const trn_place *place = &site->header.place;
    double east, south, cell = fmin(place->cell_x, place->cell_y);
    trn_instance_position(place, instance, &east, &south);
    double reach = radius < cell / 2 ? 0 : radius + cell / 2;
    trn_rect rect = trn_rect_overlap(trn_cells_around(place, east, south, reach), rows);
    double whole = TRN_PI * radius * radius / (place->cell_x * place->cell_y), per_cell = 1 / cell;
    float full = sign > 0 ? 1 : 0;
    for (int64_t y = rect.y; y < rect.y + rect.h; y++) {
        for (int64_t x = rect.x; x < rect.x + rect.w; x++) {
            double right = ((double)x + 0.5) * place->cell_x - east, down = ((double)y + 0.5) * place->cell_y - south,
                   squared = right * right + down * down;
            float cover = trn_value_at(&site->header, &site->cells, layer, x, y);
            if ((reach > 0 && squared >= reach * reach) || cover == full ||
                (site->mask && !(trn_site_mask(site, right + east, down + south) > 0)))
                continue;
            float share = trn_minf((float)(reach == 0 ? whole : (reach - sqrt(squared)) * per_cell), 1);
            trn_set_site_value(site, layer, x, y, trn_maxf(0, trn_minf(1, cover + sign * share)));
        }
    }
}

trn_status trn_add_cover(trn_job *job, const trn_site *site, int layer, const trn_instance_list *list,
                         float least_radius, float sign) {
    trn_rect rect = site->cells.rect;
// Each thread owns some rows and takes all instances in order, so the number of threads changes nothing.
#pragma omp parallel for num_threads(job->threads)
    for (int part = 0; part < job->threads; part++) {
        trn_rect rows = trn_rect_between(rect.x, rect.y + rect.h * part / job->threads, rect.x + rect.w,
                                         rect.y + rect.h * (part + 1) / job->threads);
        for (int64_t i = 0; i < list->count && !trn_is_cancelled_at(job, i); i++)
            add_crown(site, layer, &list->items[i], trn_maxf(list->items[i].radius, least_radius), sign, rows);
    }
    return trn_check_cancelled(job);
}

// Crowns hang over the edges of pads, roads and water, but the cover there stays 0, as tplan leaves it.
static trn_status clear_barred_cover(trn_job *job, const trn_site *site, int layer, trn_use use) {
    trn_rect rect = site->cells.rect;
#pragma omp parallel for num_threads(job->threads) schedule(dynamic, 8)
    for (int64_t y = rect.y; y < rect.y + rect.h; y++) {
        for (int64_t x = rect.x; x < rect.x + rect.w && !trn_is_cancelled(job); x += TRN_LONGEST_RUN) {
            float factors[TRN_LONGEST_RUN];
            int64_t count = trn_min(rect.x + rect.w - x, TRN_LONGEST_RUN);
            trn_use_of_cells(site->plan, use, x, y, count, factors);
            for (int64_t i = 0; i < count; i++)
                if (factors[i] == 0 && trn_value_at(&site->header, &site->cells, layer, x + i, y) > 0)
                    trn_set_site_value(site, layer, x + i, y, 0);
        }
    }
    return trn_check_cancelled(job);
}

static trn_status plant_kind(trn_job *job, trn_site *site, const trn_planting *planting, trn_kind kind, double share) {
    trn_instance_list placed = {0};
    const char *name = trn_cover_name(kind);
    int layer;
    TRN_TRY(trn_place_plants(job, site, planting, kind, share, &placed));
    if (name && trn_find_layer(&site->header, name) < 0) {
        TRN_TRY(trn_site_layer(job, site, name, &layer));
        // A tuft stands for the turf around it.
        TRN_TRY(trn_add_cover(job, site, layer, &placed, kind == TRN_GRASS ? 4 : 0, 1));
        if (site->plan)
            TRN_TRY(clear_barred_cover(job, site, layer, trn_use_of_kind((int)kind)));
    }
    TRN_TRY(trn_add_instances(job, &placed, &site->header));
    trn_free(job, placed.items);
    return trn_name_species(job, planting->table->names, planting->table->name_count, &site->header);
}

trn_status trn_plant(trn_job *job, trn_site *site, const trn_planting *planting) {
    const trn_plant_params *params = planting->params;
    double undergrowth = planting->kind == TRN_TREE ? trn_or(params->undergrowth, is_natural(planting) ? 0.4 : 0) : 0;
    TRN_TRY(plant_kind(job, site, planting, planting->kind, 1));
    if (undergrowth > 0)
        TRN_TRY(plant_kind(job, site, planting, TRN_SHRUB, undergrowth));
    if (planting->has_deadwood)
        TRN_TRY(trn_place_deadwood(job, site, planting));
    return planting->strokes.count ? trn_cut_trees(job, site, &planting->strokes) : TRN_OK;
}
