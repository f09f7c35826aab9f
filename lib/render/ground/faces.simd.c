// Reads the detail maps. Their repeats are hidden by shifting them at random from region to region; where two regions
// meet, whichever copy stands higher shows, so that stones stay whole. Shadows come from a few steps toward the light.
#include "render/ground/faces.h"

#include "render/ground/relief_texels.h"

// The spacing of vertices, in metres, at which the mesh has stopped following rock and loose stones.
static const float ROCK_DISPLACED_TO = 2.5f, STONES_DISPLACED_TO = 0.3f;
// Plants and stones stand on the smooth ground, and would float over a deeper hollow in level rock.
static const float DEEPEST_HOLLOW = 0.06f;
// Cells of fewer metres get less of it.
static const float FULL_RELIEF_CELL = 0.5f;

bool trn_project_face(const trn_heightfield *scene, const vf at[3], const vf normal[3], int axis, vi wanted,
                      ground_face *face) {
    const trn_bedding *bedding = &scene->bedding;
    vf top = v_smoothstep(0.66f, 0.74f, normal[2]);
    vf eastward = v_smoothstep(-0.07f, 0.07f, v_abs(normal[0]) - v_abs(normal[1]));
    face->is_east = vi_all(-(axis == 0));
    face->is_top = vi_all(-(axis == 2));
    face->weight = v_where(wanted, axis == 2 ? top : (1 - top) * (axis == 0 ? eastward : 1 - eastward));
    face->u = at[axis == 0 ? 1 : 0];
    face->v = at[1];
    face->boldness = v_all(1);
    if (!v_any(face->weight > 0))
        return false;
    if (axis < 2) {
        // On cliffs the map's beds lie along the strata.
        double per_metre = axis == 0 ? bedding->per_south : bedding->per_east;
        face->v = -at[2] - face->u * (float)trn_clampd(per_metre / (bedding->per_metre + 1e-12), -0.6, 0.6);
        // Beds that are straight and even would look like masonry.
        noise_sample fold = noise_2d(face->u * (1.0f / 31) + face->v * (1.0f / 90), face->v * (1.0f / 23), 4);
        face->u += 2.5f * fold.slope[1];
        face->v += 6 * fold.value;
        face->boldness = v_clamp(0.8f + 2.2f * fold.value, 0.15f, 1.25f);
    }
    return true;
}

void trn_face_the_light(const trn_shading *s, const vf normal[3], vi is_lit, ground_face *face) {
    const float *to_light = s->light.to_light;
    vf u = v_select(face->is_east, v_all(to_light[1]), v_all(to_light[0]));
    vf v = v_select(face->is_top, v_all(to_light[1]), v_all(-to_light[2]));
    vf facing = v_select(face->is_top, normal[2], v_select(face->is_east, normal[0], normal[1]));
    vf per_length = 1 / v_sqrt(u * u + v * v + 1e-6f);
    face->to_light[0] = u * per_length;
    face->to_light[1] = v * per_length;
    face->light_rise =
        v_where(is_lit & -s->look->shadows, dot(normal, to_light) * per_length / v_max(v_abs(facing), v_all(0.3f)));
}

// The region's own copy of a map and, near its border, the neighbour's.
typedef struct {
    vi level;
    vf u[2], v[2], heights[2];
    relief_texels texels[2];
    vf second; // the share of the neighbour's; the rest of that is set only if some lane has any
    vf height; // of both together
} copies;

V_INLINE void read_copy(const trn_relief_map *map, vf u, vf v, vf region, int which, copies *found) {
    found->u[which] = u + 0.381966f * region;
    found->v[which] = v + 0.754878f * region;
    read_relief(map, found->u[which], found->v[which], found->level, &found->texels[which]);
    found->heights[which] = relief_height(&found->texels[which]);
}

static void read_copies(const trn_detail_map *own, float metres, const ground_face *face, copies *found) {
    // The share of a region's width, along each border, in which the neighbour may show.
    const float border = 0.13f;
    vf u = face->u * (1 / metres), v = face->v * (1 / metres);
    vf choice = 8 + 2.6f * noise_2d(0.41f * u + 0.23f * v, 0.41f * v - 0.23f * u, 3).value, region = v_floor(choice);
    vf past = choice - region - 0.5f, inside = (0.5f - v_abs(past)) * (1 / border);
    found->level = relief_level(&own->map, face->width * (1 / metres));
    read_copy(&own->map, u, v, region, 0, found);
    found->height = found->heights[0];
    found->second = v_all(0);
    if (!v_any(inside < 1))
        return;
    read_copy(&own->map, u, v, region + v_select(past < 0, v_all(-1), v_all(1)), 1, found);
    vf rival = found->heights[1] - (1.5f * own->spread + 0.5f) * inside / v_max(1 - inside, v_all(1e-3f));
    found->second = v_where(inside < 1, v_smoothstep(-0.6f, 0.6f, rival - found->heights[0]));
    found->height = v_select(inside < 1, v_max(found->heights[0], rival), found->heights[0]);
}

static vf sun_share(const trn_detail_map *own, const copies *found, vf floor, vf strength, const ground_face *face) {
    static const float STEPS[] = {0.14f, 0.42f, 1};
    vi is_second = found->second > 0.5f;
    int last = v_any(is_second);
    vf u = v_select(is_second, found->u[last], found->u[0]), v = v_select(is_second, found->v[last], found->v[0]);
    vf height = v_select(is_second, found->heights[last], found->heights[0]), sun = v_all(1);
    height = v_select(floor > 0, v_max(height, floor), height);
    vf rise = face->light_rise / v_max(strength, v_all(0.01f));
    // In texels: as far as the tallest relief can throw a shadow.
    vf reach = v_clamp(v_select(floor > 0, v_all(11), v_all(2.2f * own->spread + 2.5f)) / (rise + 0.02f), 1, 36) *
               (0.88f + 0.12f * face->dither);
    for (int i = 0; i < TRN_COUNT(STEPS); i++) {
        vf distance = STEPS[i] * reach, repeats = distance * (1 / (float)own->map.side);
        relief_texels there;
        read_relief(&own->map, u + repeats * face->to_light[0], v + repeats * face->to_light[1], found->level, &there);
        vf above = relief_height(&there) - height - distance * rise;
        sun = v_min(sun, v_clamp(1 - above / (0.1f + 0.08f * distance), 0, 1));
    }
    return sun;
}

static void read_looks(const trn_relief_map *map, const relief_texels *texels, fine_relief *found) {
    vf looks[4];
    gather_texels(map->looks, &texels->spot, looks);
    V_UNROLL for (int k = 0; k < 2; k++) found->slope[k] = relief_slope(texels, k);
    EACH(k) found->colour[k] = TRN_BRIGHTEST_RELIEF * blend_field(&texels->spot, looks, 8 * k, 8);
    found->sky = blend_field(&texels->spot, looks, 24, 8);
}

V_INLINE void mix_in(vf *own, vf other, vf share) {
    *own = v_select(share > 0, v_mix(*own, other, share), *own);
}

void trn_read_relief(const trn_detail_map *own, float metres, vf strength, const ground_face *face,
                     fine_relief *found) {
    copies both;
    read_copies(own, metres, face, &both);
    read_looks(&own->map, &both.texels[0], found);
    if (v_any(both.second > 0)) {
        fine_relief other;
        read_looks(&own->map, &both.texels[1], &other);
        V_UNROLL for (int k = 0; k < 2; k++) mix_in(&found->slope[k], other.slope[k], both.second);
        EACH(k) mix_in(&found->colour[k], other.colour[k], both.second);
        mix_in(&found->sky, other.sky, both.second);
    }
    found->height = both.height * strength * (metres / (float)own->map.side);
    V_UNROLL for (int k = 0; k < 2; k++) found->slope[k] *= strength;
    // Colours are drawn out on the steep sides of the relief.
    vf level = v_smoothstep(3, 0.7f, found->slope[0] * found->slope[0] + found->slope[1] * found->slope[1]);
    EACH(k) found->colour[k] = v_mix(v_all(0.9f), found->colour[k], 0.35f + 0.65f * level);
    found->sky = v_mix(v_all(1), found->sky, v_min(strength, v_all(1)));
    // The coarse levels are too flat to cast shadows.
    vi is_lit = (face->light_rise > 0) & (both.level < 5);
    vf floor = face->floor * ((float)own->map.side / metres);
    found->sun = v_any(is_lit) ? v_select(is_lit, sun_share(own, &both, floor, strength, face), v_all(1)) : v_all(1);
}

void trn_find_make(const trn_heightfield *scene, const vf at[3], ground_make *make) {
    const trn_mip *mip = &scene->mips[0];
    vf column = at[0] * (1 / scene->cell_x), row = at[1] * (1 / scene->cell_y), texels[4];
    float last_column = (float)(mip->width - 1), last_row = (float)(mip->height - 1);
    vf on_map = v_clamp(v_min(v_min(column, last_column - column), v_min(row, last_row - row)), 0, 1);
    column = v_clamp(column, 0, last_column);
    row = v_clamp(row, 0, last_row);
    texel_spot spot;
    find_finest_texels(mip, column, row, &spot);
    gather_texels(scene->kinds, &spot, texels);
    make->rocky = on_map * blend_field(&spot, texels, trn_structure_shift(TRN_ROCKY), trn_structure_bits(TRN_ROCKY));
    make->stony = on_map * blend_field(&spot, texels, trn_structure_shift(TRN_STONY), trn_structure_bits(TRN_STONY));
    gather_texels(scene->normals, &spot, texels);
    V_UNROLL for (int k = 0; k < 2; k++) make->normal[k] = 2 * blend_field(&spot, texels, 10 * k, 10) - 1;
    make->normal[2] = v_sqrt(v_positive(1 - make->normal[0] * make->normal[0] - make->normal[1] * make->normal[1]));
    make->evenness = v_all(1);
    vf slid = make->stony * rubble_slid(make->normal[2]);
    make->rocky += slid;
    make->stony -= slid;
    vf sharpness = v_smoothstep(0.05f, 0.4f, make->rocky + make->stony), rises[2];
    if (!v_any(sharpness > 0))
        return;
    // The cells' normals round off a crag's edges, where a map from the wrong side would be drawn out into streaks.
    trn_smooth_heights(scene, column, row, rises);
    vf sharp[3] = {rises[0] * (-1 / scene->cell_x), rises[1] * (-1 / scene->cell_y), v_all(1)};
    vf steeper[3] = {[2] = v_all(1)}, agreement = v_all(0);
    for (int k = 0; k < 2; k++) {
        vf own = make->normal[k] / v_max(make->normal[2], v_all(0.05f)), fine = sharp[k];
        steeper[k] = v_mix(own, fine, sharpness * fine * fine / (own * own + fine * fine + 1e-9f));
    }
    normalise(sharp);
    normalise(steeper);
    EACH(k) agreement += sharp[k] * make->normal[k];
    EACH(k) make->normal[k] = v_select(sharpness > 0, steeper[k], make->normal[k]);
    make->evenness = v_select(sharpness > 0, v_smoothstep(0.75f, 0.99f, agreement), v_all(1));
}

static vf height_in_map(const trn_detail_map *own, float metres, const ground_face *face) {
    copies both;
    read_copies(own, metres, face, &both);
    return both.height * (metres / (float)own->map.side);
}

// Scree or gravel, lifted so that it lies mostly above the smooth ground.
static vf rubble_height(const trn_ground_detail *detail, int kind, vf share, const ground_face *face) {
    const trn_detail_map *own = &detail->maps[kind];
    share *= v_smoothstep(0.035f * own->metres, 0.018f * own->metres, face->width);
    if (!(detail->shown >> kind & 1) || !v_any(share > 0))
        return v_all(0);
    return v_where(share > 0, share * (0.007f * own->metres + RUBBLE_STRENGTH * height_in_map(own, own->metres, face)));
}

void trn_displace_ground(const trn_heightfield *scene, const inland_water *water, vf spacing, vf at[3]) {
    const trn_ground_detail *detail = scene->detail;
    if (!detail || !(detail->shown & (1U << TRN_GROUND_ROCK | 1U << TRN_STONES_MAP)) ||
        !v_any(spacing < ROCK_DISPLACED_TO))
        return;
    ground_make make;
    ground_face face;
    face.width = spacing;
    vf moves[3] = {0};
    // Rock that stood out by more than part of a cell would be shaded as the ground next to it.
    float most = trn_minf(0.3f + 0.4f * scene->cell_x, 2);
    trn_find_make(scene, at, &make);
    vf dry = v_smoothstep(TRN_BANK_FOOT, TRN_BANK_TOP, water->share);
    vf rocky = dry * v_smoothstep(0.15f, 0.6f, make.rocky) * v_smoothstep(ROCK_DISPLACED_TO, 1, spacing);
    for (int axis = 0; axis < 3 && detail->shown >> TRN_GROUND_ROCK & 1; axis++) {
        if (!trn_project_face(scene, at, make.normal, axis, rocky > 0, &face))
            continue;
        vf height = v_all(0), outward = v_select(make.normal[axis] < 0, -face.weight, face.weight);
        for (int size = 0; size < ROCK_SIZES; size++)
            height +=
                rock_strength(size, &face) * height_in_map(&detail->maps[TRN_GROUND_ROCK], ROCK_METRES[size], &face);
        vf limit = v_select(face.is_top & (height < 0), v_all(DEEPEST_HOLLOW), v_all(most));
        height *= limit / (limit + v_abs(height));
        moves[axis] = v_where(face.weight > 0, outward * rocky * (0.25f + 0.75f * make.evenness) * height);
    }
    vi has_stones = (spacing < STONES_DISPLACED_TO) & (make.rocky + make.stony + water->share > 0.05f);
    if (detail->shown >> TRN_STONES_MAP & 1 && trn_project_face(scene, at, make.normal, 2, has_stones, &face)) {
        const trn_detail_map *stones = &detail->maps[TRN_STONES_MAP];
        vf height = height_in_map(stones, stones->metres, &face) - stones_sunk(make.rocky, make.stony, water);
        // Gravel is about half as stony as scree.
        vf scree = v_smoothstep(0.56f, 0.8f, make.stony), gravel = v_smoothstep(0.2f, 0.4f, make.stony) - scree;
        height = v_positive(height) + rubble_height(detail, TRN_GROUND_SCREE, scree, &face) +
                 rubble_height(detail, TRN_GROUND_GRAVEL, gravel, &face);
        height -= v_positive(inland_depth(water, water->share));
        vf shown = face.weight * v_smoothstep(STONES_DISPLACED_TO, 0.5f * STONES_DISPLACED_TO, spacing);
        moves[2] += v_where(face.weight > 0, shown * v_positive(height));
    }
    // Cells that are smaller than the stones hold the true relief already.
    float share = trn_minf(scene->cell_x * (1 / FULL_RELIEF_CELL), 1);
    EACH(k) at[k] += share * moves[k];
}
