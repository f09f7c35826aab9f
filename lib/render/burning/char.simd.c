// Charred wood, and the bark of limbs as it burns. Char shrinks into blocks with cracks between them, like an
// alligator's hide. The cracks glow longer than the blocks, and ash gathers as they cool. Lengths are metres.
#include "render/burning/plant_fire.h"
#include "render/burning/shade.h"

static const float BLOCK[3] = {0.075f, 0.075f, 0.05f}, CRACK_WIDTH = 0.007f;
static const float CHAR[3] = {0.014f, 0.013f, 0.013f}, ASH[3] = {0.25f, 0.24f, 0.225f};

typedef struct {
    vf crack;    // 1 in one
    vf chance;   // of the block, from 0 to 1
    vf bulge[3]; // from its middle outward, from -0.5 to 0.5
} char_block;

// Blocks are cells of a warped lattice, in columns that are each shifted up by chance. The distance to a cell's side is
// taken along the surface, so that a side which lies in the surface makes no wide crack.
V_INLINE char_block find_block(const ray *r, const vf normal[3], const noise_sample *coarse) {
    noise_sample warp = turned_noise(r->at, v_all(1 / 0.09f));
    char_block block;
    vf nearest = v_all(1);
    vi cells[3] = {0};
    EACH(k) {
        vf place = v_clamp(r->at[k], -1e5f, 1e5f) * (1 / BLOCK[k]) + 0.3f * warp.slope[k] + 0.3f * coarse->slope[k];
        if (k == 2)
            place += v_uniform(v_hash(cells[0], cells[1], 3));
        vf cell = v_floor(place + 0.0f);
        cells[k] = v_to_int(cell);
        block.bulge[k] = place - cell - 0.5f;
        vf slant = v_sqrt(v_max(1 - normal[k] * normal[k], v_all(0.01f)));
        nearest = v_min(nearest, (0.5f - v_abs(block.bulge[k])) * BLOCK[k] / slant);
    }
    block.crack = v_smoothstep(1, 0.2f, nearest / (CRACK_WIDTH * (1 + 1.6f * warp.value) + 0.4f * r->footprint));
    block.chance = v_uniform(v_hash(cells[0] + 977 * cells[2], cells[1], 5));
    return block;
}

void trn_char_surface(const ray *r, const vf normal[3], const charring *how, surface *own) {
    // What the cracks cover, which stands for them from afar.
    const float mean_crack = 0.25f;
    vi is_charred = how->cover > 0;
    vf sharp = v_where(is_charred, how->cracks * detail_fade(r->footprint, 0.06f));
    vf patchy = detail_fade(r->footprint, 0.5f);
    // Patches are drawn out upward, along the grain of trunks and boards.
    noise_sample coarse =
        noise_3d(5.3f * r->at[0] + 1.7f * r->at[1], 5.3f * r->at[1] - 1.7f * r->at[0], 1.6f * r->at[2]);
    vf speckle = detail_fade(r->footprint, 0.15f) * turned_noise(r->at, v_all(1 / 0.07f)).value;
    vf deep = v_smoothstep(-0.45f, 0.1f, coarse.value + 0.6f * how->heat);
    vf crack = v_all(mean_crack), chance = v_all(0.5f);
    if (v_any(sharp > 0)) {
        char_block block = find_block(r, normal, &coarse);
        crack = v_select(sharp > 0, v_mix(crack, block.crack * (0.35f + 0.65f * deep), sharp), crack);
        chance = v_select(sharp > 0, v_mix(chance, block.chance, sharp), chance);
        EACH(k) {
            vf bulged =
                normal[k] + (0.5f + 1.6f * deep) * block.bulge[k] * v_abs(block.bulge[k]) * (1 - normal[k] * normal[k]);
            own->normal[k] = v_select(sharp > 0, v_mix(own->normal[k], bulged, sharp * how->cover), own->normal[k]);
        }
    }
    // Embers shrink to ever fewer patches as the whole cools.
    vf draught = 0.7f * patchy * coarse.value + 0.4f * speckle + 0.2f * (chance - 0.5f);
    vf embers = v_smoothstep(0, 0.45f, draught + 0.95f * how->heat - 0.52f) * v_min(8 * how->heat, v_all(1));
    embers = v_mix(0.6f * how->heat * how->heat, embers, patchy);
    vf glow = embers * (0.02f + 0.7f * crack * v_sqrt(crack) + 0.22f * embers * embers * chance);
    vf ashen = how->ash * v_smoothstep(0.05f, 0.6f, 0.25f * normal[2] - draught) * (1 - crack);
    EACH(k) {
        vf colour = v_mix(CHAR[k] * (0.7f + 1.1f * chance) * (1 - 0.85f * crack), v_all(ASH[k]), 0.5f * ashen);
        own->colour[k] = v_select(is_charred, v_mix(own->colour[k], colour, how->cover), own->colour[k]);
    }
    own->heat = v_select(is_charred, v_max(own->heat, glow * how->cover), own->heat);
    own->shine =
        v_select(is_charred, v_mix(own->shine, 0.3f * sharp * (1 - crack) * (1 - ashen), how->cover), own->shine);
}

void trn_burn_bark(const trn_shading *s, const ray *r, vi is_limb, const prop_words *words, surface *own) {
    if (!s->burning)
        return;
    vf code = v_to_float(is_limb & words->colours >> TRN_HEAT_SHIFT & 15), normal[3];
    vf from_ground = trn_scorch_near_ground(s, r, is_limb);
    vi is_touched = (code > 0) | (from_ground > 0);
    if (!v_any(is_touched))
        return;
    unpack_normal(words->normals, normal);
    // Soot and char come in tongues that run up the bark.
    vf tongues = noise_3d(7 * r->at[0], 7 * r->at[1], 1.4f * r->at[2]).value * detail_fade(r->footprint, 0.2f);
    vf reached = v_max(code * (1.0f / TRN_BARK_CHARRED), 1.6f * from_ground);
    vf depth = v_select(code >= TRN_BARK_CHARRED, v_all(1), reached + 0.7f * tongues * v_min(4 * reached, v_all(1)));
    vf soot = v_where(is_touched, 0.7f * v_smoothstep(0, 0.55f, depth));
    EACH(k) own->colour[k] *= 1 - soot;
    vi is_catching = (code >= TRN_BARK_CATCHING) & (code < TRN_BARK_CHARRED);
    vf heat = v_positive(code - TRN_BARK_CHARRED) * (1.0f / (TRN_BARK_HOTTEST - TRN_BARK_CHARRED));
    charring how = {v_where(is_touched, v_smoothstep(0.55f, 0.75f, depth)), v_where(code > 0, v_all(1)),
                    v_select(is_catching, v_all(0.8f), heat), v_where(code >= TRN_BARK_CHARRED, 0.35f - 0.2f * heat)};
    own->heat = v_where(~is_limb, own->heat);
    if (v_any(how.cover > 0))
        trn_char_surface(r, normal, &how, own);
}
