// Maps how much of the sky the plants around the camera hide from the ground. Each adds its crown's area, spread over a
// disc that is the wider the higher the crown is, and a small dark spot at its foot. Lengths are metres and texels.
#include "render/plants/prepared.h"

enum { SIDE = TRN_CANOPY_SIDE };
static const float WIDEST_SPREAD = 16;

typedef struct {
    float depth, weighted_height;
} sums;

// `area` is the integral of the optical depth.
static void add_disc(sums *map, float x, float y, float radius, float area, float height) {
    float per_squared = 1 / (radius * radius), peak = 3 / (float)TRN_PI * area * per_squared;
    int64_t left = trn_max((int64_t)(x - radius), 0), right = trn_min((int64_t)(x + radius), SIDE - 1);
    for (int64_t row = trn_max((int64_t)(y - radius), 0); row <= trn_min((int64_t)(y + radius), SIDE - 1); row++) {
        float down = (float)row - y;
        for (int64_t column = left; column <= right; column++) {
            float across = (float)column - x;
            float inside = trn_maxf(1 - (across * across + down * down) * per_squared, 0);
            map[row * SIDE + column].depth += peak * inside * inside;
            map[row * SIDE + column].weighted_height += peak * inside * inside * height;
        }
    }
}

static void add_plant(sums *map, const trn_canopy *canopy, const trn_plant_layout *layout, const trn_prop *prop) {
    float x = prop->at[0] - canopy->corner[0], y = prop->at[1] - canopy->corner[1];
    float crown_height = prop->height * layout->middle / layout->model->height;
    bool is_bare = !layout->model->leaf_count || prop->state >= TRN_SNAG;
    float density = is_bare ? 0.2f : 1 - 0.8f * (float)prop->shed / 255;
    float spread = trn_minf(1.2f * prop->radius + 0.3f * crown_height + 0.6f, WIDEST_SPREAD);
    add_disc(map, x, y, spread, (float)TRN_PI * prop->radius * prop->radius * density, crown_height);
    if (prop->kind == TRN_TREE)
        add_disc(map, x, y, 1.5f, trn_minf(0.06f * prop->height, 1.2f), 0.5f * crown_height);
}

static bool is_near(const trn_box *box, const float eye[3]) {
    for (int k = 0; k < 3; k++)
        if (eye[k] < box->low[k] - SIDE / 2.0 || eye[k] > box->high[k] + SIDE / 2.0)
            return false;
    return true;
}

trn_status trn_map_canopy(trn_job *job, const trn_props *props, const trn_foliage *foliage, const float eye[3],
                          trn_canopy *canopy) {
    sums *map = NULL;
    *canopy = (trn_canopy){NULL, {floorf(eye[0]) - SIDE / 2.0f, floorf(eye[1]) - SIDE / 2.0f}};
    for (const trn_cluster *cluster = props->clusters; cluster < props->clusters + props->cluster_count; cluster++) {
        if (!is_near(&cluster->box, eye))
            continue;
        TRN_TRY(trn_check_cancelled(job));
        for (const trn_prop *prop = props->items + cluster->first;
             prop < props->items + cluster->first + cluster->count; prop++) {
            if (prop->kind > TRN_SHRUB || !trn_has_model(prop->form) || fabsf(prop->tilt) > 30)
                continue;
            if (!map)
                TRN_NEW(job, map, SIDE * SIDE);
            add_plant(map, canopy, foliage->layouts[prop->model], prop);
        }
    }
    if (!map)
        return TRN_OK;
    TRN_NEW(job, canopy->texels, SIDE * SIDE);
    for (int i = 0; i < SIDE * SIDE; i++) {
        float depth = map[i].depth, hidden = trn_share_hidden(depth);
        float height = trn_minf(4 * map[i].weighted_height / (depth + 1e-6f), 255);
        canopy->texels[i] = (uint32_t)(255 * hidden) | (uint32_t)height << 8;
    }
    trn_free(job, map);
    return TRN_OK;
}
