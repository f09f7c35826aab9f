#include "instances/forms.h"

#include "core/maths.h"

#include <string.h>

void trn_instance_rotation(const trn_instance *instance, double quaternion[4]) {
    double tilt = instance->form == TRN_STUMP ? 0 : -instance->tilt / 2.0, yaw = -instance->yaw / 2.0;
    double lean = tilt == 0 ? 0 : trn_sin(tilt), upright = tilt == 0 ? 1 : trn_cos(tilt), sine = trn_sin(yaw),
           cosine = trn_cos(yaw);
    memcpy(quaternion, (double[]){cosine * lean, sine * lean, sine * upright, cosine * upright}, 4 * sizeof(double));
}
