// Tears a tank into plates of its wall and its roof and into scraps, and throws each outward and up from where it was.
// The speeds are chosen so that the plates land within some ten times the tank's size. Metres, seconds and radians.
#include "scene/motion/burst.h"

#include "core/random.h"

enum { AROUND = 9, TIERS = 2, WALL_PLATES = AROUND * TIERS, ROOF_PLATES = 6 };

// The radius of a ball of about its volume.
static float size_of(const trn_tank *tank) {
    return (float)trn_pow(0.75 * tank->size.x * tank->size.y * tank->size.z, 1.0 / 3);
}

float trn_fireball_radius(const trn_tank *tank) {
    return 2.7f * size_of(tank);
}

// A shard's own ahead is the way that it faced.
static trn_pose cut_shard(const trn_tank *tank, float yaw, int which, uint64_t *chance, trn_shard *shard) {
    float radius = (tank->size.x + tank->size.y) / 2, tier = tank->size.z * (1 - TRN_TORN_SHARE / 2) / TIERS;
    float turns = trn_next_between(chance, 0, 1), height = tank->size.z, inward = 1, tilt = 0;
    *shard = (trn_shard){.seed = (uint16_t)(*chance >> 20)};
    if (which < WALL_PLATES) {
        int level = which / AROUND;
        turns = ((float)(which % AROUND) + 0.5f * (float)level + 0.3f * turns) / AROUND;
        height -= tier * ((float)level + 0.5f);
        shard->half_width = radius * trn_next_between(chance, 0.3f, 0.5f);
        shard->half_height = trn_minf(tier * trn_next_between(chance, 0.45f, 0.65f), 2.5f * shard->half_width);
    } else if (which < WALL_PLATES + ROOF_PLATES) {
        turns = ((float)which + 0.4f * turns) / ROOF_PLATES;
        inward = 0.55f;
        tilt = -85;
        shard->half_width = radius * trn_next_between(chance, 0.3f, 0.45f);
        shard->half_height = radius * trn_next_between(chance, 0.35f, 0.55f);
    } else {
        height *= trn_next_between(chance, TRN_TORN_SHARE, 1);
        shard->half_width = radius * trn_next_between(chance, 0.05f, 0.16f);
        shard->half_height = shard->half_width * trn_next_between(chance, 0.6f, 2);
    }
    shard->bend = shard->half_width * trn_next_between(chance, 0.2f, 0.55f);
    trn_pose whole = trn_pose_of(UP, (trn_angles){yaw});
    vector out = trn_turn_from(&whole, trn_tank_wall(tank, turns));
    return trn_pose_of(along(scaled(out, inward), UP, height), (trn_angles){(float)trn_atan2(out.x, -out.y), tilt});
}

void trn_burst_tank(const trn_tank *tank, float yaw, int which, trn_shard *shard, trn_body *body) {
    uint64_t chance = trn_hash(trn_key(tank->seed, "burst"), (uint64_t)which);
    trn_pose pose = cut_shard(tank, yaw, which, &chance, shard);
    float wide = shard->half_width * shard->half_width, tall = shard->half_height * shard->half_height;
    *body = (trn_body){.inertia = {(tall + 0.2f * wide) / 4, (wide + tall) / 4, (wide + 0.2f * tall) / 4},
                       .drag = 0.01f,
                       .restitution = 0.35f,
                       .friction = 0.8f};
    _Static_assert(TRN_SHARD_CORNERS < (int)TRN_MOST_BODY_POINTS, "a body has a shard's corners and its middle");
    for (int corner = 0; corner < TRN_SHARD_CORNERS; corner++)
        body->points[body->point_count++] = trn_shard_point(shard, corner, 1);
    body->points[body->point_count++] = trn_shard_point(shard, 0, 0);
    vector heading = along(pose.axes[1], UP, trn_next_between(&chance, 0.15f, 1.5f));
    heading = unit(along(heading, compass(trn_next_between(&chance, 0, 360), 0), 0.3f));
    float swiftness = trn_next_between(&chance, 0.45f, 1.25f) * (which < WALL_PLATES + ROOF_PLATES ? 1 : 1.35f);
    float speed = swiftness * sqrtf(10 * TRN_GRAVITY * size_of(tank));
    float fastest_spin = trn_minf(0.3f * speed / sqrtf(wide + tall), 14);
    vector momentum;
    momentum.x = body->inertia.x * trn_next_between(&chance, -fastest_spin, fastest_spin);
    momentum.y = body->inertia.y * trn_next_between(&chance, -fastest_spin, fastest_spin) / 2;
    momentum.z = body->inertia.z * trn_next_between(&chance, -fastest_spin, fastest_spin);
    body->start = (trn_body_state){pose, scaled(heading, speed), trn_turn_from(&pose, momentum)};
}
