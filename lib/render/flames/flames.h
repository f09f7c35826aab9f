// Flames, smoke and embers, and the light that they give.
#ifndef TRN_RENDER_FLAMES_FLAMES_H
#define TRN_RENDER_FLAMES_FLAMES_H

#include "render/flames/sources.h"
#include "render/shading/shading.h"
#include "render/water/reflections.h"

typedef struct {
    trn_rect screen_bounds;
    float x, y, nearness;            // of its foot, or of the middle of smoke, in pixels
    float width, height, lean;       // half its width, and how far its top stands to the right
    float seed, thickness, softness; // the last is its width as a share of its distance
    float colour[3];                 // of smoke; for flames, what the air lets through
    bool is_smoke;
} trn_billboard;

typedef struct {
    trn_billboard *items;
    int64_t count;
    float clock;
} trn_billboards;

typedef struct {
    void (*draw)(const trn_job *job, const trn_film *film, const trn_billboards *billboards, trn_rect rows);
} trn_billboard_kernels;

TRN_DECLARE_KERNELS(trn_billboard_kernels);

trn_status trn_tone_map_film(trn_job *job, const trn_film *film, const trn_billboards *billboards, float exposure,
                             const trn_raster *pixels);

// Once for all frames. Then for each, before it is shaded, with the sources above the ground; and over its film.
trn_status trn_prepare_flames(trn_job *job, trn_renderer *renderer);
trn_status trn_update_flames(trn_job *job, const trn_flame_sources *others, trn_shading *shading);
trn_status trn_draw_flames(trn_job *job, const trn_shading *shading, const trn_film *film);

// Flames and smoke as billboards, the farthest first, and their light. `others` are the sources above the ground.
trn_status trn_find_flames(trn_job *job, const trn_flame_sources *others, trn_shading *shading,
                           trn_billboards *billboards);

#endif
