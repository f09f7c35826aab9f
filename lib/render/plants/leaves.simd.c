// Draws leaves into a tile: as cards with a picture from near by, and as square specks from afar. Positions are in the
// tile's samples.
#include "render/plants/leaves.h"

// A vector of leaves in the picture.
typedef struct {
    _Alignas(64) float x[LANES], y[LANES], nearness[LANES];
    float to_card[4][LANES]; // u by x and by y, and then v
    float slopes[2][LANES];  // of the nearness by u and v
    float texels[LANES];     // along a side, at one for each sample
    int32_t box[4][LANES], colour[LANES], normal[LANES];
} leaf_batch;

// A card's picture at the level that suits it.
typedef struct {
    const uint32_t *texels;
    int shift;
    bool is_magnified;
} card_level;

V_INLINE card_level level_for(const trn_leaf_card *card, float side) {
    int shift = 32 - __builtin_clz((uint32_t)side | 1U << (TRN_CARD_SHIFT - TRN_CARD_LEVELS));
    shift = shift < TRN_CARD_SHIFT ? shift : TRN_CARD_SHIFT;
    return (card_level){card->texels + trn_card_level_start(TRN_CARD_SHIFT - shift), shift,
                        side > 1.6f * TRN_CARD_SIDE};
}

// Keeps the outline smooth where a texel is wider than a pixel. The opacity's highest bit says whether it is there.
static vi magnified_texels(const uint32_t *texels, vf column, vf row) {
    column = v_clamp(column - 0.5f, 0, TRN_CARD_SIDE - 1.001f);
    row = v_clamp(row - 0.5f, 0, TRN_CARD_SIDE - 1.001f);
    vi first = v_to_int(row) * TRN_CARD_SIDE + v_to_int(column), fullest = vi_all(0);
    vf across = column - v_floor(column), down = row - v_floor(row), opacity = v_all(0), most = v_all(-1);
    V_UNROLL for (int k = 0; k < 4; k++) {
        vi texel = vi_gather(texels, first + (k % 2 + k / 2 * TRN_CARD_SIDE));
        vf share = (k % 2 ? across : 1 - across) * (k / 2 ? down : 1 - down) * v_to_float((vi)((vu)texel >> 24));
        opacity += share;
        fullest = vi_select(share > most, texel, fullest);
        most = v_max(most, share);
    }
    return (fullest & 0xffffff) | ((opacity > 127.5f) & INT32_MIN);
}

// `holes` is 0 unless it burns.
V_INLINE void fill_card(trn_tile_samples *tile, const leaf_batch *b, int i, card_level level, bool is_shadow,
                        const float holes[2]) {
    const sample_box box = {b->box[0][i], b->box[1][i], b->box[2][i], b->box[3][i]};
    const float half = (float)(1 << (level.shift - 1));
    for (int32_t x = box.left; x < box.right; x += LANES) {
        vf right = v_to_float(vi_ramp() + x) + (0.5f - b->x[i]);
        vf first_u = right * b->to_card[0][i], first_v = right * b->to_card[2][i];
        for (int32_t y = box.top; y < box.bottom; y++) {
            float down = (float)y + (0.5f - b->y[i]);
            vf u = first_u + down * b->to_card[1][i], v = first_v + down * b->to_card[3][i];
            vf nearness = b->nearness[i] + u * b->slopes[0][i] + v * b->slopes[1][i];
            vi shows = in_front(tile, x, y, box.right, nearness) & (v_max(v_abs(u), v_abs(v)) < 0.999f);
            if (!v_any(shows))
                continue;
            vf row = v_where(shows, u * half + half), column = v_where(shows, v * half + half);
            vi texels = level.is_magnified ? magnified_texels(level.texels, column, row)
                                           : vi_gather(level.texels, v_to_int(row) << level.shift | v_to_int(column));
            vi colour = vi_all(b->colour[i]), normal = vi_all(b->normal[i]);
            shows &= texels < 0;
            if (holes[0] > 0)
                shows &= is_leaf_left(holes[0], holes[1], u, v, &colour);
            if (is_shadow) {
                plot_depth(tile, x, y, shows, nearness);
                continue;
            }
            apply_texels(texels, &colour, &normal);
            plot(tile, x, y, shows, nearness, colour, normal);
        }
    }
}

// Returns a measure of the work.
static int fill_cards(const pose *p, const posed_plant *plant, const leaf_vector *leaves, const leaf_batch *b,
                      unsigned lanes) {
    int work = 0;
    for (; lanes; lanes &= lanes - 1) {
        int i = __builtin_ctz(lanes);
        sample_box box = {b->box[0][i], b->box[1][i], b->box[2][i], b->box[3][i]};
        float nearest = b->nearness[i] + fabsf(b->slopes[0][i]) + fabsf(b->slopes[1][i]);
        if (!may_show(p->occlusion, box, nearest))
            continue;
        card_level level = level_for(plant->thin.card, b->texels[i]);
        const float holes[2] = {plant->burns ? leaves->fire.holes[i] : 0, leaves->chance[i]};
        if (p->view->is_shadow)
            fill_card(p->tile, b, i, level, true, holes);
        else
            fill_card(p->tile, b, i, level, false, holes);
        work += 3 + (box.right - box.left) * (box.bottom - box.top) / 16;
    }
    return work;
}

// Every speck takes `rows` steps, so that the processor need not guess how many.
V_INLINE void fill_specks(const pose *p, const leaf_batch *b, unsigned lanes, int rows) {
    for (; lanes; lanes &= lanes - 1) {
        int i = __builtin_ctz(lanes);
        sample_box box = {b->box[0][i], b->box[1][i], b->box[2][i], b->box[3][i]};
        if (p->view->is_shadow)
            fill_speck_depth(p->tile, box, rows, b->nearness[i]);
        else
            fill_speck(p->tile, box, rows, b->nearness[i], b->colour[i], b->normal[i]);
    }
}

// The centres of leaves in the picture.
typedef struct {
    vf spot[2], nearness, scale;
    vi is_ahead;
} projected;

V_INLINE projected project(const pose *p, const leaf_vector *leaves) {
    const trn_camera *camera = &p->view->camera;
    projected own = {.nearness = camera->near - leaves->at[2], .scale = v_all(camera->focal), .is_ahead = vi_all(-1)};
    if (!camera->parallel) {
        own.nearness = 1 / v_max(leaves->at[2], v_all(camera->near));
        own.scale = camera->focal * own.nearness;
        own.is_ahead = leaves->at[2] > 4 * camera->near;
    }
    own.spot[0] = (camera->centre_x - (float)p->tile->rect.x) + own.scale * leaves->at[0];
    own.spot[1] = (camera->centre_y - (float)p->tile->rect.y) + own.scale * leaves->at[1];
    return own;
}

// Returns the lanes whose box holds a sample.
V_INLINE vi find_boxes(const pose *p, const projected *centres, const vf halves[2], vi box[4]) {
    V_UNROLL for (int k = 0; k < 2; k++) {
        float end = (float)(k ? p->tile->rect.h : p->tile->rect.w);
        box[k] = v_to_int(v_clamp(centres->spot[k] - halves[k], 0, end) + 0.5f);
        box[k + 2] = v_to_int(v_clamp(centres->spot[k] + halves[k], 0, end) + 0.5f);
    }
    return centres->is_ahead & (box[0] < box[2]) & (box[1] < box[3]);
}

// The twigs of one crown take only every other sample, or by chance they would fill pixels and show as black dots.
V_INLINE void keep_to_checkerboard(int32_t parity, vi are_specks, vi box[4]) {
    vi moves = are_specks & (box[2] - box[0] == 1) & (((box[0] + box[1] + parity) & 1) != 0);
    box[0] ^= moves & 1;
    box[2] = vi_select(moves, box[0] + 1, box[2]);
}

// Adding a share of its cofactors to a projection widens it where it is narrowest. `scale` is in samples to a metre.
V_INLINE void turn_toward_eye(const leaf_vector *leaves, vf scale, vf along[2], vf across[2]) {
    vf length = v_sqrt(v_dot(leaves->along, leaves->along) + 1e-12f);
    vf width = v_sqrt(v_dot(leaves->across, leaves->across) + 1e-12f), aspect = length / width;
    vf facing = v_clamp((along[0] * across[1] - along[1] * across[0]) / (length * width * scale * scale), -1, 1);
    vf cosine = v_abs(facing), share = facing / (cosine + TRN_SHOOT_DEPTH * (1 + cosine));
    vf size = TRN_SHOOT_SIZE / (1 + share * facing), longer = share * aspect, wider = share / aspect;
    const vf old[2] = {along[0], along[1]};
    along[0] = size * (along[0] + longer * across[1]);
    along[1] = size * (along[1] - longer * across[0]);
    across[0] = size * (across[0] - wider * old[1]);
    across[1] = size * (across[1] + wider * old[0]);
}

// A card is drawn as a parallelogram, with the perspective of its centre. Returns the lanes of those that have an area.
V_INLINE vi project_cards(const pose *p, bool are_shoots, const leaf_vector *leaves, const projected *centres,
                          vf halves[2], leaf_batch *b) {
    bool is_parallel = p->view->camera.parallel;
    vf along[2], across[2], nearer = is_parallel ? v_all(-1) : -centres->nearness * centres->nearness;
    V_UNROLL for (int k = 0; k < 2; k++) {
        vf slant = is_parallel ? v_all(0) : leaves->at[k] * centres->nearness;
        along[k] = (leaves->along[k] - slant * leaves->along[2]) * centres->scale;
        across[k] = (leaves->across[k] - slant * leaves->across[2]) * centres->scale;
    }
    if (are_shoots)
        turn_toward_eye(leaves, centres->scale, along, across);
    V_UNROLL for (int k = 0; k < 2; k++) {
        // The picture stays within an ellipse a little larger than the card's own.
        vf reach =
            v_min(1.15f * v_sqrt(along[k] * along[k] + across[k] * across[k]), v_abs(along[k]) + v_abs(across[k]));
        halves[k] = v_select(leaves->is_card, reach, halves[k]);
    }
    vf area = along[0] * across[1] - along[1] * across[0];
    vi has_area = v_abs(area) > 1e-3f;
    vf per_area = 1 / v_select(has_area, area, v_all(1));
    v_store(b->to_card[0], across[1] * per_area);
    v_store(b->to_card[1], -across[0] * per_area);
    v_store(b->to_card[2], -along[1] * per_area);
    v_store(b->to_card[3], along[0] * per_area);
    v_store(b->slopes[0], nearer * leaves->along[2]);
    v_store(b->slopes[1], nearer * leaves->across[2]);
    v_store(b->texels, v_min(1.7f * v_sqrt(v_abs(area)), v_all(1e4f)));
    v_store(b->x, centres->spot[0]);
    v_store(b->y, centres->spot[1]);
    return has_area;
}

V_INLINE void store_words(const pose *p, const posed_plant *plant, const leaf_frame *frame, const leaf_vector *leaves,
                          bool has_cards, leaf_batch *b) {
    vf to_eye[3];
    EACH(k) to_eye[k] = p->view->camera.parallel ? v_all(k == 2 ? -1 : 0) : -leaves->at[k];
    vi_store(b->colour, colour_leaves(plant, leaves));
    vi_store(b->normal, turn_normals(plant, frame, leaves, has_cards ? to_eye : NULL));
}

// Whether cards may reach the tile, however they turn.
V_INLINE bool may_reach_tile(const pose *p, const projected *centres, vi exists, float reach) {
    vi box[4];
    vf half = reach * centres->scale;
    return v_any(exists & find_boxes(p, centres, (vf[]){half, half}, box));
}

V_INLINE int draw_leaves(const pose *p, const posed_plant *plant, const trn_clump *clump, int bone, bool has_cards) {
    const thinning *thin = &plant->thin;
    const float reach = most_leaf_reach(plant) * p->stretch;
    const int rows = (int)trn_minf(thin->speck * plant->scale * 1.15f, 3) + 1;
    leaf_frame frame;
    leaf_vector leaves;
    leaf_batch b;
    int work = 0;
    find_leaf_frame(plant, bone, &frame);
    for (int first = clump->first_leaf; has_more_leaves(plant, clump, first); first += LANES) {
        place_leaves(plant, &frame, clump, first, &leaves);
        projected centres = project(p, &leaves);
        if (has_cards) {
            if (!may_reach_tile(p, &centres, leaves.exists, reach + 3 / plant->scale))
                continue;
            spread_cards(plant, &frame, &leaves);
            centres = project(p, &leaves);
        }
        vf half = v_min(0.5f * thin->speck * leaves.size * centres.scale, v_all(0.5f * (float)rows));
        vf halves[2] = {half, half};
        vi box[4], cards = vi_all(0);
        if (has_cards)
            cards = leaves.is_card & project_cards(p, plant->layout->has_shoots, &leaves, &centres, halves, &b);
        vi shows = leaves.exists & find_boxes(p, &centres, halves, box);
        if (thin->are_twigs)
            keep_to_checkerboard(plant->prop->seed >> 3, ~leaves.is_card, box);
        vi specks = small_boxes_may_show(p->occlusion, shows & ~leaves.is_card, box[0], box[1], centres.nearness);
        cards &= shows;
        if (!v_any(specks | cards))
            continue;
        V_UNROLL for (int k = 0; k < 4; k++) vi_store(b.box[k], box[k]);
        v_store(b.nearness, centres.nearness);
        if (!p->view->is_shadow)
            store_words(p, plant, &frame, &leaves, has_cards, &b);
        // Cards come before specks in a clump, however many leaves a vector holds.
        if (has_cards)
            work += fill_cards(p, plant, &leaves, &b, v_bits(cards));
        fill_specks(p, &b, v_bits(specks), rows);
        work += __builtin_popcount(v_bits(specks));
    }
    return work;
}

int trn_draw_leaves(const pose *p, const posed_plant *plant, const trn_clump *clump, int bone) {
    return plant->thin.cards > 0 ? draw_leaves(p, plant, clump, bone, true) : draw_leaves(p, plant, clump, bone, false);
}
