// A wind sea as a sum of sines with random phases, by an inverse Fourier transform. The spectrum is Pierson and
// Moskowitz's, with its peak held back by a limited fetch, and each wave runs at the speed that deep water gives its
// length. The short waves grow with the wind, as the slopes that Cox and Munk measured do.
#include "scene/water/waves.h"

#include "core/maths.h"
#include "core/random.h"

#include <string.h>

enum { SIDE = TRN_WAVE_SIDE };

// Phillips's constant, and water's surface tension over its density in m³/s².
static const double PHILLIPS = 0.0081, TENSION = 7.4e-5;

// The repeats share no factor, so that their sum has none. A band's waves spread about the wind as a power of the
// cosine of half their angle to it; `focus` is half of that power.
static const struct {
    double metres, longest, shortest;
    int focus;
} BANDS[TRN_WAVE_BANDS] = {{431, 280, 9.3, 9}, {59, 9.3, 1.2, 5}, {7.7, 1.2, 0.16, 3}, {1.03, 0.16, 0.022, 2}};

static double peak_wavelength(double wind) {
    return fmin(fmin(0.83 * wind * wind, 13 * trn_pow(wind, 2.0 / 3)), 140);
}

// The variance of the height in a unit of wavenumber, for a wind above 0.
static double spectrum_at(double wind, double peak, int band, double wavenumber) {
    const double log2_e = 1.4426950408889634;
    double ratio = 2 * TRN_PI / (peak * wavenumber), growth = band >= 2 ? fmin(wind, 20) / 4.4 : 1;
    double cut = trn_exp2(-fmin(1.25 * log2_e * ratio * ratio, 100));
    return growth * cut * PHILLIPS / (2 * wavenumber * wavenumber * wavenumber);
}

trn_wave_band trn_wave_band_of(double wind, int band) {
    enum { STEPS = 48 };
    double step = trn_pow(BANDS[band].longest / BANDS[band].shortest, 1.0 / STEPS), heights = 0, slopes = 0;
    double from = 2 * TRN_PI / BANDS[band].longest, peak = wind > 0.1 ? peak_wavelength(wind) : 0;
    for (int i = 0; i < STEPS && peak > 0; i++, from *= step) {
        double middle = from * sqrt(step), variance = spectrum_at(wind, peak, band, middle) * from * (step - 1);
        heights += variance;
        slopes += variance * middle * middle;
    }
    return (trn_wave_band){(float)BANDS[band].metres, (float)BANDS[band].longest, (float)BANDS[band].shortest,
                           (float)sqrt(heights), (float)sqrt(slopes)};
}

double trn_significant_wave_height(double wind) {
    double variance = 0;
    for (int band = 0; band < TRN_WAVE_BANDS; band++) {
        double height = trn_wave_band_of(wind, band).height;
        variance += height * height;
    }
    return 4 * sqrt(variance);
}

// Monahan and O'Muircheartaigh's power law.
double trn_whitecap_share(double wind) {
    return wind > 0 ? fmin(3.84e-6 * trn_pow(wind, 3.41), 0.3) : 0;
}

// The share of the variance in a radian, at an angle to the wind that has this cosine.
static double spreading(int focus, double cosine) {
    double share = 1 / (2 * TRN_PI);
    for (int i = 1; i <= focus; i++)
        share *= (1 + cosine) * i / (2 * i - 1);
    return share;
}

static void butterflies(float *restrict real, float *restrict imaginary, float *restrict other_real,
                        float *restrict other_imaginary, float cosine, float sine) {
    for (int x = 0; x < SIDE; x++) {
        float turned_real = cosine * other_real[x] - sine * other_imaginary[x];
        float turned_imaginary = sine * other_real[x] + cosine * other_imaginary[x];
        other_real[x] = real[x] - turned_real;
        other_imaginary[x] = imaginary[x] - turned_imaginary;
        real[x] += turned_real;
        imaginary[x] += turned_imaginary;
    }
}

// Cooley and Tukey's transform down all columns at once. The rows come in the order of their reversed bits.
static void transform_columns(float *real, float *imaginary) {
    for (int64_t half = 1; half < SIDE; half *= 2) {
        for (int64_t i = 0; i < half; i++) {
            double degrees = 180.0 * (double)i / (double)half;
            float cosine = (float)trn_cos(degrees), sine = (float)trn_sin(degrees);
            for (int64_t at = i * SIDE; at < TRN_WAVE_TEXELS; at += 2 * half * SIDE)
                butterflies(real + at, imaginary + at, real + at + half * SIDE, imaginary + at + half * SIDE, cosine,
                            sine);
        }
    }
}

static void transpose(float *values) {
    enum { BLOCK = 8 };
    for (int top = 0; top < SIDE; top += BLOCK) {
        for (int x = top; x < SIDE; x++) {
            for (int y = top; y < trn_min(top + BLOCK, x); y++) {
                float kept = values[y * SIDE + x];
                values[y * SIDE + x] = values[x * SIDE + y];
                values[x * SIDE + y] = kept;
            }
        }
    }
}

static int reversed_bits(int index) {
    int reversed = 0;
    for (int bit = 1; bit < SIDE; bit *= 2)
        reversed = 2 * reversed + !!(index & bit);
    return reversed;
}

void trn_raise_waves(double wind, int band, double seconds, bool is_chop, trn_wave_field *field) {
    double unit = 2 * TRN_PI / BANDS[band].metres, peak = wind > 0.1 ? peak_wavelength(wind) : 0;
    int most = peak > 0 ? (int)(BANDS[band].metres / BANDS[band].shortest) : 0;
    memset(field, 0, sizeof *field);
    for (int along = -most; along <= most; along++) {
        for (int aside = -most; aside <= most; aside++) {
            double count = trn_length(along, aside), wavenumber = unit * count;
            if (count * BANDS[band].longest <= BANDS[band].metres || count * BANDS[band].shortest > BANDS[band].metres)
                continue;
            double share = spreading(is_chop ? 0 : BANDS[band].focus, along / count);
            double amplitude = sqrt(2 * spectrum_at(wind, peak, band, wavenumber) * share * unit * unit / wavenumber);
            double frequency = sqrt(wavenumber * (TRN_GRAVITY + TENSION * wavenumber * wavenumber));
            double phase = 360 * trn_uniform(trn_hash_position(trn_hash(1, (uint64_t)band), along, aside)) -
                           frequency * seconds * (180 / TRN_PI);
            int at = reversed_bits(along) * SIDE + reversed_bits(aside);
            field->heights[at] = (float)(amplitude * trn_cos(phase));
            field->scratch[at] = (float)(amplitude * trn_sin(phase));
        }
    }
    transform_columns(field->heights, field->scratch);
    transpose(field->heights);
    transpose(field->scratch);
    transform_columns(field->heights, field->scratch);
}
