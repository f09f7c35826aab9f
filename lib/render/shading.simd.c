// Each sample's depth gives its place on the map, where the scene holds its colour, normal and light.
#include "render/shading.h"
#include "grid/gradient.h"
#include "render/texels.h"

#define EACH(k) V_UNROLL for (int k = 0; k < 3; k++) // NOLINT(bugprone-macro-parentheses): k is a name

static const float ZENITH[3] = {0.09f, 0.27f, 0.72f}, HORIZON[3] = {0.66f, 0.86f, 1.2f};
static const float DEEP_SEA[3] = {0.002f, 0.024f, 0.046f},
                   SEA_ABSORPTION[3] = {0.55f, 0.115f, 0.085f}; // doublings a metre
static const float CUT_SIDE[3] = {0.13f, 0.11f, 0.095f}, BACKDROP[3] = {0.20f, 0.24f, 0.29f};

typedef struct {
    vf way[3]; // from the eye, of length 1
    vf at[3];  // what it meets
    vf distance;
    vf footprint; // metres across a sample there
    vi hits, on_terrain;
} ray;

typedef struct {
    vf height, colour[3], normal[3], sky, sun, wet;
    vf inset; // metres inside the map's edge, or negative
} ground;

V_INLINE vf dot(const vf a[3], const float b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

V_INLINE void cast_ray(const trn_shading *s, vf x, float y, vf nearness, ray *r) {
    const trn_camera *camera = &s->camera;
    if (s->overhead) {
        *r = (ray){{v_all(0), v_all(0), v_all(-1)},
                   {s->corner[0] + x * s->step[0], v_all(s->corner[1] + y * s->step[1]), v_all(INFINITY)},
                   .footprint = v_all(trn_maxf(s->step[0], s->step[1])),
                   .hits = vi_all(-1),
                   .on_terrain = vi_all(-1)};
        return;
    }
    vf u = (x - camera->centre_x) * (1 / camera->focal), way[3];
    float v = (y - camera->centre_y) / camera->focal;
    EACH(k) way[k] = (camera->forward[k] + v * camera->down[k]) + u * camera->right[k];
    vf length = v_sqrt(1 + v * v + u * u), per_length = 1 / length;
    vf sea_nearness = v_positive(way[2] * (1 / trn_minf(s->scene->sea - camera->eye[2], -0.01f)));
    r->on_terrain = nearness > sea_nearness;
    nearness = v_max(nearness, sea_nearness);
    r->hits = nearness > 1e-9f;
    vf depth = 1 / v_max(nearness, v_all(1e-9f));
    EACH(k) r->at[k] = camera->eye[k] + way[k] * depth;
    EACH(k) r->way[k] = way[k] * per_length;
    r->distance = depth * length;
    r->footprint = depth * (1 / camera->focal);
}

V_INLINE void sky(const trn_shading *s, const vf way[3], vf colour[3]) {
    vf low = v_exp2(-11 * v_positive(way[2])), near_sun = v_positive(dot(way, s->to_sun));
    near_sun *= near_sun;
    vf glow = near_sun * near_sun;
    glow = 0.04f * near_sun + 0.16f * glow * glow * glow;
    EACH(k) colour[k] = ZENITH[k] + (HORIZON[k] - ZENITH[k]) * low + s->sunlight[k] * glow;
}

V_INLINE void read_ground(const trn_shading *s, const mip_tables *tables, const ray *r, vi wanted, vf dither,
                          ground *g) {
    const trn_scene *scene = s->scene;
    vf column = r->at[0] * (1 / scene->cell_x), row = r->at[1] * (1 / scene->cell_y), texels[4];
    g->inset = v_min(v_min(column, tables->last_x[0] - column) * scene->cell_x,
                     v_min(row, tables->last_y[0] - row) * scene->cell_y);
    if (!v_any(wanted & (r->on_terrain | (g->inset > 0)))) {
        *g = (ground){.inset = g->inset};
        return;
    }
    texel_spot spot;
    find_texels(tables, column, row, r->footprint * dither * (1 / trn_maxf(scene->cell_x, scene->cell_y)), &spot);
    gather_texels(scene->heights, &spot, texels);
    g->height = blend_texels(&spot, texels);
    gather_texels(scene->colours, &spot, texels);
    EACH(k) g->colour[k] = blend_field(&spot, texels, 8 * k, 8);
    EACH(k) g->colour[k] *= g->colour[k];
    g->sky = blend_field(&spot, texels, 24, 8);
    gather_texels(scene->normals, &spot, texels);
    g->normal[0] = 2 * blend_field(&spot, texels, 0, 10) - 1;
    g->normal[1] = 2 * blend_field(&spot, texels, 10, 10) - 1;
    g->wet = blend_field(&spot, texels, 20, 4);
    g->normal[2] = v_sqrt(v_positive(1 - g->normal[0] * g->normal[0] - g->normal[1] * g->normal[1]));
    g->sun = blend_field(&spot, texels, 24, 8);
}

V_INLINE void light_land(const trn_shading *s, const ground *g, vf colour[3]) {
    vf direct = v_positive(dot(g->normal, s->to_sun)) * g->sun,
       open = v_positive(1 + s->occlusion * (g->sky * g->sky - 1));
    if (s->scene->false_colour) {
        vf shade = (0.6f + 0.4f * v_min(direct * (1 / s->to_sun[2]), v_all(1.2f))) * (0.8f + 0.2f * open);
        EACH(k) colour[k] = g->colour[k] * shade;
        return;
    }
    // What hides the sky is sunlit ground, some of whose light comes back.
    vf bounce = 0.1f * s->to_sun[2] * (1.15f - g->sky * g->normal[2]);
    EACH(k) colour[k] = g->colour[k] * (s->sunlight[k] * (direct + bounce) + TRN_SKYLIGHT[k] * open);
}

// Two independent values from -0.5 to 0.5, which vary smoothly over a unit.
V_INLINE void ripple(vf x, vf y, vf values[2]) {
    vf column = v_floor(x), row = v_floor(y), texels[4];
    texel_spot spot = {.across = v_smoothstep(0, 1, x - column), .down = v_smoothstep(0, 1, y - row)};
    vu code = (vu)v_to_int(column) * V_PRIME_X + (vu)v_to_int(row) * V_PRIME_Y;
    V_UNROLL
    for (unsigned k = 0; k < 4; k++)
        texels[k] = (vf)v_scramble(code + k % 2 * V_PRIME_X + k / 2 * V_PRIME_Y);
    values[0] = blend_field(&spot, texels, 24, 8) - 0.5f;
    values[1] = blend_field(&spot, texels, 16, 8) - 0.5f;
}

// The water's slope: patches of wind, swell and chop. Each fades out before it could alias.
V_INLINE void waves(const trn_shading *s, const ray *r, vf slope[2]) {
    static const float FREQUENCIES[3] = {0.07f, 0.9f, 3.7f}, SLOPES[3] = {0.03f, 0.085f, 0.11f},
                       TURNS[3][2] = {{0.96f, 0.28f}, {0.8f, -0.6f}, {0.92f, 0.39f}};
    vf x = v_clamp(r->at[0] * (1 / s->wave), -1e5f, 1e5f), y = v_clamp(r->at[1] * (1 / s->wave), -1e5f, 1e5f),
       values[2];
    vf blur = r->footprint * (1 / s->wave) / v_max(-r->way[2], v_all(0.02f));
    slope[0] = slope[1] = v_all(0);
    EACH(k) {
        vf shown = SLOPES[k] * v_clamp(1.3f - 1.6f * FREQUENCIES[k] * blur, 0, 1);
        if (!v_any(shown > 0))
            break;
        ripple(0.6f * FREQUENCIES[k] * (TURNS[k][0] * x + TURNS[k][1] * y),
               1.4f * FREQUENCIES[k] * (TURNS[k][0] * y - TURNS[k][1] * x), values);
        slope[0] += shown * values[0];
        slope[1] += shown * values[1];
    }
}

// Lakes and rivers are lit as the ground is, in their own colour, and mirror the sky.
V_INLINE void add_reflection(const trn_shading *s, const ray *r, const ground *g, vf colour[3]) {
    vf slope[2], reflection[3];
    waves(s, r, slope);
    vf facing = v_clamp(0.4f * (r->way[0] * slope[0] + r->way[1] * slope[1]) - r->way[2], 0, 1), grazing = 1 - facing;
    vf mirrored[3] = {r->way[0], r->way[1], v_abs(r->way[2] + 2 * facing) + 0.1f};
    sky(s, mirrored, reflection);
    vf share = g->wet * g->sky * (0.09f + 0.5f * grazing * grazing * grazing * grazing);
    EACH(k) colour[k] = v_mix(colour[k], reflection[k], share);
}

V_INLINE void light_sea(const trn_shading *s, const ray *r, const ground *g, vf colour[3]) {
    const trn_scene *scene = s->scene;
    // Toward the map's edge the floor falls away, so that the edge does not show.
    float rim =
        0.04f * trn_minf((float)scene->mips[0].width * scene->cell_x, (float)scene->mips[0].height * scene->cell_y);
    vf known = s->overhead ? v_where(g->inset > -0.5f * trn_maxf(scene->cell_x, scene->cell_y), v_all(1))
                           : v_smoothstep(0, rim, g->inset);
    vf depth = v_positive(scene->sea - g->height), sun = v_select(known > 0, v_mix(v_all(1), g->sun, known), v_all(1)),
       slope[2], mirrored[3], reflection[3];
    waves(s, r, slope);
    vf facing = v_clamp(r->way[0] * slope[0] + r->way[1] * slope[1] - r->way[2], 0, 1), grazing = 1 - facing;
    vf fresnel = 0.02f + 0.5f * grazing * grazing * grazing * grazing * grazing;
    mirrored[0] = r->way[0] - 2 * facing * slope[0];
    mirrored[1] = r->way[1] - 2 * facing * slope[1];
    mirrored[2] = v_abs(r->way[2] + 2 * facing) + 0.06f;
    sky(s, mirrored, reflection);
    vf glitter = s->overhead ? v_all(0) : 6 * sun * v_exp2(90 * v_min(dot(mirrored, s->to_sun) - 1, v_all(0)));
    vf foam = 0.55f * known * v_smoothstep(0.9f, 0.05f, depth + 9 * slope[0]);
    EACH(k) {
        vf light = s->sunlight[k] * s->to_sun[2] * (0.25f + 0.75f * sun) + TRN_SKYLIGHT[k],
           clear = known * v_exp2(-SEA_ABSORPTION[k] * depth);
        vf body = v_select(known > 0, v_mix(v_mix(v_all(DEEP_SEA[k]), 0.62f * g->colour[k], clear), v_all(0.8f), foam),
                           v_all(DEEP_SEA[k]));
        colour[k] = v_mix(body * light, reflection[k] + glitter * s->sunlight[k], fresnel);
    }
}

// Blue scatters first, so far hills turn blue before they fade into the horizon.
V_INLINE void add_haze(const trn_shading *s, const ray *r, const vf beyond[3], vf colour[3]) {
    static const float SCATTER[3] = {0.78f, 1, 1.25f};
    EACH(k) colour[k] = v_mix(beyond[k], colour[k], v_exp2(-s->haze * SCATTER[k] * r->distance));
}

// Nearly straight in the shadows, with a shoulder for snow and sky.
V_INLINE vf tone(const trn_shading *s, vf light) {
    if (s->scene->false_colour)
        return v_min(light, v_all(1));
    light *= s->exposure;
    return v_min(light * (light + 0.035f) / ((light + 0.05f) * v_sqrt(1 + 0.9f * light * light)), v_all(1));
}

V_INLINE void shade_hits(const trn_shading *s, const mip_tables *tables, ray *r, vf dither, vf colour[3]) {
    const trn_scene *scene = s->scene;
    ground g;
    vf water[3];
    read_ground(s, tables, r, r->hits, dither, &g);
    float half_cell = 0.5f * trn_maxf(scene->cell_x, scene->cell_y);
    vi off_map = s->overhead ? g.inset < -half_cell : ~r->on_terrain & (g.inset <= 0);
    vi side = s->overhead ? vi_all(0)
                          : r->on_terrain & (g.inset < 0.25f * r->footprint + 0.01f * half_cell) &
                                (r->at[2] < g.height - r->footprint);
    vi wet = ~side & (off_map | (g.height < scene->sea));
    light_land(s, &g, colour);
    if (v_any(g.wet > 0))
        add_reflection(s, r, &g, colour);
    EACH(k)
    colour[k] =
        v_select(side, CUT_SIDE[k] * (0.55f + 0.45f * v_smoothstep(scene->base, scene->highest, r->at[2])), colour[k]);
    if (isinf(scene->sea)) {
        r->hits &= ~off_map;
    } else if (v_any(wet & r->hits)) {
        light_sea(s, r, &g, water);
        EACH(k) colour[k] = v_select(wet, water[k], colour[k]);
    }
}

static void shade_row(const trn_shading *s, int64_t x, int64_t y, int64_t count, const float *nearness,
                      const float *props, float *sums) {
    mip_tables tables;
    fill_mip_tables(s->scene, &tables);
    for (int64_t i = 0; i < count; i += LANES) {
        vi columns = vi_ramp() + (int32_t)(x + i);
        vf colour[3] = {0}, beyond[3];
        ray r;
        cast_ray(s, v_to_float(columns) + 0.5f, (float)y + 0.5f, v_load(nearness + i), &r);
        // The samples of a pixel round to a level of detail differently, which blends the levels.
        vf dither = 1.1f + 0.22f * v_to_float(2 * ((columns ^ (int32_t)y) & 1) + (int32_t)(y & 1));
        if (v_any(r.hits))
            shade_hits(s, &tables, &r, dither, colour);
        if (props) {
            vi shown = (v_load(props + i) > 0) & r.on_terrain;
            EACH(k) colour[k] = v_select(shown, v_load(props + (int64_t)k * TRN_BIN_W + i), colour[k]);
            r.hits |= shown;
        }
        sky(s, r.way, beyond);
        if (!s->overhead && !s->scene->false_colour)
            add_haze(s, &r, beyond, colour);
        vf below = v_smoothstep(0, -0.7f, r.way[2]);
        EACH(k) {
            vf backdrop = v_mix(beyond[k], v_all(BACKDROP[k]), below);
            float *sum = sums + (int64_t)k * TRN_BIN_W + i;
            v_store(sum, v_load(sum) + tone(s, v_select(r.hits, colour[k], backdrop)));
        }
    }
}

static void resolve(const trn_shading *s, const float *sums, int64_t x, int64_t y, int64_t count, uint8_t *pixels) {
    float means[TRN_BIN_W + LANES] = {0};
    uint8_t bytes[TRN_BIN_W + LANES];
    for (int sample = 0; sample < s->samples; sample++)
        for (int64_t i = 0; i < count; i++)
            means[i] += sums[i * s->samples + sample];
    for (int64_t i = 0; i < count; i += LANES) {
        // Rounding at random hides the bands of a smooth sky.
        vf rounding = 0.15f + 0.7f * v_uniform(v_hash(vi_ramp() + (int32_t)(x + i), vi_all((int32_t)y), 0));
        v_store_u8(bytes + i,
                   v_to_int(255 * v_to_srgb(v_load(means + i) * (1 / (float)(s->samples * s->samples))) + rounding));
    }
    memcpy(pixels, bytes, (size_t)count);
}

static void hillshade(const float *heights, int64_t stride, int64_t count, const float per_cell[2],
                      const float to_sun[3], uint8_t *pixels) {
    for (int64_t i = 0; i < count; i += LANES) {
        v_gradient gradient = v_gradient_at(heights + i, stride);
        vf east = gradient.east * per_cell[0], south = gradient.south * per_cell[1];
        vf lit = (to_sun[2] - east * to_sun[0] - south * to_sun[1]) / v_sqrt(1 + east * east + south * south);
        vi gray = v_to_int(1.5f + 254 * v_clamp(lit, 0, 1)) & ~v_is_void(lit);
        if (count - i >= LANES)
            v_store_u8(pixels + i, gray);
        for (int lane = 0; count - i < LANES && lane < count - i; lane++)
            pixels[i + lane] = (uint8_t)gray[lane];
    }
}

TRN_DEFINE_KERNELS(trn_shading_kernels) = {shade_row, resolve, hillshade};
