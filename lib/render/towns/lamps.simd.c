// The light of street lamps and shop windows. Each shines downward and falls off with the square of the distance, to
// nothing at its reach. They cast no shadows.
#include "render/towns/lookup.h"

// The mean light on paved ground, for samples too large to show its pools, and the square of a lamp's size in metres.
static const float MEAN_LIGHT = 0.55f, SOFTNESS = 3;

void trn_add_lamplight(const trn_shading *s, const ray *r, const surface *own, vf light[3]) {
    const trn_streets *streets = s->streets;
    vf at[2], sum = v_all(0), coolness = v_all(0), shown = shows_streets(r);
    vi inside = r->hits & place_in_town(streets, r, at), lanes, item;
    if (!v_any(inside) || streets->lamp_count == 0)
        return;
    for (list_walk walk = begin_walk(&streets->lamp_grid, at, inside & (shown > 0)); walk_on(&walk, &lanes, &item);) {
        const vf to[3] = {ITEM_FIELD(streets->lamps, item, at[0]) - at[0],
                          ITEM_FIELD(streets->lamps, item, at[1]) - at[1],
                          ITEM_FIELD(streets->lamps, item, at[2]) - r->at[2]};
        vf level = to[0] * to[0] + to[1] * to[1], reach = ITEM_FIELD(streets->lamps, item, reach);
        lanes &= level < reach * reach;
        if (!v_any(lanes))
            continue;
        vf squared = level + to[2] * to[2] + 1e-4f, per_length = 1 / v_sqrt(squared),
           left = 1 - level / (reach * reach);
        vf facing = v_dot(to, own->normal) * per_length;
        // A little comes back from the ground, and so reaches what faces away from the lamp or lies above it.
        vf beam =
            v_smoothstep(-0.35f, 0.55f, to[2] * per_length) * v_positive(v_mix(facing, v_all(0.45f), own->leafy)) +
            0.07f;
        vf gain = v_where(lanes, ITEM_FIELD(streets->lamps, item, power) * beam * left / (squared + SOFTNESS));
        sum += gain;
        coolness += v_where(lanes, gain * ITEM_FIELD(streets->lamps, item, coolness));
    }
    coolness /= sum + 1e-6f;
    if (v_any(inside & (shown < 1)))
        sum = v_select(shown < 1, v_mix(2 * MEAN_LIGHT * paved_share(&streets->from_afar, at), sum, shown), sum);
    EACH(k) light[k] = v_select(inside, light[k] + trn_lights_on(s) * sum * lamp_colour(coolness, k), light[k]);
}
