// The waves that a wind raises on open water, in bands of wavelength. Each band is a square of heights that repeats,
// with the wind along its rows. Lengths are metres, and the wind is in m/s at 10 m.
#ifndef TRN_SCENE_WATER_WAVES_H
#define TRN_SCENE_WATER_WAVES_H

#include <stdbool.h>

enum { TRN_WAVE_BANDS = 4, TRN_WAVE_SIDE = 256, TRN_WAVE_TEXELS = TRN_WAVE_SIDE * TRN_WAVE_SIDE };

typedef struct {
    float metres;            // of a repeat
    float longest, shortest; // wavelengths
    float height, slope;     // root mean squares; the second is of both directions together
} trn_wave_band;

// The first band has the longest waves.
trn_wave_band trn_wave_band_of(double wind, int band);

// The mean height of the highest third of the waves.
double trn_significant_wave_height(double wind);

// The share of the sea that whitecaps cover.
double trn_whitecap_share(double wind);

typedef struct {
    _Alignas(64) float heights[TRN_WAVE_TEXELS];
    _Alignas(64) float scratch[TRN_WAVE_TEXELS];
} trn_wave_field;

// A band at a moment. A chop runs every way alike, as on a river.
void trn_raise_waves(double wind, int band, double seconds, bool is_chop, trn_wave_field *field);

#endif
