// The word of details of a face of debris, above its material.
#ifndef TRN_RENDER_SOLIDS_DETAILS_H
#define TRN_RENDER_SOLIDS_DETAILS_H

#include "scene/models/solid_parts.h"

enum {
    TRN_PART_SHIFT = 4,       // 3 bits: a trn_solid_part
    TRN_IS_OLD_WOOD = 1 << 7, // which has weathered
    TRN_BARK_KIND_SHIFT = 8,  // 4 bits: a trn_bark
    TRN_BARK_TONE_SHIFT = 12  // 6 bits each for red, green and blue in sRGB
};

#endif
