// Plumes of smoke, as puffs along paths that rise by their heat and drift with the wind.
//
// A plume widens as it goes, and neighbours merge. So each level of the heat tree draws one stretch of the plumes: that
// in which they are as wide as its squares. A square's stretch starts where those of its quarters end. Puffs pass along
// it in turn, and fade into those of the next. Lengths are metres.
#include "core/bulk.h"
#include "render/flames/state.h"

// A narrow stretch may be all of a plume's width, and needs many puffs to hold together. A wide one has fewer, which
// make its billows.
enum { NARROW_PUFFS = 9, WIDE_PUFFS = 5, WIDEST_NARROW_SQUARE = 20 };

// In sides of a square: the length of its stretch, and the radius of a puff at the start of that.
static const float STRETCH = 2.4f, RADIUS = 0.62f;
// The share of its stretch by which a puff starts early and ends late.
static const float OVERLAP = 0.35f;
// What a puff of unit radius and extinction blocks in all, once it is carved.
static const float PUFF_VOLUME = 3;
// In m/s, of the head of a new plume.
static const float FASTEST_RISE = 5;
static const float WIDEST_SQUARE = 700;
// The optical depths over a puff's radius at which it is left out, and which it never exceeds.
static const float THINNEST = 0.008f, THICKEST = 5;
// A map is there to show the ground.
static const float SHARE_IN_MAPS = 0.25f;
static const float PALE[2] = {0.6f, 0.6f}, SOOTY[2] = {0.07f, 0.055f}; // red and blue

// In m/s. Over a line of fire it goes as the cube root of the power in a metre, and it ends in stable air.
static float rise_of(const trn_heat *own, float side) {
    float buoyant = 2.2f * (float)trn_pow(own->power / side + 1e-9, 1.0 / 3);
    return (0.5f + buoyant) / (1 + side * side / (300 * 300));
}

// Returns the speed along it.
static float lay_stretch(const trn_flames *flames, int level, trn_heat *own) {
    const trn_shading *s = flames->shading;
    float side = flames->tree.side * (float)(1 << level), wind = trn_smoke_wind(s, side), rise = rise_of(own, side);
    float speed = sqrtf(wind * wind + rise * rise), *start = own->plume[0], *end = own->plume[1];
    for (int k = 0; k < 3; k++) {
        start[k] = own->smoke_at[k];
        for (int i = 0; level > 0 && i < own->children; i++) {
            const trn_heat *child = &flames->tree.levels[level - 1].items[own->first_child + i];
            start[k] += (child->plume[1][k] - own->smoke_at[k]) * child->smoke / (own->smoke + 1e-20f);
        }
        end[k] = start[k] + STRETCH * side * (k < 2 ? wind * s->downwind[k] : rise) / speed;
    }
    return speed;
}

typedef struct {
    const trn_heat *heat;
    uint64_t key;
    float side;
    int puffs;
    float smoke;     // square metres that it blocks, for each metre of its length
    float from_foot; // 1 where it also stands for all finer levels, which are too small to be drawn
    float reach;     // how far the first smoke has come, in lengths of the stretch, which starts at about 1
    double turns;    // how many times a puff has passed along it
} stretch;

static trn_status add_puff(trn_job *job, trn_flames *flames, const stretch *own, int index) {
    const trn_heat *heat = own->heat;
    double phase = own->turns + (double)index / own->puffs;
    uint64_t key = trn_hash(trn_hash(own->key, (uint64_t)index), (uint64_t)floor(phase));
    float age = (float)(phase - floor(phase)), along = (1 + 2 * OVERLAP) * age - OVERLAP;
    float shortfall = own->from_foot * (1 - age); // how far it is drawn back toward the fire
    float presence = trn_ease(0, 0.38f - 0.28f * own->from_foot, age) * trn_ease(1, 0.62f, age);
    presence *= trn_ease(1.3f, 0.6f, (1 + along) / own->reach);
    trn_puff puff = {.size = own->side};
    puff.radius =
        RADIUS * own->side * (1.2f + 0.7f * along) * (0.7f + 0.45f * trn_variate(key, 3)) * (1 - 0.3f * shortfall);
    // In a thick plume a few puffs hold most of the smoke, and make its billows.
    float heavy = trn_variate(key, 4), thick = trn_ease(0.05f, 1, own->smoke / own->side);
    float uneven = 0.35f + (own->puffs == WIDE_PUFFS ? 0.5f : 0.12f) * thick;
    float smoke = own->smoke * (1 + 2 * OVERLAP) * STRETCH * own->side / (float)own->puffs *
                  (1 + uneven * (4 * heavy * heavy * heavy - 1));
    // A puff that is still small is no denser for it.
    float full = trn_maxf(puff.radius, RADIUS * own->side), depth = smoke / (PUFF_VOLUME * full * full);
    depth = presence * (flames->camera.parallel ? SHARE_IN_MAPS : 1) * depth /
                (1 + depth / trn_minf((0.35f + heat->soot) * own->side, THICKEST)) -
            THINNEST;
    if (depth <= 0)
        return TRN_OK;
    puff.extinction = depth / full;
    for (int k = 0; k < 3; k++) {
        float way = heat->plume[1][k] - heat->plume[0][k];
        puff.at[k] = heat->plume[0][k] + along * way +
                     shortfall * (heat->smoke_at[k] - heat->plume[0][k] + OVERLAP * way) +
                     0.95f * puff.radius * (1 - shortfall) * (trn_variate(key, k) - 0.5f);
    }
    float ground = trn_heightfield_ground(flames->shading->scene, puff.at[0], puff.at[1]);
    puff.at[2] = trn_maxf(puff.at[2], ground + 0.45f * puff.radius);
    // Smoke pales as it ages.
    float soot = sqrtf(heat->soot) * (0.55f + 0.45f * 60 / (60 + own->side)) * (0.9f + 0.3f * trn_variate(key, 5));
    soot = trn_minf(1.45f * soot, 1);
    puff.red = PALE[0] + soot * (SOOTY[0] - PALE[0]);
    puff.blue = PALE[1] + soot * (2 - soot) * 0.4f * (SOOTY[1] - PALE[1]) + soot * 0.6f * (SOOTY[1] - PALE[1]);
    return trn_add_puff(job, &flames->puffs, puff);
}

static trn_status add_stretch(trn_job *job, trn_flames *flames, int level, trn_heat *heat) {
    const trn_look_params *look = flames->shading->look;
    float side = flames->tree.side * (float)(1 << level), speed = lay_stretch(flames, level, heat);
    float detail = trn_sight_sphere(flames, heat->plume[0], 0).detail;
    // Inside tall flames there is no smoke yet.
    float shown = trn_ease(0.8f, 1.6f, side / detail) * trn_ease(0.1f, 0.6f, side / (heat->length + 1e-3f)) *
                  trn_ease(WIDEST_SQUARE, 0.3f * WIDEST_SQUARE, side);
    if (shown == 0)
        return TRN_OK;
    // Puffs keep one pace while the fire's power changes, or they would jump.
    float wind = trn_smoke_wind(flames->shading, side), pace = sqrtf(wind * wind + trn_minf(side, 16));
    stretch own = {heat,
                   trn_hash(heat->square, (uint64_t)level),
                   side,
                   side > WIDEST_NARROW_SQUARE ? WIDE_PUFFS : NARROW_PUFFS,
                   .smoke = shown * (float)look->smoke * heat->smoke / speed,
                   .from_foot = level ? trn_ease(1.6f, 0.8f, 0.5f * side / detail) : 1};
    own.reach = (heat->seconds + 0.5f) * trn_minf(speed, wind + FASTEST_RISE) / (STRETCH * side);
    own.turns = look->clock * pace / ((1 + 2 * OVERLAP) * STRETCH * side) + trn_variate(own.key, 0);
    for (int i = 0; i < own.puffs; i++)
        TRN_TRY(add_puff(job, flames, &own, i));
    return TRN_OK;
}

trn_status trn_add_plumes(trn_job *job, trn_flames *flames) {
    const trn_heat_tree *tree = &flames->tree;
    for (int level = 0; level < tree->count && flames->shading->look->smoke > 0; level++) {
        for (int64_t i = 0; i < tree->levels[level].count; i++) {
            TRN_TRY(trn_poll(job, i));
            TRN_TRY(add_stretch(job, flames, level, &tree->levels[level].items[i]));
        }
    }
    return TRN_OK;
}
