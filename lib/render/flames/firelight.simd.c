// The light of flames on what is near them.
#include "render/flames/shade.h"

V_INLINE vf firelight_at(const trn_firelight *fire, const ray *r) {
    vf x = v_clamp((r->at[0] - fire->corner[0]) * fire->per_metre, 0, TRN_GLOW_SIDE - 2),
       y = v_clamp((r->at[1] - fire->corner[1]) * fire->per_metre, 0, TRN_GLOW_SIDE - 2), texels[4];
    texel_spot spot = {.across = x - v_floor(x), .down = y - v_floor(y)};
    vi upper = v_to_int(y) * TRN_GLOW_SIDE + v_to_int(x);
    vi_store(spot.upper, upper);
    vi_store(spot.lower, upper + TRN_GLOW_SIDE);
    gather_texels(fire->values, &spot, texels);
    vf light = blend_texels(&spot, texels);
    return light / (1 + 0.35f * light);
}

void trn_firelight_at(const trn_shading *s, const ray *r, const surface *own, vf light[3]) {
    static const float FIRE[3] = {1, 0.3f, 0.05f};
    vf fire = firelight_at(&s->firelight, r) * (0.5f + 0.5f * own->sky);
    EACH(k) light[k] = FIRE[k] * fire;
}

vf trn_smoke_shadow(const trn_shading *s, const ray *r) {
    (void)s, (void)r;
    return v_all(1);
}
