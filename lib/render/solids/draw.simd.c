// Draws the faces of a solid prop into a tile. Faces that look away or miss the tile are dropped in the prop's own
// axes, and the rest are cut at the near plane and filled by edge functions, a column of vectors at a time.
#include "render/props/draw.h"
#include "render/burning/shade.h"
#include "render/solids/faces.h"

typedef struct {
    trn_face_sink sink;
    const pose *pose;
    int work;
} drawing;

// A corner of what the near plane leaves of a face.
typedef struct {
    screen_point spot;
    float shares[2]; // of the face's second and third corners
} corner;

// What is the same for all samples of a face.
typedef struct {
    const trn_face *face;
    int32_t colour, normal;
    float normals[3][4]; // in the scene, and then the sky's share; a flat face has only the first
} paint;

V_INLINE vf blend_corners(float first, float second, float third, const vf shares[2]) {
    return first + shares[0] * (second - first) + shares[1] * (third - first);
}

// From the weights of a triangle's corners on the screen to the shares of its face's corners.
V_INLINE void find_shares(const pose *p, const corner *corners[3], const vf weights[3], vf shares[2]) {
    vf near[3];
    V_UNROLL for (int i = 0; i < 3; i++) near[i] =
        weights[i] * (p->view->camera.parallel ? 1 : corners[i]->spot.nearness);
    vf per_sum = 1 / (near[0] + near[1] + near[2]);
    V_UNROLL for (int k = 0; k < 2; k++) shares[k] =
        (near[0] * corners[0]->shares[k] + near[1] * corners[1]->shares[k] + near[2] * corners[2]->shares[k]) * per_sum;
}

V_INLINE vi smooth_normal(const paint *with, const vf shares[2]) {
    vf parts[4];
    V_UNROLL for (int k = 0; k < 4; k++) parts[k] =
        blend_corners(with->normals[0][k], with->normals[1][k], with->normals[2][k], shares);
    return pack_normal(parts[0], parts[1], parts[2], parts[3]);
}

static vi is_in_hole(const pose *p, const paint *with, const vf shares[2]) {
    const trn_face *face = with->face;
    vf own[3], at[3];
    EACH(k) own[k] = blend_corners(face->corners[0][k], face->corners[1][k], face->corners[2][k], shares);
    EACH(k) at[k] = p->prop.at[k] + p->turned[0][k] * own[0] + p->turned[1][k] * own[1] + p->turned[2][k] * own[2];
    return trn_is_burnt_away(p->view, &p->prop, face->details, with->normals[0], at);
}

// Its corners run counterclockwise in the picture.
static void fill_triangle(const pose *p, const corner *corners[3], sample_box box, const paint *with) {
    trn_tile_samples *tile = p->tile;
    const screen_point a = corners[0]->spot, b = corners[1]->spot, c = corners[2]->spot;
    const trn_face *face = with->face;
    for (int32_t x = box.left; x < box.right; x += LANES) {
        vf centres = centres_across(tile, x);
        vf ax = a.x - centres, bx = b.x - centres, cx = c.x - centres;
        for (int32_t y = box.top; y < box.bottom; y++) {
            float centre = centre_down(tile, y);
            float ay = a.y - centre, by = b.y - centre, cy = c.y - centre;
            vf weights[3] = {cx * by - bx * cy, ax * cy - cx * ay, bx * ay - ax * by};
            vi shows = v_min(v_min(weights[0], weights[1]), weights[2]) >= 0;
            if (!v_any(shows))
                continue;
            vf gain = weights[1] * (b.nearness - a.nearness) + weights[2] * (c.nearness - a.nearness);
            vf nearness = a.nearness + gain / (weights[0] + weights[1] + weights[2]);
            shows &= in_front(tile, x, y, box.right, nearness);
            if (!v_any(shows))
                continue;
            vi normal = vi_all(with->normal);
            if (face->is_smooth || face->has_holes) {
                vf shares[2];
                find_shares(p, corners, weights, shares);
                if (face->is_smooth)
                    normal = smooth_normal(with, shares);
                if (face->has_holes)
                    shows &= ~is_in_hole(p, with, shares);
            }
            plot(tile, x, y, shows, nearness, vi_all(with->colour), normal);
            plot_details(tile, x, y, shows, vi_all((int32_t)face->details));
        }
    }
}

// Gives east, south, up and the sky's share.
static void turn_normal(const pose *p, const float own[3], float hidden, float turned[4]) {
    for (int k = 0; k < 3; k++)
        turned[k] = p->turned[0][k] * own[0] + p->turned[1][k] * own[1] + p->turned[2][k] * own[2];
    turned[3] = (0.72f + 0.28f * turned[2]) * (1 - hidden);
}

static paint paint_of(const pose *p, const trn_face *face) {
    paint with = {face, (int32_t)((uint32_t)face->surface << TRN_SURFACE_SHIFT) | p->number};
    if (face->is_smooth) {
        for (int i = 0; i < 3; i++)
            turn_normal(p, face->normals[i], face->corners_hidden[i], with.normals[i]);
        return with;
    }
    float own[3], *turned = with.normals[0];
    trn_face_normal(face, own);
    turn_normal(p, own, face->hidden, turned);
    with.normal = pack_normal(v_all(turned[0]), v_all(turned[1]), v_all(turned[2]), v_all(turned[3]))[0];
    return with;
}

V_INLINE bool faces_eye(const trn_face_sink *sink, const trn_face *face) {
    const float *a = face->corners[0], *b = face->corners[1], *c = face->corners[2];
    float normal[3];
    V_UNROLL for (int k = 0; k < 3; k++) {
        int i = (k + 1) % 3, j = (k + 2) % 3;
        normal[k] = (b[i] - a[i]) * (c[j] - a[j]) - (b[j] - a[j]) * (c[i] - a[i]);
    }
    return trn_wants_side(sink, a, normal);
}

// Returns how many corners the part before the near plane has.
V_INLINE int project_face(const pose *p, const trn_face *face, corner corners[4]) {
    static const float SHARES[3][2] = {{0, 0}, {1, 0}, {0, 1}};
    const trn_camera *camera = &p->view->camera;
    float in_view[3][3];
    int count = 0;
    for (int i = 0; i < 3; i++) {
        const float *own = face->corners[i];
        for (int k = 0; k < 3; k++)
            in_view[i][k] = p->origin[k] + p->axes[0][k] * own[0] + p->axes[1][k] * own[1] + p->axes[2][k] * own[2];
    }
    for (int i = 0; i < 3; i++) {
        int next = (i + 1) % 3;
        bool is_hidden = is_behind(camera, in_view[i]);
        if (!is_hidden)
            corners[count++] = (corner){on_screen(camera, in_view[i]), {SHARES[i][0], SHARES[i][1]}};
        if (is_hidden == is_behind(camera, in_view[next]))
            continue;
        int front = is_hidden ? next : i, behind = is_hidden ? i : next;
        float kept = (in_view[front][2] - camera->near) / (in_view[front][2] - in_view[behind][2]), cut[3];
        memcpy(cut, in_view[behind], sizeof cut);
        cut_at_near_plane(camera, in_view[front], cut);
        corners[count].spot = on_screen(camera, cut);
        for (int k = 0; k < 2; k++)
            corners[count].shares[k] = SHARES[front][k] + kept * (SHARES[behind][k] - SHARES[front][k]);
        count++;
    }
    return count;
}

static void draw_face(trn_face_sink *sink, const trn_face *face) {
    drawing *own = (drawing *)sink;
    const pose *p = own->pose;
    corner corners[4];
    if (!faces_eye(sink, face))
        return;
    int count = project_face(p, face, corners);
    for (int i = 2; i < count; i++) {
        screen_point a = corners[0].spot, b = corners[i - 1].spot, c = corners[i].spot;
        sample_box box = samples_within(p->tile, trn_minf(a.x, trn_minf(b.x, c.x)), trn_minf(a.y, trn_minf(b.y, c.y)),
                                        trn_maxf(a.x, trn_maxf(b.x, c.x)), trn_maxf(a.y, trn_maxf(b.y, c.y)));
        if (box.left >= box.right || box.top >= box.bottom || (b.x - a.x) * (c.y - a.y) >= (c.x - a.x) * (b.y - a.y))
            continue;
        paint with = paint_of(p, face);
        fill_triangle(p, (const corner *[]){&corners[0], &corners[i - 1], &corners[i]}, box, &with);
        own->work += 2 + (box.right - box.left) * (box.bottom - box.top) / 64;
    }
}

// `in_view` is a plane in view space.
static void add_bound(const pose *p, const float in_view[4], trn_face_sink *sink) {
    float *bound = sink->bounds[sink->bound_count++];
    for (int k = 0; k < 4; k++) {
        const float *axis = k < 3 ? p->axes[k] : p->origin;
        bound[k] = in_view[0] * axis[0] + in_view[1] * axis[1] + in_view[2] * axis[2];
    }
    bound[3] += in_view[3];
}

// Tells the sink where the eye is, and which planes bound what the tile shows, with a sample to spare.
static void aim_sink(const pose *p, trn_face_sink *sink) {
    const trn_camera *camera = &p->view->camera;
    const trn_rect tile = p->tile->rect;
    const float edges[4] = {(float)(tile.x - 1) - camera->centre_x, (float)(tile.x + tile.w + 1) - camera->centre_x,
                            (float)(tile.y - 1) - camera->centre_y, (float)(tile.y + tile.h + 1) - camera->centre_y};
    for (int i = 0; i < 4; i++) {
        float inward = i % 2 ? -1 : 1, plane[4] = {0};
        plane[i / 2] = inward * camera->focal;
        plane[camera->parallel ? 3 : 2] = -inward * edges[i];
        add_bound(p, plane, sink);
    }
    if (!camera->parallel)
        add_bound(p, (float[]){0, 0, 1, -camera->near}, sink);
    for (int k = 0; k < 3; k++) {
        const float *axis = p->axes[k];
        float along = axis[0] * p->origin[0] + axis[1] * p->origin[1] + axis[2] * p->origin[2];
        sink->eye[k] = camera->parallel ? -axis[2] : -along;
    }
    sink->eye[3] = !camera->parallel;
}

int trn_draw_solid(pose *p) {
    // Fences and lamps are too thin to show from far away, unlike bridges.
    if (p->prop.form == TRN_SLAB && p->prop.model > 1 && p->scale < 1.2f)
        return 0;
    drawing own = {{draw_face, p->scale}, p, 10};
    orient(p, (float[]){1, 1, 1});
    aim_sink(p, &own.sink);
    trn_shape_solid(p->view, &p->prop, &own.sink);
    return own.work;
}
