// Falling rain and snow. The drops of one size stand at random in the cells of a lattice, which falls at their terminal
// speed and drifts with the wind. Shells around the eye have ever coarser lattices, so a far drop stands for many. Each
// is drawn as the line that it covers while the shutter is open. Lengths are metres, and times seconds.
#include "core/random.h"
#include "render/sky/streaks.h"

enum { SHELLS = 6, SIZES = 3 };
// The first shell starts so far ahead of the eye, and each reaches so many times as far as it starts.
static const double NEAREST_SHELL = 0.5, SHELL_RATIO = 2.2;
// The tangent of the greatest angle from the camera's axis at which drops are drawn.
static const double WIDEST_VIEW = 4.5;
// The wind at a person's height, as a share of that at 10 m.
static const double LOW_WIND = 0.7;
// The least radius of a streak, in pixels, and the radius of the lens, which blurs what is near.
static const float THINNEST = 1.1f, APERTURE = 0.0012f;
// Splashes are drawn this far, one at a time in each square of this side.
static const double SPLASH_REACH = 14, SPLASH_SPACING = 0.3, SPLASH_PERIOD = 0.5, SPLASH_SECONDS = 0.13;

// Drops or flakes of one size.
typedef struct {
    float diameter, speed;
    float chance;  // that a cell has one
    float shutter; // how long it is open
    float flutter; // how far one swings aside
    float opacity, least_cell, colour[3];
} particle_kind;

// One size in one shell.
typedef struct {
    const particle_kind *kind;
    double near, cell;
    double corner[3]; // of the lattice's cell 0, from the eye
    float velocity[3];
    uint64_t key;
} lattice;

// Terminal speeds are about those measured for drops of these sizes. Heavier rain has more drops, and larger ones.
static particle_kind rain_of_size(const trn_shading *shading, int size) {
    static const float DIAMETERS[SIZES] = {0.0012f, 0.002f, 0.003f}, SPEEDS[SIZES] = {4.6f, 6.5f, 8.1f};
    static const double HALF_FULL[SIZES] = {3, 12, 50}; // mm/h
    const trn_light *light = &shading->light;
    double rain = shading->weather->rain;
    particle_kind kind = {
        DIAMETERS[size], SPEEDS[size], (float)(rain / (rain + HALF_FULL[size])), 1.0f / 60, 0, 0.2f, 0.28f};
    for (int k = 0; k < 3; k++)
        kind.colour[k] = 1.15f * light->ambient[k] + 0.1f * light->direct[k];
    return kind;
}

static particle_kind snow_of_size(const trn_shading *shading, int size) {
    static const float DIAMETERS[SIZES] = {0.004f, 0.007f, 0.011f}, SPEEDS[SIZES] = {0.8f, 1, 1.25f};
    static const double HALF_FULL[SIZES] = {0.6, 2, 7}; // cm/h
    const trn_light *light = &shading->light;
    double snow = shading->weather->snowfall;
    particle_kind kind = {DIAMETERS[size], SPEEDS[size], (float)(snow / (snow + HALF_FULL[size])), 1.0f / 400, 0.05f,
                          1.15f,           0.27f};
    for (int k = 0; k < 3; k++)
        kind.colour[k] = 1.15f * light->ambient[k] + 0.15f * light->direct[k];
    return kind;
}

static float share_of(uint64_t hash, int field) {
    return (float)(hash >> 10 * field & 1023) / 1024;
}

// Widens a streak to what the lens and the pixels can show, and makes it as much fainter as looks right.
static void soften(const trn_shading *shading, trn_streak *streak) {
    float blur = APERTURE * streak->nearness * shading->camera.focal / (float)shading->samples;
    float radius = sqrtf(streak->radius * streak->radius + blur * blur + THINNEST * THINNEST);
    streak->opacity = trn_minf(streak->opacity * sqrtf(streak->radius / radius), 0.95f);
    streak->radius = radius;
}

// Returns whether the cell has a particle that is seen.
static bool find_particle(const trn_shading *shading, const lattice *grid, const int64_t cell[3], trn_streak *streak) {
    const particle_kind *kind = grid->kind;
    uint64_t hash = trn_hash(trn_hash_position(grid->key, cell[0], cell[1]), (uint64_t)cell[2]);
    if (share_of(hash, 3) >= kind->chance)
        return false;
    float from[3], to[3], size = 0.7f + 0.6f * share_of(hash, 4), ahead = 0;
    for (int k = 0; k < 3; k++) {
        to[k] = (float)(grid->corner[k] + ((double)cell[k] + share_of(hash, k)) * grid->cell);
        ahead += to[k] * shading->camera.forward[k];
    }
    double shown = trn_smoothstep(0.8 * grid->near, grid->near, ahead) *
                   trn_smoothstep(SHELL_RATIO * grid->near, 0.8 * SHELL_RATIO * grid->near, ahead);
    if (shown == 0)
        return false;
    if (kind->flutter > 0) {
        // A flake spirals down, and shows now its face and now its edge.
        double degrees = 360 * (share_of(hash, 5) + shading->look->clock * (share_of(hash, 4) - 0.5) * 2.4);
        to[0] += kind->flutter * (float)trn_sin(degrees);
        to[1] += kind->flutter * (float)trn_cos(degrees);
        size *= 1 + 0.25f * (float)trn_sin(3.7 * degrees);
    }
    for (int k = 0; k < 3; k++) {
        from[k] = to[k] - grid->velocity[k] * kind->shutter;
        streak->colour[k] = kind->colour[k];
    }
    if (!trn_project_streak(shading, from, to, 0.7f * size * kind->diameter, streak))
        return false;
    streak->opacity = kind->opacity * (0.3f + 0.9f * share_of(hash, 5) * share_of(hash, 5));
    soften(shading, streak);
    streak->opacity *= (float)shown;
    return streak->at[2] < shading->sky->clouds.base;
}

// The first and last cells of the box around the part of the shell that is in view.
static void find_cells(const trn_camera *camera, const lattice *grid, int64_t first[3], int64_t last[3]) {
    for (int k = 0; k < 3; k++) {
        double aside =
            (fabsf(camera->right[k]) * camera->centre_x + fabsf(camera->down[k]) * camera->centre_y) / camera->focal;
        double low = camera->forward[k] - fmin(aside, WIDEST_VIEW),
               high = camera->forward[k] + fmin(aside, WIDEST_VIEW);
        double near = 0.8 * grid->near, far = SHELL_RATIO * grid->near;
        double margin = fabsf(grid->velocity[k]) * grid->kind->shutter + grid->kind->flutter;
        first[k] = (int64_t)floor((fmin(low * near, low * far) - margin - grid->corner[k]) / grid->cell);
        last[k] = (int64_t)floor((fmax(high * near, high * far) + margin - grid->corner[k]) / grid->cell);
    }
}

static trn_status add_shell(trn_job *job, const trn_shading *shading, const particle_kind *kind, int shell,
                            trn_streak_list *streaks) {
    const double zoom = shading->sky->zoom, wind = LOW_WIND * shading->look->wind;
    lattice grid = {kind, NEAREST_SHELL * trn_pow(SHELL_RATIO, shell) * fmax(zoom, 1)};
    // A wide lens sees more of each shell, so its cells are larger.
    grid.cell = fmax(0.085 * grid.near * trn_pow(zoom, -2.0 / 3), kind->least_cell);
    grid.key = trn_hash_real((uint64_t)shell, kind->diameter);
    for (int k = 0; k < 3; k++) {
        grid.velocity[k] = k < 2 ? (float)(wind * shading->downwind[k]) : -kind->speed;
        double moved =
            k < 2 ? LOW_WIND * shading->wind_run * shading->downwind[k] : -kind->speed * shading->look->clock;
        grid.corner[k] = moved - shading->camera.eye[k];
    }
    int64_t first[3], last[3], cell[3];
    find_cells(&shading->camera, &grid, first, last);
    for (cell[2] = first[2]; cell[2] <= last[2]; cell[2]++) {
        for (cell[1] = first[1]; cell[1] <= last[1]; cell[1]++) {
            TRN_TRY(trn_check_cancelled(job));
            for (cell[0] = first[0]; cell[0] <= last[0]; cell[0]++) {
                trn_streak streak = {.reflectance = 1};
                if (find_particle(shading, &grid, cell, &streak))
                    TRN_TRY(trn_add_streak(job, &streak, streaks));
            }
        }
    }
    return TRN_OK;
}

// The droplets that fly up where a drop has just struck a square of ground.
static trn_status add_splash(trn_job *job, const trn_shading *shading, const particle_kind *rain, int64_t x, int64_t y,
                             trn_streak_list *streaks) {
    enum { DROPLETS = 5 };
    const float *eye = shading->camera.eye, gravity = 9.8f;
    uint64_t hash = trn_hash_position(7, x, y);
    double drops = shading->look->clock / SPLASH_PERIOD + trn_uniform(hash),
           age = (drops - floor(drops)) * SPLASH_PERIOD;
    hash = trn_hash(hash, (uint64_t)drops);
    if (age > SPLASH_SECONDS || share_of(hash, 2) >= rain->chance)
        return TRN_OK;
    double east = ((double)x + share_of(hash, 0)) * SPLASH_SPACING,
           south = ((double)y + share_of(hash, 1)) * SPLASH_SPACING;
    const float foot[3] = {(float)(east - eye[0]), (float)(south - eye[1]),
                           trn_heightfield_ground(shading->scene, east, south) - eye[2]};
    for (int i = 0; i < DROPLETS; i++) {
        float velocity[3], ends[2][3];
        for (int k = 0; k < 3; k++)
            velocity[k] = trn_next_between(&hash, k < 2 ? -0.5f : 0.5f, k < 2 ? 0.5f : 1.1f);
        for (int end = 0; end < 2; end++) {
            float seconds = (float)age + (float)end * rain->shutter;
            for (int k = 0; k < 3; k++)
                ends[end][k] = foot[k] + velocity[k] * seconds;
            ends[end][2] -= 0.5f * gravity * seconds * seconds;
        }
        trn_streak streak = {.colour = {rain->colour[0], rain->colour[1], rain->colour[2]}, .reflectance = 1};
        if (!trn_project_streak(shading, ends[0], ends[1], 0.0012f, &streak))
            continue;
        streak.opacity = (float)(0.55 * trn_smoothstep(SPLASH_REACH, 0.5 * SPLASH_REACH, 1 / streak.nearness));
        soften(shading, &streak);
        TRN_TRY(trn_add_streak(job, &streak, streaks));
    }
    return TRN_OK;
}

static trn_status add_splashes(trn_job *job, const trn_shading *shading, trn_streak_list *streaks) {
    const float *eye = shading->camera.eye;
    const int64_t reach = (int64_t)(SPLASH_REACH / SPLASH_SPACING);
    const int64_t column = (int64_t)floor(eye[0] / SPLASH_SPACING), row = (int64_t)floor(eye[1] / SPLASH_SPACING);
    const particle_kind rain = rain_of_size(shading, 1);
    if (eye[2] - trn_heightfield_ground(shading->scene, eye[0], eye[1]) > SPLASH_REACH)
        return TRN_OK;
    for (int64_t y = row - reach; y <= row + reach; y++)
        for (int64_t x = column - reach; x <= column + reach; x++)
            TRN_TRY(add_splash(job, shading, &rain, x, y, streaks));
    return TRN_OK;
}

trn_status trn_add_precipitation(trn_job *job, const trn_shading *shading, trn_streak_list *streaks) {
    TRN_TRY(shading->weather->rain > 0 ? add_splashes(job, shading, streaks) : TRN_OK);
    for (int shell = SHELLS - 1; shell >= 0; shell--) {
        for (int size = 0; size < SIZES; size++) {
            const particle_kind kinds[] = {rain_of_size(shading, size), snow_of_size(shading, size)};
            for (int i = 0; i < TRN_COUNT(kinds); i++)
                TRN_TRY(kinds[i].chance > 0 ? add_shell(job, shading, &kinds[i], shell, streaks) : TRN_OK);
        }
    }
    return TRN_OK;
}
