// How solids burn. The fire grows as a sphere from where it starts, and a cooling sphere follows it. A place's age is
// the time since the first sphere passed it, as a share of the solid's burning time.
#ifndef TRN_SCENE_BURNING_MATERIALS_H
#define TRN_SCENE_BURNING_MATERIALS_H

#include "instances/instance.h"

// The share of the burning time in which the sphere grows over the whole solid, and the age at which a place stops
// flaming and starts to cool.
#define TRN_SPREADING 0.45f
#define TRN_COOLING_AGE 0.55f

// The millimetres of rain, or of water in snow, that put out a fire in plants.
#define TRN_DOUSING_WATER 0.1

// In metres along the solid's own axes, from its foot.
typedef struct {
    float origin[3];
    float span; // from there to its farthest corner
} trn_burn_sphere;

// For a solid of these half sizes across and along and this height, which is lit from a direction of length 1.
trn_burn_sphere trn_sphere_from_side(const float sizes[3], const float from[2], bool is_lit_at_foot);

// `progress` is the share of the solid's burning time that has passed.
static inline float trn_age_at(const trn_burn_sphere *sphere, float progress, const float place[3]) {
    float square = 0;
    for (int k = 0; k < 3; k++)
        square += (place[k] - sphere->origin[k]) * (place[k] - sphere->origin[k]);
    return progress - TRN_SPREADING * sqrtf(square) / sphere->span;
}

// What fire does to a material. Shares are from 0 to 1.
typedef struct {
    float chars;       // whether it browns, burns behind a glowing edge and turns black; else it only gathers soot
    float cracks;      // whether its char breaks into blocks, with embers between them
    float glows;       // whether it heats until it glows, and is left discoloured
    float melts;       // whether it sags and pools
    float first_hole;  // the age at which its weakest part burns through
    float last_hole;   // and its strongest; 0 if it never does
    float kept;        // the share of the solid's height up to which it stays all the same
    float flames_for;  // the age until which it flames
    float sooty_smoke; // from pale to black
} trn_burning_traits;

// By material, those of faces included. All values of four bits have an entry.
extern const trn_burning_traits trn_traits_in_fire[16];

// Moves a place on a solid that melts to where it has sunk at an age. It goes straight down, and spreads only where
// it has reached the ground. `unevenness` is from -1 to 1.
void trn_sag(float age, float unevenness, const float sizes[3], float place[3]);

// For models of burnt solids: whether most of a face is left, and its colour then. Colours are 0xRRGGBB in sRGB.
bool trn_survives_fire(int material);
uint32_t trn_burnt_colour(int material, uint32_t colour);

#endif
