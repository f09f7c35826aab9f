// Grows the blades of a patch of sward, or takes those of a tuft's model, and bends them in the wind. A blade is two
// straight halves that keep their lengths, and the curve that they control. Lengths are metres.
#include "render/plants/blades.h"
#include "render/plants/gusts.h"
#include "render/plants/leaves.h"
#include "render/towns/paving.h"

static const float BLADES_A_SQUARE_METRE = 1500, HALF_WIDTH = 0.003f;
// Blades show their own faces and shade where a metre is so many samples wide.
static const float FULL_SCALE = 300;
// Half the width in samples below which blades are widened.
static const float LEAST_HALF_WIDTH = 0.62f;
static const float STALK_SHARE = 0.014f, CLUMPED_SHARE = 0.45f;
// Blades neither brown so long before a front, nor change so long after it.
static const float FRONT_MINUTES = 0.5f;
// The factors of the ground's roots in a green blade.
static const float FRESH[3] = {0.84f, 0.89f, 0.74f};
static const float STRAW_ROOTS[3] = {128, 114, 76};

static void find_patch(const posed_plant *plant, tuft *own) {
    const trn_prop *patch = plant->prop;
    float kept = trn_minf(HALF_WIDTH / own->least_width, 1), side = 2 * patch->radius;
    own->shade = trn_minf(1.4f * trn_canopy_cover(&plant->view->foliage->canopy, patch->at[0], patch->at[1]), 1);
    own->limit = BLADES_A_SQUARE_METRE * side * side * kept * (1 - (float)patch->shed / 255);
    vf places[2] = {v_all(patch->at[0]), v_all(patch->at[1])};
    for (int corner = 0; corner < 4; corner++) {
        float east = patch->at[0] + (corner % 2 ? patch->radius : -patch->radius);
        float south = patch->at[1] + (corner / 2 ? patch->radius : -patch->radius);
        own->corners[corner] = trn_heightfield_ground(plant->view->scene, east, south) - patch->at[2];
        own->meets_paving |= trn_is_paved(plant->view->foliage->streets, east, south);
        places[0][corner] = east;
        places[1][corner] = south;
    }
    own->fire_age = -1;
    if (!plant->view->burning || !plant->view->scene->scars)
        return;
    vf ages = trn_ground_fire_age(plant->view, places[0], places[1]);
    vi is_corner = vi_ramp() < 4;
    own->fire_age = ages[0];
    own->meets_fire = v_any(is_corner & (ages > -FRONT_MINUTES)) && v_any(is_corner & (ages < FRONT_MINUTES));
}

void trn_find_tuft(const posed_plant *plant, tuft *own) {
    *own = (tuft){plant, .least_width = LEAST_HALF_WIDTH / plant->scale};
    if (!plant->layout) {
        find_patch(plant, own);
        return;
    }
    const trn_model *model = plant->layout->model;
    float half_width = plant->girth * model->leaf_radius / sqrtf(plant->layout->leaf_aspect);
    own->limit = trn_minf(half_width / (own->least_width + 1e-9f), 1.25f) * (float)model->leaf_count;
    // From afar it is a few blades, and then they get thinner than a sample.
    if (own->limit < 4) {
        own->least_width *= own->limit / 4;
        own->limit = 4;
    }
}

// A blade before the wind bends it.
typedef struct {
    vf heading[3], length, droop;
} shoot;

V_INLINE vf share_of(vu bits, int which) {
    return v_to_float((vi)(bits >> 8 * which & 255)) * (1.0f / 255);
}

// Some stand alone, and the rest fan out from four clumps of different heights. In the shade all do, and are broader.
V_INLINE void grow_sward(const tuft *own, vi number, blade_vector *blades, shoot *grown) {
    const trn_prop *patch = own->plant->prop;
    vu place = v_hash(number, vi_all(patch->seed), 1), build = v_hash(number, vi_all(patch->seed), 2);
    vu clump = v_hash((vi)(build >> 30), vi_all(patch->seed), 3);
    place ^= place >> 16;
    build ^= build >> 16;
    clump ^= clump >> 16;
    blades->chance = share_of(place, 2);
    blades->is_stalk = share_of(build, 0) < STALK_SHARE * (1 - own->shade);
    vi is_clumped = share_of(build, 1) < CLUMPED_SHARE + own->shade * (1 - CLUMPED_SHARE);
    vf within[2], *root = blades->points[0], tallness = share_of(place, 3);
    V_UNROLL for (int k = 0; k < 2; k++) {
        vf offset = 2 * share_of(place, k) - 1, stray = 2 * share_of(build * 0x9e3779b1U, 2 + k) - 1;
        within[k] =
            v_select(is_clumped, 2 * share_of(clump, k) - 1 + (0.14f + 0.3f * share_of(clump, 3)) * offset, offset);
        root[k] = patch->radius * within[k];
        grown->heading[k] = 0.4f * v_select(is_clumped, 0.65f * (offset + stray), stray);
        blades->outward[k] = v_where(is_clumped, offset);
    }
    vf across = 0.5f + 0.5f * within[0], down = 0.5f + 0.5f * within[1];
    root[2] = v_mix(v_mix(v_all(own->corners[0]), v_all(own->corners[1]), across),
                    v_mix(v_all(own->corners[2]), v_all(own->corners[3]), across), down) -
              0.01f;
    grown->heading[2] = v_select(blades->is_stalk, v_all(2), v_all(1));
    vf luck = share_of(clump, 2), vigour = v_select(is_clumped, 0.65f + 1.2f * luck * luck * luck, v_all(0.6f));
    grown->length =
        patch->height * v_select(blades->is_stalk, 1.3f + 0.7f * tallness, vigour * (0.45f + 0.8f * tallness));
    // Short blades stand in the shade of tall ones. From afar only the tips show.
    float shaded = 0.7f * trn_minf(own->plant->scale / FULL_SCALE + 0.3f, 1);
    blades->sky = 1 - shaded * v_positive(1 - grown->length * (0.95f / patch->height));
    grown->droop = v_select(blades->is_stalk, v_all(0.25f), 0.2f + 1.5f * share_of(build, 2) * share_of(build, 2));
    blades->half_width = HALF_WIDTH * (1 + own->shade) * (0.65f + 0.7f * tallness);
    vf tint = 0.66f + 0.25f * blades->chance + 0.4f * v_select(is_clumped, share_of(clump, 3), tallness);
    blades->own_colour = (vi)((vu)v_to_int(128 * tint) << 24);
    for (unsigned lanes = own->meets_paving ? v_bits(blades->exists) : 0; lanes; lanes &= lanes - 1) {
        int i = __builtin_ctz(lanes);
        if (trn_is_paved(own->plant->view->foliage->streets, patch->at[0] + root[0][i], patch->at[1] + root[1][i]))
            blades->exists[i] = 0;
    }
}

V_INLINE void take_from_model(const posed_plant *plant, vi number, blade_vector *blades, shoot *grown) {
    float scaled[3][3];
    const float(*axes)[3] = (const float(*)[3])scaled;
    vf across[3];
    EACH(axis) EACH(k) scaled[axis][k] = plant->stance.axes[axis][k] * plant->stance.sizes[axis];
    transform_planes(plant, TRN_AT, number[0], axes, blades->points[0]);
    transform_planes(plant, TRN_ALONG, number[0], axes, grown->heading);
    transform_planes(plant, TRN_ACROSS, number[0], axes, across);
    EACH(k) blades->points[0][k] -= grown->heading[k];
    blades->exists &= number < plant->layout->model->leaf_count;
    blades->is_stalk = vi_all(0);
    V_UNROLL for (int k = 0; k < 2; k++) blades->outward[k] =
        v_clamp(blades->points[0][k] / plant->prop->radius, -1, 1);
    blades->chance = v_uniform(v_hash(number, vi_all(plant->prop->seed), 1));
    blades->sky = 0.62f + 0.3f * blades->chance;
    blades->half_width = 0.8f * v_sqrt(v_dot(across, across));
    blades->own_colour = (vi)leaf_plane(plant, TRN_COLOUR_WORD, number[0]);
    grown->length = 2 * v_sqrt(v_dot(grown->heading, grown->heading));
    grown->droop = 0.15f + 0.8f * blades->chance * blades->chance;
}

// The drag on each blade as a slope, east and south.
V_INLINE void find_push(const posed_plant *plant, const blade_vector *blades, vf push[2]) {
    const trn_stance *stance = &plant->stance;
    const trn_breeze *breeze = &plant->view->foliage->breeze;
    vf east = plant->prop->at[0] + blades->points[0][0], south = plant->prop->at[1] + blades->points[0][1];
    vf gust = gusts_at(breeze, east, south, 1) * gusts_at(breeze, east, south, RIPPLES);
    vf load = stance->load * gust * v_sqrt(gust) * (0.7f + 0.6f * blades->chance);
    vf turns = (0.7f + 0.6f * blades->chance) * (trn_natural_frequency(0.4f) * stance->seconds) + 23 * blades->chance;
    vf ahead = load * (1 + 0.3f * v_sin_turns(turns)), aside = 0.22f * load * v_sin_turns(0.77f * turns);
    push[0] = ahead * stance->downwind[0] - aside * stance->downwind[1];
    push[1] = ahead * stance->downwind[1] + aside * stance->downwind[0];
}

V_INLINE void bend(const posed_plant *plant, const shoot *grown, blade_vector *blades) {
    vf push[2] = {0}, heading[3], per_length = 1 / v_sqrt(v_dot(grown->heading, grown->heading) + 1e-12f);
    if (plant->stance.load > 0)
        find_push(plant, blades, push);
    EACH(k) heading[k] = grown->heading[k] * per_length;
    V_UNROLL for (int half = 0; half < 2; half++) {
        vf step[3] = {heading[0], heading[1], half ? heading[2] - 0.75f * grown->droop * grown->droop : heading[2]};
        V_UNROLL for (int k = 0; k < 2; k++) step[k] +=
            half ? 2.6f * grown->droop * heading[k] + 1.5f * push[k] : 0.36f * push[k];
        vf stretch = 0.5f * grown->length / v_sqrt(v_dot(step, step) + 1e-12f);
        EACH(k) blades->points[half + 1][k] = blades->points[half][k] + step[k] * stretch;
    }
}

void trn_pose_blades(const tuft *own, int first, blade_vector *blades) {
    const posed_plant *plant = own->plant;
    const trn_prop *prop = plant->prop;
    vi number = vi_ramp() + first;
    shoot grown;
    blades->exists = v_to_float(number) < own->limit;
    if (plant->layout)
        take_from_model(plant, number, blades, &grown);
    else
        grow_sward(own, number, blades, &grown);
    blades->burn = plant->layout ? plant->burns : own->meets_fire || own->fire_age > 0;
    if (blades->burn && plant->layout) {
        blades->fire = burn_leaves_at(&plant->fire, vi_all(-1), v_all(0.5f), blades->chance);
    } else if (blades->burn) {
        vf east = prop->at[0] + blades->points[0][0], south = prop->at[1] + blades->points[0][1];
        vf age = own->meets_fire ? trn_ground_fire_age(plant->view, east, south) : v_all(own->fire_age);
        blades->fire = burn_blades(age, blades->chance);
    }
    if (blades->burn)
        grown.length *= blades->fire.size;
    // The last blades dwindle, so that none appears at once.
    vf shown = v_clamp(5 - v_to_float(number) * (5 / own->limit), 0, 1);
    blades->half_width = v_max(blades->half_width, v_all(own->least_width)) * shown;
    bend(plant, &grown, blades);
}

void trn_colour_blades(const tuft *own, const blade_vector *blades, const float toward[3], vi *colour, vi *normal) {
    const posed_plant *plant = own->plant;
    vf roots[3], face[3], luck = 61 * blades->chance - v_floor(61 * blades->chance);
    tint_roots(plant->roots, blades->own_colour, roots);
    if (!plant->layout) {
        // Where the ground is yellower, more of the blades are dry. The rest are the greener for it.
        float dry_share = trn_minf(trn_maxf(1.1f * plant->roots[0] / (plant->roots[1] + 1) - 0.82f, 0.04f), 0.35f);
        vf dryness = v_select(blades->is_stalk, v_all(0.8f), v_where(luck < dry_share, 0.45f + 0.5f * blades->chance));
        EACH(k) roots[k] = v_mix(roots[k] * FRESH[k], v_all(STRAW_ROOTS[k]), dryness);
    }
    if (blades->burn)
        burn_leaf_colour(&blades->fire, roots);
    *colour = pack_leaf_colour(roots, blades->burn ? blades->fire.heat : v_all(0));
    // From afar blades are lit as the ground is.
    float flatness = trn_minf(plant->scale / FULL_SCALE, 0.6f) + 0.15f;
    face[0] = v_sin_turns(luck);
    face[1] = v_sin_turns(luck + 0.25f);
    vf side = v_select(face[0] * toward[0] + face[1] * toward[1] < 0, v_all(-flatness), v_all(flatness));
    V_UNROLL for (int k = 0; k < 2; k++) {
        float rise = own->corners[1 + k] - own->corners[0];
        face[k] = side * face[k] + 0.45f * blades->outward[k] - (1 - flatness) * rise / (2 * plant->prop->radius);
    }
    face[2] = v_all(1 - 0.7f * flatness);
    *normal = pack_leaf_normal(face, vi_all(0), TRN_GRASS_FINISH);
}
