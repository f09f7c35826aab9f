// What fills an opening: a door, or glass in a frame. Behind glass each ray is followed into a box of a room, which has
// furniture, curtains and a lamp. From afar all of that fades to its mean, so a wall gives the same light at any range.
#include "render/towns/surfaces.h"

// The shares of homes and offices that are lit at night, and the mean light that a lit room gives.
static const float LIT_HOMES = 0.42f, LIT_OFFICES = 0.36f, ROOM_LIGHT = 0.7f, SHOP_LIGHT = 0.8f;
// The share of the sky's light that comes back out of a room, and what plain glass mirrors.
static const float DAYLIGHT = 0.055f, GLASS = 0.11f, SHOP_GLASS = 0.22f;
// A room's walls and furniture are scaled by this, which brings their mean to about 1.
static const float ROOM_GAIN = 2.7f;
// Factors of a lamp's light on the outside of curtains, which warm it.
static const float THROUGH_CLOTH[3] = {1.35f, 1.1f, 0.85f};
// Metres to whatever stands opposite.
static const float OPPOSITE = 12;

// The colours of lamps in homes and in offices, each twice over for v_lookup8.
#define TWICE(...) \
    { __VA_ARGS__, __VA_ARGS__ }
static const float TONES[2][3][16] = {
    {TWICE(1, 1, 1, 1, 1, 0.95f, 0.75f, 0.3f), TWICE(0.6f, 0.68f, 0.5f, 0.74f, 0.58f, 0.82f, 0.82f, 0.42f),
     TWICE(0.25f, 0.35f, 0.17f, 0.44f, 0.3f, 0.6f, 0.85f, 0.8f)},
    {TWICE(0.8f, 0.72f, 0.95f, 1, 0.85f, 1, 0.7f, 1), TWICE(0.86f, 0.85f, 0.86f, 0.78f, 0.9f, 0.7f, 0.84f, 0.82f),
     TWICE(0.85f, 0.95f, 0.66f, 0.5f, 0.75f, 0.38f, 0.8f, 0.58f)}};

// The light of each room's lamp, which is 0 if it is off. An office is lit mostly by whole storeys.
V_INLINE void find_lamps(const trn_shading *s, const opening_view *view, vf lamp[3]) {
    int filling = view->cell->opening->filling;
    bool is_office = filling == TRN_OFFICE_GLASS, is_shop = filling == TRN_SHOP_GLASS;
    float share = (is_office ? LIT_OFFICES : LIT_HOMES) * trn_lights_on(s);
    vu key = view->place.key, tone = is_office ? view->storey_key >> 13 : key >> 13;
    vf chance = chance_of(key, 0), power = ROOM_LIGHT * (0.3f + 1.4f * chance_of(key, 1));
    vf known = detail_fade(v_max(view->place.blur[0], view->place.blur[1]), 4.4f * view->cell->lines[TRN_CEILING]);
    if (is_office)
        chance = v_select(chance_of(key, 2) < 0.7f, chance_of(view->storey_key, 0), chance);
    if (view->building->style->features & TRN_IS_UNLIT)
        share = 0;
    power = v_where(chance < share, power);
    // A shop has its lights on by day too, where the eye makes less of them.
    if (is_shop)
        power = v_all(view->is_shut ? 0.03f : SHOP_LIGHT * (0.2f + 0.8f * trn_lights_on(s)));
    EACH(k) {
        const float *tones = TONES[is_office || is_shop][k];
        float mean = (tones[0] + tones[1] + tones[2] + tones[3] + tones[4] + tones[5] + tones[6] + tones[7]) / 8;
        lamp[k] = power * v_lookup8(tones, tone);
        lamp[k] = is_shop ? lamp[k] : v_mix(v_all(share * ROOM_LIGHT * mean), lamp[k], known);
    }
}

// Goods stand in rows on a shop's shelves, and pictures hang in a home.
V_INLINE void furnish_wall(const opening_view *view, vf along, vf up, vf colour[3]) {
    vi is_shop = vi_all(-(view->cell->opening->filling == TRN_SHOP_GLASS)) & (chance_of(view->place.key, 0) < 0.6f);
    vf y = up * v_select(is_shop, 2 + 1.4f * chance_of(view->place.key, 1), v_all(0.9f)), row = floor_of(y);
    vf x = along * v_select(is_shop, 4 + 6 * chance_of(view->place.key, 3), v_all(0.9f)) + 0.37f * row;
    vf column = floor_of(x);
    vu key = key_of(column, row, view->place.key);
    vi has_thing = (x - column > 0.14f) & (y - row < 0.4f + 0.4f * chance_of(key, 3)) & (up < 2.1f);
    has_thing &= vi_select(is_shop, chance_of(key, 2) > 0.12f, (row == 1) & (chance_of(key, 2) > 0.4f));
    vi on_shelves = is_shop & (up < 2.1f);
    EACH(k) {
        vf backing = v_select(on_shelves, colour[k] * v_select(y - row > 0.88f, v_all(0.7f), 0.3f - 0.28f * (y - row)),
                              colour[k]);
        vf thing = (0.04f + 0.7f * chance_of(key, 0) * chance_of(key, 0)) *
                   (0.3f + 0.5f * chance_of(key >> 5, k) + 0.4f * chance_of(view->place.key >> 3, k));
        colour[k] = v_select(has_thing, thing * (1.15f - 0.2f * (float)k), backing);
    }
}

// Gives how bright what the ray meets is, where the whole room's mean is about 1, and returns how deep that lies.
static vf look_into_room(const opening_view *view, vf colour[3]) {
    static const float FLOOR[3] = {0.3f, 0.19f, 0.11f}, FURNITURE[3] = {0.2f, 0.13f, 0.09f};
    const float *lines = view->cell->lines;
    const vf *at = view->place.at, *slope = view->slope;
    bool is_home = view->cell->opening->filling == TRN_HOME_GLASS;
    float half = lines[TRN_EDGE] * (is_home ? 1.15f : 2.2f),
          ceiling = trn_maxf(lines[TRN_CEILING] - 0.3f, lines[TRN_HEAD] + 0.05f);
    vu key = view->place.key;
    vf back = 3.2f + 2 * chance_of(key, 2);
    vf to_side = v_positive(half - v_select(slope[0] < 0, -at[0], at[0])) / (v_abs(slope[0]) + 1e-4f);
    vf to_level = v_positive(v_select(slope[1] < 0, at[1], ceiling - at[1])) / (v_abs(slope[1]) + 1e-4f);
    vf depth = v_min(back, v_min(to_side, to_level)), x = at[0] + depth * slope[0], y = at[1] + depth * slope[1];
    vi is_level = to_level <= depth, is_ceiling = is_level & (slope[1] > 0), is_side = to_side <= depth;
    vf shade = v_select(is_side, v_all(0.8f), v_all(1)) * (is_home ? v_all(1) : 0.35f + 0.8f * chance_of(key, 3));
    EACH(k) colour[k] = (0.6f - 0.05f * (float)k + 0.07f * chance_of(key >> 7, k)) * shade;
    furnish_wall(view, v_select(is_side, depth + 9, x), y, colour);
    // Furniture stands in a row across the room.
    vf row = 0.45f * back, aside = (at[0] + row * slope[0]) * 1.2f;
    vu piece = key_of(floor_of(aside), v_all(7), key);
    vi is_furniture = (depth > row) & (at[1] + row * slope[1] <
                                       v_where(chance_of(piece, 0) > 0.45f, 0.45f + 0.7f * chance_of(piece, 1)));
    vf ahead = depth - 0.4f * back, under = ceiling - 0.35f - y, from_lamp = x * x + ahead * ahead + under * under;
    vf panels = within(depth - 1.5f * floor_of(depth / 1.5f) - 0.75f, 0.14f, v_all(0.1f)) *
                within(v_abs(x) - 0.4f * half, 0.55f, v_all(0.1f));
    vf light = is_home
                   ? 0.36f + 1.1f / (1 + 0.9f * from_lamp)
                   : (0.35f + 0.16f * y) * v_smoothstep(-1.5f, 1.5f, depth) + v_where(is_ceiling, 3 * panels - 0.3f);
    // A shop has spotlights, which leave its upper walls dim.
    if (view->cell->opening->filling == TRN_SHOP_GLASS)
        light *= v_select(is_ceiling, 0.3f + panels, 1.5f - 1.1f * v_smoothstep(1.5f, 2.8f, y));
    EACH(k) {
        colour[k] = v_select(is_level, v_select(is_ceiling, v_all(0.72f), v_all(FLOOR[k])), colour[k]);
        colour[k] = ROOM_GAIN * v_select(is_furniture, FURNITURE[k] * (0.25f + chance_of(piece, 2)), colour[k] * light);
    }
    return v_select(is_furniture, row, depth);
}

// Returns the share of the glass that curtains, nets or blinds cover, and gives the shading of their folds.
V_INLINE vf hang_curtains(const opening_view *view, vf *folds) {
    const float *lines = view->cell->lines;
    const spot *place = &view->place;
    int filling = view->cell->opening->filling;
    vu key = v_scramble(place->key + 1);
    vf kind = chance_of(key, 3), amount = chance_of(key, 2), x = place->at[0] + 0.12f * view->slope[0];
    vf hem = lines[TRN_HEAD] - (lines[TRN_HEAD] - lines[TRN_SILL]) * (0.12f + 0.7f * amount * amount);
    vf blind = covered(place->at[1], hem, v_all(1e3f), place->blur[1]);
    vf pleats = v_sin_turns(7 * x + 0.35f * v_sin_turns(2.3f * x + amount)) * detail_fade(place->blur[0], 0.14f);
    vf drapes = covered(v_abs(x), lines[TRN_JAMB] * (0.75f - 0.6f * amount), v_all(1e3f), place->blur[0]);
    vi has_blind = kind < (filling == TRN_HOME_GLASS ? 0.25f : 0.4f);
    *folds = v_select(has_blind, 1 - 0.35f * ruled(place->at[1], 0.06f, 0.015f, place->blur[1]), 0.85f + 0.2f * pleats);
    if (filling != TRN_HOME_GLASS)
        return v_where(has_blind & vi_all(-(filling == TRN_OFFICE_GLASS)), blind);
    return v_select(has_blind, blind, v_select(kind < 0.68f, drapes, v_where(kind < 0.82f, 0.6f + 0.12f * pleats)));
}

// A factor of the light through cloth, which is brightest before the lamp and dim in the folds. Its mean is about 1.
V_INLINE vf glow_on_curtains(const opening_view *view, vf folds) {
    const float *lines = view->cell->lines;
    vu key = v_scramble(view->place.key + 2);
    vf across = (view->place.at[0] + 0.4f * view->slope[0]) / lines[TRN_JAMB] + 1.6f * (chance_of(key, 0) - 0.5f);
    vf up = (view->place.at[1] - lines[TRN_SILL]) / (lines[TRN_HEAD] - lines[TRN_SILL]) - chance_of(key, 1);
    return (0.2f + 2.9f / (1 + 2 * across * across + 12 * up * up)) * folds * folds;
}

// Low glass mirrors the houses or the trees opposite, in place of the sky.
V_INLINE void mirror_street(const trn_shading *s, const opening_view *view, vf shown, look *own) {
    static const float HOUSES[3] = {0.36f, 0.3f, 0.24f}, TREES[3] = {0.07f, 0.1f, 0.05f};
    bool is_in_street = view->building->is_in_street;
    vf x = view->on_wall[0] + OPPOSITE * (view->slope[0] + 2 * own->tilt[0]);
    vf y = view->on_wall[1] + OPPOSITE * (view->slope[1] + 2 * own->tilt[1]);
    vf blur = 2 * view->place.blur[0] + 0.15f;
    vu house = key_of(floor_of(x * (1.0f / 13)), v_all(0), (vu)vi_all((int32_t)view->building->seed));
    vf skyline = is_in_street ? 9 + 9 * chance_of(house, 0) : 4 + 7 * noise_2d(0.22f * x, 0.3f * y, 3).value;
    vf hidden = shown * covered(y, v_all(-1e4f), skyline, blur);
    vf facing = 1 / v_sqrt(1 + view->slope[0] * view->slope[0] + view->slope[1] * view->slope[1]), grazing = 1 - facing;
    vf mirror = v_min(own->gloss * (1 + 8 * (grazing * grazing) * (grazing * grazing) * grazing), v_all(1));
    vf windows = is_in_street ? ruled(x, 2.6f, 1.1f, blur) * ruled(y - 1.6f, 3.1f, 1.6f, blur) : v_all(0);
    vf tone = (0.5f + chance_of(house, 1)) * (1 - 0.8f * windows) * v_select(y < 0, v_all(0.4f), v_all(1));
    vf sunlit = 0.08f + view->back_lit * v_smoothstep(1, 5, y);
    EACH(k) {
        vf light = 0.7f * s->light.ambient[k] + sunlit * s->light.direct[k];
        own->emitted[k] += hidden * mirror * tone * light * (is_in_street ? HOUSES[k] : TREES[k]);
    }
    own->gloss *= 1 - hidden;
}

static void glaze(const trn_shading *s, const opening_view *view, look *own) {
    static const float MEAN_CURTAINS[] = {[TRN_HOME_GLASS] = 0.37f, [TRN_OFFICE_GLASS] = 0.14f, [TRN_SHOP_GLASS] = 0};
    const trn_style *style = view->building->style;
    const spot *place = &view->place;
    int filling = view->cell->opening->filling;
    vf shown = detail_fade(v_max(place->blur[0], place->blur[1]), 1.1f), lamp[3],
       room[3] = {v_all(1), v_all(1), v_all(1)};
    vf curtains = v_all(MEAN_CURTAINS[filling]), folds = v_all(0.87f), daylight = v_all(DAYLIGHT);
    vf glow = v_all(1);
    look tint = look_of(view->building->paints[TRN_WALL_PAINT]);
    *own = look_of(0);
    own->gloss = v_all(filling == TRN_SHOP_GLASS ? SHOP_GLASS : trn_maxf(style->mirror, GLASS));
    find_lamps(s, view, lamp);
    // No two panes lie quite in one plane.
    for (int k = 0; k < 2; k++)
        own->tilt[k] = 0.03f * (chance_of(place->key >> 4, k) - 0.5f) * detail_fade(place->blur[0], 6);
    if (v_any(shown > 0)) {
        vf inside[3], own_folds, depth = look_into_room(view, inside), own_curtains = hang_curtains(view, &own_folds);
        EACH(k) room[k] = v_mix(room[k], inside[k], shown);
        daylight = v_mix(daylight, 2.4f * DAYLIGHT / (1 + 0.3f * depth * depth), shown);
        curtains = v_mix(curtains, own_curtains, shown);
        folds = v_mix(folds, own_folds, shown);
        glow = v_mix(glow, glow_on_curtains(view, own_folds), shown);
    }
    float clear = 1 - 1.4f * style->mirror;
    EACH(k) {
        vf cloth = folds * (0.62f - 0.05f * (float)k + 0.09f * shown * (chance_of(place->key >> 9, k) - 0.5f));
        vf day = daylight * (0.6f * s->light.ambient[k] + 0.12f * s->light.direct[k] * s->light.to_light[2]);
        own->colour[k] = 0.55f * clear * clear * curtains * cloth +
                         (style->mirror > CURTAIN_WALL ? style->mirror : 0) * tint.colour[k];
        own->emitted[k] = v_mix(room[k] * (lamp[k] + clear * day), glow * THROUGH_CLOTH[k] * cloth * lamp[k], curtains);
    }
    if (v_any(shown > 0) && !s->is_traced)
        mirror_street(s, view, shown * v_smoothstep(40, 20, view->on_wall[1]), own);
}

// Panels are sunk behind a bevel. Over a tall door is a fanlight.
static vf hang_door(const opening_view *view, look *door) {
    const trn_opening *opening = view->cell->opening;
    const float *lines = view->cell->lines, jamb = lines[TRN_JAMB];
    const vf x = view->place.at[0], y = view->place.at[1], *blur = view->place.blur;
    const int finishes[] = {TRN_FINISH_PAINT, TRN_FINISH_BOARDS, TRN_FINISH_LOUVRES};
    bool is_panelled = opening->filling == TRN_PANELLED_DOOR, is_double = opening->columns > 1;
    float top = is_panelled && lines[TRN_HEAD] > 2.2f ? trn_maxf(2, 0.78f * lines[TRN_HEAD]) : lines[TRN_HEAD] + 1;
    *door = look_of(view->building->paints[TRN_ACCENT_PAINT]);
    trn_apply_finish(finishes[opening->filling - TRN_PANELLED_DOOR], &view->place, door);
    if (is_panelled) {
        float height = trn_minf(top, lines[TRN_HEAD]) / 2, half = 0.28f * jamb;
        vf aside = v_abs(x) - 0.44f * jamb, up = y - height * (floor_of(y / height) + 0.52f);
        vf outer = within(aside, half, blur[0]) * within(up, 0.38f * height, blur[1]);
        vf bevel = outer - within(aside, half - 0.03f, blur[0]) * within(up, 0.38f * height - 0.03f, blur[1]);
        door->tilt[1] -= bevel * up * (2 / height);
        darken(door, 1 - 0.4f * bevel);
    }
    vf handle = within(x - (is_double ? 0.1f : jamb - 0.16f), 0.025f, blur[0]) * within(y - 1.02f, 0.06f, blur[1]);
    paint_over(door, (float[]){0.55f, 0.42f, 0.16f}, handle);
    darken(door, 1 - (is_double ? 0.8f : 0) * within(x, 0.012f, blur[0]));
    return covered(y, v_all(top), v_all(1e3f), blur[1]);
}

void trn_fill_opening(const trn_shading *s, const opening_view *view, look *own) {
    const trn_opening *opening = view->cell->opening;
    const float *lines = view->cell->lines, width = 2 * lines[TRN_JAMB], height = lines[TRN_HEAD] - lines[TRN_SILL];
    const vf x = view->place.at[0], y = view->place.at[1] - lines[TRN_SILL], *blur = view->place.blur;
    vf aside = v_min(v_abs(x) * (2 / width), v_all(1)), head = height - view->cell->arch * aside * aside;
    vf inside = v_mix(v_all(1 - 2 * TRN_FRAME_WIDTH / width), within(x, width / 2 - TRN_FRAME_WIDTH, blur[0]),
                      detail_fade(blur[0], 0.5f));
    bool is_door = opening->filling >= TRN_PANELLED_DOOR;
    inside *= v_mix(v_all(1 - 2 * TRN_FRAME_WIDTH / height),
                    covered(y, v_all(is_door ? -1 : TRN_FRAME_WIDTH), head - TRN_FRAME_WIDTH, blur[1]),
                    detail_fade(blur[1], 0.5f));
    if (is_door) {
        look fanlight = look_of(0);
        vf over = hang_door(view, own);
        fanlight.gloss = v_all(GLASS);
        EACH(k) fanlight.emitted[k] = 0.7f * trn_lights_on(s) * lamp_colour(v_all(0.2f), k);
        blend_look(own, &fanlight, over);
    } else {
        glaze(s, view, own);
        inside *= 1 - ruled(x + width / 2, width / opening->columns, TRN_GLAZING_BAR, blur[0]);
        inside *= 1 - ruled(y, height / opening->rows, TRN_GLAZING_BAR, blur[1]);
    }
    look frame = look_of(trn_frame_colour(view->building, view->cell->type));
    frame.shine = v_all(0.2f);
    blend_look(own, &frame, v_clamp(1 - inside, 0, 1));
}
