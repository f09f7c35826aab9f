// Rivers as GeoJSON: a line from each source or junction to the next, with the water's level as its third coordinate.
#include "core/crs.h"
#include "io/json.h"
#include "water/water.h"

static void print_point(const trn_waters *waters, const trn_river_node *node, trn_text *out) {
    int32_t width = waters->drainage.map.width, row = node->cell / width;
    double x, y;
    trn_place_to_map(&waters->header->place, node->cell % width + 0.5 + node->x, row + 0.5 + node->y, &x, &y);
    int digits = trn_crs_in_degrees(&waters->header->place.crs) ? 8 : 3;
    trn_text_add(out, "[%.*f,%.*f,%.2f]", digits, x, digits, y,
                 (double)trn_maxf(waters->surface[node->cell], waters->drainage.map.sea));
}

static bool in_window(const trn_waters *waters, const trn_river_node *node, trn_rect window) {
    return trn_rect_holds(
        window, (trn_rect){node->cell % waters->drainage.map.width, node->cell / waters->drainage.map.width, 1, 1});
}

// A line also ends where it leaves the window, or has grown a quarter wider.
static const trn_river_node *end_of_line(const trn_waters *waters, const trn_river_node *first, trn_rect window) {
    const trn_river_node *last = &waters->nodes[first->next];
    while (last->next >= 0 && !last->joins && last->width < 1.25f * first->width && in_window(waters, last, window))
        last = &waters->nodes[last->next];
    return last;
}

void trn_print_rivers(const trn_waters *waters, trn_rect window, trn_text *out) {
    trn_begin_features(out, &waters->header->place.crs);
    const char *comma = "";
    uint8_t *inside_line = waters->drainage.donors;
    for (int32_t i = 0; i < waters->node_count; i++)
        inside_line[i] = false;
    for (const trn_river_node *first = waters->nodes; first < waters->nodes + waters->node_count; first++) {
        if (first->next < 0 || inside_line[first - waters->nodes] || !in_window(waters, first, window))
            continue;
        const trn_river_node *last = end_of_line(waters, first, window);
        trn_text_add(out,
                     "%s\n{\"type\":\"Feature\",\"properties\":{\"order\":%d,\"width\":%.2f,\"depth\":%.2f,\"area\":%."
                     "0f},\"geometry\":{\"type\":\"LineString\",\"coordinates\":[",
                     comma, first->order, (double)first->width, (double)first->depth, waters->area[first->cell]);
        for (const trn_river_node *node = first; node != last; node = &waters->nodes[node->next]) {
            inside_line[node - waters->nodes] = true;
            print_point(waters, node, out);
            trn_text_add(out, ",");
        }
        print_point(waters, last, out);
        trn_text_add(out, "]}}");
        comma = ",";
    }
    trn_text_add(out, "\n]}\n");
}
