// Rain, snow and lightning as functions of the clock.
#include "render/shot.h"
#include "render/sky/streaks.h"
#include "support.h"

static trn_streak_list streaks_at(trn_weather_params weather, double clock, double eye_east) {
    static float heights[4];
    trn_heightfield scene = {100, 100, -INFINITY, .mips = {{2, 2, 2}}, .heights = heights};
    trn_sky sky = {.zoom = 1, .clouds.base = 2000};
    trn_look_params look = {.clock = clock};
    trn_shading shading = {.scene = &scene, .look = &look, .weather = &weather, .sky = &sky, .samples = 1};
    trn_streak_list streaks = {0};
    shading.camera = trn_camera_at((double[]){eye_east, 0, 100}, (double[]){eye_east, -100, 100}, 60, 160, 90);
    OK(trn_add_precipitation(job, &shading, &streaks));
    return streaks;
}

// The drop that lies straight below another or at its place, or NULL.
static const trn_streak *find_below(const trn_streak_list *list, const trn_streak *drop) {
    for (const trn_streak *own = list->items; own < list->items + list->count; own++)
        if (fabsf(own->at[0] - drop->at[0]) < 1e-5f && fabsf(own->at[1] - drop->at[1]) < 1e-5f &&
            fabsf(own->at[2] - drop->at[2]) < 0.2f)
            return own;
    return NULL;
}

// Drops of 1 to 3.5 mm fall at 4 to 8.5 m/s. They keep their places in the world when the camera moves.
static void drops_fall_at_terminal_speed(void **state) {
    (void)state;
    const trn_weather_params rain = {.rain = 10};
    trn_streak_list before = streaks_at(rain, 30, 0), after = streaks_at(rain, 30.01, 0.02);
    int tried = 0, found = 0;
    for (int64_t i = 0; i < before.count; i += 97, tried++) {
        const trn_streak *later = find_below(&after, &before.items[i]);
        found += later != NULL;
        if (later)
            NEAR((before.items[i].at[2] - later->at[2]) / 0.01f, 6.25, 2.25);
    }
    assert_true(tried > 100 && found > 0.85 * tried);
}

static void heavier_falls_have_more_in_the_air(void **state) {
    (void)state;
    int64_t light = streaks_at((trn_weather_params){.snowfall = 0.1}, 0, 0).count;
    int64_t heavy = streaks_at((trn_weather_params){.snowfall = 3}, 0, 0).count;
    assert_true(light > 0 && heavy > 5 * light);
    assert_int_equal(streaks_at((trn_weather_params){0}, 0, 0).count, 0);
}

static void lightning_strikes_at_its_rate(void **state) {
    (void)state;
    for (int rate = 2; rate <= 50; rate *= 5) {
        int flashes = 0;
        bool was_lit = false;
        for (int frame = 0; frame < 100 * 60 * 25; frame++) {
            bool is_lit = trn_strike_at(frame / 25.0, rate).brightness > 0;
            flashes += is_lit && !was_lit;
            was_lit = is_lit;
        }
        // Three deviations of a Poisson count.
        NEAR(flashes, 100 * rate, 3 * sqrt(100 * rate));
    }
    assert_true(trn_strike_at(0, 0.001).brightness == 1);
    assert_true(trn_strike_at(0, 0).brightness == 0);
}

// The wind rises evenly from 4 to 12 m/s between 3 and 5 seconds, and then holds.
static void wind_run_is_the_integral_of_the_wind(void **state) {
    (void)state;
    const trn_render_params params = {.look = {.clock = 2, .wind = 4}, .motion = {.fps = 10, .speed = 1}};
    const size_t wind = offsetof(trn_render_params, look.wind);
    const trn_shot steady = {0}, rising = {(trn_key_frame[]){{10, wind, false, {4}}, {30, wind, false, {12}}}, 2};
    NEAR(trn_wind_run(&params, &steady, 50), 4 * 7, 1e-9);
    NEAR(trn_wind_run(&params, &rising, 0), 4 * 2, 1e-9);
    NEAR(trn_wind_run(&params, &rising, 20), 4 * 3 + 6, 1e-9);
    NEAR(trn_wind_run(&params, &rising, 50), 4 * 3 + 8 * 2 + 12 * 2, 1e-9);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(drops_fall_at_terminal_speed), TEST(heavier_falls_have_more_in_the_air),
                                       TEST(lightning_strikes_at_its_rate), TEST(wind_run_is_the_integral_of_the_wind)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
