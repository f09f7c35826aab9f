// The surfaces of leaves and bark.
#include "render/plants/shade.h"

void trn_read_plant(const trn_shading *s, const ray *r, vi is_plant, const prop_words *words, surface *own) {
    vi is_limb = is_plant & (words->colours >> TRN_SURFACE_SHIFT == TRN_LIMB);
    (void)s;
    EACH(k)
    own->colour[k] = v_select(is_plant, byte_of(words->colours, k) * byte_of(words->colours, k), own->colour[k]);
    own->heat = v_select(is_plant, v_to_float(words->colours >> TRN_HEAT_SHIFT & 15) * (1.0f / 15), own->heat);
    own->leafy = v_where(is_plant & ~is_limb, v_all(1));
    vf noise = v_all(0);
    for (int octave = 0; octave < 3; octave++) {
        float wavelength = (const float[]){1.1f, 0.24f, 0.05f}[octave];
        vf shown = v_where(is_limb, detail_fade(r->footprint, wavelength));
        if (!v_any(shown > 0))
            break;
        noise_sample detail = noise_3d((0.8f * r->at[0] + 0.6f * r->at[1]) / wavelength,
                                       (0.8f * r->at[1] - 0.6f * r->at[0]) / wavelength, 0.18f * r->at[2] / wavelength);
        noise += shown * detail.value;
        EACH(k) own->normal[k] -= 0.3f * shown * detail.slope[k];
    }
    EACH(k) own->colour[k] *= 1 + 0.8f * noise;
    own->heat *= v_select(is_limb, v_smoothstep(0.25f, -0.45f, noise), v_all(1));
}
