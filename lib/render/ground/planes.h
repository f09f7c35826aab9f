// Reads the scene's planes under each sample, on the map and around it, for ground.simd.c.
#ifndef TRN_RENDER_GROUND_PLANES_H
#define TRN_RENDER_GROUND_PLANES_H

#include "render/ground/shade.h"
#include "render/surround/shade.h"

// At `g->spot`. The signs are -1 where the map is mirrored.
V_INLINE void read_map(const trn_shading *s, const ray *r, const vf signs[2], ground *g) {
    const trn_heightfield *scene = s->scene;
    vf colours[4], normals[4], kinds[4], texels[4];
    // All are asked for before any is used, so that their waits for memory overlap.
    gather_texels(scene->colours, &g->spot, colours);
    gather_texels(scene->normals, &g->spot, normals);
    gather_texels(scene->kinds, &g->spot, kinds);
    // A ray that has met the ground knows its height.
    vi is_hidden = s->camera.parallel || s->waters ? vi_all(-1) : r->on_prop;
    g->height = r->at[2];
    if (v_any(is_hidden)) {
        gather_texels(scene->heights, &g->spot, texels);
        g->height = v_select(is_hidden, blend_texels(&g->spot, texels), g->height);
    }
    EACH(k) {
        vf root = blend_field(&g->spot, colours, 8 * k, 8);
        g->own.colour[k] = root * root;
    }
    g->own.sky = blend_field(&g->spot, colours, 24, 8);
    V_UNROLL for (int k = 0; k < 2; k++) g->own.normal[k] =
        signs[k] * (2 * blend_field(&g->spot, normals, 10 * k, 10) - 1);
    g->own.normal[2] =
        v_sqrt(v_positive(1 - g->own.normal[0] * g->own.normal[0] - g->own.normal[1] * g->own.normal[1]));
    g->wet = blend_field(&g->spot, normals, 20, 4);
    // The shadows of a mirror image would fall the wrong way.
    g->own.sun = v_mix(v_all(1), blend_field(&g->spot, normals, 24, 8),
                       v_smoothstep(-0.02f * trn_heightfield_extent(scene), 0, g->inset));
    V_UNROLL
    for (int k = 0; k < TRN_STRUCTURES; k++)
        g->kinds[k] = blend_field(&g->spot, kinds, trn_structure_shift(k), trn_structure_bits(k));
    V_UNROLL for (int k = 0; k < TRN_MOST_TEXTURES; k++) g->textured[k] = v_all(0);
    if (!scene->textured)
        return;
    gather_texels(scene->textured, &g->spot, texels);
    for (int k = 0; k < scene->textures.count; k++)
        g->textured[k] = blend_field(&g->spot, texels, 8 * k, 8);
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
    read_map(s, r, signs, g);
    if (has_surround)
        trn_finish_surround(scene, r, &around, g);
    if (scene->rim == 0 && !s->camera.parallel) {
        g->height = v_select(g->inset < 0, v_all(scene->base), g->height);
        g->wet = v_where(g->inset >= 0, g->wet);
    }
}

#endif
