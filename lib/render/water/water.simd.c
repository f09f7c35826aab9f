// The sea, lakes and rivers: waves, the bed as it shows through them by refraction and absorption, foam, and the sky's
// reflection by Schlick's approximation. Lengths are metres.
#include "render/ground/ground.h"
#include "render/sky/shade.h"
#include "render/water/waves.h"

// The colour of the deep sea, and how many times a metre of it halves the light from its floor.
static const float DEEP_SEA[3] = {0.002f, 0.022f, 0.042f}, SEA_ABSORPTION[3] = {0.55f, 0.115f, 0.085f};
// The colours of light that comes through a crest, of water that surf has stirred, and of foam.
static const float CREST[3] = {0.004f, 0.05f, 0.038f}, STIRRED[3] = {0.13f, 0.2f, 0.17f}, FOAM = 0.8f;
static const float REFRACTIVE_INDEX = 1.33f;
// The share of the wind's long and short waves that a lake has.
static const float LAKE_SWELL = 0.06f, LAKE_RIPPLES = 0.15f;

// The water over a sample.
typedef struct {
    vf blur; // the width of the sample on level water
    vf depth;
    vf known;    // from 0 to 1: whether there is a bed to see
    vf exposure; // to the waves of the open sea
    vf stirred;  // by surf
    vf shade;    // the share of the light that its foam loses
} water_column;

V_INLINE void add_glitter(const trn_shading *s, const ray *r, const waves *w, vf sun, vf sky[3]) {
    const float faintest = 20; // in halvings
    // How far the slope is from the one that would mirror the sun.
    vf per_up = 1 / v_max(s->light.to_light[2] - r->direction[2], v_all(1e-3f));
    vf east = (s->light.to_light[0] - r->direction[0]) * per_up + w->slope[0];
    vf south = (s->light.to_light[1] - r->direction[1]) * per_up + w->slope[1], apart = east * east + south * south;
    vi glitters = apart < faintest * w->roughness;
    if (!v_any(glitters))
        return;
    vf glitter = sun * v_min(0.012f / w->roughness, v_all(24)) * v_exp2(-apart / w->roughness);
    EACH(k) sky[k] += v_where(glitters, s->light.direct[k] * glitter);
}

// The sky and the sun's glitter as the water reflects them. Returns the reflectance.
V_INLINE vf reflect_sky(const trn_shading *s, const ray *r, const waves *w, vf sun, vf sky[3]) {
    // Of waves too small to show, the eye sees more of the sides that face it.
    vf tilt = v_sqrt(w->roughness), per_length = 1 / v_sqrt(1 + w->slope[0] * w->slope[0] + w->slope[1] * w->slope[1]);
    vf facing = r->direction[0] * w->slope[0] + r->direction[1] * w->slope[1] - r->direction[2];
    facing = v_clamp(facing * per_length, 0.01f, 1);
    vf grazing = 1 - v_min(facing + 0.7f * tilt, v_all(1)), turned = 2 * facing * per_length;
    vf reflection[3] = {r->direction[0] - turned * w->slope[0], r->direction[1] - turned * w->slope[1],
                        v_abs(r->direction[2] + turned) + tilt};
    normalise(reflection);
    vf calm = s->camera.parallel ? v_all(0) : v_smoothstep(0.2f, 0.03f, tilt), clouded[3];
    trn_clear_sky(s, reflection, sky);
    if (v_any(calm > 0)) {
        trn_clouded_sky(s, reflection, clouded);
        EACH(k) sky[k] = v_select(calm > 0, v_mix(sky[k], clouded[k], calm), sky[k]);
    }
    if (!s->camera.parallel)
        add_glitter(s, r, w, sun, sky);
    return 0.02f + 0.9f * (grazing * grazing) * (grazing * grazing) * grazing;
}

// An island's floor falls away toward the map's edge, so that the edge does not show.
V_INLINE vf floor_known(const trn_shading *s, const ground *g) {
    const trn_heightfield *scene = s->scene;
    if (s->camera.parallel)
        return v_where(g->inset > -0.5f * trn_maxf(scene->cell_x, scene->cell_y), v_all(1));
    return scene->rim > 0 ? v_all(1) : v_smoothstep(0, 0.04f * trn_heightfield_extent(scene), g->inset);
}

static void add_surf(const trn_shading *s, const ray *r, const ground *g, vi in_surf, water_column *column, waves *w) {
    surf wave, beside;
    vf depth = s->scene->sea - g->height, shown = detail_fade(r->footprint, 7);
    trn_find_surf(s, r->at[0], r->at[1], depth, column->exposure, &wave);
    vf step = 0.06f + 0.5f * r->footprint;
    for (int k = 0; k < 2 && v_any(in_surf & (shown > 0)); k++) {
        vf east = k ? r->at[0] : r->at[0] + step, south = k ? r->at[1] + step : r->at[1];
        vf deeper = depth + step * g->level_normal[k] / v_max(g->level_normal[2], v_all(0.5f));
        trn_find_surf(s, east, south, deeper, column->exposure, &beside);
        w->slope[k] +=
            v_where(in_surf & (shown > 0), v_clamp(shown * (beside.height - wave.height) / step, -0.9f, 0.9f));
    }
    // Foam rides in with a wave and drifts back out, and gathers at the water's edge.
    vf carried = -1.3f * wave.broken * v_sin_turns(0.5f * wave.age) * v_sqrt(v_all(s->waters->wave_height));
    // It also lies on the face of a wave, which would draw it out into bars.
    carried += 1.6f * (r->at[2] - s->scene->sea);
    vf edge =
        v_smoothstep(0.03f, 0.004f, column->depth) * v_smoothstep(0.75f, 0.3f, wave.age) * detail_fade(r->footprint, 1);
    vf share = v_max(v_mix(0.25f * wave.broken * column->exposure, wave.foam, shown), 0.85f * edge * wave.broken);
    vf white = trn_foam_at(s->waters, r->at[0] - carried * wave.seaward[0], r->at[1] - carried * wave.seaward[1],
                           column->blur, v_where(in_surf, share));
    white *= v_min(column->depth / v_min(0.4f * r->footprint, v_all(0.006f)), v_all(1));
    w->foam += v_where(in_surf, column->known * white);
    w->height += v_where(in_surf, 1.5f * shown * wave.height * (1 - wave.broken) / s->waters->wave_height);
    column->stirred = v_where(in_surf, column->known * 0.55f * wave.broken * v_smoothstep(0.02f, 0.5f, column->depth));
}

// Returns the depth of still water. Near by, the water's own is that between its waves and the smooth floor.
static vf sound_sea(const trn_shading *s, const ray *r, const ground *g, vi is_sea, water_column *column) {
    const trn_heightfield *scene = s->scene;
    column->known = v_select(is_sea, floor_known(s, g), column->known);
    if (v_any(is_sea & (column->known > 0)))
        column->exposure += v_where(is_sea, column->known * (exposure_at(s->waters, r->at[0], r->at[1]) - 1));
    vf still = v_select(column->known > 0, v_min(scene->sea - g->height, v_all(1e4f)), v_all(1e4f)), depth = still;
    vi is_near = is_sea & (g->inset > 0) & (r->footprint < 0.3f * scene->cell_x) & (still < 12) &
                 -(scene->covers && !s->camera.parallel);
    if (v_any(is_near)) {
        vf east = v_select(is_near, r->at[0] * (1 / scene->cell_x), v_all(1));
        vf south = v_select(is_near, r->at[1] * (1 / scene->cell_y), v_all(1)), rises[2];
        depth = v_select(is_near, r->at[2] - trn_smooth_heights(scene, east, south, rises), depth);
    }
    column->depth = v_select(is_sea, v_positive(depth), column->depth);
    return still;
}

// Thick foam boils up in lumps, with shade between them.
static void add_froth(const trn_shading *s, const ray *r, water_column *column, waves *w) {
    float per_metre = 2.6f, clock = (float)s->look->clock;
    for (int octave = 0; octave < 3; octave++, per_metre *= 2.7f) {
        vf shown = v_smoothstep(0.4f, 0.9f, w->foam) * detail_fade(r->footprint, 1 / per_metre);
        if (!v_any(shown > 0))
            break;
        noise_sample lumps = noise_3d(per_metre * (0.8f * r->at[0] + 0.6f * r->at[2]), per_metre * r->at[1],
                                      per_metre * (0.8f * r->at[2] - 0.6f * r->at[0]) - 2.5f * clock);
        V_UNROLL for (int k = 0; k < 2; k++) w->slope[k] += v_where(shown > 0, 0.3f * shown * lumps.slope[k]);
        column->shade += 0.55f * shown * v_positive(-lumps.value);
    }
}

// Waves focus the sun into a net of bright lines. Returns a factor whose mean is about 1.
static vf caustics_at(const trn_shading *s, const ray *bed, const waves *w, vf depth) {
    float clock = (float)s->look->clock, ruffled = trn_minf(0.25f + 0.25f * (float)s->look->wind, 1);
    vf east = bed->at[0] + 0.25f * w->slope[0], south = bed->at[1] + 0.25f * w->slope[1];
    noise_sample swirl = noise_2d(2.3f * east + (s->look->wind > 0 ? 0.5f * clock : 0), 2.3f * south, 47);
    clock = s->look->wind > 0 ? clock : 0;
    east += 0.06f * swirl.slope[0];
    south += 0.06f * swirl.slope[1];
    vf first = lace_at(s->waters, east - 0.17f * clock, south, bed->footprint, 0.27f);
    vf second = lace_at(s->waters, south + 0.11f * clock, east + 0.09f * clock, bed->footprint, 0.39f);
    ruffled *= s->light.direct[1] / (s->light.direct[1] + 0.5f * s->light.ambient[1] + 1e-6f);
    first *= first * first;
    second *= second * second;
    vf strength =
        ruffled * v_smoothstep(0.02f, 0.45f, depth) * v_smoothstep(9, 1.5f, depth) * detail_fade(bed->footprint, 0.12f);
    return 1 + 1.3f * strength * (first * first + second * second - 0.28f);
}

// Replaces the ground by the bed where the refracted ray meets it, with its own detail.
static void look_through(const trn_shading *s, const all_mips *mips, const ray *r, const waves *w, vi is_clear,
                         vf depth, ground *g) {
    ray bent = *r;
    ground bed = {.inset = g->inset};
    for (int k = 0; k < 2; k++)
        bent.direction[k] = (r->direction[k] + (REFRACTIVE_INDEX - 1) * w->slope[k]) * (1 / REFRACTIVE_INDEX);
    vf level = bent.direction[0] * bent.direction[0] + bent.direction[1] * bent.direction[1];
    bent.direction[2] = -v_sqrt(v_max(1 - level, v_all(0.2f)));
    vf length = v_where(is_clear, v_min(depth, v_all(3)) / -bent.direction[2]);
    EACH(k) bent.at[k] += bent.direction[k] * length;
    bent.on_terrain = is_clear;
    bent.footprint *= 1 + 0.5f * length + 0.3f / v_max(-r->direction[2], v_all(0.1f));
    // Ripples scatter the rays, the more the farther they go.
    bent.footprint += 0.12f * length * (v_sqrt(w->roughness) + 0.5f * (v_abs(w->slope[0]) + v_abs(w->slope[1])));
    trn_read_bed(s, mips, &bent, &bed);
    vf caustics = caustics_at(s, &bent, w, depth);
    EACH(k) {
        vf colour = TRN_WET_ALBEDO * bed.own.colour[k] * v_mix(v_all(1), caustics, bed.own.sun);
        g->own.colour[k] = v_select(is_clear, colour, g->own.colour[k]);
        g->own.normal[k] = v_select(is_clear, bed.own.normal[k], g->own.normal[k]);
    }
    g->own.sky = v_select(is_clear, bed.own.sky, g->own.sky);
    g->own.sun = v_select(is_clear, bed.own.sun, g->own.sun);
}

// Turns the ground's surface into the water that covers a share of it.
static void cover_with_water(const ray *r, const waves *w, const water_column *column, vi is_sea, vf cover, ground *g) {
    surface *own = &g->own;
    vi is_covered = cover > 0;
    // Fresh water is clearer from near by than the cells paint it, where it has to show from the air.
    vf far = v_smoothstep(0.04f, 0.5f, r->footprint), fresh = (0.5f + 0.5f * far) * column->depth + 0.45f * far;
    vf clear[3], foam = v_min(w->foam, v_all(1));
    vf crest = v_where(is_sea, v_smoothstep(0, 1.2f, w->height) * v_smoothstep(-0.7f, -0.1f, r->direction[2]));
    bool shows_bed = v_any(is_covered & (column->known > 0));
    EACH(k) {
        vf halvings = v_select(is_sea, SEA_ABSORPTION[k] * column->depth, TRN_FRESH_ABSORPTION[k] * fresh);
        vf deep = v_select(is_sea, DEEP_SEA[k] + CREST[k] * crest, v_all(TRN_DEEP_FRESH_WATER[k]));
        clear[k] = shows_bed ? column->known * v_exp2(-halvings) : v_all(0);
        vf colour = v_select(column->known > 0, v_mix(deep, own->colour[k], clear[k]), deep);
        colour = v_mix(v_mix(colour, v_all(STIRRED[k]), column->stirred), FOAM * (1 - column->shade), foam);
        own->colour[k] =
            v_select(is_covered, v_select(cover < 1, v_mix(own->colour[k], colour, cover), colour), own->colour[k]);
    }
    // The bed keeps its shading as far as it shows.
    vf hidden = cover * (1 - clear[0] * (1 - foam) * (1 - column->stirred));
    vi has_bed = is_covered & (column->known > 0);
    EACH(k) {
        vf up = k < 2 ? -w->slope[k % 2] : v_all(1);
        own->normal[k] = v_select(has_bed, v_mix(own->normal[k], up, hidden), v_select(is_covered, up, own->normal[k]));
    }
    own->sky = v_select(has_bed, v_mix(own->sky, v_all(1), hidden), v_select(is_covered, v_all(1), own->sky));
    own->shine = v_where(~is_sea, own->shine);
    own->heat = v_where(~is_sea, own->heat);
    g->wet = v_select(is_covered, cover * (1 - foam), g->wet);
}

void trn_read_water(const trn_shading *s, const all_mips *mips, const ray *r, ground *g, water *own) {
    waves *w = &own->waves;
    w->slope[0] = w->slope[1] = w->height = w->foam = v_all(0);
    w->roughness = v_all(2e-4f);
    vi is_sea = own->is_sea & own->is_water, is_inland = own->is_water & ~is_sea & (g->depth > 0);
    vf blur = r->footprint * (1.05f + 0.4f * r->dither) / v_sqrt(v_sqrt(v_max(-r->direction[2], v_all(0.002f))));
    water_column column = {blur, g->depth, v_all(1), v_all(1), v_all(0), v_all(0)};
    vf swell = v_all(LAKE_SWELL), ripples = v_all(LAKE_RIPPLES), sun = g->level_sun;
    if (v_any(is_sea)) {
        vf still = sound_sea(s, r, g, is_sea, &column);
        vi in_surf = is_sea & (still < surf_depth(s->waters)) & -(s->waters->wave_height > 0.01f);
        swell = v_select(is_sea, column.exposure * (0.2f + 0.8f * swell_left(s->waters, still)), swell);
        ripples = v_select(is_sea, 0.2f + 0.8f * column.exposure * v_smoothstep(0, 0.5f, column.depth), ripples);
        sun = v_select(is_sea, v_select(column.known > 0, v_mix(v_all(1), sun, column.known), v_all(1)), sun);
        if (v_any(in_surf))
            add_surf(s, r, g, in_surf, &column, w);
    }
    trn_add_wind_waves(s, r, column.blur, swell, ripples, w);
    if (v_any(is_inland)) {
        waves river = {0};
        trn_add_current(s, r, &g->inland, column.blur, &river);
        V_UNROLL for (int k = 0; k < 2; k++) w->slope[k] += v_where(is_inland, river.slope[k]);
        w->roughness += v_where(is_inland, river.roughness);
        w->foam += v_where(is_inland, river.foam);
    }
    if (s->weather->rain > 0)
        trn_add_rain_rings(s, r, w);
    if (v_any(w->foam > 0.4f))
        add_froth(s, r, &column, w);
    EACH(k) g->own.colour[k] *= v_select(is_sea, v_all(TRN_WET_ALBEDO), v_all(1));
    vi is_clear =
        ((is_sea & (column.known > 0) & (column.depth < 12)) | (is_inland & (column.depth < 5) & (g->wet >= 1))) &
        (r->footprint < TRN_DETAIL_SHOWS_TO);
    if (v_any(is_clear))
        look_through(s, mips, r, w, is_clear, column.depth, g);
    vf cover = v_select(is_sea, v_all(1), v_where(is_inland, g->wet));
    cover_with_water(r, w, &column, is_sea, cover, g);
    // Only the terrain's shadow falls on the surface.
    vf bed_shows = v_all(0);
    if (v_any(is_clear | is_inland))
        bed_shows = v_where(is_clear | is_inland, 1 - cover + g->wet * v_exp2(-2 * column.depth));
    g->own.sun = v_select(cover > 0, sun + v_where(bed_shows > 0, bed_shows * (g->own.sun - sun)), g->own.sun);
}

void trn_reflect_in_water(const trn_shading *s, const ray *r, const ground *g, const water *own, vf sun,
                          vf light[TRN_FILM_PLANES]) {
    const waves *w = &own->waves;
    vf sky[3], mirror = v_where(own->is_water, g->wet * reflect_sky(s, r, w, sun, sky));
    EACH(k) light[k] = v_select(own->is_water, v_mix(light[k], sky[k], mirror), light[k]);
    // Foam mirrors nothing, but must not pass for land.
    light[TRN_FILM_REFLECTANCE] = v_where(own->is_water, mirror + 1e-4f);
    light[TRN_FILM_SKY_SHARE] = v_where(own->is_water, mirror * (sky[0] + sky[1] + sky[2]));
    vf tilt = w->slope[0] * r->direction[0] + w->slope[1] * r->direction[1];
    // One ray stands for many, so it is turned less than they are, or mirror images would fall apart into dots.
    tilt = 0.6f * tilt + v_sqrt(w->roughness) * (0.2f + 0.3f * (r->dither - 0.5f));
    light[TRN_FILM_DISTORTION] = v_where(own->is_water, tilt);
}
