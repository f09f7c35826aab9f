// The faces of props that are not plants. The rasteriser and the path tracer both take them from here.
#ifndef TRN_RENDER_SOLIDS_FACES_H
#define TRN_RENDER_SOLIDS_FACES_H

#include "render/props/props.h"

// In metres along the prop's own axes from its origin, counterclockwise from outside.
typedef struct {
    float corners[3][3];
    int surface;
    uint32_t details;    // its material in TRN_FACE_MATERIAL; the rest is for whatever shades its surface
    float hidden;        // the share of the sky that the prop itself hides from it
    bool has_holes;      // whether fire has eaten parts of it
    bool is_smooth;      // whether it has the next two
    float normals[3][3]; // at its corners, of length 1
    float corners_hidden[3];
} trn_face;

typedef struct trn_face_sink {
    void (*add)(struct trn_face_sink *sink, const trn_face *face);
    float scale; // samples to a metre, which sets the level of detail
    // What is wanted, in the prop's own axes. A sink that leaves these zero wants every face.
    int bound_count;
    float bounds[5][4]; // places p with bound · (p, 1) < 0 are out of sight
    float eye[4];       // a place and 1, or with parallel rays the direction toward it and 0
} trn_face_sink;

// A shaper is called for each tile that its prop may touch, so it should skip the parts that these two rule out.
static inline bool trn_wants_box(const trn_face_sink *sink, const float low[3], const float high[3]) {
    for (int i = 0; i < sink->bound_count; i++) {
        const float *bound = sink->bounds[i];
        float most = bound[3];
        for (int k = 0; k < 3; k++)
            most += bound[k] * (bound[k] > 0 ? high[k] : low[k]);
        if (most < 0)
            return false;
    }
    return true;
}

// Whether the eye is on the outer side of a plane.
static inline bool trn_wants_side(const trn_face_sink *sink, const float point[3], const float normal[3]) {
    float facing = 0;
    for (int k = 0; k < 3; k++)
        facing += normal[k] * (sink->eye[k] - sink->eye[3] * point[k]);
    return facing >= 0;
}

// As it is at the view's moment.
void trn_shape_solid(const trn_prop_view *view, const trn_prop *prop, trn_face_sink *sink);

// Of length 1.
void trn_face_normal(const trn_face *face, float normal[3]);

#endif
