// The loops over cells that make the surround.
#include "render/surround/synthesis.h"
#include "render/shading/samples.h"

// In widths of the map: how far the relief at its edge carries on.
static const float EDGE_REACH = 0.4f;
// Near the map the noise is lowered by this share of its range, so that the map's own peaks stand out.
static const float NEAR_LOWERING = 0.12f;
// The greatest mean gradient from the map's edge up to the surround's summits.
static const float STEEPEST_RISE = 0.12f;
// A patch counts half where its own broad height is off by this share of the map's relief.
static const float HEIGHT_TOLERANCE = 0.05f;

// A patch ends where its bilinear share has fallen to this.
static const float LEAST_SHARE = 0.1f;

// The sky's share is the fourth channel of a colour.
typedef struct {
    vf height, channels[4];
} blend;

V_INLINE vi pack_channels(const vf channels[4]) {
    vu word = {0};
    V_UNROLL for (int k = 0; k < 4; k++) word |= (vu)v_to_int(255 * v_clamp(channels[k], 0, 1) + 0.5f) << 8 * k;
    return (vi)word;
}

V_INLINE vf interpolate(const float *plane, const texel_spot *spot) {
    vf texels[4];
    gather_texels(plane, spot, texels);
    return blend_texels(spot, texels);
}

V_INLINE void interpolate_colour(const uint32_t *plane, const texel_spot *spot, vf channels[4]) {
    vf texels[4];
    gather_texels(plane, spot, texels);
    V_UNROLL for (int k = 0; k < 4; k++) channels[k] = blend_field(spot, texels, 8 * k, 8);
}

static void sample_map(const trn_heightfield *scene, const trn_surround *land, const trn_exemplar *exemplar,
                       int32_t y) {
    const trn_exemplar_level *level = &exemplar->levels[0];
    const float south = land->centre[1] + ((float)y - 0.5f * (float)(level->rows - 1)) * land->cell;
    mip_tables mips;
    fill_mip_tables(scene->mips, &mips);
    for (int32_t x = 0, at = y * level->width; x < level->width; x += LANES, at += LANES) {
        int32_t left = level->width - x;
        vf east = land->centre[0] + (v_to_float(vi_ramp() + x) - 0.5f * (float)(level->width - 1)) * land->cell;
        vf channels[4], texels[4];
        texel_spot spot;
        find_texels(&mips, east / scene->cell_x, v_all(south / scene->cell_y),
                    v_all(land->cell / trn_maxf(scene->cell_x, scene->cell_y)), &spot);
        vf height = interpolate(scene->heights, &spot);
        v_store_some(level->detail + at, height, left);
        interpolate_colour(scene->colours, &spot, channels);
        v_store_some((float *)exemplar->bare_colours + at, (vf)pack_channels(channels), left);
        gather_texels(scene->normals, &spot, texels);
        // Voids lie as low as can be, and are grey.
        vi is_void = (height == scene->lowest) & (channels[0] == channels[2]) & -(scene->lowest < scene->highest);
        v_store_some(exemplar->unwanted + at, v_select(is_void, v_all(1), blend_field(&spot, texels, 20, 4)), left);
        v_store_some((float *)exemplar->kinds + at, (vf)vi_gather(scene->kinds, vi_load(spot.upper)), left);
        if (scene->textured)
            v_store_some((float *)exemplar->textured + at, (vf)vi_gather(scene->textured, vi_load(spot.upper)), left);
    }
}

// At a position in metres from the map's centre.
V_INLINE vf read_exemplar(const trn_ring_work *work, const float *plane, vf east, vf south) {
    const trn_exemplar_level *level = &work->exemplar->levels[0];
    texel_spot spot;
    find_plane_texels(east * (1 / work->land->cell) + 0.5f * (float)(level->width - 1),
                      south * (1 / work->land->cell) + 0.5f * (float)(level->rows - 1), level->width, level->rows,
                      vi_all(0), &spot);
    return interpolate(plane, &spot);
}

V_INLINE vf height_of_noise(const trn_broad_relief *relief, vf noise) {
    vf steps = v_clamp((noise - relief->least_noise) * relief->steps_per_noise, 0, TRN_RELIEF_STEPS);
    vf low, high;
    int32_t whole[LANES];
    vi_store(whole, v_to_int(steps));
    v_gather_pairs(relief->heights, whole, &low, &high);
    return v_mix(low, high, steps - v_to_float(v_to_int(steps)));
}

// Where the line from the map's centre to a place crosses its edge.
V_INLINE vf read_edge_toward(const trn_ring_work *work, const float *plane, const vf place[2]) {
    const float *half = work->land->centre, cell = work->land->cell;
    vf outward = v_max(v_abs(place[0]) * (1 / (half[0] + cell)), v_abs(place[1]) * (1 / (half[1] + cell)));
    vf to_edge = 1 / v_max(outward, v_all(1));
    return read_exemplar(work, plane, place[0] * to_edge, place[1] * to_edge);
}

// The new relief at a place that lies `beyond` metres off the map. In each direction lies what the map has at its edge
// there: land, open sea, or a coast with islands. It rises above the edge's level only gradually.
V_INLINE vf new_relief(const trn_ring_work *work, const vf place[2], vf beyond, vf noise) {
    const trn_heightfield *scene = work->scene;
    const float reach = EDGE_REACH * trn_heightfield_extent(scene);
    const float lowering = NEAR_LOWERING * TRN_RELIEF_STEPS / work->relief->steps_per_noise;
    const float climb = trn_maxf((scene->highest - trn_maxf(scene->lowest, scene->sea)) / STEEPEST_RISE, reach);
    vf height = height_of_noise(work->relief, noise - lowering * v_smoothstep(6 * reach, reach, beyond));
    if (!isinf(scene->sea)) {
        vf land = read_edge_toward(work, work->exemplar->land, place);
        height = v_mix(v_all(scene->base), height, v_smoothstep(0.1f, 0.7f, land * (1 + 0.9f * (1 - land) * noise)));
    }
    vf level = read_edge_toward(work, work->exemplar->level, place);
    return v_min(height, v_mix(level, height, v_smoothstep(0, climb, beyond)));
}

static void shape(const trn_ring_work *work, int32_t x, int32_t y, const float *noise, const trn_patch *warped) {
    const trn_surround *land = work->land;
    const trn_heightfield *scene = work->scene;
    const float cell = 2 * trn_ring_cell(land, work->ring), middle = 0.25f * (float)land->side - 0.5f;
    const float reach = EDGE_REACH * trn_heightfield_extent(scene);
    for (int32_t i = 0; i < TRN_PATCH; i += LANES) {
        int32_t column = x + i % TRN_PATCH_W, row = y + i / TRN_PATCH_W;
        vf east = (v_to_float(vi_ramp() + column) - middle) * cell, south = v_all(((float)row - middle) * cell);
        vf bent[2] = {v_load(warped->x + i) + (float)warped->anchor_x, v_load(warped->y + i) + (float)warped->anchor_y};
        vf beyond_x = v_positive(v_abs(east) - land->centre[0]), beyond_y = v_positive(v_abs(south) - land->centre[1]);
        vf beyond = v_sqrt(beyond_x * beyond_x + beyond_y * beyond_y), own = v_smoothstep(0, reach, beyond);
        vf height = new_relief(work, bent, beyond, v_load(noise + i));
        if (v_any(own < 1)) {
            vf edge = read_exemplar(work, work->exemplar->levels[0].smooth, v_mix(east, bent[0], own),
                                    v_mix(south, bent[1], own));
            height = v_select(own < 1, v_mix(edge, height, own), height);
        }
        v_store(work->broad + (int64_t)row * (land->side / 2) + column, height);
    }
}

// Mirrors a column or row that lies a little outside `count` of them.
V_INLINE vf reflect(vf index, int32_t count) {
    float last = (float)(count - 1);
    return v_positive(last - v_abs(last - v_abs(index)));
}

// Adds one patch to the sums, and returns its weight. `offset` is in cells from its middle.
V_INLINE vf add_patch(const trn_ring_work *work, vi number, const vf offset[2], vf broad, vf weight, blend *sums,
                      vi *source) {
    const trn_exemplar_level *level = &work->exemplar->levels[work->level];
    const float scale = 1 / (float)(1 << work->level);
    const float per_tolerance = 1 / (HEIGHT_TOLERANCE * (work->scene->highest - work->scene->lowest) + 1e-6f);
    int32_t indices[LANES];
    vf column, row, cosine, sine;
    vi_store(indices, number * (int32_t)(sizeof *work->patches / sizeof(float)));
    v_gather_pairs(&work->patches->column, indices, &column, &row);
    v_gather_pairs(&work->patches->cosine, indices, &cosine, &sine);
    column = reflect(column * scale + cosine * offset[0] - sine * offset[1], level->width);
    row = reflect(row * scale + sine * offset[0] + cosine * offset[1], level->rows);
    texel_spot spot;
    find_plane_texels(column, row, level->width, level->rows, vi_all(0), &spot);
    vi x = v_to_int(column + 0.5f), y = v_to_int(row + 0.5f), nearest = y * level->width + x;
    vi colour = vi_gather(level->colours, nearest);
    vf misfit = (interpolate(level->smooth, &spot) - broad) * per_tolerance;
    // The square keeps the blend narrow, since a mean of patches has less contrast than any of them.
    weight = weight * weight / (1 + misfit * misfit);
    sums->height += weight * v_gather(&work->patches->gain, vi_load(indices)) * interpolate(level->detail, &spot);
    V_UNROLL for (int k = 0; k < 4; k++) sums->channels[k] += weight * byte_of(colour, k);
    *source = (y * work->exemplar->levels[0].width + x) << work->level;
    return weight;
}

// The four patches around each cell. Returns the exemplar's cell under the one that counts most.
V_INLINE vi mix_patches(const trn_ring_work *work, vi x, int32_t y, vf broad, blend *mixed) {
    const int32_t spacing = work->spacing, per_row = work->land->side / spacing + 1;
    vf across = (v_to_float(x & (spacing - 1)) + 0.5f) / (float)spacing;
    float down = ((float)(y % spacing) + 0.5f) / (float)spacing;
    vi first = y / spacing * per_row + (x >> __builtin_ctz((unsigned)spacing)), chief = {0}, source;
    vf total = v_all(0), most = v_all(0);
    *mixed = (blend){0};
    for (int k = 0; k < 4; k++) {
        int right = k % 2, below = k / 2;
        vf offset[2] = {(across - (float)right) * (float)spacing, v_all((down - (float)below) * (float)spacing)};
        vf share = v_positive((right ? across : 1 - across) * (below ? down : 1 - down) - LEAST_SHARE);
        if (!v_any(share > 0))
            continue;
        vf weight = add_patch(work, first + below * per_row + right, offset, broad, share, mixed, &source);
        chief = vi_select(weight > most, source, chief);
        most = v_max(weight, most);
        total += weight;
    }
    mixed->height = broad + mixed->height / total;
    V_UNROLL for (int k = 0; k < 4; k++) mixed->channels[k] /= total;
    return chief;
}

// At its sides a ring turns into the next, and the last one into the plain.
V_INLINE void meet_outer_ring(const trn_ring_work *work, vi x, int32_t y, blend *own) {
    const trn_surround *land = work->land;
    const float middle = 0.5f * (float)(land->side - 1);
    bool is_last = work->ring == land->count - 1;
    float margin = is_last ? 0.5f * middle : (float)trn_ring_margin(land);
    vf east = v_to_float(x) - middle, south = v_all((float)y - middle);
    vf share = v_smoothstep(middle - margin, middle - 1, v_max(v_abs(east), v_abs(south)));
    blend outer = {v_all(work->scene->base), {[3] = v_all(1)}};
    if (!v_any(share > 0))
        return;
    EACH(k) outer.channels[k] = v_all(sqrtf(land->plain[k]));
    if (!is_last) {
        texel_spot spot;
        find_plane_texels(0.5f * east + middle, 0.5f * south + middle, land->side, land->side,
                          vi_all((int32_t)trn_ring_start(land, work->ring + 1)), &spot);
        outer.height = interpolate(land->heights, &spot);
        interpolate_colour(land->colours, &spot, outer.channels);
    }
    own->height = v_select(share > 0, v_mix(own->height, outer.height, share), own->height);
    V_UNROLL for (int k = 0; k < 4; k++) own->channels[k] = v_mix(own->channels[k], outer.channels[k], share);
}

static void blend_patches(const trn_ring_work *work, int32_t y) {
    const trn_surround *land = work->land;
    const trn_exemplar *exemplar = work->exemplar;
    const trn_rect hole = work->hole;
    for (int32_t x = 0; x < land->side; x += LANES) {
        // Whole vectors of the widest kind are left out, so that every machine leaves out the same.
        int32_t first = x - x % TRN_MAX_LANES;
        if (y >= hole.y && y < hole.y + hole.h && first >= hole.x && first + TRN_MAX_LANES <= hole.x + hole.w)
            continue;
        int64_t in_ring = (int64_t)y * land->side + x, at = trn_ring_start(land, work->ring) + in_ring;
        blend own;
        texel_spot spot;
        find_plane_texels(0.5f * v_to_float(vi_ramp() + x) - 0.25f, v_all(0.5f * (float)y - 0.25f), land->side / 2,
                          land->side / 2, vi_all(0), &spot);
        vi source = mix_patches(work, vi_ramp() + x, y, interpolate(work->broad, &spot), &own);
        meet_outer_ring(work, vi_ramp() + x, y, &own);
        v_store(land->heights + at, v_clamp(own.height, work->scene->base, work->scene->highest));
        vi_store(land->colours + at, pack_channels(own.channels));
        vi_store(land->kinds + at, vi_gather(exemplar->kinds, source));
        vi_store(land->normals + at, v_to_int(15 * v_gather(exemplar->canopy, source) + 0.5f) << 20);
        if (land->textured)
            vi_store(land->textured + at, vi_gather(exemplar->textured, source));
        vi_store(work->sources + in_ring, source);
    }
}

// `y` lies in the middle half of the ring, and clear of the inner ring's margin.
static void copy_inner_ring(const trn_surround *land, int ring, int32_t y) {
    const int32_t quarter = land->side / 4, inset = trn_ring_margin(land) / 2, end = 3 * quarter - inset;
    for (int32_t x = quarter + inset; x < end; x += LANES) {
        int64_t to = trn_ring_start(land, ring) + (int64_t)y * land->side + x;
        int64_t from = trn_ring_start(land, ring - 1) + 2 * ((int64_t)(y - quarter) * land->side + x - quarter);
        vf t[4], channels[4];
        v_load_pairs(land->heights + from, &t[0], &t[1]);
        v_load_pairs(land->heights + from + land->side, &t[2], &t[3]);
        v_store_some(land->heights + to, 0.25f * ((t[0] + t[1]) + (t[2] + t[3])), end - x);
        v_load_pairs((const float *)land->colours + from, &t[0], &t[1]);
        v_load_pairs((const float *)land->colours + from + land->side, &t[2], &t[3]);
        texel_spot between = {.across = v_all(0.5f), .down = v_all(0.5f)};
        V_UNROLL for (int k = 0; k < 4; k++) channels[k] = blend_field(&between, t, 8 * k, 8);
        v_store_some((float *)land->colours + to, (vf)pack_channels(channels), end - x);
        uint32_t *shares[] = {land->kinds, land->normals, land->textured};
        for (int i = 0; i < TRN_COUNT(shares) && shares[i]; i++) {
            v_load_pairs((const float *)shares[i] + from, &t[0], &t[1]);
            v_store_some((float *)shares[i] + to, t[0], end - x);
        }
    }
}

static void find_normals(const trn_surround *land, int ring, int32_t y) {
    const int32_t side = land->side;
    const float per_metre = 0.5f / trn_ring_cell(land, ring);
    const int64_t start = trn_ring_start(land, ring) + (int64_t)y * side;
    const float *row = land->heights + start, *above = y > 0 ? row - side : row,
                *below = y < side - 1 ? row + side : row;
    for (int32_t x = 0; x < side; x += LANES) {
        vi columns = vi_ramp() + x;
        vf west = x > 0 ? v_load(row + x - 1) : v_gather(row, columns + (columns > 0));
        vf east = (v_select(columns < side - 1, v_load(row + x + 1), v_load(row + x)) - west) * per_metre;
        vf south = (v_load(below + x) - v_load(above + x)) * per_metre;
        vf half = 511.5f / v_sqrt(1 + east * east + south * south);
        vi normal = v_to_int(512 - east * half) | v_to_int(512 - south * half) << 10;
        vi_store(land->normals + start + x, vi_load(land->normals + start + x) | normal | (int32_t)0xff000000);
    }
}

TRN_DEFINE_KERNELS(trn_surround_kernels) = {sample_map, shape, blend_patches, copy_inner_ring, find_normals};
