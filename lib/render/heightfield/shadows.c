// Shadows in one sweep away from the sun. The top of the shadow sinks at the sun's angle from line to line, and ground
// that reaches above it raises it. The sun's upper and lower limbs give an umbra and a penumbra.
#include "render/heightfield/heightfield.h"

// Lines are copied out in strips, so that a sweep along the rows reads memory in order too.
enum { STRIP = 192, BLOCK = 16, PAD = 32 };
// A line of so many is not worth starting threads for.
enum { FEW_CELLS = 256 };
// Half the sun's width, in degrees; more than the real one's, to stand for the bright sky around it.
static const double SUN_RADIUS = 0.9;

typedef struct {
    const trn_heightfield *scene;
    int64_t length, lines, pitch; // cells in a line; lines; floats from one line of the strip to the next
    int64_t along, across, start; // steps in the planes: within a line, to the next line, to the first cell
    float *strip;
} sweep;

// In a sweep along the rows, the processor does not foresee the walk down a strip.
static void prefetch_across(const sweep *s, const uint32_t *plane, int64_t first, int64_t count, int64_t from) {
    const int64_t lowest_line = s->across > 0 ? first : first + count - 1;
    for (int64_t i = from; i < trn_min(from + BLOCK, s->length) && s->along > 1; i++)
        trn_prefetch(plane + s->start + lowest_line * s->across + i * s->along, 4 * count);
}

static void read_strip(const trn_job *job, const sweep *s, int64_t first, int64_t count) {
    const float *heights = s->scene->heights, sea = s->scene->sea;
#pragma omp parallel for num_threads(job->threads) if (s->length > FEW_CELLS)
    for (int64_t from = 0; from < s->length; from += BLOCK) {
        const int64_t end = trn_min(from + BLOCK, s->length), along = s->along;
        prefetch_across(s, (const uint32_t *)heights, first, count, end);
        for (int64_t line = 0; line < count; line++) {
            float *values = s->strip + line * s->pitch;
            const float *cells = heights + s->start + (first + line) * s->across;
#pragma GCC unroll 4
            for (int64_t i = from; i < end; i++)
                values[i] = trn_maxf(cells[i * along], sea);
        }
    }
}

static void write_strip(const trn_job *job, const sweep *s, int64_t first, int64_t count) {
#pragma omp parallel for num_threads(job->threads) if (s->length > FEW_CELLS)
    for (int64_t from = 0; from < s->length; from += BLOCK) {
        const int64_t end = trn_min(from + BLOCK, s->length), along = s->along;
        prefetch_across(s, s->scene->normals, first, count, end);
        for (int64_t line = 0; line < count; line++) {
            const float *values = s->strip + line * s->pitch;
            uint32_t *cells = s->scene->normals + s->start + (first + line) * s->across;
#pragma GCC unroll 4
            for (int64_t i = from; i < end; i++)
                cells[i * along] = (cells[i * along] & 0xffffff) | (uint32_t)(int32_t)(values[i] + 0.5f) << 24;
        }
    }
}

trn_status trn_sweep_terrain_shadows(trn_job *job, const trn_heightfield *scene, const float to_light[3]) {
    const trn_mip *mip = &scene->mips[0];
    double level = sqrtf(to_light[0] * to_light[0] + to_light[1] * to_light[1]) + 1e-9,
           height = trn_atan2(to_light[2], level);
    double east = to_light[0] / level / scene->cell_x,
           south = (to_light[1] + 1e-9) / level / scene->cell_y; // cells to a metre
    bool by_rows = fabs(south) >= fabs(east);
    double ahead = by_rows ? south : east, metres = 1 / fabs(ahead);
    sweep s = {scene, by_rows ? mip->width : mip->height, by_rows ? mip->height : mip->width,
               .along = by_rows ? 1 : mip->stride, .across = by_rows ? mip->stride : 1};
    if (ahead > 0) {
        s.start = (s.lines - 1) * s.across;
        s.across = -s.across;
    }
    s.pitch = trn_round_up(s.length, PAD) + 2 * (int64_t)PAD + 16;
    const int64_t strip_lines = trn_min(by_rows ? STRIP / 4 : STRIP, s.lines);
    TRN_NEW(job, s.strip, (strip_lines + 4) * s.pitch);
    float *tops = s.strip + strip_lines * s.pitch + PAD, slant = (float)((by_rows ? east : south) * metres);
    const float drops[2] = {(float)(metres * trn_tan(fmin(height + SUN_RADIUS, 89.9))),
                            (float)(metres * trn_tan(trn_clampd(height - SUN_RADIUS, 0.1, 89)))};
    for (int64_t i = -PAD; i < 4 * s.pitch - PAD; i++)
        tops[i] = scene->lowest - 1;
    for (int64_t first = 0; first < s.lines; first += strip_lines) {
        TRN_TRY(trn_check_cancelled(job));
        int64_t count = trn_min(strip_lines, s.lines - first);
        read_strip(job, &s, first, count);
        for (int64_t line = 0; line < count; line++) {
            float *before = tops + (first + line) % 2 * 2 * s.pitch,
                  *after = tops + (1 - (first + line) % 2) * 2 * s.pitch;
            TRN_PICK(job, trn_heightfield_kernels)
                ->shade_line(s.strip + line * s.pitch, s.length, (const float *[]){before, before + s.pitch},
                             (float *[]){after, after + s.pitch}, slant, drops, (float)(0.3 * metres));
            // Past the map's sides the shadow is as it is at them.
            for (float *top = after; top <= after + s.pitch; top += s.pitch) {
                top[-1] = top[0];
                top[s.length] = top[s.length - 1];
            }
        }
        write_strip(job, &s, first, count);
    }
    trn_free(job, s.strip);
    return TRN_OK;
}
