// For props.simd.c. Trees topple in trn_move_props.
#ifndef TRN_RENDER_SOLIDS_TOPPLE_H
#define TRN_RENDER_SOLIDS_TOPPLE_H

#include "render/props/pose.h"

static inline void topple_log(pose *p) {
    (void)p;
}

#endif
