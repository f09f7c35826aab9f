// The loops over cells that make the surround.
#include "render/surround/synthesis.h"
#include "render/shading/samples.h"

// In widths of the map: how far the relief at its edge carries on.
static const float EDGE_REACH = 0.4f;
// Near the map the noise is lowered by this share of its range, so that the map's own peaks stand out.
static const float NEAR_LOWERING = 0.12f;
// The greatest mean gradient from the map's edge up to the surround's summits.
static const float STEEPEST_RISE = 0.12f;
// In widths of the map: the mean width of the mirrored strip, the most that it has, and that of its border.
static const float MEAN_STRIP = 0.095f, WIDEST_STRIP = 0.15f, STRIP_BORDER = 0.03f;
// A patch counts much less where its own broad height is off by this share of the map's relief.
static const float HEIGHT_TOLERANCE = 0.06f;
// A patch ends where its bilinear share has fallen to this.
static const float LEAST_SHARE = 0.1f;

V_INLINE vf interpolate(const float *plane, const texel_spot *spot) {
    vf texels[4];
    gather_texels(plane, spot, texels);
    return blend_texels(spot, texels);
}

// Places are metres from the map's centre. `width` is that of the cells that are wanted.
V_INLINE void find_on_map(const trn_ring_work *work, const mip_tables *mips, const vf place[2], float width,
                          texel_spot *spot) {
    const trn_heightfield *scene = work->scene;
    find_texels(mips, (place[0] + work->land->centre[0]) * (1 / scene->cell_x),
                (place[1] + work->land->centre[1]) * (1 / scene->cell_y),
                v_all(width / trn_maxf(scene->cell_x, scene->cell_y)), spot);
}

V_INLINE void find_in_exemplar(const trn_ring_work *work, const vf place[2], texel_spot *spot) {
    const trn_exemplar *exemplar = work->exemplar;
    find_plane_texels(place[0] * (1 / work->land->cell) + 0.5f * (float)(exemplar->width - 1),
                      place[1] * (1 / work->land->cell) + 0.5f * (float)(exemplar->rows - 1), exemplar->width,
                      exemplar->rows, vi_all(0), spot);
}

V_INLINE vf read_exemplar(const trn_ring_work *work, const float *plane, const vf place[2]) {
    texel_spot spot;
    find_in_exemplar(work, place, &spot);
    return interpolate(plane, &spot);
}

static void sample_map(const trn_heightfield *scene, const trn_surround *land, const trn_exemplar *exemplar,
                       int32_t y) {
    const trn_ring_work work = {scene, land, exemplar};
    mip_tables mips;
    fill_mip_tables(scene->mips, &mips);
    for (int32_t x = 0, at = y * exemplar->width; x < exemplar->width; x += LANES, at += LANES) {
        vf place[2] = {(v_to_float(vi_ramp() + x) - 0.5f * (float)(exemplar->width - 1)) * land->cell,
                       v_all(((float)y - 0.5f * (float)(exemplar->rows - 1)) * land->cell)};
        vf texels[4];
        texel_spot spot;
        find_on_map(&work, &mips, place, land->cell, &spot);
        vf height = interpolate(scene->heights, &spot);
        v_store_some(exemplar->smooth + at, height, exemplar->width - x);
        // Voids lie as low as can be, and are grey.
        vi colour = vi_gather(scene->colours, vi_load(spot.upper));
        vi is_grey = (colour & 255) == (colour >> 16 & 255);
        vi is_void = (height == scene->lowest) & is_grey & -(scene->lowest < scene->highest);
        gather_texels(scene->normals, &spot, texels);
        v_store_some(exemplar->unwanted + at, v_select(is_void, v_all(1), blend_field(&spot, texels, 20, 4)),
                     exemplar->width - x);
    }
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
    return read_exemplar(work, plane, (vf[]){place[0] * to_edge, place[1] * to_edge});
}

V_INLINE vf distance_beyond_map(const trn_surround *land, const vf place[2]) {
    vf east = v_positive(v_abs(place[0]) - land->centre[0]), south = v_positive(v_abs(place[1]) - land->centre[1]);
    return v_sqrt(east * east + south * south);
}

// The metres to which the mirrored strip may reach. Open sea mirrors no coast.
V_INLINE vf widest_strip(const trn_ring_work *work, const vf place[2]) {
    vf widest = v_all(WIDEST_STRIP * trn_heightfield_extent(work->scene));
    if (isinf(work->scene->sea))
        return widest;
    return widest * v_smoothstep(0.4f, 0.9f, read_edge_toward(work, work->exemplar->land, place));
}

// The map's smooth heights, mirrored in the strip and drawn out beyond it.
V_INLINE vf carried_relief(const trn_ring_work *work, const vf place[2]) {
    vf widest = widest_strip(work, place), mirrored[2];
    for (int k = 0; k < 2; k++) {
        const float half = work->land->centre[k];
        vf edge = v_clamp(place[k], -half, half);
        mirrored[k] = edge - v_min(v_max(place[k] - edge, -widest), widest);
    }
    return read_exemplar(work, work->exemplar->smooth, mirrored);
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
        vf place[2] = {(v_to_float(vi_ramp() + column) - middle) * cell, v_all(((float)row - middle) * cell)};
        vf bent[2] = {v_load(warped->x + i) + (float)warped->anchor_x, v_load(warped->y + i) + (float)warped->anchor_y};
        vf beyond = distance_beyond_map(land, place), own = v_smoothstep(0.15f * reach, 1.15f * reach, beyond);
        vf height = new_relief(work, bent, beyond, v_load(noise + i));
        if (v_any(own < 1)) {
            vf carried = carried_relief(work, (vf[]){v_mix(place[0], bent[0], own), v_mix(place[1], bent[1], own)});
            height = v_select(own < 1, v_mix(carried, height, own), height);
        }
        v_store(work->broad + (int64_t)row * (land->side / 2) + column, height);
    }
}

// What a place takes from the map.
typedef struct {
    vf smooth, detail; // the two parts of its height
    vf unwanted;
    vi patch, source; // the second is a cell of the exemplar
} borrowed;

static void borrow(const trn_ring_work *work, const mip_tables *mips, vi patch, const vf place[2], borrowed *own) {
    const trn_surround *land = work->land;
    int32_t indices[LANES];
    vf moved[2], cosine, sine;
    vi_store(indices, patch * (int32_t)(sizeof *land->patches / sizeof(float)));
    v_gather_pairs(&land->patches->east, indices, &moved[0], &moved[1]);
    v_gather_pairs(&land->patches->cosine, indices, &cosine, &sine);
    moved[0] += cosine * place[0] - sine * place[1];
    moved[1] += sine * place[0] + cosine * place[1];
    for (int k = 0; k < 2; k++)
        moved[k] = 2 * v_clamp(moved[k], -land->centre[k], land->centre[k]) - moved[k];

    texel_spot spot;
    find_in_exemplar(work, moved, &spot);
    own->patch = patch;
    own->source = vi_load(spot.upper);
    own->smooth = interpolate(work->exemplar->smooth, &spot);
    own->unwanted = v_gather(work->exemplar->unwanted, own->source);
    find_on_map(work, mips, moved, trn_ring_cell(land, work->ring) / (float)work->grid.enlargement, &spot);
    vf gain = v_gather(&land->patches->gain, vi_load(indices));
    own->detail = gain * (interpolate(work->scene->heights, &spot) - own->smooth);
}

V_INLINE void take_look(vi is_taken, const borrowed *from, borrowed *to) {
    to->patch = vi_select(is_taken, from->patch, to->patch);
    to->source = vi_select(is_taken, from->source, to->source);
}

// The mean detail of the four patches around each cell, with the look of the one that counts most.
V_INLINE void mix_patches(const trn_ring_work *work, const mip_tables *mips, vi x, int32_t y, const vf place[2],
                          vf broad, borrowed *mixed) {
    const trn_patch_grid *grid = &work->grid;
    const float per_tolerance = 1 / (HEIGHT_TOLERANCE * (work->scene->highest - work->scene->lowest) + 1e-6f);
    vf across = (v_to_float(x & (grid->spacing - 1)) + 0.5f) / (float)grid->spacing;
    float down = ((float)(y % grid->spacing) + 0.5f) / (float)grid->spacing;
    vi first = grid->first + y / grid->spacing * grid->per_row + (x >> __builtin_ctz((unsigned)grid->spacing));
    vf total = v_all(1e-30f), most = v_all(0);
    for (int k = 0; k < 4; k++) {
        int right = k % 2, below = k / 2;
        vf share = v_positive((right ? across : 1 - across) * (below ? down : 1 - down) - LEAST_SHARE);
        if (!v_any(share > 0))
            continue;
        borrowed own;
        borrow(work, mips, first + below * grid->per_row + right, place, &own);
        vf misfit = v_min(v_abs(own.smooth - broad) * per_tolerance, v_all(6)) + 12 * own.unwanted;
        // The square keeps the blend narrow, since a mean of patches has less relief than any of them.
        vf weight = share * share / (1 + misfit * misfit);
        take_look(weight > most, &own, mixed);
        mixed->detail += weight * own.detail;
        most = v_max(weight, most);
        total += weight;
    }
    mixed->detail /= total;
}

// 1 on the map, and falling to 0 where its mirror image ends. That is sooner where it would show water or a town.
V_INLINE vf mirrored_share(const trn_ring_work *work, const vf place[2], vf unwanted) {
    const float extent = trn_heightfield_extent(work->scene), per_metre = 1 / (MEAN_STRIP * extent);
    const float border = STRIP_BORDER * extent, least = work->scene->rim + 2 * work->land->cell;
    vf beyond = distance_beyond_map(work->land, place);
    vf noise = v_value_noise(place[0] * per_metre + 50, place[1] * per_metre + 50, 1) +
               0.35f * v_value_noise(3.1f * per_metre * place[0] + 50, 3.1f * per_metre * place[1] + 50, 2);
    vf width = v_min(MEAN_STRIP * extent * (0.35f + noise), widest_strip(work, place));
    vf share = v_smoothstep(border / 2, -border / 2, beyond - width) * v_smoothstep(0.25f, 0.05f, unwanted);
    return v_max(share, v_smoothstep(least + border / 2, least - border / 2, beyond));
}

// At its sides a ring turns into the next, and the last one into the plain.
V_INLINE vf meet_outer_ring(const trn_ring_work *work, vi x, int32_t y, vf height) {
    const trn_surround *land = work->land;
    const float middle = 0.5f * (float)(land->side - 1);
    bool is_last = work->ring == land->count - 1;
    float margin = is_last ? 0.5f * middle : (float)trn_ring_margin(land);
    vf east = v_to_float(x) - middle, south = v_all((float)y - middle), outer = v_all(work->scene->base);
    vf share = v_smoothstep(middle - margin, middle - 1, v_max(v_abs(east), v_abs(south)));
    if (!is_last && v_any(share > 0)) {
        texel_spot spot;
        find_plane_texels(0.5f * east + middle, 0.5f * south + middle, land->side, land->side,
                          vi_all((int32_t)trn_ring_start(land, work->ring + 1)), &spot);
        outer = interpolate(land->heights, &spot);
    }
    return v_select(share > 0, v_mix(height, outer, share), height);
}

static void blend_patches(const trn_ring_work *work, int32_t y) {
    const trn_surround *land = work->land;
    const trn_rect hole = work->hole;
    const float cell = trn_ring_cell(land, work->ring), middle = 0.5f * (float)(land->side - 1);
    mip_tables mips;
    fill_mip_tables(work->scene->mips, &mips);
    for (int32_t x = 0; x < land->side; x += LANES) {
        // Whole vectors of the widest kind are left out, so that every machine leaves out the same.
        int32_t first = x - x % TRN_MAX_LANES;
        if (y >= hole.y && y < hole.y + hole.h && first >= hole.x && first + TRN_MAX_LANES <= hole.x + hole.w)
            continue;
        vi columns = vi_ramp() + x;
        vf place[2] = {(v_to_float(columns) - middle) * cell, v_all(((float)y - middle) * cell)}, mirrored = v_all(0);
        texel_spot spot;
        find_plane_texels(0.5f * v_to_float(columns) - 0.25f, v_all(0.5f * (float)y - 0.25f), land->side / 2,
                          land->side / 2, vi_all(0), &spot);
        vf broad = interpolate(work->broad, &spot);
        borrowed own = {0}, mirror;
        if (work->ring == 0) {
            borrow(work, &mips, vi_all(0), place, &mirror);
            mirrored = mirrored_share(work, place, mirror.unwanted);
        }
        if (v_any(mirrored < 1))
            mix_patches(work, &mips, columns, y, place, broad, &own);
        if (work->ring == 0) {
            own.detail = v_select(mirrored < 1, v_mix(own.detail, mirror.detail, mirrored), mirror.detail);
            take_look(mirrored > 0.5f, &mirror, &own);
        }
        const int64_t in_ring = (int64_t)y * land->side + x, at = trn_ring_start(land, work->ring) + in_ring;
        vf height = meet_outer_ring(work, columns, y, broad + own.detail);
        v_store(land->heights + at, v_clamp(height, work->scene->base, work->scene->highest));
        vi_store(land->looks + at, own.patch | (int32_t)0xff000000);
        if (land->woods) {
            vi_store(land->woods + at, vi_gather(work->exemplar->woods, own.source));
            vi_store(work->sources + in_ring, own.source);
        }
    }
}

// `y` lies in the middle half of the ring, and clear of the inner ring's margin.
static void copy_inner_ring(const trn_surround *land, int ring, int32_t y) {
    const int32_t quarter = land->side / 4, inset = trn_ring_margin(land) / 2, end = 3 * quarter - inset;
    for (int32_t x = quarter + inset; x < end; x += LANES) {
        int64_t to = trn_ring_start(land, ring) + (int64_t)y * land->side + x;
        int64_t from = trn_ring_start(land, ring - 1) + 2 * ((int64_t)(y - quarter) * land->side + x - quarter);
        vf t[4];
        v_load_pairs(land->heights + from, &t[0], &t[1]);
        v_load_pairs(land->heights + from + land->side, &t[2], &t[3]);
        v_store_some(land->heights + to, 0.25f * ((t[0] + t[1]) + (t[2] + t[3])), end - x);
        uint32_t *words[] = {land->looks, land->woods};
        for (int i = 0; i < TRN_COUNT(words) && words[i]; i++) {
            v_load_pairs((const float *)words[i] + from, &t[0], &t[1]);
            v_store_some((float *)words[i] + to, t[0], end - x);
        }
    }
}

TRN_DEFINE_KERNELS(trn_surround_kernels) = {sample_map, shape, blend_patches, copy_inner_ring};
