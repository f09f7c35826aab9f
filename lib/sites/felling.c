// Turns a tree into a stump and a log. The log rests on the two points of the ground that hold its centre of mass
// highest, so it bridges a hollow and balances on a hump. Metres and degrees.
#include "sites/felling.h"

// The centre of mass lies between this point and the one before.
enum { POINTS = 9, FIRST_BEYOND = 3 };
static const double CENTRE_OF_MASS = 2.7;

// The line under a log whose points lie `spacing` apart on the map: its height at the first, and its gradient.
static void find_support(const trn_site *site, double east, double south, double yaw, double spacing, double line[2]) {
    double heights[POINTS], highest = -INFINITY, right = spacing * trn_sin(yaw), down = -spacing * trn_cos(yaw);
    for (int i = 0; i < POINTS; i++)
        heights[i] = trn_sample_ground(site, east + i * right, south + i * down).height;
    line[0] = heights[0];
    line[1] = 0;
    for (int near = 0; near < FIRST_BEYOND; near++) {
        for (int far = POINTS - 1; far >= FIRST_BEYOND; far--) {
            double rise = (heights[far] - heights[near]) / (far - near);
            double held = heights[near] + rise * (CENTRE_OF_MASS - near);
            // Of supports that serve alike the widest is kept.
            if (held > highest + 0.02) {
                highest = held;
                line[0] = heights[near] - rise * near;
                line[1] = rise / spacing;
            }
        }
    }
}

bool trn_lay_log(const trn_site *site, double east, double south, trn_instance *log) {
    double line[2] = {0};
    // On a slope it covers less of the map.
    for (int pass = 0; pass < 2; pass++)
        find_support(site, east, south, log->yaw, log->height / trn_length(1, line[1]) / (POINTS - 1), line);
    log->lift = 0;
    trn_set_on_ground(site, east, south, log);
    log->lift = TRN_LOG_LIFT * log->radius + (float)fmax(trn_or(line[0] - log->z, 0), 0);
    log->z += log->lift;
    log->tilt = (float)(90 - trn_atan2(line[1], 1));
    double column = east / site->header.place.cell_x, row = south / site->header.place.cell_y;
    return column >= 0 && row >= 0 && column < (double)site->header.width && row < (double)site->header.height;
}

bool trn_lay_log_by_stump(const trn_site *site, const trn_instance *stump, trn_instance *log) {
    double east, south, thrown = trn_butt_throw(stump->radius, stump->height);
    trn_instance_position(&site->header.place, stump, &east, &south);
    bool is_on_map = trn_lay_log(site, east + thrown * trn_sin(log->yaw), south - thrown * trn_cos(log->yaw), log);
    log->z = trn_or(log->z, stump->z);
    return is_on_map;
}

bool trn_fell(const trn_site *site, const trn_cut *how, trn_instance *tree, trn_instance *log) {
    double east, south;
    trn_instance_position(&site->header.place, tree, &east, &south);
    trn_ground_sample ground = trn_sample_ground(site, east, south);
    bool slopes = fabsf(ground.east) + fabsf(ground.south) > 0.02f;
    double downhill = slopes ? trn_atan2(-ground.east, ground.south) : tree->yaw;
    float cut = (float)trn_clampd(trn_or(how->height, 0.5), 0.01, 0.95 * tree->height);
    float radius = TRN_SLENDERNESS * tree->height;
    tree->state = how->state;
    tree->yaw = (float)fmod(trn_or(how->toward, downhill) + 360, 360);
    tree->radius = tree->length = radius;
    *log = *tree;
    log->kind = log->form = TRN_LOG;
    log->height -= cut;
    log->radius = log->length = radius * (1 - TRN_TAPER * cut / tree->height);
    tree->kind = tree->form = TRN_STUMP;
    tree->height = cut;
    tree->tilt = (float)how->angle;
    return trn_lay_log_by_stump(site, tree, log);
}
