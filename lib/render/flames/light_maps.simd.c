// Fills and reads the maps of firelight and of the smoke's shadow. Both keep a few moments of what lies along their
// third axis, from which the light at any height, or the smoke before any point, is estimated.
#include "render/flames/shade.h"
#include "render/flames/state.h"
#include "render/shading/warped_texels.h"

// Firelight approaches this and never exceeds it.
static const float BRIGHTEST = 5;

static void light_block(const trn_firelight_map *map, const trn_light_search *lights, trn_rect block) {
    const float *easts = map->axes[0].places, *souths = map->axes[1].places;
    float per_reach = 1 / (map->reach * map->reach);
    for (int first = 0; first < TRN_LIGHT_BLOCK * TRN_LIGHT_BLOCK; first += LANES) {
        vi column = (vi_ramp() + first) % TRN_LIGHT_BLOCK + (int32_t)block.x;
        vi row = (vi_ramp() + first) / TRN_LIGHT_BLOCK + (int32_t)block.y;
        vf east = v_gather(easts, column), south = v_gather(souths, row), sums[TRN_LIGHT_PLANES] = {0};
        // A source between texels must not shine less than one on a texel.
        vf across = east - v_gather(easts, column - 1 - 2 * (column == 0));
        vf down = south - v_gather(souths, row - 1 - 2 * (row == 0)), blur = 0.15f * (across * across + down * down);
        for (int i = 0; i < lights->count; i++) {
            const trn_heat *own = lights->found[i];
            vf to_east = own->light_at[0] - east, to_south = own->light_at[1] - south;
            vf squared = to_east * to_east + to_south * to_south, left = v_positive(1 - squared * per_reach);
            vf nearness = 1 / v_sqrt(squared + blur + own->spread);
            vf light = own->light * (left * left) * (nearness * nearness), weighted = light * nearness;
            sums[TRN_LIGHT] += light;
            sums[TRN_LIGHT_EAST] += weighted * to_east;
            sums[TRN_LIGHT_SOUTH] += weighted * to_south;
            sums[TRN_LIGHT_NEARNESS] += weighted;
            sums[TRN_LIGHT_HEIGHT] += weighted * own->light_at[2];
        }
        for (int i = 0; i < TRN_LIGHT_PLANES; i++)
            for (int lane = 0; lane < LANES; lane++)
                map->planes[i][row[lane] * map->side + column[lane]] = sums[i][lane];
    }
}

static void add_shadow(const trn_smoke_shadow_map *map, const trn_shadow_disc *disc, trn_rect texels) {
    const float moments[3] = {1, disc->at[2], disc->at[2] * disc->at[2] + 0.15f * disc->radius * disc->radius};
    float per_radius = 1 / disc->radius;
    for (int64_t y = texels.y; y < texels.y + texels.h; y++) {
        float down = (map->axes[1].places[y] - disc->at[1]) * per_radius;
        for (int64_t x = texels.x, end = texels.x + texels.w; x < end; x += LANES) {
            vf across = (v_load(map->axes[0].places + x) - disc->at[0]) * per_radius;
            vf inside = v_positive(1 - down * down - across * across), depth = disc->depth * inside * inside;
            EACH(k) {
                float *at = map->planes[k] + y * map->side + x;
                v_store_some(at, v_load_some(at, end - x, 0) + depth * moments[k], end - x);
            }
        }
    }
}

void trn_firelight_at(const trn_shading *s, const ray *r, const surface *own, vf light[3]) {
    const trn_firelight_map *map = &s->flames->firelight;
    texel_spot spot = {0};
    vf sums[TRN_LIGHT_PLANES];
    EACH(k) light[k] = v_all(0);
    vi lit = map->side ? find_warped_texels(map->axes, map->side, r->at, &spot) : vi_all(0);
    if (!v_any(lit))
        return;
    for (int i = 0; i < TRN_LIGHT_PLANES; i++)
        sums[i] = read_plane(map->planes[i], &spot);
    vf per_light = 1 / (sums[TRN_LIGHT] + 1e-12f);
    vf slope = (sums[TRN_LIGHT_HEIGHT] - r->at[2] * sums[TRN_LIGHT_NEARNESS]) * per_light;
    vf level = 1 / v_sqrt(1 + slope * slope), strength = sums[TRN_LIGHT] * level * level;
    // The mean direction is short where the light comes from many sides.
    vf toward[3] = {sums[TRN_LIGHT_EAST] * per_light * level, sums[TRN_LIGHT_SOUTH] * per_light * level, slope * level};
    vf scattered = v_positive(1 - v_sqrt(toward[0] * toward[0] + toward[1] * toward[1] + toward[2] * toward[2]));
    vf facing = toward[0] * own->normal[0] + toward[1] * own->normal[1] + toward[2] * own->normal[2];
    vf share = v_mix(v_positive(facing + 0.06f) + 0.03f, 0.34f + 0.3f * facing, own->leafy) + 0.3f * scattered;
    vf amount = strength * share * (0.45f + 0.55f * own->sky);
    amount = v_where(lit, amount / (1 + amount * (1 / BRIGHTEST)));
    EACH(k) light[k] = TRN_FIRELIGHT_COLOUR[k] * amount;
}

vf trn_smoke_toward_sun(const trn_flames *flames, const vf at[3]) {
    const trn_smoke_shadow_map *map = &flames->shadow;
    vf from_origin[3], place[3];
    texel_spot spot = {0};
    EACH(k) from_origin[k] = at[k] - map->origin[k];
    EACH(k) place[k] = dot(from_origin, map->directions[k]);
    vi inside = find_warped_texels(map->axes, map->side, place, &spot);
    if (!v_any(inside))
        return v_all(0);
    vf depth = read_plane(map->planes[0], &spot);
    vf deviations =
        (read_plane(map->planes[1], &spot) - place[2] * depth) / (read_plane(map->planes[2], &spot) + 1e-9f);
    return v_where(inside, depth * v_smoothstep(-1.9f, 1.9f, deviations));
}

// Some of the light that smoke scatters goes on downward.
vf trn_smoke_shadow(const trn_shading *s, const ray *r) {
    if (!s->flames || !s->flames->shadow.side || !s->look->shadows)
        return v_all(1);
    return 0.12f + 0.88f * v_exp2(-1.2f * trn_smoke_toward_sun(s->flames, r->at));
}

TRN_DEFINE_KERNELS(trn_light_map_kernels) = {light_block, add_shadow};
