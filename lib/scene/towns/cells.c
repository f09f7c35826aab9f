// The openings and the colours of a wall's cells.
#include "core/random.h"
#include "scene/towns/building.h"

// These are for a storey of SHOP_STOREY metres, and the attic's keep their size.
static const float SHOP_STOREY = 3.9f;
static const trn_opening SHOP_WINDOW = {3.4f, 0.86f, 0.5f, 2.85f, TRN_SHOP_GLASS, 1, 1},
                         SHOP_DOOR = {3.4f, 0.86f, 0, 2.85f, TRN_SHOP_GLASS, 2, 1},
                         ATTIC_WINDOW = {0.85f, 0.5f, 0.85f, 1.85f, TRN_HOME_GLASS, 2, 2},
                         MANSARD_WINDOW = {0.95f, 0.5f, 0.75f, 2.25f, TRN_HOME_GLASS, 2, 3};
// The most of its storey that a window or a door rises to.
static const float HIGHEST_HEAD = 0.92f;

enum { SHOP_FRAME = 0x2a2826 };
static const uint32_t SHOP_COLOURS[] = {0x22362d, 0x5a2325, 0x222c40, 0x252423, 0x34504f,
                                        0x6f5430, 0x3f2b37, 0x43301f, 0x56605a, 0x76332a};

trn_cell trn_cell_of(const trn_building *building, const trn_wall *wall, int type) {
    const trn_style *style = building->style;
    const trn_opening *opening = type == TRN_HOUSE_DOOR ? &style->door : &style->window;
    float height = type == TRN_UPPER_WINDOW ? building->storey : building->ground_storey;
    float stretch = height / (type == TRN_HOUSE_DOOR ? style->ground_storey : style->storey);
    if (type == TRN_SHOP_WINDOW || type == TRN_SHOP_DOOR) {
        opening = type == TRN_SHOP_WINDOW ? &SHOP_WINDOW : &SHOP_DOOR;
        stretch = trn_minf(height / SHOP_STOREY + 0.05f, (height - 0.9f) / opening->head);
    } else if (type == TRN_ATTIC_WINDOW) {
        opening = building->roof_kind == TRN_MANSARD_ROOF ? &MANSARD_WINDOW : &ATTIC_WINDOW;
        stretch = 1;
        height = opening->head / HIGHEST_HEAD;
    }
    float jamb = type == TRN_NO_OPENING ? 0 : trn_minf(opening->width, opening->share * wall->bay) / 2;
    float sill = opening->sill * stretch, head = trn_minf(opening->head * stretch, HIGHEST_HEAD * height);
    return (trn_cell){
        type,
        opening,
        {[TRN_JAMB] = jamb, [TRN_EDGE] = wall->bay / 2, [TRN_SILL] = sill, [TRN_HEAD] = head, [TRN_CEILING] = height},
        trn_minf(2 * jamb * opening->arch, (head - sill) / 2)};
}

int trn_list_mouldings(const trn_building *building, const trn_wall *wall, const trn_moulding **mouldings) {
    int count = 0;
    if (!wall->bays)
        return 0;
    for (; count < TRN_MOST_MOULDINGS && building->style->mouldings[count]; count++)
        mouldings[count] = building->style->mouldings[count];
    for (int i = 0; wall->has_shops && trn_shop_front[i]; i++)
        mouldings[count++] = trn_shop_front[i];
    return count;
}

uint32_t trn_shop_key(const trn_building *building, const trn_wall *wall, int bay) {
    return (uint32_t)trn_hash_position(building->seed, wall - building->walls, bay / TRN_SHOP_BAYS);
}

uint32_t trn_paint_of(const trn_building *building, const trn_wall *wall, int bay, int paint) {
    if (paint != TRN_SHOP_PAINT)
        return building->paints[paint];
    return SHOP_COLOURS[trn_shop_key(building, wall, bay) % TRN_COUNT(SHOP_COLOURS)];
}

uint32_t trn_frame_colour(const trn_building *building, int cell_type) {
    return cell_type == TRN_SHOP_WINDOW || cell_type == TRN_SHOP_DOOR ? SHOP_FRAME : building->paints[TRN_FRAME_PAINT];
}
