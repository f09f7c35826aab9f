// Finds the detail maps that a frame can show, by walking the tree of heights toward the cells that lie in view and
// near enough. Lengths are metres.
#include "render/ground/ground.h"
#include "render/raster/raster.h"

// A kind with a smaller share of a cell hardly ever shows there.
enum { LEAST_SHARE_CODE = 6 };
enum { ALL_KINDS = (1 << TRN_GROUND_KINDS) - 1, IS_KNOWN = 1 << 15 };
enum { ROCK = 1 << TRN_GROUND_ROCK, RUBBLE = 1 << TRN_GROUND_SCREE | 1 << TRN_GROUND_GRAVEL | 1 << TRN_GROUND_LAVA };
// In cells: how far from its centre a cell's kinds may show.
static const double CELL_REACH = 1.3;

typedef struct {
    const trn_shading *shading;
    trn_ground_detail *detail;
    double nearest; // no ground is taken to be nearer to the eye
} survey;

static unsigned kinds_in_cell(const trn_heightfield *scene, int64_t x, int64_t y) {
    int64_t cell = y * scene->mips[0].stride + x;
    unsigned kinds = 0;
    for (uint32_t cover = scene->covers[cell]; cover; cover >>= TRN_COVER_BITS)
        if ((cover & ((1U << TRN_COVER_BITS) - 1)) >> TRN_KIND_BITS >= LEAST_SHARE_CODE)
            kinds |= 1U << (cover & ((1U << TRN_KIND_BITS) - 1));
    if (scene->inland && scene->inland[cell])
        kinds |= 1U << TRN_GROUND_GRAVEL;
    return kinds & RUBBLE && trn_is_steep_cell(scene, cell) ? kinds | ROCK : kinds;
}

// The maps that samples of a width read on some kinds of ground.
static unsigned maps_for(unsigned kinds, double width) {
    unsigned maps = width < TRN_ROCK_SHOWS_TO ? kinds & ROCK : 0;
    for (unsigned rest = kinds; rest; rest &= rest - 1) {
        const trn_lumps *lumps = &trn_ground_lumps[__builtin_ctz(rest)];
        maps |= width < TRN_LUMPS_SHOW_TO * lumps->metres ? 1U << lumps->map : 0;
    }
    if (width < TRN_DETAIL_SHOWS_TO) {
        maps |= kinds;
        maps |= kinds & (ROCK | RUBBLE) ? 1U << TRN_STONES_MAP : 0;
        maps |= kinds >> TRN_GROUND_LITTER & 1 ? 1U << TRN_MOSS_MAP : 0;
    }
    return width < TRN_GRAIN_SHOWS_TO && kinds & ~(1U << TRN_GROUND_GRASS) ? maps | ROCK : maps;
}

static double sample_width(const survey *work, double distance) {
    const trn_shading *s = work->shading;
    return s->camera.parallel ? s->step[0] : fmax(distance, work->nearest) * fmin(s->samples, 1.7) / s->camera.focal;
}

static trn_box box_of(const trn_heightfield *scene, trn_rect cells, const float heights[2]) {
    return (trn_box){{((double)cells.x - CELL_REACH) * scene->cell_x, ((double)cells.y - CELL_REACH) * scene->cell_y,
                      heights[0] - 1},
                     {((double)(cells.x + cells.w - 1) + CELL_REACH) * scene->cell_x,
                      ((double)(cells.y + cells.h - 1) + CELL_REACH) * scene->cell_y, heights[1] + 1}};
}

// The maps that are not yet shown, and would be if a box held some kinds.
static unsigned new_maps(const survey *work, unsigned kinds, const trn_box *box) {
    const float *eye = work->shading->camera.eye;
    double squared = 0;
    for (int k = 0; k < 3; k++) {
        double apart = eye[k] - trn_clampd(eye[k], box->low[k], box->high[k]);
        squared += apart * apart;
    }
    return maps_for(kinds, sample_width(work, sqrt(squared))) & ~work->detail->shown;
}

// `kinds` is the leaf's entry in `leaf_kinds`.
static void survey_leaf(const survey *work, trn_rect cells, const float heights[2], uint16_t *kinds) {
    const trn_heightfield *scene = work->shading->scene;
    if (!(*kinds & IS_KNOWN))
        for (int64_t y = cells.y; y < cells.y + cells.h; y++)
            for (int64_t x = cells.x; x < cells.x + cells.w; x++)
                *kinds |= (uint16_t)(IS_KNOWN | kinds_in_cell(scene, x, y));
    trn_box whole = box_of(scene, cells, heights);
    for (int64_t y = cells.y; y < cells.y + cells.h && new_maps(work, *kinds & ALL_KINDS, &whole); y++) {
        for (int64_t x = cells.x; x < cells.x + cells.w; x++) {
            trn_box box = box_of(scene, (trn_rect){x, y, 1, 1}, heights);
            work->detail->shown |= new_maps(work, kinds_in_cell(scene, x, y), &box);
        }
    }
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
static void survey_node(const survey *work, int level, int64_t x, int64_t y) {
    const trn_heightfield *scene = work->shading->scene;
    const trn_camera *camera = &work->shading->camera;
    int64_t side = (int64_t)TRN_CHUNK << level;
    if (x >= scene->tree[level].width || y >= scene->tree[level].height)
        return;
    trn_rect map = {0, 0, scene->mips[0].width, scene->mips[0].height};
    trn_rect cells = trn_rect_overlap((trn_rect){x * side, y * side, side + 1, side + 1}, map);
    int64_t node = y * scene->tree[level].width + x;
    const float *heights = scene->tree[level].extremes[node];
    trn_box box = box_of(scene, cells, heights);
    if (!new_maps(work, ALL_KINDS, &box) || (!camera->parallel && trn_rect_empty(trn_screen_bounds(camera, &box))))
        return;
    if (level == 0)
        survey_leaf(work, cells, heights, &work->detail->leaf_kinds[node]);
    for (int k = 0; k < 4 && level > 0; k++)
        survey_node(work, level - 1, 2 * x + k % 2, 2 * y + k / 2);
}

void trn_find_shown_maps(const trn_shading *shading, trn_ground_detail *detail) {
    const unsigned around_the_map =
        ROCK | 1U << TRN_GROUND_SCREE | 1U << TRN_GROUND_SOIL | 1U << TRN_GROUND_GRASS | 1U << TRN_GROUND_SAND;
    const trn_heightfield *scene = shading->scene;
    const float *eye = shading->camera.eye;
    double above = eye[2] - trn_heightfield_ground(scene, eye[0], eye[1]);
    survey work = {shading, detail, 0.7 * fmin(above, 2)};
    detail->shown = 0;
    survey_node(&work, scene->tree_depth - 1, 0, 0);
    if (shading->camera.parallel || scene->rim == 0)
        return;
    double inset = fminf(fminf(eye[0], trn_heightfield_span(scene, 0) - eye[0]),
                         fminf(eye[1], trn_heightfield_span(scene, 1) - eye[1]));
    detail->shown |= maps_for(around_the_map, sample_width(&work, fmax(inset, 0.7 * above)));
}
