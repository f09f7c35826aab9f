// Decides whether a point becomes a plant, and of what species and size. The species' rules, cover layers, woods and
// clearings, mask and brushes give a local density, and the point is kept if its rank lies below that. Lengths are
// metres and slopes degrees.
#include "scatter/suitability.h"

#include "core/random.h"

// Neighbours' crowns may overlap until they stand this share of their width apart. They close up as the moisture
// rises from the usual one to that of a rainforest.
static const float CLOSENESS = 0.68f, RAINFOREST_CLOSENESS = 0.53f, RAINFOREST_MOISTURE = 0.74f;
// At the tree line, trees have lost these shares of their height and of their number.
static const float STUNTING = 0.55f, THINNING = 0.35f;
// Where a brush or a cover layer asks for plants, every built-in species fits at least so well.
static const float LEAST_FIT = 1e-3f;
// A canopy is judged within this distance. It shades the ground from the first cover, and fully at the second.
static const double CANOPY_REACH = 5, OPEN_CANOPY = 0.2, CLOSED_CANOPY = 0.7;
// The share of grass and flowers that full shade takes.
static const float SHADING = 0.92f;

typedef struct {
    double east, south;             // from the map's corner
    double world_east, world_south; // from the world's origin
    int64_t column, row;            // of the cell under it
    trn_woodland *woodland;
    float traits[TRN_SPOT_TRAITS];
    float clumping, open_clumping; // the factors for species of the woods and of open country
    float added;                   // the share of a brush that adds trees
    float vigour;                  // how well plants of this kind grow here, or their cover layer
} spot;

static inline float value_at(const trn_placer *self, const spot *at, int layer) {
    return trn_value_at(&self->site->header, &self->site->cells, layer, at->column, at->row);
}

// Noise shifts each test of height, so that a tree line is ragged.
static inline float fitness(const trn_placer *self, const trn_site_rule *rule, const spot *at) {
    float fit = 1;
    for (int i = 0; i < rule->count && fit > 0; i++) {
        const trn_term *term = &rule->tests[i].term;
        float value =
            term->trait < TRN_SPOT_TRAITS ? at->traits[term->trait] : value_at(self, at, term->trait - TRN_SPOT_TRAITS);
        float shift = term->trait == TRN_SPOT_HEIGHT ? 0.45f * at->woodland->ragged : 0;
        fit *= trn_fade(-0.5f, 0.5f, (value - term->threshold) * term->sharpness + shift);
    }
    return fit;
}

static float added_share(const trn_placer *self, const spot *at) {
    const trn_strokes *strokes = &self->planting->strokes;
    double share = 0;
    for (int64_t i = 0; i < strokes->count && self->kind == TRN_TREE; i++)
        if (strokes->items[i].brush == TRN_ADD)
            share = fmax(share, trn_stroke_share(&strokes->items[i], at->east, at->south));
    return (float)share;
}

// Picks a species by chance and by how well each fits. Returns it, and how well the place suits any.
static const trn_candidate *pick_species(const trn_placer *self, const spot *at, float chance, float *suits) {
    bool is_asked_for = at->added > 0 || self->cover >= 0;
    // Where the woods are thin, the species of open country take their place.
    float woods = is_asked_for ? 1 : trn_minf(at->clumping, 1);
    float weights[TRN_MOST_SPECIES], total = 0, best = 0;
    for (int i = 0; i < self->native_count; i++) {
        const trn_candidate *own = &self->species[i];
        bool may_grow = !own->only_added || at->added > 0;
        float fit = may_grow ? fitness(self, &own->rule, at) : 0;
        best += fit;
        if (may_grow && is_asked_for && own->is_built_in) {
            fit += LEAST_FIT;
            best = 1;
        }
        weights[i] = total += fit * own->share * (own->is_open ? 1 : woods);
    }
    int i = 0;
    while (i + 1 < self->native_count && weights[i] <= chance * total)
        i++;
    *suits = total > 0 ? trn_minf(best, 1) : 0;
    return &self->species[i];
}

// From 0 well below the tree line to 1 at it, for trees that nobody has asked for.
static float exposure(const trn_placer *self, const spot *at) {
    if (self->kind != TRN_TREE || self->cover >= 0 || at->added > 0)
        return 0;
    return trn_fade(self->stunted_from, self->stunted_to, at->traits[TRN_SPOT_HEIGHT]);
}

// The size of the plants at a place, as a share of their species'.
static float usual_size(const trn_placer *self, const trn_candidate *species, const spot *at, const trn_stand *stand) {
    float size = 0.55f + 0.45f * trn_minf(trn_maxf(at->vigour, at->added), 1);
    if (self->kind != TRN_TREE || species->is_open)
        return size;
    bool has_edges = self->cover < 0 && at->added == 0;
    float edge = has_edges ? trn_clumped(self, trn_edge_height(at->woodland)) : 1;
    // Trees that are low for their youth are no lower for standing at an edge.
    return size * trn_minf(stand->maturity, edge * trn_maxf(stand->maturity, 1));
}

static void grow(const trn_placer *self, const trn_candidate *species, const spot *at, const trn_stand *stand,
                 float threshold, uint64_t chance, trn_instance *instance) {
    float own = (float)(chance & 0xffff) / 65536, size = usual_size(self, species, at, stand) * (0.72f + 0.5f * own);
    // A crown has no more room than the spacing around it gives, and a crowded plant is somewhat lower too.
    int step = (int)(trn_minf(threshold, 0.999f) * TRN_PATTERN_STEPS) + 1;
    float lush = trn_fade(TRN_USUAL_MOISTURE, RAINFOREST_MOISTURE, at->traits[TRN_SPOT_MOISTURE]),
          closeness = CLOSENESS + (RAINFOREST_CLOSENESS - CLOSENESS) * lush;
    float room = (float)self->unit * self->pattern.tile.gaps[step] / (2 * closeness);
    *instance = species->usual;
    float crowding = trn_minf(room / (instance->radius * size), 1), stunted = 1 - STUNTING * exposure(self, at);
    instance->radius = instance->length = instance->radius * size * crowding * sqrtf(stunted);
    instance->height *= size * sqrtf(crowding) * stunted;
    instance->yaw = (float)(chance >> 16 & 0xffff) * (360.0f / 65536);
    instance->colour =
        trn_shade_colour(instance->colour, stand->shade * (0.87f + 0.26f * (float)(chance >> 32 & 255) / 255));
    trn_set_on_ground(self->site, at->east, at->south, instance);
}

static const trn_candidate *grown_species(const trn_placer *self, const spot *at) {
    float code = self->grown.count < 0 ? 0 : value_at(self, at, self->grown.species);
    for (int i = 0; i < self->count && code > 0; i++)
        if (self->species[i].code == code)
            return &self->species[i];
    return NULL;
}

// Heights scatter around the stand's mean, and the more so the older it is.
static void size_as_grown(const trn_placer *self, const trn_candidate *species, const spot *at, uint64_t chance,
                          trn_instance *instance) {
    float old = trn_minf(2 * value_at(self, at, self->grown.age) / species->life, 1),
          own = (float)(chance & 0xffff) / 32768 - 1;
    instance->height = trn_maxf(value_at(self, at, self->grown.height) * (1 + (0.25f + 0.2f * old) * own), 0.2f);
    instance->radius = instance->length =
        species->usual.radius *
        (TRN_SEEDLING_CROWN + (1 - TRN_SEEDLING_CROWN) * instance->height / species->usual.height);
}

// tgrow has weighted its own cover by the zones already, so for that they are only a ceiling.
static float planned_share(const trn_placer *self, const spot *at) {
    if (!self->site->plan)
        return 1;
    float factor = trn_use_at(self->site->plan, trn_use_of_kind((int)self->kind), 0, at->world_east, at->world_south);
    if (self->planting->dead_layer)
        return trn_minf(factor, 1);
    return self->grown.count < 0 ? factor : trn_minf(factor / trn_maxf(at->vigour, 1e-6f), 1);
}

// Plants are slow to settle on lava, and loose sand buries them.
static float barren_share(const trn_placer *self, const spot *at) {
    const trn_site *site = self->site;
    float lava = site->lava > 0 ? value_at(self, at, site->lava) : 0,
          sand = site->sand > 0 ? value_at(self, at, site->sand) : 0;
    return trn_maxf(trn_fade(0.05f, 0.5f, lava), trn_fade(0.1f, 0.6f, sand));
}

// A planned road is kept clear by its line. The layer serves for those that were painted.
static bool is_paved(const trn_placer *self, const spot *at) {
    const trn_site *site = self->site;
    return (site->streets >= 0 && value_at(self, at, site->streets) > 0.3f) ||
           (site->road >= 0 && value_at(self, at, site->road) > 0.5f);
}

static bool has_room(const trn_placer *self, const spot *at, const trn_instance *plant) {
    const trn_land_use *plan = self->site->plan;
    // A dead tree stands among the crowns of living ones, and needs room for its trunk alone.
    float radius = self->planting->dead_layer ? 2 * TRN_SLENDERNESS * plant->height : plant->radius;
    return !isnan(plant->z) && !trn_is_blocked(&self->obstacles, at->east, at->south, radius) &&
           (!plan || trn_use_at(plan, trn_use_of_kind(plant->kind), trn_clearance_of(plant), at->world_east,
                                at->world_south) > 0);
}

// The share of grass and flowers that the trees' shade leaves. A lone tree takes little.
static float lit_share(const trn_placer *self, const spot *at) {
    static const double OFFSETS[][2] = {{0, 0}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    double canopy = 0;
    for (int i = 0; i < TRN_COUNT(OFFSETS); i++)
        canopy += trn_or(trn_site_value(self->site, self->canopy, at->east + CANOPY_REACH * OFFSETS[i][0],
                                        at->south + CANOPY_REACH * OFFSETS[i][1]),
                         0);
    return 1 - SHADING * (float)trn_smoothstep(OPEN_CANOPY, CLOSED_CANOPY, canopy / TRN_COUNT(OFFSETS));
}

// Whether the rank is too high for any species, where they have at most this cover.
static inline bool is_out_of_reach(const trn_placer *self, const spot *at, float rank, float cover) {
    if (self->cover >= 0 || self->site->plan || self->planting->strokes.count)
        return false;
    float densest = trn_maxf(self->densest_in_woods * at->clumping, self->densest_in_open * at->open_clumping);
    return rank * self->most > 1.001 * densest * cover;
}

// Fills in the spot, unless the point cannot be a plant there.
static bool survey(const trn_placer *self, float rank, spot *at) {
    const trn_site *site = self->site;
    if (!trn_is_dry_cell(site, at->column, at->row))
        return false;
    float moisture = at->traits[TRN_SPOT_MOISTURE] = value_at(self, at, self->moisture);
    // Flowers come in drifts of their own, whatever the moisture. Where all ground is dry, each species' tests keep it
    // to the water, and one without tests still forms woods.
    bool is_flower = self->kind == TRN_FLOWER;
    double size = self->planting->params->clump_size;
    trn_find_woodland(trn_hash(site->seed, is_flower), at->world_east / size, at->world_south / size,
                      is_flower || self->is_arid ? TRN_USUAL_MOISTURE : moisture, at->woodland);
    at->clumping = trn_clumped(self, trn_clumping_of(self->kind, at->woodland));
    at->open_clumping = self->densest_in_open > 0 ? trn_clumped(self, trn_open_clumping(at->woodland)) : 0;
    if (is_out_of_reach(self, at, rank, 1))
        return false;
    trn_ground_sample ground = trn_sample_ground(site, at->east, at->south);
    float squared = ground.east * ground.east + ground.south * ground.south;
    if (!(squared < self->steepest * self->steepest && ground.height > trn_sea_level(&site->header)))
        return false;
    if (self->kind > TRN_SHRUB && site->snow > 0 && value_at(self, at, site->snow) > 0.2f)
        return false;
    // The arc tangent, to a third of a degree.
    float slope = sqrtf(squared), lesser = trn_minf(slope, 1 / slope), angle = lesser * (45 + 15.66f * (1 - lesser));
    at->traits[TRN_SPOT_SLOPE] = slope < 1 ? angle : 90 - angle;
    at->traits[TRN_SPOT_HEIGHT] = ground.height;
    at->traits[TRN_SPOT_NOISE] = at->woodland->noise;
    at->traits[TRN_SPOT_TEMPERATURE] = value_at(self, at, self->temperature);
    at->vigour = self->cover >= 0 ? value_at(self, at, self->cover) : fitness(self, &self->usual_rule, at);
    at->added = added_share(self, at);
    return true;
}

// The share of their density at which plants of any species grow here.
static float cover_at(const trn_placer *self, const spot *at) {
    const trn_site *site = self->site;
    float cover = at->vigour * fitness(self, &self->rule, at);
    // A cover layer has been thinned by all of the following already.
    if (self->cover >= 0 || cover == 0)
        return cover;
    cover *= (1 - barren_share(self, at)) * (1 - THINNING * exposure(self, at));
    if (site->burn >= 0)
        cover *= 1 - trn_minf(1.5f * value_at(self, at, site->burn), 1);
    return self->canopy >= 0 ? cover * lit_share(self, at) : cover;
}

// Plants in a square metre, where the cover is `cover` and the mask allows all.
static float local_density(const trn_placer *self, const trn_candidate *species, const spot *at, const trn_stand *stand,
                           float cover) {
    bool is_natural = isnan(self->density);
    if (self->grown.count >= 0 && is_natural && at->added == 0)
        return cover / at->vigour * self->grown_share * value_at(self, at, self->grown.count) / 1e4f;
    // Even a species of open country closes up where a brush or a cover layer asks for it.
    float density = species->density, planted = is_natural ? trn_maxf(species->closed, density) : density;
    // Smaller trees stand closer together.
    if (is_natural && self->kind == TRN_TREE && !species->is_open && stand->maturity < 1)
        planted = density = trn_minf(density / (stand->maturity * stand->maturity), self->densest_in_woods);
    planted = trn_minf(planted, (float)self->most);
    if (self->cover >= 0)
        return planted * trn_maxf(cover, at->added);
    return trn_maxf(density * cover * (species->is_open ? at->open_clumping : at->clumping), planted * at->added);
}

float trn_try_plant(const trn_placer *self, double world_east, double world_south, float rank, trn_woodland *woodland,
                    trn_instance *instance) {
    const trn_place *place = &self->site->header.place;
    trn_rect held = self->site->cells.rect;
    double east = world_east + self->origin_east, south = world_south + self->origin_south,
           column = east / place->cell_x, row = south / place->cell_y;
    if (column < (double)held.x || column >= (double)(held.x + held.w) || row < (double)held.y ||
        row >= (double)(held.y + held.h))
        return INFINITY;
    spot at = {east, south, world_east, world_south, (int64_t)column, (int64_t)row, woodland};
    // Dead trees are few, so most points need no survey.
    if (self->planting->dead_layer && rank * self->most * 1e4 > 1.001 * value_at(self, &at, self->grown.count))
        return INFINITY;
    if (!survey(self, rank, &at))
        return INFINITY;
    float cover = cover_at(self, &at), suits = 1;
    if (!(trn_maxf(cover, at.added) > 0) || is_out_of_reach(self, &at, rank, cover))
        return INFINITY;
    float allowed = trn_site_mask(self->site, at.east, at.south) * planned_share(self, &at);
    if (allowed == 0)
        return INFINITY;
    uint64_t chance = trn_hash_real(trn_hash_real(self->key, world_east), world_south);
    trn_stand stand = trn_stand_at(self->key, woodland, (float)self->planting->params->clumping, trn_hash(chance, 0));
    const trn_candidate *species = grown_species(self, &at);
    if (!species)
        species = pick_species(self, &at, stand.species, &suits);
    if (suits == 0)
        return INFINITY;
    cover = species->only_added ? 0 : cover * suits;
    float threshold = allowed * local_density(self, species, &at, &stand, cover) / (float)self->most;
    if (!(rank < threshold) || is_paved(self, &at))
        return INFINITY;
    grow(self, species, &at, &stand, threshold, chance, instance);
    if (self->grown.count >= 0 && at.added == 0)
        size_as_grown(self, species, &at, chance, instance);
    return has_room(self, &at, instance) ? rank / threshold : INFINITY;
}
