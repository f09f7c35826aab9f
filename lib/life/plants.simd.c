#include "life/plants.h"
#include "simd/functions.h"

typedef struct {
    vf temperature[12], moisture[12], sun[12], growing[12];
    vf season;  // months
    vf rooting; // from 0 on bare rock or sand to 1 in good soil
    vi index, lives;
    int64_t at, count;
} place;

// The species that leads a cell.
typedef struct {
    vf vigour, stress, code, growth, life, height, radius;
} leader;

V_INLINE vf load(const place *p, const float *plane) {
    return v_load_some(plane + p->at, p->count, 0);
}

V_INLINE void store(const place *p, float *plane, vi wanted, vf values) {
    v_store_some(plane + p->at, v_select(wanted, values, load(p, plane)), p->count);
}

// The soil's water tends to the share that supply has of supply and demand, the faster the thinner the soil is. Returns
// its mean.
V_INLINE vf pass_months(const trn_ecosystem *land, const trn_growing_year *year, place *p) {
    vf held = v_all(0.0005f), moisture = load(p, land->moisture), mean = v_all(0), exposure = load(p, land->exposure),
       seeping = load(p, land->groundwater) * (1.0f / 12);
    for (int k = 0; k < TRN_SOILS; k++)
        held += TRN_SOIL_HOLDS[k] * v_min(load(p, land->soil[k]), v_all(1));
    vf retained = held / (held + 0.003f),
       cooling = (float)TRN_LAPSE_RATE * (load(p, land->height) - year->base) - 2 * (exposure - 1);
    const vf suns[] = {load(p, land->sun), load(p, land->solstice_sun[0]), load(p, land->solstice_sun[1])};
    p->season = v_all(0);
    for (int month = 0; month < 12; month++) {
        vf temperature = p->temperature[month] = year->temperature[month] - cooling;
        vf supply = year->rain[month] + seeping,
           flux = supply + (0.014f + 0.0042f * v_positive(temperature)) * exposure;
        moisture += (retained * supply - moisture * flux) / (flux + held);
        mean += p->moisture[month] = moisture;
        p->sun[month] = suns[0] * year->sun_weights[month][0] + suns[1] * year->sun_weights[month][1] +
                        suns[2] * year->sun_weights[month][2];
        p->season += p->growing[month] = v_smoothstep(TRN_GROWTH_BEGINS, TRN_GROWTH_FULL, temperature);
    }
    return mean * (1.0f / 12);
}

// 1 where it is good, 0 at the limit, and negative beyond.
V_INLINE vf goodness(const trn_tolerance *tolerance, vf value) {
    return 1 - v_max((tolerance->low - value) * tolerance->steepness[0],
                     (value - tolerance->high) * tolerance->steepness[1]);
}

// Vigour is the mean viability of the growing months, and stress that of the four worst. A dormant plant minds only the
// cold.
V_INLINE void judge(const trn_niche *niche, const place *p, vf *vigour, vf *stress) {
    vf good = v_all(0), bad = v_all(0);
    for (int month = 0; month < 12; month++) {
        vf warmth = goodness(&niche->temperature, p->temperature[month]),
           water = goodness(&niche->moisture, p->moisture[month]);
        good += p->growing[month] * v_clamp(v_min(v_min(warmth, water), goodness(&niche->sun, p->sun[month])), 0, 1);
        bad += v_clamp(-3 * v_min(warmth, water * p->growing[month]), 0, 1);
    }
    vf enough = v_smoothstep(-0.9f, 0.9f, p->season - niche->season);
    *vigour = enough * good / (p->season + 1e-3f);
    *stress = v_min(0.25f * bad + v_positive(0.25f - *vigour), v_all(1));
}

// The best species leads, but one that stands there already keeps an advantage. Each has cells that it likes by chance.
V_INLINE leader find_leader(const trn_growing_year *year, const place *p, int kind, vf standing, vf cover) {
    leader best = {.stress = v_all(1), .life = v_all(1), .height = v_all(1), .radius = v_all(1)};
    vf best_score = v_all(-1);
    for (const trn_niche *niche = year->niches[kind]; niche < year->niches[kind] + year->counts[kind]; niche++) {
        vf vigour, stress;
        judge(niche, p, &vigour, &stress);
        vf score = vigour * (1 - stress) * niche->share *
                       (1 + 0.35f * v_uniform(v_hash(p->index, vi_all((int32_t)niche->code), year->lasting_key))) +
                   v_where(standing == niche->code, 0.02f + 1.5f * cover);
        vi wins = score > best_score;
        best_score = v_max(score, best_score);
        best = (leader){v_select(wins, vigour, best.vigour),
                        v_select(wins, stress, best.stress),
                        v_select(wins, v_all(niche->code), best.code),
                        v_select(wins, v_all(niche->growth), best.growth),
                        v_select(wins, v_all(niche->life), best.life),
                        v_select(wins, v_all(niche->height), best.height),
                        v_select(wins, v_all(niche->radius), best.radius)};
    }
    return best;
}

// In hectares.
V_INLINE vf crown_of(const leader *own, vf height) {
    vf radius = own->radius * (TRN_SEEDLING_CROWN + (1 - TRN_SEEDLING_CROWN) * v_min(height / own->height, v_all(1)));
    return radius * radius * 3.14159265e-4f;
}

// `seedlings` is the share of a full stand that may come up in a year. Returns the new cover, and adds what died.
V_INLINE vf grow_woods(const trn_woods *woods, const trn_growing_year *year, const place *p, int kind, vf seedlings,
                       vf shade, vf *dead) {
    vf cover = load(p, woods->cover), count = load(p, woods->count), height = load(p, woods->height),
       age = load(p, woods->age);
    vf standing = load(p, woods->species);
    leader own = find_leader(year, p, kind, standing, cover);
    // A new leader takes over the cover, in as many plants as its crowns need for that.
    count = v_select(own.code == standing, count, v_min(cover / crown_of(&own, height), v_all(TRN_DENSEST_WOODS)));
    vf luck = v_uniform(v_hash(p->index, vi_all(kind), year->key)), vigour = own.vigour * p->rooting * (1 - shade),
       old = age / own.life;
    vf stress = own.stress + v_positive(0.3f - p->rooting) + 0.6f * v_positive(shade - 0.45f);
    vf died = v_min(year->death * ((0.5f + 4 * old * old) / own.life + 0.35f * stress), v_all(0.9f));
    *dead += TRN_DEAD_WOOD * died * cover * height;
    // The old die first.
    vf thinned = 1 - died * v_min(old, v_all(0.5f)), survivors = count * (1 - died), open = 1 - cover;
    vf born = year->growth * seedlings * 3 * luck * luck * vigour * open * v_positive(1 - 8 * own.stress) *
              (1e4f / 3.14159265f) / (own.radius * own.radius);
    height = v_min(height * thinned + year->growth * 1.8f * own.growth * vigour * v_positive(1 - height / own.height),
                   own.height);
    count = v_min(survivors + born, v_all(TRN_DENSEST_WOODS));
    vf elders = survivors / (survivors + born + 1e-9f);
    height *= elders;
    vf crown = crown_of(&own, height);
    // A canopy over 1 thins itself, and the last seedling of a stand is gone at some point.
    count = v_where(count * crown > 1e-5f, v_min(count, 1 / crown));
    cover = v_min(count * crown, v_all(1));
    store(p, woods->count, p->lives, count);
    store(p, woods->cover, p->lives, cover);
    store(p, woods->height, p->lives, v_where(count > 0, height));
    store(p, woods->age, p->lives, v_where(count > 0, v_min((age * thinned + 1) * elders, v_all(5000))));
    store(p, woods->species, p->lives, v_where(count > 0, own.code));
    return cover;
}

static void grow(const trn_ecosystem *land, const trn_growing_year *year, int64_t first, int64_t count) {
    for (int64_t at = first; at < first + count; at += LANES) {
        place p;
        vi ground = {0};
        p.at = at;
        p.count = first + count - at;
        p.index = vi_ramp() + (int32_t)at;
        for (int lane = 0; lane < LANES && lane < p.count; lane++)
            ground[lane] = land->ground[at + lane];
        p.lives = ground != TRN_FIXED;
        if (!v_any(p.lives))
            continue;
        store(&p, land->moisture, p.lives, v_clamp(pass_months(land, year, &p), 0, 1));
        vf humus = load(&p, land->soil[TRN_HUMUS]), sand = load(&p, land->soil[TRN_SAND]),
           height = load(&p, land->height), burn = load(&p, land->burn);
        vf grass = load(&p, land->grass), shrubs = load(&p, land->woods[TRN_SHRUB].cover), dead = load(&p, land->dead);
        vf fine = humus + 0.25f * v_min(sand, v_all(0.3f)) + 0.002f, stony = load(&p, land->soil[TRN_RUBBLE]);
        p.rooting = v_where(ground == TRN_LIVING, v_smoothstep(-0.01f, 0.09f, fine) *
                                                      v_smoothstep(-1, 1, height - year->beach) *
                                                      v_smoothstep(0, 0.25f, (humus + sand + 0.01f) / (stony + 0.01f)));
        // Each stage nurses the next: grass the shrubs, and shrubs the trees.
        vf trees = grow_woods(&land->woods[TRN_TREE], year, &p, TRN_TREE,
                              0.004f + 0.02f * grass + 0.14f * shrubs + 0.1f * load(&p, land->seeds), v_all(0), &dead);
        shrubs = grow_woods(&land->woods[TRN_SHRUB], year, &p, TRN_SHRUB, 0.015f + 0.2f * grass, 0.9f * trees, &dead);
        leader sward = find_leader(year, &p, TRN_GRASS, v_all(-1), v_all(0));
        vf room = sward.vigour * v_sqrt(p.rooting) * (1 - 0.8f * trees) * (1 - 0.6f * shrubs) * (1 - burn);
        grass +=
            (room - grass) *
            v_min(v_select(room > grass, year->growth * (0.08f + 0.4f * grass), v_all(0.3f * year->death)), v_all(1));
        // Deep humus breathes out most of what falls on it.
        dead += 0.0006f * (grass + shrubs + 2 * trees);
        vf rotted = year->decay * dead, kept = v_where(p.lives, rotted * v_positive(1 - 1.25f * humus));
        store(&p, land->grass, p.lives, v_where(grass > 1e-6f, grass));
        store(&p, land->dead, p.lives, v_where(dead > 1e-9f, v_min(dead - rotted, v_all(0.6f))));
        store(&p, land->soil[TRN_HUMUS], p.lives, humus + kept);
        store(&p, land->height, p.lives, height + kept);
        store(&p, land->new_humus, p.lives, kept);
        store(&p, land->burn, p.lives, v_where(burn > 0.05f, 0.72f * burn));
    }
}

TRN_DEFINE_KERNELS(trn_plant_kernels) = {grow};
