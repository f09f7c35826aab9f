// The surfaces of boulders, timber and wreckage are grids of points. Exports and pictures both take them from a sink.
#ifndef TRN_SCENE_MODELS_PATCH_H
#define TRN_SCENE_MODELS_PATCH_H

#include "scene/models/solid_parts.h"
#include "scene/models/vector.h"

#include <stdbool.h>

enum { TRN_MOST_PATCH_POINTS = 640 };

typedef struct {
    vector at, normal;
    float hidden; // the share of the sky that the solid hides from it
} trn_patch_point;

// Seen from outside, its columns run to the right and its rows up.
typedef struct {
    trn_solid_part part;
    int columns, rows;
    trn_patch_point *points; // row after row
    bool is_closed;          // whether its last column repeats its first
    bool is_faceted;         // whether its triangles are flat, in spite of the normals
    vector low, high;        // its bounds
} trn_solid_patch;

typedef struct trn_patch_sink {
    void (*add)(struct trn_patch_sink *sink, const trn_solid_patch *patch);
} trn_patch_sink;

// Works out its bounds alone.
void trn_bound_patch(trn_solid_patch *patch);
// Works out its normals and its bounds from its points' places.
void trn_finish_patch(trn_solid_patch *patch);
// Makes its inside its outside.
void trn_reverse_patch(trn_solid_patch *patch);

// The two triangles between a point and the next row and column, counterclockwise.
static inline void trn_patch_triangles(const trn_solid_patch *patch, int first, int corners[2][3]) {
    int right = first + 1, above = first + patch->columns, far = above + 1;
    vector rising = minus(patch->points[far].at, patch->points[first].at);
    vector falling = minus(patch->points[above].at, patch->points[right].at);
    // The shorter diagonal follows an edge of the solid better.
    bool rises = dot(rising, rising) < dot(falling, falling);
    const int found[2][3] = {{first, right, rises ? far : above}, {far, above, rises ? first : right}};
    for (int i = 0; i < 6; i++)
        corners[i / 3][i % 3] = found[i / 3][i % 3];
}

#endif
