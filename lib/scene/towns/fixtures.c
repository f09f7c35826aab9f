// What stands in streets and gardens, and the blocks that bridges are made of. Lengths are metres.
#include "core/random.h"
#include "scene/towns/parts.h"

// How far things reach under their foot, so that no gap shows on uneven ground.
static const float FOOTING = 0.6f;
enum { LAMP_GLASS = 0xd8d6cc, COPING_COLOUR = 0xa39e92, TYRE_COLOUR = 0x1c1c1d, MOST_LUMPS = 40 };

int trn_material_of_fixture(trn_fixture fixture) {
    static const int MATERIALS[] = {
        [TRN_BRIDGE_BLOCK] = TRN_STONE, [TRN_BRIDGE_DECK] = TRN_STONE,   [TRN_LANTERN_POST] = TRN_METAL,
        [TRN_ROAD_LAMP] = TRN_METAL,    [TRN_PICKET_FENCE] = TRN_WOOD,   [TRN_GARDEN_WALL] = TRN_STONE,
        [TRN_GARDEN_HEDGE] = TRN_PLANT, [TRN_WHEELED_BIN] = TRN_PLASTIC, [TRN_STREET_BENCH] = TRN_WOOD,
        [TRN_BOLLARD] = TRN_METAL};
    return MATERIALS[fixture];
}

vector trn_lamp_source(trn_fixture lamp, vector size) {
    return lamp == TRN_LANTERN_POST ? (vector){0, 0, size.z - 0.45f} : (vector){size.x - 0.3f, 0, size.z - 0.15f};
}

static void add_lantern_post(vector size, const trn_coat *iron, trn_polygon_sink *sink) {
    trn_coat glass = {LAMP_GLASS, TRN_FINISH_PAINT, TRN_GLASS, .role = TRN_LAMP_FACE};
    trn_lathe post = {.radii = {0.1f, 0.1f}},
              lantern = {trn_lamp_source(TRN_LANTERN_POST, size), {0.26f, 0.26f}, .sides = 4};
    float neck = lantern.centre.z - 0.25f;
    TRN_REVOLVE(sink, lantern, &glass, {0, -0.22f}, {0.55f, -0.22f}, {1, 0.2f});
    TRN_REVOLVE(sink, lantern, iron, {0, 0.2f}, {1.15f, 0.2f}, {0.3f, 0.38f}, {0, 0.5f});
    if (!trn_shows(sink, 0.06f)) {
        trn_add_bar(sink, (vector){0, 0, -FOOTING}, (vector){0, 0, neck}, 0.1f, iron);
        return;
    }
    TRN_REVOLVE(sink, post, iron, {1.3f, -FOOTING}, {1.3f, 0.15f}, {0.95f, 0.22f}, {0.9f, 0.85f}, {1.1f, 0.9f},
                {0.55f, 1.05f}, {0.36f, neck - 0.25f}, {0.7f, neck - 0.2f}, {0.35f, neck - 0.1f}, {1.1f, neck + 0.03f});
    for (int i = 0; i < 4; i++) {
        vector way = compass(45 + 90 * (float)i, 0);
        trn_add_bar(sink, along(along(lantern.centre, UP, -0.22f), way, 0.145f),
                    along(along(lantern.centre, UP, 0.2f), way, 0.26f), 0.022f, iron);
    }
}

static void add_road_lamp(vector size, const trn_coat *steel, trn_polygon_sink *sink) {
    trn_coat glass = {LAMP_GLASS, TRN_FINISH_PAINT, TRN_GLASS, .role = TRN_LAMP_FACE};
    vector source = trn_lamp_source(TRN_ROAD_LAMP, size);
    vector bend = {0, 0, size.z - 0.6f}, elbow = {0.25f * size.x, 0, size.z - 0.2f};
    trn_lathe post = {.radii = {0.08f, 0.08f}}, head = {source, {0.36f, 0.17f}, true};
    TRN_REVOLVE(sink, post, steel, {1.1f, -FOOTING}, {1.1f, 1}, {0.8f, 1.1f}, {0.45f, bend.z + 0.03f});
    trn_add_bar(sink, bend, elbow, 0.06f, steel);
    trn_add_bar(sink, elbow, along(source, UP, 0.05f), 0.055f, steel);
    TRN_REVOLVE(sink, head, &glass, {0, -0.12f}, {0.6f, -0.09f}, {0.9f, 0});
    TRN_REVOLVE(sink, head, steel, {1, 0}, {0.8f, 0.09f}, {0, 0.14f});
}

static void add_picket_fence(vector size, const trn_coat *wood, trn_polygon_sink *sink) {
    trn_add_railing(sink, (vector){0, -size.y, -0.2f}, (vector){0, size.y, -0.2f},
                    (trn_railing){size.z + 0.05f, 0.065f, 0.14f}, wood);
    if (!trn_shows(sink, 0.12f))
        return;
    trn_add_bar(sink, (vector){0, -size.y, 0.22f}, (vector){0, size.y, 0.22f}, 0.06f, wood);
    for (int side = -1; side <= 1; side++)
        trn_add_block(sink, &TRN_FRONT_FRAME,
                      (trn_block){(float)side * size.y - 0.055f, (float)side * size.y + 0.055f, -FOOTING, size.z,
                                  -0.055f, 0.055f},
                      wood);
}

static void add_garden_wall(vector size, const trn_coat *coat, trn_polygon_sink *sink) {
    trn_coat coping = {COPING_COLOUR, TRN_FINISH_CAST, TRN_STONE};
    trn_add_block(sink, &TRN_FRONT_FRAME, (trn_block){-size.y, size.y, -FOOTING, size.z - 0.07f, -size.x, size.x},
                  coat);
    if (trn_shows(sink, 0.15f))
        trn_add_block(
            sink, &TRN_FRONT_FRAME,
            (trn_block){-size.y - 0.03f, size.y + 0.03f, size.z - 0.07f, size.z, -size.x - 0.03f, size.x + 0.03f},
            &coping);
}

// From near by its section is rounded, and swells and shrinks along it.
static void add_hedge(vector size, const trn_coat *leaves, trn_polygon_sink *sink) {
    static const trn_profile_point SECTION[] = {{0.8f, -0.4f},   {1.05f, 0.4f},   {0.95f, 0.85f}, {0.45f, 1.02f},
                                                {-0.45f, 1.02f}, {-0.95f, 0.85f}, {-1.05f, 0.4f}, {-0.8f, -0.4f}};
    enum { POINTS = TRN_COUNT(SECTION) };
    trn_block box = {-size.y, size.y, -FOOTING, size.z, -size.x, size.x};
    if (!trn_shows(sink, 0.1f)) {
        trn_add_block(sink, &TRN_FRONT_FRAME, box, leaves);
        return;
    }
    int lumps = (int)trn_clampd(size.y / 0.22f, 2, MOST_LUMPS);
    float step = 2 * size.y / (float)lumps;
    for (int lump = -1; lump <= lumps; lump++) {
        float start = -size.y + step * (float)lump;
        if (!trn_wants_block(
                sink, &TRN_FRONT_FRAME,
                (trn_block){start - step, start + 2 * step, -size.z, 1.2f * size.z, -2 * size.x, 2 * size.x}))
            continue;
        for (int i = 0; i + 1 < POINTS; i++) {
            vector normals[4];
            trn_polygon polygon = {.normals = normals};
            for (int k = 0; k < 4; k++) {
                int ring = lump + (k == 1 || k == 2), point = i + k / 2;
                uint64_t state = trn_hash_position(1, ring, point);
                // The rings past its ends have no width, and so close it.
                float beyond = (float)((ring > lumps) - (ring < 0)), width = beyond != 0 ? 0 : size.x;
                polygon.corners[k] = (vector){width * SECTION[point].radius * trn_next_between(&state, 0.8f, 1.15f),
                                              -size.y + step * ((float)ring - 0.7f * beyond),
                                              size.z * SECTION[point].height * trn_next_between(&state, 0.93f, 1.05f)};
                normals[k] =
                    unit((vector){SECTION[point].radius, 2 * beyond, trn_maxf(2 * SECTION[point].height - 1, -0.2f)});
            }
            sink->add(sink, &polygon, leaves);
        }
    }
}

static void add_wheeled_bin(vector size, const trn_coat *plastic, trn_polygon_sink *sink) {
    trn_coat tyre = {TYRE_COLOUR, TRN_FINISH_PAINT, TRN_PLASTIC};
    // The corners of four sides lie on a circle that is wider than the sides.
    trn_lathe body = {.radii = {1.33f * size.x, 1.33f * size.y}, .sides = 4};
    float z = size.z, wheel = 0.2f * trn_minf(z, 2 * size.x);
    TRN_REVOLVE(sink, body, plastic, {0.8f, -0.3f * z}, {0.98f, 0.86f * z}, {1.05f, 0.87f * z}, {1.05f, 0.92f * z},
                {0.98f, 0.925f * z}, {1.06f, 0.93f * z}, {1.02f, 0.97f * z}, {0, z});
    for (int side = -1; side <= 1 && trn_shows(sink, 0.3f * wheel); side += 2) {
        float y = 0.85f * (float)side * size.y;
        trn_add_block(sink, &TRN_FRONT_FRAME,
                      (trn_block){y - 0.12f * wheel, y + 0.12f * wheel, 0, wheel, -size.x, wheel - size.x}, &tyre);
    }
    trn_add_bar(sink, (vector){-1.08f * size.x, -0.7f * size.y, 0.94f * z},
                (vector){-1.08f * size.x, 0.7f * size.y, 0.94f * z}, 0.03f * z, plastic);
}

static void add_bench(vector size, const trn_coat *wood, trn_polygon_sink *sink) {
    trn_coat iron = trn_iron_coat();
    float seat = 0.52f * size.z;
    for (int i = 0; i < 4; i++) {
        float back = size.x * (0.5f * (float)i - 1), low = seat + 0.08f + 0.12f * (float)i;
        trn_add_block(sink, &TRN_FRONT_FRAME,
                      (trn_block){-size.y, size.y, seat - 0.035f, seat, back + 0.01f, back + 0.44f * size.x}, wood);
        if (low < size.z - 0.05f)
            trn_add_block(sink, &TRN_FRONT_FRAME,
                          (trn_block){-size.y, size.y, low, low + 0.09f, -size.x - 0.03f, -size.x}, wood);
    }
    for (int side = -1; side <= 1; side += 2) {
        float y = 0.85f * (float)side * size.y;
        trn_add_bar(sink, (vector){-size.x - 0.05f, y, -FOOTING}, (vector){-size.x - 0.05f, y, size.z}, 0.045f, &iron);
        trn_add_bar(sink, (vector){0.8f * size.x, y, -FOOTING}, (vector){0.8f * size.x, y, seat + 0.2f}, 0.045f, &iron);
        trn_add_bar(sink, (vector){-size.x - 0.05f, y, seat + 0.2f}, (vector){0.9f * size.x, y, seat + 0.2f}, 0.045f,
                    &iron);
    }
}

static void add_bridge_block(trn_fixture fixture, vector size, uint32_t colour, trn_polygon_sink *sink) {
    trn_coat coat = {colour, TRN_FINISH_CAST, TRN_STONE,
                     .role = fixture == TRN_BRIDGE_DECK ? TRN_DECK_FACE : TRN_PLAIN_FACE};
    trn_add_block(sink, &TRN_FRONT_FRAME, (trn_block){-size.y, size.y, 0, size.z, -size.x, size.x}, &coat);
}

void trn_add_fixture_faces(trn_fixture fixture, vector size, uint32_t colour, trn_polygon_sink *sink) {
    trn_coat coat = {colour, TRN_FINISH_PAINT, trn_material_of_fixture(fixture)};
    trn_lathe bollard = {.radii = {size.x, size.x}};
    // A wall is of brick if it is reddish.
    int masonry = (colour >> 16) > 1.3 * (colour >> 8 & 255) ? TRN_FINISH_BRICK : TRN_FINISH_RUBBLE;
    if (fixture > TRN_BRIDGE_DECK && !trn_shows(sink, fixture <= TRN_GARDEN_HEDGE ? 0.8f : 0.3f * size.z))
        return;
    switch (fixture) {
    case TRN_LANTERN_POST:
        add_lantern_post(size, &coat, sink);
        break;
    case TRN_ROAD_LAMP:
        add_road_lamp(size, &coat, sink);
        break;
    case TRN_PICKET_FENCE:
        add_picket_fence(size, &coat, sink);
        break;
    case TRN_GARDEN_WALL:
        add_garden_wall(size, &(trn_coat){colour, masonry, coat.material}, sink);
        break;
    case TRN_GARDEN_HEDGE:
        add_hedge(size, &(trn_coat){colour, TRN_FINISH_HEDGE, coat.material}, sink);
        break;
    case TRN_WHEELED_BIN:
        add_wheeled_bin(size, &coat, sink);
        break;
    case TRN_STREET_BENCH:
        add_bench(size, &(trn_coat){colour, TRN_FINISH_TIMBER, coat.material}, sink);
        break;
    case TRN_BOLLARD:
        TRN_REVOLVE(sink, bollard, &coat, {1, -FOOTING}, {0.8f, 0.8f * size.z}, {1.1f, 0.84f * size.z},
                    {0.9f, 0.95f * size.z}, {0, size.z});
        break;
    default:
        add_bridge_block(fixture, size, colour, sink);
    }
}
