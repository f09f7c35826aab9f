// Places the vertices of a chunk. A vertex depends only on its place on the map and on the eye, and where a chunk meets
// a coarser one its vertices collapse onto that one's, so chunks of any levels join without cracks.
#include "render/raster/vertices.h"

#include "render/ground/faces.h"

V_INLINE vi snapped(vi along, vi across, int32_t first, int32_t last) {
    vi levels = (first & (across == 0)) | (last & (across == TRN_CHUNK));
    return along >> levels << levels;
}

typedef enum { ON_MAP, ON_SURROUND, ON_EITHER } chunk_ground;

static chunk_ground find_ground(const trn_heightfield *scene, const trn_chunk *chunk) {
    const trn_mip *mip = &scene->mips[0];
    const double side = ldexp(TRN_CHUNK, chunk->level), left = chunk->x * side, top = chunk->y * side;
    if (left >= 0 && top >= 0 && left + side < mip->width && top + side < mip->height)
        return ON_MAP;
    double east = fmax(left - mip->width, -left - side) * scene->cell_x;
    double south = fmax(top - mip->height, -top - side) * scene->cell_y;
    return scene->surround && fmax(east, south) > 1.01 * scene->rim + 0.01 ? ON_SURROUND : ON_EITHER;
}

// The vertices of a coarse chunk lie far apart in memory, and a gather waits for each in turn.
static void prefetch_heights(const trn_heightfield *scene, const trn_chunk *chunk) {
    const int64_t step = (int64_t)1 << chunk->level, stride = scene->mips[0].stride;
    const float *first = scene->heights + (chunk->y * stride + chunk->x) * step * TRN_CHUNK;
    for (int64_t row = 0; row <= TRN_CHUNK; row++)
        for (int64_t column = 0; column <= TRN_CHUNK * step; column += trn_max(step, 16))
            __builtin_prefetch(first + row * step * stride + column);
    __asm__ volatile(""); // as in trn_prefetch
}

V_INLINE vf cell_heights(const trn_heightfield *scene, chunk_ground under, vf column, vf row) {
    if (under == ON_MAP)
        return v_gather(scene->heights, v_to_int(row) * scene->mips[0].stride + v_to_int(column));
    if (under == ON_SURROUND)
        return v_surround_height(scene->surround, column * scene->cell_x, row * scene->cell_y);
    return v_land_height(scene, v_to_int(column), v_to_int(row));
}

// Near the eye, the ground comes down to the level of lakes and rivers, and rock and stones stand out of it.
static void add_fine_shape(const trn_heightfield *scene, const trn_camera *camera, const trn_chunk *chunk, vf column,
                           vf row, vf at[3]) {
    vf squared = v_all(0);
    for (int k = 0; k < 3; k++)
        squared += (at[k] - camera->eye[k]) * (at[k] - camera->eye[k]);
    vf spacing = chunk->spread * v_sqrt(squared);
    vf is_fine = v_smoothstep(3, 1.5f, spacing * (1 / trn_maxf(scene->cell_x, scene->cell_y)));
    inland_water water;
    if (trn_find_inland_water(scene, column, row, is_fine > 0, &water)) {
        vf level = is_fine * v_smoothstep(TRN_BANK_TOP, TRN_BANK_FOOT, water.share);
        at[2] = v_select(level > 0, v_mix(at[2], water.level, level), at[2]);
    }
    trn_displace_ground(scene, &water, spacing, at);
}

void trn_place_vertices(const trn_heightfield *scene, const trn_camera *camera, const trn_chunk *chunk,
                        trn_chunk_vertices *vertices) {
    enum { SIDE = TRN_CHUNK + 1 };
    float cells = ldexpf(1, chunk->level);
    const chunk_ground under = find_ground(scene, chunk);
    if (under == ON_MAP && chunk->level >= 0)
        prefetch_heights(scene, chunk);
    for (int first = 0; first < SIDE * SIDE; first += LANES) {
        vi index = vi_min(vi_ramp() + first, vi_all(SIDE * SIDE - 1));
        vi j = index * (65536 / SIDE + 1) >> 16, i = index - j * SIDE;
        vf column = cells * v_to_float(chunk->x * TRN_CHUNK + snapped(i, j, chunk->coarser[2], chunk->coarser[3]));
        vf row = cells * v_to_float(chunk->y * TRN_CHUNK + snapped(j, i, chunk->coarser[0], chunk->coarser[1]));
        vf rises[2], at[3] = {column * scene->cell_x, row * scene->cell_y,
                              chunk->level < 0 ? trn_smooth_heights(scene, column, row, rises)
                                               : cell_heights(scene, under, column, row)};
        if (scene->covers)
            add_fine_shape(scene, camera, chunk, column, row, at);
        for (int k = 0; k < 3; k++)
            v_store(vertices->at[k] + first, at[k]);
    }
}
