// Finds a town's streets from its plots. Each plot names the pieces of street beside it. Pieces are sorted into lines
// by their direction and their distance from the map's corner, and those that touch on a line are joined.
#include "core/bulk.h"
#include "scene/towns/plots.h"

// Pieces lie on one line if they differ by no more than this, in degrees and in metres.
static const double SAME_DIRECTION = 0.01, SAME_PLACE = 0.3;

trn_strip trn_strip_beside(const trn_place *place, const trn_instance *building, const double low[2],
                           const double high[2]) {
    double sine = trn_sin(building->yaw), cosine = trn_cos(building->yaw), east, south;
    double right = (low[0] + high[0]) / 2, ahead = (low[1] + high[1]) / 2;
    trn_instance_position(place, building, &east, &south);
    return (trn_strip){{east + right * cosine + ahead * sine, south + right * sine - ahead * cosine},
                       {sine, -cosine},
                       (high[1] - low[1]) / 2,
                       (high[0] - low[0]) / 2};
}

trn_strip trn_strip_of_plot(const trn_place *place, const trn_instance *building, const trn_plot *plot) {
    return trn_strip_beside(place, building, (double[]){plot->setback - plot->side, -plot->side / 2},
                            (double[]){plot->setback, plot->side / 2});
}

double trn_strip_distance(const trn_strip *strip, double east, double south) {
    east -= strip->centre[0];
    south -= strip->centre[1];
    double beyond = fabs(east * strip->heading[0] + south * strip->heading[1]) - strip->half_length;
    double beside = fabs(south * strip->heading[0] - east * strip->heading[1]) - strip->half_width;
    if (beyond > 0 && beside > 0)
        return trn_length(beyond, beside);
    return beyond > beside ? beyond : beside;
}

// A long strip is taken in parts, or the box around a diagonal one would hold most of the map.
void trn_visit_strip(const trn_strip *strip, double margin, const double cell[2], trn_rect bounds,
                     trn_cell_visitor *visit, void *context) {
    int64_t parts = 1 + (int64_t)(strip->half_length / (3 * (strip->half_width + margin) + cell[0] + cell[1]));
    double half = strip->half_length / (double)parts;
    for (int64_t part = 0; part < parts; part++) {
        int64_t first[2], end[2];
        for (int k = 0; k < 2; k++) {
            double middle = strip->centre[k] + strip->heading[k] * half * (double)(2 * part + 1 - parts);
            double reach = fabs(strip->heading[k]) * half + fabs(strip->heading[1 - k]) * strip->half_width + margin;
            double least = (double)(k ? bounds.y : bounds.x), most = least + (double)(k ? bounds.h : bounds.w);
            first[k] = (int64_t)trn_clampd(ceil((middle - reach) / cell[k] - 0.5), least, most);
            end[k] = (int64_t)trn_clampd(floor((middle + reach) / cell[k] + 0.5), least, most);
        }
        for (int64_t y = first[1]; y < end[1]; y++) {
            for (int64_t x = first[0]; x < end[0]; x++) {
                double distance = trn_strip_distance(strip, ((double)x + 0.5) * cell[0], ((double)y + 0.5) * cell[1]);
                if (distance <= margin)
                    visit(context, x, y, distance);
            }
        }
    }
}

typedef struct {
    double direction, aside, start; // they are sorted by these, each of which is 0 until it is known
    double centre[2], half_length, half_width;
} piece;

// `turn` is 0 for a street that runs ahead, and 90 for one that runs to the right.
static piece piece_of(trn_strip strip, double yaw, double turn) {
    // Directions start just below 0, so that those of a town that runs north do not fall at both ends.
    double direction = fmod(fmod(yaw + turn, 180) + 180.5, 180) - 0.5;
    return (piece){direction, .centre = {strip.centre[0], strip.centre[1]},
                   .half_length = turn > 0 ? strip.half_width : strip.half_length,
                   .half_width = turn > 0 ? strip.half_length : strip.half_width};
}

// Returns how many there are, which is at most 4.
static int list_pieces(const trn_place *place, const trn_instance *building, const trn_plot *plot, piece *pieces) {
    double width = plot->street, half = plot->side / 2, back = plot->setback - plot->side;
    double tail = -half - (plot->flags & TRN_STREET_AT_TAIL ? width : 0);
    double head = half + (plot->flags & TRN_STREET_AT_HEAD ? width : 0);
    int count = 0;
    for (int is_back = 0; is_back <= !!(plot->flags & TRN_STREET_AT_BACK); is_back++) {
        double left = is_back ? back - width : plot->setback;
        trn_strip strip = trn_strip_beside(place, building, (double[]){left, fmin(tail, plot->street_end)},
                                           (double[]){left + width, fmax(head, plot->street_end)});
        pieces[count++] = piece_of(strip, building->yaw, 0);
    }
    back -= plot->flags & TRN_STREET_AT_BACK ? width : 0;
    for (int is_tail = 0; is_tail < 2; is_tail++) {
        if (!(plot->flags & (is_tail ? TRN_STREET_AT_TAIL : TRN_STREET_AT_HEAD)))
            continue;
        double near = is_tail ? -half - width : half;
        trn_strip strip = trn_strip_beside(place, building, (double[]){fmin(back, plot->side_end), near},
                                           (double[]){fmax(plot->setback + width, plot->side_end), near + width});
        pieces[count++] = piece_of(strip, building->yaw, 90);
    }
    return count;
}

static int compare_pieces(const void *first, const void *second) {
    const piece *a = first, *b = second;
    const double keys[][2] = {{a->direction, b->direction},
                              {a->aside, b->aside},
                              {a->start, b->start},
                              {a->half_width, b->half_width},
                              {a->half_length, b->half_length}};
    for (int k = 0; k < TRN_COUNT(keys); k++)
        if (keys[k][0] != keys[k][1])
            return keys[k][0] < keys[k][1] ? -1 : 1;
    return 0;
}

static trn_status sort_into_lines(trn_job *job, piece *pieces, int64_t count) {
    double last = -INFINITY, sine = 0, cosine = 1;
    TRN_TRY(trn_sort(job, pieces, count, sizeof *pieces, compare_pieces));
    for (piece *own = pieces; own < pieces + count; own++) {
        bool is_same = own->direction - last <= SAME_DIRECTION;
        last = own->direction;
        own->direction = is_same ? own[-1].direction : last;
        sine = is_same ? sine : trn_sin(last);
        cosine = is_same ? cosine : trn_cos(last);
        own->aside = own->centre[0] * cosine + own->centre[1] * sine;
        own->start = own->centre[0] * sine - own->centre[1] * cosine - own->half_length;
    }
    TRN_TRY(trn_sort(job, pieces, count, sizeof *pieces, compare_pieces));
    for (piece *own = pieces; own < pieces + count; own++) {
        bool is_same = own > pieces && own->direction == own[-1].direction && own->aside - last <= SAME_PLACE;
        last = own->aside;
        own->aside = is_same ? own[-1].aside : last;
    }
    return trn_sort(job, pieces, count, sizeof *pieces, compare_pieces);
}

trn_status trn_join_streets(trn_job *job, const trn_place *place, const trn_building_list *buildings,
                            trn_street_list *streets) {
    piece *pieces;
    int64_t count = 0;
    TRN_NEW(job, pieces, 4 * buildings->list.count);
    for (int64_t i = 0; i < buildings->list.count; i++) {
        TRN_TRY(trn_poll(job, i));
        if (buildings->plots[i].street > 0)
            count += list_pieces(place, &buildings->list.items[i], &buildings->plots[i], pieces + count);
    }
    TRN_TRY(sort_into_lines(job, pieces, count));
    *streets = (trn_street_list){0};
    TRN_NEW(job, streets->items, count);
    for (const piece *first = pieces, *next = pieces; first < pieces + count; first = next) {
        double end = first->start;
        for (; next < pieces + count && next->direction == first->direction && next->aside == first->aside &&
               next->start <= end + SAME_PLACE;
             next++)
            end = fmax(end, next->start + 2 * next->half_length);
        double sine = trn_sin(first->direction), cosine = trn_cos(first->direction), middle = (first->start + end) / 2;
        streets->items[streets->count++] =
            (trn_strip){{first->aside * cosine + middle * sine, first->aside * sine - middle * cosine},
                        {sine, -cosine},
                        (end - first->start) / 2,
                        first->half_width};
    }
    trn_free(job, pieces);
    return TRN_OK;
}
