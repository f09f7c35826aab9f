// A river's surface. Two copies of a map of ripples are carried down the stream in turn, and each fades out before the
// flow has torn it, as in Vlachos's flow maps. Standing waves and white water grow with the river's slope. Lengths are
// metres.
#include "render/water/waves.h"

// How long one copy is carried, in seconds.
static const float CARRIED_FOR = 1.1f;

// Adds the slopes of the chop, which repeats after `metres`. Returns its height in root mean squares.
static vf add_chop(const trn_waters *waters, const vf place[2], vf blur, float metres, vf steepness, waves *own) {
    relief_texels texels;
    read_relief(&waters->chop, place[0] * (1 / metres), place[1] * (1 / metres),
                relief_level(&waters->chop, blur * (1 / metres)), &texels);
    V_UNROLL for (int k = 0; k < 2; k++) own->slope[k] += steepness * relief_slope(&texels, k);
    return relief_height(&texels) * (1 / TRN_WAVE_PARTS);
}

// The lace, drawn out along the flow, from about -1 to 1.
static vf streaks_at(const trn_waters *waters, const vf place[2], const vf flow[2], vf blur) {
    vf sum = v_all(0);
    for (int i = -2; i <= 2; i++) {
        float seconds = 0.11f * (float)i;
        sum += lace_at(waters, place[0] + seconds * flow[0], place[1] + seconds * flow[1], v_max(blur, v_all(0.09f)),
                       0.55f);
    }
    return 0.8f * sum - 2;
}

void trn_add_current(const trn_shading *s, const ray *r, const inland_water *river, vf blur, waves *own) {
    const trn_waters *waters = s->waters;
    // The water is slower by its banks.
    vf pace = 0.4f + 0.6f * v_smoothstep(TRN_WATERLINE, TRN_WATERLINE + 0.2f, river->share);
    vf flow[2] = {pace * river->flow[0], pace * river->flow[1]}, speed = v_sqrt(flow[0] * flow[0] + flow[1] * flow[1]);
    vi flows = speed > 0.02f;
    if (!v_any(flows))
        return;
    vf steepness = v_smoothstep(0.02f, 0.3f, speed) * (0.012f + 0.018f * speed + 0.18f * river->rapids);
    vf fall = TRN_FALL_SLOPE * river->rapids * river->rapids / (speed + 0.1f);
    waves added = {.slope = {-fall * flow[0], -fall * flow[1]}};
    // Waves stand over the boulders of the bed, and break behind them.
    vf standing = add_chop(waters, r->at, blur, 23, 0.8f * steepness * v_min(2.5f * river->rapids, v_all(1)), &added);
    // A steep river goes down in drops, with pools between them.
    vf drops = noise_2d(0.13f * r->at[0] + 0.9f * river->level, 0.13f * r->at[1], 39).value;
    drops = 2.4f * drops * detail_fade(blur, 9) * (1 - river->rapids);
    vf white =
        0.012f * speed + river->rapids * v_positive(0.55f + 0.5f * river->rapids + drops) * (1 + 0.35f * standing);
    // A trickle has too little water to churn.
    white *= v_min(0.45f + 1.5f * river->depth, v_all(1));
    // Thin foam would turn a distant river gray, so only falls and the drops between pools stay white.
    vf falling = river->rapids * river->rapids;
    white *= v_mix(v_all(1), v_min(0.04f + falling + 0.5f * v_positive(drops - 0.4f), v_all(1)),
                   v_smoothstep(0.1f, 1, blur));
    vf time = (float)s->look->clock * (1 / CARRIED_FOR) + 2 + noise_2d(0.3f * r->at[0], 0.3f * r->at[1], 45).value;
    vf first = 1 - v_abs(2 * (time - v_floor(time)) - 1), evened = 1 / v_sqrt(1 - 2 * first * (1 - first));
    for (int copy = 0; copy < 2; copy++) {
        vf own_time = time + 0.5f * (float)copy, round = v_floor(own_time), weight = copy ? 1 - first : first;
        vf seconds = CARRIED_FOR * (own_time - round - 0.5f),
           jump = 37 * v_uniform(v_hash(v_to_int(round), vi_all(copy), 46));
        vf place[2] = {r->at[0] - seconds * flow[0] + jump, r->at[1] - seconds * flow[1] + 1.7f * jump};
        vf height = add_chop(waters, place, blur, 9.1f, evened * weight * steepness, &added);
        add_chop(waters, place, blur, 2.3f, 0.7f * evened * weight * steepness, &added);
        vf share = white * (1 + 0.75f * streaks_at(waters, place, flow, blur) + 0.12f * height);
        // Threads of the current shear the foam.
        V_UNROLL for (int k = 0; k < 2; k++) place[k] += 0.06f * height * flow[k];
        added.foam +=
            weight * trn_foam_at(waters, 1.6f * place[0], 1.6f * place[1], 1.6f * blur, v_where(flows, share));
    }
    V_UNROLL for (int k = 0; k < 2; k++) own->slope[k] += v_where(flows, added.slope[k]);
    own->roughness += v_where(flows, 1.5f * steepness * steepness * v_smoothstep(0, 0.6f, blur));
    own->foam += v_where(flows, added.foam);
}
