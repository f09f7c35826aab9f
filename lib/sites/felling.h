// Turning a tree into a stump and a log.
#ifndef TRN_SITES_FELLING_H
#define TRN_SITES_FELLING_H

#include "core/maths.h"
#include "sites/site.h"

// A height and a direction may be NaN.
typedef struct {
    double toward, height, angle;
    uint8_t state;
} trn_cut;

// The tree becomes the stump, whose tilt is that of its cut. It falls the way that is asked for, else downhill, else by
// chance. Returns whether the log lies on the map.
bool trn_fell(const trn_site *site, const trn_cut *how, trn_instance *tree, trn_instance *log);

// Lays a log along the ground in the direction of its yaw, with its thick end at a place. Gives it its position, tilt
// and lift, and returns whether that place is on the map.
bool trn_lay_log(const trn_site *site, double east, double south, trn_instance *log);
// The same, where it lands in front of its stump.
bool trn_lay_log_by_stump(const trn_site *site, const trn_instance *stump, trn_instance *log);

// The height of a lying log's axis above the ground, in radii.
#define TRN_LOG_LIFT 0.8f
// A log that is tilted by fewer degrees leans on a tree.
#define TRN_LEAST_LYING_TILT 55

// How far from the middle of its stump a log starts. The higher the cut, the farther it is thrown.
static inline double trn_butt_throw(double stump_radius, double cut_height) {
    return 2 * stump_radius + 0.3 * cut_height;
}

// How far a stump's cut drops in a metre ahead.
static inline float trn_cut_slant(float tilt) {
    return (float)trn_tan(trn_clampd(tilt, -80, 80));
}

#endif
