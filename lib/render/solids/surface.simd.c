// The surfaces of boulders, stumps, logs and fragments.
#include "render/solids/shade.h"

void trn_read_debris(const trn_shading *s, const ray *r, vi is_debris, const prop_words *words, surface *own) {
    vi paint = (vi)PROP_FIELD(is_debris & words->colours & TRN_PROP_NUMBER, colour);
    vf noise = noise_3d(4 * r->at[0], 4 * r->at[1], 4 * r->at[2]).value;
    paint = vi_select(words->details >> 8 != 0, words->details >> 8, paint);
    EACH(k)
    own->colour[k] = v_select(is_debris, byte_of(paint, k) * byte_of(paint, k) * (1 + 0.55f * noise), own->colour[k]);
}
