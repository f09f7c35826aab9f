// Lists a posed plant's limbs and leaves, by the code that poses them for a tile.
#include "render/plants/bark.h"
#include "render/plants/blades.h"
#include "render/plants/leaves.h"

// No plant has more to show at a larger scale, in samples to a metre.
static const float FULL_SCALE = 1e5f;
enum { BLADE_PIECES = 3 };

static void pose_in_scene(const trn_prop_view *view, const trn_prop *prop, float scale, posed_plant *plant) {
    plant->view = view;
    plant->prop = prop;
    plant->scale = trn_minf(scale, FULL_SCALE);
    plant->space = (plant_space){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0, 0, 0}};
    trn_pose_plant(plant, 1.0f / 3);
}

// A speck has no direction, and is listed as an opaque card that hides as much.
static void list_leaves(const posed_plant *plant, const trn_clump *clump, int bone, trn_plant_parts *parts) {
    leaf_frame frame;
    leaf_vector leaves;
    const thinning *thin = &plant->thin;
    float whole = plant->layout->leaf_areas[0] / plant->layout->card->cover * thin->along * thin->across;
    float shrunk = thin->speck / (plant->girth * sqrtf(whole + 1e-12f));
    find_leaf_frame(plant, bone, &frame);
    for (int first = clump->first_leaf; has_more_leaves(plant, clump, first); first += LANES) {
        place_leaves(plant, &frame, clump, first, &leaves);
        spread_cards(plant, &frame, &leaves);
        vi colour = colour_leaves(plant, &leaves);
        vi normal = turn_normals(plant, &frame, &leaves, (vf[]){v_all(0), v_all(0), v_all(1)});
        for (unsigned lanes = v_bits(leaves.exists); lanes; lanes &= lanes - 1) {
            int i = __builtin_ctz(lanes);
            trn_posed_leaf *leaf = &parts->leaves[parts->leaf_count++];
            *leaf = (trn_posed_leaf){.colour = (uint32_t)colour[i], .normal = (uint32_t)normal[i]};
            leaf->card = leaves.is_card[i] ? plant->thin.card->texels : NULL;
            float solid = leaf->card ? 1 : shrunk;
            EACH(k) {
                leaf->at[k] = leaves.at[k][i];
                leaf->along[k] = solid * leaves.along[k][i];
                leaf->across[k] = solid * leaves.across[k][i];
            }
        }
    }
}

static void list_blade(const blade_vector *blades, int i, uint32_t colour, uint32_t normal, trn_plant_parts *parts) {
    const vf(*points)[3] = blades->points;
    const float facing[2] = {(float)(normal & 255) - 128, (float)(normal >> 8 & 255) - 127.5f};
    const float per_length = 1 / sqrtf(facing[0] * facing[0] + facing[1] * facing[1]);
    for (int piece = 0; piece < BLADE_PIECES && parts->leaf_count < TRN_MOST_LEAVES; piece++) {
        float from = (float)piece / BLADE_PIECES, to = (float)(piece + 1) / BLADE_PIECES, middle = (from + to) / 2;
        float half_width = blades->half_width[i] * blade_width_at(middle, blades->is_stalk[i]) * per_length;
        trn_posed_leaf *leaf = &parts->leaves[parts->leaf_count++];
        *leaf =
            (trn_posed_leaf){.across = {-facing[1] * half_width, facing[0] * half_width, 0},
                             .colour = colour,
                             .normal = normal | ((uint32_t)(252 * blades->sky[i] * blade_sky_at(middle)) & 252) << 24};
        EACH(k) {
            float start = on_curve(points[0][k][i], points[1][k][i], points[2][k][i], from);
            leaf->along[k] = (on_curve(points[0][k][i], points[1][k][i], points[2][k][i], to) - start) / 2;
            leaf->at[k] = start + leaf->along[k];
        }
    }
}

static void list_blades(const posed_plant *plant, trn_plant_parts *parts) {
    tuft own;
    blade_vector blades;
    trn_find_tuft(plant, &own);
    for (int first = 0; has_more_blades(&own, first); first += LANES) {
        vi colour, normal;
        trn_pose_blades(&own, first, &blades);
        trn_colour_blades(&own, &blades, (float[]){0, 0, 1}, &colour, &normal);
        for (unsigned lanes = v_bits(blades.exists); lanes; lanes &= lanes - 1) {
            int i = __builtin_ctz(lanes);
            list_blade(&blades, i, (uint32_t)colour[i], (uint32_t)normal[i], parts);
        }
    }
}

static void list(const trn_prop_view *view, const trn_prop *prop, float scale, trn_plant_parts *parts) {
    posed_plant plant;
    pose_in_scene(view, prop, scale, &plant);
    const trn_plant_layout *layout = plant.layout;
    parts->limb_count = parts->leaf_count = 0;
    if (!layout || layout->model->slender) {
        list_blades(&plant, parts);
        return;
    }
    for (int i = 0; i < layout->model->limb_count; i++)
        parts->limb_count += trn_pose_limb(&plant, i, &parts->limbs[parts->limb_count]);
    for (int bone = 0; plant.thin.limit > 0 && bone < (plant.is_near ? layout->rig.bone_count : 1); bone++)
        list_leaves(&plant, plant.is_near ? &layout->clumps[bone] : &layout->far, bone, parts);
}

static void find_lean(const trn_prop_view *view, const trn_prop *prop, float lean[2]) {
    const float rigid_size = 12; // samples
    posed_plant plant;
    pose_in_scene(view, prop, rigid_size / trn_maxf(prop->radius, 0.25f * prop->height), &plant);
    for (int k = 0; k < 2; k++)
        lean[k] = plant.layout ? prop->height * (plant.frames[0].axes[2][k] - plant.stance.axes[2][k]) : 0;
}

static bool paint_leaf(const trn_posed_leaf *leaf, float u, float v, uint32_t words[2]) {
    vi colour = vi_all((int32_t)leaf->colour), normal = vi_all((int32_t)leaf->normal);
    if (leaf->card) {
        int64_t row = trn_clamp((int64_t)((u + 1) * (TRN_CARD_SIDE / 2.0f)), 0, TRN_CARD_SIDE - 1);
        int64_t column = trn_clamp((int64_t)((v + 1) * (TRN_CARD_SIDE / 2.0f)), 0, TRN_CARD_SIDE - 1);
        uint32_t texel = leaf->card[row * TRN_CARD_SIDE + column];
        if (trn_card_byte(texel, TRN_CARD_OPACITY) < 128)
            return false;
        apply_texels(vi_all((int32_t)texel), &colour, &normal);
    }
    words[0] = (uint32_t)colour[0];
    words[1] = (uint32_t)normal[0];
    return true;
}

static uint32_t details_at(const trn_posed_limb *limb, const float point[3]) {
    limb_axes axes = axes_of_limb(limb);
    vf offset[3];
    EACH(k) offset[k] = v_all(point[k] - limb->ends[0][k]);
    return (uint32_t)bark_details(limb, &axes, offset)[0];
}

TRN_DEFINE_KERNELS(trn_plant_part_kernels) = {list, find_lean, paint_leaf, details_at};
