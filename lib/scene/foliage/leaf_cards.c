// Draws the shoot on a leaf card, stroke by stroke. Lengths are in halves of the card's length, with the stalk at
// y = -1 and the tip at y = 1. Angles are degrees from the direction of the tip.
#include "scene/foliage/leaf_cards.h"

#include "core/random.h"
#include "scene/models/vector.h"

#include <string.h>

enum { SIDE = TRN_CARD_SIDE };
static const float INNER_TONE = 0.6f;

typedef enum { TWIG, NEEDLE, OVAL, LOBED, ROUND, NARROW, TOOTHED } outline;

typedef struct {
    uint32_t *texels;
    float half_width; // of the card
    uint64_t state;
} canvas;

typedef struct {
    outline outline;
    float length, half_width;
    float tone; // from 0 to 1
} stroke;

static float between(canvas *c, float low, float high) {
    return trn_next_between(&c->state, low, high);
}

static float arches(float count, float t) {
    float within = count * t - floorf(count * t);
    return 4 * within * (1 - within);
}

// As a share of the greatest width, from the base at 0 to the tip at 1.
static float width_at(outline kind, float t) {
    switch (kind) {
    case TWIG:
        return 1 - 0.35f * t;
    case NEEDLE:
        return trn_minf(1, 4 * (1 - t));
    case LOBED:
        return 2.3f * t * sqrtf(1 - t) * (0.62f + 0.55f * sqrtf(arches(4, t * sqrtf(t)))) + 0.05f;
    case ROUND:
        return 2.6f * sqrtf(t) * (1 - t) * (0.94f + 0.1f * arches(9, t));
    case NARROW:
        return 4 * t * (1 - t);
    case TOOTHED:
        return sqrtf(1 - t * t) * (0.45f + 0.55f * sqrtf(arches(8, t)));
    default:
        return 3.1f * sqrtf(t * sqrtf(t)) * (1 - t);
    }
}

// A leaf is folded along its rib and arches toward its tip. `t` is along it, and `s` across it from -1 to 1.
static uint32_t texel_of(const stroke *own, const float tilts[2], vector heading, float t, float s) {
    bool is_leaf = own->outline > NEEDLE;
    float fold = (s > 0 ? 0.16f : -0.16f) + 0.2f * s, arch = 0.5f * (t - 0.5f);
    const float slopes[2] = {tilts[0] + arch * heading.y - fold * heading.x,
                             tilts[1] + arch * heading.x + fold * heading.y};
    float tone = own->tone * (0.92f + 0.08f * t);
    if (is_leaf) {
        bool is_vein = fabsf(s) < 0.06f || arches(7, t + 1 - 0.22f * fabsf(s)) < 0.22f;
        tone *= is_vein ? 1 : 0.94f;
    }
    uint32_t texel = (uint32_t)(255 * tone) << 8 * TRN_CARD_TONE;
    for (int k = 0; k < 2; k++)
        texel |= (uint32_t)(TRN_LEVEL_TILT * (1 + trn_clampd(slopes[k], -1, 1))) << 8 * k;
    return texel;
}

static void paint(canvas *c, vector from, vector heading, stroke own) {
    const float per_column = 2 * c->half_width / SIDE, per_row = 2.0f / SIDE, margin = own.half_width + per_row;
    float tilts[2];
    for (int k = 0; k < 2; k++)
        tilts[k] = between(c, -0.65f, 0.65f);
    vector to = along(from, heading, own.length), side = cross(heading, UP);
    int64_t left = trn_max((int64_t)((trn_minf(from.x, to.x) - margin + c->half_width) / per_column), 1);
    int64_t right = trn_min((int64_t)((trn_maxf(from.x, to.x) + margin + c->half_width) / per_column), SIDE - 2);
    int64_t first = trn_max((int64_t)((trn_minf(from.y, to.y) - margin + 1) / per_row), 1);
    int64_t last = trn_min((int64_t)((trn_maxf(from.y, to.y) + margin + 1) / per_row), SIDE - 2);
    float rise = fabsf(heading.y) < 1e-3f ? 1e-3f : heading.y;
    float slant = heading.x / rise, spread = (margin + 2e-3f) / fabsf(rise);
    for (int64_t y = first; y <= last; y++) {
        // The part of the row that lies within `margin` of the stroke's line.
        float crossing = from.x + (((float)y + 0.5f) * per_row - 1 - from.y) * slant + c->half_width;
        int64_t end = trn_min((int64_t)((crossing + spread) / per_column), right);
        for (int64_t x = trn_max((int64_t)((crossing - spread) / per_column), left); x <= end; x++) {
            vector at = {((float)x + 0.5f) * per_column - c->half_width, ((float)y + 0.5f) * per_row - 1};
            float ahead = dot(minus(at, from), heading), aside = dot(minus(at, from), side);
            if (ahead <= 0 || ahead >= own.length || fabsf(aside) > margin)
                continue;
            float t = ahead / own.length, inside = own.half_width * width_at(own.outline, t) - fabsf(aside);
            uint32_t opacity = (uint32_t)trn_clampd(128 + 128 * inside / per_row, 0, 255);
            uint32_t *texel = &c->texels[y * SIDE + x], below = trn_card_byte(*texel, TRN_CARD_OPACITY);
            if (opacity < 128 && opacity <= below)
                continue;
            *texel = (opacity > below ? opacity : below) << 8 * TRN_CARD_OPACITY;
            *texel |= texel_of(&own, tilts, heading, t, aside / own.half_width);
        }
    }
}

static bool is_on_card(const canvas *c, vector at) {
    float x = at.x / c->half_width;
    return fabsf(x) < 0.96f && fabsf(at.y) < 0.97f && x * x + at.y * at.y < 1.3f;
}

// How a shoot is built.
typedef struct {
    float half_width;               // of its card
    stroke leaf;                    // with the least tone
    float leaf_spacing, leaf_angle; // on alternate sides
    float stalk;                    // between a leaf and its twig
    float twig_spacing, twig_angle; // likewise
    float twig_length, twig_radius; // the first as a share of what is left of the parent
    int forks;                      // how many orders of side twigs it has
    float scatter;                  // of the angles
} shoot;

static const shoot SHOOTS[TRN_LEAF_SHAPES] = {
    [TRN_SPRAY_OF_LEAVES] = {0.7f, {OVAL, 0.36f, 0.11f, 0.6f}, 0.1f, 48, 0.03f, 0.22f, 46, 0.62f, 0.009f, 1, 16},
    [TRN_SPRAY_OF_LOBED_LEAVES] =
        {0.7f, {LOBED, 0.42f, 0.125f, 0.6f}, 0.105f, 50, 0.02f, 0.23f, 48, 0.6f, 0.009f, 1, 24},
    [TRN_SPRAY_OF_ROUND_LEAVES] =
        {0.7f, {ROUND, 0.23f, 0.092f, 0.6f}, 0.085f, 55, 0.07f, 0.22f, 40, 0.62f, 0.006f, 1, 30},
    [TRN_SPRAY_OF_NARROW_LEAVES] =
        {0.7f, {NARROW, 0.42f, 0.042f, 0.6f}, 0.075f, 32, 0.01f, 0.23f, 34, 0.6f, 0.006f, 1, 14},
    [TRN_SPRAY_OF_NEEDLES] = {0.55f, {NEEDLE, 0.11f, 0.009f, 0.52f}, 0.01f, 50, 0, 0.115f, 44, 0.5f, 0.009f, 1, 22},
    [TRN_TUFT_OF_NEEDLES] = {0.7f, {NEEDLE, 0.34f, 0.0075f, 0.52f}, 0.011f, 34, 0, 0.25f, 40, 0.5f, 0.014f, 1, 30},
    [TRN_SPRAY_OF_SCALES] = {0.55f, {NEEDLE, 0.15f, 0.014f, 0.58f}, 0.028f, 34, 0, 0.115f, 30, 0.55f, 0.008f, 1, 12},
    [TRN_FEATHER] = {0.35f, {TOOTHED, 0.37f, 0.043f, 0.82f}, 0.044f, 68, 0, 0, 0, 0, 0.008f, 0, 3},
};

// A leaf that would leave the card is made smaller.
static void add_leaf(canvas *c, const shoot *kind, vector at, float angle, float youth) {
    stroke leaf = kind->leaf;
    vector heading = compass(angle + between(c, -kind->scatter, kind->scatter), 0);
    float size = kind->forks ? between(c, 0.75f, 1.1f) : 1 - youth * youth * 0.75f;
    while (size > 0.2f && !is_on_card(c, along(at, heading, kind->stalk + size * leaf.length + 0.5f * leaf.half_width)))
        size *= 0.9f;
    leaf.length *= size;
    // One that is seen from the side is narrower.
    leaf.half_width *= leaf.outline == NEEDLE || !kind->forks ? 1 : size * between(c, 0.7f, 1.05f);
    leaf.tone += (1 - leaf.tone) * (0.45f * youth * youth + between(c, 0, 0.55f));
    // The inner part of a shoot lies in the shade of its neighbours.
    float out = length_of(minus(at, (vector){0, -1})) / 2 + 0.6f * fabsf(at.x);
    leaf.tone *= kind->forks ? trn_minf(INNER_TONE + 0.5f * out, 1) : 1;
    if (kind->stalk > 0)
        paint(c, at, heading, (stroke){TWIG, kind->stalk + 0.02f, 0.004f, leaf.tone});
    paint(c, along(at, heading, kind->stalk), heading, leaf);
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as a shoot forks
static void add_twig(canvas *c, const shoot *kind, vector from, float angle, float length, int order) {
    vector heading = compass(angle, 0);
    while (length > 0.05f && !is_on_card(c, along(from, heading, length + 0.7f * kind->leaf.length)))
        length *= 0.92f;
    paint(c, from, heading, (stroke){TWIG, length, kind->twig_radius * (order ? 0.7f : 1.2f), 0.15f});
    for (int i = 0; order < kind->forks && kind->twig_spacing * (float)(i + 1) < 0.9f * length; i++) {
        float gone = kind->twig_spacing * ((float)i + between(c, 0.5f, 0.9f));
        float turn = (i % 2 ? 1.0f : -1.0f) * kind->twig_angle * between(c, 0.8f, 1.15f);
        add_twig(c, kind, along(from, heading, gone), angle + turn, kind->twig_length * (length - gone) + 0.1f,
                 order + 1);
    }
    int count = (int)(length / kind->leaf_spacing);
    // The base of the main twig is old wood, and bare.
    for (int i = order || !kind->forks ? 1 : count / 4; i <= count; i++) {
        float share = (float)i / (float)trn_max(count, 1);
        add_leaf(c, kind, along(from, heading, share * length), angle + (i % 2 ? 1.0f : -1.0f) * kind->leaf_angle,
                 share);
    }
    add_leaf(c, kind, along(from, heading, length), angle, 1);
}

void trn_draw_leaf_card(trn_leaf_shape shape, trn_leaf_card *card) {
    canvas c = {card->texels, SHOOTS[shape].half_width, trn_hash(trn_key(1, "leaf cards"), shape)};
    memset(card->texels, 0, sizeof card->texels);
    if (shape == TRN_ONE_BLADE) {
        c.half_width = 1;
        paint(&c, (vector){0, -1}, (vector){0, 1}, (stroke){OVAL, 2, 0.94f, 1});
    } else {
        add_twig(&c, &SHOOTS[shape], (vector){0, -1}, 0, 1.95f, 0);
    }
    trn_finish_leaf_card(card);
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as a shoot forks
static void add_bare_twig(canvas *c, vector from, float angle, float length, float radius) {
    const float step = 0.3f, shortest = 0.2f;
    float side = between(c, 0, 1) < 0.5f ? 1 : -1;
    for (int i = 0; (float)i * step < length; i++, side = -side) {
        float left = length - (float)(i + 1) * step;
        vector heading = compass(angle - side * between(c, 2, 12), 0);
        if (!is_on_card(c, along(from, heading, step)))
            return;
        paint(c, from, heading, (stroke){TWIG, step + radius, radius, between(c, 0.8f, 1)});
        from = along(from, heading, step);
        if (left > shortest)
            add_bare_twig(c, from, angle + side * between(c, 28, 48), 0.55f * left, 0.8f * radius);
    }
}

void trn_draw_bare_card(trn_leaf_card *card) {
    canvas c = {card->texels, SHOOTS[TRN_SPRAY_OF_LEAVES].half_width, trn_key(1, "bare card")};
    memset(card->texels, 0, sizeof card->texels);
    add_bare_twig(&c, (vector){0, -1}, 0, 1.8f, 0.0075f);
    trn_finish_leaf_card(card);
}
