// Draws streets on the ground from their signed distances. The two nearest carriageways give the kerb line, which is
// rounded where they meet, and place the crossings. A carriageway lies a kerb's height below the ground, so each ray is
// followed down that far to find whether it meets the kerb's face. Lengths are metres.
#include "render/towns/lookup.h"

static const float KERB_HEIGHT = 0.12f, KERB_WIDTH = 0.16f, KERB_LENGTH = 0.9f, GUTTER_WIDTH = 0.3f,
                   CORNER_RADIUS = 2.6f;
// From the edge of the street that is crossed.
static const float CROSSING_START = 1.6f, CROSSING_END = 4.1f, STOP_LINE = 5.1f, CLEAR_OF_JUNCTION = 5.3f;
static const float FAR_AWAY = 1e4f, MEAN_PAVING[3] = {0.15f, 0.145f, 0.138f};
enum { PAVEMENT_COLOUR = 0x8a8781, YARD_COLOUR = 0x7c766e, KERB_COLOUR = 0x9b9993 };

// A shape as each sample sees it.
typedef struct {
    vf heading[2], along, across, half_length, half_width, radius;
} shape_view;

V_INLINE shape_view view_shape(const trn_paved_shape *shapes, vi item, const vf at[2]) {
    vf east = at[0] - ITEM_FIELD(shapes, item, centre[0]), south = at[1] - ITEM_FIELD(shapes, item, centre[1]);
    vf x = ITEM_FIELD(shapes, item, heading[0]), y = ITEM_FIELD(shapes, item, heading[1]);
    return (shape_view){{x, y},
                        east * x + south * y,
                        south * x - east * y,
                        ITEM_FIELD(shapes, item, half_length),
                        ITEM_FIELD(shapes, item, half_width),
                        ITEM_FIELD(shapes, item, radius)};
}

// At a place that lies so far east and south of the sample.
V_INLINE vf distance_to(const shape_view *shape, float east, float south) {
    vf beyond = v_abs(shape->along + east * shape->heading[0] + south * shape->heading[1]) - shape->half_length;
    vf beside = v_abs(shape->across + south * shape->heading[0] - east * shape->heading[1]) - shape->half_width;
    vf outside = v_sqrt(v_positive(beyond) * v_positive(beyond) + v_positive(beside) * v_positive(beside));
    return outside + v_min(v_max(beyond, beside), v_all(0)) - shape->radius;
}

// The nearest shape, and the nearest of another line.
typedef struct {
    vf distances[2], outer; // the last is to the nearest pavement's edge
    vi items[2];
} nearest;

static nearest find_nearest(const trn_paved_shapes *shapes, const vf at[2], vi wanted, bool are_streets) {
    nearest found = {{v_all(FAR_AWAY), v_all(FAR_AWAY)}, v_all(FAR_AWAY)};
    vi lanes, item, first_line = vi_all(-1);
    for (list_walk walk = begin_walk(&shapes->grid, at, wanted); walk_on(&walk, &lanes, &item);) {
        shape_view shape = view_shape(shapes->items, item, at);
        vf distance = v_select(lanes, distance_to(&shape, 0, 0), v_all(FAR_AWAY));
        vi is_first = distance < found.distances[0];
        if (are_streets) {
            vf pavement = ITEM_FIELD(shapes->items, item, pavement);
            vi line = (vi)ITEM_FIELD(shapes->items, item, line);
            vi is_second = (line != first_line) & (distance < found.distances[1]);
            found.distances[1] = v_select(is_second, v_max(distance, found.distances[0]), found.distances[1]);
            found.items[1] = vi_select(is_second, vi_select(is_first, found.items[0], item), found.items[1]);
            found.outer = v_select(lanes & (pavement > 0), v_min(found.outer, distance - pavement), found.outer);
            first_line = vi_select(is_first, line, first_line);
        }
        found.distances[0] = v_min(distance, found.distances[0]);
        found.items[0] = vi_select(is_first, item, found.items[0]);
    }
    return found;
}

typedef struct {
    const ray *ray;
    vf at[2], inward; // the last is the part of the ray's direction that goes into the ground
    nearest streets;
    shape_view shapes[2];
    vi in_town, is_junction;
    vf kerb, kerb_normal[2], kerb_blur; // the distance from the carriageway, and the direction away from it
} street_view;

V_INLINE vf blur_along(const street_view *view, vf east, vf south) {
    const ray *r = view->ray;
    return slanted_blur(r->footprint, r->direction[0] * east + r->direction[1] * south, view->inward);
}

// Across a shape from its middle, and along it.
V_INLINE spot spot_on(const street_view *view, const shape_view *shape, vu key) {
    return (spot){{shape->across, shape->along},
                  {blur_along(view, -shape->heading[1], shape->heading[0]),
                   blur_along(view, shape->heading[0], shape->heading[1])},
                  key};
}

static vf kerb_distance(const street_view *view, vf rounding, float east, float south) {
    vf first = distance_to(&view->shapes[0], east, south), second = distance_to(&view->shapes[1], east, south);
    vf a = v_positive(rounding - first), b = v_positive(rounding - second);
    vf joined = v_max(rounding, v_min(first, second)) - v_sqrt(a * a + b * b);
    return v_select(view->is_junction, joined, first);
}

static void find_kerb(const trn_paved_shape *items, street_view *view) {
    const float step = 0.02f;
    const shape_view *shapes = view->shapes;
    vf rounding = v_all(CORNER_RADIUS);
    for (int k = 0; k < 2; k++) {
        view->shapes[k] = view_shape(items, view->streets.items[k], view->at);
        // A corner is rounded only where both streets go on past it.
        rounding = v_min(rounding, v_positive(shapes[k].half_length - v_abs(shapes[k].along)));
    }
    view->in_town = ITEM_FIELD(items, view->streets.items[0], pavement) > 0;
    view->in_town |= view->streets.outer < 0;
    view->is_junction =
        (view->streets.distances[1] < TRN_STREET_MARGIN) &
        (v_abs(shapes[0].heading[0] * shapes[1].heading[0] + shapes[0].heading[1] * shapes[1].heading[1]) < 0.7f);
    view->kerb = kerb_distance(view, rounding, 0, 0);
    vf east = kerb_distance(view, rounding, step, 0) - view->kerb,
       south = kerb_distance(view, rounding, 0, step) - view->kerb;
    vf per_length = 1 / v_sqrt(east * east + south * south + 1e-12f);
    view->kerb_normal[0] = east * per_length;
    view->kerb_normal[1] = south * per_length;
    view->kerb_blur = v_min(blur_along(view, view->kerb_normal[0], view->kerb_normal[1]), v_all(TRN_STREET_MARGIN));
    view->kerb = v_select(view->streets.distances[0] < FAR_AWAY, view->kerb, v_all(FAR_AWAY));
}

// Turns a tilt across and along a shape into one to the east and south.
V_INLINE void turn_tilt(const shape_view *shape, look *own) {
    vf across = own->tilt[0], along = own->tilt[1];
    own->tilt[0] = along * shape->heading[0] - across * shape->heading[1];
    own->tilt[1] = along * shape->heading[1] + across * shape->heading[0];
}

static void lay_paving(const street_view *view, const shape_view *shape, int finish, uint32_t colour, look *own) {
    spot place = spot_on(view, shape, (vu){0});
    *own = look_of(colour);
    trn_apply_finish(finish, &place, own);
    turn_tilt(shape, own);
}

// About half of the junctions have zebra crossings, with a line to stop at before each.
static void surface_carriageway(const trn_paved_shape *items, const street_view *view, look *own) {
    const shape_view *shape = &view->shapes[0];
    vi line = (vi)ITEM_FIELD(items, view->streets.items[0], line),
       other = (vi)ITEM_FIELD(items, view->streets.items[1], line);
    vf from_junction = view->streets.distances[1];
    road_view road = {spot_on(view, shape, v_hash(line, vi_all(0), 0)), shape->half_width + shape->radius,
                      .in_town = view->in_town};
    const vf *blur = road.place.blur;
    road.place.at[1] += ITEM_FIELD(items, view->streets.items[0], start);
    road.is_open =
        v_select(view->is_junction, v_smoothstep(CLEAR_OF_JUNCTION - 0.1f, CLEAR_OF_JUNCTION, from_junction), v_all(1));
    // Where a street runs along a road, only one of them has lines.
    road.is_open = v_where(view->is_junction | (from_junction > 0) | (line > other), road.is_open);
    vf stripes = ruled(shape->across, 0.9f, 0.45f, blur[0]) *
                 covered(shape->across, 0.3f - road.half_width, road.half_width - 0.3f, blur[0]);
    vf toward = -view->shapes[1].across *
                (shape->heading[1] * view->shapes[1].heading[0] - shape->heading[0] * view->shapes[1].heading[1]);
    vf lane = covered(v_select(toward > 0, shape->across, -shape->across), v_all(0), road.half_width - 0.3f, blur[0]);
    road.paint = stripes * covered(from_junction, v_all(CROSSING_START), v_all(CROSSING_END), blur[1]) +
                 lane * within(from_junction - STOP_LINE, 0.15f, blur[1]);
    road.paint = v_where(view->in_town & view->is_junction & (v_uniform(v_hash(line + other, line * other, 1)) < 0.55f),
                         road.paint);
    trn_surface_road(&road, own);
    turn_tilt(shape, own);
}

// The kerb's top is part of the pavement. Its face, its shadow and the gutter with its drains are part of the road.
static void add_kerb(const trn_shading *s, const street_view *view, vf has_kerb, look *paving, look *road) {
    const float *light = s->light.to_light;
    const vf *normal = view->kerb_normal, *direction = view->ray->direction, blur = view->kerb_blur;
    const shape_view *shape = &view->shapes[0];
    vf lengthwise = blur_along(view, shape->heading[0], shape->heading[1]);
    vf shift = KERB_HEIGHT * (direction[0] * normal[0] + direction[1] * normal[1]) / v_max(view->inward, v_all(0.02f));
    vf below = view->kerb + v_max(shift, v_all(-0.2f)),
       shadow = KERB_HEIGHT * (light[0] * normal[0] + light[1] * normal[1]) / trn_maxf(light[2], 0.1f);
    vu block = key_of(floor_of(shape->along * (1 / KERB_LENGTH)), v_all(0), (vu){0});
    look stone = look_of(KERB_COLOUR);
    darken(&stone, (1 + 0.3f * (chance_of(block, 0) - 0.5f) * detail_fade(lengthwise, KERB_LENGTH)) *
                       (1 - 0.7f * ruled(shape->along, KERB_LENGTH, 0.014f, lengthwise)));
    blend_look(paving, &stone,
               has_kerb * covered(view->kerb, v_all(-1e3f), v_all(KERB_WIDTH), v_min(blur, v_all(KERB_WIDTH))) *
                   detail_fade(blur, 2));
    darken(paving, 1 - 0.6f * has_kerb * within(view->kerb - KERB_WIDTH, 0.007f, blur));
    vf gutter = has_kerb * covered(below, v_all(-GUTTER_WIDTH), v_all(0), blur);
    vf drain = gutter * ruled(shape->along + 4, 19, 0.5f, lengthwise);
    darken(road, 1 + gutter * (0.25f - 0.75f * v_smoothstep(-0.16f, 0, below)));
    darken(road, 1 - drain * (0.45f + 0.5f * ruled(shape->along, 0.06f, 0.03f, lengthwise)));
    road->sun *= 1 - has_kerb * covered(below, -v_positive(shadow), v_all(0), blur);
    darken(&stone, v_all(0.72f));
    stone.sky = v_all(0.68f);
    for (int k = 0; k < 2; k++)
        stone.tilt[k] = -5 * normal[k];
    vf face = covered(view->kerb, -v_positive(shift), v_all(0), blur) /
              (covered(view->kerb, v_all(-1e3f), v_all(0), blur) + 1e-4f);
    blend_look(road, &stone, has_kerb * face * detail_fade(blur, 12) * detail_fade(view->ray->footprint, 0.5f));
}

// Returns the share of each sample that is paved.
static vf pave(const trn_shading *s, street_view *view, vi lanes, look *own) {
    const trn_streets *streets = s->streets;
    const trn_paved_shape *items = streets->carriageways.items;
    nearest yards = find_nearest(&streets->yards, view->at, lanes, false);
    vf cover = v_all(0);
    if (v_any(yards.distances[0] < TRN_YARD_MARGIN)) {
        shape_view yard = view_shape(streets->yards.items, yards.items[0], view->at);
        spot place = spot_on(view, &yard, (vu){0});
        vi is_beside = v_abs(yard.across) - yard.half_width > v_abs(yard.along) - yard.half_length;
        vf blur = v_min(v_select(is_beside, place.blur[0], place.blur[1]), v_all(2 * TRN_YARD_MARGIN));
        vf narrowest = 2 * v_min(yard.half_width, yard.half_length);
        // Wide yards adjoin, and so stay whole up to their edges.
        cover = covered(yards.distances[0] - v_where(narrowest > 4, 0.5f * blur), -narrowest, v_all(0), blur);
        cover =
            v_where(yards.distances[0] < TRN_YARD_MARGIN, v_select(yards.distances[0] < -0.5f * blur, v_all(1), cover));
        look setts;
        if (v_any(cover > 0)) {
            lay_paving(view, &yard, TRN_FINISH_SETTS, YARD_COLOUR, &setts);
            select_look(own, &setts, cover > 0);
        }
    }
    view->streets = find_nearest(&streets->carriageways, view->at, lanes, true);
    vi is_near = v_min(view->streets.distances[0], view->streets.outer) < 0.5f * TRN_STREET_MARGIN;
    if (!v_any(is_near))
        return cover;
    find_kerb(items, view);
    vf pavement = v_where(is_near, covered(view->streets.outer, v_all(-1e3f), v_all(0), view->kerb_blur));
    vf road = v_where(is_near, covered(view->kerb, v_all(-1e3f), v_all(0), view->kerb_blur));
    // From afar a road of the plan gives way to the layer `road`.
    road *= v_select(view->in_town, v_all(1), v_max(pavement, v_smoothstep(4, 1.5f, view->ray->footprint)));
    look flags, asphalt = look_of(0);
    if (v_any((pavement > 0) & (road < 1))) {
        lay_paving(view, &view->shapes[0], TRN_FINISH_FLAGS, PAVEMENT_COLOUR, &flags);
        blend_look(own, &flags, v_where(road < 1, pavement / (v_max(cover, pavement) + 1e-6f)));
    }
    cover = v_max(cover, pavement);
    if (v_any(road > 0))
        surface_carriageway(items, view, &asphalt);
    vf has_kerb = v_where(is_near & (cover > 0.5f) & (view->ray->footprint < 1), v_all(1));
    if (v_any(has_kerb > 0))
        add_kerb(s, view, has_kerb, own, &asphalt);
    cover = v_max(cover, road);
    blend_look(own, &asphalt, road / (cover + 1e-6f));
    return cover;
}

// Walls hide the sky from the ground at their foot.
V_INLINE void shade_beside_walls(const trn_streets *streets, const ray *r, const vf at[2], vi lanes, surface *own) {
    vf shown = v_where(lanes, detail_fade(r->footprint, TRN_YARD_MARGIN));
    if (!v_any(shown > 0))
        return;
    vf near = 1 - v_clamp(find_nearest(&streets->footprints, at, shown > 0, false).distances[0] * (1 / TRN_YARD_MARGIN),
                          0, 1);
    vf close = near * near * near;
    own->sky *= 1 - shown * (0.2f * near + 0.2f * close * close);
    EACH(k) own->colour[k] *= 1 - 0.3f * shown * close * close * close;
}

void trn_add_streets(const trn_shading *s, const ray *r, ground *g) {
    const trn_streets *streets = s->streets;
    surface *own = &g->own;
    street_view view;
    vi lanes = r->on_terrain & place_in_town(streets, r, view.at);
    if (!v_any(lanes))
        return;
    vf shown = shows_streets(r), cover = v_all(0);
    look paving = look_of(0);
    view.ray = r;
    view.inward = -v_dot(r->direction, g->level_normal);
    if (v_any(lanes & (shown > 0)))
        cover = shown * pave(s, &view, lanes & (shown > 0), &paving);
    if (v_any(lanes & (shown < 1))) {
        vf far = v_where(lanes, (1 - shown) * paved_share(&streets->from_afar, view.at));
        cover += far;
        paint_over(&paving, MEAN_PAVING, far / (cover + 1e-6f));
    }
    cover = v_where(lanes, cover * (1 - g->wet));
    if (v_any(cover > 0)) {
        const vf tilt[3] = {paving.tilt[0], paving.tilt[1], v_all(0)};
        EACH(k) {
            own->colour[k] = v_select(cover > 0, v_mix(own->colour[k], paving.colour[k], cover), own->colour[k]);
            own->normal[k] =
                v_select(cover > 0, v_mix(own->normal[k], g->level_normal[k] + tilt[k], cover), own->normal[k]);
        }
        own->sky = v_select(cover > 0, v_mix(own->sky, g->level_sky * paving.sky * 0.92f, cover), own->sky);
        own->sun = v_select(cover > 0, v_mix(own->sun, g->level_sun * paving.sun, cover), own->sun);
        own->shine = v_select(cover > 0, v_mix(own->shine, paving.shine, cover), own->shine);
        // Rain makes smooth ground mirror.
        g->kinds[TRN_GRASSY] *= 1 - cover;
        g->kinds[TRN_SMOOTH] = v_mix(g->kinds[TRN_SMOOTH], v_all(0.8f), cover);
        if (!s->is_traced)
            add_town_bounce(s, 0.7f * cover * shown, own);
    }
    shade_beside_walls(streets, r, view.at, lanes, own);
}
