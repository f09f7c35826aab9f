// Explosions. At the moment that an explosive instance catches fire there is a fireball, and a building becomes its
// torn foot and shards, which fly as rigid bodies. All this runs on the fire's time.
#include "core/bulk.h"
#include "core/random.h"
#include "render/solids/movers.h"
#include "scene/motion/burst.h"

// Every so many of the shards trails flames, for so many seconds.
enum { BURNING_SHARD = 4, SHARD_FLAME_SECONDS = 9 };
static const float SINKING_METRES = 60;

typedef struct {
    trn_body body;
    trn_body_state reached;
    trn_shard shape;
} flying_shard;

typedef struct {
    trn_ground_probe ground; // about its foot
    const trn_heightfield *scene;
    int64_t first; // its own prop, after which come those of its shards
    trn_prop whole;
    trn_tank shape;
    flying_shard *shards; // NULL unless it is a building
    double seconds;       // at which it is shown
} tank;

struct trn_tanks {
    tank *items;
    int64_t count;
};

static bool may_explode(const trn_heightfield *scene, const trn_instance *instance) {
    return instance->material == TRN_EXPLOSIVE && instance->kind != TRN_TAKEN &&
           (instance->burned > 0 || instance->state >= TRN_SNAG || scene->has_untimed_scar);
}

trn_status trn_take_tanks(trn_job *job, const trn_renderer *renderer, trn_instance_list *list,
                          trn_instance_list *movers, trn_tanks **made) {
    int64_t count = 0;
    trn_tanks *tanks;
    for (int64_t i = 0; i < list->count; i++)
        count += may_explode(&renderer->scene, &list->items[i]);
    if (count == 0)
        return TRN_OK;
    TRN_NEW(job, tanks, 1);
    TRN_NEW(job, tanks->items, count);
    for (trn_instance *instance = list->items; instance < list->items + list->count; instance++) {
        TRN_TRY(trn_poll(job, instance - list->items));
        if (!may_explode(&renderer->scene, instance))
            continue;
        tank *own = &tanks->items[tanks->count++];
        own->first = movers->count;
        if (trn_is_building(instance->form))
            TRN_NEW(job, own->shards, TRN_TANK_SHARDS);
        for (int i = 0; i < (own->shards ? 1 + TRN_TANK_SHARDS : 1); i++) {
            trn_instance copy = *instance;
            TRN_TRY(trn_take_instance(job, &copy, movers));
        }
        instance->kind = TRN_TAKEN;
    }
    *made = tanks;
    return TRN_OK;
}

static float ground_height(const trn_ground_probe *probe, float east, float south) {
    const tank *own = (const tank *)probe;
    const float *foot = own->whole.at;
    float height = trn_heightfield_ground(own->scene, (double)foot[0] + east, (double)foot[1] + south);
    return height - foot[2] - (height <= own->scene->sea ? SINKING_METRES : 0);
}

void trn_fit_tanks(const trn_renderer *renderer, trn_tanks *tanks, trn_prop *props) {
    for (tank *own = tanks->items; own < tanks->items + tanks->count; own++) {
        const trn_prop *whole = &props[own->first];
        bool is_round = whole->form == TRN_CYLINDER || whole->form == TRN_SILO;
        own->ground.height = ground_height;
        own->scene = &renderer->scene;
        own->whole = *whole;
        own->shape = (trn_tank){{whole->radius, whole->length, whole->height}, is_round, whole->seed};
        for (int i = 0; own->shards && i < TRN_TANK_SHARDS; i++) {
            flying_shard *shard = &own->shards[i];
            trn_burst_tank(&own->shape, (float)trn_atan2(whole->sine, whole->cosine), i, &shard->shape, &shard->body);
            shard->reached = shard->body.start;
            props[own->first + 1 + i] = (trn_prop){.radius = shard->shape.half_width,
                                                   .length = shard->shape.bend,
                                                   .colour = (whole->colour & 0xffffff) | TRN_METAL << 24,
                                                   .kind = TRN_ROCK,
                                                   .form = TRN_SHARD,
                                                   .seed = shard->shape.seed};
        }
    }
}

static double seconds_since_blast(const tank *own, const trn_moment *now) {
    return own->whole.burned > 0 ? trn_seconds_since(now, own->whole.caught) : 0;
}

static void pose_tank(tank *own, double seconds, trn_prop *props) {
    bool has_burst = seconds > 0;
    own->seconds = seconds;
    props->form = has_burst ? TRN_TORN_TANK : own->whole.form;
    props->model = has_burst ? own->shape.is_round : own->whole.model;
    props->height = own->whole.height * (has_burst ? TRN_TORN_SHARE : 1);
    for (int i = 0; i < TRN_TANK_SHARDS; i++) {
        flying_shard *shard = &own->shards[i];
        trn_pose pose = trn_body_at(&shard->body, &own->ground, seconds, &shard->reached);
        vector middle = along(vector_of(own->whole.at), pose.at, 1);
        trn_set_prop_pose(&props[1 + i], along(middle, pose.axes[2], -shard->shape.half_height), trn_angles_of(&pose));
        props[1 + i].height = has_burst ? 2 * shard->shape.half_height : 0;
    }
}

static trn_status list_flames(trn_job *job, const tank *own, float seconds, const trn_prop *shards,
                              trn_flame_sources *sources) {
    const float *foot = own->whole.at;
    trn_flame_source ball = {{foot[0], foot[1], foot[2] + 0.7f * own->whole.height},
                             trn_fireball_radius(&own->shape),
                             .soot = 1,
                             .key = own->whole.seed,
                             .blast = seconds};
    TRN_TRY(trn_add_flame_source(job, sources, ball));
    for (int i = 0; own->shards && i < TRN_TANK_SHARDS && seconds < SHARD_FLAME_SECONDS; i += BURNING_SHARD) {
        float axes[3][3], life = 1 - seconds / SHARD_FLAME_SECONDS, radius = 0.5f * shards[i].radius;
        trn_prop_axes(&shards[i], axes);
        vector at = along(vector_of(shards[i].at), vector_of(axes[2]), shards[i].height / 2);
        trn_flame_source flame = {{at.x, at.y, at.z},
                                  radius,
                                  (0.6f + 2 * radius) * life,
                                  radius * radius * life * (float)trn_smoothstep(0, 4, seconds),
                                  1,
                                  trn_hash(own->whole.seed, (uint64_t)i),
                                  seconds};
        TRN_TRY(trn_add_flame_source(job, sources, flame));
    }
    return TRN_OK;
}

trn_status trn_move_tanks(trn_job *job, trn_tanks *tanks, trn_moment *now) {
    bool has_moved = false;
#pragma omp parallel for num_threads(job->threads) schedule(dynamic) reduction(| : has_moved)
    for (int64_t i = 0; i < tanks->count; i++) {
        tank *own = &tanks->items[i];
        double seconds = trn_clampd(seconds_since_blast(own, now), 0, TRN_BODY_SECONDS);
        if (!own->shards || seconds == own->seconds || trn_is_cancelled(job))
            continue;
        pose_tank(own, seconds, now->props + own->first);
        has_moved = true;
    }
    now->has_moved |= has_moved;
    for (const tank *own = tanks->items; own < tanks->items + tanks->count; own++) {
        double seconds = seconds_since_blast(own, now);
        if (seconds > 0 && seconds < TRN_BLAST_SECONDS)
            TRN_TRY(list_flames(job, own, (float)seconds, now->props + own->first + 1, now->sources));
    }
    return trn_check_cancelled(job);
}
