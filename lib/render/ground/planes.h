// Reads the scene's planes under each sample, on the map and around it, for ground.simd.c.
#ifndef TRN_RENDER_GROUND_PLANES_H
#define TRN_RENDER_GROUND_PLANES_H

#include "render/ground/shade.h"
#include "render/surround/shade.h"

// At `g->spot`. The signs are -1 where the map is mirrored.
V_INLINE void read_map(const trn_heightfield *scene, const vf signs[2], ground *g) {
    vf texels[4];
    gather_texels(scene->heights, &g->spot, texels);
    g->height = blend_texels(&g->spot, texels);
    gather_texels(scene->colours, &g->spot, texels);
    EACH(k) {
        vf root = blend_field(&g->spot, texels, 8 * k, 8);
        g->own.colour[k] = root * root;
    }
    g->own.sky = blend_field(&g->spot, texels, 24, 8);
    gather_texels(scene->normals, &g->spot, texels);
    for (int k = 0; k < 2; k++)
        g->own.normal[k] = signs[k] * (2 * blend_field(&g->spot, texels, 10 * k, 10) - 1);
    g->own.normal[2] =
        v_sqrt(v_positive(1 - g->own.normal[0] * g->own.normal[0] - g->own.normal[1] * g->own.normal[1]));
    g->wet = blend_field(&g->spot, texels, 20, 4);
    // The shadows of a mirror image would fall the wrong way.
    g->own.sun = v_mix(v_all(1), blend_field(&g->spot, texels, 24, 8),
                       v_smoothstep(-0.02f * trn_heightfield_extent(scene), 0, g->inset));
    gather_texels(scene->kinds, &g->spot, texels);
    V_UNROLL
    for (int k = 0; k < TRN_STRUCTURES; k++)
        g->kinds[k] = blend_field(&g->spot, texels, trn_structure_shift(k), trn_structure_bits(k));
    if (scene->textured)
        gather_texels(scene->textured, &g->spot, texels);
    for (int k = 0; k < TRN_MOST_TEXTURES; k++)
        g->textured[k] = k < scene->textures.count ? blend_field(&g->spot, texels, 8 * k, 8) : v_all(0);
}

// `shift` moves the place that is read, in metres east and south.
V_INLINE void read_planes(const trn_shading *s, const all_mips *mips, const ray *r, const vf shift[2], ground *g) {
    const trn_heightfield *scene = s->scene;
    // Each sample rounds to a level of detail in its own way, which blends the levels.
    vf footprint = r->footprint * (0.9f + 0.8f * r->dither);
    vf place[2] = {r->at[0] + shift[0], r->at[1] + shift[1]}, signs[2];
    surround_sample around;
    around.is_beyond = g->inset < 0;
    bool has_surround = scene->surround && v_any(around.is_beyond);
    if (has_surround)
        trn_borrow_from_map(scene->surround, place, &footprint, &around);
    vf column = fold(place[0] * (1 / scene->cell_x), scene->mips[0].width, &signs[0]);
    vf row = fold(place[1] * (1 / scene->cell_y), scene->mips[0].height, &signs[1]);
    find_texels(&mips->scene, column, row, footprint * (1 / trn_maxf(scene->cell_x, scene->cell_y)), &g->spot);
    read_map(scene, signs, g);
    if (has_surround)
        trn_finish_surround(scene, r, &around, g);
    if (scene->rim == 0 && !s->camera.parallel) {
        g->height = v_select(g->inset < 0, v_all(scene->base), g->height);
        g->wet = v_where(g->inset >= 0, g->wet);
    }
}

#endif
