// Rasterises the props of a tile front to back, and culls hidden ones against a coarse depth buffer. By its size on
// screen a prop is a mesh, a plant model or a flat impostor.
#include "render/plants/prepared.h"
#include "render/props/draw.h"

// Below this many samples across, a prop is a flat impostor.
static const float SMALLEST_PLANT = 3.6f, SMALLEST_SOLID = 1.5f;
// From this many on, it waits for its turn by depth, and is not drawn in its cluster's order.
static const float SMALLEST_SORTED = 20;
// Degrees of tilt beyond which a plant has no impostor.
static const float MOST_IMPOSTOR_TILT = 15;

// Two boxes of about the form's area, a lit one above a dim one. One that is smaller than a sample is hit by chance.
static void draw_solid_impostor(const pose *p, screen_point middle) {
    const trn_camera *camera = &p->view->camera;
    const trn_prop *prop = &p->prop;
    float upright = fabsf(camera->down[2]), across = p->scale * prop->radius * 0.84f;
    float down = upright * p->scale * prop->height * 0.34f + (1 - upright) * across;
    int32_t colour = (prop->kind == TRN_BUILDING ? TRN_BUILT_FACE : TRN_DEBRIS_FACE) << TRN_SURFACE_SHIFT | p->number;
    for (int half = 0; half < 2; half++) {
        float top = middle.y + (float)(half - 1) * down, toward = half ? 0.75f : 0.45f;
        sample_box box = samples_within(p->tile, middle.x - across, top, middle.x + across, top + down);
        if (box.left == box.right || box.top == box.bottom)
            continue;
        vi normal = pack_normal(v_all(0.3f * prop->sine - toward * camera->forward[0]),
                                v_all(0.3f * prop->cosine - toward * camera->forward[1]), v_all(half ? 0.25f : 0.75f),
                                v_all(half ? 0.55f : 0.85f));
        for (int32_t y = box.top; y < box.bottom; y++) {
            for (int32_t x = box.left; x < box.right; x += LANES) {
                vi shows = in_front(p->tile, x, y, box.right, v_all(middle.nearness));
                plot_details(p->tile, x, y, shows, vi_all((int32_t)(prop->colour >> 24)));
                plot(p->tile, x, y, shows, v_all(middle.nearness), vi_all(colour), normal);
            }
        }
    }
}

// Makes it the pose's prop. Returns false for a mirror image that does not stand on land.
V_INLINE bool take_prop(pose *p, const trn_visible_cluster *visible, int32_t number) {
    const trn_heightfield *scene = p->view->scene;
    const int8_t *sides = visible->mirror;
    p->number = number;
    p->prop = visible->props->items[number];
    if (!sides[0] && !sides[1])
        return true;
    for (int k = 0; k < 2; k++)
        if (sides[k])
            p->prop.at[k] = (sides[k] > 0 ? 2 * trn_heightfield_span(scene, k) : 0) - p->prop.at[k];
    return p->prop.form != TRN_SLAB && p->prop.at[2] > scene->sea;
}

V_INLINE bool leans(const trn_prop *prop) {
    return fabsf(prop->tilt) > MOST_IMPOSTOR_TILT && prop->form != TRN_STUMP;
}

// Finds the prop's scale, and its middle in view space. That of one that leans is taken to be its foot.
V_INLINE void locate_prop(pose *p, float middle[3]) {
    const trn_camera *camera = &p->view->camera;
    const trn_prop *prop = &p->prop;
    const float from_eye[3] = {prop->at[0] - camera->eye[0], prop->at[1] - camera->eye[1],
                               prop->at[2] + (leans(prop) ? 0 : prop->height / 2) - camera->eye[2]};
    into_view(camera, from_eye, middle);
    float size = trn_maxf(trn_maxf(prop->radius, prop->length), 0.5f * prop->height);
    p->scale = camera->parallel ? camera->focal : camera->focal / trn_maxf(middle[2], 0.4f * size);
}

// Half the width and the height of an upright cylinder about a plant's middle that holds it. `sway` is how far the wind
// may move it, as a share of its height.
V_INLINE void bound_plant(const pose *p, float sway, float *wide, float *tall) {
    const trn_prop *prop = &p->prop;
    if (prop->model == TRN_SWARD) {
        *wide = prop->length;
        *tall = 1.8f * prop->height + prop->radius;
        return;
    }
    const trn_plant_layout *layout = p->view->foliage->layouts[prop->model];
    // Blades of grass droop and lie flat.
    float moved = prop->form == TRN_GRASS ? prop->height : sway * (prop->height + prop->radius);
    moved += 2 / p->scale;
    *wide = layout->widest * prop->radius + moved;
    *tall = 0.6f * prop->height + 0.5f * moved;
}

V_INLINE bool sight_prop(const pose *p, const float middle[3], float sway, sighting *seen) {
    const trn_camera *camera = &p->view->camera;
    const trn_prop *prop = &p->prop;
    bool is_plant = trn_has_model(prop->form);
    float wide = trn_solid_reach(prop) + 0.5f, tall = 1.1f * prop->height, halves[3];
    if (is_plant)
        bound_plant(p, sway, &wide, &tall);
    if (prop->tilt != 0 || !is_plant) {
        tall += is_plant ? prop->height * (leans(prop) ? 0.5f : 0.25f) : 0;
        return sight_ball(p, middle, sqrtf(wide * wide + tall * tall), seen);
    }
    const float upward[3] = {camera->right[2], camera->down[2], camera->forward[2]};
    for (int k = 0; k < 3; k++)
        halves[k] = wide * sqrtf(trn_maxf(1 - upward[k] * upward[k], 0)) + tall * fabsf(upward[k]);
    return sight_box(p, middle, halves, seen);
}

V_INLINE bool is_impostor(const pose *p) {
    const trn_prop *prop = &p->prop;
    float across = 2 * p->scale * (prop->form == TRN_LOG ? prop->height / 4 : prop->radius);
    if (!trn_has_model(prop->form))
        return across < SMALLEST_SOLID && prop->form != TRN_SLAB;
    // Each plant changes at a size of its own, so that no line runs through a forest.
    float least = SMALLEST_PLANT * p->view->leaf * (0.8f + (float)(prop->seed >> 8) * (0.4f / 256));
    return across < (prop->form == TRN_FLOWER ? SMALLEST_SOLID : least) && !leans(prop) && prop->model != TRN_SWARD;
}

// Returns a measure of the work.
V_INLINE int draw_impostor(const pose *p, const float in_view[3]) {
    const trn_camera *camera = &p->view->camera;
    const trn_prop *prop = &p->prop;
    if (is_behind(camera, in_view) || prop->form == TRN_LOG)
        return 0;
    screen_point middle = on_screen(camera, in_view);
    // From far away most lie between the samples, or behind others.
    float across = p->scale * prop->radius, down = p->scale * trn_maxf(prop->radius, 0.6f * prop->height);
    sample_box box = samples_within(p->tile, middle.x - across, middle.y - down, middle.x + across, middle.y + down);
    if (!is_any_behind(p->tile, box, middle.nearness))
        return 0;
    if (trn_has_model(prop->form))
        trn_draw_plant_impostor(p, middle);
    else
        draw_solid_impostor(p, middle);
    return 1;
}

static void draw_prop(pose *p, const sighting *seen) {
    const trn_camera *camera = &p->view->camera;
    const float *at = p->prop.at, *eye = camera->eye;
    into_view(camera, (float[]){at[0] - eye[0], at[1] - eye[1], at[2] - eye[2]}, p->origin);
    int work = trn_has_model(p->prop.form) ? trn_draw_plant(p) : trn_draw_solid(p);
    trn_note_drawn(p->tile, seen->box, work, p->occlusion);
}

// The large props that wait for their turn, the nearest last.
typedef struct {
    struct {
        float nearness;
        int32_t number;
        const trn_visible_cluster *visible;
    } items[256];
    int count;
} waiting_list;

// Draws those that are nearer than `nearness`.
static void draw_waiting(pose *p, float sway, float nearness, waiting_list *waiting) {
    while (waiting->count > 0 && waiting->items[waiting->count - 1].nearness >= nearness) {
        sighting seen;
        float middle[3];
        waiting->count--;
        take_prop(p, waiting->items[waiting->count].visible, waiting->items[waiting->count].number);
        locate_prop(p, middle);
        if (sight_prop(p, middle, sway, &seen))
            draw_prop(p, &seen);
    }
}

// Returns the work of its impostors.
static int draw_cluster(pose *p, float sway, const trn_visible_cluster *visible, waiting_list *waiting) {
    const trn_cluster *cluster = &visible->props->clusters[visible->cluster];
    int work = 0;
    for (int32_t number = cluster->first; number < cluster->first + cluster->count; number++) {
        sighting seen;
        float middle[3];
        if (!take_prop(p, visible, number))
            continue;
        locate_prop(p, middle);
        if (is_impostor(p)) {
            work += draw_impostor(p, middle);
            continue;
        }
        if (!sight_prop(p, middle, sway, &seen))
            continue;
        if (2 * p->scale * p->prop.radius < SMALLEST_SORTED || waiting->count == TRN_COUNT(waiting->items)) {
            draw_prop(p, &seen);
            continue;
        }
        int place = waiting->count++;
        for (; place > 0 && waiting->items[place - 1].nearness > seen.middle.nearness; place--)
            waiting->items[place] = waiting->items[place - 1];
        waiting->items[place].nearness = seen.middle.nearness;
        waiting->items[place].number = number;
        waiting->items[place].visible = visible;
    }
    return work;
}

// How many times a ball's image may be wider in a tile than in the middle of the picture.
static float stretch_in(const trn_camera *camera, trn_rect tile) {
    float across = fabsf((float)tile.x + 0.5f * (float)tile.w - camera->centre_x) + 0.5f * (float)tile.w;
    float down = fabsf((float)tile.y + 0.5f * (float)tile.h - camera->centre_y) + 0.5f * (float)tile.h;
    return camera->parallel ? 1 : sqrtf(1 + (across * across + down * down) / (camera->focal * camera->focal));
}

static void draw(const trn_job *job, const trn_prop_view *view, int64_t bin, trn_tile_samples *tile) {
    occluders occlusion;
    waiting_list waiting;
    pose p = {view, tile, &occlusion, .stretch = stretch_in(&view->camera, tile->rect)};
    float sway = trn_most_sway(view->wind);
    waiting.count = 0;
    trn_start_occluders(tile, &occlusion);
    for (int64_t i = view->bins.starts[bin]; i < view->bins.starts[bin + 1] && !trn_is_cancelled(job); i++) {
        const trn_visible_cluster *visible = &view->visible[view->bins.lists[i]];
        trn_rect own =
            trn_rect_move(trn_rect_overlap(visible->screen_bounds, tile->rect), -tile->rect.x, -tile->rect.y);
        sample_box box = {(int32_t)own.x, (int32_t)own.y, (int32_t)(own.x + own.w), (int32_t)(own.y + own.h)};
        draw_waiting(&p, sway, visible->nearness, &waiting);
        if (may_show(&occlusion, box, visible->nearness))
            trn_note_drawn(tile, box, draw_cluster(&p, sway, visible, &waiting), &occlusion);
    }
    if (!trn_is_cancelled(job))
        draw_waiting(&p, sway, -INFINITY, &waiting);
}

TRN_DEFINE_KERNELS(trn_prop_kernels) = {draw};
