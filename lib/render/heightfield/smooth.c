// The ground between the cells' centres, for one position at a time; smooth.simd.c does the same for vectors. It is a
// monotone cubic along the rows and then down the columns, so it never leaves the range of a quad's corners and a level
// pad stays level up to its rim. Beside lakes and rivers it comes down to the water.
#include "render/heightfield/inland.h"

// The harmonic mean of two rises, or 0 where they differ in sign.
static float tangent_of(float before, float after) {
    return (before * fabsf(after) + fabsf(before) * after) / (fabsf(before) + fabsf(after) + 1e-20f);
}

static float monotone_cubic(const float values[4], float t) {
    float rise = values[2] - values[1];
    float first = tangent_of(values[1] - values[0], rise), last = tangent_of(rise, values[3] - values[2]);
    return values[1] + t * (rise + (1 - t) * ((1 - t) * (first - rise) + t * (rise - last)));
}

typedef struct {
    int64_t column, row;
    float across, down;
} quad_place;

static quad_place place_in_quad(const trn_heightfield *scene, double x, double y) {
    double column = floor(x / scene->cell_x), row = floor(y / scene->cell_y);
    return (quad_place){(int64_t)column, (int64_t)row, (float)(x / scene->cell_x - column),
                        (float)(y / scene->cell_y - row)};
}

static bool is_inner_quad(const trn_heightfield *scene, quad_place place) {
    return place.column >= 1 && place.row >= 1 && place.column + 2 < scene->mips[0].width &&
           place.row + 2 < scene->mips[0].height;
}

static float between_corners(const float *upper, const float *lower, quad_place place) {
    float north = upper[0] + (upper[1] - upper[0]) * place.across;
    float south = lower[0] + (lower[1] - lower[0]) * place.across;
    return north + (south - north) * place.down;
}

static float share_of_water(const trn_heightfield *scene, quad_place place) {
    const trn_mip *mip = &scene->mips[0];
    if (!scene->inland || place.column < 0 || place.row < 0 || place.column + 1 >= mip->width ||
        place.row + 1 >= mip->height || !scene->inland[place.row * mip->stride + place.column])
        return 0;
    const float across[] = TRN_SPLINE_WEIGHTS(place.across), down[] = TRN_SPLINE_WEIGHTS(place.down);
    const uint32_t codes = (1 << TRN_FINE_BITS) - 1;
    float share = 0;
    for (int i = 0; i < 16; i++) {
        int64_t row = trn_clamp(place.row + i / 4 - 1, 0, mip->height - 1);
        int64_t column = trn_clamp(place.column + i % 4 - 1, 0, mip->width - 1);
        share += across[i % 4] * down[i / 4] * (float)(scene->inland[row * mip->stride + column] & codes);
    }
    return share / (float)codes;
}

// `flat` gets the height by bilinear interpolation.
static float smooth_height(const trn_heightfield *scene, double x, double y, float *flat) {
    quad_place place = place_in_quad(scene, x, y);
    bool is_inner = is_inner_quad(scene, place);
    float nodes[4][4], rows[4];
    for (int j = 0; j < 4; j++) {
        for (int i = 0; i < 4; i++)
            nodes[j][i] = is_inner ? trn_heightfield_height(scene, place.column + i - 1, place.row + j - 1)
                                   : trn_land_height(scene, place.column + i - 1, place.row + j - 1);
        rows[j] = monotone_cubic(nodes[j], place.across);
    }
    *flat = between_corners(&nodes[1][1], &nodes[2][1], place);
    float height = monotone_cubic(rows, place.down), share = share_of_water(scene, place);
    if (share <= TRN_BANK_TOP)
        return height;
    const float *upper = scene->levels + place.row * scene->mips[0].stride + place.column;
    float level = between_corners(upper, upper + scene->mips[0].stride, place);
    return height + (level - height) * (float)trn_smoothstep(TRN_BANK_TOP, TRN_BANK_FOOT, share);
}

float trn_heightfield_ground(const trn_heightfield *scene, double x, double y) {
    float flat;
    return trn_maxf(smooth_height(scene, x, y, &flat), scene->sea);
}

float trn_smoothing_at(const trn_heightfield *scene, double x, double y) {
    float flat = 0, height = scene->covers ? smooth_height(scene, x, y, &flat) : 0;
    return height - flat;
}

bool trn_is_in_water(const trn_heightfield *scene, double x, double y) {
    return share_of_water(scene, place_in_quad(scene, x, y)) > TRN_BANK_FOOT;
}
