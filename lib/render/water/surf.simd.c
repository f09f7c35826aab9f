// Surf, and where rays meet the sea. A wave in shallow water runs at the root of gravity times depth, so on an even
// shore its phase is a function of the depth: crests follow the contours and crowd together as they come in. Each
// steepens, breaks where it is about as high as the water is deep, and runs up the beach and back. Lengths are metres.
#include "render/water/waves.h"

// In seconds. The surf starts again each hour, since its phase must stay precise as a float.
static const float SURF_PERIOD = 6, SURF_REPEAT = 3600;

V_INLINE void find_floor_texels(const trn_heightfield *scene, int level, vf east, vf south, texel_spot *spot) {
    const trn_mip *mip = &scene->mips[level];
    float scale = 1 / (float)(1 << level);
    vf column = (east * (1 / scene->cell_x) + 0.5f) * scale - 0.5f,
       row = (south * (1 / scene->cell_y) + 0.5f) * scale - 0.5f;
    find_finest_texels(mip, v_clamp(column, 0, (float)(mip->width - 1)), v_clamp(row, 0, (float)(mip->height - 1)),
                       spot);
}

static void find_shore(const trn_shading *s, vf east, vf south, surf *found) {
    int level = s->waters->floor_level;
    texel_spot spot;
    vf texels[4];
    find_floor_texels(s->scene, level, east, south, &spot);
    gather_texels(s->scene->normals + s->scene->mips[level].first, &spot, texels);
    vf to_east = 2 * blend_field(&spot, texels, 0, 10) - 1, to_south = 2 * blend_field(&spot, texels, 10, 10) - 1;
    found->slope = v_sqrt(to_east * to_east + to_south * to_south);
    found->seaward[0] = to_east / (found->slope + 0.01f);
    found->seaward[1] = to_south / (found->slope + 0.01f);
}

// Broken water tumbles forward in lobes, which are about twice as wide as the wave is high.
V_INLINE vf lobes_at(vf east, vf south, vf phase, float height) {
    float per_metre = 0.55f / height;
    return noise_2d(per_metre * east + 2.5f * phase, per_metre * south, 42).value +
           0.5f * noise_2d(2.7f * per_metre * east, 2.7f * per_metre * south + 7 * phase, 40).value;
}

void trn_find_surf(const trn_shading *s, vf east, vf south, vf depth, vf exposure, surf *found) {
    const float usual = 1.15f * s->waters->wave_height + 1e-4f, outer = surf_depth(s->waters) + 1e-3f;
    // High waves feel a wide and uneven floor, and would break up into stripes if they took it to be level.
    const float least_gradient = 0.025f + 0.07f * trn_maxf(usual - 1, 0);
    find_shore(s, east, south, found);
    vf slope = found->slope;
    vf under = v_clamp(depth, 0, outer);
    vf gradient = v_sqrt(v_min(slope * slope, v_all(0.08f)) + least_gradient * least_gradient);
    vf seconds_out = 2 * v_sqrt((under + 0.1f * usual) * (float)(1 / TRN_GRAVITY)) / gradient;
    vf phase = (float)(fmod(s->look->clock, SURF_REPEAT) / SURF_PERIOD) + seconds_out * (1 / SURF_PERIOD) + 2 +
               1.1f * noise_2d(east * (1.0f / 57), south * (1.0f / 57), 43).value;
    // No two waves are alike, nor is one alike along its crest.
    noise_sample own = noise_2d(east * (1.0f / 13) + 0.6f * phase, south * (1.0f / 13) + 0.45f * phase, 44);
    // They have spent themselves before they are far over a flat.
    vf size = usual * (1 + 1.25f * own.value) * exposure * (0.35f + 0.65f * v_smoothstep(0.002f, 0.022f, slope));
    vf relative = under / size;
    found->broken = v_smoothstep(2, 1.4f, relative);
    vf lobes = v_any(found->broken > 0) ? v_where(found->broken > 0, lobes_at(east, south, phase, usual)) : v_all(0);
    phase += 0.07f * own.slope[0] + 0.035f * found->broken * lobes;
    vf age = found->age = phase - v_floor(phase);
    vf front = 0.05f + 0.35f * v_smoothstep(1.2f, 5, relative);
    vf profile = v_max(v_smoothstep(1, 0, age / (1 - front)), v_smoothstep(1, 0, (1 - age) / front));
    profile *= profile * v_mix(v_all(1), profile, v_smoothstep(4, 1.5f, relative));
    vf height =
        v_min(size, 0.62f * under) * v_smoothstep(outer, 0.3f * outer, under) * (1 + 0.55f * found->broken * lobes);
    // A steep beach throws the water higher, as Hunt found.
    found->runup = size * v_min(5 * slope, v_all(0.45f));
    vf rushed = v_sqrt(age) * 0.6f + 0.4f * age, swash = 4 * rushed * (1 - rushed);
    found->height = height * (profile - 0.2f * v_smoothstep(0.5f, 2, relative)) +
                    found->runup * swash * swash * v_smoothstep(1.2f, 0, relative);
    vf roller = v_smoothstep(0.9f, 0.2f, (1 - age) / front), left = 1 - age;
    vf trail = v_smoothstep(0.09f, 0, age) * 0.4f + 0.48f * left * left * left * left + 0.15f;
    found->foam = found->broken * v_max(1.15f * roller, trail) * v_smoothstep(0.02f, 0.25f, size);
}

// The height of the sea above its level. Around the map it is taken to be deep.
static vf sea_height(const trn_shading *s, vi wanted, vf east, vf south, vf blur) {
    const trn_heightfield *scene = s->scene;
    texel_spot spot;
    vf texels[4];
    find_floor_texels(scene, 0, east, south, &spot);
    gather_texels(scene->heights, &spot, texels);
    vf outside = v_max(v_max(-east, east - trn_heightfield_span(scene, 0)),
                       v_max(-south, south - trn_heightfield_span(scene, 1)));
    vf depth = scene->sea - blend_texels(&spot, texels) + 0.1f * v_positive(outside);
    vf exposure = exposure_at(s->waters, east, south);
    vf swell = v_where(wanted, exposure * v_positive(1.1f * swell_left(s->waters, depth) - 0.1f));
    vf height = v_any(swell > 0) ? v_where(swell > 0, swell * trn_swell_height(s, east, south, blur)) : v_all(0);
    vi is_shallow = wanted & (depth < surf_depth(s->waters));
    if (v_any(is_shallow)) {
        surf found;
        trn_find_surf(s, east, south, depth, exposure, &found);
        height += v_where(is_shallow, found.height);
    }
    return height;
}

// A ray from the eye, on its way through the layer that the waves fill.
typedef struct {
    const vf *direction;
    vf spread; // a sample's width at a depth of 1
    vf share;  // of the waves' height that is drawn
    float eye; // above the sea's level
} sea_ray;

// How far the ray is above the sea at a depth along the camera's axis.
static vf clearance(const trn_shading *s, const sea_ray *own, vi wanted, vf depth) {
    vf east = s->camera.eye[0] + own->direction[0] * depth, south = s->camera.eye[1] + own->direction[1] * depth;
    return own->eye + own->direction[2] * depth -
           own->share * sea_height(s, wanted, east, south, 2 * own->spread * depth);
}

// Steps as far as the clearance allows, until it is under the surface, and then closes in by false position. The end
// that stays counts for half, or a steep wave would hold it back.
static vf trace_waves(const trn_shading *s, const sea_ray *own, vi is_open, vf from, vf to, vf hidden_from) {
    enum { STEPS = 11, REFINEMENTS = 4 };
    vf least = (to - from) * (1.0f / STEPS), per_clearance = 1 / (0.08f - own->direction[2]);
    vf above = v_max(clearance(s, own, is_open, from), v_all(1e-4f)), below = v_all(-1e-4f);
    vi has_met = {0};
    for (int step = 0; step < STEPS && v_any(is_open); step++) {
        vf next = v_min(from + v_max(above * per_clearance, least), to), there = clearance(s, own, is_open, next);
        vi meets = is_open & (there <= 0);
        to = v_select(meets, next, to);
        below = v_select(meets, there, below);
        has_met |= meets;
        is_open &= ~meets;
        from = v_select(is_open, next, from);
        above = v_select(is_open, there, above);
        is_open &= (next < to) & (next < hidden_from);
    }
    is_open = has_met;
    for (int round = 0; round < REFINEMENTS && v_any(is_open); round++) {
        vf next = from + (to - from) * above / (above - below), there = clearance(s, own, is_open, next);
        vi is_above = is_open & (there > 0), is_below = is_open & (there <= 0);
        is_open &= v_abs(there) > own->spread * next;
        from = v_select(is_above, next, from);
        above = v_select(is_above, there, v_select(is_below & is_open, 0.5f * above, above));
        to = v_select(is_below, next, to);
        below = v_select(is_below, there, v_select(is_above & is_open, 0.5f * below, below));
    }
    return v_select(has_met, from + (to - from) * above / (above - below), to);
}

vf trn_water_nearness(const trn_shading *s, const vf direction[3], vf footprint, vf nearest) {
    float eye = trn_maxf(s->camera.eye[2] - trn_maxf(s->scene->sea, s->scene->base), 0.01f);
    vf level = v_positive(direction[2] * (-1 / eye));
    if (!s->waters || isinf(s->scene->sea) || s->waters->wave_height < 0.01f)
        return level;
    // The waves are flattened where they would be lower than a sample, and kept from rising over the eye.
    float height = s->waters->wave_height, crests = 1.25f * height, troughs = 0.7f * height;
    vf per_fall = -1 / v_min(direction[2], v_all(-1e-6f));
    vf share =
        trn_minf(0.9f * eye / crests, 1) * v_smoothstep(0.42f * height, 0.14f * height, footprint * eye * per_fall);
    vf from = (eye - share * crests) * per_fall, to = (eye + share * troughs) * per_fall;
    vi is_traced = (level > 0) & (share > 0) & (nearest * from < 1);
    if (!v_any(is_traced))
        return level;
    sea_ray own = {direction, footprint, share, eye};
    vf hidden_from = 1 / v_max(nearest, v_all(1e-9f));
    vf depth = trace_waves(s, &own, is_traced, v_where(is_traced, from), v_where(is_traced, to), hidden_from);
    return v_select(is_traced, 1 / depth, level);
}
