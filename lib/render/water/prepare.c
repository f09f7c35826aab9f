// Makes the maps of foam and of a river's chop once, and those of the waves for each frame.
#include "core/random.h"
#include "render/renderer.h"
#include "render/water/water.h"

enum { SIDE = TRN_WAVE_SIDE };
// A shore's slope is taken over cells of at least so many metres, and so many of the waves' heights.
static const double SHORE_CELL = 14, SHORE_CELL_IN_WAVES = 30;

// Each texel gets the square of the ratio of its distances from the two nearest bubbles, which is 1 on the walls
// between them. Bubbles of unequal size give curved walls.
static void draw_lace(trn_wave_field *field) {
    enum { CELL = 16, CELLS = SIDE / CELL, REACH = 26 };
    float *nearest = field->heights, *next = field->scratch;
    for (int at = 0; at < TRN_WAVE_TEXELS; at++)
        nearest[at] = next[at] = 2 * REACH * REACH;
    for (int i = 0; i < CELLS * CELLS; i++) {
        uint64_t state = trn_hash(trn_key(1, "lace"), (uint64_t)i);
        int left = i % CELLS * CELL, top = i / CELLS * CELL;
        float east = (float)left + trn_next_between(&state, -2, CELL + 2);
        float south = (float)top + trn_next_between(&state, -2, CELL + 2),
              weight = trn_next_between(&state, 0.7f, 1.5f);
        for (int y = (int)south - REACH; y <= (int)south + REACH; y++) {
            for (int x = (int)east - REACH; x <= (int)east + REACH; x++) {
                int at = (y & (SIDE - 1)) * SIDE + (x & (SIDE - 1));
                float right = weight * ((float)x - east), down = weight * ((float)y - south);
                float squared = right * right + down * down;
                next[at] = trn_minf(next[at], trn_maxf(nearest[at], squared));
                nearest[at] = trn_minf(nearest[at], squared);
            }
        }
    }
    for (int at = 0; at < TRN_WAVE_TEXELS; at++)
        nearest[at] /= next[at];
}

static void fill_with_waves(const trn_job *job, const trn_wave_field *field, trn_wave_band band,
                            const trn_relief_map *map) {
    trn_relief_source source = {field->heights, 0, TRN_WAVE_PARTS / band.height, SIDE / (band.metres * band.slope)};
    trn_fill_relief_map(job, &source, map);
}

trn_status trn_prepare_water(trn_job *job, trn_renderer *renderer) {
    const double chop_wind = 2;
    const int chop_band = 2;
    const trn_heightfield *scene = &renderer->scene;
    trn_waters *own;
    trn_wave_field *field;
    if (scene->false_colour || (isinf(scene->sea) && trn_find_layer(&renderer->drawn, "water") < 0))
        return TRN_OK;
    TRN_NEW(job, own, 1);
    TRN_NEW(job, field, 1);
    renderer->shading.waters = own;
    trn_size size = trn_picture_size(&renderer->params.picture, &renderer->drawn);
    if (renderer->params.picture.kind == TRN_VIEW)
        TRN_TRY(trn_film_new(job, size.w, size.h, 4, &own->reflection));
    double shore_cell = fmax(SHORE_CELL, SHORE_CELL_IN_WAVES * trn_significant_wave_height(renderer->params.look.wind));
    while (own->floor_level < TRN_MIP_LEVELS - 1 && ldexpf(scene->cell_x, own->floor_level) < shore_cell)
        own->floor_level++;
    TRN_TRY(isinf(scene->sea) ? TRN_OK : trn_find_exposure(job, scene, &own->exposure));
    TRN_TRY(trn_new_relief_maps(job, SIDE, false, 1, &own->lace));
    draw_lace(field);
    trn_fill_relief_map(job, &(trn_relief_source){field->heights, 0.5f, 2 * TRN_TALLEST_RELIEF, 8}, &own->lace);
    if (scene->inland) {
        TRN_TRY(trn_new_relief_maps(job, SIDE, false, 1, &own->chop));
        trn_raise_waves(chop_wind, chop_band, 0, true, field);
        fill_with_waves(job, field, trn_wave_band_of(chop_wind, chop_band), &own->chop);
    }
    trn_free(job, field);
    return TRN_OK;
}

// The width of the narrowest sample that can fall on water, in metres.
static float finest_sample(const trn_shading *s) {
    const trn_heightfield *scene = s->scene;
    if (s->camera.parallel)
        return s->step[0];
    // Lakes may lie higher than the ground under the camera, but are then far from it.
    float above = s->camera.eye[2] - trn_heightfield_ground(scene, s->camera.eye[0], s->camera.eye[1]);
    return 0.7f * above / s->camera.focal;
}

trn_status trn_update_water(trn_job *job, trn_renderer *renderer, const trn_render_params *now, trn_shading *shading) {
    const double least_slope = 2e-3;
    trn_waters *own = renderer->shading.waters;
    trn_wave_field *fields;
    if (!own)
        return TRN_OK;
    double wind = now->look.wind, finest = finest_sample(shading);
    own->wave_height = (float)trn_significant_wave_height(wind);
    // Light airs leave most of the sea slick.
    own->ruffled = (float)(0.22 + 0.78 * trn_smoothstep(1.5, 6.5, wind));
    own->whitecaps = (float)trn_whitecap_share(wind);
    // About the height that a normal distribution exceeds so often.
    own->breaks_above = (float)sqrt(fmax(-1.386 * trn_log2(own->whitecaps + 1e-9) - 3.7, 0.3));
    int count = 0, raised[TRN_WAVE_BANDS];
    for (int band = 0; band < TRN_WAVE_BANDS; band++) {
        own->bands[band] = trn_wave_band_of(wind, band);
        own->is_raised[band] =
            own->bands[band].slope > least_slope && finest < TRN_WAVES_SHOW_TO * own->bands[band].shortest;
        if (!own->is_raised[band])
            continue;
        TRN_TRY(trn_new_relief_maps(job, SIDE, false, 1, &own->waves[band]));
        raised[count++] = band;
    }
    TRN_NEW(job, fields, count);
#pragma omp parallel for num_threads(job->threads) schedule(dynamic)
    for (int i = 0; i < count; i++) {
        trn_raise_waves(wind, raised[i], now->look.clock, false, &fields[i]);
        fill_with_waves(job, &fields[i], own->bands[raised[i]], &own->waves[raised[i]]);
    }
    trn_free(job, fields);
    return TRN_OK;
}
