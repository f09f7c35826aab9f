// Maps the canopy. Each plant adds its crown's area, spread over a disc that is the wider the higher the crown is.
// Light is then swept in under the crowns from the four sides, and fades with the way that it has gone. Lengths are
// texels, or metres where they are said to be.
#include "render/plants/prepared.h"

#include <string.h>

enum { SIDE = TRN_CANOPY_SIDE };
static const float WIDEST_SPREAD_METRES = 16;
// How far light from the side gets into a wood before it has fallen to a third.
static const float SIDELIGHT_METRES = 14;
// The eye adapts to the light within a disc of this radius, whose middle lies half as far ahead.
static const float METERED_METRES = 24;

typedef struct {
    float depth, height; // optical, and the crowns' in metres; at first the second is weighted by the first
    float cover, sidelight, toward[2];
} texel;

typedef struct {
    float x, y, radius;
} disc;

static disc disc_at(const trn_canopy *canopy, float east, float south, float metres) {
    const float per_metre = 1.0f / TRN_CANOPY_METRES;
    return (disc){(east - canopy->corner[0]) * per_metre, (south - canopy->corner[1]) * per_metre, metres * per_metre};
}

static trn_rect texels_of(disc own) {
    int64_t side = (int64_t)(2 * own.radius) + 2;
    trn_rect around = {(int64_t)(own.x - own.radius), (int64_t)(own.y - own.radius), side, side};
    return trn_rect_overlap(around, (trn_rect){0, 0, SIDE, SIDE});
}

// Its integral is 1.
static float weight_in(disc own, int64_t x, int64_t y) {
    float right = (float)x - own.x, down = (float)y - own.y, per_squared = 1 / (own.radius * own.radius);
    float inside = trn_maxf(1 - (right * right + down * down) * per_squared, 0);
    return 3 / (float)TRN_PI * per_squared * inside * inside;
}

static void add_plant(texel *map, const trn_canopy *canopy, const trn_plant_layout *layout, const trn_prop *prop) {
    float height = prop->height * layout->middle / layout->model->height, radius = prop->radius / TRN_CANOPY_METRES;
    float bareness = !layout->model->leaf_count || prop->state >= TRN_SNAG ? 1 : (float)prop->shed / 255;
    float area = (float)TRN_PI * radius * radius * (1 - 0.92f * bareness);
    float spread = trn_minf(1.2f * prop->radius + 0.3f * height + TRN_CANOPY_METRES, WIDEST_SPREAD_METRES);
    disc own = disc_at(canopy, prop->at[0], prop->at[1], spread);
    trn_rect rect = texels_of(own);
    for (int64_t y = rect.y; y < rect.y + rect.h; y++) {
        for (int64_t x = rect.x; x < rect.x + rect.w; x++) {
            float depth = area * weight_in(own, x, y);
            map[y * SIDE + x].depth += depth;
            map[y * SIDE + x].height += depth * height;
        }
    }
}

// Light that comes from the east or the south if `sign` is 1, and else from the other side. It spreads as it goes.
static void sweep_sidelight(texel *map, int axis, int sign) {
    const float fading = TRN_CANOPY_METRES / SIDELIGHT_METRES;
    const int64_t ahead = axis ? SIDE : 1, aside = axis ? 1 : SIDE;
    float light[SIDE + 2], before[SIDE + 2];
    for (int i = 0; i < SIDE + 2; i++)
        light[i] = 1;
    for (int step = 0; step < SIDE; step++) {
        texel *line = map + ahead * (sign > 0 ? SIDE - 1 - step : step);
        memcpy(before, light, sizeof before);
        for (int i = 1; i <= SIDE; i++) {
            texel *own = line + aside * (i - 1);
            float arriving = (before[i - 1] + before[i] + before[i + 1]) * (1.0f / 3), open = 1 - own->cover;
            light[i] = arriving + fading * (open * open - arriving);
            own->sidelight += light[i] / 4;
            own->toward[axis] += (float)sign * light[i];
        }
    }
}

static float measure_gloom(const texel *map, const trn_canopy *canopy, const trn_camera *camera, float eye_height) {
    const float *eye = camera->eye, *forward = camera->forward, ahead = METERED_METRES / 2;
    disc metered = disc_at(canopy, eye[0] + ahead * forward[0], eye[1] + ahead * forward[1], METERED_METRES);
    trn_rect rect = texels_of(metered);
    double sum = 0;
    for (int64_t y = rect.y; y < rect.y + rect.h; y++) {
        for (int64_t x = rect.x; x < rect.x + rect.w; x++) {
            const texel *own = &map[y * SIDE + x];
            double below = trn_smoothstep(1.1, 0.3, eye_height / (own->height + 0.1));
            sum += weight_in(metered, x, y) * below * own->cover * (1 - own->sidelight);
        }
    }
    return (float)trn_smoothstep(0.08, 0.6, sum);
}

static uint32_t field_of(float share, int shift) {
    return (uint32_t)(trn_minf(share, 1) * ((1 << TRN_CANOPY_BITS) - 1) + 0.5f) << shift;
}

static uint32_t pack(const texel *own) {
    return (uint32_t)(255 * own->cover) | field_of(sqrtf(own->height / TRN_HIGHEST_CANOPY), TRN_CANOPY_HEIGHT) |
           field_of(own->sidelight, TRN_CANOPY_SIDELIGHT) | field_of(0.5f + own->toward[0] / 2, TRN_CANOPY_EAST) |
           field_of(0.5f + own->toward[1] / 2, TRN_CANOPY_SOUTH);
}

bool trn_is_cluster_near(const trn_cluster *cluster, const trn_camera *camera, double reach) {
    for (int k = 0; k < 3; k++)
        if (camera->eye[k] < cluster->box.low[k] - reach || camera->eye[k] > cluster->box.high[k] + reach)
            return false;
    return true;
}

trn_status trn_map_canopy(trn_job *job, const trn_heightfield *scene, const trn_foliage *foliage,
                          const trn_camera *camera, trn_canopy *canopy) {
    const float half = SIDE * TRN_CANOPY_METRES / 2.0f;
    const trn_props *props = foliage->props;
    texel *map = NULL;
    *canopy = (trn_canopy){0};
    for (int k = 0; k < 2; k++)
        canopy->corner[k] = TRN_CANOPY_METRES * floorf(camera->eye[k] / TRN_CANOPY_METRES) - half;
    for (const trn_cluster *cluster = props->clusters; cluster < props->clusters + props->cluster_count; cluster++) {
        if (!trn_is_cluster_near(cluster, camera, half))
            continue;
        TRN_TRY(trn_check_cancelled(job));
        for (int32_t i = 0; i < cluster->count; i++) {
            const trn_prop *prop = &props->items[cluster->first + i];
            if (prop->kind > TRN_SHRUB || !trn_has_model(prop->form) || fabsf(prop->tilt) > 30)
                continue;
            if (!map)
                TRN_NEW(job, map, SIDE * SIDE);
            add_plant(map, canopy, foliage->layouts[prop->model], prop);
        }
    }
    if (!map)
        return TRN_OK;
    for (texel *own = map; own < map + (int64_t)SIDE * SIDE; own++) {
        own->cover = trn_share_hidden(own->depth);
        own->height /= own->depth + 1e-6f;
    }
    for (int side = 0; side < 4; side++)
        sweep_sidelight(map, side / 2, side % 2 ? 1 : -1);
    float ground = trn_heightfield_ground(scene, camera->eye[0], camera->eye[1]);
    canopy->gloom = measure_gloom(map, canopy, camera, camera->eye[2] - ground);
    TRN_NEW(job, canopy->texels, SIDE * SIDE);
    for (int i = 0; i < SIDE * SIDE; i++)
        canopy->texels[i] = pack(&map[i]);
    trn_free(job, map);
    return TRN_OK;
}

float trn_canopy_cover(const trn_canopy *canopy, double east, double south) {
    if (!canopy->texels)
        return 0;
    int x = (int)trn_clampd((east - canopy->corner[0]) / TRN_CANOPY_METRES + 0.5, 0, SIDE - 1);
    int y = (int)trn_clampd((south - canopy->corner[1]) / TRN_CANOPY_METRES + 0.5, 0, SIDE - 1);
    return (float)(canopy->texels[y * SIDE + x] & 255) / 255;
}
