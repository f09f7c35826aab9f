// The flames of a solid, from the parts of its faces that lie between the sphere of fire and the cooling sphere, and
// from its windows. Power is in square metres of burning ground.
#include "core/random.h"
#include "render/burning/flame_grid.h"
#include "render/solids/faces.h"

// For each square metre: of what flames, of a wall with fire behind it, and of what smoulders.
static const float FLAMING_POWER = 0.7f, CONTENTS_POWER = 0.15f, SMOULDERING_SHARE = 0.04f;

typedef struct {
    trn_face_sink sink;
    trn_flame_grid *grid;
    trn_burn_sphere sphere;
    trn_status status;
} gathering;

static float age_at(const gathering *all, vector place) {
    return trn_age_at(&all->sphere, all->grid->stage.progress, (float[]){place.x, place.y, place.z});
}

// Flames come out of most windows, of each with a strength of its own.
static trn_status list_window(const gathering *all, const trn_face *face, vector middle, vector outward, float area) {
    const trn_flame_grid *grid = all->grid;
    float sill = trn_minf(face->corners[0][2], trn_minf(face->corners[1][2], face->corners[2][2]));
    uint64_t room =
        trn_hash_position(grid->prop->seed, (int64_t)floorf(0.3f * (middle.x + middle.y)), (int64_t)floorf(sill));
    float fuel = 1.4f * (float)trn_uniform(room) - 0.4f;
    float heat = grid->strength * fuel * trn_flare(age_at(all, middle) / TRN_COOLING_AGE - 0.08f);
    if (heat <= 0 || area < 0.2f)
        return TRN_OK;
    vector at = trn_from_prop_axes(grid->prop, along((vector){middle.x, middle.y, sill + 0.4f}, outward, 0.3f));
    return trn_add_flame_source(grid->job, grid->list,
                                (trn_flame_source){.at = {at.x, at.y, at.z},
                                                   .radius = 0.45f * sqrtf(trn_minf(area, 3)),
                                                   .height = 3.6f * sqrtf(heat),
                                                   .power = 3 * area * heat,
                                                   .soot = 0.9f,
                                                   .seconds = 60 * grid->stage.minutes * grid->stage.progress,
                                                   .key = trn_hash_real(room, middle.x + 3 * middle.y)});
}

// From afar, where windows are not told apart, walls that do not burn flame with what they hold.
static void gather_place(const gathering *all, vector place, float area, const trn_burning_traits *traits) {
    trn_flame_grid *grid = all->grid;
    float age = age_at(all, place);
    bool burns = traits->flames_for > 0;
    bool holds_fire = !trn_burns_near_by(grid) && grid->prop->kind == TRN_BUILDING && traits->glows == 0;
    if (age <= 0 || !(burns || holds_fire))
        return;
    float life = age / (burns ? traits->flames_for : TRN_COOLING_AGE);
    float power = area * (burns ? FLAMING_POWER : CONTENTS_POWER);
    // The flames go down with what melts or falls in.
    if (traits->melts > 0)
        place.z *= 1 - 0.9f * (float)trn_smoothstep(0, 0.4, age);
    else if (traits->last_hole > 0)
        place.z *= 1 - 0.5f * (float)trn_smoothstep(traits->first_hole, traits->last_hole, age);
    trn_gather_fire(grid, place, power * trn_flare(life), SMOULDERING_SHARE * power * trn_flare(life / 3),
                    burns ? traits->sooty_smoke : 0.85f);
}

// Takes places evenly from a face, by the R2 sequence.
static void gather_face(trn_face_sink *sink, const trn_face *face) {
    gathering *all = (gathering *)sink;
    int material = (int)(face->details & TRN_FACE_MATERIAL);
    vector first = vector_of(face->corners[0]);
    vector sides[2] = {minus(vector_of(face->corners[1]), first), minus(vector_of(face->corners[2]), first)};
    vector outward = cross(sides[0], sides[1]);
    float area = length_of(outward) / 2, spacing = all->sphere.span / (float)(3 * all->grid->across + 3);
    if (material == TRN_GLASS && trn_burns_near_by(all->grid)) {
        vector middle = along(along(first, sides[0], 1.0f / 3), sides[1], 1.0f / 3);
        all->status = all->status == TRN_OK ? list_window(all, face, middle, unit(outward), area) : all->status;
        return;
    }
    int count = (int)trn_clampd(area / (spacing * spacing), 1, 256);
    for (int i = 0; i < count; i++) {
        float u = fmodf(0.33f + 0.7548777f * (float)i, 1), v = fmodf(0.33f + 0.5698403f * (float)i, 1);
        bool is_outside = u + v > 1;
        vector place = along(along(first, sides[0], is_outside ? 1 - u : u), sides[1], is_outside ? 1 - v : v);
        gather_place(all, place, area / (float)count, &trn_traits_in_fire[material]);
    }
}

trn_status trn_list_solid_flames(const trn_prop_view *view, trn_flame_grid *grid) {
    // Samples to a metre: enough for windows, and for no more than walls.
    const float fine = 30, coarse = 0.3f;
    gathering all = {{gather_face, trn_burns_near_by(grid) ? fine : coarse}, grid, trn_sphere_of(grid->prop), TRN_OK};
    trn_prop unburnt = *grid->prop;
    unburnt.burned = 0;
    trn_clear_flame_grid(grid, 5);
    trn_shape_solid(view, &unburnt, &all.sink);
    TRN_TRY(all.status);
    // Air reaches all of a small fire, whose flames are long for its size.
    return trn_list_flame_grid(grid, 0.5f + 1 / (1 + 0.4f * all.sphere.span * all.sphere.span), 0);
}
