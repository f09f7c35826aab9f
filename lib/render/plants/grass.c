// Grass near the camera. Tufts stand at fixed places, and each sinks into the ground as the camera leaves it.
#include "core/random.h"
#include "render/props/props.h"

static const double SPACING = 0.42, REACH = 70, DENSE_WITHIN = 14;

static bool grow_tuft(const trn_heightfield *scene, const trn_camera *camera, int64_t column, int64_t row,
                      trn_prop *tuft) {
    uint64_t bits = trn_hash_position(5, column, row);
    double east = ((double)column + (double)(bits & 255) / 256) * SPACING,
           south = ((double)row + (double)(bits >> 8 & 255) / 256) * SPACING, in_view[3];
    double right = east - camera->eye[0], down = south - camera->eye[1], squared = right * right + down * down;
    // Each has a distance at which it is gone, so that they thin with the square of it.
    double farthest = fmin(DENSE_WITHIN / sqrt(trn_uniform(trn_hash(bits, 1)) + 1e-9), REACH);
    if (squared > farthest * farthest || east < 0 || south < 0 || east > trn_heightfield_span(scene, 0) ||
        south > trn_heightfield_span(scene, 1))
        return false;
    int64_t cell = trn_heightfield_cell(scene, east + ((double)(bits >> 16 & 255) / 255 - 0.5) * scene->cell_x,
                                        south + ((double)(bits >> 24 & 255) / 255 - 0.5) * scene->cell_y);
    float ground = trn_heightfield_ground(scene, east, south), patch = trn_value_noise(1, east / 2.3, south / 2.3),
          grassy = (float)(scene->kinds[cell] >> 8 * TRN_GRASSY & 255) / 255;
    trn_to_view_space(camera, (double[]){east, south, ground}, in_view);
    double distance = sqrt(in_view[0] * in_view[0] + in_view[1] * in_view[1] + in_view[2] * in_view[2]),
           shown = trn_smoothstep(farthest, 0.7 * farthest, distance);
    if (shown == 0 || grassy < 0.35f + 0.25f * patch || ground <= scene->sea || (scene->normals[cell] >> 20 & 15) ||
        (fabs(in_view[0]) - 1.5) * camera->focal > camera->centre_x * in_view[2])
        return false;
    uint32_t colour = 0;
    for (int k = 0; k < 3; k++)
        colour |= (uint32_t)trn_minf(
                      (float)(scene->colours[cell] >> 8 * k & 255) * (1.04f - (k == 0 ? 0.14f : 0.07f) * patch), 255)
                  << 8 * k;
    bool burns = scene->scars && scene->scars[cell] > 0.15f;
    float radius = 0.45f * (float)fmax(distance / DENSE_WITHIN, 1);
    *tuft = (trn_prop){{(float)east, (float)south, ground},
                       (0.27f + 0.15f * patch) * (float)shown,
                       radius,
                       radius,
                       (float)trn_sin((double)(bits >> 32 & 511)),
                       (float)trn_cos((double)(bits >> 32 & 511)),
                       0,
                       0,
                       burns ? scene->arrivals[cell] : 0,
                       burns ? 0.8f : 0,
                       colour,
                       TRN_GRASS,
                       TRN_GRASS,
                       .model = trn_grass_model((uint32_t)(bits >> 48)),
                       .seed = (uint16_t)(bits >> 41)};
    return true;
}

trn_status trn_make_grass_tufts(trn_job *job, const trn_heightfield *scene, const trn_camera *camera,
                                trn_props *props) {
    int64_t reach = (int64_t)(REACH / SPACING), count = 0, column = (int64_t)floor(camera->eye[0] / SPACING),
            row = (int64_t)floor(camera->eye[1] / SPACING);
    trn_prop *tufts;
    *props = (trn_props){0};
    if (camera->eye[2] - trn_heightfield_ground(scene, camera->eye[0], camera->eye[1]) > REACH)
        return TRN_OK;
    TRN_NEW(job, tufts, 4 * reach * reach);
    for (int64_t y = row - reach; y < row + reach; y++)
        for (int64_t x = column - reach; x < column + reach; x++)
            count += grow_tuft(scene, camera, x, y, &tufts[count]);
    return trn_cluster_props(job, tufts, count, props);
}
