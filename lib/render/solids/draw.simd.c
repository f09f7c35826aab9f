// Draws the faces of a solid prop into a tile.
#include "render/props/draw.h"
#include "render/solids/faces.h"

// Its corners run counterclockwise in the picture.
static void fill_triangle(trn_tile_samples *tile, screen_point a, screen_point b, screen_point c, int32_t colour,
                          int32_t normal, int32_t detail) {
    sample_box box = samples_within(tile, trn_minf(a.x, trn_minf(b.x, c.x)), trn_minf(a.y, trn_minf(b.y, c.y)),
                                    trn_maxf(a.x, trn_maxf(b.x, c.x)), trn_maxf(a.y, trn_maxf(b.y, c.y)));
    for (int32_t x = box.left; x < box.right; x += LANES) {
        vf centres = centres_across(tile, x), ax = a.x - centres, bx = b.x - centres, cx = c.x - centres;
        for (int32_t y = box.top; y < box.bottom; y++) {
            float ay = a.y - centre_down(tile, y), by = b.y - centre_down(tile, y), cy = c.y - centre_down(tile, y);
            vf to_a = cx * by - bx * cy, to_b = ax * cy - cx * ay, to_c = bx * ay - ax * by;
            vf nearness = a.nearness +
                          (to_b * (b.nearness - a.nearness) + to_c * (c.nearness - a.nearness)) / (to_a + to_b + to_c);
            vi shows = in_front(tile, x, y, box.right, nearness) & (v_min(v_min(to_a, to_b), to_c) >= 0);
            plot(tile, x, y, shows, nearness, vi_all(colour), vi_all(normal));
            plot_details(tile, x, y, shows, vi_all(detail));
        }
    }
}

typedef struct {
    trn_face_sink sink;
    const pose *pose;
} drawing;

static void draw_face(trn_face_sink *sink, const trn_face *face) {
    const pose *p = ((drawing *)sink)->pose;
    const trn_camera *camera = &p->view->camera;
    float in_view[3][3], own[3], normal[3];
    screen_point corners[4];
    int count = 0;
    for (int k = 0; k < 3; k++)
        place(p, face->corners[k], 0, in_view[k]);
    for (int k = 0; k < 3; k++) {
        const float *here = in_view[k], *next = in_view[(k + 1) % 3];
        if (!is_behind(camera, here))
            corners[count++] = on_screen(camera, here);
        if (is_behind(camera, here) == is_behind(camera, next))
            continue;
        float cut[3];
        memcpy(cut, is_behind(camera, here) ? here : next, sizeof cut);
        cut_at_near_plane(camera, is_behind(camera, here) ? next : here, cut);
        corners[count++] = on_screen(camera, cut);
    }
    for (int k = 2; k < count; k++) {
        screen_point a = corners[0], b = corners[k - 1], c = corners[k];
        if ((b.x - a.x) * (c.y - a.y) >= (c.x - a.x) * (b.y - a.y))
            continue;
        trn_face_normal(face, own);
        for (int i = 0; i < 3; i++)
            normal[i] = p->turned[0][i] * own[0] + p->turned[1][i] * own[1] + p->turned[2][i] * own[2];
        fill_triangle(
            p->tile, a, b, c, (int32_t)((uint32_t)face->surface << TRN_SURFACE_SHIFT) | p->number,
            pack_normal(v_all(normal[0]), v_all(normal[1]), v_all(normal[2]), v_all(0.72f + 0.28f * normal[2]))[0],
            (int32_t)face->details);
    }
}

int trn_draw_solid(pose *p) {
    drawing own = {{draw_face, p->scale}, p};
    orient(p, (float[]){1, 1, 1});
    trn_shape_solid(p->view, &p->prop, &own.sink);
    return 200;
}
