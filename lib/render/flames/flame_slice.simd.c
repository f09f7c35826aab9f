// A slice of flames. Each tongue is a leaning paraboloid, whose fuel falls from 1 at its foot to 0 at its skin. Coarse
// noise sways them all together, and the richest counts at each place. Finer noise that rises faster then sets how much
// fuel it takes to burn there, which wears the shapes into sheets and tears their tips off.
#include "render/flames/slice.h"

enum { SWAY_EAST, SWAY_SOUTH, SWAY_UP, COARSE_WEAR, FUEL, WEIGHT, WEIGHTED_OPACITY, WEIGHTED_COOLING };

// In sizes of the class, at the tip of a tongue.
static const float SWAY = 0.075f;
// How many times as tall as wide the eddies are.
static const float STRETCH = 2.7f;

static void find_sway(slice *own) {
    octave coarse = octave_of(own, 2.3f, 0.55f * STRETCH, 0.8f);
    for (int32_t node = 0; node < own->nodes; node += LANES) {
        vf at[3], noise[4] = {0};
        EACH(k) at[k] = v_load(own->at[k] + node);
        if (own->is_cut[node / LANES])
            read_noise(own->flames->noise->swirls, &coarse, at, 4, noise);
        V_UNROLL for (int i = 0; i < 4; i++) {
            v_store(own->sums[SWAY_EAST + i] + node, noise[i] * (1.0f / TRN_SWIRL_STEPS));
            v_store(own->sums[FUEL + i] + node, v_all(0));
        }
    }
}

V_INLINE void add_tongue(slice *own, const trn_blob blob, int32_t first, int32_t end) {
    float sway = SWAY * trn_minf(own->class->size, 1 / blob.tongue.per_height);
    for (int32_t node = first; node < end; node += LANES) {
        vf up = v_load(own->at[2] + node) - blob.at[2], rise = up * blob.tongue.per_height;
        vf swayed = sway * v_min(0.45f + 1.3f * v_abs(rise), v_all(1.1f)), aside = v_all(0);
        V_UNROLL for (int k = 0; k < 2; k++) {
            vf way = v_load(own->at[k] + node) - blob.at[k] - blob.tongue.lean[k] * up +
                     swayed * v_load(own->sums[SWAY_EAST + k] + node);
            aside += way * way;
        }
        vf below = v_positive(-up * blob.tongue.per_foot);
        vf narrowing = blob.per_radius * blob.per_radius * (1 + blob.tongue.taper * v_positive(rise));
        vf fuel = 1 - aside * narrowing - v_positive(rise) - below;
        fuel = v_where(vi_ramp() < end - node, v_positive(fuel));
        if (!v_any(fuel > 0))
            continue;
        v_store(own->sums[FUEL] + node, v_max(v_load(own->sums[FUEL] + node), fuel));
        add_to(own->sums[WEIGHT] + node, fuel);
        add_to(own->sums[WEIGHTED_OPACITY] + node, fuel * blob.tongue.opacity);
        add_to(own->sums[WEIGHTED_COOLING] + node, fuel * (v_positive(rise) + blob.tongue.spent));
    }
}

typedef struct {
    octave middle, fine;
    float middle_share, fine_share; // which fade before they would alias
} wear_octaves;

// The means of what each octave wears.
static const float MIDDLE_WEAR = 0.95f, FINE_WEAR = 0.42f;

// Returns how much the finer octaves wear the flame, from 0 up, and gives a noise for its folds with a deviation of 1.
V_INLINE vf find_fraying(const slice *own, const wear_octaves *octaves, int32_t node, vf *folds) {
    const uint32_t *swirls = own->flames->noise->swirls;
    vf at[3], noise[3], fraying = v_all(MIDDLE_WEAR + FINE_WEAR);
    *folds = v_all(0.6f);
    if (octaves->middle_share == 0)
        return fraying;
    EACH(k) at[k] = v_load(own->at[k] + node);
    EACH(k) at[k] += (k == 2 ? 1.5f : 1.0f) * SWAY * own->class->size * v_load(own->sums[SWAY_EAST + k] + node);
    read_noise(swirls, &octaves->middle, at, 3, noise);
    // Flames are left longest along the sheets where the noise is 0, and so end in points.
    fraying += octaves->middle_share * (v_abs(noise[0]) * (1.25f / TRN_SWIRL_STEPS) - MIDDLE_WEAR);
    *folds += octaves->middle_share * (noise[1] * (1.0f / TRN_SWIRL_STEPS) - 0.6f);
    if (octaves->fine_share == 0)
        return fraying;
    at[0] += noise[1] * (0.016f / TRN_SWIRL_STEPS * own->class->size);
    at[1] += noise[2] * (0.016f / TRN_SWIRL_STEPS * own->class->size);
    read_noise(swirls, &octaves->fine, at, 2, noise);
    *folds += noise[1] * (octaves->fine_share * 0.55f / TRN_SWIRL_STEPS);
    return fraying + octaves->fine_share * (v_abs(noise[0]) * (0.55f / TRN_SWIRL_STEPS) - FINE_WEAR);
}

bool trn_slice_flames(slice *own) {
    // Large flames have more eddies across them, and rounder ones, with soot between.
    float large = trn_ease(1, 10, own->class->size), eddies = 3.6f + 3.6f * large,
          stretch = STRETCH * (1 - 0.33f * large);
    // From afar noise must not break a front into specks.
    float resolved = trn_flame_resolution(own->pixels);
    const wear_octaves octaves = {octave_of(own, eddies, stretch, 1.1f), octave_of(own, 2.7f * eddies, stretch, 1.35f),
                                  resolved, trn_ease(60, 120, own->pixels)};
    // Small flames are thin sheets, through which others show.
    float thickness = 0.62f - 0.27f * resolved * (1 - large);
    vi burns = {0};
    find_sway(own);
    for (const cut *part = own->cuts; part < own->cuts + own->cut_count; part++)
        for (int32_t run = part->first; run < part->end; run += part->step)
            add_tongue(own, *part->blob, run, run + part->length);
    for (int32_t node = 0; node < own->nodes; node += LANES) {
        vf fuel = v_load(own->sums[FUEL] + node), channels[FLAME_CHANNELS] = {[FLAME_EXCESS] = v_all(-0.2f)};
        vi is_inside = fuel > 0;
        if (v_any(is_inside)) {
            vf folds, fraying = find_fraying(own, &octaves, node, &folds);
            vf wear = 0.72f * v_load(own->sums[COARSE_WEAR] + node) + fraying - (MIDDLE_WEAR + FINE_WEAR);
            vf per_weight = 1 / (v_load(own->sums[WEIGHT] + node) + 1e-9f);
            vf cooling = v_load(own->sums[WEIGHTED_COOLING] + node) * per_weight;
            // Where the noise asks for none, the finer octaves still take some, or the tongue's own shape would show.
            vf needed = 0.14f + 0.2f * resolved + (0.1f + 0.1f * resolved) * wear;
            vf least = (0.16f + 0.14f * resolved) * fraying;
            needed = 0.5f * (needed + v_sqrt(needed * needed + least * least));
            vf excess = fuel * (1 - 0.4f * fuel) - needed;
            // A sheet of flame is brightest where it is seen edge on.
            vf fold = v_positive(1 - 1.6f * v_abs(folds));
            vf heat = (0.22f + 1.6f * excess + 0.24f * fold * fold) * (1.32f - 0.72f * v_min(cooling, v_all(1)));
            heat *= 1 - (0.1f + 0.14f * large) * v_clamp(folds, -0.5f, 2);
            // Unresolved eddies still make it flicker.
            heat *= 1 + (1 - resolved) * v_clamp(0.1f - 0.4f * wear, -0.3f, 0.7f);
            vf opacity = v_load(own->sums[WEIGHTED_OPACITY] + node) * per_weight * (thickness + 0.3f * fold);
            channels[FLAME_EXCESS] = v_select(is_inside, excess, channels[FLAME_EXCESS]);
            channels[FLAME_HEAT] = v_where(is_inside, v_clamp(heat, 0.1f, 1.35f));
            channels[FLAME_OPACITY] = v_where(is_inside, opacity);
            burns |= is_inside & (excess > 0);
        }
        EACH(k) v_store(own->channels[k] + node, channels[k]);
    }
    return v_any(burns);
}
