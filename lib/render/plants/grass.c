// The sward is the grass that grows by itself on grassy ground near the camera, in square patches at fixed places.
// Toward the end of its reach it gets short and thin, and leaves only the ground's colour. Lengths are metres.
#include "core/random.h"
#include "render/plants/foliage.h"
#include "render/plants/prepared.h"
#include "render/towns/paving.h"

static const double PATCH_SIDE = 0.7;
// It ends where a metre is so many samples wide, but within these distances.
static const double LEAST_SCALE = 34, LEAST_REACH = 30, MOST_REACH = 120;

// It has all its blades within so many metres, or where a metre is so many samples wide.
static const double DENSE_WITHIN = 9, DENSE_SCALE = 370;

// Grass is at most this share of a flower's height beside it, and rises away from it with this slope.
static const float BESIDE_FLOWER = 0.5f, FROM_FLOWER = 0.1f;
enum { FLOWER_PATCHES = 2 }; // on each side
// Snow of 1 cm/h hides so many blades for each that it leaves.
static const double BURIED_BY_SNOWFALL = 25;
// The square roots of the colour of grass that grows in the shade.
static const float WOODLAND_ROOTS[3] = {0.275f, 0.345f, 0.175f};

// What the four cells around a place say of it, each from 0 to 1.
typedef struct {
    float roots[3], grassy, smooth, wet;
} site;

static site site_at(const trn_heightfield *scene, double east, double south) {
    double column = floor(east / scene->cell_x), row = floor(south / scene->cell_y);
    float across = (float)(east / scene->cell_x - column), down = (float)(south / scene->cell_y - row);
    site own = {0};
    for (int corner = 0; corner < 4; corner++) {
        int right = corner % 2, lower = corner / 2;
        int64_t cell = trn_heightfield_cell(scene, (column + right) * scene->cell_x, (row + lower) * scene->cell_y);
        float weight = (right ? across : 1 - across) * (lower ? down : 1 - down);
        for (int k = 0; k < 3; k++)
            own.roots[k] += weight * (float)(scene->colours[cell] >> 8 * k & 255) / 255;
        own.grassy += weight * (float)(scene->kinds[cell] >> trn_structure_shift(TRN_GRASSY) & 255) / 255;
        own.smooth += weight * (float)(scene->kinds[cell] >> trn_structure_shift(TRN_SMOOTH) & 15) / 15;
        own.wet += weight * (float)(scene->normals[cell] >> 20 & 15) / 15;
    }
    return own;
}

// Whatever the height of the ground, since the camera never rolls.
static bool may_be_in_view(const trn_camera *camera, double right, double down, double reach) {
    double aside = fabs(right * camera->right[0] + down * camera->right[1]);
    double ahead = right * camera->forward[0] + down * camera->forward[1] + reach * fabsf(camera->forward[2]);
    return (aside - 2) * camera->focal < camera->centre_x * (ahead + 2);
}

static bool is_paved_over(const trn_shading *shading, double east, double south) {
    for (int corner = 0; corner < 4; corner++)
        if (!trn_is_paved(shading->streets, (float)(east + (corner % 2 - 0.5) * PATCH_SIDE),
                          (float)(south + (corner > 1 ? 0.5 : -0.5) * PATCH_SIDE)))
            return false;
    return true;
}

static bool grow_patch(const trn_shading *shading, int64_t column, int64_t row, float ceiling, trn_prop *patch) {
    const trn_heightfield *scene = shading->scene;
    const trn_camera *camera = &shading->camera;
    double east = ((double)column + 0.5) * PATCH_SIDE, south = ((double)row + 0.5) * PATCH_SIDE;
    double right = east - camera->eye[0], down = south - camera->eye[1], reach = shading->foliage->sward_reach;
    if (trn_length(right, down) > reach || !may_be_in_view(camera, right, down, reach) || east < 0 || south < 0 ||
        east > trn_heightfield_span(scene, 0) || south > trn_heightfield_span(scene, 1))
        return false;
    site own = site_at(scene, east, south);
    if (own.grassy < 0.1f || own.wet > 0.3f)
        return false;
    float lush = 0.6f * trn_value_noise(1, east / 1.9, south / 1.9) + 0.6f * trn_value_noise(2, east / 7, south / 7);
    float cover = trn_canopy_cover(&shading->foliage->canopy, east, south);
    // In the shade it grows in patches.
    float vigour = own.grassy - own.smooth + (0.25f + 0.6f * cover) * lush - TRN_SWARD_SHADING * cover * cover;
    double density = trn_smoothstep(0.15, 0.85, vigour) * shading->foliage->sward_share;
    if (density == 0 || trn_is_in_water(scene, east, south) || is_paved_over(shading, east, south))
        return false;
    float ground = trn_heightfield_ground(scene, east, south);
    double distance = trn_length(trn_length(right, down), ground - camera->eye[2]);
    double shown = trn_smoothstep(reach, 0.45 * reach, distance);
    if (shown == 0 || ground <= scene->sea)
        return false;
    // Far blades are seen from the side, where fewer hide as much.
    double kept = fmin(fmax(DENSE_WITHIN, camera->focal / DENSE_SCALE) / (distance + 1e-3), 1);
    float height = (float)(fmin(0.18 + 0.12 * density + 0.14 * lush, ceiling) * (0.3 + 0.7 * shown));
    *patch = (trn_prop){.at = {(float)east, (float)south, ground},
                        .height = height,
                        .radius = (float)(PATCH_SIDE / 2),
                        .length = (float)(0.8 * PATCH_SIDE) + 1.7f * height,
                        .cosine = 1,
                        .kind = TRN_GRASS,
                        .form = TRN_GRASS,
                        .model = TRN_SWARD,
                        .seed = (uint16_t)trn_hash_position(5, column, row),
                        .shed = (uint8_t)(255 * (1 - density * shown * kept))};
    // Lush grass is greener.
    for (int k = 0; k < 3; k++) {
        float root = own.roots[k] + trn_minf(1.3f * cover, 1) * (WOODLAND_ROOTS[k] - own.roots[k]);
        patch->colour |= (uint32_t)trn_minf(255 * root * (1 - (k == 1 ? 0.11f : 0.2f) * lush), 255) << 8 * k;
    }
    return true;
}

// `ceilings` has a height for each of the `places`, which are patches.
static void clear_around(const trn_prop *flower, trn_rect places, float *ceilings) {
    double column = flower->at[0] / PATCH_SIDE, row = flower->at[1] / PATCH_SIDE;
    trn_rect own = {(int64_t)floor(column), (int64_t)floor(row), 1, 1};
    own = trn_rect_overlap(trn_rect_grow(own, FLOWER_PATCHES), places);
    for (int64_t y = own.y; y < own.y + own.h; y++) {
        for (int64_t x = own.x; x < own.x + own.w; x++) {
            float distance = (float)(PATCH_SIDE * trn_length((double)x + 0.5 - column, (double)y + 0.5 - row));
            float *ceiling = &ceilings[(y - places.y) * places.w + x - places.x];
            *ceiling = trn_minf(*ceiling, BESIDE_FLOWER * flower->height + FROM_FLOWER * distance);
        }
    }
}

static trn_status keep_flowers_clear(trn_job *job, const trn_shading *shading, trn_rect places, float *ceilings) {
    const trn_props *props = shading->foliage->props;
    for (int64_t i = 0; i < places.w * places.h; i++)
        ceilings[i] = INFINITY;
    for (const trn_cluster *cluster = props->clusters; cluster < props->clusters + props->cluster_count; cluster++) {
        if (!trn_is_cluster_near(cluster, &shading->camera, shading->foliage->sward_reach))
            continue;
        TRN_TRY(trn_check_cancelled(job));
        for (int32_t i = cluster->first; i < cluster->first + cluster->count; i++)
            if (props->items[i].form == TRN_FLOWER)
                clear_around(&props->items[i], places, ceilings);
    }
    return TRN_OK;
}

trn_status trn_make_sward(trn_job *job, const trn_shading *shading, trn_props *patches) {
    const trn_camera *camera = &shading->camera;
    double reach = trn_clampd(camera->focal / LEAST_SCALE, LEAST_REACH, MOST_REACH);
    int64_t half = (int64_t)(reach / PATCH_SIDE) + 1, count = 0;
    int64_t column = (int64_t)floor(camera->eye[0] / PATCH_SIDE), row = (int64_t)floor(camera->eye[1] / PATCH_SIDE);
    trn_rect places = {column - half, row - half, 2 * half, 2 * half};
    trn_prop *items;
    float *ceilings;
    *patches = (trn_props){0};
    if (camera->eye[2] - trn_heightfield_ground(shading->scene, camera->eye[0], camera->eye[1]) > reach)
        return TRN_OK;
    shading->foliage->sward_reach = (float)reach;
    shading->foliage->sward_share = (float)(1 / (1 + BURIED_BY_SNOWFALL * shading->weather->snowfall));
    TRN_NEW(job, items, places.w * places.h);
    TRN_NEW(job, ceilings, places.w * places.h);
    TRN_TRY(keep_flowers_clear(job, shading, places, ceilings));
    for (int64_t i = 0; i < places.w * places.h; i++)
        count += grow_patch(shading, places.x + i % places.w, places.y + i / places.w, ceilings[i], &items[count]);
    trn_free(job, ceilings);
    return trn_cluster_props(job, items, count, patches);
}
