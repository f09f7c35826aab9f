// The two tables that clouds are made of. Outlines are the distance into a union of discs, gathered in heaps whose
// sizes follow a steep law, as those of cumulus do. Billows are cellular noise (Worley), with round tops.
#include "core/random.h"
#include "render/sky/clouds.h"

enum { HEAPS_PER_SIDE = 18, LOBES = 5, BILLOW_TEXELS = TRN_BILLOW_SIDE / TRN_BILLOW_CELLS };
// In metres: the radii of heaps, and how far around them the distance is kept.
static const float SMALLEST_HEAP = 110, LARGEST_HEAP = 1150, KEPT_DISTANCE = 1300;

static void add_disc(float *inside, float east, float south, float radius) {
    const int32_t reach = (int32_t)((radius + KEPT_DISTANCE) / TRN_OUTLINE_TEXEL) + 1, last = TRN_OUTLINE_SIDE - 1;
    const int32_t column = (int32_t)(east / TRN_OUTLINE_TEXEL), row = (int32_t)(south / TRN_OUTLINE_TEXEL);
    for (int32_t y = row - reach; y <= row + reach; y++) {
        float down = (float)y * TRN_OUTLINE_TEXEL - south;
        for (int32_t x = column - reach; x <= column + reach; x++) {
            float across = (float)x * TRN_OUTLINE_TEXEL - east;
            float *own = &inside[(y & last) * TRN_OUTLINE_SIDE + (x & last)];
            float squared = across * across + down * down;
            // Inside, it rounds off toward the middle, or the cloud would be a cone.
            *own = trn_maxf(*own,
                            squared < radius * radius ? 0.5f * (radius - squared / radius) : radius - sqrtf(squared));
        }
    }
}

// Heaps are smaller near the clearing, and none stands in it.
static void add_heaps(float *inside, double clear_radius) {
    const float spacing = TRN_OUTLINE_TEXEL * TRN_OUTLINE_SIDE / HEAPS_PER_SIDE;
    for (int at = 0; at < TRN_OUTLINE_SIDE * TRN_OUTLINE_SIDE; at++)
        inside[at] = -KEPT_DISTANCE;
    for (int heap = 0; heap < HEAPS_PER_SIDE * HEAPS_PER_SIDE; heap++) {
        uint64_t state = trn_hash(trn_key(3, "cumulus"), (uint64_t)heap);
        int row = heap / HEAPS_PER_SIDE;
        float east = ((float)(heap % HEAPS_PER_SIDE) + trn_next_between(&state, -0.2f, 1.2f)) * spacing;
        float south = ((float)row + trn_next_between(&state, -0.2f, 1.2f)) * spacing;
        float rank = trn_next_between(&state, 0, 1);
        float radius = SMALLEST_HEAP + (LARGEST_HEAP - SMALLEST_HEAP) * rank * rank * rank;
        float room = (float)(trn_length(east - TRN_CLEARING, south - TRN_CLEARING) - clear_radius);
        radius = trn_minf(radius, 0.5f * room);
        if (radius < SMALLEST_HEAP)
            continue;
        add_disc(inside, east, south, radius);
        for (int lobe = 1; lobe < LOBES; lobe++) {
            float across = trn_next_between(&state, -1, 1), down = trn_next_between(&state, -1, 1);
            float spread = radius + 260;
            add_disc(inside, east + across * spread, south + down * spread,
                     radius * trn_next_between(&state, 0.2f, 0.7f));
        }
    }
}

// Finds the growth that covers each share of the ground, from a histogram.
static void measure_outlines(const float *inside, trn_cloud_tables *tables) {
    enum { BINS = 512, TEXELS = TRN_OUTLINE_SIDE * TRN_OUTLINE_SIDE };
    const float bin = (LARGEST_HEAP + KEPT_DISTANCE) / (BINS - 1);
    int32_t counts[BINS] = {0};
    for (int32_t at = 0; at < TEXELS; at++)
        counts[(int)((LARGEST_HEAP - inside[at]) / bin)]++;
    for (int step = 0, at = 0, covered = 0; step <= TRN_COVER_STEPS; step++) {
        while (covered < step * (TEXELS / TRN_COVER_STEPS))
            covered += counts[at++];
        tables->growths[step] = (float)at * bin - LARGEST_HEAP;
    }
}

static trn_status make_outlines(trn_job *job, double clear_radius, trn_cloud_tables *tables) {
    const int side = TRN_OUTLINE_SIDE;
    float *inside;
    TRN_NEW(job, inside, side * side);
    TRN_NEW(job, tables->outlines, side * (side + 1));
    add_heaps(inside, clear_radius);
    measure_outlines(inside, tables);
    for (int y = 0; y < side; y++) {
        for (int x = 0; x <= side; x++) {
            uint32_t upper = (uint32_t)((inside[y * side + x % side] - TRN_OUTLINE_LEAST) / TRN_OUTLINE_STEP);
            uint32_t lower =
                (uint32_t)((inside[(y + 1) % side * side + x % side] - TRN_OUTLINE_LEAST) / TRN_OUTLINE_STEP);
            tables->outlines[y * (side + 1) + x] = upper | lower << 16;
        }
    }
    trn_free(job, inside);
    return TRN_OK;
}

// The shortest way from `from` to `to` in a table that repeats, in cells.
static float wrapped(float from, float to) {
    float way = fabsf(to - from);
    return trn_minf(way, TRN_BILLOW_CELLS - way);
}

typedef struct {
    float at[3];
    float across[TRN_BILLOW_SIDE]; // the square of its distance along a row from each texel
} billow_centre;

// `centres` has one for each cell, row by row and layer by layer.
static void fill_billow_row(const billow_centre *centres, int y, int z, uint8_t row[TRN_BILLOW_SIDE]) {
    const int last = TRN_BILLOW_CELLS - 1;
    float least[TRN_BILLOW_SIDE];
    for (int x = 0; x < TRN_BILLOW_SIDE; x++)
        least[x] = 1;
    for (int i = 0; i < 9 * TRN_BILLOW_CELLS; i++) {
        int layer = (z / BILLOW_TEXELS + i / TRN_BILLOW_CELLS / 3 - 1) & last;
        int line = (y / BILLOW_TEXELS + i / TRN_BILLOW_CELLS % 3 - 1) & last;
        const billow_centre *own = &centres[(layer * TRN_BILLOW_CELLS + line) * TRN_BILLOW_CELLS + (i & last)];
        float down = wrapped((float)y / BILLOW_TEXELS, own->at[1]), up = wrapped((float)z / BILLOW_TEXELS, own->at[2]);
        float aside = down * down + up * up;
        if (aside >= 1)
            continue;
        for (int x = 0; x < TRN_BILLOW_SIDE; x++)
            least[x] = trn_minf(aside + own->across[x], least[x]);
    }
    for (int x = 0; x < TRN_BILLOW_SIDE; x++)
        row[x] = (uint8_t)(255.5f - 255 * least[x]);
}

static trn_status make_billows(trn_job *job, trn_cloud_tables *tables) {
    enum { SIDE = TRN_BILLOW_SIDE, CELLS = TRN_BILLOW_CELLS * TRN_BILLOW_CELLS * TRN_BILLOW_CELLS };
    billow_centre *centres;
    uint8_t(*values)[SIDE][SIDE];
    uint64_t state = trn_key(1, "billows");
    TRN_NEW(job, centres, CELLS);
    TRN_NEW(job, values, SIDE);
    TRN_NEW(job, tables->billows, SIDE * SIDE * (SIDE + 1));
    for (int i = 0; i < CELLS; i++) {
        for (int k = 0, rest = i; k < 3; k++, rest /= TRN_BILLOW_CELLS)
            centres[i].at[k] = (float)(rest % TRN_BILLOW_CELLS) + trn_next_between(&state, 0, 1);
        for (int x = 0; x < SIDE; x++) {
            float way = wrapped((float)x / BILLOW_TEXELS, centres[i].at[0]);
            centres[i].across[x] = way * way;
        }
    }
    for (int i = 0; i < SIDE * SIDE; i++)
        fill_billow_row(centres, i % SIDE, i / SIDE, values[i / SIDE][i % SIDE]);
    for (int i = 0; i < SIDE * SIDE; i++) {
        int y = i % SIDE, z = i / SIDE, next_y = (y + 1) % SIDE, next_z = (z + 1) % SIDE;
        uint32_t *row = tables->billows + (int64_t)i * (SIDE + 1);
        for (int x = 0; x < SIDE; x++)
            row[x] = values[z][y][x] | (uint32_t)values[z][next_y][x] << 8 | (uint32_t)values[next_z][y][x] << 16 |
                     (uint32_t)values[next_z][next_y][x] << 24;
        row[SIDE] = row[0];
    }
    trn_free(job, centres);
    trn_free(job, values);
    return TRN_OK;
}

trn_status trn_make_cloud_tables(trn_job *job, double clear_radius, trn_cloud_tables *tables) {
    TRN_TRY(make_outlines(job, clear_radius, tables));
    return make_billows(job, tables);
}
