#include "scene/towns/faces.h"
#include "support.h"

enum { MOST_FACES = 1 << 14 };

typedef struct {
    trn_polygon_sink sink;
    int count;
    trn_polygon polygons[MOST_FACES];
    trn_coat coats[MOST_FACES];
} collector;

static void collect(trn_polygon_sink *sink, const trn_polygon *polygon, const trn_coat *coat) {
    collector *self = (collector *)sink;
    assert_true(self->count < MOST_FACES);
    for (int k = 0; k < 4; k++)
        assert_true(isfinite(length_of(polygon->corners[k])));
    self->polygons[self->count] = *polygon;
    self->coats[self->count++] = *coat;
}

typedef struct {
    trn_setting_out site;
    float rises[2];
} hillside;

static float ground_on(const trn_setting_out *site, float right, float ahead) {
    const hillside *own = (const hillside *)site;
    return own->rises[0] * right + own->rises[1] * ahead;
}

typedef struct {
    hillside hill;
    trn_wall walls[TRN_MOST_WALLS];
    trn_building building;
} sample;

// Of any form that its style takes, on a slope of up to 12 degrees, and with all its openings cut.
static void build_at_random(int style, sample *own, collector *faces) {
    trn_instance instance = {.id = (uint64_t)pick(1000000),
                             .height = 5 + (float)pick(150) / 10,
                             .radius = 2 + (float)pick(60) / 10,
                             .length = 2 + (float)pick(70) / 10,
                             .kind = TRN_BUILDING};
    do
        instance.form = (uint8_t)pick(TRN_FORM_COUNT);
    while (!(trn_styles[style].forms >> instance.form & 1));
    own->hill = (hillside){{.ground = ground_on}, {(float)(pick(31) - 15) / 100, (float)(pick(31) - 15) / 100}};
    if (pick(2))
        own->hill.site.plot = (trn_plot){2 * instance.length, instance.radius, 10, .flags = (uint8_t)pick(16)};
    trn_lay_out_building(&instance, style, &own->hill.site, own->walls, &own->building);
    faces->sink = (trn_polygon_sink){collect, .scale = 4, .cut_storeys = TRN_MOST_STOREYS};
    faces->count = 0;
    trn_add_building_faces(&own->building, &faces->sink);
}

static bool pierces(vector from, vector to, vector a, vector b, vector c) {
    vector normal = unit(cross(minus(b, a), minus(c, a)));
    float before = dot(minus(from, a), normal), after = dot(minus(to, a), normal);
    if (before * after >= -1e-6f)
        return false;
    vector at = along(from, minus(to, from), before / (before - after));
    return dot(cross(minus(b, a), minus(at, a)), normal) > 0 && dot(cross(minus(c, b), minus(at, b)), normal) > 0 &&
           dot(cross(minus(a, c), minus(at, c)), normal) > 0;
}

static bool is_cut_by(const trn_polygon *pane, const trn_polygon *face) {
    const vector *own = pane->corners, *other = face->corners;
    for (int k = 0; k < 4; k++)
        if (pierces(own[k], own[(k + 1) % 4], other[0], other[1], other[2]) ||
            pierces(own[k], own[(k + 1) % 4], other[0], other[2], other[3]))
            return true;
    return false;
}

static void check_pane(const sample *own, const collector *faces, int index) {
    const trn_polygon *pane = &faces->polygons[index];
    const trn_wall *wall = faces->coats[index].wall;
    for (int k = 0; k < 4; k++) {
        vector corner = pane->corners[k];
        float along_wall = (corner.x - wall->start[0]) * wall->right[0] + (corner.y - wall->start[1]) * wall->right[1];
        BETWEEN(along_wall, 0.03, wall->width - 0.03);
        float ground = ground_on(&own->hill.site, wall->start[0] + along_wall * wall->right[0],
                                 wall->start[1] + along_wall * wall->right[1]);
        BETWEEN(corner.z, ground - 1e-3, own->building.size[2]);
    }
    for (int i = 0; i < faces->count; i++) {
        const trn_coat *coat = &faces->coats[i];
        bool is_roof = coat->colour == own->building.paints[TRN_ROOF_PAINT];
        if ((is_roof || coat->role == TRN_WALL_FACE) && is_cut_by(pane, &faces->polygons[i]))
            fail_msg("style %d, form %d: a pane of type %d is cut by a %s", (int)(own->building.style - trn_styles),
                     own->building.form, faces->coats[index].cell_type, is_roof ? "roof" : "wall");
    }
}

static void no_corner_roof_or_slope_cuts_a_window(void **state) {
    collector *faces = trn_alloc(job, 1, sizeof *faces);
    int panes[TRN_CELL_TYPES] = {0};
    sample own;
    for (int round = 0; round < 10 * TRN_FACADE_STYLES; round++) {
        build_at_random(round % TRN_FACADE_STYLES, &own, faces);
        for (int i = 0; i < faces->count; i++) {
            if (faces->coats[i].role != TRN_PANE_FACE)
                continue;
            check_pane(&own, faces, i);
            panes[faces->coats[i].cell_type]++;
        }
    }
    for (int type = 0; type < TRN_NO_OPENING; type++)
        assert_true(panes[type] > 10);
}

// Within a wall's storeys, its pieces and its openings cover it exactly once.
static void walls_are_closed(void **state) {
    collector *faces = trn_alloc(job, 1, sizeof *faces);
    sample own;
    for (int round = 0; round < 4 * TRN_FACADE_STYLES; round++) {
        const trn_style *style = &trn_styles[round % TRN_FACADE_STYLES];
        // The corners over an arch lie in front of its pane.
        if (style->window.arch > 0 || style->door.arch > 0)
            continue;
        build_at_random(round % TRN_FACADE_STYLES, &own, faces);
        const trn_wall *wall = &own.walls[pick(own.building.wall_count)];
        float bottom = trn_storey_level(&own.building, wall->first), top = trn_storey_level(&own.building, wall->end);
        double area = 0;
        for (int i = 0; i < faces->count; i++) {
            const vector *corners = faces->polygons[i].corners;
            if (faces->coats[i].wall == wall && faces->coats[i].role >= TRN_WALL_FACE)
                area += length_of(minus(corners[1], corners[0])) *
                        (trn_clampd(corners[2].z, bottom, top) - trn_clampd(corners[0].z, bottom, top));
        }
        NEAR(area, wall->width * (top - bottom), 0.01);
    }
}

static float height_of_deck(const trn_building *building, float scale, collector *faces) {
    float height = NAN;
    faces->sink = (trn_polygon_sink){collect, .scale = scale};
    faces->count = 0;
    trn_add_building_faces(building, &faces->sink);
    for (int i = 0; i < faces->count; i++) {
        const vector *corners = faces->polygons[i].corners;
        if (corners[0].x == building->roofs[0].low[0] && corners[2].y == building->roofs[0].high[1] &&
            corners[0].z == corners[2].z && faces->coats[i].finish == building->style->roof_finish)
            height = corners[0].z;
    }
    return height;
}

// Shadows are cast by a coarser level of detail than the eye sees, which must not lie over it.
static void a_flat_roof_has_one_height_at_all_levels_of_detail(void **state) {
    collector *faces = trn_alloc(job, 1, sizeof *faces);
    int checked = 0;
    sample own;
    for (int round = 0; round < 4 * TRN_FACADE_STYLES; round++) {
        build_at_random(round % TRN_FACADE_STYLES, &own, faces);
        float near = height_of_deck(&own.building, 8, faces);
        if (own.building.roof_kind != TRN_FLAT_ROOF || isnan(near))
            continue;
        NEAR(height_of_deck(&own.building, 0.2f, faces), near, 1e-4);
        checked++;
    }
    assert_true(checked > 10);
}

static void a_chosen_style_is_known_again_by_its_colour(void **state) {
    static const uint8_t forms[] = {TRN_HOUSE, TRN_L_HOUSE, TRN_BUILDING, TRN_L_BLOCK, TRN_TOWER, TRN_CYLINDER};
    int chosen[TRN_FACADE_STYLES] = {0};
    for (int round = 0; round < 6000; round++) {
        trn_instance building = {.form = forms[pick(TRN_COUNT(forms))], .height = (float)(5 + pick(2 + pick(40)))};
        trn_choose_style(&building, (int)pick(TRN_LIFELESS + 1), pick(2) ? TRN_ATTACHED : TRN_DETACHED,
                         (uint64_t)pick(100), (uint64_t)round);
        // Neither its id nor the climate may matter, since a map can be mirrored or given another.
        building.id = (uint64_t)pick(1000);
        int style = trn_style_of(&building, (int)pick(TRN_LIFELESS + 1)), owners = 0;
        BETWEEN(style, 0, TRN_FACADE_STYLES - 1);
        for (int i = 0; i < TRN_FACADE_STYLES * TRN_WALL_COLOURS; i++) {
            bool is_owner = trn_styles[i / TRN_WALL_COLOURS].walls[i % TRN_WALL_COLOURS] == building.colour;
            assert_true(!is_owner || i / TRN_WALL_COLOURS == style);
            owners += is_owner;
        }
        assert_int_equal(owners, 1);
        chosen[style]++;
    }
    for (int style = 0; style < TRN_FACADE_STYLES; style++)
        assert_true(chosen[style] > 0);
}

// Two rows of five plots face each other across a street, which has a cross street at one end.
static void pieces_of_street_join_at_any_angle(void **state) {
    enum { ROW = 5 };
    const trn_place place = trn_place_at(0, 0, 30, 30);
    for (int round = 0; round < 50; round++) {
        trn_instance items[2 * ROW];
        trn_plot plots[2 * ROW];
        trn_street_list streets;
        double direction = round < 4 ? 90 * round : (double)pick(36000) / 100;
        for (int i = 0; i < 2 * ROW; i++) {
            double setback = 4 + (double)pick(8), right = (i < ROW ? -1 : 1) * (5 + setback), ahead = 18 * (i % ROW);
            items[i] = (trn_instance){.x = 5000 + right * trn_cos(direction) + ahead * trn_sin(direction),
                                      .y = -7000 - right * trn_sin(direction) + ahead * trn_cos(direction),
                                      .yaw = (float)fmod(direction + (i < ROW ? 0 : 180), 360)};
            plots[i] = (trn_plot){18, (float)setback, 10};
        }
        plots[0].flags = TRN_STREET_AT_TAIL;
        plots[ROW].flags = TRN_STREET_AT_HEAD;
        OK(trn_join_streets(job, &place, &(trn_building_list){{items, (int64_t)2 * ROW}, plots}, &streets));
        assert_int_equal(streets.count, 2);
        const trn_strip *longer = &streets.items[streets.items[1].half_length > streets.items[0].half_length];
        NEAR(2 * longer->half_length, ROW * 18 + 10, 0.02);
        NEAR(2 * (streets.items[0].half_length + streets.items[1].half_length - longer->half_length), 46, 0.02);
        NEAR(trn_strip_distance(longer, 5000, 7000), -5, 0.02);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(no_corner_roof_or_slope_cuts_a_window), TEST(walls_are_closed),
                                       TEST(a_flat_roof_has_one_height_at_all_levels_of_detail),
                                       TEST(a_chosen_style_is_known_again_by_its_colour),
                                       TEST(pieces_of_street_join_at_any_angle)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
