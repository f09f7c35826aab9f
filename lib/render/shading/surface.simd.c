// Finds where the ray of each sample ends, and the surface of the ground, water or prop there.
#include "render/shading/surface.h"
#include "render/burning/shade.h"
#include "render/plants/shade.h"
#include "render/sky/shade.h"
#include "render/solids/shade.h"
#include "render/towns/shade.h"

void trn_reconstruct_ray(const trn_shading *s, const points *p, ray *r) {
    const trn_camera *camera = &s->camera;
    const trn_heightfield *scene = s->scene;
    r->dither = v_uniform(v_hash(v_to_int(2 * p->x), v_to_int(2 * p->y), 1));
    r->on_prop = p->words.colours != 0;
    if (camera->parallel) {
        EACH(k) r->direction[k] = v_all(k == 2 ? -1 : 0);
        r->at[0] = s->corner[0] + p->x * s->step[0];
        r->at[1] = s->corner[1] + p->y * s->step[1];
        r->at[2] = camera->eye[2] - (camera->near - p->nearness);
        r->footprint = v_all(p->width * trn_maxf(s->step[0], s->step[1]));
        r->distance = r->nearness = v_all(0);
        r->on_prop &= r->at[2] > scene->sea;
        r->on_terrain = ~r->on_prop;
        r->hits = vi_all(-1);
        return;
    }
    vf u = (p->x - camera->centre_x) * (1 / camera->focal), v = (p->y - camera->centre_y) * (1 / camera->focal),
       direction[3];
    EACH(k) direction[k] = camera->forward[k] + v * camera->down[k] + u * camera->right[k];
    vf length = v_sqrt(1 + v * v + u * u), per_length = 1 / length,
       level = trn_water_nearness(s, direction, v_all(p->width / camera->focal), p->nearness);
    r->on_prop &= p->nearness > level;
    r->nearness = v_max(p->nearness, level);
    r->hits = r->nearness > 1e-9f;
    // Without a sea the level is the plain, which is ground like any other.
    r->on_terrain = (isinf(scene->sea) ? r->hits : p->nearness > level) & ~r->on_prop;
    vf depth = 1 / v_max(r->nearness, v_all(1e-9f));
    EACH(k) r->at[k] = camera->eye[k] + direction[k] * depth;
    EACH(k) r->direction[k] = direction[k] * per_length;
    r->distance = depth * length;
    r->footprint = depth * (p->width / camera->focal);
}

// Field by field, which is several times quicker than the string instruction that gcc clears a struct with.
V_INLINE void clear_surface(surface *own) {
    EACH(k) own->colour[k] = own->normal[k] = own->emitted[k] = v_all(0);
    own->sky = own->sun = own->heat = own->leafy = own->gloss = own->shine = v_all(0);
}

// The sea far from the map has no floor to read.
V_INLINE void open_sea(ground *g) {
    g->own.sky = g->own.sun = g->level_sky = g->level_sun = v_all(1);
    vi_store(g->spot.upper, vi_all(0));
    vi_store(g->spot.lower, vi_all(0));
    g->spot.across = g->spot.down = v_all(0);
    g->height = g->wet = g->depth = v_all(0);
    EACH(k) g->level_normal[k] = v_all(0);
    V_UNROLL for (int k = 0; k < TRN_STRUCTURES; k++) g->kinds[k] = v_all(0);
}

// Replaces the ground with the prop, in the lanes that show one. The ground's share of the sun stays.
V_INLINE void read_props(const trn_shading *s, const ray *r, const prop_words *words, surface *own) {
    vi kind = r->on_prop & (vi)((vu)words->colours >> TRN_SURFACE_SHIFT), is_plant = r->on_prop & (kind <= TRN_LIMB);
    EACH(k) {
        own->normal[k] =
            v_select(r->on_prop, (255.0f / 127) * byte_of(words->normals, k) - 128.0f / 127, own->normal[k]);
        own->emitted[k] = v_where(~r->on_prop, own->emitted[k]);
    }
    own->sky = v_select(r->on_prop, byte_of(words->normals, 3) * (0.4f + 0.6f * own->sky), own->sky);
    own->heat = v_where(~r->on_prop, own->heat);
    own->gloss = v_where(~r->on_prop, own->gloss);
    own->shine = v_where(~r->on_prop, own->shine);
    if (v_any(is_plant))
        trn_read_plant(s, r, is_plant, words, own);
    if (v_any(kind == TRN_BUILT_FACE))
        trn_read_building(s, r, kind == TRN_BUILT_FACE, words, own);
    if (v_any(kind == TRN_DEBRIS_FACE))
        trn_read_debris(s, r, kind == TRN_DEBRIS_FACE, words, own);
    if (v_any(kind > TRN_LIMB))
        trn_burn_solid(s, r, kind > TRN_LIMB, words, own);
}

void trn_find_surface(const trn_shading *s, const all_mips *mips, const prop_words *words, ray *r, hit *found) {
    const trn_heightfield *scene = s->scene;
    ground *g = &found->ground;
    water *w = &found->water;
    clear_surface(&g->own);
    g->inset = v_min(v_min(r->at[0], trn_heightfield_span(scene, 0) - r->at[0]),
                     v_min(r->at[1], trn_heightfield_span(scene, 1) - r->at[1]));
    if (scene->rim == 0 && !s->camera.parallel && !v_any(r->hits & (r->on_terrain | r->on_prop | (g->inset > 0))))
        open_sea(g);
    else
        trn_read_ground(s, mips, r, g);
    if (s->streets && v_any(r->on_terrain))
        trn_add_streets(s, r, g);
    if (scene->scars && v_any(r->on_terrain))
        trn_add_scar(s, r, g);
    w->is_sea = ~r->on_prop & ~r->on_terrain & -!isinf(scene->sea);
    if (s->camera.parallel) {
        vi off_map = g->inset < -0.5f * trn_maxf(scene->cell_x, scene->cell_y);
        w->is_sea = ~r->on_prop & (off_map | (g->height < scene->sea)) & -!isinf(scene->sea);
        r->hits = ~off_map | w->is_sea;
        r->at[2] = v_select(r->on_prop, r->at[2], v_max(g->height, v_all(scene->sea)));
    }
    g->wet = v_where(r->on_terrain, g->wet);
    w->is_water = r->hits & (w->is_sea | (g->wet > 0));
    if (v_any(w->is_water))
        trn_read_water(s, mips, r, g, w);
    if (v_any(r->on_prop))
        read_props(s, r, words, &g->own);
    normalise(g->own.normal);
    trn_apply_weather(s, r, g);
}
