// Leaves and limbs drawn into a tile, for plants.simd.c. Positions are in samples of the picture.
#ifndef TRN_RENDER_PLANTS_SPRITES_H
#define TRN_RENDER_PLANTS_SPRITES_H

#include "render/props/primitives.h"

typedef struct {
    screen_point centre;
    float axes[4]; // along in x and y, then across
    int32_t colour, normal;
    bool is_rooted; // whether it darkens toward its stalk, as grass and needles do
} leaf_sprite;

// `u` runs from its stalk at -1 to its tip at 1, and `v` across it.
V_INLINE vi is_on_leaf(int shape, vf u, vf v) {
    vf side = v_abs(v);
    if (shape < 0)
        return u * u + v * v < 1;
    if (shape == TRN_ONE_BLADE)
        return side < 1.1f * (1 - u * u);
    // Leaves or needles stand slantwise in a row on each side of a twig.
    vf row = (u - 0.75f * side) * (shape == TRN_SPRAY_OF_NEEDLES ? 5 : 1.9f) + v_where(v > 0, v_all(0.5f)),
       within = v_abs(row - v_floor(row) - 0.5f);
    vf reach = side / (1.15f - 0.45f * u * u);
    return (v_abs(u) < 1.1f - 0.3f * side) &
           (shape == TRN_SPRAY_OF_NEEDLES ? (reach < 1) & (within < 0.5f - 0.3f * reach)
                                          : within < 1.75f * reach * (1 - reach) + v_where(side < 0.04f, v_all(1)));
}

// With a shape below 0 it is a plain ellipse.
V_INLINE void fill_leaf(trn_tile_samples *tile, sample_box box, const leaf_sprite *leaf, int shape) {
    const float *axes = leaf->axes;
    float per_area = 1 / (axes[0] * axes[3] - axes[1] * axes[2]);
    if (!(fabsf(per_area) < 1e4f))
        return;
    for (int32_t x = box.left; x < box.right; x += LANES) {
        vf right = (centres_across(tile, x) - leaf->centre.x) * per_area;
        for (int32_t y = box.top; y < box.bottom; y++) {
            float down = (centre_down(tile, y) - leaf->centre.y) * per_area;
            vi shows = in_front(tile, x, y, box.right, v_all(leaf->centre.nearness));
            if (!v_any(shows))
                continue;
            vf u = right * axes[3] - down * axes[2];
            vi colour = vi_all(leaf->colour), light = v_to_int(v_clamp(200 + 100 * u, 110, 256));
            if (leaf->is_rooted)
                colour = (colour & ~0xffffff) | (vi)((vu)(colour & 0xff00ff) * (vu)light >> 8 & 0xff00ff) |
                         ((colour & 0xff00) * light >> 8 & 0xff00);
            plot(tile, x, y, shows & is_on_leaf(shape, u, down * axes[0] - right * axes[1]),
                 v_all(leaf->centre.nearness), colour, vi_all(leaf->normal));
        }
    }
}

// A tapering rod with round ends, whose normals are those of a cylinder.
static void fill_limb(trn_tile_samples *tile, const trn_camera *camera, const screen_point ends[2],
                      const float radii[2], int32_t colour, float open) {
    screen_point a = ends[0], b = ends[1];
    sample_box box =
        samples_within(tile, trn_minf(a.x - radii[0], b.x - radii[1]), trn_minf(a.y - radii[0], b.y - radii[1]),
                       trn_maxf(a.x + radii[0], b.x + radii[1]), trn_maxf(a.y + radii[0], b.y + radii[1]));
    float across = b.x - a.x, down = b.y - a.y, per_squared = 1 / (across * across + down * down + 1e-6f);
    for (int32_t x = box.left; x < box.right; x += LANES) {
        vf right = centres_across(tile, x) - a.x;
        for (int32_t y = box.top; y < box.bottom; y++) {
            float below = centre_down(tile, y) - a.y;
            vf along = v_clamp((right * across + below * down) * per_squared, 0, 1),
               radius = radii[0] + along * (radii[1] - radii[0]);
            vf u = right - along * across, v = below - along * down,
               nearness = a.nearness + along * (b.nearness - a.nearness);
            vi shows = in_front(tile, x, y, box.right, nearness) & (u * u + v * v < radius * radius);
            if (!v_any(shows))
                continue;
            u /= radius;
            v /= radius;
            vf toward = v_sqrt(v_positive(1 - u * u - v * v)), normal[3];
            V_UNROLL for (int k = 0; k < 3; k++) normal[k] =
                u * camera->right[k] + v * camera->down[k] - toward * camera->forward[k];
            plot(tile, x, y, shows, nearness, vi_all(colour),
                 pack_normal(normal[0], normal[1], normal[2], v_all(open)));
        }
    }
}

#endif
