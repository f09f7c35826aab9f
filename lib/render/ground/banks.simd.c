// The ground where it meets water: the gravel and the waterline of lakes and rivers, and the sand that the surf wets.
// Lengths are metres.
#include "render/ground/banks.h"

#include "render/ground/ground.h"
#include "render/water/waves.h"

// About how much the share of water changes across a cell at the waterline.
static const float SHARE_IN_A_CELL = 0.55f;
// How far the ground's relief may let water in under a bank.
static const float DEEPEST_POOL = 0.08f;

// Gives the colour of the dry cells around, and that of gravel where there are none.
static void unpaint(const trn_shading *s, vi is_fine, const float gravel[3], ground *g) {
    texel_spot spot = g->spot;
    vf words[4], colours[4], dry[4];
    vi_store(spot.upper, is_fine & vi_load(spot.upper));
    vi_store(spot.lower, is_fine & vi_load(spot.lower));
    gather_texels(s->scene->inland, &spot, words);
    V_UNROLL
    for (int k = 0; k < 4; k++)
        dry[k] = v_where(((vi)words[k] & ((1 << TRN_FINE_BITS) - 1)) == 0, v_all(1));
    vf dry_share = blend_texels(&spot, dry), bed = 0.1f * (1 - dry_share);
    vi is_painted = is_fine & (dry_share < 1);
    if (!v_any(is_painted))
        return;
    gather_texels(s->scene->colours, &spot, colours);
    V_UNROLL for (int k = 0; k < 4; k++) colours[k] = v_where(dry[k] > 0, colours[k]);
    EACH(k) {
        vf root = (blend_field(&spot, colours, 8 * k, 8) + bed * sqrtf(gravel[k])) / (dry_share + bed);
        g->own.colour[k] = v_select(is_painted, root * root, g->own.colour[k]);
    }
}

void trn_find_banks(const trn_shading *s, const ray *r, cover_site *site, ground *g) {
    const trn_heightfield *scene = s->scene;
    vi is_fine = r->on_terrain & (vi_load(g->spot.upper) < scene->mips[1].first) & (g->inset > 0);
    vf column = r->at[0] * (1 / scene->cell_x), row = r->at[1] * (1 / scene->cell_y);
    if (!trn_find_inland_water(scene, column, row, is_fine, &g->inland))
        return;
    is_fine &= g->inland.depth > 0;
    float gravel[3];
    EACH(k) gravel[k] = 0.62f * s->ground->maps[TRN_GROUND_GRAVEL].colour[k];
    unpaint(s, is_fine, gravel, g);
    // Noise moves the waterline, by about a metre at most.
    vf share = g->inland.share * (1 + trn_minf(1.5f / scene->cell_x, 0.25f) * v_clamp(g->mottle, -1, 1));
    vf from_water = (TRN_WATERLINE - share) * (trn_minf(scene->cell_x, scene->cell_y) / SHARE_IN_A_CELL);
    float width = trn_minf(0.42f * scene->cell_x, 3);
    from_water *= v_max(1 - 0.9f * g->crowns - 0.6f * g->stones, v_all(0.6f));
    site->gravel = v_where(is_fine, v_smoothstep(width, 0.35f * width, from_water) * v_smoothstep(0, 0.1f, share));
    // From afar, the plants on the banks hide most of it.
    site->gravel *= 1 - 0.65f * v_smoothstep(0.2f, 1.5f, r->footprint);
    EACH(k) g->own.colour[k] += site->gravel * (gravel[k] - g->own.colour[k]);
    g->kinds[TRN_GRASSY] *= 1 - site->gravel;
    g->kinds[TRN_BUSHY] *= 1 - site->gravel;
    g->depth = v_where(is_fine, inland_depth(&g->inland, share));
    g->wet = v_where(~is_fine, g->wet);
}

vf trn_washed_share(const trn_shading *s, vf height) {
    if (!s->waters || isinf(s->scene->sea))
        return v_all(0);
    float reach = 0.2f * s->waters->wave_height + 0.08f;
    vf above = height - s->scene->sea;
    return v_smoothstep(2.2f * reach, reach, above) * v_smoothstep(-8 * reach, -2 * reach, above);
}

V_INLINE void dampen(vf dampness, ground *g) {
    EACH(k) g->own.colour[k] *= 1 - (1 - TRN_WET_ALBEDO) * dampness;
    g->own.shine = v_max(g->own.shine, 0.62f * dampness);
}

static void wet_banks(const trn_shading *s, const ray *r, ground *g) {
    vi is_near = g->inland.depth > 0;
    vf per_share = v_max(g->inland.depth, v_all(0.12f)) * (1 / 0.3f);
    // The hollows of a rocky bank are deep, but lie high above the water.
    vf depth = g->depth - v_max(g->relief, v_all(-DEEPEST_POOL));
    vf blur = 0.003f + per_share * SHARE_IN_A_CELL * r->footprint * (1.3f / s->scene->cell_x);
    vf cover = v_where(is_near, v_clamp(0.5f + depth / blur, 0, 1) * v_smoothstep(0.08f, 0.2f, g->inland.share));
    vf splashed = 0.05f + 0.1f * per_share + 0.2f * g->inland.rapids;
    vf dampness = v_smoothstep(-1, -0.5f, depth / splashed) * v_smoothstep(0.05f, 0.2f, g->inland.share);
    dampen(v_where(is_near, dampness), g);
    g->own.shine *= 1 - cover;
    g->depth = v_where(cover > 0, v_max(depth, 0.5f * cover * blur));
    g->wet = v_select(is_near, cover, g->wet);
}

// Sand is dark as far up as the waves come, and mirrors the sky until the last one has drained.
static void wet_beach(const trn_shading *s, const ray *r, vf above, vi is_low, ground *g) {
    surf wave;
    vf exposure = exposure_at(s->waters, r->at[0], r->at[1]), usual = 1.15f * s->waters->wave_height * exposure;
    trn_find_surf(s, r->at[0], r->at[1], v_all(0), exposure, &wave);
    vf slope = wave.slope;
    vf highest = 0.04f + usual * v_min(5 * slope, v_all(0.45f)) * (1.55f + 0.35f * g->mottle) + 0.5f * usual * slope;
    vf blur = 1 + 2 * r->footprint * slope / highest;
    dampen(v_where(is_low, v_smoothstep(0.12f, -0.12f, (above / highest - 1) / blur)), g);
    // The highest waves leave a line of weed and shells.
    vf strand = v_smoothstep(0.16f, 0, v_abs(above / highest - 1.12f)) * detail_fade(r->footprint, 0.12f);
    if (v_any(is_low & (strand > 0))) {
        vf bits =
            noise_2d(31 * r->at[0], 31 * r->at[1], 48).value + noise_2d(4.3f * r->at[0], 4.3f * r->at[1], 49).value;
        vf weed = v_where(is_low, v_smoothstep(0, 0.1f, bits - 1 + 0.62f * strand));
        EACH(k) g->own.colour[k] *= 1 - 0.8f * weed;
    }
    vf drained = v_select(wave.age > 0.3f, wave.age - 0.3f, wave.age + 0.7f);
    vf runup = s->waters->wave_height > 0.01f ? wave.runup : v_all(0);
    vf film = v_smoothstep(0.1f, -0.35f, above / (runup * (1.1f - 0.55f * drained) + 0.02f) - 1);
    film *= g->kinds[TRN_SMOOTH] * v_smoothstep(0.9f, 0.97f, g->level_normal[2]) * detail_fade(r->footprint, 2);
    g->wet = v_select(is_low, v_max(g->wet, 0.8f * film), g->wet);
}

void trn_wet_shores(const trn_shading *s, const ray *r, const cover_site *site, ground *g) {
    if (v_any(g->inland.depth > 0))
        wet_banks(s, r, g);
    vf above = site->at[2] - s->scene->sea;
    vi is_low = r->on_terrain & (above > -0.5f * s->waters->wave_height) &
                (above < 2.5f * s->waters->wave_height + 0.1f) & (g->depth == 0);
    if (v_any(is_low))
        wet_beach(s, r, above, is_low, g);
}
