// For each square of the map, when its first cell catches fire and when its last flames go out.
#include "render/flames/front_tree.h"
#include "render/heightfield/scars.h"

static const trn_flaming_span UNBURNT = {INFINITY, -INFINITY};

trn_status trn_front_tree_new(trn_job *job, const trn_heightfield *scene, trn_front_tree **made) {
    trn_front_tree *tree;
    TRN_NEW(job, tree, 1);
    *made = tree;
    for (int level = TRN_FINEST_FRONT_LEVEL; tree->top == 0; level++) {
        int64_t width = tree->levels[level].width = trn_ceil_div(scene->mips[0].width, (int64_t)1 << level);
        int64_t height = tree->levels[level].height = trn_ceil_div(scene->mips[0].height, (int64_t)1 << level);
        TRN_NEW(job, tree->levels[level].squares, width * height);
        tree->top = width * height == 1 ? level : 0;
    }
    return TRN_OK;
}

static trn_flaming_span joined(trn_flaming_span a, trn_flaming_span b) {
    return (trn_flaming_span){trn_minf(a.lit, b.lit), trn_maxf(a.out, b.out)};
}

static trn_flaming_span time_of_cells(const trn_heightfield *scene, int64_t x, int64_t y) {
    const int64_t side = 1 << TRN_FINEST_FRONT_LEVEL;
    trn_flaming_span time = UNBURNT;
    for (int64_t row = y * side; row < trn_min((y + 1) * side + 1, scene->mips[0].height); row++) {
        for (int64_t column = x * side; column < trn_min((x + 1) * side + 1, scene->mips[0].width); column++) {
            int64_t at = row * scene->mips[0].stride + column;
            float flaming = (float)scene->flames[at].duration * (TRN_FLAME_TAIL / TRN_FLAME_STEPS_PER_MINUTE);
            if (flaming > 0)
                time = joined(time, (trn_flaming_span){scene->arrivals[at], scene->arrivals[at] + flaming});
        }
    }
    return time;
}

static trn_flaming_span time_of_quarters(const trn_front_tree *tree, int level, int64_t x, int64_t y) {
    int64_t width = tree->levels[level - 1].width;
    trn_flaming_span time = UNBURNT;
    for (int k = 0; k < 4; k++) {
        int64_t column = 2 * x + k % 2, row = 2 * y + k / 2;
        if (column < width && row < tree->levels[level - 1].height)
            time = joined(time, tree->levels[level - 1].squares[row * width + column]);
    }
    return time;
}

trn_status trn_fill_front_tree(trn_job *job, const trn_heightfield *scene, trn_front_tree *tree) {
    for (int level = TRN_FINEST_FRONT_LEVEL; level <= tree->top && !tree->is_filled; level++) {
        int64_t width = tree->levels[level].width;
#pragma omp parallel for num_threads(job->threads)
        for (int64_t y = 0; y < tree->levels[level].height; y++) {
            if (trn_is_cancelled(job))
                continue;
            for (int64_t x = 0; x < width; x++)
                tree->levels[level].squares[y * width + x] =
                    level == TRN_FINEST_FRONT_LEVEL ? time_of_cells(scene, x, y) : time_of_quarters(tree, level, x, y);
        }
        TRN_TRY(trn_check_cancelled(job));
    }
    tree->is_filled = true;
    return TRN_OK;
}
