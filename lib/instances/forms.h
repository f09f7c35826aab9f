// What follows from the form of an instance.
#ifndef TRN_INSTANCES_FORMS_H
#define TRN_INSTANCES_FORMS_H

#include "instances/instance.h"

// Colours of parts.
enum { TRN_BARK = 0x54432f, TRN_CUT_WOOD = 0xd2b07a };

static inline bool trn_is_building(int form) {
    return form == TRN_BUILDING || (form >= TRN_HOUSE && form <= TRN_TOWER);
}

// The instance's turn, as a quaternion x, y, z, w in axes east, north and up. A stump stands upright, whatever its cut.
void trn_instance_rotation(const trn_instance *instance, double quaternion[4]);

#endif
