// Tone mapping to dithered 8-bit sRGB.
#include "render/film/film.h"
#include "render/noise.h"

// Nearly straight in the shadows, with a shoulder for snow and sky.
V_INLINE vf tone_curve(vf light) {
    return light * (light + 0.035f) / ((light + 0.05f) * v_sqrt(1 + 0.9f * light * light));
}

// Light that one channel cannot hold spills into the others, so the heart of a fire goes from yellow to white.
V_INLINE void expose(float exposure, vf light[3]) {
    const float full = 4, spilling = 0.06f;
    EACH(k) light[k] = exposure * v_clamp(light[k], 0, 1e4f);
    vf spilt = spilling * v_positive(v_max(v_max(light[0], light[1]), light[2]) - full);
    EACH(k) light[k] = tone_curve(light[k] + spilt);
}

static void tone_map_row(const trn_film *film, float exposure, int32_t y, const trn_raster *pixels) {
    for (int64_t x = 0, at = (int64_t)y * film->stride; x < film->width; x += LANES, at += LANES) {
        vi columns = vi_ramp() + (int32_t)x;
        vf light[3];
        EACH(k) light[k] = v_load(film->planes[k] + at);
        if (exposure > 0)
            expose(exposure, light);
        // Dithering hides banding in a smooth sky.
        vf rounding = 0.15f + 0.7f * v_uniform(v_hash(columns, vi_all(y), 0));
        EACH(k) {
            uint8_t bytes[LANES], *to = trn_raster_at(pixels, k, x, y);
            v_store_u8(film->width - x >= LANES ? to : bytes, v_to_int(255 * v_to_srgb(light[k]) + rounding));
            if (film->width - x < LANES)
                memcpy(to, bytes, (size_t)(film->width - x));
        }
    }
}

TRN_DEFINE_KERNELS(trn_film_kernels) = {tone_map_row};
