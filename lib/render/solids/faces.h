// The faces of props that are not plants. The rasteriser and the path tracer both take them from here.
#ifndef TRN_RENDER_SOLIDS_FACES_H
#define TRN_RENDER_SOLIDS_FACES_H

#include "render/props/props.h"

// In metres along the prop's own axes from its origin, counterclockwise from outside.
typedef struct {
    float corners[3][3];
    int surface;
    uint32_t details;
} trn_face;

typedef struct trn_face_sink {
    void (*add)(struct trn_face_sink *sink, const trn_face *face);
    float scale; // samples to a metre, which sets the level of detail
} trn_face_sink;

// As it is at the view's moment.
void trn_shape_solid(const trn_prop_view *view, const trn_prop *prop, trn_face_sink *sink);
// The faces of its plain form.
void trn_shape_form(const trn_prop_view *view, const trn_prop *prop, int surface, trn_face_sink *sink);

// Of length 1.
void trn_face_normal(const trn_face *face, float normal[3]);

#endif
