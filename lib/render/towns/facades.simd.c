// Shades a wall from its layout: the finish, the mouldings with their shadows, and dirt. On a flat wall each ray is
// also followed into the recess of its opening, so the wall looks the same as it does once its openings are cut.
#include "render/towns/surfaces.h"
#include "scene/towns/roles.h"

// Mouldings fade out as a sample grows to this many metres.
static const float MOULDING_WAVELENGTH = 2.4f;
// The share of its light that a wall loses right beside a moulding.
static const float NOOK = 0.62f;
// Metres: the height of a sign's letters, and of the dirt that rain splashes up.
static const float LETTER_HEIGHT = 0.34f, SPLASH = 0.9f;

typedef struct {
    const trn_building *building;
    const trn_wall *wall;
    int role;
    float right[3], up[3], out[3]; // in the scene
    float to_light[3];             // in those axes
    spot place;                    // from the wall's left end and the building's foot
    vf slope[2];                   // as in an opening_view
    vf bay, storey;
    vf x, y; // from the middle of the cell's floor
    vi types;
} wall_view;

V_INLINE float scalar_dot(const float a[3], const float b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

// As trn_cell_type. What lies over the last storey counts as an attic.
V_INLINE void find_cells(wall_view *view) {
    const trn_building *building = view->building;
    const trn_wall *wall = view->wall;
    vf z = view->place.at[1] - building->floor, along = view->place.at[0] - wall->margin;
    view->bay = v_clamp(floor_of(along * (1 / wall->bay)), 0, (float)trn_max(wall->bays - 1, 0));
    view->storey =
        v_clamp(floor_of((z - building->ground_storey) * (1 / building->storey)) + 1, wall->first, wall->end);
    view->x = along - (view->bay + 0.5f) * wall->bay;
    view->y = z - v_where(view->storey > 0, building->ground_storey + (view->storey - 1) * building->storey);
    vu bit = (vu)vi_all(1) << (vu)(v_to_int(view->bay) & 31);
    vi lowest = vi_select((bit & wall->doors) != 0, vi_all(wall->has_shops ? TRN_SHOP_DOOR : TRN_HOUSE_DOOR),
                          vi_all(trn_usual_cell_type(wall, 0)));
    lowest = vi_select(((bit & wall->buried) != 0) | (z < -0.01f), vi_all(TRN_NO_OPENING), lowest);
    view->types = vi_select(view->storey > 0, vi_all(TRN_UPPER_WINDOW), lowest);
    view->types = vi_select(view->storey >= wall->end, vi_all(TRN_ATTIC_WINDOW), view->types);
    view->types = wall->bays ? view->types : vi_all(TRN_NO_OPENING);
}

static void view_wall(const trn_shading *s, const ray *r, const prop_words *words, int lane, wall_view *view) {
    const trn_prop *prop = &s->props[words->colours[lane] & TRN_PROP_NUMBER];
    float axes[3][3];
    vf from_start[3];
    view->building = trn_layout_of(s->buildings, prop);
    view->wall = &view->building->walls[words->details[lane] >> TRN_WALL_SHIFT];
    view->role = words->details[lane] >> TRN_ROLE_SHIFT & 7;
    const trn_wall *wall = view->wall;
    trn_prop_axes(prop, axes);
    EACH(k) {
        view->right[k] = wall->right[0] * axes[0][k] + wall->right[1] * axes[1][k];
        view->out[k] = wall->right[1] * axes[0][k] - wall->right[0] * axes[1][k];
        view->up[k] = axes[2][k];
        from_start[k] = r->at[k] - prop->at[k] - (wall->start[0] * axes[0][k] + wall->start[1] * axes[1][k]);
    }
    vf inward = v_max(-dot(r->direction, view->out), v_all(0.02f));
    for (int k = 0; k < 2; k++) {
        const float *axis = k ? view->up : view->right;
        vf along = dot(r->direction, axis);
        view->place.at[k] = dot(from_start, axis);
        view->place.blur[k] = slanted_blur(footprint_on_face(s, r), along, inward);
        view->slope[k] = along / inward;
        view->to_light[k] = scalar_dot(s->light.to_light, axis);
    }
    view->to_light[2] = scalar_dot(s->light.to_light, view->out);
    // The mirror images around the map lie far from their props.
    vf laps = floor_of(view->place.at[0] * (1 / wall->width));
    view->place.at[0] -= v_where(v_abs(laps) > 1, laps * wall->width);
    view->place.key = key_of_seed(vi_all(prop->seed));
    find_cells(view);
}

// The plinth, the ground storey and the rest may each have their own. Returns the streaks of dirt.
static vf add_finishes(const wall_view *view, vi lanes, look *own) {
    const trn_building *building = view->building;
    const trn_style *style = building->style;
    const uint32_t colours[3] = {building->paints[TRN_WALL_PAINT], building->paints[TRN_BASE_PAINT], TRN_PLINTH_COLOUR};
    const int finishes[3] = {style->finish, style->base_finish, TRN_FINISH_ASHLAR};
    vi parts = (vi_all(style->base ? 1 : 0) & (view->storey == 0));
    vf streaks = v_all(0);
    parts = vi_select(view->place.at[1] < building->floor, vi_all(2), parts);
    *own = look_of(0);
    for (int part = 0; part < 3; part++) {
        vi mask = lanes & (parts == part);
        if (!v_any(mask))
            continue;
        look one = look_of(colours[part]);
        darken(&one, own_tone(view->place.key));
        streaks = v_select(mask, trn_apply_finish(finishes[part], &view->place, &one), streaks);
        // Low down it mirrors the street, which is darker than the sky.
        if (part == 0 && style->mirror > CURTAIN_WALL)
            one.gloss = style->mirror * (0.1f + 0.5f * v_smoothstep(5, 25, view->place.at[1]));
        select_look(own, &one, mask);
    }
    return streaks;
}

// The letters are dots that are blended and cut off at a half, which rounds them.
static vf lettering(const trn_shading *s, const wall_view *view, trn_moulded_area board, int bay) {
    const trn_wall *wall = view->wall;
    const trn_sign *sign = &s->buildings->signs[(trn_shop_key(view->building, wall, bay) >> 24) % TRN_SIGNS];
    int first = bay - bay % TRN_SHOP_BAYS, last = (int)trn_min(first + TRN_SHOP_BAYS, wall->bays) - 1;
    float middle = (trn_bay_middle(wall, first) + trn_bay_middle(wall, last)) / 2;
    float dot_size =
        trn_minf(LETTER_HEIGHT / TRN_SIGN_ROWS, 0.9f * (float)(last + 1 - first) * wall->bay / (float)sign->width);
    vf x =
        v_clamp((view->place.at[0] - middle) / dot_size + (float)(sign->width - 1) / 2, 0, (float)sign->width - 1.5f);
    vf y = v_clamp(((board.bottom + board.top) / 2 - view->y) / dot_size + (TRN_SIGN_ROWS + 1) / 2.0f, 0,
                   TRN_SIGN_ROWS + 1.5f);
    vi column = v_to_int(x), row = v_to_int(y);
    vf sides[2];
    for (int k = 0; k < 2; k++) {
        vi dots = vi_gather(sign->columns, column + k) >> row;
        sides[k] = v_mix(v_to_float(dots & 1), v_to_float(dots >> 1 & 1), y - v_to_float(row));
    }
    vf ink = v_mix(sides[0], sides[1], x - v_to_float(column));
    vf softness = v_clamp((view->place.blur[0] + view->place.blur[1]) * (0.5f / dot_size), 0.05f, 1.2f);
    return v_clamp((ink - 0.42f) / softness + 0.42f, 0, 1) * detail_fade(view->place.blur[0], 8 * dot_size);
}

static vf moulding_cover(const wall_view *view, const trn_moulding *moulding, trn_moulded_area patch, vf x, vf y,
                         float softness) {
    const vf blur[2] = {view->place.blur[0] + softness, view->place.blur[1] + softness};
    vf upright = covered(y, v_all(patch.bottom), v_all(patch.top), blur[1]), aside = v_abs(x);
    if (moulding->place == TRN_AS_BAND)
        return upright;
    if (moulding->place == TRN_AS_BRACE) {
        vf middle = patch.outer - TRN_BRACE_WIDTH / 2 - trn_brace_slope(patch) * (y - patch.bottom);
        return upright * within(aside - middle, TRN_BRACE_WIDTH / 2, blur[0]);
    }
    if (moulding->place == TRN_AT_CORNERS)
        aside = view->wall->width / 2 - v_abs(view->place.at[0] + x - view->x - view->wall->width / 2);
    // One that ends at the edge of its bay goes on in the next.
    float inner = patch.inner > 0 ? patch.inner : -patch.outer, edge = view->wall->bay / 2;
    return upright *
           covered(aside, v_all(inner), patch.outer + v_where(vi_all(-(patch.outer >= edge)), blur[0]), blur[0]);
}

static void add_mouldings(const trn_shading *s, const wall_view *view, const trn_cell *cell, vi lanes, look *own) {
    const trn_moulding *mouldings[TRN_MOST_WALL_MOULDINGS];
    const float *light = view->to_light, per_out = 1 / trn_maxf(light[2], 0.15f), height = cell->lines[TRN_CEILING];
    vf shown = v_where(lanes, detail_fade(v_min(view->place.blur[0], view->place.blur[1]), MOULDING_WAVELENGTH));
    vf y = cell->type == TRN_ATTIC_WINDOW ? view->y - height * floor_of(view->y / height) : view->y;
    int count = v_any(shown > 0) ? trn_list_mouldings(view->building, view->wall, mouldings) : 0;
    int bay = (int)view->bay[first_lane(lanes)];
    for (int i = 0; i < count; i++) {
        const trn_moulding *moulding = mouldings[i];
        int type = moulding->place >= TRN_AS_BAND && cell->type == TRN_HOUSE_DOOR ? TRN_LOWER_WINDOW : cell->type;
        if (!(moulding->cells >> type & 1) || (moulding->place == TRN_AT_CORNERS && !trn_has_corners(view->building)))
            continue;
        trn_moulded_area patch = trn_area_of_moulding(moulding, cell);
        float drop = 0.6f * moulding->depth * trn_minf(light[1] * per_out, 4);
        vf reach = view->place.blur[1] + 0.15f + 2 * moulding->depth + drop;
        vf near = v_where((y > patch.bottom - reach) & (y < patch.top + reach), shown);
        if (!v_any(near > 0))
            continue;
        vf cover = near * moulding_cover(view, moulding, patch, view->x, y, 0);
        trn_moulded_area shadow = {patch.inner, patch.outer, patch.bottom - drop, patch.top};
        vf shade =
            near * moulding_cover(view, moulding, shadow, view->x + 0.6f * moulding->depth * light[0] * per_out, y, 0);
        look paint = look_of(trn_paint_of(view->building, view->wall, bay, moulding->paint));
        darken(&paint, own_tone(view->place.key) * (1 - 0.3f * trn_finishes[moulding->finish].lap));
        if (moulding == &trn_shop_sign) {
            static const float GILT[3] = {0.72f, 0.62f, 0.4f};
            vf ink = lettering(s, view, patch, bay);
            bool is_open = trn_is_shop_open(trn_shop_key(view->building, view->wall, bay));
            paint_over(&paint, GILT, ink);
            EACH(k) paint.emitted[k] = ink * (is_open ? 1.3f * GILT[k] * trn_lights_on(s) : 0);
        }
        own->sun *= 1 - shade;
        // The wall is darker in the angle around it, and most of all below it.
        float spread = 0.05f + 0.7f * trn_minf(moulding->depth, 0.3f);
        darken(own, 1 - NOOK * near * moulding_cover(view, moulding, patch, view->x, y + 0.4f * spread, 2 * spread));
        blend_look(own, &paint, cover);
    }
}

// Rain washes dirt down from sills and from the top of the wall, and splashes it up from the ground.
V_INLINE void add_dirt(const wall_view *view, const trn_cell *cell, vi lanes, vf streaks, look *own) {
    const trn_wall *wall = view->wall;
    const float *lines = cell->lines, top = trn_wall_top(view->building, wall);
    vf over_ground =
        view->place.at[1] - wall->ground[0] - (wall->ground[1] - wall->ground[0]) / wall->width * view->place.at[0];
    vf under_top = top - view->place.at[1], runs = v_clamp(0.55f - 2 * streaks, 0, 1.3f);
    vf dirt = 0.4f * v_smoothstep(SPLASH, 0, over_ground) +
              0.3f * runs * v_where(under_top > 0, v_smoothstep(1.8f, 0, under_top));
    if (cell->type <= TRN_LOWER_WINDOW)
        dirt += 0.4f * runs * v_smoothstep(lines[TRN_JAMB] + 0.2f, lines[TRN_JAMB] - 0.05f, v_abs(view->x)) *
                v_where(view->y < lines[TRN_SILL], v_smoothstep(-0.1f, lines[TRN_SILL], view->y)) *
                detail_fade(view->place.blur[1], 2);
    darken(own, 1 - v_where(lanes, dirt * trn_minf(2 * trn_finishes[view->building->style->finish].stains, 0.8f)));
    // Eaves, the ground and the houses opposite hide some of the sky.
    vf hidden = 0.18f * v_smoothstep(1.5f, 0, over_ground);
    if (view->building->roof_kind != TRN_FLAT_ROOF)
        hidden += v_where(under_top > 0, 0.35f * v_smoothstep(0.2f + 2 * view->building->style->eaves, 0, under_top));
    if (view->building->is_in_street)
        hidden += 0.16f * v_smoothstep(14, 0, over_ground);
    own->sky *= 1 - v_where(lanes, hidden);
}

// A wall that was built to be hidden shows the ends of its floors, its flues, and patches of old plaster.
static void mark_party_wall(const wall_view *view, look *own) {
    static const float PLASTER[3] = {0.3f, 0.28f, 0.25f};
    const trn_building *building = view->building;
    const spot *place = &view->place;
    vf floors = ruled(place->at[1] - trn_storey_level(building, 1), building->storey, 0.25f, place->blur[1]);
    vf flues = ruled(place->at[0] - 0.27f * view->wall->width, 0.46f * view->wall->width, 0.9f, place->blur[0]);
    vf patches = lattice_noise(0.27f * place->at[0], 0.33f * place->at[1], place->key).value;
    vf ragged = lattice_noise(1.7f * place->at[0], 1.9f * place->at[1], place->key).value;
    vf plaster = covered(patches + 0.2f * ragged, v_all(0.14f), v_all(9), 0.5f * place->blur[0]);
    paint_over(own, PLASTER, 0.4f * v_max(floors, plaster * detail_fade(place->blur[0], 4)));
    darken(own, 1 - 0.24f * flues);
}

// The share of a sample whose line, shifted by so much at the pane, passes both the opening and the pane.
V_INLINE vf through_opening(const wall_view *view, const trn_cell *cell, vf x, vf y, vf right, vf up) {
    const float *lines = cell->lines, jamb = lines[TRN_JAMB];
    vf aside = v_min(v_abs(x) * (1 / jamb), v_all(1)), head = lines[TRN_HEAD] - cell->arch * aside * aside;
    vf across =
        covered_each(x, v_positive(-right) - jamb, jamb - v_positive(right), view->place.blur[0], view->wall->bay);
    if (jamb >= lines[TRN_EDGE] && cell->type == TRN_UPPER_WINDOW)
        across = covered(view->place.at[0], v_all(view->wall->margin), v_all(view->wall->width - view->wall->margin),
                         v_min(view->place.blur[0], v_all(0.3f)));
    return across * covered_each(y, lines[TRN_SILL] + v_positive(-up), head - v_positive(up), view->place.blur[1],
                                 lines[TRN_CEILING]);
}

static void add_opening(const trn_shading *s, const wall_view *view, const trn_cell *cell, vi lanes, look *own) {
    const trn_building *building = view->building;
    bool is_pane = view->role == TRN_PANE_FACE;
    float recess = cell->type == TRN_ATTIC_WINDOW ? 0 : building->style->recess;
    vf right = is_pane ? v_all(0) : recess * view->slope[0], up = is_pane ? v_all(0) : recess * view->slope[1];
    vf pane = v_where(lanes, is_pane ? v_all(1) : through_opening(view, cell, view->x, view->y, right, up));
    if (!is_pane) {
        // A reveal faces the eye across the opening.
        vf reveal = v_where(lanes, through_opening(view, cell, view->x, view->y, v_all(0), v_all(0))) - pane;
        vf toward = -2.5f * reveal / (v_abs(right) + v_abs(up) + 1e-4f);
        own->tilt[0] = v_select(reveal > 0, own->tilt[0] + toward * right, own->tilt[0]);
        own->tilt[1] = v_select(reveal > 0, own->tilt[1] + toward * up, own->tilt[1]);
        own->sky *= 1 - 0.2f * reveal;
    }
    if (!v_any(pane > 0))
        return;
    vu wall_key = view->place.key + (uint32_t)(view->wall - building->walls) * V_PRIME_Y;
    opening_view opening = {building,
                            cell,
                            {{view->x + right, view->y + up},
                             {view->place.blur[0], view->place.blur[1]},
                             key_of(view->bay, view->storey, wall_key)},
                            {view->place.at[0], view->place.at[1] - building->floor},
                            {view->slope[0], view->slope[1]},
                            key_of(v_all(0), view->storey, view->place.key),
                            trn_maxf(-view->to_light[2], 0)};
    if (cell->type == TRN_SHOP_WINDOW || cell->type == TRN_SHOP_DOOR) {
        uint32_t key = trn_shop_key(building, view->wall, (int)view->bay[first_lane(lanes)]);
        opening.place.key = (vu)vi_all((int32_t)key);
        opening.is_shut = !trn_is_shop_open(key);
    }
    look filling;
    trn_fill_opening(s, &opening, &filling);
    float deep = recess / trn_maxf(view->to_light[2], 0.05f);
    vf sunlit = through_opening(view, cell, opening.place.at[0], opening.place.at[1], v_all(deep * view->to_light[0]),
                                v_all(deep * view->to_light[1]));
    vf open = through_opening(view, cell, opening.place.at[0], opening.place.at[1], v_all(0), v_all(0));
    filling.sun *= v_min(sunlit / (open + 1e-3f), v_all(1));
    filling.sky *= own->sky * (1 - 0.6f * recess);
    blend_look(own, &filling, pane);
}

void trn_read_facade(const trn_shading *s, const ray *r, vi is_wall, const prop_words *words, surface *own) {
    wall_view view;
    look all = look_of(0);
    vf right[3], up[3];
    view_wall(s, r, words, first_lane(is_wall), &view);
    bool is_pane = view.role == TRN_PANE_FACE;
    vf streaks = is_pane ? v_all(0) : add_finishes(&view, is_wall, &all);
    if (view.wall->is_shared)
        mark_party_wall(&view, &all);
    vi is_shop = (view.types == TRN_SHOP_WINDOW) | (view.types == TRN_SHOP_DOOR);
    vi groups = view.types + TRN_CELL_TYPES * (is_shop & v_to_int(view.bay * (1.0f / TRN_SHOP_BAYS)));
    for (vi left = is_wall; v_any(left);) {
        int lane = first_lane(left);
        vi lanes = left & (groups == groups[lane]);
        trn_cell cell = trn_cell_of(view.building, view.wall, view.types[lane]);
        if (!is_pane) {
            add_mouldings(s, &view, &cell, lanes, &all);
            add_dirt(&view, &cell, lanes, streaks, &all);
        }
        if (cell.type != TRN_NO_OPENING &&
            (is_pane || (view.role == TRN_FLAT_WALL_FACE && cell.type != TRN_ATTIC_WINDOW)))
            add_opening(s, &view, &cell, lanes, &all);
        left &= ~lanes;
    }
    EACH(k) {
        right[k] = v_all(view.right[k]);
        up[k] = v_all(view.up[k]);
        // Glass needs a truer normal than the tile holds. The sides of a sign keep their own.
        own->normal[k] = v_select(is_wall & (dot(own->normal, view.out) > 0.9f), v_all(view.out[k]), own->normal[k]);
    }
    trn_take_look(&all, right, up, is_wall, own);
}

opening_place trn_find_openings(const trn_shading *s, const ray *r, vi is_built, const prop_words *words) {
    opening_place found = {v_all(0), v_all(1e4f), v_all(0)};
    for (vi left = is_built & ((words->details >> TRN_ROLE_SHIFT & 7) >= TRN_WALL_FACE); v_any(left);) {
        wall_view view;
        int lane = first_lane(left);
        view_wall(s, r, words, lane, &view);
        vi lanes = same_face(words, left) & (view.types == view.types[lane]);
        bool is_attic = view.types[lane] == TRN_ATTIC_WINDOW;
        trn_cell cell = trn_cell_of(view.building, view.wall, is_attic ? TRN_UPPER_WINDOW : view.types[lane]);
        left &= ~lanes;
        if (cell.type == TRN_NO_OPENING)
            continue;
        vf over = view.y - cell.lines[TRN_HEAD], aside = v_abs(view.x) - cell.lines[TRN_JAMB];
        vi is_lower = (over < 0) | vi_all(-is_attic),
           inside = (aside < 0) & (over < 0) & (view.y > cell.lines[TRN_SILL]);
        inside = view.role == TRN_FLAT_WALL_FACE && !is_attic ? inside : vi_all(-(view.role == TRN_PANE_FACE));
        over = v_select(is_lower, v_select(view.storey > view.wall->first, over + cell.lines[TRN_CEILING], v_all(1e4f)),
                        over);
        found.inside = v_select(lanes & inside, v_all(1), found.inside);
        found.above = v_select(lanes, over, found.above);
        found.aside = v_select(lanes, aside, found.aside);
    }
    return found;
}
