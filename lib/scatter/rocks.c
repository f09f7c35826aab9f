// Rockfall. Boulders start on cliffs, more often the steeper these are, or around a blast, with radii from a truncated
// power law. spheres.c moves them until they rest. Units are metres and seconds.
#include "scatter/rocks.h"

#include "core/bulk.h"
#include "core/machine.h"
#include "core/random.h"
#include "scene/models/boulder.h"
#include "scene/motion/pose.h"

#include <inttypes.h>
#include <stddef.h>

#define AT(field) offsetof(trn_boulder_params, field)
const trn_param trn_boulder_param_table[] = {
    {"radius", TRN_REALS, AT(radius), "0.6,3", "m",
     "the radii of the smallest and the largest boulders; most are small", 0.01, 100, "LO,HI"},
    {"restitution", TRN_REAL, AT(physics.restitution), "0.3", NULL,
     "how bouncy boulders are; 0.5 rebounds at half the speed of impact", 0, 1},
    {"friction", TRN_REAL, AT(physics.friction), "0.8", NULL,
     "the coefficient of sliding friction; larger makes boulders roll instead of slide", 0, 10},
    {"rolling", TRN_REAL, AT(physics.rolling), "0.6", NULL,
     "rolling resistance, as the gradient below which a boulder slows down; larger stops boulders sooner", 0, 10},
    {"drag", TRN_REAL, AT(physics.drag), "0.0003", NULL,
     "air drag, as the deceleration in m/s2 of a boulder of 1 m radius at 1 m/s; larger slows fast, small boulders "
     "most",
     0, 1},
    {"gravity", TRN_REAL, AT(physics.gravity), "9.81", "m/s2", "the acceleration of gravity", 0, 100},
    {"shatter", TRN_REAL, AT(physics.shatter), "auto", "m/s",
     "the impact speed that breaks a boulder into four; auto is 15, or none when a count is given", 0.1, 1e4,
     .flags = TRN_MAY_BE_AUTO | TRN_MAY_BE_NONE},
    {"fall.step", TRN_REAL, AT(physics.step), "0.02", "s",
     "the time step of the simulation; smaller is more exact and slower", 1e-5, 1},
    {"fall.duration", TRN_REAL, AT(duration), "120", "s",
     "the longest time that is simulated; it ends sooner once all boulders rest", 0, 1e5},
    {"blast", TRN_POINT, AT(blast), "", NULL,
     "the centre of an explosion that throws the boulders; without it they fall from cliffs"},
    {"blast.radius", TRN_REAL, AT(blast_radius), "100", "m",
     "the radius around the blast from which boulders are thrown", 0.1, 1e5},
    {"blast.speed", TRN_REAL, AT(blast_speed), "30", "m/s", "how fast boulders at the centre of the blast are thrown",
     0, 500},
    {"out.paths", TRN_PATH, AT(paths), "", NULL,
     "a CSV file to write with the positions of moving boulders over time, for animation", .flags = TRN_UNRECORDED},
    {"paths.interval", TRN_REAL, AT(interval), "0.1", "s", "the time between two positions in out.paths", 1e-5, 1e5,
     .flags = TRN_UNRECORDED},
    {0},
};

// Boulders come from a grid of this many patches at most, each as likely as it is steep.
enum { PATCHES = 768 };

typedef struct {
    double west, north, width, depth;
    double *totals; // running sums of the patches' weights
    double cliff_area;
} source_area;

static trn_status find_source_area(trn_job *job, const trn_site *site, const trn_boulder_params *params,
                                   source_area *found) {
    const trn_header *header = &site->header;
    *found = (source_area){0, 0, (double)header->width * header->place.cell_x,
                           (double)header->height * header->place.cell_y, .cliff_area = 0};
    if (params->blast.given) {
        double column, row;
        TRN_TRY(trn_point_locate(job, &params->blast, &header->place, trn_bounds(header), &column, &row));
        *found = (source_area){column * header->place.cell_x - params->blast_radius,
                               row * header->place.cell_y - params->blast_radius, 2 * params->blast_radius,
                               2 * params->blast_radius, .cliff_area = 0};
    }
    TRN_NEW(job, found->totals, PATCHES * PATCHES);
    double total = 0, cliff = trn_tan(trn_clampd(header->biome.rock_slope, 1, 89));
    for (int row = 0; row < PATCHES; row++) {
        TRN_TRY(trn_check_cancelled(job));
        for (int column = 0; column < PATCHES; column++) {
            double u = (column + 0.5) / PATCHES, v = (row + 0.5) / PATCHES, east = found->west + u * found->width,
                   south = found->north + v * found->depth;
            trn_ground_sample ground = trn_sample_ground(site, east, south);
            double steep = (ground.east * ground.east + ground.south * ground.south) / (cliff * cliff);
            // Ground below the angle of bare rock sheds little, and counts only where there are no cliffs.
            double weight = steep >= 1 ? fmin(steep, 9) : 1e-9 * (steep * steep * steep + 1e-6);
            if (params->blast.given)
                weight = (u - 0.5) * (u - 0.5) + (v - 0.5) * (v - 0.5) < 0.25;
            weight = trn_is_dry(site, east, south) && !isnan(steep) ? weight * trn_site_mask(site, east, south) : 0;
            // A zone with fewer boulders thins them where they come to rest.
            double planned = weight > 0 ? trn_site_use(site, TRN_USE_ROCKS, 0, east, south) : 0;
            planned = planned > 0 ? fmax(planned, 1) : 0;
            found->cliff_area += planned * fmin(weight, 1) * found->width * found->depth / (PATCHES * PATCHES);
            found->totals[row * PATCHES + column] = total += planned * weight;
        }
    }
    if (total == 0)
        return trn_fail(job, "there is no dry ground%s for boulders to come from%s",
                        site->plan ? " that the plan allows" : "", params->blast.given ? " around the blast" : "");
    if (found->cliff_area < 1)
        trn_note(job, TRN_WARNING,
                 "there are no cliffs steeper than rock_slope, so boulders start from the steepest ground");
    return TRN_OK;
}

static trn_sphere release_boulder(const trn_site *site, const trn_boulder_params *params, const source_area *from,
                                  uint64_t key) {
    double chances[4];
    for (int k = 0; k < 4; k++)
        chances[k] = trn_uniform(trn_hash(key, (uint64_t)k));
    int patch = 0;
    for (int step = 1 << 20; step > 0; step /= 2)
        if (patch + step < PATCHES * PATCHES &&
            from->totals[patch + step - 1] <= chances[0] * from->totals[PATCHES * PATCHES - 1])
            patch += step;
    int row = patch / PATCHES;
    double u = (patch % PATCHES + chances[1]) / PATCHES, v = (row + chances[2]) / PATCHES,
           low = params->radius.values[0], high = params->radius.values[1];
    // Their number falls with the square of their size.
    trn_sphere sphere = {{from->west + u * from->width, from->north + v * from->depth},
                         .radius = 1 / sqrt((1 - chances[3]) / (low * low) + chances[3] / (high * high))};
    trn_ground_sample ground = trn_sample_ground(site, sphere.at[0], sphere.at[1]);
    sphere.at[2] =
        trn_or(ground.height + sphere.radius * sqrt(1.0 + ground.east * ground.east + ground.south * ground.south), 0);
    sphere.id = trn_instance_id(sphere.at[0], sphere.at[1]);
    double distance = sqrt((u - 0.5) * (u - 0.5) + (v - 0.5) * (v - 0.5)) + 1e-9,
           speed = params->blast.given ? params->blast_speed * fmax(1 - 2 * distance, 0) : 0;
    sphere.speed[0] = 0.7 * speed * (u - 0.5) / distance;
    sphere.speed[1] = 0.7 * speed * (v - 0.5) / distance;
    sphere.speed[2] = 0.7 * speed;
    return sphere;
}

static trn_status simulate_fall(trn_job *job, trn_rockfall *fall, const trn_boulder_params *params,
                                trn_fall_observer *paths) {
    int64_t steps = (int64_t)ceil(params->duration / fall->physics.step - 1e-9),
            every = trn_max(llround(params->interval / fall->physics.step), 1), done = 0;
    double began = trn_seconds();
    for (fall->awake = fall->count; done < steps && fall->awake > 0; done++) {
        if (paths && done % every == 0)
            TRN_TRY(paths->observe(job, paths, fall, (double)done * fall->physics.step, done == 0));
        trn_rockfall_step(fall);
        TRN_TRY(
            trn_progress(job, "falling", fmax((double)done / (double)steps, 1 - (double)fall->awake / fall->count)));
    }
    trn_note(job, TRN_DETAIL,
             "rocks: %" PRId32 " spheres, %" PRId32 " still moving after %.1f s, which took %.3f seconds", fall->count,
             fall->awake, (double)done * fall->physics.step, trn_seconds() - began);
    return paths ? paths->observe(job, paths, fall, (double)done * fall->physics.step, true) : TRN_OK;
}

// A ball becomes a flatter boulder, which lies with the slope, but not exactly.
static trn_instance bed_boulder(const trn_site *site, const trn_sphere *sphere) {
    const float most_lean = 0.2f, share_of_pile = 0.4f;
    trn_instance boulder = {.species = trn_pack_name("boulder"),
                            .kind = TRN_ROCK,
                            .form = TRN_ROCK,
                            .state = sphere->fragment ? TRN_BROKEN : TRN_INTACT};
    trn_size_boulder(sphere->id, (float)sphere->radius, &boulder);
    trn_set_on_ground(site, sphere->at[0], sphere->at[1], &boulder);
    trn_ground_sample ground = trn_sample_ground(site, sphere->at[0], sphere->at[1]);
    vector normal = unit((vector){-ground.east, -ground.south, 1});
    float lean = most_lean * (float)trn_uniform(trn_key(sphere->id, "lean"));
    trn_pose pose = {.axes[2] = along(normal, compass((float)(sphere->id % 360), 0), lean)};
    trn_angles angles = isnan(normal.z) ? (trn_angles){0} : trn_angles_of(&pose);
    boulder.yaw = (float)fmod(angles.yaw + 360, 360);
    boulder.tilt = angles.tilt;
    double clearance = fmax(sphere->at[2] - boulder.z - sphere->radius / normal.z, 0);
    boulder.lift = (float)clearance * (sphere->asleep ? share_of_pile : 1);
    boulder.z += boulder.lift;
    boulder.id = sphere->id;
    return boulder;
}

trn_status trn_drop_rocks(trn_job *job, trn_site *site, const trn_boulder_params *params, int64_t count,
                          trn_fall_observer *paths) {
    if (params->radius.count != 2 || params->radius.values[0] > params->radius.values[1])
        return trn_misuse(job, "radius: give the smallest and then the largest");
    if (count > 10000000)
        return trn_misuse(job, "at most ten million boulders can fall at once; ask for fewer");
    source_area from;
    trn_rockfall fall;
    trn_physics physics = params->physics;
    physics.shatter = fabs(trn_or(physics.shatter, count == TRN_AUTO ? 15 : INFINITY));
    physics.least_radius = params->radius.values[0];
    TRN_TRY(find_source_area(job, site, params, &from));
    count = count == TRN_AUTO ? (int64_t)trn_clampd(from.cliff_area / (params->blast.given ? 50 : 1000), 100, 10000)
                              : count;
    TRN_TRY(trn_rockfall_new(job, site, &physics, (int32_t)(isinf(physics.shatter) ? count : 4 * count), &fall));
    for (; fall.count < count; fall.count++) {
        TRN_TRY(trn_poll(job, fall.count));
        fall.spheres[fall.count] =
            release_boulder(site, params, &from, trn_hash(trn_key(site->seed, "rocks"), (uint64_t)fall.count));
    }
    TRN_TRY(simulate_fall(job, &fall, params, paths));
    trn_instance_list list = {0};
    TRN_TRY(trn_instance_list_grow(job, &list, fall.count));
    for (const trn_sphere *sphere = fall.spheres; sphere < fall.spheres + fall.count; sphere++) {
        TRN_TRY(trn_poll(job, sphere - fall.spheres));
        trn_instance *instance = &list.items[list.count];
        *instance = bed_boulder(site, sphere);
        list.count += !isnan(instance->z) && trn_site_mask(site, sphere->at[0], sphere->at[1]) > 0 &&
                      trn_uniform(trn_key(sphere->id, "zone")) <
                          trn_site_use(site, TRN_USE_ROCKS, instance->radius, sphere->at[0], sphere->at[1]);
    }
    return trn_add_instances(job, &list, &site->header);
}
