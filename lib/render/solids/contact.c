// Maps how much of the sky boulders, logs and stumps hide from the ground beside them. Each is taken as a level
// capsule, or a row of them, whose shade falls off as a square. The map is finest under the camera. Lengths are metres.
#include "render/solids/contact.h"

#include "scene/models/vector.h"

// The map reaches this many times the distance within which its texels are about equal.
static const float REACH = 10;
// From higher above the ground than this, the shade is too narrow to show.
static const float HIGHEST_EYE = 200;
enum { LOG_PIECES = 6 };

typedef struct {
    vector from, to;
    float radius, spread; // the second is the width of the shade around it
    float strength;
} capsule;

static void add_capsule(const trn_contact_map *map, capsule own) {
    vector way = {own.to.x - own.from.x, own.to.y - own.from.y, 0};
    const float middle[2] = {own.from.x + way.x / 2, own.from.y + way.y / 2};
    // A shade that is narrower than a texel grows wider and fainter.
    float texel = 0;
    for (int k = 0; k < 2; k++) {
        const trn_map_axis *axis = &map->axes[k];
        float scales = fabsf(middle[k] - axis->centre) * axis->per_scale;
        texel = trn_maxf(texel, 0.7f * (1 + scales) / (axis->per_scale * axis->texels_per_unit));
        own.strength *= (float)trn_smoothstep(REACH, 0.7 * REACH, scales);
    }
    float spread = sqrtf(own.spread * own.spread + texel * texel), per_squared = 1 / (dot(way, way) + 1e-9f);
    float strength = own.strength * (own.radius + own.spread) / (own.radius + spread) * sqrtf(own.spread / spread);
    if (!(strength > 0.01f))
        return;
    trn_rect texels = trn_texels_near(map->axes, map->side, middle, length_of(way) / 2 + own.radius + spread);
    for (int64_t y = texels.y; y < texels.y + texels.h; y++) {
        for (int64_t x = texels.x; x < texels.x + texels.w; x++) {
            vector offset = {map->axes[0].places[x] - own.from.x, map->axes[1].places[y] - own.from.y, 0};
            float share = trn_minf(trn_maxf(dot(offset, way) * per_squared, 0), 1);
            float outside = (length_of(along(offset, way, -share)) - own.radius) / spread;
            float left = trn_minf(trn_maxf(1 - outside, 0), 1), *shade = &map->shade[y * map->side + x];
            *shade = trn_maxf(*shade, strength * left * left);
        }
    }
}

// It is the fainter, the farther it is from touching the ground.
static float nearness_to_ground(const trn_heightfield *scene, vector at, float size) {
    return (float)trn_smoothstep(2.5 * size, 0.6 * size, at.z - trn_heightfield_ground(scene, at.x, at.y));
}

static void add_prop(const trn_contact_map *map, const trn_heightfield *scene, const trn_prop *prop) {
    float axes[3][3];
    trn_prop_axes(prop, axes);
    vector foot = vector_of(prop->at);
    if (prop->form == TRN_LOG) {
        vector step = scaled(vector_of(axes[2]), prop->height / LOG_PIECES);
        for (int i = 0; i < LOG_PIECES; i++) {
            float radius = prop->radius * (1 - TRN_TAPER * ((float)i + 0.5f) / LOG_PIECES);
            float strength = nearness_to_ground(scene, along(foot, step, (float)i + 0.5f), 1.5f * prop->radius);
            vector from = along(foot, step, (float)i);
            add_capsule(map, (capsule){from, along(from, step, 1), 0.8f * radius, 3 * radius, strength});
        }
        return;
    }
    float narrow = trn_minf(prop->radius, prop->length), wide = trn_maxf(prop->radius, prop->length);
    vector half = scaled(vector_of(axes[prop->length > prop->radius]), 0.9f * (wide - narrow));
    // A stump spreads at its roots, and a boulder draws in.
    float radius = narrow * (prop->form == TRN_STUMP ? 1.4f : 0.85f);
    float spread = 0.5f * narrow + 0.8f * trn_minf(prop->height, 2 * narrow);
    add_capsule(map, (capsule){minus(foot, half), along(foot, half, 1), radius, spread,
                               nearness_to_ground(scene, foot, trn_maxf(prop->height, narrow))});
}

static bool is_within(const trn_box *box, const float eye[2], float reach) {
    return eye[0] > box->low[0] - reach && eye[0] < box->high[0] + reach && eye[1] > box->low[1] - reach &&
           eye[1] < box->high[1] + reach;
}

static trn_status make_map(trn_job *job, float scale, trn_shading *shading) {
    const trn_camera *camera = &shading->camera;
    TRN_NEW(job, shading->contact, 1);
    trn_contact_map *map = shading->contact;
    map->side = (int)trn_clamp(camera->width / shading->samples, 32, TRN_LARGEST_WARPED_MAP);
    TRN_NEW(job, map->shade, map->side * map->side);
    for (int k = 0; k < 2; k++)
        trn_set_map_axis(&map->axes[k], map->side, camera->eye[k], scale, camera->eye[k] - REACH * scale,
                         camera->eye[k] + REACH * scale);
    return TRN_OK;
}

trn_status trn_map_contact_shade(trn_job *job, const trn_props *props, trn_shading *shading) {
    const trn_camera *camera = &shading->camera;
    if (camera->parallel || shading->look->pass != TRN_PASS_PICTURE)
        return TRN_OK;
    float above = fabsf(camera->eye[2] - trn_heightfield_ground(shading->scene, camera->eye[0], camera->eye[1]));
    float scale = (8 + above) * (float)trn_clampd(camera->focal / (float)camera->width, 1, 4);
    for (int64_t i = 0; i < props->cluster_count && above < HIGHEST_EYE; i++) {
        const trn_cluster *cluster = &props->clusters[i];
        if (!is_within(&cluster->box, camera->eye, REACH * scale))
            continue;
        TRN_TRY(trn_check_cancelled(job));
        for (int32_t k = 0; k < cluster->count; k++) {
            const trn_prop *prop = &props->items[cluster->first + k];
            if (prop->form != TRN_ROCK && prop->form != TRN_LOG && prop->form != TRN_STUMP)
                continue;
            TRN_TRY(shading->contact ? TRN_OK : make_map(job, scale, shading));
            add_prop(shading->contact, shading->scene, prop);
        }
    }
    return TRN_OK;
}
