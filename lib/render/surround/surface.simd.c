// Reads the rings of the surround under each sample, and adds noise for what is finer than their cells.
#include "render/surround/shade.h"

// In metres.
static const float CROWN_WIDTH = 9;
// False colours show data, which there is none of beyond the map.
static const float NO_DATA_GREY = 0.3f;

// Replaces a value where the surround has a share in it.
V_INLINE void take(vf *value, vf own, vf share) {
    *value = v_select(share == 1, own, v_select(share > 0, v_mix(*value, own, share), *value));
}

// Gullies on slopes, and patches on level ground.
V_INLINE void add_roughness(const ray *r, vf cell, vf *tone, vf normal[2]) {
    vf shown = v_clamp(1.6f - 1.8f * r->footprint / cell, 0, 1);
    if (!v_any(shown > 0))
        return;
    noise_sample own =
        noise_2d((0.8f * r->at[0] + 0.6f * r->at[1]) / cell, (0.8f * r->at[1] - 0.6f * r->at[0]) / cell, 3);
    vf relief = shown * (0.03f + 0.33f * (v_abs(normal[0]) + v_abs(normal[1])));
    normal[0] += v_where(shown > 0, relief * (0.8f * own.slope[0] - 0.6f * own.slope[1]));
    normal[1] += v_where(shown > 0, relief * (0.6f * own.slope[0] + 0.8f * own.slope[1]));
    *tone += 0.2f * shown * own.value;
}

// Lit crowns, and the shadows between them.
V_INLINE void add_crowns(const ray *r, vf canopy, vf *tone) {
    vf shown = v_min(2 * canopy, v_all(1)) * detail_fade(r->footprint, 2 * CROWN_WIDTH) *
               v_smoothstep(0.1f, 0.6f, r->footprint);
    if (v_any(shown > 0))
        *tone *= 1 + 1.3f * shown * noise_2d(r->at[0] * (1 / CROWN_WIDTH), r->at[1] * (1 / CROWN_WIDTH), 4).value;
}

// The bytes and half bytes that say what the ground is made of.
V_INLINE void read_shares(const trn_heightfield *scene, const texel_spot *spot, vf share, ground *g) {
    vf texels[4];
    gather_texels(scene->surround->kinds, spot, texels);
    V_UNROLL
    for (int k = 0; k < TRN_STRUCTURES; k++)
        take(&g->kinds[k], blend_field(spot, texels, trn_structure_shift(k), trn_structure_bits(k)), share);
    if (scene->textured)
        gather_texels(scene->surround->textured, spot, texels);
    for (int k = 0; k < scene->textures.count; k++)
        take(&g->textured[k], blend_field(spot, texels, 8 * k, 8), share);
}

void trn_read_surround(const trn_shading *s, const ray *r, const vf shift[2], ground *g) {
    const trn_heightfield *scene = s->scene;
    const trn_surround *land = scene->surround;
    vf share = 1 - fade_at(scene, r->at[0], r->at[1]), texels[4], normal[2], tone = v_all(1);
    vf east = r->at[0] + shift[0], south = r->at[1] + shift[1];
    vf outward = v_max(v_abs(east - land->centre[0]), v_abs(south - land->centre[1]));
    texel_spot spot;
    vf cell = find_ring_texels(land, east, south, r->footprint * (0.9f + 0.8f * r->dither), &spot);
    gather_texels(land->heights, &spot, texels);
    take(&g->height, blend_texels(&spot, texels), share);
    read_shares(scene, &spot, share, g);

    gather_texels(land->normals, &spot, texels);
    for (int k = 0; k < 2; k++)
        normal[k] = 2 * blend_field(&spot, texels, 10 * k, 10) - 1;
    take(&g->own.sun, blend_field(&spot, texels, 24, 8), share);
    add_roughness(r, cell, &tone, normal);
    add_crowns(r, blend_field(&spot, texels, 20, 4), &tone);
    // The map's normals hold its slopes as they would go on, and not as a mirror turns them.
    for (int k = 0; k < 2; k++) {
        vi is_turned = (share > 0) & (v_abs((k ? south : east) - land->centre[k]) > land->centre[k]);
        g->own.normal[k] = v_select(is_turned, -g->own.normal[k], g->own.normal[k]);
        take(&g->own.normal[k], normal[k], share);
    }
    vf level = g->own.normal[0] * g->own.normal[0] + g->own.normal[1] * g->own.normal[1];
    g->own.normal[2] = v_select(share > 0, v_sqrt(v_max(1 - level, v_all(0.01f))), g->own.normal[2]);

    gather_texels(land->colours, &spot, texels);
    vi is_plain = outward > trn_surround_reach(land);
    EACH(k) {
        vf root = blend_field(&spot, texels, 8 * k, 8);
        vf colour = v_select(is_plain, v_all(land->plain[k]), root * root * tone);
        take(&g->own.colour[k], scene->false_colour ? v_all(NO_DATA_GREY) : colour, share);
    }
    take(&g->own.sky, blend_field(&spot, texels, 24, 8), share);
    take(&g->wet, v_all(0), share);
}
