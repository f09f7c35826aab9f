// Draws a limb into a tile. A thick one is a cone with round ends that each sample's ray is cast at, so that limbs meet
// as solids do. A thin one is a flat rod with the normals of a cylinder. Positions are in the camera's space, in
// metres, or in the tile's samples.
#include "render/plants/bark.h"
#include "render/plants/posing.h"

// The radius in samples from which a limb is thick.
static const float THICK = 1.6f;

// A limb in the picture.
typedef struct {
    screen_point ends[2];
    float radii[2];
    sample_box box;
    float reach, slope; // how far it lies from its axis at most, and that axis's x by y
} outline;

// Cuts `ends` at the near plane. Returns false if it does not show.
static bool find_outline(const pose *p, float ends[2][3], const float radii[2], outline *own) {
    const trn_camera *camera = &p->view->camera;
    float nearest = 0;
    if (is_behind(camera, ends[0]) && is_behind(camera, ends[1]))
        return false;
    own->reach = 0;
    for (int k = 0; k < 2; k++) {
        if (is_behind(camera, ends[k]))
            cut_at_near_plane(camera, ends[1 - k], ends[k]);
        const float front[3] = {0, 0, ends[k][2] - radii[k]};
        own->ends[k] = on_screen(camera, ends[k]);
        own->radii[k] = radii[k] * scale_at(camera, ends[k]);
        own->reach = trn_maxf(own->reach, radii[k] * scale_at(camera, front) * p->stretch);
        nearest = trn_maxf(nearest, on_screen(camera, front).nearness);
    }
    screen_point a = own->ends[0], b = own->ends[1];
    own->box = samples_within(p->tile, trn_minf(a.x, b.x) - own->reach, trn_minf(a.y, b.y) - own->reach,
                              trn_maxf(a.x, b.x) + own->reach, trn_maxf(a.y, b.y) + own->reach);
    own->slope = (b.x - a.x) / (fabsf(b.y - a.y) < 1e-3f ? 1e-3f : b.y - a.y);
    return may_show(p->occlusion, own->box, nearest);
}

// The samples of a row that it may cover.
V_INLINE void find_span(const trn_tile_samples *tile, const outline *own, int32_t y, int32_t span[2]) {
    float middle = own->ends[0].x + (centre_down(tile, y) - own->ends[0].y) * own->slope;
    float half = own->reach * (1 + fabsf(own->slope)) + 0.5f;
    span[0] = (int32_t)trn_max(first_sample(middle - half, tile->rect.x, tile->rect.w), own->box.left);
    span[1] = (int32_t)trn_min(first_sample(middle + half, tile->rect.x, tile->rect.w), own->box.right);
}

static void fill_rod(const pose *p, const outline *own, const trn_posed_limb *limb) {
    const trn_camera *camera = &p->view->camera;
    trn_tile_samples *tile = p->tile;
    screen_point a = own->ends[0], b = own->ends[1];
    float across = b.x - a.x, down = b.y - a.y, per_squared = 1 / (across * across + down * down + 1e-6f);
    for (int32_t y = own->box.top, span[2]; y < own->box.bottom; y++) {
        float below = centre_down(tile, y) - a.y;
        find_span(tile, own, y, span);
        for (int32_t x = span[0]; x < span[1]; x += LANES) {
            vf right = centres_across(tile, x) - a.x;
            vf along = v_clamp((right * across + below * down) * per_squared, 0, 1);
            vf radius = own->radii[0] + along * (own->radii[1] - own->radii[0]);
            vf u = right - along * across, v = below - along * down;
            vf nearness = a.nearness + along * (b.nearness - a.nearness), squared = radius * radius - u * u - v * v;
            vi shows = in_front(tile, x, y, span[1], nearness) & (squared > 0);
            if (p->view->is_shadow) {
                plot_depth(tile, x, y, shows, nearness);
                continue;
            }
            if (!v_any(shows))
                continue;
            vf toward = v_sqrt(v_positive(squared)), per_radius = 1 / radius, normal[3];
            EACH(k) normal[k] = (u * camera->right[k] + v * camera->down[k] - toward * camera->forward[k]) * per_radius;
            plot(tile, x, y, shows, nearness, vi_all((int32_t)limb->colour),
                 pack_normal(normal[0], normal[1], normal[2], v_all(limb->sky)));
            plot_details(tile, x, y, shows, vi_all(TRN_SMOOTH_BARK));
        }
    }
}

// A limb in the camera's space.
typedef struct {
    const trn_posed_limb *limb;
    limb_axes axes;
    float start[3], taper;
} cone;

// Where rays first meet a limb.
typedef struct {
    vi meets;
    vf depth, offset[3], along; // from its first end, and along its axis to the nearest place within it
} meeting;

// Each ray starts at the depth of the limb's first end, which keeps the numbers small. It meets the endless cone, and
// where that lies beyond an end it meets the ball there in its place.
V_INLINE meeting cast_rays(const cone *own, const vf from[3], const vf heading[3]) {
    const float *axis = own->axes.axis, radius = own->limb->radii[0], taper = own->taper;
    vf height = dot_with(from, axis), rise = dot_with(heading, axis), squared = v_dot(heading, heading);
    vf width = radius + taper * height;
    vf a = v_max(squared - rise * rise * (1 + taper * taper), v_all(1e-6f));
    vf b = v_dot(from, heading) - rise * (height + taper * width);
    vf discriminant = b * b - a * (v_dot(from, from) - height * height - width * width);
    vf gone = (-b - v_sqrt(v_positive(discriminant))) / a, reached = height + gone * rise;
    meeting met = {.along = v_clamp(reached, 0, own->axes.length)};
    vi is_on_cone = met.along == reached;
    vf to_ball[3], ball = radius + taper * met.along;
    EACH(k) to_ball[k] = from[k] - axis[k] * met.along;
    b = v_dot(to_ball, heading);
    vf of_ball = b * b - squared * (v_dot(to_ball, to_ball) - ball * ball);
    gone = v_select(is_on_cone, gone, (-b - v_sqrt(v_positive(of_ball))) / squared);
    met.meets = v_select(is_on_cone, discriminant, of_ball) > 0;
    if (own->limb->is_cut)
        met.meets &= reached >= 0;
    met.depth = own->start[2] + gone;
    EACH(k) met.offset[k] = from[k] + gone * heading[k];
    return met;
}

V_INLINE vi normal_word(const trn_camera *camera, const cone *own, const meeting *met) {
    vf outward[3], normal[3], per_radius = 1 / (own->limb->radii[0] + own->taper * met->along + 1e-6f);
    EACH(k) outward[k] = (met->offset[k] - own->axes.axis[k] * met->along) * per_radius;
    EACH(k) normal[k] = outward[0] * camera->right[k] + outward[1] * camera->down[k] + outward[2] * camera->forward[k];
    return pack_normal(normal[0], normal[1], normal[2], v_all(own->limb->sky));
}

static void fill_cone(const pose *p, const outline *shape, const cone *own) {
    const trn_camera *camera = &p->view->camera;
    const float spread = camera->parallel ? 0 : 1, distance = camera->parallel ? 1 : own->start[2];
    trn_tile_samples *tile = p->tile;
    for (int32_t y = shape->box.top, span[2]; y < shape->box.bottom; y++) {
        float down = (centre_down(tile, y) - camera->centre_y) / camera->focal;
        find_span(tile, shape, y, span);
        for (int32_t x = span[0]; x < span[1]; x += LANES) {
            vf right = (centres_across(tile, x) - camera->centre_x) * (1 / camera->focal);
            const vf from[3] = {right * distance - own->start[0], v_all(down * distance - own->start[1]), v_all(0)};
            meeting met = cast_rays(own, from, (vf[]){right * spread, v_all(down * spread), v_all(1)});
            vf nearness =
                camera->parallel ? camera->near - met.depth : v_where(met.depth > camera->near, 1 / met.depth);
            vi shows = met.meets & in_front(tile, x, y, span[1], nearness);
            if (p->view->is_shadow) {
                plot_depth(tile, x, y, shows, nearness);
            } else if (v_any(shows)) {
                plot(tile, x, y, shows, nearness, vi_all((int32_t)own->limb->colour), normal_word(camera, own, &met));
                plot_details(tile, x, y, shows, bark_details(own->limb, &own->axes, met.offset));
            }
        }
    }
}

int trn_draw_limb(const pose *p, const posed_plant *plant, const trn_posed_limb *limb) {
    float ends[2][3];
    outline shape;
    for (int k = 0; k < 2; k++)
        move_into_space(&plant->space, limb->ends[k], ends[k]);
    const float start[3] = {ends[0][0], ends[0][1], ends[0][2]};
    if (!find_outline(p, ends, limb->radii, &shape))
        return 0;
    if (trn_maxf(shape.radii[0], shape.radii[1]) < THICK) {
        fill_rod(p, &shape, limb);
        return 1;
    }
    limb_axes in_scene = axes_of_limb(limb);
    cone own = {limb, in_scene, {start[0], start[1], start[2]}, (limb->radii[1] - limb->radii[0]) / in_scene.length};
    turn_into_space(&plant->space, in_scene.axis, own.axes.axis);
    turn_into_space(&plant->space, in_scene.side, own.axes.side);
    turn_into_space(&plant->space, in_scene.third, own.axes.third);
    fill_cone(p, &shape, &own);
    return (int)trn_minf(shape.radii[0], TRN_BIN_W) * (shape.box.bottom - shape.box.top) / 4;
}
