// Reads the scene's planes under each sample, on the map and around it, for ground.simd.c.
#ifndef TRN_RENDER_GROUND_PLANES_H
#define TRN_RENDER_GROUND_PLANES_H

#include "render/ground/shade.h"

// `shift` moves the place that is read, in metres east and south.
V_INLINE void read_planes(const trn_shading *s, const all_mips *mips, const ray *r, const vf shift[2], ground *g) {
    const trn_heightfield *scene = s->scene;
    vf signs[2], texels[4], fade = fade_at(scene, r->at[0], r->at[1]);
    vf column = fold((r->at[0] + shift[0]) * (1 / scene->cell_x), scene->mips[0].width, &signs[0]),
       row = fold((r->at[1] + shift[1]) * (1 / scene->cell_y), scene->mips[0].height, &signs[1]);
    // Each sample rounds to a level of detail in its own way, which blends the levels.
    find_texels(&mips->scene, column, row,
                r->footprint * (0.9f + 0.8f * r->dither) * (1 / trn_maxf(scene->cell_x, scene->cell_y)), &g->spot);
    fade = s->camera.parallel ? v_all(1) : fade;
    gather_texels(scene->heights, &g->spot, texels);
    g->height = v_mix(v_all(scene->base), blend_texels(&g->spot, texels), fade);
    gather_texels(scene->colours, &g->spot, texels);
    vf kept = v_smoothstep(0.1f, 0.9f, fade);
    EACH(k) {
        vf root = blend_field(&g->spot, texels, 8 * k, 8);
        g->own.colour[k] = v_mix(v_all(scene->plain[k]), root * root, kept);
    }
    g->own.sky = v_mix(v_all(1), blend_field(&g->spot, texels, 24, 8), fade);
    gather_texels(scene->normals, &g->spot, texels);
    for (int k = 0; k < 2; k++)
        g->own.normal[k] = signs[k] * fade * (2 * blend_field(&g->spot, texels, 10 * k, 10) - 1);
    g->own.normal[2] =
        v_sqrt(v_positive(1 - g->own.normal[0] * g->own.normal[0] - g->own.normal[1] * g->own.normal[1]));
    g->wet = v_where(fade > 0.97f, blend_field(&g->spot, texels, 20, 4));
    // The shadows of a mirror image would fall the wrong way.
    g->own.sun = v_mix(v_all(1), blend_field(&g->spot, texels, 24, 8),
                       v_smoothstep(-0.02f * trn_heightfield_extent(scene), 0, g->inset));
    gather_texels(scene->kinds, &g->spot, texels);
    V_UNROLL
    for (int k = 0; k < TRN_STRUCTURES; k++)
        g->kinds[k] = kept * blend_field(&g->spot, texels, trn_structure_shift(k), trn_structure_bits(k));
    if (scene->textured)
        gather_texels(scene->textured, &g->spot, texels);
    for (int k = 0; k < TRN_MOST_TEXTURES; k++)
        g->textured[k] = k < scene->textures.count ? blend_field(&g->spot, texels, 8 * k, 8) : v_all(0);
}

#endif
