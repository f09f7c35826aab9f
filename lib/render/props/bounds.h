// The boxes of clusters.
#ifndef TRN_RENDER_PROPS_BOUNDS_H
#define TRN_RENDER_PROPS_BOUNDS_H

#include "render/props/props.h"

// Makes room in a box for a prop in still air.
void trn_widen_prop_box(trn_box *box, const trn_prop *prop);

#endif
