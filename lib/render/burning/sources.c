// The flames on props. Whatever burns on a prop now is gathered in a grid of clumps, which is the coarser the farther
// it is from the camera, and each clump is one source. Power is in square metres of burning ground.
#include "core/bulk.h"
#include "core/random.h"
#include "render/burning/burning.h"
#include "render/burning/state.h"
#include "scene/models/vector.h"

#include <string.h>

enum { MOST_ACROSS = 6, CLUMPS = MOST_ACROSS * MOST_ACROSS * MOST_ACROSS };

// The power of a crown all in flames for each square metre under it, and of a square metre of flaming wood.
static const float CROWN_POWER = 4, WOOD_POWER = 0.8f;
// The share of a plant's burning time for which the leaves on a segment flame, and the power of wood that smoulders.
static const float LEAVES_FLAME = 0.17f, SMOULDERING = 0.04f;

// Sums that are weighted by power.
typedef struct {
    float power, flaming, soot;
    vector place;
    float level_squares, upright_squares;
} clump;

typedef struct {
    trn_face_sink sink;
    const trn_prop *prop;
    trn_burn_stage stage;
    trn_burn_sphere sphere;
    trn_job *job;
    trn_flame_sources *list;
    trn_status status;
    float strength; // what rain has left of its fire
    int across;     // clumps along each axis
    clump clumps[CLUMPS];
} gathering;

// Rises quickly from 0 at an age of 0, and dies away until 1.
static float flare(float age) {
    return (float)(trn_smoothstep(0, 0.15, age) * trn_smoothstep(1, 0.35, age));
}

static bool is_near(const gathering *all) {
    return all->across > 2;
}

static int slice_of(const gathering *all, float share) {
    return (int)trn_clampd(share * (float)all->across, 0, all->across - 1);
}

// `place` is in metres along the prop's own axes.
static void gather(gathering *all, vector place, float flaming, float smouldering, float soot) {
    const trn_prop *prop = all->prop;
    int column = slice_of(all, 0.5f + 0.5f * place.x / prop->radius);
    int row = slice_of(all, 0.5f + 0.5f * place.y / prop->length);
    clump *own = &all->clumps[(slice_of(all, place.z / prop->height) * all->across + row) * all->across + column];
    float power = flaming + smouldering;
    own->power += power;
    own->flaming += flaming;
    own->soot += power * soot;
    own->place = along(own->place, place, power);
    own->level_squares += power * (place.x * place.x + place.y * place.y);
    own->upright_squares += power * place.z * place.z;
}

static void gather_segments(gathering *all, const trn_model *model, const trn_burning_model *tables) {
    const trn_prop *prop = all->prop;
    const float *catches = tables->catches[prop->entry];
    float wider = prop->radius / model->radius, taller = prop->height / model->height;
    float crown = model->leaf_count ? CROWN_POWER * (float)TRN_PI * prop->radius * prop->radius : 0;
    float dying = (float)trn_smoothstep(1, 0.45, all->stage.progress);
    // From afar a sample of the thinner segments stands for all.
    int sampled = is_near(all) ? 1 : 7;
    for (int i = 0, step = 1; i < model->limb_count; i += step) {
        const trn_limb *limb = &model->limbs[i];
        float age = all->stage.progress - catches[i];
        step = i < 16 ? 1 : sampled;
        if (age <= 0)
            continue;
        float burnt = age / trn_segment_share(model, limb);
        float length = length_of(minus(vector_of(limb->to), vector_of(limb->from)));
        float surface = (float)TRN_PI * (limb->radii[0] + limb->radii[1]) * length * wider * taller;
        float wood = (float)step * WOOD_POWER * surface * (float)trn_smoothstep(1, 0.4, burnt) * trn_minf(20 * age, 1);
        float leaves = (float)step * crown * tables->graph.foliage[i] * flare(age / LEAVES_FLAME);
        const float *middle = tables->graph.middles[i];
        gather(all, (vector){middle[0] * wider, middle[1] * wider, middle[2] * taller}, leaves + dying * wood,
               SMOULDERING * wood, leaves > wood ? 0.55f : 0.25f);
    }
}

// A plant without segments burns from the bottom up.
static void gather_foliage(gathering *all) {
    const trn_prop *prop = all->prop;
    float area = (float)TRN_PI * prop->radius * prop->radius;
    for (int i = 0; i < 4; i++) {
        float height = 0.2f * (float)(i + 1), age = all->stage.progress - trn_catch_by_height(height);
        gather(all, (vector){0.5f * prop->radius * (float)(i % 2 * 2 - 1), 0, height * prop->height},
               0.25f * area * flare(age / (3 * LEAVES_FLAME)), 0, 0.3f);
    }
}

static vector in_scene(const trn_prop *prop, vector place) {
    float axes[3][3];
    trn_prop_axes(prop, axes);
    vector level = along(along(vector_of(prop->at), vector_of(axes[0]), place.x), vector_of(axes[1]), place.y);
    return along(level, vector_of(axes[2]), place.z);
}

// Flames come out of most windows, of each in its own time and strength.
static void list_window(gathering *all, const trn_face *face, vector middle, vector outward, float area) {
    float foot = trn_minf(face->corners[0][2], trn_minf(face->corners[1][2], face->corners[2][2]));
    uint64_t room =
        trn_hash_position(all->prop->seed, (int64_t)floorf(0.3f * (middle.x + middle.y)), (int64_t)floorf(foot));
    float fuel = (float)trn_uniform(room) * 1.3f - 0.3f;
    float age = trn_age_at(&all->sphere, all->stage.progress, face->corners[0]);
    float heat = all->strength * fuel * flare(age / TRN_COOLING_AGE - 0.08f);
    if (fuel <= 0 || heat <= 0 || area < 0.2f || all->status != TRN_OK)
        return;
    vector at = in_scene(all->prop, along((vector){middle.x, middle.y, foot + 0.3f}, outward, 0.3f));
    trn_flame_source source = {{at.x, at.y, at.z},
                               0.45f * sqrtf(trn_minf(area, 3)),
                               3.6f * sqrtf(heat),
                               3 * area * heat,
                               0.9f,
                               trn_hash_real(room, middle.x + 3 * middle.y)};
    all->status = trn_add_flame_source(all->job, all->list, source);
}

// From afar, where windows are not told apart, walls that do not burn flame with what they hold.
static void gather_place(gathering *all, vector place, float area, int material) {
    const trn_burning_traits *traits = &trn_traits_in_fire[material];
    float age = trn_age_at(&all->sphere, all->stage.progress, (float[]){place.x, place.y, place.z});
    bool burns = traits->flames_for > 0;
    if (age <= 0 || (!burns && (is_near(all) || all->prop->kind != TRN_BUILDING || traits->glows > 0)))
        return;
    float life = age / (burns ? traits->flames_for : TRN_COOLING_AGE);
    float power = area * (burns ? WOOD_POWER : 0.15f);
    if (traits->melts > 0)
        place.z *= 1 - 0.9f * (float)trn_smoothstep(0, 0.4, age);
    gather(all, place, power * flare(life), SMOULDERING * power * flare(life / 3), burns ? traits->sooty_smoke : 0.85f);
}

// Takes places evenly from a face, by the R2 sequence.
static void gather_face(trn_face_sink *sink, const trn_face *face) {
    gathering *all = (gathering *)sink;
    vector first = vector_of(face->corners[0]);
    vector sides[2] = {minus(vector_of(face->corners[1]), first), minus(vector_of(face->corners[2]), first)};
    float area = length_of(cross(sides[0], sides[1])) / 2, spacing = all->sphere.span / (float)(3 * all->across + 3);
    if ((face->details & TRN_FACE_MATERIAL) == TRN_GLASS && is_near(all)) {
        vector middle = along(along(first, sides[0], 1.0f / 3), sides[1], 1.0f / 3);
        list_window(all, face, middle, unit(cross(sides[0], sides[1])), area);
        return;
    }
    int count = (int)trn_clampd(area / (spacing * spacing), 1, 256);
    for (int i = 0; i < count; i++) {
        float u = fmodf(0.33f + 0.7548777f * (float)i, 1), v = fmodf(0.33f + 0.5698403f * (float)i, 1);
        bool is_outside = u + v > 1;
        vector place = along(along(first, sides[0], is_outside ? 1 - u : u), sides[1], is_outside ? 1 - v : v);
        gather_place(all, place, area / (float)count, (int)(face->details & TRN_FACE_MATERIAL));
    }
}

// The flame's length goes with the power of 0.4 of its heat, as that of a pool fire does. Flames that stand close
// together draw each other up.
static trn_flame_source source_of(const gathering *all, const clump *own, float total) {
    vector middle = scaled(own->place, 1 / own->power);
    float wide = sqrtf(trn_maxf(own->level_squares / own->power - middle.x * middle.x - middle.y * middle.y, 0));
    float tall = sqrtf(trn_maxf(own->upright_squares / own->power - middle.z * middle.z, 0));
    float heat = all->strength * sqrtf(own->flaming * sqrtf(own->flaming * total));
    float length = heat > 1e-6f ? 1.25f * (float)trn_pow(heat, 0.4) : 0;
    vector at = in_scene(all->prop, middle);
    return (trn_flame_source){.at = {at.x, at.y, at.z - tall},
                              .radius = 1.3f * wide + 0.12f * length + 0.05f,
                              .height = length + trn_minf(2 * tall, length),
                              .power = all->strength * own->power,
                              .soot = own->soot / own->power};
}

static trn_status list_clumps(const gathering *all) {
    int count = all->across * all->across * all->across;
    uint64_t key = trn_hash_real(all->prop->seed, all->prop->caught);
    float total = 0;
    for (int i = 0; i < count; i++)
        total += all->clumps[i].flaming;
    for (int i = 0; i < count; i++) {
        if (!(all->clumps[i].power > 1e-5f))
            continue;
        trn_flame_source source = source_of(all, &all->clumps[i], total);
        source.key = trn_hash(key, (uint64_t)i);
        TRN_TRY(trn_add_flame_source(all->job, all->list, source));
    }
    return TRN_OK;
}

// A clump takes up about a twenty-fifth of the picture's width.
static int clumps_across(const trn_camera *camera, const trn_prop *prop) {
    float size = trn_maxf(prop->height, 2 * trn_maxf(prop->radius, prop->length));
    float distance = camera->parallel ? 1 : length_of(minus(vector_of(prop->at), vector_of(camera->eye)));
    float share = size * camera->focal / ((distance + 1e-3f) * (float)camera->width);
    return (int)trn_clampd(1 + 25 * share, 1, MOST_ACROSS);
}

static void gather_prop(const trn_prop_view *view, gathering *all) {
    // Samples to a metre for the faces of solids: enough for windows, and for no more than walls.
    const float fine = 30, coarse = 0.3f;
    const trn_prop *prop = all->prop;
    all->across = clumps_across(&view->camera, prop);
    memset(all->clumps, 0, (size_t)(all->across * all->across * all->across) * sizeof *all->clumps);
    if (!trn_has_model(prop->form)) {
        all->sphere = trn_sphere_of(prop);
        all->sink = (trn_face_sink){gather_face, is_near(all) ? fine : coarse};
        trn_prop unburnt = *prop;
        unburnt.burned = 0;
        trn_shape_solid(view, &unburnt, &all->sink);
        return;
    }
    const trn_burning_model *tables = view->burning->models[prop->model];
    if (tables && tables->catches[prop->entry])
        gather_segments(all, view->prop_meshes->plants.items[prop->model], tables);
    else
        gather_foliage(all);
}

trn_status trn_list_prop_flames(trn_job *job, const trn_props *props, const trn_prop_view *view,
                                trn_flame_sources *list) {
    // Burning times after which nothing smokes.
    const float last_smoke = 3;
    gathering all = {.job = job, .list = list};
    for (int64_t i = 0; view->burning && view->fire_time < TRN_NEVER && i < props->count; i++) {
        const trn_prop *prop = all.prop = &props->items[i];
        TRN_TRY(trn_poll(job, i));
        if (prop->burned == 0 || prop->height == 0 || view->fire_time <= prop->caught ||
            view->fire_time > prop->caught + last_smoke * prop->burned + 1)
            continue;
        all.stage = trn_stage_of(view->burning, view->fire_time, prop);
        all.strength = all.stage.warmth * view->burning->vigour *
                       (float)trn_smoothstep(last_smoke, last_smoke / 2, all.stage.progress);
        if (all.strength < 1e-3f)
            continue;
        gather_prop(view, &all);
        TRN_TRY(all.status);
        TRN_TRY(list_clumps(&all));
        TRN_TRY(trn_check_cancelled(job));
    }
    return TRN_OK;
}
