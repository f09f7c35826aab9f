// The ground from near by. The kinds that share a cell compete for each sample by their shares, by the heights of their
// relief and by patches of noise, so that sand fills the gaps between stones and moss the hollows of rock. With
// distance the contest softens into the cell's own blend.
#include "render/ground/covers.h"

#include "render/ground/faces.h"

// Smaller shares of a kind are left out.
static const float LEAST_SHARE = 0.06f;

// Field by field, which is quicker than the string instruction that gcc clears a struct with. `factor` is 1 for ground
// without relief, and 0 to start a weighted sum.
V_INLINE void clear_relief(float factor, fine_relief *own) {
    own->height = own->slope[0] = own->slope[1] = v_all(0);
    own->colour[0] = own->colour[1] = own->colour[2] = own->sky = own->sun = v_all(factor);
}

// Lays one relief over another. `shown` is how much of its shape shows, and `tinted` how much of its colours.
static void add_relief(const fine_relief *own, vf shown, vf tinted, fine_relief *sum) {
    sum->height += shown * own->height;
    V_UNROLL for (int k = 0; k < 2; k++) sum->slope[k] += shown * own->slope[k];
    EACH(k) sum->colour[k] *= 1 + tinted * (own->colour[k] - 1);
    sum->sky *= 1 + shown * (own->sky - 1);
    sum->sun *= 1 + shown * (own->sun - 1);
}

static void read_rock(const trn_detail_map *rock, const ray *r, const ground_face *face, fine_relief *sum) {
    for (int size = 0; size < ROCK_SIZES; size++) {
        vf shown = v_where(face->weight > 0, shown_to(TRN_ROCK_SHOWS_TO * ROCK_METRES[size] / ROCK_METRES[0], r));
        fine_relief own;
        if (!v_any(shown > 0))
            break;
        trn_read_relief(rock, ROCK_METRES[size], rock_strength(size, face), face, &own);
        // Blocks that stand back get less of the sky.
        vf standing = own.height * ((float)rock->map.side / (ROCK_METRES[size] * rock->spread));
        own.sky *= v_clamp(1 + 0.13f * standing, 0.6f, 1.2f);
        // Magnified colours would be a blur.
        vf sharp = v_smoothstep(0.05f, 0.5f, face->width * ((float)rock->map.side / ROCK_METRES[size]));
        // Lichen has a size of its own, which the largest copy would betray.
        if (size == 0)
            EACH(k) own.colour[k] = v_min(own.colour[2], v_all(1.15f));
        add_relief(&own, shown, shown * (0.35f + 0.5f * sharp) * (size ? v_all(1) : face->boldness), sum);
    }
}

// Ripples and drifts lie by the wind.
static void read_blown(const trn_shading *s, int kind, vf strength, const ground_face *face, fine_relief *own) {
    const trn_detail_map *map = &s->ground->maps[kind];
    vf along = v_select(face->is_top, v_all(s->downwind[0]), v_all(1));
    vf aside = v_where(face->is_top, v_all(s->downwind[1]));
    ground_face turned = *face;
    turned.u = along * face->u + aside * face->v;
    turned.v = along * face->v - aside * face->u;
    turned.to_light[0] = along * face->to_light[0] + aside * face->to_light[1];
    turned.to_light[1] = along * face->to_light[1] - aside * face->to_light[0];
    trn_read_relief(map, map->metres * (kind == TRN_GROUND_SNOW ? 2.2f : 1), strength, &turned, own);
    vf first = own->slope[0];
    own->slope[0] = along * first - aside * own->slope[1];
    own->slope[1] = along * own->slope[1] + aside * first;
}

// In the middle distance, stones and bushes are a map of stones at a larger size.
static void read_lumps(const trn_shading *s, const ray *r, int kind, const ground_face *face, fine_relief *sum) {
    const trn_lumps *lumps = &trn_ground_lumps[kind];
    if (lumps->metres == 0 || !(s->ground->shown >> lumps->map & 1))
        return;
    float limit = TRN_LUMPS_SHOW_TO * lumps->metres;
    vf shown = shown_to(limit, r) * (1 - shown_to(0.07f * limit, r));
    fine_relief own;
    if (!v_any(shown > 0))
        return;
    ground_face frayed = *face;
    noise_sample leaves = {0};
    // Bushes have no clean outlines.
    if (kind == TRN_GROUND_SCRUB) {
        leaves = noise_2d(1.9f * face->u + 1.1f * face->v, 1.9f * face->v - 1.1f * face->u, 23);
        frayed.u += 0.3f * leaves.slope[0];
        frayed.v += 0.3f * leaves.slope[1];
    }
    trn_read_relief(&s->ground->maps[lumps->map], lumps->metres, v_all(lumps->strength), &frayed, &own);
    own.height = v_all(0);
    own.sky *= kind == TRN_GROUND_SCRUB ? 1.25f * own.sky : v_all(1);
    own.sun *= 1 - 1.2f * detail_fade(r->footprint, 0.7f) * v_positive(leaves.value);
    add_relief(&own, shown, 0.5f * shown, sum);
}

static void read_kind(const trn_shading *s, const ray *r, const cover_site *site, int kind, const ground_face *face,
                      vf patches, fine_relief *sum) {
    const trn_detail_map *map = &s->ground->maps[kind];
    vf shown = shown_to(TRN_DETAIL_SHOWS_TO, r);
    fine_relief own;
    clear_relief(1, sum);
    read_lumps(s, r, kind, face, sum);
    if (!(s->ground->shown >> kind & 1))
        return;
    if (kind == TRN_GROUND_ROCK) {
        read_rock(map, r, face, sum);
    } else if (v_any(shown > 0) && (kind == TRN_GROUND_SAND || kind == TRN_GROUND_SNOW)) {
        vf strength = (1 - 0.85f * site->washed) * v_clamp(0.65f + 0.9f * patches, 0.2f, 1.1f);
        read_blown(s, kind, strength, face, &own);
        add_relief(&own, shown, shown * (1 - 0.3f * site->washed), sum);
    } else if (v_any(shown > 0)) {
        // Earth is smooth in some patches and rough in others, and dust fills in some of the gravel.
        bool is_earth = kind == TRN_GROUND_SOIL || kind == TRN_GROUND_ASH || kind == TRN_GROUND_LITTER;
        vf strength = is_earth ? v_clamp(0.6f + 1.5f * patches, 0.15f, 1.1f) : v_all(1);
        vf tinted = 0.6f + 0.4f * strength;
        if (kind == TRN_GROUND_GRAVEL)
            strength = tinted = v_max(v_clamp(0.95f + 2.4f * patches, 0.3f, 1), site->gravel);
        if (kind == TRN_GROUND_SCREE || kind == TRN_GROUND_GRAVEL)
            strength *= RUBBLE_STRENGTH;
        trn_read_relief(map, map->metres, strength, face, &own);
        add_relief(&own, shown, shown * tinted, sum);
    }
}

static void add_weighted(const fine_relief *own, vf weight, fine_relief *sum) {
    sum->height += weight * own->height;
    V_UNROLL for (int k = 0; k < 2; k++) sum->slope[k] += weight * own->slope[k];
    EACH(k) sum->colour[k] += weight * own->colour[k];
    sum->sky += weight * own->sky;
    sum->sun += weight * own->sun;
}

// A wood's floor is uneven, and its hollows are damp and dark.
static void add_hummocks(const noise_sample *broad, const noise_sample *small, vf shown, fine_relief *own) {
    own->slope[0] += shown * (0.3f * broad->slope[0] + 0.22f * small->slope[0]);
    own->slope[1] += shown * (0.3f * broad->slope[1] + 0.22f * small->slope[1]);
    vf raised = shown * v_clamp(1.2f * broad->value + 1.1f * small->value, -0.5f, 0.5f);
    EACH(k) own->colour[k] *= 1 + (0.95f - 0.12f * (float)k) * raised;
    own->sky *= 1 + 0.4f * raised;
}

// How much each kind's own height counts for it: stones stand out of what lies around them, and sand fills hollows.
static float prominence_of(int kind) {
    if (kind == TRN_GROUND_SAND || kind == TRN_GROUND_SNOW)
        return 0.1f;
    return kind == TRN_GROUND_ROCK || kind == TRN_GROUND_SCREE || kind == TRN_GROUND_GRAVEL ? 1.3f : 0.7f;
}

// The shares of the samples that two of the kinds have won.
typedef struct {
    vf rock, snow;
} winnings;

// The colours of the result are factors of the cell's.
static void hold_contest(const trn_shading *s, const ray *r, const cover_site *site, const mixture *mix,
                         const ground_face *face, fine_relief *winner, winnings *won) {
    vf near = shown_to(TRN_DETAIL_SHOWS_TO, r), sharpness = 1 + 4 * shown_to(0.5f * TRN_DETAIL_SHOWS_TO, r) + near;
    noise_sample broad = noise_2d(0.31f * face->u + 0.2f * face->v, 0.31f * face->v - 0.2f * face->u, 21);
    noise_sample small = noise_2d(1.3f * face->u - 0.9f * face->v, 1.3f * face->v + 0.9f * face->u, 22);
    vf patches[2] = {3.4f * broad.value + 1.3f * small.value, 1.6f * broad.slope[0] + 0.6f * small.slope[1]};
    vf total = v_all(1e-30f), rock = v_all(0), snow = v_all(0);
    fine_relief sum, own;
    clear_relief(1e-30f, &sum);
    for (unsigned kinds = mix->kinds; kinds; kinds &= kinds - 1) {
        int kind = __builtin_ctz(kinds);
        const trn_detail_map *map = &s->ground->maps[kind];
        vf share = mix->shares[kind] - LEAST_SHARE;
        vi competes = (share > 0) & (face->weight > 0);
        if (!v_any(competes))
            continue;
        read_kind(s, r, site, kind, face, broad.value + 0.4f * small.value, &own);
        float typical =
            (kind == TRN_GROUND_ROCK ? ROCK_METRES[1] : map->metres) * map->spread / (float)map->map.side + 1e-4f;
        vf turns = v_all(0.382f * (float)kind);
        vf luck = patches[0] * v_sin_turns(turns) + patches[1] * v_sin_turns(turns + 0.25f);
        vf standing = prominence_of(kind) * v_clamp(own.height * (1 / typical), -3, 3);
        // Little that is loose can lie on a cliff.
        standing += v_where(~face->is_top, v_all(kind == TRN_GROUND_ROCK ? 2.5f : 0));
        vf score = v_log2(v_max(share, v_all(1e-3f))) + near * (luck + standing);
        vf weight = v_where(competes, v_exp2(v_clamp(sharpness * score, -80, 60)));
        float brightest = kind == TRN_GROUND_SNOW ? 5 : 1.7f;
        EACH(k) own.colour[k] *= v_mix(v_all(1), v_clamp(map->colour[k] / mix->blend[k], 0.1f, brightest), near);
        if (kind == TRN_GROUND_LITTER)
            add_hummocks(&broad, &small, near, &own);
        add_weighted(&own, weight, &sum);
        total += weight;
        rock = kind == TRN_GROUND_ROCK ? weight : rock;
        snow = kind == TRN_GROUND_SNOW ? weight : snow;
    }
    clear_relief(0, winner);
    add_weighted(&sum, 1 / total, winner);
    won->rock += face->weight * rock / total;
    won->snow += face->weight * snow / total;
}

// Lays the things of a map over other ground, which hides their lowest `face->floor` metres. `tint` is the factor of
// their colours.
static void lay_over(const trn_detail_map *things, const ground_face *face, vf shown, const vf tint[3],
                     fine_relief *under) {
    fine_relief own, sum;
    trn_read_relief(things, things->metres, v_all(1), face, &own);
    own.height -= face->floor;
    vf cover = shown * v_clamp(own.height / (0.004f + 0.3f * face->width), 0, 1);
    vf foot = shown * v_smoothstep(0.1f, 0.03f, face->floor);
    under->sun *= 1 + shown * (own.sun - 1);
    under->sky *= 1 + foot * (own.sky - 1);
    own.sky *= 0.75f + 0.25f * v_smoothstep(0, 0.06f, own.height);
    EACH(k) own.colour[k] *= tint[k];
    clear_relief(0, &sum);
    add_weighted(under, 1 - cover, &sum);
    add_weighted(&own, cover, &sum);
    *under = sum;
}

static void add_loose_things(const trn_shading *s, const ray *r, const ground_make *make, const ground *g,
                             const mixture *mix, ground_face *face, fine_relief *under) {
    const trn_detail_map *stones = &s->ground->maps[TRN_STONES_MAP], *moss = &s->ground->maps[TRN_MOSS_MAP];
    vf near = v_where(face->weight > 0, shown_to(TRN_DETAIL_SHOWS_TO, r)), tint[3];
    vf litter = mix->kinds >> TRN_GROUND_LITTER & 1 ? mix->shares[TRN_GROUND_LITTER] : v_all(0);
    vf shown = v_where(litter > 0.2f, near);
    if (s->ground->shown >> TRN_MOSS_MAP & 1 && v_any(shown > 0)) {
        face->floor = 0.012f + 0.2f * v_smoothstep(0.7f, 0.2f, litter);
        EACH(k) tint[k] = v_clamp(moss->colour[k] / mix->blend[k], 0.1f, 1.7f);
        lay_over(moss, face, shown, tint, under);
    }
    shown = v_where(make->rocky + make->stony + g->inland.share > 0.05f, near);
    if (s->ground->shown >> TRN_STONES_MAP & 1 && v_any(shown > 0)) {
        face->floor = stones_sunk(make->rocky, make->stony, &g->inland);
        // Among their own kind they have its colour.
        vf foreign = v_positive(1 - make->rocky - make->stony);
        EACH(k) tint[k] = v_mix(v_all(1), v_clamp(0.8f * stones->colour[k] / mix->blend[k], 0.1f, 5), foreign);
        lay_over(stones, face, shown, tint, under);
    }
}

// A few crystals face halfway between the eye and the sun, and others do so as either moves.
static void add_sparkle(const trn_shading *s, const ray *r, vf snow, surface *own) {
    vf per_metre = 1 / (vf)((vi)v_clamp(1.5f * r->footprint, 0.002f, 1) & 0x7f800000), half[3];
    EACH(k) half[k] = s->light.to_light[k] - r->direction[k];
    normalise(half);
    vi column = v_to_int(v_clamp(r->at[0] * per_metre, -1e9f, 1e9f)),
       row = v_to_int(v_clamp(r->at[1] * per_metre, -1e9f, 1e9f));
    vf turned = 8 + v_uniform(v_hash(column, row, 31)) + 0.1f * (half[0] + half[1]);
    vi glints = turned - v_floor(turned) < 0.004f * snow * shown_to(0.03f, r);
    EACH(k) own->normal[k] = v_select(glints, half[k], own->normal[k]);
    own->shine = v_select(glints, v_all(0.9f), own->shine);
}

// Relief that is only shaded shows all of itself, but the eye would not see the slopes that face away from it, nor,
// with the sun at its back, the shadows. This turns those slopes toward the eye, and lightens those shadows.
static void hide_far_sides(const trn_shading *s, const ray *r, vi is_shown, vf normal[3], vf *sun) {
    vf away = v_where(is_shown, v_positive(v_dot(normal, r->direction)));
    EACH(k) normal[k] -= 1.6f * away * r->direction[k];
    *sun = v_mix(*sun, v_all(1),
                 0.75f * v_smoothstep(-0.3f, -1, dot(r->direction, s->light.to_light)) * shown_to(0.5f, r));
}

void trn_add_covers(const trn_shading *s, const ray *r, const cover_site *site, ground *g) {
    mixture mix;
    ground_make make;
    fine_relief sum;
    winnings won = {v_all(0), v_all(0)};
    vf tilt[3] = {0};
    clear_relief(0, &sum);
    trn_find_mixture(s, site, g, &mix);
    trn_find_make(s->scene, site->at, &make);
    EACH(k) make.normal[k] = v_select(g->inset < 0, g->level_normal[k], make.normal[k]);
    vf facing = -v_dot(make.normal, r->direction);
    // A sample is longer than wide on ground that is seen from aside. The levels are blended by chance.
    ground_face face;
    face.dither = r->dither;
    face.floor = v_all(0);
    face.width = r->footprint * (0.85f + 0.6f * r->dither) / v_sqrt(v_sqrt(v_clamp(facing, 0.03f, 1)));
    for (int axis = 0; axis < 3; axis++) {
        fine_relief own;
        if (!trn_project_face(s->scene, site->at, make.normal, axis, site->shown > 0, &face))
            continue;
        trn_face_the_light(s, make.normal, (face.weight > 0) & (g->own.sun > 0), &face);
        hold_contest(s, r, site, &mix, &face, &own, &won);
        if (axis == 2)
            add_loose_things(s, r, &make, g, &mix, &face, &own);
        add_weighted(&own, face.weight, &sum);
        add_tilt(&face, own.slope, face.weight * v_abs(make.normal[axis]), tilt);
    }
    surface *own = &g->own;
    vf sharpened = 0.6f * make.rocky * v_smoothstep(0.3f, 0.1f, r->footprint * (1 / s->scene->cell_x));
    vi is_shown = site->shown > 0;
    vf shaded = relief_in_shade(s, own->sun, sum.sky, tilt), near = site->shown * shown_to(TRN_DETAIL_SHOWS_TO, r);
    shaded = 1 + (shaded - 1) * v_max(near, won.rock * shown_to(TRN_ROCK_SHOWS_TO, r));
    EACH(k) {
        vf colour = own->colour[k] * (1 + site->shown * (shaded * sum.colour[k] - 1));
        colour = v_min(colour, v_max(own->colour[k], v_all(0.92f)));
        own->colour[k] = v_select(is_shown, colour, own->colour[k]);
        own->normal[k] -=
            v_where(is_shown, site->shown * (tilt[k] - sharpened * (make.normal[k] - g->level_normal[k])));
    }
    hide_far_sides(s, r, is_shown, own->normal, &sum.sun);
    own->sky *= 1 + v_where(is_shown, site->shown * (sum.sky - 1));
    own->sun *= 1 + v_where(is_shown, site->shown * (sum.sun * sun_in_crevices(sum.sky) - 1));
    g->relief = v_where(is_shown, site->shown * sum.height);
    trn_add_grain(s, r, site, won.rock, face.width, g);
    if (v_any(won.snow > 0))
        add_sparkle(s, r, won.snow, own);
}
