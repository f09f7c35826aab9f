// Draws a finish from its row of the table: courses of units with joints, each of its own tone, under stains and grain.
// Every pattern is averaged over the sample, and fades to its mean before it could alias.
#include "render/towns/surfaces.h"

// Metres: the sizes of blotches and of their detail, the width and length of streaks, and the size of grain.
static const float BLOTCH = 3.3f, MOTTLE = 0.55f, STREAK_WIDTH = 0.33f, STREAK_LENGTH = 3.7f, GRAIN = 0.028f;
// The mean of the shadow under a lap, and how much darker a gap is than a unit.
static const float MEAN_LAP = 0.2f, GAP_DARKNESS = 0.68f;

static vf faded_noise(const spot *place, float across, float up, uint32_t salt, vf slopes[2]) {
    vf shown = detail_fade(place->blur[0], 1.6f * across) * detail_fade(place->blur[1], 1.6f * up);
    slopes[0] = slopes[1] = v_all(0);
    if (!v_any(shown > 0))
        return v_all(0);
    noise_sample noise = lattice_noise(place->at[0] * (1 / across), place->at[1] * (1 / up), place->key + salt);
    for (int k = 0; k < 2; k++)
        slopes[k] = v_where(shown > 0, shown * noise.slope[k]);
    return v_where(shown > 0, shown * noise.value);
}

// What differs from the mean of a finish.
typedef struct {
    vf joints[2], tone, hue, lap, tilt[2];
} unit_detail;

static void find_units(const trn_finish *finish, const spot *place, const vf shown[2], unit_detail *detail) {
    vf x = place->at[0] * (1 / finish->unit[0]), y = place->at[1] * (1 / finish->unit[1]);
    if (finish->warp > 0) {
        noise_sample wander = lattice_noise(x * 0.71f, y * 0.53f, place->key);
        x += finish->warp * 0.5f * wander.slope[1];
        y += finish->warp * wander.value;
    }
    vf row = floor_of(y);
    // The more its joints wander, the more its units differ in length.
    if (finish->warp > 0.2f)
        x += 0.3f * v_sin_turns(0.37f * x + chance_of(key_of(row, row, place->key), 0));
    x += row * finish->stagger;
    vf column = floor_of(x), both = shown[0] * shown[1];
    const vf inside[2] = {x - column, y - row};
    vu key = key_of(column, row, place->key);
    for (int k = 0; k < 2; k++) {
        vf aside = 2 * inside[k] - 1, from_joint = 0.5f * finish->unit[k] * (1 - v_abs(aside));
        vf joint = within(from_joint, finish->joints[k] / 2, place->blur[k]);
        vf kept = k ? shown[1] : both;
        detail->joints[k] = v_where(kept > 0, kept * (joint - finish->joints[k] / finish->unit[k]));
        // The slopes of two units cancel in a sample that lies on both.
        vf apart = v_min(from_joint / place->blur[k], v_all(1)) * detail_fade(place->blur[k], 0.65f * finish->unit[k]);
        detail->tilt[k] = v_where(shown[k] > 0, apart * finish->bulge[k] * aside * v_abs(aside));
    }
    // A few units are much darker than the rest.
    vf tone = chance_of(key, 0) - 0.5f - v_where(chance_of(key, 2) < 0.08f, v_all(0.45f)) + 0.036f;
    detail->tone = v_where(both > 0, both * finish->variety * tone);
    detail->hue = v_where(both > 0, both * finish->variety * 0.22f * (chance_of(key, 1) - 0.5f));
    detail->lap = v_where(shown[1] > 0, shown[1] * (v_smoothstep(0.6f, 1, inside[1]) - MEAN_LAP));
}

static void add_units(const trn_finish *finish, const spot *place, look *own) {
    static const float MORTAR_TINT[3] = {1.06f, 1, 0.9f};
    const vf shown[2] = {detail_fade(place->blur[0], 1.25f * finish->unit[0]),
                         detail_fade(place->blur[1], 1.25f * finish->unit[1])};
    unit_detail detail = {0};
    if (v_any((shown[0] > 0) | (shown[1] > 0)))
        find_units(finish, place, shown, &detail);
    vf unit = v_all(1);
    for (int k = 0; k < 2; k++) {
        unit *= 1 - detail.joints[k] - finish->joints[k] / finish->unit[k];
        own->tilt[k] += detail.tilt[k];
    }
    vf tone = (1 + detail.tone) * (1 - finish->lap * (detail.lap + MEAN_LAP));
    EACH(k) {
        vf joint = finish->mortar > 0 ? v_all(finish->mortar * MORTAR_TINT[k]) : own->colour[k] * (1 - GAP_DARKNESS);
        own->colour[k] = v_mix(joint, own->colour[k] * tone * (1 + detail.hue * (float)(1 - k)), unit);
    }
}

vf trn_apply_finish(int number, const spot *place, look *own) {
    // Dirt is browner than what it lies on.
    static const float DIRT[3] = {0.92f, 1, 1.14f};
    const trn_finish *finish = &trn_finishes[number];
    vf slopes[2];
    if (finish->unit[0] > 0)
        add_units(finish, place, own);
    vf streaks = faded_noise(place, STREAK_WIDTH, STREAK_LENGTH, 1, slopes);
    vf blotches = faded_noise(place, BLOTCH, BLOTCH, 2, slopes), mottle = faded_noise(place, MOTTLE, MOTTLE, 3, slopes);
    vf stains = finish->stains * (1.05f * blotches + 0.55f * mottle + 0.95f * streaks * (0.5f - blotches));
    float stretch = sqrtf(finish->fibre);
    vf grain =
        faded_noise(place, GRAIN / trn_minf(stretch, 1.5f), GRAIN * trn_maxf(stretch * stretch, 0.6f), 4, slopes);
    // Dust and bleaching grey a colour, and more so in the stains.
    vf gray = 0.3f * own->colour[0] + 0.55f * own->colour[1] + 0.15f * own->colour[2];
    EACH(k) own->colour[k] = v_mix(own->colour[k], gray, v_clamp(0.14f - 0.8f * stains, 0, 0.6f));
    EACH(k) own->colour[k] *= v_positive(1 + stains * DIRT[k] + finish->grain * grain);
    for (int k = 0; k < 2; k++)
        own->tilt[k] -= 0.45f * finish->grain * slopes[k];
    own->shine = v_all(finish->shine);
    return streaks;
}

void trn_take_look(const look *from, const vf right[3], const vf up[3], vi mask, surface *own) {
    EACH(k) {
        own->colour[k] = v_select(mask, from->colour[k], own->colour[k]);
        own->emitted[k] = v_select(mask, from->emitted[k], own->emitted[k]);
        own->normal[k] =
            v_select(mask, own->normal[k] + from->tilt[0] * right[k] + from->tilt[1] * up[k], own->normal[k]);
    }
    own->sky = v_select(mask, own->sky * from->sky, own->sky);
    own->sun = v_select(mask, own->sun * from->sun, own->sun);
    own->gloss = v_select(mask, from->gloss, own->gloss);
    own->shine = v_select(mask, from->shine, own->shine);
}
