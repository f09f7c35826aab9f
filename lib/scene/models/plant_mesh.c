// Turns a plant's model into a mesh within a budget of triangles. Its first leaves, which are a fair sample of all,
// become cards or blades that are enlarged until they cover as much as all did. limb_mesh.c adds the limbs.
#include "instances/forms.h"
#include "scene/models/models.h"
#include "scene/models/plant_vectors.h"

// Triangles at the finest level. Each further level has a quarter as many for limbs, and a third for leaves.
enum { LIMB_BUDGET = 900, BARE_LIMB_BUDGET = 2200, CARD_BUDGET = 1900, BLADE_BUDGET = 2400, LEAST_BLADES = 8 };
enum { STEM_BUDGET = 27, HERB_BLADE_BUDGET = 90 };
static const int LEAF_DIVISORS[TRN_MODEL_LODS] = {1, 3, 9, 27};
enum { CROWN_BANDS = 16 };
// The area of cards for each square metre of leaves, since a spray leaves nearly half of its card open.
#define CARD_AREA 1.25f
#define HANGING_LENGTH 1.1f // the share by which a card of leaves that hang is longer
#define WIDEST_BLADE 0.5f   // for its length
#define GRASS_ROOT_METRES 0.2f
// A blade of grass is widest at its root, which is buried.
#define GRASS_WIDENING 2.0f

typedef struct {
    trn_shape *shape;
    const trn_design *design;
    const trn_model *model;
    int level;
} plant;

// An engine adds shadows of its own, so the inner leaves are only a little darker.
static float leaf_shade(const trn_model *model, int leaf) {
    return (0.9f + 0.14f * model->leaves[TRN_LEAF_SKY_VISIBILITY][leaf]) * sqrtf(model->leaves[TRN_LEAF_TINT][leaf]);
}

static int band_of(const trn_model *model, vector at) {
    return (int)trn_clampd(at.z / model->height * CROWN_BANDS, 0, CROWN_BANDS - 1);
}

// Gives the crown's radius at each height, and returns the leaves' area.
static float measure_crown(const trn_model *model, float radii[CROWN_BANDS]) {
    double area = 0;
    for (int leaf = 0; leaf < model->leaf_count; leaf++) {
        vector at = leaf_vector(model, TRN_LEAF_AT, leaf);
        float *radius = &radii[band_of(model, at)];
        *radius = trn_maxf(*radius, (float)trn_length(at.x, at.y) + model->leaf_radius);
        area += TRN_PI * length_of(leaf_vector(model, TRN_LEAF_ALONG, leaf)) *
                length_of(leaf_vector(model, TRN_LEAF_ACROSS, leaf));
    }
    return (float)area;
}

// A card faces out of the crown, because engines turn the normal round on a back face.
static void add_card(const plant *p, int leaf, vector at, float half_length, float half_width) {
    const trn_model *model = p->model;
    vector heading = unit(leaf_vector(model, TRN_LEAF_ALONG, leaf)),
           across = unit(leaf_vector(model, TRN_LEAF_ACROSS, leaf)), normal = leaf_vector(model, TRN_LEAF_NORMAL, leaf);
    if (dot(cross(across, heading), normal) < 0)
        across = scaled(across, -1);
    normal = along(normal, cross(across, heading), 0.3f);
    uint32_t last = 0;
    for (int k = 0; k < 4; k++) {
        float right = k == 1 || k == 2 ? 1 : -1, ahead = k < 2 ? -1 : 1;
        vector corner = along(along(at, across, right * half_width), heading, ahead * half_length),
               rounded = along(along(normal, across, 0.25f * right), heading, 0.25f * ahead);
        last = trn_shape_vertex(p->shape, corner, rounded, (1 + right) / 2, (1 - ahead) / 2, leaf_shade(model, leaf));
    }
    trn_shape_fan(p->shape, last - 3, 4);
}

// 1 if all leaves point straight down, and 0 if as many point up.
static float hanging_share(const trn_model *model) {
    float sum = 0;
    for (int leaf = 0; leaf < model->leaf_count; leaf++)
        sum -= unit(leaf_vector(model, TRN_LEAF_ALONG, leaf)).z;
    return trn_maxf(sum / (float)model->leaf_count, 0);
}

// A few cards cannot close a narrow crown, so a cone of foliage fills its upper part.
static void add_spire(const plant *p, const float radii[CROWN_BANDS]) {
    static const int BANDS[] = {6, 10, 13};
    const float filled = 0.7f, band_height = p->model->height / CROWN_BANDS;
    trn_ring upper = {{0, 0, p->model->height}, UP};
    for (int i = TRN_COUNT(BANDS) - 1; i >= 0; i--) {
        trn_ring lower = {{0, 0, (float)BANDS[i] * band_height}, UP, filled * radii[BANDS[i]], 0.85f, 4};
        upper.v = 0.15f;
        trn_shape_tube(p->shape, &lower, &upper, 1, 0.9f);
        upper = lower;
    }
}

static void add_cards(const plant *p, int count) {
    const trn_model *model = p->model;
    bool has_needles = trn_has_needles(model);
    float radii[CROWN_BANDS] = {0}, area = measure_crown(model, radii);
    // Shoots that hang are long strands.
    float aspect = has_needles ? 1.2f : 1 + HANGING_LENGTH * hanging_share(model);
    float usual = sqrtf(CARD_AREA * area / (float)count) / 2;
    trn_use_pattern(p->shape, has_needles ? TRN_NEEDLE_SPRAY : TRN_LEAF_SPRAY, p->design->colour);
    p->shape->error = p->level ? usual / 4 : 0;
    if (p->level && (model->shape == TRN_SPRAY_OF_NEEDLES || p->design->form == TRN_COLUMNAR))
        add_spire(p, radii);
    // So few cards would leave gaps if they fell by chance, so each height gets its share of the crown's outline.
    float outline = 0, quotas[CROWN_BANDS];
    for (int band = 0; band < CROWN_BANDS; band++)
        outline += radii[band];
    for (int band = 0; band < CROWN_BANDS; band++)
        quotas[band] = (float)count * (p->level ? radii[band] / outline : 1);
    for (int leaf = 0; leaf < (p->level ? model->leaf_count : count); leaf++) {
        if (quotas[band_of(model, leaf_vector(model, TRN_LEAF_AT, leaf))]-- <= 0.25f)
            continue;
        // A card is small where the crown is narrow, and moves inward as far as it has grown, or the crown would swell.
        vector at = leaf_vector(model, TRN_LEAF_AT, leaf);
        float radius = radii[band_of(model, at)], half = trn_minf(usual, trn_maxf(0.7f * radius, 0.25f * usual)),
              growth = 0.45f * trn_maxf(half - model->leaf_radius, 0), kept = 1 - trn_minf(growth / radius, 0.6f),
              kept_height = 1 - trn_minf(growth / model->crown_half, 0.6f);
        at = (vector){at.x * kept, at.y * kept, model->crown_middle + (at.z - model->crown_middle) * kept_height};
        add_card(p, leaf, at, half * aspect, half / aspect);
    }
}

// A blade is a triangle of its leaf's area, or a kite where there are triangles to spare.
static void add_blades(const plant *p, int budget) {
    const trn_model *model = p->model;
    int count = (int)trn_min(model->leaf_count, budget);
    bool is_kite = !model->slender && 2 * count <= budget;
    float widening = (float)TRN_PI / 2 * (float)model->leaf_count / (float)count;
    widening *= model->slender ? GRASS_WIDENING : 1;
    float lightness = p->design->form == TRN_PALM ? TRN_LEAF_LIGHTNESS : 1;
    for (int leaf = 0; leaf < count; leaf++) {
        uint32_t colour = p->design->state >= TRN_SCORCHED ? 0 : (uint32_t)model->leaves[TRN_LEAF_COLOUR][leaf];
        trn_use_pattern(p->shape, TRN_NO_PATTERN, trn_shade_colour(colour ? colour : p->design->colour, lightness));
        vector at = leaf_vector(model, TRN_LEAF_AT, leaf), half = leaf_vector(model, TRN_LEAF_ALONG, leaf),
               across = leaf_vector(model, TRN_LEAF_ACROSS, leaf), normal = leaf_vector(model, TRN_LEAF_NORMAL, leaf);
        // A blade that would get too wide gets longer too, and keeps its tip where it was.
        float longer = sqrtf(trn_maxf(widening * length_of(across) / (WIDEST_BLADE * length_of(half)), 1));
        longer = is_kite || model->slender ? 1 : longer;
        at = along(at, half, 1 - longer);
        half = scaled(half, longer);
        across = scaled(across, trn_minf(widening / longer, 0.8f * length_of(half) / length_of(across)));
        if (dot(cross(across, half), normal) < 0)
            across = scaled(across, -1);
        normal = along(normal, unit(cross(across, half)), 0.8f);
        vector root = minus(at, half), widest = is_kite ? at : root;
        if (model->slender && root.z < 0)
            widest = along(root, unit(half), -GRASS_ROOT_METRES);
        float shade = leaf_shade(model, leaf), root_shade = model->slender ? 0.6f * shade : shade;
        uint32_t first = trn_shape_vertex(p->shape, along(widest, across, 1), normal, 1, 1, root_shade);
        trn_shape_vertex(p->shape, along(at, half, 1), normal, 0.5f, 0, shade);
        trn_shape_vertex(p->shape, minus(widest, across), normal, 0, 1, root_shade);
        if (is_kite)
            trn_shape_vertex(p->shape, root, normal, 0.5f, 1, shade);
        trn_shape_fan(p->shape, first, is_kite ? 4 : 3);
    }
}

void trn_shape_plant(trn_shape *shape, const trn_design *design, const trn_model *model, int level) {
    const plant p = {shape, design, model, level};
    bool is_burnt = design->state >= TRN_SNAG, is_herb = design->form == TRN_GRASS || design->form == TRN_FLOWER;
    bool has_leaves = model->leaf_count && (!is_burnt || design->form == TRN_GRASS);
    shape->stretch =
        (vector){design->size.x / model->radius, design->size.y / model->radius, design->size.z / model->height};
    // Burnt grass is stubble.
    if (is_burnt && design->form == TRN_GRASS)
        shape->stretch.z *= 0.2f;
    shape->error = 0.01f * model->height * (float)(level * level);
    int limbs = has_leaves ? LIMB_BUDGET : BARE_LIMB_BUDGET;
    limbs = is_herb ? STEM_BUDGET : limbs >> (design->form == TRN_SHRUB || design->form == TRN_PALM);
    int used = trn_shape_limbs(shape, design, model, level, limbs >> 2 * level);
    if (has_leaves && (is_herb || design->form == TRN_PALM)) {
        int64_t blades = trn_min(is_herb ? HERB_BLADE_BUDGET - used : BLADE_BUDGET, 2 * model->leaf_count);
        add_blades(&p, (int)trn_max(blades / LEAF_DIVISORS[level], LEAST_BLADES));
    } else if (has_leaves) {
        int cards = design->form == TRN_SHRUB ? CARD_BUDGET / 4 : CARD_BUDGET / 2;
        add_cards(&p, (int)trn_min(cards / LEAF_DIVISORS[level], model->leaf_count));
    }
}
