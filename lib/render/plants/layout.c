// Sorts a model's limbs and leaves by the bone that carries them, so that a tile can pass over whole clumps.
// Lengths are the model's metres.
#include "render/plants/prepared.h"

#include "materials/materials.h"
#include "scene/models/plant_vectors.h"

#include <string.h>

// The gloss of many fine twigs makes a bare crown so much lighter than their bark, in sRGB.
static const float TWIG_LIGHTNESS = 1.3f;
// Thinner limbs count as twigs, as a share of the trunk's radius.
static const float TWIG_THICKNESS = 0.3f;

trn_status trn_new_plant_layout(trn_job *job, const trn_model *model, const trn_leaf_card *card,
                                trn_plant_layout **layout) {
    int64_t stride = model->leaf_count + trn_min(model->leaf_count, TRN_FAR_LEAVES) + TRN_MAX_LANES;
    trn_plant_layout *own;
    TRN_NEW(job, own, 1);
    TRN_NEW(job, own->leaves[0], stride * TRN_LEAF_PLANES);
    TRN_NEW(job, own->limb_order, model->limb_count + 1);
    TRN_NEW(job, own->covers, model->limb_count + 1);
    for (int k = 1; k < TRN_LEAF_PLANES; k++)
        own->leaves[k] = own->leaves[0] + k * stride;
    own->model = model;
    own->card = card;
    *layout = own;
    return TRN_OK;
}

// Remembers the last colour, since most of a model's parts have the same.
typedef struct {
    uint32_t colour, roots;
} colour_cache;

static uint32_t roots_of(colour_cache *last, uint32_t colour) {
    if (colour == last->colour)
        return last->roots;
    *last = (colour_cache){colour, 0};
    for (int k = 0; k < 3; k++)
        last->roots |= (uint32_t)(255 * sqrt(trn_linear_from_srgb((colour >> (16 - 8 * k) & 255) / 255.0)) + 0.5)
                       << 8 * k;
    return last->roots;
}

static uint32_t to_byte(float value) {
    return (uint32_t)trn_minf(trn_maxf(value, 0), 255);
}

static void put_leaf(trn_plant_layout *layout, int leaf, int place, colour_cache *colours) {
    const trn_model *model = layout->model;
    uint32_t words[3] = {to_byte(255 * model->leaves[TRN_LEAF_SKY_VISIBILITY][leaf]) << 24,
                         to_byte(128 * model->leaves[TRN_LEAF_TINT][leaf]) << 24,
                         (uint32_t)leaf << 16 | (uint32_t)(model->leaves[TRN_LEAF_LIMB][leaf] + 1)};
    words[1] |= roots_of(colours, (uint32_t)model->leaves[TRN_LEAF_COLOUR][leaf]);
    for (int k = 0; k < 3; k++) {
        layout->leaves[TRN_AT + k][place] = model->leaves[TRN_LEAF_AT + k][leaf];
        layout->leaves[TRN_ALONG + k][place] = model->leaves[TRN_LEAF_ALONG + k][leaf];
        layout->leaves[TRN_ACROSS + k][place] = model->leaves[TRN_LEAF_ACROSS + k][leaf];
        words[0] |= to_byte(128 + 127 * model->leaves[TRN_LEAF_NORMAL + k][leaf]) << 8 * k;
    }
    for (int k = 0; k < 3; k++)
        memcpy(&layout->leaves[TRN_NORMAL_WORD + k][place], &words[k], sizeof words[k]);
}

static int bone_of_leaf(const trn_plant_layout *layout, int leaf) {
    int limb = (int)layout->model->leaves[TRN_LEAF_LIMB][leaf];
    return limb < 0 ? 0 : layout->rig.limb_bones[limb];
}

static void sort_by_bone(trn_plant_layout *layout) {
    const trn_model *model = layout->model;
    trn_clump *clumps = layout->clumps;
    colour_cache colours = {0};
    for (int i = 0; i < model->leaf_count; i++)
        clumps[bone_of_leaf(layout, i)].leaf_end++;
    for (int i = 0; i < model->limb_count; i++)
        clumps[layout->rig.limb_bones[i]].limb_end++;
    for (int b = 0, leaves = 0, limbs = 0; b < layout->rig.bone_count; b++) {
        trn_clump empty = {.first_leaf = leaves, .leaf_end = leaves, .first_limb = limbs, .limb_end = limbs};
        leaves += clumps[b].leaf_end;
        limbs += clumps[b].limb_end;
        clumps[b] = empty;
    }
    for (int i = 0; i < model->leaf_count; i++)
        put_leaf(layout, i, clumps[bone_of_leaf(layout, i)].leaf_end++, &colours);
    for (int i = 0; i < model->limb_count; i++)
        layout->limb_order[clumps[layout->rig.limb_bones[i]].limb_end++] = (uint16_t)i;
    layout->far.first_leaf = layout->far.leaf_end = model->leaf_count;
    for (int i = 0; i < model->leaf_count && i < TRN_FAR_LEAVES; i++)
        put_leaf(layout, i, layout->far.leaf_end++, &colours);
}

// The clump's limbs' ends come first, and then its leaves' centres. Gives how far the part reaches beyond the point.
static vector point_of_clump(const trn_plant_layout *layout, const trn_clump *clump, int index, float *reach) {
    int ends = 2 * (clump->limb_end - clump->first_limb), leaf = clump->first_leaf + index - ends;
    if (index >= ends) {
        *reach = 0;
        return (vector){layout->leaves[0][leaf], layout->leaves[1][leaf], layout->leaves[2][leaf]};
    }
    const trn_limb *limb = &layout->model->limbs[layout->limb_order[clump->first_limb + index / 2]];
    *reach = limb->radii[index % 2];
    return vector_of(index % 2 ? limb->to : limb->from);
}

static void bound_clump(trn_plant_layout *layout, trn_clump *clump) {
    int count = 2 * (clump->limb_end - clump->first_limb) + clump->leaf_end - clump->first_leaf;
    vector sum = {0};
    float reach;
    for (int i = 0; i < count; i++)
        sum = along(sum, point_of_clump(layout, clump, i, &reach), 1);
    vector centre = scaled(sum, 1 / (float)trn_max(count, 1));
    memcpy(clump->centre, &centre, sizeof clump->centre);
    for (int i = 0; i < count; i++) {
        vector point = point_of_clump(layout, clump, i, &reach);
        float out = sqrtf(point.x * point.x + point.y * point.y) + trn_maxf(reach, 1.5f * layout->leaf_reach);
        clump->radius = trn_maxf(clump->radius, length_of(minus(point, centre)) + reach);
        layout->widest = trn_maxf(layout->widest, out / layout->model->radius);
    }
}

// The pattern goes on from limb to limb along a stem without turning.
static void cover_limbs(trn_plant_layout *layout) {
    const trn_model *model = layout->model;
    colour_cache colours = {0};
    for (int i = 0; i < model->limb_count; i++) {
        const trn_limb *limb = &model->limbs[i];
        vector step = limb_span(limb), axis = unit(step), side = square_to(axis);
        trn_limb_cover *cover = &layout->covers[i];
        cover->repeats = trn_bark_repeats(limb->radii[1]);
        if (limb->parent >= 0 && model->limbs[limb->parent].next == i) {
            side = vector_of(layout->covers[limb->parent].side);
            side = unit(along(side, axis, -dot(side, axis)));
            // It starts afresh where it would be squeezed to half its width.
            cover->repeats = cover->repeats < 0.5f * layout->covers[limb->parent].repeats
                                 ? cover->repeats
                                 : layout->covers[limb->parent].repeats;
        }
        memcpy(cover->side, &side, sizeof cover->side);
        cover->colour = roots_of(&colours, limb->colour);
        float area = (limb->radii[0] + limb->radii[1]) * length_of(step) * (float)(TRN_PI / 4);
        *(limb->radii[0] < TWIG_THICKNESS * model->trunk_radius ? &layout->twig_area : &layout->stem_area) += area;
    }
    if (model->limb_count)
        layout->twig_colour =
            roots_of(&colours, trn_shade_colour(model->limbs[model->limb_count - 1].colour, TWIG_LIGHTNESS));
}

static int finish_of(const trn_model *model) {
    if (model->slender)
        return TRN_GRASS_FINISH;
    if (trn_has_needles(model))
        return TRN_NEEDLE_FINISH;
    return model->is_evergreen ? TRN_GLOSSY_FINISH : TRN_THIN_FINISH;
}

void trn_lay_out_plant(trn_plant_layout *layout) {
    layout->has_shoots = layout->model->shape != TRN_ONE_BLADE && layout->model->shape != TRN_FEATHER;
    trn_rig_model(layout->model, &layout->rig);
    sort_by_bone(layout);
    trn_measure_plant(layout);
    for (int b = 0; b < layout->rig.bone_count; b++)
        bound_clump(layout, &layout->clumps[b]);
    cover_limbs(layout);
    layout->finish = finish_of(layout->model);
}
