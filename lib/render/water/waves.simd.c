// The wind's waves from their maps, with crests sharpened as Stokes's are; whitecaps; the lace of foam; and the rings
// of rain. Waves too small for a sample become its roughness. Lengths are metres.
#include "render/water/waves.h"

// The share of the square of a wave's height that is added to it, in root mean squares.
static const float SHARPENING = 0.14f;

typedef struct {
    vf along, aside;
} wind_place;

// Exact at the powers of 2, and straight between them.
V_INLINE vf rough_log2(vf x) {
    return v_to_float((vi)x - 0x3f800000) * 0x1p-23f;
}

// Close to a sine, and cheaper.
V_INLINE vf rough_sine(vf turns) {
    turns = v_clamp(turns, -1e6f, 1e6f) + 0.0f;
    vf past = turns - v_floor(turns) - 0.5f;
    return past * (16 * v_abs(past) - 8);
}

// Slow noise bends the axes, so that the maps' repeats do not line up.
V_INLINE wind_place place_in_wind(const trn_shading *s, vf east, vf south) {
    vf along = east * s->downwind[0] + south * s->downwind[1], aside = south * s->downwind[0] - east * s->downwind[1];
    vf bend = rough_sine(along * (1.0f / 610) + aside * (1.0f / 270));
    vf twist = rough_sine(along * (1.0f / 347) - aside * (1.0f / 830));
    return (wind_place){along + 9 * bend, aside + 17 * twist};
}

// Returns the height in root mean squares.
V_INLINE vf read_band(const trn_waters *waters, int band, wind_place place, vf blur, relief_texels *texels) {
    float per_metre = 1 / waters->bands[band].metres;
    const trn_relief_map *map = &waters->waves[band];
    read_relief(map, place.along * per_metre, place.aside * per_metre, relief_level(map, blur * per_metre), texels);
    return relief_height(texels) * (1 / TRN_WAVE_PARTS);
}

vf trn_swell_height(const trn_shading *s, vf east, vf south, vf blur) {
    wind_place place = place_in_wind(s, east, south);
    vf sum = v_all(0);
    for (int band = 0; band < 2; band++) {
        relief_texels texels;
        if (!s->waters->is_raised[band])
            continue;
        vf height = read_band(s->waters, band, place, blur, &texels);
        sum += s->waters->bands[band].height * (height + SHARPENING * (height * height - 1));
    }
    return sum;
}

vf trn_foam_at(const trn_waters *waters, vf east, vf south, vf blur, vf share) {
    vi is_patchy = (share > 0.01f) & (blur < 2);
    if (!v_any(is_patchy))
        return v_clamp(share, 0, 1);
    noise_sample swirl = noise_2d(0.7f * east, 0.7f * south, 41);
    vf patchy = v_clamp(share + 2.6f * detail_fade(blur, 1.6f) * swirl.value * share * v_positive(1 - share), 0, 1);
    east += 0.24f * swirl.slope[0];
    south += 0.24f * swirl.slope[1];
    vf bubbles = lace_at(waters, south, east, blur, 0.045f);
    vf wide = lace_at(waters, east, south, blur, 0.95f);
    vf narrow = lace_at(waters, 0.8f * east + 0.6f * south, 0.8f * south - 0.6f * east, blur, 0.26f);
    vf lace = 0.88f * v_max(0.75f * wide + 0.25f * narrow, 0.35f * wide + 0.6f * narrow) + 0.12f * bubbles;
    vf thickness = lace - 0.84f + 0.8f * patchy;
    vf white = v_clamp(0.35f + thickness / (0.2f + 0.8f * blur), 0, 1) * v_smoothstep(0.01f, 0.15f, patchy);
    white *= v_min(0.4f + 0.25f * bubbles + 1.1f * v_positive(thickness), v_all(1));
    return v_select(is_patchy, v_mix(white, patchy, v_smoothstep(0.1f, 0.8f, blur)), v_clamp(share, 0, 1));
}

// A crest breaks where the bands stand high together, and leaves foam behind as it runs on. `crest` is in root mean
// squares, and `lost` is the share of the waves that a sample cannot show.
static vf whitecaps_at(const trn_shading *s, wind_place place, vf blur, vf crest, vf lost) {
    const trn_waters *waters = s->waters;
    relief_texels texels;
    wind_place ahead = {place.along + 2.2f * waters->wave_height, place.aside};
    vf passed = waters->is_raised[0] ? read_band(waters, 0, ahead, blur, &texels) : v_all(0);
    vf fresh = v_smoothstep(-0.3f, 0.6f, crest - waters->breaks_above);
    vf trailing = 0.5f * v_smoothstep(-1.2f, 0.5f, 0.8f * passed + 0.3f * crest - waters->breaks_above);
    vf share = v_max(fresh, trailing);
    // The wind draws foam out into streaks.
    return trn_foam_at(waters, 0.45f * place.along, place.aside, blur, share) + 0.6f * lost * waters->whitecaps;
}

void trn_add_wind_waves(const trn_shading *s, const ray *r, vf blur, vf swell, vf ripples, waves *own) {
    static const float IN_CREST[TRN_WAVE_BANDS] = {0.8f, 0.56f, 0.2f, 0};
    const trn_waters *waters = s->waters;
    wind_place place = place_in_wind(s, r->at[0], r->at[1]);
    // Gusts roughen some patches more than others, and drift down the wind.
    vf drifted = place.along - 0.5f * (float)s->wind_run, slopes[2] = {0}, crest = v_all(0);
    vf gusts =
        1 + 0.9f * detail_fade(blur, 500) * noise_2d(drifted * (1.0f / 900), place.aside * (1.0f / 420), 7).value;
    if (v_any(blur < 25))
        gusts += 0.8f * detail_fade(blur, 40) * noise_2d(drifted * (1.0f / 23), place.aside * (1.0f / 41), 8).value;
    vf longest_lost = v_all(1);
    for (int band = 0; band < TRN_WAVE_BANDS; band++) {
        const trn_wave_band *size = &waters->bands[band];
        vf steepness = size->slope * waters->ruffled * (band < 2 ? swell : ripples * gusts);
        vi shows = (blur < TRN_WAVES_SHOW_TO * size->shortest) & -waters->is_raised[band];
        if (!v_any(shows)) {
            own->roughness += steepness * steepness;
            continue;
        }
        // Each halving of the map takes a third of a band's slopes.
        vf lost = v_clamp((1.0f / 3) * rough_log2(blur * (8 / (TRN_WAVES_SHOW_TO * size->shortest))), 0, 1);
        lost = v_select(shows, lost, v_all(1));
        own->roughness += lost * (steepness * steepness);
        longest_lost = band == 0 ? lost : longest_lost;
        relief_texels texels;
        vf shown = v_where(shows, v_smoothstep(1, 0.75f, lost));
        vf height = shown * read_band(waters, band, place, blur, &texels);
        steepness *= shown * v_max(1 + 2 * SHARPENING * height, v_all(0.3f));
        V_UNROLL for (int k = 0; k < 2; k++) slopes[k] += v_where(shows, steepness * relief_slope(&texels, k));
        crest += v_where(shows, IN_CREST[band] * height);
    }
    own->slope[0] += slopes[0] * s->downwind[0] - slopes[1] * s->downwind[1];
    own->slope[1] += slopes[0] * s->downwind[1] + slopes[1] * s->downwind[0];
    own->height += 0.4f * swell * crest;
    if (waters->whitecaps > 1.2e-3f && v_any(swell > 0.5f))
        own->foam += v_where(swell > 0.5f, (2 * swell - 1) * whitecaps_at(s, place, blur, crest, longest_lost));
}

// Each square of a grid has one drop after another, whose ring spreads to the square's sides.
void trn_add_rain_rings(const trn_shading *s, const ray *r, waves *own) {
    const float square = 0.3f, seconds = 0.55f, rain = (float)s->weather->rain, share = rain / (rain + 5);
    vf shown = detail_fade(r->footprint, 0.07f);
    own->roughness += 0.004f * share * (1 - shown);
    for (int layer = 0; layer < 3 && v_any(shown > 0); layer++) {
        vf u = v_clamp(r->at[0] * (1 / square), -1e9f, 1e9f) + 0.37f * (float)(layer + 1);
        vf v = v_clamp(r->at[1] * (1 / square), -1e9f, 1e9f) + 0.61f * (float)(layer + 1);
        vi column = v_to_int(v_floor(u)), row = v_to_int(v_floor(v));
        vf time = (float)s->look->clock / seconds + v_uniform(v_hash(column, row, (uint32_t)layer));
        vu drop = v_hash(column + 97 * v_to_int(time), row, 50 + (uint32_t)layer);
        vf age = time - v_floor(time);
        vf right = u - v_floor(u) - 0.4f - 0.2f * v_uniform(drop << 8);
        vf down = v - v_floor(v) - 0.4f - 0.2f * v_uniform(drop << 16), distance = v_sqrt(right * right + down * down);
        vf behind = 0.4f * age - distance, ring = v_smoothstep(0, 0.03f, behind) * v_smoothstep(0.2f, 0.05f, behind);
        vf rise = 0.5f * shown * ring * (1 - age) * v_sin_turns(9 * behind) / (distance + 0.01f);
        rise = v_where((v_uniform(drop) < share) & (shown > 0), rise);
        own->slope[0] += rise * right;
        own->slope[1] += rise * down;
    }
}
