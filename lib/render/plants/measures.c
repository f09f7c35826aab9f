// Measures a model's crown for its levels of detail: what its leaves hide, and the box that stands for it from afar.
// Lengths are the model's metres.
#include "render/plants/prepared.h"

#include "scene/models/plant_vectors.h"

// Leaflets stand side by side on their ribs, and so hide this much more than if they were strewn at random.
static const float FROND_COVER = 1.15f;

// The area that a card hides, from its own and that of its plain projection.
static float hidden_by(const trn_plant_layout *layout, float area, float projected) {
    float cosine = fabsf(projected) / (area + 1e-12f);
    if (layout->has_shoots)
        cosine *= TRN_SHOOT_SIZE * TRN_SHOOT_SIZE * (1 + TRN_SHOOT_DEPTH) / (cosine + TRN_SHOOT_DEPTH);
    return area * cosine;
}

// From the leaves that are drawn from afar.
static void measure_leaves(trn_plant_layout *layout) {
    const trn_model *model = layout->model;
    int count = layout->far.leaf_end - layout->far.first_leaf;
    float skies = 0, squared_skies = 0, areas = 1e-12f, own_areas = 0;
    for (int i = 0; i < model->leaf_count; i++) {
        float length = length_of(leaf_vector(model, TRN_LEAF_ALONG, i));
        layout->leaf_reach = trn_maxf(layout->leaf_reach, length);
        if (i >= count)
            continue;
        vector face = cross(leaf_vector(model, TRN_LEAF_ALONG, i), leaf_vector(model, TRN_LEAF_ACROSS, i));
        float area = length_of(face);
        float share = 4 * layout->card->cover / (float)count, sky = model->leaves[TRN_LEAF_SKY_VISIBILITY][i];
        layout->leaf_areas[0] += share * (hidden_by(layout, area, face.x) + hidden_by(layout, area, face.y)) / 2;
        layout->leaf_areas[1] += share * hidden_by(layout, area, face.z);
        layout->leaf_aspect += length * length / (area + 1e-9f) / (float)count;
        areas += area;
        own_areas += model->leaves[TRN_LEAF_COLOUR][i] == 0 ? area : 0;
        skies += sky;
        squared_skies += sky * sky;
    }
    layout->own_share = own_areas / areas;
    layout->has_fronds = !layout->has_shoots && layout->leaf_aspect > 3 && model->trunk_radius > 0.02f;
    // A leaf is seen about as often as it sees the sky.
    layout->sky = skies > 0 ? squared_skies / skies : 0.8f;
}

// Of a leaf, or in a model without leaves of a limb's end.
static vector point_of_crown(const trn_model *model, int index) {
    return model->leaf_count ? leaf_vector(model, TRN_LEAF_AT, index) : vector_of(model->limbs[index].to);
}

static void measure_crown(trn_plant_layout *layout) {
    const trn_model *model = layout->model;
    int count = model->leaf_count ? layout->far.leaf_end - layout->far.first_leaf : model->limb_count;
    double heights = 0, squared_heights = 0, squared_widths = 0;
    for (int i = 0; i < count; i++) {
        vector at = point_of_crown(model, i);
        heights += at.z / (double)count;
        squared_heights += at.z * at.z / (double)count;
        squared_widths += (at.x * at.x + at.y * at.y) / (2.0 * count);
    }
    layout->middle = (float)heights;
    layout->half_height = (float)sqrt(3 * fmax(squared_heights - heights * heights, 0)) + model->leaf_radius + 1e-3f;
    layout->half_width = (float)sqrt(3 * squared_widths) + model->leaf_radius + 1e-3f;
    double halves[2] = {0}, counts[2] = {1e-9, 1e-9};
    for (int i = 0; i < count; i++) {
        vector at = point_of_crown(model, i);
        halves[at.z > heights] += trn_length(at.x, at.y);
        counts[at.z > heights]++;
    }
    double lower = halves[0] / counts[0], upper = halves[1] / counts[1];
    layout->taper = (float)((lower - upper) / (lower + upper + 1e-9));
}

// Sums the leaves' areas in a grid as they are seen along an axis, since leaves that crowd hide less than their sum.
static float measure_cover(const trn_plant_layout *layout, bool from_above) {
    enum { SIDE = 24 };
    const trn_model *model = layout->model;
    const float halves[2] = {1.6f * layout->half_width, 1.6f * (from_above ? layout->half_width : layout->half_height)};
    const float cell_area = 4 * halves[0] * halves[1] / (SIDE * SIDE);
    float depths[SIDE * SIDE] = {0}, cover = 0;
    for (int i = 0; i < model->leaf_count; i++) {
        vector at = leaf_vector(model, TRN_LEAF_AT, i);
        float down = from_above ? at.y : at.z - layout->middle;
        int64_t x = trn_clamp((int64_t)((1 + at.x / halves[0]) * SIDE / 2), 0, SIDE - 1);
        int64_t y = trn_clamp((int64_t)((1 + down / halves[1]) * SIDE / 2), 0, SIDE - 1);
        depths[y * SIDE + x] += layout->leaf_areas[from_above] / cell_area;
    }
    for (int i = 0; i < SIDE * SIDE; i++)
        cover += cell_area * trn_share_hidden(depths[i]);
    return cover;
}

void trn_measure_plant(trn_plant_layout *layout) {
    measure_leaves(layout);
    measure_crown(layout);
    for (int k = 0; k < 2; k++)
        layout->covered[k] = measure_cover(layout, k) * (layout->has_fronds ? FROND_COVER : 1);
}
