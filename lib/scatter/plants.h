// Trees, shrubs, grass and flowers. By density, what grows at a place depends on that place alone.
#ifndef TRN_SCATTER_PLANTS_H
#define TRN_SCATTER_PLANTS_H

#include "features/brush.h"
#include "instances/species.h"
#include "sites/site.h"

enum { TRN_MIXED, TRN_DECIDUOUS, TRN_PINE, TRN_NO_TREES };

typedef struct {
    double density, spacing, clumping, clump_size, undergrowth;
    trn_list species, rules, brush, brushes;
    int mode;
} trn_plant_params;

// The keys of all plants, and of trees alone.
extern const trn_param trn_plant_param_table[], trn_tree_param_table[];

typedef struct {
    const trn_plant_params *params;
    trn_kind kind;
    int64_t count; // or TRN_AUTO
    trn_species_table *table;
    trn_site_rule rule; // the user's
    trn_strokes strokes;
    bool has_deadwood;      // whether tgrow's dead trees are placed too
    const char *dead_layer; // the layer that counts those which are being placed; or NULL for living plants
} trn_planting;

// Fills in the table and the rule. `names` gets what they test, so that derived layers can be added.
trn_status trn_plan_planting(trn_job *job, const trn_header *header, trn_planting *planting, const char **names,
                             int *name_count);
// How far beyond a window, in metres, plants matter to it.
double trn_planting_reach(const trn_planting *planting);
// Adds the plants to the site's instances, and their cover to its layers.
trn_status trn_plant(trn_job *job, trn_site *site, const trn_planting *planting);

// For the files of this model. Places plants of one kind, from north to south, at `share` of their usual density.
trn_status trn_place_plants(trn_job *job, const trn_site *site, const trn_planting *planting, trn_kind kind,
                            double share, trn_instance_list *placed);

// Adds the dead trees that the layers of tgrow count, standing and fallen.
trn_status trn_place_deadwood(trn_job *job, trn_site *site, const trn_planting *planting);
// Removes and fells the site's trees under the strokes.
trn_status trn_cut_trees(trn_job *job, trn_site *site, const trn_strokes *strokes);
double trn_widest_crown(const trn_planting *planting, trn_kind kind);
// Adds the instances' crowns to a layer, or with `sign` -1 takes them from it.
trn_status trn_add_cover(trn_job *job, const trn_site *site, int layer, const trn_instance_list *list,
                         float least_radius, float sign);
// The layer that holds a kind's cover, or NULL.
const char *trn_cover_name(trn_kind kind);

#endif
