// What weather does to surfaces: rain darkens them and gathers in puddles, snow lies on what faces up, and lightning
// lights them. Lengths are metres.
#include "render/sky/shade.h"
#include "render/sky/state.h"

static const float SNOW[3] = {0.78f, 0.8f, 0.84f};
// One drop at a time strikes each square of this side, and its ring spreads for so many seconds.
static const float RING_SPACING = 0.22f, RING_SECONDS = 0.45f;

// Patches about `width` wide with ragged edges, from about -0.7 to 0.7.
V_INLINE vf patches(const ray *r, float width, uint32_t key) {
    vf sum = v_all(0);
    float weight = 1;
    for (uint32_t octave = 0; octave < 3; octave++, width *= 0.27f, weight *= 0.45f) {
        vf shown = weight * detail_fade(r->footprint, width);
        if (!v_any(shown > 0))
            break;
        vf along = 0.8f * r->at[0] + 0.6f * r->at[1] + 0.7f * r->at[2], across = 0.8f * r->at[1] - 0.6f * r->at[0];
        sum += shown * noise_2d(along / width, across / width, key + octave).value;
    }
    return sum;
}

// Adds the slopes of the rings that drops make on water. Returns how much of a splash is seen.
V_INLINE vf add_rings(const trn_shading *s, const ray *r, vf slope[2]) {
    const float chance = trn_minf(0.25f * sqrtf((float)s->weather->rain), 1);
    vf shown = detail_fade(r->footprint, 0.09f), splash = v_all(0);
    for (int layer = 0; layer < 2 && v_any(shown > 0); layer++) {
        vf x = v_clamp(r->at[0] * (1 / RING_SPACING), -1e9f, 1e9f) + 0.5f * (float)layer;
        vf y = v_clamp(r->at[1] * (1 / RING_SPACING), -1e9f, 1e9f) + 0.37f * (float)layer;
        vi column = v_to_int(v_floor(x)), row = v_to_int(v_floor(y));
        vf drops = (float)(s->look->clock / RING_SECONDS) + v_uniform(v_hash(column, row, (uint32_t)layer));
        vi hash = (vi)v_hash(column + 977 * v_to_int(drops), row, (uint32_t)layer + 2);
        vf age = drops - v_floor(drops), strength = v_where(byte_of(hash, 3) < chance, shown * (1 - age) * (1 - age));
        x -= v_floor(x) + 0.35f + 0.3f * byte_of(hash, 2);
        y -= v_floor(y) + 0.35f + 0.3f * byte_of(hash, 1);
        vf radius = v_sqrt(x * x + y * y) + 1e-3f, behind = 0.35f * age - radius;
        vf wave = strength * v_sin_turns(12 * behind) * v_positive(1 - 9 * v_abs(behind - 0.06f)) / radius;
        slope[0] += 0.5f * wave * x;
        slope[1] += 0.5f * wave * y;
        splash += v_where((age < 0.12f) & (radius < 0.03f + 0.5f * age), strength);
    }
    return splash;
}

// Water in the pores darkens a surface and deepens its colour, and a film of it mirrors.
static void add_rain(const trn_shading *s, const ray *r, vi is_solid, ground *g) {
    surface *own = &g->own;
    vf wet = v_where(is_solid, s->sky->wetness * (0.65f + 0.35f * v_smoothstep(-0.2f, 0.5f, own->normal[2])));
    vf puddle = v_all(0), slope[2] = {0};
    // Grass, sand and snow let water through.
    vf holds = v_where(r->on_terrain & is_solid,
                       v_smoothstep(0.985f, 0.998f, g->level_normal[2]) * (1 - 0.6f * g->kinds[TRN_GRASSY]));
    if (v_any(holds > 0))
        puddle = v_where(holds > 0,
                         v_smoothstep(0, 0.05f, patches(r, 3.1f, 40) - 0.7f + 0.58f * holds * sqrtf(s->sky->wetness)));
    vf splash = v_where(own->normal[2] > 0.6f, add_rings(s, r, slope)) * (1 - own->leafy);
    // The crests of rings catch light that an even sky would not show.
    vf foam = 0.22f * splash + 0.16f * puddle * (v_abs(slope[0]) + v_abs(slope[1]));
    vf level[3] = {-slope[0], -slope[1], v_all(1)};
    EACH(k) {
        vf soaked = own->colour[k] * (0.36f + 0.55f * own->colour[k] + 0.35f * own->leafy);
        own->colour[k] = v_mix(own->colour[k], soaked, wet) * (1 - 0.45f * puddle) + wet * foam;
        own->normal[k] =
            v_mix(own->normal[k], level[k], puddle) + v_where(~is_solid, k < 2 ? 0.5f * level[k] : v_all(0));
    }
    vf film = 0.03f * wet * own->sky * (1 - 0.7f * v_max(own->leafy, v_where(r->on_terrain, g->kinds[TRN_GRASSY])));
    // Level, bare ground mirrors as water does. The path tracer needs only its gloss for that.
    vf bare = v_smoothstep(0.96f, 0.99f, g->level_normal[2]) * v_smoothstep(0.6f, 0.1f, g->kinds[TRN_GRASSY]);
    vf mirrors = v_max(bare * wet * (0.2f + 0.4f * g->kinds[TRN_SMOOTH]), puddle);
    mirrors = v_where(r->on_terrain & (g->wet == 0) & -!s->is_traced, mirrors);
    g->wet += mirrors;
    own->gloss = v_max(own->gloss, v_mix(film, v_all(0.085f), puddle) * v_smoothstep(0.3f, 0, mirrors));
    own->shine = v_max(own->shine, 0.55f * wet * (1 - own->leafy) + 0.4f * puddle);
}

void trn_reflect_in_wet_ground(const trn_shading *s, const ray *r, const ground *g, vi is_water,
                               vf light[TRN_FILM_PLANES]) {
    vi is_wet = r->on_terrain & ~is_water & (g->wet > 0);
    if (!v_any(is_wet))
        return;
    // A puddle is smooth, and a film of water follows a little of the ground's roughness.
    vf follows = v_select(g->wet > 0.9f, v_all(1), v_all(0.06f)), sky[3];
    vf tilt = -follows * (g->own.normal[0] * r->direction[0] + g->own.normal[1] * r->direction[1]);
    tilt += 0.05f * (1 - g->wet) * (r->dither - 0.3f);
    vf reflection[3] = {r->direction[0], r->direction[1], v_abs(2 * tilt - r->direction[2])};
    normalise(reflection);
    trn_clouded_sky(s, reflection, sky);
    // Schlick's approximation.
    vf grazing = v_clamp(1 + r->direction[2] - tilt, 0, 1);
    vf mirror = g->wet * (0.04f + 0.96f * (grazing * grazing) * (grazing * grazing) * grazing);
    EACH(k) light[k] = v_select(is_wet, v_mix(light[k], sky[k], mirror), light[k]);
    light[TRN_FILM_REFLECTANCE] = v_select(is_wet, mirror, light[TRN_FILM_REFLECTANCE]);
    light[TRN_FILM_SKY_SHARE] = v_select(is_wet, mirror * (sky[0] + sky[1] + sky[2]), light[TRN_FILM_SKY_SHARE]);
    light[TRN_FILM_DISTORTION] = v_select(is_wet, tilt, light[TRN_FILM_DISTORTION]);
}

// `amount` is from 0 to 1. It does not lie on what glows.
static void add_snow(const ray *r, vf amount, ground *g) {
    surface *own = &g->own;
    vf level =
        v_mix(own->normal[2] * (0.55f + 0.45f * own->sky), 0.5f + 0.22f * own->normal[2] + 0.3f * own->sky, own->leafy);
    vf lies = level - 1.05f + 0.72f * amount + 0.3f * patches(r, 1.3f, 50);
    vf cover = v_where(amount > 0, v_smoothstep(-0.12f, 0.16f, lies) * v_min(6 * amount, v_all(1)));
    cover *= v_smoothstep(0.1f, 0, own->heat);
    // Leaves and blades hold it in clumps, between which they show.
    if (v_any(own->leafy > 0)) {
        vf clumps = patches(r, 0.45f, 60) + 0.3f * own->normal[2] + 0.35f * own->sky + 0.14f + 0.12f * amount;
        cover *= v_select(own->leafy > 0, 0.9f * v_smoothstep(0.3f, 0.75f, clumps), v_all(1));
    }
    // New snow lies thinner here and there, and has a grain.
    vf grain = v_where(cover > 0, patches(r, 0.11f, 70));
    cover *= v_min(0.72f + 0.2f * amount + 0.28f * lies + 0.3f * grain, v_all(1));
    EACH(k) {
        own->colour[k] = v_mix(own->colour[k], v_all(SNOW[k]), cover);
        own->normal[k] = v_mix(own->normal[k], g->level_normal[k], v_where(r->on_terrain & (cover > 0), 0.6f * cover));
    }
    own->gloss *= 1 - cover;
    own->shine *= 1 - cover;
}

// How deeply snowed the ground under a prop is: only snow is both smooth and white.
V_INLINE vf snow_below(const trn_heightfield *scene, const ray *r, const ground *g) {
    vi is_smooth = r->on_prop & (g->kinds[TRN_SMOOTH] > 0.3f);
    if (!v_any(is_smooth))
        return v_all(0);
    vf blue = byte_of(vi_gather(scene->colours, vi_load(g->spot.upper) & is_smooth), 2);
    return v_where(is_smooth, 0.8f * v_smoothstep(0.5f, 1, g->kinds[TRN_SMOOTH]) * v_smoothstep(0.7f, 0.85f, blue));
}

// The bolt's own light, which falls off as that of a line does. What the clouds give back is in the ambient light.
static void add_flash(const trn_strike *strike, const ray *r, surface *own) {
    vf distance = v_all(0), facing = v_all(0);
    EACH(k) {
        vf way = 0.7f * strike->foot[k] + 0.3f * strike->top[k] - r->at[k];
        distance += way * way;
        facing += way * own->normal[k];
    }
    distance = v_sqrt(distance) + 1;
    vf light = strike->brightness * own->sky * v_positive(facing / distance) * 1.6f / (1 + distance * (1.0f / 500));
    EACH(k) own->emitted[k] += own->colour[k] * light * TRN_LIGHTNING_COLOUR[k];
}

void trn_apply_weather(const trn_shading *s, const ray *r, ground *g) {
    const trn_sky *sky = s->sky;
    if (!sky)
        return;
    vi is_solid = r->on_prop | (r->on_terrain & (g->wet < 0.5f));
    if (sky->wetness > 0)
        add_rain(s, r, is_solid, g);
    vf snow = v_where(is_solid, v_all(sky->dusting));
    if (sky->has_lying_snow)
        snow = v_max(snow, snow_below(s->scene, r, g));
    if (v_any(snow > 0))
        add_snow(r, snow, g);
    if (sky->wetness > 0 || sky->dusting > 0)
        normalise(g->own.normal);
    if (sky->strike.brightness > 0)
        add_flash(&sky->strike, r, &g->own);
}
