// The normals of a grid of points, by central differences, and its bounds.
#include "scene/models/patch.h"

void trn_bound_patch(trn_solid_patch *patch) {
    vector low = patch->points[0].at, high = low;
    for (int i = 1; i < patch->rows * patch->columns; i++) {
        vector at = patch->points[i].at;
        low = (vector){trn_minf(low.x, at.x), trn_minf(low.y, at.y), trn_minf(low.z, at.z)};
        high = (vector){trn_maxf(high.x, at.x), trn_maxf(high.y, at.y), trn_maxf(high.z, at.z)};
    }
    patch->low = low;
    patch->high = high;
}

static vector normal_at(const trn_solid_patch *patch, int column, int row) {
    int last = patch->columns - 1, left = column - 1, right = column + 1;
    if (column == 0)
        left = patch->is_closed ? last - 1 : 0;
    if (column == last)
        right = patch->is_closed ? 1 : last;
    const trn_patch_point *own = patch->points + (int64_t)row * patch->columns;
    const trn_patch_point *below = row > 0 ? own - patch->columns : own;
    const trn_patch_point *above = row + 1 < patch->rows ? own + patch->columns : own;
    vector across = minus(own[right].at, own[left].at);
    // A row that is a single point takes its direction from the rows beside it.
    if (dot(across, across) == 0)
        across = along(minus(above[right].at, above[left].at), minus(below[right].at, below[left].at), 1);
    return unit(cross(unit(across), unit(minus(above[column].at, below[column].at))));
}

void trn_finish_patch(trn_solid_patch *patch) {
    for (int row = 0; row < patch->rows; row++)
        for (int column = 0; column < patch->columns; column++)
            patch->points[row * patch->columns + column].normal = normal_at(patch, column, row);
    trn_bound_patch(patch);
}

void trn_reverse_patch(trn_solid_patch *patch) {
    int count = patch->rows * patch->columns;
    for (int i = 0; i < count; i++) {
        int column = i % patch->columns, opposite = i + patch->columns - 1 - 2 * column;
        patch->points[i].normal = scaled(patch->points[i].normal, -1);
        if (opposite < i) {
            trn_patch_point kept = patch->points[i];
            patch->points[i] = patch->points[opposite];
            patch->points[opposite] = kept;
        }
    }
}
