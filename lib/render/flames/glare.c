// The glare around flames, as two Gaussian blurs of their light, and the hot air above them, in which the picture
// shimmers. Both are kept at a lower resolution than the film.
#include "core/bulk.h"
#include "grid/planes.h"
#include "render/flames/volume.h"

// The deviations of the two blurs, as shares of the picture's width.
static const double NARROW = 0.004, WIDE = 0.028;
// The level of the heat tree whose squares each have a column of hot air.
enum { HOT_AIR_LEVEL = 1 };

trn_status trn_glare_new(trn_job *job, const trn_film *film, trn_glare *glare) {
    // With a texel to spare, for the interpolation.
    *glare = (trn_glare){film->width / TRN_GLARE_TEXEL + 2, film->height / TRN_GLARE_TEXEL + 2};
    for (int i = 0; i < TRN_GLARE_PLANES; i++)
        TRN_NEW(job, glare->planes[i], (int64_t)glare->width * glare->height);
    return TRN_OK;
}

// Returns whether it shows. The strongest column counts in each texel.
static bool add_hot_air(const trn_flames *flames, const trn_heat *heat, const trn_glare *glare) {
    const trn_camera *camera = &flames->camera;
    float radius = 2.5f + 0.4f * heat->length, tall = 2 + 1.1f * heat->length, in_view[3];
    float drift = 0.08f * tall * (float)fmin(flames->shading->look->wind, 10);
    const float *downwind = flames->shading->downwind, *at = heat->light_at;
    trn_flames_view(flames, (float[]){at[0] + drift * downwind[0], at[1] + drift * downwind[1], at[2] + 0.6f * tall},
                    in_view);
    float scale = 1 / (TRN_GLARE_TEXEL * trn_pixel_metres(camera, in_view[2]));
    float strength = heat->power / (heat->power + 3) * trn_minf((float)flames->shading->look->glow, 1) *
                     trn_ease(0.008f, 0.05f, radius * scale / (float)glare->width) *
                     trn_ease(0.3f * radius, radius, in_view[2]);
    if (strength < 0.03f)
        return false;
    const float middle[2] = {camera->centre_x / TRN_GLARE_TEXEL + in_view[0] * scale,
                             camera->centre_y / TRN_GLARE_TEXEL + in_view[1] * scale};
    const float radii[2] = {radius * scale, tall * scale};
    trn_rect texels = trn_rect_covering(middle[0], middle[1], radii[0], radii[1], glare->width, glare->height);
    for (int64_t y = texels.y; y < texels.y + texels.h; y++) {
        float down = ((float)y + 0.5f - middle[1]) / radii[1], per_radius = 1 / radii[0];
        for (int64_t x = texels.x, texel = y * glare->width + x; x < texels.x + texels.w; x++, texel++) {
            float across = ((float)x + 0.5f - middle[0]) * per_radius;
            float own = strength * (1 - across * across - down * down);
            if (own > glare->planes[TRN_HOT_AIR][texel]) {
                glare->planes[TRN_HOT_AIR][texel] = own;
                glare->planes[TRN_HOT_AIR_NEARNESS][texel] = own / in_view[2];
            }
        }
    }
    return !trn_rect_empty(texels);
}

trn_status trn_add_glare(trn_job *job, const trn_flames *flames, const trn_glare *glare, const trn_film *film) {
    const trn_heats *columns = &flames->tree.levels[HOT_AIR_LEVEL];
    size_t size = (size_t)glare->width * (size_t)glare->height * sizeof(float);
    bool shimmers = false;
    trn_film still;
    TRN_TRY(trn_copy_bytes(job, glare->planes[TRN_WIDE_GLARE], glare->planes[TRN_GLARE], size));
    TRN_TRY(
        trn_blur_plane(job, glare->width, glare->height, fmax(NARROW * glare->width, 0.8), glare->planes[TRN_GLARE]));
    TRN_TRY(trn_blur_plane(job, glare->width, glare->height, WIDE * glare->width, glare->planes[TRN_WIDE_GLARE]));
    for (int64_t i = 0; i < columns->count && !flames->camera.parallel; i++) {
        TRN_TRY(trn_check_cancelled(job));
        shimmers |= add_hot_air(flames, &columns->items[i], glare);
    }
    TRN_TRY(shimmers ? trn_film_new(job, film->width, film->height, 3, &still) : TRN_OK);
    for (int k = 0; k < 3 && shimmers; k++)
        TRN_TRY(trn_copy_bytes(job, still.planes[k], film->planes[k],
                               (size_t)film->stride * (size_t)film->height * sizeof(float)));
#pragma omp parallel for num_threads(job->threads) schedule(dynamic, 8)
    for (int32_t y = 0; y < film->height; y++)
        if (!trn_is_cancelled(job))
            TRN_PICK(job, trn_glare_kernels)->finish_row(flames, glare, shimmers ? &still : NULL, film, y);
    return trn_check_cancelled(job);
}
