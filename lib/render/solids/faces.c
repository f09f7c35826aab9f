// Gives a solid prop its faces.
#include "render/solids/faces.h"
#include "render/burning/burning.h"
#include "render/solids/boulders.h"
#include "render/solids/debris.h"
#include "render/towns/towns.h"

#include <string.h>

void trn_face_normal(const trn_face *face, float normal[3]) {
    vector first = vector_of(face->corners[0]);
    vector own = cross(minus(vector_of(face->corners[1]), first), minus(vector_of(face->corners[2]), first));
    own = scaled(own, 1 / (length_of(own) + 1e-30f));
    memcpy(normal, &own, sizeof own);
}

static void shape_unburnt(const trn_prop_view *view, const trn_prop *prop, trn_face_sink *sink) {
    if (prop->form == TRN_ROCK)
        trn_shape_rock(view, prop, sink);
    else if (prop->form == TRN_STUMP || prop->form == TRN_LOG || prop->form == TRN_BUTT)
        trn_shape_wood(view, prop, sink);
    else if (prop->form == TRN_SHARD || prop->form == TRN_TORN_TANK)
        trn_shape_wreckage(prop, sink);
    else
        trn_shape_built(view, prop, sink);
}

void trn_shape_solid(const trn_prop_view *view, const trn_prop *prop, trn_face_sink *sink) {
    if (prop->burned > 0 && view->fire_time > prop->caught && prop->form != TRN_TORN_TANK)
        trn_shape_burnt(view, prop, shape_unburnt, sink);
    else
        shape_unburnt(view, prop, sink);
}
