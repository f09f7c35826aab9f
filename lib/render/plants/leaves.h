// A vector of a plant's leaves as they are posed, for the *.simd.c that draw or list them. It is worked out in steps,
// so that leaves that do not show cost little.
#ifndef TRN_RENDER_PLANTS_LEAVES_H
#define TRN_RENDER_PLANTS_LEAVES_H

#include "render/plants/posing.h"

// From the model to the plant's space, for the leaves of one bone.
typedef struct {
    const trn_bone_frame *bone;
    float axes[3][3];              // for directions
    float shrunk[3][3], origin[3]; // for positions
    float downwind[3];
} leaf_frame;

typedef struct {
    int first;
    vi exists, is_card;
    vf at[3], size, chance;
    leaf_fire fire; // if the plant burns
    vf along[3], across[3];
} leaf_vector;

V_INLINE void find_leaf_frame(const posed_plant *plant, int bone, leaf_frame *frame) {
    const float *inward = plant->thin.inward, *downwind = plant->stance.downwind;
    frame->bone = &plant->frames[bone];
    move_into_space(&plant->space, frame->bone->origin, frame->origin);
    turn_into_space(&plant->space, (float[]){downwind[0], downwind[1], 0}, frame->downwind);
    EACH(axis) {
        turn_into_space(&plant->space, frame->bone->axes[axis], frame->axes[axis]);
        EACH(k) frame->axes[axis][k] *= plant->stance.sizes[axis];
        EACH(k) frame->shrunk[axis][k] = frame->axes[axis][k] * (1 - inward[axis]);
    }
    EACH(k) frame->origin[k] += frame->axes[2][k] * inward[2] * plant->layout->middle;
}

V_INLINE vf leaf_plane(const posed_plant *plant, int plane, int first) {
    return v_load(plant->layout->leaves[plane] + first);
}

V_INLINE void transform_planes(const posed_plant *plant, int plane, int first, const float axes[3][3], vf result[3]) {
    vf x = leaf_plane(plant, plane, first), y = leaf_plane(plant, plane + 1, first);
    vf z = leaf_plane(plant, plane + 2, first);
    EACH(k) result[k] = axes[0][k] * x + axes[1][k] * y + axes[2][k] * z;
}

// Whether any leaf of a clump from `first` on is drawn.
V_INLINE bool has_more_leaves(const posed_plant *plant, const trn_clump *clump, int first) {
    return first < clump->leaf_end && (float)(((vi)leaf_plane(plant, TRN_NUMBERS, first))[0] >> 16) < plant->thin.limit;
}

V_INLINE void place_leaves(const posed_plant *plant, const leaf_frame *frame, const trn_clump *clump, int first,
                           leaf_vector *leaves) {
    const trn_prop *prop = plant->prop;
    vi numbers = (vi)leaf_plane(plant, TRN_NUMBERS, first);
    vf number = v_to_float(numbers >> 16);
    leaves->first = first;
    leaves->exists = (vi_ramp() < clump->leaf_end - first) & (number < plant->thin.limit);
    leaves->is_card = number < plant->thin.cards;
    leaves->size = v_sqrt(v_clamp((plant->thin.limit - number) * plant->thin.per_fading, 0, 1));
    leaves->chance = v_uniform((vu)((numbers >> 16) + prop->seed) * 0x9e3779b1U);
    transform_planes(plant, TRN_AT, first, frame->shrunk, leaves->at);
    EACH(k) leaves->at[k] += frame->origin[k];
    if (!prop->shed && !prop->cut && !plant->burns)
        return;
    vf height = leaf_plane(plant, TRN_AT + 2, first) * (1 / plant->layout->model->height);
    if (prop->cut)
        leaves->exists &= height * prop->height > 0.01f * prop->cut;
    if (!plant->thin.are_twigs)
        leaves->size *= v_clamp(10 * leaves->chance + 1 - (float)prop->shed * (11.0f / 255), 0, 1);
    if (plant->burns) {
        leaves->fire = burn_leaves_at(&plant->fire, (numbers & leaves->exists & 0xffff) - 1, height, leaves->chance);
        leaves->size *= leaves->fire.size;
    }
    leaves->exists &= leaves->size > 0;
}

// Each card streams downwind, flaps about its stalk and twists about its own length, and keeps its size.
V_INLINE void flutter_cards(const posed_plant *plant, const leaf_frame *frame, leaf_vector *leaves) {
    const float load = plant->stance.load, freedom = 0.35f + plant->layout->model->flutter;
    const float swing = freedom * load / (0.45f + load), streaming = 0.45f * freedom * load / (1 + 0.3f * load);
    vf *along = leaves->along, *across = leaves->across, face[3], stalk[3];
    vf length = v_sqrt(v_dot(along, along) + 1e-12f), width = v_sqrt(v_dot(across, across) + 1e-12f);
    float hertz = trn_natural_frequency(plant->layout->leaf_reach * plant->girth);
    vf turns = (0.7f + 0.6f * leaves->chance) * (hertz * plant->stance.seconds) + 31 * leaves->chance;
    vf flap = 0.4f * swing * v_sin_turns(turns) / width, twist = 0.8f * swing * v_sin_turns(1.37f * turns) / length;
    v_cross(along, across, face);
    EACH(k) {
        stalk[k] = leaves->at[k] - along[k];
        along[k] += flap * face[k] + streaming * length * frame->downwind[k];
        across[k] += twist * face[k];
    }
    vf stretch = length / v_sqrt(v_dot(along, along) + 1e-12f);
    EACH(k) along[k] *= stretch;
    vf skew = v_dot(along, across) / (length * length);
    EACH(k) across[k] -= skew * along[k];
    stretch = width / v_sqrt(v_dot(across, across) + 1e-12f);
    EACH(k) {
        across[k] *= stretch;
        leaves->at[k] = v_select(leaves->is_card, stalk[k] + along[k], leaves->at[k]);
    }
}

V_INLINE void spread_cards(const posed_plant *plant, const leaf_frame *frame, leaf_vector *leaves) {
    transform_planes(plant, TRN_ALONG, leaves->first, frame->axes, leaves->along);
    transform_planes(plant, TRN_ACROSS, leaves->first, frame->axes, leaves->across);
    if (plant->stance.load > 0)
        flutter_cards(plant, frame, leaves);
    vf width = plant->burns ? leaves->size * (1 - 0.45f * leaves->fire.curl) : leaves->size;
    EACH(k) leaves->along[k] *= leaves->size * plant->thin.along;
    EACH(k) leaves->across[k] *= width * plant->thin.across;
}

// Sunlit leaves are yellower as well as lighter.
V_INLINE void tint_roots(const float roots[3], vi word, vf tinted[3]) {
    static const float STRENGTH[3] = {0.68f, 0.5f, 0.3f};
    vf tint = v_to_float((vi)((vu)word >> 24)) * (1.0f / 128) - 1;
    EACH(k)
    tinted[k] =
        v_select((word & 0xffffff) != 0, v_to_float(word >> 8 * k & 255), v_all(roots[k])) * (1 + STRENGTH[k] * tint);
}

V_INLINE vi colour_leaves(const posed_plant *plant, const leaf_vector *leaves) {
    vi word = (vi)leaf_plane(plant, TRN_COLOUR_WORD, leaves->first);
    vf roots[3], gain = v_select(leaves->is_card, v_all(1 / plant->thin.card->mean_tone), v_all(1));
    if (plant->thin.are_twigs)
        word = (word & ~0xffffff) | (int32_t)plant->layout->twig_colour;
    tint_roots(plant->roots, word, roots);
    if (plant->burns)
        burn_leaf_colour(&leaves->fire, roots);
    EACH(k) roots[k] *= gain;
    return pack_leaf_colour(roots, plant->burns ? leaves->fire.heat : v_all(0));
}

// A card's normal leans to that of its side which faces `toward`, in the plant's space. Without cards that is NULL.
V_INLINE vi turn_normals(const posed_plant *plant, const leaf_frame *frame, const leaf_vector *leaves,
                         const vf *toward) {
    const float(*axes)[3] = frame->bone->axes;
    vi word = (vi)leaf_plane(plant, TRN_NORMAL_WORD, leaves->first);
    vi sky = (vi)((vu)word >> 24);
    vf own[3], normal[3], face[3];
    EACH(k) own[k] = v_to_float((word >> 8 * k & 255) - 128) * (1.0f / 127);
    EACH(k) normal[k] = axes[0][k] * own[0] + axes[1][k] * own[1] + axes[2][k] * own[2];
    if (toward) {
        const float(*space)[3] = plant->space.axes;
        // Shoots that lie side by side hide the sky from each other unevenly.
        vf luck = 53 * leaves->chance - v_floor(53 * leaves->chance);
        vf uneven = v_to_float(sky) * (1 + plant->thin.flatness * 0.8f * (luck - 0.5f));
        sky = vi_select(leaves->is_card, v_to_int(v_clamp(uneven, 0, 255)), sky);
        v_cross(leaves->along, leaves->across, face);
        vf per_length = v_select(v_dot(face, toward) < 0, v_all(-1), v_all(1)) / v_sqrt(v_dot(face, face) + 1e-18f);
        EACH(k) {
            vf flat = (space[0][k] * face[0] + space[1][k] * face[1] + space[2][k] * face[2]) * per_length;
            normal[k] = v_select(leaves->is_card, v_mix(normal[k], flat, v_all(plant->thin.flatness)), normal[k]);
        }
    }
    if (plant->thin.are_twigs) {
        // A twig is round, so on the whole it faces the eye.
        EACH(k) normal[k] = 0.3f * normal[k] - 0.7f * plant->space.axes[2][k];
        normal[2] *= TWIG_UPNESS;
    }
    int finish = plant->thin.are_twigs ? TRN_NEEDLE_FINISH : plant->layout->finish;
    return pack_leaf_normal(normal, sky, finish);
}

// Gives a card's words the tone and tilt of texels of its picture.
V_INLINE void apply_texels(vi texels, vi *colour, vi *normal) {
    const int32_t twig_roots = 0x303c46;
    vu tone = (vu)texels >> 8 * TRN_CARD_TONE & 255, own = (vu)*colour;
    // Blue follows the tone less, so light leaves are yellower.
    vu toned = ((own & 0xff) * tone >> 8) | ((own & 0xff00) * tone >> 8 & 0xff00) |
               ((own >> 16 & 0xff) * (tone / 2 + 88) << 8 & 0xff0000);
    *colour = (*colour & ~0xffffff) | vi_select((vi)tone < TRN_TWIG_TONE, vi_all(twig_roots), (vi)toned);
    *normal = (vi)((vu)*normal + (vu)(texels & 0xffff) - TRN_LEVEL_TILT * 0x101);
}

#endif
