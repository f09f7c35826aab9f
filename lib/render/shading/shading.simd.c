// Deferred shading of a tile. Each sample's depth gives its position in the scene, which is lit by sun, sky and fire
// and seen through haze. At 2 by 2 samples, the samples of a pixel that lie on one surface are shaded once.
#include "render/flames/shade.h"
#include "render/plants/shade.h"
#include "render/shading/fragments.h"
#include "render/shading/lighting.h"
#include "render/shading/surface.h"
#include "render/sky/shade.h"
#include "render/solids/shade.h"

// The colour around a map that does not fill its picture.
static const float BACKDROP[3] = {0.20f, 0.24f, 0.29f};

V_INLINE void shade_hits(const trn_shading *s, const all_mips *mips, const points *p, ray *r,
                         vf light[TRN_FILM_PLANES]) {
    hit found;
    surface *own = &found.ground.own;
    trn_find_surface(s, mips, &p->words, r, &found);
    if (s->look->pass == TRN_PASS_NORMAL) {
        EACH(k) light[k] = (k == 1 ? -own->normal[k] : own->normal[k]) + 0.0f;
        return;
    }
    shelter canopy = trn_shelter_under_plants(s, r, &p->words, &found.ground);
    trn_add_contact_shade(s, r, &found.ground);
    trn_add_gusts(s, r, &found.ground);
    vf sun = own->sun * (trn_cloud_shadow(s, r) * (s->shadows.count ? trn_prop_shadow(s, r, own) : v_all(1)));
    sun *= trn_smoke_shadow(s, r);
    // Light scatters into the shadows on water.
    own->sun = v_select(found.water.is_sea, 0.25f + 0.75f * sun, sun);
    trn_light_surface(s, r, own, &canopy, light);
    if (v_any(found.water.is_water))
        trn_reflect_in_water(s, r, &found.ground, &found.water, sun, light);
    if (s->weather->rain > 0)
        trn_reflect_in_wet_ground(s, r, &found.ground, found.water.is_water, light);
    if (s->foliage->haze > 0)
        trn_add_woodland_haze(s, r, light);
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

// Adds the light of one queue's fragments to their pixels, of which `start` is the first in the film.
static void shade_queue(const trn_shading *s, const all_mips *mips, const fragment_row *row, int queue, int64_t start,
                        const trn_film *film) {
    // In samples. That of ground is a whole pixel's, as in the pixels around.
    const float widths[QUEUES] = {s->samples == 2 ? 2 : 1.3f, 1.6f, 1.3f};
    for (int first = 0; first < row->counts[queue]; first += LANES) {
        int count = (int)trn_min(row->counts[queue] - first, LANES);
        vi slots = vi_load(row->queues[queue] + first);
        slots = vi_select(vi_ramp() < count, slots, vi_all(slots[0]));
        points p = {v_gather(row->x, slots), v_gather(row->y, slots), v_gather(row->nearness, slots),
                    .width = widths[queue]};
        vf light[TRN_FILM_PLANES], weights = v_gather(row->weights, slots);
        if (queue != GROUND_QUEUE)
            p.words = (prop_words){vi_gather(row->colours, slots), vi_gather(row->normals, slots)};
        if (queue == SOLID_QUEUE)
            p.words.details = vi_gather(row->details, slots);
        shade(s, mips, &p, light);
        // A glint must not outshine the other samples of its pixel.
        EACH(k) light[k] = v_min(light[k], v_all(6));
        for (int i = 0; i < film->plane_count; i++) {
            vf shares = weights * light[i];
            for (int lane = 0; lane < count; lane++)
                film->planes[i][start + slots[lane] % SLOT_STRIDE] += shares[lane];
        }
    }
}

static void shade_tile(const trn_shading *s, const trn_tile_samples *tile, const trn_film *film) {
    int32_t side = s->samples, pixels = (int32_t)tile->rect.w / side;
    all_mips mips;
    fragment_row row;
    fill_mip_tables(s->scene->mips, &mips.scene);
    fill_mip_tables(s->scene->textures.mips, &mips.textures);
    for (int32_t y = 0; y < tile->rect.h; y += side) {
        int64_t start = (tile->rect.y + y) / side * film->stride + tile->rect.x / side;
        memset(row.counts, 0, sizeof row.counts);
        for (int32_t x = 0; x < pixels; x += LANES) {
            points p;
            vf light[TRN_FILM_PLANES] = {0};
            vi whole = find_fragments(tile, side, x, y, &p, &row);
            if (v_any(whole))
                shade(s, &mips, &p, light);
            for (int i = 0; i < film->plane_count; i++)
                v_store_some(film->planes[i] + start + x, v_where(whole, light[i]), pixels - x);
        }
        for (int queue = 0; queue < QUEUES; queue++)
            shade_queue(s, &mips, &row, queue, start, film);
    }
}

TRN_DEFINE_KERNELS(trn_shading_kernels) = {shade_tile};
