// When each segment of a plant catches, as shortest paths through the segments that touch (Bellman and Ford). A step
// takes the time that flames need from one middle to the next, and then the time for which the new segment resists.
// Lengths are metres and times seconds.
#include "scene/burning/spread.h"

#include "scene/models/vector.h"

#include <string.h>

// How far the flames of a segment reach, as a share of the plant's size.
static const float FLAME_REACH = 0.2f;

static float resistance_of(const trn_limb *limb) {
    return TRN_RESISTANCE * (limb->radii[0] + limb->radii[1]) / 2;
}

static void find_touches(const trn_model *model, int own, trn_fuel_graph *graph) {
    float reach = FLAME_REACH * trn_maxf(model->height, 2 * model->radius);
    float squares[TRN_MOST_TOUCHES];
    int16_t *touches = graph->touches[own];
    for (int k = 0; k < TRN_MOST_TOUCHES; k++) {
        squares[k] = reach * reach;
        touches[k] = -1;
    }
    for (int other = 0; other < model->limb_count; other++) {
        vector apart = minus(vector_of(graph->middles[other]), vector_of(graph->middles[own]));
        float square = dot(apart, apart);
        int at = TRN_MOST_TOUCHES - 1;
        if (square >= squares[at] || other == own)
            continue;
        for (; at > 0 && squares[at - 1] > square; at--) {
            squares[at] = squares[at - 1];
            touches[at] = touches[at - 1];
        }
        squares[at] = square;
        touches[at] = (int16_t)other;
    }
}

void trn_link_segments(const trn_model *model, trn_fuel_graph *graph) {
    memset(graph->foliage, 0, sizeof graph->foliage);
    for (int i = 0; i < model->limb_count; i++)
        for (int k = 0; k < 3; k++)
            graph->middles[i][k] = (model->limbs[i].from[k] + model->limbs[i].to[k]) / 2;
    for (int i = 0; i < model->limb_count; i++)
        find_touches(model, i, graph);
    for (int i = 0; i < model->leaf_count; i++) {
        int limb = (int)model->leaves[TRN_LEAF_LIMB][i];
        if (limb >= 0)
            graph->foliage[limb] += 1 / (float)model->leaf_count;
    }
}

static float crossing(vector step, trn_fire_entry entry) {
    float downwind = -(step.x * entry.from[0] + step.y * entry.from[1]);
    return (length_of(step) - TRN_UPWARD_GAIN * step.z - TRN_DOWNWIND_GAIN * downwind) / TRN_FLAME_SPEED;
}

// The ground's flames reach the stems that stand in it and the lowest part of the crown. A neighbour's reach the part
// of the crown that is nearest to it.
static void kindle(const trn_model *model, const trn_fuel_graph *graph, trn_fire_entry entry, float *seconds) {
    vector source = {0, 0, 0};
    float nearest = INFINITY;
    if (entry.from_neighbour)
        source = (vector){1.3f * model->radius * entry.from[0], 1.3f * model->radius * entry.from[1],
                          model->crown_middle - 0.3f * model->crown_half};
    for (int i = 0; i < model->limb_count; i++)
        if (entry.from_neighbour || model->limbs[i].order > 0)
            nearest = trn_minf(nearest, length_of(minus(vector_of(graph->middles[i]), source)));
    for (int i = 0; i < model->limb_count; i++) {
        vector step = minus(vector_of(graph->middles[i]), source);
        bool is_reached = isfinite(nearest) && length_of(step) <= nearest + 0.3f * model->radius;
        seconds[i] = is_reached ? crossing(step, entry) + resistance_of(&model->limbs[i]) : INFINITY;
    }
    for (int i = 0; i < model->limb_count && !entry.from_neighbour; i++)
        if (model->limbs[i].parent < 0)
            seconds[i] = trn_minf(seconds[i], resistance_of(&model->limbs[i]));
}

// Returns whether the fire of one segment reaches another sooner than any so far.
static bool pass_on(const trn_model *model, const trn_fuel_graph *graph, trn_fire_entry entry, int from, int to,
                    float *seconds) {
    float time = seconds[from] + resistance_of(&model->limbs[to]);
    if (!(time < seconds[to]))
        return false;
    time += crossing(minus(vector_of(graph->middles[to]), vector_of(graph->middles[from])), entry);
    if (!(time < seconds[to]))
        return false;
    seconds[to] = time;
    return true;
}

void trn_spread_fire(const trn_model *model, const trn_fuel_graph *graph, trn_fire_entry entry, float *seconds) {
    kindle(model, graph, entry, seconds);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (int own = 0; own < model->limb_count; own++) {
            for (int k = -1; k < TRN_MOST_TOUCHES; k++) {
                int other = k < 0 ? model->limbs[own].parent : graph->touches[own][k];
                if (other < 0)
                    continue;
                has_changed |= pass_on(model, graph, entry, other, own, seconds);
                has_changed |= pass_on(model, graph, entry, own, other, seconds);
            }
        }
    }
    float first = INFINITY;
    for (int i = 0; i < model->limb_count; i++)
        first = trn_minf(first, seconds[i]);
    for (int i = 0; i < model->limb_count; i++)
        seconds[i] -= first;
}

// The time by which nine tenths of the leaves have caught, or of the segments if there are none. Found by bisection.
static float crown_time(const trn_model *model, const trn_fuel_graph *graph, const float *times) {
    float early = 0, late = 0, leaves = 0;
    for (int i = 0; i < model->limb_count; i++) {
        late = isfinite(times[i]) ? trn_maxf(late, times[i]) : late;
        leaves += graph->foliage[i];
    }
    for (int step = 0; step < 12; step++) {
        float middle = (early + late) / 2, caught = 0;
        for (int i = 0; i < model->limb_count; i++)
            if (times[i] <= middle)
                caught += leaves > 0 ? graph->foliage[i] / leaves : 1 / (float)model->limb_count;
        *(caught < 0.9f ? &early : &late) = middle;
    }
    return late;
}

void trn_fit_to_burning_time(const trn_model *model, const trn_fuel_graph *graph, float *times) {
    float share_a_second = TRN_CROWN_CATCHES / trn_maxf(crown_time(model, graph, times), 1e-6f);
    const float room = TRN_LATEST_CATCH - TRN_CROWN_CATCHES;
    for (int i = 0; i < model->limb_count; i++) {
        float share = times[i] * share_a_second, late = share - TRN_CROWN_CATCHES;
        // Nothing holds out for long in a crown that is all alight.
        times[i] = late > 0 ? TRN_LATEST_CATCH - room * room / (room + late) : share;
    }
}
