// The frame of a house that has lost its roof to fire.
#ifndef TRN_RENDER_BURNING_TIMBERS_H
#define TRN_RENDER_BURNING_TIMBERS_H

#include "render/solids/faces.h"
#include "scene/burning/materials.h"
#include "scene/towns/building.h"

// `progress` is the share of its burning time that has passed.
void trn_add_timbers(const trn_building *house, const trn_burn_sphere *sphere, float progress, trn_face_sink *sink);

#endif
