// The ground's surface: samples the scene's planes, then adds procedural detail, strata, textures
// and contours.
#include "render/ground/ground.h"
#include "materials/strata.h"
#include "render/ground/banks.h"
#include "render/ground/faces.h"
#include "render/ground/planes.h"

// Octaves at fixed sizes, from those of a cell down to those of a pebble.
V_INLINE void find_detail(const trn_shading *s, const ray *r, ground *g, vf shift[2]) {
    float cell = trn_minf(s->scene->cell_x, s->scene->cell_y), wavelength = 0.045f;
    while (wavelength < 0.9f * cell)
        wavelength *= 3;
    // The detail maps hold what is finer.
    float finest = s->ground ? 0.4f : 0.04f;
    for (int octave = 0; wavelength > finest; octave++, wavelength /= 3) {
        vf shown = v_where(r->on_terrain, detail_fade(r->footprint, wavelength));
        if (!v_any(shown > 0))
            break;
        float turn = octave % 2 ? 0.6f : -0.28f, straight = octave % 2 ? 0.8f : 0.96f, per_metre = 1 / wavelength;
        noise_sample own =
            noise_3d((straight * r->at[0] + turn * r->at[1]) * per_metre,
                     (straight * r->at[1] - turn * r->at[0]) * per_metre, (r->at[2] + 0.3f * r->at[0]) * per_metre);
        vf east = straight * own.slope[0] - turn * own.slope[1], south = turn * own.slope[0] + straight * own.slope[1];
        g->mottle += shown * own.value;
        // Stones and bushes have outlines.
        vf outlined = shown * v_clamp(4 * own.value, -0.5f, 0.5f);
        if (wavelength < 2)
            g->stones += outlined;
        else if (wavelength < 12)
            g->crowns += outlined;
        g->bump[0] += shown * east;
        g->bump[1] += shown * south;
        g->bump[2] += shown * own.slope[2];
        // The borders between materials are roughened, or they would show as a blur.
        shift[0] += shown * east * trn_minf(0.3f * wavelength, 0.3f * cell);
        shift[1] += shown * south * trn_minf(0.3f * wavelength, 0.3f * cell);
    }
}

// Beds of rock show on cliffs as bands and ledges. The colours of the cells hold those that are thick enough for them.
V_INLINE void add_strata(const trn_heightfield *scene, const ray *r, ground *g) {
    const trn_bedding *bedding = &scene->bedding;
    const vf *normal = g->own.normal;
    vf cliff = v_where(r->on_terrain, g->kinds[TRN_ROCKY] * v_smoothstep(0.9f, 0.65f, normal[2]));
    if (!v_any(cliff > 0))
        return;
    vf per_up = -1 / v_max(normal[2], v_all(0.05f)), blur = 0.6f * bedding->per_metre * r->footprint,
       cell_blur = v_bed_blur(bedding, normal[0] * per_up, normal[1] * per_up,
                              v_max(r->footprint, v_all(trn_maxf(scene->cell_x, scene->cell_y))));
    vf place = v_uneven_beds(v_clamp(scene->bed_origin + (float)bedding->per_east * r->at[0] +
                                         (float)bedding->per_south * r->at[1] +
                                         bedding->per_metre * (r->at[2] + 1.5f * g->mottle),
                                     -1e4f, 1e4f));
    bed_tone tone = {v_all(0), v_all(0), v_all(0)};
    for (int order = 0; order < BED_ORDERS && v_any(cliff * v_beds_shown(blur, order) > 0); order++)
        v_add_beds(place, blur, order, cliff * v_positive(v_beds_shown(blur, order) - v_beds_shown(cell_blur, order)),
                   &tone);
    g->bump[2] += 1.6f * tone.ledge;
    tone.pale *= scene->bed_contrast;
    tone.red *= scene->bed_contrast;
    EACH(k) g->own.colour[k] *= v_bed_factor(&tone, k);
}

V_INLINE void add_detail(const trn_heightfield *scene, const ray *r, ground *g) {
    // What soil has, and what each structure adds to that.
    static const float SOIL_CONTRAST = 0.36f, CONTRAST[TRN_GLOSSY] = {0.12f, 0.08f, -0.1f, 0, -0.33f},
                       SOIL_RELIEF = 0.17f, RELIEF[TRN_GLOSSY] = {0.19f, -0.04f, 0.05f, 0.25f, -0.12f};
    vf contrast = v_all(SOIL_CONTRAST), relief = v_all(SOIL_RELIEF), dry = 1 - g->wet;
    add_strata(scene, r, g);
    V_UNROLL for (int k = 0; k < TRN_GLOSSY; k++) {
        contrast += g->kinds[k] * CONTRAST[k];
        relief += g->kinds[k] * RELIEF[k];
    }
    // Where the detail maps show, noise only keeps them from looking even.
    vf noisy = scene->detail ? 1 - 0.45f * v_smoothstep(TRN_DETAIL_SHOWS_TO, 0.3f * TRN_DETAIL_SHOWS_TO, r->footprint)
                             : v_all(1);
    contrast *= noisy;
    relief *= noisy;
    vf outlined = 0.4f * g->kinds[TRN_STONY] * g->stones + 0.45f * g->kinds[TRN_BUSHY] * g->crowns;
    // Where grass is lighter it is also drier.
    EACH(k)
    g->own.colour[k] *= v_max(
        1 + dry * (noisy * noisy * outlined + g->mottle * (contrast + (k == 0 ? 0.25f : 0) * g->kinds[TRN_GRASSY])),
        v_all(0.25f));
    vf outward = g->bump[0] * g->own.normal[0] + g->bump[1] * g->own.normal[1] + g->bump[2] * g->own.normal[2];
    EACH(k) g->own.normal[k] -= dry * relief * (g->bump[k] - outward * g->own.normal[k]);
}

// A cliff gets its picture from the side, and other ground from above.
V_INLINE void add_textures(const trn_shading *s, const all_mips *mips, const ray *r, ground *g) {
    const trn_textures *textures = &s->scene->textures;
    vf texels[4], *normal = g->own.normal;
    vi steep = normal[2] < 0.5f + 0.25f * r->dither, faces_east = steep & (v_abs(normal[0]) > v_abs(normal[1]));
    for (int i = 0; i < textures->count; i++) {
        const trn_texture *own = &textures->items[i];
        vf share = v_where(r->on_terrain, g->textured[i] * (1 - g->wet)),
           u = v_clamp(v_select(faces_east, r->at[1], r->at[0]) / own->metres, -1e6f, 1e6f) + 0.0f,
           v = v_clamp(v_select(steep, -r->at[2], r->at[1]) / own->metres, -1e6f, 1e6f) + 0.0f;
        texel_spot spot;
        if (!v_any(share > 0))
            continue;
        find_texels(&mips->textures, (u - v_floor(u)) * TRN_TEXTURE_SIDE, (v - v_floor(v)) * TRN_TEXTURE_SIDE,
                    r->footprint * (1 + r->dither) * (TRN_TEXTURE_SIDE / own->metres), &spot);
        gather_texels(own->colours, &spot, texels);
        EACH(k) g->own.colour[k] = v_mix(g->own.colour[k], linear_of(blend_field(&spot, texels, 8 * k, 8)), share);
        if (!own->normals)
            continue;
        gather_texels(own->normals, &spot, texels);
        vf right = share * (2 * blend_field(&spot, texels, 0, 8) - 1),
           up = share * (2 * blend_field(&spot, texels, 8, 8) - 1);
        normal[0] += v_where(~faces_east, right);
        normal[1] += v_where(faces_east, right) - v_where(~steep, up);
        normal[2] += v_where(steep, up);
    }
}

V_INLINE void add_contours(const trn_shading *s, ground *g) {
    static const float CONTOUR_COLOUR[3] = {0.05f, 0.022f, 0.01f};
    vf levels = g->height / s->contours + 0.0f, nearest = v_floor(v_clamp(levels, -1e9f, 1e9f) + 0.5f),
       *normal = g->own.normal;
    vf apart = s->contours * normal[2] /
               (v_sqrt(normal[0] * normal[0] + normal[1] * normal[1]) * s->step[0] * (float)s->samples + 1e-6f);
    vf width = v_select(nearest == 5 * v_floor(0.2f * nearest + 0.1f), v_all(1.5f), v_all(1));
    vf line = v_clamp(width - v_abs(levels - nearest) * apart, 0, 1) * v_smoothstep(1, 4, apart) *
              v_where(apart < 2000, v_all(0.8f));
    EACH(k) g->own.colour[k] = v_mix(g->own.colour[k], v_all(CONTOUR_COLOUR[k]), line);
}

// The width of the widest sample in which any of the ground's kinds has detail.
V_INLINE vf widest_with_detail(const ground *g) {
    const float least = 0.04f;
    vf widest = v_all(TRN_DETAIL_SHOWS_TO);
    widest = v_select(g->kinds[TRN_STONY] > least, v_all(TRN_LUMPS_SHOW_TO * trn_ground_lumps[TRN_GROUND_LAVA].metres),
                      widest);
    widest = v_select(g->kinds[TRN_BUSHY] > least, v_all(TRN_LUMPS_SHOW_TO * trn_ground_lumps[TRN_GROUND_SCRUB].metres),
                      widest);
    vf rocky = g->kinds[TRN_ROCKY] + g->kinds[TRN_STONY] * rubble_slid(g->level_normal[2]);
    return v_select(rocky > least, v_all(TRN_ROCK_SHOWS_TO), widest);
}

// `is_bed` asks for the detail under water too.
static void read_ground(const trn_shading *s, const all_mips *mips, const ray *r, bool is_bed, ground *g) {
    const trn_heightfield *scene = s->scene;
    cover_site site;
    EACH(k) site.at[k] = r->at[k];
    site.shift[0] = site.shift[1] = site.gravel = v_all(0);
    g->stones = g->crowns = g->mottle = g->relief = g->depth = v_all(0);
    clear_inland_water(&g->inland);
    EACH(k) g->bump[k] = v_all(0);
    if (!scene->false_colour)
        find_detail(s, r, g, site.shift);
    read_planes(s, mips, r, site.shift, g);
    EACH(k) g->level_normal[k] = g->own.normal[k];
    g->level_sky = g->own.sky;
    g->level_sun = g->own.sun;
    site.at[2] = s->camera.parallel ? g->height : site.at[2];
    if (scene->inland)
        trn_find_banks(s, r, &site, g);
    if (s->contours > 0)
        add_contours(s, g);
    if (!v_any(r->on_terrain))
        return;
    g->own.shine = v_where(r->on_terrain, g->kinds[TRN_GLOSSY] * (1 - g->wet));
    add_detail(scene, r, g);
    if (s->ground && scene->kind_materials[TRN_GROUND_SNOW].name[0])
        trn_sharpen_snow(s, r, &site, g);
    vf bare = 1 - g->wet;
    for (int i = 0; i < scene->textures.count; i++)
        bare -= g->textured[i];
    site.shown = v_all(0);
    if (s->ground && s->ground->shown) {
        vi shows = r->on_terrain & (r->footprint < widest_with_detail(g));
        site.shown = v_where(is_bed ? shows : shows & (g->depth < 0.6f), v_positive(bare));
    }
    if (v_any(site.shown > 0)) {
        site.washed = trn_washed_share(s, site.at[2]);
        trn_add_covers(s, r, &site, g);
    }
    if (scene->textured)
        add_textures(s, mips, r, g);
    if (!is_bed && s->waters)
        trn_wet_shores(s, r, &site, g);
}

void trn_read_ground(const trn_shading *s, const all_mips *mips, const ray *r, ground *g) {
    read_ground(s, mips, r, false, g);
}

void trn_read_bed(const trn_shading *s, const all_mips *mips, const ray *r, ground *g) {
    read_ground(s, mips, r, true, g);
}
