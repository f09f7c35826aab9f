// Draws clouds by sphere tracing their field. Between two samples the density is integrated as a ramp, so the steps
// leave no bands and need no jitter. A ray gathers the few stretches of cloud that it meets, and each is lit once, at
// its mean distance, by how far the light has come through cloud. Lengths are metres.
#include "render/sky/cloud_field.h"

// A stretch is so many stations of a ray, and is lit as one.
enum { MOST_STEPS = 170, MOST_MET = 5, STRETCH = 8 };
// Between the first two stations.
static const float FIRST_STEP = 21;

// The layer curves down to the horizon: it sinks by this times the square of the distance.
static const float CURVATURE = 1 / 9e6f;
static const float FARTHEST = TRN_FARTHEST_CLOUD;
// How far ruffles hang below the base.
static const float LOWEST = -70;
// Halvings of light per metre, well inside a cloud.
static const float EXTINCTION = 0.06f;
// Halvings of their contrast per metre, even where the air over the land is clear.
static const float HIGH_HAZE = 1 / 35000.0f;
static const float CIRRUS_HEIGHT = 6500;

typedef struct {
    vf direction[3];
    float origin[3]; // as a place in the field
    float spread;    // the angle that a texel covers, in radians
} cloud_ray;

// What the stretches of cloud that a ray meets hide of the sky, and that times their distance.
typedef struct {
    vf hidden[MOST_MET], distance[MOST_MET];
    vi count;
    vf hidden_here, distance_here; // of the stretch that it is in
} meetings;

V_INLINE void place_at(const cloud_ray *r, vf distance, vf place[3]) {
    EACH(k) place[k] = r->origin[k] + r->direction[k] * distance;
    place[2] += CURVATURE * distance * distance;
}

// A size of billows fades out before a texel covers it.
V_INLINE vf shown_billow(const trn_cloud_layer *layer, const vf place[3], int size, vf footprint, vi wanted) {
    vf shown = v_where(wanted, detail_fade(footprint, TRN_BILLOW_WIDTHS[size]));
    return v_any(shown > 0) ? v_where(shown > 0, shown * billow_at(layer, place, size)) : v_all(0);
}

typedef struct {
    vf inside;
    vf crest;  // how far the billows that were left out could still move the surface
    vf frayed; // from 0 on the crisp top of a large cloud to 1 at its base, and all over a small one
} cloud_sample;

// Far from any cloud it leaves out the billows that cannot reach.
V_INLINE cloud_sample sample_cloud(const trn_cloud_layer *layer, const vf place[3], vf footprint, vi is_open) {
    const float reach = 1 - TRN_MEAN_BILLOW;
    const float fine = reach * (TRN_BILLOW_HEIGHTS[2] + TRN_BILLOW_HEIGHTS[3]);
    const float all = fine + reach * (TRN_BILLOW_HEIGHTS[0] + TRN_BILLOW_HEIGHTS[1]);
    vf outline = outline_at(layer, place), dome = dome_at(outline, place[2]), billows = v_all(0);
    vi is_near = is_open & (dome > -1.4f * all);
    cloud_sample own = {.crest = v_all(all), .frayed = v_smoothstep(480, 60, place[2] + 0.8f * v_positive(outline))};
    if (v_any(is_near)) {
        vf large = v_where(is_near, billow_at(layer, place, 0)),
           middling = shown_billow(layer, place, 1, footprint, is_near);
        billows = large + middling;
        vi is_close = is_near & (dome + billows > -3 * fine);
        // Where a cloud frays, the larger billows draw the smaller out into wisps.
        vf drawn[3] = {place[0] + 1.9f * own.frayed * middling, place[1] + own.frayed * (large - middling), place[2]};
        vf small = shown_billow(layer, drawn, 2, footprint, is_close);
        drawn[2] += 1.6f * own.frayed * small;
        small += shown_billow(layer, drawn, 3, footprint, is_close);
        billows += small * (1 + 0.7f * own.frayed);
        own.crest = v_select(is_near, v_where(~is_close, v_all(fine)), own.crest);
    }
    own.inside = above_base(layer, dome + billows, place[2], billows);
    return own;
}

// The mean of a density that rises from 0 to 1 as its argument does, while that runs evenly from `from` to `to`.
V_INLINE vf mean_density(vf from, vf to) {
    vf low = v_min(from, to), high = v_max(from, to) + 0.01f;
    vf start = v_clamp(low, 0, 1), end = v_clamp(high, 0, 1);
    return (0.5f * (end * end - start * start) + v_positive(high - v_max(low, v_all(1)))) / (high - low);
}

// Where the ray enters the layer. That is FARTHEST if it never does.
V_INLINE vf entry_distance(const trn_cloud_layer *layer, const cloud_ray *r) {
    float gap = r->origin[2] - (float)trn_clampd(r->origin[2], LOWEST, layer->thickness);
    if (gap == 0)
        return v_all(0);
    vf rise = r->direction[2], square = rise * rise - 4 * CURVATURE * gap;
    vf closing = v_sqrt(v_positive(square)) + (gap < 0 ? rise : -rise);
    vi enters = (square > 0) & (closing > 1e-6f) & (gap < 0 ? rise > -0.012f : rise < 0);
    return v_select(enters, v_min(2 * fabsf(gap) / closing, v_all(FARTHEST)), v_all(FARTHEST));
}

// Keeps the stretch that the lanes of `is_over` have just left, unless it hid next to nothing, and starts another.
V_INLINE void end_stretch(vi is_over, meetings *met) {
    vi is_kept = is_over & (met->hidden_here > 0.006f);
    V_UNROLL
    for (int i = 0; i < MOST_MET; i++) {
        vi is_own = is_kept & (vi_min(met->count, vi_all(MOST_MET - 1)) == i);
        met->hidden[i] += v_where(is_own, met->hidden_here);
        met->distance[i] += v_where(is_own, met->distance_here);
    }
    met->count -= is_kept;
    met->hidden_here = v_where(~is_over, met->hidden_here);
    met->distance_here = v_where(~is_over, met->distance_here);
}

// Samples lie only at numbered stations, which are the same in every frame. Else the clouds would sparkle as they move.
static void trace(const trn_cloud_layer *layer, const cloud_ray *r, meetings *met) {
    const float growth = trn_minf(trn_maxf(4.2f * r->spread, 0.002f), 0.1f), lead = FIRST_STEP / growth;
    const float doublings = (float)trn_log2(1 + growth);
    vf distance = entry_distance(layer, r), left = v_all(1), before = v_all(0);
    vi is_open = distance < FARTHEST, station = v_to_int(v_log2(1 + distance / lead) / doublings), stretch = {0};
    *met = (meetings){0};
    for (int step = 0; step < MOST_STEPS && v_any(is_open); step++) {
        vf place[3], last = distance;
        distance = v_select(is_open, lead * (v_exp2(v_to_float(station) * doublings) - 1), distance);
        vf footprint = distance * r->spread, length = v_positive(distance - last);
        place_at(r, distance, place);
        cloud_sample own = sample_cloud(layer, place, footprint, is_open);
        vf depth = own.inside / (26 + footprint + 230 * own.frayed * own.frayed);
        vi is_in = is_open & (v_max(depth, before) > 0);
        if (v_any(is_in)) {
            end_stretch(is_in & (station / STRETCH != stretch), met);
            stretch = vi_select(is_in, station / STRETCH, stretch);
            vf hidden = v_where(is_in, left * (1 - v_exp2(-EXTINCTION * length * mean_density(before, depth))));
            vf outside = v_where(before < 0, v_clamp(before / (before - depth - 1e-6f), 0, 1));
            met->hidden_here += hidden;
            met->distance_here += hidden * (distance - 0.5f * length * (1 - outside));
            left -= hidden;
        }
        before = depth;
        vf clear = v_clamp(0.75f * (-own.inside - own.crest), 0, 1500);
        station += 1 + v_to_int(clear / (growth * (distance + clear + lead)));
        vf climb = r->direction[2] + 2 * CURVATURE * distance;
        vi has_left = v_select(climb > 0, place[2] - layer->thickness, LOWEST - place[2]) > 0;
        is_open &= ~has_left & (left > 0.02f) & (distance < FARTHEST);
    }
    end_stretch(vi_all(-1), met);
    // What little light is left when a ray is given up counts as hidden.
    vf kept = v_all(1e-6f);
    V_UNROLL for (int i = 0; i < MOST_MET; i++) kept += met->hidden[i];
    vf scale = v_min(v_min((1 - left) * (1 / 0.98f), v_all(1)) / kept, v_all(1.1f));
    V_UNROLL
    for (int i = 0; i < MOST_MET; i++) {
        met->hidden[i] *= scale;
        met->distance[i] *= scale;
    }
}

// The share of a straight way that lies in cloud, from how far inside its ends are.
V_INLINE vf share_inside(vf from, vf to) {
    return (v_positive(from) + v_positive(to)) / (v_abs(from) + v_abs(to) + 1);
}

// The metres of cloud through which light comes to a place just under the surface. `billows` gets those of the three
// largest sizes there. The farther the sample, the fewer sizes it has.
V_INLINE vf light_path(const trn_cloud_layer *layer, const vf place[3], vf footprint, vf outline, vf billows[3]) {
    static const float REACHES[] = {26, 110, 360, 1100};
    static const int SIZES[] = {3, 2, 1, 0};
    const float depth = 12;
    EACH(k) billows[k] = shown_billow(layer, place, k, footprint, vi_all(-1));
    vf sum = billows[0] + billows[1] + billows[2];
    vf error = depth - above_base(layer, dome_at(outline, place[2]) + sum, place[2], sum);
    vf path = v_all(0), before = v_all(depth);
    for (int i = 0; i < TRN_COUNT(REACHES); i++) {
        vf there[3];
        EACH(k) there[k] = place[k] + layer->to_light[k] * REACHES[i];
        sum = v_all(0);
        for (int size = 0; size < SIZES[i]; size++)
            sum += shown_billow(layer, there, size, footprint, vi_all(-1));
        vf inside = above_base(layer, dome_at(outline_at(layer, there), there[2]) + sum, there[2], sum);
        inside += i == 0 ? error : v_all(0);
        path += share_inside(before, inside) * (REACHES[i] - (i ? REACHES[i - 1] : 0));
        before = inside;
    }
    return path;
}

// The light that gets through to a base, as a share of its mean. Thick rolls of cloud are darker.
V_INLINE vf mottle_base(const trn_cloud_layer *layer, const vf place[3], vf footprint, const vf billows[3]) {
    vf east = place[0] + layer->laps[0] + 1.5f * billows[1] + 2 * billows[2];
    vf south = place[1] + layer->laps[1] + billows[0] - 2 * billows[2];
    vf thinness = billows[1] * (-1.0f / 900) - billows[2] * (1.0f / 500);
    float width = 1900, weight = 0.45f + 0.6f * layer->overcast;
    for (uint32_t octave = 0; octave < 3; octave++, width *= 0.34f, weight *= 0.62f)
        thinness +=
            weight * detail_fade(4 * footprint, width) *
            noise_2d((0.8f * east + 0.6f * south) / width, (0.8f * south - 0.6f * east) * (0.6f / width), octave + 9)
                .value;
    return v_exp2(1.3f * thinness);
}

// Light that has scattered once goes mostly onward and is soon lost. What has scattered often goes every way, and far.
static void light_cloud(const trn_cloud_layer *layer, const cloud_ray *r, vf distance, vf colour[3]) {
    vf place[3], billows[3], flash_distance = v_all(0);
    place_at(r, distance, place);
    vf outline = outline_at(layer, place), path = light_path(layer, place, distance * r->spread, outline, billows);
    vf onward = dot(r->direction, layer->to_light), peak = v_exp2(14 * (onward - 1));
    vf sun = (0.55f + 2.2f * peak) * v_exp2(path * (-1.0f / 42)) +
             (0.22f + 0.1f * peak) * v_exp2(path * (-1.0f / 170)) + 0.075f / (1 + path * (1.0f / 350));
    // Hollows between billows see less of the sky.
    vf bulge = billows[0] * (1.0f / 900) + billows[1] * (1.0f / 260) + billows[2] * (1.0f / 110);
    vf is_side = v_smoothstep(10, 300, place[2]), open = v_clamp(1 + bulge, 0.5f, 1.3f);
    vf under = 1 / (1 + v_positive(outline + 0.6f * billows[0]) * (1.0f / 420));
    if (v_any(is_side < 1))
        under *= v_select(is_side < 1, mottle_base(layer, place, distance * r->spread, billows), v_all(1));
    // Only a low sun reaches a base.
    sun *= 1 - (1 - is_side) * v_smoothstep(-60, 160, outline + billows[0]) *
                   trn_minf(trn_maxf(3 * layer->to_light[2], 0), 0.7f);
    EACH(k) flash_distance += (place[k] - layer->flash_at[k]) * (place[k] - layer->flash_at[k]);
    vf flash = under / (1 + flash_distance * (1 / 4e5f));
    EACH(k)
    colour[k] = layer->sunlight[k] * sun * (0.6f + 0.4f * open) + layer->flash[k] * flash +
                v_mix(layer->underside[k] * under, layer->skylight[k] * open, is_side);
}

// What a sheet of ice clouds hides: fibres along one direction, bent by eddies, in wide patches.
static vf cirrus_cover(const trn_cloud_layer *layer, const cloud_ray *r) {
    float height = CIRRUS_HEIGHT - r->origin[2];
    vf rise = v_positive(r->direction[2]), cover = v_where(rise > 0.02f, v_all(layer->cirrus));
    if (height <= 0 || !v_any(cover > 0))
        return v_all(0);
    vf distance = height / (rise + 0.04f), blur = distance * r->spread / (rise + 0.04f);
    vf east = r->origin[0] + layer->laps[0] + r->direction[0] * distance;
    vf south = r->origin[1] + layer->laps[1] + r->direction[1] * distance;
    noise_sample patch = noise_2d(east * (1.0f / 14000), south * (1.0f / 14000), 21);
    noise_sample eddy = noise_2d(east * (1.0f / 3700), south * (1.0f / 3700), 22);
    vf along = 0.8f * east + 0.6f * south, across = 0.8f * south - 0.6f * east + 5000 * patch.value + 900 * eddy.value;
    vf fibres = patch.value + 0.45f * eddy.value + 0.02f;
    float width = 1500, weight = 0.5f;
    for (uint32_t octave = 0; octave < 4; octave++, width *= 0.36f, weight *= 0.62f)
        fibres += weight * detail_fade(blur, width) * noise_2d(along * (0.13f / width), across / width, octave).value;
    return 0.3f * cover * v_smoothstep(0, 0.75f, fibres) * v_smoothstep(0.02f, 0.2f, rise);
}

// Far clouds fade into the sky behind them.
static void draw_texels(const trn_shading *s, const cloud_ray *r, vf texel[TRN_CLOUD_PLANES]) {
    const trn_cloud_layer *layer = &s->sky->clouds;
    meetings met;
    vf left = v_all(1);
    trace(layer, r, &met);
    for (int i = 0; i < MOST_MET; i++) {
        vi counts = met.hidden[i] > 0.002f;
        if (!v_any(counts))
            continue;
        vf distance = v_where(counts, met.distance[i] / met.hidden[i]), colour[3];
        light_cloud(layer, r, distance, colour);
        vf seen = v_exp2(-(1.5f * s->haze + HIGH_HAZE) * distance) * v_smoothstep(FARTHEST, 0.6f * FARTHEST, distance);
        vf hidden = v_where(counts, met.hidden[i] * seen);
        EACH(k) texel[k] += hidden * colour[k];
        texel[TRN_CLOUD_HIDDEN] += hidden;
        texel[i ? TRN_CLOUD_REST_DISTANCE : TRN_CLOUD_FIRST_DISTANCE] += hidden * distance;
        texel[TRN_CLOUD_FIRST] += i ? v_all(0) : hidden;
        left -= v_where(counts, met.hidden[i]);
    }
    vf cirrus = v_positive(left) * cirrus_cover(layer, r);
    vf glow = 0.9f + v_exp2(10 * (dot(r->direction, layer->to_light) - 1));
    EACH(k) texel[k] += cirrus * (glow * layer->sunlight[k] + 0.5f * layer->skylight[k]);
    texel[TRN_CLOUD_HIDDEN] += cirrus;
    texel[TRN_CLOUD_REST_DISTANCE] += cirrus * FARTHEST;
}

// A vector holds a block of texels, whose rays are more alike than those of a row.
static void march(const trn_shading *s, const trn_cloud_picture *picture, int32_t top) {
    enum { ROWS = LANES / 4 };
    const trn_cloud_layer *layer = &s->sky->clouds;
    const trn_camera *camera = &s->camera;
    cloud_ray r = {
        .origin = {camera->eye[0] + layer->offset[0], camera->eye[1] + layer->offset[1], camera->eye[2] - layer->base},
        .spread = 1 / picture->scale};
    for (int32_t y = top; y < top + TRN_CLOUD_BAND; y += ROWS) {
        for (int32_t x = 0; x < picture->width; x += 4) {
            vf u = (v_to_float((vi_ramp() & 3) + x) - picture->centre[0]) / picture->scale;
            vf v = (v_to_float((vi_ramp() >> 2) + y) - picture->centre[1]) / picture->scale;
            vf dome[3] = {2 * u, 2 * v, 1 - u * u - v * v}, texel[TRN_CLOUD_PLANES] = {0};
            EACH(k)
            r.direction[k] =
                picture->is_dome ? dome[k] : camera->forward[k] + u * camera->right[k] + v * camera->down[k];
            normalise(r.direction);
            draw_texels(s, &r, texel);
            for (int i = 0; i < TRN_CLOUD_PLANES; i++)
                for (int64_t row = 0; row < ROWS; row++)
                    memcpy(picture->planes[i] + (y + row) * picture->width + x, (const float *)&texel[i] + 4 * row,
                           sizeof(v4));
        }
    }
}

TRN_DEFINE_KERNELS(trn_cloud_kernels) = {march};
