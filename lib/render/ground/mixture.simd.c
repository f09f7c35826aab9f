// Finds the shares that the kinds of ground have under each sample, from the covers of the four cells around it.
#include "render/ground/covers.h"

#include "render/ground/faces.h"

static void add_share(mixture *mix, int kind, vf share) {
    if (!v_any(share > 0))
        return;
    mix->shares[kind] = mix->kinds >> kind & 1 ? mix->shares[kind] + share : share;
    mix->kinds |= 1U << kind;
}

static void read_covers(const trn_heightfield *scene, const cover_site *site, vf weight, mixture *mix) {
    const trn_mip *mip = &scene->mips[0];
    const int32_t kind_bits = (1 << TRN_KIND_BITS) - 1, share_codes = (1 << (TRN_COVER_BITS - TRN_KIND_BITS)) - 1;
    texel_spot spot;
    vf covers[4];
    find_finest_texels(mip, v_clamp((site->at[0] + site->shift[0]) * (1 / scene->cell_x), 0, (float)(mip->width - 1)),
                       v_clamp((site->at[1] + site->shift[1]) * (1 / scene->cell_y), 0, (float)(mip->height - 1)),
                       &spot);
    gather_texels(scene->covers, &spot, covers);
    for (int corner = 0; corner < 4; corner++) {
        vf nearness = (corner % 2 ? spot.across : 1 - spot.across) * (corner / 2 ? spot.down : 1 - spot.down);
        nearness *= weight * (1 / (float)share_codes);
        for (int entry = 0; entry < TRN_COVER_ENTRIES; entry++) {
            vi bits = (vi)covers[corner] >> entry * TRN_COVER_BITS, kinds = bits & kind_bits;
            vf share = nearness * v_to_float(bits >> TRN_KIND_BITS & share_codes);
            for (unsigned lanes = v_bits(share > 0); lanes;) {
                int kind = kinds[__builtin_ctz(lanes)];
                add_share(mix, kind, v_where(kinds == kind, share));
                lanes &= ~v_bits(kinds == kind);
            }
        }
    }
}

static void bare_steep_rock(vf slid, mixture *mix) {
    for (int kind = TRN_GROUND_SCREE; kind <= TRN_GROUND_GRAVEL; kind++) {
        if (!(mix->kinds >> kind & 1))
            continue;
        add_share(mix, TRN_GROUND_ROCK, slid * mix->shares[kind]);
        mix->shares[kind] *= 1 - slid;
    }
}

void trn_find_mixture(const trn_shading *s, const cover_site *site, const ground *g, mixture *mix) {
    vf weight = v_where(site->shown > 0, 1 - site->gravel), around = v_where(g->inset < 0, weight),
       total = v_all(1e-6f);
    mix->kinds = 0;
    read_covers(s->scene, site, weight - around, mix);
    add_share(mix, TRN_GROUND_GRAVEL, v_where(site->shown > 0, site->gravel));
    // Around the map there are only the structures to go by.
    if (v_any(around > 0)) {
        vf soil = v_all(1);
        static const int KINDS[][2] = {{TRN_ROCKY, TRN_GROUND_ROCK},
                                       {TRN_GRASSY, TRN_GROUND_GRASS},
                                       {TRN_STONY, TRN_GROUND_SCREE},
                                       {TRN_SMOOTH, TRN_GROUND_SAND}};
        for (int i = 0; i < TRN_COUNT(KINDS); i++) {
            add_share(mix, KINDS[i][1], around * g->kinds[KINDS[i][0]]);
            soil -= g->kinds[KINDS[i][0]];
        }
        add_share(mix, TRN_GROUND_SOIL, around * v_positive(soil));
    }
    bare_steep_rock(rubble_slid(g->level_normal[2]), mix);
    EACH(k) mix->blend[k] = total;
    for (unsigned kinds = mix->kinds; kinds; kinds &= kinds - 1) {
        int kind = __builtin_ctz(kinds);
        total += mix->shares[kind];
        EACH(k) mix->blend[k] += mix->shares[kind] * s->ground->maps[kind].colour[k];
    }
    EACH(k) mix->blend[k] /= total;
}

void trn_sharpen_snow(const trn_shading *s, const ray *r, const cover_site *site, ground *g) {
    const trn_heightfield *scene = s->scene;
    const float *snow = s->ground->maps[TRN_GROUND_SNOW].colour;
    vf smooth = g->kinds[TRN_SMOOTH];
    vf shown = shown_to(0.3f * scene->cell_x, r) * (1 - shown_to(TRN_DETAIL_SHOWS_TO, r));
    vi is_edge = r->on_terrain & (smooth > 0) & (smooth < 1) & (shown > 0) & (g->inset > 0) & (g->wet == 0);
    if (!v_any(is_edge))
        return;
    cover_site edge = *site;
    mixture mix;
    edge.shown = v_where(is_edge, shown);
    trn_find_mixture(s, &edge, g, &mix);
    if (!(mix.kinds >> TRN_GROUND_SNOW & 1))
        return;
    vf share = v_min(mix.shares[TRN_GROUND_SNOW], v_all(0.999f));
    vf ragged = share + 1.6f * share * (1 - share) * (0.4f * g->mottle + 0.25f * (g->crowns + g->stones));
    vf lying = v_mix(share, v_smoothstep(0.4f, 0.6f, ragged), shown);
    EACH(k) {
        vf bare = v_max(mix.blend[k] - share * snow[k], 0.02f * (1 - share)) / (1 - share);
        vf factor = v_mix(bare, v_all(snow[k]), lying) / mix.blend[k];
        g->own.colour[k] =
            v_select(is_edge & (share > 0), v_min(g->own.colour[k] * factor, v_all(0.92f)), g->own.colour[k]);
    }
}
