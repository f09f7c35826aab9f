// Draws blades of grass into a tile, each as a few straight pieces that are filled row by row. Positions are in the
// tile's samples.
#include "render/plants/blades.h"

// A piece may stray from the curve by about so many samples.
static const float TOLERANCE = 0.7f;
enum { MOST_PIECES = 10 };

typedef struct {
    _Alignas(64) float x[3][LANES], y[3][LANES], nearness[3][LANES], half_width[LANES], sky[LANES];
    int32_t pieces[LANES], is_stalk[LANES], colour[LANES], normal[LANES];
} blade_batch;

typedef struct {
    float x, y, nearness, half_width, sky;
} blade_point;

// The halves of a blade are folded toward each other, which `fold` adds to the normal's word on the right.
V_INLINE void fill_piece(trn_tile_samples *tile, blade_point a, blade_point b, int32_t colour, int32_t normal) {
    const int32_t fold = 0x1818;
    float run = b.x - a.x, drop = b.y - a.y, widest = trn_maxf(a.half_width, b.half_width);
    float length = sqrtf(run * run + drop * drop) + 1e-6f, overhang = widest * fabsf(run) / length;
    float per_drop = 1 / (fabsf(drop) < 0.01f ? 0.01f : drop), widening = length * fabsf(per_drop);
    int32_t top = first_sample(trn_minf(a.y, b.y) - overhang, 0, tile->rect.h);
    int32_t bottom = first_sample(trn_maxf(a.y, b.y) + overhang, 0, tile->rect.h);
    float left = trn_maxf(trn_minf(a.x, b.x) - widest, 0);
    float right = trn_minf(trn_maxf(a.x, b.x) + widest, (float)tile->rect.w);
    if (left >= right)
        return;
    for (int32_t y = top; y < bottom; y++) {
        float share = ((float)y + 0.5f - a.y) * per_drop, within = trn_minf(trn_maxf(share, 0), 1);
        float middle = a.x + share * run, half = (a.half_width + within * (b.half_width - a.half_width)) * widening;
        int32_t x = (int32_t)(trn_minf(trn_maxf(middle - half, left), right) + 0.5f);
        int32_t end = (int32_t)(trn_maxf(trn_minf(middle + half, right), left) + 0.5f);
        vf nearness = v_all(a.nearness + within * (b.nearness - a.nearness));
        int32_t word = (int32_t)((uint32_t)normal | ((uint32_t)(a.sky + within * (b.sky - a.sky)) & 252) << 24);
        do {
            vi is_right = v_to_float(vi_ramp() + x) + 0.5f > middle;
            plot(tile, x, y, in_front(tile, x, y, end, nearness), nearness, vi_all(colour),
                 word - fold / 2 + (is_right & fold));
            x += LANES;
        } while (x < end);
    }
}

V_INLINE blade_point point_of(const blade_batch *b, int i, float t) {
    float width = b->pieces[i] > 2 ? blade_width_at(t, b->is_stalk[i]) : (b->is_stalk[i] ? 0.4f : 1.1f - 0.7f * t);
    return (blade_point){on_curve(b->x[0][i], b->x[1][i], b->x[2][i], t),
                         on_curve(b->y[0][i], b->y[1][i], b->y[2][i], t),
                         on_curve(b->nearness[0][i], b->nearness[1][i], b->nearness[2][i], t), b->half_width[i] * width,
                         252 * b->sky[i] * blade_sky_at(t)};
}

static void fill_blade(trn_tile_samples *tile, const blade_batch *b, int i) {
    blade_point last = point_of(b, i, 0);
    for (int piece = 1; piece <= b->pieces[i]; piece++) {
        blade_point next = point_of(b, i, (float)piece / (float)b->pieces[i]);
        fill_piece(tile, last, next, b->colour[i], b->normal[i]);
        last = next;
    }
}

// Returns the lanes of those that may show.
V_INLINE vi project_blades(const pose *p, const posed_plant *plant, const blade_vector *blades, blade_batch *b) {
    const trn_camera *camera = &p->view->camera;
    const plant_space *space = &plant->space;
    const trn_rect rect = p->tile->rect;
    vf spots[2][3], scale;
    vi shows = blades->exists;
    EACH(i) {
        vf at[3];
        EACH(k) at[k] = space->foot[k] + dot_with(blades->points[i], space->axes[k]);
        vf nearness = camera->parallel ? camera->near - at[2] : 1 / v_max(at[2], v_all(camera->near));
        scale = camera->parallel ? v_all(camera->focal) : camera->focal * nearness;
        shows &= camera->parallel ? shows : at[2] > 2 * camera->near;
        spots[0][i] = (camera->centre_x - (float)rect.x) + scale * at[0];
        spots[1][i] = (camera->centre_y - (float)rect.y) + scale * at[1];
        v_store(b->x[i], spots[0][i]);
        v_store(b->y[i], spots[1][i]);
        v_store(b->nearness[i], nearness);
    }
    vf half_width = blades->half_width * scale, bow = v_all(0), extent = v_all(0);
    V_UNROLL for (int k = 0; k < 2; k++) {
        vf low = v_min(v_min(spots[k][0], spots[k][1]), spots[k][2]);
        vf high = v_max(v_max(spots[k][0], spots[k][1]), spots[k][2]);
        shows &= (high + 1.2f * half_width > 0) & (low - 1.2f * half_width < (float)(k ? rect.h : rect.w));
        bow += v_abs(spots[k][0] - 2 * spots[k][1] + spots[k][2]);
        extent = v_max(extent, high - low);
    }
    // Enough for the outline of a wide blade, and for the head of a stalk.
    vf fewest = v_select(blades->is_stalk & (extent > 24), v_all(MOST_PIECES), v_min(1 + half_width, v_all(5)));
    vi_store(b->pieces, v_to_int(v_min(v_max(v_sqrt(bow * (0.25f / TOLERANCE)) + 0.5f, fewest), v_all(MOST_PIECES))));
    vi_store(b->is_stalk, blades->is_stalk);
    v_store(b->half_width, half_width);
    v_store(b->sky, blades->sky);
    return shows;
}

int trn_draw_blades(const pose *p, const posed_plant *plant) {
    const float *forward = p->view->camera.forward;
    tuft own;
    blade_vector blades;
    blade_batch b;
    int work = 0;
    trn_find_tuft(plant, &own);
    for (int first = 0; has_more_blades(&own, first); first += LANES) {
        trn_pose_blades(&own, first, &blades);
        unsigned lanes = v_bits(project_blades(p, plant, &blades, &b));
        vi colour, normal;
        if (!lanes)
            continue;
        trn_colour_blades(&own, &blades, (float[]){-forward[0], -forward[1], 0}, &colour, &normal);
        vi_store(b.colour, colour);
        vi_store(b.normal, normal);
        for (; lanes; lanes &= lanes - 1, work += 3)
            fill_blade(p->tile, &b, __builtin_ctz(lanes));
    }
    return work;
}
