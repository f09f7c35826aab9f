// The wind's waves against the published laws of the sea.
#include "core/maths.h"
#include "scene/water/waves.h"
#include "support.h"

#include <complex.h>

// Pierson and Moskowitz's fully developed sea, which light winds reach within the fetch.
static void waves_are_as_high_as_the_wind_makes_them(void **state) {
    (void)state;
    for (int wind = 2; wind <= 7; wind++)
        NEAR(trn_significant_wave_height(wind) / (0.21 * wind * wind / 9.81), 1, 0.08);
    for (int wind = 1; wind < 30; wind++)
        assert_true(trn_significant_wave_height(wind + 1) > trn_significant_wave_height(wind));
    assert_true(trn_significant_wave_height(0) == 0);
}

static void slopes_are_those_of_cox_and_munk(void **state) {
    (void)state;
    for (int wind = 3; wind <= 14; wind++) {
        double variance = 0;
        for (int band = 0; band < TRN_WAVE_BANDS; band++)
            variance += pow(trn_wave_band_of(wind, band).slope, 2);
        NEAR(variance / (0.003 + 0.00512 * wind), 1, 0.15);
    }
}

static void a_band_has_the_height_that_it_states(void **state) {
    trn_wave_field *field = trn_alloc(job, 1, sizeof *field);
    (void)state;
    for (int band = 0; band < TRN_WAVE_BANDS; band++) {
        double squares = 0;
        trn_raise_waves(6, band, 17.0 * band, false, field);
        for (int at = 0; at < TRN_WAVE_TEXELS; at++)
            squares += field->heights[at] * field->heights[at];
        NEAR(sqrt(squares / TRN_WAVE_TEXELS) / trn_wave_band_of(6, band).height, 1, 0.05);
    }
}

// Of the wave that runs straight along the rows, `count` times in a repeat.
static double complex amplitude_of(const trn_wave_field *field, int count) {
    double complex sum = 0;
    for (int x = 0; x < TRN_WAVE_SIDE; x++) {
        double column = 0;
        for (int y = 0; y < TRN_WAVE_SIDE; y++)
            column += field->heights[y * TRN_WAVE_SIDE + x];
        sum += column * cexp(-2 * TRN_PI * I * count * x / TRN_WAVE_SIDE);
    }
    return sum;
}

// In deep water a wave of 1.56 m has a period of 1 s, and the length goes with the square of the period.
static void waves_run_downwind_with_the_period_of_their_length(void **state) {
    const double seconds = 0.05;
    trn_wave_field *fields = trn_alloc(job, 2, sizeof *fields);
    (void)state;
    for (int band = 0; band < 3; band++) {
        trn_raise_waves(10, band, 3, false, &fields[0]);
        trn_raise_waves(10, band, 3 + seconds, false, &fields[1]);
        for (int count = 8; count <= 40; count += 8) {
            double length = trn_wave_band_of(10, band).metres / (double)count;
            double turns = carg(amplitude_of(&fields[0], count) / amplitude_of(&fields[1], count)) / (2 * TRN_PI);
            NEAR(seconds / turns / sqrt(length / 1.56), 1, 0.01);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(waves_are_as_high_as_the_wind_makes_them), TEST(slopes_are_those_of_cox_and_munk),
        TEST(a_band_has_the_height_that_it_states), TEST(waves_run_downwind_with_the_period_of_their_length)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
