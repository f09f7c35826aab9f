// The ground as a fire crosses it: a thin ragged front that glows, specks of embers behind it, and then char and ash
// between islands that did not burn. The layers are read at places that noise has shifted, which makes the front
// ragged without breaking it. Lengths are metres and times minutes.
#include "render/burning/burning.h"
#include "render/burning/plant_fire.h"
#include "render/burning/shade.h"
#include "render/heightfield/scars.h"

// How deep the glowing edge is, and the minutes in which the embers behind it, and the last few, become half as many.
static const float EDGE_DEPTH = 0.22f, EMBERS_HALVE = 0.22f, LAST_EMBERS_HALVE = 5;

typedef struct {
    vf severity;
    vf burns;    // 1 where the fire takes the ground, and 0 on islands
    vf margin;   // by how much more severity than it needs for that
    vf age;      // since it came
    vf slowness; // minutes that it takes for a metre
    vf patches;  // noise of a few metres, from -1 to 1
    vf blended;  // 1 where that is too fine to show
} ground_fire;

// The four cells around each place, which is held to the map.
V_INLINE texel_spot cells_around(const trn_heightfield *scene, vf east, vf south) {
    const trn_mip *cells = &scene->mips[0];
    // Just short of the last cells, or the slope of the times would be taken from the padding beyond them.
    const float nearly = 0.999999f;
    vf column = v_clamp(east * (1 / scene->cell_x), 0, nearly * (float)(cells->width - 1));
    vf row = v_clamp(south * (1 / scene->cell_y), 0, nearly * (float)(cells->height - 1));
    vi upper = v_to_int(row) * cells->stride + v_to_int(column);
    texel_spot spot = {.across = column - v_to_float(v_to_int(column)), .down = row - v_to_float(v_to_int(row))};
    vi_store(spot.upper, upper);
    vi_store(spot.lower, upper + cells->stride);
    return spot;
}

V_INLINE vf severity_at(const trn_heightfield *scene, const texel_spot *spot) {
    vf scars[4];
    gather_texels(scene->scars, spot, scars);
    return blend_texels(spot, scars);
}

// Bilinear times would make a diamond of a young fire. Their twist tells how the front is curved, and this much more
// makes it a circle. It is 0 on the sides of the square.
V_INLINE vf rounding_of_arrival(const texel_spot *spot, const vf arrivals[4]) {
    vf falling = arrivals[3] - arrivals[0], rising = arrivals[1] - arrivals[2];
    vf twist = arrivals[0] - arrivals[1] - arrivals[2] + arrivals[3];
    vf a = spot->across * (1 - spot->across), b = spot->down * (1 - spot->down);
    return v_select(v_abs(falling) > v_abs(rising), twist, -twist) * (2 * a * b / (a + b + 1e-6f));
}

V_INLINE void read_arrival(const trn_heightfield *scene, const texel_spot *spot, vf spacing, float time,
                           ground_fire *fire) {
    vf arrivals[4], latest = v_all(TRN_LONG_AGO);
    gather_texels(scene->arrivals, spot, arrivals);
    // Where the fire never came, it is taken to have come a little later than beside that.
    V_UNROLL for (int k = 0; k < 4; k++) latest = v_max(v_select(arrivals[k] < TRN_NEVER, arrivals[k], latest), latest);
    V_UNROLL for (int k = 0; k < 4; k++) arrivals[k] = v_select(arrivals[k] < TRN_NEVER, arrivals[k], latest + 1);
    vf across = v_mix(arrivals[1] - arrivals[0], arrivals[3] - arrivals[2], spot->down);
    vf down = v_mix(arrivals[2] - arrivals[0], arrivals[3] - arrivals[1], spot->across);
    fire->slowness = v_clamp(v_sqrt(across * across + down * down) / spacing, 0.01f, 5);
    fire->age = v_min(time - blend_texels(spot, arrivals) - rounding_of_arrival(spot, arrivals), v_all(1e4f));
}

// `far` has the texels for samples that are wider than a cell or lie off the map, or is NULL.
static ground_fire find_ground_fire(const trn_heightfield *scene, const trn_burning *burning, float time,
                                    const vf at[2], vf footprint, const texel_spot *far) {
    static const float WAVELENGTHS[] = {5.3f, 1.5f, 0.4f}, WEIGHTS[] = {1.2f, 0.75f, 0.4f};
    float cell = trn_maxf(scene->cell_x, scene->cell_y);
    ground_fire fire = {.blended = 1 - detail_fade(footprint, WAVELENGTHS[1])};
    bool is_shifted = !far || v_any(footprint <= cell);
    vf shifted[2] = {at[0], at[1]};
    for (int i = 0; i < TRN_COUNT(TRN_FRONT_WAVES) && is_shifted; i++) {
        vf turns = TRN_FRONT_WAVES[i].turns[0] * at[0] + TRN_FRONT_WAVES[i].turns[1] * at[1];
        vf wave = burning->turbulence * v_sin_turns(v_clamp(turns, -1e6f, 1e6f));
        V_UNROLL for (int k = 0; k < 2; k++) shifted[k] += wave * TRN_FRONT_WAVES[i].shift[k];
    }
    for (int octave = 0; octave < TRN_COUNT(WAVELENGTHS); octave++) {
        float wavelength = WAVELENGTHS[octave];
        vf shown = detail_fade(footprint, wavelength);
        if (!v_any(shown > 0))
            break;
        noise_sample own = noise_2d((0.8f * at[0] + 0.6f * at[1]) * (1 / wavelength),
                                    (0.8f * at[1] - 0.6f * at[0]) * (1 / wavelength), 7 + (uint32_t)octave);
        vf shift = shown * (0.25f * burning->turbulence * trn_minf(wavelength, 1));
        fire.patches += shown * WEIGHTS[octave] * own.value;
        shifted[0] += shift * (own.value + 0.5f * own.slope[1]);
        shifted[1] += shift * (own.value - 0.5f * own.slope[0]);
    }
    texel_spot spot = cells_around(scene, shifted[0], shifted[1]);
    if (far) {
        vi is_far = (footprint > cell) | (fade_at(scene, at[0], at[1]) < 1);
        vi_store(spot.upper, vi_select(is_far, vi_load(far->upper), vi_load(spot.upper)));
        vi_store(spot.lower, vi_select(is_far, vi_load(far->lower), vi_load(spot.lower)));
        spot.across = v_select(is_far, far->across, spot.across);
        spot.down = v_select(is_far, far->down, spot.down);
    }
    fire.severity = severity_at(scene, &spot);
    if (!v_any(fire.severity > 0))
        return fire;
    read_arrival(scene, &spot, v_max(footprint, v_all(cell)), time, &fire);
    // The weaker the fire, the more it leaves.
    vf margin = fire.severity - 0.07f - 1.1f * v_positive(fire.patches - 0.2f) * (1 - 0.5f * fire.severity);
    fire.margin = margin;
    fire.burns = v_clamp(0.5f + margin / (0.05f + v_min(0.05f * footprint, v_all(0.05f))), 0, 1);
    return fire;
}

vf trn_ground_fire_age(const trn_prop_view *view, vf east, vf south) {
    // Plants need not follow the finest raggedness.
    const float blur = 0.25f;
    if (!view->scene->scars || !view->burning)
        return v_all(-1e4f);
    ground_fire fire =
        find_ground_fire(view->scene, view->burning, view->fire_time, (vf[]){east, south}, v_all(blur), NULL);
    fire.age += v_where(fire.age > 0, v_all(view->burning->minutes_out));
    // At the scar's edge the fire only singes, and in the end that is as if it were about to come.
    vf singed = v_min(fire.age, 0.1f * fire.margin + 0.005f);
    return v_select(fire.margin > 0.05f, fire.age, v_select(fire.severity > 0, singed, v_all(-1e4f)));
}

static float share_that_burns(const trn_shading *s, const float at[2], float blur) {
    const vf place[2] = {v_all(at[0]), v_all(at[1])};
    return find_ground_fire(s->scene, s->burning, 0, place, v_all(blur), NULL).burns[0];
}

vf trn_scorch_near_ground(const trn_shading *s, const ray *r, vi is_prop) {
    const trn_heightfield *scene = s->scene;
    is_prop &= r->footprint < 1;
    if (!scene->scars || !v_any(is_prop))
        return v_all(0);
    texel_spot spot = cells_around(scene, r->at[0], r->at[1]);
    ground_fire fire = {severity_at(scene, &spot)};
    is_prop &= fire.severity > 0;
    if (!v_any(is_prop))
        return v_all(0);
    vf heights[4];
    gather_texels(scene->heights, &spot, heights);
    read_arrival(scene, &spot, v_all(1), (float)s->look->fire_time, &fire);
    vf reach = (0.4f + 6 * fire.severity) * fire.severity * v_smoothstep(0, 0.4f, fire.age);
    return v_where(is_prop & (reach > 0),
                   v_clamp(1 - (r->at[2] - blend_texels(&spot, heights)) / (reach + 1e-6f), 0, 1));
}

// Black char with drifts of pale ash where the fuel lay thick, and brown where the fire was too weak to char.
V_INLINE void colour_scar(const ground_fire *fire, vf passed, vf mottle, vf grain, vf flecks, ground *g) {
    static const float SCORCH[3] = {0.105f, 0.062f, 0.026f}, CHAR[3] = {0.023f, 0.0195f, 0.016f},
                       ASH[3] = {0.21f, 0.197f, 0.178f};
    vf black = v_smoothstep(0, 0.24f, fire->margin + 0.1f * mottle + 0.15f * grain);
    // From afar the singed patches that a weak fire leaves blend with the char.
    black *= 1 - fire->blended * v_smoothstep(0.54f, 0.18f, fire->severity + 0.12f * mottle);
    vf fuel = 0.02f + 0.95f * fire->severity + 0.2f * mottle - 0.3f * fire->patches + 0.3f * grain + 0.35f * flecks;
    vf ash = 0.6f * v_smoothstep(0.55f, 1.35f, fuel) * v_smoothstep(0.1f, 2.5f, fire->age);
    EACH(k) {
        vf charred = v_mix(CHAR[k] * (1 + 1.3f * flecks) + 0.02f * g->own.colour[k], v_all(ASH[k]), ash);
        vf burnt = v_mix(v_all(SCORCH[k]), charred, black) * (1 + 0.25f * mottle);
        g->own.colour[k] = v_select(passed > 0, v_mix(g->own.colour[k], burnt, passed), g->own.colour[k]);
    }
    g->own.shine *= 1 - passed;
}

// Specks are too small to see from afar, and give their mean there.
V_INLINE vf glow_of(const trn_shading *s, const ray *r, const ground_fire *fire, vf behind, vf grain, vf flecks) {
    float depth = EDGE_DEPTH / (float)s->look->hardness;
    vf width = v_max(v_all(depth), 1.2f * r->footprint), off = behind / width - 0.5f;
    vf thinned = v_sqrt(v_sqrt(depth / width));
    vf edge = v_exp2(-3 * off * off) * thinned * v_clamp(0.6f + 1.1f * grain + 1.3f * flecks, 0, 0.9f);
    vf many = v_exp2(fire->age * (-1 / EMBERS_HALVE));
    vf few = v_exp2(fire->age * (-1 / LAST_EMBERS_HALVE)) * v_smoothstep(0.2f, 0.8f, fire->severity - fire->patches);
    vf density = v_where(behind > 0, 0.3f * many + 0.17f * few);
    vf specks =
        v_min(15 * density, v_all(0.6f)) * v_smoothstep(0, 0.1f, 0.7f * flecks + 0.45f * grain + density - 0.46f);
    vf mean = v_where(behind > 0, 0.11f * many + 0.012f * few);
    return v_max(edge, v_mix(mean, specks, detail_fade(r->footprint, 0.12f)));
}

void trn_add_scar(const trn_shading *s, const ray *r, ground *g) {
    vf share = v_where(r->on_terrain, 1 - g->wet) * v_smoothstep(0.3f, 0.9f, fade_at(s->scene, r->at[0], r->at[1]));
    ground_fire fire = find_ground_fire(s->scene, s->burning, (float)s->look->fire_time, r->at, r->footprint, &g->spot);
    share *= fire.burns;
    if (!v_any(share > 0))
        return;
    vf broad = detail_fade(r->footprint, 31) * noise_2d(r->at[0] * (1.0f / 31), r->at[1] * (1.0f / 31), 5).value;
    vf grain = v_all(0), flecks = v_all(0), shown = detail_fade(r->footprint, 0.2f);
    if (v_any(shown > 0)) {
        noise_sample coarse = noise_2d(r->at[0] * (1 / 0.17f), r->at[1] * (1 / 0.17f), 11);
        noise_sample fine = noise_2d((0.6f * r->at[0] + 0.8f * r->at[1]) * (1 / 0.04f) + 0.5f * coarse.slope[0],
                                     (0.6f * r->at[1] - 0.8f * r->at[0]) * (1 / 0.04f) + 0.5f * coarse.slope[1], 12);
        grain = v_where(shown > 0, shown * coarse.value);
        flecks = v_where(shown > 0, detail_fade(r->footprint, 0.07f) * fine.value);
    }
    vf behind = fire.age / fire.slowness + 0.25f * s->burning->turbulence * grain;
    vf softness = v_max(v_all(EDGE_DEPTH / (float)s->look->hardness), r->footprint);
    vf passed = share * v_smoothstep(-1.2f, 0.4f, behind / softness);
    // Pavement only gathers soot.
    vf bare = s->streets ? v_smoothstep(0.75f, 0.5f, g->kinds[TRN_SMOOTH]) : v_all(1);
    EACH(k) g->own.colour[k] *= 1 - 0.55f * passed * (1 - bare);
    share *= bare;
    colour_scar(&fire, passed * bare, v_clamp(1.1f * g->mottle + 0.9f * broad, -1, 1), grain, flecks, g);
    g->own.heat = v_select(share > 0, share * glow_of(s, r, &fire, behind, grain, flecks), g->own.heat);
}

TRN_DEFINE_KERNELS(trn_scar_kernels) = {share_that_burns};
