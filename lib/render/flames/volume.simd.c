// Sweeps a tile from the eye outward through the slices of all classes of blobs, in the order of their depths. Slices
// face the camera. Each covers only the pixels of the blobs that it cuts, with nodes as far apart as its eddies allow.
#include "render/flames/layers.h"

enum { SLICES_BETWEEN_CHECKS = 12, LARGEST_STRIDE = 16 };

// By quality, the least number of nodes across the size of a class, unless it has fewer pixels.
static const float FLAME_NODES[] = {13, 19, 45}, SMOKE_NODES[] = {8, 12, 26};

// The part of a tile's list that is of one class. Blobs before `first` lie wholly before the slice.
typedef struct {
    const int32_t *first, *end;
    int32_t class, slice;
} sweep;

typedef struct {
    layers tile;
    slice slice;
} scratch_space;

// The pixels of the tile in which a slice may cut a blob.
static trn_rect cut_pixels(const slice *own, const trn_blob *blob, trn_rect tile) {
    const trn_camera *camera = &own->flames->camera;
    const float corner[2] = {camera->centre_x - (float)tile.x, camera->centre_y - (float)tile.y};
    const float sides[2] = {(float)tile.w, (float)tile.h}, *foot = blob->ends[0], *tip = blob->ends[1];
    float before = own->depth - foot[2], length = tip[2] - foot[2], shares[2] = {0, 1};
    float gap = trn_maxf(trn_maxf(trn_minf(length, 0) - before, before - trn_maxf(length, 0)), 0);
    float reach = sqrtf(trn_maxf(blob->reach * blob->reach - gap * gap, 0));
    float scale = 1 / trn_pixel_metres(camera, own->depth);
    int64_t from[2], to[2];
    for (int k = 0; k < 2 && fabsf(length) > blob->reach; k++)
        shares[k] = trn_minf(trn_maxf((before + (k ? blob->reach : -blob->reach)) / length, 0), 1);
    for (int k = 0; k < 2; k++) {
        float one = foot[k] + shares[0] * (tip[k] - foot[k]), other = foot[k] + shares[1] * (tip[k] - foot[k]);
        from[k] = (int64_t)trn_minf(trn_maxf(corner[k] + (trn_minf(one, other) - reach) * scale, 0), sides[k]);
        to[k] = (int64_t)trn_minf(trn_maxf(corner[k] + (trn_maxf(one, other) + reach) * scale + 1, 0), sides[k]);
    }
    return trn_rect_between(from[0], from[1], to[0], to[1]);
}

// A bit for each block of the tile in which something at that depth could show, row by row.
static uint64_t open_blocks(const layers *tile, float depth) {
    uint64_t open = 0;
    for (int i = 0; i < BLOCKS * BLOCKS; i += LANES)
        open |= (uint64_t)v_bits(v_load(tile->farthest + i) > depth) << i;
    return open;
}

// The part of some pixels that bounds those in open blocks.
static trn_rect open_part(trn_rect pixels, uint64_t open) {
    const uint64_t first_column = 0x0101010101010101U;
    uint64_t left = (uint64_t)pixels.x / BLOCK_W, right = (uint64_t)(pixels.x + pixels.w - 1) / BLOCK_W;
    uint64_t top = (uint64_t)pixels.y / BLOCK_H, bottom = (uint64_t)(pixels.y + pixels.h - 1) / BLOCK_H;
    open &= ((2U << right) - (1U << left)) * first_column;
    open &= UINT64_MAX << BLOCKS * top & UINT64_MAX >> BLOCKS * (BLOCKS - 1 - bottom);
    if (open == 0)
        return (trn_rect){0};
    uint64_t columns = open;
    for (int shift = 32; shift >= BLOCKS; shift /= 2)
        columns |= columns >> shift;
    columns &= (1U << BLOCKS) - 1;
    int64_t first_row = __builtin_ctzll(open) / BLOCKS, last_row = (63 - __builtin_clzll(open)) / BLOCKS;
    int64_t first = __builtin_ctzll(columns), last = 63 - __builtin_clzll(columns);
    return trn_rect_overlap(
        pixels, trn_rect_between(first * BLOCK_W, first_row * BLOCK_H, (last + 1) * BLOCK_W, (last_row + 1) * BLOCK_H));
}

// Lists the blobs that the sweep's slice cuts where they could show, and returns the pixels that they cover.
static trn_rect find_cuts(slice *own, const sweep *at, trn_rect tile, uint64_t open) {
    const trn_blob *blobs = own->flames->blobs.items;
    trn_rect all = {0};
    own->cut_count = 0;
    for (const int32_t *i = at->first; i < at->end && blobs[*i].first_slice <= at->slice; i++) {
        if (blobs[*i].last_slice < at->slice || own->cut_count == MOST_CUTS)
            continue;
        trn_rect pixels = cut_pixels(own, &blobs[*i], tile);
        pixels = trn_rect_empty(pixels) ? pixels : open_part(pixels, open);
        if (trn_rect_empty(pixels))
            continue;
        own->cuts[own->cut_count++] = (cut){&blobs[*i], pixels};
        all = trn_rect_union(all, pixels);
    }
    return all;
}

// `pixels` are the cut's, from the first node. Where it is nearly as wide as the slice, its rows make one run.
static void find_runs(slice *own, cut *part, trn_rect pixels, int stride) {
    int shift = __builtin_ctz((unsigned)stride);
    // The nodes on both sides of a pixel count.
    int64_t left = pixels.x >> shift, right = ((pixels.x + pixels.w - 1) >> shift) + 1 + (stride > 1);
    int64_t top = pixels.y >> shift, bottom = ((pixels.y + pixels.h - 1) >> shift) + 1 + (stride > 1);
    bool is_narrow = right - left + 6 < own->columns;
    part->first = (int32_t)(top * own->columns + left);
    part->end = (int32_t)(bottom * own->columns);
    part->length = is_narrow ? (int32_t)(right - left) : part->end - part->first;
    part->step = is_narrow ? own->columns : own->nodes;
    for (int32_t run = part->first; run < part->end; run += part->step)
        for (int32_t i = run / LANES; i * LANES < run + part->length; i++)
            own->is_cut[i] = true;
}

// Sets a node at every `stride` pixels from the corner of `pixels` to past their far edges.
static void place_nodes(slice *own, trn_rect tile, trn_rect pixels, int stride) {
    const trn_camera *camera = &own->flames->camera;
    int shift = __builtin_ctz((unsigned)stride), rows = (int)(pixels.h >> shift) + (stride > 1);
    float metres = trn_pixel_metres(camera, own->depth);
    // A map's pixels need not be square.
    float squash = camera->parallel ? 1 / (camera->down[1] * camera->down[1]) : 1;
    own->columns = (int32_t)(pixels.w >> shift) + (stride > 1);
    own->nodes = own->columns * rows;
    for (int32_t node = 0; node < own->nodes; node += LANES) {
        vf index = v_to_float(vi_ramp() + node), row = v_floor((index + 0.5f) / (float)own->columns);
        vf column = index - row * (float)own->columns;
        vf across = (column * (float)stride + ((float)(tile.x + pixels.x) + 0.5f - camera->centre_x)) * metres;
        vf down = (row * (float)stride + ((float)(tile.y + pixels.y) + 0.5f - camera->centre_y)) * (metres * squash);
        EACH(k)
        v_store(own->at[k] + node,
                own->depth * camera->forward[k] + across * camera->right[k] + down * camera->down[k]);
    }
    memset(own->is_cut, 0, (size_t)own->nodes / LANES + 1);
    for (cut *part = own->cuts; part < own->cuts + own->cut_count; part++)
        find_runs(own, part, trn_rect_move(part->pixels, -pixels.x, -pixels.y), stride);
}

static void draw_slice(layers *tile, slice *own, const sweep *at, uint64_t open) {
    const trn_flames *flames = own->flames;
    bool is_smoke = at->class >= TRN_FLAME_CLASSES;
    float least_nodes = (is_smoke ? SMOKE_NODES : FLAME_NODES)[flames->shading->look->quality];
    int stride = is_smoke && flames->shading->look->quality < TRN_BEST ? 2 : 1;
    own->pixels = own->class->size / trn_pixel_metres(&flames->camera, own->depth);
    // The larger it is, the more of its fine octaves show.
    while (stride < LARGEST_STRIDE && own->pixels >= 2 * (float)stride * least_nodes * (0.7f + 0.3f * (float)stride))
        stride *= 2;
    trn_rect pixels = find_cuts(own, at, tile->rect, open);
    if (trn_rect_empty(pixels))
        return;
    pixels = trn_rect_align(pixels, stride, stride);
    place_nodes(own, tile->rect, pixels, stride);
    if (is_smoke ? trn_slice_smoke(own) : trn_slice_flames(own))
        trn_add_slice(tile, own, is_smoke, pixels, stride);
}

// Moves on to the next slice that cuts a blob. Returns false if there is none.
static bool advance(const trn_blob *blobs, sweep *own) {
    own->slice++;
    while (own->first < own->end && blobs[*own->first].last_slice < own->slice)
        own->first++;
    if (own->first == own->end)
        return false;
    own->slice = (int32_t)trn_max(own->slice, blobs[*own->first].first_slice);
    return true;
}

static int start_sweeps(const trn_blob *blobs, const trn_blob_tile *list, sweep sweeps[TRN_BLOB_CLASSES]) {
    int count = 0;
    for (const int32_t *i = list->blobs; i < list->blobs + list->count; i++) {
        if (count == 0 || sweeps[count - 1].class != blobs[*i].class)
            sweeps[count++] = (sweep){i, i, blobs[*i].class, blobs[*i].first_slice};
        sweeps[count - 1].end++;
    }
    return count;
}

static float depth_of(const trn_blobs *blobs, const sweep *own) {
    return ((float)own->slice + 0.5f) * blobs->classes[own->class].spacing;
}

static void draw_tile(const trn_job *job, const trn_flames *flames, const trn_blob_tile *list, void *scratch,
                      const trn_film *film, const trn_glare *glare) {
    layers *tile = &((scratch_space *)scratch)->tile;
    slice *own = &((scratch_space *)scratch)->slice;
    sweep sweeps[TRN_BLOB_CLASSES];
    int count = start_sweeps(flames->blobs.items, list, sweeps);

    own->flames = flames;
    trn_begin_layers(flames, film, list->rect, tile);
    for (int64_t done = 0; count > 0; done++) {
        if (done % SLICES_BETWEEN_CHECKS == 0) {
            if (trn_is_cancelled(job))
                return;
            trn_find_farthest(tile);
        }
        sweep *nearest = sweeps;
        for (int i = 1; i < count; i++)
            nearest = depth_of(&flames->blobs, &sweeps[i]) < depth_of(&flames->blobs, nearest) ? &sweeps[i] : nearest;
        own->class = &flames->blobs.classes[nearest->class];
        own->depth = depth_of(&flames->blobs, nearest);
        uint64_t open = open_blocks(tile, own->depth - 0.5f * own->class->spacing);
        if (open)
            draw_slice(tile, own, nearest, open);
        if (!open || !advance(flames->blobs.items, nearest))
            *nearest = sweeps[--count];
    }
    trn_end_layers(flames, tile, film, glare);
}

TRN_DEFINE_KERNELS(trn_volume_kernels) = {sizeof(scratch_space), draw_tile};
