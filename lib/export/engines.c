#include "export/engines.h"

#include <inttypes.h>

// The sides that an engine likes best, rising, and ending with 0.
static const int64_t SIDES[][14] = {
    [TRN_UNREAL] = {127, 253, 505, 1009, 2017, 4033, 8129},
    [TRN_UNITY] = {33, 65, 129, 257, 513, 1025, 2049, 4097},
    [TRN_TERRAIN3D] = {64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384},
    [TRN_HTERRAIN] = {65, 129, 257, 513, 1025, 2049, 4097},
};

// Unreal takes up to 32 components along a side, of any of these sizes in quads, the usual ones first.
static const int COMPONENTS[] = {126, 254, 63, 127, 62, 31, 510, 255, 30, 15, 14, 7};
enum { MOST_COMPONENTS = 32 };

bool trn_unreal_components(int64_t width, int64_t height, int *quads, int *sections) {
    for (int i = 0; i < TRN_COUNT(COMPONENTS); i++) {
        int size = COMPONENTS[i];
        *sections = 2 - size % 2;
        *quads = size / *sections;
        if (trn_min(width, height) > 1 && (width - 1) % size == 0 && (height - 1) % size == 0 &&
            trn_max(width, height) <= MOST_COMPONENTS * size + 1)
            return true;
    }
    return false;
}

static int64_t largest_side(trn_engine engine) {
    const int64_t *side = SIDES[engine];
    while (side[1])
        side++;
    return *side;
}

static int64_t liked_side(trn_engine engine, int64_t length, trn_fit fit) {
    const int64_t *side = SIDES[engine];
    while (side[1] && (fit == TRN_FIT_PAD    ? side[0] < length
                       : fit == TRN_FIT_CROP ? side[1] <= length
                                             : side[0] * side[1] < length * length))
        side++;
    return *side;
}

// A whole number of steps, plus `extra` cells.
static int64_t stepped_side(int64_t length, int64_t step, int64_t extra, trn_fit fit) {
    int64_t bias = fit == TRN_FIT_PAD ? step - 1 : fit == TRN_FIT_CROP ? 0 : step / 2;
    return trn_max((length - extra + bias) / step, 1) * step + extra;
}

static bool is_legal(trn_engine engine, int64_t width, int64_t height) {
    int quads, sections;
    if (engine == TRN_UNREAL)
        return trn_unreal_components(width, height, &quads, &sections) &&
               trn_max(width, height) <= largest_side(engine);
    return liked_side(engine, width, TRN_FIT_PAD) == width && liked_side(engine, height, TRN_FIT_PAD) == height &&
           (engine == TRN_TERRAIN3D || width == height);
}

static trn_size unreal_size(int64_t width, int64_t height, trn_fit fit) {
    int64_t longer = trn_max(width, height);
    if (fit == TRN_FIT_PAD || fit == TRN_FIT_CROP) {
        int64_t step = longer <= MOST_COMPONENTS * 63 + 1 ? 63 : longer <= MOST_COMPONENTS * 126 + 1 ? 126 : 254;
        return (trn_size){.w = stepped_side(width, step, 1, fit), .h = stepped_side(height, step, 1, fit)};
    }
    int64_t side = liked_side(TRN_UNREAL, longer, fit), step = side < 4033 ? 63 : side == 4033 ? 126 : 254;
    return (trn_size){.w = stepped_side(width * side / longer, step, 1, fit),
                      .h = stepped_side(height * side / longer, step, 1, fit)};
}

static trn_size single_size(trn_engine engine, const trn_header *header, trn_fit fit) {
    int64_t width = header->width, height = header->height;
    if (is_legal(engine, width, height))
        return (trn_size){.w = width, .h = height};
    if (engine == TRN_UNREAL)
        return unreal_size(width, height, fit);
    if (engine == TRN_TERRAIN3D && fit != TRN_FIT_AUTO)
        return (trn_size){.w = liked_side(engine, width, fit), .h = liked_side(engine, height, fit)};
    int64_t longer = trn_max(width, height),
            side = liked_side(engine, fit == TRN_FIT_CROP ? trn_min(width, height) : longer, fit);
    if (engine != TRN_TERRAIN3D)
        return (trn_size){.w = side, .h = side};
    return (trn_size){.w = liked_side(engine, width * side / longer, TRN_FIT_PAD),
                      .h = liked_side(engine, height * side / longer, TRN_FIT_PAD)};
}

static trn_status settle_tiling(trn_job *job, trn_engine engine, const trn_header *header, trn_fit fit,
                                trn_tiling *tiling) {
    bool can_tile = engine == TRN_UNREAL || engine == TRN_UNITY;
    trn_word name = trn_choice_name(TRN_ENGINE_NAMES, (int)engine);
    if (tiling->tile != TRN_AUTO && !can_tile)
        return trn_misuse(job, "tile: only unreal and unity take tiles; split the map with tclip -T first");
    if (tiling->tile != TRN_AUTO && !is_legal(engine, tiling->tile, tiling->tile))
        return trn_misuse(job, "tile: %s does not take a side of %" PRId64 "; the nearest is %" PRId64, name.text,
                          tiling->tile, liked_side(engine, tiling->tile, TRN_FIT_AUTO));
    tiling->overlap = tiling->overlap == TRN_AUTO ? engine == TRN_UNITY : tiling->overlap;
    if (tiling->tile != TRN_AUTO)
        return TRN_OK;
    tiling->tile = 0;
    if (engine == TRN_BLENDER)
        return TRN_OK;
    int64_t longer = trn_max(header->width, header->height), most = largest_side(engine);
    if (!can_tile && fit == TRN_FIT_PAD && longer > most)
        return trn_fail(
            job, "%s takes at most %" PRId64 " cells a side, so this map cannot be padded; use fit=stretch or crop",
            name.text, most);
    // Tiles of half the largest size come nearer to most maps.
    if (can_tile && longer > (fit == TRN_FIT_PAD ? most : most + most / 8))
        tiling->tile = liked_side(engine, most / 2, TRN_FIT_AUTO);
    return TRN_OK;
}

trn_status trn_fit_engine(trn_job *job, trn_source **source, trn_engine engine, trn_fit fit, trn_tiling *tiling) {
    TRN_TRY(settle_tiling(job, engine, &(*source)->header, fit, tiling));
    if (engine == TRN_BLENDER)
        return TRN_OK;
    const trn_place *place = &(*source)->header.place;
    // Terrain3D has one spacing for both axes.
    bool square_cells = engine == TRN_TERRAIN3D;
    if (square_cells && fabs(place->cell_x / place->cell_y - 1) > 1e-6)
        TRN_TRY(trn_fit_cell(job, source, fmin(place->cell_x, place->cell_y)));
    const trn_header *header = &(*source)->header;
    int64_t step = tiling->tile - tiling->overlap;
    trn_size size = tiling->tile ? (trn_size){.w = stepped_side(header->width, step, tiling->overlap, fit),
                                              .h = stepped_side(header->height, step, tiling->overlap, fit)}
                                 : single_size(engine, header, fit);
    if (fit == TRN_FIT_PAD || fit == TRN_FIT_CROP)
        return trn_reframe(job, source, size.w, size.h);
    return trn_fit_size(job, source, size, square_cells ? TRN_FIT_PAD : TRN_FIT_STRETCH);
}
