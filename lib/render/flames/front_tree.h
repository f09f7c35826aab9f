// A quadtree over the cells of a scar, which tells in which squares something burns at a moment.
#ifndef TRN_RENDER_FLAMES_FRONT_TREE_H
#define TRN_RENDER_FLAMES_FRONT_TREE_H

#include "render/heightfield/heightfield.h"

// A square of a level is 1 << level cells wide, and includes the cells on its far edges.
enum { TRN_FINEST_FRONT_LEVEL = 2, TRN_FRONT_LEVELS = 24 };

// The last stray flames of the front go out after this many times the duration of a cell's flames.
static const float TRN_FLAME_TAIL = 2.5f;

// Minutes.
typedef struct {
    float lit, out;
} trn_flaming_span;

typedef struct trn_front_tree {
    bool is_filled;
    int top; // the level of one square
    struct {
        int64_t width, height;
        trn_flaming_span *squares;
    } levels[TRN_FRONT_LEVELS];
} trn_front_tree;

trn_status trn_front_tree_new(trn_job *job, const trn_heightfield *scene, trn_front_tree **tree);
trn_status trn_fill_front_tree(trn_job *job, const trn_heightfield *scene, trn_front_tree *tree);

#endif
