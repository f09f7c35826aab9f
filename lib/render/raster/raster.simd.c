// Triangles into a depth buffer, by edge functions (Pineda 1988).
//
// Nothing can fall between two triangles. An edge function here is exactly the negative of its neighbour's, and a
// sample on the edge belongs to both.
#include "render/raster/raster.h"
#include "render/raster/vertices.h"

enum { SIDE = TRN_CHUNK + 1, VERTICES = (SIDE * SIDE + 2 * TRN_MAX_LANES) / TRN_MAX_LANES * TRN_MAX_LANES + SIDE };

typedef struct {
    float x, y, nearness;
} corner;

typedef struct {
    _Alignas(64) float in_view[3][VERTICES], x[VERTICES], y[VERTICES], nearness[VERTICES];
} vertices;

static void project(const trn_heightfield *scene, const trn_camera *camera, const trn_chunk *chunk, vertices *v) {
    trn_chunk_vertices own;
    const trn_chunk_vertices *placed = chunk->vertices ? chunk->vertices : &own;
    if (!chunk->vertices)
        trn_place_vertices(scene, camera, chunk, &own);
    for (int at = 0; at + LANES <= VERTICES; at += LANES) {
        // The vectors past the last vertex repeat the first, since triangles that do not exist read them.
        int from = at < SIDE * SIDE ? at : 0;
        vf east = v_load(placed->at[0] + from) - camera->eye[0], south = v_load(placed->at[1] + from) - camera->eye[1];
        vf up = v_load(placed->at[2] + from) - camera->eye[2], in_view[3];
        const float *axes[] = {camera->right, camera->down, camera->forward};
        V_UNROLL
        for (int k = 0; k < 3; k++) {
            in_view[k] = east * axes[k][0] + south * axes[k][1] + up * axes[k][2];
            v_store(v->in_view[k] + at, in_view[k]);
        }
        vf nearness = v_select(in_view[2] >= camera->near, 1 / in_view[2], v_all(-1));
        v_store(v->nearness + at, nearness);
        v_store(v->x + at, camera->centre_x + camera->focal * in_view[0] * nearness);
        v_store(v->y + at, camera->centre_y + camera->focal * in_view[1] * nearness);
    }
}

// The first and one past the last sample of a tile whose centres lie between two positions.
V_INLINE void sample_span(vf a, vf b, vf c, int64_t start, int64_t length, vi span[2]) {
    float first = (float)start, end = (float)(start + length);
    span[0] = -v_to_int(v_floor(0.5f - v_clamp(v_min(v_min(a, b), c), first, end)));
    span[1] = v_to_int(v_floor(v_clamp(v_max(v_max(a, b), c), first, end) + 0.5f));
}

V_INLINE void fill(corner a, corner b, corner c, const int32_t box[4], trn_rect tile, float *nearness) {
    float least = trn_minf(trn_minf(a.nearness, b.nearness), c.nearness),
          most = trn_maxf(trn_maxf(a.nearness, b.nearness), c.nearness);
    const float per_area = 1 / ((b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y));
    const float toward_b = (b.nearness - a.nearness) * per_area, toward_c = (c.nearness - a.nearness) * per_area;
    for (int32_t x = box[0]; x < box[1]; x += LANES) {
        vf centres = v_to_float(vi_ramp() + x) + 0.5f, ax = a.x - centres, bx = b.x - centres, cx = c.x - centres;
        vi in_box = vi_ramp() < box[1] - x;
        for (int32_t y = box[2]; y < box[3]; y++) {
            float ay = a.y - ((float)y + 0.5f), by = b.y - ((float)y + 0.5f), cy = c.y - ((float)y + 0.5f);
            vf to_a = bx * cy - cx * by, to_b = cx * ay - ax * cy, to_c = ax * by - bx * ay;
            vi inside = in_box & (v_min(v_min(to_a, to_b), to_c) >= 0);
            vf here = v_clamp(a.nearness + (to_b * toward_b + to_c * toward_c), least, most);
            float *kept = nearness + (y - tile.y) * TRN_BIN_W + x - tile.x;
            v_store(kept, v_max(v_where(inside, here), v_load(kept)));
        }
    }
}

V_INLINE corner corner_at(const vertices *v, int at) {
    return (corner){v->x[at], v->y[at], v->nearness[at]};
}

// Always from the end in front to the one behind, so that both triangles of an edge get the same point.
static corner cut_at_near_plane(const trn_camera *camera, const vertices *v, int front, int behind) {
    float share = (v->in_view[2][front] - camera->near) / (v->in_view[2][front] - v->in_view[2][behind]),
          scale = camera->focal / camera->near;
    return (corner){
        camera->centre_x + scale * (v->in_view[0][front] + (v->in_view[0][behind] - v->in_view[0][front]) * share),
        camera->centre_y + scale * (v->in_view[1][front] + (v->in_view[1][behind] - v->in_view[1][front]) * share),
        1 / camera->near};
}

static void draw_clipped(const trn_camera *camera, const vertices *v, const int at[3], trn_rect tile, float *nearness) {
    corner corners[4];
    int count = 0;
    for (int k = 0; k < 3; k++) {
        int own = at[k], next = at[(k + 1) % 3];
        if (v->nearness[own] > 0)
            corners[count++] = corner_at(v, own);
        if ((v->nearness[own] > 0) != (v->nearness[next] > 0))
            corners[count++] = v->nearness[own] > 0 ? cut_at_near_plane(camera, v, own, next)
                                                    : cut_at_near_plane(camera, v, next, own);
    }
    for (int k = 2; k < count; k++) {
        corner a = corners[0], b = corners[k - 1], c = corners[k];
        vi across[2], down[2];
        sample_span(v_all(a.x), v_all(b.x), v_all(c.x), tile.x, tile.w, across);
        sample_span(v_all(a.y), v_all(b.y), v_all(c.y), tile.y, tile.h, down);
        if ((b.x - a.x) * (c.y - a.y) > (c.x - a.x) * (b.y - a.y))
            fill(a, b, c, (int32_t[]){across[0][0], across[1][0], down[0][0], down[1][0]}, tile, nearness);
    }
}

// Tests a vector of triangles at once, since most face away, miss the tile or lie between samples.
V_INLINE void draw_triangles(const trn_camera *camera, const vertices *v, int first, int second, int third, vi exists,
                             trn_rect tile, float *nearness) {
    vf ax = v_load(v->x + first), bx = v_load(v->x + second), cx = v_load(v->x + third), ay = v_load(v->y + first),
       by = v_load(v->y + second), cy = v_load(v->y + third);
    vi in_front = -((v_load(v->nearness + first) > 0) + (v_load(v->nearness + second) > 0) +
                    (v_load(v->nearness + third) > 0)),
       across[2], down[2];
    sample_span(ax, bx, cx, tile.x, tile.w, across);
    sample_span(ay, by, cy, tile.y, tile.h, down);
    vi shows = exists & (in_front == 3) & (across[0] < across[1]) & (down[0] < down[1]) &
               ((bx - ax) * (cy - ay) > (cx - ax) * (by - ay));
    for (unsigned lanes = v_bits(shows); lanes; lanes &= lanes - 1) {
        int i = __builtin_ctz(lanes);
        fill(corner_at(v, first + i), corner_at(v, second + i), corner_at(v, third + i),
             (int32_t[]){across[0][i], across[1][i], down[0][i], down[1][i]}, tile, nearness);
    }
    for (unsigned lanes = v_bits(exists & (in_front > 0) & (in_front < 3)); lanes; lanes &= lanes - 1) {
        int i = __builtin_ctz(lanes);
        draw_clipped(camera, v, (int[]){first + i, second + i, third + i}, tile, nearness);
    }
}

static void draw_chunk(const trn_heightfield *scene, const trn_camera *camera, const trn_chunk *chunk, trn_rect tile,
                       float *nearness) {
    vertices v;
    project(scene, camera, chunk, &v);
    for (int at = 0; at < SIDE * (SIDE - 1); at += LANES) {
        vi index = vi_ramp() + at,
           exists = (index < SIDE * (SIDE - 1)) & (index - (index * (65536 / SIDE + 1) >> 16) * SIDE < SIDE - 1);
        draw_triangles(camera, &v, at, at + 1, at + SIDE + 1, exists, tile, nearness);
        draw_triangles(camera, &v, at, at + SIDE + 1, at + SIDE, exists, tile, nearness);
    }
}

TRN_DEFINE_KERNELS(trn_raster_kernels) = {trn_place_vertices, draw_chunk};
