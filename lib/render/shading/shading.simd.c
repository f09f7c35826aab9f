// Deferred shading of a tile. Each sample's depth gives its position in the scene, which is lit by sun, sky and fire
// and seen through haze. At 2 by 2 samples, a pixel with no edge or prop in it is shaded once.
#include "render/flames/shade.h"
#include "render/shading/lighting.h"
#include "render/shading/surface.h"
#include "render/sky/shade.h"

// The colour around a map that does not fill its picture.
static const float BACKDROP[3] = {0.20f, 0.24f, 0.29f};
// Samples that differ by more than this share of their distance lie on two surfaces.
static const float EDGE = 0.02f;

V_INLINE void shade_hits(const trn_shading *s, const all_mips *mips, const points *p, ray *r,
                         vf light[TRN_FILM_PLANES]) {
    hit found;
    surface *own = &found.ground.own;
    trn_find_surface(s, mips, &p->words, r, &found);
    if (s->look->pass == TRN_PASS_NORMAL) {
        EACH(k) light[k] = (k == 1 ? -own->normal[k] : own->normal[k]) + 0.0f;
        return;
    }
    vf sun = own->sun * (trn_cloud_shadow(s, r) * (s->shadows.count ? trn_prop_shadow(s, r, own) : v_all(1)));
    sun *= trn_smoke_shadow(s, r);
    // Light scatters into the shadows on water.
    own->sun = v_select(found.water.is_sea, 0.25f + 0.75f * sun, sun);
    trn_light_surface(s, r, own, light);
    if (v_any(found.water.is_water))
        trn_reflect_in_water(s, r, &found.ground, &found.water, sun, light);
}

static void shade(const trn_shading *s, const all_mips *mips, const points *p, vf light[TRN_FILM_PLANES]) {
    ray r;
    vf sky[3];
    for (int i = 0; i < TRN_FILM_PLANES; i++)
        light[i] = v_all(0);
    trn_reconstruct_ray(s, p, &r);
    if (v_any(r.hits))
        shade_hits(s, mips, p, &r, light);
    if (s->look->pass != TRN_PASS_PICTURE) {
        if (s->look->pass == TRN_PASS_DEPTH)
            light[0] = s->camera.parallel ? r.at[2] : 1 / r.nearness;
        EACH(k) light[k] = v_select(r.hits, light[k], v_all(NAN));
        return;
    }
    if (v_any(~r.hits) && !s->camera.parallel)
        trn_whole_sky(s, r.direction, sky);
    if (v_any(~r.hits))
        EACH(k) light[k] = v_select(r.hits, light[k], s->camera.parallel ? v_all(BACKDROP[k]) : sky[k]);
    vf left = s->camera.parallel || s->scene->false_colour ? v_all(1) : trn_add_aerial_perspective(s, &r, light);
    light[TRN_FILM_NEARNESS] = s->camera.parallel ? r.at[2] : v_where(r.hits, r.nearness);
    light[TRN_FILM_REFLECTANCE] *= left;
    light[TRN_FILM_SKY_SHARE] =
        v_min(light[TRN_FILM_SKY_SHARE] * left / (light[0] + light[1] + light[2] + 1e-6f), v_all(1));
}

// The samples along the edges in a row of pixels, which are shaded together.
typedef struct {
    int count;
    int32_t columns[TRN_BIN_W + LANES];
} edge_list;

static void shade_edges(const trn_shading *s, const all_mips *mips, const trn_tile_samples *tile,
                        const edge_list *edges, int32_t y, const trn_film *film) {
    int side = s->samples;
    int64_t start = (tile->rect.y + y) / side * film->stride + tile->rect.x / side;
    for (int first = 0; first < edges->count; first += LANES) {
        vi columns = vi_load(edges->columns + first) * side;
        vf sums[TRN_FILM_PLANES] = {0}, light[TRN_FILM_PLANES];
        for (int sample = 0; sample < side * side; sample++) {
            vi at = columns + (sample % side + (y + sample / side) * TRN_BIN_W);
            int32_t row = (int32_t)tile->rect.y + y + sample / side;
            points p = {v_to_float(columns + ((int32_t)tile->rect.x + sample % side)) + 0.5f,
                        v_all((float)row + 0.5f),
                        v_gather(tile->nearness, at),
                        {vi_gather(tile->colours, at), vi_gather(tile->normals, at)},
                        1.3f};
            if (v_any(p.words.colours >> TRN_SURFACE_SHIFT >= TRN_LIMB))
                p.words.details = vi_gather(tile->details, at);
            shade(s, mips, &p, light);
            // A glint must not outshine the other samples of its pixel.
            V_UNROLL for (int i = 0; i < TRN_FILM_PLANES; i++) sums[i] += i < 3 ? v_min(light[i], v_all(6)) : light[i];
        }
        for (int lane = 0; lane < LANES && first + lane < edges->count; lane++)
            for (int i = 0; i < film->plane_count; i++)
                film->planes[i][start + edges->columns[first + lane]] = sums[i][lane] / (float)(side * side);
    }
}

static void shade_tile(const trn_shading *s, const trn_tile_samples *tile, const trn_film *film) {
    int32_t side = s->samples, pixels = (int32_t)tile->rect.w / side;
    all_mips mips;
    edge_list edges = {0};
    fill_mip_tables(s->scene->mips, &mips.scene);
    fill_mip_tables(s->scene->textures.mips, &mips.textures);
    for (int32_t y = 0; y < tile->rect.h; y += side, edges.count = 0) {
        for (int32_t x = 0; x < pixels; x += LANES) {
            vi columns = vi_min(vi_ramp() + x, vi_all(pixels - 1)) * side;
            points p = {v_to_float(columns + (int32_t)tile->rect.x) + 0.5f * (float)side,
                        v_all((float)(tile->rect.y + y) + 0.5f * (float)side), .width = (float)side};
            vf least = v_all(INFINITY), most = v_all(0), light[TRN_FILM_PLANES];
            if (side == 1) {
                p.words.normals = vi_load(tile->normals + (int64_t)y * TRN_BIN_W + x);
                p.words.details = vi_load(tile->details + (int64_t)y * TRN_BIN_W + x);
            }
            for (int row = 0; row < side && side < 3; row++) {
                vf own[2], colours[2];
                int64_t at = (int64_t)(y + row) * TRN_BIN_W + (int64_t)x * side;
                own[0] = own[1] = v_load(tile->nearness + at);
                colours[0] = colours[1] = v_load((const float *)tile->colours + at);
                if (side == 2) {
                    v_load_pairs(tile->nearness + at, &own[0], &own[1]);
                    v_load_pairs((const float *)tile->colours + at, &colours[0], &colours[1]);
                }
                least = v_min(least, v_min(own[0], own[1]));
                most = v_max(most, v_max(own[0], own[1]));
                p.nearness += (own[0] + own[1]) * (0.5f / (float)side);
                p.words.colours |= (vi)colours[0] | (vi)colours[1];
            }
            vi exists = vi_ramp() < pixels - x,
               is_edge =
                   exists & (side == 2 ? (p.words.colours != 0) | (most - least > EDGE * most) : vi_all(-(side > 2)));
            for (unsigned lanes = v_bits(is_edge); lanes; lanes &= lanes - 1)
                edges.columns[edges.count++] = x + __builtin_ctz(lanes);
            if (!v_any(exists & ~is_edge))
                continue;
            p.words.colours &= exists & ~is_edge;
            shade(s, &mips, &p, light);
            for (int i = 0; i < film->plane_count; i++)
                v_store_some(film->planes[i] + (tile->rect.y + y) / side * film->stride + tile->rect.x / side + x,
                             light[i], pixels - x);
        }
        shade_edges(s, &mips, tile, &edges, y, film);
    }
}

TRN_DEFINE_KERNELS(trn_shading_kernels) = {shade_tile};
