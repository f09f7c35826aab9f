// Buildings without facades: tanks, silos, tents and bins. Lengths are metres.
#include "scene/towns/parts.h"

static const float RUNG_SPACING = 0.3f, HOOP_SPACING = 1.6f, LEAST_WITH_LADDER = 2.5f;
enum { FOOTING_COLOUR = 0x8e8b84, MOST_RUNGS = 200, MOST_HOOPS = 12, DOME_RINGS = 5 };

static trn_coat skin_of(const trn_building *building) {
    int finish = building->style->finish;
    if (building->material == TRN_PLASTIC || building->material == TRN_CONCRETE)
        finish = building->material == TRN_PLASTIC ? TRN_FINISH_PAINT : TRN_FINISH_CAST;
    return (trn_coat){building->paints[TRN_WALL_PAINT], finish, building->material, .role = TRN_ROUND_FACE};
}

// It climbs the front, inside a cage from head height up.
static void add_ladder(const trn_building *building, float top, trn_polygon_sink *sink) {
    trn_coat steel = {building->paints[TRN_TRIM_PAINT], TRN_FINISH_PAINT, TRN_METAL};
    float x = building->size[0] + 0.2f;
    for (int side = -1; side <= 1; side += 2)
        trn_add_bar(sink, (vector){x, 0.25f * (float)side, 0}, (vector){x, 0.25f * (float)side, top + 0.9f}, 0.06f,
                    &steel);
    int rungs = (int)trn_clampd(top / RUNG_SPACING, 1, MOST_RUNGS);
    for (int i = 1; i <= rungs && trn_shows(sink, 0.05f); i++) {
        float z = top * (float)i / (float)rungs;
        const vector cage[] = {
            {x, -0.25f, z}, {x + 0.4f, -0.38f, z}, {x + 0.7f, 0, z}, {x + 0.4f, 0.38f, z}, {x, 0.25f, z}};
        trn_add_bar(sink, cage[0], cage[4], 0.03f, &steel);
        for (int k = 0; k < 4 && z > 2.2f && i % 3 == 0; k++)
            trn_add_bar(sink, cage[k], cage[k + 1], 0.035f, &steel);
    }
}

static void add_guard_rail(const trn_building *building, float height, trn_polygon_sink *sink) {
    enum { SIDES = 16 };
    trn_coat steel = {building->paints[TRN_TRIM_PAINT], TRN_FINISH_PAINT, TRN_METAL};
    vector posts[SIDES];
    for (int i = 0; i < SIDES; i++) {
        vector way = compass(90 + 360 * ((float)i + 0.5f) / SIDES, 0);
        posts[i] = (vector){0.98f * building->size[0] * way.x, 0.98f * building->size[1] * way.y, height};
        trn_add_bar(sink, posts[i], along(posts[i], UP, 1), 0.05f, &steel);
    }
    for (int i = 1; i < SIDES; i++)
        for (int k = 1; k <= 2; k++)
            trn_add_bar(sink, along(posts[i - 1], UP, 0.5f * (float)k), along(posts[i], UP, 0.5f * (float)k), 0.04f,
                        &steel);
}

// A silo has a high dome, and a tank a shallow one.
static void add_tank(const trn_building *building, bool is_silo, trn_polygon_sink *sink) {
    trn_coat skin = skin_of(building), lid = skin, footing = {FOOTING_COLOUR, TRN_FINISH_CAST, TRN_CONCRETE};
    trn_lathe lathe = {.radii = {building->size[0], building->size[1]}}, dome = lathe;
    float radius = trn_minf(lathe.radii[0], lathe.radii[1]), height = building->size[2];
    float rise = trn_minf((is_silo ? 0.8f : 0.22f) * radius, 0.3f * height), top = height - rise;
    float base = trn_minf(trn_maxf(building->floor, 0), top), rib = trn_minf(0.05f / radius, 0.04f);
    trn_profile_point outline[DOME_RINGS + 1];
    TRN_REVOLVE(sink, lathe, &footing, {1 + 3 * rib, building->footing}, {1 + 3 * rib, base}, {1, base});
    TRN_REVOLVE(sink, lathe, &skin, {1, base}, {1, top});
    for (int i = 0; i <= DOME_RINGS; i++)
        outline[i] = (trn_profile_point){(float)trn_cos(90.0 * i / DOME_RINGS),
                                         top + rise * (float)trn_sin(90.0 * i / DOME_RINGS)};
    if (is_silo)
        lid = (trn_coat){building->paints[TRN_ROOF_PAINT], TRN_FINISH_SEAMED, TRN_METAL, .role = TRN_ROUND_FACE};
    dome.is_curved = true;
    trn_add_revolved(sink, dome, outline, DOME_RINGS + 1, &lid);
    if (!trn_shows(sink, 0.12f))
        return;
    int hoops = is_silo || building->material == TRN_PLASTIC ? (int)trn_clampd(top / HOOP_SPACING, 3, MOST_HOOPS) : 1;
    for (int i = 1; i <= hoops; i++) {
        float z = base + (top - base) * (float)i / (float)hoops, half = 1.5f * rib * radius;
        TRN_REVOLVE(sink, lathe, &skin, {1, z - half}, {1 + rib, z}, {1, z + half});
    }
    trn_lathe hatch = {{0, 0, height}, {0.12f * radius, 0.12f * radius}};
    TRN_REVOLVE(sink, hatch, &lid, {1, -0.05f * rise}, {1, 0.04f * radius}, {0, 0.06f * radius});
    if (top < LEAST_WITH_LADDER || building->material == TRN_PLASTIC)
        return;
    add_ladder(building, top, sink);
    if (!is_silo)
        add_guard_rail(building, top, sink);
}

static void add_both_sides(trn_polygon_sink *sink, vector a, vector b, vector c, vector d, const trn_coat *coat) {
    trn_coat inside = *coat;
    inside.hidden = 0.6f;
    trn_add_quad(sink, a, b, c, d, coat);
    trn_add_quad(sink, d, c, b, a, &inside);
}

// Its cloth hangs slack between the poles, and one end stands open.
static void add_ridge_tent(const trn_building *building, trn_polygon_sink *sink) {
    // Half of its section, as shares of its half width and of its height.
    static const trn_profile_point SECTION[] = {{1, 0}, {0.92f, 0.36f}, {0.44f, 0.63f}, {0, 1}};
    trn_coat cloth = skin_of(building), wood = {building->paints[TRN_TRIM_PAINT], TRN_FINISH_TIMBER, TRN_WOOD};
    float x = building->size[0], y = building->size[1], z = building->size[2];
    cloth.role = TRN_PLAIN_FACE;
    for (int side = -1; side <= 1; side += 2) {
        vector ribs[3][TRN_COUNT(SECTION)];
        for (int i = 0; i < 3 * TRN_COUNT(SECTION); i++) {
            int rib = i / TRN_COUNT(SECTION), k = i % TRN_COUNT(SECTION);
            float height = k ? SECTION[k].height * z * (rib == 1 ? 0.94f : 1) : building->footing;
            ribs[rib][k] = (vector){(float)side * x * SECTION[k].radius, (float)(side * (rib - 1)) * y, height};
        }
        for (int k = 0; k + 1 < TRN_COUNT(SECTION); k++) {
            for (int rib = 0; rib < 3; rib += 2) {
                vector low = ribs[rib][k], high = ribs[rib][k + 1];
                // The flaps at the head are drawn aside.
                float open = low.y > 0 ? 0.4f : 0;
                vector inner_low = {open * low.x, low.y, low.z}, inner_high = {open * high.x, high.y, high.z};
                add_both_sides(sink, ribs[rib / 2][k], ribs[rib / 2 + 1][k], ribs[rib / 2 + 1][k + 1],
                               ribs[rib / 2][k + 1], &cloth);
                if (rib)
                    add_both_sides(sink, low, inner_low, inner_high, high, &cloth);
                else
                    add_both_sides(sink, inner_low, low, high, inner_high, &cloth);
            }
        }
        vector pole = {0, (float)side * y, 1.04f * z};
        trn_add_bar(sink, (vector){0, pole.y, building->footing}, pole, 0.025f * z, &wood);
        for (int rib = 0; rib < 3 && trn_shows(sink, 0.03f); rib++)
            trn_add_bar(sink, ribs[rib][1],
                        (vector){(float)side * (x + trn_minf(0.5f * z, 1.5f)), ribs[rib][1].y, -0.1f}, 0.015f, &cloth);
    }
}

static void add_round_tent(const trn_building *building, trn_polygon_sink *sink) {
    trn_coat cloth = skin_of(building);
    trn_lathe lathe = {.radii = {building->size[0], building->size[1]}, .sides = 12};
    float z = building->size[2];
    TRN_REVOLVE(sink, lathe, &cloth, {0.96f, building->footing}, {0.96f, 0.36f * z}, {1, 0.34f * z}, {1, 0.4f * z},
                {0.55f, 0.58f * z}, {0.2f, 0.8f * z}, {0, z});
}

void trn_add_vessel(const trn_building *building, trn_polygon_sink *sink) {
    const float *size = building->size;
    ptrdiff_t style = building->style - trn_styles;
    if (style == TRN_BIN_STYLE)
        trn_add_fixture_faces(TRN_WHEELED_BIN, vector_of(size), building->paints[TRN_WALL_PAINT], sink);
    else if (style != TRN_TENT_STYLE)
        add_tank(building, style == TRN_SILO_STYLE, sink);
    else if (trn_has_corners(building))
        add_ridge_tent(building, sink);
    else
        add_round_tent(building, sink);
}
