// The terrain after a fire, as a source: burn severity (0 to 1), arrival time (minutes), char, ash and flame length
// (m), and the cover less the plants that died. An earlier fire's scar stays as it is.
// Where there is no flame layer, render/heightfield/scars.c works back from the severity, and so undoes severity_at.
#include "fire/burn.h"

enum { BURN, ARRIVAL, CHAR, ASH, FLAME, TREES, SHRUBS, GRASS, ROLE_COUNT, RUN = 512 };

// Minutes after its arrival until the ground has finished burning.
static const float BURNING_OUT = 10;

typedef struct {
    trn_source base;
    trn_source *inner;
    const trn_fire *fire;
    int layers[ROLE_COUNT];
    float moment, never;
} scarred;

// At the scar's edge the fire was dying, and only scorched the ground.
static float severity_at(const scarred *self, int32_t index) {
    const trn_fire *fire = self->fire;
    int spared = 0;
    for (int k = 0; k < 9; k++) {
        trn_fire_cell other = fire->cells[index + (k / 3 - 1) * fire->stride + k % 3 - 1];
        spared += other.model && !other.reached;
    }
    return trn_fire_severity(fire, index) * (1 - 0.1f * (float)spared) *
           (0.25f + 0.75f * (float)trn_smoothstep(0, BURNING_OUT, self->moment - fire->cells[index].time));
}

float trn_fire_mortality(int kind, float severity, bool crowned) {
    if (kind == TRN_TREE)
        return crowned ? 0.95f : 0.7f * (float)trn_smoothstep(0.4, 0.8, severity);
    return (float)trn_smoothstep(0, kind == TRN_GRASS ? 0.3 : 0.55, severity);
}

float trn_fire_flame(const trn_fire *fire, int32_t index) {
    const float torching_tree = 15;
    trn_fire_cell cell = fire->cells[index];
    float flame = (float)trn_flame_length(trn_fire_intensity(fire, index));
    if (cell.crowned && cell.canopy && fire->crown_flames)
        flame = trn_maxf(flame, fire->crown_flames[index] / 100.0f);
    else if (cell.crowned)
        flame += torching_tree;
    return trn_minf(flame, 100);
}

static float value_after(const scarred *self, int role, int32_t index, float severity, float before) {
    trn_fire_cell cell = self->fire->cells[index];
    float ash = (float)trn_smoothstep(0.55, 0.95, severity);
    switch (role) {
    case BURN:
        return severity;
    case ARRIVAL:
        return cell.time;
    case CHAR:
        return (float)trn_smoothstep(0.1, 0.45, severity) * (1 - ash);
    case ASH:
        return ash;
    case FLAME:
        return trn_fire_flame(self->fire, index);
    default:
        return before * (1 - trn_fire_mortality(role - TREES, severity, cell.crowned));
    }
}

static void scar_run(const trn_job *job, const scarred *self, const trn_raster *into, int64_t x, int64_t y,
                     int64_t count) {
    const trn_header *from = &self->inner->header, *to = &self->base.header;
    const trn_site *site = self->fire->site;
    int32_t first = trn_fire_index(self->fire, x, y);
    float severities[RUN], values[RUN];
    bool any = false;
    for (int32_t i = 0; i < count; i++) {
        severities[i] = self->fire->cells[first + i].reached ? severity_at(self, first + i) : 0;
        any |= severities[i] > 0;
    }
    for (int role = 0; role < ROLE_COUNT; role++) {
        int layer = self->layers[role];
        bool is_new = layer >= from->layer_count;
        if (layer < 0 || !into->planes[layer] || (!any && !is_new && role != ARRIVAL))
            continue;
        float untouched = is_new ? 0 : (float)(trn_layer_top(from, layer) - from->layers[layer].scale * 1.5);
        if (!is_new)
            trn_decode(job, trn_coding_of(from, layer), trn_raster_at(into, layer, x, y), count, values);
        for (int32_t i = 0; i < count; i++) {
            if (is_new)
                values[i] = from->voids && isnan(trn_value_at(&site->header, &site->cells, 0, x + i, y)) ? NAN : 0;
            if (role == ARRIVAL && values[i] >= untouched)
                values[i] = self->never;
            if (severities[i] > 0)
                values[i] = value_after(self, role, first + i, severities[i], values[i]);
        }
        trn_encode(job, trn_coding_of(to, layer), values, count, trn_raster_at(into, layer, x, y));
    }
}

static trn_status read_scarred(trn_job *job, trn_source *source, const trn_raster *into) {
    const scarred *self = (scarred *)source;
    trn_raster stored = *into;
    for (int layer = self->inner->header.layer_count; layer < source->header.layer_count; layer++)
        stored.planes[layer] = NULL;
    TRN_TRY(trn_read(job, self->inner, &stored));
    trn_rect rect = into->rect;
#pragma omp parallel for num_threads(job->threads) schedule(dynamic, 4)
    for (int64_t y = rect.y; y < rect.y + rect.h; y++)
        for (int64_t x = rect.x; x < rect.x + rect.w; x += RUN)
            scar_run(job, self, into, x, y, trn_min(RUN, rect.x + rect.w - x));
    return TRN_OK;
}

// Past the last arrival by enough to tell the two apart.
static double top_of_arrival(const trn_burn_params *params, const trn_fire *fire) {
    int exponent;
    frexp(fmax(isinf(params->duration) ? fire->last_time : params->duration, 1) * 1.01, &exponent);
    return ldexp(1, exponent);
}

trn_status trn_add_burn_layers(trn_job *job, const trn_burn_params *params, const trn_fire *fire, bool extras,
                               trn_source **terrain) {
    static const char *const names[] = {"burn", "arrival", "char", "ash", "flame", "trees", "shrubs", "grass"};
    scarred *self;
    TRN_NEW(job, self, 1);
    *self = (scarred){{(*terrain)->header, read_scarred, false}, *terrain, fire, .moment = (float)fabs(params->time)};
    trn_header *header = &self->base.header;
    double top = top_of_arrival(params, fire);
    for (int role = 0; role < ROLE_COUNT; role++) {
        int *layer = &self->layers[role];
        *layer = trn_find_layer(header, names[role]);
        if (role == ARRIVAL && *layer >= 0)
            top = fmax(top, header->layers[*layer].offset + header->layers[*layer].scale * (TRN_VOID_CODE - 1));
        if (role <= ARRIVAL || (extras && role <= FLAME))
            TRN_TRY(trn_add_layer(
                job, header, trn_layer_over(names[role], role == FLAME ? "m" : "", 0, role == FLAME ? 100 : 1), layer));
    }
    header->layers[self->layers[ARRIVAL]] = trn_layer_over("arrival", "minutes", 0, top);
    self->never = (float)top;
    *terrain = &self->base;
    return TRN_OK;
}
