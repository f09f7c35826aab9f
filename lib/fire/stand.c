// Instances in a fire, held in a grid of bins. The surface fire ignites a tree at Van Wagner's crown threshold, and
// other instances by their flammability. A burning instance ignites the ground under it and its neighbours, and throws
// embers. Lengths are in metres, times in minutes and intensities in kW/m.
#include "fire/stand.h"

#include "core/bulk.h"
#include "core/random.h"
#include "scene/burning/materials.h"
#include "scene/motion/felled.h"
#include "sites/felling.h"

#include <inttypes.h>

// By material, in the order of TRN_MATERIAL_NAMES.
static const float FLAMMABILITY[TRN_MATERIAL_COUNT] = {0, 1, 0.8f, 0.25f, 0.05f, 0, 0, 1, 0.7f, 0.95f};
// The least side of a bin, in metres, and the intensity that lights an instance whose flammability is a half.
static const double BIN_METRES = 14, KINDLING_INTENSITY = 300;
// An explosion lights the ground from its middle outward in this time, and then all that stands there.
static const float BLAST_MINUTES = 0.05f;

typedef trn_stand_member member;

// Needles are denser and drier than leaves, and reach nearer to the ground.
static double crown_base(const trn_instance *tree) {
    if (tree->form == TRN_CONIFER)
        return tree->height * 0.13;
    return tree->height * (tree->form == TRN_PALM ? 0.6 : 0.22);
}

static double foliar_moisture(const trn_fire *fire, const trn_instance *tree) {
    const double dead_wood = 0.2;
    if (tree->form == TRN_BARE_TREE)
        return dead_wood;
    return fire->rules.foliar_moisture * (tree->form == TRN_CONIFER ? 1 : 1.2);
}

// Minutes of heat before it catches.
static float ignition_delay(const member *own) {
    return 0.02f * own->radius / own->flammability;
}

static void list_change(trn_fire_stand *stand, member *own) {
    if (stand->lit && !own->is_listed) {
        stand->lit[stand->lit_count++] = (int32_t)(own - stand->members);
        own->is_listed = true;
    }
}

static void light(trn_fire *fire, member *own, float time) {
    if (time < own->due && !own->burns && own->flammability > 0) {
        list_change(fire->stand, own);
        own->due = time;
        trn_queue_add(&fire->queue, TRN_INSTANCE_IGNITES, (int32_t)(own - fire->stand->members), time);
    }
}

static double chance_of(const trn_fire *fire, const trn_instance *instance, uint64_t purpose) {
    return trn_uniform(trn_hash(trn_hash(fire->key, instance->id), purpose));
}

static int32_t bin_of(const trn_fire *fire, int32_t index) {
    const trn_fire_stand *stand = fire->stand;
    return (index / fire->stride - 1) / stand->bin_cells * stand->columns +
           (index % fire->stride - 1) / stand->bin_cells;
}

void trn_heat_instances(trn_fire *fire, int32_t index, float intensity) {
    const trn_fire_stand *stand = fire->stand;
    const int32_t *start = &stand->starts[bin_of(fire, index)];
    float time = fire->cells[index].time;
    for (member *own = stand->members + start[0]; own < stand->members + start[1]; own++) {
        if (own->cell != index || own->burns || own->flammability == 0)
            continue;
        trn_instance *instance = &stand->list.items[own->instance];
        double needed =
            own->is_tree
                ? trn_crown_threshold(crown_base(instance), foliar_moisture(fire, instance)) / own->flammability
                : KINDLING_INTENSITY * (1 / own->flammability - 1) * 2 * chance_of(fire, instance, 0);
        if (intensity >= needed)
            light(fire, own, time + ignition_delay(own));
        if (own->is_tree && instance->form != TRN_BARE_TREE && trn_scorch_height(intensity) > crown_base(instance)) {
            instance->state = TRN_SCORCHED;
            instance->caught = time;
        }
    }
}

// The cells within a distance of a place, on the map.
static trn_rect cells_around(const trn_fire *fire, double east, double south, double reach) {
    return trn_rect_overlap(trn_cells_around(&fire->site->header.place, east, south, reach),
                            (trn_rect){0, 0, fire->width, fire->height});
}

// From the middle at `time` to the rim `delay` later.
static void light_ground(trn_fire *fire, double east, double south, double radius, float time, float delay,
                         bool is_severe) {
    const trn_place *place = &fire->site->header.place;
    trn_rect rect = cells_around(fire, east, south, radius);
    int32_t under = trn_fire_cell_at(fire, east, south);
    for (int64_t y = rect.y; y < rect.y + rect.h && !trn_is_cancelled(fire->queue.job); y++) {
        for (int64_t x = rect.x; x < rect.x + rect.w; x++) {
            double right = ((double)x + 0.5) * place->cell_x - east, down = ((double)y + 0.5) * place->cell_y - south;
            int32_t index = trn_fire_index(fire, x, y);
            if (right * right + down * down <= radius * radius || index == under) {
                fire->cells[index].crowned |= is_severe;
                trn_spark(fire, index, time + delay * (float)trn_clampd(trn_length(right, down) / radius, 0, 1));
            }
        }
    }
}

void trn_blast(trn_fire *fire, double east, double south, double radius, float time) {
    const trn_fire_stand *stand = fire->stand;
    trn_rect cells = cells_around(fire, east, south, radius);
    light_ground(fire, east, south, radius, time, 0, true);
    if (!stand || trn_rect_empty(cells))
        return;
    trn_rect bins = trn_rect_blocks(cells, stand->bin_cells, stand->bin_cells);
    for (int64_t y = bins.y; y < bins.y + bins.h && !trn_is_cancelled(fire->queue.job); y++) {
        const int32_t *start = &stand->starts[y * stand->columns + bins.x];
        for (member *own = stand->members + start[0]; own < stand->members + start[bins.w]; own++)
            if ((own->east - east) * (own->east - east) + (own->south - south) * (own->south - south) <=
                radius * radius)
                light(fire, own, time);
    }
}

// How a burning instance passes fire on.
typedef struct {
    const member *source;
    const trn_instance *instance;
    trn_ellipse crown;
    bool runs;         // whether it leads an active crown fire
    float flame_reach; // metres that its flames reach further downwind
} flame_source;

// A running crown fire leaps small gaps at its own rate. Other flames only light what they touch, and not always.
static void pass_fire(trn_fire *fire, const flame_source *from, member *to) {
    float right = to->east - from->source->east, down = to->south - from->source->south,
          distance = sqrtf(right * right + down * down) + 1e-6f;
    float downwind = (right * fire->now.downwind[0] + down * fire->now.downwind[1]) / distance;
    float gap = distance - from->source->radius - to->radius - from->flame_reach * trn_maxf(downwind, 0),
          time = from->instance->caught + ignition_delay(to);
    if (gap > (from->runs ? 2 : 0))
        return;
    const trn_instance *instance = &fire->stand->list.items[to->instance];
    if (from->runs && to->is_tree) {
        const trn_ellipse *crown = &from->crown;
        float ahead = right * crown->heading[0] + down * crown->heading[1],
              crossing = (distance - (1 - crown->roundness) * ahead) / (crown->rate * crown->roundness);
        // The rate is the whole fire's, and so includes the time to catch.
        if (distance >= crossing * 0.25 * trn_crowning_rate(fire->rules.crown_density)) {
            light(fire, to, trn_maxf(from->instance->caught + crossing, time));
            return;
        }
    }
    double odds = to->flammability;
    if (to->is_tree && 2.5 * from->instance->height < crown_base(instance))
        odds = 0;
    else if (to->is_tree)
        odds *= instance->form == TRN_CONIFER ? 0.16 : 0.09;
    if (ignition_delay(to) < from->instance->burned && chance_of(fire, instance, from->instance->id) < odds)
        light(fire, to, time + from->instance->burned / 3);
}

static void light_neighbours(trn_fire *fire, const member *source, const trn_instance *instance) {
    const trn_fire_stand *stand = fire->stand;
    flame_source from = {source, instance, trn_crown_ellipse(fire, &fire->now, source->cell),
                         .flame_reach = trn_minf(0.02f * fire->now.wind * instance->height, 8) +
                                        (instance->kind == TRN_BUILDING ? 3.0f : 0)};
    from.runs =
        source->is_tree && instance->form != TRN_BARE_TREE &&
        from.crown.rate >= trn_crowning_rate(fire->rules.crown_density * (instance->form == TRN_CONIFER ? 1 : 0.6));
    trn_rect bins = trn_rect_blocks(
        cells_around(fire, source->east, source->south, source->radius + stand->widest + from.flame_reach + 2),
        stand->bin_cells, stand->bin_cells);
    for (int64_t y = bins.y; y < bins.y + bins.h && !trn_is_cancelled(fire->queue.job); y++) {
        const int32_t *start = &stand->starts[y * stand->columns + bins.x];
        for (member *own = stand->members + start[0]; own < stand->members + start[bins.w]; own++)
            if (!own->burns && own->flammability > 0)
                pass_fire(fire, &from, own);
    }
}

// The minutes for which it burns until rain or snow puts it out. A plant that stands in snow is laden with it.
static float time_alight(const trn_fire *fire, const member *own, const trn_instance *instance) {
    const float share_in_snow = 0.1f, water_for_timber = 20;
    float whole = trn_burning_time(instance);
    bool is_plant = instance->kind <= TRN_FLOWER;
    if (trn_material_of(instance) == TRN_EXPLOSIVE)
        return whole;
    return (float)trn_time_to_fall(fire->weather, instance->caught,
                                   TRN_DOUSING_WATER * (is_plant ? 1 : water_for_timber),
                                   is_plant && fire->cells[own->cell].has_snow ? share_in_snow * whole : whole);
}

void trn_burn_instance(trn_fire *fire, int32_t which, float time) {
    member *own = &fire->stand->members[which];
    trn_instance *instance = &fire->stand->list.items[own->instance];
    bool explodes = trn_material_of(instance) == TRN_EXPLOSIVE;
    if (own->burns || own->due != time)
        return;
    list_change(fire->stand, own);
    if (!explodes && fire->now.crowns[0].calm_rate == 0) {
        // The rain has soaked it.
        own->due = INFINITY;
        return;
    }
    own->burns = true;
    instance->caught = time;
    instance->burned = time_alight(fire, own, instance);
    fire->last_time = trn_maxf(time, fire->last_time);
    if (instance->burned < trn_burning_time(instance) / 4)
        return;
    if (explodes) {
        double reach = own->radius + fire->stand->explosion_radius;
        light_ground(fire, own->east, own->south, reach, time, BLAST_MINUTES, true);
        trn_blast(fire, own->east, own->south, reach, time + BLAST_MINUTES);
    }
    light_ground(fire, own->east, own->south, own->radius + (instance->kind == TRN_BUILDING ? 2.0 : 0),
                 time + instance->burned / 4, 0, instance->height > 4);
    light_neighbours(fire, own, instance);
    if (instance->height > 4)
        trn_throw_ember(fire, trn_hash(~fire->key, instance->id), own->east, own->south, 1.5 * instance->height,
                        3.0 * own->radius * own->radius, time);
}

static trn_status set_flammability(trn_job *job, const char *line, const trn_fire_stand *stand, float *values) {
    char *number = trn_format(job, "%s", line),
         *name = number ? trn_trim(strsep(&number, strchr(number, '=') ? "=" : " ")) : NULL;
    double value;
    if (!name)
        return TRN_FAILED;
    if (!number || !trn_parse_number(trn_trim(number + strspn(number, "= ")), &value) || value < 0 || value > 1)
        return trn_misuse(
            job, "flammability: '%.60s' is not a material or species with a number from 0 to 1, such as wood=0.5",
            line);
    int material = trn_choice_index(TRN_MATERIAL_NAMES, name);
    uint64_t species = trn_pack_name(name);
    bool used = material > 0;
    for (int64_t i = 0; i < stand->list.count; i++) {
        if (trn_is_cancelled_at(job, i))
            return trn_check_cancelled(job);
        if (trn_material_of(&stand->list.items[i]) == material || stand->list.items[i].species == species) {
            values[i] = (float)value;
            used = true;
        }
    }
    if (!used)
        trn_note(job, TRN_WARNING, "flammability: '%.30s' is neither a material nor a species on this map", name);
    return TRN_OK;
}

// Zones with less fuel make what stands in them less flammable.
static trn_status damp_in_zones(trn_job *job, const trn_land_use *plan, const trn_instance_list *list, float *values) {
    for (int64_t i = 0; plan && i < trn_min(list->count, INT32_MAX); i++) {
        TRN_TRY(trn_poll(job, i));
        trn_plan_point at = trn_from_map(&plan->layout, (trn_plan_point){list->items[i].x, list->items[i].y});
        // What stands beside a road burns, even in a cell that the road makes bare.
        values[i] *= trn_minf(trn_zones_at(plan, TRN_USE_FUEL, at.x, at.y), 1);
    }
    return TRN_OK;
}

trn_status trn_add_stand(trn_job *job, trn_fire *fire, const trn_list *flammability, double explosion_radius) {
    const trn_header *header = &fire->site->header;
    trn_fire_stand *stand;
    float *values;
    TRN_NEW(job, stand, 1);
    TRN_TRY(trn_list_instances(job, header->instances, &stand->list));
    int32_t count = (int32_t)trn_min(stand->list.count, INT32_MAX);
    TRN_NEW(job, values, count);
    for (int32_t i = 0; i < count && !trn_is_cancelled_at(job, i); i++)
        values[i] = FLAMMABILITY[trn_material_of(&stand->list.items[i])];
    for (int i = 0; i < flammability->count; i++)
        TRN_TRY(set_flammability(job, flammability->items[i], stand, values));
    TRN_TRY(damp_in_zones(job, fire->site->plan, &stand->list, values));
    if (count == 0)
        return TRN_OK;
    fire->stand = stand;
    stand->explosion_radius = explosion_radius;
    stand->bin_cells = (int32_t)ceil(BIN_METRES / fmin(header->place.cell_x, header->place.cell_y));
    stand->columns = (int32_t)trn_ceil_div(fire->width, stand->bin_cells);
    stand->rows = (int32_t)trn_ceil_div(fire->height, stand->bin_cells);
    TRN_NEW(job, stand->starts, stand->columns * stand->rows + 1);
    TRN_NEW(job, stand->members, count);
    // The first pass counts to each bin's end, and the second fills it back to its start.
    for (int pass = 0; pass < 2; pass++) {
        for (int32_t i = 0; i < count; i++) {
            if (trn_is_cancelled_at(job, i))
                return trn_check_cancelled(job);
            const trn_instance *instance = &stand->list.items[i];
            double east, south;
            trn_instance_position(&header->place, instance, &east, &south);
            int32_t cell = trn_fire_cell_at(fire, east, south);
            if (cell < 0 || instance->burned > 0 || instance->state > TRN_SCORCHED || values[i] == 0 ||
                trn_site_mask(fire->site, east, south) < 0.5f)
                continue;
            int32_t *start = &stand->starts[bin_of(fire, cell)];
            float radius = (instance->radius + instance->length) / 2;
            *start += pass ? -1 : 1;
            if (pass)
                stand->members[*start] =
                    (member){(float)east, (float)south, radius, values[i],
                             INFINITY,    cell,         i,      .is_tree = instance->kind == TRN_TREE};
            stand->widest = trn_maxf(radius, stand->widest);
            fire->cells[cell].has_instances = 1;
        }
        for (int32_t bin = 1; !pass && bin <= stand->columns * stand->rows && !trn_is_cancelled_at(job, bin); bin++)
            stand->starts[bin] += stand->starts[bin - 1];
    }
    trn_free(job, values);
    return TRN_OK;
}

static void set_state(const member *own, double moment, trn_instance *instance) {
    float whole = trn_burning_time(instance);
    instance->state = own->is_tree ? TRN_SNAG : TRN_BURNT;
    if (instance->caught + instance->burned > moment) {
        instance->state = TRN_BURNING;
        instance->burned = whole;
    } else if (instance->burned < whole / 2) {
        instance->state = TRN_SCORCHED;
    }
}

trn_status trn_record_stand(trn_job *job, const trn_fire *fire, double moment, trn_header *header) {
    trn_fire_stand *stand = fire->stand;
    trn_instance_list logs = {0}, stumps = {0};
    int64_t caught = 0;
    if (!stand)
        return TRN_OK;
    for (const member *own = stand->members;
         own < stand->members + stand->starts[(int64_t)stand->columns * stand->rows]; own++) {
        if (trn_is_cancelled_at(job, own - stand->members))
            return trn_check_cancelled(job);
        trn_instance *instance = &stand->list.items[own->instance];
        if (!own->burns)
            continue;
        caught++;
        set_state(own, moment, instance);
        // The longer it burns and the thinner its trunk, the likelier that burns through.
        if (instance->state != TRN_SNAG || chance_of(fire, instance, 1) * instance->height > instance->burned)
            continue;
        TRN_TRY(trn_instance_list_grow(job, &logs, 1));
        TRN_TRY(trn_instance_list_grow(job, &stumps, 1));
        trn_cut cut = {NAN, 0.4 + 2 * chance_of(fire, instance, 2), 35 * chance_of(fire, instance, 3), TRN_BURNT};
        if (trn_fell(fire->site, &cut, instance, &logs.items[logs.count])) {
            stumps.items[stumps.count++] = *instance;
            logs.count++;
        }
    }
    TRN_TRY(logs.count ? trn_topple_logs(job, fire->site, &stand->list, &stumps, &logs) : TRN_OK);
    trn_note(job, TRN_DETAIL, "%" PRId64 " instances caught fire, and %" PRId64 " trees fell", caught, logs.count);
    trn_free(job, stand->members);
    return trn_update_instances(job, &stand->list, &logs, header);
}
