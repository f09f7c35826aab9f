// Reads the shadow maps of the props by percentage-closer filtering, from the finest map that holds each place.
#include "render/shading/lighting.h"

// The share of a wood's crowns that the sun reaches.
static const float MEAN_CROWN_LIGHT = 0.5f;

// A place in the maps.
typedef struct {
    vf x, y, nearness; // the first two in texels, and below 0 outside all maps
    vf texel;          // its width in metres
    vi first;          // of its map's texels
} map_place;

// A surface is looked up a little way along its normal, or it would shade itself. The ground is in no map.
V_INLINE map_place find_place(const trn_shadow_maps *maps, const ray *r, const surface *own) {
    map_place place = {v_all(-1), v_all(-1), v_all(0), v_all(1), vi_all(0)};
    vf lift = v_select(r->on_prop, v_select(own->leafy > 0, v_all(0.6f), v_all(1.7f)), v_all(0.2f));
    vi is_sought = r->hits;
    for (int i = maps->count; i-- > 0 && v_any(is_sought);) {
        const trn_camera *camera = &maps->cameras[i];
        const float texel = 1 / camera->focal, last = (float)maps->side - 8;
        vf from[3];
        EACH(k) from[k] = r->at[k] - camera->eye[k] + own->normal[k] * lift * texel;
        vf across = camera->centre_x + camera->focal * dot(from, camera->right);
        vf down = camera->centre_y + camera->focal * dot(from, camera->down);
        // Each sample leaves a map at a margin of its own, which blends it into the next.
        vf margin = i ? 8 + 0.06f * (float)maps->side * r->dither : v_all(7);
        vi inside = is_sought & (v_min(across, down) > margin) & (v_max(across, down) < last - margin);
        place.x = v_select(inside, across, place.x);
        place.y = v_select(inside, down, place.y);
        place.texel = v_select(inside, v_all(texel), place.texel);
        place.nearness = v_select(inside, camera->near - dot(from, camera->forward), place.nearness);
        place.first = vi_select(inside, vi_all(i * maps->side * maps->side), place.first);
        is_sought &= ~inside;
    }
    place.nearness += 0.8f * lift * place.texel + 0.02f;
    return place;
}

// How far two texels side by side let the light through.
V_INLINE void compare_pair(const trn_shadow_maps *maps, vi at, vf nearness, vf per_softness, vf lit[2]) {
    int32_t indices[LANES];
    vi_store(indices, at);
    v_gather_pairs(maps->nearness, indices, &lit[0], &lit[1]);
    V_UNROLL for (int k = 0; k < 2; k++) lit[k] = v_clamp(1 - (lit[k] - nearness) * per_softness, 0, 1);
}

vf trn_prop_shadow(const trn_shading *s, const ray *r, const surface *own) {
    const trn_shadow_maps *maps = &s->shadows;
    map_place place = find_place(maps, r, own);
    vi is_mapped = place.x > 0;
    // The trees of the land around the map may lie outside all maps.
    vf unmapped = v_select(own->leafy > 0, v_all(MEAN_CROWN_LIGHT), v_all(1));
    if (!v_any(is_mapped))
        return unmapped;
    vf x = v_select(is_mapped, place.x - 0.5f, v_all(8)), y = v_select(is_mapped, place.y - 0.5f, v_all(8));
    vf across = x - v_floor(x), down = y - v_floor(y), upper[2], lower[2];
    vi first = place.first + v_to_int(y) * maps->side + v_to_int(x);
    // Where a map is too coarse to show the gaps between leaves, some light gets through the first metres of a crown.
    vf crown = v_where(own->leafy > 0, v_min(0.1f + 4 * place.texel, 1.2f + place.texel));
    vf per_softness = 1 / (0.3f * place.texel + crown);
    compare_pair(maps, first, place.nearness, per_softness, upper);
    compare_pair(maps, first + maps->side, place.nearness, per_softness, lower);
    vf lit = v_mix(v_mix(upper[0], upper[1], across), v_mix(lower[0], lower[1], across), down);
    // Texels that are wider than a pixel would show as squares. A cubic B-spline is about as soft as the sun's disc.
    vi is_magnified = is_mapped & (own->leafy == 0) & (place.texel > 1.5f * r->footprint);
    if (v_any(is_magnified)) {
        vf columns[4], rows[4], smooth = v_all(0), own_row[4];
        v_spline_weights(across, columns);
        v_spline_weights(down, rows);
        for (int row = 0; row < 4; row++) {
            compare_pair(maps, first + ((row - 1) * maps->side - 1), place.nearness, per_softness, own_row);
            compare_pair(maps, first + ((row - 1) * maps->side + 1), place.nearness, per_softness, own_row + 2);
            V_UNROLL for (int k = 0; k < 4; k++) smooth += rows[row] * columns[k] * own_row[k];
        }
        lit = v_select(is_magnified, v_min(smooth * 1.0001f, v_all(1)), lit);
    }
    // Nor does such a map show how one side of a crown shades the other. From afar a sample holds both sides.
    vf merged = 0.65f * v_smoothstep(0.5f, 5, r->footprint);
    vf of_crown = v_mix(lit * (1 - 0.4f * v_smoothstep(1, 9, place.texel)), v_all(MEAN_CROWN_LIGHT), merged);
    lit = v_select(own->leafy > 0, of_crown, lit);
    return v_select(is_mapped, lit, unmapped);
}
