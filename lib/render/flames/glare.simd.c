// Shifts what is seen through hot air by rising noise, and adds the glare of flames. Positions are pixels.
#include "render/flames/shade.h"
#include "render/flames/volume.h"

// The shares of the flames' light in the narrow glare and in the wide.
static const float NARROW_SHARE = 0.045f, WIDE_SHARE = 0.035f;
static const float GLARE_COLOUR[3] = {1, 0.24f, 0.035f};
// As shares of the picture's width: the greatest shift, and the size of an eddy.
static const float SHIFT = 0.0014f, EDDY = 0.011f;
static const double EDDIES_A_SECOND = 9;

static void shimmer(const trn_flames *flames, const trn_film *still, vf x, float y, vf strength, vf light[3]) {
    float per_eddy = 1 / (EDDY * (float)still->width);
    float risen = (float)fmod(EDDIES_A_SECOND * flames->shading->look->clock, 4096);
    noise_sample air = noise_3d(x * per_eddy, v_all(0.7f * y * per_eddy + risen), v_all(0.4f * risen));
    vf shift = strength * (SHIFT * (float)still->width);
    texel_spot spot = {0};
    find_plane_texels(v_min(x + shift * air.slope[0], v_all((float)still->width - 1)), y + shift * air.slope[1],
                      still->stride, still->height, vi_all(0), &spot);
    EACH(k) light[k] = v_select(strength > 0, read_plane(still->planes[k], &spot), light[k]);
}

static void finish_row(const trn_flames *flames, const trn_glare *glare, const trn_film *still, const trn_film *film,
                       int32_t y) {
    vf row = v_all(trn_maxf(((float)y + 0.5f) / TRN_GLARE_TEXEL - 0.5f, 0));
    for (int64_t x = 0, at = (int64_t)y * film->stride; x < film->width; x += LANES, at += LANES) {
        vf columns = v_min(v_to_float(vi_ramp() + (int32_t)x), v_all((float)film->width - 1)), light[3];
        texel_spot spot = {0};
        find_plane_texels((columns + 0.5f) / TRN_GLARE_TEXEL - 0.5f, row, glare->width, glare->height, vi_all(0),
                          &spot);
        EACH(k) light[k] = v_load(film->planes[k] + at);
        vf hot = still ? read_plane(glare->planes[TRN_HOT_AIR], &spot) : v_all(0);
        if (still && v_any(hot > 0)) {
            // What stands before the hot air stays still.
            vf nearer = v_load(film->planes[TRN_FILM_NEARNESS] + at) * hot /
                        (read_plane(glare->planes[TRN_HOT_AIR_NEARNESS], &spot) + 1e-12f);
            shimmer(flames, still, columns, (float)y, hot * v_smoothstep(1.2f, 0.85f, nearer), light);
        }
        vf glaring = v_positive(NARROW_SHARE * read_plane(glare->planes[TRN_GLARE], &spot) +
                                WIDE_SHARE * read_plane(glare->planes[TRN_WIDE_GLARE], &spot));
        EACH(k) v_store_some(film->planes[k] + at, light[k] + GLARE_COLOUR[k] * glaring, film->width - x);
    }
}

TRN_DEFINE_KERNELS(trn_glare_kernels) = {finish_row};
