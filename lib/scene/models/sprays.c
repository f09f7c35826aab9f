// Draws the sprays of leaves and needles that cards show, stroke by stroke. Lengths are shares of the picture's side,
// with y up. A spray covers more than half of each quarter of its picture, so that no mipmap is cut away.
#include "core/random.h"
#include "instances/species.h"
#include "scene/models/patterns.h"
#include "scene/models/vector.h"

enum { SIDE = TRN_PATTERN_SIDE };

typedef struct {
    trn_texel *texels;
    uint64_t state;
} canvas;

static const trn_texel TWIG = {0.25f, {0.2f, 0.14f, 0.09f}};

static void blend(trn_texel *texel, trn_texel paint, float cover) {
    // What shows through a cut edge is the paint, and never the background.
    float share = texel->opacity > 0 ? cover : 1;
    texel->tint += (paint.tint - texel->tint) * share;
    for (int k = 0; k < 3; k++)
        texel->fixed[k] += (paint.fixed[k] - texel->fixed[k]) * share;
    texel->opacity += (1 - texel->opacity) * cover;
}

// A leaf is widest below its middle and folded along its rib. Any other stroke tapers a little.
static void stroke(canvas *c, vector from, vector heading, float length, float half_width, trn_texel paint,
                   bool is_leaf) {
    vector to = along(from, heading, length), side = cross(heading, UP);
    int64_t left = trn_max((int64_t)((trn_minf(from.x, to.x) - half_width) * SIDE) - 1, 1),
            right = trn_min((int64_t)((trn_maxf(from.x, to.x) + half_width) * SIDE) + 1, SIDE - 2),
            bottom = trn_max((int64_t)((trn_minf(from.y, to.y) - half_width) * SIDE) - 1, 1),
            top = trn_min((int64_t)((trn_maxf(from.y, to.y) + half_width) * SIDE) + 1, SIDE - 2);
    for (int64_t y = bottom; y <= top; y++) {
        for (int64_t x = left; x <= right; x++) {
            vector offset = minus((vector){((float)x + 0.5f) / SIDE, ((float)y + 0.5f) / SIDE}, from);
            float t = dot(offset, heading) / length, aside = dot(offset, side);
            if (t <= 0 || t >= 1)
                continue;
            float outline = is_leaf ? 2.6f * sqrtf(t) * (1 - t) : 1 - 0.5f * t,
                  cover = trn_minf((half_width * outline - fabsf(aside)) * SIDE + 0.5f, 1);
            trn_texel own = paint;
            own.tint *= is_leaf ? (aside > 0 ? 0.84f : 0.96f) + 0.2f * t : 0.85f + 0.3f * t;
            if (cover > 0)
                blend(&c->texels[(SIDE - 1 - y) * SIDE + x], own, cover);
        }
    }
}

// Twigs fan out from the stalk to a round outline. Leaves that are drawn later lie above, and are lighter.
static void draw_leaves(canvas *c) {
    enum { TWIGS = 17, LEAVES = 480 };
    const vector stalk = {0.5f, 0.03f}, middle = {0.5f, 0.5f};
    vector twigs[TWIGS];
    for (int i = 0; i < TWIGS; i++) {
        vector out = compass(-144 + 18 * (float)i, 0);
        // It reaches half way into the corners.
        vector tip =
            along(middle, out, trn_next_between(&c->state, 0.36f, 0.42f) / sqrtf(trn_maxf(fabsf(out.x), fabsf(out.y))));
        twigs[i] = minus(tip, stalk);
        stroke(c, stalk, unit(twigs[i]), length_of(twigs[i]), 0.005f, TWIG, false);
    }
    for (int i = 0; i < LEAVES; i++) {
        vector twig = twigs[i % TWIGS];
        float out = sqrtf(trn_next_between(&c->state, 0.01f, 1)), turn = trn_next_between(&c->state, -85, 85),
              length = trn_next_between(&c->state, 0.075f, 0.11f), width = trn_next_between(&c->state, 0.2f, 0.33f),
              light = trn_next_between(&c->state, 0.85f, 1.15f), yellow = trn_next_between(&c->state, 0, 1);
        trn_texel paint = {light * (0.72f + 0.45f * (float)i / LEAVES), {0.05f * yellow * yellow, 0.03f * yellow}};
        stroke(c, along(stalk, twig, out), compass((float)trn_atan2(twig.x, twig.y) + turn, 0), length, width * length,
               paint, true);
    }
}

// The needles at a shoot's end are this year's, and lighter.
static void draw_shoot(canvas *c, vector from, float bearing, float length, float light) {
    const float spacing = 0.0045f;
    vector heading = compass(bearing, 0);
    stroke(c, from, heading, length, 0.004f, TWIG, false);
    for (int i = 0; i < (int)(length / spacing); i++) {
        float out = (float)i * spacing, turn = trn_next_between(&c->state, 15, 55),
              size = trn_next_between(&c->state, 0.03f, 0.046f),
              tint = light * trn_next_between(&c->state, 0.8f, 1.15f) * (0.8f + 0.35f * out / length);
        stroke(c, along(from, heading, out), compass(bearing + (i % 2 ? turn : -turn), 0), size, 0.006f,
               (trn_texel){tint}, false);
    }
}

static void draw_needles(canvas *c) {
    enum { PAIRS = 11, FORKS = 5 };
    for (int i = 0; i < 2 * PAIRS; i++) {
        float up = (float)i / (2 * PAIRS), turn = 76 - 46 * up + trn_next_between(&c->state, -4, 4),
              bearing = i % 2 ? turn : -turn;
        vector root = {0.5f, 0.04f + 0.72f * up}, heading = compass(turn, 0);
        // Each shoot goes nearly to the picture's side or top.
        float length =
            trn_minf(0.46f / heading.x, (0.94f - root.y) / heading.y) * trn_next_between(&c->state, 0.82f, 1);
        for (int fork = 1; fork <= FORKS; fork++) {
            float out = (float)fork / (FORKS + 1.5f);
            draw_shoot(c, along(root, compass(bearing, 0), out * length), bearing + (fork % 2 ? 38.0f : -38.0f),
                       0.42f * length * (1 - out), 0.8f);
        }
        draw_shoot(c, root, bearing, length, 1.05f);
    }
    draw_shoot(c, (vector){0.5f, 0.02f}, 0, 0.93f, 1.1f);
}

void trn_draw_spray(trn_pattern pattern, trn_texel *texels) {
    canvas c = {texels, trn_key(pattern, "spray")};
    (pattern == TRN_LEAF_SPRAY ? draw_leaves : draw_needles)(&c);
    // The background gets the mean colour, since filtering lets it in.
    double sum = 0, count = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        sum += texels[i].tint * texels[i].opacity;
        count += texels[i].opacity;
    }
    for (int i = 0; i < SIDE * SIDE; i++)
        texels[i].tint = TRN_LEAF_LIGHTNESS * (texels[i].opacity > 0 ? texels[i].tint * (float)(count / sum) : 1);
}
