// A year of soil moisture and vegetation in each cell, after Cordonnier et al. (2017). A monthly water balance,
// temperature and sun give each species a vigour and a stress, from 0 to 1. The dominant species of trees, of shrubs
// and of grass then seeds, grows and dies, and dead matter rots to humus. Depths and heights are in metres, counts are
// for a hectare, and cover runs from 0 to 1.
#include "life/plants.h"
#include "simd/functions.h"

// Water. The m that bare rock holds, and the depth of each soil, in m, that roots draw on.
static const float ROCK_STORE = 0.0005f, ROOT_DEPTH = 1;
// Ground that can hold so much water, in m, keeps half of what reaches it.
static const float HALF_RETAINING_STORE = 0.003f;
// Evaporation in m a month at 0 °C, and for each degree above that.
static const float EVAPORATION = 0.014f, EVAPORATION_PER_DEGREE = 0.0042f;
// °C of warming for each unit by which the exposure to the sun exceeds that of open, level ground.
static const float EXPOSURE_WARMING = 2;

// Stress. A month is fully bad a third of a tolerance's ramp beyond its limit, and gives a quarter of the full stress.
static const float BAD_MONTH_RAMP = 3, BAD_MONTH_STRESS = 0.25f;
// Vigour or rooting below these, and shade above this, add to the stress; shade at this rate.
static const float LEAST_VIGOUR = 0.25f, LEAST_ROOTING = 0.3f, MOST_SHADE = 0.45f, SHADE_STRESS = 0.6f;
// Months on either side of the season that a species needs, over which its vigour fades.
static const float SEASON_FADE = 0.9f;

// Competition. The most that a site favours a species at random; the score of standing there, and for each unit of
// cover.
static const float SITE_PREFERENCE = 0.35f, INCUMBENCY = 0.02f, COVER_INCUMBENCY = 1.5f;
// The width of a stand in m, and the share of a preference that is each cell's own.
static const float STAND_WIDTH = 170, STAND_MIXING = 0.25f;
// The shade of a full cover of trees on shrubs and on grass, and of shrubs on grass.
static const float TREES_SHADE_SHRUBS = 0.9f, TREES_SHADE_GRASS = 0.8f, SHRUBS_SHADE_GRASS = 0.6f;

// Mortality. Deaths for each plant and lifespan, when young and added at a full life's age.
static const float YOUNG_MORTALITY = 0.5f, OLD_MORTALITY = 4;
// The share that full stress kills in a year, and the most that die.
static const float STRESS_MORTALITY = 0.35f, MOST_MORTALITY = 0.9f;
// The most that the mean height and age fall, as a share of the share that died.
static const float MOST_REJUVENATION = 0.5f;

// Seedlings in a year, as shares of a full stand: anywhere, and added by a full cover of grass, shrubs or nearby trees.
static const float TREE_SEEDLINGS = 0.004f, TREES_IN_GRASS = 0.02f, TREES_IN_SHRUBS = 0.14f, TREES_NEAR_TREES = 0.1f;
static const float SHRUB_SEEDLINGS = 0.015f, SHRUBS_IN_GRASS = 0.2f;
// No seedling comes up once the stress reaches 1 over this.
static const float SEEDLING_SENSITIVITY = 8;
// A seedling's growth in height, as a multiple of its species' `growth`; and the greatest age, in years.
static const float SEEDLING_GROWTH = 1.8f, OLDEST = 5000;
// The share of the gap to its possible cover that grass closes in a year: from seed, from a full cover, and dying back.
static const float GRASS_SEEDING = 0.08f, GRASS_SPREADING = 0.4f, GRASS_DIEBACK = 0.3f;

// Rooting. Sand counts as this share of humus, up to a depth in m; cracks in rock count as so many m of it.
static const float SAND_FERTILITY = 0.25f, MOST_FERTILE_SAND = 0.3f, CRACK_SOIL = 0.002f;
// Rooting rises from 0 to 1 between these depths of such soil, in m.
static const float NO_SOIL = -0.01f, AMPLE_SOIL = 0.09f;
// The ratio of fine soil to rubble at which rubble stops hindering, with this depth in m added to both.
static const float AMPLE_FINES = 0.25f, TRACE_SOIL = 0.01f;

// Litter in m a year from a full cover of grass or shrubs, and how many times as much from trees.
static const float LITTER = 0.0006f, TREE_LITTER = 2;
// The share of rotted matter that is lost to the air for each m of humus, and the deepest dead matter in m.
static const float RESPIRATION = 1.25f, DEEPEST_DEAD = 0.6f;
// The share of a burn's severity that is left after a year, and the severity at which it has healed.
static const float BURN_LEFT = 0.72f, HEALED_BURN = 0.05f;

// Dead trees. The share that fall as they die; the shares that fall and that rot away in a year with a growing season
// of so many months; and the months that even the coldest year counts for.
static const float WINDTHROW = 0.25f, SNAG_FALL = 0.06f, LOG_DECAY = 0.04f, USUAL_SEASON = 8, LEAST_SEASON = 2;
// A tree that dies of crowding has this share of its stand's height. Fewer dead trees in a hectare than this are none.
static const float SUPPRESSED_HEIGHT = 0.8f, LAST_DEADWOOD = 1e-3f;

// A vector of cells.
typedef struct {
    vf temperature[12], moisture[12], sun[12], growing[12];
    vf season;       // months
    vf rooting;      // from 0 on bare rock or sand to 1 in good soil
    vf woods;        // the plan's factor, which weights seedlings and is the most cover
    vf across, down; // the place, in widths of a stand
    vi index, lives;
    int64_t at, count;
} cells;

// The species that dominates a cell.
typedef struct {
    vf vigour, stress, code, growth, life, height, radius, most;
} dominant;

V_INLINE vf load(const cells *p, const float *plane) {
    return v_load_some(plane + p->at, p->count, 0);
}

V_INLINE void store(const cells *p, float *plane, vi wanted, vf values) {
    v_store_some(plane + p->at, v_select(wanted, values, load(p, plane)), p->count);
}

V_INLINE vf planned(const cells *p, const float *factors) {
    return factors ? load(p, factors) : v_all(1);
}

// The soil's water tends to the share that supply has of supply and demand, the faster the thinner the soil is. Returns
// its mean.
V_INLINE vf pass_months(const trn_ecosystem *land, const trn_growing_year *year, cells *p) {
    vf held = v_all(ROCK_STORE), moisture = load(p, land->moisture), mean = v_all(0),
       exposure = load(p, land->exposure), seeping = load(p, land->groundwater) * (1.0f / 12);
    for (int k = 0; k < TRN_SOILS; k++)
        held += TRN_SOIL_HOLDS[k] * v_min(load(p, land->soil[k]), v_all(ROOT_DEPTH));
    vf retained = held / (held + HALF_RETAINING_STORE),
       cooling = (float)TRN_LAPSE_RATE * (load(p, land->height) - year->base) - EXPOSURE_WARMING * (exposure - 1);
    const vf suns[] = {load(p, land->sun), load(p, land->solstice_sun[0]), load(p, land->solstice_sun[1])};
    p->season = v_all(0);
    for (int month = 0; month < 12; month++) {
        vf temperature = p->temperature[month] = year->temperature[month] - cooling;
        vf supply = year->rain[month] + seeping,
           flux = supply + (EVAPORATION + EVAPORATION_PER_DEGREE * v_positive(temperature)) * exposure;
        moisture += (retained * supply - moisture * flux) / (flux + held);
        mean += p->moisture[month] = moisture;
        p->sun[month] = suns[0] * year->sun_weights[month][0] + suns[1] * year->sun_weights[month][1] +
                        suns[2] * year->sun_weights[month][2];
        p->season += p->growing[month] = v_smoothstep(TRN_GROWTH_BEGINS, TRN_GROWTH_FULL, temperature);
    }
    return mean * (1.0f / 12);
}

// 1 where it is good, 0 at the limit, and negative beyond.
V_INLINE vf suitability(const trn_tolerance *tolerance, vf value) {
    return 1 - v_max((tolerance->low - value) * tolerance->steepness[0],
                     (value - tolerance->high) * tolerance->steepness[1]);
}

// Vigour is the mean viability of the growing months, and stress that of the four worst. A dormant plant minds only the
// cold.
V_INLINE void assess(const trn_niche *niche, const cells *p, vf *vigour, vf *stress) {
    vf good = v_all(0), bad = v_all(0);
    for (int month = 0; month < 12; month++) {
        vf warmth = suitability(&niche->temperature, p->temperature[month]),
           water = suitability(&niche->moisture, p->moisture[month]);
        good += p->growing[month] * v_clamp(v_min(v_min(warmth, water), suitability(&niche->sun, p->sun[month])), 0, 1);
        bad += v_clamp(-BAD_MONTH_RAMP * v_min(warmth, water * p->growing[month]), 0, 1);
    }
    vf enough = v_smoothstep(-SEASON_FADE, SEASON_FADE, p->season - niche->season);
    *vigour = enough * good / (p->season + 1e-3f);
    *stress = v_min(BAD_MONTH_STRESS * bad + v_positive(LEAST_VIGOUR - *vigour), v_all(1));
}

// From 0 to 1. Each species has stretches of ground that favour it, and so it forms stands.
V_INLINE vf preference(const trn_growing_year *year, const cells *p, const trn_niche *niche) {
    uint32_t key = year->permanent_key + (uint32_t)niche->code * V_PRIME_Y;
    // Each has its own offset, so that the knots of the noise form no grid.
    float offset = niche->code * 0.001f;
    return v_mix(v_value_noise(p->across + offset, p->down + 3 * offset, key * V_PRIME_X),
                 v_uniform(v_hash(p->index, vi_all(0), key)), v_all(STAND_MIXING));
}

// The best species dominates, but one that stands there already keeps an advantage.
V_INLINE dominant find_dominant(const trn_growing_year *year, const cells *p, int kind, vf standing, vf cover) {
    dominant best = {.stress = v_all(1), .life = v_all(1), .height = v_all(1), .radius = v_all(1)};
    vf best_score = v_all(-1);
    for (const trn_niche *niche = year->niches[kind]; niche < year->niches[kind] + year->counts[kind]; niche++) {
        vi stands = standing == niche->code;
        if (!niche->is_native && !v_any(stands))
            continue;
        vf vigour, stress;
        assess(niche, p, &vigour, &stress);
        vf fitness = vigour * (1 - stress) * niche->share,
           lead = v_where(stands, INCUMBENCY + COVER_INCUMBENCY * cover);
        if (!v_any(fitness * (1 + SITE_PREFERENCE) + lead > best_score))
            continue;
        // Grass has no layer of species, in which stands could show.
        vf score = fitness * (1 + SITE_PREFERENCE *
                                      (kind == TRN_GRASS ? v_all(0) : v_min(preference(year, p, niche), v_all(1)))) +
                   lead;
        score = niche->is_native ? score : v_select(stands, score, v_all(-1));
        vi wins = score > best_score;
        best_score = v_max(score, best_score);
        best = (dominant){v_select(wins, vigour, best.vigour),
                          v_select(wins, stress, best.stress),
                          v_select(wins, v_all(niche->code), best.code),
                          v_select(wins, v_all(niche->growth), best.growth),
                          v_select(wins, v_all(niche->life), best.life),
                          v_select(wins, v_all(niche->height), best.height),
                          v_select(wins, v_all(niche->radius), best.radius),
                          v_select(wins, v_all(niche->most), best.most)};
    }
    return best;
}

// Adds the trees that died of age or stress, and of crowding. Those that stand fall, and those that lie rot.
V_INLINE void age_deadwood(const trn_deadwood *wood, const trn_growing_year *year, const cells *p, vf died, vf crowded,
                           vf height) {
    vf standing = load(p, wood->standing), fallen = load(p, wood->fallen), mean_height = load(p, wood->height);
    vf pace = year->wood_decay / USUAL_SEASON * v_max(p->season, v_all(LEAST_SEASON));
    vf falling = standing * v_min(SNAG_FALL * pace, v_all(1));
    standing -= falling;
    fallen = fallen * v_positive(1 - LOG_DECAY * pace) + falling;
    height *= (died + SUPPRESSED_HEIGHT * crowded) / (died + crowded + 1e-9f);
    vf added = (died + crowded) * v_smoothstep(TRN_THIN_DEADWOOD, TRN_STOUT_DEADWOOD, height);
    vf total = standing + fallen + added;
    vi is_left = total > LAST_DEADWOOD;
    mean_height += (height - mean_height) * added / (total + 1e-9f);
    standing = v_min(standing + (1 - WINDTHROW) * added, v_all(TRN_DENSEST_WOODS));
    fallen = v_min(fallen + WINDTHROW * added, v_all(TRN_DENSEST_WOODS));
    store(p, wood->standing, p->lives, v_where(is_left, standing));
    store(p, wood->fallen, p->lives, v_where(is_left, fallen));
    store(p, wood->height, p->lives, v_where(is_left, mean_height));
}

// In hectares.
V_INLINE vf crown_of(const dominant *own, vf height) {
    vf radius = own->radius * (TRN_SEEDLING_CROWN + (1 - TRN_SEEDLING_CROWN) * v_min(height / own->height, v_all(1)));
    return radius * radius * 3.14159265e-4f;
}

// `seedlings` is the share of a full stand that may come up in a year. Returns the new cover, and adds what died.
V_INLINE vf grow_woods(const trn_ecosystem *land, const trn_growing_year *year, const cells *p, int kind, vf seedlings,
                       vf shade, vf *dead) {
    const trn_woods *woods = &land->woods[kind];
    vf cover = load(p, woods->cover), count = load(p, woods->count), height = load(p, woods->height),
       age = load(p, woods->age);
    vf standing = load(p, woods->species);
    dominant own = find_dominant(year, p, kind, standing, cover);
    // A new dominant species takes over the cover, in as many plants as its crowns need for that.
    count = v_select(own.code == standing, count, v_min(cover / crown_of(&own, height), v_all(TRN_DENSEST_WOODS)));
    vf random = v_uniform(v_hash(p->index, vi_all(kind), year->key)), vigour = own.vigour * p->rooting * (1 - shade),
       old = age / own.life;
    vf stress = own.stress + v_positive(LEAST_ROOTING - p->rooting) + SHADE_STRESS * v_positive(shade - MOST_SHADE);
    vf died =
        v_min(year->death * ((YOUNG_MORTALITY + OLD_MORTALITY * old * old) / own.life + STRESS_MORTALITY * stress),
              v_all(MOST_MORTALITY));
    *dead += TRN_DEAD_WOOD * died * cover * height;
    vf deaths = count * died, height_at_death = height;
    // The old die first.
    vf thinned = 1 - died * v_min(old, v_all(MOST_REJUVENATION)), survivors = count * (1 - died), open = 1 - cover;
    // Three times the square of a uniform number has a mean of 1. The last factor is the crowns that fill a hectare.
    vf born = year->growth * (seedlings * p->woods) * 3 * random * random * vigour * open *
              v_positive(1 - SEEDLING_SENSITIVITY * own.stress) * (1e4f / 3.14159265f) / (own.radius * own.radius);
    height = v_min(height * thinned +
                       year->growth * SEEDLING_GROWTH * own.growth * vigour * v_positive(1 - height / own.height),
                   own.height);
    born = v_min(born, v_positive(own.most - survivors));
    count = v_min(survivors + born, v_all(TRN_DENSEST_WOODS));
    vf survivor_share = survivors / (survivors + born + 1e-9f);
    height *= survivor_share;
    vf crown = crown_of(&own, height);
    // A canopy over 1 thins itself, and the last seedling of a stand is gone at some point.
    vf fitting = v_min(count, v_min(p->woods, v_all(1)) / crown);
    if (kind == TRN_TREE)
        age_deadwood(&land->deadwood, year, p, deaths, count - fitting, height_at_death);
    count = v_where(count * crown > 1e-5f, fitting);
    cover = v_min(count * crown, v_all(1));
    store(p, woods->count, p->lives, count);
    store(p, woods->cover, p->lives, cover);
    store(p, woods->height, p->lives, v_where(count > 0, height));
    store(p, woods->age, p->lives, v_where(count > 0, v_min((age * thinned + 1) * survivor_share, v_all(OLDEST))));
    store(p, woods->species, p->lives, v_where(count > 0, own.code));
    return cover;
}

V_INLINE void locate(const trn_ecosystem *land, cells *p) {
    int32_t width = land->drainage.map.width;
    vi row = p->index / width;
    vf east = v_to_float(p->index - row * width) * (land->drainage.cell_x / STAND_WIDTH),
       south = v_to_float(row) * (land->drainage.cell_y / STAND_WIDTH);
    // Turned, so that stands do not line up with the map.
    p->across = 0.8f * east + 0.6f * south;
    p->down = 0.8f * south - 0.6f * east;
}

static void grow(const trn_ecosystem *land, const trn_growing_year *year, int64_t first, int64_t count) {
    for (int64_t at = first; at < first + count; at += LANES) {
        cells p;
        vi ground = {0};
        p.at = at;
        p.count = first + count - at;
        p.index = vi_ramp() + (int32_t)at;
        for (int lane = 0; lane < LANES && lane < p.count; lane++)
            ground[lane] = land->ground[at + lane];
        p.lives = ground != TRN_FIXED;
        if (!v_any(p.lives))
            continue;
        locate(land, &p);
        store(&p, land->moisture, p.lives, v_clamp(pass_months(land, year, &p), 0, 1));
        vf humus = load(&p, land->soil[TRN_HUMUS]), sand = load(&p, land->soil[TRN_SAND]),
           height = load(&p, land->height), burn = load(&p, land->burn);
        vf grass = load(&p, land->grass), shrubs = load(&p, land->woods[TRN_SHRUB].cover), dead = load(&p, land->dead);
        vf fine = humus + SAND_FERTILITY * v_min(sand, v_all(MOST_FERTILE_SAND)) + CRACK_SOIL,
           stony = load(&p, land->soil[TRN_RUBBLE]);
        p.rooting = v_where(ground == TRN_LIVING,
                            v_smoothstep(NO_SOIL, AMPLE_SOIL, fine) * v_smoothstep(-1, 1, height - year->beach) *
                                v_smoothstep(0, AMPLE_FINES, (humus + sand + TRACE_SOIL) / (stony + TRACE_SOIL)));
        p.woods = planned(&p, land->planned_woods);
        // Succession: grass helps shrubs to seed, and both help trees.
        vf trees = grow_woods(land, year, &p, TRN_TREE,
                              TREE_SEEDLINGS + TREES_IN_GRASS * grass + TREES_IN_SHRUBS * shrubs +
                                  TREES_NEAR_TREES * load(&p, land->seeds),
                              v_all(0), &dead);
        shrubs = grow_woods(land, year, &p, TRN_SHRUB, SHRUB_SEEDLINGS + SHRUBS_IN_GRASS * grass,
                            TREES_SHADE_SHRUBS * trees, &dead);
        dominant grasses = find_dominant(year, &p, TRN_GRASS, v_all(-1), v_all(0));
        vf most_grass = grasses.vigour * v_sqrt(p.rooting) * (1 - TREES_SHADE_GRASS * trees) *
                        (1 - SHRUBS_SHADE_GRASS * shrubs) * (1 - burn);
        if (land->planned_grass)
            most_grass = v_min(most_grass * load(&p, land->planned_grass), v_all(1));
        grass += (most_grass - grass) *
                 v_min(v_select(most_grass > grass, year->growth * (GRASS_SEEDING + GRASS_SPREADING * grass),
                                v_all(GRASS_DIEBACK * year->death)),
                       v_all(1));
        dead += LITTER * (grass + shrubs + TREE_LITTER * trees);
        vf rotted = year->decay * dead, kept = v_where(p.lives, rotted * v_positive(1 - RESPIRATION * humus));
        store(&p, land->grass, p.lives, v_where(grass > 1e-6f, grass));
        store(&p, land->dead, p.lives, v_where(dead > 1e-9f, v_min(dead - rotted, v_all(DEEPEST_DEAD))));
        store(&p, land->soil[TRN_HUMUS], p.lives, humus + kept);
        vf raised = height + v_where(planned(&p, land->planned_earthworks) > 0, kept);
        store(&p, land->height, p.lives, raised);
        if (land->sediment)
            store(&p, land->sediment, p.lives, load(&p, land->sediment) + (raised - height));
        store(&p, land->new_humus, p.lives, kept);
        store(&p, land->burn, p.lives, v_where(burn > HEALED_BURN, BURN_LEFT * burn));
    }
}

TRN_DEFINE_KERNELS(trn_plant_kernels) = {grow};
