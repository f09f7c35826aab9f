// Rasterises the props of a tile front to back, and culls hidden ones against a coarse depth buffer. By its size on
// screen a prop is a mesh, a plant model or a flat impostor.
#include "render/burning/plants.h"
#include "render/props/draw.h"
#include "render/solids/topple.h"

enum { BLOCKS_W = TRN_BIN_W / TRN_DEPTH_BLOCK, BLOCKS_H = TRN_BIN_H / TRN_DEPTH_BLOCK };

// Below this many samples across, a prop is a flat impostor.
static const float SMALLEST_PLANT = 3.6f, SMALLEST_SOLID = 1.5f;

typedef struct {
    float farthest[BLOCKS_H][BLOCKS_W]; // the least nearness in each block of samples
    int work;                           // since that was last found
} occluders;

static void find_occluders(const trn_tile_samples *tile, occluders *occlusion) {
    for (int block = 0; block < BLOCKS_W * BLOCKS_H; block++) {
        const float *first =
            tile->nearness + (int64_t)(block / BLOCKS_W * TRN_BIN_W + block % BLOCKS_W) * TRN_DEPTH_BLOCK;
        vf least = v_all(INFINITY);
        for (int at = 0; at < TRN_DEPTH_BLOCK * TRN_BIN_W; at += TRN_BIN_W)
            for (int x = 0; x < TRN_DEPTH_BLOCK; x += LANES)
                least = v_min(least, v_load(first + at + x));
        float *own = &occlusion->farthest[block / BLOCKS_W][block % BLOCKS_W];
        *own = INFINITY;
        for (int lane = 0; lane < LANES; lane++)
            *own = trn_minf(*own, least[lane]);
    }
    occlusion->work = 0;
}

V_INLINE bool may_show(const occluders *occlusion, sample_box box, float nearness) {
    for (int32_t y = box.top / TRN_DEPTH_BLOCK; box.left < box.right && y * TRN_DEPTH_BLOCK < box.bottom; y++)
        for (int32_t x = box.left / TRN_DEPTH_BLOCK; x * TRN_DEPTH_BLOCK < box.right; x++)
            if (nearness > occlusion->farthest[y][x])
                return true;
    return false;
}

// Two boxes of about the form's area, a lit one above a dim one. One that is smaller than a sample is hit by chance.
static void draw_impostor(const pose *p, screen_point middle, float nearness, bool is_plant) {
    const trn_camera *camera = &p->view->camera;
    const trn_prop *prop = &p->prop;
    bool is_bare = is_plant && (p->progress > 0.75f || prop->form == TRN_BARE_TREE),
         has_high_crown = prop->form == TRN_PALM || prop->form == TRN_UMBRELLA;
    float crown_width = prop->form == TRN_CONIFER || prop->form == TRN_CACTUS ? 0.62f : 0.84f;
    float upright = fabsf(camera->down[2]), across = p->scale * prop->radius * (is_bare ? 0.16f : crown_width);
    float down = upright * p->scale * prop->height * (has_high_crown ? 0.14f : 0.34f) + (1 - upright) * across;
    float top = middle.y - down - (is_plant ? upright * p->scale * prop->height * (has_high_crown ? 0.35f : 0.1f) : 0);
    int32_t colour = is_plant ? leaf_colour(p, v_all(1), v_all(p->progress - 0.4f))[0]
                              : (int32_t)((uint32_t)(prop->kind == TRN_BUILDING ? TRN_BUILT_FACE : TRN_DEBRIS_FACE)
                                          << TRN_SURFACE_SHIFT) |
                                    p->number;
    for (int half = 0; half < 2; half++) {
        sample_box box = samples_within(p->tile, middle.x - across, top + (float)half * down, middle.x + across,
                                        top + (float)(half + 1) * down);
        if (box.left == box.right || box.top == box.bottom)
            continue;
        float toward = half ? 0.75f : 0.45f;
        int32_t normal = pack_normal(v_all(0.3f * prop->sine - toward * camera->forward[0]),
                                     v_all(0.3f * prop->cosine - toward * camera->forward[1]),
                                     v_all(half ? 0.25f : 0.75f), v_all(half ? 0.55f : 0.85f))[0];
        for (int32_t y = box.top; !is_plant && y < box.bottom; y++)
            for (int32_t x = box.left; x < box.right; x += LANES)
                plot_details(p->tile, x, y, in_front(p->tile, x, y, box.right, v_all(nearness)),
                             vi_all((int32_t)(prop->colour >> 24)));
        for (; box.left < box.right; box.left += 4)
            fill_speck(p->tile, box, nearness, colour, normal);
    }
}

// Returns whether it stands on the land around the map.
static bool mirror(const trn_heightfield *scene, const int8_t sides[2], trn_prop *prop) {
    for (int k = 0; k < 2; k++)
        prop->at[k] = sides[k] ? (sides[k] > 0 ? 2 * trn_heightfield_span(scene, k) : 0) - prop->at[k] : prop->at[k];
    float fade = trn_heightfield_fade(scene, prop->at[0], prop->at[1]);
    prop->at[2] -= (1 - fade) * (prop->at[2] - scene->base);
    return prop->form != TRN_SLAB && prop->at[2] > scene->sea && fade > 0.6f + 0.39f * prop->sine;
}

// Returns a measure of the work.
static int draw_prop(pose *p, const occluders *occlusion) {
    const trn_camera *camera = &p->view->camera;
    trn_prop *prop = &p->prop;
    if (prop->form == TRN_LOG)
        topple_log(p);
    bool leans = prop->tilt != 0 && prop->form != TRN_STUMP && prop->form != TRN_ROCK,
         is_plant = trn_has_model(prop->form);
    float wide = trn_maxf(prop->radius, prop->length) * (is_plant ? 1.25f : 1.42f),
          tall = prop->height * (leans || prop->burned > 0 ? 1.05f : 0.62f), reach = sqrtf(wide * wide + tall * tall),
          in_view[3];
    into_view(camera,
              (float[]){prop->at[0] - camera->eye[0], prop->at[1] - camera->eye[1],
                        prop->at[2] + (leans ? 0 : prop->height / 2) - camera->eye[2]},
              in_view);
    if (!camera->parallel && in_view[2] < -reach)
        return 0;
    screen_point middle = on_screen(camera, in_view);
    float front[3] = {0, 0, in_view[2] - reach}, half = reach * scale_at(camera, front),
          slant = camera->parallel ? 0 : half / camera->focal;
    float across = half + slant * fabsf(middle.x - camera->centre_x),
          down = half + slant * fabsf(middle.y - camera->centre_y);
    if (!is_behind(camera, front) && !may_show(occlusion,
                                               samples_within(p->tile, middle.x - across - 1, middle.y - down - 1,
                                                              middle.x + across + 1, middle.y + down + 1),
                                               on_screen(camera, front).nearness))
        return 0;
    p->scale = camera->parallel ? camera->focal : camera->focal / trn_maxf(in_view[2], 0.3f * reach);
    p->progress = prop->burned > 0 ? trn_minf((p->view->fire_time - prop->caught) / prop->burned, 10) : -1;
    if (prop->form != TRN_SLAB &&
        2 * p->scale * (prop->form == TRN_LOG ? prop->height / 4 : prop->radius) <
            (is_plant && prop->form != TRN_FLOWER ? SMALLEST_PLANT * p->view->leaf : SMALLEST_SOLID)) {
        if (prop->form != TRN_LOG)
            draw_impostor(p, middle, middle.nearness, is_plant);
        return 2;
    }
    into_view(camera,
              (float[]){prop->at[0] - camera->eye[0], prop->at[1] - camera->eye[1],
                        prop->at[2] + (prop->form == TRN_ROCK ? prop->height / 2 : 0) - camera->eye[2]},
              p->origin);
    return is_plant ? trn_draw_plant(p) : trn_draw_solid(p);
}

static void draw(const trn_job *job, const trn_prop_view *view, int64_t bin, trn_tile_samples *tile) {
    occluders occlusion;
    pose p = {view, tile, .number = 0};
    find_occluders(tile, &occlusion);
    for (int64_t i = view->bins.starts[bin]; i < view->bins.starts[bin + 1] && !trn_is_cancelled(job); i++) {
        const trn_visible_cluster *visible = &view->visible[view->bins.lists[i]];
        const trn_cluster *cluster = &visible->props->clusters[visible->cluster];
        trn_rect screen_bounds =
            trn_rect_move(trn_rect_overlap(visible->screen_bounds, tile->rect), -tile->rect.x, -tile->rect.y);
        if (occlusion.work > 1500)
            find_occluders(tile, &occlusion);
        if (!may_show(&occlusion,
                      (sample_box){(int32_t)screen_bounds.x, (int32_t)screen_bounds.y,
                                   (int32_t)(screen_bounds.x + screen_bounds.w),
                                   (int32_t)(screen_bounds.y + screen_bounds.h)},
                      visible->nearness))
            continue;
        for (p.number = cluster->first; p.number < cluster->first + cluster->count; p.number++) {
            p.prop = visible->props->items[p.number];
            if (!(visible->mirror[0] || visible->mirror[1]) || mirror(view->scene, visible->mirror, &p.prop))
                occlusion.work += draw_prop(&p, &occlusion);
        }
    }
}

TRN_DEFINE_KERNELS(trn_prop_kernels) = {draw};
