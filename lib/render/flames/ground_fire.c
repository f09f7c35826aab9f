// The burning ground as tongues of flame, and as patches that give heat and smoke.
//
// Two walks down a quadtree, which goes on below the cells, stop at squares of a size that suits the flames and the
// distance. The time since the front passed is bilinear in a square. A front that is thinner than its square is found
// along the gradient of that time, so that it makes an unbroken line at any scale. Lengths are metres, and times
// minutes.
#include "core/bulk.h"
#include "render/burning/burning.h"
#include "render/flames/front_tree.h"
#include "render/flames/state.h"
#include "render/heightfield/scars.h"
#include "render/towns/paving.h"

// The ground smokes for this long after its flames, and half as much after each half-life.
static const float SMOULDERING = 20, SMOULDER_HALF_LIFE = 3;
// The square metres of light that the smoke of a smouldering square metre blocks, for each second that it is made.
static const float SMOULDER_SMOKE = 0.009f;
static const float SMALLEST_PATCH = 2.5f, SMALLEST_TONGUE = 0.07f, WIDEST_PATH = 4;
// The share of their duration at which the flames are tallest.
static const float PEAK = 0.25f;

enum { AGE, LENGTH, DURATION, GROUND, FIELDS };

typedef struct {
    int level; // it is 2 to that power cells wide
    int64_t x, y;
    double cells;
    float size;
    float corners[4][FIELDS];
} square;

typedef struct {
    trn_job *job;
    trn_flames *flames;
    const trn_heightfield *scene;
    float now;
    bool finds_tongues; // or else patches
    int64_t visits;
    const square *cell; // of which the squares below level 0 are parts
} walk;

// An unburnt corner has no flames, and the times of the corner that burnt last.
static void read_corners(const walk *w, square *own) {
    const trn_mip *mip = &w->scene->mips[0];
    float latest[FIELDS] = {[AGE] = TRN_NEVER, [DURATION] = 1};
    for (int k = 0; k < 4; k++) {
        int64_t column = trn_min((own->x + k % 2) << own->level, mip->width - 1);
        int64_t at = trn_min((own->y + k / 2) << own->level, mip->height - 1) * mip->stride + column;
        float *corner = own->corners[k];
        corner[AGE] = w->now - w->scene->arrivals[at];
        corner[LENGTH] = (float)w->scene->flames[at].length / TRN_FLAME_STEPS_PER_METRE;
        corner[DURATION] = (float)w->scene->flames[at].duration / TRN_FLAME_STEPS_PER_MINUTE;
        corner[GROUND] = w->scene->heights[at];
        if (corner[LENGTH] > 0 && corner[AGE] < latest[AGE])
            memcpy(latest, corner, sizeof latest);
    }
    for (int k = 0; k < 4; k++) {
        if (own->corners[k][LENGTH] == 0) {
            own->corners[k][AGE] = latest[AGE];
            own->corners[k][DURATION] = latest[DURATION];
        }
    }
}

static void interpolate(const square *own, float across, float down, float values[FIELDS]) {
    for (int i = 0; i < FIELDS; i++) {
        float north = own->corners[0][i] + across * (own->corners[1][i] - own->corners[0][i]);
        float south = own->corners[2][i] + across * (own->corners[3][i] - own->corners[2][i]);
        values[i] = north + down * (south - north);
    }
}

// As the ground's shading has the time of arrival between the corners of a cell.
static float rounding_of_age(const square *cell, float across, float down) {
    const float(*corners)[FIELDS] = cell->corners;
    float falling = corners[3][AGE] - corners[0][AGE], rising = corners[1][AGE] - corners[2][AGE];
    float twist = corners[0][AGE] - corners[1][AGE] - corners[2][AGE] + corners[3][AGE];
    float a = across * (1 - across), b = down * (1 - down);
    return (fabsf(falling) > fabsf(rising) ? 2 : -2) * twist * a * b / (a + b + 1e-6f);
}

static void find_range(const square *own, float low[FIELDS], float high[FIELDS]) {
    for (int i = 0; i < FIELDS; i++) {
        low[i] = trn_minf(trn_minf(own->corners[0][i], own->corners[1][i]),
                          trn_minf(own->corners[2][i], own->corners[3][i]));
        high[i] = trn_maxf(trn_maxf(own->corners[0][i], own->corners[1][i]),
                           trn_maxf(own->corners[2][i], own->corners[3][i]));
    }
}

static square quarter_of(const walk *w, const square *whole, int which) {
    int right = which % 2, down = which / 2;
    square own = {whole->level - 1, 2 * whole->x + right, 2 * whole->y + down, whole->cells / 2, whole->size / 2};
    if (own.level >= 0)
        read_corners(w, &own);
    for (int k = 0; k < 4 && own.level < 0; k++) {
        float across = (float)((double)(own.x + (k & 1)) * own.cells - (double)w->cell->x);
        float below = (float)((double)(own.y + (k >> 1)) * own.cells - (double)w->cell->y);
        interpolate(w->cell, across, below, own.corners[k]);
        own.corners[k][AGE] += rounding_of_age(w->cell, across, below);
    }
    return own;
}

// A place in the square, in shares of its side. Its height is left as it is.
static void locate(const walk *w, const square *own, const float place[2], float at[3]) {
    at[0] = (float)(((double)own->x + place[0]) * own->cells * w->scene->cell_x);
    at[1] = (float)(((double)own->y + place[1]) * own->cells * w->scene->cell_y);
}

// Sets a place on the ground, where the ragged front shows what the planes hold there.
static void set_on_ground(const walk *w, float at[3]) {
    const float planned[2] = {at[0], at[1]};
    for (int round = 0; round < 2; round++) {
        float shift[2] = {0};
        for (int i = 0; i < TRN_COUNT(TRN_FRONT_WAVES); i++) {
            double turns = TRN_FRONT_WAVES[i].turns[0] * at[0] + TRN_FRONT_WAVES[i].turns[1] * at[1];
            float wave = (float)(w->flames->shading->look->turbulence * trn_sin(360 * turns));
            for (int k = 0; k < 2; k++)
                shift[k] += wave * TRN_FRONT_WAVES[i].shift[k];
        }
        for (int k = 0; k < 2; k++)
            at[k] = planned[k] - shift[k];
    }
    at[2] = trn_heightfield_ground(w->scene, at[0], at[1]);
}

// Moves a place by up to half the square toward the tallest flames, and gives the values there.
static void move_to_front(const square *own, float place[2], float values[FIELDS]) {
    const float(*corners)[FIELDS] = own->corners;
    float slope[2] = {0.5f * (corners[1][AGE] - corners[0][AGE] + corners[3][AGE] - corners[2][AGE]),
                      0.5f * (corners[2][AGE] - corners[0][AGE] + corners[3][AGE] - corners[1][AGE])};
    float steepness = sqrtf(slope[0] * slope[0] + slope[1] * slope[1]) + 1e-9f;
    interpolate(own, place[0], place[1], values);
    float way = (float)trn_clampd((PEAK * values[DURATION] - values[AGE]) / steepness, -0.6, 0.6);
    values[AGE] += way * steepness;
    for (int k = 0; k < 2; k++)
        place[k] += way * slope[k] / steepness;
}

// From 0 on an island that the fire leaves to 1. Smaller islands than `blur` do not count.
static float share_that_burns(const walk *w, const float at[3], float blur) {
    return TRN_PICK(w->job, trn_scar_kernels)->share_that_burns(w->flames->shading, at, blur);
}

static uint64_t key_of(const square *own) {
    return trn_hash_position(trn_hash(trn_key(0, "ground fire"), (uint64_t)own->level), own->x, own->y);
}

static trn_status add_tongue(const walk *w, const square *own) {
    uint64_t key = key_of(own);
    float place[2] = {0.2f + 0.6f * trn_variate(key, 0), 0.2f + 0.6f * trn_variate(key, 1)}, values[FIELDS];
    move_to_front(own, place, values);
    float spent = values[AGE] / values[DURATION];
    trn_tongue tongue = {.spent = 0.9f * trn_ease(0.4f, 1.4f, spent)};
    locate(w, own, place, tongue.at);
    // Heavier fuel lies in patches.
    float chance =
        0.4f * trn_variate(key, 2) + 0.3f + 0.3f * trn_value_noise(7, tongue.at[0] / 2.7, tongue.at[1] / 2.7);
    float end = 0.9f + (TRN_FLAME_TAIL - 0.9f) * trn_ease(0.5f, 0.95f, chance);
    // Tall flames take longer to grow.
    float grown = trn_ease(-0.02f, 0.1f + 0.15f * trn_ease(4, 15, values[LENGTH]), spent);
    float share = grown * (1 - 0.65f * trn_ease(0.3f, 1, spent)) * trn_ease(end, end - 0.3f, spent);
    if (share * values[LENGTH] < 0.02f)
        return TRN_OK;
    tongue.size = values[LENGTH] * (0.15f + 0.85f * share);
    tongue.radius = own->size * (0.6f + 0.55f * share);
    tongue.opacity = trn_minf(0.15f + 2.2f * share, 1);
    set_on_ground(w, tongue.at);
    // A tongue that is wider than a path stands for the gardens around it too.
    if (own->size < WIDEST_PATH && trn_is_paved(w->flames->shading->streets, tongue.at[0], tongue.at[1]))
        return TRN_OK;
    // The front flares and sinks along its length.
    double drift = 0.4 * w->flames->shading->look->clock;
    float flare = 0.3f * trn_value_noise(1, tongue.at[0] / 2.3 + drift, tongue.at[1] / 2.3) +
                  0.25f * trn_value_noise(2, tongue.at[0] / 11, tongue.at[1] / 11 + 0.5 * drift);
    tongue.length = values[LENGTH] * share * (0.85f + 0.25f * trn_variate(key, 3) + flare);
    // Tall flames reach across the islands.
    float bridged = trn_ease(2, 4, values[LENGTH]) + trn_ease(0.5f, 1, own->size);
    if (bridged < 1)
        tongue.length *= bridged + (1 - bridged) * share_that_burns(w, tongue.at, 0.5f * own->size);
    return trn_add_tongue(w->job, w->flames, tongue);
}

// Roots, cones and dung burn on behind the front. Each level of squares has its own, so that more show from nearer.
static trn_status add_lingering_flame(const walk *w, const square *own, float shown) {
    uint64_t key = key_of(own);
    float place[2] = {trn_variate(key, 4), trn_variate(key, 5)}, values[FIELDS], chance = trn_variate(key, 6);
    if (chance > 0.4f || own->size > 30)
        return TRN_OK;
    interpolate(own, place[0], place[1], values);
    float lasts = trn_minf((0.4f + 1.5f * values[DURATION]) * (float)-trn_log2(chance / 0.4f + 1e-3f), SMOULDERING);
    float life = trn_ease(0, values[DURATION], values[AGE]) * trn_ease(lasts, 0.4f * lasts, values[AGE]);
    float large = trn_variate(key, 7) * trn_variate(key, 8),
          length = life * sqrtf(values[LENGTH]) * (0.09f + 0.7f * large * large);
    trn_tongue tongue = {.radius = 0.55f * length,
                         .length = length,
                         .size = length,
                         .opacity = 0.6f * shown,
                         .spent = 0.7f - 0.6f * life * trn_variate(key, 9),
                         .taper = 6};
    locate(w, own, place, tongue.at);
    // The longest lasting go on to smoulder.
    float wisp = chance < 0.13f && values[LENGTH] > 0
                     ? trn_ease(0, 1, values[AGE]) * trn_ease(SMOULDERING, SMOULDER_HALF_LIFE, values[AGE])
                     : 0;
    if (!(length > 0.02f || wisp > 0))
        return TRN_OK;
    set_on_ground(w, tongue.at);
    if (share_that_burns(w, tongue.at, 0) < 1 || trn_is_paved(w->flames->shading->streets, tongue.at[0], tongue.at[1]))
        return TRN_OK;
    TRN_TRY(trn_add_wisp(w->job, w->flames, tongue.at, wisp * shown * (0.3f + trn_variate(key, 10)), key));
    if (length <= 0.02f)
        return TRN_OK;
    TRN_TRY(trn_add_spot_fire(w->job, w->flames, tongue, key));
    trn_flame_source source = {{tongue.at[0], tongue.at[1], tongue.at[2]}, length, length, 2 * shown * length * length};
    source.seconds = 60 * values[AGE];
    return trn_add_heat(w->job, &w->flames->heats, trn_heat_of(w->flames->shading, &source));
}

// The mean, over a range of ages, of something that starts at 1 when the front passes and then decays.
static float mean_decay(float youngest, float oldest, float half_life) {
    double from = trn_maxf(youngest, 0) / half_life, to = trn_maxf(oldest, 0) / half_life + 1e-3;
    return (float)((trn_exp2(-from) - trn_exp2(-to)) / (0.6931 * ((oldest - youngest) / half_life + 1e-3)));
}

static trn_status add_patch(const walk *w, const square *own, const float low[FIELDS], const float high[FIELDS]) {
    float place[2] = {0.5f, 0.5f}, values[FIELDS];
    move_to_front(own, place, values);
    float length = values[LENGTH], area = (float)(own->cells * own->cells) * w->scene->cell_x * w->scene->cell_y;
    if (length == 0 || high[AGE] < 0)
        return TRN_OK;
    area *= trn_minf(1.5f * length / high[LENGTH], 1);
    float fierceness = trn_minf(0.25f + 0.45f * length, 3);
    // Behind a steady front, twice the mean age is the time since the first smoke.
    trn_flame_source source = {.at[2] = values[GROUND],
                               .radius = 0.35f * own->size,
                               .height = length,
                               .power = area * fierceness * mean_decay(low[AGE], high[AGE], 0.55f * values[DURATION]),
                               .soot = 0.1f + 0.4f * trn_ease(2, 14, length),
                               .seconds = 60 * (trn_maxf(low[AGE], 0) + high[AGE])};
    for (int k = 0; k < 2; k++)
        place[k] = (float)trn_clampd(place[k], 0.02, 0.98);
    locate(w, own, place, source.at);
    trn_heat heat = trn_heat_of(w->flames->shading, &source);
    // A thin front shows more flame than it covers ground.
    float band = values[DURATION] * own->size / (high[AGE] - low[AGE] + 1e-6f);
    heat.light *= 1 + trn_minf((1 + 4 * length) / band, 20);
    // A front draws its smoke together into columns.
    float column = 1 + 0.95f * trn_value_noise(6, source.at[0] / 37, source.at[1] / 37);
    heat.smoke *= 0.15f + 0.4f * column * column * column;
    // Low flames burn less cleanly.
    heat.smoke *= 1 + 6 / (1 + length * length);
    TRN_TRY(source.power > 1e-3f * area ? trn_add_heat(w->job, &w->flames->heats, heat) : TRN_OK);
    // From near by, the smoke is seen to come from a few places.
    float uneven = trn_maxf(2.2f * trn_value_noise(3, source.at[0] / 3.1, source.at[1] / 3.1), 0);
    float wisps = 1 + (2 * uneven * uneven - 1) * trn_ease(12, 3, own->size);
    float smoke = SMOULDER_SMOKE * area * wisps * mean_decay(low[AGE], high[AGE], SMOULDER_HALF_LIFE) *
                  trn_ease(SMOULDERING, 0.5f * SMOULDERING, low[AGE]);
    heat = (trn_heat){.smoke_at = {source.at[0], source.at[1], source.at[2]},
                      .smoke = smoke,
                      .area = heat.area,
                      .seconds = source.seconds};
    return smoke > 0 ? trn_add_heat(w->job, &w->flames->heats, heat) : TRN_OK;
}

static bool may_burn(const walk *w, const square *own, const float low[FIELDS], const float high[FIELDS]) {
    const trn_front_tree *tree = w->flames->fronts;
    float after = w->finds_tongues ? 0 : SMOULDERING;
    if (own->level <= 0) {
        // A tongue may move out of its square to meet the front.
        float slack = 0.5f * (high[AGE] - low[AGE]);
        return high[LENGTH] > 0 && high[AGE] + slack >= 0 && low[AGE] - slack < TRN_FLAME_TAIL * high[DURATION] + after;
    }
    if (own->x << own->level >= w->scene->mips[0].width || own->y << own->level >= w->scene->mips[0].height)
        return false;
    int level = (int)trn_max(own->level, TRN_FINEST_FRONT_LEVEL), shift = level - own->level;
    trn_flaming_span time =
        tree->levels[level].squares[(own->y >> shift) * tree->levels[level].width + (own->x >> shift)];
    return w->now >= time.lit && w->now < time.out + after;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the quadtree
static trn_status visit(walk *w, const square *own) {
    float low[FIELDS], high[FIELDS], middle[3];
    TRN_TRY(trn_poll(w->job, w->visits++));
    find_range(own, low, high);
    if (!may_burn(w, own, low, high))
        return TRN_OK;
    locate(w, own, (float[]){0.5f, 0.5f}, middle);
    middle[2] = 0.5f * (low[GROUND] + high[GROUND]);
    trn_sighting seen = trn_sight_sphere(w->flames, middle, 0.75f * own->size + 0.5f * (high[GROUND] - low[GROUND]));
    if (w->finds_tongues) {
        // Between the corners of many cells, the ground and the flames may be higher than at them.
        if (seen.outside > 3 * high[LENGTH] + 3 + (own->level > 0 ? 40 + own->size : 0))
            return TRN_OK;
        // Inside a wide band of flames, small squares would add nothing.
        bool is_even = low[AGE] > 0 && low[LENGTH] > 0 && high[AGE] - low[AGE] < 0.3f * low[DURATION];
        float least = trn_maxf((is_even ? 4.5f : 1.7f) * seen.pixel, SMALLEST_TONGUE);
        if (own->size <= trn_maxf(0.42f * high[LENGTH], least))
            return add_tongue(w, own);
    } else {
        TRN_TRY(add_lingering_flame(w, own, trn_ease(0.5f, 1, own->size / seen.detail)));
        if (own->size <= trn_maxf(seen.detail, SMALLEST_PATCH))
            return add_patch(w, own, low, high);
    }
    if (own->level == 0)
        w->cell = own;
    for (int k = 0; k < 4; k++) {
        square quarter = quarter_of(w, own, k);
        TRN_TRY(visit(w, &quarter));
    }
    return TRN_OK;
}

trn_status trn_add_ground_fire(trn_job *job, trn_flames *flames) {
    const float longest_flames = TRN_FLAME_TAIL * UINT16_MAX / TRN_FLAME_STEPS_PER_MINUTE;
    const trn_heightfield *scene = flames->shading->scene;
    walk w = {job, flames, scene, (float)flames->shading->look->fire_time};
    if (!flames->fronts || w.now > scene->last_arrival + longest_flames + SMOULDERING)
        return TRN_OK;
    TRN_TRY(trn_fill_front_tree(job, scene, flames->fronts));
    square all = {.level = flames->fronts->top, .cells = ldexp(1, flames->fronts->top)};
    all.size = (float)all.cells * trn_maxf(scene->cell_x, scene->cell_y);
    read_corners(&w, &all);
    TRN_TRY(visit(&w, &all));
    w.finds_tongues = true;
    return visit(&w, &all);
}
