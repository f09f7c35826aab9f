// Puts a building's faces together from its parts.
#include "scene/towns/parts.h"

// Metres that steps, porches, balconies and eaves may reach from a wall.
static const float REACH = 2.2f;

void trn_add_building_faces(const trn_building *building, trn_polygon_sink *sink) {
    if (!trn_has_facade(building)) {
        trn_add_vessel(building, sink);
        return;
    }
    bool has_fittings = trn_shows(sink, 1);
    for (const trn_wall *wall = building->walls; wall < building->walls + building->wall_count; wall++) {
        trn_frame frame = trn_frame_of_wall(wall);
        bool is_seen = trn_is_seen_from(sink, frame.origin, frame.out);
        trn_block reach = {-REACH, wall->width + REACH, building->footing, trn_wall_top(building, wall) + 1, -1, REACH};
        if (has_fittings && !trn_wants_block(sink, &frame, reach))
            continue;
        if (is_seen)
            trn_add_wall(building, wall, sink);
        // What stands out from a wall shows beside the building even from behind.
        if (has_fittings && (is_seen || trn_shows(sink, 0.3f))) {
            trn_add_fittings(building, wall, sink);
            trn_add_balconies(building, wall, sink);
        }
    }
    if (building->roof_kind == TRN_FLAT_ROOF)
        trn_add_flat_roofs(building, sink);
    else
        for (int i = 0; i < building->roof_count; i++)
            trn_add_pitched_roof(building, &building->roofs[i], sink);
}
