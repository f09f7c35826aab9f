// Poses a plant: finds the wind on it, its level of detail and its bones' frames. Lengths are metres, or samples where
// they are said to be.
#include "render/plants/posing.h"

// Between these sizes in samples a plant goes over from leaning as a whole to bending at its joints.
static const float RIGID_SIZE = 16, JOINTED_SIZE = 34;
// Between these radii in samples it starts to move at all, so that an impostor need not.
static const float STILL_RADIUS = 3, MOVING_RADIUS = 7;
// The share of the leaves that are dwindling, at the end of those that are drawn.
static const float FADING = 0.3f;
// The least radius in samples of a limb that is drawn among leaves, and in a bare crown.
static const float LEAST_LEAFY_LIMB = 0.24f, LEAST_BARE_LIMB = 0.09f;
static const float TWIG_RADIUS = 0.012f;
// The radius in samples from which no grass hides a flower.
static const float NEAR_FLOWER = 8;
// Shoots cast shadows of this share of their size, since a shadow map is too coarse for the gaps in them.
static const float SHADOW_SIZE = 0.76f, TWIG_SHADOW_SIZE = 0.5f;

static float step_between(float from, float to, float value) {
    return trn_minf(trn_maxf((value - from) / (to - from), 0), 1);
}

static void find_wind(posed_plant *plant, bool is_bare) {
    const trn_prop_view *view = plant->view;
    const trn_prop *prop = plant->prop;
    trn_stance *stance = &plant->stance;
    float upright = trn_maxf(stance->axes[2][2], 0), exposure = upright * upright * (is_bare ? 0.45f : 1);
    exposure *= step_between(STILL_RADIUS, MOVING_RADIUS, plant->scale * trn_maxf(prop->radius, 0.25f * prop->height));
    if (view->wind == 0 || exposure == 0)
        return;
    float local[2] = {view->downwind[0], view->downwind[1]};
    if (view->steered)
        trn_wind_at(view->steered, prop->at[0], prop->at[1], local);
    float steered = sqrtf(local[0] * local[0] + local[1] * local[1]) + 1e-6f;
    for (int k = 0; k < 2; k++)
        stance->downwind[k] = local[k] / steered;
    const trn_breeze *breeze = &view->foliage->breeze;
    // Grass follows each gust at once, blade by blade.
    float load = prop->form == TRN_GRASS ? trn_wind_load(breeze->speed)
                                         : trn_load_on_plant(breeze, prop->at[0], prop->at[1], prop->height);
    stance->load = load * exposure * trn_minf(steered, 1.5f);
    stance->seconds = view->clock;
    stance->phase = (float)(prop->seed & 255) / 256;
}

// `area` is what each leaf hides, in the scene.
static void thin_leaves(posed_plant *plant, float area) {
    const trn_plant_layout *layout = plant->layout;
    thinning *thin = &plant->thin;
    float in_shadow = thin->are_twigs ? TWIG_SHADOW_SIZE : SHADOW_SIZE;
    float size = plant->view->is_shadow && layout->has_shoots ? in_shadow : 1;
    float all = (float)layout->model->leaf_count, side = size * sqrtf(area), samples = side * plant->scale;
    // A large crown shows its grain well enough with larger specks.
    float grain = trn_minf(trn_maxf(sqrtf(sqrtf(plant->scale * plant->prop->radius)), 1.3f), 2.2f);
    // Twigs are a haze of single samples.
    if (thin->are_twigs)
        grain = 0.95f / plant->view->leaf;
    float kept = samples / (plant->view->leaf * grain);
    float count = trn_minf(trn_maxf(kept * kept * all, 4), all / (1 - FADING / 2));
    float growth = sqrtf(trn_maxf(all / count, 1));
    thin->limit = count * (1 + FADING / 2);
    thin->per_fading = 1 / (FADING * count);
    thin->speck = side * growth;
    // A long leaf is a card for longer, and grows only wider.
    bool is_long = layout->leaf_aspect > 3;
    float length = is_long ? samples * sqrtf(layout->leaf_aspect) / 1.6f : samples;
    if (thin->are_twigs)
        length = plant->prop->cut ? 0 : 1.1f * plant->scale * plant->girth * layout->model->leaf_radius;
    thin->cards = thin->limit * step_between(3, 4, length);
    thin->along = size * (is_long ? 1 : growth);
    thin->across = size * (is_long ? growth * growth : growth);
    thin->flatness = 0.3f + 0.45f * step_between(4, 14, samples);
    float excess = 0.4f * (thin->speck - side) / plant->girth;
    EACH(k) thin->inward[k] = trn_minf(excess / (k < 2 ? layout->half_width : layout->half_height), 0.5f);
}

static void choose_detail(posed_plant *plant, bool is_bare, float from_above) {
    const trn_plant_layout *layout = plant->layout;
    const trn_model *model = layout->model;
    const trn_prop *prop = plant->prop;
    float per_model = plant->scale * plant->girth;
    float area = layout->leaf_areas[0] + from_above * (layout->leaf_areas[1] - layout->leaf_areas[0]);
    float bareness = is_bare ? 1 : (float)prop->shed / 255;
    plant->least_radius = (LEAST_LEAFY_LIMB + bareness * (LEAST_BARE_LIMB - LEAST_LEAFY_LIMB)) / per_model;
    float lost = step_between(0.3f * TWIG_RADIUS, 2 * TWIG_RADIUS, plant->least_radius);
    if (is_bare) {
        area *= fine_twig_share(plant->view, layout, prop);
        area = plant->burns || !model->leaf_count ? 0 : area + lost * layout->twig_area / (float)model->leaf_count;
    }
    // The leaflets of a frond stand for its rib too, once that is too thin to draw.
    if (layout->has_fronds && !is_bare)
        area += lost * layout->twig_area / (float)model->leaf_count;
    if (prop->form == TRN_FLOWER)
        area *= FAR_FLOWER_SHARE + (1 - FAR_FLOWER_SHARE) * step_between(1, NEAR_FLOWER, plant->scale * prop->radius);
    float thinnest_trunk = is_bare || layout->has_fronds ? 0.3f : 2;
    plant->least_radius = trn_minf(plant->least_radius, thinnest_trunk * model->trunk_radius);
    plant->thin = (thinning){.are_twigs = is_bare, .card = is_bare ? &plant->view->foliage->bare_card : layout->card};
    if (area > 0 && !model->slender)
        thin_leaves(plant, area * plant->girth * plant->girth);
    float size = plant->scale * trn_maxf(prop->radius, 0.25f * prop->height);
    plant->stance.detail = step_between(RIGID_SIZE, JOINTED_SIZE, size);
    plant->is_near = plant->stance.detail > 0 || plant->thin.limit > TRN_FAR_LEAVES;
}

static void find_roots(const trn_prop *prop, float roots[3]) {
    EACH(k) roots[k] = (float)(prop->colour >> 8 * k & 255);
}

void trn_pose_plant(posed_plant *plant, float from_above) {
    const trn_prop *prop = plant->prop;
    const trn_plant_layout *layout = prop->model == TRN_SWARD ? NULL : plant->view->foliage->layouts[prop->model];
    trn_stance *stance = &plant->stance;
    plant->layout = layout;
    *stance = (trn_stance){0};
    trn_prop_axes(prop, stance->axes);
    find_roots(prop, plant->roots);
    plant->burns = layout && find_plant_fire(plant->view, prop, layout->model, &plant->fire);
    bool is_bare = layout && (!layout->model->leaf_count || prop->shed == 255 || (plant->burns && plant->fire.is_bare));
    find_wind(plant, is_bare);
    if (!layout)
        return;
    stance->sizes[0] = stance->sizes[1] = prop->radius / layout->model->radius;
    stance->sizes[2] = prop->height / layout->model->height;
    plant->girth = sqrtf(stance->sizes[0] * stance->sizes[2]);
    choose_detail(plant, is_bare, from_above);
    trn_bend_rig(&layout->rig, stance, plant->is_near ? layout->rig.bone_count : 1, plant->frames);
}

// Takes away what lies below a felled tree's cut. Returns false if that is all of it.
static bool cut_limb(float height, trn_limb *limb, bool *is_cut) {
    if (limb->to[2] <= height)
        return false;
    *is_cut = limb->from[2] < height;
    if (!*is_cut)
        return true;
    float share = (height - limb->from[2]) / (limb->to[2] - limb->from[2]);
    EACH(k) limb->from[k] += share * (limb->to[k] - limb->from[k]);
    limb->radii[0] += share * (limb->radii[1] - limb->radii[0]);
    return true;
}

bool trn_pose_limb(const posed_plant *plant, int index, trn_posed_limb *posed) {
    const trn_plant_layout *layout = plant->layout;
    const trn_limb_cover *cover = &layout->covers[index];
    const trn_bone_frame *frame = &plant->frames[plant->is_near ? layout->rig.limb_bones[index] : 0];
    const float *sizes = plant->stance.sizes;
    trn_limb limb = layout->model->limbs[index];
    limb_fire fire = plant->burns ? burn_limb(&plant->fire, layout->model, index) : (limb_fire){1, 0};
    // A limb dwindles before it is left out.
    float girth = plant->girth * fire.girth * step_between(1, 1.5f, limb.radii[0] / (plant->least_radius + 1e-9f));
    posed->is_cut = false;
    if (girth <= 0 || (plant->prop->cut && !cut_limb(0.01f * plant->prop->cut / sizes[2], &limb, &posed->is_cut)))
        return false;
    // Two round ends in one place would show as a band of mixed bark.
    posed->is_cut |= limb.parent >= 0 && layout->model->limbs[limb.parent].next == index && !plant->burns;
    trn_place_on_bone(frame, sizes, limb.from, posed->ends[0]);
    trn_place_on_bone(frame, sizes, limb.to, posed->ends[1]);
    EACH(k)
    posed->side[k] =
        frame->axes[0][k] * cover->side[0] + frame->axes[1][k] * cover->side[1] + frame->axes[2][k] * cover->side[2];
    for (int k = 0; k < 2; k++)
        posed->radii[k] = girth * limb.radii[k];
    posed->distance = limb.distance * sizes[2] + (float)(plant->prop->seed & 63) / 16;
    posed->repeats = cover->repeats;
    // The leaves that hide the sky from it pass some light on.
    posed->sky = plant->thin.are_twigs ? 0.6f + 0.3f * limb.sky_visibility : 0.3f + 0.6f * limb.sky_visibility;
    posed->colour = (cover->colour ? cover->colour : plant->prop->colour & 0xffffff) | TRN_LIMB << TRN_SURFACE_SHIFT |
                    (uint32_t)fire.code << TRN_HEAT_SHIFT;
    posed->bark = limb.bark;
    return true;
}

int32_t trn_crown_colour(const trn_prop_view *view, const trn_prop *prop, const plant_fire *fire) {
    const trn_plant_layout *layout = view->foliage->layouts[prop->model];
    bool is_bare = prop->shed == 255 || !layout->model->leaf_count;
    uint32_t own = (is_bare && layout->twig_colour ? layout->twig_colour : prop->colour) & 0xffffff;
    if (!fire)
        return (int32_t)(own | TRN_FOLIAGE << TRN_SURFACE_SHIFT);
    leaf_fire leaves = burn_leaves_at(fire, vi_all(-1), v_all(0.5f), v_all(0.5f));
    vf roots[3];
    EACH(k) roots[k] = v_all((float)(own >> 8 * k & 255));
    burn_leaf_colour(&leaves, roots);
    return pack_leaf_colour(roots, leaves.heat)[0];
}
