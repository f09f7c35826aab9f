// The sphere of fire on a solid, and the holes that it leaves. Noise roughens the distance from the point of ignition,
// and gives each place the age at which it burns through.
#include "render/burning/solid_fire.h"

void trn_set_solid_fire(const trn_burning *burning, float time, const trn_prop *prop, vi lanes, solid_fire *fire) {
    trn_burn_sphere sphere = trn_sphere_of(prop);
    trn_burn_stage stage = trn_stage_of(burning, time, prop);
    float axes[3][3];
    trn_prop_axes(prop, axes);
    EACH(k) {
        float origin = axes[0][k] * sphere.origin[0] + axes[1][k] * sphere.origin[1] + axes[2][k] * sphere.origin[2];
        fire->origin[k] = v_select(lanes, v_all(origin), fire->origin[k]);
        fire->foot[k] = v_select(lanes, v_all(prop->at[k]), fire->foot[k]);
    }
    fire->span = v_select(lanes, v_all(sphere.span), fire->span);
    fire->height = v_select(lanes, v_all(prop->height), fire->height);
    fire->progress = v_select(lanes, v_all(stage.progress), fire->progress);
    fire->warmth = v_select(lanes, v_all(stage.warmth), fire->warmth);
    fire->is_hollow |= lanes & -trn_burns_through(prop);
}

void trn_find_burn_age(const solid_fire *fire, float turbulence, const vf at[3], burning_place *place) {
    vf square = v_all(0), shifted[3];
    EACH(k) {
        place->from_foot[k] = at[k] - fire->foot[k];
        shifted[k] = place->from_foot[k] + 17 * fire->span;
        square += (place->from_foot[k] - fire->origin[k]) * (place->from_foot[k] - fire->origin[k]);
    }
    place->size = v_min(0.16f * fire->span, v_all(2.2f));
    place->broad = turned_noise(shifted, 1 / place->size).value;
    place->fine =
        0.7f * turned_noise(shifted, 3.7f / place->size).value + 0.3f * turned_noise(shifted, 13 / place->size).value;
    vf rough = turbulence * place->size * (0.9f * place->broad + 0.45f * place->fine);
    vf distance = v_min(v_sqrt(square), 1.5f * fire->span);
    // The sphere starts smooth, so that it grows from one point.
    distance += rough * v_min(distance / (turbulence * place->size + 1e-6f), v_all(1));
    place->age = fire->progress - TRN_SPREADING * distance / fire->span;
    place->behind = place->age * fire->span * (1 / TRN_SPREADING);
}

// What is left in the end stands on the ground, and has a ragged top that steps from board to board.
vf trn_strength_left(const solid_fire *fire, const burning_place *place) {
    const float board = 0.17f;
    const vf *at = place->from_foot;
    vf first = TRAIT(first_hole), range = TRAIT(last_hole) - first;
    vf own_board = v_uniform(v_hash(v_to_int(v_floor(along_face(place) * (1 / board))), vi_all(0), 9)) - 0.5f;
    own_board *= TRAIT(cracks);
    vf high = v_min(at[2] / fire->height, v_all(1));
    vf strength = 0.5f + 0.55f * place->broad + 0.6f * place->fine + 0.12f * own_board;
    strength += v_where(place->material == TRN_CLOTH, 1.2f * place->fine);
    strength += v_where(place->material == TRN_WOOD, 0.4f - 0.7f * high);
    vf skyline = noise_2d(at[0] / place->size + 9 * fire->span, at[1] / place->size, 31).value;
    vf splinters = noise_2d(23 * at[0], 23 * at[1], 32).value;
    vf top = TRAIT(kept) * (1 + 1.3f * skyline + 0.45f * own_board + 0.2f * splinters);
    vf left = first + range * v_positive(strength) - place->age;
    left = v_select(top > 0, v_max(left, top - high), left);
    return v_select(fire->is_hollow & (range > 0), left, v_all(1));
}

// Rafters outlast a roof for a while, and burn down from the ridge.
V_INLINE vi is_on_rafter(const solid_fire *fire, const burning_place *place) {
    const float spacing = 0.9f, thickness = 0.15f;
    vf bays = along_face(place) * (1 / spacing), bay = v_floor(bays);
    vf sturdiness = v_uniform(v_hash(v_to_int(bay), v_to_int(100 * fire->span), 4));
    vf top = 0.6f * sturdiness + 3 * (0.62f - place->age);
    vf below_top = top * fire->height - place->from_foot[2];
    vf width = (thickness / spacing) * (1 + 0.8f * place->fine) * v_smoothstep(-0.1f, 0.6f, below_top);
    vi is_roof = (place->material == TRN_ROOF_COVERING) & (place->normal[2] * place->normal[2] > 0.1f);
    return is_roof & (bays - bay < width);
}

vi trn_is_burnt_away(const trn_prop_view *view, const trn_prop *prop, uint32_t details, const float normal[3],
                     const vf at[3]) {
    solid_fire fire = {0};
    burning_place place = {vi_all((int32_t)(details & TRN_FACE_MATERIAL))};
    trn_set_solid_fire(view->burning, view->fire_time, prop, vi_all(-1), &fire);
    EACH(k) place.normal[k] = v_all(normal[k]);
    trn_find_burn_age(&fire, view->burning->turbulence, at, &place);
    return (trn_strength_left(&fire, &place) < 0) & ~is_on_rafter(&fire, &place);
}
