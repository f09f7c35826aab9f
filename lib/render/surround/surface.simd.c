// The surface of the surround. The rings only say which patch of the map lies under a sample, and the map's own planes
// give its look, so the surround is as sharp as the map.
#include "render/surround/shade.h"

// In metres.
static const float CROWN_WIDTH = 9;
// False colours show data, which there is none of beyond the map.
static const float NO_DATA_GREY = 0.3f;

// Replaces a value where the surround has a share in it.
V_INLINE void take(vf *value, vf own, vf share) {
    *value = v_select(share > 0, v_mix(*value, own, share), *value);
}

// Where the first ring's cells would show, noise frays the borders of patches and shadows.
V_INLINE void fray(const trn_surround *land, vf footprint, vf place[2]) {
    const vf along = 0.8f * place[0] + 0.6f * place[1], across = 0.8f * place[1] - 0.6f * place[0];
    float wavelength = 1.3f * land->cell;
    for (uint32_t octave = 0; octave < 2; octave++, wavelength *= 0.23f) {
        vf shown = 0.9f * land->cell * detail_fade(footprint, wavelength);
        if (!v_any(shown > 0))
            return;
        noise_sample noise = noise_2d(along * (1 / wavelength), across * (1 / wavelength), octave);
        place[0] += shown * (noise.value + 0.4f * noise.slope[1]);
        place[1] += shown * (noise.value - 0.4f * noise.slope[0]);
    }
}

void trn_borrow_from_map(const trn_surround *land, vf place[2], vf *footprint, surround_sample *found) {
    texel_spot *spot = &found->spot;
    vf frayed[2] = {place[0], place[1]}, texels[4], moved[2];
    fray(land, *footprint, frayed);
    vf cell = find_ring_texels(land, frayed[0], frayed[1], *footprint, spot);
    gather_texels(land->looks, spot, texels);
    found->sun = blend_field(spot, texels, 24, 8);

    vi is_right = spot->across > 0.5f;
    vf nearest =
        v_select(spot->down > 0.5f, v_select(is_right, texels[3], texels[2]), v_select(is_right, texels[1], texels[0]));
    int32_t indices[LANES];
    vi_store(indices, ((vi)nearest & 0xffffff & found->is_beyond) * (int32_t)(sizeof *land->patches / sizeof(float)));
    v_gather_pairs(&land->patches->east, indices, &moved[0], &moved[1]);
    v_gather_pairs(&land->patches->cosine, indices, &found->cosine, &found->sine);

    vf east = place[0] - land->centre[0], south = place[1] - land->centre[1];
    moved[0] += found->cosine * east - found->sine * south;
    moved[1] += found->sine * east + found->cosine * south;
    for (int k = 0; k < 2; k++)
        place[k] = v_select(found->is_beyond, moved[k] + land->centre[k], place[k]);
    // The outer rings are mostly seen at a slant, where a sample covers more than its footprint.
    vf slant = v_select(found->is_beyond & (cell > land->cell), v_all(1.35f), v_all(1));
    *footprint *= slant * v_sqrt(found->cosine * found->cosine + found->sine * found->sine);
}

// Woods are lit crowns, and the shadows between them.
V_INLINE void add_woods(const trn_surround *land, const ray *r, const texel_spot *spot, vf share, ground *g) {
    vf texels[4], tone = v_all(1);
    gather_texels(land->woods, spot, texels);
    // From near by it is the floor of the wood that shows.
    vf cover = share * blend_field(spot, texels, 24, 8) * v_smoothstep(0.08f, 0.35f, r->footprint);
    vf shown = detail_fade(r->footprint, 2 * CROWN_WIDTH);
    if (v_any(cover * shown > 0))
        tone += 1.5f * shown * noise_2d(r->at[0] * (1 / CROWN_WIDTH), r->at[1] * (1 / CROWN_WIDTH), 4).value;
    EACH(k) {
        vf root = blend_field(spot, texels, 8 * k, 8);
        take(&g->own.colour[k], root * root * tone, cover);
    }
}

void trn_finish_surround(const trn_heightfield *scene, const ray *r, const surround_sample *found, ground *g) {
    const trn_surround *land = scene->surround;
    const float reach = trn_surround_reach(land);
    vf share = v_where(found->is_beyond, 1 - fade_at(scene, r->at[0], r->at[1])), *normal = g->own.normal;
    vf outward = v_max(v_abs(r->at[0] - land->centre[0]), v_abs(r->at[1] - land->centre[1]));
    vf plain = v_smoothstep(0.6f * reach, reach, outward);

    vf east = (1 - plain) * (found->cosine * normal[0] + found->sine * normal[1]);
    vf south = (1 - plain) * (found->cosine * normal[1] - found->sine * normal[0]);
    normal[0] = v_select(found->is_beyond, east, normal[0]);
    normal[1] = v_select(found->is_beyond, south, normal[1]);
    normal[2] = v_select(found->is_beyond, v_sqrt(v_positive(1 - east * east - south * south)), normal[2]);

    // The map's lakes and rivers are not shown again.
    vf hidden = v_max(share * v_min(2 * g->wet, v_all(1)), plain);
    EACH(k) take(&g->own.colour[k], v_all(land->plain[k]), hidden);
    take(&g->wet, v_all(0), share);
    take(&g->own.sky, v_all(1), plain);
    take(&g->own.sun, found->sun, share);
    if (land->woods)
        add_woods(land, r, &found->spot, share * (1 - plain), g);
    for (int k = 0; k < 3 && scene->false_colour; k++)
        take(&g->own.colour[k], v_all(NO_DATA_GREY), share);
    // The ground lies under the sea or a tree, or else where the ray has met it.
    vi is_hidden = found->is_beyond & r->hits & ~r->on_terrain;
    vf height = r->at[2];
    if (v_any(is_hidden))
        height = v_select(is_hidden, v_surround_height(land, r->at[0], r->at[1]), height);
    take(&g->height, height, share);
}
